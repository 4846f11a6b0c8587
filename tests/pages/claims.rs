use serde_json::json;

use super::{Shown, audit, found, lookups, sha256, show, with};
use crate::support::{Repo, wording};

fn claim(repo: &Repo, fields: &str) {
    repo.write("claims.yaml", format!("claims:\n  - {{id: floor, title: Entropy has a floor., {fields}}}\n"));
}

fn receipt(repo: &Repo, name: &str, answer: &str, continues: Option<&str>) {
    let common = json!({
        "created_at": "2025-01-01T00:00:00+00:00", "model": format!("deepseek-{name}"), "endpoint": "https://example.invalid/v1",
        "prompt_sha256": sha256(""), "answer_sha256": sha256(answer), "answer_path": format!("{name}.md"),
        "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
    });
    let own = match continues {
        None => json!({"schema": "ollama_deepseek_review_receipt_v1", "context_files": ["floor.tex"]}),
        Some(earlier) => {
            json!({"schema": "ollama_deepseek_review_continuation_receipt_v1", "previous_answer_path": format!("{earlier}.md")})
        }
    };
    repo.write(&format!("{name}.receipt.json"), with(common, own).to_string());
    repo.write(&format!("{name}.md"), answer);
}

fn reviewed() -> Repo {
    let repo = Repo::with(&[("floor.tex", "")]);
    receipt(&repo, "a", "# Verdict\n\nThe bound **holds** when", None);
    receipt(&repo, "b", "the window is long.\n", Some("a"));
    receipt(&repo, "c", "No gap remains.\n", Some("b"));
    claim(
        &repo,
        "status: conjecture, sources: [floor.tex], review_receipts: [c.receipt.json, a.receipt.json, b.receipt.json]",
    );
    repo
}

#[test]
fn a_claim_opens_with_its_ladder_and_gate_and_joins_its_continuations_in_order() {
    let _wording = wording();
    show(&reviewed(), "floor").pinned().has(&["The bound holds when", "the window is long.", "No gap remains."]);
}

#[test]
fn an_edited_answer_is_shown_under_a_warning_and_with_the_remedy() {
    let _wording = wording();
    let repo = reviewed();
    repo.write("a.md", "All is well.\n");
    show(&repo, "floor").pinned().has(&["All is well."]);
    show(&repo, "a.receipt.json").pinned().has(&["✗ invalid", "receipt/answer-hash"]);
}

#[test]
fn a_receipt_shows_its_claim_and_its_whole_thread() {
    let _wording = wording();
    show(&reviewed(), "b.receipt.json").pinned().has(&["✓ valid", "holds when", "No gap remains."]);
}

#[test]
fn receipts_that_continue_each_other_are_each_shown_once() {
    let repo = reviewed();
    receipt(&repo, "a", "Round and round.\n", Some("c"));
    assert_eq!(show(&repo, "floor").0.matches("Round and round.").count(), 1);
    assert_eq!(show(&repo, "a.receipt.json").0.matches("No gap remains.").count(), 1);
}

#[test]
fn the_theorem_is_shown_and_its_build_is_not_called_passed() {
    let _wording = wording();
    let repo = reviewed();
    repo.write("Floor.lean", "def h := 1\ntheorem floor_pos : 0 < h := by decide\n");
    claim(&repo, "status: verified-by-ai, lean: floor_pos, sources: [floor.tex], review_receipts: [a.receipt.json]");
    show(&repo, "floor").pinned().has(&["theorem floor_pos : 0 < h"]);
}

#[test]
fn audits_show_verdict_independence_freshness_and_what_supersedes_them() {
    let _wording = wording();
    let repo = Repo::with(&[("p/main.tex", "new")]);
    let again = json!({"generated_at": "2025-05-01T12:00:00Z", "audited_input_hashes": {"../main.tex": sha256("new")}});
    repo.write("p/PROOF_ORCHESTRATOR_AUDIT.json", audit("old", json!({})));
    repo.write("p/2/PROOF_ORCHESTRATOR_AUDIT.json", audit("", again));
    claim(&repo, "status: conjecture, sources: [p/PROOF_ORCHESTRATOR_AUDIT.json]");
    show(&repo, "floor").pinned();
    claim(&repo, "status: conjecture, sources: [p/PROOF_ORCHESTRATOR_AUDIT.json, p/2/PROOF_ORCHESTRATOR_AUDIT.json]");
    show(&repo, "floor").pinned();
    show(&repo, "p/PROOF_ORCHESTRATOR_AUDIT.json").pinned();
}

#[test]
fn sources_show_what_their_lookups_found() {
    let _wording = wording();
    let repo = Repo::new();
    claim(
        &repo,
        "status: conjecture, sources: ['doi:10.5555/a', 'doi:10.5555/b', 'doi:10.5555/c', 'doi:10.5555/d', gone.md]",
    );
    let failed = json!({"result": "failed", "reason": "timed out"});
    lookups(
        &repo,
        &[
            ("doi:10.5555/a", &[], found("Floors", "Ada Alder")),
            ("doi:10.5555/b", &[], json!({"result": "not-found"})),
            ("doi:10.5555/c", &[], failed),
        ],
    );
    show(&repo, "floor").pinned();
}

#[test]
fn unknown_and_mistyped_fields_are_not_dropped() {
    let _wording = wording();
    let repo = Repo::new();
    claim(&repo, "status: hunch, sources: [{page: 7}], notes: [one, two], owner: {name: Ada}");
    show(&repo, "floor").pinned().has(&["status hunch", "page: 7", "notes one, two", "owner.name Ada"]).lacks(&["◉"]);
    Shown::by(&repo, &["show", "floor", "--format", "markdown"]).pinned();
}

#[test]
fn an_audit_that_puts_the_status_in_error_is_told_once() {
    let repo = reviewed();
    repo.write("p/main.tex", "new");
    repo.write("p/PROOF_ORCHESTRATOR_AUDIT.json", audit("old", json!({})));
    claim(&repo, "status: verified-by-ai, sources: [p/PROOF_ORCHESTRATOR_AUDIT.json]");
    let page = repo.run(&["show", "floor"]).out;
    assert!(page.contains("✗ no failing audit") && page.matches("is stale").count() == 1, "{page}");
}
