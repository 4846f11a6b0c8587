//! Queries: fuzzy words plus exact terms, the same on the command line and in the workbench.

use std::{borrow::Cow, cmp::Ordering, fmt::Write, sync::Arc};

use fuzzy_matcher::{FuzzyMatcher, skim::SkimMatcherV2};
use rayon::prelude::*;
use serde_json::Value;

use super::Snapshot;
use crate::{
    finding::Severity,
    key::Kind,
    named::{Named, named_enum},
    record::{
        bill::BillId,
        paper::{NOTE_ORDER, PaperId},
        plain,
        summary::PaperState,
    },
    rules::Record,
};

/// Only this much of a title is searched, and of a field compared, so a huge one costs no more than a long one.
const SEARCHED_BYTES: usize = 400;
const NEXT_FIELD: char = '\u{1f}';
const ITS_VALUE: char = '\u{1e}';

named_enum! {
    pub enum Order {
        /// Candidates for starred bills, then disagreements, then low confidence.
        Urgency = "urgency",
        Id = "id",
        Title = "title",
        State = "state",
        Confidence = "confidence",
        Date = "date",
        Domain = "domain",
    }
}

#[derive(Debug, Default)]
pub struct Query {
    words: Vec<Word>,
    terms: Vec<Term>,
}

#[derive(Debug)]
struct Word {
    text: String,
    negated: bool,
    /// The paper that it names, if it is a spelling of an id.
    paper: Option<PaperId>,
}

#[derive(Debug)]
struct Term {
    field: String,
    /// The orders of a field's value against `value` that match. Empty for plain equality.
    accepts: &'static [Ordering],
    value: String,
    negated: bool,
}

impl Query {
    /// The names that are fields for this kind without looking at any record.
    pub fn field_names(snapshot: &Snapshot, kind: Kind) -> Vec<String> {
        let own: &[&str] = match kind {
            Kind::Claims => &["status", "lean", "review_receipts", "sources", "notes"],
            Kind::Papers => &["citation", "sweep", "starred", "notes"],
            Kind::Bills => &["bill_number", "bill_name", "empty_space_candidate", "starred"],
            Kind::Cards => &["kind", "domain", "tier", "version", "name", "origin", "principles"],
            Kind::Audits => &["verdict", "reason_code", "reviewer_model", "review_independence"],
            _ => &["model", "schema"],
        };
        let mut names: Vec<_> =
            ["state", "has", "rule", "id", "title", "path"].iter().chain(own).map(|name| name.to_string()).collect();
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

    pub fn parse(text: &str, snapshot: &Snapshot, kind: Kind) -> Self {
        let known = Self::field_names(snapshot, kind);
        let is_field = |name: &str| match name.to_lowercase().as_str() {
            _ if known.iter().any(|known| known == name) => true,
            "" | "arxiv" | "doi" | "http" | "https" => false,
            _ => snapshot.list(kind).par_iter().any(|record| stored(snapshot, record, name).next().is_some()),
        };
        let mut query = Self::default();
        for token in tokens(text) {
            let (negated, token) =
                token.strip_prefix('-').filter(|rest| !rest.is_empty()).map_or((false, &*token), |rest| (true, rest));
            match token.split_once(':').filter(|(name, _)| is_field(name)) {
                Some((_, "")) => {}
                Some((field, value)) => query.terms.push(Term::new(field, value, negated)),
                None => {
                    let paper = PaperId::parse(token).ok().filter(|id| kind == Kind::Papers && id.as_str() != token);
                    query.words.push(Word { text: token.to_lowercase(), negated, paper });
                }
            }
        }
        query
    }

    /// The words to highlight.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().filter(|word| !word.negated).map(|word| word.text.as_str())
    }

