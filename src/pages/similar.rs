//! Papers whose titles are a word or two apart. They are only pointed out: one word can be all that tells two apart.

use std::sync::Arc;

use crate::{
    external::citation::{similar_titles, title_words},
    key::Kind,
    rules::Record,
    snapshot::Snapshot,
};

/// Titles are compared by no more than this.
const COMPARED_BYTES: usize = 400;

pub fn similar<'s>(snapshot: &'s Snapshot, paper: &Record) -> Vec<&'s Arc<Record>> {
    let own = title_words(start(&paper.title));
    let is_alike = |title: &str| could_be_alike(&own, title) && similar_titles(&own, &title_words(title));
    // On this thread alone, so that filtering never waits for it.
    snapshot.list(Kind::Papers).iter().filter(|other| other.key != paper.key && is_alike(start(&other.title))).collect()
}

fn start(title: &str) -> &str {
    &title[..title.floor_char_boundary(COMPARED_BYTES)]
}

/// Folding a title costs many times more than this, which rules most out: a similar one lacks at most two of the
/// words, or opens with the same four. A title with accents or markup has to be folded first.
fn could_be_alike(words: &[String], title: &str) -> bool {
    let mut letters = String::with_capacity(title.len());
    for byte in title.bytes() {
        match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' => letters.push(byte.to_ascii_lowercase().into()),
            b' ' | b'-' | b':' | b',' | b'.' | b'?' | b'(' | b')' => {}
            _ => return true,
        }
    }
    let mut missing = words.iter().filter(|word| !letters.contains(word.trim_end_matches('s')));
    missing.nth(2).is_none()
        || words.iter().take(4).try_fold(letters.as_str(), |rest, word| rest.strip_prefix(word)).is_some()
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
            opening in "((Tea|pots?|non-?local|é|1\\.5|of):? ){0,6}",
            endings in ["((lids?|Spout|II|\\$x\\$|drip|a|&) ){0,4}", "((lids?|Spout|II|cup|saucer) ){0,4}"],
        ) {
            let [one, other] = endings.map(|ending| format!("{opening}{ending}"));
            for (one, other) in [(&one, &other), (&other, &one)] {
                let words = title_words(one);
                prop_assert!(could_be_alike(&words, other) || !similar_titles(&words, &title_words(other)));
            }
        }
    }
}
