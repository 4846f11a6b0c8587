//! Handing a record to the reviewer's own editor.

use crate::{
    base::{Error, Key, Kind, RelPath, count},
    document,
    finding::{Finding, Severity},
    snapshot::Snapshot,
    tui::{
        dialog::Dialog,
        outside,
        worker::{Flow, Worker, success},
    },
    view::{Page, Text, Tone, pages},
};

/// Checks the file on return, and offers to go back to the first error that it did not have before.
pub fn open_editor(worker: &mut Worker, key: Key) -> Flow {
    let (path, mut line) = match worker.snapshot().get(&key) {
        Some(record) if key.kind != Kind::Files => (record.home.path.clone(), worker.snapshot().line(record)),
        Some(record) => {
            (record.home.path.clone(), worker.snapshot().findings_of(record).first().map_or(1, |first| first.line))
        }
        None => (RelPath::new(&key.id).map_err(|_| Error::refused(format!("`{}` has no file", key.id)))?, 1),
    };
    let before = findings_in(worker.snapshot(), &path);
    loop {
        let file = path.under(worker.workbench.root());
        let was = document::read(&file).ok();
        let ending = worker.with_terminal(move || outside::edit(&file, line))?;
        worker.workbench.refresh(std::slice::from_ref(&path))?;
        let adopted = worker.workbench.adopt(&key, &path, was);
        worker.publish();
        ending.and(adopted)?;
        let mut findings = findings_in(worker.snapshot(), &path);
        findings.retain(|now| !before.iter().any(|old| (old.rule, &old.message) == (now.rule, &now.message)));
        let errors: Vec<_> =
            findings.iter().filter(|finding| finding.severity == Severity::Error && finding.path == path).collect();
        let Some(first) = errors.first() else {
            worker.say(match findings.iter().min_by_key(|finding| finding.severity) {
                Some(Finding { path, line, severity, message, .. }) => {
                    let (mark, tone) = pages::severity_look(*severity);
                    Text::toned(format!("{mark} {path}:{line}: {message}"), tone)
                }
                None => success(format!("Checked {path}: nothing new is wrong")),
            });
            return Ok(());
        };
        line = first.line;
        let mut page = Page::default();
        for Finding { line, column, message, help, .. } in &errors {
            let text = Text::toned(format!("{line}:{column} "), Tone::Code).and(message, Tone::Plain);
            page.item(Text::toned("✗", Tone::Bad), text.and(format!("\n{}", help.words), Tone::Muted));
        }
        worker.ask(
            Dialog::reading(format!("{path} has {}", count(errors.len(), "new error")), page).enter("edit again"),
        )?;
    }
}

/// With those that the file's records have in other files.
fn findings_in(snapshot: &Snapshot, path: &RelPath) -> Vec<Finding> {
    let flagged = snapshot
        .all()
        .filter(|record| record.flags.iter().any(|flag| flag.entry.path == *path || record.home.path == *path));
    let mut findings: Vec<_> = flagged.flat_map(|record| snapshot.findings_of(record)).collect();
    findings.retain(|finding| finding.places().any(|place| place == path));
    findings.sort();
    findings
}
