//! Lean's source, read without Lean.

mod lexer;
mod scan;
#[cfg(test)]
mod tests;

pub use scan::{Gap, GapKind, Scan, Theorem, scan, unquoted};
