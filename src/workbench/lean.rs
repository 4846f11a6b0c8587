//! The one place that runs Lean.

use std::{
    collections::{HashMap, HashSet},
    sync::atomic::{AtomicBool, Ordering},
};

use super::{Progress, Workbench};
use crate::{
    base::{Error, Key, Result},
    external::lean::{self, Job, Outcome},
    finding::Fault,
    rules::{
        Record,
        lean::{Proof, objection},
    },
    snapshot::Snapshot,
};

impl Workbench {
    /// What Lean says against a claim's proof.
    pub fn prove(&self, key: &Key, cancel: &AtomicBool) -> Result<Option<Fault>> {
        let job = job(&self.snapshot, self.snapshot.record(key)?)?;
        Ok(run([&job], cancel, &|_, _| ()).get(&job).and_then(objection))
    }
}

pub fn job(snapshot: &Snapshot, claim: &Record) -> Result<Job> {
    let probe = snapshot.probe(&claim.key);
    let proof = claim.home.claim().and_then(|claim| Proof::of(&probe, claim));
    Ok(proof.unwrap_or_else(|| Err("its Lean file cannot be read".into())).map_err(Error::refused)?.job(&probe))
}

/// Each job once and one at a time, since one build can fill a machine's memory. Setting `cancel` leaves out the rest.
pub fn run<'j>(
    jobs: impl IntoIterator<Item = &'j Job>,
    cancel: &AtomicBool,
    progress: Progress,
) -> HashMap<&'j Job, Outcome> {
    let jobs: HashSet<_> = jobs.into_iter().collect();
    let wanted = jobs.iter().enumerate().take_while(|_| !cancel.load(Ordering::Relaxed));
    wanted
        .map(|(done, job)| {
            progress(done, jobs.len());
            (*job, lean::prove(job, cancel))
        })
        .collect()
}
