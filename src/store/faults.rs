//! Failures on demand, for the tests of one thread.

use std::{cell::RefCell, io};

type Fault = Box<dyn FnMut() -> io::Result<()>>;

thread_local! {
    static FAULT: RefCell<Option<Fault>> = const { RefCell::new(None) };
}

/// Called before every step of a write.
pub fn step() -> io::Result<()> {
    FAULT.with_borrow_mut(|fault| fault.as_mut().map_or(Ok(()), |fault| fault()))
}

/// Runs `work`, asking `fault` about each step by its number.
pub fn with<T>(fault: impl Fn(usize) -> io::Result<()> + 'static, work: impl FnOnce() -> T) -> T {
    let mut steps = 0;
    FAULT.set(Some(Box::new(move || {
        steps += 1;
        fault(steps - 1)
    })));
    let result = work();
    FAULT.set(None);
    result
}
