//! The account of an edit: the confirmation dialog, and what the command line prints.

use super::{claim, findings, gate, sheet::title_text};
use crate::{
    diff::unified_diff,
    edit::Plan,
    record::claim::Status,
    rules::gate::{Gate, Stage},
    view::{Page, Text, Tone},
    words::count,
};

const NOTES: usize = 20;
const SKIPPED: usize = 100;
const DIFF_FILES: usize = 20;
const DIFF_LINES: usize = 400;

/// It stays small however many files the plan has; `Plan::diff` is the whole diff.
pub fn plan(plan: &Plan) -> Page {
    let mut page = plan_without_diff(plan);
    // The records come before referee's own logs.
    let mut writes: Vec<_> = plan.edit.writes.iter().collect();
    writes.sort_by_key(|write| write.path.as_str().starts_with(".referee/"));
    if plan.refusal.is_some() || writes.is_empty() {
        return page;
    }
    page.heading(format!("Changes to {}", count(writes.len(), "file")));
    page.at_most(DIFF_FILES, writes, |page, write| {
        let diff = unified_diff(&write.path, write.before.as_deref(), write.after.as_deref());
        let mut lines = diff.split_inclusive('\n');
        page.diff(&lines.by_ref().take(DIFF_LINES).collect::<String>()).more(lines.count());
    });
    page.abridge(super::LONGEST_TEXT);
    page
}

pub fn plan_without_diff(plan: &Plan) -> Page {
    let mut page = Page::default();
    for gate in &plan.gates {
        if let Some(record) = plan.after.get(&gate.record).or_else(|| plan.base.get(&gate.record)) {
            page.blank().paragraph(title_text(&record.title));
        }
        page.append(gate::above_evidence(gate));
    }
    if let Some(refusal) = &plan.refusal {
        page.blank()
            .item(Text::toned("✗", Tone::Bad), Text::toned("Refused: ", Tone::Bad).and(&refusal.message, Tone::Plain));
        if let Some(hint) = &refusal.hint {
            page.item(Text::toned("  →", Tone::Muted), hint.as_str());
        }
    }
    page.blank().at_most(NOTES, &plan.notes, |page, note| {
        page.item(Text::toned("•", Tone::Note), note.as_str());
    });
    findings::section(&mut page, "New findings", &plan.findings);
    if !plan.skipped.is_empty() {
        page.heading(format!("Skipped {}", plan.skipped.len())).at_most(SKIPPED, &plan.skipped, |page, (key, why)| {
            let hint = why.hint.as_ref().map(|hint| format!("; {hint}")).unwrap_or_default();
            let text = Text::toned(&*key.id, Tone::Strong).and(format!(" {}", why.message), Tone::Plain);
            page.item(Text::toned("○", Tone::Warning), text.and(hint, Tone::Muted));
        });
    }
    if plan.refusal.is_none() {
        plan.gates.iter().for_each(|gate| evidence(&mut page, plan, gate));
    }
    page.abridge(super::LONGEST_TEXT);
    page
}

/// What a reviewer who confirms the promotion has read.
fn evidence(page: &mut Page, plan: &Plan, gate: &Gate) {
    let Some(claim) = plan.after.get(&gate.record).and_then(|record| record.home.claim()) else { return };
    let probe = plan.after.probe(&gate.record);
    match gate.to {
        Stage::Status(Status::VerifiedByAi) => claim::reviews(page, &probe, claim),
        Stage::Status(Status::FormallyProven) => claim::theorems(page, &probe, claim),
        _ => {}
    }
}
