//! Whether two records are of one paper. Databases differ in spelling, so it is the place in print that tells an
//! article from its erratum, its conference abstract and the next part of its series.

use std::fmt;

use super::{
    Agreement, Cited,
    authors::{Overlap, family_name, overlap},
    fold::title_words,
    title::{without_notice, without_tags},
    venue,
};

/// Titles are compared by no more letters than this.
const COMPARED_LETTERS: usize = 250;
/// A title with fewer letters, such as "Editorial", says little by itself.
const TELLING_LETTERS: usize = 25;
const NOTICES: [&str; 16] = [
    "addendum",
    "comment",
    "commentary",
    "comments",
    "correction",
    "corrections",
    "corrigendum",
    "errata",
    "erratum",
    "letter",
    "re",
    "rejoinder",
    "reply",
    "response",
    "retraction",
    "protocol",
];
const NUMERALS: [&str; 9] = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];

/// A record as it is compared.
#[derive(Debug, Default)]
pub struct Twin {
    letters: String,
    /// The numbers in its title, and the words that make it a notice about another paper.
    numbers: Vec<u64>,
    notices: Vec<&'static str>,
    authors: Vec<String>,
    first_author: String,
    year: Option<u64>,
    venue: String,
    volume: Option<u64>,
    issue: Option<u64>,
    pages: Option<(u64, u64)>,
    /// `None` where nothing says.
    is_abstract: Option<bool>,
    pmid: Option<u64>,
    is_preprint: bool,
}

/// What two records of one paper share.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Evidence(Vec<&'static str>);

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join(", "))
    }
}

fn numbers(text: &str) -> impl Iterator<Item = u64> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok())
}

/// `None` if either is unknown.
fn agree<T>(one: Option<T>, other: Option<T>, test: impl FnOnce(T, T) -> bool) -> Option<bool> {
    Some(test(one?, other?))
}

impl Twin {
    /// `field` gives the record's other fields as text.
    pub fn of(cited: &Cited, field: impl Fn(&str) -> String) -> Self {
        let title = without_tags(without_notice(&cited.title[..cited.title.floor_char_boundary(COMPARED_LETTERS * 4)]));
        let words = title_words(title);
        let numeral =
            |word: &String| (1..).zip(NUMERALS).find(|(_, numeral)| numeral == word).map(|(number, _)| number);
        let mut in_title = Vec::from_iter(words.iter().flat_map(|word| numeral(word).into_iter().chain(numbers(word))));
        in_title.sort_unstable();
        let ends = words.iter().take(3).chain(words.iter().rev().take(3));
        let [id, pages, kind] = ["paper_id", "pages", "publication_type"].map(|name| field(name).to_lowercase());
        let pair = Vec::from_iter(numbers(&pages).take(2));
        let is_meeting = ["conference abstract", "meeting abstract"].iter().any(|word| kind.contains(word));
        Self {
            letters: words.concat().chars().take(COMPARED_LETTERS).collect(),
            numbers: in_title,
            notices: NOTICES.into_iter().filter(|notice| ends.clone().any(|word| word == notice)).collect(),
            authors: cited.authors.iter().take(10).map(|name| name.to_string()).collect(),
            first_author: cited.authors.first().and_then(|name| family_name(name)).unwrap_or_default(),
            year: cited.date.and_then(|date| numbers(date).next()),
            venue: cited.venue.into(),
            volume: numbers(&field("volume")).next(),
            issue: numbers(&field("issue")).next(),
            pages: pair.first().map(|&first| (first, pair.get(1).map_or(first, |&last| whole_page(first, last)))),
            is_abstract: (is_meeting || kind.contains("article")).then_some(is_meeting),
            pmid: numbers(id.strip_prefix("pmid:").unwrap_or(&field("pmid"))).next(),
            is_preprint: id.starts_with("arxiv:"),
        }
    }

    /// Only records that share one of these are compared.
    pub fn blocks(&self) -> Vec<String> {
        let letters = Vec::from_iter(self.letters.chars());
        let stretch = letters.len().min(20);
        let (author, place) = (Some(&self.first_author).filter(|name| !name.is_empty()), self.volume.zip(self.pages));
        let blocks = [
            (stretch > 0).then(|| String::from_iter(&letters[..stretch])),
            (stretch > 0).then(|| String::from_iter(&letters[letters.len() - stretch..])),
            place.map(|(volume, (page, _))| format!("{volume}:{page}")),
            author.zip(self.year).map(|(author, year)| format!("{author} {year}")),
            self.pmid.map(|pmid| format!("#{pmid}")),
        ];
        blocks.into_iter().flatten().collect()
    }

    /// Sorted by this, likely twins are neighbours.
    pub fn order(&self) -> impl Ord {
        (&self.letters, &self.first_author, self.year)
    }

