//! The tests that go through the binary. They are one program, since linking is most of a test's build.

#![cfg(unix)]

mod cli;
mod edits;
mod layout;
mod manual;
mod pages;
mod rules;
mod safety;
mod screen;
mod support;
