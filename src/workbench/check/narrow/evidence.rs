//! Receipts, audits, and the files that they or claims cite. All three kinds are parsed, but only the records that
//! name one of the files are judged, which spares looking at every other cited file.

use foldhash::HashSet;
use rayon::prelude::*;

use super::MOST_FILES;
use crate::{
    base::{Key, Kind, RelPath},
    corpus::{Corpus, Data, Entry},
    snapshot::Snapshot,
    workbench::check::scope::CITING_FILES,
};

pub fn about_evidence(snapshot: &Snapshot, files: &[RelPath]) -> Option<Snapshot> {
    let corpus = snapshot.corpus();
    let is_file = |path: &RelPath| path.under(&corpus.project.root).is_file();
    // Claims that are loaded already were judged in full, and leave little to spare.
    if files.len() > MOST_FILES || corpus.has(Kind::Claims) || !files.iter().all(is_file) {
        return None;
    }
    let sought = Sought {
        paths: files.iter().collect(),
        names: files.iter().map(RelPath::file_name).collect(),
        folders: files.iter().map(RelPath::folder).collect(),
    };
    Some(snapshot.with_only(&CITING_FILES, None, |corpus| {
        let citing = corpus.par_entries().filter(|entry| sought.is_named_by(corpus, entry));
        // A receipt or an audit that is not loaded is a record only through the claim that cites it.
        let keys = citing.flat_map_iter(|entry| entry.keys().cloned());
        keys.collect::<HashSet<Key>>().into_iter().collect()
    }))
}

struct Sought<'f> {
    paths: HashSet<&'f RelPath>,
    names: HashSet<&'f str>,
    folders: HashSet<&'f str>,
}

impl Sought<'_> {
    /// Whether judging the entry's record may read one of the files.
    fn is_named_by(&self, corpus: &Corpus, entry: &Entry) -> bool {
        let is_sought = |path: &RelPath| self.paths.contains(path);
        is_sought(&entry.path)
            || match &entry.data {
                Data::Claim(claim) => {
                    let leads_there = |cited: &Key| {
                        let own = corpus
                            .entries(cited)
                            .iter()
                            .find(|entry| entry.key == *cited && entry.decision().is_none());
                        // What is not loaded could name anything.
                        own.is_none_or(|own| self.is_named_by(corpus, own))
                    };
                    claim.references.iter().filter_map(|reference| reference.path()).any(is_sought)
                        || entry.mentions.iter().any(leads_there)
                }
                Data::Receipt(receipt) => receipt.answer().is_some_and(|answer| is_sought(&answer)),
                Data::Audit(audit, _) => {
                    let is_named = |input: &str| input.split(['/', '\\']).any(|name| self.names.contains(name));
                    // A run's Markdown takes its inputs from the JSON beside it.
                    self.folders.contains(entry.path.folder())
                        || (audit.under_contract && !entry.path.as_str().ends_with(".json"))
                        || audit.inputs.iter().any(|input| is_named(&input.path))
                }
                _ => false,
            }
    }
}