    /// From 0 to 1. A title that stops short counts as nearly the same.
    fn likeness(&self, other: &Self) -> f64 {
        let mut both = [&self.letters, &other.letters];
        both.sort_by_key(|letters| letters.len());
        let [short, long] = both;
        match () {
            () if short.is_empty() => 0.0,
            () if short == long => 1.0,
            () if short.len() >= TELLING_LETTERS && long.contains(short.as_str()) => 0.9,
            () => strsim::sorensen_dice(short, long),
        }
    }

    /// Whether it lies on pages after all of the other's.
    fn follows(&self, other: &Self) -> bool {
        self.pages.zip(other.pages).is_some_and(|(own, theirs)| theirs.0 < theirs.1 && own.0 > theirs.1)
    }

    pub fn is(&self, other: &Self) -> Option<Evidence> {
        let pmid = agree(self.pmid, other.pmid, |a, b| a == b);
        if let Some(is_same) = pmid {
            return is_same.then(|| Evidence(vec!["same PMID"]));
        }
        let is_published = self.is_preprint != other.is_preprint;
        let apart = self.year.zip(other.year).map(|(a, b)| a.abs_diff(b));
        let volume = agree(self.volume, other.volume, |a, b| a == b);
        let page = agree(self.pages, other.pages, |a, b| a.0 == b.0 || (a.1 == b.1 && a.0 != a.1 && b.0 != b.1));
        let is_placed = volume == Some(true) && page == Some(true);
        let is_misplaced =
            (volume == Some(false) && page != Some(true)) || (page == Some(false) && volume != Some(true));
        if is_misplaced || (!is_placed && apart > Some(if is_published { 3 } else { 1 })) {
            return None;
        }
        let is_same_author = !self.first_author.is_empty() && self.first_author == other.first_author;
        if !is_placed && self.letters.len().abs_diff(other.letters.len()) > COMPARED_LETTERS / 2 {
            return None;
        }
        let title = self.likeness(other);
        if title < if is_placed && is_same_author { 0.0 } else { 0.8 } {
            return None;
        }
        let authors = match overlap(&Vec::from_iter(self.authors.iter().map(String::as_str)), &other.authors) {
            Overlap::Unknown => None,
            overlap => Some(overlap != Overlap::None || is_same_author),
        };
        let venue = match venue::compare(&self.venue, [&other.venue].into_iter()) {
            _ if self.venue.is_empty() || other.venue.is_empty() || is_published => None,
            Agreement::Agrees => Some(true),
            agreement => (agreement == Agreement::Differs).then_some(false),
        };
        let has_same_span = self.pages == other.pages && self.pages.is_some_and(|(first, last)| last > first + 1);
        let is_sibling = self.numbers != other.numbers || self.notices != other.notices;
        let is_telling = self.letters.len().min(other.letters.len()) >= TELLING_LETTERS;
        let is_twin = match () {
            // Abstracts share their page, but only one paper has these several pages.
            () if is_placed && has_same_span => {
                title >= 0.8 || authors == Some(true) && (title >= 0.5 || venue == Some(true))
            }
            () if is_placed && is_sibling => {
                title >= 0.9
                    && is_same_author
                    && self.notices == other.notices
                    && (self.numbers.is_empty() || other.numbers.is_empty())
            }
            () if is_placed => {
                title >= if is_same_author { 0.8 } else { 0.9 } && (authors != Some(false) || is_telling)
            }
            () if is_sibling
                || authors == Some(false)
                || agree(self.is_abstract, other.is_abstract, |a, b| a != b) == Some(true) =>
            {
                false
            }
            // Databases garble pages. But an erratum is one later page, and a column comes back in the next issue.
            () if page == Some(false) => {
                title >= 0.95
                    && is_telling
                    && is_same_author
                    && venue == Some(true)
                    && apart == Some(0)
                    && agree(self.issue, other.issue, |a, b| a == b)
                        .unwrap_or_else(|| !self.follows(other) && !other.follows(self))
            }
            () if venue == Some(false) && page != Some(true) && volume != Some(true) => false,
            () => {
                title >= if authors.is_some() && (volume.or(page).is_some() || venue.is_some()) { 0.9 } else { 0.97 }
                    && (is_telling || is_same_author && venue == Some(true))
            }
        };
        let shared = [
            (title == 1.0, "same title"),
            ((0.5..1.0).contains(&title), "similar title"),
            (authors == Some(true), "authors"),
            (apart == Some(0), "year"),
            (venue == Some(true), "venue"),
            (volume == Some(true), "volume"),
            (page == Some(true), "pages"),
        ];
        is_twin.then(|| Evidence(shared.into_iter().filter_map(|(holds, what)| holds.then_some(what)).collect()))
    }
}

/// 155 for the `55` of `149-55`.
fn whole_page(first: u64, last: u64) -> u64 {
    let scale = 10_u64.saturating_pow(last.checked_ilog10().unwrap_or(0) + 1);
    if last < first { (first - first % scale).saturating_add(last) } else { last }
}
