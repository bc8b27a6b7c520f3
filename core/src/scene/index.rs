//! Finds what lies in a part of a scene. Items are sorted along the flow and indexed in runs, so that the page
//! builds a tree over a thirty-second as many boxes, and can draw a run by a sample when it is tiny.

use static_aabb2d_index::{StaticAABB2DIndex, StaticAABB2DIndexBuilder};

use super::{NodeKind, Point, Rect, Scene, paint};

use crate::adjacency::Adjacency;

const RUN: usize = 32;

#[derive(Default)]
pub struct Runs {
    pub(super) order: Vec<u32>,
    pub(super) bounds: Vec<Rect>,
}

impl Runs {
    /// `rect_of` gives `None` for an item that is left out.
    pub(crate) fn new(count: usize, is_horizontal: bool, rect_of: impl Fn(usize) -> Option<Rect>) -> Self {
        let (mut order, mut rects) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for index in 0..count {
            let rect = rect_of(index);
            if rect.is_some() {
                order.push(index as u32);
            }
            rects.push(rect.unwrap_or_default());
        }
        let (mut width, mut height) = (0, 0);
        rects.iter().for_each(|rect| (width, height) = (width.max(rect.x), height.max(rect.y)));
        // Runs need no exact order, so this is a counting sort by square tiles, about as many as there are items.
        let tiles = |length: i32, shift: u32| (length.max(0) >> shift) as u64 + 1;
        let shift = (0..31).find(|&shift| tiles(width, shift) * tiles(height, shift) <= count as u64).unwrap_or(31);
        let (columns, rows) = (tiles(width, shift) as u32, tiles(height, shift) as u32);
        let keyed = order.iter().map(|&index| {
            let Rect { x, y, .. } = rects[index as usize];
            let (column, row) = (x.max(0) as u32 >> shift, y.max(0) as u32 >> shift);
            (if is_horizontal { column * rows + row } else { row * columns + column }, index)
        });
        let order = Adjacency::new((columns * rows) as usize, keyed).into_values();
        let bounds_of =
            |run: &[u32]| run.iter().fold(rects[run[0] as usize], |all, &index| all.union(rects[index as usize]));
        Self { bounds: order.chunks(RUN).map(bounds_of).collect(), order }
    }
}

struct Tree(Option<StaticAABB2DIndex<f64>>);

impl Tree {
    fn new(boxes: &[Rect]) -> Self {
        let mut builder = StaticAABB2DIndexBuilder::new(boxes.len());
        boxes
            .iter()
            .for_each(|rect| _ = builder.add(rect.x.into(), rect.y.into(), rect.right().into(), rect.bottom().into()));
        Self(builder.build().ok())
    }

    /// In the order in which the boxes were given.
    fn find(&self, area: Rect) -> Vec<usize> {
        let Some(tree) = &self.0 else { return Vec::new() };
        let mut is_found = vec![false; tree.count()];
        for index in tree.query(area.x.into(), area.y.into(), area.right().into(), area.bottom().into()) {
            is_found[index] = true;
        }
        (0..tree.count()).filter(|&index| is_found[index]).collect()
    }

    /// The items of the runs that touch `area`; an even sample of them if there are more than `limit`.
    fn items<'a>(&self, runs: &'a Runs, area: Rect, limit: usize) -> impl Iterator<Item = u32> + use<'a> {
        let found = self.find(area);
        let stride = (found.len() * RUN).div_ceil(limit).max(1);
        let found = found.into_iter().step_by(stride.div_ceil(RUN));
        found.flat_map(move |run| {
            runs.order[run * RUN..].iter().take(RUN).skip(run % stride.min(RUN)).step_by(stride).copied()
        })
    }
}

pub struct Finder {
    pub scene: Scene,
    nodes: Tree,
    wires: Tree,
    labels: Tree,
    container_ids: Vec<u32>,
    containers: Tree,
}

impl Finder {
    pub fn new(scene: Scene) -> Self {
        let containers = scene.nodes.iter().zip(0..).filter(|(node, _)| node.kind().is_container());
        let (boxes, container_ids): (Vec<_>, _) = containers.map(|(node, id)| (node.rect, id)).unzip();
        let [nodes, wires, labels] =
            [&scene.node_runs, &scene.wire_runs, &scene.label_runs].map(|runs| Tree::new(&runs.bounds));
        Self { nodes, wires, labels, container_ids, containers: Tree::new(&boxes), scene }
    }

    /// The nodes that are not containers.
    pub fn nodes(&self, area: Rect, limit: usize) -> impl Iterator<Item = u32> {
        self.nodes
            .items(&self.scene.node_runs, area, limit)
            .filter(move |&id| self.scene.nodes[id as usize].rect.touches(area))
    }

    /// Outer ones first.
    pub fn containers(&self, area: Rect) -> impl DoubleEndedIterator<Item = u32> {
        self.containers.find(area).into_iter().map(|index| self.container_ids[index])
    }

    pub fn wires(&self, area: Rect, limit: usize) -> impl Iterator<Item = u32> {
        let is_near = move |&id: &u32| self.scene.wire_bounds(&self.scene.wires[id as usize]).touches(area);
        self.wires.items(&self.scene.wire_runs, area, limit).filter(is_near)
    }

    pub fn labels(&self, area: Rect, limit: usize) -> impl Iterator<Item = u32> {
        self.labels
            .items(&self.scene.label_runs, area, limit)
            .filter(move |&id| self.scene.labels[id as usize].rect.touches(area))
    }

    /// Roughly how many nodes lie in an area, in time that does not depend on them.
    pub fn estimate_nodes(&self, area: Rect) -> usize {
        self.nodes.find(area).len() * RUN
    }

    /// The node, or the container's header, at a point.
    pub fn node_at(&self, point: Point) -> Option<u32> {
        let area = Rect::at(point);
        let is_header = |&id: &u32| {
            let node = &self.scene.nodes[id as usize];
            node.kind() != NodeKind::Region && node.face_rect().touches(area)
        };
        self.nodes(area, usize::MAX).next().or_else(|| self.containers(area).rev().find(is_header))
    }

    /// A wire within `reach` of a point.
    pub fn wire_at(&self, point: Point, reach: i32) -> Option<u32> {
        let is_near = |&id: &u32| {
            let points = self.scene.points(&self.scene.wires[id as usize]);
            points.windows(2).any(|pair| {
                paint::distance_to_piece(point, pair[0], pair[1], self.scene.is_horizontal()) <= reach as f32
            })
        };
        self.wires(Rect::at(point).grown(reach), 20_000).find(is_near)
    }
}
