//! Attaching and detaching.

use super::{Ask, carry_out};
use crate::{
    edit::{self, Intent},
    error::Error,
    key::{Key, Kind},
    tui::{
        desk::{Desk, Flow, Menu},
        widget::Item,
    },
};

pub fn attach(desk: &mut Desk, key: Key) -> Flow {
    let candidates = edit::attachable(desk.snapshot(), &*desk.record(&key)?);
    let items = candidates.into_iter().map(|(path, about)| Item::new(path.clone(), path).detail(about));
    let reference = match key.kind {
        Kind::Cards => desk.line(&format!("Attach to {}", key.id), "a citation, best with its DOI or arXiv id")?,
        _ => desk.pick_or_type(Menu::new(
            format!("Attach to {}: pick a file, or type a path or a citation", key.id),
            items,
        ))?,
    };
    let is_from_root = desk.workbench.root().join(&reference).exists();
    let references = vec![if is_from_root && !reference.starts_with('/') {
        reference
    } else {
        desk.workbench.whereabouts.typed(&reference)
    }];
    carry_out(desk, Intent::Attach { key, references }, Ask::IfInDoubt)
}

pub fn detach(desk: &mut Desk, key: Key) -> Flow {
    let attached = edit::detachable(desk.snapshot(), &*desk.record(&key)?);
    if attached.is_empty() {
        return Err(Error::refused(format!("nothing is attached to {}", key.id)).into());
    }
    let references = vec![desk.pick(Menu::of_words(format!("Detach from {}", key.id), &attached))?];
    carry_out(desk, Intent::Detach { key, references, reason: String::new() }, Ask::IfInDoubt)
}
