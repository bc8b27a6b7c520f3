//! A scene as plain bytes, to be handed to another thread.

use bytemuck::{Pod, cast_slice as bytes};

use super::{Runs, Scene, Texts};

const PIECE_BYTES: usize = 1 << 20;

/// What [`Scene::as_buffers`] gave, on the other side.
pub trait Buffers {
    fn length(&self, index: usize) -> Option<usize>;

    /// Copies a piece of a buffer. A page can let other work go first, as a large scene takes many frames to copy.
    fn copy(&mut self, index: usize, offset: usize, piece: &mut [u8]) -> impl Future<Output = ()>;
}

async fn read<T: Pod>(buffers: &mut impl Buffers, index: usize) -> Option<Vec<T>> {
    let count = buffers.length(index)? / size_of::<T>();
    let mut items = Vec::with_capacity(count);
    while let start = items.len()
        && start < count
    {
        items.resize(count.min(start + PIECE_BYTES / size_of::<T>()), T::zeroed());
        buffers.copy(index, start * size_of::<T>(), bytemuck::cast_slice_mut(&mut items[start..])).await;
    }
    Some(items)
}

impl Scene {
    pub fn as_buffers(&self) -> Vec<&[u8]> {
        let own = [
            bytemuck::bytes_of(&self.header),
            bytes(&self.nodes),
            bytes(&self.wires),
            bytes(&self.points),
            bytes(&self.labels),
        ];
        let texts = [self.texts.all.as_bytes(), bytes(&self.texts.ends)];
        let runs =
            [&self.node_runs, &self.wire_runs, &self.label_runs].map(|runs| [bytes(&runs.order), bytes(&runs.bounds)]);
        [&own[..], &texts, runs.as_flattened()].concat()
    }

    pub async fn from_buffers(buffers: &mut impl Buffers) -> Option<Self> {
        let mut scene = Self {
            header: read(buffers, 0).await?.pop()?,
            nodes: read(buffers, 1).await?,
            wires: read(buffers, 2).await?,
            points: read(buffers, 3).await?,
            labels: read(buffers, 4).await?,
            texts: Texts { all: String::from_utf8(read(buffers, 5).await?).ok()?, ends: read(buffers, 6).await? },
            ..Self::default()
        };
        for (runs, index) in [(&mut scene.node_runs, 7), (&mut scene.wire_runs, 9), (&mut scene.label_runs, 11)] {
            *runs = Runs { order: read(buffers, index).await?, bounds: read(buffers, index + 1).await? };
        }
        Some(scene)
    }
}
