//! A seeded random walk of edits, undos and commits among stashes, resets, switches, rebases and merges.
//!
//! Each edit writes a mark of its own. Every mark that was not undone must be in a clone at the end.

use std::collections::BTreeSet;

use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use super::lab::{CLAIMS, Lab, SWEEP, claim, sweep};
use crate::support::Run;

const LONGEST: usize = 16;

#[derive(Debug, Clone, Copy)]
enum Move {
    Reject,
    File,
    Retitle,
    Undo,
    Commit,
    Stash,
    Pop,
    SoftReset,
    Reset,
    Switch,
    Rebase,
    Merge,
}

/// The numbers of the edits that a repository shows, whole.
fn marks(lab: &Lab) -> BTreeSet<usize> {
    let papers = lab.json(&["list", "papers"]);
    let decided = |number: &usize| papers[number]["state"] != "pending";
    let claims = lab.read(CLAIMS);
    (0..LONGEST).filter(|number| decided(number) || claims.contains(&format!("Mark-{number}-"))).collect()
}

/// Whatever git sees as changed is referee's own, so its commit must take all of it.
fn commit(lab: &Lab) {
    let was_clean = lab.dirt().is_empty();
    lab.tries("commit").exits(was_clean.into());
    assert_eq!(lab.dirt(), "");
}

fn pop(lab: &Lab) -> bool {
    commit(lab);
    !lab.git(&["stash", "list"]).is_empty()
        && Run::of(lab.command("git").args(["stash", "pop", "-q"])).ok().code.is_some()
}

fn walk(moves: &[Move]) {
    let lab = Lab::new();
    lab.write(SWEEP, sweep(0..LONGEST + 1).replace("known_bill", "needs_gate"));
    lab.write(
        CLAIMS,
        format!("claims:\n{}", (0..LONGEST).map(|number| claim(&format!("c{number}"))).collect::<String>()),
    );
    lab.triage(LONGEST, "--defer");
    lab.save("Papers");
    lab.remove(".referee/local/history.json");
    lab.git(&["branch", "side"]);
    let (mut here, mut there, mut expected) = ("main", "side", BTreeSet::new());
    for (number, step) in moves.iter().enumerate() {
        let is_own_commit = || !lab.git(&["rev-list", "--no-merges", "HEAD^!", &format!("^{there}")]).is_empty();
        match step {
            Move::Reject => lab.triage(number, &format!("--reject Mark-{number}-")),
            Move::File => lab.triage(number, "--accept"),
            Move::Retitle => drop(lab.does(&format!("set c{number} title=Mark-{number}-"))),
            Move::Undo => {
                let before = marks(&lab);
                lab.tries("undo");
                let after = marks(&lab);
                assert!(after.is_subset(&before) && before.len() <= after.len() + 1);
                expected = &expected - &(&before - &after);
            }
            Move::Commit => commit(&lab),
            Move::Stash => drop(lab.git(&["stash", "-uq"])),
            Move::Pop => drop(pop(&lab)),
            Move::SoftReset if is_own_commit() => drop(lab.git(&["reset", "-q", "--soft", "HEAD~"])),
            Move::Reset if is_own_commit() => drop(lab.git(&["reset", "-q", "HEAD~"])),
            Move::SoftReset | Move::Reset => {}
            Move::Switch | Move::Rebase | Move::Merge => {
                commit(&lab);
                lab.git(&[
                    match step {
                        Move::Switch => "switch",
                        Move::Rebase => "rebase",
                        _ => "merge",
                    },
                    "-q",
                    there,
                ]);
                if let Move::Switch = step {
                    (here, there) = (there, here);
                }
            }
        }
        expected.extend(matches!(step, Move::Reject | Move::File | Move::Retitle).then_some(number));
    }
    while pop(&lab) {}
    lab.git(&["merge", "-q", there]);
    let clone = lab.cloned_by("Bo Sample");
    assert!(marks(&clone).is_superset(&expected), "{:?} lacks some of {expected:?}", marks(&clone));
    clone.does("check");
    assert_eq!(clone.git(&["branch", "--show-current"]), here);
}

#[test]
fn no_decision_and_no_text_is_lost_among_gits_own_moves() {
    use Move::*;
    let moves = select(vec![
        Reject, Reject, File, File, Retitle, Undo, Undo, Commit, Commit, Stash, Pop, SoftReset, Reset, Switch, Rebase,
        Merge,
    ]);
    let cases = std::env::var("PROPTEST_CASES").map_or(16, |cases| cases.parse().unwrap());
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 30,
        ..ProptestConfig::with_cases(cases)
    };
    proptest!(config, |(moves in prop::collection::vec(moves, 8..=LONGEST))| walk(&moves));
}
