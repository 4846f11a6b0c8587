//! Taking in what other programs did to the repository.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use super::Worker;
use crate::{
    base::{RelPath, Result, count},
    corpus::{Corpus, Planned, folders_of},
    store::Write,
    tui::watch::Change,
    view::{Text, Tone},
};

/// Covers the time between listing the files and starting the worker, and file systems with coarse clocks.
const SLACK: Duration = Duration::from_secs(2);

/// What the watch will report of our own writes, and the corpus cannot recognise.
#[derive(Default)]
pub struct OwnWrites {
    /// The files that were deleted, or that hold no records.
    unloaded: HashMap<RelPath, Planned>,
    /// They may have come or gone with their files.
    folders: HashSet<String>,
}

impl OwnWrites {
    pub fn note(&mut self, writes: &[Write], corpus: &Corpus) {
        for Write { path, after, .. } in writes {
            self.folders.extend(folders_of(path.as_str()).map(String::from));
            match corpus.loaded_source(path) {
                Some(_) => self.unloaded.remove(path),
                None => self.unloaded.insert(path.clone(), after.clone()),
            };
        }
    }

    /// Whether the file is just as the corpus has it, or as we left it.
    fn explain(&self, path: &RelPath, corpus: &Corpus) -> bool {
        let known = match corpus.loaded_source(path) {
            Some(source) => source.text.as_ref().map(|text| Some(text.as_bytes())),
            None => self.unloaded.get(path).map(Option::as_deref),
        };
        known.is_some_and(|known| corpus.bytes(path).ok().as_deref() == known)
    }
}

impl Worker {
    pub(super) fn take_in(&mut self, change: Change) -> Result<()> {
        match change {
            Change::Watching => drop(self.workbench.refresh(&self.recently_written())?),
            Change::Paths(mut paths) => {
                // Refreshing lists every file again, which is too slow to do after each of our own writes.
                paths.retain(|path| !self.own.explain(path, self.snapshot().corpus()));
                if paths.is_empty() {
                    return Ok(());
                }
                let has_changed = self.workbench.refresh(&self.with_contents(&paths))?;
                paths.retain(|path| !self.own.folders.contains(path.as_str()));
                if has_changed && !paths.is_empty() {
                    let what = if let [path] = &*paths { path.to_string() } else { count(paths.len(), "file") };
                    self.say(Text::toned(format!("{what} changed on disk"), Tone::Note));
                }
            }
            Change::HeadMoved => self.workbench.head_moved(),
            Change::Rescan => self.workbench.reload()?,
            Change::Failed(error) => return Err(error),
        }
        self.publish();
        Ok(())
    }

    /// The loaded files that may have changed before the watch began.
    fn recently_written(&self) -> Vec<RelPath> {
        let is_recent = |path: &&RelPath| {
            let written = path.under(self.workbench.root()).metadata().and_then(|file| file.modified());
            written.is_ok_and(|written| written + SLACK >= self.opened)
        };
        self.loaded().filter(is_recent).cloned().collect()
    }

    /// The files of a folder that is replaced as a whole have no events of their own.
    fn with_contents(&self, paths: &[RelPath]) -> Vec<RelPath> {
        let folders: Vec<_> = paths.iter().filter(|path| path.under(self.workbench.root()).is_dir()).collect();
        let within = |path: &&RelPath| folders.iter().any(|folder| path.inside(folder).is_some());
        let contents = (!folders.is_empty()).then(|| self.loaded().filter(within));
        paths.iter().chain(contents.into_iter().flatten()).cloned().collect()
    }

    fn loaded(&self) -> impl Iterator<Item = &RelPath> {
        let corpus = self.snapshot().corpus();
        corpus.listing().files.iter().map(|(path, _)| path).filter(|path| corpus.loaded_source(path).is_some())
    }
}
