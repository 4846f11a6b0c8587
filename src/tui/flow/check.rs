//! Checking again, mending, and judging what an audit found.

use super::{Ask, carry_out, promote};
use crate::{
    edit::Intent,
    error::Error,
    external::lean,
    key::Key,
    named::Named,
    record::decision::Judgement,
    rule::Rule,
    rules::lean::{Proof, objection},
    tui::{
        desk::{Desk, Flow, Menu, success},
        job::Job,
        widget::Item,
    },
    view::{Text, Tone},
};

pub fn reload(desk: &mut Desk) -> Flow {
    desk.working("Reading everything again", true);
    desk.workbench.reload()?;
    desk.publish();
    desk.say(success("Read and checked everything again"));
    Ok(())
}

pub fn fix(desk: &mut Desk) -> Flow {
    carry_out(desk, Intent::Fix { within: Vec::new() }, Ask::Always)
}

pub fn check_lean(desk: &mut Desk, key: Key) -> Flow {
    let (snapshot, record) = (desk.snapshot().clone(), desk.record(&key)?);
    let probe = snapshot.probe(&key);
    let proof = record.home.claim().and_then(|claim| Proof::of(&probe, claim));
    let task = proof.unwrap_or_else(|| Err("its Lean file cannot be read".into())).map_err(Error::refused)?.job(&probe);
    let id = key.id.clone();
    desk.in_background(Job::new(format!("Running Lean on {id}")), move |job, _| {
        let outcome = Some(lean::prove(&task, &job.cancel)).filter(|_| !job.is_stopped());
        Box::new(move |desk| {
            let Some(outcome) = outcome else { return promote::stopped(desk) };
            desk.say(match objection(&outcome) {
                None => success(format!("Lean accepts the proof of {id}")),
                Some(doubt) if matches!(doubt.rule, Rule::LeanNativeDecide | Rule::LeanUnchecked) => {
                    Text::toned(format!("⚠ {id}: {}", doubt.message), Tone::Warning)
                        .and(format!(" · {}", doubt.help), Tone::Plain)
                }
                Some(fault) => return Err(Error::refused(format!("{id}: {}", fault.message)).hint(fault.help).into()),
            });
            Ok(())
        })
    });
    Ok(())
}

pub fn judge_issue(desk: &mut Desk, audit: Key) -> Flow {
    let record = desk.record(&audit)?;
    let issues = record.home.audit().into_iter().flat_map(|audit| &audit.issues).map(|issue| {
        Item::new(issue.id.clone(), format!("{} {}", issue.id, issue.severity.as_str())).detail(&issue.summary)
    });
    let issue = desk.pick(Menu::new("Which issue?", issues))?;
    let judgements = Judgement::ALL.iter().map(|&judgement| Item::new(judgement, judgement.as_str()));
    let judgement = desk.pick(Menu::new(format!("Issue {issue} is"), judgements))?;
    carry_out(desk, Intent::Judge { audit, issue, judgement, reason: String::new() }, Ask::IfInDoubt)
}
