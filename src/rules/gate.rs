//! The gate to a status, a tier or a kind: its rules, drawn as a checklist.

use std::fmt;

use serde::Serialize;

use super::{Probe, Record, audit, card, claim, lean};
use crate::{
    config::Criterion,
    external::{
        citation::{Answer, mentions},
        lean::Outcome as LeanOutcome,
    },
    finding::Fault,
    key::{Key, Kind},
    math::{DimensionOutcome, dimension_checks},
    named::{Named, named_enum},
    record::{
        card::{Card, CardKind, Tier, checklist, is_maker},
        claim::{Claim, Shelf, Status},
        lookup,
    },
    rule::Rule,
    words::{count, quoted},
};

/// Somewhere that a record can be promoted to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(untagged)]
pub enum Stage {
    Status(Status),
    Tier(Tier),
    Kind(CardKind),
}

impl Stage {
    pub fn all(kind: Kind) -> Vec<Self> {
        match kind {
            Kind::Claims => Status::ALL.iter().copied().map(Self::Status).collect(),
            Kind::Cards => Tier::ALL.iter().copied().map(Self::Tier).chain([Self::Kind(CardKind::Principle)]).collect(),
            _ => Vec::new(),
        }
    }

    /// The step up from where a record is.
    pub fn after(record: &Record) -> Option<Self> {
        match record.state {
            super::State::Claim(status) => status.next().map(Self::Status),
            super::State::Card(tier) if record.breaks(Rule::CardReviewAgain) => Some(Self::Tier(tier)),
            super::State::Card(tier) => tier.next().map(Self::Tier),
            _ => None,
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status(status) => status.fmt(f),
            Self::Tier(tier) => tier.fmt(f),
            Self::Kind(kind) => kind.fmt(f),
        }
    }
}

