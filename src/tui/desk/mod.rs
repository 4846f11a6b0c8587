//! The thread that owns the [`Workbench`]. It does one [`Task`] at a time, so edits happen in the order asked.
//!
//! A task is straight-line code: where it needs the reviewer, it shows a dialog and waits for the answer.

mod ask;
mod disk;

use std::{
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    thread::{self, JoinHandle},
    time::SystemTime,
};

pub use ask::Menu;

use super::{
    dialog::{Answer, Dialog},
    job::Job,
    message::{Message, Report},
    watch::{Change, Watch},
};
use crate::{
    edit::{Intent, Plan},
    error::{Error, Result},
    key::{Key, Kind},
    rules::Record,
    snapshot::{Query, Snapshot},
    view::{Page, Text, Tone},
    workbench::Workbench,
};

/// The cheapest first.
const LOADING_ORDER: [Kind; 6] = [Kind::Claims, Kind::Cards, Kind::Audits, Kind::Receipts, Kind::Papers, Kind::Bills];
/// An error of more characters than this gets a dialog rather than the status line.
const BRIEF: usize = 280;

pub type Task = Box<dyn FnOnce(&mut Desk) -> Flow + Send>;
pub type Flow<T = ()> = Result<T, Stop>;

/// Why a task ended early.
pub enum Stop {
    Cancelled,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub enum Order {
    Task(Task),
    Answer(Answer),
    /// The text in the open dialog has changed.
    Typed(String),
    Disk(Change),
    /// An edit that background work has brought about, to be made without a word.
    Keep(Intent),
    Finish,
}

impl From<Change> for Order {
    fn from(change: Change) -> Self {
        Self::Disk(change)
    }
}

/// The screen's end of the desk.
pub struct Clerk {
    orders: Sender<Order>,
    thread: JoinHandle<()>,
}

impl Clerk {
    /// Starts loading the records, those of the kind `first` before the others.
    pub fn start(workbench: Workbench, first: Option<Kind>, screen: Sender<Message>) -> Self {
        let (orders, tray) = mpsc::channel();
        let desk = Desk {
            workbench,
            unsent_message: None,
            unkept: None,
            screen,
            tray,
            orders: orders.clone(),
            background: Vec::new(),
            opened: SystemTime::now(),
            own: disk::OwnWrites::default(),
            is_finishing: false,
        };
        // On threads of its own, or the screen's filtering would queue behind the loading.
        let work = move || match rayon::ThreadPoolBuilder::new().build() {
            Ok(pool) => pool.install(|| desk.work(first)),
            Err(_) => desk.work(first),
        };
        Self { orders, thread: thread::spawn(work) }
    }

    pub fn send(&self, order: Order) {
        // If the desk has panicked, the next frame finds out.
        let _ = self.orders.send(order);
    }

    /// Returns once everything that was begun is on disk.
    pub fn finish(self) {
        self.send(Order::Finish);
        let _ = self.thread.join();
    }
}

pub struct Desk {
    pub workbench: Workbench,
    /// After a refused commit: the message that was offered, and what the reviewer had made of it.
    pub unsent_message: Option<(String, String)>,
    /// Why an edit from the background could not be made, for whoever reports on that work.
    pub unkept: Option<Error>,
    screen: Sender<Message>,
    tray: Receiver<Order>,
    orders: Sender<Order>,
    background: Vec<(Arc<Job>, JoinHandle<()>)>,
    opened: SystemTime,
    own: disk::OwnWrites,
    is_finishing: bool,
}

impl Desk {
    fn work(mut self, first: Option<Kind>) {
        let _watch = Watch::start(self.workbench.root().to_owned(), self.orders.clone());
        let mut to_load = first.into_iter().chain(LOADING_ORDER);
        let mut has_prepared = false;
        while !self.is_finishing {
            if let Ok(order) = self.tray.try_recv() {
                self.obey(order);
            } else if let Some(kind) = to_load.find(|kind| !self.snapshot().corpus().has(*kind)) {
                self.workbench.load(&[kind]);
                self.publish();
            } else if !std::mem::replace(&mut has_prepared, true) {
                let snapshot = self.snapshot().clone();
                thread::spawn(move || Query::prepare(&snapshot));
            } else if let Ok(order) = self.tray.recv() {
                self.obey(order);
            }
        }
        for (job, thread) in std::mem::take(&mut self.background) {
            job.stop();
            let _ = thread.join();
        }
        while let Ok(order) = self.tray.try_recv() {
            if matches!(order, Order::Keep(_)) {
                self.obey(order);
            }
        }
    }

