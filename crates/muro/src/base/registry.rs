//! A list in order of key, from which and to which single items go in logarithmic time.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

/// An item that knows its place in a [`Registry`].
pub(crate) trait Keyed {
    type Key: Ord + Copy + std::fmt::Debug;

    fn key(&self) -> Self::Key;
}

/// A removal only leaves a mark, and an item that belongs in the middle waits aside. [`Self::tidy`] settles both in one pass,
/// after which a step can go by places in a plain slice, and a copy allocates nothing.
#[derive(Debug)]
pub(crate) struct Registry<T: Keyed> {
    list: Vec<T>,
    /// By place. It is empty while nothing is gone.
    is_gone: Vec<bool>,
    gone: usize,
    /// None of these has a key that is in `list`.
    waiting: BTreeMap<T::Key, T>,
}

impl<T: Keyed> Default for Registry<T> {
    fn default() -> Self {
        Self::from_sorted(Vec::new())
    }
}

impl<T: Keyed + Clone> Clone for Registry<T> {
    fn clone(&self) -> Self {
        Self::from_sorted(self.iter().cloned().collect())
    }

    fn clone_from(&mut self, source: &Self) {
        self.clear();
        self.list.extend(source.iter().cloned());
    }
}

impl<T: Keyed> Registry<T> {
    pub fn from_sorted(list: Vec<T>) -> Self {
        Self { list, is_gone: Vec::new(), gone: 0, waiting: BTreeMap::new() }
    }

    pub fn len(&self) -> usize {
        self.list.len() - self.gone + self.waiting.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn clear(&mut self) {
        self.list.clear();
        self.is_gone.clear();
        self.gone = 0;
        self.waiting.clear();
    }

    pub fn get(&self, key: T::Key) -> Option<&T> {
        match self.list.binary_search_by_key(&key, T::key) {
            Ok(place) => self.holds(place).then(|| &self.list[place]),
            Err(_) => self.waiting.get(&key),
        }
    }

    pub fn get_mut(&mut self, key: T::Key) -> Option<&mut T> {
        match self.list.binary_search_by_key(&key, T::key) {
            Ok(place) => self.holds(place).then(|| &mut self.list[place]),
            Err(_) => self.waiting.get_mut(&key),
        }
    }

    /// Puts an item in the place of the one with its key, or else in a new one.
    pub fn insert(&mut self, item: T) {
        let key = item.key();
        let is_last = self.list.last().is_none_or(|last| last.key() < key);
        if is_last {
            return self.list.push(item);
        }
        match self.list.binary_search_by_key(&key, T::key) {
            Ok(place) => {
                self.list[place] = item;
                self.gone -= usize::from(self.is_gone.get_mut(place).is_some_and(std::mem::take));
            }
            Err(_) => _ = self.waiting.insert(key, item),
        }
    }

    /// False if there is no item with this key.
    pub fn remove(&mut self, key: T::Key) -> bool {
        let Ok(place) = self.list.binary_search_by_key(&key, T::key) else {
            return self.waiting.remove(&key).is_some();
        };
        let was_there = self.holds(place);
        self.is_gone.resize(self.list.len(), false);
        self.is_gone[place] = true;
        self.gone += usize::from(was_there);
        // A world that is never stepped must not grow for ever.
        if 2 * self.gone > self.list.len() + self.waiting.len() {
            self.tidy();
        }
        was_there
    }

    /// In order of key.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &T> {
        let mut all = self.merged(0, self.waiting.values());
        (0..self.len()).map(move |_| all.next().expect("the length counts every item"))
    }

    /// Up to `count` of those that were added last, some of which may have been removed.
    pub fn latest(&self, count: usize) -> impl Iterator<Item = &T> {
        self.list.iter().rev().take(count)
    }

    /// [`Self::iter`] from a key on.
    pub fn iter_from(&self, key: T::Key) -> impl Iterator<Item = &T> {
        self.merged(self.list.partition_point(|item| item.key() < key), self.waiting.range(key..).map(|entry| entry.1))
    }

    /// Settles what has been removed and added, and gives the list.
    pub fn tidy(&mut self) -> &mut [T] {
        if !self.is_gone.is_empty() {
            let mut marks = self.is_gone.drain(..);
            self.list.retain(|_| marks.next() != Some(true));
            self.gone = 0;
        }
        if !self.waiting.is_empty() {
            self.list.extend(std::mem::take(&mut self.waiting).into_values());
            self.list.sort_by_key(T::key);
        }
        &mut self.list
    }

    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.tidy();
        self.list.retain(keep);
    }

    /// The list, which must be tidy.
    #[inline(always)]
    pub fn as_slice(&self) -> &[T] {
        debug_assert!(self.gone == 0 && self.waiting.is_empty());
        &self.list
    }

    fn holds(&self, place: usize) -> bool {
        self.is_gone.get(place) != Some(&true)
    }

    fn merged<'a>(&'a self, first: usize, waiting: impl Iterator<Item = &'a T>) -> impl Iterator<Item = &'a T> {
        let mut listed =
            (first..self.list.len()).filter(|&place| self.holds(place)).map(|place| &self.list[place]).peekable();
        let mut waiting = waiting.peekable();
        std::iter::from_fn(move || {
            waiting.next_if(|late| listed.peek().is_none_or(|next| late.key() < next.key())).or_else(|| listed.next())
        })
    }
}

impl<T: Keyed> Index<usize> for Registry<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, place: usize) -> &T {
        &self.as_slice()[place]
    }
}

impl<T: Keyed> IndexMut<usize> for Registry<T> {
    fn index_mut(&mut self, place: usize) -> &mut T {
        &mut self.tidy()[place]
    }
}

/// A value under a key.
impl<K: Ord + Copy + std::fmt::Debug, V> Keyed for (K, V) {
    type Key = K;

    fn key(&self) -> K {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_map_through_any_edits() {
        let (mut registry, mut map) = (Registry::default(), BTreeMap::new());
        let mut seed = 1u64;
        for value in 0..20_000 {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            let key = (seed >> 40) % 60;
            match (seed >> 20) % 41 {
                0 => _ = registry.tidy(),
                1..21 => assert_eq!(registry.remove(key), map.remove(&key).is_some()),
                _ => {
                    registry.insert((key, value));
                    map.insert(key, value);
                }
            }
            assert!(registry.iter().copied().eq(map.clone()));
            assert!(registry.iter_from(key).map(|item| item.0).eq(map.range(key..).map(|item| *item.0)));
            assert_eq!(registry.get(key).map(|item| item.1), map.get(&key).copied());
        }
    }
}
