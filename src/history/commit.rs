//! Committing groups of edits.

use std::collections::BTreeSet;

use super::{Group, changes, message, pending::pruned, stacks::Stacks};
use crate::{
    base::{Error, Result},
    project::Project,
    record::decision::ATTRIBUTES,
    store::{self, CommitRequest, Committed, Lock},
};

pub struct Commit<'a> {
    pub groups: &'a [Group],
    /// With none, it is written from the edits.
    pub message: Option<String>,
    /// Whether the uncommitted inputs of the cited audits go in too.
    pub with_inputs: bool,
    /// Whether `pre-commit` and `commit-msg` run.
    pub verify: bool,
}

/// Commits the groups as they are once the lock is held, since another referee may have added to them.
pub fn commit(project: &Project, commit: &Commit) -> Result<Committed> {
    let git = project.needs_git("a commit")?;
    let nothing = || Error::refused("there is nothing to commit").hint("referee commits only the edits that it made");
    let chosen: BTreeSet<_> = commit.groups.iter().flat_map(|group| &group.paths).collect();
    if chosen.is_empty() {
        return Err(nothing());
    }
    let lock = Lock::take(&project.root)?;
    let mut groups = changes(project)?.groups;
    groups.retain(|group| group.paths.iter().any(|path| path.as_str() != ATTRIBUTES && chosen.contains(path)));
    if groups.is_empty() {
        return Err(nothing());
    }
    let was_pointed_out = |path| commit.groups.iter().any(|group| group.hand_edited.contains(path));
    if let Some(path) = groups.iter().flat_map(|group| &group.hand_edited).find(|path| !was_pointed_out(path)) {
        return Err(Error::refused(format!("`{path}` was edited by hand since the changes were shown"))
            .hint("look at the diff, and commit again"));
    }

    if let Some(path) = groups.iter().flat_map(|group| &group.altered).next() {
        return Err(Error::refused(format!("`{path}` changed after a promotion passed its gate on it"))
            .hint("restore the file, or undo the promotion and promote again"));
    }

    let inputs = groups.iter().flat_map(|group| &group.inputs).filter(|_| commit.with_inputs);
    let paths = groups.iter().flat_map(|group| group.paths.iter().chain(&group.evidence)).chain(inputs);
    let message = commit.message.clone().unwrap_or_else(|| message(&groups));
    let request = CommitRequest { paths: paths.cloned().collect(), message, verify: commit.verify };
    let committed = store::commit(&git, &lock, &request)?;
    // The commit stands whatever happens here, and the next edit prunes the history if this does not.
    if let Ok(writes) = Stacks::open(&project.root).and_then(|stacks| stacks.save(pruned(&stacks, Some(&git)), None)) {
        let _ = lock.write(&writes, &|_, _| {});
    }
    Ok(committed)
}
