//! The single values that an audit states, under one name for both formats.

use std::collections::BTreeMap;

use jiff::{Timestamp, civil, tz::TimeZone};

use super::{Spot, single_spaced};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Target,
    Verdict,
    ClaimStatus,
    Backend,
    Model,
    Summary,
    Skill,
    Mode,
    Reason,
    RawVerdict,
    GeneratedAt,
    Independence,
    Acceptance,
    ExecutorFamily,
    ReviewerFamily,
    Theorems,
}

impl Key {
    /// The lines with which the contract opens a Markdown audit.
    pub const OPENING: [Self; 5] = [Self::Target, Self::Verdict, Self::ClaimStatus, Self::Backend, Self::Model];

    /// What the contract has only in JSON. Markdown may state these too, in the same way as its opening lines.
    pub const FURTHER: [Self; 11] = [
        Self::Summary,
        Self::Skill,
        Self::Mode,
        Self::Reason,
        Self::RawVerdict,
        Self::GeneratedAt,
        Self::Independence,
        Self::Acceptance,
        Self::ExecutorFamily,
        Self::ReviewerFamily,
        Self::Theorems,
    ];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::OPENING.into_iter().chain(Self::FURTHER)
    }

    /// Its name in JSON. In Markdown it is the same words with spaces.
    pub fn name(self) -> &'static str {
        match self {
            Self::Target => "target",
            Self::Verdict => "verdict",
            Self::ClaimStatus => "claim_status",
            Self::Backend => "reviewer_backend",
            Self::Model => "reviewer_model",
            Self::Summary => "summary",
            Self::Skill => "audit_skill",
            Self::Mode => "audit_mode",
            Self::Reason => "reason_code",
            Self::RawVerdict => "raw_reviewer_verdict",
            Self::GeneratedAt => "generated_at",
            Self::Independence => "review_independence",
            Self::Acceptance => "acceptance_status",
            Self::ExecutorFamily => "executor_family",
            Self::ReviewerFamily => "reviewer_family",
            Self::Theorems => "theorems_audited",
        }
    }

    pub fn label(self) -> String {
        label(self.name())
    }
}

/// One spelling for a field's name: `minimal_repair` and `**Minimal Repair**` are both `Minimal repair`.
pub fn label(name: &str) -> String {
    let words = single_spaced(&name.replace(|c: char| !c.is_alphanumeric(), " ")).to_lowercase();
    let mut letters = words.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

/// What the audit states, and where.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Header(BTreeMap<Key, (String, Spot)>);

impl Header {
    pub fn set(&mut self, key: Key, text: &str, spot: Spot) {
        self.0.insert(key, (single_spaced(text), spot));
    }

    /// Whether the field is there at all, even if it says nothing.
    pub fn has(&self, key: Key) -> bool {
        self.0.contains_key(&key)
    }

    pub fn get(&self, key: Key) -> Option<&str> {
        self.0.get(&key).map(|(text, _)| text.as_str()).filter(|text| !text.is_empty())
    }

    pub fn spot(&self, key: Key) -> Spot {
        self.0.get(&key).map_or(Spot::Offset(0), |(_, spot)| spot.clone())
    }
}

/// An ISO 8601 time. One with no offset, or a bare date, is taken as UTC.
pub fn read_time(text: &str) -> Option<Timestamp> {
    text.parse().ok().or_else(|| TimeZone::UTC.to_timestamp(text.parse::<civil::DateTime>().ok()?).ok())
}
