//! `verify`.

use serde_json::json;

use super::{
    Exit,
    args::{Format, Verify},
    console::Console,
    edit, intents,
    interrupt::Interrupt,
    progress::Progress,
};
use crate::{
    base::{Kind, Result, count, one_line},
    edit::Intent,
    record::lookup::Citation,
    snapshot::CITING,
    view::{Text, Tone},
    workbench::{Checked, LookupResult, Workbench, tally},
};

pub fn run(workbench: &mut Workbench, args: Verify, console: &mut Console) -> Result<Exit> {
    let Verify { selection, attest, editing } = args;
    if let Some(note) = attest {
        let keys = intents::select(workbench, &selection, &[Kind::Papers], console)?;
        return match keys.is_empty() {
            true => Ok(edit::nothing(editing, console)),
            false => edit::run(workbench, Intent::Attest { keys, note }, editing, console),
        };
    }
    let is_named = !selection.ids.is_empty() || selection.query.is_some();
    let keys = is_named.then(|| intents::select(workbench, &selection, &CITING, console)).transpose()?;
    let mut verification = workbench.verification(keys);
    let (interrupt, progress, total) = (Interrupt::catch(), Progress::new("Looking up"), verification.ids.len());
    verification.run(&interrupt.cancel, &|done, total| progress.show(done, total), &mut |answers, done| {
        if !editing.dry_run {
            let plan = workbench.plan(answers)?;
            workbench.apply(plan, &|_, _| ())?;
        }
        if !progress.is_shown {
            console.tell(format!("Looked up {done} of {total}"));
        }
        Ok(())
    })?;
    drop(progress);
    let was_interrupted = interrupt.release();

    let plan = editing.dry_run.then(|| workbench.plan(verification.intent())).transpose()?;
    let snapshot = plan.as_ref().map_or(workbench.snapshot(), |plan| &plan.after);
    let (mut results, unregistered) = (verification.results(snapshot), verification.without_registry(snapshot));
    if is_named {
        results.extend(unregistered);
    } else if let left @ 1.. = unregistered.iter().filter(|paper| paper.failure.is_some()).count() {
        console.warn(format!("{} with no arXiv id or DOI can only be attested", count(left, "paper")));
    }
    let diff = plan.as_ref().map(|plan| plan.diff());
    match (editing.format, diff) {
        (Format::Json, None) => console.out.json(&json!({ "results": results })),
        (Format::Json, Some(diff)) => console.out.json(&json!({ "results": results, "diff": diff })),
        (Format::Text, diff) => {
            console.out.diff(&diff.unwrap_or_default());
            results.iter().for_each(|checked| console.out.line(line(checked)));
            console.tell(summary(&results));
        }
    }
    if was_interrupted {
        let kept = if editing.dry_run { "" } else { "; those are saved, and `referee verify` takes up the rest" };
        console.tell(format!("Interrupted after {} of {}{kept}.", verification.answers.len(), count(total, "id")));
        return Ok(Exit::Interrupted);
    }
    Ok(exit(&results))
}

/// A lookup that failed is neither a pass nor a fault of the record.
fn exit(results: &[Checked]) -> Exit {
    if results.iter().any(|checked| checked.result.is_invented()) {
        Exit::Failed
    } else if results.iter().any(|checked| checked.failure.is_some()) {
        Exit::CannotRun
    } else {
        Exit::Done
    }
}

fn line(Checked { record, id, result, title, failure }: &Checked) -> Text {
    let tone = match *result {
        _ if result.is_invented() => Tone::Bad,
        LookupResult::Citation(citation) if citation.is_verified() => Tone::Good,
        LookupResult::Citation(_) => Tone::Warning,
        LookupResult::Found => Tone::Plain,
    };
    let cited_by = if *record.id == **id { String::new() } else { format!(", cited by {}", record.id) };
    let detail = match (failure, title, result) {
        (Some(why), _, LookupResult::Citation(Citation::LookupFailed | Citation::Unchecked)) => format!("  {why}"),
        (Some(why), ..) => format!("  as known before; this lookup failed: {why}"),
        (None, Some(title), _) => format!("  the registry has \"{title}\""),
        (None, None, _) => String::new(),
    };
    Text::toned(format!("{:17}", result.as_str()), tone)
        .and(one_line(&format!("{id}{cited_by}")), Tone::Plain)
        .and(one_line(&detail), Tone::Muted)
}

fn summary(results: &[Checked]) -> String {
    let counts: Vec<_> =
        tally(results).iter().map(|(result, number)| format!("{number} {}", result.as_str())).collect();
    if counts.is_empty() { "Nothing was looked up.".to_owned() } else { counts.join(", ") }
}
