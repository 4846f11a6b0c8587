//! Damaged copies of good input, the same on every run, for the parsers' property tests.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(2412), failure_persistence: None, ..Config::default() }
}

/// One of `samples`, with a few stretches cut out or replaced by `pieces` and stray characters.
pub fn mutated(samples: &'static [&str], pieces: &'static [&str]) -> impl Strategy<Value = String> {
    let piece = prop_oneof![4 => select(pieces).prop_map(String::from), 1 => any::<char>().prop_map(String::from)];
    let edit = (any::<Index>(), 0..6usize, proptest::option::of(piece));
    (select(samples), proptest::collection::vec(edit, 0..6)).prop_map(|(sample, edits)| {
        let mut text = sample.to_owned();
        for (place, cut, piece) in edits {
            let start = text.floor_char_boundary(place.index(text.len() + 1));
            let end = text.floor_char_boundary(start + cut);
            text.replace_range(start..end, &piece.unwrap_or_default());
        }
        text
    })
}
