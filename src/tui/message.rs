//! What the screen is told, and what it asks for.

use std::sync::Arc;

use super::{
    dialog::Dialog,
    input::Event,
    job::Job,
    read::Read,
    worker::{Flow, Request, Task},
};
use crate::{
    base::Key,
    snapshot::Snapshot,
    view::{Page, Text},
};

/// Something to do while the terminal is as the shell left it.
pub type TerminalUse = Box<dyn FnOnce() + Send>;

pub enum Message {
    Input(Event),
    Worker(Reply),
    Read(Read),
}

impl From<Event> for Message {
    fn from(event: Event) -> Self {
        Self::Input(event)
    }
}

/// News from the worker.
pub enum Reply {
    Snapshot(Box<Snapshot>),
    Say(Text),
    /// The running task waits for this dialog's answer.
    Ask(Box<Dialog>),
    /// Takes the open dialog back, unless it has been answered.
    Outdated,
    /// What to show under the text that is being typed.
    Remark(Option<Text>),
    /// What to show of the item under the cursor.
    Preview(Option<Page>),
    UseTerminal(TerminalUse),
    GoTo(Key),
    /// An undo or a redo changed this record, so the next key is meant for it.
    BackTo(Key),
    /// The reason for which a paper was rejected, to be used again.
    Reason(String),
    /// The running task is slow. If it `asks_no_more`, keys that only look need not wait for it.
    Working {
        job: Arc<Job>,
        asks_no_more: bool,
    },
    Done(Flow),
    /// Work has begun in the background.
    Started(Arc<Job>),
    /// It is over, and this is what follows from it.
    Ended(Arc<Job>, Task),
}

pub enum Effect {
    Send(Request),
    UseTerminal(TerminalUse),
    Copy(String),
    Redraw,
    Suspend,
    Quit,
    /// Leave without waiting for the worker.
    Abandon,
}
