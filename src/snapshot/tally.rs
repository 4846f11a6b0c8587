//! What the papers add up to for each bill.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Snapshot;
use crate::{
    base::Kind,
    finding::Rule,
    record::{
        bill::BillId,
        summary::{BillState, PaperState, PaperVerdict},
    },
    rules::{Flag, PaperFacts, Record},
};

const CLEAN_CONFIDENCE: f64 = 0.9;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Tally {
    #[serde(serialize_with = "as_text")]
    pub bill: BillId,
    pub candidates: usize,
    pub verified: usize,
    pub clean: usize,
    pub rebuttals: usize,
    pub gated: usize,
    pub state: BillState,
}

fn as_text<S: serde::Serializer>(bill: &BillId, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(bill)
}

impl Tally {
    fn empty(bill: BillId) -> Self {
        Self { bill, candidates: 0, verified: 0, clean: 0, rebuttals: 0, gated: 0, state: BillState::Empty }
    }

    fn add(&mut self, record: &Record, PaperFacts { state, paper, citation, is_retracted, .. }: &PaperFacts) {
        let is_rebuttal = |flag: &Flag| {
            flag.fault.rule == Rule::PaperContradicted && flag.fault.top_field() == Some("rebuttal_papers")
        };
        let is_rebutted = !paper.rebuttals.is_empty() || record.flags.iter().any(is_rebuttal);
        let verified = *state == PaperState::Filed && paper.is_known_bill() && citation.is_verified() && !is_retracted;
        let is_confident = paper.confidence.is_some_and(|confidence| confidence >= CLEAN_CONFIDENCE);
        self.candidates += 1;
        self.verified += usize::from(verified);
        self.clean += usize::from(verified && is_confident && paper.meta_cost.is_none() && !is_rebutted);
        self.rebuttals += usize::from(paper.verdict == Some(PaperVerdict::Rebuttal));
        self.gated +=
            usize::from(matches!(paper.verdict, Some(PaperVerdict::NeedsGate | PaperVerdict::NeedsGateDeclaration)));
        self.state = if self.verified > 0 { BillState::Triggered } else { BillState::Unverified };
    }
}

impl Snapshot {
    /// By number: every bill that has a file or a candidate.
    pub fn tallies(&self) -> &[Tally] {
        self.derived.tallies.get_or_init(|| {
            let mut tallies = BTreeMap::new();
            for record in self.all().filter(|record| matches!(record.key.kind, Kind::Papers | Kind::Bills)) {
                let candidate = record.paper().filter(|paper| !paper.stray && !paper.state.is_dismissed());
                let bill =
                    record.home.bill().map(|bill| bill.id).or(candidate.and_then(|candidate| candidate.paper.bill));
                let Some(tally) = bill.map(|bill| tallies.entry(bill).or_insert(Tally::empty(bill))) else { continue };
                candidate.into_iter().for_each(|candidate| tally.add(record, candidate));
            }
            tallies.into_values().collect()
        })
    }

    pub fn tally(&self, bill: BillId) -> Tally {
        self.tallies().iter().find(|tally| tally.bill == bill).copied().unwrap_or(Tally::empty(bill))
    }

    /// The bills that are predicted to stay empty.
    pub fn starred(&self) -> Vec<BillId> {
        let bills = self.corpus.entries(&crate::corpus::any_bill()).iter().filter_map(|entry| entry.bill());
        bills.filter(|bill| bill.starred).map(|bill| bill.id).collect()
    }
}
