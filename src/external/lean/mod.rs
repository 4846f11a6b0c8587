//! Lean: reading its sources without it, and asking it whether a proof holds.

mod lexer;
mod process;
mod prove;
mod scan;
#[cfg(test)]
mod tests;
mod toolchain;

pub use self::{
    prove::{Job, Outcome, prove},
    scan::{Gap, GapKind, Scan, Theorem, scan},
};
