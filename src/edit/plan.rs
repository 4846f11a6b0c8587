//! A planned edit: what it would write, what it would bring about, and why it is refused if it is.

use rayon::prelude::*;

use super::{Intent, Proofs, Proved};
use crate::{
    base::{Error, Key, Result, unified_diff},
    external::lean::Job,
    finding::Finding,
    history::Edit,
    record::standing::Content,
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
    pub for_lean: Vec<Job>,
    pub proved: Vec<Proved>,
    /// What it would log as confirmed.
    pub confirms: Vec<Content>,
    /// Whether a person has looked at it, and so agreed to this plan and not just to its intent.
    pub was_shown: bool,
}

impl Plan {
    pub fn check(&self) -> Result<()> {
        self.refusal.clone().map_or(Ok(()), Err)
    }

    pub fn awaits_lean(&self) -> bool {
        self.refusal.is_none() && !self.for_lean.is_empty()
    }

    /// Whether everything is as asked already.
    pub fn is_empty(&self) -> bool {
        self.edit.writes.is_empty()
    }

    /// Whether this, made again from the same intent, is still what was confirmed or shown as `earlier`.
    pub fn is_as(&self, earlier: &Self) -> bool {
        let look = |plan: &Self, key: &Key| {
            plan.base.get(key).map(|record| (plan.base.fields(record), record.state.name().to_owned()))
        };
        let looks_the_same = || {
            self.edit.summary == earlier.edit.summary
                && self.edit.records == earlier.edit.records
                && self.edit.records.par_iter().all(|key| look(self, key) == look(earlier, key))
        };
        self.for_lean.is_empty()
            && (&self.gates, &self.confirms) == (&earlier.gates, &earlier.confirms)
            && (!earlier.was_shown || looks_the_same())
    }

    pub fn diff(&self) -> String {
        let diffs = self.edit.writes.iter();
        diffs.map(|write| unified_diff(&write.path, write.before.as_deref(), write.after.as_deref())).collect()
    }
}
