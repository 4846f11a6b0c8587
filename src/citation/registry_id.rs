//! Ids that a registry can be asked about.

use std::{collections::HashSet, fmt, sync::LazyLock};

use regex::Regex;

use crate::{
    base::percent,
    citation::{all_digits, is_arxiv_archive},
};

/// Longer DOIs are legal, but none is in use, and a URL has to hold it.
const LONGEST_DOI: usize = 300;
const ARXIV_DOI_PREFIX: &str = "10.48550/arxiv.";

/// An arXiv id without its version, or a DOI in lower case.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum RegistryId {
    Arxiv(String),
    Doi(String),
}

impl RegistryId {
    /// Reads the form that `Display` writes, and no other.
    pub fn parse(normalised: &str) -> Option<Self> {
        let id = match normalised.split_once(':')? {
            ("arxiv", id) => Self::Arxiv(id.to_owned()),
            ("doi", id) => Self::Doi(id.to_owned()),
            _ => return None,
        };
        id.is_well_formed().then_some(id)
    }

    /// The paper's page, for a browser.
    pub fn url(&self) -> String {
        match self {
            Self::Arxiv(id) => format!("https://arxiv.org/abs/{}", escape_path(id)),
            Self::Doi(id) => format!("https://doi.org/{}", escape_path(id)),
        }
    }

    pub fn is_well_formed(&self) -> bool {
        match self {
            Self::Arxiv(id) => is_arxiv_id(id),
            Self::Doi(id) => is_doi(id),
        }
    }
}

impl fmt::Display for RegistryId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Arxiv(id) => write!(f, "arxiv:{id}"),
            Self::Doi(id) => write!(f, "doi:{id}"),
        }
    }
}

/// The arXiv ids and DOIs in free text, each once, in order.
///
/// A bare `2412.01234` could be any number, so it counts only after the word arXiv.
pub fn mentions(text: &str) -> Vec<RegistryId> {
    static MENTION: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?x)
            (?<link>(?i-u:https?://)[!-~&&[^"?\#]]{0,100}?/)?
            (?-u:\b) (?<doi>10\.[0-9]{4,9}(?:\.[0-9]+)*/[^\s"`“”|,]+)
          | (?i-u:arxiv(?:\.org/(?:abs|pdf|html)/|[\s:.]*(?:preprint\s+|e-prints?\s+|id[\s:]+)?))
            (?<new>[0-9]{4}\.[0-9]+)
          | (?-u:\b) (?<old>[A-Za-z]+(?:-[A-Za-z]+)?(?:\.[A-Za-z]{2})?/[0-9]{7,})"#;
        Regex::new(pattern).expect("the pattern is valid")
    });
    // Every id has four digits in a row; most text has none, and never pays for compiling the pattern.
    if !text.as_bytes().windows(4).any(|run| run.iter().all(u8::is_ascii_digit)) {
        return Vec::new();
    }
    let mut seen = HashSet::new();
    MENTION
        .captures_iter(text)
        .filter_map(|found| match (found.name("doi"), found.name("old")) {
            (Some(doi), _) => doi_in_prose(doi.as_str(), found.name("link").map(|link| link.as_str())),
            (_, Some(old)) => arxiv_id(old.as_str()).filter(|id| has_known_archive(id)).map(RegistryId::Arxiv),
            _ => arxiv_id(found.name("new")?.as_str()).map(RegistryId::Arxiv),
        })
        .filter(|id| seen.insert(id.clone()))
        .collect()
}

/// Normalises an arXiv id that may carry a version or, as in `math.GT/0309136`, a subject class.
pub fn arxiv_id(written: &str) -> Option<String> {
    let written = written.to_ascii_lowercase();
    let bare = written.rsplit_once('v').filter(|(_, version)| all_digits(version)).map_or(&*written, |(id, _)| id);
    let id = match bare.split_once('/') {
        Some((archive, number)) => format!("{}/{number}", archive.split('.').next()?),
        None => bare.to_owned(),
    };
    is_arxiv_id(&id).then_some(id)
}

/// Percent-encodes all but the characters that mean nothing special in a URL's path or to a shell.
pub fn escape_path(id: &str) -> String {
    percent::encode(id, |c| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '.' | '_' | '/'))
}

fn doi_in_prose(written: &str, link: Option<&str>) -> Option<RegistryId> {
    let doi = up_to_stray_bracket(written);
    let doi = match link {
        None => doi.to_owned(),
        Some(link) if link.to_ascii_lowercase().ends_with("doi.org/") => unescape(doi.split(['?', '#']).next()?)?,
        // Publishers append `/full`, `.pdf` or `v2`, and a wrong guess would be reported as an invented DOI.
        Some(_) => return None,
    };
    let doi = doi.trim_end_matches(['.', ';', ':', '!', '?', '\'', '’', '*', '/']).to_ascii_lowercase();
    match doi.strip_prefix(ARXIV_DOI_PREFIX) {
        Some(id) => arxiv_id(id).map(RegistryId::Arxiv),
        None => is_doi(&doi).then_some(RegistryId::Doi(doi)),
    }
}

/// DOIs contain brackets, but a closing one that the DOI did not open belongs to the sentence.
fn up_to_stray_bracket(doi: &str) -> &str {
    let mut depth = 0_usize;
    for (at, c) in doi.char_indices() {
        match c {
            '(' | '[' | '{' | '<' => depth += 1,
            ')' | ']' | '}' | '>' if depth == 0 => return &doi[..at],
            ')' | ']' | '}' | '>' => depth -= 1,
            _ => {}
        }
    }
    doi
}

fn unescape(path: &str) -> Option<String> {
    let mut pieces = path.split('%');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        let (hex, rest) = piece.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(hex, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    String::from_utf8(bytes).ok()
}

fn is_arxiv_id(id: &str) -> bool {
    if let Some((archive, number)) = id.split_once('/') {
        return archive.split('-').all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_lowercase()))
            && number.len() == 7
            && all_digits(number)
            && matches!(year_month(&number[..4]), Some(9107.. | ..=703));
    }
    id.split_once('.').is_some_and(|(stamp, number)| {
        all_digits(number) && matches!((year_month(stamp), number.len()), (Some(704..=1412), 4) | (Some(1501..), 5))
    })
}

/// `YYMM` as a number, if the month exists.
fn year_month(stamp: &str) -> Option<u16> {
    stamp.parse().ok().filter(|number| stamp.len() == 4 && all_digits(stamp) && matches!(number % 100, 1..=12))
}

/// Tells an old-style id from a path such as `runs/0101001`.
fn has_known_archive(id: &str) -> bool {
    id.split_once('/').is_some_and(|(archive, _)| is_arxiv_archive(archive))
}

fn is_doi(id: &str) -> bool {
    let Some((registrant, suffix)) = id.strip_prefix("10.").and_then(|rest| rest.split_once('/')) else {
        return false;
    };
    id.len() <= LONGEST_DOI
        && registrant.split('.').all(all_digits)
        && !suffix.is_empty()
        && !suffix.contains(|c: char| c.is_whitespace() || c.is_control() || c.is_ascii_uppercase())
        // A server would resolve these, and answer for another DOI.
        && !suffix.split('/').any(|segment| matches!(segment, "." | ".."))
}
