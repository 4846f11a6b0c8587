//! What the screen is told, and what it asks for.

use std::sync::Arc;

use super::{
    desk::{Flow, Order, Task},
    dialog::Dialog,
    input::Event,
    job::Job,
    read::Read,
};
use crate::{key::Key, snapshot::Snapshot, view::Text};

/// Something to do while the terminal is as the shell left it.
pub type Borrower = Box<dyn FnOnce() + Send>;

pub enum Message {
    Input(Event),
    Desk(Report),
    Read(Read),
}

impl From<Event> for Message {
    fn from(event: Event) -> Self {
        Self::Input(event)
    }
}

/// News from the desk.
pub enum Report {
    Snapshot(Box<Snapshot>),
    Say(Text),
    /// The running task waits for this dialog's answer.
    Ask(Box<Dialog>),
    /// What to show under the text that is being typed.
    Remark(Option<Text>),
    Lend(Borrower),
    GoTo(Key),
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
    Order(Order),
    Lend(Borrower),
    Copy(String),
    Redraw,
    Suspend,
    Quit,
    /// Leave without waiting for the desk.
    Abandon,
}
