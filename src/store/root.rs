//! The boundary that no write crosses.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::disk::failure;
use crate::{
    base::{Error, RelPath, Result},
    git::follow_links,
};

/// The folder for what belongs to this clone alone.
pub const LOCAL: &str = ".referee/local";

/// referee's root, with links resolved.
#[derive(Debug)]
pub struct Root(PathBuf);

impl Root {
    pub fn new(root: &Path) -> Result<Self> {
        root.canonicalize().map(Self).map_err(failure(root.display()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The file that a write to `path` would really change, if it may be changed.
    pub fn resolve(&self, path: &RelPath) -> Result<RelPath> {
        let file = follow_links(&path.under(&self.0)).map_err(failure(path))?;
        let real = RelPath::below(&self.0, &file).ok_or_else(|| {
            Error::refused(format!("`{path}` leads outside the repository through a symbolic link"))
                .hint("replace the link with the file itself, or edit the file where it lives")
        })?;
        // Some file systems ignore case, and Windows ignores trailing dots and spaces.
        if real.as_str().split('/').any(|part| part.trim_end_matches(['.', ' ']).eq_ignore_ascii_case(".git")) {
            return Err(
                Error::refused(format!("`{path}` lies in git's own folder")).hint("choose a path outside `.git`")
            );
        }
        if real.under(&self.0).is_symlink() {
            return Err(Error::refused(format!("`{path}` is a broken symbolic link")).hint("mend or remove the link"));
        }
        Ok(real)
    }

    /// Where the local file `name` belongs. The local folder is made first, and ignores itself.
    pub fn local(&self, name: &str) -> Result<PathBuf> {
        let place = |name: &str| {
            let path = RelPath::new(name).map_err(|why| Error::cannot_run(format!("`{name}` {why}")))?;
            Ok::<_, Error>(self.resolve(&RelPath::fixed(format!("{LOCAL}/{path}")))?.under(&self.0))
        };
        let ignore = place(".gitignore")?;
        if !ignore.metadata().is_ok_and(|file| file.len() > 0) {
            fs::create_dir_all(self.0.join(LOCAL)).and_then(|()| fs::write(ignore, "*\n")).map_err(failure(LOCAL))?;
        }
        place(name)
    }
}
