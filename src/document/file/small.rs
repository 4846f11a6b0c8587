//! Reading a small file in three system calls. Anything unusual is left to [`read`].

use std::path::Path;

use super::read;
use crate::base::{Problem, RelPath};

/// Reads files that come folder by folder, so that the system need not walk each one's whole path.
pub struct FolderReader<'r> {
    root: &'r Path,
    /// The folder of the last file, if it could be opened.
    folder: Option<(String, Option<system::Folder>)>,
}

impl<'r> FolderReader<'r> {
    pub fn new(root: &'r Path) -> Self {
        Self { root, folder: None }
    }

    pub fn read(&mut self, path: &RelPath) -> Result<Vec<u8>, Problem> {
        let (name, file) = path.split();
        self.folder.take_if(|(last, _)| last != name);
        let (_, folder) = self.folder.get_or_insert_with(|| (name.into(), system::folder(&self.root.join(name))));
        let small = folder.as_ref().and_then(|folder| system::read_in(folder, file.as_ref()));
        small.map_or_else(|| read(&path.under(self.root)), Ok)
    }
}

pub use system::{is_reached_without_links, read_without_links};

#[cfg(target_os = "linux")]
mod system {
    use std::{
        mem::MaybeUninit,
        os::fd::{AsFd, OwnedFd},
        path::Path,
    };

    use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, open, openat2};

    pub type Folder = OwnedFd;

    const LARGEST: usize = 32 << 10;
    /// A file system that reads less than it could stops at the end of a block.
    const BLOCK: usize = 512;

    pub fn folder(path: &Path) -> Option<Folder> {
        open(path, OFlags::PATH | OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty()).ok()
    }

    /// One question to the system, where resolving the path asks one for each of its parts.
    pub fn is_reached_without_links(path: &Path) -> bool {
        open_in(CWD, path, OFlags::PATH).is_some()
    }

    /// `None` says nothing about the file.
    pub fn read_without_links(path: &Path) -> Option<Vec<u8>> {
        read_in(CWD, path)
    }

    pub fn read_in(folder: impl AsFd, path: &Path) -> Option<Vec<u8>> {
        let file = open_in(folder, path, OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOCTTY)?;
        let mut buffer = [MaybeUninit::uninit(); LARGEST];
        // Folders, pipes and terminals refuse a read at an offset, so there is no need to ask what this is.
        let (bytes, _) = rustix::io::pread(&file, &mut buffer, 0).ok()?;
        (bytes.len() % BLOCK != 0).then(|| bytes.to_vec())
    }

    fn open_in(folder: impl AsFd, path: &Path, flags: OFlags) -> Option<OwnedFd> {
        openat2(folder, path, flags | OFlags::CLOEXEC, Mode::empty(), ResolveFlags::NO_SYMLINKS).ok()
    }
}

/// Only Linux can refuse links all along a path.
#[cfg(not(target_os = "linux"))]
mod system {
    use std::path::Path;

    pub enum Folder {}

    pub fn folder(_: &Path) -> Option<Folder> {
        None
    }

    pub fn is_reached_without_links(_: &Path) -> bool {
        false
    }

    pub fn read_without_links(_: &Path) -> Option<Vec<u8>> {
        None
    }

    pub fn read_in(folder: &Folder, _: &Path) -> Option<Vec<u8>> {
        match *folder {}
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::{fs, io::Write, os::unix::fs::symlink, process::Command};

    use super::*;

    #[test]
    fn every_kind_of_file_reads_as_it_does_the_long_way() {
        let root = tempfile::tempdir().unwrap();
        let root = root.path();
        fs::create_dir(root.join("folder")).unwrap();
        let mut names =
            ["folder", "folder/missing", "missing/file", "link", "device", "pipe"].map(String::from).to_vec();
        for size in [0, 1, 512, 513, (32 << 10) - 1, 32 << 10, (32 << 10) + 1] {
            names.push(format!("folder/{size}"));
            fs::write(root.join(names.last().unwrap()), "x".repeat(size)).unwrap();
        }
        symlink("folder/1", root.join("link")).unwrap();
        symlink("/dev/zero", root.join("device")).unwrap();
        assert!(Command::new("mkfifo").arg(root.join("pipe")).status().unwrap().success());
        let mut pipe = fs::File::options().read(true).write(true).open(root.join("pipe")).unwrap();
        pipe.write_all(b"waiting").unwrap();

        let mut reader = FolderReader::new(root);
        for path in names.iter().map(RelPath::fixed) {
            assert_eq!(reader.read(&path), read(&path.under(root)), "{path}");
        }
        assert_eq!(read_without_links(&root.join("link")), None);
    }
}
