//! An exact term of a query, such as `confidence:>=0.9`.

use std::cmp::Ordering;

use xxhash_rust::xxh3::xxh3_64;

use super::facets::{Field, shortened};
use crate::{
    base::{Kind, Named},
    citation::PaperId,
    finding::Severity,
    record::bill::BillId,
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
    field: String,
    /// The orders of a field's value against `value` that match. Empty for plain equality.
    accepts: &'static [Ordering],
    value: String,
    /// The stored field that it asks about, and `value` as that would hold it.
    facet: (Field, String),
    pub negated: bool,
}

impl Term {
    pub fn tells_of_metadata(&self) -> bool {
        let field = if self.field == "has" { &self.value } else { &self.field };
        matches!(field.as_str(), "state" | "standing" | "tier" | "rule" | "findings" | "reviewer")
            || field.starts_with("metadata")
    }

    pub fn new(field: &str, value: &str, negated: bool) -> Self {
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
        let value = normal.unwrap_or_else(|| value.to_owned());
        let stored = match (field, value.as_str()) {
            ("has", "receipts" | "receipt") => "review_receipts",
            ("has", field) | (field, _) => field,
        };
        let facet = (Field::named(stored), shortened(&value).into());
        Self { field: field.to_owned(), accepts, value, facet, negated }
    }

    pub fn holds(&self, snapshot: &Snapshot, record: &Record, starred: &[BillId]) -> bool {
        let paper = record.paper();
        let optional = |value: Option<&str>| self.matches(value.unwrap_or("null"));
        let contains = |text: &str| text.to_lowercase().contains(&self.value.to_lowercase());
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
            ("confidence", Some(paper)) => {
                optional(paper.confidence.map(|confidence| confidence.to_string()).as_deref())
            }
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
            if self.value == "me" {
                snapshot.project().me().is(who)
            } else {
                who.to_lowercase().contains(&self.value.to_lowercase())
            }
        };
        snapshot.probe(&record.key).decisions(&record.key).iter().any(|line| is_named(&line.who))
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
        let by_number = || value.parse::<f64>().ok()?.partial_cmp(&self.value.parse().ok()?);
        if self.accepts.is_empty() {
            let is_none = value == "null" && self.value == "none";
            return is_none || value.eq_ignore_ascii_case(&self.value) || by_number() == Some(Ordering::Equal);
        }
        // Dates, times and versions are ordered part by part, and a time by its own zone's clock.
        let parts = |text: &str| {
            let parts = text.split(['Z', '+']).next()?.split(['-', '.', 'T', ':']);
            parts.map(|part| part.parse().ok()).collect::<Option<Vec<u64>>>()
        };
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

/// `2/3` is the second of three parts.
pub fn part(value: &str) -> Option<(u64, u64)> {
    let (number, of) = value.split_once('/')?;
    Some((number.parse().ok()?, of.parse().ok()?)).filter(|(number, of)| (1..=*of).contains(number))
}
