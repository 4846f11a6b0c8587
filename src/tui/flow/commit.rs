//! Committing.

use std::sync::Arc;

use super::FEW;
use crate::{
    base::{Error, Key, count, quoted},
    history::{self, Commit, Group},
    project::Project,
    store,
    tui::{
        dialog::{Answer, Dialog},
        read,
        widget::Input,
        worker::{Flow, Stop, Worker, success},
    },
    view::{Page, Text, Tone},
};

/// Commits the groups that have these files, or all of them.
pub fn commit(worker: &mut Worker, files: Option<Vec<Key>>) -> Flow {
    let project = Arc::clone(&worker.snapshot().corpus().project);
    let may_prompt = store::may_prompt(&project.needs_git("a commit")?);
    let mut groups = history::changes(&project)?.groups;
    groups.retain(|group| {
        files.as_ref().is_none_or(|files| group.paths.iter().any(|path| files.contains(&Key::file(path))))
    });
    if groups.is_empty() {
        return Err(Error::refused("there is nothing to commit").hint("referee commits only its own edits").into());
    }
    if groups.iter().any(|group| group.paths.len() > FEW) {
        worker.working("Reading the changes", false);
    }
    let written = history::message(&groups).trim_end().to_owned();
    let kept = worker.unsent_message.take().filter(|(for_these, _)| *for_these == written);
    let (message, with_inputs) =
        review(worker, &project, &groups, kept.map_or_else(|| written.clone(), |(_, own)| own))?;

    worker.unsent_message = Some((written, message.clone()));
    worker.working("Committing", true);
    let commit = move || {
        history::commit(&project, &Commit { groups: &groups, message: Some(message), with_inputs, verify: true })
    };
    let committed = if may_prompt { worker.with_terminal(commit)? } else { commit() };
    worker.workbench.head_moved();
    worker.publish();
    let committed = committed?;
    worker.unsent_message = None;
    let news = success(format!("Committed {:.7} {}", committed.id, committed.subject));
    worker.say(committed.notes.iter().fold(news, |news, note| news.and(format!(" · {}", note.trim()), Tone::Muted)));
    Ok(())
}

/// Returns the message, and whether the audits' inputs are to go in.
fn review(worker: &mut Worker, project: &Project, groups: &[Group], mut message: String) -> Flow<(String, bool)> {
    let diff = read::diff(project, groups)?;
    let inputs: Vec<_> = groups.iter().flat_map(|group| &group.inputs).collect();
    let title = format!("Commit {}", count(groups.iter().map(|group| group.edits.len()).sum(), "edit"));
    let mut with_inputs = false;
    loop {
        let mut page = Page::default();
        let (mark, fate, toggle) = match with_inputs {
            true => (Text::toned("✓", Tone::Good), "go in too", "leave the inputs out"),
            false => (
                Text::toned("⚠", Tone::Warning),
                "stay out, so the audit will be stale in other clones",
                "include the inputs",
            ),
        };
        if !inputs.is_empty() {
            page.item(mark, format!("An audit's uncommitted inputs {fate}: {}", quoted(&inputs)));
        }
        page.append(diff.clone());
        let dialog = Dialog::input(&title, Input::lines(&message)).below(page).enter("commit");
        match worker.ask(dialog.other((!inputs.is_empty()).then_some(toggle)))? {
            Answer::Typed(message) => return Ok((message, with_inputs && !inputs.is_empty())),
            Answer::Other(typed) => (message, with_inputs) = (typed, !with_inputs),
            _ => return Err(Stop::Cancelled),
        }
    }
}
