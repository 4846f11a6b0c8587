//! Asking for what would get a refused edit through, and trying again.

use super::{Ask, carry_out, fields, value, verify};
use crate::{
    base::Error,
    edit::{Intent, Need, Plan, Promotion, Triage},
    tui::{
        dialog::{Answer, Dialog},
        widget::{Checklist, Item},
        worker::{Flow, Menu, Worker},
    },
    view::{Page, Text, Tone, pages},
};

/// What Enter leads to.
pub fn verb(need: &Need) -> &'static str {
    match need {
        Need::Fields(_) => "fill in",
        Need::Sighting => "choose a sighting",
        Need::Lookup(_) => "look up",
        Need::Ticks(_) => "go through the checklist",
        Need::Publication(_) => "name the publication",
        Need::Reason => "give a reason",
    }
}

pub fn meet(worker: &mut Worker, plan: Plan, ask: Ask) -> Flow {
    let refusal = plan.refusal.unwrap_or_else(|| Error::refused("some citations have not been looked up"));
    let why = Page::default().item(Text::toned("⚠", Tone::Warning), &*refusal.message).clone();
    let mut intent = plan.intent;
    match (plan.need, &mut intent) {
        (Some(Need::Lookup(keys)), _) => return verify::before_accepting(worker, keys, intent, why, ask),
        (Some(Need::Fields(names)), Intent::Triage(triage)) if names.iter().any(|name| name == "paper_id") => {
            return fields::ask_for_id(worker, triage.keys[0].clone(), why);
        }
        (Some(Need::Fields(names)), _) => {
            // A new record lacks its fields through no fault of anyone's.
            let why = if matches!(intent, Intent::New { .. }) { Page::default() } else { why };
            for name in names {
                intent = value::fill_in(worker, intent, &name, why.clone())?;
            }
        }
        (Some(Need::Sighting), Intent::Triage(Triage { keys, from, .. })) => {
            let sightings = pages::sightings(worker.snapshot(), &keys[0]).into_iter();
            let items = sightings.map(|(place, said)| {
                let name = place.rsplit('/').next().unwrap_or(&place).to_owned();
                Item::new(place, name).detail(said.plain())
            });
            *from = Some(worker.pick(Menu::new("Which sweep is right?", items).below(why))?);
        }
        (Some(Need::Ticks(items)), Intent::Promote(Promotion { ticked, .. }) | Intent::Confirm { ticked, .. }) => {
            let cards = plan.gates.iter().filter_map(|gate| plan.after.get(&gate.record));
            tick_each(
                worker,
                &items,
                &cards.map(|card| pages::formula_and_outcomes(&plan.after, card)).next().unwrap_or_default(),
            )?;
            *ticked = true;
        }
        (Some(Need::Publication(cited)), Intent::Promote(Promotion { sources, .. })) => {
            *sources = vec![worker.pick_or_type(Menu::of_words("Pick or type the publication", &cited))?];
        }
        (
            Some(Need::Reason),
            Intent::Demote { reason, .. }
            | Intent::Detach { reason, .. }
            | Intent::Acknowledge { reason, .. }
            | Intent::Judge { reason, .. }
            | Intent::Conclude { reason, .. }
            | Intent::Attest { note: reason, .. }
            | Intent::Triage(Triage { reason, .. }),
        ) => *reason = worker.line("Why?", &refusal.message)?,
        _ => return Err(refusal.into()),
    }
    carry_out(worker, intent, ask)
}

fn tick_each(worker: &mut Worker, items: &[String], page: &Page) -> Flow {
    let mut ticks = vec![false; items.len()];
    while ticks.contains(&false) {
        let checklist = Checklist::new(items.iter().cloned().zip(ticks.iter().copied()).collect());
        if let Answer::Ticked(now) = worker.ask(
            Dialog::checklist("Tick each convention and limit that you have checked", checklist).below(page.clone()),
        )? {
            ticks = now;
        }
    }
    Ok(())
}
