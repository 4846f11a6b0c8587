//! Files that are too large, too deep or no files at all. Each is one finding, and the rest still loads.

use std::{
    ffi::OsStr,
    fs,
    os::unix::{ffi::OsStrExt, fs::symlink},
};

use serde_json::Value;

use super::lab::*;
use crate::support::{Run, pin, wording};

/// A place for every sort of file that holds records.
const PLACES: [&str; 8] = [
    "claims.yml",
    "cards/physics/bad.json",
    "sweeps/bad.json",
    "wiki/papers/bad.md",
    "wiki/bills/bill_02_bad.md",
    "bad.receipt.json",
    "PROOF_AUDIT.json",
    ".referee/decisions/bad.jsonl",
];

/// Under a memory cap of 1 GiB, `check` must find an error in each place, which is pinned, and an edit still works.
#[track_caller]
fn expect_errors(lab: &Lab, places: &[&str]) {
    // Each thread reserves address space, which the cap would count on a machine of many cores.
    const CAP: &str = "export RAYON_NUM_THREADS=2; ulimit -v 1048576";
    let report: Value = serde_json::from_str(&lab.run_after(CAP, &["check", "--format", "json"]).exits(1).out).unwrap();
    for place in places {
        let is_it = |finding: &&Value| finding["path"] == *place && finding["severity"] == "error";
        let errors: Vec<_> = report["findings"].as_array().unwrap().iter().filter(is_it).collect();
        assert!(!errors.is_empty(), "{place}: {report:#}");
        errors.iter().for_each(|error| pin(format!("{place}: {}", error["message"].as_str().unwrap())));
    }
    assert!(report["records"].as_u64().unwrap() >= 10, "{report:#}");
    lab.run_after(CAP, &["triage", &paper(0), "--accept"]).ok();
    lab.run_after(CAP, &["set", "a", "title=One"]).ok();
    lab.run_after(CAP, &["commit"]).ok();
}

fn with_each_place(make: impl Fn(&Lab, &str)) -> Lab {
    let lab = Lab::new();
    for place in PLACES {
        fs::create_dir_all(lab.root.join(place).parent().unwrap()).unwrap();
        make(&lab, place);
    }
    lab
}

#[test]
fn files_past_the_size_limit() {
    let _wording = wording();
    let lab = with_each_place(|lab, place| fs::File::create(lab.root.join(place)).unwrap().set_len(4 << 30).unwrap());
    expect_errors(&lab, &PLACES);
}

#[test]
fn nesting_past_the_limit() {
    let _wording = wording();
    let deep = format!("{{\"a\": {}{}}}", "[".repeat(200_000), "]".repeat(200_000));
    let lab = with_each_place(|lab, place| match place.ends_with(".md") {
        true => lab.write(place, format!("---\n{deep}\n---\n")),
        false => lab.write(place, &deep),
    });
    expect_errors(&lab, &PLACES[..7]);
}

#[test]
fn aliases_past_the_limit() {
    let _wording = wording();
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 9].join(", "));
    let bomb: String = ["a0: &a0 [x, x]\n".into()].into_iter().chain((1..30).map(level)).collect();
    let lab = Lab::new();
    lab.write("claims.yml", &bomb);
    lab.write("wiki/papers/bad.md", format!("---\n{bomb}---\n"));
    expect_errors(&lab, &["claims.yml", "wiki/papers/bad.md"]);
}

#[test]
fn pipes() {
    let _wording = wording();
    let lab = with_each_place(|lab, place| drop(Run::of(lab.command("mkfifo").arg(place)).ok()));
    expect_errors(&lab, &PLACES);
}

#[test]
fn devices() {
    let _wording = wording();
    let lab = with_each_place(|lab, place| symlink("/dev/zero", lab.root.join(place)).unwrap());
    expect_errors(&lab, &PLACES);
}

#[test]
fn link_loops() {
    let _wording = wording();
    let lab = with_each_place(|lab, place| symlink(lab.root.join(place), lab.root.join(place)).unwrap());
    symlink("..", lab.root.join("cards/physics/up")).unwrap();
    expect_errors(&lab, &PLACES);
}

#[test]
fn binary_files_and_invalid_utf8() {
    let _wording = wording();
    for bytes in [&b"\x7fELF\x02\0\0\0\xff"[..], b"title: caf\xe9\n"] {
        expect_errors(&with_each_place(|lab, place| lab.write(place, bytes)), &PLACES);
    }
}

#[test]
fn evidence_that_turns_into_a_pipe_is_left_out() {
    let _wording = wording();
    let lab = Lab::new();
    lab.promote("a");
    lab.remove(ANSWER);
    Run::of(lab.command("mkfifo").arg(ANSWER)).ok();
    lab.does("diff");
    assert_eq!(lab.listed("evidence"), [RECEIPT]);
    lab.does("undo");
    lab.tries("redo").refused().says(ANSWER);
}

#[test]
fn odd_names_are_edited_committed_and_never_reach_the_terminal_raw() {
    let lab = Lab::new();
    let names = ["-dash", "sp ace", "new\nline", "\u{1b}[31mred", "é*?[x]", ":(top)", "back\\slash"];
    for (number, name) in names.iter().enumerate() {
        lab.write(&format!("cards/physics/{name}.json"), lab.read(CARD).replace("drag", &format!("card-{number}")));
        lab.does(&format!("set card-{number} name=Odd"));
    }
    for command in ["check", "list cards", "status", "diff", "undo", "redo", "commit"] {
        let run = lab.does(command);
        assert!(!(run.out + &run.err).contains('\u{1b}'), "{command}");
    }
    assert_eq!((lab.committed().len(), lab.dirt().as_str()), (names.len(), ""));
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_unicode_is_a_finding() {
    let lab = Lab::new();
    fs::write(lab.root.join(OsStr::from_bytes(b"sweeps/caf\xe9.json")), "[]").unwrap();
    assert!(lab.findings(&[]).iter().any(|finding| finding.contains("file/name")));
}
