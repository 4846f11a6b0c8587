//! Moving a record to another status, tier or kind. Every edit of a claim or a card comes through here.

use std::collections::HashMap;

use serde_json::Value;

use super::{Draft, Need};
use crate::{
    base::{Error, Help, Key, Kind, Named, Remedy, Result, count, digest},
    external::lean::{self, Job},
    history::Verb,
    record::{
        card::{CardKind, Tier, checklist},
        claim::Status,
        decision::What,
        text,
    },
    rules::{
        gate::{Check, Gate, GateInput, Outcome, Stage},
        lean::Proof,
    },
};

/// What the reviewer brings along with an edit.
#[derive(Default)]
pub struct EditOptions<'a> {
    pub ticked: bool,
    pub publication: Option<&'a str>,
    /// Asks for the gate of a stage that the record is at already.
    pub again: Option<Stage>,
    /// Allows a step back, and detaching an audit that blocks.
    pub reason: &'a str,
}

/// What Lean is to build, with the digest of the file's text.
pub type Question = (Job, String);

/// Lean's answers so far, so that making a plan again does not run it again.
pub type Proofs = HashMap<Question, lean::Outcome>;

/// Where the fields put a record: a claim's status, or a card's tier.
pub fn stage_of(kind: Kind, fields: &Value) -> Option<Stage> {
    match kind {
        Kind::Claims => Status::named(text(fields, "status")).map(Stage::Status),
        Kind::Cards => Some(Stage::Tier(Tier::named(text(&fields["metadata"], "tier")).unwrap_or(Tier::None))),
        _ => None,
    }
}

/// Holds the record at `key`, as it now stands in the draft, to the gate of wherever the edit took it.
pub fn follow(draft: &mut Draft, key: &Key, old: &Value, new: &Value, options: &EditOptions) -> Result<()> {
    let (was, is) = (stage_of(key.kind, old), stage_of(key.kind, new));
    let from = was.map_or_else(|| text(old, "status").to_owned(), |stage| stage.to_string());
    if let Some(kind) = CardKind::named(text(new, "kind")).filter(|_| old.is_object() && old["kind"] != new["kind"]) {
        let gate = gate(draft, key, Stage::Kind(kind), options)?;
        pass(draft, gate, text(old, "kind"), options)?;
    }
    match is {
        Some(Stage::Status(Status::Conjecture) | Stage::Tier(Tier::None)) if is >= was => Ok(()),
        Some(to) if is > was || options.again == is => {
            let gate = gate(draft, key, to, options)?;
            pass(draft, gate, &from, options)
        }
        Some(to) if is < was && options.reason.trim().is_empty() => {
            let refusal = Error::refused(format!("going back from `{from}` to `{to}` needs a reason"))
                .hint(Help::with("give one", Remedy::Demote(to.to_string().into())).on(&key.id));
            draft.needs(Need::Reason, refusal)
        }
        Some(to) if is < was => {
            draft.describe(Verb::Demote, format!("Demote {} to {to}", key.id));
            // A promotion may have skipped this status, so the claim has yet to show that it earns it.
            if matches!(to, Stage::Status(status) if status != Status::Conjecture) {
                let gate = gate(draft, key, to, options)?;
                draft.gates.push(gate.clone());
                require_open(&gate)
                    .map_err(|refusal| refusal.hint("demote it further; `conjecture` needs no evidence"))?;
            }
            draft.decide(key, What::Demote { from, to: to.to_string() }, options.reason)
        }
        _ => Ok(()),
    }
}

pub fn gate(draft: &mut Draft, key: &Key, to: Stage, options: &EditOptions) -> Result<Gate> {
    let now = draft.now().clone();
    let record = now.get(key).ok_or_else(|| Error::refused(format!("`{}` could not be read back", key.id)))?;
    let (probe, reviewer) = (now.probe(key), draft.reviewer().name.clone());
    let input =
        GateInput { reviewer: &reviewer, ticked: Some(options.ticked), publication: options.publication, proof: None };
    let gate = Gate::of(&probe, record, to, &input);
    if gate.is_open() {
        // Lean is slow and runs the repository's code, so it is asked last.
        let claim = record.home.claim().filter(|_| to == Stage::Status(Status::FormallyProven));
        let Some(Ok(proof)) = claim.and_then(|claim| Proof::of(&probe, claim)) else { return Ok(gate) };
        let question = (proof.job(&probe), digest::sha256(proof.text()));
        let proof = draft.proofs.get(&question);
        draft.for_lean = proof.is_none().then_some(question);
        return Ok(Gate::of(&probe, record, to, &GateInput { proof, ..input }));
    }
    let opens_with = |input: GateInput| Gate::of(&probe, record, to, &input).is_open();
    draft.need = match record.home.claim() {
        Some(claim) if to == Stage::Status(Status::Published) => {
            let cited = claim.references.iter().filter(|source| source.is_citation());
            let cited: Vec<_> = cited.map(|source| source.text.clone()).collect();
            let would_do = |citation: &String| opens_with(GateInput { publication: Some(citation), ..input });
            (cited.is_empty() || cited.iter().any(would_do)).then_some(Need::Publication(cited))
        }
        None if opens_with(GateInput { ticked: Some(true), ..input }) => {
            Some(Need::Ticks(checklist(&now.fields(record))))
        }
        _ => None,
    };
    Ok(gate)
}

/// Logs the promotion with what the reviewer confirmed, or refuses with what is missing.
pub fn pass(draft: &mut Draft, gate: Gate, from: &str, options: &EditOptions) -> Result<()> {
    draft.gates.push(gate.clone());
    let Gate { record, to, checks } = &gate;
    if draft.edit.verb != Verb::Add {
        let summary = match from == to.to_string() {
            true => format!("Confirm {} as {to}", record.id),
            false => format!("Promote {} to {to}", record.id),
        };
        draft.describe(Verb::Promote, summary);
    }
    require_open(&gate)?;
    let words = |check: &Check| match check.detail.words.as_str() {
        "" => check.label.clone(),
        detail => format!("{}: {detail}", check.label),
    };
    let confirmed = checks.iter().filter(|check| check.outcome == Outcome::Confirm).map(words).collect();
    draft.decide(record, What::Promote { from: from.into(), to: to.to_string(), confirmed }, options.reason)
}

fn require_open(gate: &Gate) -> Result<()> {
    let mut blocking = gate.checks.iter().filter(|check| check.blocks());
    let Some(first) = blocking.next() else { return Ok(()) };
    let more = match blocking.count() {
        0 => String::new(),
        more => format!(" ({} in the way)", count(more, "more check")),
    };
    let why = first.detail.words.lines().next().unwrap_or(&first.label).trim_end_matches(':');
    Err(Error::refused(format!("{} does not pass the gate: {why}{more}", gate.record.id)))
}
