//! What a registry answered, kept in the repository so that no one else needs the network.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{base::named_enum, citation::Answer};

pub const VERSION: u32 = 1;
pub const FOLDER: &str = ".referee/lookups";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lookup {
    pub version: u32,
    pub id: String,
    pub when: Timestamp,
    /// The titles that were cited under the id at the time. Any other title is unchecked.
    #[serde(default)]
    pub titles: Vec<String>,
    pub answer: Answer,
}

/// The latest answer. A failure says nothing about the paper, so it never displaces one.
pub fn best<'l>(lookups: impl Iterator<Item = &'l Lookup>) -> Option<&'l Lookup> {
    lookups.max_by_key(|lookup| (!matches!(lookup.answer, Answer::Failed { .. }), lookup.when))
}

named_enum! {
    pub enum Citation {
        Unchecked = "unchecked",
        Matches = "matches",
        Attested = "attested",
        NearMiss = "near-miss",
        DifferentPaper = "different-paper",
        NotFound = "not-found",
        LookupFailed = "lookup-failed",
    }
}

impl Citation {
    pub fn is_verified(self) -> bool {
        matches!(self, Self::Matches | Self::Attested)
    }

    pub fn is_invented(self) -> bool {
        matches!(self, Self::DifferentPaper | Self::NotFound)
    }

    pub fn needs_lookup(self) -> bool {
        matches!(self, Self::Unchecked | Self::LookupFailed)
    }
}
