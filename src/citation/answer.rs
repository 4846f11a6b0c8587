//! What a registry said about an id, in the shape that is stored.

use serde::{Deserialize, Serialize};

/// A registry's record of a paper.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Work {
    pub title: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub authors: Vec<String>,
    /// `YYYY-MM` or `YYYY`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub venue: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
}

/// The outcome of looking one id up.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub enum Answer {
    Found(Work),
    /// The registry itself said that it has no such id.
    NotFound,
    /// Nothing was learned, for this reason.
    Failed(String),
}

/// [`Answer`] with a name for the reason, which a tagged form needs.
#[derive(Serialize, Deserialize)]
#[serde(tag = "result", rename_all = "kebab-case")]
enum Stored {
    Found(Work),
    NotFound,
    Failed { reason: String },
}

impl From<Stored> for Answer {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::Found(work) => Self::Found(work),
            Stored::NotFound => Self::NotFound,
            Stored::Failed { reason } => Self::Failed(reason),
        }
    }
}

impl From<Answer> for Stored {
    fn from(answer: Answer) -> Self {
        match answer {
            Answer::Found(work) => Self::Found(work),
            Answer::NotFound => Self::NotFound,
            Answer::Failed(reason) => Self::Failed { reason },
        }
    }
}
