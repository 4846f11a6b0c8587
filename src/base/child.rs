//! Starting another program.

use std::{
    ffi::OsStr,
    io,
    process::{Child, Command},
    sync::RwLock,
};

/// The variable that holds the key for the review service.
pub const REVIEW_KEY: &str = "REFEREE_REVIEW_KEY";

/// Every child is made here, since hooks and Lean run a repository's code, which must not see the key.
pub fn child(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.env_remove(REVIEW_KEY);
    command
}

static STARTING: RwLock<()> = RwLock::new(());

/// For every child that may start while the workbench has the keyboard.
pub fn start(command: &mut Command) -> io::Result<Child> {
    let _starting = STARTING.read();
    command.spawn()
}

/// A child that is stopped halfway through its start keeps its parent from stopping, and the shell waits for ever.
#[cfg(unix)]
pub fn while_none_starts<T>(stop: impl FnOnce() -> T) -> T {
    let _alone = STARTING.write();
    stop()
}
