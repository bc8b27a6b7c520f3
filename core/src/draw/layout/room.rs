//! Keeps layers from growing too broad, where a graph asks for that.

/// A node moves down only to one of this many layers above its first user.
const MAX_TRIED_LAYERS: usize = 8;

/// How broad the layers are, where that is limited.
pub struct Room {
    limit: Option<i32>,
    /// For each layer its breadth, and a later layer up to which all are full.
    breadths: Vec<(i32, u32)>,
}

impl Room {
    pub fn new(limit: Option<i32>) -> Self {
        Self { limit, breadths: Vec::new() }
    }

    fn fits(&mut self, layer: u32, breadth: i32) -> bool {
        let Some(limit) = self.limit else { return true };
        let known = self.breadths.len() as u32;
        self.breadths.extend((known..=layer).map(|layer| (0, layer + 1)));
        let taken = &mut self.breadths[layer as usize].0;
        let fits = *taken == 0 || *taken + breadth <= limit;
        *taken += if fits { breadth } else { 0 };
        fits
    }

    /// A layer from `first` on.
    pub fn take(&mut self, first: u32, breadth: i32) -> u32 {
        let mut layer = first;
        while !self.fits(layer, breadth) {
            layer = self.breadths[layer as usize].1;
            self.breadths[first as usize].1 = layer;
        }
        layer
    }

    /// The last layer up to `last` to which a node can move.
    pub fn lower(&mut self, layer: u32, last: u32, breadth: i32) -> u32 {
        (layer + 1..=last).rev().take(MAX_TRIED_LAYERS).find(|&lower| self.fits(lower, breadth)).unwrap_or(layer)
    }
}
