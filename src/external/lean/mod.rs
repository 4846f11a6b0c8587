//! Asking Lean whether a proof holds.

mod process;
mod prove;
#[cfg(test)]
mod tests;
mod toolchain;

pub use prove::{Job, Outcome, prove};
