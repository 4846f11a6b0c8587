//! What referee did: the steps that can be undone, and the edits that are not committed yet.
//!
//! Every edit, undo and redo is written down once, as a step that never changes. Undo and redo are the same act,
//! the reversal of a step. Which of the recent steps are uncommitted is worked out from the files and `HEAD`,
//! since git may be used behind referee's back at any time.

mod changes;
mod commit;
mod entry;
mod evidence;
mod ledger;
mod logs;
mod message;
mod patch;
mod pending;
mod reverse;
mod step;
mod trace;

pub use changes::{Changes, Group, Pending, changes, diff};
pub use commit::{Commit, commit};
pub use entry::entry;
pub use logs::ATTRIBUTES;
pub use message::message;
pub use pending::first_text;
pub use reverse::{next_paths, redo, undo};