    /// The matches in the given order, or the best first if there are words to match.
    pub fn select(&self, snapshot: &Snapshot, kind: Kind, order: Option<Order>) -> Vec<Arc<Record>> {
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

/// Splits at spaces outside double quotes, and drops the quotes.
fn tokens(text: &str) -> impl Iterator<Item = String> {
    let mut quoted = false;
    let splits = move |c: char| {
        quoted ^= c == '"';
        c.is_whitespace() && !quoted
    };
    text.split(splits).map(|token| token.replace('"', "")).filter(|token| !token.is_empty())
}

impl Term {
    fn new(field: &str, value: &str, negated: bool) -> Self {
        use Ordering::{Equal, Greater, Less};
        let signs: [(&str, &[Ordering]); 5] =
            [(">=", &[Greater, Equal]), ("<=", &[Less, Equal]), (">", &[Greater]), ("<", &[Less]), ("=", &[])];
        let (accepts, value) = signs
            .iter()
            .find_map(|(sign, accepts)| Some((*accepts, value.strip_prefix(sign)?)))
            .unwrap_or((&[], value));
        let normal = match field {
            "bill" => BillId::parse(value).map(|bill| bill.to_string()),
            "paper_id" => PaperId::parse(value).ok().map(|id| id.to_string()),
            _ => None,
        };
        Self { field: field.to_owned(), accepts, value: normal.unwrap_or_else(|| value.to_owned()), negated }
    }

    fn holds(&self, snapshot: &Snapshot, record: &Record, starred: &[BillId]) -> bool {
        let paper = record.paper();
        let optional = |value: Option<&str>| self.matches(value.unwrap_or("null"));
        let contains = |text: &str| text.to_lowercase().contains(&self.value.to_lowercase());
        match (self.field.as_str(), paper.map(|standing| &standing.paper)) {
            ("state", _) => self.matches(snapshot.state(record)),
            ("tier", _) if record.key.kind == Kind::Cards => self.matches(snapshot.state(record)),
            ("id", _) => {
                self.matches(&record.key.id)
                    || PaperId::parse(&self.value).is_ok_and(|id| *id.as_str() == *record.key.id)
            }
            ("title", _) => contains(&record.title),
            ("path", _) => contains(record.home.path.as_str()),
            ("rule", _) => record.flags.iter().any(|flag| flag.fault.rule.as_str().starts_with(&self.value)),
            ("has", _) => has(snapshot, record, &self.value),
            ("starred", _) => {
                let bill = paper.map_or(record.home.bill().map(|bill| bill.id), |standing| standing.paper.bill);
                self.matches(if bill.is_some_and(|bill| starred.contains(&bill)) { "true" } else { "false" })
            }
            ("citation", Some(_)) => paper.is_some_and(|standing| self.matches(standing.citation.as_str())),
            ("sweep", Some(_)) => {
                snapshot.dossier(&record.key, |dossier| {
                    dossier.sightings.iter().any(|seen| contains(seen.entry.path.as_str()))
                }) == Some(true)
            }
            ("verdict", Some(paper)) => optional(paper.verdict.as_ref().map(|verdict| verdict.as_str())),
            ("bill", Some(paper)) => optional(paper.bill.map(|bill| bill.to_string()).as_deref()),
            ("meta_cost", Some(paper)) => optional(paper.meta_cost.as_deref()),
            ("date", Some(paper)) => optional(paper.date.as_deref()),
            ("confidence", Some(paper)) => {
                optional(paper.confidence.map(|confidence| confidence.to_string()).as_deref())
            }
            (field, _) => stored(snapshot, record, field).any(|value| self.matches(value)),
        }
    }

    fn matches(&self, value: &str) -> bool {
        let by_number = || value.parse::<f64>().ok()?.partial_cmp(&self.value.parse().ok()?);
        if self.accepts.is_empty() {
            let is_none = value == "null" && self.value == "none";
            return is_none || value.eq_ignore_ascii_case(&self.value) || by_number() == Some(Ordering::Equal);
        }
        // Dates and versions are ordered part by part.
        let parts = |text: &str| text.split(['-', '.']).map(|part| part.parse().ok()).collect::<Option<Vec<u64>>>();
        let order = by_number().or_else(|| {
            Some(
                parts(value)?
                    .into_iter()
                    .zip(parts(&self.value)?)
                    .map(|(a, b)| a.cmp(&b))
                    .fold(Ordering::Equal, Ordering::then),
            )
        });
        order.is_some_and(|order| self.accepts.contains(&order))
    }
}

fn has(snapshot: &Snapshot, record: &Record, what: &str) -> bool {
    match what {
        "errors" | "error" => record.count(Severity::Error) > 0,
        "warnings" | "warning" => record.count(Severity::Warning) > 0,
        "findings" => !record.flags.is_empty(),
        "disagreement" | "disagreements" => record.paper().is_some_and(|paper| paper.disagreement),
        "rebuttals" => record.paper().is_some_and(|standing| !standing.paper.rebuttals.is_empty()),
        "receipts" | "receipt" => has(snapshot, record, "review_receipts"),
        field => stored(snapshot, record, field).any(|value| !matches!(value, "" | "null")),
    }
}

/// The values of a dotted field, each item of a list by itself.
fn stored<'r>(snapshot: &Snapshot, record: &'r Record, field: &str) -> impl Iterator<Item = &'r str> {
    fn flatten(name: &str, value: &Value, facets: &mut String) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| flatten(name, item, facets)),
            Value::Object(fields) => {
                for (key, value) in fields {
                    flatten(
                        &if name.is_empty() { Cow::from(key) } else { format!("{name}.{key}").into() },
                        value,
                        facets,
                    );
                }
            }
            // Prose is never asked for whole, so its start is enough to show that it is there.
            Value::String(text) if text.contains(' ') => {
                drop(write!(facets, "{NEXT_FIELD}{name}{ITS_VALUE}{}", &text[..text.floor_char_boundary(80)]))
            }
            scalar => drop(write!(facets, "{NEXT_FIELD}{name}{ITS_VALUE}{}", clipped(&plain(scalar)))),
        }
    }
    let facets = record.facets.get_or_init(|| {
        let mut facets = String::new();
        flatten("", &snapshot.fields(record), &mut facets);
        facets.into()
    });
    facets.split(NEXT_FIELD).filter_map(move |facet| facet.strip_prefix(field)?.strip_prefix(ITS_VALUE))
}

