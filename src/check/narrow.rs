//! Checking a few notes or sweeps without parsing the whole wiki. Every note and sweep is still searched for their ids.

use super::signs::Signs;
use crate::{
    corpus::{Data, Part},
    key::{Key, Kind},
    path::RelPath,
    project::Role,
    record::decision::What,
    rule::Rule,
    snapshot::Snapshot,
};

/// Beyond this, reading the files twice costs more than it saves.
const MOST_FILES: usize = 500;
const MOST_PAPERS: usize = 10_000;

/// A snapshot that is right about these notes and sweeps, and nothing else. `None` if only the whole wiki can tell.
pub fn about_papers(snapshot: &Snapshot, files: &[RelPath]) -> Option<Snapshot> {
    let corpus = snapshot.corpus();
    if files.len() > MOST_FILES || corpus.has(Kind::Papers) {
        return None;
    }
    let (mut keys, mut signs) = (Vec::new(), Signs::default());
    for path in files {
        let source = corpus.source(path, corpus.role(path).filter(|role| matches!(role, Role::Note | Role::Sweep))?)?;
        for entry in source.entries() {
            if entry.key.kind != Kind::Papers || keys.len() == MOST_PAPERS {
                return None;
            }
            if !matches!(entry.data, Data::Stray(_)) {
                signs.add(&entry.key.id)?;
            }
            if let Data::Note(_, links) = &entry.data {
                // A link that has no sign and leads to a note is found dead, below.
                links.iter().for_each(|link| _ = signs.add(&link.target));
            }
            keys.push(entry.key.clone());
        }
    }
    let part = Part { files: files.iter().cloned().collect(), search: &|text| signs.may_be_in(text) };
    let narrow = snapshot.with_part(&part, keys.clone());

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
