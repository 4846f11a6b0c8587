use proptest::prelude::*;
use serde_json::{Map, Value, json};

use super::{Ambiguity, NOTE_ORDER, normalise, stored_name};
use crate::{
    base::testing::{mutated, seeded},
    document::ValueRef,
};

struct Normalised {
    fields: Map<String, Value>,
    ambiguities: Vec<Ambiguity>,
}

fn normalised(stored: Value) -> Normalised {
    let mut fields = ValueRef::from(stored);
    let ambiguities = normalise(&mut fields);
    Normalised { fields: serde_json::from_value(fields.into()).unwrap(), ambiguities }
}

#[track_caller]
fn all_mean(field: &str, normal: Value, spellings: Value) {
    for spelling in spellings.as_array().unwrap().iter().chain([&normal]) {
        let Normalised { fields, ambiguities } = normalised(json!({ field: spelling }));
        assert_eq!((&fields[field], ambiguities), (&normal, vec![]), "{spelling}");
    }
}

#[test]
fn values_get_their_one_spelling() {
    all_mean("paper_id", json!("arxiv:2501.90417"), json!(["arXiv:2501.90417v2", 2501.90417]));
    all_mean("bill", json!("Bill_7"), json!([7, "7", "bill 07", "Bill_07", "Bill_7_candidate", ["B7"], "Bill 7 (4D)"]));
    all_mean("bill", Value::Null, json!(["", "None", "n/a", []]));
    all_mean("meta_cost", json!("M3"), json!(["m3", 3, "M-3", "meta cost 3", "M3 (toy model)", ["M3"]]));
    all_mean("meta_cost", json!("mass_gap"), json!([]));
    all_mean("verdict", json!("needs_gate"), json!(["Needs Gate", "NEEDS-GATE ", "needsGate"]));
    all_mean("watchlist_tier", Value::Null, json!(["None"]));
    all_mean("confidence", json!(0.57), json!(["0.57", "57%", "57 %", "0,57", ".57"]));
    all_mean("date", json!("2021"), json!([2021, " 2021"]));
    let march = json!(["2021-3", "2021/03/31", "2021-03-04T10:00:00Z", "Mar. 2021", "4th of March, 2021", "03/2021"]);
    all_mean("date", json!("2021-03"), march);
    all_mean("date", json!("2021-03"), json!(["March 4, 2021", "25.03.2021", "3/25/2021", "03/03/2021", 20210304]));
}

#[test]
fn authors_in_one_string_are_parted() {
    let spellings = json!(["Ida Elm; Jo Fir", "Ida Elm, Jo Fir", "Ida Elm and Jo Fir", "Ida Elm, & Jo Fir"]);
    all_mean("authors", json!(["Ida Elm", "Jo Fir"]), spellings);
    all_mean("authors", json!(["Elm, Ida", "Fir, Jo"]), json!(["Elm, Ida; Fir, Jo", "Elm, Ida and Fir, Jo"]));
    all_mean("authors", json!(["Elm, I. J.", "Fir, J."]), json!(["Elm, I. J., Fir, J."]));
}

#[test]
fn rebuttals_become_records() {
    let normal = json!([{"paper_id": "arxiv:2501.90417"}, {"paper_id": "doi:10.5555/a"}]);
    let spellings = json!([["2501.90417v1", {"doi": "10.5555/A"}], "arXiv:2501.90417, 10.5555/a"]);
    all_mean("rebuttal_papers", normal, spellings);
    all_mean("rebuttal_papers", json!([]), json!(["none"]));
}

#[test]
fn what_is_unclear_stays_and_is_reported() {
    let unclear = [
        ("paper_id", json!(2501.9041)),
        ("paper_id", json!("arxiv:2513.90417")),
        ("paper_id", json!("N/A")),
        ("date", json!("2024-13")),
        ("date", json!("2023-02-29")),
        ("date", json!("03/04/2024")),
        ("date", json!(2024.1)),
        ("date", json!("spring 2024")),
        ("confidence", json!(92)),
        ("confidence", json!("NaN")),
        ("confidence", json!("high")),
        ("bill", json!("Bill_3/4")),
        ("bill", json!(["Bill_3", "Bill_4"])),
        ("bill", json!("Bill_3b")),
        ("bill", json!(-3)),
        ("meta_cost", json!("M1, M4")),
        ("authors", json!("Elm, Ida, Fir, Jo")),
        ("rebuttal_papers", json!([{"summary": "Says no."}])),
    ];
    let messages = unclear.map(|(field, value)| {
        let Normalised { fields, ambiguities } = normalised(json!({ field: value }));
        assert_eq!((&fields[field], ambiguities.len()), (&value, 1));
        assert!(ambiguities[0].field == field);
        ambiguities[0].message.clone()
    });
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn keys_are_renamed_in_place_and_can_be_traced_back() {
    let stored = json!({"id": "1", "arxiv_id": "2501.90417", "candidate_bill": 2, "title": " None ", "own": [1]});
    let fields = Value::from(normalised(stored.clone()).fields).to_string();
    assert_eq!(fields, r#"{"id":"1","paper_id":"arxiv:2501.90417","bill":"Bill_2","title":" None ","own":[1]}"#);
    let names = ["paper_id", "bill", "meta_cost"].map(|field| stored_name(field, &(&stored).into()));
    assert_eq!(names, ["arxiv_id", "candidate_bill", "meta_cost"]);
}

#[test]
fn a_field_under_both_names_must_agree() {
    assert_eq!(Value::from(normalised(json!({"bill": 2, "candidate_bill": "B2"})).fields), json!({"bill": "Bill_2"}));
    let Normalised { fields, ambiguities } = normalised(json!({"bill": 2, "candidate_bill": 3}));
    assert_eq!((fields.len(), ambiguities.len()), (2, 1));
}

const VALUES: &[&str] = &["Bill 7 (a)", "M3", "4 March 2021", "2021-03-04T10:00", "57%", "Elm, I., Fir", "2501.90417"];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn normalising_twice_changes_nothing(text in mutated(VALUES, &["0", "99", "-", "/", ",", ":", " ", "é"])) {
        let once = normalised(NOTE_ORDER.iter().map(|&field| (field.to_owned(), json!(text))).collect());
        prop_assert_eq!(&once.fields["title"], &json!(text));
        prop_assert_eq!(normalised(once.fields.clone().into()).fields, once.fields);
    }
}
