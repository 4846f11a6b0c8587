//! Pipes and terminals.

use std::io;

use super::*;

#[test]
fn a_closed_pipe_changes_nothing_but_the_output() {
    let repo = Repo::demo();
    for (line, code) in [
        ("check", 1),
        ("check --format sarif", 1),
        ("list papers --format csv", 0),
        ("list papers --format json", 0),
        ("completions bash", 0),
        ("--help", 0),
        ("show nothing", 2),
        ("triage arxiv:2412.90006 --defer", 0),
    ] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let status = repo.referee().args(line.split(' ')).stdout(writer.try_clone().unwrap()).stderr(writer).status();
        assert_eq!(status.unwrap().code(), Some(code), "{line}");
    }
    assert_eq!(repo.state("arxiv:2412.90006"), "deferred");
}

#[test]
#[cfg(target_os = "linux")]
fn results_that_are_lost_are_an_error() {
    let _wording = wording();
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    Run::of(claims().referee().args(["list", "claims"]).stdout(full)).exits(2).pinned();
}

#[test]
fn no_text_of_a_users_is_printed_as_an_escape() {
    const NOISE: &str = "red\x1b[31m\u{9b}2J\u{202e}\x07\x7f";
    let mut repo = wiki(&[with(paper((TEAPOT.0, NOISE)), "summary", NOISE), with(paper(NAPKIN), "verdict", NOISE)]);
    let _registry = registry(&mut repo, &[(TEAPOT.0, "A \u{202e}Title")]);
    repo.write(&format!("sweeps/{NOISE}.json"), format!("[{NOISE}"));
    repo.write("claims.yaml", CLAIMS);
    let title = format!("title={NOISE}");
    let formats = |args: &[&'static str], formats: &[&'static str]| -> Vec<Vec<&str>> {
        formats.iter().map(|format| [args, &["--format", format]].concat()).collect()
    };
    let commands = [
        formats(&["check"], &["text", "json", "sarif", "github"]),
        formats(&["list", "papers"], &["text", "json", "csv"]),
        formats(&["show", TEAPOT.0], &["text", "json", "markdown"]),
        formats(&["report", "sweeps"], &["text", "json", "csv", "markdown"]),
        formats(&["triage", "--where", "state:pending", "--accept", "--dry-run"], &["text", "json"]),
        vec![vec!["verify"], vec!["set", "floor", &title], vec!["triage", TEAPOT.0, "--reject", NOISE]],
        vec![vec!["status"], vec!["diff"], vec!["log", TEAPOT.0], vec!["commit", "-m", NOISE]],
        vec![vec!["show", NOISE], vec!["list", NOISE], vec![NOISE]],
    ];
    for args in commands.concat() {
        let Run { out, err, .. } = repo.run(&args);
        let said = out + &err;
        let is_safe = !said.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}');
        assert!(is_safe && !said.is_empty() && !said.contains("panicked"), "{args:?}: {said:?}");
    }
    assert_eq!(repo.json(&["show", TEAPOT.0])["fields"]["summary"], NOISE);
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    let mut repo = Repo::demo();
    let is_coloured = |repo: &Repo, args: &[&str]| {
        let mut terminal = repo.terminal(args, (100, 200));
        terminal.wait_for("rror").wait_exit();
        terminal.output().contains(&0x1b)
    };
    let commands = [&["check"][..], &["show", "nothing"], &["--help"]];
    assert!(commands.iter().all(|args| is_coloured(&repo, args)));
    assert!(!is_coloured(&repo, &["check", "--format", "json"]));
    repo.set_env("NO_COLOR", "1");
    assert!(!commands.iter().any(|args| is_coloured(&repo, args)));
}

#[test]
fn a_bulk_edit_counts_its_files_on_a_terminal_only() {
    let _wording = wording();
    let entries: Vec<_> = (100..220).map(|n| paper((&format!("arxiv:2412.90{n}"), &format!("Teapot {n}")))).collect();
    let (repo, accept) = (wiki(&entries), ["triage", "--where", "state:pending", "--accept"]);
    let mut terminal = repo.terminal(&accept, (80, 24));
    assert!(terminal.wait_for("120").wait_exit().success());
    assert!(String::from_utf8_lossy(terminal.output()).contains("Writing files: "));
    pin(terminal.text());
    assert_eq!(repo.run(&["undo"]).ok().err, "");
}
