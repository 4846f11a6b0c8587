//! What needs a person now, most urgent first.

use std::{collections::HashSet, sync::Arc};

use jiff::civil::Date;
use rayon::prelude::*;

use super::{Due, blind, due};
use crate::{
    base::{Key, Kind, count, named_enum, truncate},
    finding::{Fault, Rule, Severity},
    record::{
        bill::BillId,
        claim::{EvidenceField, Status},
        standing::Standing,
        summary::PaperState,
    },
    rules::{
        PaperFacts, Record, State,
        gate::{Gate, GateInput, Stage},
    },
    snapshot::Snapshot,
};

/// More due papers than this are one item.
const DUE_PAPERS: usize = 10;
const COLUMNS: usize = 200;

named_enum! {
    /// Most urgent first.
    pub enum Concern {
        Changed = "changed",
Retracted = "retracted", Conflict = "conflict", Error = "error",
        Starred = "starred",
        Invented = "invented",
        Disagreement = "disagreement",
        Comment = "comment", Stale = "stale",
        Ready = "ready",
        Pending = "pending",
        Due = "due",
Unconfirmed = "unconfirmed",
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Item {
    /// For an item that stands for many papers, the first of them.
    pub key: Key,
    pub concern: Concern,
    /// The record's id or the number of papers, and what is the matter. Each is one printable line.
    pub subject: String,
    pub matter: String,
}

impl Item {
    fn new(key: &Key, concern: Concern, matter: &str) -> Self {
        let [subject, matter] = [&key.id, matter].map(|text| truncate(text, COLUMNS).into_owned());
        Self { key: key.clone(), concern, subject, matter }
    }
}

/// Each record stands once, under its most urgent concern.
pub fn inbox(snapshot: &Snapshot, today: Date) -> Vec<Item> {
    let starred = snapshot.starred();
    let records: Vec<_> = snapshot.all().collect();
    let mut items: Vec<_> = records.par_iter().filter_map(|record| item(snapshot, record, &starred)).collect();
    items.par_sort_unstable_by(|one, other| (one.concern, &one.key).cmp(&(other.concern, &other.key)));

    let listed: HashSet<_> = items.iter().map(|item| item.key.clone()).collect();
    items.extend(pending(snapshot, &listed));
    let mut papers = due(snapshot, today);
    papers.retain(|due| !listed.contains(&due.key()));
    items.extend(papers.extract_if(.., |due| due.kind == Kind::Bills).map(|bill| due_item(&bill)));
    match papers.as_slice() {
        [first, ..] if papers.len() > DUE_PAPERS => {
            let item = Item::new(&first.key(), Concern::Due, "due on the watch list");
            items.push(Item { subject: count(papers.len(), "paper"), ..item });
        }
        few => items.extend(few.iter().map(due_item)),
    }
    items.extend([Kind::Claims, Kind::Cards].into_iter().filter_map(|kind| unconfirmed(snapshot, kind, &listed)));
    items
}

fn item(snapshot: &Snapshot, record: &Arc<Record>, starred: &[BillId]) -> Option<Item> {
    const DISAGREEMENTS: &[Rule] = &[Rule::PaperContradicted, Rule::PaperDisagreement];
    const STALE: &[Rule] = &[
        Rule::AuditStale,
        Rule::ClaimAudit,
        Rule::ClaimInvalidReceipt,
        Rule::ReceiptOutdated,
        Rule::CardReviewAgain,
        Rule::LeanStale,
    ];

    let item = |concern, matter: &str| Item::new(&record.key, concern, matter);
    let flagged = |concern, rules: &[Rule]| {
        let counts = |fault: &&Fault| {
            fault.severity != Severity::Note
                || matches!(fault.rule, Rule::PaperDisagreement | Rule::CommentOpen | Rule::PaperAgreed)
        };
        let mut faults = record.flags.iter().map(|flag| &flag.fault).filter(counts);
        faults.find(|fault| rules.contains(&fault.rule)).map(|fault| item(concern, matter(record, fault)))
    };
    let error = record.errors().next().map(|error| item(Concern::Error, matter(record, error)));
    let changed =
        (record.standing == Standing::Changed).then(|| item(Concern::Changed, "changed since it was confirmed"));
    let retracted = record.breaks(Rule::PaperRetracted).then(|| item(Concern::Retracted, "is retracted or withdrawn"));
    changed
        .or(retracted)
        .or_else(|| flagged(Concern::Conflict, &[Rule::PaperDisputed]))
        .or(error)
        .or_else(|| flagged(Concern::Comment, &[Rule::CommentBlocking, Rule::CommentOpen]))
        .or_else(|| flagged(Concern::Ready, &[Rule::PaperAgreed]))
        .or_else(|| Some(item(Concern::Starred, &star(snapshot, record, starred)?)))
        .or_else(|| flagged(Concern::Invented, &[Rule::PaperCitation]))
        .or_else(|| flagged(Concern::Disagreement, DISAGREEMENTS))
        .or_else(|| flagged(Concern::Stale, STALE))
        .or_else(|| Some(item(Concern::Ready, &format!("is ready for {}", ready(snapshot, record)?))))
}

/// The inbox stays open during a blind review, so it names no card's authors or tier.
fn matter<'f>(record: &Record, fault: &'f Fault) -> &'f str {
    match fault.rule {
        Rule::CardReviewAgain => "needs another review after a MAJOR change",
        _ if record.key.kind == Kind::Cards && blind::is_in_metadata(fault) => "has a fault in its metadata",
        _ => &fault.message,
    }
}

