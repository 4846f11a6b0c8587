use serde_json::{Value, json};

use super::{Shown, audit, sha256, show};
use crate::support::{Repo, pin, shared, wording};

const AUDIT: &str = "p/PROOF_ORCHESTRATOR_AUDIT.json";
const PROOF: &str = "one\ntwo\nthe lid is swapped\nfour\nfive\n";

fn failing(locations: &[(&str, &str)]) -> Repo {
    let issue = |(number, (severity, location))| json!({"id": format!("I{number}"), "severity": severity, "category": "GAP", "location": location, "note": "A gap."});
    let issues: Value = (1..).zip(locations.iter().copied()).map(issue).collect();
    let changes = json!({"verdict": "FAIL", "reason_code": "critical_gap", "raw_reviewer_verdict": "WARN", "details": {"theorems_audited": 1, "issues": issues}});
    Repo::with(&[("p/main.tex", PROOF), (AUDIT, &audit(PROOF, changes))])
}

#[test]
fn issues_come_by_severity_with_their_lines() {
    let _wording = wording();
    show(&failing(&[("MINOR", "main.tex:L99"), ("CRITICAL", "main.tex:L3")]), AUDIT).pinned().has(&[
        "I2 CRITICAL",
        "the lid is swapped",
        "I1 MINOR",
    ]);
}

#[test]
fn lines_outside_the_repository_are_never_quoted() {
    let _wording = wording();
    let repo = failing(&[("MAJOR", "../../home/private.tex:1"), ("MAJOR", "link.tex:1")]);
    std::fs::write(repo.home.join("private.tex"), "not for the page\n").unwrap();
    std::os::unix::fs::symlink(repo.home.join("private.tex"), repo.root.join("p/link.tex")).unwrap();
    show(&repo, AUDIT).pinned().lacks(&["not for the page"]);
}

#[test]
fn freshness_is_given_by_input_and_independence_is_derived() {
    let _wording = wording();
    let repo = failing(&[("MAJOR", "main.tex:1")]);
    repo.write("p/main.tex", "rewritten\n");
    show(&repo, AUDIT).pinned().has(&["stale"]);
    let inputs = json!({"main.tex": sha256("rewritten\n"), "/nowhere/a.tex": sha256("")});
    repo.write(AUDIT, audit("", json!({"audited_input_hashes": inputs, "executor_family": "deepseek"})));
    show(&repo, AUDIT).pinned().has(&["same-family"]);
}

#[test]
fn a_judgement_is_shown_until_the_audit_changes() {
    let _wording = wording();
    let repo = failing(&[("MAJOR", "main.tex:1")]);
    repo.run(&["judge", AUDIT, "I1", "dismissed", "--reason", "lids commute"]).ok();
    show(&repo, AUDIT).pinned().has(&["lids commute"]);
    repo.replace(AUDIT, "A gap.", "A chasm.");
    show(&repo, AUDIT).pinned().lacks(&["dismissed by"]);
}

#[test]
fn an_unclear_verdict_keeps_its_own_words() {
    let _wording = wording();
    let ledger = "## Obligation Ledger\n\n| ID | Obligation | Location | Status | Notes |\n|-|-|-|-|-|\n| O1 | It pours | a.tex:1 | open | |\n";
    let text = format!("# Proof Audit\n\n**Verdict**: CONDITIONAL PASS\n\n{ledger}");
    let repo = Repo::with(&[("AUDIT.md", &text)]);
    show(&repo, "AUDIT.md").pinned().has(&["? UNKNOWN"]).lacks(&["✓"]);
    assert_eq!(repo.run(&["show", "AUDIT.md", "--format", "markdown"]).ok().out, text);
}

#[test]
fn a_json_audit_prints_in_the_contracts_layout() {
    let markdown = Shown::by(&failing(&[("MAJOR", "main.tex:1")]), &["show", AUDIT, "--format", "markdown"]);
    markdown.has(&[
        "# Proof Audit Target: main.tex Verdict: FAIL",
        "## Obligation Ledger",
        "| I1 | MAJOR | GAP |",
        "### I1: A gap.",
    ]);
}

#[test]
#[ignore = "needs ../shared"]
fn no_real_audit_looks_better_than_it_is() {
    let repo = Repo::copy_of(&shared("corpora/audits"));
    show(&repo, "nips-onlinelearn/PROOF_AUDIT.md").has(&["? UNKNOWN", "CONDITIONAL PASS", "Issues"]);
    show(&repo, "nips-text2subspace/PROOF_AUDIT.md").has(&["✗ FAIL", "1 FATAL · 3 CRITICAL · 3 MAJOR"]);
    show(&repo, "OSC/PROOF_AUDIT.json").has(&[
        "NOT_APPLICABLE",
        "unknown",
        "stale",
        "✗ main.tex",
        "missing",
        "thread_id",
    ]);
}

#[test]
fn a_runs_markdown_takes_its_independence_from_the_json_of_the_same_review() {
    let _wording = wording();
    let (repo, markdown) = (Repo::demo(), "prompts/uniform-floor/PROOF_AUDIT.md");
    let verdict = || show(&repo, markdown).1.out.lines().nth(1).unwrap().to_owned();
    assert!(verdict().contains("cross-family"));
    pin(verdict());
    repo.replace(markdown, "deepseek-reasoner", "deepseek-chat");
    let changed = verdict();
    assert!(!changed.contains("cross-family"));
    pin(changed);
}

#[test]
fn an_issues_prose_keeps_its_spelling_and_loses_its_stars() {
    let audit = "# Proof Audit\n\nVerdict: FAIL\n\n## I1: A gap\n- **Severity**: MAJOR\n- **WHY INVALID**: It is **not** so.\n\
                 1. SAE has an error: a**2 + b**2\n- Option A: Restate it\n";
    let page = Repo::with(&[("p/PROOF_AUDIT.md", audit)]).run(&["show", "p/PROOF_AUDIT.md"]).ok().out;
    let (issues, _) = page.split_once("Inputs").unwrap();
    for line in ["Why invalid: It is not so.", "1. SAE has an error: a**2 + b**2", "Option A: Restate it"] {
        assert!(issues.contains(line), "{page}");
    }
}
