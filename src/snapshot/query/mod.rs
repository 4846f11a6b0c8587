//! Queries: fuzzy words plus exact terms, the same on the command line and in the workbench.

mod facets;
mod mistakes;
mod order;
mod term;

use std::sync::Arc;

use facets::Field;
use fuzzy_matcher::{FuzzyMatcher, skim::SkimMatcherV2};
use order::rank;
use rayon::prelude::*;
use term::Term;

use self::mistakes::{field_mistake, value_mistake};
use super::Snapshot;
use crate::{
    base::{Error, Kind},
    citation::PaperId,
    record::paper::NOTE_ORDER,
    rules::Record,
};

pub use order::Order;

/// Only this much of a title is searched, so a huge one costs no more than a long one.
const SEARCHED_BYTES: usize = 400;

#[derive(Debug, Default)]
pub struct Query {
    words: Vec<Word>,
    terms: Vec<Term>,
    /// A field was named with no value, as while it is being typed. That term is left out.
    is_unfinished: bool,
    /// The first term that can mean nothing for this kind. With one, nothing matches.
    pub mistake: Option<Error>,
}

#[derive(Debug)]
struct Word {
    text: String,
    negated: bool,
    /// The paper that it names, if it is a spelling of an id.
    paper: Option<PaperId>,
}

impl Query {
    /// The names that are fields for this kind without looking at any record.
    pub fn field_names(snapshot: &Snapshot, kind: Kind) -> Vec<String> {
        let own: &[&str] = match kind {
            Kind::Claims => &["standing", "status", "lean", "review_receipts", "sources", "notes"],
            Kind::Papers => &["citation", "differs", "retracted", "votes", "sweep", "starred", "notes"],
            Kind::Bills => &["bill_number", "bill_name", "empty_space_candidate", "starred"],
            Kind::Cards => &["standing", "kind", "domain", "tier", "version", "name", "origin", "principles"],
            Kind::Theorems => &["name", "statement", "docstring", "trivial", "claims"],
            Kind::Audits => &["verdict", "reason_code", "reviewer_model", "review_independence"],
            _ => &["model", "schema"],
        };
        let mut names: Vec<_> = ["state", "has", "rule", "id", "title", "path", "part", "reviewer"]
            .iter()
            .chain(own)
            .map(|name| name.to_string())
            .collect();
        if kind == Kind::Papers {
            names.extend(
                NOTE_ORDER
                    .iter()
                    .map(|name| name.to_string())
                    .chain(snapshot.project().config.papers.fields.keys().cloned()),
            );
        }
        names.sort();
        names.dedup();
        names
    }

    /// Does now, on one thread, what the first query on a stored field would have to.
    pub fn prepare(snapshot: &Snapshot) {
        let records = Kind::LISTED.iter().flat_map(|kind| snapshot.list(*kind));
        records.for_each(|record| _ = facets::of(snapshot, record));
    }

    pub fn parse(text: &str, snapshot: &Snapshot, kind: Kind) -> Self {
        let known = Self::field_names(snapshot, kind);
        let is_field = |name: &str| match name.to_lowercase().as_str() {
            _ if known.iter().any(|known| known == name) => true,
            "" | "arxiv" | "doi" | "http" | "https" => false,
            _ => {
                let field = Field::named(name);
                snapshot.list(kind).par_iter().any(|record| field.values(snapshot, record).next().is_some())
            }
        };
        let mut query = Self::default();
        for (token, is_quoted) in tokens(text) {
            let (negated, token) =
                token.strip_prefix('-').filter(|rest| !rest.is_empty()).map_or((false, &*token), |rest| (true, rest));
            match token.split_once(':').filter(|(name, _)| is_field(name)) {
                Some((_, "")) => query.is_unfinished = true,
                Some((field, value)) => {
                    query.mistake = query.mistake.or_else(|| value_mistake(snapshot, kind, field, value, &known));
                    query.terms.push(Term::new(field, value, negated));
                }
                None => {
                    query.mistake =
                        query.mistake.or_else(|| field_mistake(snapshot, kind, token, &known).filter(|_| !is_quoted));
                    let paper = PaperId::parse(token).ok().filter(|id| kind == Kind::Papers && id.as_str() != token);
                    query.words.push(Word { text: token.to_lowercase(), negated, paper });
                }
            }
        }
        query
    }

