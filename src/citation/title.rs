//! How two titles relate. Only spelling is forgiven: one word can be all that tells two papers apart.

use std::{collections::HashSet, sync::LazyLock};

use regex::Regex;

use super::fold::{in_other_scripts, plain, title_words, words};

/// No subtitle is looked for after more marks than this.
const MOST_BREAKS: usize = 8;
const FILLER: [&str; 14] = ["a", "an", "and", "at", "by", "for", "from", "in", "of", "on", "the", "to", "via", "with"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    Equal,
    /// The citation stops where the subtitle starts, after this many words.
    SubtitleDropped(usize),
    /// A slip of the pen, or a sibling paper.
    Close,
    /// About half of the words are shared, as after a change of title; or it may be a translation.
    Overlapping,
    Unrelated,
    /// One of the two has no words.
    Unknown,
}

/// Whether two titles differ only in case, accents, markup, spacing and punctuation.
pub fn same_title(a: &str, b: &str) -> bool {
    a == b || {
        let a = title_words(a);
        !a.is_empty() && same_letters(&a, &title_words(b))
    }
}

/// Whether two results of [`title_words`] are a word or two apart. Linear, and allocates nothing.
pub fn similar_titles(a: &[String], b: &[String]) -> bool {
    let edits = match a.len().max(b.len()) {
        0 => return false,
        1..=3 => 0,
        4..=7 => 1,
        _ => 2,
    };
    let one_extends_the_other = a.len().min(b.len()) >= 4 && (a.starts_with(b) || b.starts_with(a));
    one_extends_the_other || within_edits(a, b, edits) || same_letters(a, b)
}

/// Whether two databases could have written one title so.
pub fn is_close_title(a: &str, b: &str) -> bool {
    matches!(relation(a, b), Relation::Equal | Relation::SubtitleDropped(_) | Relation::Close | Relation::Unknown)
}

pub(super) fn relation(cited: &str, registered: &str) -> Relation {
    if cited == registered && cited.contains(char::is_alphanumeric) {
        return Relation::Equal;
    }
    let [cited, registered] = [cited, registered].map(|title| plain(without_tags(without_notice(title))));
    let (ours, theirs) = (words(&cited), words(&registered));
    if ours.is_empty() || theirs.is_empty() {
        return Relation::Unknown;
    }
    let is_respelled =
        ours.len() == theirs.len() && ours.iter().zip(&theirs).all(|(a, b)| a == b || respells(a, b) || respells(b, a));
    if is_respelled || same_letters(&ours, &theirs) {
        return Relation::Equal;
    }
    if let Some((_, subtitle)) = splits(&registered).find(|(main, _)| same_letters(main, &ours)) {
        return if names_another_paper(&subtitle) { Relation::Close } else { Relation::SubtitleDropped(ours.len()) };
    }
    // A subtitle that only the citation has may be the invented part, so a person must see it.
    let subtitle_added = splits(&cited).any(|(main, _)| same_letters(&main, &theirs));
    let only_subtitle = splits(&registered).any(|(_, subtitle)| same_letters(&subtitle, &ours));
    match shared_percent(&ours, &theirs) {
        _ if subtitle_added || only_subtitle || similar_titles(&ours, &theirs) => Relation::Close,
        75.. => Relation::Close,
        45.. => Relation::Overlapping,
        _ if in_other_scripts(ours.iter(), theirs.iter()) => Relation::Overlapping,
        _ => Relation::Unrelated,
    }
}

/// Without the "RETRACTED:" that a publisher puts before it. "Retraction: …" is the notice, a paper of its own.
pub(super) fn without_notice(title: &str) -> &str {
    const MARKS: [&str; 6] =
        ["retracted article:", "retracted:", "withdrawn:", "[retracted]", "[withdrawn]", "removed:"];
    let is_there = |mark: &&str| title.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark));
    MARKS.into_iter().find(is_there).map_or(title, |mark| &title[mark.len()..])
}

