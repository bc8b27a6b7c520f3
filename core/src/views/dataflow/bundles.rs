//! In an overview, many values that go from one box to another are one edge with their count. Where such a box is open,
//! the edge ends at its border, and stubs in it show where the values come from or go.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::build::Builder;
use crate::analysis::outline::Intake;
use crate::base::{EntityRef, counted};
use crate::draw::{Edge, End, NodeId, NodeKind, NodeLabel, Optional, WireKind};
use crate::ir::{Op, Value, ValueId};

/// An op that takes or gives more values than this is wide: its edges are bundled like those of a group.
pub const MAX_NARROW: usize = 8;
/// So many values between two boxes are drawn one by one if both are closed, and if one is open.
const MAX_SINGLE: [usize; 2] = [2, 4];
/// Any further edges from a box share one port, and have no label.
const MAX_OUTLETS: usize = 6;

/// Values that one node needs from another.
struct Need<'a> {
    home: Option<NodeId>,
    to: End,
    user: Op<'a>,
    values: Vec<ValueId>,
}

#[derive(Default)]
pub struct Bundles<'a> {
    /// What each closed group and wide op takes, with an op that stands for its users.
    pub intakes: Vec<(NodeId, Op<'a>, Intake)>,
    pub wide: FxHashSet<NodeId>,
    needs: Vec<Need<'a>>,
    /// For each box with outlets by need, the value at each; `None` for a bundle.
    outlets: FxHashMap<NodeId, Vec<Option<ValueId>>>,
}

/// Gathers items by a key, in the order in which the keys come.
fn gathered<Key: Copy + Eq + std::hash::Hash, T>(items: impl Iterator<Item = (Key, T)>) -> Vec<(Key, Vec<T>)> {
    let (mut all, mut places) = (Vec::<(Key, Vec<T>)>::new(), FxHashMap::default());
    for (key, item) in items {
        let place = *places.entry(key).or_insert(all.len());
        all.extend((place == all.len()).then(|| (key, Vec::new())));
        all[place].1.push(item);
    }
    all
}

