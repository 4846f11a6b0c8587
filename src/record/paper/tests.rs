use proptest::prelude::*;

use crate::{
    base::testing::{mutated, seeded},
    citation::PaperId,
    record::paper::{NameStyle, note_place},
};

fn id(text: &str) -> PaperId {
    PaperId::parse(text).unwrap_or_else(|cause| panic!("{text}: {cause}"))
}

#[track_caller]
fn all_mean(normal: &str, spellings: &[&str]) {
    for spelling in spellings.iter().chain([&normal]) {
        assert_eq!(id(spelling).as_str(), normal, "{spelling}");
    }
    assert_eq!(id(normal).flaw(), None);
}

const ARXIV: &[&str] = &[
    "2501.90417",
    " ArXiv : 2501.90417v12 ",
    "arXiv 2501.90417",
    "arxiv_2501.90417",
    "arXiv.2501.90417",
    "arXiv:2501.90417v1 [gr-qc]",
    "arXiv:2501.90417[math.GT]",
    "arXiv preprint arXiv:2501.90417.",
    "arxiv:gr-qc/2501.90417",
    "CoRR abs/2501.90417",
    "arxiv.org/abs/2501.90417/",
    "http://export.arxiv.org/pdf/2501.90417v3.pdf",
    "https://www.arxiv.org/abs/2501.90417?context=hep-th",
    "arxiv:https://arxiv.org/html/2501.90417v2#S3",
    "<https://doi.org/10.48550/ARXIV.2501.90417>",
    "doi:10.48550/arxiv.2501.90417",
    "[[arxiv:2501.90417]]",
    "[2501.90417](https://arxiv.org/abs/2501.90417)",
];

const DOI: &[&str] = &[
    "10.5555/Made.Up(7)12",
    "DOI: 10.5555 / made.up(7)12.",
    "doi 10.5555/made.up(7)12",
    "dx.doi.org/10.5555/MADE.UP(7)12",
    "doi:https://doi.org/10.5555%2Fmade.up%287%2912?via=feed",
    "https://journal.example.org/article/10.5555/made.up(7)12/pdf",
    "(doi:10.5555/made.up(7)12)",
];

#[test]
fn spellings_meet() {
    all_mean("arxiv:2501.90417", ARXIV);
    all_mean("doi:10.5555/made.up(7)12", DOI);
    all_mean("arxiv:hep-th/9711900", &["hep-th/9711900v2", "https://arxiv.org/pdf/hep-th/9711900.pdf"]);
    all_mean("arxiv:math/0309936", &["arXiv:math.GT/0309936", "10.48550/arXiv.math/0309936"]);
    all_mean("doi:10.5555/2501.90417", &["https://doi.org/10.5555/2501.90417"]);
}

#[test]
fn other_names_are_kept() {
    for name in ["Elm_2021_Thesis", "arxiv_survey_2024", "doing_gravity", "isbn:978-0", "report/2024001", "量子"] {
        assert_eq!(id(&format!(" {name}\n")).as_str(), name);
        assert_eq!(id(name).flaw(), None);
    }
}

#[test]
fn placeholders_and_pairs_name_no_paper() {
    let placeholders = ["N/A", "(unknown)", "...", "?", "arxiv:", "arXiv:2501.XXXXX", "doi:10.1088/...", "doi:tbd"];
    let texts =
        placeholders.into_iter().chain(["arxiv:2501.90417 or 2501.90418", "arXiv:2501.90417; doi:10.5555/a", " "]);
    insta::assert_snapshot!(texts.map(|text| PaperId::parse(text).unwrap_err() + "\n").collect::<String>());
}

#[test]
fn flaws_name_their_cause() {
    let ids = [
        "2513.90417",
        "arxiv:2501.9041",
        "arxiv:1412.90417",
        "arxiv:0612.9041",
        "arxiv:2501.00000",
        "gr-qc/0801900",
        "arxiv:gravity/0101900",
        "arxiv:2501.90417b",
        "doi:11.5555/a",
        "doi:10.55/a",
        "doi:10.5555/a b",
    ];
    insta::assert_snapshot!(ids.map(|text| id(text).flaw().unwrap()).join("\n"));
}

#[test]
fn notes_are_placed_by_source_and_month() {
    let place = |text, date, style| <[String; 2]>::from(note_place(&id(text), date, style));
    assert_eq!(place("2501.90417", Some("2025-01"), NameStyle::Colons), ["arxiv:2025-01", "arxiv:2501.90417"]);
    assert_eq!(place("10.5555/a/b", Some("1999"), NameStyle::Portable), ["doi_1999", "doi_10.5555_a_b"]);
    assert_eq!(place("elm_2021", Some("../.."), NameStyle::Colons), ["other:undated", "elm_2021"]);
    assert!(place("con.notes", None, NameStyle::Portable)[1].starts_with("_con"));
    let long = "é".repeat(300);
    let (first, second) = (format!("{long}1"), format!("{long}2"));
    assert_ne!(place(&first, None, NameStyle::Colons), place(&second, None, NameStyle::Colons));
}

const PIECES: &[&str] = &["/", "..", ":", " ", "%2f", "%", "\\", "\0", "v2", "arxiv:", "doi:", "(", ")", "*", "İ"];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_id_is_stable_and_safely_placed(text in prop_oneof![mutated(ARXIV, PIECES), mutated(DOI, PIECES)]) {
        let Ok(id) = PaperId::parse(&text) else { return Ok(()) };
        prop_assert_eq!(PaperId::parse(id.as_str()), Ok(id.clone()));
        prop_assert!(id.flaw().is_none() || id.is_registered());
        let (folder, stem) = note_place(&id, Some(&text), NameStyle::Portable);
        for name in [folder, stem] {
            prop_assert!((1..200).contains(&name.len()) && !name.starts_with('.') && !name.contains(".."));
            prop_assert!(!name.contains(|c: char| c.is_control() || "/\\:*?\"<>|".contains(c)));
        }
    }
}