/// Without what a database appends: `[Chinese]`, `[Review] [33 refs]`, `(Structured abstract)`, also where it is cut off.
pub(super) fn without_tags(title: &str) -> &str {
    static TAGS: LazyLock<Regex> = LazyLock::new(|| {
        let tags = r"(?:[. ]\s*(?:\[(?:[A-Z][a-z]{3}[^\[\]]*|in [A-Z][a-z]+|[0-9]+ refs|)(?:\]|$)|\([A-Za-z]+ abstract\)))+\.?\s*$";
        Regex::new(tags).expect("a valid pattern")
    });
    title.contains(['[', '(']).then(|| TAGS.find(title)).flatten().map_or(title, |tags| &title[..tags.start()])
}

/// Ignores where words break (`non-local`, `H_2O`), except between digits: `1.5` is not `15`.
fn same_letters(a: &[String], b: &[String]) -> bool {
    fn letters(words: &[String]) -> impl Iterator<Item = u8> {
        words.iter().enumerate().flat_map(|(at, word)| {
            let digit = |c: char| c.is_ascii_digit();
            let parts_digits = at > 0 && word.starts_with(digit) && words[at - 1].ends_with(digit);
            parts_digits.then_some(b' ').into_iter().chain(word.bytes())
        })
    }
    letters(a).eq(letters(b))
}

/// British against American, and an umlaut written out. Short words differ by as little: `four` and `for`.
fn respells(word: &str, other: &str) -> bool {
    const SPELLINGS: &str = "our>or is>iz ys>yz ae>e oe>e ae>a oe>o ue>u elli>eli elle>ele tre>ter bre>ber ogue>og";
    let respelled = |(from, to): (&str, &str)| {
        word.match_indices(from).any(|(at, _)| at > 0 && [&word[..at], to, &word[at + from.len()..]].concat() == other)
    };
    (6..40).contains(&word.len()) && SPELLINGS.split(' ').filter_map(|pair| pair.split_once('>')).any(respelled)
}

/// Edit distance over words. It branches three ways at most `edits` deep.
fn within_edits(a: &[String], b: &[String], edits: usize) -> bool {
    if a.len().abs_diff(b.len()) > edits {
        return false;
    }
    let shared = a.iter().zip(b).take_while(|(a, b)| singular(a) == singular(b)).count();
    let (a, b) = (&a[shared..], &b[shared..]);
    a.is_empty()
        || b.is_empty()
        || edits > 0 && [(1, 1), (1, 0), (0, 1)].iter().any(|&(i, j)| within_edits(&a[i..], &b[j..], edits - 1))
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}

/// Each way of reading a plain title as a main title and a subtitle.
fn splits(title: &str) -> impl Iterator<Item = (Vec<String>, Vec<String>)> {
    let is_break = |&(at, mark): &(usize, &str)| match mark {
        "-" => {
            title[at..].starts_with("---")
                || title[..at].ends_with(' ') && !title[at + 1..].starts_with(char::is_alphanumeric)
        }
        "–" => title[..at].ends_with(' '),
        // Not after an abbreviation such as `vs.` or `E.`
        "." => title[at + 1..].starts_with(' ') && title[..at].chars().rev().take_while(|c| *c != ' ').count() > 3,
        _ => true,
    };
    title
        .match_indices([':', '：', '?', '!', '.', '—', '–', '-'])
        .filter(is_break)
        .take(MOST_BREAKS)
        .map(|(at, _)| (words(&title[..at]), words(&title[at..])))
}

/// Whether the title without this subtitle probably belongs to a different paper: part one, or the one replied to.
fn names_another_paper(subtitle: &[String]) -> bool {
    const MARKERS: &str = "part addendum comment comments correction corrigendum erratum rejoinder reply response \
        retracted retraction revisited supplement supplementary ii iii iv";
    let is_numeral = |word: &String| word.len() <= 4 && word.bytes().all(|byte| b"ivx0123456789".contains(&byte));
    subtitle.first().is_some_and(is_numeral) || subtitle.iter().any(|word| MARKERS.split(' ').any(|mark| mark == word))
}

/// Dice's coefficient over the words that carry meaning.
fn shared_percent(a: &[String], b: &[String]) -> usize {
    fn meaningful(words: &[String]) -> HashSet<&str> {
        words.iter().filter(|word| !FILLER.contains(&word.as_str())).map(|word| singular(word)).collect()
    }
    let (a, b) = (meaningful(a), meaningful(b));
    200 * a.intersection(&b).count() / (a.len() + b.len()).max(1)
}
