//! Where the arrow keys lead. They follow a value: having come to a yield or a call by one operand, they go on with
//! what becomes of that operand.

use rustc_hash::FxHashSet;

use super::{Direction, Target, select};
use crate::base::Sort;
use crate::draw::NodeKind;
use crate::ir::{Handover, Ir, Op, Value};
use crate::views::{Picture, Subject};

/// The last move along the flow.
#[derive(Default)]
pub struct Walk {
    came_from: Option<Target>,
    /// All that it could have led to, across the flow from first to last.
    choices: Vec<Target>,
}

/// What a walk goes by.
pub struct Map<'a> {
    pub ir: &'a Ir,
    pub picture: &'a Picture,
    /// The call by which the function was entered, and by which it is left.
    pub call: Option<Op<'a>>,
}

impl Walk {
    pub fn next(&mut self, from: Target, direction: Direction, map: &Map<'_>) -> Option<Target> {
        let place = self.choices.iter().position(|&choice| choice == from);
        let is_downstream = match direction {
            Direction::Previous => return self.choices.get(place?.checked_sub(1)?).copied(),
            Direction::Next => return self.choices.get(place? + 1).copied(),
            _ => direction == Direction::Downstream,
        };
        let node_of = |target| select::node(map.picture, map.ir, target);
        let mut choices = match (from, node_of(from)) {
            (Target::Group(_), Some(node)) => {
                map.picture.neighbours(node, is_downstream).into_iter().map(Target::from).collect()
            }
            _ if is_downstream => map.downstream(from),
            _ => map.upstream(from),
        };
        // A closed group is one stop.
        for choice in &mut choices {
            let node = node_of(*choice).map(|node| &map.picture.scene.nodes[node]);
            let group = node.filter(|node| node.kind() == NodeKind::ClosedGroup).and_then(Subject::of);
            *choice = group.filter(|_| !matches!(from, Target::Group(_))).map_or(*choice, Target::from);
        }
        let erased = node_of(from).into_iter().flat_map(|node| map.picture.erased_neighbours(node, is_downstream));
        choices.extend(erased.map(Target::from));

        let scene = &map.picture.scene;
        let centre = |target| node_of(target).map(|node| scene.nodes[node].rect.centre());
        choices.order_by(|&choice| {
            (centre(choice).map(|at| if scene.is_horizontal() { at.y } else { at.x }), choice.op())
        });
        choices.dedup();
        let came_from = self.came_from.filter(|_| place.is_some());
        let effort = |&choice: &Target| {
            let is_way_back =
                came_from.is_some_and(|last| last == choice || (last.op().is_some() && last.op() == choice.op()));
            let distance = centre(from).zip(centre(choice)).map_or(u32::MAX, |(a, b)| a.steps_to(b));
            // A yield leads out of its loop rather than round it.
            (!is_way_back, matches!((from, choice), (Target::Use(..), Target::Value(_))), distance)
        };
        let next = choices.iter().copied().min_by_key(effort)?;
        *self = Self { came_from: Some(from), choices };
        Some(next)
    }
}

impl<'a> Map<'a> {
    fn is_open(&self, op: Op<'_>) -> bool {
        self.picture.kind_of(op) == Some(NodeKind::OpenStep)
    }

    fn has_box(&self, argument: Value<'_>) -> bool {
        select::node(self.picture, self.ir, Target::Value(argument.id)).is_some()
    }

    fn downstream(&self, from: Target) -> Vec<Target> {
        let (op, operand) = match from {
            Target::Value(value) => return self.uses(self.ir.value(value)),
            Target::Op(op) => (self.ir.op(op), None),
            Target::Use(op, value) => (self.ir.op(op), Some(self.ir.value(value))),
            Target::Function(op) => {
                return self.ir.op(op).entry_arguments().map(|it| Target::Value(it.id)).collect();
            }
            _ => return Vec::new(),
        };
        let followed = Vec::from_iter(operand.into_iter().flat_map(|value| self.passed_on(op, value)));
        if !followed.is_empty() {
            return followed;
        }
        let mut seen = FxHashSet::default();
        let handed = op
            .operands()
            .filter(|value| op.is_terminator() && operand.is_none() && seen.insert(value.id))
            .flat_map(|value| self.passed_on(op, value));
        let next_blocks =
            op.successors().filter_map(|block| block.ops().find(|&op| self.picture.kind_of(op).is_some()));
        op.results()
            .flat_map(|value| self.uses(value))
            .chain(handed)
            .chain(next_blocks.map(|op| Target::Op(op.id)))
            .collect()
    }

