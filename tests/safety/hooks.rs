//! The repository's hooks, as a commit from the command line meets them.

use super::lab::*;
use crate::support::wording;

#[test]
fn hooks_run_under_hooks_path_in_a_linked_worktree_and_see_the_commit() {
    let mut lab = Lab::new();
    lab.git(&["config", "core.hooksPath", "checks"]);
    for hook in ["pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"] {
        lab.script(&format!("checks/{hook}"), &format!("echo {hook} $(git diff --cached --name-only) >>~/ran"));
    }
    lab.save("Hooks");
    lab.git(&["worktree", "add", "-q", "../linked"]);
    lab.root = lab.root.with_file_name("linked");
    lab.write("notes.md", "Staged.\n");
    lab.git(&["add", "notes.md"]);
    for (command, ran) in [
        ("commit", "pre-commit claims.yaml\nprepare-commit-msg claims.yaml\ncommit-msg claims.yaml\n"),
        ("commit --no-verify", "prepare-commit-msg claims.yaml\n"),
    ] {
        lab.remove("../home/ran");
        lab.run(&["set", "a", &format!("title={command}")]).ok();
        lab.does(command);
        assert_eq!(lab.read("../home/ran"), format!("{ran}post-commit notes.md\n"));
    }
}

#[test]
fn a_refusing_hook_is_heard_and_the_edits_are_kept() {
    let _wording = wording();
    let lab = Lab::new();
    lab.script(".git/hooks/pre-commit", "echo Not on a Friday >&2; exit 1");
    lab.does("set a title=One");
    lab.tries("commit").refused().says("Not on a Friday");
    assert_eq!((lab.subject(), lab.pending()), ("Start".into(), vec!["edit".into()]));
    lab.does("commit --no-verify");
    assert_eq!(lab.dirt(), "");
}

#[test]
fn an_edit_that_a_hook_rewrote_is_committed_and_can_still_be_undone() {
    let lab = Lab::new();
    lab.script(".git/hooks/pre-commit", "echo '# Checked.' >>claims.yaml; git add claims.yaml");
    let before = lab.read(CLAIMS);
    lab.does("set a title=One");
    lab.does("commit");
    assert_eq!((lab.dirt(), lab.pending()), (String::new(), vec![]));
    lab.does("undo");
    assert_eq!(lab.read(CLAIMS), before + "# Checked.\n");
}

#[test]
fn a_hook_may_run_referee() {
    let _wording = wording();
    let lab = Lab::new();
    lab.script(
        ".git/hooks/pre-commit",
        &format!("r='{}'; \"$r\" check && \"$r\" status", env!("CARGO_BIN_EXE_referee")),
    );
    lab.promote("a");
    lab.does("commit").pinned();
    assert_eq!(lab.dirt(), "");
}
