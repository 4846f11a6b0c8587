//! Undo and redo. Every command is a process of its own, so each test is also one of restarts.

use super::lab::*;
use crate::support::{Repo, registry::Registry, wording};

#[test]
fn every_byte_comes_back_with_or_without_git() {
    let _wording = wording();
    for lab in [Lab::new(), Lab::filled(Repo::without_git())] {
        lab.review();
        lab.write(CLAIMS, format!("\u{feff}{}", lab.read(CLAIMS).trim_end().replace('\n', "\r\n")));
        let commands = [
            format!("triage {} --accept", paper(0)),
            format!("promote c --receipt {RECEIPT}"),
            "new claim d title=New".into(),
            "set drag name=Friction".into(),
            format!("triage {} --reject off-topic", paper(0)),
        ];
        let mut moments = vec![lab.files()];
        for command in &commands {
            lab.does(command);
            moments.push(lab.files());
        }
        for _ in 0..2 {
            for moment in moments.iter().rev().skip(1) {
                lab.does("undo");
                assert_eq!(lab.files(), *moment);
            }
            assert!(!lab.exists(".referee/decisions") && !lab.exists("wiki/papers"));
            assert!(lab.pending().is_empty());
            lab.tries("undo").refused();
            for moment in &moments[1..] {
                lab.does("redo");
                assert_eq!(lab.files(), *moment);
            }
            lab.tries("redo").refused();
        }
    }
}

#[test]
fn a_new_edit_ends_the_redos_and_their_steps_go_with_the_next_commit() {
    let _wording = wording();
    let lab = Lab::new();
    lab.does("set a title=One");
    lab.does("undo");
    lab.does("set a title=Two");
    lab.tries("redo").refused();
    lab.does("commit");
    assert_eq!(lab.root.join(".referee/local/steps").read_dir().unwrap().count(), 1);
}

#[test]
fn a_committed_edit_is_undone_as_a_new_change_which_a_redo_cancels() {
    let lab = Lab::new();
    let before = lab.read(CLAIMS);
    lab.promote("a");
    lab.does("commit");
    lab.does("undo");
    assert_eq!((lab.read(CLAIMS), lab.pending()), (before, vec!["undo".into()]));
    lab.does("redo");
    assert_eq!((lab.dirt(), lab.pending()), (String::new(), vec![]));
    lab.does("undo");
    lab.does("commit");
    assert_eq!(lab.subject(), "Undo \"Promote a to verified-by-ai\"");
}

#[test]
fn an_undo_cancels_only_as_much_as_git_left_uncommitted() {
    let lab = Lab::new();
    lab.triage(0, "--defer");
    lab.promote("a");
    lab.git(&["commit", "-q", "--all", "-m", "Only the tracked files"]);
    assert_eq!(lab.pending(), ["defer", "promote"]);
    lab.does("undo");
    lab.does("undo");
    assert_eq!((lab.pending(), lab.listed("files")), (vec!["undo".into()], vec![CLAIMS.into()]));
}

