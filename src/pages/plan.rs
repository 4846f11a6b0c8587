//! The account of an edit: the confirmation dialog, and what the command line prints.

use super::{findings, gate};
use crate::{edit::Plan, view::Page};

pub fn plan(plan: &Plan) -> Page {
    let mut page = plan_without_diff(plan);
    page.blank().diff(&plan.diff());
    page
}

pub fn plan_without_diff(plan: &Plan) -> Page {
    let mut page = Page::default();
    plan.gates.iter().for_each(|each| drop(page.append(gate(each))));
    plan.refusal.iter().for_each(|refusal| drop(page.blank().paragraph(refusal.to_string())));
    plan.notes.iter().for_each(|note| drop(page.item("•", note.as_str())));
    findings::list(&mut page, &plan.findings);
    plan.skipped.iter().for_each(|(key, why)| drop(page.field(&*key.id, why.message.as_str())));
    page
}
