//! The one edit path: an intent becomes patched text, which is read and checked again before anything is written.

mod bill;
mod card;
mod choices;
mod claim;
mod confirm;
mod draft;
mod form;
mod init;

mod intent;
mod logged;
pub mod merge;
mod new_findings;
mod paper;
mod parts;
mod plan;
mod promote;
mod prove;
mod review;
mod staged;
mod undo;
mod undo_logs;

pub use choices::{Field, attachable, detachable, fields, required};
pub use draft::Draft;
pub use intent::{Assignment, CommentKind, Intent, Promotion, Triage};
pub use new_findings::new_findings;
pub use parts::{PartsForm, forms};
pub use plan::{Need, Plan};

pub use prove::{Proofs, Proved};

use crate::{
    base::{Cause, Error, Key, Kind, Result, count, quoted},
    corpus::Entry,
    finding::Rule,
    history::Direction,
    snapshot::Snapshot,
};

/// A refused edit is still a plan, with its gate and its diff. `Err` is for what could not be attempted.
///
/// `proofs` are Lean's answers from an earlier plan of the same intent.
pub fn plan(base: &Snapshot, intent: Intent, proofs: Proofs) -> Result<Plan> {
    plan_in(Draft::new(base, proofs), intent)
}

/// The plan as it may be shown before it is written. What a vote would bring about tells how the others voted.
pub fn preview(plan: &Plan) -> Result<Plan> {
    if !matches!(plan.intent, Intent::Triage(_)) || plan.base.project().config.papers.reviewers.get() == 1 {
        return Ok(plan.clone());
    }
    let mut draft = Draft::new(&plan.base, Proofs::default());
    draft.is_preview = true;
    let mut shown = plan_in(draft, plan.intent.clone())?;
    shown.findings.retain(|finding| !matches!(finding.rule, Rule::PaperDisputed | Rule::PaperAgreed));
    Ok(shown)
}

fn plan_in(mut draft: Draft, intent: Intent) -> Result<Plan> {
    let base = draft.base;
    let drafted = carry_out(&mut draft, &intent);
    if let Some(error) = drafted.as_ref().err().filter(|error| error.cause == Cause::CannotRun) {
        return Err(error.clone());
    }
    let (after, judged) = draft.close();
    let mut findings = new_findings(base, &after, &judged, &draft.renamed);
    // A gate that is shut lists the record's errors itself.
    let shut: Vec<_> = draft.gates.iter().filter(|gate| !gate.is_open()).map(|gate| &gate.record).collect();
    findings.retain(|finding| !shut.contains(&&finding.record));
    // Taking an edit back may bring back the error that it mended.
    // And what Lean found is so, whatever it is.
    let only_reveals = matches!(intent, Intent::Undo | Intent::Prove(_));
    let refusal = drafted.err().or_else(|| new_findings::refusal(&findings).filter(|_| !only_reveals));
    let changed = findings.iter().filter(|finding| finding.rule.is_change()).map(|finding| {
        format!("{} is now `changed`, which is an error until it is confirmed again or demoted", finding.record.id)
    });
    draft.notes.splice(0..0, changed.filter(|_| refusal.is_none()));
    let Draft { edit, gates, need, skipped, notes, proofs, for_lean, proved, confirms, .. } = draft;
    Ok(Plan {
        intent,
        edit,
        gates,
        refusal,
        need,
        findings,
        skipped,
        notes,
        after,
        base: base.clone(),
        proofs,
        for_lean,
        proved,
        confirms,
        was_shown: false,
    })
}

