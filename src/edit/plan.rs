//! A planned edit: what it would write, what it would bring about, and why it is refused if it is.

use super::{
    Intent,
    promote::{Proofs, Question},
};
use crate::{
    base::{Error, Key, Result, unified_diff},
    finding::Finding,
    history::Edit,
    rules::gate::Gate,
    snapshot::Snapshot,
};

/// What would get a refused edit through, so that the workbench can ask for it.
#[derive(Debug, Clone, PartialEq)]
pub enum Need {
    /// Assignments to these fields.
    Fields(Vec<String>),
    /// `Triage::from`.
    Sighting,
    /// A lookup of these papers' citations.
    Lookup(Vec<Key>),
    /// `Promotion::ticked`, for these items.
    Ticks(Vec<String>),
    /// One of these, or a new citation, in `Promotion::sources`.
    Publication(Vec<String>),
    Reason,
}

#[derive(Clone)]
pub struct Plan {
    pub intent: Intent,
    pub edit: Edit,
    pub gates: Vec<Gate>,
    pub refusal: Option<Error>,
    pub need: Option<Need>,
    /// The findings that it would add, placed in the files as they would be. Most errors refuse it.
    pub findings: Vec<Finding>,
    /// The records that a bulk edit leaves as they are, each with a reason that names it.
    pub skipped: Vec<(Key, Error)>,
    /// What else the reviewer should know: a version's bump, a field that is dropped.
    pub notes: Vec<String>,
    /// The repository as it would be.
    pub after: Snapshot,
    pub base: Snapshot,
    pub proofs: Proofs,
    /// What Lean must answer before it can be applied.
    pub for_lean: Option<Question>,
}

impl Plan {
    pub fn check(&self) -> Result<()> {
        self.refusal.clone().map_or(Ok(()), Err)
    }

    /// Whether everything is as asked already.
    pub fn is_empty(&self) -> bool {
        self.edit.writes.is_empty()
    }

    pub fn diff(&self) -> String {
        let diffs = self.edit.writes.iter();
        diffs.map(|write| unified_diff(&write.path, write.before.as_deref(), write.after.as_deref())).collect()
    }
}
