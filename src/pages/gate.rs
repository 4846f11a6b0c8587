//! A gate as a checklist.

use crate::{
    rules::gate::{Check, Gate, Outcome},
    view::{Page, Text, Tone},
};

pub fn gate(gate: &Gate) -> Page {
    let mut page = Page::default();
    page.heading(format!("To reach {}", gate.to));
    if gate.checks.is_empty() {
        page.item(Text::toned("✓", Tone::Good), "nothing is required");
    }
    for Check { label, outcome, detail } in &gate.checks {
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
