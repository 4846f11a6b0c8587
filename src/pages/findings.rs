//! Findings, each with its remedy.

use crate::{
    finding::{Finding, Severity},
    view::{Page, Text, Tone},
};

const SHOWN: usize = 30;

pub fn look(severity: Severity) -> (&'static str, Tone) {
    match severity {
        Severity::Error => ("✗", Tone::Bad),
        Severity::Warning => ("⚠", Tone::Warning),
        Severity::Note => ("•", Tone::Note),
    }
}

pub fn list(page: &mut Page, findings: &[Finding]) {
    page.at_most(SHOWN, findings, |page, Finding { path, line, severity, rule, message, help, .. }| {
        let (mark, tone) = look(*severity);
        let text = Text::toned(format!("{severity}: "), tone).and(message, Tone::Plain);
        page.item(Text::toned(mark, tone), text);
        if !help.is_empty() {
            page.item(Text::toned("  →", Tone::Muted), help.as_str());
        }
        page.item(" ", Text::toned(format!("{rule} · {path}:{line}"), Tone::Muted));
    });
}
