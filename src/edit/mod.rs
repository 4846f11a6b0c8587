//! The one edit path: an intent becomes patched text, which is read and checked again before anything is written.

mod draft;
mod gates;
mod intent;
mod plan;
mod reviewer;
mod verdict;

use std::sync::atomic::AtomicBool;

pub use draft::Draft;
pub use gates::Proofs;
pub use intent::{Assignment, Intent, Promotion, Triage};
pub use plan::{Edit, Need, Plan, Verb};
pub use reviewer::Reviewer;

use crate::{
    error::{Cause, Result},
    history,
    snapshot::Snapshot,
};

/// A refused edit is still a plan, with its gate and its diff. `Err` is for what could not be attempted.
///
/// `proofs` are Lean's answers from an earlier plan of the same intent.
pub fn plan(base: &Snapshot, intent: Intent, proofs: Proofs, cancel: &AtomicBool) -> Result<Plan> {
    let mut draft = Draft::new(base, proofs, cancel);
    let drafted = carry_out(&mut draft, &intent);
    if let Some(error) = drafted.as_ref().err().filter(|error| error.cause == Cause::CannotRun) {
        return Err(error.clone());
    }
    let (after, judged) = draft.close();
    let findings = verdict::new_findings(base, &after, &judged, &draft.renamed);
    // Taking an edit back may bring back the error that it mended.
    let refusal = drafted.err().or_else(|| verdict::refusal(&findings).filter(|_| intent != Intent::Undo));
    let Draft { edit, gates, need, skipped, notes, proofs, .. } = draft;
    Ok(Plan { intent, edit, gates, refusal, need, findings, skipped, notes, after, base: base.clone(), proofs })
}

fn carry_out(draft: &mut Draft, intent: &Intent) -> Result<()> {
    match intent {
        Intent::Undo => history::undo(draft),
        Intent::Redo => history::redo(draft),
        _ => Err(crate::error::Error::cannot_run("not written yet")),
    }
}
