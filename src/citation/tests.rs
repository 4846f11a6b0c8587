//! Judging citations. Every title and name is invented, and the pairs are model-labelled.

use crate::citation::{
    Agreement::{Agrees, Differs, Unknown},
    Cited, Comparison,
    Likeness::{Different, NearMiss, Same},
    Work, compare, same_title, similar_titles, title_words,
};

/// As cited, and as registered.
const SAME_PAPER: &[(&str, &str)] = &[
    ("MOSS GROWTH ON RINGS", "Moss growth on rings"),
    ("Moss growth on rings.", "Moss growth\n  on rings"),
    ("Schrödinger ferns", r#"Schr\"{o}dinger ferns"#),
    ("Poincare maps of ivy", r"Poincar{\'e} maps of ivy"),
    ("Erdős gardens", r"Erd\H{o}s gardens"),
    ("Čech covers of hedges", r"\v Cech covers of hedges"),
    ("Gauß sums for Łukasz's Ørsted coil", r"Gau\ss{} sums for \L ukasz’s {\O}rsted coil"),
    ("Ivy in ΛCDM", r"Ivy in $\Lambda$CDM"),
    ("The epsilon expansion of bark", r"The $\varepsilon$-expansion of bark"),
    ("Sap is not H2O", "Sap is not H<sub>2</sub>O"),
    ("Roots in AdS₃", "Roots in AdS$_{3}$"),
    ("Lattices in ℝ³ for bees", r"Lattices in $\mathbb{R}^3$ for bees"),
    ("Thorns and roses", "Thorns &amp;amp; roses"),
    ("Thorns & roses", r"Thorns \& roses"),
    ("Caf&eacute; ferns", "Cafe\u{301} ferns"),
    ("Nonlocal pollen", "Non-local pollen"),
    ("Alder–Birch duality", "Alder--Birch duality"),
    ("“Efficient” weeding", "``Eﬃcient'' weeding"),
    ("Hedges with k ≤ 3", r"Hedges with $k\leq3$"),
    ("Vines with w = -1", "Vines with $w=−1$"),
    ("Seeds of Arbor ficta", "Seeds of &lt;i&gt;Arbor ficta&lt;/i&gt;"),
    ("Seeds of Arbor ficta", r"Seeds of \textit{Arbor ficta}"),
    ("Petals at x2", r#"Petals at <mml:math display="inline"><mml:mi>x</mml:mi><mml:mn>2</mml:mn></mml:math>"#),
    ("Moss growth on rings", "Moss growth on rings: a numerical study"),
    ("Can a fern count?", "Can a fern count? Evidence from spores"),
    ("Pollen in curved space", "Pollen in curved space -- an introduction"),
    ("Pollen in curved space - an introduction", "Pollen in curved space: An introduction"),
    ("Рост мха на кольцах", "РОСТ МХА НА КОЛЬЦАХ"),
    ("苔の成長", "苔の成長。"),
];

const DIFFERENT_PAPERS: &[(&str, &str)] = &[
    ("Moss growth on rings", "Moss growth on spheres"),
    ("Moss growth on rings", "Moss growth on rings of prime order"),
    ("Moss growth on rings I", "Moss growth on rings II"),
    ("Moss growth on rings", "Moss growth on rings. II. The wet case"),
    ("Moss growth on rings", "Moss growth on rings: Part 2"),
    ("Moss growth on rings", "Moss growth on rings: a reply to Birch"),
    ("Moss growth on rings", "Erratum: Moss growth on rings"),
    ("Moss growth on rings", "Comment on “Moss growth on rings”"),
    ("Moss growth on rings: theory", "Moss growth on rings: experiment"),
    ("Moss growth on rings: a proof of the fern conjecture", "Moss growth on rings"),
    ("Stability of tall hedges", "Instability of tall hedges"),
    ("Ferns are computable", "Ferns are not computable"),
    ("Linear waves in sap", "Nonlinear waves in sap"),
    ("Ivy in 2+1 dimensions", "Ivy in 3+1 dimensions"),
    ("Ivy in 2+1 dimensions", "Ivy in 21 dimensions"),
    ("Pollen at 1.5 kelvin", "Pollen at 15 kelvin"),
    ("Hedges with k < 3", "Hedges with k > 3"),
    ("Gardens where P = NP", "Gardens where P ≠ NP"),
    ("Vines with w = 1", "Vines with w = -1"),
    ("Pruning trees in C", "Pruning trees in C++"),
    (r"The $\alpha$ phase of bark", r"The $\beta$ phase of bark"),
    (r"Sorting seeds in $\log n$ steps", r"Sorting seeds in $\sqrt n$ steps"),
    ("Petals when a<b and c>d", "Petals when a<b or c>d"),
    ("From roots to leaves", "From leaves to roots"),
    ("An upper bound on the entropy of compost", "A lower bound on the entropy of compost"),
    ("The 2023 census of invented trees", "The 2024 census of invented trees"),
    ("Roots in de Sitter space", "Roots in anti-de Sitter space"),
    ("Alder", "Alder-Birch duality"),
    ("Moss vs", "Moss vs. lichen"),
    ("苔の成長", "苔の衰退"),
    ("???", "!!!"),
    ("", ""),
];

const AUTHORS: &[&str] = &["Ana B. Alder", "Jörg van Müller Jr.", "Xiao-Ming Li"];

fn judge(cited: &str, authors: &[&str], date: Option<&str>, registered: &str) -> Comparison {
    let work = Work {
        title: registered.into(),
        authors: AUTHORS.iter().map(|&name| name.into()).collect(),
        date: Some("2024-06".into()),
        venue: None,
        summary: None,
    };
    compare(&Cited { title: cited, authors: authors.to_vec(), date }, &work)
}

#[test]
fn spelling_makes_no_difference() {
    for (cited, registered) in SAME_PAPER {
        assert_eq!(judge(cited, &[], None, registered).likeness, Same, "{cited} | {registered}");
    }
}

#[test]
fn another_paper_never_passes_even_with_the_right_authors_and_date() {
    for (cited, registered) in DIFFERENT_PAPERS {
        assert_ne!(judge(cited, AUTHORS, Some("2024-06"), registered).likeness, Same, "{cited} | {registered}");
    }
}

#[test]
fn doubt_goes_to_a_person() {
    let real = "Moss growth on rings: a numerical study";
    let cases: [(&str, &[&str], _, _); 9] = [
        (real, &["Olu Pine"], None, NearMiss),
        (real, &["A. Alder", "Olu Pine"], None, NearMiss),
        (real, AUTHORS, Some("2019"), NearMiss),
        ("", AUTHORS, None, NearMiss),
        ("Moss grwoth on rings: a numerical study", &[], None, NearMiss),
        ("Lichen growth on rings: a numerical study", &["Olu Pine"], None, Different),
        ("Simulating the growth of moss on rings", AUTHORS, None, NearMiss),
        ("Simulating the growth of moss on rings", &[], None, Different),
        ("Tides in teacups", AUTHORS, Some("2024-06"), Different),
    ];
    for (cited, authors, date, expected) in cases {
        assert_eq!(judge(cited, authors, date, real).likeness, expected, "{cited} {authors:?} {date:?}");
    }
}

#[test]
fn a_short_main_title_needs_its_authors() {
    assert_eq!(judge("Quantum moss", &[], None, "Quantum moss: a review").likeness, NearMiss);
    assert_eq!(judge("Quantum moss", &["Alder"], None, "Quantum moss: a review").likeness, Same);
}

#[test]
fn names_agree_however_they_are_written() {
    let authors = |name| judge("Moss", &[name], None, "Moss").authors;
    let alder = ["A. Alder", "A.B.Alder", "Alder, Ana", "Alder, A. B.", "Alder AB", "ANA ALDER", "Alder et al."];
    let others = [r#"J\"org M\"{u}ller"#, "van Mueller, J.", "J.~Muller", "X.-M. Li", "Li Xiaoming", "Li, Xiao-Ming"];
    for name in alder.into_iter().chain(others) {
        assert_eq!(authors(name), Agrees, "{name}");
    }
    for name in ["Z. Alder", "Arno Alder", "Ana Elder", "Ana", "Ana Li"] {
        assert_eq!(authors(name), Differs, "{name}");
    }
    for name in ["", "et al.", "others", "?"] {
        assert_eq!(authors(name), Unknown, "{name}");
    }
}

#[test]
fn dates_agree_within_a_year() {
    let cases =
        [("2024-06-30", Agrees), ("2025-06", Agrees), ("2023", Agrees), ("2025-07", Differs), ("2022", Differs)];
    for (date, expected) in cases.into_iter().chain([("soon", Unknown)]) {
        assert_eq!(judge("Moss", &[], Some(date), "Moss").date, expected, "{date}");
    }
}

#[test]
fn titles_fold_to_words() {
    assert_eq!(title_words(r"Émile's <i>$\alpha$-Moss</i>, 2+1"), ["emiles", "alpha", "moss", "2", "+", "1"]);
    assert!(same_title("Non-local Pollen", "nonlocal pollen."));
    assert!(!same_title("Pollen", "Pollen: a review") && !same_title("?", "!"));
}

#[test]
fn similar_titles_are_a_word_or_two_apart() {
    let cases = [
        ("Moss growth on rings", "Moss growth on a ring", true),
        ("Moss growth on rings", "Moss growth on rings: a long numerical study", true),
        ("A bound on the entropy of wet compost", "Bounds on the entropy of dry compost", true),
        ("Non-local pollen", "Nonlocal pollen", true),
        ("Quantum moss", "Quantum ivy", false),
        ("Moss growth on rings", "Ivy decay on rings", false),
        ("", "", false),
    ];
    for (a, b, expected) in cases {
        let (a, b) = (title_words(a), title_words(b));
        assert_eq!((similar_titles(&a, &b), similar_titles(&b, &a)), (expected, expected), "{a:?} {b:?}");
    }
}
