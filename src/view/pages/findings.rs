//! Findings, each with its remedy.

use crate::{
    base::{Named, Wording, count},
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

/// "✗ 2 errors", for each severity that calls for attention.
pub fn counts(findings: &[Finding]) -> impl Iterator<Item = Text> {
    [Severity::Error, Severity::Warning].into_iter().filter_map(|severity| {
        let number = findings.iter().filter(|finding| finding.severity == severity).count();
        let (mark, tone) = look(severity);
        (number > 0).then(|| Text::toned(format!("{mark} {}", count(number, severity.as_str())), tone))
    })
}

pub fn section(page: &mut Page, heading: &str, findings: &[Finding], wording: Wording) {
    if findings.is_empty() {
        return;
    }
    page.heading(heading);
    page.at_most(SHOWN, findings, |page, finding| {
        with_remedy(page, finding, wording);
        page.item(" ", place(finding));
    });
}

pub fn with_remedy(page: &mut Page, finding: &Finding, wording: Wording) {
    let (mark, tone) = look(finding.severity);
    page.item(
        Text::toned(mark, tone),
        Text::toned(format!("{}: ", finding.severity), tone).and(&finding.message, Tone::Plain),
    );
    remedy(page, finding, wording);
}

pub fn remedy(page: &mut Page, Finding { help, .. }: &Finding, wording: Wording) {
    if !help.words.is_empty() {
        page.item(Text::toned("  →", Tone::Muted), help.worded(wording));
    }
}

pub fn place(Finding { rule, path, line, .. }: &Finding) -> Text {
    Text::toned(format!("{rule} · {path}:{line}"), Tone::Muted)
}
