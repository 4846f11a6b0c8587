//! Which edits count as uncommitted, whatever is done with git meanwhile.

use super::lab::*;
use crate::support::{Repo, wording};

#[test]
fn edits_that_git_committed_leave_by_themselves() {
    let _wording = wording();
    let lab = Lab::new();
    lab.does("set a title=One");
    lab.save("By git");
    assert!(lab.pending().is_empty());
    lab.replace(CLAIMS, "by hand", "with care");
    assert!(lab.pending().is_empty());
    lab.tries("commit").refused();
    lab.save("By git again");
    lab.promote("b");
    assert_eq!((lab.pending(), lab.listed("hand_edited")), (vec!["promote".into()], vec![]));
}

#[test]
fn edits_that_git_reverted_leave_by_themselves_even_if_a_new_log_stays() {
    let lab = Lab::new();
    lab.promote("a");
    lab.git(&["restore", "."]);
    assert!(lab.exists(CLAIM_LOG) && lab.pending().is_empty());
    lab.replace(CLAIMS, "by hand", "with care");
    assert!(lab.pending().is_empty());
    lab.does("set b title=Two");
    assert_eq!(lab.pending(), ["edit"]);
}

#[test]
fn a_hand_edit_that_looks_like_a_reverted_edit_does_not_bring_it_back() {
    let lab = Lab::new();
    lab.does("set c title=Three");
    lab.git(&["restore", "."]);
    lab.replace(CLAIMS, "A bound", "Three");
    assert!(lab.pending().is_empty());
}

#[test]
fn edits_come_back_from_a_stash_onto_new_commits() {
    let lab = Lab::new();
    lab.does("set c title=Three");
    lab.git(&["stash", "-q"]);
    assert!(lab.pending().is_empty());
    lab.replace(CLAIMS, "by hand", "with care");
    lab.save("Meanwhile");
    lab.git(&["stash", "pop", "-q"]);
    assert_eq!((lab.pending(), lab.listed("hand_edited")), (vec!["edit".into()], vec![]));
}

#[test]
fn hand_edits_made_before_or_after_are_pointed_out() {
    let _wording = wording();
    for is_before in [true, false] {
        let lab = Lab::new();
        for by_hand in [is_before, !is_before] {
            match by_hand {
                true => lab.replace(CLAIMS, "by hand", "with care"),
                false => drop(lab.does("set b title=Two")),
            }
        }
        lab.write("notes.md", "Not referee's.\n");
        assert_eq!(lab.listed("hand_edited"), [CLAIMS]);
        lab.does("diff").says("+# Kept with care.");
        lab.does("commit").pinned();
        assert_eq!(lab.dirt(), " M notes.md");
    }
}

#[test]
fn edits_to_different_files_are_committed_apart() {
    let lab = Lab::new();
    lab.triage(0, "--accept");
    lab.promote("a");
    lab.triage(1, "--defer");
    lab.triage(2, "--accept");
    lab.does("commit a");
    assert_eq!(lab.subject(), "Promote a to verified-by-ai");
    assert_eq!(lab.committed(), [ATTRIBUTES, CLAIM_LOG, CLAIMS, ANSWER, RECEIPT]);
    assert_eq!(lab.pending(), ["accept", "defer", "accept"]);
    lab.does("commit");
    assert_eq!((lab.subject().as_str(), lab.dirt().as_str()), ("Accept 2 papers, defer 1", ""));
}

#[test]
fn evidence_goes_in_though_ignored_unless_it_was_let_go() {
    let lab = Lab::new();
    lab.write(".git/info/exclude", "reviews/\n");
    lab.write("draft.md", "A draft.\n");
    lab.write("sweeps/second.json", sweep(10..11));
    lab.write("sweeps/third.json", sweep(20..21));
    lab.review();
    lab.does(&format!("attach a {RECEIPT} draft.md"));
    lab.does("detach a draft.md");
    lab.does("promote a");
    lab.triage(10, "--defer");
    assert_eq!(lab.listed("evidence"), [ANSWER, RECEIPT, "sweeps/second.json"]);
    lab.does("diff").says("+The bound holds.");
    lab.does("commit");
    assert_eq!(lab.dirt(), "?? draft.md\n?? sweeps/third.json");
    assert_eq!(lab.git(&["ls-files", "reviews"]), format!("{ANSWER}\n{RECEIPT}"));
}

#[test]
fn evidence_that_one_claim_lets_go_stays_for_another() {
    let lab = Lab::new();
    lab.write("draft.md", "A draft.\n");
    for command in ["attach a draft.md", "attach b draft.md", "detach b draft.md"] {
        lab.does(command);
    }
    assert_eq!(lab.listed("evidence"), ["draft.md"]);
}

#[test]
fn evidence_in_a_repository_of_its_own_is_left_to_it() {
    let lab = Lab::new();
    lab.write("inner/proof.md", "A proof.\n");
    lab.git(&["init", "-q", "inner"]);
    lab.does("attach a inner/proof.md");
    lab.does("commit");
    assert_eq!(lab.committed(), [CLAIMS]);
}

#[test]
fn an_attached_audits_inputs_are_offered() {
    for (flag, left) in [("", "?? run/main.tex"), (" --with-inputs", "")] {
        let lab = Lab::new();
        let hashes = serde_json::json!({ "main.tex": sha256("A proof.\n"), "../notes.md": sha256("Notes.\n") });
        lab.write("run/main.tex", "A proof.\n");
        lab.write("run/PROOF_AUDIT.json", format!(r#"{{"verdict": "PASS", "audited_input_hashes": {hashes}}}"#));
        lab.does("attach a run/PROOF_AUDIT.json");
        assert_eq!(lab.listed("inputs"), ["run/main.tex"]);
        lab.does(&format!("commit{flag}"));
        assert_eq!(lab.dirt(), left);
    }
}

#[test]
fn without_a_repository_everything_but_a_commit_works() {
    let _wording = wording();
    let lab = Lab::filled(Repo::without_git());
    lab.does("set a title=One");
    lab.does("set a title=Two");
    lab.triage(0, "--accept");
    assert_eq!(lab.pending(), ["edit", "edit", "accept"]);
    lab.does("diff").says("- title: A bound + title: Two");
    lab.tries("commit").exits(2).pinned();
}

#[test]
fn commands_that_only_read_create_nothing() {
    let lab = Lab::new();
    let (files, index) = (lab.files(), std::fs::read(lab.root.join(".git/index")).unwrap());
    let objects = lab.git(&["count-objects"]);
    let commands = ["check", "list papers", "show a", "status", "diff", "log a", "report bills", "report due"];
    for command in commands.into_iter().chain(["set a title=One --dry-run"]) {
        lab.does(command);
    }
    for command in ["undo", "redo", "commit", "promote a"] {
        lab.tries(command).exits(1);
    }
    assert!(!lab.exists(".referee"));
    assert_eq!((lab.files(), std::fs::read(lab.root.join(".git/index")).unwrap()), (files, index));
    assert_eq!(lab.git(&["count-objects"]), objects);
}