    /// Whether it is empty or has a term with no value, and so matches more than was meant.
    pub fn is_incomplete(&self) -> bool {
        self.is_unfinished || (self.words.is_empty() && self.terms.is_empty())
    }

    /// Drops the terms that would give a card's metadata away. Returns whether there were any.
    pub fn blind(&mut self) -> bool {
        self.terms.extract_if(.., |term| term.tells_of_metadata()).count() > 0
    }

    /// The words to highlight.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().filter(|word| !word.negated).map(|word| word.text.as_str())
    }

    /// The matches in the given order, or the best first if there are words to match.
    pub fn select(&self, snapshot: &Snapshot, kind: Kind, order: Option<Order>) -> Vec<Arc<Record>> {
        if self.mistake.is_some() {
            return Vec::new();
        }
        if order == Some(Order::Relevance) && kind == Kind::Papers {
            snapshot.relevance();
        }
        let starred = snapshot.starred();
        let matcher = || (SkimMatcherV2::default().ignore_case(), String::new());
        let scored = snapshot.list(kind).par_iter().map_init(matcher, |(matcher, buffer), record| {
            let holds = |term: &Term| term.holds(snapshot, record, &starred) != term.negated;
            self.terms.iter().all(holds).then(|| Some((self.score(record, matcher, buffer)?, record)))?
        });
        let mut scored: Vec<_> = scored.flatten_iter().collect();
        if let Some(order) = order {
            scored.par_sort_by_cached_key(|(_, record)| rank(snapshot, record, order, &starred));
        }
        scored.par_sort_by_key(|(score, _)| -score);
        scored.into_iter().map(|(_, record)| Arc::clone(record)).collect()
    }

    fn score(&self, record: &Record, matcher: &SkimMatcherV2, text: &mut String) -> Option<i64> {
        /// Above any fuzzy score: what holds the word itself comes first, and needs no costly alignment.
        const EXACT: i64 = 1 << 20;
        if self.words.is_empty() {
            return Some(0);
        }
        text.clear();
        text.extend([&*record.key.id, " ", clipped(&record.title)]);
        if text.is_ascii() {
            text.make_ascii_lowercase();
        } else {
            *text = text.to_lowercase();
        }
        self.words.iter().try_fold(0, |total, word| {
            let is_named =
                word.text == *record.key.id || word.paper.as_ref().is_some_and(|id| *id.as_str() == *record.key.id);
            let score = match (word.negated, is_named || text.contains(&word.text)) {
                (true, found) => (!found).then_some(0)?,
                (false, true) => EXACT << u8::from(is_named),
                (false, false) => matcher.fuzzy_match(close_run(text, &word.text)?, &word.text)?,
            };
            Some(total + score)
        })
    }
}

/// The first stretch of `text` that holds the word's letters in order and is not much longer than the word.
/// Letters strewn over a whole title match nearly anything, and `--where` acts on whatever matches.
fn close_run<'t>(text: &'t str, word: &str) -> Option<&'t str> {
    let longest = word.len() * 3 + 4;
    text.match_indices(word.chars().next()?).find_map(|(start, _)| {
        let mut rest = text[start..].char_indices().take(longest);
        let end = word
            .chars()
            .try_fold(0, |_, wanted| rest.find(|(_, found)| *found == wanted).map(|(at, _)| at + wanted.len_utf8()))?;
        Some(&text[start..start + end])
    })
}

fn clipped(text: &str) -> &str {
    &text[..text.floor_char_boundary(SEARCHED_BYTES)]
}

/// Splits at spaces outside double quotes and drops the quotes, saying of each token whether it opened with one.
fn tokens(text: &str) -> impl Iterator<Item = (String, bool)> {
    let mut quoted = false;
    let splits = move |c: char| {
        quoted ^= c == '"';
        c.is_whitespace() && !quoted
    };
    text.split(splits)
        .map(|token| (token.replace('"', ""), token.trim_start_matches('-').starts_with('"')))
        .filter(|(token, _)| !token.is_empty())
}