    /// Where an operand goes on from an op. What is closed is passed by, and so is a function that the op calls.
    fn passed_on(&self, op: Op<'a>, operand: Value<'a>) -> Vec<Target> {
        let handovers = op.handovers_of(operand, self.call).into_iter().filter(|it| it.call != Some(op));
        let stops = |Handover { to, .. }: Handover<'a>| match to.defining_op() {
            Some(_) => self.uses(to),
            None if self.has_box(to) || op.successors().next().is_some() => vec![Target::Value(to.id)],
            None => Vec::new(),
        };
        handovers.flat_map(stops).collect()
    }

    fn uses(&self, value: Value<'a>) -> Vec<Target> {
        let mut users = Vec::from_iter(value.users());
        users.dedup();
        let stops = |user: Op<'a>| {
            let entering =
                self.is_open(user).then(|| user.handovers_of(value, None)).into_iter().flatten().map(|it| it.to);
            let arguments = entering.filter(|&to| to.defining_op().is_none() && self.has_box(to));
            match (Vec::from_iter(arguments.map(|to| Target::Value(to.id))), self.picture.shown_as(user)) {
                (arguments, _) if !arguments.is_empty() => arguments,
                (_, shown) if shown == user => vec![Target::Use(user.id, value.id)],
                (_, shown) => vec![Target::Op(shown.id)],
            }
        };
        users.into_iter().flat_map(stops).collect()
    }

    fn upstream(&self, from: Target) -> Vec<Target> {
        let op = match from {
            Target::Value(value) => return self.feeders(self.ir.value(value)),
            Target::Op(op) | Target::Use(op, _) => self.ir.op(op),
            _ => return Vec::new(),
        };
        if let Target::Use(_, value) = from
            && (op.is_terminator() || !op.handovers_of(self.ir.value(value), self.call).is_empty())
            && let followed @ [_, ..] = &self.sources(self.ir.value(value))[..]
        {
            return followed.to_vec();
        }
        let captured = (!self.is_open(op)).then(|| op.captures()).into_iter().flatten();
        let sources = Vec::from_iter(op.operands().chain(captured).flat_map(|value| self.sources(value)));
        let Some(block) = op.block().filter(|_| sources.is_empty()) else { return sources };
        let branches = block.region().blocks().filter_map(|other| other.last_op());
        branches.filter(|last| last.successors().any(|to| to == block)).map(|last| Target::Op(last.id)).collect()
    }

    /// Where a value comes from. A constant that is folded into its user is no stop.
    fn sources(&self, value: Value<'a>) -> Vec<Target> {
        let Some(op) = value.defining_op() else { return vec![Target::Value(value.id)] };
        if op.is_foldable() && self.picture.kind_of(op).is_none() {
            return Vec::new();
        }
        let givers = value.local_givers().filter(|giver| (giver.op != op) == self.is_open(op));
        match Vec::from_iter(givers.map(|giver| Target::Use(giver.op.id, giver.from.id))) {
            givers if givers.is_empty() => vec![Target::Op(op.id)],
            givers => givers,
        }
    }

    fn feeders(&self, value: Value<'a>) -> Vec<Target> {
        let Some(block) = value.defining_block() else {
            return if value.defining_op().is_some() { self.sources(value) } else { Vec::new() };
        };
        let stops = |giver: Handover<'a>| match giver.op == block.parent() {
            true => self.sources(giver.from),
            false => vec![Target::Use(giver.op.id, giver.from.id)],
        };
        match Vec::from_iter(value.givers(self.call).into_iter().flat_map(stops)) {
            stops if stops.is_empty() && !block.parent().is_scope() => vec![Target::Op(block.parent().id)],
            stops => stops,
        }
    }
}
