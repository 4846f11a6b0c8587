//! What referee did: the steps that can be undone, and the edits that are not committed yet.

use std::path::Path;

use crate::{
    edit::{Draft, Edit},
    error::Result,
    key::Kind,
    path::RelPath,
    project::Project,
    store::Write,
};

/// The writes that enter `edit` in the history. They go to disk together with the edit's own, under the lock.
pub fn entry(_project: &Project, _edit: &Edit) -> Result<Vec<Write>> {
    Ok(Vec::new())
}

/// The files that the next undo, or the next redo, would change.
pub fn next_paths(_root: &Path, _redo: bool) -> Result<Vec<RelPath>> {
    Ok(Vec::new())
}

pub fn undo(_draft: &mut Draft) -> Result<()> {
    Ok(())
}

pub fn redo(_draft: &mut Draft) -> Result<()> {
    Ok(())
}

/// A file as it was before referee's first uncommitted edit of it. Stands in for `HEAD` where there is no git.
pub fn first_text(_root: &Path, _path: &RelPath) -> Option<String> {
    None
}
