//! Lookups and Lean, which go on while the reviewer does.

use super::*;
use crate::support::{Run, registry::Registry};

fn with_registry(mut repo: Repo) -> (Repo, Registry) {
    let registry = Registry::start();
    repo.set_env("REFEREE_ARXIV_URL", registry.arxiv_url());
    repo.set_env("REFEREE_DOI_URL", registry.doi_url());
    registry.add(&id(1), "Invented paper 01", &["Ben Birch"], "2024-12");
    registry.add(&id(2), "Seasonal migration of geese", &["Fay Fir"], "2024-12");
    (repo, registry)
}

fn citation(repo: &Repo, number: usize) -> Value {
    repo.json(&["show", &id(number)])["citation"].clone()
}

#[test]
fn the_list_moves_and_papers_are_decided_while_a_lookup_hangs() {
    let (repo, registry) = with_registry(papers(4));
    registry.hold();
    let mut screen = open(&repo);
    screen.press("3 :").enter("verify all").wait_for("Looking up 4 citations");
    registry.wait_for_requests(1);
    screen.press("j j").wait_on(&["paper 03"]).press("d").wait_on(&["paper 04"]).wait_for("Looking up");
    registry.release();
    screen.wait_for("1 matches").wait_for("1 different-paper").wait_on(&["paper 04"]);
    screen.press("k k M").wait_on(&["geese"]).quit();
    assert_eq!([1, 3].map(|number| citation(&repo, number)), ["matches", "not-found"]);
}

#[test]
fn a_lookup_ends_when_it_is_cancelled_or_the_reviewer_quits() {
    let (repo, registry) = with_registry(papers(1));
    registry.hold();
    let mut screen = open(&repo);
    screen.press("3 V");
    registry.wait_for_requests(1);
    screen.press("Ctrl-x").wait_for("Lookup cancelled").press("V").wait_for("Looking up").quit();
    assert_eq!(citation(&repo, 1), "unchecked");
}

#[test]
fn a_starred_trigger_is_looked_up_on_the_spot_and_filed_only_if_real() {
    for (number, outcome, state) in [(1, "Accepted", "f"), (2, "different-paper", "p")] {
        let trigger = paper_with(number, json!({ "verdict": "known_bill", "candidate_bill": "Bill_4" }));
        let files = [("sweeps/first.json", &*sweep([trigger])), ("wiki/bills/bill_04_signature.md", STARRED_BILL)];
        let (repo, _registry) = with_registry(Repo::with(&files));
        let mut screen = open(&repo);
        screen.press("3 y").wait_for("Look the citation up first?").press("Enter").wait_for(outcome).quit();
        assert_eq!(states(&repo), state);
    }
}

fn with_proof() -> Repo {
    let claims = CLAIMS.replacen("conjecture\n", "conjecture\n    lean: Floor.lean\n", 1);
    Repo::with(&[("claims.yaml", &claims), ("Floor.lean", "theorem floor : 1 < 2 := by decide\n")])
}

/// Lean's stand-in waits at a pipe in the home folder, and then does `rest`.
fn with_slow_lean(rest: &str) -> Repo {
    let mut repo = with_proof();
    put_on_path(&mut repo, "lean", &format!("[ \"$1\" = --version ] && exit 0\necho $$ > \"$HOME/gate\"\n{rest}"));
    Run::of(repo.command("mkfifo").arg(repo.home.join("gate"))).ok();
    repo
}

#[test]
fn leans_answer_waits_for_a_reviewer_who_has_moved_on() {
    let repo = with_slow_lean("echo 'unknown identifier'; exit 1");
    let mut screen = open(&repo);
    screen.press("2 >").enter("formally").wait_for("Running Lean on floor").press("j").wait_on(&["ceiling"]);
    fs::read(repo.home.join("gate")).unwrap();
    screen.wait_for("Lean has finished with floor").press("k p").wait_for("unknown identifier").press("Enter").quit();
    assert_eq!(repo.state("floor"), "conjecture");
}

#[test]
fn quitting_ends_lean() {
    let repo = with_slow_lean("exec sleep 600");
    let mut screen = open(&repo);
    screen.press("2 L").wait_for("Running Lean on floor");
    let lean = fs::read_to_string(repo.home.join("gate")).unwrap();
    screen.quit();
    let lean = rustix::process::Pid::from_raw(lean.trim().parse().unwrap()).unwrap();
    assert!(rustix::process::test_kill_process(lean).is_err());
}

#[test]
#[ignore = "needs Lean"]
fn a_proof_that_lean_accepts_is_promoted() {
    let repo = with_proof();
    let mut screen = open(&repo);
    screen.press("2 L").wait_for("Lean accepts the proof of floor");
    screen.press(">").enter("formally").wait_for("Enter confirm").press("Enter").quit();
    assert_eq!(repo.state("floor"), "formally-proven");
}

#[test]
#[ignore = "needs Lean"]
fn a_confirmation_typed_ahead_waits_for_lean() {
    let repo = with_proof();
    open(&repo).type_text("2>formally\r\r").quit();
    assert_eq!(repo.state("floor"), "formally-proven");
}

#[test]
fn lean_can_be_cancelled_behind_a_confirmation_typed_ahead() {
    let repo = with_slow_lean("exec sleep 600");
    let mut screen = open(&repo);
    screen.type_text("2>formally\r\r").wait_for("Running Lean on floor");
    screen.press("Ctrl-x").wait_for("Lean was stopped").quit();
    assert_eq!(repo.state("floor"), "conjecture");
}

#[test]
fn answers_that_cannot_be_saved_are_not_reported_as_known() {
    let (repo, _registry) = with_registry(papers(1));
    repo.write(".referee/lookups", "a file where the folder belongs");
    open(&repo).press("3 V").wait_for("✗").wait_gone("Looking up").wait_for(".referee/lookups").quit();
    assert_eq!(citation(&repo, 1), "unchecked");
}
