//! What a machine checked in a card, and what it did not.

use serde_json::Value;

use super::with_asides;
use crate::{
    math::{DimensionOutcome, Dims, dimension_checks},
    view::{
        Page, Text, Tone,
        pages::{
            RecordPage,
            fields::{Fields, inline},
            sheet::MOST_ITEMS,
        },
    },
};

pub fn dimensions(sheet: &mut RecordPage) {
    let checks = dimension_checks(&sheet.snapshot.fields(sheet.record).into());
    if checks.is_empty() {
        return;
    }
    let page = sheet.page.heading("Dimensions");
    for check in checks {
        let (mark, outcome, tone, detail) = match check.outcome {
            DimensionOutcome::Holds(detail) => ("✓", "holds", Tone::Good, detail),
            DimensionOutcome::Fails(why) => ("✗", "fails", Tone::Bad, why),
            DimensionOutcome::Unchecked(why) => ("?", "could not check", Tone::Warning, why),
        };
        page.item(Text::toned(mark, tone), Text::toned(format!("{outcome}: "), tone).and(detail, Tone::Plain));
    }
    sheet.fields.within("formula", |formula| expression(page, formula));
    sheet.fields.within("checks", |checks| checks.within("dimensional", |sides| expression(page, sides)));
}

fn expression(page: &mut Page, fields: &mut Fields) {
    for (side, label, dims) in [("left", "lhsLabel", "lhsDims"), ("right", "rhsLabel", "rhsDims")] {
        let declared = fields.take(dims).map(|dims| format!("declared {}", dims_of(&dims)));
        if let Some(label) = fields.text(label).or(declared.as_ref().map(|_| "unlabelled".into())) {
            page.field(side, with_asides(label.into(), [declared]));
        }
    }
    if let Some(expr) = fields.text("expr") {
        page.field("expr", with_asides(Text::toned(expr, Tone::Code), [fields.text("relation")]));
    }
    let symbols = fields.entries("symbols");
    if !symbols.is_empty() {
        let lines = symbols.iter().map(|(name, dims)| format!("{name}: {}", dims_of(dims)));
        page.field("symbols", lines.collect::<Vec<_>>().join("\n"));
    }
}

fn dims_of(value: &Value) -> String {
    Dims::from_json(value).map_or_else(|| inline(value), |dims| dims.to_string())
}

/// A hypothesis's limits and conservation laws, and the cards that it is held against.
pub fn stated(sheet: &mut RecordPage) {
    let page = &mut sheet.page;
    sheet.fields.within("checks", |checks| {
        for_the_reviewer(page, "Limits", checks.list("limits"), |limit| {
            let mut limit = Fields::new(limit);
            let case = [limit.text("regime"), limit.text("expectedReducesTo")].map(Option::unwrap_or_default);
            described(limit.text("name"), &case.join(" gives "), limit)
        });
        for_the_reviewer(page, "Conservation laws", checks.list("conservationLaws"), |law| {
            let mut law = Fields::new(law);
            described(law.text("law"), &law.text("statement").unwrap_or_default(), law)
        });
        let corpus = Fields::new(checks.entries("referenceCorpus").into());
        if !corpus.is_empty() {
            corpus.show(heading(page, "Against other cards"));
        }
    });
}

/// A check in words, above its form for programs.
fn described(name: Option<String>, words: &str, rest: Fields) -> Text {
    let text = Text::toned(name.map(|name| name + ": ").unwrap_or_default(), Tone::Strong).and(words, Tone::Plain);
    with_asides(text, rest.lines().map(Some))
}

/// Their mark is neither a tick nor a cross, since nothing has tested them.
pub fn for_the_reviewer(page: &mut Page, title: &str, items: Vec<Value>, text: impl Fn(Value) -> Text) {
    if !items.is_empty() {
        heading(page, title).at_most(MOST_ITEMS, items, |page, item| {
            page.item(Text::toned("○", Tone::Muted), text(item));
        });
    }
}

fn heading<'p>(page: &'p mut Page, title: &str) -> &'p mut Page {
    page.heading(Text::from(title).and(" (not machine-checked)", Tone::Muted))
}
