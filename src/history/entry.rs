//! Entering an edit in the history.

use std::sync::Arc;

use jiff::Timestamp;
use rayon::prelude::*;

use super::{evidence, ledger::Ledger, patch::Patch, pending::weeded, reverse::Direction, step::Step};
use crate::{
    edit::{Edit, Verb},
    error::{Error, Result},
    project::{Project, Role},
    store::Write,
};

/// The writes that enter `edit` in the history. They go to disk together with the edit's own, under the lock.
pub fn entry(project: &Project, edit: &Edit) -> Result<Vec<Write>> {
    let direction = [Direction::Undo, Direction::Redo].into_iter().find(|direction| direction.verb() == edit.verb);
    if edit.writes.is_empty() && direction.is_none() {
        return Ok(Vec::new());
    }
    let ledger = Ledger::open(&project.root)?;
    let mut lists = weeded(&ledger, project.git()?.as_ref());
    let id = lists.next_id();
    let mut step = Step {
        verb: edit.verb,
        summary: edit.summary.clone(),
        when: Timestamp::now(),
        is_undo: direction == Some(Direction::Undo),
        reverses: None,
        records: edit.records.clone(),
        evidence: edit.evidence.clone(),
        released: edit.released.clone(),
        rests_on: Vec::new(),
        patches: edit.writes.par_iter().map(|write| patch(project, write)).collect::<Result<_>>()?,
    };
    match direction {
        Some(direction) => {
            let (from, to) = match direction {
                Direction::Undo => (&mut lists.done, &mut lists.undone),
                Direction::Redo => (&mut lists.undone, &mut lists.done),
            };
            let reversed = from.pop().ok_or_else(|| direction.nothing_left())?;
            if step.patches.is_empty() {
                return ledger.save(lists, None);
            }
            to.push(id);
            let Step { verb, summary, rests_on, .. } = ledger.step(reversed)?;
            step = Step { verb, summary, rests_on, reverses: Some(reversed), ..step };
        }
        // What a registry answered is a fact, and no reviewer's choice.
        None if edit.verb == Verb::Verify => {}
        None => {
            lists.done.push(id);
            lists.undone.clear();
            if edit.verb == Verb::Promote {
                let hashed = edit.evidence.iter().map(|path| (path.clone(), evidence::hash(&project.root, path)));
                step.rests_on = hashed.collect();
            }
        }
    }
    lists.recent.push(id);
    ledger.save(lists, Some(&step))
}

fn patch(project: &Project, Write { path, before, after }: &Write) -> Result<Patch> {
    let text = |bytes| Option::<Arc<[u8]>>::as_deref(bytes).map(str::from_utf8).transpose();
    let (Ok(before), Ok(after)) = (text(before), text(after)) else {
        return Err(Error::refused(format!("`{path}` is not text, so the edit could not be undone")));
    };
    Ok(Patch::between(path, Role::of(path.as_str(), &project.config.places), before, after))
}
