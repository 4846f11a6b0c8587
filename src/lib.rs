//! A terminal review workbench for claims, papers and cards kept in git.
//!
//! The command line and its JSON are the interface for programs, so the library exports only its entry point.

mod check;
mod cli;
mod config;
mod corpus;
mod demo;
mod diff;
mod digest;
mod document;
mod edit;
mod error;
mod external;
mod finding;
mod git;
mod history;
mod inspect;
mod key;
mod math;
mod named;
mod pages;
mod path;
mod percent;
mod problem;
mod project;
mod record;
mod report;
mod rule;
mod rules;
mod schema;
mod settings;
mod shards;
mod snapshot;
mod store;
mod tui;
mod verify;
mod view;
mod words;
mod workbench;

pub use cli::run;
