//! Checking a few notes or sweeps without parsing the whole wiki. Every note and sweep is still searched for their ids.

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

const MOST_FILES: usize = 50;
const MOST_PAPERS: usize = 2000;

/// A snapshot that is right about these notes and sweeps, and nothing else. `None` if only the whole wiki can tell.
pub fn about_papers(snapshot: &Snapshot, files: &[RelPath]) -> Option<Snapshot> {
    let corpus = snapshot.corpus();
    if files.len() > MOST_FILES || corpus.has(Kind::Papers) {
        return None;
    }
    let mut keys = Vec::new();
    // An id could also be spelled with escapes, or in UTF-16.
    let mut signs = vec![r"\\u003|\\x3|%3[0-9]|\x00".to_owned()];
    for path in files {
        let source = corpus.source(path, corpus.role(path).filter(|role| matches!(role, Role::Note | Role::Sweep))?)?;
        for entry in source.entries().filter(|entry| !matches!(entry.data, Data::Stray(_))) {
            if entry.key.kind != Kind::Papers || keys.len() == MOST_PAPERS {
                return None;
            }
            signs.push(sign(&entry.key.id)?);
            if let Data::Note(_, links) = &entry.data {
                signs.extend(links.iter().filter_map(|link| sign(&link.target)));
            }
            keys.push(entry.key.clone());
        }
    }
    let signs = Regex::new(&format!("(?-u){}", signs.join("|"))).ok()?;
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
    let is_enough = files.iter().all(is_loaded) && !keys.iter().any(|key| was_moved(key) || misses_something(key));
    is_enough.then_some(narrow)
}

/// A pattern for the digits that every spelling of an id has, if they are enough to be rare.
fn sign(id: &str) -> Option<String> {
    let is_number = |text: &str| text.len() >= 4 && text.bytes().all(|byte| byte.is_ascii_digit());
    match id.strip_prefix("arxiv:").and_then(|id| id.split_once('.')) {
        Some((month, number)) if is_number(month) && is_number(number) => Some(format!("{month}[^0-9]{{1,5}}{number}")),
        _ => id
            .split(|c: char| !c.is_ascii_digit())
            .filter(|run| is_number(run))
            .max_by_key(|run| run.len())
            .map(String::from),
    }
}
