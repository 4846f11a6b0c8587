//! Bills and their tables.

mod body;
mod cell;
pub mod classifier;
mod conflict;
mod edit;
mod grid;
mod id;

mod link;
mod outline;
mod prose;
#[cfg(test)]
mod tests;

pub use body::{BillBody, Cells, Conflict, Row};
pub use cell::{cell_text, escape};
pub use conflict::resolve_conflicts;
pub use edit::{NewRow, edit_table, new_file, redate_row};
pub use id::BillId;
pub use link::{Link, links};
pub use prose::{Section, file_name, with_heading, with_section};

/// One of a bill's two tables of papers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Table {
    Triggers,
    Rebuttals,
}

impl Table {
    /// The title of the table's section.
    pub fn heading(self) -> &'static str {
        match self {
            Self::Triggers => "Triggers",
            Self::Rebuttals => "Rebuttal literature",
        }
    }
}