fn carry_out(draft: &mut Draft, intent: &Intent) -> Result<()> {
    match intent {
        Intent::Promote(promotion) => staged::promote(draft, promotion),
        Intent::Demote { key, to, reason } => staged::demote(draft, key, *to, reason),
        Intent::Confirm { keys, ticked } => confirm::confirm(draft, keys, *ticked),
        Intent::Prove(keys) => prove::prove(draft, keys),
        Intent::Attach { key, references } => staged::attach(draft, key, references),
        Intent::Detach { key, references, reason } => staged::detach(draft, key, references, reason),
        Intent::Set { key, bump: Some(_), .. } if key.kind != Kind::Cards => {
            Err(Error::cannot_run("only cards have a version to bump"))
        }
        Intent::Set { key, assignments, bump } => match key.kind {
            Kind::Claims | Kind::Cards => staged::set(draft, key, assignments, *bump),
            Kind::Bills => bill::set(draft, key, assignments),
            Kind::Papers => paper::set(draft, key, assignments),
            kind => {
                Err(Error::refused(format!("{kind} are evidence, and are never edited")).hint("have a new one made"))
            }
        },
        Intent::Review { key, parts, context, attach } => review::keep(draft, key, parts, context, *attach),
        Intent::Init => init::init(draft),
        Intent::Join(pairs) => paper::join(draft, pairs),
        Intent::TellApart(key, other) => paper::tell_apart(draft, key, other),
        Intent::MergeBills(key, into) => bill::merge(draft, key, into),
        Intent::New { kind: Kind::Papers, id, assignments } => paper::new(draft, id, assignments),
        Intent::New { kind: Kind::Bills, id, assignments } => bill::new(draft, id, assignments),
        Intent::New { kind, id, assignments } => staged::new(draft, *kind, id, assignments),
        Intent::Triage(triage) => paper::triage(draft, triage),
        Intent::Attest { keys, note } => paper::attest(draft, keys, note),
        Intent::MoveSighting { key, from, to } => paper::move_sighting(draft, key, from, to),
        Intent::TakeMetadata { key } => paper::take_metadata(draft, key),
        Intent::Acknowledge { keys, reason } => paper::acknowledge(draft, keys, reason),
        Intent::Recheck { keys, note } => logged::recheck(draft, keys, note),
        Intent::Body { key, was, text } => paper::set_body(draft, key, was, text),
        Intent::Judge { audit, issue, judgement, reason } => logged::judge(draft, audit, issue, *judgement, reason),
        Intent::Conclude { audit, verdict, reason } => logged::conclude(draft, audit, *verdict, reason),
        Intent::Lookups(answers) => logged::lookups(draft, answers),
        Intent::Fix { within } => paper::fix(draft, within),
        Intent::FollowMerge { were_wrong } => paper::follow_merge(draft, were_wrong),
        Intent::Comment { key, text, what } => logged::comment(draft, key, text, *what),
        Intent::Undo => undo::reverse(draft, Direction::Undo),
        Intent::Redo => undo::reverse(draft, Direction::Redo),
    }
}

/// "arxiv:2412.01234", or "12 papers".
pub fn subject(keys: &[Key]) -> String {
    match keys {
        [one] => one.id.to_string(),
        [first, ..] if keys.iter().any(|key| key.kind != first.kind) => count(keys.len(), "record"),
        _ => count(keys.len(), keys.first().map_or("record", |key| key.kind.noun())),
    }
}

fn describe_assignments(key: &Key, assignments: &[Assignment]) -> String {
    const SHORT: usize = 30;
    match assignments {
        [] => format!("Set the version of {}", key.id),
        [Assignment::Set { field, text }] if (1..=SHORT).contains(&text.len()) => {
            format!("Set {field} of {} to {text}", key.id)
        }
        [Assignment::Push { field, .. }] => format!("Add to {field} of {}", key.id),
        [Assignment::Unset { field }] => format!("Remove {field} from {}", key.id),
        _ => format!("Edit {} of {}", assignments.iter().map(Assignment::field).collect::<Vec<_>>().join(", "), key.id),
    }
}

fn lacking<T>(draft: &mut Draft, what: &str, fields: Vec<String>) -> Result<T> {
    let example: Vec<_> = fields.iter().map(|field| format!("{field}=VALUE")).collect();
    let refusal =
        Error::refused(format!("{what} needs {}", quoted(&fields))).hint(format!("add {}", example.join(" ")));
    draft.needs(Need::Fields(fields), refusal)
}

/// The refusal of an edit that depends on a file with this entry, if that has a fault.
fn in_the_way(entry: &Entry) -> Option<Error> {
    let fault = entry.faults.iter().find(|fault| fault.is_error()).or(entry.faults.first())?;
    Some(
        Error::refused(format!("{} must be mended first: {}", entry.path, fault.message))
            .hint(fault.help.clone().about(&entry.key)),
    )
}
