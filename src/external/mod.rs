//! Services and programs outside the repository. Their answers reach the rules as data.

mod arxiv;
mod doi;
mod http;
pub mod lean;
mod lookup;
#[cfg(test)]
mod tests;

pub use lookup::{Services, look_up};