fn rank(snapshot: &Snapshot, record: &Record, order: Order, starred: &[BillId]) -> (i64, String) {
    let paper = record.paper();
    let confidence = paper
        .and_then(|standing| standing.paper.confidence)
        .map_or(0, |confidence| (confidence.clamp(0.0, 1.0) * 1e4) as i64);
    match (order, paper) {
        (Order::Urgency, Some(standing)) => {
            let is_starred = standing.paper.bill.is_some_and(|bill| starred.contains(&bill));
            let queue = match standing.state {
                PaperState::Pending => 0,
                PaperState::Deferred => 1,
                PaperState::Filed => 2,
                PaperState::Rejected | PaperState::Quarantined => 3,
            };
            let ranks = [queue, i64::from(!is_starred), i64::from(!standing.disagreement), confidence];
            (ranks.into_iter().fold(0, |total, rank| total << 14 | rank), String::new())
        }
        (Order::Urgency, None) => {
            (record.flags.iter().map(|flag| flag.fault.severity as i64).min().unwrap_or(i64::MAX), String::new())
        }
        (Order::Id, _) => (0, record.key.id.to_string()),
        (Order::Title, _) => (0, clipped(&record.title).to_lowercase()),
        (Order::State, _) => (0, snapshot.state(record).to_owned()),
        (Order::Confidence, _) => (-confidence, String::new()),
        (Order::Date, _) => {
            (0, paper.and_then(|standing| standing.paper.date.as_deref()).unwrap_or_default().to_owned())
        }
        (Order::Domain, _) => (0, record.home.path.folder().to_owned()),
    }
}
