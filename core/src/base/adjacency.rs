//! Lists by key, in two flat vectors.

use std::marker::PhantomData;
use std::ops::Range;

/// A typed id, or the number of a node in a graph that has no table.
pub trait Key: Copy {
    fn position(self) -> usize;
}

impl Key for u32 {
    fn position(self) -> usize {
        self as usize
    }
}

/// For each key from 0, its values in the order in which they were given.
#[derive(Default)]
pub struct Adjacency<K = u32, T = K> {
    starts: Vec<u32>,
    values: Vec<T>,
    key: PhantomData<K>,
}

impl<K: Key, T: Copy + Default> Adjacency<K, T> {
    /// Goes through `pairs` twice.
    pub fn new(key_count: usize, pairs: impl Iterator<Item = (K, T)> + Clone) -> Self {
        let mut starts = vec![0_u32; key_count + 2];
        for (key, _) in pairs.clone() {
            starts[key.position() + 2] += 1;
        }
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut values = vec![T::default(); starts[key_count + 1] as usize];
        for (key, value) in pairs {
            let next = &mut starts[key.position() + 1];
            values[*next as usize] = value;
            *next += 1;
        }
        starts.pop();
        Self { starts, values, key: PhantomData }
    }

    /// From the list of each key in turn.
    pub fn of_lists(lists: impl Iterator<Item = impl Iterator<Item = T>>) -> Self {
        let (mut starts, mut values) =
            (Vec::with_capacity(lists.size_hint().0 + 1), Vec::with_capacity(lists.size_hint().0));
        starts.push(0);
        for list in lists {
            values.extend(list);
            starts.push(values.len() as u32);
        }
        Self { starts, values, key: PhantomData }
    }

    pub fn key_count(&self) -> usize {
        self.starts.len() - 1
    }

    fn range(&self, key: K) -> Range<usize> {
        self.starts[key.position()] as usize..self.starts[key.position() + 1] as usize
    }

    pub fn of(&self, key: K) -> &[T] {
        &self.values[self.range(key)]
    }

    pub fn of_mut(&mut self, key: K) -> &mut [T] {
        let range = self.range(key);
        &mut self.values[range]
    }

    /// All values, key by key.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    pub fn into_values(self) -> Vec<T> {
        self.values
    }
}

impl Adjacency {
    /// For a graph, the same edges the other way round.
    pub fn reversed(&self) -> Self {
        let keys = 0..self.key_count() as u32;
        Self::new(self.key_count(), keys.flat_map(|key| self.of(key).iter().map(move |&value| (value, key))))
    }
}

impl<K: Key + Default> Adjacency<K> {
    /// For a graph, lists the nodes that `enter` lets in, each after those that it leads to.
    /// `enter` must refuse a node the second time.
    pub fn post_order(&self, start: K, mut enter: impl FnMut(K) -> bool, out: &mut Vec<K>) {
        let mut path = Vec::new();
        path.extend(enter(start).then(|| (start, self.of(start).iter())));
        while let Some((node, next)) = path.last_mut() {
            match next.find(|&&next| enter(next)) {
                Some(&next) => path.push((next, self.of(next).iter())),
                None => {
                    out.push(*node);
                    path.pop();
                }
            }
        }
    }
}
