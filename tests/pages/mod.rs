//! What a reviewer is shown, through `show`, `list`, `log` and `report`.

mod audits;
mod bills;
mod cards;
mod claims;
mod log;
mod papers;
mod reports;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::{Repo, Run};

/// What a command printed, with each run of white space as one space, and as it was.
struct Shown(String, Run);

impl Shown {
    #[track_caller]
    fn by(repo: &Repo, args: &[&str]) -> Self {
        let run = repo.run(args).ok();
        Self(run.out.split_whitespace().collect::<Vec<_>>().join(" "), run)
    }

    #[track_caller]
    fn pinned(self) -> Self {
        Self(self.0, self.1.pinned())
    }

    /// States, ids and the user's own text, in this order.
    #[track_caller]
    fn has(&self, parts: &[&str]) -> &Self {
        let mut rest = self.0.as_str();
        for part in parts {
            rest = rest.split_once(part).unwrap_or_else(|| panic!("no {part:?}, or not in order, in\n{}", self.0)).1;
        }
        self
    }

    #[track_caller]
    fn lacks(&self, parts: &[&str]) -> &Self {
        parts.iter().for_each(|part| assert!(!self.0.contains(part), "{part:?} is in\n{}", self.0));
        self
    }
}

#[track_caller]
fn show(repo: &Repo, id: &str) -> Shown {
    Shown::by(repo, &["show", id])
}

fn sha256(text: &str) -> String {
    Sha256::digest(text).iter().fold("sha256:".into(), |hash, byte| format!("{hash}{byte:02x}"))
}

/// `base`, with the fields of `changes` in place of its own.
fn with(mut base: Value, changes: Value) -> Value {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    base
}

fn id(number: usize) -> String {
    format!("arxiv:2412.{number:05}")
}

fn paper(number: usize, changes: Value) -> Value {
    let paper = json!({
        "paper_id": id(number), "title": format!("Teapot {number}"), "authors": ["Ada Alder"], "date": "2024-12",
        "venue": "nowhere", "summary": "An invented paper.", "candidate_bill": "Bill_1", "verdict": "known_bill",
        "confidence": 0.95,
    });
    with(paper, changes)
}

fn sweep(repo: &Repo, name: &str, papers: &[Value]) {
    repo.write(&format!("sweeps/{name}.json"), format!("{:#}", json!(papers)));
}

fn bill(repo: &Repo, number: usize, name: &str, starred: bool) {
    let head = format!("bill_number: {number}\nbill_name: {name}\ntype: bill\nempty_space_candidate: {starred}");
    let body = "## What gets paid\n\nA pot is *shown* to pour.\n\n## Triggers\n\n| Paper | Date | Notes |\n| --- | --- | --- |\n\n\
                ## Cousin precedents\n\nKettles.\n\n## Re-poll cadence\n\nquarterly\n";
    repo.write(&format!("wiki/bills/bill_{number:02}_x.md"), format!("---\n{head}\n---\n\n# Bill {number}\n\n{body}"));
}

/// Each is an id, the titles that were cited under it, and the registry's answer.
fn lookups(repo: &Repo, answers: &[(&str, &[&str], Value)]) {
    let line = |(id, titles, answer): &(&str, &[&str], Value)| {
        json!({"version": 1, "id": id, "when": "2025-03-04T05:06:07Z", "titles": titles, "answer": answer}).to_string()
            + "\n"
    };
    repo.write(".referee/lookups/ada.jsonl", answers.iter().map(line).collect::<String>());
}

fn found(title: &str, author: &str) -> Value {
    json!({"result": "found", "title": title, "authors": [author], "date": "2024-12", "summary": "The real abstract."})
}

/// A sound audit of the `main.tex` beside it, when that held `text`.
fn audit(text: &str, changes: Value) -> String {
    let audit = json!({
        "audit_skill": "proof-orchestrator", "audit_mode": "deepseek-second-opinion", "verdict": "PASS",
        "reason_code": "all_proofs_complete", "summary": "The lid fits.", "audited_input_hashes": {"main.tex": sha256(text)},
        "generated_at": "2025-04-01T12:00:00Z", "reviewer_backend": "llm-chat-deepseek", "reviewer_model": "deepseek-reasoner",
        "review_independence": "cross-family", "acceptance_status": "provisional-evidence-only", "executor_family": "gpt",
        "reviewer_family": "deepseek", "raw_reviewer_verdict": null, "details": {"theorems_audited": 1, "issues": []},
    });
    format!("{:#}", with(audit, changes))
}
