//! Waiting in ways that can be cancelled.

use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

/// How often a wait looks at the cancel flag.
const POLL: Duration = Duration::from_millis(20);

/// The person stopped the run.
#[derive(Debug)]
pub struct Cancelled;

/// The least time between two requests to a service. Clones take turns with each other.
#[derive(Debug, Clone)]
pub struct Pace {
    gap: Duration,
    next_turn: Arc<Mutex<Instant>>,
}

impl Pace {
    pub fn new(gap: Duration) -> Self {
        Self { gap, next_turn: Arc::new(Mutex::new(Instant::now())) }
    }

    pub(super) fn take_turn(&self, cancel: &AtomicBool) -> Result<(), Cancelled> {
        loop {
            let mut next_turn = self.next_turn();
            let (turn, now) = (*next_turn, Instant::now());
            if turn <= now {
                *next_turn = now + self.gap;
                return Ok(());
            }
            drop(next_turn);
            sleep_until(turn, cancel)?;
        }
    }

    /// Counts the gap from the reply, so that a request that was slow to arrive cannot shorten it.
    pub(super) fn end_turn(&self) {
        *self.next_turn() = Instant::now() + self.gap;
    }

    fn next_turn(&self) -> MutexGuard<'_, Instant> {
        self.next_turn.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) fn sleep_until(end: Instant, cancel: &AtomicBool) -> Result<(), Cancelled> {
    while !cancel.load(Ordering::Relaxed) {
        match end.checked_duration_since(Instant::now()) {
            Some(left) => thread::sleep(left.min(POLL)),
            None => return Ok(()),
        }
    }
    Err(Cancelled)
}

/// Runs `job` on a thread that can be abandoned, since nothing interrupts a name lookup or a connect.
/// Gives `None` if the thread could not start or died.
pub(super) fn in_background<T: Send + 'static>(
    cancel: &AtomicBool,
    job: impl FnOnce() -> T + Send + 'static,
) -> Result<Option<T>, Cancelled> {
    let (sender, receiver) = mpsc::channel();
    if thread::Builder::new().name("lookup".to_owned()).spawn(move || sender.send(job())).is_err() {
        return Ok(None);
    }
    loop {
        match receiver.recv_timeout(POLL) {
            Ok(done) => return Ok(Some(done)),
            Err(RecvTimeoutError::Disconnected) => return Ok(None),
            Err(RecvTimeoutError::Timeout) if cancel.load(Ordering::Relaxed) => return Err(Cancelled),
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
}
