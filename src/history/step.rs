//! One edit, undo or redo, as it is kept.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{patch::Patch, stacks::StepId};
use crate::{
    base::{Key, RelPath, one_line},
    history::Verb,
};

/// An undo or a redo has the verb and the summary of the edit that it goes back to.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Step {
    pub verb: Verb,
    pub summary: String,
    pub when: Timestamp,
    /// The commit on which it was made.
    pub head: Option<String>,
    pub is_undo: bool,
    pub reverses: Option<StepId>,
    pub records: Vec<Key>,
    pub evidence: Vec<RelPath>,
    pub released: Vec<RelPath>,
    /// For a promotion, the hashes of the evidence that its gate saw.
    pub rests_on: Vec<(RelPath, Option<String>)>,
    pub patches: Vec<Patch>,
}

impl Step {
    /// The edit's own summary. The file that it comes from could have been written by anyone.
    pub fn title(&self) -> String {
        one_line(&self.summary).into_owned()
    }

    /// What the step does to the records. A redo simply makes the edit.
    pub fn effect(&self) -> (Verb, String) {
        if self.is_undo { (Verb::Undo, format!("Undo \"{}\"", self.title())) } else { (self.verb, self.title()) }
    }
}
