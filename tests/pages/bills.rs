use serde_json::json;

use super::{Shown, bill, id, paper, show, sweep};
use crate::support::{Repo, wording};

#[test]
fn empty_and_nothing_verified_yet_look_different() {
    let _wording = wording();
    let repo = Repo::new();
    bill(&repo, 1, "Pouring", false);
    bill(&repo, 2, "Steeping", false);
    sweep(&repo, "a", &[paper(1, json!({})), paper(2, json!({"verdict": "needs_gate"}))]);
    show(&repo, "Bill_1").pinned().has(&["A pot is shown to pour."]);
    show(&repo, "Bill_2").pinned().lacks(&["░", "nothing verified"]);
    Shown::by(&repo, &["report", "bills"]).pinned();
}

#[test]
fn a_starred_bill_with_a_trigger_is_announced_first() {
    let _wording = wording();
    let repo = Repo::new();
    bill(&repo, 1, "Pouring", true);
    sweep(&repo, "a", &[paper(1, json!({}))]);
    show(&repo, "Bill_1").pinned().lacks(&["TRIGGERED"]);
    repo.run(&["verify", &id(1), "--attest", "read it"]).ok();
    repo.run(&["triage", &id(1), "--accept"]).ok();
    show(&repo, "Bill_1").pinned();
    assert!(Shown::by(&repo, &["report", "bills"]).pinned().0.starts_with('★'));
}

#[test]
fn a_bill_lists_only_so_many_papers_and_the_faults_of_its_file() {
    let _wording = wording();
    let repo = Repo::new();
    bill(&repo, 1, "Pouring", false);
    repo.replace("wiki/bills/bill_01_x.md", "Kettles.", "See [[kettles]].");
    sweep(&repo, "a", &(1..=100).map(|number| paper(number, json!({}))).collect::<Vec<_>>());
    show(&repo, "Bill_1").pinned().has(&["Teapot 30"]).lacks(&["Teapot 31"]);
}
