//! What the tests of the binary share: a scratch repository, a terminal, and registries on loopback.

pub mod registry;
mod repo;
pub mod terminal;

pub use repo::{Repo, Run, shared};
