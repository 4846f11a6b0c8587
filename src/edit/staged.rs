//! The intents that claims and cards share: promote, demote, attach, detach, set and new.

use std::sync::Arc;

use super::{
    Assignment, Draft, Need, Promotion, card, claim,
    form::Form,
    lacking,
    promote::{self, EditOptions},
};
use crate::{
    base::{Error, Help, Key, Kind, Named, Pointer, RelPath, Remedy, Result, count, quoted},
    corpus::{Entry, Presence},
    document::Change,
    history::Verb,
    record::{
        card::CardKind,
        claim::{Claim, EvidenceField, Reference, Status},
        texts,
        version::Bump,
    },
    rules::{Record, gate::Stage},
};

fn form<'a>(draft: &Draft<'a>, entry: &Arc<Entry>) -> Form<'a> {
    Form::new(draft.base.project(), entry.key.kind, draft.base.corpus().fields(entry))
}

fn store(
    draft: &mut Draft,
    entry: &Arc<Entry>,
    mut form: Form,
    bump: Option<Bump>,
    options: EditOptions,
) -> Result<()> {
    draft.edit.records.push(entry.key.clone());
    match entry.key.kind {
        _ if !form.is_changed() && bump.is_none() && options.again.is_none() => Ok(()),
        Kind::Claims => {
            claim::settle_theorem(draft, &mut form).and_then(|()| claim::store(draft, entry, &form, options))
        }
        _ => card::store(draft, entry, &mut form, bump, options),
    }
}

fn claim_or_card<'a>(draft: &Draft<'a>, key: &Key, verb: &str) -> Result<&'a Record> {
    match key.kind {
        Kind::Claims | Kind::Cards => draft.record(key).map(Arc::as_ref),
        kind => {
            Err(Error::cannot_run(format!("`{verb}` works on claims and cards, and `{}` is one of the {kind}", key.id)))
        }
    }
}

fn set_stage(form: &mut Form, key: &Key, to: Stage) -> Result<()> {
    match (key.kind, to) {
        (Kind::Claims, Stage::Status(status)) => form.set("status", status.as_str()),
        (Kind::Cards, Stage::Tier(tier)) => card::set_tier(form, tier),
        (kind, _) => Err(Error::cannot_run(format!("a {} cannot be moved to `{to}`", kind.noun()))
            .hint(format!("choose one of {}", quoted(Stage::all(kind))))),
    }
}

