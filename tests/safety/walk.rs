//! A seeded random walk of edits, undos, redos and commits, against a model that remembers whole files.
//! Every command is a restart.

use std::collections::BTreeMap;

use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use super::lab::*;

#[derive(Debug, Clone)]
enum Move {
    /// It may be refused, and must then change nothing.
    Edit(String),
    Undo,
    Redo,
    Commit,
    CommitWithGit,
}

fn moves() -> impl Strategy<Value = Move> {
    let claim_edits = [
        "set @ title=One".to_owned(),
        "set @ title=Two".into(),
        format!("promote @ --to verified-by-ai --receipt {RECEIPT}"),
        "demote @ --to conjecture --reason doubts".into(),
        format!("attach @ {RECEIPT}"),
        format!("detach @ {RECEIPT}"),
        "new claim @ title=New".into(),
        "set drag name=@".into(),
    ];
    let rulings = vec!["--accept", "--defer", "--reject off-topic", "--reopen", "--verdict out_of_scope"];
    prop_oneof![
        4 => (select(claim_edits.to_vec()), select(vec!["a", "c", "d"])).prop_map(|(edit, id)| Move::Edit(edit.replace('@', id))),
        4 => (0..2usize, select(rulings)).prop_map(|(number, ruling)| Move::Edit(format!("triage {} {ruling}", paper(number)))),
        5 => Just(Move::Undo),
        3 => Just(Move::Redo),
        1 => Just(Move::Commit),
        1 => Just(Move::CommitWithGit),
    ]
}

#[derive(Debug, Clone, PartialEq)]
struct World {
    records: BTreeMap<String, String>,
    /// Every paper's state and fields, which come from the logs.
    papers: String,
    logs: BTreeMap<String, String>,
}

impl World {
    fn of(lab: &Lab) -> Self {
        let texts = lab.files().into_iter().map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap()));
        let (logs, records) = texts.partition(|(path, _)| path.starts_with(".referee/"));
        Self { records, papers: lab.does("list papers --format json").out, logs }
    }
}

fn walk(moves: Vec<Move>) {
    let lab = Lab::new();
    lab.review();
    lab.save("Review");
    let mut now = World::of(&lab);
    let mut committed = now.clone();
    // Each world to go back to comes with the number of commits that had been made when it was left.
    let (mut done, mut undone, mut commits) = (Vec::new(), Vec::new(), 0);
    for step in moves {
        let before = now;
        match &step {
            Move::Edit(command) => {
                let code = lab.tries(command).code;
                now = World::of(&lab);
                assert!(matches!(code, Some(0..=2)) && (code == Some(0) || now == before), "{step:?}");
                if now != before {
                    done.push((before, commits));
                    undone.clear();
                }
            }
            Move::Undo | Move::Redo => {
                let (command, from, to) = match step {
                    Move::Undo => ("undo", &mut done, &mut undone),
                    _ => ("redo", &mut undone, &mut done),
                };
                lab.tries(command).exits(from.is_empty().into());
                now = World::of(&lab);
                let expected = from.pop().inspect(|_| to.push((before.clone(), commits)));
                let (expected, commits_then) = expected.unwrap_or((before, commits));
                assert_eq!((&now.records, &now.papers), (&expected.records, &expected.papers), "{step:?}");
                assert!(commits_then < commits || now.logs == expected.logs, "{step:?}");
            }
            Move::Commit | Move::CommitWithGit => {
                match step {
                    Move::Commit => drop(lab.tries("commit").exits((before == committed).into())),
                    _ => lab.save("By git"),
                }
                (now, commits) = (World::of(&lab), commits + 1);
                committed = now.clone();
                assert_eq!((&now, lab.dirt().as_str()), (&before, ""));
            }
        }
        assert!(committed.logs.iter().all(|(path, log)| now.logs[path].starts_with(log)), "{step:?}");
        assert_eq!(lab.pending().is_empty(), now == committed, "{step:?}");
        assert!(lab.listed("hand_edited").is_empty(), "{step:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 100, ..ProptestConfig::with_cases(6) })]

    #[test]
    fn the_files_always_agree_with_the_model(moves in prop::collection::vec(moves(), 1..60)) {
        walk(moves);
    }
}
