//! Ranking and highlighting by what has been typed.

use std::cmp::Reverse;

use fuzzy_matcher::{FuzzyMatcher, skim::SkimMatcherV2};
use ratatui::{style::Style, text::Span};
use unicode_segmentation::UnicodeSegmentation;

use crate::{
    base::one_line,
    tui::theme::{Role, Theme},
};

/// Scoring is too slow to do for every match within a frame, so only this many of the most promising get it.
const SCORED: usize = 1000;

/// What an item is found by, in lower case.
#[derive(Debug, Clone)]
pub(super) struct Target {
    label: String,
    detail: String,
}

/// How well a word fits an item, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    WholeLabel,
    InLabel,
    InDetail,
    ScatteredInLabel,
}

impl Target {
    pub fn new(label: &str, detail: &str) -> Self {
        Self { label: fold(label), detail: fold(detail) }
    }

    fn fit(&self, word: &str) -> Option<Fit> {
        if self.label.contains(word) {
            Some(Fit::InLabel)
        } else if self.detail.contains(word) {
            Some(Fit::InDetail)
        } else {
            let mut letters = self.label.chars();
            word.chars().all(|wanted| letters.any(|letter| letter == wanted)).then_some(Fit::ScatteredInLabel)
        }
    }
}

/// The indexes of the targets that match every word of `query`: the best first, and equals in their given order.
pub(super) fn rank(targets: &[Target], query: &str) -> Vec<usize> {
    let query = fold(query.trim());
    let words: Vec<&str> = query.split_whitespace().collect();
    if words.is_empty() {
        return (0..targets.len()).collect();
    }
    let fit = |target: &Target| {
        if target.label == query {
            return Some(Fit::WholeLabel);
        }
        words.iter().try_fold(Fit::InLabel, |worst, word| Some(worst.max(target.fit(word)?)))
    };
    let mut found: Vec<_> = targets.iter().enumerate().filter_map(|(at, target)| Some((fit(target)?, at))).collect();
    found.sort_by_key(|&(fit, _)| fit);

    let matcher = matcher();
    let score = |at: usize| words.iter().filter_map(|word| matcher.fuzzy_match(&targets[at].label, word)).sum::<i64>();
    let scored = found.len().min(SCORED);
    found[..scored].sort_by_cached_key(|&(fit, at)| (fit, Reverse(score(at))));
    found.into_iter().map(|(_, at)| at).collect()
}

/// `text` in `style`, with the letters that the words of `query` match picked out. Cut it to its width first.
pub fn highlight(text: &str, query: &str, style: Style, theme: &Theme) -> Vec<Span<'static>> {
    let text = one_line(text);
    let folded = fold(&text);
    let mut is_matched = vec![false; text.chars().count()];
    for word in fold(query).split_whitespace() {
        let letters = match folded.find(word) {
            Some(at) => (folded[..at].chars().count()..).take(word.chars().count()).collect(),
            None => matcher().fuzzy_indices(&folded, word).unwrap_or_default().1,
        };
        letters.into_iter().for_each(|letter| is_matched[letter] = true);
    }
    let mut spans: Vec<Span> = Vec::new();
    let mut letter = 0;
    for grapheme in text.graphemes(true) {
        let style = if is_matched[letter] { style.patch(theme.style(Role::Match)) } else { style };
        letter += grapheme.chars().count();
        match spans.last_mut() {
            Some(span) if span.style == style => span.content.to_mut().push_str(grapheme),
            _ => spans.push(Span::styled(grapheme.to_owned(), style)),
        }
    }
    spans
}

fn matcher() -> SkimMatcherV2 {
    SkimMatcherV2::default().respect_case().element_limit(100_000)
}

/// Lower case with one letter for each letter, so that positions carry over.
fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.chars().map(|c| c.to_lowercase().next().unwrap_or(c)).collect()
}
