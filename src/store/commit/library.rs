//! A commit made with libgit2.
//!
//! Its tree is `HEAD`'s with the named files replaced, so no other work file is looked at, and without hooks the
//! index is read once and written once.

use std::{collections::BTreeMap, env, fs, path::Path};

use git2::{Commit, ErrorCode, FileMode, IndexEntry, Oid, Repository, Tree, build::TreeUpdateBuilder};

use super::{
    Committed, Job, empty_message,
    hooks::{Hook, Hooks},
    in_conflict,
    index::{IndexLock, PrivateIndex, unverified_entry},
    may_prompt, nothing_to_commit,
    sign::sign,
    signature,
};
use crate::{
    base::{Error, Result},
    git::{Revision, Role},
    store::disk::failure,
};

/// What the index is to hold for some files once the commit is made.
type Entries = BTreeMap<String, Option<IndexEntry>>;

struct Draft<'a> {
    job: &'a Job<'a>,
    repo: Repository,
}

/// Where `HEAD` stood when the commit was begun.
#[derive(PartialEq)]
struct Head {
    reference: String,
    commit: Option<Oid>,
}

/// Commits with libgit2, or gives the reason why only the `git` program can.
pub fn commit(job: &Job<'_>) -> Result<Result<Committed, String>> {
    let repo = match job.git.open_library() {
        Ok(repo) => repo,
        Err(error) => return Ok(Err(format!("libgit2 cannot open this repository ({})", error.message()))),
    };
    let Ok(index) = PrivateIndex::open(job.git, &repo)? else {
        return Ok(Err("libgit2 cannot read a split or sparse index".to_owned()));
    };
    if let Some(reason) = job.names.iter().find_map(|name| job.git.foreign_conversion(&repo, name)) {
        return Ok(Err(reason));
    }
    let converts =
        |text: &str| ["core.autocrlf", "core.eol", "core.attributesfile"].iter().any(|key| text.contains(key));
    if env::vars_os().any(|(name, value)| {
        name.to_string_lossy().starts_with("GIT_CONFIG_") && converts(&value.to_string_lossy().to_lowercase())
    }) {
        return Ok(Err("libgit2 does not see the settings in the environment".to_owned()));
    }
    Draft { job, repo }.commit(index).map(Ok)
}

