//! Whether a citation describes the paper that its id leads to.

use super::{
    Work,
    authors::{self, Overlap},
    title::{self, Relation},
};

/// A main title shorter than this names a subject rather than a paper, unless the authors agree.
const DISTINCTIVE_WORDS: usize = 4;
/// A preprint, its revisions and the journal's issue are dated differently.
const MONTHS_OF_SLACK: u32 = 12;

/// What one citation says about a paper.
#[derive(Debug, Clone)]
pub struct Cited<'a> {
    pub title: &'a str,
    pub authors: Vec<&'a str>,
    pub date: Option<&'a str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    Same,
    /// For a person to judge; never a pass.
    NearMiss,
    Different,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Agreement {
    Agrees,
    Differs,
    /// One side does not say.
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Comparison {
    pub likeness: Likeness,
    pub title: Agreement,
    pub authors: Agreement,
    pub date: Agreement,
    pub has_no_author_in_common: bool,
}

/// A citation is the same paper only if the titles agree and nothing else differs.
pub fn compare(cited: &Cited, work: &Work) -> Comparison {
    let relation = title::relation(cited.title, &work.title);
    let overlap = authors::overlap(&cited.authors, &work.authors);
    let title = match relation {
        Relation::Equal | Relation::SubtitleDropped(_) => Agreement::Agrees,
        Relation::Close | Relation::Overlapping | Relation::Unrelated => Agreement::Differs,
        Relation::Unknown => Agreement::Unknown,
    };
    let authors = match overlap {
        Overlap::All => Agreement::Agrees,
        Overlap::Some | Overlap::None => Agreement::Differs,
        Overlap::Unknown => Agreement::Unknown,
    };
    let date = compare_dates(cited.date, work.date.as_deref());
    let likeness = match (relation, overlap) {
        (Relation::Unrelated, _) | (Relation::Overlapping, Overlap::None | Overlap::Unknown) => Likeness::Different,
        (Relation::Close, Overlap::None) => Likeness::Different,
        (Relation::SubtitleDropped(..DISTINCTIVE_WORDS), Overlap::Unknown) => Likeness::NearMiss,
        _ if title == Agreement::Agrees && ![authors, date].contains(&Agreement::Differs) => Likeness::Same,
        _ => Likeness::NearMiss,
    };
    Comparison { likeness, title, authors, date, has_no_author_in_common: overlap == Overlap::None }
}

fn compare_dates(cited: Option<&str>, registered: Option<&str>) -> Agreement {
    let apart = match (cited.and_then(year_and_month), registered.and_then(year_and_month)) {
        (Some((a, Some(a_month))), Some((b, Some(b_month)))) => (a * 12 + a_month).abs_diff(b * 12 + b_month),
        (Some((a, _)), Some((b, _))) => a.abs_diff(b) * 12,
        _ => return Agreement::Unknown,
    };
    if apart <= MONTHS_OF_SLACK { Agreement::Agrees } else { Agreement::Differs }
}

fn year_and_month(date: &str) -> Option<(u32, Option<u32>)> {
    let mut parts = date.trim().split('-');
    let year = parts.next().filter(|year| year.len() == 4)?.parse().ok()?;
    Some((year, parts.next().and_then(|month| month.parse().ok()).filter(|month| (1..=12).contains(month))))
}
