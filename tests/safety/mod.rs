//! Nothing is lost or mangled: real repositories, crashes, teams and hostile input.

mod changes;
mod commits;
mod crashes;
mod hooks;
mod hostile;
mod lab;
mod server;
mod teams;
mod undo;
mod walk;