impl Draft<'_> {
    fn commit(&self, mut index: PrivateIndex) -> Result<Committed> {
        let (git, repo) = (self.job.git, &self.repo);
        let (author, committer) = (signature(git, Role::Author)?, signature(git, Role::Committer)?);
        let head = self.head()?;
        let parent = head.commit.map(|id| repo.find_commit(id)).transpose()?;
        let base = parent.as_ref().map_or_else(|| repo.find_tree(repo.treebuilder(None)?.write()?), Commit::tree)?;
        let mut entries = self.stage(&mut index)?;
        let mut tree = self.updated(&base, &entries)?;
        if tree.id() == base.id() {
            return Err(nothing_to_commit());
        }

        let mut hooks = Hooks::find(self.job, repo, &author);
        let mut message = self.job.request.message.clone();
        if hooks.any_before_commit() {
            (tree, message) = self.consult(&mut hooks, &tree, &entries)?;
            if tree.id() == base.id() {
                return Err(nothing_to_commit());
            }
            entries = self.entries_after_hooks(&base, &tree, self.stage(&mut index)?)?;
        }
        let message = self.tidy(&message)?;

        let parents: Vec<_> = parent.iter().collect();
        let id = if may_prompt(git) {
            let content = repo.commit_create_buffer(&author, &committer, &message, &tree, &parents)?;
            let content = content.as_str()?;
            repo.commit_signed(content, &sign(git, &committer, content)?, None)?
        } else {
            repo.commit(None, &author, &committer, &message, &tree, &parents)?
        };
        let subject = repo.find_commit(id)?.summary()?.unwrap_or_default().to_owned();
        let mut notes = self.publish(index, &entries, &base, &head, id, &subject)?;

        if hooks.any_before_commit() {
            notes.extend(self.job.hook_effects(&Revision::of(id), &entries.into_keys().collect()));
        }
        let afterwards = hooks.run(Hook::PostCommit, &git.index_file(), &[]).err().map(|error| error.message);
        Ok(Committed {
            id: id.to_string(),
            subject,
            notes: hooks.notes.into_iter().chain(notes).chain(afterwards).collect(),
        })
    }

    fn head(&self) -> Result<Head> {
        let reference = self.job.git.head_reference().unwrap_or_else(|| "HEAD".to_owned());
        match self.repo.refname_to_id(&reference) {
            Ok(id) => Ok(Head { reference, commit: Some(id) }),
            Err(error) if error.code() == ErrorCode::NotFound => Ok(Head { reference, commit: None }),
            Err(error) => Err(error.into()),
        }
    }

    /// Stores the work files as blobs, ignored or not.
    fn stage(&self, index: &mut PrivateIndex) -> Result<Entries> {
        let mut entries = Entries::new();
        for name in &self.job.names {
            if (1..=3).any(|side| index.index.get_path(Path::new(name), side).is_some()) {
                return Err(in_conflict(name));
            }
            let is_present = self.job.is_present(name);
            if is_present {
                index.index.add_path(Path::new(name))?;
            }
            entries.insert(name.clone(), index.get(name).filter(|_| is_present));
        }
        Ok(entries)
    }

    fn updated(&self, base: &Tree<'_>, entries: &Entries) -> Result<Tree<'_>> {
        let head = self.job.git.head();
        let mut update = TreeUpdateBuilder::new();
        for (name, entry) in entries {
            match (entry, &head) {
                (Some(entry), _) => {
                    let special = [FileMode::Link, FileMode::BlobExecutable];
                    let mode = special.into_iter().find(|&mode| u32::from(mode) == entry.mode);
                    update.upsert(name, entry.id, mode.unwrap_or(FileMode::Blob));
                }
                (None, Some(head)) if self.job.git.blob_id(head, name)?.is_some() => {
                    update.remove(name);
                }
                (None, _) => {}
            }
        }
        Ok(self.repo.find_tree(update.create_updated(&self.repo, base)?)?)
    }

    /// Shows `tree` and the message to the hooks, and returns both as the hooks leave them.
    fn consult(&self, hooks: &mut Hooks<'_>, tree: &Tree<'_>, entries: &Entries) -> Result<(Tree<'_>, String)> {
        let git = self.job.git;
        let repo = git.open_library()?;
        let mut shown = PrivateIndex::open(git, &repo)??;
        entries.iter().try_for_each(|(name, entry)| shown.set(name, entry.as_ref()))?;
        shown.reset_to(tree)?;
        hooks.run(Hook::PreCommit, &shown.path(), &[])?;

        let file = git.git_dir().join("COMMIT_EDITMSG");
        fs::write(&file, self.tidy(&self.job.request.message)?).map_err(failure(file.display()))?;
        hooks.run(Hook::PrepareCommitMsg, &shown.path(), &[file.as_ref(), "message".as_ref()])?;
        // As in git, what `commit-msg` stages is too late for this commit.
        shown.index.read(false)?;
        let tree = self.repo.find_tree(shown.index.write_tree()?)?;
        hooks.run(Hook::CommitMsg, &shown.path(), &[file.as_ref()])?;
        let message = fs::read(&file).map_err(failure(file.display()))?;
        Ok((tree, String::from_utf8_lossy(&message).into_owned()))
    }

    /// The requested files and any that a hook added. `work` is the requested files as the hooks left them.
    fn entries_after_hooks(&self, base: &Tree<'_>, tree: &Tree<'_>, work: Entries) -> Result<Entries> {
        let mut entries = Entries::new();
        for delta in self.repo.diff_tree_to_tree(Some(base), Some(tree), None)?.deltas() {
            let file = delta.new_file();
            let Some(name) = file.path_bytes().and_then(|name| str::from_utf8(name).ok()) else { continue };
            let entry = entries.entry(name.to_owned()).or_default();
            if !file.id().is_zero() {
                *entry = Some(unverified_entry(name, file.id(), file.mode().into()));
            }
        }
        for (name, work) in work {
            let committed = entries.remove(&name).unwrap_or_else(|| {
                let entry = tree.get_path(Path::new(&name)).ok()?;
                Some(unverified_entry(&name, entry.id(), entry.filemode().cast_unsigned()))
            });
            let work =
                work.filter(|work| committed.as_ref().is_some_and(|it| (it.id, it.mode) == (work.id, work.mode)));
            entries.insert(name, work.or(committed));
        }
        Ok(entries)
    }

    /// Git's clean-up of a message that no editor has seen.
    fn tidy(&self, message: &str) -> Result<String> {
        let git = self.job.git;
        let tidied = match git.setting("commit.cleanup").as_deref() {
            Some("verbatim") => message.to_owned(),
            Some("strip") => {
                let comment =
                    git.setting("core.commentChar").and_then(|text| <[u8; 1]>::try_from(text.as_bytes()).ok());
                git2::message_prettify(message, Some(comment.map_or(b'#', |[comment]| comment)))?
            }
            _ => git2::message_prettify(message, None)?,
        };
        if tidied.trim().is_empty() { Err(empty_message()) } else { Ok(tidied) }
    }

    /// Moves the branch to `id` and brings the index along. All that can be refused comes before the move.
    fn publish(
        &self,
        mut index: PrivateIndex,
        entries: &Entries,
        base: &Tree<'_>,
        head: &Head,
        id: Oid,
        subject: &str,
    ) -> Result<Vec<String>> {
        let lock = IndexLock::take(self.job.git)?;
        if index.is_stale() {
            index = PrivateIndex::open(self.job.git, &self.repo)??;
        }
        for (name, entry) in entries {
            // Of a file that a hook added, the user may have staged a version of their own.
            let is_theirs = !self.job.names.contains(name)
                && index.get(name).map(|it| it.id) != base.get_path(Path::new(name)).ok().map(|it| it.id());
            if !is_theirs {
                index.set(name, entry.as_ref())?;
            }
        }
        index.index.write()?;

        let moved = || Error::refused("`HEAD` moved while the commit was being made").hint("commit again");
        if self.head()? != *head {
            return Err(moved());
        }
        match head.commit {
            Some(old) => self.repo.reference_matching(&head.reference, id, true, old, &format!("commit: {subject}")),
            None => self.repo.reference(&head.reference, id, false, &format!("commit (initial): {subject}")),
        }
        .map_err(|error| match error.code() {
            ErrorCode::Modified | ErrorCode::Exists => moved(),
            ErrorCode::Locked => Error::refused(format!("another git process holds `{}.lock`", head.reference))
                .hint("wait for it to end; if none is running, remove that file from `.git`"),
            _ => error.into(),
        })?;
        let note = |error| format!("the commit was made, but the index was not updated ({error}); run `git reset`");
        Ok(index.install(&lock).err().map(note).into_iter().collect())
    }
}
