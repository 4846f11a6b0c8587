//! Whether a citation's authors are the paper's.

use super::fold::{in_other_scripts, plain, words};
use crate::base::is_among;

/// No more cited names are looked for when the lists do not agree.
const MOST_SOUGHT: usize = 30;
const PARTICLES: &str = "al bin da das de del della den der di do dos du el la le ten ter van von zu";
const AND_MORE: [&str; 8] = ["et al", "et. al", "and others", "others", "and colleagues", "and co-workers", "…", "..."];
const GROUPS: &str = "collaboration collaborations consortium group groups team investigators study committee network \
    initiative society association project trial trialists collaborative collaborators organization organisation";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Overlap {
    /// The same people in the same order, or the first few with a sign that there are more.
    All,
    Some,
    None,
    /// One side names nobody, or only a group where the other has only people, or writes in another script.
    Unknown,
}

struct Name {
    /// The last word of the family name.
    family: String,
    /// The other words and each initial, without particles.
    rest: Vec<String>,
    /// The first of `rest` is surely no part of the family name.
    opens_with_given: bool,
}

#[derive(Default)]
struct Authors {
    people: Vec<Name>,
    /// The words that name collaborations.
    groups: Vec<String>,
    has_et_al: bool,
}

impl Authors {
    fn read<'n>(names: impl Iterator<Item = &'n str>) -> Self {
        let mut authors = Self::default();
        for name in names {
            let name = plain(name).replace('~', " ");
            // A group stands before a colon, in brackets, or after "for the".
            let name = [" for the ", " on behalf of "].iter().fold(name, |name, link| name.replace(link, ":"));
            name.split([':', '(', ')']).for_each(|part| authors.add(part));
        }
        authors
    }

    fn add(&mut self, written: &str) {
        let lower = written.to_ascii_lowercase();
        let stands_alone = |at: &usize| !lower[..*at].ends_with(char::is_alphabetic);
        let ends = |sign: &str| {
            let at = lower.rfind(sign).filter(stands_alone)?;
            (!lower[at + sign.len()..].contains(char::is_alphanumeric)).then_some(at)
        };
        let end = AND_MORE.into_iter().find_map(ends);
        self.has_et_al |= end.is_some();
        // Marks of affiliation come along when a name is copied from a title page.
        let written =
            written[..end.unwrap_or(written.len())].trim_end_matches(|c: char| c.is_numeric() || ", *†‡".contains(c));
        let (kinds, named): (Vec<_>, Vec<_>) = words(written).into_iter().partition(|word| is_among(GROUPS, word));
        if kinds.is_empty() {
            self.people.extend(Name::read(written));
        } else {
            self.groups.extend(named.into_iter().filter(|word| word != "the"));
        }
    }
}

impl Name {
    /// Reads `Ana Alder`, `A. B. Alder`, `Alder, Ana` and `Alder AB`.
    fn read(written: &str) -> Option<Self> {
        let (first, second) = written.split_once(',').unwrap_or((written, ""));
        let has_lower_case = written.contains(char::is_lowercase);
        let is_family = !second.is_empty() && !first.trim().contains(' ');
        let (mut first, second) = (
            parts(&if is_family { first.to_lowercase() } else { first.into() }, has_lower_case),
            parts(second, has_lower_case),
        );
        let is_word = |part: &String| part.chars().nth(1).is_some();
        let at = first.iter().rposition(is_word).or(first.len().checked_sub(1))?;
        let opens_with_given = !second.is_empty() || at + 1 == first.len() && at > 0 && !is_among(PARTICLES, &first[0]);
        let family = first.remove(at);
        first.retain(|part| {
            !is_among(PARTICLES, part)
                || at == 1 && second.is_empty() && written.starts_with(char::is_uppercase) && part.len() == 2
        });
        Some(Self { family, rest: second.into_iter().chain(first).collect(), opens_with_given })
    }

    fn is(&self, other: &Self) -> bool {
        self.is_called_as(other) || other.is_called_as(self)
    }

