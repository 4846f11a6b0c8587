//! Logging what Lean found. A plan only asks for runs; the workbench makes them, and plans again with the answers.

use std::collections::HashMap;

use super::{Draft, subject};
use crate::{
    base::{Error, Help, Key, Kind, RelPath, Remedy, Result},
    external::lean::{Attempt, Job},
    history::Verb,
    record::{decision::What, lean::Run},
    rules::lean::Proof,
};

/// Lean's answers so far, so that making a plan again does not run it again.
pub type Proofs = HashMap<Job, Attempt>;

/// What Lean said of a claim's proof, or of a file.
#[derive(Debug, Clone)]
pub struct Proved {
    pub record: Key,
    pub file: RelPath,
    pub attempt: Attempt,
}

/// `keys` are of claims, theorems and Lean files.
pub fn prove(draft: &mut Draft, keys: &[Key]) -> Result<()> {
    for key in keys {
        let job = match job(draft, key) {
            Ok(job) => job,
            Err(refusal) if keys.len() == 1 => return Err(refusal),
            Err(refusal) => {
                draft.skipped.push((key.clone(), refusal));
                continue;
            }
        };
        let Some(attempt) = answer(draft, &job) else { continue };
        if let Ok(run) = &attempt {
            keep(draft, &job, run.clone())?;
            draft.edit.records.push(key.clone());
        }
        draft.proved.push(Proved { record: key.clone(), file: job.file, attempt });
    }
    let ran = if draft.edit.records.is_empty() { keys } else { &draft.edit.records };
    draft.describe(Verb::Prove, format!("Run Lean on {}", subject(ran)));
    Ok(())
}

fn job(draft: &Draft, key: &Key) -> Result<Job> {
    let probe = draft.base.probe(key);
    let proof = match key.kind {
        Kind::Files => RelPath::new(&key.id).ok().and_then(|file| Some(Ok(Proof::whole(&file, probe.text(&file)?)))),
        Kind::Theorems => {
            let home = &draft.record(key)?.home;
            home.theorem().map(|stated| Ok(Proof::one(&home.path, &stated.theorem)))
        }
        _ => match draft.record(key)?.home.claim().filter(|claim| claim.lean().is_some()) {
            Some(claim) => Proof::of(&probe, claim),
            None => {
                let help = Help::with("attach one", Remedy::Attach).on(&key.id);
                return Err(Error::refused(format!("{} names no Lean proof", key.id)).hint(help));
            }
        },
    };
    let proof = proof.unwrap_or_else(|| Err("its Lean file cannot be read".into()));
    Ok(proof.map_err(|why| Error::refused(format!("{}: {why}", key.id)))?.job(&probe))
}

/// Lean's answer, or else the plan asks for it.
pub fn answer(draft: &mut Draft, job: &Job) -> Option<Attempt> {
    let attempt = draft.proofs.get(job).cloned();
    draft.for_lean.extend(attempt.is_none().then(|| job.clone()));
    attempt
}

/// Once for all the claims that share the proof. Without its inputs, the run would be stale in every other clone.
pub fn keep(draft: &mut Draft, job: &Job, run: Run) -> Result<()> {
    if !draft.logged_runs.insert(job.clone()) {
        return Ok(());
    }
    draft.edit.evidence.extend(run.inputs.keys().cloned());
    draft.decide(&Key::file(&job.file), What::Prove { run: run.into() }, "")
}
