//! Finding the records in whatever a sweep returned.

mod decode;
mod recover;
mod shape;
#[cfg(test)]
mod tests;
mod walk;

use std::ops::Range;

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
    /// What could not be read, in the order of the text.
    pub problems: Vec<Problem>,
}

impl Sweep {
    pub fn text_of(bytes: Vec<u8>) -> String {
        decode::decode(bytes, &mut Problems::default())
    }

    pub fn read(bytes: Vec<u8>) -> Self {
        let mut problems = Problems::default();
        let text = decode::decode(bytes, &mut problems);
        for conflict in conflicts(&text) {
            let help = "finish the merge: keep the right lines and delete the markers";
            problems.add(conflict.kind, conflict.offset, "the sweep holds conflict markers from a merge", help);
        }
        let entries = walk::entries(text.as_bytes(), &mut problems);
        let mut problems = problems.0;
        problems.sort_by_key(|problem| problem.offset);
        Self { text, entries, problems }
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
