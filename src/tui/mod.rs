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
