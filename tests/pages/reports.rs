use serde_json::{Value, json};

use super::{bill, found, id, lookups, paper, sweep};
use crate::support::Repo;

#[test]
fn a_fake_counts_only_against_the_sweep_that_made_it() {
    let repo = Repo::new();
    sweep(&repo, "honest", &[paper(1, json!({})), paper(2, json!({}))]);
    sweep(&repo, "loose", &[paper(1, json!({"title": "Migrating gnomes"})), paper(3, json!({})), paper(4, json!({}))]);
    sweep(&repo, "new", &[paper(5, json!({}))]);
    lookups(
        &repo,
        &[
            (&id(1), &["Teapot 1", "Migrating gnomes"], found("Teapot 1", "Ada Alder")),
            (&id(3), &["Teapot 3"], found("Teapot 3", "Ada Alder")),
            (&id(4), &["Teapot 4"], json!({"result": "failed", "reason": "timed out"})),
        ],
    );
    repo.run(&["triage", &id(2), "--reject", "off topic"]).ok();
    let columns = ["sweep", "records", "duplicates", "pending", "rejected", "checked", "invented", "invented_share"];
    let rows: Value = repo
        .json(&["report", "sweeps"])
        .as_array()
        .unwrap()
        .iter()
        .map(|row| json!(columns.map(|name| &row[name])))
        .collect();
    let expected = json!([
        ["sweeps/honest.json", 2, 0, 1, 1, 1, 0, 0.0],
        ["sweeps/loose.json", 3, 1, 3, 0, 2, 1, 0.5],
        ["sweeps/new.json", 1, 0, 1, 0, 0, 0, null],
    ]);
    assert_eq!(rows, expected);
}

#[test]
fn what_is_due_counts_from_the_last_decision() {
    let repo = Repo::new();
    bill(&repo, 1, "Pouring", false);
    bill(&repo, 2, "Steeping", false);
    let watched = |number, tier| paper(number, json!({"watchlist_tier": tier}));
    sweep(&repo, "a", &[watched(1, "monthly"), watched(2, "triggered"), watched(3, "monthly"), watched(4, "monthly")]);
    let decision = |(number, what)| {
        let line = json!({"version": 1, "id": id(number), "who": "Ben", "when": "2020-01-31T12:00:00Z", "record": format!("papers/{}", id(number)), "what": what});
        line.to_string() + "\n"
    };
    repo.write(".referee/decisions/ben.jsonl", [(1, "defer"), (2, "defer"), (3, "reject")].map(decision).concat());
    let due = || -> Value {
        repo.json(&["report", "due"]).as_array().unwrap().iter().map(|row| json!([row["id"], row["due"]])).collect()
    };
    assert_eq!(due(), json!([[id(1), "2020-02-29"], ["Bill_1", "2020-04-30"], ["Bill_2", null]]));

    repo.run(&["triage", &id(1), "--recheck"]).ok();
    repo.run(&["triage", "Bill_2", "--recheck"]).ok();
    assert_eq!(due(), json!([["Bill_1", "2020-04-30"]]));
}
