//! A record's lines in the decision logs.

use std::{collections::HashSet, fs};

use jiff::Timestamp;

use super::{Change, Event};
use crate::{
    base::{Key, RelPath, count, quoted},
    record::decision::{self, Decision, What},
    snapshot::Snapshot,
};

/// The record's keys, the present one first, and the decisions under them, oldest first.
/// Those that were taken back are history too.
pub fn lineage(snapshot: &Snapshot, key: &Key) -> (Vec<Key>, Vec<Decision>) {
    let renamings = renamings(snapshot);
    // An id that was given up may have gone to another record since, so each counts only until then.
    let mut names = vec![(key.clone(), Timestamp::MAX)];
    let mut followed = 0;
    while let Some((name, until)) = names.get(followed).cloned() {
        for (from, to, when) in &renamings {
            if *to == name && *when <= until && !names.iter().any(|(known, _)| known == from) {
                names.push((from.clone(), *when));
            }
        }
        followed += 1;
    }
    let mut seen = HashSet::new();
    let mut decisions = Vec::new();
    for (name, until) in &names {
        let own = snapshot.probe(name).own().filter_map(|entry| entry.decision());
        decisions.extend(own.filter(|decision| decision.when <= *until && seen.insert(decision.id.clone())).cloned());
    }
    decisions.sort_by_key(|decision| decision.when);
    (names.into_iter().map(|(name, _)| name).collect(), decisions)
}

/// From, to and when. A log that was started after discovery is loaded but not listed, so the folder is read.
fn renamings(snapshot: &Snapshot) -> Vec<(Key, Key, Timestamp)> {
    let root = &snapshot.project().root;
    let files = fs::read_dir(root.join(decision::FOLDER)).into_iter().flatten().flatten();
    let logs = files.filter_map(|file| snapshot.corpus().loaded_source(&RelPath::below(root, &file.path())?));
    let decisions = logs.flat_map(|log| log.entries()).filter_map(|entry| entry.decision());
    let relevant = decisions
        .filter(|decision| matches!(decision.what, What::Rename { .. } | What::Move { .. } | What::Retract { .. }));
    let renaming = |decision: &Decision| match &decision.what {
        What::Rename { to } | What::Move { to, .. } => Some((decision.record.clone(), to.clone(), decision.when)),
        _ => None,
    };
    decision::in_force(relevant).into_iter().filter_map(renaming).collect()
}

impl Event {
    pub fn decided(decision: &Decision) -> Self {
        let (what, summary) = described(decision);
        let change = |field: &str, to| Change { field: field.into(), from: None, to };
        let changes = match &decision.what {
            What::Correct { fields, .. } => fields.iter().map(|(field, to)| change(field, to.clone())).collect(),
            What::Promote { confirmed, .. } => {
                confirmed.iter().map(|item| change("confirmed", item.as_str().into())).collect()
            }
            _ => Vec::new(),
        };
        Self {
            when: decision.when,
            who: decision.who.clone(),
            what: what.into(),
            summary,
            why: decision.why.clone(),
            commit: None,
            changes,
        }
    }
}

fn described(decision: &Decision) -> (&'static str, String) {
    let id = &decision.record.id;
    match &decision.what {
        What::Accept(details) => {
            ("accept", details.filed_as.as_ref().map_or("accepted".into(), |reading| format!("accepted as {reading}")))
        }
        What::Defer(_) => ("defer", "deferred".into()),
        What::Reject(_) => ("reject", "rejected".into()),
        What::Quarantine(_) => ("quarantine", "quarantined".into()),
        What::Reopen(_) => ("reopen", "reopened".into()),
        What::Correct { fields, .. } if fields.is_empty() => ("correct", "chose one sweep's record".into()),
        What::Correct { .. } => ("correct", "corrected".into()),
        What::Move { to, sightings } => {
            ("move", format!("moved {} from {id} to {}", count(sightings.len(), "sighting"), to.id))
        }
        What::Acknowledge { faults, .. } if faults.is_empty() => ("acknowledge", "kept the decision".into()),
        What::Acknowledge { faults, .. } => {
            ("acknowledge", format!("acknowledged {}", quoted(faults.iter().map(|(rule, _)| rule))))
        }
        What::Attest { .. } => ("attest", "attested".into()),
        What::Recheck => ("recheck", "rechecked".into()),
        What::Promote { from, to, .. } => ("promote", format!("promoted from {from} to {to}")),
        What::Demote { from, to } => ("demote", format!("demoted from {from} to {to}")),
        What::Detach { audit } => ("detach", format!("detached {audit}")),
        What::Rename { to } => ("rename", format!("renamed from {id} to {}", to.id)),
        What::Revise { to } => ("revise", format!("made a MAJOR change, to {to}")),
        What::Judge { issue, judgement, .. } => ("judge", format!("marked {issue} as {judgement}")),
        What::Retract { .. } => ("retract", "took an earlier decision back".into()),
    }
}
