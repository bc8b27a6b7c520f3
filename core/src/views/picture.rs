//! A scene, and what its nodes stand for.

use rustc_hash::FxHashMap;

use crate::analysis::diff::Change;
use crate::analysis::outline::{GroupId, GroupMap};
use crate::base::EntityRef;
use crate::draw::{Badge, FlowId, Node, NodeId, NodeKind, Scene, SubjectId, WireKind};
use crate::ir::{Ir, Op, OpId, OpMap, ValueId};

/// A function, laid out.
pub struct Picture {
    pub scene: Scene,
    /// For each op of the function, the node that shows it or that it is hidden in.
    pub(super) op_nodes: OpMap<NodeId>,
    /// For each block argument and undefined value, its box or the frame that lists it.
    pub(super) inputs: FxHashMap<ValueId, NodeId>,
    /// The boxes of each returned value.
    pub(super) outputs: FxHashMap<ValueId, Vec<NodeId>>,
    /// The nodes of closed groups, whose ops are not in `op_nodes`.
    pub(super) closed: GroupMap<NodeId>,
    /// Without the copies that a rolled-up stack does not show.
    pub(super) group_nodes: FxHashMap<GroupId, NodeId>,
    pub is_overview: bool,
}

/// What a node stands for. The node alone tells, so the page needs no picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Op(OpId),
    Value(ValueId),
    /// One operand of an op.
    Use(OpId, ValueId),
    /// An index into the diff's erased ops.
    Erased(usize),
    Group(GroupId),
}

impl Subject {
    pub fn of(node: &Node) -> Option<Self> {
        match (node.flow.get(), node.subject.get()) {
            (_, Some(id)) if node.level > 0 => {
                Some(Self::Group(GroupId { op: OpId::new(id.index()), level: node.level }))
            }
            (Some(flow), Some(id)) => Some(Self::Use(OpId::new(id.index()), flow.into())),
            (Some(flow), None) => Some(Self::Value(flow.into())),
            (_, Some(id)) if node.kind() == NodeKind::Step && node.badge() == Badge::Removed => {
                Some(Self::Erased(id.index()))
            }
            (_, id) => id.map(|id| Self::Op(OpId::new(id.index()))),
        }
    }

    pub(super) fn give_to(self, node: &mut Node) {
        match self {
            Self::Op(op) => node.subject = SubjectId::new(op.index()).into(),
            Self::Value(value) => node.flow = FlowId::from(value).into(),
            Self::Use(op, value) => {
                Self::Op(op).give_to(node);
                Self::Value(value).give_to(node);
            }
            Self::Group(GroupId { op, level }) => {
                Self::Op(op).give_to(node);
                node.level = level;
            }
            Self::Erased(index) => {
                node.subject = SubjectId::new(index).into();
                node.set_badge(Badge::Removed);
            }
        }
    }
}

impl From<ValueId> for FlowId {
    fn from(value: ValueId) -> Self {
        Self::new(value.index())
    }
}

impl From<FlowId> for ValueId {
    fn from(flow: FlowId) -> Self {
        Self::new(flow.index())
    }
}

impl From<Change> for Badge {
    fn from(change: Change) -> Self {
        match change {
            Change::Unchanged => Self::None,
            Change::Inserted => Self::Added,
            Change::Modified => Self::Changed,
            Change::Erased => Self::Removed,
        }
    }
}

impl Picture {
    /// The node that an op has, or is hidden in. A folded constant has none, unless it is in a closed group.
    pub(super) fn own_node(&self, op: Op<'_>) -> Option<NodeId> {
        self.op_nodes.get(op).or_else(|| self.closed.get(op))
    }

    /// The nodes that stand for an op: its own, or those of its users if it is folded.
    pub fn nodes_of(&self, op: Op<'_>) -> impl Iterator<Item = NodeId> {
        let (own, mut found) = (self.own_node(op), Vec::new());
        let mut folded = Vec::from_iter((own.is_none() && op.is_foldable()).then_some(op));
        while let Some(op) = folded.pop() {
            let mut users = Vec::from_iter(op.users());
            users.dedup();
            for user in users {
                match self.own_node(user) {
                    Some(node) => found.extend((self.scene.nodes[node].kind() != NodeKind::Output).then_some(node)),
                    None => folded.extend(user.is_foldable().then_some(user)),
                }
            }
            found.extend(op.results().filter_map(|value| self.outputs.get(&value.id)).flatten());
        }
        own.into_iter().chain(found)
    }