pub fn promote(draft: &mut Draft, promotion: &Promotion) -> Result<()> {
    let Promotion { key, to, receipts, lean, sources, assignments, ticked } = promotion;
    let record = claim_or_card(draft, key, "promote")?;
    let (id, now) = (&key.id, record.state.name());
    let to = to.or_else(|| Stage::after(record)).ok_or_else(|| {
        Error::refused(format!("{id} is `{now}`, and nothing comes after that"))
            .hint(Help::with("choose another state", Remedy::PromoteElsewhere).on(id))
    })?;
    if key.kind == Kind::Cards && (!receipts.is_empty() || lean.is_some()) {
        return Err(Error::cannot_run("a card has no receipts and no Lean proof")
            .hint(Help::with("give it a reference", Remedy::Attach).on(id)));
    }
    if key.kind == Kind::Cards && to == Stage::Kind(CardKind::Principle) {
        let cite = |source: &String| Assignment::Push { field: "references".into(), text: source.clone() };
        draft.edit.records.push(key.clone());
        return card::to_principle(
            draft,
            record,
            &sources.iter().map(cite).chain(assignments.clone()).collect::<Vec<_>>(),
        );
    }
    draft.describe(Verb::Promote, format!("Promote {id} to {to}"));
    let mut form = form(draft, &record.home);
    let was = promote::stage_of(key.kind, form.fields());
    let again = Some(to).filter(|to| was == Some(*to) && Stage::after(record) == was);
    if was == Some(to) && again.is_none() {
        let mut refusal = Error::refused(format!("{id} is `{to}` already"));
        refusal.hint = to.is_earned().then(|| Help::with("to meet its gate again", Remedy::Confirm).on(id).into());
        return Err(refusal);
    }
    for assignment in assignments {
        form.assign(assignment)?;
    }
    set_stage(&mut form, key, to)?;
    if Some(to) < was {
        return Err(Error::refused(format!("{id} is `{now}`, and `{to}` is a step back"))
            .hint(Help::with("demote it", Remedy::Demote(to.to_string().into())).on(id)));
    }
    for (cited_in, references) in [
        (EvidenceField::Receipts, &receipts[..]),
        (EvidenceField::Lean, lean.as_slice()),
        (EvidenceField::Sources, sources),
    ] {
        for reference in references {
            add_reference(draft, &mut form, key, cited_in, reference)?;
        }
    }
    // A file among several sources is just attached, but the only source is meant as the publication, unless one is cited.
    let claim = Claim::of(&form.fields().into());
    let cited: Vec<_> = claim.references.iter().filter(|source| source.publication().is_some()).collect();
    let is_file = |source: &&String| {
        RelPath::new(source).is_ok_and(|path| draft.base.corpus().presence(&path) != Presence::Missing)
    };
    let publication = match (&sources.iter().filter(|source| !is_file(source)).collect::<Vec<_>>()[..], &sources[..]) {
        ([only], _) => Some(only.trim()),
        (_, [only]) if cited.is_empty() => Some(only.trim()),
        _ => None,
    };
    if let ([only], Stage::Status(Status::Published)) = (&cited[..], to) {
        claim::attach(draft, &mut form, EvidenceField::Sources, &only.text)?;
    }
    store(draft, &record.home, form, None, EditOptions { ticked: *ticked, publication, again, reason: "" })
}

pub fn demote(draft: &mut Draft, key: &Key, to: Stage, reason: &str) -> Result<()> {
    let record = claim_or_card(draft, key, "demote")?;
    let mut form = form(draft, &record.home);
    if Stage::all(key.kind).contains(&to) && promote::stage_of(key.kind, form.fields()) <= Some(to) {
        return Err(Error::refused(format!("{} is `{}`, so `{to}` is no step back", key.id, record.state.name()))
            .hint(Help::with("promote it", Remedy::Promote).on(&key.id)));
    }
    set_stage(&mut form, key, to)?;
    store(draft, &record.home, form, None, EditOptions { reason, ..EditOptions::default() })
}

/// Returns whether the record did not have it yet.
fn add_reference(
    draft: &mut Draft,
    form: &mut Form,
    key: &Key,
    cited_in: EvidenceField,
    reference: &str,
) -> Result<bool> {
    match key.kind {
        _ if reference.trim().is_empty() => Err(Error::refused("an empty reference cannot be attached")),
        Kind::Claims => claim::attach(draft, form, cited_in, reference),
        _ if cited_in != EvidenceField::Sources => {
            Err(Error::refused("a card takes citations only").hint("attach this to a claim"))
        }
        _ if texts(&form.fields()["references"]).any(|(_, own)| own == reference) => Ok(false),
        _ => form.change(Change::Push("references".into(), reference.into())).map(|()| true),
    }
}

/// "floor.receipt.json", or "3 references".
fn named(references: &[&String]) -> String {
    match references {
        [one] => Reference::new(EvidenceField::Sources, 0, one)
            .path()
            .map_or(one.as_str(), |path| path.file_name())
            .to_owned(),
        several => count(several.len(), "reference"),
    }
}

pub fn attach(draft: &mut Draft, key: &Key, references: &[String]) -> Result<()> {
    let record = claim_or_card(draft, key, "attach")?;
    let mut form = form(draft, &record.home);
    let mut added = Vec::new();
    for reference in references {
        match add_reference(draft, &mut form, key, claim::field_for(draft.base, reference), reference)? {
            true => added.push(reference),
            false => draft.notes.push(format!("{reference} is attached already")),
        }
    }
    draft.describe(Verb::Attach, format!("Attach {} to {}", named(&added), key.id));
    store(draft, &record.home, form, None, EditOptions::default())
}

