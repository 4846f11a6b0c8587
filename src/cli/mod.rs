//! The command line.

use std::{ffi::OsString, process::ExitCode};

/// Runs `referee` with these arguments, the first of which is the program's name.
pub fn run(_arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    ExitCode::FAILURE
}
