//! The workbench's screen.

pub mod action;
pub mod ascii;
pub mod background;
pub mod config;
pub mod input;
pub mod keymap;
pub mod outside;
pub mod tab;
pub mod terminal;
pub mod theme;
pub mod watch;
pub mod widget;

use crate::{
    error::{Error, Result},
    workbench::Workbench,
};

/// Shows the workbench until the reviewer quits.
pub fn run(workbench: Workbench) -> Result<()> {
    Err(Error::cannot_run(format!("the screen for {} is not written yet", workbench.root().display())))
}
