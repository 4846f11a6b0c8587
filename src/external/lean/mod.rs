//! Asking Lean whether a proof holds.

mod answer;
mod process;
mod prove;
#[cfg(test)]
mod tests;
mod toolchain;

pub use prove::{Attempt, Job, prove};
