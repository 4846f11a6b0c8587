//! A claim in the registry, and what it cites.

use std::sync::Arc;

use super::audit;
use crate::{
    base::{BadPath, Named, Pointer, RelPath, named_enum},
    document::ValueRef,
};

named_enum! {
    pub enum Status {
        Conjecture = "conjecture",
        VerifiedByAi = "verified-by-ai",
        FormallyProven = "formally-proven",
        Published = "published",
    }
}

named_enum! {
    /// The fields in which a claim cites something.
    pub enum EvidenceField {
        Lean = "lean",
        Receipts = "review_receipts",
        Sources = "sources",
    }
}

impl EvidenceField {
    /// Where `attach` puts a reference.
    pub fn for_reference(reference: &str) -> Self {
        if reference.ends_with(".receipt.json") {
            Self::Receipts
        } else if reference.ends_with(".lean") {
            Self::Lean
        } else {
            Self::Sources
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Target {
    File(RelPath),
    Theorem,
    External,
    Refused(BadPath),
}

/// One thing that a claim cites.
#[derive(Debug, Clone, PartialEq)]
pub struct Reference {
    pub cited_in: EvidenceField,
    pub index: usize,
    pub text: String,
    pub target: Target,
}

impl Reference {
    pub fn new(cited_in: EvidenceField, index: usize, text: &str) -> Self {
        let file = |path: &str| RelPath::new(path).map_or_else(Target::Refused, Target::File);
        let target = match cited_in {
            EvidenceField::Lean if !text.contains('/') && !text.ends_with(".lean") => Target::Theorem,
            EvidenceField::Lean | EvidenceField::Receipts => file(text),
            EvidenceField::Sources => path_in(text).map_or(Target::External, file),
        };
        Self { cited_in, index, text: text.to_owned(), target }
    }

    pub fn field(&self) -> Pointer {
        let field = Pointer::from(self.cited_in.as_str());
        if self.cited_in == EvidenceField::Lean { field } else { field.index(self.index) }
    }

    pub fn path(&self) -> Option<&RelPath> {
        match &self.target {
            Target::File(path) => Some(path),
            _ => None,
        }
    }

    /// The path, if it has the name of an audit.
    pub fn audit(&self) -> Option<&RelPath> {
        self.path().filter(|path| self.cited_in == EvidenceField::Sources && audit::is_audit_name(path.file_name()))
    }

    /// Whether it can stand as a claim's publication.
    pub fn is_citation(&self) -> bool {
        self.target == Target::External && !is_placeholder(&self.text)
    }
}

/// The path in a source, without any `#section`; `None` for an external citation.
fn path_in(source: &str) -> Option<&str> {
    if RelPath::new(source) == Err(BadPath::Absolute) {
        return Some(source);
    }
    let has_scheme = source
        .split_once(':')
        .is_some_and(|(scheme, _)| !scheme.is_empty() && scheme.bytes().all(|byte| byte.is_ascii_alphabetic()));
    let is_doi = source
        .strip_prefix("10.")
        .and_then(|rest| rest.split_once('/'))
        .is_some_and(|(registrant, _)| registrant.len() >= 4 && registrant.bytes().all(|byte| byte.is_ascii_digit()));
    if has_scheme || is_doi || source.contains("://") || source.starts_with("www.") {
        return None;
    }
    let has_extension = |path: &str| {
        path.rsplit_once('.').is_some_and(|(_, extension)| {
            (1..=5).contains(&extension.len())
                && extension.starts_with(|first: char| first.is_ascii_lowercase())
                && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
        })
    };
    let path = source.rsplit_once('#').map(|(path, _)| path).filter(|path| has_extension(path)).unwrap_or(source);
    let is_path = match path.contains(char::is_whitespace) {
        true => path.contains('/') && has_extension(path),
        false => has_extension(path) || (path.contains('/') && !is_placeholder(path)),
    };
    is_path.then_some(path)
}

fn is_placeholder(source: &str) -> bool {
    const WHOLE: &[&str] =
        &["", "n a", "na", "none", "null", "unknown", "pending", "citation needed", "forthcoming", "in preparation"];
    const OPENINGS: &[&str] = &[
        "unpublished",
        "submitted",
        "to appear",
        "to be published",
        "under review",
        "in prep",
        "see above",
        "see below",
    ];
    const WORDS: &[&str] = &["todo", "tbd", "tba", "fixme", "placeholder"];
    let lower = source.to_lowercase();
    let words: Vec<_> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let words = match words.as_slice() {
        ["doi" | "arxiv" | "url" | "isbn" | "http" | "https", rest @ ..] => rest,
        all => all,
    };
    let is_filler = |word: &&str| WORDS.contains(word) || (word.len() >= 4 && word.bytes().all(|byte| byte == b'x'));
    let phrase = words.join(" ");
    WHOLE.contains(&phrase.as_str())
        || OPENINGS.iter().any(|opening| phrase.starts_with(opening))
        || phrase.bytes().all(|byte| matches!(byte, b'0' | b' '))
        || words == ["xxx"]
        || words.iter().any(is_filler)
}

#[derive(Debug, Clone, PartialEq)]
pub struct Claim {
    pub title: Arc<str>,
    /// `None` if it is missing or unknown, which the schema reports.
    pub status: Option<Status>,
    pub references: Vec<Reference>,
}

impl Claim {
    pub fn of(value: &ValueRef) -> Self {
        let lean = value["lean"].as_str().map(|lean| Reference::new(EvidenceField::Lean, 0, lean));
        let listed = [EvidenceField::Receipts, EvidenceField::Sources].into_iter().flat_map(|cited_in| {
            value[cited_in.as_str()].texts().map(move |(index, text)| Reference::new(cited_in, index, text))
        });
        Self {
            title: value["title"].text().trim_end().into(),
            status: Status::named(value["status"].text()),
            references: lean.into_iter().chain(listed).collect(),
        }
    }

    pub fn on(&self, cited_in: EvidenceField) -> impl Iterator<Item = &Reference> {
        self.references.iter().filter(move |reference| reference.cited_in == cited_in)
    }

    pub fn lean(&self) -> Option<&Reference> {
        self.on(EvidenceField::Lean).next()
    }

    pub fn is(&self, status: Status) -> bool {
        self.status == Some(status)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn source(text: &str) -> Reference {
        Reference::new(EvidenceField::Sources, 0, text)
    }

    #[test]
    fn sources_are_told_apart_by_their_look() {
        for path in ["docs/a.md", "README.md", "my notes/first draft.tex", "data/run", "docs/todo.md"] {
            assert_eq!(source(path).path().unwrap().as_str(), path);
        }
        assert_eq!(source("docs/a.md#lemma-2").path().unwrap().as_str(), "docs/a.md");
        for citation in ["doi:10.5555/1", "10.5555/a.bc", "2412.90001", "Alder, J. Invented Math. 3/4 (2024)"] {
            assert!(source(citation).is_citation(), "{citation}");
        }
        assert_eq!(source("/etc/proof.md").target, Target::Refused(BadPath::Absolute));
        assert_eq!(source("C:\\proof.md").target, Target::Refused(BadPath::Absolute));
    }

    #[test]
    fn a_placeholder_is_no_citation() {
        for placeholder in [
            "TODO",
            "doi:TBD",
            "N/A",
            "???",
            "arxiv:XXXX.XXXXX",
            "TODO: add the paper",
            "Submitted to a journal",
            "arXiv:0000.00000",
            "doi:",
        ] {
            assert_eq!(source(placeholder).target, Target::External, "{placeholder}");
            assert!(!source(placeholder).is_citation(), "{placeholder}");
        }
    }
}
