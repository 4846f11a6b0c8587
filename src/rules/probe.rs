//! A rule's only view of the corpus. It notes every key and path that is read.

use std::{
    cell::RefCell,
    sync::{Arc, Mutex},
};

use foldhash::HashMap;
use smol_str::SmolStr;

use crate::{
    base::{
        Key, Kind, RelPath,
        digest::{self, Match},
    },
    corpus::{Corpus, Entry, Presence, Unread, page_key},
    project::{Role, config::Config},
    record::{bill::BillId, decision::Decision, lean, log::Log, lookup::Lookup, summary::Bill},
};

/// Each file's hash in this round of judging, since a receipt and its claims ask for the same; and each Lean file's digest,
/// for which all its theorems ask.
#[derive(Default)]
pub struct Hashes(Mutex<HashMap<RelPath, Hashed>>, Mutex<HashMap<RelPath, Option<String>>>);

#[derive(Clone)]
pub struct Hashed {
    sha256: String,
    pub is_blank: bool,
}

pub struct Probe<'c> {
    corpus: &'c Corpus,
    /// The record that is being judged.
    pub key: &'c Key,
    own: &'c [Arc<Entry>],
    reads: RefCell<Vec<Key>>,
    hashes: Option<&'c Hashes>,
}

impl<'c> Probe<'c> {
    pub fn new(corpus: &'c Corpus, key: &'c Key) -> Self {
        Self { corpus, key, own: corpus.entries(key), reads: RefCell::default(), hashes: None }
    }

    pub(super) fn sharing(self, hashes: &'c Hashes) -> Self {
        Self { hashes: Some(hashes), ..self }
    }

    pub(super) fn into_reads(self) -> Box<[Key]> {
        let mut reads = self.reads.into_inner();
        reads.dedup();
        reads.drain(..).collect()
    }

    fn note(&self, key: Key) {
        self.reads.borrow_mut().push(key);
    }

