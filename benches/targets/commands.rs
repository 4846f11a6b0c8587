//! The command line on the large repository.

use std::{fs, path::Path, process::Command, time::Duration};

use rayon::prelude::*;

use crate::{
    measure::{check, corpus, cost, median, row, row_share, shown, timed},
    support::{Repo, shared},
};

pub fn baselines(large: &Repo, _: Duration) {
    let full = check(large);
    let reading = median(|| timed(|| assert!(read_all(&large.root) > 0)));
    let small = check(&corpus(&["--scale", "10"]));
    let python = cost(Command::new(shared("tools/baseline-check")).arg(&large.root), 0).time;
    faster("`check`", full.time, "baseline-check", python, 20.0);
    let times = full.time.div_duration_f64(reading);
    let beside = format!("{times:.1} × only reading the files, {}", shown(reading));
    row("`check`", shown(full.time), beside, Some(("toward 3 ×", times <= 3.0)));

    let cards = corpus(&["--papers=0", "--sweep=0", "--claims=1", "--audits=0", "--cards=10000"]);
    let mut ajv = Command::new("ajv");
    ajv.current_dir(&cards.root).args([
        "validate",
        "--spec=draft2020",
        "--strict=false",
        "-d",
        "cards/**/*.json",
        "-s",
    ]);
    ajv.arg(shared("corpora/lemma/schema/card.v0.1.json"));
    faster("`check` on 10,000 cards", check(&cards).time, "ajv-cli", median(|| cost(&mut ajv, 0)).time, 3.0);

    let (time, memory) = (full.time.div_duration_f64(small.time), full.mebibytes as f64 / small.mebibytes as f64);
    let growth = format!("{time:.1} × the time, {memory:.1} × the memory");
    let beside = format!("{}, {} MiB", shown(small.time), small.mebibytes);
    row("growth from scale 10", growth, beside, Some(("at most 12 ×", time.max(memory) <= 12.0)));
    row("peak memory of `check`", format!("{} MiB", full.mebibytes), "", Some(("under 400 MiB", full.mebibytes < 400)));
}

fn faster(what: &str, own: Duration, name: &str, other: Duration, least: f64) {
    let times = other.div_duration_f64(own);
    let beside = format!("{times:.1} × faster than {name}, {}", shown(other));
    row(what, shown(own), beside, Some((&format!("{least} ×"), times >= least)));
}

fn read_all(folder: &Path) -> usize {
    let entries: Vec<_> = fs::read_dir(folder).unwrap().flatten().filter(|entry| entry.file_name() != ".git").collect();
    let read = |entry: &fs::DirEntry| match entry.file_type().unwrap().is_dir() {
        true => read_all(&entry.path()),
        false => fs::read(entry.path()).unwrap().len(),
    };
    entries.par_iter().map(read).sum()
}

pub fn parts(large: &Repo, full: Duration) {
    let mut edits = 0..;
    let mut set =
        || cost(large.referee().args(["set", "claims/claim-05000", &format!("notes=n{:?}", edits.next())]), 0);
    row_share("`set claims/ID`", median(&mut set).time, full, 0.25);
    large.git(&["checkout", "claims.yaml"]);
    for (what, place) in
        [("the registry", "claims.yaml"), ("a card", "cards"), ("a note", "wiki/papers"), ("a sweep", "deep_loops")]
    {
        let files = large.git(&["ls-files", place]);
        let time = median(|| cost(large.referee().args(["check", files.lines().next().unwrap()]), 0)).time;
        row_share(&format!("`check PATH`, {what}"), time, full, 0.25);
    }
}

pub fn edits(large: &Repo, _: Duration) {
    let mut edits = 0..;
    let mut commit = |mut command: Command| {
        median(|| {
            large.run(&["set", "claims/claim-00001", &format!("notes=n{:?}", edits.next())]).ok();
            cost(&mut command, 0).time
        })
    };
    let with = |mut command: Command, args: &[&str]| {
        command.args(args);
        command
    };
    let own = commit(with(large.referee(), &["commit"]));
    let git = commit(with(large.command("git"), &["commit", "-m", "Edit", "claims.yaml"]));
    row(
        "committing one edit",
        shown(own),
        format!("`git commit FILE`, {}", shown(git)),
        Some(("no slower", own <= git)),
    );

    let accept = |papers: usize| {
        let repo = corpus(&["--papers=0", &format!("--sweep={papers}"), "--claims=1", "--audits=0", "--cards=0"]);
        cost(repo.referee().args(["triage", "--where", "state:pending starred:false", "--accept"]), 0).time
    };
    let (few, many) = (accept(1000), accept(10_000));
    let times = many.div_duration_f64(few);
    let beside = format!("{times:.1} × that for 1,000, {}", shown(few));
    row("bulk accept, 10,000 pending", shown(many), beside, Some(("linear, at most 12 ×", times <= 12.0)));
}
