//! Holding on to what was typed when the disk will not take it.

use super::FEW;
use crate::{
    base::{Cause, Error},
    edit::{Intent, Plan},
    tui::{
        dialog::Dialog,
        job::Job,
        keymap::Keymap,
        worker::{Flow, Worker},
    },
    view::{Page, pages},
};

/// Writes the plan. If that fails and it holds the reviewer's words, they stay in view until it works or is given up.
pub fn write(worker: &mut Worker, plan: Plan, job: &Job) -> Flow<Plan> {
    if !was_typed(&plan.intent) || plan.edit.records.len() > FEW {
        return Ok(worker.write(plan, job)?);
    }
    loop {
        match worker.write(plan.clone(), job) {
            Ok(done) => return Ok(done),
            Err(error)
                if error.cause == Cause::Outdated
                    || worker.ask(second_chance(&plan, &error, &worker.keymap)).is_err() =>
            {
                return Err(error.into());
            }
            Err(_) => {}
        }
    }
}

fn second_chance(plan: &Plan, error: &Error, keymap: &Keymap) -> Dialog {
    let mut page = Page::default();
    page.paragraph(keymap.error_text(error)).blank().append(pages::plan(plan, &keymap.wording()));
    Dialog::reading(format!("Not written: {}", plan.edit.summary), page)
        .with_diff(pages::plan_diff(plan))
        .enter("try again")
}

fn was_typed(intent: &Intent) -> bool {
    match intent {
        Intent::Comment { .. }
        | Intent::Set { .. }
        | Intent::New { .. }
        | Intent::Body { .. }
        | Intent::Attach { .. } => true,
        Intent::Promote(promotion) => !(promotion.assignments.is_empty() && promotion.sources.is_empty()),
        Intent::Triage(triage) => !(triage.assignments.is_empty() && triage.reason.is_empty()),
        Intent::Demote { reason, .. }
        | Intent::Detach { reason, .. }
        | Intent::Acknowledge { reason, .. }
        | Intent::Judge { reason, .. }
        | Intent::Conclude { reason, .. }
        | Intent::Attest { note: reason, .. }
        | Intent::Recheck { note: reason, .. } => !reason.is_empty(),
        Intent::Confirm { .. }
        | Intent::Prove(_)
        | Intent::Init
        | Intent::Review { .. }
        | Intent::Join(_)
        | Intent::TellApart(..)
        | Intent::MergeBills(..)
        | Intent::MoveSighting { .. }
        | Intent::TakeMetadata { .. }
        | Intent::Lookups(_)
        | Intent::Fix { .. }
        | Intent::FollowMerge { .. }
        | Intent::Undo
        | Intent::Redo => false,
    }
}