/// A starred bill that is triggered, or a paper that could trigger one and still waits for a person.
fn star(snapshot: &Snapshot, record: &Record, starred: &[BillId]) -> Option<String> {
    if let Some(bill) = record.home.bill().filter(|bill| bill.starred && record.key.kind == Kind::Bills) {
        let verified = snapshot.tally(bill.id).verified;
        return (verified > 0)
            .then(|| format!("was predicted to stay empty, and has {}", count(verified, "verified trigger")));
    }
    let PaperFacts { state, paper, citation, .. } =
        record.paper().filter(|facts| !facts.has_my_vote(snapshot.project()))?;
    let bill = paper.bill.filter(|bill| starred.contains(bill))?;
    match state {
        _ if citation.is_invented() => None,
        PaperState::Pending => Some(format!("candidate for {bill}: {}", truncate(&paper.title, COLUMNS))),
        PaperState::Filed if paper.is_known_bill() && !citation.is_verified() => {
            Some(format!("triggers {bill}, but its citation is {citation}"))
        }
        _ => None,
    }
}

/// The next status, if its gate is open. Most claims rest at `formally-proven` with a citation or two in
/// `sources`, and no citation says that it is the publication, so `published` is never suggested.
fn ready(snapshot: &Snapshot, record: &Record) -> Option<Stage> {
    let claim = record.home.claim()?;
    let has_evidence = match record.state {
        State::Claim(Status::Conjecture) => claim.on(EvidenceField::Receipts).next().is_some(),
        State::Claim(Status::VerifiedByAi) => claim.lean().is_some(),
        _ => false,
    };
    let next = Stage::after(record).filter(|_| has_evidence)?;
    Gate::of(&snapshot.probe(&record.key), record, next, &GateInput::default()).is_open().then_some(next)
}

/// One item for all, which leads to the first that has no item of its own.
fn unconfirmed(snapshot: &Snapshot, kind: Kind, listed: &HashSet<Key>) -> Option<Item> {
    let all = snapshot.list(kind).iter().filter(|record| record.standing == Standing::Unconfirmed);
    let first = all.clone().find(|record| !listed.contains(&record.key))?;
    let item = Item::new(&first.key, Concern::Unconfirmed, "not confirmed by anyone");
    Some(Item { subject: count(all.count(), kind.noun()), ..item })
}

fn pending(snapshot: &Snapshot, listed: &HashSet<Key>) -> Option<Item> {
    let is_pending = |record: &&Arc<Record>| {
        record.paper().is_some_and(|facts| facts.state == PaperState::Pending && !facts.has_my_vote(snapshot.project()))
    };
    let papers = snapshot.list(Kind::Papers).iter().filter(is_pending);
    let others: Vec<_> = papers.clone().filter(|record| !listed.contains(&record.key)).collect();
    let confidence = |record: &Record| record.paper().and_then(|facts| facts.paper.confidence).unwrap_or(0.0);
    let first = others.iter().min_by(|one, other| confidence(one).total_cmp(&confidence(other)))?;
    let noun = if others.len() < papers.count() { "more paper" } else { "paper" };
    Some(Item { subject: count(others.len(), noun), ..Item::new(&first.key, Concern::Pending, "to triage") })
}

fn due_item(due: &Due) -> Item {
    let since = due.due.map_or("never rechecked".to_owned(), |day| format!("due since {day}"));
    Item::new(&due.key(), Concern::Due, &format!("{}, {since}", due.cadence))
}
