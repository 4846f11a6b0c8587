//! Finding the records in whatever a sweep returned.

mod decode;
mod recover;
mod shape;
#[cfg(test)]
mod tests;
mod walk;

use std::ops::Range;

use super::export::{Export, Item};
use crate::{
    base::{Problem, ProblemKind},
    document::conflicts,
};

/// A binary file could otherwise yield a problem for every few bytes.
const MOST_PROBLEMS: usize = 1000;

/// A sweep's text, and where its records are.
#[derive(Debug, Clone)]
pub struct Sweep {
    /// The decoded text, without a byte order mark. All offsets point into it.
    pub text: String,
    /// Each record's `{…}`. Its quotes and brackets balance, but its values have not been parsed.
    pub entries: Vec<Range<usize>>,
    /// The records of a database's export, which has no `entries`.
    pub items: Vec<Item>,
    /// What could not be read, in the order of the text.
    pub problems: Vec<Problem>,
}

impl Sweep {
    pub fn text_of(bytes: Vec<u8>) -> String {
        decode::decode(bytes, &mut Problems::default())
    }

    /// Goes by the content. The extension only says what else the file could be, and then this is `None`.
    pub fn read_as(bytes: Vec<u8>, extension: &str) -> Option<Self> {
        let mut problems = Problems::default();
        let text = decode::decode(bytes, &mut problems);
        for conflict in conflicts(&text) {
            let help = "finish the merge: keep the right lines and delete the markers";
            problems.add(conflict.kind, conflict.offset, "the sweep holds conflict markers from a merge", help);
        }
        let (is_json, is_prose) = (extension.contains("json"), matches!(extension, "txt" | "tsv" | "csv"));
        // A prompt may well have the line "title, authors, date".
        let export = || Export::read(&text, if extension == "txt" { b"\t" } else { b",;\t" });
        // With what is known to be wrong already, so that "no records" is not added to it.
        let mut of_json = Problems(problems.0.clone());
        let mut json = || walk::entries(text.as_bytes(), &mut of_json);
        let (entries, export) = match is_json.then(&mut json) {
            Some(entries) if !entries.is_empty() => (entries, None),
            Some(none) => (none, export()),
            None if let Some(export) = export() => (Vec::new(), Some(export)),
            None if is_prose => return None,
            None => (Some(json()).filter(|entries| !entries.is_empty())?, None),
        };
        let (items, mut problems) = match export {
            Some(export) => (
                export.items,
                problems.0.into_iter().chain(export.problems.into_iter().take(MOST_PROBLEMS + 1)).collect(),
            ),
            None => (Vec::new(), of_json.0),
        };
        problems.sort_by_key(|problem| problem.offset);
        Some(Self { text, entries, items, problems })
    }

    #[cfg(test)]
    pub fn read(bytes: Vec<u8>) -> Self {
        Self::read_as(bytes, "json").unwrap()
    }
}

#[derive(Default)]
struct Problems(Vec<Problem>);

impl Problems {
    fn add(&mut self, kind: ProblemKind, offset: usize, message: &str, help: &str) {
        if self.0.len() < MOST_PROBLEMS {
            self.0.push(Problem::new(kind, offset, message, help));
        } else if self.0.len() == MOST_PROBLEMS {
            let message = format!("the sweep has more faults than the limit of {MOST_PROBLEMS} that are listed");
            self.0.push(Problem::new(ProblemKind::Limit, offset, message, "check that this file is a sweep"));
        }
    }
}
