//! One line on a terminal that counts slow work, and is wiped when the work ends.

use std::{
    io::{self, IsTerminal, Write},
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use super::console::is_dumb;

const WIPE: &str = "\r\x1b[K";
const BETWEEN_DRAWS: Duration = Duration::from_millis(50);

pub struct Progress {
    doing: &'static str,
    pub is_shown: bool,
    drawn: Mutex<Option<Instant>>,
}

impl Progress {
    pub fn new(doing: &'static str) -> Self {
        Self { doing, is_shown: io::stderr().is_terminal() && !is_dumb(), drawn: Mutex::new(None) }
    }

    pub fn show(&self, done: usize, total: usize) {
        let mut drawn = self.drawn.lock().unwrap_or_else(PoisonError::into_inner);
        if self.is_shown && drawn.is_none_or(|drawn| drawn.elapsed() >= BETWEEN_DRAWS) {
            *drawn = Some(Instant::now());
            drop(io::stderr().write_all(format!("{WIPE}{}: {done} of {total}", self.doing).as_bytes()));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.drawn.get_mut().is_ok_and(|drawn| drawn.is_some()) {
            drop(io::stderr().write_all(WIPE.as_bytes()));
        }
    }
}
