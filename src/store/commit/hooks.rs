//! Running git's hooks, which libgit2 does not.

use std::{
    ffi::OsStr,
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    process::{Command, ExitStatus, Stdio},
};

use git2::{Repository, Signature};

use super::Job;
use crate::{
    base::{Error, Result},
    git::Role,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hook {
    PreCommit,
    PrepareCommitMsg,
    CommitMsg,
    PostCommit,
}

impl Hook {
    fn name(self) -> &'static str {
        match self {
            Self::PreCommit => "pre-commit",
            Self::PrepareCommitMsg => "prepare-commit-msg",
            Self::CommitMsg => "commit-msg",
            Self::PostCommit => "post-commit",
        }
    }

    /// Whether `--no-verify` skips it.
    fn verifies(self) -> bool {
        matches!(self, Self::PreCommit | Self::CommitMsg)
    }
}

pub struct Hooks<'a> {
    job: &'a Job<'a>,
    author: &'a Signature<'a>,
    folder: PathBuf,
    due: Vec<Hook>,
    pub notes: Vec<String>,
}

impl<'a> Hooks<'a> {
    pub fn find(job: &'a Job<'a>, repo: &Repository, author: &'a Signature<'a>) -> Self {
        let folder = match job.git.path_setting("core.hooksPath") {
            Some(folder) => job.git.top().join(folder),
            None => repo.commondir().join("hooks"),
        };
        let (mut due, mut notes) = (Vec::new(), Vec::new());
        for hook in [Hook::PreCommit, Hook::PrepareCommitMsg, Hook::CommitMsg, Hook::PostCommit] {
            let file = folder.join(hook.name());
            if !file.is_file() || (hook.verifies() && !job.request.verify) {
                continue;
            }
            if is_executable(&file) {
                due.push(hook);
            } else {
                notes.push(format!("the `{}` hook was skipped, as it is not executable", hook.name()));
            }
        }
        Self { job, author, folder, due, notes }
    }

    pub fn has(&self, hook: Hook) -> bool {
        self.due.contains(&hook)
    }

    pub fn any_before_commit(&self) -> bool {
        self.due.iter().any(|&hook| hook != Hook::PostCommit)
    }

    /// Runs `hook`, if it is due, on the index in the file `index`.
    pub fn run(&mut self, hook: Hook, index: &Path, args: &[&OsStr]) -> Result<()> {
        /// `ENOEXEC`: a script with no `#!` line, which git gives to the shell.
        const NOT_A_PROGRAM: i32 = 8;
        if !self.has(hook) {
            return Ok(());
        }
        let (name, file) = (hook.name(), self.folder.join(hook.name()));
        let (status, output) = match self.start(Command::new(&file).args(args), index) {
            Err(error) if cfg!(windows) || error.raw_os_error() == Some(NOT_A_PROGRAM) => {
                self.start(Command::new("sh").arg(&file).args(args), index)
            }
            result => result,
        }
        .map_err(|error| {
            Error::refused(format!("the `{name}` hook could not be run: {error}"))
                .hint(format!("check the first line of `{}`", file.display()))
        })?;
        if status.success() {
            self.notes.extend((!output.is_empty()).then(|| format!("the `{name}` hook said:\n{output}")));
            return Ok(());
        }
        let verdict = if hook == Hook::PostCommit { "failed" } else { "refused the commit" };
        let skip = if hook.verifies() { ", or skip it with `referee commit --no-verify`" } else { "" };
        Err(Error::refused(format!("the `{name}` hook {verdict} ({status})\n{output}").trim_end())
            .hint(format!("your edits are kept; mend what the hook reports{skip}")))
    }

    fn start(&self, command: &mut Command, index: &Path) -> io::Result<(ExitStatus, String)> {
        let when = self.author.when();
        let minutes = when.offset_minutes().abs();
        let date = format!("@{} {}{:02}{:02}", when.seconds(), when.sign(), minutes / 60, minutes % 60);
        command.current_dir(self.job.git.top()).stdin(Stdio::null());
        command.env("GIT_INDEX_FILE", index).env("GIT_EDITOR", ":").env(Role::Author.variable("date"), date);
        command.env(Role::Author.variable("name"), self.author.name().unwrap_or_default());
        command.env(Role::Author.variable("email"), self.author.email().unwrap_or_default());
        self.job.lock.announce_to(command);
        capture(command)
    }
}

/// Runs `command` and returns the end of all that it printed, in order.
///
/// The output goes to a file: with a pipe, a hook that leaves a process in the background would never seem to end.
pub fn capture(command: &mut Command) -> io::Result<(ExitStatus, String)> {
    const LIMIT: u64 = 256 * 1024;
    let mut log = tempfile::tempfile()?;
    let status = command.stdout(log.try_clone()?).stderr(log.try_clone()?).status()?;
    let skipped = log.seek(SeekFrom::Start(log.metadata()?.len().saturating_sub(LIMIT)))?;
    let mut output = if skipped > 0 { "…".into() } else { Vec::new() };
    log.take(LIMIT).read_to_end(&mut output)?;
    Ok((status, String::from_utf8_lossy(&output).trim_end().to_owned()))
}

#[cfg(unix)]
fn is_executable(file: &Path) -> bool {
    rustix::fs::access(file, rustix::fs::Access::EXEC_OK).is_ok()
}

#[cfg(not(unix))]
fn is_executable(_: &Path) -> bool {
    true
}
