//! A seeded random walk of edits, undos, redos and commits, against a model that remembers whole files.
//! Every command opens the repository again.

use std::{cell::RefCell, collections::BTreeMap};

use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use serde_json::Value;

use super::{
    lab::*,
    server::{Server, serve},
};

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
    /// Papers come from the files alone, so they are listed again only if one of theirs has changed.
    fn of(lab: &Lab, server: &mut Server, last: Option<&Self>) -> Self {
        let texts = lab.files().into_iter().map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap()));
        let (logs, records) = texts.partition(|(path, _)| path.starts_with(".referee/"));
        let mut world = Self { records, papers: String::new(), logs };
        world.papers = match last.filter(|last| last.paper_files().eq(world.paper_files())) {
            Some(last) => last.papers.clone(),
            None => succeed(server, "list papers --format json"),
        };
        world
    }

    fn paper_files(&self) -> impl Iterator<Item = (&String, &String)> {
        self.records.iter().chain(&self.logs).filter(|(path, _)| ![CLAIMS, CARD].contains(&path.as_str()))
    }
}

#[track_caller]
fn succeed(server: &mut Server, command: &str) -> String {
    let (code, out) = server.run(command);
    assert_eq!(code, 0, "{command}");
    out
}

fn walk(lab: &Lab, server: &mut Server, start: &World, moves: Vec<Move>) {
    lab.git(&["reset", "-q", "--hard", "start"]);
    lab.git(&["clean", "-qfdx"]);
    let mut now = start.clone();
    let mut committed = now.clone();
    // Each world to go back to comes with the number of commits that had been made when it was left.
    let (mut done, mut undone, mut commits) = (Vec::new(), Vec::new(), 0);
    for step in moves {
        let before = now;
        match &step {
            Move::Edit(command) => {
                let (code, _) = server.run(command);
                now = World::of(lab, server, Some(&before));
                assert!(code == 0 || now == before, "{step:?}");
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
                assert_eq!(server.run(command).0, u8::from(from.is_empty()), "{step:?}");
                now = World::of(lab, server, Some(&before));
                let expected = from.pop().inspect(|_| to.push((before.clone(), commits)));
                let (expected, commits_then) = expected.unwrap_or((before, commits));
                assert_eq!((&now.records, &now.papers), (&expected.records, &expected.papers), "{step:?}");
                assert!(commits_then < commits || now.logs == expected.logs, "{step:?}");
            }
            Move::Commit | Move::CommitWithGit => {
                match step {
                    Move::Commit => assert_eq!(server.run("commit").0, u8::from(before == committed)),
                    _ => lab.save("By git"),
                }
                (now, commits) = (World::of(lab, server, Some(&before)), commits + 1);
                committed = now.clone();
                assert_eq!((&now, lab.dirt().as_str()), (&before, ""));
            }
        }
        assert!(committed.logs.iter().all(|(path, log)| now.logs[path].starts_with(log)), "{step:?}");
        let status: Value = serde_json::from_str(&succeed(server, "status --format json")).unwrap();
        let lacks =
            |field| status["groups"].as_array().unwrap().iter().all(|group| group[field] == Value::Array(vec![]));
        assert_eq!((lacks("edits"), lacks("hand_edited")), (now == committed, true), "{step:?}");
    }
}

#[test]
fn the_files_always_agree_with_the_model() {
    if serve() {
        return;
    }
    let lab = Lab::new();
    lab.review();
    lab.save("Review");
    lab.git(&["tag", "start"]);
    let mut server = Server::start(&lab);
    let start = World::of(&lab, &mut server, None);
    let server = RefCell::new(server);
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 100,
        ..ProptestConfig::with_cases(200)
    };
    // Most walks are short, and a few are long enough to build a deep history.
    let lengths = prop_oneof![30 => 2..8usize, 1 => 20..60usize];
    let walks = lengths.prop_flat_map(|length| prop::collection::vec(moves(), length));
    proptest!(config, |(moves in walks)| walk(&lab, &mut server.borrow_mut(), &start, moves));
}
