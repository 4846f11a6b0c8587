//! What is wrong, where, and what to do about it.

mod rule;

pub use rule::Rule;
use serde::Serialize;

use crate::base::{Key, Pointer, Problem, ProblemKind, RelPath, named_enum};

named_enum! {
    /// Most serious first.
    pub enum Severity {
        Error = "error",
        Warning = "warning",
        Note = "note",
    }
}

/// A place within a record. Lines and columns are worked out only for faults that are shown.
#[derive(Debug, Clone, PartialEq)]
pub enum Spot {
    Value(Pointer),
    Name(Pointer),
    /// Bytes from the start of the record's own text.
    Offset(usize),
    /// In a file that the record cites.
    Cited {
        path: RelPath,
        line: usize,
        column: usize,
    },
}

impl Spot {
    pub const START: Self = Self::Offset(0);

    pub fn field(&self) -> Option<&Pointer> {
        match self {
            Self::Value(field) | Self::Name(field) => Some(field),
            Self::Offset(_) | Self::Cited { .. } => None,
        }
    }
}

impl From<Pointer> for Spot {
    fn from(field: Pointer) -> Self {
        Self::Value(field)
    }
}

impl From<&str> for Spot {
    fn from(field: &str) -> Self {
        Self::Value(field.into())
    }
}

/// A broken rule, placed relative to its record, so that it stays true when the record moves in its file.
#[derive(Debug, Clone, PartialEq)]
pub struct Fault {
    pub rule: Rule,
    pub severity: Severity,
    pub spot: Spot,
    pub message: String,
    pub help: String,
}

impl Fault {
    /// A fault with its rule's own severity and remedy.
    pub fn new(rule: Rule, spot: impl Into<Spot>, message: impl Into<String>) -> Self {
        let about = rule.about();
        Self { rule, severity: about.severity, spot: spot.into(), message: message.into(), help: about.remedy.into() }
    }

    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = help.into();
        self
    }

    /// Makes it a warning at most, unless something rests on what is faulty.
    #[must_use]
    pub fn warning_unless(mut self, relied_on: bool) -> Self {
        if !relied_on {
            self.severity = self.severity.max(Severity::Warning);
        }
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The top-level field that it is about.
    pub fn top_field(&self) -> Option<&str> {
        match self.spot.field()?.steps().first()? {
            crate::base::Step::Key(name) => Some(name),
            crate::base::Step::Index(_) => None,
        }
    }
}

impl From<Problem> for Fault {
    fn from(problem: Problem) -> Self {
        let rule = match problem.kind {
            ProblemKind::Unreadable => Rule::FileUnreadable,
            ProblemKind::Encoding => Rule::FileEncoding,
            ProblemKind::Limit => Rule::FileLimit,
            ProblemKind::Conflict => Rule::FileConflict,
            ProblemKind::Syntax => Rule::FileSyntax,
            ProblemKind::DuplicateKey => Rule::FileDuplicateKey,
        };
        Self::new(rule, Spot::Offset(problem.offset), problem.message).help(problem.help)
    }
}

/// A fault at its line and column, as `check` reports it. The fields' order is the order of the report.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Finding {
    pub path: RelPath,
    pub line: usize,
    pub column: usize,
    pub severity: Severity,
    pub rule: Rule,
    #[serde(serialize_with = "id_only")]
    pub record: Key,
    pub message: String,
    pub help: String,
}

fn id_only<S: serde::Serializer>(key: &Key, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&key.id)
}
