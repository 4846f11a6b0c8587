//! An exact term of a query, such as `confidence:>=0.9`.

use std::cmp::Ordering;

use jiff::civil::Date;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    facets::{Field, shortened},
    time,
};
use crate::{
    base::{Kind, Named, search::fold},
    citation::{PaperId, searchable},
    document,
    finding::Severity,
    record::{bill::BillId, items},
    rules::Record,
    snapshot::Snapshot,
};

/// What `has:` takes besides a field.
pub const HAD: [&str; 10] = [
    "errors",
    "error",
    "warnings",
    "warning",
    "findings",
    "disagreement",
    "disagreements",
    "rebuttals",
    "receipts",
    "receipt",
];

#[derive(Debug)]
pub struct Term {
    pub field: String,
    /// The value as it was typed, with its sign.
    pub written: String,
    /// The orders of a field's value against `value` that match. Empty for plain equality.
    accepts: &'static [Ordering],
    value: String,
    /// The stored field that it asks about, and `value` as that would hold it.
    facet: (Field, String),
    /// `value` as a part of a text, as a number, and as a date or a version.
    words: String,
    number: Option<f64>,
    parts: Option<Vec<u64>>,
}

impl Term {
    pub fn tells_of_metadata(&self) -> bool {
        let field = if self.field == "has" { &self.value } else { &self.field };
        matches!(field.as_str(), "state" | "standing" | "tier" | "rule" | "findings" | "reviewer" | "author" | "reason")
            || field.starts_with("metadata")
    }

    /// What it looks for in a text.
    pub fn words(&self) -> Option<&str> {
        matches!(&*self.field, "title" | "text" | "author" | "name" | "statement" | "docstring").then_some(&self.words)
    }

    pub fn is_blank(&self) -> bool {
        self.value.trim().is_empty()
    }

    pub fn new(field: &str, written: &str) -> Self {
        use Ordering::{Equal, Greater, Less};
        let signs: [(&str, &[Ordering]); 5] =
            [(">=", &[Greater, Equal]), ("<=", &[Less, Equal]), (">", &[Greater]), ("<", &[Less]), ("=", &[])];
        let (accepts, value) = signs
            .iter()
            .find_map(|(sign, accepts)| Some((*accepts, written.strip_prefix(sign)?)))
            .unwrap_or((&[], written));
        let normal = match field {
            "bill" => BillId::parse(value).map(|bill| bill.to_string()),
            "paper_id" => PaperId::parse(value).ok().map(|id| id.to_string()),
            _ => time::in_utc(value),
        };
        // A date that is still being typed counts as far as it goes.
        let typed = ["-", "-0"].iter().find_map(|open| value.strip_suffix(open)).filter(|_| !accepts.is_empty());
        let value = normal.unwrap_or_else(|| typed.unwrap_or(value).to_owned());
        let stored = match (field, value.as_str()) {
            ("has", "receipts" | "receipt") => "review_receipts",
            ("has", field) | (field, _) => field,
        };
        let facet = (Field::named(stored), shortened(&value).into());
        Self {
            field: field.to_owned(),
            written: written.to_owned(),
            accepts,
            words: searchable(&value),
            number: value.parse().ok(),
            parts: parts(&value),
            value,
            facet,
        }
    }