pub fn detach(draft: &mut Draft, key: &Key, references: &[String], reason: &str) -> Result<()> {
    let record = claim_or_card(draft, key, "detach")?;
    let why = if reason.trim().is_empty() { String::new() } else { format!(": {reason}") };
    draft.describe(Verb::Detach, format!("Detach {} from {}{why}", named(&Vec::from_iter(references)), key.id));
    let mut form = form(draft, &record.home);
    for reference in references {
        let listed = texts(&form.fields()["references"]).find(|(_, own)| own == reference).map(|(index, _)| index);
        match (key.kind, listed) {
            (Kind::Cards, Some(index)) => form.change(Change::Remove(Pointer::from("references").index(index)))?,
            (Kind::Claims, _)
                if claim::detach(&mut form, draft.base.corpus().stored(&record.home).text(), reference)? => {}
            _ => {
                let cited = super::detachable(draft.base, record);
                let hint =
                    if cited.is_empty() { "it cites nothing".into() } else { format!("it cites {}", quoted(cited)) };
                return Err(Error::refused(format!("{} does not cite `{reference}`", key.id)).hint(hint));
            }
        }
    }
    store(draft, &record.home, form, None, EditOptions { reason, ..EditOptions::default() })
}

pub fn set(draft: &mut Draft, key: &Key, assignments: &[Assignment], bump: Option<Bump>) -> Result<()> {
    let record = draft.record(key)?;
    if key.kind == Kind::Cards
        && record.home.card().is_some_and(|card| card.kind == Some(CardKind::Hypothesis))
        && assignments.contains(&Assignment::set("kind", "principle"))
    {
        draft.edit.records.push(key.clone());
        return card::to_principle(draft, record, assignments);
    }
    draft.describe(Verb::Edit, super::describe_assignments(key, assignments));
    // Of two records with one id, a new id is for the later.
    let renames = assignments.iter().any(|assignment| assignment.field() == "id");
    let mut twins =
        draft.base.corpus().entries(key).iter().filter(|entry| entry.key == *key && entry.decision().is_none());
    let entry = twins.next_back().filter(|_| renames).unwrap_or(&record.home);
    let mut form = form(draft, entry);
    for assignment in assignments {
        form.assign(assignment)?;
    }
    store(draft, entry, form, bump, EditOptions::default())
}

pub fn new(draft: &mut Draft, kind: Kind, id: &str, assignments: &[Assignment]) -> Result<()> {
    let key = Key::new(kind, id);
    draft.describe(Verb::Add, format!("Add {} {id}", kind.noun()));
    draft.edit.records.push(key.clone());
    let card_kind = assignments.iter().rev().find_map(|assignment| match assignment {
        Assignment::Set { field, text } if field == "kind" => CardKind::named(text),
        _ => None,
    });
    let blank = match kind {
        _ if draft.base.get(&key).is_some() => {
            return Err(Error::refused(format!("there is a {} `{id}` already", kind.noun())).hint("choose another id"));
        }
        Kind::Claims => claim::blank(id),
        _ => card::blank(id, card_kind.unwrap_or(CardKind::Principle)),
    };
    let mut form = Form::new(draft.base.project(), kind, blank);
    for assignment in assignments {
        form.assign(assignment)?;
    }
    if form.fields()["id"] != id || id.is_empty() {
        return draft.needs(Need::Fields(vec!["id".into()]), Error::refused("give the id once, as the first argument"));
    }
    let missing = super::choices::fill_empty_lists(&mut form)?;
    match kind {
        _ if !missing.is_empty() => lacking(draft, &format!("a new {}", kind.noun()), missing),
        Kind::Claims => claim::settle_theorem(draft, &mut form).and_then(|()| claim::add(draft, &key, &form)),
        _ => card::add(draft, &key, &mut form),
    }
}
