//! The small picture of the repository above the inbox.

use crate::{
    base::{Kind, Named},
    record::{card::Tier, claim::Status, summary::PaperState},
    snapshot::Snapshot,
    view::{Page, Text, Tone, bar},
};

/// A line for each kind that has records.
pub fn overview(snapshot: &Snapshot) -> Page {
    let mut page = Page::default();
    if let Some(claims) = by_state(snapshot, Kind::Claims, Status::names()) {
        page.field("Claims", claims);
    }
    let papers = snapshot.list(Kind::Papers);
    if !papers.is_empty() {
        let among = |state| papers.iter().filter(|paper| paper.paper().is_some_and(|own| own.state == state)).count();
        let triaged = papers.len() - among(PaperState::Pending);
        let text = Text::toned(bar(triaged, papers.len(), 10), Tone::Accent)
            .and(format!(" {triaged} of {}", papers.len()), Tone::Strong)
            .and(" triaged", Tone::Plain);
        let others = [PaperState::Filed, PaperState::Deferred].map(|state| (among(state), state));
        let others = others.iter().filter(|(number, _)| *number > 0);
        page.field(
            "Papers",
            others.fold(text, |text, (number, state)| text.and(format!(" · {number} {state}"), Tone::Muted)),
        );
    }
    if let Some(cards) = by_state(snapshot, Kind::Cards, Tier::ALL.iter().rev().map(|tier| tier.as_str())) {
        page.field("Cards", cards);
    }
    page
}

fn by_state(snapshot: &Snapshot, kind: Kind, states: impl Iterator<Item = &'static str>) -> Option<Text> {
    let records = snapshot.list(kind);
    let mut counts: Vec<_> =
        states.map(|state| (records.iter().filter(|record| record.state.name() == state).count(), state)).collect();
    counts.push((records.len() - counts.iter().map(|(number, _)| number).sum::<usize>(), "unknown"));
    let parts = counts.into_iter().filter(|(number, _)| *number > 0).map(|(number, state)| {
        let state = if state == Tier::None.as_str() { "with no tier" } else { state };
        Text::toned(number.to_string(), Tone::Strong).and(format!(" {state}"), Tone::Plain)
    });
    parts.reduce(|text, part| text.and(" · ", Tone::Muted).then(part))
}
