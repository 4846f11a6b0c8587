//! A Bloom filter of one word, so that finding the readers of a change need not visit every record.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use crate::base::Key;

#[derive(Clone, Copy)]
pub struct Bloom(u64);

impl Bloom {
    pub fn of<'k>(keys: impl IntoIterator<Item = &'k Key>) -> Self {
        let hashes = keys.into_iter().map(|key| FixedState::default().hash_one(key));
        let bits = hashes.flat_map(|hash| [0, 16, 32, 48].map(|shift| 1 << ((hash >> shift) % 64)));
        Self(bits.fold(0, |all, bit| all | bit))
    }

    pub fn may_hold(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}
