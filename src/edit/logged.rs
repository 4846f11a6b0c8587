//! The intents that only add lines to a log.

use super::{CommentKind, Draft, Need, subject};
use crate::{
    base::{Error, Key, Kind, RelPath, Result, count, quoted},
    citation::{Answer, RegistryId},
    corpus::Data,
    history::Verb,
    record::{
        audit::Verdict,
        decision::{Judgement, What},
        lookup::{self, Lookup},
    },
    rules::comments,
};

pub fn require_reason(draft: &mut Draft, reason: &str, what: &str) -> Result<()> {
    if !reason.trim().is_empty() {
        return Ok(());
    }
    draft.needs(
        Need::Reason,
        Error::refused(format!("{what} needs a reason")).hint("say why, for whoever reads the log"),
    )
}

pub fn recheck(draft: &mut Draft, keys: &[Key], note: &str) -> Result<()> {
    draft.describe(Verb::Recheck, format!("Recheck {}", subject(keys)));
    for key in keys {
        draft.record(key)?;
        draft.decide(key, What::Recheck, note)?;
        draft.edit.records.push(key.clone());
    }
    Ok(())
}

pub fn comment(draft: &mut Draft, key: &Key, text: &str, kind: CommentKind) -> Result<()> {
    draft.record(key)?;
    draft.edit.records.push(key.clone());
    if kind != CommentKind::Resolving {
        draft.describe(Verb::Comment, format!("Comment on {}", key.id));
        require_reason(draft, text, "a comment")?;
        return draft.decide(key, What::Comment { blocking: kind == CommentKind::Blocking }, text);
    }
    draft.describe(Verb::Comment, format!("Resolve the comments on {}", key.id));
    let open = comments::open(&draft.base.probe(key));
    if open.is_empty() {
        return Err(Error::refused(format!("{} has no open comment", key.id)));
    }
    draft.decide_after(key, What::Resolve, text, open.iter().map(|comment| comment.id.clone()).collect())
}

pub fn judge(draft: &mut Draft, key: &Key, issue: &str, judgement: Judgement, reason: &str) -> Result<()> {
    let entry = &draft.record(key)?.home;
    let Data::Audit(audit, sha256) = &entry.data else {
        return Err(Error::refused(format!("{} cannot be read as an audit", key.id)).hint("its findings say why"));
    };
    let ids = || audit.issues.iter().map(|issue| &issue.id);
    let issue =
        ids().find(|id| *id == issue).or_else(|| ids().find(|id| id.eq_ignore_ascii_case(issue))).ok_or_else(|| {
            let hint =
                if audit.issues.is_empty() { "it lists none".into() } else { format!("it has {}", quoted(ids())) };
            Error::cannot_run(format!("{} has no issue `{issue}`", key.id)).hint(hint)
        })?;
    draft.describe(Verb::Judge, format!("Mark issue {issue} of {} as {judgement}", key.id));
    require_reason(draft, reason, "a decision on an audit's issue")?;
    draft.edit.records.push(key.clone());
    draft.edit.evidence.push(entry.path.clone());
    draft.decide(key, What::Judge { issue: issue.clone(), judgement, audit_sha256: sha256.clone() }, reason)
}

pub fn conclude(draft: &mut Draft, key: &Key, verdict: Verdict, reason: &str) -> Result<()> {
    let entry = &draft.record(key)?.home;
    let Data::Audit(audit, sha256) = &entry.data else {
        return Err(Error::refused(format!("{} is no audit", key.id)));
    };
    if audit.verdict != Verdict::Unknown {
        let refusal = Error::refused(format!("{} says {} itself", key.id, audit.verdict));
        return Err(refusal.hint("judge its issues, attach a newer audit, or detach it with a reason"));
    }
    draft.describe(Verb::Judge, format!("Read {} as {verdict}", key.id));
    require_reason(draft, reason, "a verdict on an audit")?;
    draft.edit.records.push(key.clone());
    draft.edit.evidence.push(entry.path.clone());
    draft.decide(key, What::Conclude { verdict, audit_sha256: sha256.clone() }, reason)
}

pub fn lookups(draft: &mut Draft, answers: &[(RegistryId, Answer)]) -> Result<()> {
    let mut kept = 0;
    for (id, answer) in answers {
        let key = Key::new(Kind::Papers, id.to_string());
        let titles = draft.base.dossier(&key, |dossier| {
            let papers = dossier.sightings.iter().map(|sighting| sighting.paper).chain([&*dossier.paper]);
            papers.map(|paper| paper.title.to_string()).collect()
        });
        let mut titles: Vec<_> = titles.unwrap_or_default();
        titles.sort();
        titles.dedup();
        // Another failure adds nothing to what is known, and each run offline would lengthen the log.
        let says_as_much = |earlier: &Lookup| {
            titles.iter().all(|title| earlier.titles.contains(title))
                && (earlier.answer == *answer || !matches!(earlier.answer, Answer::Failed(_)))
        };
        if matches!(answer, Answer::Failed(_)) && draft.base.probe(&key).lookups(key.id.clone()).any(says_as_much) {
            continue;
        }
        keep_lookup(draft, &key.id, titles, answer.clone())?;
        draft.edit.records.push(if draft.base.get(&key).is_some() { key } else { Key::new(Kind::Citations, key.id) });
        kept += 1;
    }
    draft.describe(Verb::Verify, format!("Look up {}", count(kept, "citation")));
    Ok(())
}

pub fn keep_lookup(draft: &mut Draft, id: &str, titles: Vec<String>, answer: Answer) -> Result<()> {
    let path = RelPath::fixed(format!("{}/{}.jsonl", lookup::FOLDER, draft.reviewer().slug()));
    let key = Key::new(Kind::Papers, id);
    let after =
        draft.base.probe(&key).lookups(id.into()).map(|earlier| earlier.after.saturating_add(1)).max().unwrap_or(0);
    draft.log(&path, &Lookup { version: lookup::VERSION, id: id.into(), when: draft.when(), after, titles, answer })
}
