//! Checking again, mending, and judging what an audit found.

use super::{Ask, carry_out, promote};
use crate::{
    base::{Error, Key, Named},
    edit::Intent,
    finding::Rule,
    record::decision::Judgement,
    tui::{
        job::Job,
        widget::Item,
        worker::{Flow, Menu, Worker, success},
    },
    view::{Text, Tone},
};

pub fn reload(worker: &mut Worker) -> Flow {
    worker.working("Reading everything again", true);
    worker.workbench.reload()?;
    worker.publish();
    worker.say(success("Read and checked everything again"));
    Ok(())
}

pub fn fix(worker: &mut Worker) -> Flow {
    carry_out(worker, Intent::Fix { within: Vec::new() }, Ask::Always)
}

pub fn check_lean(worker: &mut Worker, key: Key) -> Flow {
    let (workbench, id) = (worker.workbench.clone(), key.id.clone());
    worker.in_background(Job::new(format!("Running Lean on {id}")), move |job, _| {
        let objection = Some(workbench.prove(&key, &job.cancel)).filter(|_| !job.is_stopped());
        Box::new(move |worker| {
            let Some(objection) = objection else { return promote::stopped(worker) };
            worker.say(match objection? {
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

pub fn judge_issue(worker: &mut Worker, audit: Key) -> Flow {
    let record = worker.record(&audit)?;
    let issues = record.home.audit().into_iter().flat_map(|audit| &audit.issues).map(|issue| {
        Item::new(issue.id.clone(), format!("{} {}", issue.id, issue.severity.as_str())).detail(&issue.summary)
    });
    let issue = worker.pick(Menu::new("Which issue?", issues))?;
    let judgements = Judgement::ALL.iter().map(|&judgement| Item::new(judgement, judgement.as_str()));
    let judgement = worker.pick(Menu::new(format!("Issue {issue} is"), judgements))?;
    carry_out(worker, Intent::Judge { audit, issue, judgement, reason: String::new() }, Ask::IfInDoubt)
}
