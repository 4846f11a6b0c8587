//! What someone wants done, in terms that stay true if the files change before it is carried out.

use std::{collections::BTreeSet, str::FromStr};

use crate::{
    base::{Key, Kind, RelPath},
    citation::{Answer, RegistryId},
    record::{
        audit::Verdict,
        decision::{Judgement, Ruling},
        receipt::Exchange,
        version::Bump,
    },
    rules::gate::Stage,
};

#[derive(Debug, Clone, PartialEq)]
pub enum Intent {
    Promote(Promotion),
    Demote {
        key: Key,
        to: Stage,
        reason: String,
    },
    /// Meets the gate of the present status or tier.
    Confirm {
        keys: Vec<Key>,
        ticked: bool,
    },
    /// Writes a model's answers with their receipts. `context` is the files that it was sent.
    Review {
        key: Key,
        parts: Vec<Exchange>,
        context: Vec<RelPath>,
        attach: bool,
    },
    /// Runs Lean on these claims, theorems and files.
    Prove(Vec<Key>),
    /// Paths are relative to the root. A card takes citations only.
    Attach {
        key: Key,
        references: Vec<String>,
    },
    Detach {
        key: Key,
        references: Vec<String>,
        reason: String,
    },
    /// `bump` overrides the one that a card's change calls for.
    Set {
        key: Key,
        assignments: Vec<Assignment>,
        bump: Option<Bump>,
    },
    New {
        kind: Kind,
        id: String,
        assignments: Vec<Assignment>,
    },
    Triage(Triage),
    Attest {
        keys: Vec<Key>,
        note: String,
    },
    TakeMetadata {
        key: Key,
    },
    /// Gives the sighting that `from` names, as in [`Triage::from`], the id `to`.
    MoveSighting {
        key: Key,
        from: String,
        to: String,
    },
    /// The first of each pair is the same paper as the second, which is kept.
    Join(Vec<(Key, Key)>),
    TellApart(Key, Key),
    /// Gives the first bill's papers and text to the second.
    MergeBills(Key, Key),
    /// Writes what a new project needs and this one lacks.
    Init,
    /// Lets a sweep's faults be, and keeps a decision against the sweeps that contradict it.
    Acknowledge {
        keys: Vec<Key>,
        reason: String,
    },
    /// Records that these papers or bills were looked at again.
    Recheck {
        keys: Vec<Key>,
        note: String,
    },
    /// Replaces the text below a note's frontmatter. `was` is the text that the new one was written from.
    Body {
        key: Key,
        was: String,
        text: String,
    },
    Judge {
        audit: Key,
        issue: String,
        judgement: Judgement,
        reason: String,
    },
    /// Says what an audit of unknown verdict concludes.
    Conclude {
        audit: Key,
        verdict: Verdict,
        reason: String,
    },
    Lookups(Vec<(RegistryId, Answer)>),
    /// Mends the findings that have one right answer, in these files and folders or, with none, everywhere.
    Fix {
        within: Vec<RelPath>,
    },
    /// Carries agreed votes out, and mends the rows of all papers but these, which are sorted.
    FollowMerge {
        were_wrong: Vec<Key>,
    },
    Comment {
        key: Key,
        text: String,
        what: CommentKind,
    },
    Undo,
    Redo,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CommentKind {
    Plain,
    Blocking,
    Resolving,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Promotion {
    pub key: Key,
    /// The next status or tier, if none is given.
    pub to: Option<Stage>,
    pub receipts: Vec<String>,
    pub lean: Option<String>,
    /// For `published`, the citation among them is the publication.
    pub sources: Vec<String>,
    pub assignments: Vec<Assignment>,
    /// The reviewer has ticked each of a card's conventions and limits.
    pub ticked: bool,
}

impl Promotion {
    pub fn of(key: Key) -> Self {
        Self {
            key,
            to: None,
            receipts: Vec::new(),
            lean: None,
            sources: Vec::new(),
            assignments: Vec::new(),
            ticked: false,
        }
    }
}

/// With one paper, an obstacle refuses the edit. With several, that paper is skipped.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Triage {
    pub keys: Vec<Key>,
    /// With none, only the assignments are made.
    pub ruling: Option<Ruling>,
    pub reason: String,
    pub assignments: Vec<Assignment>,
    /// The sighting to go by where they disagree: its sweep's path or name, with `:LINE` if that is not enough.
    pub from: Option<String>,
}

/// A change to one dotted field. Text is read as the type that the schema gives the field.
#[derive(Debug, Clone, PartialEq)]
pub enum Assignment {
    Set { field: String, text: String },
    Push { field: String, text: String },
    Unset { field: String },
}

impl Assignment {
    pub fn set(field: impl Into<String>, text: impl Into<String>) -> Self {
        Self::Set { field: field.into(), text: text.into() }
    }

    pub fn field(&self) -> &str {
        let (Self::Set { field, .. } | Self::Push { field, .. } | Self::Unset { field }) = self;
        field
    }
}

impl FromStr for Assignment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (field, text) = text
            .split_once('=')
            .filter(|(field, _)| !matches!(*field, "" | "+"))
            .ok_or("write it as FIELD=VALUE, or as FIELD+=VALUE to add to a list")?;
        Ok(match field.strip_suffix('+') {
            Some(field) => Self::Push { field: field.into(), text: text.into() },
            None => Self::set(field, text),
        })
    }
}

impl Intent {
    /// The kinds that must be loaded to plan it. Those of an undo are known only from its files.
    pub fn kinds(&self) -> Vec<Kind> {
        match self {
            Self::Promote(Promotion { key, .. })
            | Self::Demote { key, .. }
            | Self::Attach { key, .. }
            | Self::Detach { key, .. }
            | Self::Comment { key, .. }
            | Self::Set { key, .. } => vec![key.kind],
            Self::New { kind, .. } => vec![*kind],
            Self::Confirm { keys, .. } => {
                keys.iter().map(|key| key.kind).collect::<BTreeSet<_>>().into_iter().collect()
            }
            Self::Prove(keys) if keys.iter().any(|key| key.kind == Kind::Theorems) => vec![Kind::Theorems],
            Self::Prove(_) | Self::Review { .. } => vec![Kind::Claims],
            Self::Judge { .. } | Self::Conclude { .. } => vec![Kind::Audits],
            Self::Lookups(_) | Self::Undo | Self::Redo => vec![Kind::Files],
            _ => vec![Kind::Papers],
        }
    }
}
