use serde_json::json;

use super::{Shown, bill, id, paper, show, sweep};
use crate::support::Repo;

#[test]
fn empty_and_nothing_verified_yet_look_different() {
    let repo = Repo::new();
    bill(&repo, 1, "Pouring", false);
    bill(&repo, 2, "Steeping", false);
    sweep(&repo, "a", &[paper(1, json!({})), paper(2, json!({"verdict": "needs_gate"}))]);
    show(&repo, "Bill_1").has(&[
        "○ nothing verified yet",
        "candidates 2 ████████████████ verified 0 ░░░░░░░░░░░░░░░░",
        "gated 1 ████████░░░░░░░░",
        "re-poll quarterly",
        "A pot is shown to pour.",
        "Papers ○ Teapot 1",
        "Cousin precedents Kettles.",
    ]);
    show(&repo, "Bill_2").has(&["· empty: no candidates"]).lacks(&["░", "nothing verified"]);
    Shown::by(&repo, &["report", "bills"])
        .has(&["Bill_1 Pouring ○ unverified 2 ███████", "Bill_2 Steeping · empty 0 ░░░░░░░"]);
}

#[test]
fn a_starred_bill_with_a_trigger_is_announced_first() {
    let repo = Repo::new();
    bill(&repo, 1, "Pouring", true);
    sweep(&repo, "a", &[paper(1, json!({}))]);
    show(&repo, "Bill_1").has(&["★ predicted to stay empty"]).lacks(&["TRIGGERED"]);
    repo.run(&["verify", &id(1), "--attest", "read it"]).ok();
    repo.run(&["triage", &id(1), "--accept"]).ok();
    let news = "★★★ TRIGGERED: Bill_1 was predicted to stay empty, and has 1 verified trigger (1 clean)";
    show(&repo, "Bill_1").has(&[news, "candidates"]);
    assert!(Shown::by(&repo, &["report", "bills"]).0.starts_with(news));
}

#[test]
fn a_bill_lists_only_so_many_papers_and_the_faults_of_its_file() {
    let repo = Repo::new();
    bill(&repo, 1, "Pouring", false);
    repo.replace("wiki/bills/bill_01_x.md", "Kettles.", "See [[kettles]].");
    sweep(&repo, "a", &(1..=100).map(|number| paper(number, json!({}))).collect::<Vec<_>>());
    show(&repo, "Bill_1").has(&["[[kettles]] leads nowhere", "Teapot 30", "… and 70 more"]).lacks(&["Teapot 31"]);
}
