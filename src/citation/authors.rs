//! Whether the people in a citation are among a paper's authors.

use std::collections::HashSet;

use super::fold::{plain, words};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Overlap {
    /// Every cited name is an author's. The list may be cut short, as citations often are.
    All,
    Some,
    None,
    /// One side names nobody.
    Unknown,
}

/// The last word of the family name, and the first given name, its initial, or nothing.
struct Name {
    family: String,
    given: String,
}

impl Name {
    /// Reads `Ana Alder`, `A. B. Alder`, `Alder, Ana` and `Alder AB`.
    fn parse(written: &str) -> Option<Self> {
        let written = plain(written).replace('.', ". ").replace('~', " ");
        let written = ["et al.", "et al", "and others"].iter().fold(written.trim(), |name, filler| {
            name.strip_suffix(filler).filter(|name| !name.ends_with(char::is_alphabetic)).unwrap_or(name)
        });
        let (first, second) = written.split_once(',').unwrap_or((written, ""));
        let (first, second) = (parts(first), parts(second));
        let family_end = first.iter().rposition(|part| !is_initials(part)).or(first.len().checked_sub(1))?;
        let given = second.first().or(first.get(family_end + 1)).or(first[..family_end].first());
        let given = given.map_or_else(String::new, |given| match fold(given).concat() {
            letters if is_initials(given) => initial(&letters).to_owned(),
            letters => letters,
        });
        Some(Self { family: fold(first[family_end]).pop()?, given })
    }
}

pub(super) fn overlap(cited: &[&str], registered: &[String]) -> Overlap {
    if !cited.is_empty() && cited == registered {
        return Overlap::All;
    }
    let cited: Vec<Name> = cited.iter().filter_map(|name| Name::parse(name)).collect();
    let registered: Vec<Name> = registered.iter().filter_map(|name| Name::parse(name)).collect();
    if cited.is_empty() || registered.is_empty() {
        return Overlap::Unknown;
    }
    let as_written: HashSet<(&str, &str)> = registered.iter().map(|name| (&*name.family, &*name.given)).collect();
    let shortened: HashSet<(&str, &str)> =
        as_written.iter().flat_map(|&(family, given)| [(family, initial(given)), (family, "")]).collect();
    let is_author = |Name { family, given }: &&Name| {
        shortened.contains(&(family, given))
            || [given, initial(given), ""].iter().any(|given| as_written.contains(&(family, given)))
            // Many names are written family name first.
            || as_written.contains(&(given, family))
    };
    match cited.iter().filter(is_author).count() {
        0 => Overlap::None,
        known if known == cited.len() => Overlap::All,
        _ => Overlap::Some,
    }
}

fn parts(name: &str) -> Vec<&str> {
    let is_filler = |part: &str| matches!(part.trim_end_matches('.'), "Jr" | "Sr" | "II" | "III" | "others" | "The");
    let parts = name.split([' ', ',', '\n', '\r', '\t', '\u{a0}']);
    parts.filter(|part| part.contains(char::is_alphabetic) && !is_filler(part)).collect()
}

fn is_initials(part: &str) -> bool {
    let letters = || part.chars().filter(|c| c.is_alphabetic());
    letters().count() <= 2 && letters().all(char::is_uppercase)
}

fn initial(given: &str) -> &str {
    &given[..given.ceil_char_boundary(1)]
}

/// Folding drops an umlaut, so its two-letter spelling has to lose the `e`.
fn fold(part: &str) -> Vec<String> {
    words(part).iter().map(|word| word.replace("ae", "a").replace("oe", "o").replace("ue", "u")).collect()
}
