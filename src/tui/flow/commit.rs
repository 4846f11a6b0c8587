//! Committing.

use super::FEW;
use crate::{
    base::{Cause, Key, count, quoted},
    tui::{
        dialog::{Answer, Dialog},
        read,
        widget::Input,
        worker::{Flow, Stop, Worker, success},
    },
    view::{Page, Text, Tone},
    workbench::PendingCommit,
};

/// Commits the groups that have these files, or all of them.
pub fn commit(worker: &mut Worker, files: &[Key]) -> Flow {
    let names: Vec<_> = files.iter().map(|file| file.id.to_string()).collect();
    let mut commit = worker.workbench.pending_commit(&names)?;
    if commit.groups.iter().any(|group| group.paths.len() > FEW) {
        worker.working("Reading the changes", false);
    }
    let written = commit.message.trim_end().to_owned();
    let unsent = worker.unsent_message.take().filter(|(for_these, _)| *for_these == written);
    commit.message = unsent.map_or_else(|| written.clone(), |(_, own)| own);
    review(worker, &mut commit)?;
    worker.unsent_message = Some((written, commit.message.clone()));

    worker.working("Committing", true);
    let committed = if commit.may_prompt { worker.with_terminal(|| commit.make())? } else { commit.make() };
    worker.workbench.head_moved();
    worker.publish();
    let committed = match committed {
        Err(error) if error.cause == Cause::Outdated => {
            worker.say(Text::toned(
                "⚠ The changes changed while you were looking, and this is how they are now",
                Tone::Warning,
            ));
            return self::commit(worker, files);
        }
        committed => committed?,
    };
    worker.unsent_message = None;
    let news = success(format!("Committed {:.7} {}", committed.id, committed.subject));
    worker.say(committed.notes.iter().fold(news, |news, note| news.and(format!(" · {}", note.trim()), Tone::Muted)));
    Ok(())
}

/// Lets the reviewer change the message, and whether the audits' inputs go in.
fn review(worker: &mut Worker, commit: &mut PendingCommit) -> Flow {
    let shown = commit.show()?.to_owned();
    let (groups, diff) = (&commit.groups, read::diff(&commit.groups, &shown));
    let inputs: Vec<_> = groups.iter().flat_map(|group| &group.inputs).collect();
    let title = format!("Commit {}", count(groups.iter().map(|group| group.edits.len()).sum(), "edit"));
    loop {
        let mut page = Page::default();
        let (mark, fate, toggle) = match commit.with_inputs {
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
        let dialog = Dialog::input(&title, Input::lines(&commit.message)).below(page).enter("commit");
        match worker.ask(dialog.other((!inputs.is_empty()).then_some(toggle)))? {
            Answer::Typed(message) => {
                commit.message = message;
                return Ok(());
            }
            Answer::Other(typed) => (commit.message, commit.with_inputs) = (typed, !commit.with_inputs),
            _ => return Err(Stop::Cancelled),
        }
    }
}
