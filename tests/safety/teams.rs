//! Two clones, and what a merge makes of their work.

use super::lab::*;

fn pair() -> (Lab, Lab) {
    let ada = Lab::new();
    let bo = ada.cloned_by("Bo Sample");
    (ada, bo)
}

#[test]
fn decisions_and_notes_merge_without_conflict_even_in_one_reviewers_log() {
    for name in ["Bo Sample", "Ada Example"] {
        let ada = Lab::new();
        let other = ada.cloned_by(name);
        ada.triage(0, "--accept");
        ada.triage(1, "--defer");
        other.triage(2, "--accept --verdict out_of_scope");
        other.triage(3, "--reject off-topic");
        [&ada, &other].iter().for_each(|lab| drop(lab.does("commit")));
        ada.pull(&other).ok();
        assert_eq!([0, 1, 2, 3].map(|number| ada.state(&paper(number))), ["filed", "deferred", "filed", "rejected"]);
        ada.does("check");
        ada.does("undo");
        assert_eq!([1, 3].map(|number| ada.state(&paper(number))), ["pending", "rejected"]);
    }
}

#[test]
fn rows_in_conflict_are_a_finding_that_fix_resolves() {
    let (ada, bo) = pair();
    for (number, lab) in [&ada, &bo].into_iter().enumerate() {
        lab.triage(number, "--accept");
        lab.does("commit");
    }
    ada.pull(&bo).exits(1);
    assert!(ada.findings(&[]).iter().any(|finding| finding.starts_with("error file/conflict")));
    let conflicted = ada.read(BILL);
    ada.does("check --fix");
    let bill = ada.read(BILL);
    assert!(bill.contains(&paper(0)) && bill.contains(&paper(1)) && !bill.contains("<<<"), "{bill}");
    ada.does("undo");
    assert_eq!(ada.read(BILL), conflicted);
    ada.does("redo");
    ada.save("Merge");
    assert!(ada.pending().is_empty());
}

#[test]
fn different_decisions_on_one_paper_are_flagged_until_one_settles_them() {
    let (ada, bo) = pair();
    let is_disputed = |lab: &Lab| lab.findings(&[]).iter().any(|finding| finding.contains("paper/disputed"));
    ada.triage(0, "--defer");
    bo.triage(0, "--reject off-topic");
    [&ada, &bo].iter().for_each(|lab| drop(lab.does("commit")));
    ada.pull(&bo).ok();
    assert!(is_disputed(&ada));
    ada.triage(0, "--reject agreed");
    ada.does("commit");
    bo.pull(&ada).ok();
    assert!(!is_disputed(&bo));
    assert_eq!(bo.state(&paper(0)), "rejected");
}

#[test]
fn a_paper_that_one_kept_and_another_rejected_is_counted_as_waiting() {
    let (ada, bo) = pair();
    ada.triage(0, "--accept");
    bo.triage(0, "--reject off-topic");
    [&ada, &bo].iter().for_each(|lab| drop(lab.does("commit")));
    ada.pull(&bo).ok();
    let flow = ada.json(&["report", "screening"]);
    assert_eq!([&flow["included"], &flow["rejected"], &flow["waiting"]], [0, 0, 6]);
}

#[test]
fn an_undo_reaches_a_clone_that_went_on_with_the_same_log() {
    let ada = Lab::new();
    ada.triage(0, "--defer");
    ada.does("commit");
    let laptop = ada.cloned_by("Ada Example");
    laptop.triage(1, "--defer");
    ada.does("undo");
    [&ada, &laptop].iter().for_each(|lab| drop(lab.does("commit")));
    laptop.pull(&ada).ok();
    assert_eq!([0, 1].map(|number| laptop.state(&paper(number))), ["pending", "deferred"]);
}
