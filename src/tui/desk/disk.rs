//! Taking in what other programs did to the repository.

use std::time::Duration;

use super::Desk;
use crate::{
    error::Result,
    path::RelPath,
    tui::watch::Change,
    view::{Text, Tone},
    words::count,
};

/// Covers the time between listing the files and starting the desk, and file systems with coarse clocks.
const SLACK: Duration = Duration::from_secs(2);

impl Desk {
    pub(super) fn take_in(&mut self, change: Change) -> Result<()> {
        match change {
            Change::Watching => drop(self.workbench.refresh(&self.recently_written())?),
            Change::Paths(mut paths) => {
                // Refreshing lists every file again, which is too slow to do after each of our own writes.
                paths.retain(|path| !self.is_as_loaded(path));
                if paths.is_empty() {
                    return Ok(());
                }
                if self.workbench.refresh(&self.with_contents(&paths))? {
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

    fn is_as_loaded(&self, path: &RelPath) -> bool {
        let corpus = self.snapshot().corpus();
        let text = corpus.loaded_source(path).and_then(|source| source.text.as_ref());
        text.is_some_and(|text| corpus.bytes(path).is_ok_and(|bytes| bytes == text.as_bytes()))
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