#[test]
fn a_committed_decision_is_retracted_and_never_removed() {
    let lab = Lab::new();
    lab.triage(0, "--reject off-topic");
    for (command, state) in [("undo", "pending"), ("redo", "rejected"), ("undo", "pending"), ("redo", "rejected")] {
        lab.does("commit");
        let committed = lab.read(LOG);
        lab.does(command);
        assert!(lab.read(LOG).strip_prefix(&committed).unwrap().contains(r#""what":"retract""#));
        assert_eq!(lab.state(&paper(0)), state);
    }
}

#[test]
fn an_undo_keeps_what_others_changed_elsewhere_in_the_file() {
    let lab = Lab::new();
    let by_hand = |text: String| text.replace("claims:\n", &format!("claims:\n{}", claim("first"))) + "# The end.\n";
    let before = lab.read(CLAIMS);
    lab.promote("c");
    let after = lab.read(CLAIMS);
    lab.write(CLAIMS, by_hand(after.clone()));
    lab.does("undo");
    assert_eq!(lab.read(CLAIMS), by_hand(before));
    assert!(lab.pending().is_empty());
    lab.does("redo");
    assert_eq!(lab.read(CLAIMS), by_hand(after));
}

#[test]
fn an_undo_that_would_overwrite_a_change_is_refused_whole() {
    let _wording = wording();
    let lab = Lab::new();
    lab.triage(0, "--accept");
    let note = lab.listed("files").into_iter().find(|path| path.starts_with("wiki/papers")).unwrap();
    let filed = lab.read(&note);
    lab.write(&note, format!("{filed}\nMy own thoughts.\n"));
    let files = lab.files();
    lab.tries("undo").refused().says(&note);
    assert_eq!(lab.files(), files);
    lab.write(&note, filed);
    lab.does("undo");
    assert_eq!(lab.dirt(), "");
}

#[test]
fn an_undo_never_lands_in_a_claim_that_looks_alike() {
    let _wording = wording();
    let lab = Lab::new();
    lab.promote("b");
    lab.replace(CLAIMS, "id: b", "id: another");
    let files = lab.files();
    lab.tries("undo").refused();
    assert_eq!(lab.files(), files);
}

#[test]
fn no_status_returns_to_a_claim_or_to_evidence_that_has_changed() {
    let _wording = wording();
    let lab = Lab::new();
    lab.promote("a");
    lab.does("undo");
    lab.replace(ANSWER, "holds", "fails");
    lab.tries("redo").refused();
    lab.review();
    lab.replace(CLAIMS, "A bound", "A bolder bound");
    lab.tries("redo").refused();

    lab.promote("a");
    lab.does("demote a --to conjecture --reason doubts");
    lab.replace(CLAIMS, "bolder", "still bolder");
    lab.tries("undo").refused();
    assert_eq!(lab.state("a"), "conjecture");
}

#[test]
fn no_tier_returns_to_a_card_that_has_changed() {
    let _wording = wording();
    let lab = Lab::new();
    lab.does("demote drag --to none --reason doubts");
    lab.replace(CARD, "F = b v", "F = b v^2");
    lab.tries("undo").refused();
}

#[test]
fn an_edit_that_git_took_back_does_not_block_the_earlier_ones() {
    let _wording = wording();
    let lab = Lab::new();
    lab.does("set drag name=Friction");
    lab.does("set a title=One");
    lab.git(&["restore", CLAIMS]);
    lab.does("undo").pinned();
    lab.does("undo");
    assert_eq!(lab.dirt(), "");
}

#[test]
fn lookups_are_committed_but_never_undone() {
    let (mut lab, registry) = (Lab::new(), Registry::start());
    registry.add(&paper(1), "Invented tilings, part 1", &["Bo Sample"], "2024-01-02");
    lab.set_env("REFEREE_ARXIV_URL", registry.arxiv_url());
    lab.triage(0, "--defer");
    lab.triage(2, "--defer");
    lab.does("undo");
    lab.does(&format!("verify {}", paper(1)));
    lab.does("redo");
    lab.does("undo");
    lab.does("undo");
    assert_eq!(lab.pending(), ["verify"]);
    lab.does("commit");
    assert!(lab.committed().contains(&ATTRIBUTES.into()));
    assert_eq!(lab.dirt(), "");
}

#[test]
fn a_history_that_is_newer_or_damaged_stops_edits_until_it_is_removed() {
    let _wording = wording();
    const HISTORY: &str = ".referee/local/history.json";
    let lab = Lab::new();
    lab.does("set a title=One");
    let files = lab.files();
    for text in [r#"{"version": 2}"#, "{\"vers"] {
        lab.write(HISTORY, text);
        for command in ["undo", "status", "set b title=Two"] {
            lab.tries(command).exits(2).pinned().says(HISTORY);
        }
        lab.does("check");
        assert_eq!((lab.files(), lab.read(HISTORY)), (files.clone(), text.into()));
    }
    lab.remove(HISTORY);
    lab.does("set b title=Two");
    lab.does("undo");
    assert_eq!(lab.files(), files);
}
