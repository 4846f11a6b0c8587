//! Attaching and detaching.

use super::{Ask, carry_out};
use crate::{
    base::{Error, Key, Kind},
    edit::{self, Intent},
    tui::{
        widget::Item,
        worker::{Flow, Menu, Worker},
    },
};

pub fn attach(worker: &mut Worker, key: Key) -> Flow {
    let candidates = edit::attachable(worker.snapshot(), &*worker.record(&key)?);
    let items = candidates.into_iter().map(|(path, about)| Item::new(path.clone(), path).detail(about));
    let reference = match key.kind {
        Kind::Cards => worker.line(&format!("Attach to {}", key.id), "a citation, best with its DOI or arXiv id")?,
        _ => worker.pick_or_type(Menu::new(
            format!("Attach to {}: pick a file, or type a path or a citation", key.id),
            items,
        ))?,
    };
    let is_from_root = worker.workbench.root().join(&reference).exists();
    let references = vec![if is_from_root && !reference.starts_with('/') {
        reference
    } else {
        worker.workbench.location.typed(&reference)
    }];
    carry_out(worker, Intent::Attach { key, references }, Ask::IfInDoubt)
}

pub fn detach(worker: &mut Worker, key: Key) -> Flow {
    let attached = edit::detachable(worker.snapshot(), &*worker.record(&key)?);
    if attached.is_empty() {
        return Err(Error::refused(format!("nothing is attached to {}", key.id)).into());
    }
    let references = vec![worker.pick(Menu::of_words(format!("Detach from {}", key.id), &attached))?];
    carry_out(worker, Intent::Detach { key, references, reason: String::new() }, Ask::IfInDoubt)
}