    pub fn config(&self) -> &'c Config {
        &self.corpus.project.config
    }

    /// For what cannot change unnoticed: the configuration, and the text of entries already in hand.
    pub fn corpus(&self) -> &'c Corpus {
        self.corpus
    }

    /// The record's own entries.
    pub fn own(&self) -> impl Iterator<Item = &'c Arc<Entry>> + use<'c> {
        let key = self.key;
        self.own.iter().filter(move |entry| entry.key == *key)
    }

    /// Other records' entries that mention it.
    pub fn mentions(&self) -> impl Iterator<Item = &'c Arc<Entry>> + use<'c> {
        let key = self.key;
        self.own.iter().filter(move |entry| entry.key != *key)
    }

    /// The entries about another record, and those that mention it.
    pub fn entries(&self, key: Key) -> &'c [Arc<Entry>] {
        if key == *self.key {
            return self.own;
        }
        let entries = self.corpus.entries(&key);
        self.note(key);
        entries
    }

    pub fn log(&self, key: &Key) -> Log<'c> {
        Log::of(self.entries(key.clone()).iter().filter_map(|entry| entry.decision()))
    }

    /// The decisions that are in force on a record, each after those that it saw.
    pub fn decisions(&self, key: &Key) -> Vec<&'c Decision> {
        self.log(key).on(key)
    }

    /// A record's keys, the present one first, and the lines under them, also those that were taken back.
    pub fn lineage(&self) -> (Vec<Key>, Log<'c>) {
        let (mut keys, mut lines) = (vec![self.key.clone()], self.log(self.key).all().to_vec());
        let mut followed = 0;
        while let Some(&arrival) = lines.get(followed) {
            followed += 1;
            let from = &arrival.record;
            if arrival.what.destination().is_some() && !keys.contains(from) && self.decisions(from).contains(&arrival) {
                // An id that was given up may have gone to another record since.
                let log = self.log(from);
                lines.extend(log.all().iter().filter(|line| !log.seen_by([**line]).contains(&arrival.id)));
                keys.push(from.clone());
            }
        }
        lines.retain(|line| keys.contains(&line.record));
        (keys, Log::of(lines.into_iter()))
    }

    pub fn lookups(&self, id: SmolStr) -> impl Iterator<Item = &'c Lookup> + use<'c> {
        self.entries(Key::new(Kind::Citations, id)).iter().filter_map(|entry| entry.lookup())
    }

    pub fn bill(&self, id: BillId) -> Option<&'c Bill> {
        // Of two files for one bill, a star in either counts.
        self.entries(id.into()).iter().filter_map(|entry| entry.bill()).min_by_key(|bill| !bill.starred)
    }

    pub fn bill_file(&self, id: BillId) -> Option<&'c RelPath> {
        self.entries(id.into()).iter().find(|entry| entry.bill().is_some()).map(|entry| &entry.path)
    }

    /// A file that is named for the record and cannot be read as one, so that nothing is known of it.
    pub fn unreadable(&self, key: Key) -> Option<&'c Arc<Entry>> {
        self.entries(key).iter().find(|entry| entry.key.kind == Kind::Files && !entry.faults.is_empty())
    }

    pub fn is_unreadable(&self, key: Key) -> bool {
        self.unreadable(key).is_some()
    }

    pub fn has_page(&self, name: &str) -> bool {
        !self.entries(page_key(name)).is_empty() || self.corpus.has_audit_page(name)
    }

    pub fn presence(&self, path: &RelPath) -> Presence {
        self.note(Key::file(path));
        self.corpus.presence(path)
    }

    pub fn hashed(&self, path: &RelPath) -> Result<Hashed, Unread> {
        self.note(Key::file(path));
        let hashes = || self.hashes?.0.lock().ok();
        if let Some(known) = hashes().and_then(|hashes| hashes.get(path).cloned()) {
            return Ok(known);
        }
        let bytes = self.corpus.cited_bytes(path)?;
        let is_blank = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii().is_empty();
        let hashed = Hashed { sha256: digest::sha256(bytes), is_blank };
        hashes().into_iter().for_each(|mut hashes| _ = hashes.insert(path.clone(), hashed.clone()));
        Ok(hashed)
    }

    pub fn lean_digest(&self, path: &RelPath) -> Option<String> {
        self.note(Key::file(path));
        let digests = || self.hashes?.1.lock().ok();
        let known = digests().and_then(|digests| digests.get(path).cloned());
        known.unwrap_or_else(|| {
            let digest = self.corpus.cited_text(path).map(|text| lean::digest(path, &text));
            digests().into_iter().for_each(|mut digests| _ = digests.insert(path.clone(), digest.clone()));
            digest
        })
    }

    /// How a file stands to the hash that was recorded for it.
    pub fn compare(&self, path: &RelPath, recorded: &str) -> Result<Match, Unread> {
        let is_same = digest::is_recorded(&self.hashed(path)?.sha256, recorded);
        Ok(if is_same { Match::Same } else { digest::compare(&self.corpus.cited_bytes(path)?, recorded) })
    }

    pub fn text(&self, path: &RelPath) -> Option<String> {
        self.note(Key::file(path));
        self.corpus.cited_text(path)
    }

    /// The one entry of a receipt's or an audit's file, loaded or not, if it lies within the repository.
    pub fn cited(&self, path: &RelPath, role: Role) -> Option<Arc<Entry>> {
        self.note(Key::file(path));
        self.corpus.cited_source(path, role)?.entries().next().cloned()
    }

    pub fn proofs(&self) -> &'c [(RelPath, lean::Scan)] {
        self.note(Corpus::proofs_key());
        self.corpus.proofs()
    }

    pub fn lakefiles(&self) -> &'c [lean::Lakefile] {
        self.note(Corpus::proofs_key());
        self.corpus.lakefiles()
    }

    /// Whether a commit changed `file` after the last that changed `record`.
    pub fn changed_after(&self, record: &RelPath, file: &RelPath) -> bool {
        self.note(Corpus::history_key());
        self.corpus.recency().is_some_and(|recency| recency.changed_after(record, file))
    }
}