named_enum! {
    pub enum Outcome {
        Passed = "passed",
        Failed = "failed",
        /// It does not block, but the reviewer should know.
        Caution = "caution",
        /// It blocks, though nothing is known against the record.
        Unchecked = "could-not-check",
        /// No machine can tell. By promoting, the reviewer says that it is so, and that is logged.
        Confirm = "to-confirm",
        /// It is done when the promotion is asked for.
        Later = "not-run-yet",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Check {
    pub label: String,
    pub outcome: Outcome,
    pub detail: String,
}

impl Check {
    pub fn blocks(&self) -> bool {
        matches!(self.outcome, Outcome::Failed | Outcome::Unchecked)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Gate {
    pub record: Key,
    pub to: Stage,
    pub checks: Vec<Check>,
}

/// What the reviewer brings to a gate.
#[derive(Default)]
pub struct Offer<'a> {
    pub reviewer: &'a str,
    /// `None` while the gate is only being shown.
    pub ticked: Option<bool>,
    pub publication: Option<&'a str>,
    pub proof: Option<&'a LeanOutcome>,
}

impl Gate {
    pub fn of(probe: &Probe, record: &Record, to: Stage, offer: &Offer) -> Self {
        let mut gate = Self { record: record.key.clone(), to, checks: Vec::new() };
        match (to, record.home.claim(), record.home.card()) {
            (Stage::Status(status), Some(claim), _) => gate.claim(probe, record, claim, status, offer),
            (Stage::Tier(tier), _, Some(card)) => gate.tier(probe, record, card, tier, offer),
            _ => gate.no_errors(record.errors()),
        }
        gate
    }

    pub fn is_open(&self) -> bool {
        !self.checks.iter().any(Check::blocks)
    }

    pub fn add(&mut self, outcome: Outcome, label: impl Into<String>, detail: impl Into<String>) {
        self.checks.push(Check { label: label.into(), outcome, detail: detail.into() });
    }

    fn require(&mut self, label: &str, result: Result<String, String>) {
        match result {
            Ok(detail) => self.add(Outcome::Passed, label, detail),
            Err(why) => self.add(Outcome::Failed, label, why),
        }
    }

    fn no_errors<'f>(&mut self, errors: impl Iterator<Item = &'f Fault>) {
        let errors: Vec<_> = errors.map(|fault| fault.message.as_str()).collect();
        self.require("has no errors", if errors.is_empty() { Ok(String::new()) } else { Err(errors.join("; ")) });
    }

    fn claim(&mut self, probe: &Probe, record: &Record, claim: &Claim, status: Status, offer: &Offer) {
        match status {
            Status::Conjecture => return,
            Status::VerifiedByAi => self.receipts(probe, record, claim),
            Status::FormallyProven => self.proof(probe, claim, offer.proof),
            Status::Published => self.publication(probe, claim, offer.publication),
        }
        let audits = audit::attached(probe, claim);
        let obstacle = |audit: &audit::Attached| Some(format!("{} is {}", audit.reference.text, audit.obstacle()?));
        let obstacles: Vec<_> = audits.iter().filter_map(obstacle).collect();
        let ways_on = "attach a newer audit, or dismiss its issues or detach it with a reason";
        self.require(
            "no failing audit",
            if obstacles.is_empty() { Ok(String::new()) } else { Err(format!("{}; {ways_on}", obstacles.join("; "))) },
        );
        if probe.config().claims.cross_family_audit.contains(&status) {
            let pass =
                audits.iter().find(|audit| audit.superseded_by.is_none() && audit.examined.is_cross_family_pass());
            let missing = || "`claims.cross_family_audit` demands one; attach it with `a`".to_owned();
            self.require("fresh cross-family PASS", pass.map(|audit| audit.reference.text.clone()).ok_or_else(missing));
        }
        let has_own_line = |fault: &Fault| match fault.rule {
            Rule::ClaimSchema => fault.top_field() == Some("status") && !self.is_open(),
            Rule::ClaimInvalidReceipt | Rule::ClaimContinuationOnly => status == Status::VerifiedByAi,
            Rule::LeanSorry | Rule::LeanAxiom | Rule::LeanNoTheorem => status == Status::FormallyProven,
            rule => matches!(rule, Rule::ClaimAudit | Rule::ClaimPublication),
        };
        let others: Vec<_> = record.errors().filter(|fault| !has_own_line(fault)).collect();
        self.no_errors(others.into_iter());
    }

    fn receipts(&mut self, probe: &Probe, record: &Record, claim: &Claim) {
        let reviews = claim::reviews(probe, claim);
        let primary = reviews
            .iter()
            .find_map(|review| Some((review, review.entry.receipt().filter(|receipt| receipt.is_primary())?)));
        let has_receipt = match (primary, claim.on(Shelf::Receipts).next()) {
            (Some((review, receipt)), _) => Ok(format!("{}, {}", review.entry.path.file_name(), receipt.model)),
            (None, None) => {
                Err("`verified-by-ai` needs at least one receipt; attach one with `a` or `--receipt PATH`".into())
            }
            (None, Some(cited)) if reviews.iter().all(|review| review.entry.receipt().is_none()) => {
                Err(format!("{} cannot be read", cited.text))
            }
            (None, Some(_)) => Err("a continuation alone does not verify a claim; attach its primary receipt".into()),
        };
        self.require("has a receipt", has_receipt);
        if reviews.is_empty() {
            return;
        }
        let errors: Vec<_> =
            reviews.iter().filter_map(|review| Some(review.error.as_ref()?.message.as_str())).collect();
        self.require("answer matches hash", if errors.is_empty() { Ok(String::new()) } else { Err(errors.join("; ")) });
        let doubts = [Rule::ReceiptUnrelated, Rule::ReceiptPrimaryMissing, Rule::ReceiptOutdated];
        for flag in record.flags.iter().filter(|flag| doubts.contains(&flag.fault.rule)) {
            self.add(Outcome::Caution, "review may not apply", &flag.fault.message);
        }
        self.add(Outcome::Confirm, "the review supports the claim", "");
    }

    fn proof(&mut self, probe: &Probe, claim: &Claim, outcome: Option<&LeanOutcome>) {
        let proof = lean::Proof::of(probe, claim).unwrap_or_else(|| match claim.lean() {
            Some(lean) => Err(format!("{} cannot be read", lean.text)),
            None => Err("`formally-proven` needs a Lean proof; attach one with `a` or `--lean REF`".into()),
        });
        self.require("has a Lean proof", proof.as_ref().map(|proof| proof.file.to_string()).map_err(String::clone));
        let Ok(proof) = proof else { return };
        let gaps: Vec<_> =
            proof.faults(probe, true).into_iter().filter(Fault::is_error).map(|fault| fault.message).collect();
        self.require(
            "no sorry or axiom in its text",
            if gaps.is_empty() { Ok(String::new()) } else { Err(gaps.join("; ")) },
        );
        let label = "builds on the allowed axioms";
        match outcome.map(lean::objection) {
            None => self.add(Outcome::Later, label, "Lean runs when you promote"),
            Some(None) => self.add(Outcome::Passed, label, ""),
            Some(Some(fault)) if fault.rule == Rule::LeanNativeDecide => {
                self.add(Outcome::Caution, label, fault.message)
            }
            Some(Some(fault)) if fault.rule == Rule::LeanUnchecked => {
                self.add(Outcome::Unchecked, label, format!("{}; {}", fault.message, fault.help))
            }
            Some(Some(fault)) => self.add(Outcome::Failed, label, fault.message),
        }
        let statements: Vec<_> = proof.theorems.iter().map(|theorem| theorem.statement.as_str()).collect();
        self.add(Outcome::Confirm, "the theorem states the claim", statements.join("\n"));
    }

    fn publication(&mut self, probe: &Probe, claim: &Claim, named: Option<&str>) {
        let mut citations: Vec<_> =
            claim.references.iter().filter(|source| source.is_citation()).map(|source| source.text.as_str()).collect();
        citations.retain(|citation| named.is_none_or(|named| named == *citation));
        let is_unknown = |citation: &str| {
            let answer = |id: String| lookup::best(probe.lookups(id.into())).map(|lookup| &lookup.answer);
            mentions(citation).iter().any(|id| answer(id.to_string()) == Some(&Answer::NotFound))
        };
        let publication = match (citations.as_slice(), named) {
            ([], Some(named)) => {
                Err(format!("`{named}` is no external citation; give one such as `doi:10.5555/12345`"))
            }
            ([], None) => {
                Err("`published` needs an external citation in `sources`; give it with `--source REF`".into())
            }
            ([one], _) if is_unknown(one) => Err(format!("the registry does not know `{one}`")),
            ([one], _) => Ok((*one).to_owned()),
            (several, _) => Err(format!("say which of {} it is, with `--source REF`", quoted(several))),
        };
        self.require("cites its publication", publication.clone());
        if let Ok(publication) = publication {
            self.add(Outcome::Confirm, "this publishes the claim", publication);
        }
    }

    fn tier(&mut self, probe: &Probe, record: &Record, card: &Card, tier: Tier, offer: &Offer) {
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
                    let name = offer.reviewer;
                    let own = format!(
                        "{name} is its author or curator; a sole curator can set `cards.sole_curator = true` in referee.toml"
                    );
                    self.require(
                        "independent reviewer",
                        if policy.sole_curator || !is_maker(&fields, name) { Ok(name.into()) } else { Err(own) },
                    );
                }
                Criterion::Ticked => {
                    let (label, items) = ("each convention and limit ticked", checklist(&fields));
                    match offer.ticked {
                        _ if items.is_empty() => {}
                        None => self.add(Outcome::Later, label, count(items.len(), "item")),
                        Some(false) => {
                            self.add(Outcome::Failed, label, "read them with `referee show`, then pass `--ticked`")
                        }
                        Some(true) => items.into_iter().for_each(|item| self.add(Outcome::Confirm, "ticked", item)),
                    }
                }
            }
        }
    }

    /// A principle keeps no `checks`, so they are run on the hypothesis as it was.
    pub fn hypothesis(&mut self, hypothesis: &Record, fields: &serde_json::Value) {
        for check in dimension_checks(fields) {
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
