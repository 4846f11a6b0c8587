//! Meeting the gate of a status or tier that a record has already.

use super::{
    Draft, card, claim,
    promote::{EditOptions, Passage},
    subject,
};
use crate::{
    base::{Cause, Error, Help, Key, Remedy, Result},
    history::Verb,
    rules::gate::Stage,
};

/// With one record, a shut gate refuses the edit. With several, that record is skipped.
pub fn confirm(draft: &mut Draft, keys: &[Key], ticked: bool) -> Result<()> {
    draft.describe(Verb::Confirm, format!("Confirm {}", subject(keys)));
    for key in keys {
        match one(draft, key, ticked, keys.len() == 1) {
            Err(why) if keys.len() > 1 && why.cause == Cause::Refused => draft.skipped.push((key.clone(), why)),
            result => result?,
        }
    }
    if keys.len() > 1 {
        draft.describe(Verb::Confirm, format!("Confirm {}", subject(&draft.edit.records)));
    }
    Ok(())
}

fn one(draft: &mut Draft, key: &Key, ticked: bool, is_alone: bool) -> Result<()> {
    // No record's confirmation bears on another's gate, so none waits for the log to be read again.
    let (base, record) = (draft.base, draft.record(key)?);
    let Some(stage) = Stage::of(&record.home).filter(|stage| stage.is_earned()) else {
        let refusal =
            Error::refused(format!("{} is `{}`, so there is nothing to confirm", key.id, record.state.name()));
        return Err(refusal.hint(Help::with("promote it", Remedy::Promote).on(&key.id)));
    };
    let passage = Passage::to(draft, base, key, Some(stage), stage, &EditOptions { ticked, ..EditOptions::default() })?;
    if is_alone {
        draft.describe(Verb::Confirm, format!("Confirm {} as {stage}", key.id));
    } else if let Err(refusal) = passage.require_open() {
        draft.need = None;
        let mut blocking = passage.gates.iter().flat_map(|gate| &gate.checks).filter(|check| check.blocks());
        let remedy = blocking.find_map(|check| check.detail.remedy.clone());
        return Err(remedy
            .into_iter()
            .fold(refusal, |refusal, remedy| refusal.hint(Help::with("by itself", remedy).on(&key.id))));
    }
    passage.promote(draft, &stage.to_string(), "")?;
    draft.edit.records.push(key.clone());
    match record.home.claim() {
        Some(claim) => {
            claim::cite(draft, key, claim, claim);
            Ok(())
        }
        None => card::credit_if_needed(draft, &record.home),
    }
}
