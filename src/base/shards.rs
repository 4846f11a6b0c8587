//! A map that costs nothing to copy, little to change after that, and can be filled by all cores at once.

use std::{
    borrow::Borrow,
    hash::{BuildHasher, Hash},
    iter::Flatten,
    sync::Arc,
    vec,
};

use foldhash::{HashMap, quality::FixedState};
use rayon::prelude::*;

/// With 100,000 keys, changing one copies about a hundred.
const SHARDS: usize = 1024;
/// Below this many items, waking another thread costs more than it saves.
const FEW: usize = 64;

type Shard<K, V> = Arc<HashMap<K, V>>;
/// The items for one shard.
type Hand<T> = Flatten<vec::IntoIter<Vec<T>>>;

/// Copies share each shard until one of them changes it.
#[derive(Clone)]
pub struct Shards<K, V>(Arc<Vec<Shard<K, V>>>);

impl<K, V> Default for Shards<K, V> {
    fn default() -> Self {
        Self(Arc::new(std::iter::repeat_n(Arc::default(), SHARDS).collect()))
    }
}

/// Something worked out from each shard, with the shard that it was worked out from.
pub struct Summaries<K, V, T>(Vec<(Shard<K, V>, Arc<T>)>);

impl<K, V, T> Default for Summaries<K, V, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K, V, T> Clone for Summaries<K, V, T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<K, V, T> Summaries<K, V, T> {
    pub fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        self.0.iter().map(|(_, summary)| &**summary)
    }

    /// The contents of the shards whose summary `fits`.
    pub fn shards_where(&self, fits: impl Fn(&T) -> bool) -> Vec<&HashMap<K, V>> {
        self.0.iter().filter(|(_, summary)| fits(summary)).map(|(shard, _)| &**shard).collect()
    }
}

fn empty_piles<T>() -> Vec<Vec<T>> {
    std::iter::repeat_with(Vec::new).take(SHARDS).collect()
}

fn shard_of(key: &(impl Hash + ?Sized)) -> usize {
    FixedState::default().hash_one(key) as usize % SHARDS
}

impl<K: Hash + Eq + Clone + Send + Sync, V: Clone + Send + Sync> Shards<K, V> {
    pub fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        self.0[shard_of(key)].get(key)
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> {
        self.0.iter().flat_map(|shard| shard.iter())
    }

    pub fn par_iter(&self) -> impl ParallelIterator<Item = (&K, &V)> {
        self.0.par_iter().flat_map_iter(|shard| shard.iter())
    }

    /// Summarises only the shards that have changed since `earlier`.
    pub fn summarise<T>(&self, earlier: &Summaries<K, V, T>, of: impl Fn(&HashMap<K, V>) -> T) -> Summaries<K, V, T> {
        let summary = |(at, shard): (usize, &Shard<K, V>)| {
            let known = earlier.0.get(at).filter(|(was, _)| Arc::ptr_eq(was, shard));
            known.cloned().unwrap_or_else(|| (Arc::clone(shard), Arc::new(of(shard))))
        };
        Summaries(self.0.iter().enumerate().map(summary).collect())
    }

    /// The keys that only one of the two has, or whose values are not `same`.
    pub fn differences<'s>(&'s self, other: &'s Self, same: fn(&V, &V) -> bool) -> impl Iterator<Item = &'s K> {
        let changed = self.0.iter().zip(other.0.iter()).filter(|(own, other)| !Arc::ptr_eq(own, other));
        changed.flat_map(move |(own, other)| {
            let differing = own.iter().filter(move |(key, value)| !other.get(*key).is_some_and(|it| same(value, it)));
            differing.map(|(key, _)| key).chain(other.keys().filter(|key| !own.contains_key(*key)))
        })
    }

    /// Calls `change` once for each shard that any of the items belongs to, with their number and in their order.
    pub fn update<T: Send, R: Send>(
        &mut self,
        items: impl ParallelIterator<Item = (K, T)>,
        change: impl Fn(&mut HashMap<K, V>, usize, Hand<(K, T)>) -> Vec<R> + Sync,
    ) -> Vec<R> {
        let deal = |mut piles: Vec<Vec<_>>, item: (K, T)| {
            piles[shard_of(&item.0)].push(item);
            piles
        };
        let mut hands = empty_piles();
        for piles in items.fold(empty_piles, deal).collect::<Vec<_>>() {
            hands.iter_mut().zip(piles).for_each(|(hand, pile)| hand.extend((!pile.is_empty()).then_some(pile)));
        }
        let size = |hand: &Vec<Vec<_>>| hand.iter().map(Vec::len).sum::<usize>();
        let per_task = if hands.iter().map(size).sum::<usize>() < FEW { SHARDS } else { 1 };
        let shards = Arc::make_mut(&mut self.0).par_iter_mut().zip(hands).with_min_len(per_task);
        let changed = shards.filter(|(_, hand)| !hand.is_empty());
        changed
            .flat_map_iter(|(shard, hand)| change(Arc::make_mut(shard), size(&hand), hand.into_iter().flatten()))
            .collect()
    }

    /// Sets each key's value, or removes the key. Returns those that had a value or have one now.
    pub fn replace(&mut self, items: impl ParallelIterator<Item = (K, Option<V>)>) -> Vec<K> {
        self.update(items, |shard, number, items| {
            shard.reserve(number.saturating_sub(shard.len()));
            let replace = |(key, value): (K, Option<V>)| match value {
                Some(value) => Some(shard.entry(key).insert_entry(value).key().clone()),
                None => shard.remove(&key).map(|_| key),
            };
            items.filter_map(replace).collect()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changing_a_copy_leaves_the_original() {
        let mut original = Shards::default();
        original.replace((0..5000).into_par_iter().map(|key| (key, Some(key))));
        let mut copy = original.clone();
        let mut changed = copy.replace([(1, Some(-1)), (2, None), (-3, None)].into_par_iter());
        changed.sort();
        assert_eq!(changed, [1, 2]);
        assert_eq!((copy.get(&1), copy.get(&2), copy.iter().count()), (Some(&-1), None, 4999));
        assert_eq!((original.get(&1), original.get(&2), original.iter().count()), (Some(&1), Some(&2), 5000));
    }
}
