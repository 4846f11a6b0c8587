//! Which files count, from which root, and under which schemas.

use std::{io::ErrorKind, net::TcpListener, os::unix::fs::symlink};

use super::{CARD, CLAIMS, CONFIG, RECEIPT, assert_finds, findings, ids, sound, text};
use crate::support::{Repo, Run};

fn registry(id: &str) -> String {
    format!("claims:\n- {{id: {id}, title: A claim, status: conjecture}}\n")
}

fn sweep(number: u32) -> String {
    format!(r#"[{{"paper_id": "arxiv:2412.9000{number}", "title": "A paper", "verdict": "needs_gate"}}]"#)
}

#[test]
fn a_file_is_skipped_only_if_it_is_both_ignored_and_untracked() {
    let repo = Repo::with(&[("sweeps/old/tracked.json", &sweep(1)), (".gitignore", "*.jsonl\n!kept.jsonl\n")]);
    repo.write("sweeps/.gitignore", "old/\n");
    repo.write(".git/info/exclude", "excluded.json\n");
    let others = ["untracked.json", "kept.jsonl", "old/untracked.json", "ignored.jsonl", "excluded.json"];
    others.iter().zip(2..).for_each(|(name, number)| repo.write(&format!("sweeps/{name}"), sweep(number)));
    assert_eq!(ids(&repo, "papers"), ["arxiv:2412.90001", "arxiv:2412.90002", "arxiv:2412.90003"]);
}

#[test]
fn an_ignored_receipt_is_read_once_a_claim_cites_it() {
    let repo = sound();
    repo.write(".gitignore", "hidden/\n");
    repo.write("hidden/a.receipt.json", repo.read(RECEIPT).replace("odd-sum.md", "window-count.md"));
    assert_finds(&repo, &[]);
    repo.replace(CLAIMS, "receipts/odd-sum-2.receipt.json", "hidden/a.receipt.json");
    assert_finds(&repo, &["error claim/invalid-receipt odd-sum", "error receipt/answer-hash hidden/a.receipt.json"]);
}

#[test]
fn markdown_is_an_audit_by_its_name_in_any_case_and_its_heading() {
    let audit = "# Proof Audit\n\nVerdict: PASS\n";
    let repo =
        Repo::with(&[("a/My-Audit.md", audit), ("AUDIT.MD", audit), ("review.md", audit), ("audit.md", "# Costs")]);
    assert_eq!(ids(&repo, "audits"), ["AUDIT.MD", "a/My-Audit.md"]);
}

#[test]
fn the_root_is_the_nearest_folder_with_records_within_the_work_tree() {
    let claim_seen_from = |repo: &Repo, folder: &str| {
        let run =
            Run::of(repo.referee().current_dir(repo.root.join(folder)).args(["list", "claims", "--format", "json"]));
        serde_json::from_str::<serde_json::Value>(&run.out).ok().map(|claims| text(&claims[0]["id"]).to_owned())
    };
    let repo = Repo::without_git();
    repo.write(CLAIMS, registry("outer"));
    repo.write("inner/claims.yml", registry("inner"));
    repo.write("moved/referee.toml", "places.claims = 'deep/ours.yaml'");
    repo.write("moved/deep/ours.yaml", registry("moved"));
    ["inner/deep/a.txt", "plain/a.receipt.json", "apart/a.txt"].iter().for_each(|path| repo.write(path, "{}"));
    assert_eq!(claim_seen_from(&repo, "inner/deep"), None, "outside git, the root is the starting folder");

    repo.git(&["init", "-q"]);
    repo.git(&["init", "-q", "apart"]);
    let seen = ["inner/deep", "moved/deep", "plain", "apart"].map(|folder| claim_seen_from(&repo, folder));
    assert_eq!(seen.each_ref().map(Option::as_deref), [Some("inner"), Some("moved"), Some("outer"), None]);
}

#[test]
fn every_place_can_be_moved() {
    let repo = sound();
    let kinds = ["claims", "papers", "bills", "cards"];
    let before = kinds.map(|kind| ids(&repo, kind));
    for (from, to) in [(CLAIMS, "ours.yaml"), ("deep_loops", "raw"), ("wiki", "kb"), ("cards", "deck")] {
        repo.git(&["mv", from, to]);
    }
    let places = "claims = 'ours.yaml'\nsweeps = ['raw/']\nnotes = 'kb/papers'\nbills = 'kb/bills'\nwiki = 'kb'\n\
                  cards = './deck'\nclassifier = 'rules.py'";
    repo.write(CONFIG, format!("[places]\n{places}"));
    repo.write("rules.py", "RULES = load()\n");
    assert_eq!(kinds.map(|kind| ids(&repo, kind)), before);
    assert_finds(&repo, &["warning paper/classifier rules.py"]);
}

#[test]
fn pipes_and_link_loops_hold_nothing_up() {
    let repo = sound();
    Run::of(repo.command("mkfifo").args(["cards/pipe.json", "sweeps.json"])).ok();
    symlink("..", repo.root.join("cards/up")).unwrap();
    symlink("loop.json", repo.root.join("cards/loop.json")).unwrap();
    assert_finds(&repo, &["error file/unreadable cards/loop.json", "error file/unreadable cards/pipe.json"]);
}

#[test]
fn a_repositorys_own_schemas_replace_the_built_in_ones() {
    let repo = sound();
    repo.replace(CLAIMS, "notes:", "remarks:");
    repo.replace(CARD, "\"name\"", "\"colour\": 1, \"name\"");
    repo.replace(RECEIPT, "\"model\"", "\"colour\": 1, \"model\"");
    assert_eq!(repo.findings(&[]).iter().filter(|finding| finding.contains("/schema ")).count(), 3);

    for path in ["a/schemas/claims-registry.schema.json", "schemas/our-review-receipt.schema.json"] {
        repo.write(path, "{}");
    }
    repo.write("schema/card.v0.9.json", "false");
    repo.write("schema/card.v0.10.json", r#"{"$ref": "parts.json"}"#);
    repo.write("schema/parts.json", r#"{"properties": {"colour": {"type": "string"}}}"#);
    assert_finds(&repo, &["error card/schema simple-pendulum"]);

    repo.write(CONFIG, "schemas.card = 'schemas/our-review-receipt.schema.json'");
    assert_finds(&repo, &[]);
}

#[test]
fn no_reference_in_a_schema_is_fetched() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let repo = sound();
    let address = format!("http://{}/card.json", server.local_addr().unwrap());
    repo.write("schema/card.v1.json", format!(r#"{{"$ref": "{address}"}}"#));
    assert_finds(&repo, &["error file/schema schema/card.v1.json"]);
    assert!(text(&findings(&repo, &[])[0]["message"]).contains(&address));
    assert_eq!(server.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}
