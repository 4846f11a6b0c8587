//! A card: one scientific principle, hypothesis or recipe.

use std::{collections::BTreeSet, sync::Arc};

use serde_json::Value;

use super::{items, text, texts};
use crate::{
    document::Pointer,
    external::citation::{RegistryId, mentions},
    named::{Named, named_enum},
};

named_enum! {
    pub enum Tier {
        None = "none",
        Bronze = "bronze",
        Silver = "silver",
        Gold = "gold",
    }
}

named_enum! {
    pub enum CardKind {
        Principle = "principle",
        Ops = "ops",
        Hypothesis = "hypothesis",
        Unidentified = "unidentified",
    }
}

/// What a card says about numerical bounds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Envelope {
    Given,
    /// With the index of the limit that says why.
    Declined(usize),
    Silent,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Card {
    pub name: Arc<str>,
    pub kind: Option<CardKind>,
    pub tier: Tier,
    pub envelope: Envelope,
    pub has_reference: bool,
    /// Whether someone who is neither author nor curator is credited as reviewer.
    pub independently_reviewed: bool,
    /// The other cards that it names.
    pub links: Vec<(Pointer, String)>,
    /// Registry ids in its references, by the reference's index.
    pub cited: Vec<(usize, RegistryId)>,
}

impl Card {
    pub fn of(value: &Value) -> Self {
        let people = items(&value["metadata"]["authors"]);
        let references = || texts(&value["references"]);
        Self {
            name: text(value, "name").into(),
            kind: CardKind::named(text(value, "kind")),
            tier: Tier::named(text(&value["metadata"], "tier")).unwrap_or(Tier::None),
            envelope: envelope(value),
            has_reference: references().any(|(_, reference)| !reference.trim().is_empty()),
            independently_reviewed: people
                .iter()
                .any(|person| text(person, "role") == "reviewer" && !is_maker(value, text(person, "name"))),
            links: links(value),
            cited: references()
                .flat_map(|(index, text)| mentions(text).into_iter().map(move |id| (index, id)))
                .collect(),
        }
    }
}

/// "Cedar, Cleo" is "Cleo Cedar".
pub fn same_name(one: &str, other: &str) -> bool {
    let words = |name: &str| {
        let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words.map(str::to_lowercase).collect::<BTreeSet<_>>()
    };
    words(one) == words(other)
}

/// Whether the card credits `name` as its author or curator. No role means author.
pub fn is_maker(card: &Value, name: &str) -> bool {
    items(&card["metadata"]["authors"]).iter().any(|person| {
        matches!(text(person, "role"), "" | "author" | "curator") && same_name(text(person, "name"), name)
    })
}

/// Each convention and limit: what no machine checks, and a reviewer ticks.
pub fn checklist(card: &Value) -> Vec<String> {
    let stated = ["conventions", "expectedLimits", "validation"].into_iter().flat_map(|field| texts(&card[field]));
    let limits = items(&card["checks"]["limits"]).iter().map(|limit| (limit, "regime", "expectedReducesTo"));
    let laws = items(&card["checks"]["conservationLaws"]).iter().map(|law| (law, "law", "statement"));
    let checks =
        limits.chain(laws).map(|(check, name, claim)| format!("{}: {}", text(check, name), text(check, claim)));
    stated.map(|(_, item)| item.to_owned()).chain(checks).collect()
}

fn envelope(card: &Value) -> Envelope {
    if card["validationEnvelopes"].as_object().is_some_and(|envelopes| !envelopes.is_empty()) {
        return Envelope::Given;
    }
    texts(&card["expectedLimits"])
        .find(|(_, limit)| limit.to_lowercase().contains("no validation envelope"))
        .map_or(Envelope::Silent, |(index, _)| Envelope::Declined(index))
}

fn links(card: &Value) -> Vec<(Pointer, String)> {
    let checks = Pointer::from("checks");
    let mut fields = Vec::new();
    if card.get("derivedFrom").is_some() {
        fields.push(Pointer::from("derivedFrom").key("cardId"));
    }
    for (name, ids) in card["checks"]["referenceCorpus"].as_object().into_iter().flatten() {
        fields.extend(texts(ids).map(|(index, _)| checks.key("referenceCorpus").key(name).index(index)));
    }
    let limits = 0..items(&card["checks"]["limits"]).len();
    fields.extend(limits.map(|index| checks.key("limits").index(index).key("target").key("cardId")));
    fields.into_iter().filter_map(|field| field.get(card)?.as_str().map(|id| (field, id.to_owned()))).collect()
}
