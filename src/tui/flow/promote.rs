//! Moving a claim or a card to another state.

use super::{Ask, carry_out, see_through};
use crate::{
    base::{Error, Key},
    edit::{Intent, Promotion},
    record::{card::CardKind, claim::Status},
    rules::{Record, State, gate::Stage},
    tui::{
        job::Job,
        widget::Item,
        worker::{Flow, Menu, Stop, Worker},
    },
    view::{Text, Tone},
};

pub fn promote(worker: &mut Worker, key: Key) -> Flow {
    match Stage::after(&*worker.record(&key)?) {
        Some(to) => go_up(worker, key, to),
        None => promote_to(worker, key),
    }
}

pub fn promote_to(worker: &mut Worker, key: Key) -> Flow {
    let record = worker.record(&key)?;
    let to = choose(worker, &record, "Promote", |to| is_above(&record, to))?;
    go_up(worker, key, to)
}

pub fn demote(worker: &mut Worker, key: Key) -> Flow {
    let record = worker.record(&key)?;
    let to = choose(worker, &record, "Demote", |to| is_below(&record, to))?;
    go_down(worker, key, to)
}

/// For a status or a tier that is edited as a field.
pub(super) fn move_anywhere(worker: &mut Worker, key: Key) -> Flow {
    let record = worker.record(&key)?;
    let to = choose(worker, &record, "Move", |to| is_above(&record, to) || is_below(&record, to))?;
    if is_below(&record, to) { go_down(worker, key, to) } else { go_up(worker, key, to) }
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

fn choose(worker: &mut Worker, record: &Record, verb: &str, is_offered: impl Fn(Stage) -> bool) -> Flow<Stage> {
    let (id, now) = (&record.key.id, record.state.name());
    let stages: Vec<_> = Stage::all(record.key.kind).into_iter().filter(|&to| is_offered(to)).collect();
    if stages.is_empty() {
        let message = format!("{id} is `{now}`, so there is nothing to {} it to", verb.to_lowercase());
        return Err(Error::refused(message).into());
    }
    let nearest = stages.iter().rposition(|&to| is_below(record, to));
    let items = stages.into_iter().map(|to| Item::new(to, to.to_string()));
    worker.pick(Menu::new(format!("{verb} {id} from {now} to"), items).starting_at(nearest))
}

fn go_down(worker: &mut Worker, key: Key, to: Stage) -> Flow {
    carry_out(worker, Intent::Demote { key, to, reason: String::new() }, Ask::IfInDoubt)
}

fn go_up(worker: &mut Worker, key: Key, to: Stage) -> Flow {
    let has_proof = worker.record(&key)?.home.claim().is_some_and(|claim| claim.lean().is_some());
    let job = (has_proof && to == Stage::Status(Status::FormallyProven)).then(|| Job::promoting(&key));
    let intent = Intent::Promote(Promotion { to: Some(to), ..Promotion::of(key) });
    let Some(job) = job else { return carry_out(worker, intent, Ask::Always) };
    let mut workbench = worker.workbench.clone();
    worker.in_background(job, move |job, _| {
        let plan = Some(workbench.plan(intent, &job.cancel)).filter(|_| !job.is_stopped());
        Box::new(move |worker| match plan {
            Some(plan) => see_through(worker, plan?, Ask::Always),
            None => stopped(worker),
        })
    });
    Ok(())
}

pub(super) fn stopped(worker: &Worker) -> Flow {
    worker.say(Text::toned("Lean was stopped, so nothing is known of the proof", Tone::Note));
    Err(Stop::Cancelled)
}