fn distinct(needs: &[&Need<'_>]) -> Vec<ValueId> {
    let (mut values, mut seen) = (Vec::new(), FixedBitSet::new());
    for need in needs {
        values.extend(&need.values);
    }
    if needs.len() > 1 {
        seen.grow(values.iter().max().map_or(0, |last: &ValueId| last.index() + 1));
        values.retain(|value| !seen.put(value.index()));
    }
    values
}

impl<'a> Builder<'a> {
    /// What an op takes, if it is wide.
    pub fn wide_intake(&self, op: Op<'a>, is_open: bool) -> Option<Rc<Intake>> {
        let has_captures = !is_open && op.subtree().len() > 1 && !op.is_scope();
        let may_be_wide = has_captures || op.operands().len().max(op.results().len()) > MAX_NARROW;
        let intake =
            (self.opening.is_overview && may_be_wide).then(|| self.opening.outlines.intake(op, has_captures))?;
        let has_many = intake.all().filter(|&id| !self.folding.is_folded(op.ir.value(id))).nth(MAX_NARROW).is_some();
        (has_many || op.results().len() > MAX_NARROW).then_some(intake)
    }

    pub fn is_bundling(&self, node: NodeId) -> bool {
        matches!(self.graph.kind(node), NodeKind::ClosedGroup | NodeKind::OpenGroup)
            || self.bundles.wide.contains(&node)
    }

    pub fn note_need(&mut self, value: Value<'a>, to: End, user: Op<'a>) {
        let home = self.home(value);
        self.bundles.needs.push(Need { home, to, user, values: vec![value.id] });
    }

    /// Where a value, or else a new bundle, leaves a group or a wide op.
    pub fn outlet_by_need(&mut self, node: NodeId, value: Option<ValueId>) -> End {
        let outlets = self.bundles.outlets.entry(node).or_default();
        let number = outlets.iter().position(|&other| other == value && value.is_some()).unwrap_or(outlets.len());
        outlets.extend((number == outlets.len() && number < MAX_OUTLETS).then_some(value));
        End::numbered(node, number)
    }

    pub fn is_shared_outlet(&self, end: End) -> bool {
        end == End::numbered(end.node, MAX_OUTLETS) && self.bundles.outlets.contains_key(&end.node)
    }

    pub fn connect_needs(&mut self) {
        let (ir, mut needs) = (self.function.ir, std::mem::take(&mut self.bundles.needs));
        for (node, user, intake) in std::mem::take(&mut self.bundles.intakes) {
            let (home_of, mut rest) = (|&value: &ValueId| self.home(ir.value(value)), &intake.of_steps[..]);
            let mut by_home = gathered(intake.others.iter().map(|value| (home_of(value), *value)));
            while let Some(home) = rest.first().map(home_of) {
                let (own, later) = rest.split_at(rest.partition_point(|value| home_of(value) == home).max(1));
                by_home.push((home, own.to_vec()));
                rest = later;
            }
            needs.extend(by_home.into_iter().map(|(home, values)| Need { home, to: End::free(node), user, values }));
        }
        for (boxes, needs) in gathered(needs.iter().map(|need| (self.boxes_between(need), need))) {
            let is_many = |boxes: &[NodeId; 2], values: &[ValueId]| {
                values.len() > MAX_SINGLE[usize::from(boxes.iter().any(|&it| self.graph.kind(it).is_container()))]
            };
            match boxes.map(|boxes| (boxes, distinct(&needs))).filter(|(boxes, values)| is_many(boxes, values)) {
                Some((boxes, values)) => self.bundle(boxes, values.len(), &needs),
                None => needs.iter().for_each(|need| self.meet(need)),
            }
        }
    }

    /// The boxes of one container around the two ends, if a bundle could join them. No value is drawn between blocks.
    fn boxes_between(&self, need: &Need<'_>) -> Option<[NodeId; 2]> {
        let ends = [need.home?, need.to.node];
        let boxes = self.siblings(ends);
        let leaves_block = |(end, outer): (NodeId, NodeId)| {
            let mut passed = self.graph.outwards(Some(end)).take_while(|&it| Some(it) != self.graph.parent(outer));
            passed.any(|it| self.is_frame(Some(it)))
        };
        let is_fit = boxes[0] != boxes[1] && !ends.into_iter().zip(boxes).any(leaves_block);
        (is_fit && boxes.iter().any(|&it| self.is_bundling(it))).then_some(boxes)
    }

    fn meet(&mut self, need: &Need<'a>) {
        if need.home.is_some() && need.values.len() > MAX_SINGLE[1] {
            return self.add_stub_above(need);
        }
        for &value in &need.values {
            self.lead(self.function.ir.value(value), need.to, need.user);
        }
    }

    fn bundle(&mut self, [source, target]: [NodeId; 2], count: usize, needs: &[&Need<'a>]) {
        let text = Some(self.graph.texts.add_line(&counted(count, "value", "values")));
        let from = match self.graph.kind(source).is_container() {
            true => {
                End::through(source, self.graph.add_node(Some(source), NodeKind::Exit, NodeLabel { text, rows: 0 }))
            }
            false => self.outlet_by_need(source, None),
        };
        let label = text.filter(|_| !self.is_shared_outlet(from)).into();
        self.graph.add_edge(Edge {
            from,
            to: End::free(target),
            flow: Optional::default(),
            label,
            kind: WireKind::Bundle,
        });
        for need in needs.iter().filter(|need| need.to.node != target) {
            self.add_stub_above(need);
        }
        let inner = needs.iter().filter_map(|&need| Some((need.home.filter(|&home| home != source)?, need)));
        for (home, needs) in gathered(inner) {
            let (container, far_end) = (self.graph.parent(home), Some(needs[0].to.node));
            match distinct(&needs)[..] {
                [value] => self.send_away(self.function.ir.value(value), Some(home), far_end),
                ref values => {
                    let stub = self.add_counting_stub(container, values.len(), far_end);
                    let from = self.outlet_by_need(home, None);
                    self.add_plain_edge(from, End::free(stub), WireKind::Bundle);
                }
            }
        }
    }

    fn add_stub_above(&mut self, need: &Need<'a>) {
        let container = self.graph.parent(need.to.node);
        if let [value] = need.values[..] {
            let value = self.function.ir.value(value);
            let stub = self.add_stub(container, value, need.home);
            return self.join(End::numbered(stub, 0), need.to, value);
        }
        let stub = self.add_counting_stub(container, need.values.len(), need.home);
        self.add_plain_edge(End::numbered(stub, 0), need.to, WireKind::Bundle);
    }

    fn add_counting_stub(&mut self, container: Option<NodeId>, count: usize, far_end: Option<NodeId>) -> NodeId {
        let stub = self.graph.add_pill(container, NodeKind::Stub, &counted(count, "value", "values"));
        self.graph.nodes[stub].other_end = far_end.into();
        stub
    }
}
