//! The record that lets an interrupted write be taken back.
//!
//! The journal is a folder. For the file numbered N in its manifest, `N.new` waits to be moved into place and
//! `N.old` is what it replaces. While the manifest exists the write has not happened, however many files have
//! moved; removing the manifest is the single step that makes it happen.

use std::{
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{
    disk::{self, failure, folder_of, optional},
    root::{LOCAL, Root},
};
use crate::base::{Error, RelPath, Result};

const FOLDER: &str = "journal";
const MANIFEST: &str = "manifest.json";
const VERSION: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub struct Manifest {
    version: u32,
    files: Vec<Entry>,
    /// The folders that the write makes. A parent sorts before its children.
    folders: BTreeSet<RelPath>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Entry {
    path: RelPath,
    existed: bool,
    /// The SHA-256 of the new content in Base64, or null for a deletion.
    after: Option<String>,
}

impl Entry {
    pub fn new(path: RelPath, existed: bool, after: Option<&[u8]>) -> Self {
        Self { path, existed, after: after.map(digest) }
    }
}

impl Manifest {
    pub fn new(files: Vec<Entry>, folders: BTreeSet<RelPath>) -> Self {
        Self { version: VERSION, files, folders }
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        let damaged = |error| {
            Error::cannot_run(format!("an edit was interrupted, and its journal cannot be read: {error}"))
                .hint(format!("look at `git diff` and the `.old` files in `{LOCAL}/{FOLDER}`, then remove that folder"))
        };
        match serde_json::from_slice::<Header>(bytes).map_err(damaged)?.version {
            VERSION => serde_json::from_slice(bytes).map_err(damaged),
            other => Err(Error::cannot_run(format!("an edit was interrupted, and its journal has format {other}"))
                .hint("run the newer referee that wrote it")),
        }
    }
}

fn digest(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(Sha256::digest(bytes))
}

/// Only the holder of the lock may use one.
pub struct Journal<'a> {
    root: &'a Root,
    folder: PathBuf,
}

impl<'a> Journal<'a> {
    /// Whether a write is under way or was interrupted.
    pub fn is_open(root: &Path) -> bool {
        root.join(LOCAL).join(FOLDER).join(MANIFEST).is_file()
    }

    pub fn new(root: &'a Root) -> Result<Self> {
        let folder = root.local(FOLDER)?;
        if root.path().join(LOCAL).join(FOLDER).is_symlink() {
            // The folder is emptied after every write, so it must not be someone else's.
            return Err(Error::refused(format!("`{LOCAL}/{FOLDER}` is a symbolic link")).hint("remove the link"));
        }
        Ok(Self { root, folder })
    }

    pub fn new_file(&self, number: usize) -> PathBuf {
        self.folder.join(format!("{number}.new"))
    }

    pub fn old_file(&self, number: usize) -> PathBuf {
        self.folder.join(format!("{number}.old"))
    }

    pub fn prepare(&self) -> Result<()> {
        disk::create_folder(&self.folder).map_err(failure(LOCAL))
    }

    /// Makes the waiting files and the manifest durable. Only then may the work tree be touched.
    pub fn open(&self, manifest: &Manifest) -> Result<()> {
        let open = || -> io::Result<()> {
            let draft = self.folder.join("draft");
            disk::create(&draft, &serde_json::to_vec(manifest)?, None)?;
            let mut paths: BTreeSet<_> = self.folders_above(&draft).collect();
            paths.extend((0..manifest.files.len()).flat_map(|number| [self.new_file(number), self.old_file(number)]));
            paths.insert(draft.clone());
            disk::sync_all(self.root.path(), &paths)?;
            disk::rename(&draft, &self.folder.join(MANIFEST))?;
            disk::sync(&self.folder)
        };
        open().map_err(failure(LOCAL))
    }

    /// Makes the work tree durable as it now stands, and forgets the way back.
    pub fn close(&self, manifest: &Manifest) -> Result<()> {
        let files = manifest.files.iter().map(|entry| entry.path.under(self.root.path()));
        let folders = files.flat_map(|file| self.folders_above(&file).collect::<Vec<_>>()).collect();
        disk::sync_all(self.root.path(), &folders).map_err(failure(self.root.path().display()))?;
        disk::remove(&self.folder.join(MANIFEST)).map_err(failure(LOCAL))?;
        // Past this point nothing can be reported as undone. If a power cut brings the manifest back,
        // the `.old` files must still be there, so they go only once its removal is on the disk.
        if disk::sync(&self.folder).is_ok() {
            let _ = fs::remove_dir_all(&self.folder);
        }
        Ok(())
    }

    /// Takes back an unfinished write, if there is one. It may itself be interrupted, and run again.
    pub fn roll_back(&self) -> Result<()> {
        if Self::is_open(self.root.path()) {
            let manifest = Manifest::parse(&fs::read(self.folder.join(MANIFEST)).map_err(failure(LOCAL))?)?;
            for (number, entry) in manifest.files.iter().enumerate() {
                if let Some(file) = self.unmoved(&entry.path) {
                    self.restore(number, entry, &file).map_err(failure(&entry.path))?;
                }
            }
            for folder in manifest.folders.iter().rev().filter_map(|folder| self.unmoved(folder)) {
                // This fails, as it should, if someone has put a file there since.
                let _ = fs::remove_dir(folder);
            }
            self.close(&manifest)?;
        }
        optional(fs::remove_dir_all(&self.folder)).map(drop).map_err(failure(LOCAL))
    }

    /// Manifest paths have no links in them. One that has now was changed by someone else.
    fn unmoved(&self, path: &RelPath) -> Option<PathBuf> {
        self.root.resolve(path).is_ok_and(|real| real == *path).then(|| path.under(self.root.path()))
    }

    /// Puts a file back only if it holds exactly what the write left there.
    fn restore(&self, number: usize, entry: &Entry, file: &Path) -> io::Result<()> {
        let now = match optional(file.symlink_metadata())? {
            Some(metadata) if metadata.is_file() => Some(digest(&fs::read(file)?)),
            Some(_) => return Ok(()),
            None => None,
        };
        if now != entry.after {
            return Ok(());
        }
        let old = self.old_file(number);
        if !entry.existed {
            optional(disk::remove(file))?;
        } else if optional(old.symlink_metadata())?.is_some_and(|old| old.is_file()) {
            disk::create_folder(folder_of(file))?;
            disk::rename(&old, file)?;
        }
        Ok(())
    }

    fn folders_above(&self, file: &Path) -> impl Iterator<Item = PathBuf> {
        file.ancestors().skip(1).take_while(|folder| folder.starts_with(self.root.path())).map(Path::to_owned)
    }
}
