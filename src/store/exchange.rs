//! Fetching, merging and pushing. The `git` program does each, so credentials and hooks work as they do in git.

use std::process::Stdio;

use super::{Lock, Write, commit::capture};
use crate::{
    base::{Error, Result},
    git::{
        Git, Revision, Upstream,
        program::{answer, unavailable},
    },
};

pub struct Exchange<'a> {
    pub git: &'a Git,
    pub lock: &'a Lock,
}

impl Exchange<'_> {
    fn run(&self, what: &str, args: &[&str]) -> Result<()> {
        let mut command = self.git.command();
        self.lock.announce_to(&mut command);
        match capture(command.args(args).stdin(Stdio::inherit())).map_err(|error| unavailable(&error))? {
            (status, _) if status.success() => Ok(()),
            (_, output) => Err(Error::refused(format!("git could not {what}:\n{output}"))
                .hint("mend what git reports, and sync again")),
        }
    }

    /// The upstream's commit, or `None` if the branch is not there yet.
    pub fn fetch(&self, Upstream { remote, branch }: &Upstream) -> Result<Option<Revision>> {
        self.run("fetch", &["fetch", "--quiet", "--", remote])
            .map_err(|error| Error { cause: crate::base::Cause::CannotRun, ..error })?;
        let tracking =
            || self.git.revision(&format!("refs/remotes/{remote}/{}", branch.trim_start_matches("refs/heads/")));
        Ok(self.git.revision("@{upstream}").or_else(|_| tracking()).ok())
    }

    /// Leaves a true merge under way, whether or not it has conflicts.
    pub fn merge(&self, theirs: &Revision, Upstream { remote, branch }: &Upstream) -> Result<()> {
        let message = format!("Merge {remote}/{}", branch.trim_start_matches("refs/heads/"));
        // A resolution that git recorded earlier would pass for one made by hand.
        let merged = self.run(
            "merge",
            &[
                "-c",
                "rerere.enabled=false",
                "merge",
                "--quiet",
                "--ff",
                "--no-commit",
                "--no-squash",
                "--no-autostash",
                "-m",
                &message,
                &theirs.to_string(),
            ],
        );
        if self.git.is_merging() { Ok(()) } else { merged }
    }

    /// Writes the files that were in conflict, and commits the merge.
    pub fn finish_merge(&self, resolved: &[Write]) -> Result<()> {
        self.lock.write(resolved, &|_, _| ())?;
        for name in resolved.iter().flat_map(|write| self.git.names(&write.path)) {
            answer(self.git.command().args(["update-index", "--add", "--remove", "--", &name]))?;
        }
        self.run("commit the merge", &["commit", "--quiet", "--no-edit", "--cleanup=strip"])
    }

    pub fn abort_merge(&self) -> Result<()> {
        self.run("give the merge up", &["merge", "--abort"])
    }

    /// Takes back the commits after `head`, and leaves their changes in the work tree.
    pub fn uncommit(&self, head: &Revision) -> Result<()> {
        self.run("take the commit back", &["reset", "--quiet", &head.to_string(), "--"])
    }

    /// Never by force.
    pub fn push(&self, Upstream { remote, branch }: &Upstream) -> Result<()> {
        self.run("push", &["push", "--quiet", "--set-upstream", "--", remote, &format!("HEAD:{branch}")])
    }
}
