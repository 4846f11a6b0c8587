//! A record's lines in the decision logs.

use super::{Change, Event};
use crate::{
    base::{count, quoted},
    record::decision::{Decision, What},
};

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
        What::Move { to, sightings, .. } => {
            ("move", format!("moved {} from {id} to {}", count(sightings.len(), "sighting"), to.id))
        }
        What::Acknowledge { faults, .. } if faults.is_empty() => ("acknowledge", "kept the decision".into()),
        What::Acknowledge { faults, .. } => {
            ("acknowledge", format!("acknowledged {}", quoted(faults.iter().map(|(rule, _)| rule))))
        }
        What::Attest { .. } => ("attest", "attested".into()),
        What::Row { .. } => ("row", "kept what was written in its row".into()),
        What::Recheck => ("recheck", "rechecked".into()),
        What::Promote { from, to, .. } if from == to => ("confirm", format!("confirmed as {to}")),
        What::Promote { from, to, .. } => ("promote", format!("promoted from {from} to {to}")),
        What::Prove { .. } => ("prove", "ran Lean".into()),
        What::Conclude { verdict, .. } => ("judge", format!("read its verdict as {verdict}")),
        What::Demote { from, to, .. } => ("demote", format!("demoted from {from} to {to}")),
        What::Detach { audit } => ("detach", format!("detached {audit}")),
        What::Rename { to } => ("rename", format!("renamed from {id} to {}", to.id)),
        What::Revise { to } => ("revise", format!("made a MAJOR change, to {to}")),
        What::Judge { issue, judgement, .. } => ("judge", format!("marked {issue} as {judgement}")),
        What::Retract { .. } => ("retract", "took an earlier decision back".into()),
        What::Unknown => ("unknown", "did something that only a later referee can read".into()),
    }
}