    pub fn holds(&self, snapshot: &Snapshot, record: &Record, starred: &[BillId]) -> bool {
        let paper = record.paper();
        let optional = |value: Option<&str>| self.matches(value.unwrap_or("null"));
        let contains = |text: &str| searchable(text).contains(&self.words);
        match (self.field.as_str(), paper.map(|facts| &facts.paper)) {
            ("state", _) => self.matches(snapshot.state(record)),
            ("tier", _) if record.key.kind == Kind::Cards => self.matches(snapshot.state(record)),
            ("standing", None) => self.matches(record.standing.as_str()),
            ("id", _) => {
                self.matches(&record.key.id)
                    || PaperId::parse(&self.value).is_ok_and(|id| *id.as_str() == *record.key.id)
            }
            ("title", _) => contains(&record.title),
            ("path", _) => contains(record.home.path.as_str()),
            ("rule", _) => record.flags.iter().any(|flag| flag.fault.rule.as_str().starts_with(&self.value)),
            ("has", _) => self.is_had_by(snapshot, record),
            ("name" | "statement" | "docstring", _) if record.key.kind == Kind::Theorems => {
                contains(snapshot.corpus().stored(&record.home).fields()[&*self.field].text())
            }
            ("claims", _) if record.key.kind == Kind::Theorems => {
                snapshot.citers(record).any(|claim| self.matches(&claim.id))
            }
            ("starred", _) => {
                let bill = paper.map_or(record.home.bill().map(|bill| bill.id), |facts| facts.paper.bill);
                self.matches(if bill.is_some_and(|bill| starred.contains(&bill)) { "true" } else { "false" })
            }
            ("citation", Some(_)) => paper.is_some_and(|facts| self.matches(facts.citation.as_str())),
            ("differs", Some(_)) => {
                paper.is_some_and(|facts| facts.differs.iter().any(|field| self.matches(field.as_str())))
            }
            ("retracted", Some(_)) => {
                paper.is_some_and(|facts| self.matches(if facts.is_retracted { "true" } else { "false" }))
            }
            ("votes", Some(_)) => paper.is_some_and(|facts| self.matches(facts.votes.as_str())),
            ("part", _) => {
                part(&self.value).is_some_and(|(number, of)| xxh3_64(record.key.id.as_bytes()) % of + 1 == number)
            }
            ("text", _) if text(snapshot, record).contains(&self.words) => true,
            ("author", _) if self.is_written_by(snapshot, record) => true,
            ("reason", _) if reasons(snapshot, record).any(contains) => true,
            ("reviewer", _) if self.is_decided_by(snapshot, record) => true,
            ("sweep", Some(_)) => {
                snapshot.dossier(&record.key, |dossier| {
                    dossier.sightings.iter().any(|seen| contains(seen.entry.path.as_str()))
                }) == Some(true)
            }
            ("verdict", Some(paper)) => optional(paper.verdict.as_ref().map(|verdict| verdict.as_str())),
            ("bill", Some(paper)) => optional(paper.bill.map(|bill| bill.to_string()).as_deref()),
            ("meta_cost", Some(paper)) => optional(paper.meta_cost.as_deref()),
            ("date", Some(paper)) => optional(paper.date.as_deref()),
            ("year", Some(paper)) if let Some(year) = paper.date.as_deref().and_then(|date| date.get(..4)) => {
                self.matches(year)
            }
            ("confidence", Some(paper)) => match paper.confidence.zip(self.number) {
                Some((own, wanted)) => self.admits(own.partial_cmp(&wanted)),
                None => paper.confidence.is_none() && optional(None),
            },
            _ => {
                let (field, short) = &self.facet;
                field
                    .values(snapshot, record)
                    .any(|value| self.matches(value) || (self.accepts.is_empty() && value == short))
            }
        }
    }

    fn is_decided_by(&self, snapshot: &Snapshot, record: &Record) -> bool {
        let is_named = |who: &str| {
            if self.value == "me" { snapshot.project().me().is(who) } else { searchable(who).contains(&self.words) }
        };
        snapshot.probe(&record.key).decisions(&record.key).iter().any(|line| is_named(&line.who))
    }

    /// The parts of a name may stand in any order.
    fn is_written_by(&self, snapshot: &Snapshot, record: &Record) -> bool {
        let is_named = |name: &str| {
            let name = searchable(name);
            self.words.split([' ', ',']).all(|part| name.contains(part))
        };
        match record.paper() {
            Some(facts) => facts.paper.cited().authors.into_iter().any(is_named),
            None => items(&snapshot.fields(record)["metadata"]["authors"])
                .iter()
                .filter_map(|it| it["name"].as_str())
                .any(is_named),
        }
    }

    fn is_had_by(&self, snapshot: &Snapshot, record: &Record) -> bool {
        match self.value.as_str() {
            "errors" | "error" => record.count(Severity::Error) > 0,
            "warnings" | "warning" => record.count(Severity::Warning) > 0,
            "findings" => !record.flags.is_empty(),
            "claims" if record.key.kind == Kind::Theorems => snapshot.citers(record).next().is_some(),
            "disagreement" | "disagreements" => record.paper().is_some_and(|paper| paper.disagreement),
            "differs" => record.paper().is_some_and(|facts| !facts.differs.is_empty()),
            "retracted" => record.paper().is_some_and(|facts| facts.is_retracted),
            "rebuttals" => record.paper().is_some_and(|facts| !facts.paper.rebuttals.is_empty()),
            _ => self.facet.0.is_set(snapshot, record),
        }
    }

