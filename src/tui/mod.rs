//! The workbench's screen.
