//! What `explain` says of a rule.

use super::findings;
use crate::{
    finding::Rule,
    view::{Page, Text, Tone},
};

pub fn explain(rule: Rule) -> Page {
    let about = rule.about();
    let (_, tone) = findings::look(about.severity);
    let mut page = Page::default();
    page.heading(Text::from(format!("{rule}  ")).and(about.severity.to_string(), tone)).paragraph(about.reason).blank();
    page.field("Example", about.example).field("Remedy", about.help.to_string()).blank();
    let setting = format!(
        "To change its severity, set `\"{rule}\"` under `[rules]` in referee.toml to \"error\", \"warning\", \"note\" or \"off\"."
    );
    page.paragraph(Text::toned(setting, Tone::Muted));
    page
}
