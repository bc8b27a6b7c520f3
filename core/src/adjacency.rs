//! Lists by key, in two flat vectors.

/// For each key from 0, its values in the order in which they were given.
#[derive(Default)]
pub struct Adjacency<T = u32> {
    starts: Vec<u32>,
    values: Vec<T>,
}

impl<T: Copy + Default> Adjacency<T> {
    /// Goes through `pairs` twice.
    pub fn new(key_count: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0_u32; key_count + 2];
        pairs.clone().for_each(|(key, _)| starts[key as usize + 2] += 1);
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut values = vec![T::default(); starts[key_count + 1] as usize];
        pairs.for_each(|(key, value)| {
            let next = &mut starts[key as usize + 1];
            values[*next as usize] = value;
            *next += 1;
        });
        starts.pop();
        Self { starts, values }
    }

    /// From the list of each key in turn.
    pub fn of_lists(lists: impl Iterator<Item = impl Iterator<Item = T>>) -> Self {
        let (mut starts, mut values) = (vec![0], Vec::new());
        for list in lists {
            values.extend(list);
            starts.push(values.len() as u32);
        }
        Self { starts, values }
    }

    pub fn key_count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    pub fn of(&self, key: u32) -> &[T] {
        &self.values[self.starts[key as usize] as usize..self.starts[key as usize + 1] as usize]
    }

    #[inline(always)]
    pub fn of_mut(&mut self, key: u32) -> &mut [T] {
        &mut self.values[self.starts[key as usize] as usize..self.starts[key as usize + 1] as usize]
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

    /// For a graph, lists the nodes that `enter` lets in, each after those that it leads to.
    /// `enter` must refuse a node the second time.
    pub fn post_order(&self, start: u32, mut enter: impl FnMut(u32) -> bool, out: &mut Vec<u32>) {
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
