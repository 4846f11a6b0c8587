//! The wiki's own classifier, as a second opinion on a paper's bill.

use std::sync::{Arc, Mutex, PoisonError};

use serde_json::Value;

use super::{Options, bill};
use crate::{
    base::count,
    record::{
        bill::{
            BillId,
            classifier::{Classifier, Firing, RuleText, rules_from_python},
        },
        text,
    },
    snapshot::Snapshot,
    view::{Page, Text, Tone},
};

/// Only this much of a title and of a summary is classified.
const READ_BYTES: usize = 10_000;

/// Compiling takes far longer than drawing a page, and the rules hardly ever change.
static COMPILED: Mutex<Option<Arc<Compiled>>> = Mutex::new(None);

struct Compiled {
    rules: Vec<RuleText>,
    classifier: Classifier,
    unusable: usize,
}

pub struct Opinion {
    /// Strongest first.
    fired: Vec<Firing>,
    unusable: usize,
}

impl Opinion {
    /// `None` if the repository has no classifier.
    pub fn on(snapshot: &Snapshot, fields: &Value, options: Options) -> Option<Self> {
        let (rules, unread) = rules(snapshot);
        let compiled = compiled(rules, options)?;
        let read = ["title", "summary"]
            .map(|name| text(fields, name))
            .map(|text| &text[..text.floor_char_boundary(READ_BYTES)]);
        Some(Self { fired: compiled.classifier.opinion(&read.join(" ")), unusable: unread + compiled.unusable })
    }

    /// One line on whether it bears out the proposed bill.
    pub fn against(&self, proposed: Option<BillId>) -> Text {
        let Some(strongest) = self.fired.first() else { return Text::toned("no rule fires", Tone::Muted) };
        match self.fired.iter().find(|firing| Some(firing.bill) == proposed) {
            Some(own) if own.weight >= strongest.weight => Text::toned("✓ agrees", Tone::Good),
            Some(_) => Text::toned(format!("⚠ fires, but prefers {}", strongest.bill), Tone::Warning),
            None => Text::toned(format!("⚠ disagrees: {}", strongest.bill), Tone::Warning),
        }
    }

    pub fn section(&self, page: &mut Page, snapshot: &Snapshot) {
        if self.fired.is_empty() && self.unusable == 0 {
            return;
        }
        page.heading("Classifier");
        for Firing { bill, weight, words } in &self.fired {
            let words: Vec<_> = words.iter().map(|words| format!("\"{words}\"")).collect();
            page.item(
                format!("{weight:.2}"),
                bill::label(snapshot, *bill).and(format!("\n{}", words.join(" and ")), Tone::Muted),
            );
        }
        if self.unusable > 0 {
            let words = format!("{} cannot be used; `referee check` says why", count(self.unusable, "rule"));
            page.item(Text::toned("⚠", Tone::Warning), words);
        }
    }
}

/// The script's rules, and those in `referee.toml`, with the number that could not be read.
fn rules(snapshot: &Snapshot) -> (Vec<RuleText>, usize) {
    let config = &snapshot.project().config;
    let script = snapshot.corpus().loaded_source(&config.places.classifier);
    let (scripted, unread) = script.map(|script| rules_from_python(script.text())).unwrap_or_default();
    let (configured, unclear) = config.classifier_rules();
    ([scripted, configured].concat(), unread.len() + unclear.len())
}

fn compiled(rules: Vec<RuleText>, options: Options) -> Option<Arc<Compiled>> {
    let cache = || COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
    let cached = cache().clone().filter(|compiled| compiled.rules == rules);
    if cached.is_some() || rules.is_empty() || options.brief {
        return cached;
    }
    // Not under the lock, which quick pages wait for too.
    let (classifier, problems) = Classifier::compile(rules.clone());
    let compiled = Arc::new(Compiled { rules, classifier, unusable: problems.len() });
    *cache() = Some(Arc::clone(&compiled));
    Some(compiled)
}
