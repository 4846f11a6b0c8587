//! What a promotion on the command line says that its reviewer has read.

use super::{claim, sheet::title_text};
use crate::{
    edit::Plan,
    record::claim::Status,
    rules::gate::{Gate, Stage},
    view::Page,
};

/// The claim beside the review's answer or the theorem's statement.
pub fn evidence(plan: &Plan, gate: &Gate) -> Option<Page> {
    let claim = plan.after.get(&gate.record)?.home.claim()?;
    let (mut page, probe) = (Page::default(), plan.after.probe(&gate.record));
    page.paragraph(title_text(&claim.title));
    match gate.to {
        Stage::Status(Status::VerifiedByAi) => claim::reviews(&mut page, &probe, claim),
        Stage::Status(Status::FormallyProven) => claim::theorems(&mut page, &probe, claim),
        _ => return None,
    }
    Some(page)
}
