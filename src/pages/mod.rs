//! What each record looks like. `show` prints these pages, and the workbench draws them.

mod explain;
mod fields;
mod findings;
mod gate;
mod links;
mod overview;
mod plan;
mod row;

pub use self::{
    explain::explain,
    gate::gate,
    links::links,
    overview::overview,
    plan::{plan, plan_without_diff},
    row::{Row, row},
};
use crate::{
    key::Key,
    report::{self, Event},
    rules::Record,
    snapshot::Snapshot,
    view::{Page, Text},
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Options {
    /// Leave out a card's metadata and tier, and all that would give them away.
    pub blind: bool,
    /// Show the record's own text.
    pub source: bool,
    /// Leave out what is slow.
    pub brief: bool,
}

pub fn record(snapshot: &Snapshot, record: &Record, options: Options) -> Page {
    let mut page = Page::default();
    page.heading(&*record.title);
    findings::list(&mut page, &report::findings(snapshot, record, options.blind));
    fields::Fields::new(report::Listed::of(snapshot, record, options.blind).fields).show(&mut page);
    page
}

pub fn markdown(snapshot: &Snapshot, of: &Record, options: Options) -> String {
    let lines = || record(snapshot, of, options).lay_out(100).iter().map(|line| line.plain() + "\n").collect();
    of.home.audit().map_or_else(lines, |audit| audit.to_markdown())
}

pub fn sightings(snapshot: &Snapshot, key: &Key) -> Vec<(String, Text)> {
    let said = |seen: &crate::rules::dossier::Sighting| {
        (format!("{}:{}", seen.entry.path, snapshot.corpus().stored(seen.entry).line()), seen.paper.reading().into())
    };
    snapshot.dossier(key, |dossier| dossier.sightings.iter().map(said).collect()).unwrap_or_default()
}

pub fn bills(snapshot: &Snapshot) -> Page {
    let mut page = Page::default();
    snapshot.tallies().iter().for_each(|tally| drop(page.field(tally.bill.to_string(), tally.state.to_string())));
    page
}

pub fn events(events: &[Event]) -> Page {
    let mut page = Page::default();
    events.iter().for_each(|event| drop(page.field(&event.who, &*event.what)));
    page
}
