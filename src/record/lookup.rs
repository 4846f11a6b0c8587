//! What a registry answered, kept in the repository so that no one else needs the network.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::summary::Paper;
use crate::{
    base::named_enum,
    citation::{Answer, Comparison, Work},
};

/// Version 1 has no `after`.
pub const VERSION: u32 = 2;
pub const FOLDER: &str = ".referee/lookups";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lookup {
    pub version: u32,
    pub id: String,
    pub when: Timestamp,
    /// How many answers for the id came before it, one after another, in its clone.
    #[serde(default)]
    pub after: usize,
    /// The titles that were cited under the id at the time. Any other title is unchecked.
    #[serde(default)]
    pub titles: Vec<String>,
    pub answer: Answer,
}

impl Lookup {
    pub fn work(&self) -> Option<&Work> {
        if let Answer::Found(work) = &self.answer { Some(work) } else { None }
    }

    /// `None` unless the registry has a work under the id.
    pub fn compared_with(&self, paper: &Paper) -> Option<Comparison> {
        Some(paper.compared_with(self.work()?, self.when))
    }
}

/// The latest answer, or the worst of concurrent ones. A failure says nothing about the paper, so it displaces none.
pub fn best<'l>(lookups: impl Iterator<Item = &'l Lookup>) -> Option<&'l Lookup> {
    lookups.max_by_key(|Lookup { version, when, after, answer, .. }| {
        (!matches!(answer, Answer::Failed(_)), after, version, (*version == 1).then_some(when), answer)
    })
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
