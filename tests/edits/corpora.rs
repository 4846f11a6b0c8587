//! Edits of real files.

use serde_json::{Value, json};

use super::changed_lines;
use crate::support::{Repo, shared};

#[test]
#[ignore = "needs ../shared"]
fn promoting_the_real_claim_again_gives_its_maintainers_lines_and_one_commit() {
    let repo = Repo::copy_of(&shared("corpora/research-stack"));
    let original = repo.read("claims.yaml");
    let claim = &repo.json(&["list", "claims"])[0];
    let receipts: Vec<_> =
        claim["fields"]["review_receipts"].as_array().unwrap().iter().flat_map(Value::as_str).collect();
    let listed: String = receipts.iter().map(|receipt| format!("      - {receipt}\n")).collect();
    repo.replace("claims.yaml", "status: verified-by-ai\n", "status: conjecture\n");
    repo.replace("claims.yaml", &format!("    review_receipts:\n{listed}"), "");
    repo.git(&["rm", "-rq", "--cached", "shared-data/artifacts"]);
    repo.git(&["commit", "-qam", "Set it back"]);

    let id = claim["id"].as_str().unwrap();
    repo.run(&["promote", id, "--receipt", receipts[0], "--receipt", receipts[1]]).ok();
    assert_eq!(repo.read("claims.yaml"), original);
    repo.run(&["commit"]).ok();
    assert_eq!(repo.git(&["log", "--format=%s"]), format!("Promote {id} to verified-by-ai\nSet it back\nStart"));
    let committed = repo.git(&["show", "--name-only", "--format="]);
    assert_eq!(committed.lines().filter(|path| path.starts_with("shared-data/artifacts")).count(), 4);
}

#[test]
#[ignore = "needs ../shared"]
fn an_edit_of_any_real_card_changes_that_value_and_the_version() {
    let repo = Repo::copy_of(&shared("corpora/lemma"));
    let cards = repo.json(&["list", "cards"]);
    assert_eq!(cards.as_array().unwrap().len(), 40);
    for card in cards.as_array().unwrap() {
        repo.run(&["set", card["id"].as_str().unwrap(), "name=Renamed \"ε\""]).ok();
        let lines = changed_lines(&repo, card["path"].as_str().unwrap());
        let keys: Vec<_> = lines.iter().map(|line| line.split('"').nth(1).unwrap()).collect();
        assert_eq!(keys, ["version", "name", "version", "name"], "{lines:?}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn awkward_text_is_filed_and_read_back_unchanged() {
    let repo = Repo::copy_of(&shared("corpora/messy-sweeps"));
    let papers = repo.json(&["list", "papers", "sweep:08_text"]);
    assert_eq!(papers.as_array().unwrap().len(), 3);
    repo.run(&["triage", "--where", "sweep:08_text", "--accept"]).ok();
    for paper in papers.as_array().unwrap() {
        let filed = repo.json(&["show", paper["id"].as_str().unwrap()]);
        assert_eq!((&filed["state"], &filed["errors"]), (&json!("filed"), &json!(0)));
        for (name, value) in paper["fields"].as_object().unwrap().iter().filter(|(name, _)| *name != "notes") {
            assert_eq!(&filed["fields"][name], value, "{name}");
        }
    }
    let bills = repo.files().into_iter().filter(|(path, _)| path.starts_with("wiki/bills"));
    let text: String = bills.map(|(_, bytes)| String::from_utf8(bytes).unwrap().replace("\\|", "")).collect();
    assert!(text.contains("[[") && text.lines().all(|line| matches!(line.matches('|').count(), 0 | 4)), "{text}");
}

#[test]
#[ignore = "needs ../shared"]
fn the_formats_example_note_comes_back_unchanged() {
    let format = std::fs::read_to_string(shared("formats/paper-wiki-schema.md")).unwrap();
    let example = format.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap();
    let (id, path) = ("arxiv:2412.01234", "wiki/papers/arxiv:2024-12/arxiv:2412.01234.md");
    let repo = Repo::with(&[(path, example)]);
    for flags in [&["--verdict", "needs_gate"][..], &["--verdict", "known_bill"], &["--reopen"], &["--accept"]] {
        repo.run(&[&["triage", id], flags].concat()).ok();
    }
    assert_eq!(repo.read(path), example);
    repo.run(&["check", "--strict"]).ok();
}
