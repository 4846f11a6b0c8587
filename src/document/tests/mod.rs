//! Tests of editing and writing, through the module's front door.

mod edits;
pub mod generate;
mod properties;
