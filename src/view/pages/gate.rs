//! A gate as a checklist, and the ladder that it guards.

use std::cmp::Ordering;

use crate::{
    base::{Help, Named, Wording},
    edit::Reviewer,
    project::config::Criterion,
    record::claim::Status,
    rules::{
        Record,
        gate::{Check, Gate, GateInput, Outcome, Stage},
    },
    snapshot::Snapshot,
    view::{Page, Text, Tone},
};

pub fn gate(gate: &Gate, wording: Wording) -> Page {
    let mut page = Page::default();
    page.heading(format!("To reach {}", gate.to));
    if gate.checks.is_empty() {
        page.item(Text::toned("✓", Tone::Good), "nothing is required");
    }
    for Check { label, outcome, detail, .. } in &gate.checks {
        let detail = detail.worded(wording);
        let (mark, tone, lead) = match outcome {
            Outcome::Passed => ("✓", Tone::Good, ""),
            Outcome::Failed => ("✗", Tone::Bad, ""),
            Outcome::Caution => ("⚠", Tone::Warning, ""),
            Outcome::Unchecked => ("?", Tone::Warning, "could not check: "),
            Outcome::Confirm => ("▸", Tone::Accent, "you confirm: "),
            Outcome::Later => ("○", Tone::Muted, "not yet: "),
        };
        let mut text = Text::toned(lead, tone).and(label, Tone::Plain);
        if !detail.is_empty() {
            let is_aside = matches!(outcome, Outcome::Passed | Outcome::Later);
            text.push(if detail.contains('\n') { "\n" } else { " · " }, Tone::Muted);
            text.push(detail, if is_aside { Tone::Muted } else { Tone::Plain });
        }
        page.item(Text::toned(mark, tone), text);
    }
    page
}

/// For a page that goes on to show the theorems, whose statements would bury the rest of the checklist.
pub(super) fn above_evidence(whole: &Gate, wording: Wording) -> Page {
    let mut shorter = whole.clone();
    if whole.to == Stage::Status(Status::FormallyProven) {
        shorter
            .checks
            .iter_mut()
            .filter(|check| check.outcome == Outcome::Confirm)
            .for_each(|check| check.detail = Help::default());
    }
    gate(&shorter, wording)
}

/// The gate to the step above the record's own, if there is one.
pub(super) fn next(snapshot: &Snapshot, record: &Record, wording: Wording) -> Page {
    let Some(to) = Stage::after(record) else { return Page::default() };
    // Only a tier asks who the reviewer is, and that takes reading git's settings.
    let asks = |tier| snapshot.project().config.cards.criteria(tier).contains(&Criterion::IndependentReviewer);
    let reviewer = matches!(to, Stage::Tier(tier) if asks(tier)).then(|| Reviewer::of(snapshot.project()).name);
    let input = GateInput { reviewer: reviewer.as_deref().unwrap_or_default(), ..GateInput::default() };
    let mut gate = Gate::of(&snapshot.probe(&record.key), record, to, &input);
    // The page has the errors themselves, with their remedies.
    gate.checks.iter_mut().filter(|check| check.repeats_findings).for_each(|check| check.detail = Help::default());
    above_evidence(&gate, wording)
}

/// The steps of a ladder, with those that are passed and the present one told apart by their marks.
pub(super) fn ladder<T: Named + Ord>(steps: &[T], present: Option<T>) -> Vec<Text> {
    let rung = |step: &T| match Some(*step).cmp(&present) {
        Ordering::Less => Text::toned(format!("● {}", step.as_str()), Tone::Muted),
        Ordering::Equal => Text::toned("◉ ", Tone::Accent).and(step.as_str(), Tone::Strong),
        Ordering::Greater => Text::toned(format!("○ {}", step.as_str()), Tone::Muted),
    };
    steps.iter().map(rung).collect()
}
