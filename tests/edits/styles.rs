//! Edits of a registry follow its style, and an undo restores every byte.

use crate::support::{Repo, wording};

#[track_caller]
fn assert_edit(before: &str, args: &[&str], after: &str) {
    let repo = Repo::with(&[("claims.yaml", before), ("a.md", ""), ("b.md", "")]);
    repo.run(args).ok();
    assert_eq!(repo.read("claims.yaml"), after);
    repo.run(&["undo"]).ok();
    assert_eq!(repo.read("claims.yaml"), before);
    repo.run(&["redo"]).ok();
    assert_eq!(repo.read("claims.yaml"), after);
}

#[test]
fn a_first_list_is_indented_as_the_neighbours_are() {
    let one = "claims:\n- id: one\n  title: 'One'\n  status: conjecture\n  sources:\n  - a.md\n\n# Next.\n";
    let two = "- id: two\n  title: 'Two'\n  status: conjecture\n";
    assert_edit(&format!("{one}{two}"), &["attach", "two", "b.md"], &format!("{one}{two}  sources:\n  - b.md\n"));
}

#[test]
fn line_ends_a_byte_order_mark_and_a_missing_final_newline_stay() {
    let before = "\u{feff}claims:\r\n  - id: one\r\n    title: One\r\n    status: conjecture";
    assert_edit(before, &["attach", "one", "a.md"], &format!("{before}\r\n    sources:\r\n      - a.md"));
    let added = "\r\n  - id: two\r\n    title: Two\r\n    status: conjecture";
    assert_edit(before, &["new", "claim", "two", "title=Two"], &format!("{before}{added}"));
}

#[test]
fn flow_style_stays_flow_style() {
    let claim = |sources| format!("claims: [{{id: one, title: One, status: conjecture, sources: [{sources}]}}]\n");
    assert_edit(&claim("a.md"), &["attach", "one", "b.md"], &claim("a.md, b.md"));
}

#[test]
fn a_shared_anchor_is_kept_and_never_changed_for_both() {
    let _wording = wording();
    let registry = |title| {
        format!(
            "claims:\n  - id: one\n    title: One\n    status: conjecture\n    sources: &both [a.md]\n  \
             - id: two\n    title: {title}  # kept\n    status: conjecture\n    sources: *both\n"
        )
    };
    assert_edit(&registry("Two"), &["set", "two", "title=Second"], &registry("Second"));
    let repo = Repo::with(&[("claims.yaml", &registry("Two")), ("a.md", ""), ("b.md", "")]);
    super::assert_refused(&repo, &["attach", "one", "b.md"]);
}

#[test]
fn a_new_claim_is_spaced_as_the_others_are() {
    let claim = |id| format!("  - id: {id}\n    title: Same\n    status: conjecture\n");
    let before = format!("claims:\n{}\n{}", claim("one"), claim("two"));
    assert_edit(&before, &["new", "claim", "three", "title=Same"], &format!("{before}\n{}", claim("three")));
}
