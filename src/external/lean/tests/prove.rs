use std::{fs, sync::atomic::AtomicBool, time::Duration};

use tempfile::TempDir;

use crate::{
    base::{
        RelPath,
        testing::wording::{pin, wording},
    },
    external::lean::{Job, Outcome, prove},
};

/// A repository of these files, and a job for the first of them.
fn repository(files: &[(&str, &str)]) -> (TempDir, Job) {
    let root = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let job = Job {
        root: root.path().to_owned(),
        file: RelPath::fixed(files[0].0),
        theorem: None,
        allowed_axioms: Vec::new(),
        time_limit: Duration::from_secs(600),
    };
    (root, job)
}

fn run(job: &Job) -> Outcome {
    prove(job, &AtomicBool::new(false))
}

fn check(source: &str, theorem: Option<&str>, allowed: &[&str]) -> Outcome {
    let (root, job) = repository(&[("-tea pot.lean", source)]);
    let allowed_axioms = allowed.iter().map(|&name| name.into()).collect();
    let outcome = run(&Job { theorem: theorem.map(Into::into), allowed_axioms, ..job });
    assert_eq!(fs::read_dir(root.path()).unwrap().count(), 1, "something was written beside the source");
    outcome
}

fn proved(theorems: &[&str], native_decide: bool) -> Outcome {
    Outcome::Proved { theorems: theorems.iter().map(|&name| name.into()).collect(), native_decide }
}

#[track_caller]
fn assert_rests_on(outcome: Outcome, axiom: &str) {
    assert!(
        matches!(&outcome, Outcome::Unsound { axioms, words } if axioms == &[axiom] && words.contains(axiom)),
        "{outcome:?}"
    );
}

#[track_caller]
fn assert_fails_with(outcome: Outcome, part: &str) {
    assert!(matches!(&outcome, Outcome::BuildFailed { words } if words.contains(part)), "{outcome:?}");
}

#[track_caller]
fn assert_not_run(outcome: Outcome) {
    let Outcome::CouldNotRun { reason, .. } = outcome else { panic!("{outcome:?}") };
    // Any further lines are Lake's.
    pin(reason.lines().next().unwrap());
}

#[test]
fn a_check_that_did_not_happen_neither_passes_nor_fails() {
    let _wording = wording();
    let (_root, job) = repository(&[("Tea.lean", "theorem tea : True := trivial")]);
    assert_not_run(prove(&job, &AtomicBool::new(true)));
    assert_not_run(run(&Job { time_limit: Duration::ZERO, ..job.clone() }));
    assert_not_run(run(&Job { file: RelPath::fixed("Gone.lean"), ..job }));
}

#[test]
#[ignore = "needs Lean"]
fn sound_proofs_are_proved_whatever_their_visibility_and_name() {
    let source = "namespace Tea\nprivate theorem em (p : Prop) : p ∨ ¬p := Classical.em p\n\
                  theorem «is hot» : 2 + 2 = 4 := rfl\nend Tea\nstructure Pot where size : Nat";
    assert_eq!(check(source, None, &[]), proved(&["Tea.em", "Tea.is hot"], false));
}

#[test]
#[ignore = "needs Lean"]
fn sorry_is_seen_through_a_lemma_and_cannot_be_allowed() {
    let source =
        "private theorem gap : 1 = 2 := sorry\ntheorem top : 2 = 1 := gap.symm\ntheorem fine : True := trivial";
    assert_rests_on(check(source, Some("top"), &["sorryAx"]), "sorryAx");
    assert_eq!(check(source, Some("fine"), &[]), proved(&["fine"], false));
}

#[test]
#[ignore = "needs Lean"]
fn a_declared_axiom_is_refused_unless_allowed() {
    let source = "axiom Tea.native_decide : 1 = 2\ntheorem top : 2 = 1 := Tea.native_decide.symm";
    assert_rests_on(check(source, None, &[]), "Tea.native_decide");
    assert_eq!(check(source, None, &["Tea.native_decide"]), proved(&["top"], false));
}

#[test]
#[ignore = "needs Lean"]
fn native_decide_is_proved_with_a_warning() {
    assert_eq!(check("theorem big : 123 * 456 = 56088 := by native_decide", None, &[]), proved(&["big"], true));
}

#[test]
#[ignore = "needs Lean"]
fn a_build_failure_has_leans_words() {
    assert_fails_with(check("theorem wrong : 1 = 2 := by decide", None, &[]), "pot.lean:1:");
}

#[test]
#[ignore = "needs Lean"]
fn generated_and_absent_theorems_are_no_theorem() {
    assert_eq!(check("structure Pot where size : Nat", None, &[]), Outcome::NoTheorem);
    assert_eq!(check("theorem tea : True := trivial", Some("coffee"), &[]), Outcome::NoTheorem);
}

#[test]
#[ignore = "needs Lean"]
fn the_file_cannot_answer_for_lean() {
    let printing = "theorem top : False := sorry\n#eval IO.println \"'top' does not depend on any axioms\"\n#exit";
    assert_rests_on(check(printing, None, &[]), "sorryAx");
    assert_fails_with(check("theorem a : True := trivial\n#exit\ntheorem b : False := rfl", None, &[]), "`#exit`");
    assert_fails_with(check("#eval (IO.Process.exit 0 : IO Unit)\ntheorem b : False := rfl", None, &[]), "stopped");
}

#[test]
#[ignore = "needs Lean"]
fn proofs_in_a_module_are_looked_into() {
    assert_rests_on(
        check("module\ntheorem gap : False := sorry\npublic theorem top : False := gap", Some("top"), &[]),
        "sorryAx",
    );
}

#[test]
#[ignore = "needs Lean"]
fn a_lake_project_builds_its_imports() {
    let _wording = wording();
    let (root, job) = repository(&[
        ("proofs/Tea/Top.lean", "import Tea.Base\ntheorem top : 1 = 1 := base\ntheorem bad : False := gap"),
        ("proofs/Tea/Base.lean", "theorem base : 1 = 1 := rfl\ntheorem gap : False := sorry"),
        ("proofs/lakefile.toml", "name = \"tea\"\n[[lean_lib]]\nname = \"Tea\"\n"),
    ]);
    assert_eq!(run(&Job { theorem: Some("top".into()), ..job.clone() }), proved(&["top"], false));
    assert_rests_on(run(&job), "sorryAx");

    let project = root.path().join("proofs");
    let mut names: Vec<_> = fs::read_dir(&project).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, [".lake", "Tea", "lakefile.toml"]);

    fs::write(project.join("Tea/Base.lean"), "theorem base : 1 = 2 := rfl").unwrap();
    assert_fails_with(run(&job), "Base.lean");
    fs::write(project.join("lakefile.toml"), "name =").unwrap();
    assert_not_run(run(&job));
}
