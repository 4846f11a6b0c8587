//! A practice repository, made from data in the binary.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// Makes the practice repository in `dir`, or in a new folder under the system's temporary one.
pub fn create(_dir: Option<&Path>) -> Result<PathBuf> {
    Err(Error::cannot_run("the practice repository is not written yet"))
}