    fn matches(&self, value: &str) -> bool {
        let by_number = || self.number.and_then(|wanted| value.parse::<f64>().ok()?.partial_cmp(&wanted));
        // Dates, times and versions are ordered part by part, as far as both go.
        let by_parts = |least: usize| {
            let (wanted, own) = (self.parts.as_ref()?, parts(value).filter(|own| own.len() >= least)?);
            Some(own.iter().zip(wanted).map(|(a, b)| a.cmp(b)).fold(Ordering::Equal, Ordering::then))
        };
        if self.accepts.is_empty() {
            let is_none = value == "null" && self.value == "none";
            let is_folded = || !(value.is_ascii() && self.value.is_ascii()) && fold(value) == fold(&self.value);
            // A month or a day holds all its moments.
            let is_within = || match self.parts.as_deref() {
                Some(day @ ([1000..=9999, 1..=12] | [1000..=9999, 1..=12, _])) => {
                    !self.value.contains('.') && self.admits(by_parts(day.len()))
                }
                _ => false,
            };
            return is_none
                || value.eq_ignore_ascii_case(&self.value)
                || is_folded()
                || self.admits(by_number())
                || is_within();
        }
        self.admits(by_number().or_else(|| by_parts(0)))
    }

    /// Whether it asks for more or less than something that has no order.
    pub fn cannot_compare(&self) -> bool {
        let has_order = match self.parts.as_deref() {
            Some([year @ 1000..=9999, month, rest @ ..]) if !self.value.contains('.') => {
                let [month, day] = [month, rest.first().unwrap_or(&1)].map(|&part| part.try_into().unwrap_or(0));
                Date::new(*year as i16, month, day).is_ok()
            }
            parts => parts.is_some() || self.number.is_some() || self.words().is_some(),
        };
        !has_order && !self.accepts.is_empty()
    }

    fn admits(&self, order: Option<Ordering>) -> bool {
        order.is_some_and(|order| self.accepts.contains(&order) || (self.accepts.is_empty() && order.is_eq()))
    }
}

/// The numbers in a date, a time or a version.
fn parts(text: &str) -> Option<Vec<u64>> {
    text.split(['Z', '+']).next()?.split(['-', '/', '.', 'T', ':']).map(|part| part.parse().ok()).collect()
}

/// `2/3` is the second of three parts.
pub fn part(value: &str) -> Option<(u64, u64)> {
    let (number, of) = value.split_once('/')?;
    Some((number.parse().ok()?, of.parse().ok()?)).filter(|(number, of)| (1..=*of).contains(number))
}

/// A record's prose as queries see it, a field to a line. It is made when first asked for.
fn text<'r>(snapshot: &Snapshot, record: &'r Record) -> &'r str {
    const PROSE: [&str; 9] = [
        "summary",
        "abstract",
        "notes",
        "proposal",
        "description",
        "rationale",
        "principles",
        "docstring",
        "statement",
    ];
    record.text.get_or_init(|| {
        let (mut fields, stored) = (snapshot.fields(record), snapshot.corpus().stored(&record.home));
        if let Some(text) = snapshot.dossier(&record.key, |it| it.abstract_text(&(&fields).into())).flatten() {
            fields["abstract"] = text.into();
        }
        let prose = PROSE
            .iter()
            .flat_map(|name| items(&fields[name]).iter().chain([&fields[name]]))
            .filter_map(|it| it.as_str());
        let body = record.home.is_note().then(|| document::body(stored.text()));
        let description = record.home.bill().map(|bill| &*bill.description);
        Vec::from_iter([&*record.title].into_iter().chain(prose).chain(body).chain(description).map(searchable))
            .join("\n")
            .into()
    })
}

/// Those of the decisions that stand. A ruling that was replaced says nothing of the record as it is.
fn reasons<'s>(snapshot: &'s Snapshot, record: &'s Record) -> impl Iterator<Item = &'s str> {
    let mut lines = snapshot.probe(&record.key).decisions(&record.key);
    lines.retain(|line| line.what.ruling().is_none() && line.what.vote().is_none());
    lines.into_iter().chain(snapshot.verdicts(record)).map(|line| line.why.as_str())
}
