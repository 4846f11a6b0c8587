//! What a check adds to the findings that every snapshot has: a scope, a comparison with history, and Lean.

mod narrow;
mod scope;

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

pub use scope::Scope;

use crate::{
    base::{Key, Kind, Result},
    external::lean::{self, Job},
    finding::{Fault, Finding},
    record::claim::Status,
    rules::{
        Flag, Record,
        lean::{Proof, objection},
        since::{Regression, regressions},
    },
    snapshot::Snapshot,
    workbench::Progress,
};

/// What went backwards since a commit. Claims and cards are loaded for it.
pub fn since(snapshot: &mut Snapshot, revision: &str) -> Result<Vec<Finding>> {
    let git = snapshot.project().needs_git("`--since`")?;
    snapshot.load(&[Kind::Claims, Kind::Cards]);
    let finding = |regression| match regression {
        Regression::Flagged(key, flag) => placed(snapshot, &key, flag),
        Regression::Vanished(record, path, fault) => {
            let severity = snapshot.project().config.severity(&fault)?;
            Some(Finding::new(&record, Fault { severity, ..fault }, (path, 1, 1)))
        }
    };
    Ok(regressions(snapshot.corpus(), &git, revision)?.into_iter().filter_map(finding).collect())
}

/// Runs Lean on the proofs of the loaded claims, one at a time, since one build can fill a machine's memory.
///
/// Setting `cancel` stops it, and what it returns is then incomplete.
pub fn proofs(snapshot: &Snapshot, scope: &Scope, cancel: &AtomicBool, progress: Progress) -> Vec<Finding> {
    let jobs = jobs(snapshot, scope);
    let mut findings = Vec::new();
    for (done, (job, claims)) in jobs.iter().enumerate().take_while(|_| !cancel.load(Ordering::Relaxed)) {
        progress(done, jobs.len());
        let Some(fault) = objection(&lean::prove(job, cancel)) else { continue };
        for claim in claims {
            let is_proven = claim.home.claim().is_some_and(|claim| claim.is(Status::FormallyProven));
            let flag = Flag { entry: Arc::clone(&claim.home), fault: fault.clone().warning_unless(is_proven) };
            findings.extend(placed(snapshot, &claim.key, flag).filter(|finding| !is_known(claim, finding)));
        }
    }
    findings
}

/// Each distinct job, with the claims that rest on it.
fn jobs<'s>(snapshot: &'s Snapshot, scope: &Scope) -> Vec<(Job, Vec<&'s Record>)> {
    let mut jobs = BTreeMap::new();
    for record in snapshot.list(Kind::Claims) {
        let probe = snapshot.probe(&record.key);
        let Some(Ok(proof)) = record.home.claim().and_then(|claim| Proof::of(&probe, claim)) else { continue };
        if scope.holds(&record.home.path) || scope.holds(&proof.file) {
            let job = proof.job(&probe);
            jobs.entry((job.file.clone(), job.theorem.clone())).or_insert((job, Vec::new())).1.push(&**record);
        }
    }
    jobs.into_values().collect()
}

/// Whether reading the proof had already shown this, and as gravely.
fn is_known(claim: &Record, finding: &Finding) -> bool {
    claim.flags.iter().any(|flag| flag.fault.rule == finding.rule && flag.fault.severity <= finding.severity)
}

/// With the severity that the configuration gives its rule; `None` if that is off.
fn placed(snapshot: &Snapshot, key: &Key, mut flag: Flag) -> Option<Finding> {
    flag.fault.severity = snapshot.project().config.severity(&flag.fault)?;
    Some(snapshot.place(key, &flag))
}
