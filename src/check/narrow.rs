//! Checking a few notes without parsing the whole wiki. Every note and sweep is still searched for their ids.

use regex::bytes::Regex;

use crate::{
    corpus::Data,
    key::{Key, Kind},
    path::RelPath,
    project::Role,
    record::decision::What,
    rule::Rule,
    snapshot::Snapshot,
};

const MOST_NOTES: usize = 50;

/// A snapshot that is right about these notes and nothing else. `None` if only the whole wiki can tell.
pub fn about_notes(snapshot: &Snapshot, notes: &[RelPath]) -> Option<Snapshot> {
    let corpus = snapshot.corpus();
    if notes.len() > MOST_NOTES || corpus.has(Kind::Papers) {
        return None;
    }
    let mut keys = Vec::new();
    // An id could also be spelled with escapes, or in UTF-16.
    let mut signs = vec![r"\\u003|\\x3|%3[0-9]|\x00".to_owned()];
    for path in notes {
        let source = corpus.source(path, corpus.role(path).filter(|role| *role == Role::Note)?)?;
        let entry = source.entries().next().filter(|entry| entry.key.kind == Kind::Papers)?;
        let Data::Note(_, links) = &entry.data else { return None };
        signs.push(digits(&entry.key.id)?.to_owned());
        signs.extend(links.iter().filter_map(|link| digits(&link.target)).map(String::from));
        keys.push(entry.key.clone());
    }
    let signs = Regex::new(&signs.join("|")).ok()?;
    let mut narrow = snapshot.clone();
    narrow.load_matching(&[Kind::Papers], Some(&signs));

    let was_moved = |key: &Key| {
        let mut decisions = narrow.corpus().entries(key).iter().filter_map(|entry| entry.decision());
        decisions.any(|decision| matches!(decision.what, What::Move { .. }))
    };
    // These say that something is nowhere, which a part of the wiki cannot show.
    let misses_something = |key: &Key| {
        narrow.get(key).is_none_or(|record| record.breaks(Rule::PaperDeadLink) || record.breaks(Rule::BillStrayRow))
    };
    let is_loaded = |path: &RelPath| narrow.corpus().loaded_source(path).is_some();
    let is_enough = notes.iter().all(is_loaded) && !keys.iter().any(|key| was_moved(key) || misses_something(key));
    is_enough.then_some(narrow)
}

/// The part of an id that every spelling of it has, if that is long enough to be rare.
fn digits(id: &str) -> Option<&str> {
    id.split(|c: char| !c.is_ascii_digit()).max_by_key(|run| run.len()).filter(|run| run.len() >= 4)
}
