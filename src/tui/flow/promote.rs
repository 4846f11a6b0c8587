//! Moving a claim or a card to another state.

use super::{Ask, carry_out, see_through};
use crate::{
    edit::{Intent, Promotion},
    error::Error,
    key::Key,
    record::{card::CardKind, claim::Status},
    rules::{Record, State, gate::Stage},
    tui::{
        desk::{Desk, Flow, Menu, Stop},
        job::Job,
        widget::Item,
    },
    view::{Text, Tone},
};

pub fn promote(desk: &mut Desk, key: Key) -> Flow {
    match Stage::after(&*desk.record(&key)?) {
        Some(to) => go_up(desk, key, to),
        None => promote_to(desk, key),
    }
}

pub fn promote_to(desk: &mut Desk, key: Key) -> Flow {
    let record = desk.record(&key)?;
    let to = choose(desk, &record, "Promote", |to| is_above(&record, to))?;
    go_up(desk, key, to)
}

pub fn demote(desk: &mut Desk, key: Key) -> Flow {
    let record = desk.record(&key)?;
    let to = choose(desk, &record, "Demote", |to| is_below(&record, to))?;
    go_down(desk, key, to)
}

/// For a status or a tier that is edited as a field.
pub(super) fn move_anywhere(desk: &mut Desk, key: Key) -> Flow {
    let record = desk.record(&key)?;
    let to = choose(desk, &record, "Move", |to| is_above(&record, to) || is_below(&record, to))?;
    if is_below(&record, to) { go_down(desk, key, to) } else { go_up(desk, key, to) }
}

fn stage(record: &Record) -> Option<Stage> {
    match record.state {
        State::Claim(status) => Some(Stage::Status(status)),
        State::Card(tier) => Some(Stage::Tier(tier)),
        _ => None,
    }
}

fn is_above(record: &Record, to: Stage) -> bool {
    match to {
        Stage::Kind(_) => record.home.card().is_some_and(|card| card.kind == Some(CardKind::Hypothesis)),
        _ => Some(to) > stage(record) || Some(to) == Stage::after(record),
    }
}

fn is_below(record: &Record, to: Stage) -> bool {
    Some(to) < stage(record)
}

fn choose(desk: &mut Desk, record: &Record, verb: &str, is_offered: impl Fn(Stage) -> bool) -> Flow<Stage> {
    let (id, now) = (&record.key.id, record.state.name());
    let stages: Vec<_> = Stage::all(record.key.kind).into_iter().filter(|&to| is_offered(to)).collect();
    if stages.is_empty() {
        let message = format!("{id} is `{now}`, so there is nothing to {} it to", verb.to_lowercase());
        return Err(Error::refused(message).into());
    }
    let nearest = stages.iter().rposition(|&to| is_below(record, to));
    let items = stages.into_iter().map(|to| Item::new(to, to.to_string()));
    desk.pick(Menu::new(format!("{verb} {id} from {now} to"), items).starting_at(nearest))
}

fn go_down(desk: &mut Desk, key: Key, to: Stage) -> Flow {
    carry_out(desk, Intent::Demote { key, to, reason: String::new() }, Ask::IfInDoubt)
}

fn go_up(desk: &mut Desk, key: Key, to: Stage) -> Flow {
    let has_proof = desk.record(&key)?.home.claim().is_some_and(|claim| claim.lean().is_some());
    let job = (has_proof && to == Stage::Status(Status::FormallyProven)).then(|| Job::promoting(&key));
    let intent = Intent::Promote(Promotion { to: Some(to), ..Promotion::of(key) });
    let Some(job) = job else { return carry_out(desk, intent, Ask::Always) };
    let mut workbench = desk.workbench.clone();
    desk.in_background(job, move |job, _| {
        let plan = Some(workbench.plan(intent, &job.cancel)).filter(|_| !job.is_stopped());
        Box::new(move |desk| match plan {
            Some(plan) => see_through(desk, plan?, Ask::Always),
            None => stopped(desk),
        })
    });
    Ok(())
}

pub(super) fn stopped(desk: &Desk) -> Flow {
    desk.say(Text::toned("Lean was stopped, so nothing is known of the proof", Tone::Note));
    Err(Stop::Cancelled)
}