    /// Its family name is one of the other's words, and some other word of each agrees.
    fn is_called_as(&self, other: &Self) -> bool {
        let theirs = || [&other.family].into_iter().chain(&other.rest);
        let Some(at) = theirs().position(|word| is_spelling_of(word, &self.family)) else {
            let joined = |name: &Self| name.rest.last().map(|last| format!("{last}{}", name.family));
            return joined(other).is_some_and(|joined| joined == self.family);
        };
        let mut others = theirs().enumerate().filter(|(place, _)| *place != at).map(|(_, word)| word);
        match (self.rest.is_empty(), other.rest.is_empty()) {
            (true, _) => at != 1 || !other.opens_with_given,
            (_, true) => true,
            _ => others.any(|word| {
                self.rest.iter().any(|own| {
                    own.starts_with(word.as_str()) || word.starts_with(own.as_str()) || is_spelling_of(own, word)
                })
            }),
        }
    }
}

/// Folded, and its last word only.
pub fn family_name(written: &str) -> Option<String> {
    Name::read(&plain(written)).map(|name| name.family)
}

/// The words of a name, with each initial as one.
fn parts(name: &str, has_lower_case: bool) -> Vec<String> {
    let is_filler = |part: &str| matches!(part, "Jr" | "Sr" | "II" | "III" | "IV" | "2nd" | "3rd" | "The" | "null");
    let mut parts = Vec::new();
    for part in name.split(|c: char| c.is_whitespace() || ".,".contains(c)).filter(|part| !is_filler(part)) {
        let letters = || part.chars().filter(|c| c.is_alphabetic());
        let is_initials = letters().count() <= 2 + usize::from(has_lower_case) && letters().all(char::is_uppercase);
        let is_alone = !has_lower_case && parts.is_empty() && letters().count() == 2;
        match is_initials && !is_alone {
            true => parts.extend(letters().flat_map(|letter| words(&letter.to_string()))),
            // A `?` is a letter that some database lost. Folding drops an umlaut, so its two-letter spelling must lose the `e`.
            false => parts.extend(
                words(&part.replace(['?', '\u{fffd}'], "0"))
                    .iter()
                    .map(|word| word.replace("ae", "a").replace("oe", "o").replace("ue", "u")),
            ),
        }
    }
    parts.retain(|part| part.contains(char::is_alphabetic));
    parts
}

/// In a long name one letter may differ, as between two transliterations.
fn is_spelling_of(one: &str, other: &str) -> bool {
    let may_differ = one.len().max(other.len()) >= 7 || one.contains('0') || other.contains('0');
    one == other || (may_differ && one.len().max(other.len()) < 40 && strsim::levenshtein(one, other) == 1)
}

pub(super) fn overlap(cited: &[&str], registered: &[String]) -> Overlap {
    if !cited.is_empty() && cited == registered {
        return Overlap::All;
    }
    let (cited, registered) =
        (Authors::read(cited.iter().copied()), Authors::read(registered.iter().map(String::as_str)));
    let shares_a_group = cited.groups.iter().take(MOST_SOUGHT).any(|word| registered.groups.contains(word));
    if cited.people.is_empty() || registered.people.is_empty() {
        return match cited.groups.is_empty() || registered.groups.is_empty() {
            true => Overlap::Unknown,
            false if shares_a_group => Overlap::All,
            false => Overlap::None,
        };
    }
    if in_other_scripts(cited.people.iter().map(|name| &name.family), registered.people.iter().map(|name| &name.family))
    {
        return Overlap::Unknown;
    }
    let is_within = |few: &Authors, all: &Authors| {
        let mut all = all.people.iter();
        few.people.iter().all(|name| all.any(|other| name.is(other)))
    };
    // A company may head the list under one word, and its first person then counts as first.
    let first_person = registered.people.iter().position(|name| !name.rest.is_empty()).unwrap_or(0);
    let starts_right = registered.people[..=first_person].iter().any(|name| name.is(&cited.people[0]));
    let is_cut =
        (cited.has_et_al && starts_right) || shares_a_group || (!cited.groups.is_empty() && cited.people.len() == 1);
    let is_known = |name: &Name| registered.people.iter().any(|other| name.is(other));
    if ((is_cut || cited.people.len() == registered.people.len()) && is_within(&cited, &registered))
        || (registered.has_et_al && is_within(&registered, &cited))
    {
        Overlap::All
    } else if shares_a_group || cited.people.iter().take(MOST_SOUGHT).any(is_known) {
        Overlap::Some
    } else {
        Overlap::None
    }
}
