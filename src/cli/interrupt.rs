//! Ctrl-C as a request to stop, for work that has answers to save or a child process to end.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

/// While it lives, the first signal only sets `cancel`. A second one ends the process as usual.
pub struct Interrupt {
    pub cancel: Arc<AtomicBool>,
    is_fatal: Arc<AtomicBool>,
}

impl Interrupt {
    pub fn catch() -> Self {
        let interrupt = Self { cancel: Arc::default(), is_fatal: Arc::default() };
        #[cfg(unix)]
        for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
            use signal_hook::flag::{register, register_conditional_default};
            // If it cannot be caught, it ends the process, which every write survives.
            let _ = register_conditional_default(signal, Arc::clone(&interrupt.is_fatal))
                .and_then(|_| register(signal, Arc::clone(&interrupt.is_fatal)))
                .and_then(|_| register(signal, Arc::clone(&interrupt.cancel)));
        }
        interrupt
    }

    pub fn came(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }

    /// Leaves the signal fatal again, and says whether it came.
    pub fn release(self) -> bool {
        self.is_fatal.store(true, Ordering::Relaxed);
        self.came()
    }
}
