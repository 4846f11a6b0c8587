//! Where a paper's votes stand, and the choices that conflict.

use super::fields::inline;
use crate::{
    base::{Key, Remedy, Wording},
    record::decision::{Decision, What},
    rules::{Record, votes::Votes},
    snapshot::Snapshot,
    view::{Page, Text, Tone},
};

/// The lines in dispute that the reader may see, each with what it chose.
pub fn choices(snapshot: &Snapshot, key: &Key) -> Vec<(Decision, String)> {
    let said = |line: &Decision| match &line.what {
        What::Correct { fields, .. } if !fields.is_empty() => {
            Vec::from_iter(fields.iter().map(|(name, value)| format!("{name}: {}", inline(value)))).join(", ")
        }
        _ => line.described(),
    };
    let visible = snapshot.dossier(key, |dossier| {
        Vec::from_iter(snapshot.visible(key, dossier.dispute()).into_iter().map(|line| (line.clone(), said(line))))
    });
    visible.unwrap_or_default()
}

pub fn section(snapshot: &Snapshot, record: &Record, wording: Wording) -> Page {
    let mut page = Page::default();
    let Some(facts) = record.paper() else { return page };
    let (choices, needed) = (choices(snapshot, &record.key), snapshot.project().config.papers.reviewers);
    if !choices.is_empty() {
        let how = wording(&Remedy::Settle, &record.key.id);
        page.item(
            Text::toned("⚠", Tone::Warning),
            Text::toned("In conflict", Tone::Warning).and(format!(" · {how}"), Tone::Muted),
        );
        let names: Vec<_> = choices.iter().map(|(line, _)| line.who.as_str()).collect();
        let reasons = choices
            .iter()
            .any(|(line, _)| !line.why.is_empty())
            .then(|| choices.iter().map(|(line, _)| Text::from(line.why.as_str())).collect());
        let chosen = choices.iter().map(|(_, said)| Text::toned(said, Tone::Strong)).collect();
        page.table(&names, [chosen].into_iter().chain(reasons).collect()).blank();
    } else if !facts.voters.is_empty() {
        let rest = match (facts.has_my_vote(snapshot.project()), facts.votes) {
            (false, _) => "hidden until you vote".to_owned(),
            (true, Votes::Agreed) => "they agree".to_owned(),
            (true, _) => format!("waiting until {needed} agree"),
        };
        page.field("voted", Text::from(facts.voters.join(", ")).and(format!(" · {rest}"), Tone::Muted));
    }
    page
}