    /// The node that shows something, or that it is hidden in.
    pub fn node_of(&self, ir: &Ir, subject: Subject) -> Option<NodeId> {
        let stands_for = |&node: &NodeId| Subject::of(&self.scene.nodes[node]) == Some(subject);
        match subject {
            Subject::Op(op) => self.nodes_of(ir.op(op)).next(),
            Subject::Use(op, value) => {
                let output = self.outputs.get(&value).into_iter().flatten().copied().find(stands_for);
                output.or_else(|| self.node_of(ir, Subject::Op(op)))
            }
            Subject::Value(value) => match ir.value(value).defining_op() {
                Some(op) => self.nodes_of(op).next(),
                // An overview may only list an argument, in the boxes that take it.
                None => self.inputs.get(&value).copied().or_else(|| {
                    ir.value(value).users().filter(|_| self.is_overview).find_map(|user| self.own_node(user))
                }),
            },
            Subject::Group(id) => self.group_nodes.get(&id).copied().or_else(|| self.own_node(ir.op(id.op))),
            Subject::Erased(_) => self.scene.nodes.keys().find(stands_for),
        }
    }

    /// The kind of the node that an op has, or is hidden in. A folded constant has none.
    pub fn kind_of(&self, op: Op<'_>) -> Option<NodeKind> {
        Some(self.scene.nodes[self.own_node(op)?].kind())
    }

    /// The closed op that hides an op, or else that op itself.
    pub fn shown_as<'a>(&self, op: Op<'a>) -> Op<'a> {
        let node = self.op_nodes.get(op).map(|node| &self.scene.nodes[node]);
        match node.filter(|node| node.kind() == NodeKind::ClosedStep).and_then(Subject::of) {
            Some(Subject::Op(outer)) => op.ir.op(outer),
            _ => op,
        }
    }

    /// What the edges of erased ops lead to from a node, or else where they come from.
    pub fn erased_neighbours(&self, node: NodeId, is_downstream: bool) -> impl Iterator<Item = Subject> {
        let removed = self.scene.wires.iter().filter(|wire| wire.kind() == WireKind::Removed);
        let ends = removed.map(move |wire| if is_downstream { (wire.from, wire.to) } else { (wire.to, wire.from) });
        ends.filter(move |&(near, _)| near == node).filter_map(|(_, far)| Subject::of(&self.scene.nodes[far]))
    }

    /// What the edges of a node lead to, or else where they come from. They are followed through ports, and an
    /// open group leads into itself.
    pub fn neighbours(&self, node: NodeId, is_downstream: bool) -> Vec<Subject> {
        let nodes = &self.scene.nodes;
        let inner = nodes.values().filter(|inner| is_downstream && inner.parent.get() == Some(node));
        let is_whole = |subject: &Subject| !matches!(subject, Subject::Group(id) if !self.group_nodes.contains_key(id));
        if let Some(first) = inner.filter_map(Subject::of).find(is_whole) {
            return vec![first];
        }
        let ends = self.scene.wires.iter().map(|it| if is_downstream { (it.from, it.to) } else { (it.to, it.from) });
        let far = |node: NodeId| ends.clone().filter(move |&(near, _)| near == node).map(|(_, far)| far);
        let (mut todo, mut found) = (Vec::from_iter(far(node)), Vec::new());
        while let Some(next) = todo.pop() {
            match nodes[next].parent.get().filter(|_| nodes[next].kind().is_port()) {
                Some(container) => todo.extend(far(container)),
                None => found.extend(Subject::of(&nodes[nodes[next].other_end.get().unwrap_or(next)])),
            }
        }
        found
    }

    /// The key of the closed region or group that hides an op, if one does.
    pub fn hider(&self, op: Op<'_>) -> Option<&str> {
        let node = &self.scene.nodes[self.nodes_of(op).next()?];
        let is_hidden = match (node.kind(), Subject::of(node)) {
            (NodeKind::ClosedStep, Some(Subject::Op(outer))) => op.ir.op(outer).contains(op),
            (kind, _) => kind == NodeKind::ClosedGroup,
        };
        is_hidden.then(|| self.scene.texts.get(node.key.get()))
    }

    /// All that has an outline: ops, groups, blocks, inputs and outputs.
    pub fn box_count(&self) -> usize {
        self.scene.nodes.values().filter(|node| !node.kind().is_port() && !node.kind().is_pill()).count()
    }

    pub fn op_node_count(&self) -> usize {
        self.scene.nodes.values().filter(|node| node.kind().is_step() || node.kind() == NodeKind::ClosedGroup).count()
    }
}
