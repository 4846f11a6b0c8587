use serde_json::{Value, json};

use super::{Shown, show, with};
use crate::support::{Repo, shared, wording};

fn card(repo: &Repo, id: &str, base: Value, changes: Value) {
    let common = json!({"id": id, "version": "1.0.0", "name": format!("The {id}"), "references": ["Alder, Teapots"]});
    repo.write(&format!("cards/{id}.json"), format!("{:#}", with(with(common, base), changes)));
}

fn principle(repo: &Repo, id: &str, changes: Value) {
    let base = json!({
        "kind": "principle", "principles": ["cooling"], "formulaTeX": "g(\\varepsilon) = \\alpha^2",
        "conventions": ["lid on"], "expectedLimits": ["cold at last"],
    });
    card(repo, id, base, changes);
}

fn hypothesis(repo: &Repo, id: &str, expr: &str) {
    let force = json!({"M": 1, "L": 1, "T": -2});
    let base = json!({
        "kind": "hypothesis", "proposal": "Pots fall.", "proposedFormulaTeX": "F = m a", "origin": "human",
        "derivedFrom": {"cardId": "pot", "relationship": "extends"},
        "checks": {
            "dimensional": {"lhsLabel": "force", "lhsDims": force, "rhsLabel": "weight", "rhsDims": force, "expr": expr,
                            "symbols": {"m": {"M": 1}, "a": {"L": 1, "T": -2}}},
            "limits": [{"name": "light", "regime": "m -> 0", "expectedReducesTo": "no force", "limit": {"symbol": "m", "to": "0"}}],
            "conservationLaws": [{"law": "tea", "statement": "None is spilt."}],
        },
    });
    card(repo, id, base, json!({}));
}

#[test]
fn a_principle_reads_like_a_page() {
    let _wording = wording();
    let repo = Repo::new();
    principle(
        &repo,
        "pot",
        json!({
            "validationEnvelopes": {"heat_K": [270, 373.5]},
            "crossMethodTolerances": {"heat_K": {"relative": 0.01, "gating": false, "basis": "two thermometers"}},
            "seriesConditions": [{"of": "heat", "op": ">", "value": 0, "where": {"of": "t", "op": ">=", "value": 1}}],
            "metadata": {"authors": [{"name": "Ben Birch", "role": "curator"}], "tier": "bronze"},
        }),
    );
    show(&repo, "pot").pinned();
}

#[test]
fn a_principle_declines_an_envelope_or_is_silent() {
    let _wording = wording();
    let repo = Repo::new();
    principle(&repo, "declines", json!({"expectedLimits": ["no validation envelope: pots differ"]}));
    principle(&repo, "quiet", json!({}));
    show(&repo, "declines").pinned().lacks(&["silent"]);
    show(&repo, "quiet").pinned().has(&["card/silent-envelope"]);
}

#[test]
fn dimensions_have_three_outcomes_and_limits_are_never_passed() {
    let _wording = wording();
    let repo = Repo::new();
    principle(&repo, "pot", json!({}));
    for (id, expr, outcome) in [("right", "m*a", "✓"), ("wrong", "m*m", "✗"), ("unsure", "exp(m)", "?")] {
        hypothesis(&repo, id, expr);
        show(&repo, id).pinned().has(&[outcome]);
    }
    show(&repo, "pot").pinned();
}

#[test]
fn a_recipe_and_an_unidentified_card_have_their_own_pages() {
    let _wording = wording();
    let repo = Repo::new();
    let parameter = json!({"key": "cups", "label": "Cups", "defaultValue": "2", "required": true, "unit": "small"});
    card(
        &repo,
        "brew",
        json!({"kind": "ops", "description": "Makes tea.", "parameters": [parameter], "validation": ["it is hot"]}),
        json!({}),
    );
    repo.write(
        "cards/none.json",
        json!({"kind": "unidentified", "id": "none", "version": "0.0.0", "name": "None", "reason": "It is coffee."})
            .to_string(),
    );
    show(&repo, "brew").pinned().has(&["Makes tea."]);
    show(&repo, "none").pinned().has(&["It is coffee."]).lacks(&["To reach"]);
}

#[test]
fn the_gate_to_gold_knows_who_is_looking() {
    let _wording = wording();
    let repo = Repo::new();
    principle(&repo, "pot", json!({"metadata": {"authors": [{"name": "Ada Example"}], "tier": "silver"}}));
    show(&repo, "pot").pinned();
}

#[test]
fn a_blind_review_is_the_same_whatever_the_metadata_says() {
    let blind = |repo: &Repo| {
        let shown = ["text", "json", "markdown"]
            .map(|format| repo.run(&["show", "pot", "--blind", "--format", format]).ok().out);
        let listed =
            ["text", "json", "csv"].map(|format| repo.run(&["list", "cards", "--blind", "--format", format]).ok().out);
        [shown, listed].concat()
    };
    let (bare, credited) = (Repo::new(), Repo::new());
    principle(&bare, "pot", json!({}));
    principle(
        &credited,
        "pot",
        json!({"metadata": {"authors": [{"name": "Ben Birch", "orcid": "0000"}], "tier": "gold", "fame": 9}}),
    );
    credited.replace("cards/pot.json", "\"fame\": 9", "\"fame\": 9, \"fame\": 10");
    let decision = json!({"version": 1, "id": "1", "who": "Ben Birch", "when": "2025-01-01T00:00:00Z", "record": "cards/pot", "what": "revise", "to": "2.0.0"});
    credited.write(".referee/decisions/ben.cards.jsonl", decision.to_string());

    show(&credited, "pot")
        .has(&["gold", "Ben Birch"])
        .has(&["card/orcid"])
        .has(&["card/review-again"])
        .has(&["file/duplicate-key"]);
    assert_eq!(blind(&credited), blind(&bare));
    let listed = credited.json(&["show", "pot", "--blind"]);
    assert_eq!([&listed["state"], &listed["errors"], &listed["warnings"]], [&json!("hidden"), &json!(0), &json!(1)]);
    Shown::by(&credited, &["show", "pot", "--blind"]).has(&["card/silent-envelope"]).lacks(&["To reach", "bronze"]);
}

#[test]
#[ignore = "needs ../shared"]
fn every_text_of_every_real_card_is_on_its_page() {
    fn texts(value: &Value) -> Vec<&str> {
        match value {
            Value::String(text) => vec![text],
            Value::Array(items) => items.iter().flat_map(texts).collect(),
            Value::Object(map) => {
                map.iter().filter(|(name, _)| !name.ends_with("TeX")).flat_map(|(_, value)| texts(value)).collect()
            }
            _ => Vec::new(),
        }
    }
    let repo = Repo::copy_of(&shared("corpora/lemma"));
    let cards = repo.json(&["list", "cards"]);
    assert_eq!(cards.as_array().unwrap().len(), 40);
    for card in cards.as_array().unwrap() {
        let id = card["id"].as_str().unwrap();
        let page = show(&repo, id);
        for text in texts(&card["fields"]) {
            page.has(&[&text.split_whitespace().collect::<Vec<_>>().join(" ")]);
        }
        page.lacks(&["\\frac", "{\""]);
        let credited = texts(&card["fields"]["metadata"]["authors"][0]["name"]);
        Shown::by(&repo, &["show", id, "--blind"]).lacks(&credited).lacks(&["bronze", "silver", "● gold"]);
    }
}
