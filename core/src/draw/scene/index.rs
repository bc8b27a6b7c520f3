//! Finds what lies in a part of a scene. Items are sorted by place and bounded in runs, so a search looks at a
//! thirty-second as many boxes, and a run can be drawn by a sample when it is tiny.

use super::{EdgeLabel, Scene, Wire};
use crate::base::{Adjacency, EntityRef};
use crate::draw::{NodeId, NodeKind, Point, Rect, paint};

const RUN: usize = 32;
const MAX_WIRES_UNDER_POINTER: usize = 20_000;

#[derive(Default)]
pub struct Runs {
    pub(super) order: Vec<u32>,
    pub(super) bounds: Vec<Rect>,
}

impl Runs {
    /// `rect_of` gives `None` for an item that is left out.
    fn new(count: usize, is_horizontal: bool, rect_of: impl Fn(usize) -> Option<Rect>) -> Self {
        let (mut order, mut rects) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for index in 0..count {
            let rect = rect_of(index);
            if rect.is_some() {
                order.push(index as u32);
            }
            rects.push(rect.unwrap_or_default());
        }
        let (width, height) =
            rects.iter().fold((0, 0), |(width, height), rect| (rect.x.max(width), rect.y.max(height)));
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

    /// The items of the runs that touch `area`; an even sample of them if there are more than `limit`.
    fn items(&self, area: Rect, limit: usize) -> Vec<usize> {
        let found = touching(&self.bounds, area);
        let stride = (found.len() * RUN).div_ceil(limit).max(1);
        let mut items = Vec::new();
        for &run in found.iter().step_by(stride.div_ceil(RUN)) {
            let (start, end) = (run * RUN + run % stride.min(RUN), self.order.len().min((run + 1) * RUN));
            items.extend((start..end).step_by(stride).map(|at| self.order[at] as usize));
        }
        items
    }
}

fn touching(boxes: &[Rect], area: Rect) -> Vec<usize> {
    (0..boxes.len()).filter(|&index| boxes[index].touches(area)).collect()
}

impl Scene {
    pub(in crate::draw) fn build_index(&mut self) {
        let (nodes, is_horizontal) = (self.nodes.as_values_slice(), self.is_horizontal());
        let is_leaf = |kind: NodeKind| !kind.is_container() && !kind.is_port();
        self.node_runs =
            Runs::new(nodes.len(), is_horizontal, |at| is_leaf(nodes[at].kind()).then_some(nodes[at].rect));
        self.wire_runs = Runs::new(self.wires.len(), is_horizontal, |at| Some(self.wire_bounds(&self.wires[at])));
        self.label_runs = Runs::new(self.labels.len(), is_horizontal, |at| Some(self.labels[at].rect));
    }
}

pub struct Finder {
    pub scene: Scene,
    container_ids: Vec<NodeId>,
    container_boxes: Vec<Rect>,
}

impl Finder {
    pub fn new(scene: Scene) -> Self {
        let containers = scene.nodes.iter().filter(|(_, node)| node.kind().is_container());
        let (container_boxes, container_ids) = containers.map(|(id, node)| (node.rect, id)).unzip();
        Self { container_ids, container_boxes, scene }
    }

    /// The nodes that are not containers.
    pub fn nodes(&self, area: Rect, limit: usize) -> impl Iterator<Item = NodeId> {
        let near = self.scene.node_runs.items(area, limit).into_iter().map(NodeId::new);
        near.filter(move |&id| self.scene.nodes[id].rect.touches(area))
    }

    /// Outer ones first.
    pub fn containers(&self, area: Rect) -> impl DoubleEndedIterator<Item = NodeId> {
        touching(&self.container_boxes, area).into_iter().map(|index| self.container_ids[index])
    }

    pub fn wires(&self, area: Rect, limit: usize) -> impl Iterator<Item = &Wire> {
        let near = self.scene.wire_runs.items(area, limit).into_iter().map(|at| &self.scene.wires[at]);
        near.filter(move |wire| self.scene.wire_bounds(wire).touches(area))
    }

    pub fn labels(&self, area: Rect, limit: usize) -> impl Iterator<Item = &EdgeLabel> {
        let near = self.scene.label_runs.items(area, limit).into_iter().map(|at| &self.scene.labels[at]);
        near.filter(move |label| label.rect.touches(area))
    }

    /// Roughly how many nodes lie in an area, without looking at them.
    pub fn estimate_nodes(&self, area: Rect) -> usize {
        touching(&self.scene.node_runs.bounds, area).len() * RUN
    }

    /// A point on a node, about the nearest to another point. Each axis counts by its weight.
    pub fn near(&self, point: Point, weights: [f64; 2]) -> Option<Point> {
        let runs = &self.scene.node_runs;
        let distance = |rect: Rect| {
            let gaps = [point.x - point.x.clamp(rect.x, rect.right()), point.y - point.y.clamp(rect.y, rect.bottom())];
            (f64::from(gaps[0].abs()) * weights[0] + f64::from(gaps[1].abs()) * weights[1]) as u64
        };
        let mut best = None::<(u64, Rect)>;
        for (run, &bounds) in runs.order.chunks(RUN).zip(&runs.bounds) {
            if best.is_none_or(|(least, _)| distance(bounds) < least) {
                let rects = run.iter().map(|&at| self.scene.nodes[NodeId::new(at as usize)].rect);
                best = rects.map(|rect| (distance(rect), rect)).chain(best).min_by_key(|&(distance, _)| distance);
            }
        }
        best.map(|(_, rect)| rect.centre())
    }

    /// The node, or the container's header, at a point.
    pub fn node_at(&self, point: Point) -> Option<NodeId> {
        let area = Rect::at(point);
        let is_header = |&id: &NodeId| {
            let node = &self.scene.nodes[id];
            node.kind() != NodeKind::Lane && node.label_rect().touches(area)
        };
        self.nodes(area, usize::MAX).next().or_else(|| self.containers(area).rev().find(is_header))
    }

    /// A wire within `reach` of a point.
    pub fn wire_at(&self, point: Point, reach: i32) -> Option<&Wire> {
        let is_near = |wire: &&Wire| {
            let points = self.scene.points(wire);
            points.windows(2).any(|pair| {
                paint::distance_to_piece(point, pair[0], pair[1], self.scene.is_horizontal()) <= reach as f32
            })
        };
        self.wires(Rect::at(point).grown(reach), MAX_WIRES_UNDER_POINTER).find(is_near)
    }
}