    fn obey(&mut self, order: Order) {
        let result = match order {
            Order::Task(task) => {
                let ending = task(self).or_else(|stop| self.explain(stop));
                return self.report(Report::Done(ending));
            }
            Order::Disk(change) => self.take_in(change),
            Order::Keep(intent) => {
                let kept = self.plan(intent).and_then(|plan| self.write(plan, &Job::default()));
                kept.map(drop).inspect_err(|error| self.unkept = Some(error.clone()))
            }
            Order::Finish => return self.is_finishing = true,
            Order::Answer(_) | Order::Typed(_) => return,
        };
        if let Err(error) = result {
            self.say(complaint(&error));
        }
    }

    /// Gives room to a long error, such as a hook's output.
    fn explain(&mut self, stop: Stop) -> Flow {
        let Stop::Failed(error) = &stop else { return Err(stop) };
        if !error.message.contains('\n') && error.to_string().len() <= BRIEF {
            return Err(stop);
        }
        let (first, rest) = error.message.split_once('\n').unwrap_or((&error.message, ""));
        let mut page = Page::default();
        page.item(Text::toned("✗", Tone::Bad), first).blank().code(rest.lines().map(Text::from).collect()).blank();
        page.paragraph(Text::toned(error.hint.clone().unwrap_or_default(), Tone::Muted));
        let _ = self.ask(Dialog::reading("Not done", page));
        Err(Error { message: first.trim_end_matches(':').to_owned(), hint: None, ..*error }.into())
    }

    pub fn snapshot(&self) -> &Snapshot {
        self.workbench.snapshot()
    }

    pub fn record(&self, key: &Key) -> Result<Arc<Record>> {
        self.snapshot().get(key).cloned().ok_or_else(|| Error::refused(format!("`{}` is no longer there", key.id)))
    }

    pub fn report(&self, report: Report) {
        let _ = self.screen.send(Message::Desk(report));
    }

    pub fn say(&self, text: impl Into<Text>) {
        self.report(Report::Say(text.into()));
    }

    /// Shows the screen the repository as it is now.
    pub fn publish(&self) {
        self.report(Report::Snapshot(Box::new(self.snapshot().clone())));
    }

    /// Never runs Lean: that waits until the plan is written, unless it was planned in the background.
    pub fn plan(&mut self, intent: Intent) -> Result<Plan> {
        let before = self.snapshot().clone();
        let plan = self.workbench.preview(intent);
        if !before.is(self.snapshot()) && !LOADING_ORDER.iter().all(|kind| before.corpus().has(*kind)) {
            // Planning may have loaded a kind, which the screen is waiting for.
            self.publish();
        }
        plan
    }

    pub fn write(&mut self, plan: Plan, job: &Job) -> Result<Plan> {
        let done = self.workbench.apply(plan, &job.cancel, &|done, total| job.progress(done, total));
        done.iter().for_each(|done| self.own.note(&done.edit.writes, self.workbench.snapshot().corpus()));
        self.publish();
        done
    }

    /// Shows that the task is at work, until it asks something or ends.
    pub fn working(&self, label: impl Into<String>, asks_no_more: bool) -> Arc<Job> {
        let job = Job::new(label);
        self.report(Report::Working { job: Arc::clone(&job), asks_no_more });
        job
    }

    /// Does `work` on a thread of its own. It can have edits kept as it goes, and returns what is to follow.
    pub fn in_background(&mut self, job: Arc<Job>, work: impl FnOnce(&Job, &dyn Fn(Intent)) -> Task + Send + 'static) {
        self.report(Report::Started(Arc::clone(&job)));
        let (screen, orders, own) = (self.screen.clone(), self.orders.clone(), Arc::clone(&job));
        let thread = thread::spawn(move || {
            let sequel = work(&own, &|intent| drop(orders.send(Order::Keep(intent))));
            let _ = screen.send(Message::Desk(Report::Ended(own, sequel)));
        });
        self.background.retain(|(_, thread)| !thread.is_finished());
        self.background.push((job, thread));
    }

    /// Runs `borrower` with the terminal as the shell left it.
    pub fn lend<T: Send + 'static>(&self, borrower: impl FnOnce() -> T + Send + 'static) -> Flow<T> {
        let (sender, result) = mpsc::channel();
        self.report(Report::Lend(Box::new(move || drop(sender.send(borrower())))));
        result.recv().map_err(|_| Stop::Cancelled)
    }
}

/// An error and its remedy, as running text.
pub fn complaint(error: &Error) -> Text {
    let remedy = error.hint.as_ref().map(|hint| format!(" · {hint}"));
    Text::toned(format!("✗ {}", error.message), Tone::Bad).and(remedy.unwrap_or_default(), Tone::Plain)
}

pub fn success(text: impl Into<String>) -> Text {
    Text::toned("✓ ", Tone::Good).and(text, Tone::Plain)
}
