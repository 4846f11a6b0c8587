//! Looking citations up in the background, and what can be done about the answers.

use std::collections::{BTreeMap, HashMap};

use super::{Ask, Chosen, carry_out, write};
use crate::{
    base::{Error, Key, count},
    citation::{Answer as Found, RegistryId},
    edit::Intent,
    record::lookup::Citation,
    snapshot::CITING,
    tui::{
        dialog::{Answer, Dialog},
        job::Job,
        outside,
        worker::{Flow, Stop, Worker, success},
    },
    view::{Page, Text, Tone},
    workbench::verify::{self, LookupResult},
};

pub fn verify(worker: &mut Worker, records: Chosen) -> Flow {
    let ids = worker.snapshot().cited_by_all(&records.keys);
    if ids.is_empty() {
        return Err(Error::refused(format!("no arXiv id or DOI to look up in {}", records.name())).into());
    }
    look_up(worker, ids, records.keys, |_| Ok(()));
    Ok(())
}

pub fn verify_all(worker: &mut Worker) -> Flow {
    let snapshot = worker.workbench.load(&CITING).clone();
    worker.publish();
    let ids = snapshot.unchecked_ids();
    if ids.is_empty() {
        worker.say(success("No citation that a registry could answer for is unchecked"));
    } else {
        let keys = CITING.iter().flat_map(|&kind| snapshot.list(kind)).map(|record| record.key.clone()).collect();
        look_up(worker, ids, keys, |_| Ok(()));
    }
    Ok(())
}

/// Offers the lookup that accepting needs, and then goes on with `intent`.
pub(super) fn before_accepting(worker: &mut Worker, keys: Vec<Key>, intent: Intent, why: Page, ask: Ask) -> Flow {
    if ask == Ask::IfInDoubt {
        let offer = Dialog::reading("Look the citation up first?", why).enter("look up, then accept");
        if let Answer::Other(_) = worker.ask(offer.other(Some("attest it myself")))? {
            attest(worker, Chosen { keys, are_marked: false })?;
            return carry_out(worker, intent, ask);
        }
    }
    look_up(worker, worker.snapshot().cited_by_all(&keys), keys, move |worker| match ask {
        Ask::Always => carry_out(worker, intent, ask),
        // The reviewer has moved on, and is not to be interrupted with questions.
        Ask::IfInDoubt => worker.plan(intent).map_err(Stop::from).and_then(|plan| write(worker, plan)),
    });
    Ok(())
}

fn look_up(
    worker: &mut Worker,
    ids: Vec<RegistryId>,
    keys: Vec<Key>,
    then: impl FnOnce(&mut Worker) -> Flow + Send + 'static,
) {
    let what = if let [id] = &*ids { id.to_string() } else { count(ids.len(), "citation") };
    worker.in_background(Job::new(format!("Looking up {what}")), move |job, keep| {
        let mut answers = HashMap::new();
        job.progress(0, ids.len());
        let run = verify::look_up(&ids, &job.cancel, &mut |done| job.progress(done, ids.len()), &mut |batch| {
            answers.extend(batch.iter().cloned());
            keep(Intent::Lookups(batch));
            Ok(())
        });
        Box::new(move |worker| {
            worker.unsaved.take().map_or(run, Err)?;
            if answers.len() < ids.len() {
                let news = format!("Lookup cancelled after {} of {}; those are kept", answers.len(), ids.len());
                worker.say(Text::toned(news, Tone::Note));
                return Err(Stop::Cancelled);
            }
            worker.say(results(worker, &what, &keys, &answers));
            then(worker)
        })
    });
}

fn results(worker: &Worker, what: &str, keys: &[Key], answers: &HashMap<RegistryId, Found>) -> Text {
    let snapshot = worker.snapshot();
    let records = keys.iter().filter_map(|key| snapshot.get(key));
    let checked: Vec<_> = records.flat_map(|record| verify::checked(snapshot, record, answers)).collect();
    let mut counts = BTreeMap::new();
    checked.iter().for_each(|checked| *counts.entry(checked.result).or_insert(0) += 1);
    let mut text = Text::from(format!("Looked up {what}"));
    for (result, number) in counts {
        let tone = match result {
            _ if result.is_invented() => Tone::Bad,
            LookupResult::Citation(citation) if !citation.is_verified() => Tone::Warning,
            _ => Tone::Good,
        };
        let number = if checked.len() == 1 { String::new() } else { format!("{number} ") };
        text = text.and(" · ", Tone::Muted).and(number + result.as_str(), tone);
    }
    let failure = checked.iter().find_map(|checked| checked.failure.as_ref());
    failure.into_iter().fold(text, |text, why| text.and(format!(" · {why}"), Tone::Warning))
}

pub fn attest(worker: &mut Worker, papers: Chosen) -> Flow {
    let note = worker.line(&format!("Attest {}", papers.name()), "how you checked that the citation is real")?;
    let ask = papers.ask();
    carry_out(worker, Intent::Attest { keys: papers.keys, note }, ask)
}

pub fn take_metadata(worker: &mut Worker, key: Key) -> Flow {
    let is_near_miss = worker.record(&key)?.paper().is_some_and(|paper| paper.citation == Citation::NearMiss);
    carry_out(worker, Intent::TakeMetadata { key }, if is_near_miss { Ask::Always } else { Ask::IfInDoubt })
}

pub fn browse(worker: &mut Worker, key: Key) -> Flow {
    let url = RegistryId::parse(&key.id).ok_or(Stop::Cancelled)?.url();
    outside::browse(&url)?;
    worker.say(success(format!("Opened {url}")));
    Ok(())
}
