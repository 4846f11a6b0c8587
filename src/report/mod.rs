//! What the records add up to, as plain data for both faces.

mod agreement;
mod blind;
mod due;
mod inbox;
mod listed;
mod log;
mod proofs;
mod review;
mod sweeps;

use std::sync::Arc;

pub use self::{
    agreement::agreement,
    blind::{fields, findings, flags, is_hidden, standing, state},
    due::{Due, due},
    inbox::{Concern, Item, inbox},
    listed::Listed,
    log::{Change, Event, log},
    proofs::{ProofOutcome, ProofResult},
    review::{Delta, Review},
    sweeps::{SweepRow, sweeps},
};
use crate::{base::Kind, record::bill::BillId, rules::Record, snapshot::Snapshot};

/// The papers with this bill that are not rejected or quarantined.
pub fn candidates(snapshot: &Snapshot, bill: BillId) -> impl Iterator<Item = &Arc<Record>> {
    snapshot.list(Kind::Papers).iter().filter(move |record| {
        record.paper().is_some_and(|facts| facts.paper.bill == Some(bill) && !facts.state.is_dismissed())
    })
}

/// Days are counted in UTC, so that every clone agrees on what is due.
pub fn today() -> jiff::civil::Date {
    jiff::tz::TimeZone::UTC.to_datetime(jiff::Timestamp::now()).date()
}
