//! The account of an edit: what the workbench shows before it writes.

use super::{claim, findings, gate, sheet::title_text};
use crate::{
    base::{count, unified_diff},
    edit::{Need, Plan},
    record::claim::Status,
    rules::gate::{Gate, Stage},
    view::{Page, Text, Tone},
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
        page.append(gate::above_evidence(&without_flags(gate, plan)));
    }
    // A closed gate says all that the refusal and the findings would say again.
    let in_the_way = plan.gates.iter().flat_map(|gate| &gate.checks).filter(|check| check.blocks()).count();
    if in_the_way > 0 {
        if plan.need.is_none() {
            page.blank()
                .paragraph(Text::toned(format!("Refused: {} in the way", count(in_the_way, "check")), Tone::Bad));
        }
    } else if let Some(refusal) = &plan.refusal {
        page.blank()
            .item(Text::toned("✗", Tone::Bad), Text::toned("Refused: ", Tone::Bad).and(&refusal.message, Tone::Plain));
        if let Some(hint) = &refusal.hint {
            page.item(Text::toned("  →", Tone::Muted), hint.as_str());
        }
    }
    page.blank().at_most(NOTES, &plan.notes, |page, note| {
        page.item(Text::toned("•", Tone::Note), note.as_str());
    });
    if in_the_way == 0 {
        findings::section(&mut page, "New findings", &plan.findings);
    }
    if !plan.skipped.is_empty() {
        page.heading(format!("Skipped {}", plan.skipped.len())).at_most(SKIPPED, &plan.skipped, |page, (key, why)| {
            page.item(Text::toned("○", Tone::Warning), naming(&key.id, &why.message));
        });
    }
    if plan.refusal.is_none() {
        page.blocks.extend(plan.gates.iter().filter_map(|gate| evidence(plan, gate)).flat_map(|shown| shown.blocks));
    }
    page.abridge(super::LONGEST_TEXT);
    page
}

/// The workbench asks for ticks and for a publication itself, so the flags that give them are beside the point.
fn without_flags(gate: &Gate, plan: &Plan) -> Gate {
    let mut gate = gate.clone();
    let flag = match plan.need {
        Some(Need::Ticks(_)) => "`--ticked",
        Some(Need::Publication(_)) => "`--source",
        _ => return gate,
    };
    gate.checks.iter_mut().filter(|check| check.detail.contains(flag)).for_each(|check| check.detail.clear());
    gate
}

/// `message`, with `id` facts out where it has it, or else before it.
fn naming(id: &str, message: &str) -> Text {
    match format!(" {message}").split_once(&format!(" {id} ")) {
        Some((before, after)) => {
            Text::from(format!("{before} ").trim_start()).and(id, Tone::Strong).and(format!(" {after}"), Tone::Plain)
        }
        None => Text::toned(id, Tone::Strong).and(format!(" {message}"), Tone::Plain),
    }
}

/// What a reviewer who confirms the promotion has read.
pub fn evidence(plan: &Plan, gate: &Gate) -> Option<Page> {
    let claim = plan.after.get(&gate.record)?.home.claim()?;
    let (mut page, probe) = (Page::default(), plan.after.probe(&gate.record));
    match gate.to {
        Stage::Status(Status::VerifiedByAi) => claim::reviews(&mut page, &probe, claim),
        Stage::Status(Status::FormallyProven) => claim::theorems(&mut page, &probe, claim),
        _ => return None,
    }
    Some(page)
}
