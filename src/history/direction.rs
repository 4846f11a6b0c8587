//! Undo and redo are one act, the reversal of the last step on one stack or the other.

use std::path::Path;

use super::{Verb, stacks::Stacks, step::Step};
use crate::base::{Error, Result};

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
    pub(super) fn next(self, stacks: &Stacks) -> Result<Option<Step>> {
        let list = if self == Self::Undo { &stacks.lists.done } else { &stacks.lists.undone };
        list.last().map(|id| stacks.step(*id)).transpose()
    }

    /// The same, read without the lock.
    pub fn peek(self, root: &Path) -> Result<Option<Step>> {
        Stacks::consult(root, |stacks| self.next(stacks))
    }

    pub fn nothing_left(self) -> Error {
        Error::refused(format!("there is nothing to {}", self.verb()))
    }

    pub fn refusal(self, step: &Step, reason: String) -> Error {
        Error::refused(format!("cannot {} \"{}\": {reason}", self.verb(), step.title()))
    }
}
