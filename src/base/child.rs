//! Starting another program.

use std::{ffi::OsStr, process::Command};

/// The variable that holds the key for the review service.
pub const REVIEW_KEY: &str = "REFEREE_REVIEW_KEY";

/// Every child is made here, since hooks and Lean run a repository's code, which must not see the key.
pub fn child(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.env_remove(REVIEW_KEY);
    command
}
