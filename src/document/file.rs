//! From a path to text, whatever is found at that path.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use super::limits::{Limit, MAX_FILE_BYTES};
use crate::problem::{Problem, ProblemKind};

/// The bytes of a regular file. Pipes, devices and oversized files are refused unread.
pub fn read(path: &Path) -> Result<Vec<u8>, Problem> {
    read_open(open(path))
}

/// Reads files that come folder by folder, so that the system need not walk each one's whole path.
#[derive(Default)]
pub struct FolderReader {
    #[cfg(unix)]
    folder: Option<(std::path::PathBuf, File)>,
}

impl FolderReader {
    #[cfg(unix)]
    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>, Problem> {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return read(path) };
        if self.folder.as_ref().is_none_or(|(open, _)| open.as_os_str() != folder.as_os_str()) {
            self.folder = open(folder).ok().map(|file| (folder.to_owned(), file));
        }
        match &self.folder {
            Some((_, folder)) => read_open(open_in(folder, name.as_ref())),
            None => read(path),
        }
    }

    #[cfg(not(unix))]
    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>, Problem> {
        read(path)
    }
}

fn read_open(file: io::Result<File>) -> Result<Vec<u8>, Problem> {
    let mut file = file.map_err(unreadable)?;
    let metadata = file.metadata().map_err(unreadable)?;
    if !metadata.is_file() {
        let what = if metadata.is_dir() { "a folder" } else { "a pipe or a device" };
        let message = format!("this is {what}, not a regular file");
        return Err(Problem::new(ProblemKind::Unreadable, 0, message, "put a file in its place, or move it away"));
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(Limit::FileSize.exceeded_at(0));
    }

    // Asking for one byte too many shows that the file has ended, without a second call.
    let size = metadata.len() as usize;
    let mut bytes = vec![0; size + 1];
    let count = match file.read(&mut bytes) {
        Err(error) if error.kind() == io::ErrorKind::Interrupted => 0,
        result => result.map_err(unreadable)?,
    };
    bytes.truncate(count);
    if count != size {
        file.take(MAX_FILE_BYTES + 1 - count as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(Limit::FileSize.exceeded_at(0)) } else { Ok(bytes) }
}

#[cfg(unix)]
fn open(path: &Path) -> io::Result<File> {
    open_in(rustix::fs::CWD, path)
}

/// Opens without waiting: a plain `open` of a named pipe blocks until someone writes to it.
#[cfg(unix)]
fn open_in(folder: impl std::os::fd::AsFd, path: &Path) -> io::Result<File> {
    use rustix::fs::{Mode, OFlags};

    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
    Ok(rustix::fs::openat(folder, path, flags, Mode::empty())?.into())
}

#[cfg(not(unix))]
fn open(path: &Path) -> io::Result<File> {
    File::open(path)
}

fn unreadable(error: io::Error) -> Problem {
    let help = match error.kind() {
        io::ErrorKind::NotFound => "restore the file, or mend the link that leads to it",
        io::ErrorKind::PermissionDenied => "give yourself permission to read it",
        _ => "check that it is an ordinary file, or a link that leads to one",
    };
    let error = error.to_string().to_lowercase();
    let reason = error.split_once(" (os error").map_or(error.as_str(), |(reason, _)| reason);
    Problem::new(ProblemKind::Unreadable, 0, format!("the file cannot be read: {reason}"), help)
}

/// The bytes as UTF-8 text. A byte order mark is kept, so that writing the text back keeps it too.
pub fn decode(bytes: Vec<u8>) -> Result<String, Problem> {
    let problem = |offset, message| Problem::new(ProblemKind::Encoding, offset, message, "save it as UTF-8 text");
    if matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..]) {
        return Err(problem(0, "the file is UTF-16, not UTF-8"));
    }
    if let Some(offset) = memchr::memchr(0, &bytes) {
        return Err(problem(offset, "the file is binary, not text"));
    }
    String::from_utf8(bytes).map_err(|error| problem(error.utf8_error().valid_up_to(), "the file is not valid UTF-8"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_regular_files_within_the_limit_are_read() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.yaml");
        assert_eq!(read(&path).unwrap_err().kind, ProblemKind::Unreadable);
        assert_eq!(read(folder.path()).unwrap_err().kind, ProblemKind::Unreadable);
        for content in ["", "a: 1\n"] {
            std::fs::write(&path, content).unwrap();
            assert_eq!(read(&path).unwrap(), content.as_bytes());
        }
        File::create(&path).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
        assert!(read(&path).unwrap_err().message.contains("limit of 128 MiB"));
    }

    #[cfg(unix)]
    #[test]
    fn pipes_and_link_loops_do_not_hang() {
        let folder = tempfile::tempdir().unwrap();
        let (pipe, link) = (folder.path().join("pipe"), folder.path().join("link"));
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        std::os::unix::fs::symlink(&link, &link).unwrap();
        assert!(read(&pipe).unwrap_err().message.contains("a pipe"));
        assert_eq!(read(&link).unwrap_err().kind, ProblemKind::Unreadable);
    }

    #[test]
    fn other_encodings_are_named() {
        assert_eq!(decode("\u{feff}é".into()).unwrap(), "\u{feff}é");
        assert!(decode(b"\xff\xfea\0".to_vec()).unwrap_err().message.contains("UTF-16"));
        assert!(decode(b"\x7fELF\0".to_vec()).unwrap_err().message.contains("binary"));
        assert_eq!(decode(b"caf\xe9".to_vec()).unwrap_err().offset, 3);
    }
}
