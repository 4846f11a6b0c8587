//! Undo and redo: the reversal of the last step on one list or the other.

use std::path::Path;

use super::{
    evidence,
    ledger::Ledger,
    logs,
    patch::{Anchor, Patch, hash},
    step::Step,
};
use crate::{
    edit::{Draft, Verb},
    error::{Error, Result},
    key::Kind,
    path::RelPath,
    rules::State,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

impl Direction {
    pub fn verb(self) -> Verb {
        match self {
            Self::Undo => Verb::Undo,
            Self::Redo => Verb::Redo,
        }
    }

    /// The step that it would reverse.
    pub fn next(self, ledger: &Ledger) -> Result<Option<Step>> {
        let list = if self == Self::Undo { &ledger.lists.done } else { &ledger.lists.undone };
        list.last().map(|id| ledger.step(*id)).transpose()
    }

    pub fn nothing_left(self) -> Error {
        Error::refused(format!("there is nothing to {}", self.verb()))
    }

    fn refusal(self, step: &Step, reason: String) -> Error {
        Error::refused(format!("cannot {} \"{}\": {reason}", self.verb(), step.title()))
    }
}

/// The files that the next undo, or the next redo, would change.
pub fn next_paths(root: &Path, redo: bool) -> Result<Vec<RelPath>> {
    let direction = if redo { Direction::Redo } else { Direction::Undo };
    let step = Ledger::consult(root, |ledger| direction.next(ledger))?;
    Ok(step.into_iter().flat_map(|step| step.patches).map(|patch| patch.path).collect())
}

pub fn undo(draft: &mut Draft) -> Result<()> {
    reverse(draft, Direction::Undo)
}

pub fn redo(draft: &mut Draft) -> Result<()> {
    reverse(draft, Direction::Redo)
}

fn reverse(draft: &mut Draft, direction: Direction) -> Result<()> {
    let root = &draft.base.project().root;
    let step = Ledger::consult(root, |ledger| direction.next(ledger))?.ok_or_else(|| direction.nothing_left())?;
    let word = if direction == Direction::Undo { "Undo" } else { "Redo" };
    draft.describe(direction.verb(), format!("{word} \"{}\"", step.title()));
    draft.edit.records.clone_from(&step.records);
    (draft.edit.evidence, draft.edit.released) = (step.released.clone(), step.evidence.clone());

    let has_changed = |(path, hash): &&(RelPath, Option<String>)| evidence::hash(root, path) != *hash;
    if direction == Direction::Redo
        && let Some((path, _)) = step.rests_on.iter().find(has_changed)
    {
        let reason = format!("`{path}` has changed since the promotion was checked");
        return Err(direction.refusal(&step, reason).hint("promote it again"));
    }

    for patch in step.patches.iter().filter(|patch| patch.path.as_str() != logs::ATTRIBUTES) {
        if patch.anchor == Anchor::Log {
            logs::reverse(draft, patch, direction)?;
        } else if let Err(reason) = reverse_file(draft, &step, patch)? {
            let hint = "take that change back first, or make this one as a new edit";
            return Err(direction.refusal(&step, reason).hint(hint));
        }
    }
    match step.patches.iter().find(|patch| patch.path.as_str() == logs::ATTRIBUTES) {
        Some(patch) => logs::reverse_attributes(draft, patch),
        None => Ok(()),
    }
}

/// The inner error says what someone else did that stands in the way.
fn reverse_file(draft: &mut Draft, step: &Step, patch: &Patch) -> Result<Result<(), String>> {
    let path = &patch.path;
    let file = draft.file(path)?;
    let now = hash(file.as_ref());
    if now == patch.after && patch.revert(file).is_some() {
        return Ok(Ok(()));
    }
    if now == patch.before || patch.is_absent_from(file.as_deref()) {
        draft.notes.push(format!("{path} needs no change: someone has made it already"));
        return Ok(Ok(()));
    }
    Ok(match file.as_mut().map(|text| patch.revert_relocated(text)) {
        None => Err(format!("`{path}` has been removed since")),
        Some(None) if patch.after.is_none() => Err(format!("someone else has made `{path}` since")),
        Some(None) => Err(format!("`{path}` has been changed since, in the same place")),
        Some(Some(())) if raises_a_tier(draft, step) => Err(format!("`{path}` has changed since it had that tier")),
        Some(Some(())) => Ok(()),
    })
}

/// A tier was earned by the card as it was. Claims need no such check, since a hunk moves only with its whole claim.
fn raises_a_tier(draft: &mut Draft, step: &Step) -> bool {
    let base = draft.base;
    step.records.iter().filter(|key| key.kind == Kind::Cards).any(|key| {
        let (Some(old), Some(new)) = (base.get(key), draft.now().get(key).cloned()) else { return false };
        let changes_kind = base.fields(old)["kind"] != draft.now().fields(&new)["kind"];
        matches!((&old.state, &new.state), (State::Card(old), State::Card(new)) if new > old)
            || (changes_kind && step.is_undo)
    })
}
