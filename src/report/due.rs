//! The papers and bills that are due for another look.

use std::{borrow::Cow, collections::HashMap};

use jiff::{Span, Timestamp, ToSpan, civil::Date, tz::TimeZone};
use serde::Serialize;

use crate::{
    base::{Key, Kind},
    record::{bill::BillBody, decision::What, summary::PaperState},
    rules::Record,
    snapshot::Snapshot,
};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Due<'s> {
    pub kind: Kind,
    pub id: &'s str,
    pub title: &'s str,
    /// A paper's watch-list tier, or a bill's re-poll cadence.
    pub cadence: Cow<'s, str>,
    /// The day of the last decision, in UTC; `None` if there never was one.
    pub last: Option<Date>,
    /// `None` if there is no decision to count from, which makes it due now.
    pub due: Option<Date>,
}

impl Due<'_> {
    pub fn key(&self) -> Key {
        Key::new(self.kind, self.id)
    }
}

/// Longest overdue first, then what was never decided. A pending paper is not on the watch list yet.
/// A bill counts from its own last recheck, or from the last ruling on one of its papers.
pub fn due<'s>(snapshot: &'s Snapshot, today: Date) -> Vec<Due<'s>> {
    let mut due = Vec::new();
    let mut consider = |record: &'s Record, cadence: Cow<'s, str>, last: Option<Timestamp>| {
        let Some(period) = period(&cadence) else { return };
        let last = last.map(|when| TimeZone::UTC.to_datetime(when).date());
        let next = last.map(|last| last.saturating_add(period));
        if next.is_none_or(|next| next <= today) {
            let Key { kind, id } = &record.key;
            due.push(Due { kind: *kind, id, title: &record.title, cadence, last, due: next });
        }
    };
    let mut polled = HashMap::new();
    for (record, facts) in snapshot.list(Kind::Papers).iter().filter_map(|record| Some((record, record.paper()?))) {
        if facts.state == PaperState::Pending {
            continue;
        }
        let decisions = snapshot.probe(&record.key).decisions(&record.key);
        let ruled =
            decisions.iter().filter(|decision| decision.what.ruling().is_some()).map(|decision| decision.when).max();
        let latest = polled.entry(facts.paper.bill).or_insert(ruled);
        *latest = ruled.max(*latest);
        if let Some(tier) = facts.paper.watchlist_tier.as_ref().filter(|_| !facts.state.is_dismissed()) {
            consider(record, tier.as_str().into(), decisions.iter().map(|decision| decision.when).max());
        }
    }
    for record in snapshot.list(Kind::Bills) {
        let Some(cadence) = BillBody::read(snapshot.corpus().stored(&record.home).source.text()).cadence else {
            continue;
        };
        let decisions = snapshot.probe(&record.key).decisions(&record.key);
        let rechecked =
            decisions.iter().filter(|decision| decision.what == What::Recheck).map(|decision| decision.when).max();
        let ruled = record.home.bill().and_then(|bill| *polled.get(&Some(bill.id))?);
        consider(record, cadence.into(), rechecked.max(ruled));
    }
    due.sort_by_key(|due| (due.due.is_none(), due.due, due.kind != Kind::Bills));
    due
}

/// `triggered` waits for an event, so it is never due by the calendar.
fn period(cadence: &str) -> Option<Span> {
    match cadence {
        "daily" => Some(1.day()),
        "weekly" => Some(1.week()),
        "monthly" => Some(1.month()),
        "quarterly" => Some(3.months()),
        "yearly" => Some(1.year()),
        _ => None,
    }
}
