//! Running a program that may never stop, start others, or print without end.

use std::{
    collections::VecDeque,
    io::{self, PipeReader, Read},
    process::{Child, Command, ExitStatus, Stdio},
    sync::{
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

use crate::base;

const POLL: Duration = Duration::from_millis(20);
/// How many bytes are kept from each end of the output.
const KEPT: usize = 16 * 1024;

/// When to give up. One budget covers all the programs that a job runs.
pub struct Budget<'a> {
    pub started: Instant,
    pub limit: Duration,
    pub cancel: &'a AtomicBool,
}

#[derive(Debug)]
pub struct Finished {
    pub status: ExitStatus,
    /// Both streams, in the order written.
    pub output: String,
}

#[derive(Debug)]
pub enum Unfinished {
    Failed(io::Error),
    TimedOut,
    Cancelled,
}

impl From<io::Error> for Unfinished {
    fn from(error: io::Error) -> Self {
        Self::Failed(error)
    }
}

impl Budget<'_> {
    fn check(&self) -> Result<(), Unfinished> {
        if self.cancel.load(Ordering::Relaxed) {
            Err(Unfinished::Cancelled)
        } else if self.started.elapsed() >= self.limit {
            Err(Unfinished::TimedOut)
        } else {
            Ok(())
        }
    }

    /// Runs the command to its end, or kills it with all that it started.
    pub fn run(&self, command: Command) -> Result<Finished, Unfinished> {
        self.check()?;
        let (mut group, pipe) = Group::spawn(command)?;
        let chunks = read_in_background(pipe)?;
        let (mut output, mut status) = (Ends::default(), None);
        loop {
            self.check()?;
            match (chunks.recv_timeout(POLL), status) {
                (Ok(chunk), _) => output.push(&chunk),
                (Err(RecvTimeoutError::Disconnected), Some(status)) => {
                    return Ok(Finished { status, output: output.into_text() });
                }
                (Err(RecvTimeoutError::Disconnected), None) => thread::sleep(POLL),
                (Err(RecvTimeoutError::Timeout), _) => {}
            }
            if status.is_none() {
                status = group.try_wait()?;
            }
        }
    }
}

/// A child and its descendants, none of which outlives this value.
struct Group {
    child: Child,
    /// Leads the group, and kills it when its input closes, as it does however referee ends.
    #[cfg(unix)]
    guard: Child,
    is_over: bool,
}

impl Group {
    /// Takes the command by value: its copies of the pipe must close, or the output would never end.
    fn spawn(mut command: Command) -> io::Result<(Self, PipeReader)> {
        let (reader, writer) = io::pipe()?;
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        #[cfg(unix)]
        let guard = {
            use std::os::unix::process::CommandExt;
            let mut guard = base::child("/bin/sh");
            guard
                .args(["-c", "read -r _; kill -KILL 0"])
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null());
            let guard = base::start(guard.process_group(0))?;
            command.process_group(guard.id().cast_signed());
            guard
        };
        let group = Self {
            child: base::start(&mut command)?,
            #[cfg(unix)]
            guard,
            is_over: false,
        };
        Ok((group, reader))
    }

    fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        let status = self.child.try_wait()?;
        if status.is_some() {
            // What it left running would hold the pipe open.
            self.kill();
        }
        Ok(status)
    }

    /// Errors are dropped: they mean that nothing was left to kill.
    fn kill(&mut self) {
        if std::mem::replace(&mut self.is_over, true) {
            return;
        }
        // Waiting closes its input.
        #[cfg(unix)]
        let _ = self.guard.wait();
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
    }
}

fn read_in_background(mut pipe: PipeReader) -> io::Result<Receiver<Vec<u8>>> {
    let (sender, receiver) = mpsc::sync_channel(4);
    thread::Builder::new().name("lean output".into()).spawn(move || {
        let mut buffer = [0; 8192];
        loop {
            match pipe.read(&mut buffer) {
                Ok(length @ 1..) if sender.send(buffer[..length].to_vec()).is_ok() => {}
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                _ => return,
            }
        }
    })?;
    Ok(receiver)
}

/// The start and the end of a stream: the first error is near one, and a build's summary near the other.
#[derive(Default)]
struct Ends {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    dropped: usize,
}

impl Ends {
    fn push(&mut self, chunk: &[u8]) {
        let (head, tail) = chunk.split_at(chunk.len().min(KEPT - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        let excess = self.tail.len().saturating_sub(KEPT);
        self.tail.drain(..excess);
        self.dropped = self.dropped.saturating_add(excess);
    }

    fn into_text(mut self) -> String {
        if self.dropped > 0 {
            self.head.extend(format!("\n[{} bytes left out]\n", self.dropped).bytes());
        }
        self.head.extend(self.tail);
        String::from_utf8_lossy(&self.head).trim().to_owned()
    }
}
