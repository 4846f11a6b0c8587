//! A paper: what it says, what is proposed for it, and every reason to doubt that.

use serde_json::Value;

use super::{
    RecordPage, bill, citation, classifier,
    fields::{Fields, shown},
    row,
    sheet::{self, MOST_ITEMS, title_text},
    sightings,
    similar::similar,
    votes,
};
use crate::{
    corpus::Layout,
    document,
    finding::Rule,
    record::summary::Paper,
    rules::{
        Probe, Record,
        dossier::{Base, Dossier},
    },
    view::{Page, Text, Tone, bar},
};

const SIMILAR: usize = 5;

pub fn write(sheet: &mut RecordPage) {
    let snapshot = sheet.snapshot;
    let probe = snapshot.probe(&sheet.record.key);
    let is_readable = |dossier: &Dossier| dossier.is_amended() || !matches!(dossier.home().layout, Layout::NoFields);
    let Some(dossier) = Dossier::of(&probe).filter(is_readable) else { return sheet.faults_only() };
    let fields = dossier.fields();
    let opinion = classifier::Opinion::on(snapshot, &fields);

    sheet.fields.text("title");
    sheet.fields.take_if("paper_id", |id| *id == *probe.key.id);
    sheet.status([sheet.state(), Text::from(&*probe.key.id), row::citation(dossier.citation)]);
    if dossier.is_retracted() {
        sheet.page.item(
            Text::toned("⊘", Tone::Bad),
            Text::toned("Retracted or withdrawn, so it can trigger no bill", Tone::Bad),
        );
    }
    sheet.page.append(votes::section(snapshot, sheet.record, sheet.wording));
    sheet.findings.retain(|finding| finding.rule != Rule::PaperDisputed);
    proposal(sheet, &dossier.paper);
    if !dossier.disagreements.is_empty() {
        let words = format!("⚠ disagree on {}", dossier.disagreements.join(", "));
        sheet.page.field("sweeps", Text::toned(words, Tone::Warning));
    }
    if let Some(opinion) = &opinion {
        sheet.page.field("classifier", opinion.against(dossier.paper.bill));
    }
    sheet.prose("", "summary");
    rebuttals(sheet, &probe);
    sheet.show_findings();
    if dossier.citation.needs_lookup() || dossier.citation.is_verified() {
        sightings::section(&mut sheet.page, snapshot, &dossier);
        citation::section(&mut sheet.page, &probe, &dossier, &fields);
    } else {
        citation::section(&mut sheet.page, &probe, &dossier, &fields);
        sightings::section(&mut sheet.page, snapshot, &dossier);
    }
    opinion.iter().for_each(|opinion| opinion.section(&mut sheet.page, snapshot));
    let alike = if sheet.options.brief { Vec::new() } else { similar(snapshot, sheet.record) };
    if !alike.is_empty() {
        sheet
            .page
            .heading("Similar titles under other ids")
            .at_most(SIMILAR, alike, |page, other| other_paper(page, other));
    }
    sheet.decisions();
    sheet.details();
    body(sheet, &dossier);
}

fn proposal(sheet: &mut RecordPage, paper: &Paper) {
    let mut take = |name| sheet.fields.take(name).unwrap_or_default();
    let [verdict, bill, meta_cost, confidence] = ["verdict", "bill", "meta_cost", "confidence"].map(&mut take);
    let page = &mut sheet.page;
    page.field("verdict", verdict.as_str().map_or_else(|| shown(&verdict), |name| Text::toned(name, Tone::Strong)));
    let mut named = paper.bill.map_or_else(|| shown(&bill), |id| bill::label(sheet.snapshot, id));
    if paper.bill.and_then(|id| row::bill(sheet.snapshot, id)).is_some_and(|bill| bill.starred) {
        named.push(" (predicted to stay empty)", Tone::Accent);
    }
    page.field("bill", named);
    if !meta_cost.is_null() {
        page.field("meta cost", shown(&meta_cost));
    }
    let share = paper.confidence.filter(|share| (0.0..=1.0).contains(share));
    let gauge = share.map(|share| format!(" {}", bar((share * 100.0).round() as usize, 100, 10)));
    page.field("confidence", shown(&confidence).and(gauge.unwrap_or_default(), Tone::Muted));
}

fn rebuttals(sheet: &mut RecordPage, probe: &Probe) {
    let rebuttals = sheet.fields.list("rebuttal_papers");
    if !rebuttals.is_empty() {
        sheet.page.heading("Rebutted by").at_most(MOST_ITEMS, rebuttals, |page, item| rebuttal(page, probe, item));
    }
    let links = super::links(sheet.snapshot, sheet.record);
    let rebutted = links.iter().filter(|(_, how)| how == super::links::REBUTS);
    let rebutted: Vec<_> = rebutted.filter_map(|(key, _)| sheet.snapshot.get(key)).collect();
    if !rebutted.is_empty() {
        sheet.page.heading("Rebuts").at_most(MOST_ITEMS, rebutted, |page, other| other_paper(page, other));
    }
}

fn rebuttal(page: &mut Page, probe: &Probe, item: Value) {
    let mut item = Fields::new(item);
    let id = item.text("paper_id").unwrap_or_default();
    let words = [item.text("summary"), item.inline()].into_iter().flatten();
    page.item(
        "•",
        words.fold(Text::toned(&id, Tone::Accent), |text, words| text.and(format!(" {words}"), Tone::Plain)),
    );
    citation::mentioned(page, probe, &id);
}

fn other_paper(page: &mut Page, other: &Record) {
    let id = Text::toned(&*other.key.id, Tone::Accent).and(format!(" ({}) ", other.state.name()), Tone::Muted);
    page.item("•", id.then(title_text(&other.title)));
}

fn body(sheet: &mut RecordPage, dossier: &Dossier) {
    let stored = sheet.snapshot.corpus().stored(dossier.home());
    let (heading, note) = match dossier.base {
        Base::Note(_) => ("Note", stored.text()),
        Base::Archived(archived, _) => ("Note, kept until the paper is filed again", archived.note.as_str()),
        Base::Sighting(_) => return,
    };
    let body = document::body(note);
    if !body.trim().is_empty() {
        sheet::document(sheet.page.heading(heading), body);
    }
}
