//! Notes, sweeps and bills. Every note and sweep is searched for their papers' ids, and only what matches is parsed.

use super::{MOST_FILES, signs::Signs};
use crate::{
    base::{Key, Kind, RelPath},
    corpus::{Data, Part},
    finding::Rule,
    record::decision::What,
    snapshot::Snapshot,
};

const MOST_PAPERS: usize = 10_000;

pub fn about_wiki(snapshot: &Snapshot, files: &[RelPath]) -> Option<Snapshot> {
    let corpus = snapshot.corpus();
    if files.len() > MOST_FILES || corpus.has(Kind::Papers) {
        return None;
    }
    let (mut keys, mut signs) = (Vec::new(), Signs::default());
    for path in files {
        for entry in corpus.source(path, corpus.role(path)?)?.entries() {
            if entry.key.kind == Kind::Papers && !matches!(entry.data, Data::Stray(_)) {
                signs.add(&entry.key.id)?;
            }
            if let Data::Note(_, links) | Data::Links(links) = &entry.data {
                // A link that has no sign and leads to a note is found dead, below.
                links.iter().for_each(|link| _ = signs.add(&link.target));
            }
            keys.push(entry.key.clone());
        }
        if keys.len() > MOST_PAPERS {
            return None;
        }
    }
    let part = Part { files: files.iter().cloned().collect(), search: &|text| signs.may_be_in(text) };
    let narrow = snapshot.with_only(&[Kind::Papers], Some(&part), |_| keys.clone());

    let was_moved = |key: &Key| {
        let mut decisions = narrow.corpus().entries(key).iter().filter_map(|entry| entry.decision());
        decisions.any(|decision| matches!(decision.what, What::Move { .. }))
    };
    // These say that something is nowhere, which a part of the wiki cannot show.
    let absences = [Rule::PaperDeadLink, Rule::BillDeadLink, Rule::BillStrayRow];
    let misses_something =
        |key: &Key| narrow.get(key).is_none_or(|record| absences.into_iter().any(|rule| record.breaks(rule)));
    let is_loaded = |path: &RelPath| narrow.corpus().loaded_source(path).is_some();
    let is_enough = files.iter().all(is_loaded) && !keys.iter().any(|key| was_moved(key) || misses_something(key));
    is_enough.then_some(narrow)
}
