//! What databases and reference managers export: read as a sweep with no verdicts, and written for them.

mod bibtex;
mod fields;
mod names;
mod sheet;
mod tagged;
#[cfg(test)]
mod tests;
mod write;

use std::ops::Range;

pub use write::{bibtex, ris};

use crate::base::{Problem, ProblemKind};

/// Says where a record that no model judged came from. Such a record needs no verdict.
pub const ENTERED_FROM: &str = "entered_from";
/// Opens the id that is made for a record that has none.
pub const HASHED: &str = "ref:";

/// One record, under its file's own tags or columns.
#[derive(Debug, Clone)]
pub struct Item {
    pub range: Range<usize>,
    names: &'static names::Names,
    cells: Vec<(String, String)>,
}

#[derive(Default)]
pub struct Export {
    pub items: Vec<Item>,
    pub problems: Vec<Problem>,
}

impl Export {
    /// `None` if the text is in no known format. A sheet may have any of `delimiters`.
    pub fn read(text: &str, delimiters: &[u8]) -> Option<Self> {
        sheet::read(text, delimiters).or_else(|| tagged::read(text)).or_else(|| bibtex::read(text))
    }

    fn fault(&mut self, offset: usize, message: impl Into<String>, help: &str) {
        self.problems.push(Problem::new(ProblemKind::Syntax, offset, message, help));
    }

    fn cut_off(&mut self, offset: usize) {
        self.fault(offset, "the export ends in the middle of this record", "records may be missing: export it again");
    }
}
