//! Papers whose titles are a word or two apart. They are only pointed out: one word can be all that tells two apart.

use std::sync::Arc;

use memchr::memmem::Finder;

use crate::{
    base::Kind,
    citation::{similar_titles, title_words},
    rules::Record,
    snapshot::Snapshot,
};

/// Titles are compared by no more than this.
const COMPARED_BYTES: usize = 400;

pub fn similar<'s>(snapshot: &'s Snapshot, paper: &Record) -> Vec<&'s Arc<Record>> {
    let own = title_words(start(&paper.title));
    let mut prefilter = Prefilter::new(&own);
    let mut is_alike = |title: &str| prefilter.passes(title) && similar_titles(&own, &title_words(title));
    // On this thread alone, so that filtering never waits for it.
    snapshot.list(Kind::Papers).iter().filter(|other| other.key != paper.key && is_alike(start(&other.title))).collect()
}

fn start(title: &str) -> &str {
    &title[..title.floor_char_boundary(COMPARED_BYTES)]
}

/// Folding a title costs many times more than this, which rules most out: a similar one lacks at most two of the
/// words, or opens with the same four. A title with markup or signs has to be folded first.
struct Prefilter<'w> {
    words: &'w [String],
    stems: Vec<Finder<'w>>,
    letters: String,
}

impl<'w> Prefilter<'w> {
    fn new(words: &'w [String]) -> Self {
        let stems = words.iter().map(|word| Finder::new(word.trim_end_matches('s'))).collect();
        Self { words, stems, letters: String::new() }
    }

    fn passes(&mut self, title: &str) -> bool {
        self.letters.clear();
        for c in title.chars() {
            match c {
                'a'..='z' | 'A'..='Z' | '0'..='9' => self.letters.push(c.to_ascii_lowercase()),
                ' ' | '-' | ':' | ',' | '.' | '?' | '(' | ')' => {}
                'À'..='ž' if c.is_alphabetic() => self.letters.extend(title_words(c.encode_utf8(&mut [0; 4]))),
                _ => return true,
            }
        }
        let mut missing = self.stems.iter().filter(|stem| stem.find(self.letters.as_bytes()).is_none());
        missing.nth(2).is_none()
            || self.words.iter().take(4).try_fold(self.letters.as_str(), |rest, word| rest.strip_prefix(word)).is_some()
    }
}

#[cfg(test)]
mod tests {
    use proptest::{
        prelude::*,
        test_runner::{Config, RngSeed},
    };

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn the_quick_test_rules_out_no_similar_title(
            opening in "((Tea|pots?|non-?local|é|Größe|coŀlar|a×b|1\\.5|of):? ){0,6}",
            endings in ["((lids?|Spout|II|\\$x\\$|drip|a|&) ){0,4}", "((lids?|Spout|II|cup|saucer) ){0,4}"],
        ) {
            let [one, other] = endings.map(|ending| format!("{opening}{ending}"));
            for (one, other) in [(&one, &other), (&other, &one)] {
                let words = title_words(one);
                prop_assert!(Prefilter::new(&words).passes(other) || !similar_titles(&words, &title_words(other)));
            }
        }
    }
}
