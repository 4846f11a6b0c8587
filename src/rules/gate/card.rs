//! What a tier demands of a card, and what a hypothesis must show to become a principle.

use super::{Gate, GateInput, Outcome};
use crate::{
    base::{Help, Remedy, count},
    finding::Rule,
    math::{DimensionOutcome, dimension_checks},
    project::config::Criterion,
    record::card::{Card, CardKind, Tier, checklist, is_maker},
    rules::{Probe, Record, card},
};

impl Gate {
    pub(super) fn tier(&mut self, probe: &Probe, record: &Record, card: &Card, tier: Tier, input: &GateInput) {
        let policy = &probe.config().cards;
        let fields = probe.corpus().fields(&record.home);
        for &criterion in policy.criteria(tier) {
            let unless_met = |why: &str| {
                if card::meets(probe, card, criterion, false) { Ok(String::new()) } else { Err(why.to_owned()) }
            };
            match criterion {
                Criterion::NoErrors => self.no_errors(record.errors()),
                Criterion::Reference => self.require("has a reference", unless_met("add one to `references`")),
                Criterion::Envelope if card.kind != Some(CardKind::Principle) => {}
                Criterion::Envelope => self.require(
                    "has an envelope, or declines one",
                    unless_met("add `validationEnvelopes`, or a limit that says \"no validation envelope\" and why"),
                ),
                Criterion::IndependentReviewer => {
                    let name = input.reviewer;
                    let own = format!(
                        "{name} is its author or curator; a sole curator can set `cards.sole_curator = true` in referee.toml"
                    );
                    self.require(
                        "independent reviewer",
                        if policy.sole_curator || !is_maker(&(&fields).into(), name) {
                            Ok(name.into())
                        } else {
                            Err(own)
                        },
                    );
                }
                Criterion::Ticked => {
                    let (label, items) = ("each convention and limit ticked", checklist(&fields));
                    match input.ticked {
                        _ if items.is_empty() => {}
                        None => self.add(Outcome::Later, label, count(items.len(), "item")),
                        Some(false) => self.add(
                            Outcome::Failed,
                            label,
                            Help::with("read and tick them", Remedy::Tick(tier.to_string().into())),
                        ),
                        Some(true) => items.into_iter().for_each(|item| self.add(Outcome::Confirm, "ticked", item)),
                    }
                }
            }
        }
    }

    /// A principle keeps no `checks`, so they are run on the hypothesis as it was.
    pub fn hypothesis(&mut self, hypothesis: &Record, fields: &serde_json::Value) {
        for check in dimension_checks(&fields.into()) {
            match check.outcome {
                DimensionOutcome::Holds(detail) => self.add(Outcome::Passed, "dimensions hold", detail),
                DimensionOutcome::Fails(why) => self.add(Outcome::Failed, "dimensions hold", why),
                DimensionOutcome::Unchecked(why) => self.add(Outcome::Confirm, "dimensions could not be checked", why),
            }
        }
        for fault in hypothesis.errors().filter(|fault| fault.rule == Rule::CardDeadReference) {
            self.add(Outcome::Failed, "its checks name real cards", &fault.message);
        }
        for item in checklist(fields) {
            self.add(Outcome::Confirm, "not machine-checked", item);
        }
    }
}
