//! Any audit in the contract's Markdown layout.

use super::{ISSUES, LEDGER, LEDGER_COLUMNS, NOT_STATED, SECTIONS, issues, outline::outline};
use crate::record::audit::{Audit, Issue, header::Key, issue::RECORD_LINES};

impl Audit {
    /// The contract's layout, with further lines and a table of hashes for what only JSON has a place for.
    pub fn to_markdown(&self) -> String {
        let line = |key: Key| format!("{}: {}", key.label(), or_not_stated(self.stated(key).unwrap_or_default()));
        // Given all the opening lines, a loose audit would be read back as under the contract.
        let is_due = |key| self.under_contract || key == Key::Verdict || self.stated(key).is_some();
        let opening = Key::OPENING.into_iter().filter(|&key| is_due(key));
        let further = Key::FURTHER.into_iter().filter(|&key| key == Key::Summary || self.stated(key).is_some());
        let mut blocks = vec!["# Proof Audit".to_owned(), lines(opening.map(line)), lines(further.map(line))];
        for name in SECTIONS {
            blocks.push(format!("## {name}"));
            match name {
                LEDGER => blocks.push(table(&LEDGER_COLUMNS, self.obligations.iter().map(|row| table_row(row)))),
                ISSUES => {
                    let columns = ["ID", "Severity", "Category", "Location", "Summary", "Minimal repair"];
                    blocks.push(table(&columns, self.issues.iter().map(issue_row)));
                    let needs_record = |issue: &&Issue| issue.severity.is_serious() || !issue.details.is_empty();
                    blocks.extend(self.issues.iter().filter(needs_record).map(issue_record));
                }
                _ => {
                    let prose = self.prose.iter().find(|(heading, _)| *heading == name);
                    blocks.push(as_prose(name, or_not_stated(prose.map_or("", |(_, text)| text))));
                }
            }
        }
        if !self.inputs.is_empty() {
            let rows = self.inputs.iter().map(|input| table_row(&[&input.path, &input.sha256]));
            blocks.extend(["## Audited Inputs".to_owned(), table(&["File", "SHA-256"], rows)]);
        }
        blocks.join("\n\n") + "\n"
    }
}

fn or_not_stated(text: &str) -> &str {
    if text.is_empty() { NOT_STATED } else { text }
}

/// Quotes text that would be read back as an issue, which is listed already, or would hide the sections after it.
fn as_prose(heading: &str, text: &str) -> String {
    let trial = format!("## {heading}\n\n{text}\n\n## {ISSUES}");
    let sections = outline(&trial);
    let is_closed = sections.last().is_some_and(|last| last.heading == ISSUES);
    if is_closed && issues::read(&sections, &mut Vec::new()).is_empty() {
        return text.to_owned();
    }
    lines(text.lines().map(|line| format!("> {line}").trim_end().to_owned()))
}

fn lines(lines: impl Iterator<Item = String>) -> String {
    lines.collect::<Vec<_>>().join("\n")
}

fn table(columns: &[&str], rows: impl Iterator<Item = String>) -> String {
    let rule: String = columns.iter().map(|column| format!("|{}", "-".repeat(column.len() + 2))).collect();
    lines([table_row(columns), rule + "|"].into_iter().chain(rows))
}

fn table_row(cells: &[impl AsRef<str>]) -> String {
    let cells: Vec<_> = cells.iter().map(|cell| cell.as_ref().replace('|', "\\|").replace('\n', " ")).collect();
    format!("| {} |", cells.join(" | "))
}

fn issue_row(issue: &Issue) -> String {
    let repair = issue.detail("Minimal repair").unwrap_or_default();
    table_row(&[&issue.id, issue.severity.as_str(), &issue.category, &issue.location, &issue.summary, repair])
}

fn issue_record(issue: &Issue) -> String {
    let required = RECORD_LINES.into_iter().map(|label| match label {
        "Severity" => (label, issue.severity.as_str()),
        "Category" => (label, issue.category.as_str()),
        "Location" => (label, issue.location.as_str()),
        _ => (label, issue.detail(label).unwrap_or_default()),
    });
    let details = issue.details.iter().map(|(label, value)| (label.as_str(), value.as_str()));
    let fields = required.chain(details.filter(|(label, _)| !RECORD_LINES.contains(label)));
    let fields = fields.map(|(label, value)| format!("- {label}: {}", or_not_stated(value).replace('\n', "\n    ")));
    format!("### {}: {}\n\n{}", issue.id, or_not_stated(&issue.summary), lines(fields))
}
