//! A run of lookups that saves as it goes, and what its answers mean for the records that cite the ids.

use std::{
    collections::HashMap,
    mem::take,
    sync::atomic::{AtomicBool, Ordering},
    time::{Duration, Instant},
};

use serde::Serialize;

use crate::{
    base::{Key, Named, Result},
    citation::{Answer, RegistryId},
    external::{self, Services},
    record::lookup::{self, Citation},
    rules::Record,
    snapshot::Snapshot,
};

/// DOIs are answered one at a time, and each save is a write to disk and a step to undo.
const DOIS_IN_A_BATCH: usize = 50;
const LONGEST_UNSAVED: Duration = Duration::from_secs(10);

pub type Batch = Vec<(RegistryId, Answer)>;

/// Looks the ids up, and hands the answers to `save` in batches that suit `Intent::Lookups`.
///
/// Setting `cancel` ends the run, and what has arrived is still saved. A save that fails sets it.
pub fn look_up(
    ids: &[RegistryId],
    cancel: &AtomicBool,
    progress: &mut dyn FnMut(usize),
    save: &mut dyn FnMut(Batch) -> Result<()>,
) -> Result<()> {
    let (mut unsaved, mut answered, mut last_save, mut saved) = (Batch::new(), 0, Instant::now(), Ok(()));
    external::look_up(&Services::from_env(), ids, cancel, &mut |answers| {
        let is_arxiv = answers.iter().any(|(id, _)| matches!(id, RegistryId::Arxiv(_)));
        answered += answers.len();
        unsaved.extend(answers);
        if saved.is_ok() && (is_arxiv || unsaved.len() >= DOIS_IN_A_BATCH || last_save.elapsed() >= LONGEST_UNSAVED) {
            saved = save(take(&mut unsaved)).inspect_err(|_| cancel.store(true, Ordering::Relaxed));
            last_save = Instant::now();
        }
        progress(answered);
    });
    saved.and_then(|()| if unsaved.is_empty() { Ok(()) } else { save(unsaved) })
}

/// What is known of one id in one record.
#[derive(Debug, Serialize)]
pub struct Checked {
    pub record: Key,
    pub id: String,
    pub result: LookupResult,
    /// The title that the registry has under the id.
    pub title: Option<String>,
    /// Why this run learned nothing. An earlier answer may still stand.
    pub failure: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LookupResult {
    Citation(Citation),
    /// An id that is cited in passing exists. It comes with no title to compare, so that is all one can say.
    Found,
}

impl LookupResult {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Citation(citation) => citation.as_str(),
            Self::Found => "found",
        }
    }

    pub fn is_invented(self) -> bool {
        matches!(self, Self::Citation(citation) if citation.is_invented())
    }
}

impl Serialize for LookupResult {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// The record's ids that a run had `answers` for, as they stand in a snapshot that has saved them.
pub fn checked(snapshot: &Snapshot, record: &Record, answers: &HashMap<RegistryId, Answer>) -> Vec<Checked> {
    let probe = snapshot.probe(&record.key);
    let check = |cited: RegistryId| {
        let (latest, id) = (answers.get(&cited)?, cited.to_string());
        let best = lookup::best(probe.lookups(id.as_str().into())).map_or(latest, |lookup| &lookup.answer);
        let result = match (record.paper().filter(|_| *record.key.id == id), best) {
            (Some(paper), _) => LookupResult::Citation(paper.citation),
            (None, Answer::Found(_)) => LookupResult::Found,
            (None, Answer::NotFound) => LookupResult::Citation(Citation::NotFound),
            (None, Answer::Failed(_)) => LookupResult::Citation(Citation::LookupFailed),
        };
        let title = if let Answer::Found(work) = best { Some(work.title.clone()) } else { None };
        let failure = if let Answer::Failed(why) = latest { Some(why.clone()) } else { None };
        Some(Checked { record: record.key.clone(), id, result, title, failure })
    };
    snapshot.cited_by(record).into_iter().filter_map(check).collect()
}

/// What can be said of a paper that no registry answers for, such as a book or a blog post.
pub fn without_registry(record: &Record) -> Option<Checked> {
    let paper = record.paper().filter(|_| RegistryId::parse(&record.key.id).is_none())?;
    let why = "it has no arXiv id or DOI; check it yourself, and say how with `--attest NOTE`";
    Some(Checked {
        record: record.key.clone(),
        id: record.key.id.to_string(),
        result: LookupResult::Citation(paper.citation),
        title: None,
        failure: (!paper.citation.is_verified()).then(|| why.to_owned()),
    })
}
