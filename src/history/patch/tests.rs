use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

fn patch(role: Role, before: &str, after: &str) -> Patch {
    Patch::between(&RelPath::fixed("file"), Some(role), Some(before), Some(after))
}

fn relocated(patch: &Patch, text: &str) -> Option<String> {
    let mut text = text.to_owned();
    patch.revert_relocated(&mut text).map(|()| text)
}

fn registry(claims: &[(&str, &str)]) -> String {
    let claim = |(id, status): &(&str, &str)| format!("- id: {id}\n  a: 1\n  b: 2\n  c: 3\n  status: {status}\n");
    claims.iter().map(claim).fold("claims:\n".into(), |text, claim| text + &claim)
}

#[test]
fn a_hunk_follows_its_claim_and_never_lands_in_another() {
    let promotion = patch(Role::Registry, &registry(&[("x", "low")]), &registry(&[("x", "high")]));
    let crowded = |status| registry(&[("w", "high"), ("x", status), ("y", "high")]);
    assert_eq!(relocated(&promotion, &crowded("high")), Some(crowded("low")));
    assert_eq!(relocated(&promotion, &registry(&[("y", "high")])), None);
    assert_eq!(relocated(&promotion, &registry(&[("x", "other"), ("y", "high")])), None);
    assert!(promotion.is_absent_from(Some(&crowded("low"))));
    assert!(!promotion.is_absent_from(Some(&crowded("high"))));
}

#[test]
fn a_claim_that_changed_in_any_line_is_left_alone() {
    let (low, high) = (registry(&[("x", "low")]), registry(&[("x", "high")]));
    let demotion = patch(Role::Registry, &high, &low);
    assert_eq!(relocated(&demotion, &low.replace("a: 1", "a: 9")), None);
    assert_eq!(relocated(&demotion, &format!("{low}\n  d: 4\n")), None);
    assert_eq!(relocated(&demotion, &format!("{low}\n# later\n")), Some(format!("{high}\n# later\n")));
}

#[test]
fn a_row_is_found_among_new_neighbours_unless_it_had_a_twin() {
    let row = patch(Role::Bill, "head\na\n\nend\n", "head\na\nb\n\nend\n");
    assert_eq!(relocated(&row, "head\na\nz\nb\nc\n\nend\n").unwrap(), "head\na\nz\nc\n\nend\n");
    let twin = patch(Role::Card, "x\nold\ny\nnew\n", "x\nnew\ny\nnew\n");
    assert_eq!(relocated(&twin, "x\nedited\ny\nnew\n"), None);
}

#[test]
fn a_patch_that_does_not_fit_changes_nothing() {
    let mut file = Some("é".to_owned());
    assert_eq!(patch(Role::Note, "\nb\n", "\nc\n").revert(&mut file), None);
    assert_eq!(file.unwrap(), "é");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::with_cases(2000) })]

    #[test]
    fn reverting_is_exact(
        before in prop::option::of("(claims:\n)?(- a\n|  é\n|#\r\n|\n|b){0,12}"),
        after in prop::option::of("(claims:\n)?(- a\n|  é\n|#\r\n|\n|b){0,12}"),
        role in prop::sample::select(vec![Role::Registry, Role::Note, Role::Decisions]),
    ) {
        let after = after.or_else(|| before.is_none().then(String::new));
        let patch = Patch::between(&RelPath::fixed("file"), Some(role), before.as_deref(), after.as_deref());
        if let Some(found) = after.as_deref().and_then(|after| relocated(&patch, after)) {
            prop_assert_eq!(Some(&found), before.as_ref());
        }
        let mut file = after;
        prop_assert!(patch.revert(&mut file).is_some());
        prop_assert_eq!(file, before);
    }
}
