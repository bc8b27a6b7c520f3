//! Makes the nodes and containers of a view.

use rustc_hash::{FxHashMap, FxHashSet};

use super::control::received;
use super::folding::Folding;
use super::groups::Groups;
use super::labels::Labels;
use crate::analysis::diff::{Change, Diff};
use crate::dialects::{Category, Trait};
use crate::draw::{Badge, End, Graph, Hue, NodeId, NodeKind};
use crate::ir::{Block, BlockId, Op, OpMap, OpSet, Value, ValueId};
use crate::views::view::{is_structure, opens_regions};
use crate::views::{Subject, View, op_key};

/// How many arguments a block's header lists in a row.
const NAMES_IN_ROW: usize = 4;

pub struct Builder<'a> {
    pub graph: Graph,
    pub function: Op<'a>,
    pub diff: Option<&'a Diff>,
    pub labels: Labels<'a>,
    pub folding: Folding,
    pub groups: Groups,
    pub op_nodes: OpMap<NodeId>,
    /// The node of each block argument and undefined value that has one.
    pub inputs: FxHashMap<ValueId, NodeId>,
    /// The ops that have a node of their own or of a closed group, in text order.
    pub placed: Vec<Op<'a>>,
    pub outputs: Vec<Output<'a>>,
    pub block_nodes: FxHashMap<BlockId, NodeId>,
    /// Where a value can be had in a container that does not define it.
    pub supplies: FxHashMap<(Option<NodeId>, ValueId), End>,
    pub exits: FxHashMap<(NodeId, ValueId), NodeId>,
    pub joined: FxHashSet<(End, NodeId)>,
    /// The values that have a stub where they are defined.
    pub sent_away: FxHashSet<ValueId>,
    toggled: FxHashSet<&'a str>,
    shown: Option<OpSet>,
    opens_regions: bool,
}

/// The box for an operand of the function's terminator.
#[derive(Clone, Copy)]
pub struct Output<'a> {
    pub node: NodeId,
    pub op: Op<'a>,
    pub value: Value<'a>,
}

fn hue(category: Category) -> Hue {
    match category {
        Category::Other => Hue::Graphite,
        Category::Layer => Hue::Blue,
        Category::Activation => Hue::Red,
        Category::Pool => Hue::Green,
        Category::Normalization => Hue::Teal,
        Category::Shape => Hue::Brown,
        Category::Tensor => Hue::Purple,
        Category::Data => Hue::Grey,
        Category::Quantization => Hue::Amber,
        Category::Control => Hue::Slate,
        Category::Memory => Hue::Cyan,
    }
}

pub fn is_used_in(value: Value<'_>, block: Block<'_>) -> bool {
    value.users().any(|user| user.ancestors_and_self().any(|op| op.block() == Some(block)))
}

impl<'a> Builder<'a> {
    pub fn new(function: Op<'a>, view: &'a View, shown: Option<&OpSet>, diff: Option<&'a Diff>) -> Self {
        let with_ancestors = |shown: &OpSet| {
            let mut all = shown.emptied();
            for op in shown.iter().map(|id| function.ir.op(id)).filter(|&op| function.contains(op)) {
                op.ancestors_and_self().all(|op| all.insert(op.id));
            }
            all
        };
        let expected = shown.map_or(function.subtree().len(), OpSet::len) * 5 / 4;
        let (inputs, placed, outputs, block_nodes, supplies, exits, joined, sent_away) = Default::default();
        Self {
            graph: Graph::with_capacity(expected),
            groups: Groups::new(function, view.options.other_grouping, shown.is_some()),
            labels: Labels::new(view.options),
            folding: Folding::new(function, view, shown, diff),
            op_nodes: OpMap::empty(function),
            toggled: view.toggled.iter().map(String::as_str).collect(),
            shown: shown.map(with_ancestors),
            opens_regions: opens_regions(function),
            function,
            diff,
            inputs,
            placed,
            outputs,
            block_nodes,
            supplies,
            exits,
            joined,
            sent_away,
        }
    }

    pub fn build(&mut self) {
        self.add_contents();
        self.connect();
        self.add_erased_ops();
    }

    pub fn is_frame(&self, node: Option<NodeId>) -> bool {
        node.is_some_and(|node| self.graph.kind(node) == NodeKind::Frame)
    }

    pub fn set_subject(&mut self, node: NodeId, subject: Subject) {
        subject.give_to(&mut self.graph.nodes[node]);
    }

    /// A node with no rows.
    pub fn add_titled(&mut self, container: Option<NodeId>, kind: NodeKind, title: &str) -> NodeId {
        self.labels.start(title);
        self.add_labelled(container, kind)
    }

    /// A node with the label that has been started.
    fn add_labelled(&mut self, container: Option<NodeId>, kind: NodeKind) -> NodeId {
        let label = self.labels.finish(&mut self.graph.texts);
        self.graph.add_node(container, kind, label)
    }

    fn stand_for(&mut self, node: NodeId, op: Op<'_>, change: Change) {
        self.set_subject(node, Subject::Op(op.id));
        self.graph.nodes[node].set_badge(change.into());
    }

    pub fn is_shown(&self, op: Op<'_>) -> bool {
        self.shown.as_ref().is_none_or(|shown| shown.contains(op.id))
    }

    pub fn is_focused(&self) -> bool {
        self.shown.is_some()
    }

    fn change(&self, op: Op<'_>) -> Change {
        self.diff.map_or(Change::Unchanged, |diff| diff.change(op.id))
    }

    /// Arguments that only other blocks use are listed in the header: their edges are stubs anyway.
    pub fn block_frame(&mut self, block: Block<'a>, container: Option<NodeId>) -> NodeId {
        self.labels.start(if block.label().is_empty() { "entry" } else { block.label() });
        let mut plain = Vec::new();
        for argument in block.arguments().filter(|&argument| !is_used_in(argument, block)) {
            match received(argument) {
                Some(values) => _ = self.labels.row(&argument.name(), &values),
                None => plain.push(argument.name()),
            }
        }
        for names in plain.chunks(NAMES_IN_ROW) {
            self.labels.row("", &names.join(", "));
        }
        let frame = self.add_labelled(container, NodeKind::Frame);
        let change = self.diff.map_or(Change::Unchanged, |diff| diff.block_change(block.id));
        self.stand_for(frame, block.last_op().unwrap_or(block.parent()), change);
        self.block_nodes.insert(block.id, frame);
        frame
    }

    pub fn add_arguments(&mut self, block: Block<'a>, container: Option<NodeId>) {
        let is_top = container.is_none();
        let is_framed = self.is_frame(container);
        for argument in block.arguments() {
            let is_used = argument.users().len() > 0;
            let has_own_box = match () {
                () if is_framed => is_used_in(argument, block),
                // In a grouped view, it gets its box in the container of its first user.
                () if is_top => !(is_used && self.groups.is_on()),
                () => is_used || !block.parent().has(Trait::SharedArguments),
            };
            if has_own_box && (!self.is_focused() || argument.users().any(|user| self.is_shown(user))) {
                self.add_input(argument, container);
            } else if let Some(frame) = container.filter(|_| is_framed) {
                self.inputs.insert(argument.id, frame);
            }
        }
    }

    pub fn add_input(&mut self, value: Value<'a>, container: Option<NodeId>) -> NodeId {
        self.labels.start(&value.name());
        if let Some(values) = received(value) {
            self.labels.row("", values.trim_start());
        }
        let node = self.add_labelled(container, NodeKind::Input);
        self.set_subject(node, Subject::Value(value.id));
        self.inputs.insert(value.id, node);
        node
    }

    /// A box for each value returned, so that they need not all run to one place.
    pub fn outputs(&mut self, op: Op<'a>) -> NodeId {
        let (short, first) = (op.last_word(), self.graph.nodes.next_key());
        for (index, value) in op.operands().enumerate() {
            self.labels.start(&if op.operands().len() == 1 { short.into() } else { format!("{short} {index}") });
            if self.folding.is_folded(value) {
                self.labels.folded("value", value);
            }
            let node = self.add_labelled(None, NodeKind::Output);
            self.stand_for(node, op, self.change(op));
            self.set_subject(node, Subject::Use(op.id, value.id));
            self.outputs.push(Output { node, op, value });
        }
        self.op_nodes.set(op, first);
        first
    }

    /// Lets one node stand for an op and all that is in it.
    pub fn hide(&mut self, op: Op<'a>, node: NodeId) -> NodeId {
        self.op_nodes.set_subtree(op, node);
        self.placed.push(op);
        let has_changes = self.diff.is_some() && op.subtree().any(|nested| self.change(nested) != Change::Unchanged);
        if has_changes && self.graph.nodes[node].badge() == Badge::None {
            self.graph.nodes[node].set_badge(Badge::Changed);
        }
        node
    }

    fn is_open(&self, op: Op<'_>, key: &str) -> bool {
        let by_default = match &self.shown {
            Some(shown) => op.descendants().any(|nested| shown.contains(nested.id)),
            None => self.opens_regions && is_structure(op),
        };
        by_default != self.toggled.contains(key)
    }

    /// The contents of one that is open are left to the caller.
    pub fn op(&mut self, op: Op<'a>, container: Option<NodeId>) -> NodeId {
        let has_content = op.descendants().any(|nested| !nested.is_implicit());
        let key = (has_content && !op.is_scope()).then(|| op_key(op));
        let kind = match &key {
            Some(key) if self.is_open(op, key) => NodeKind::OpenStep,
            Some(_) => NodeKind::ClosedStep,
            None => NodeKind::Step,
        };
        let label = self.labels.of_op(op, kind == NodeKind::OpenStep, &self.folding, &mut self.graph.texts);
        let node = self.graph.add_node(container, kind, label);
        self.stand_for(node, op, self.change(op));
        self.graph.nodes[node].key = key.map(|key| self.graph.texts.add(&key)).into();
        self.graph.nodes[node].set_hue(hue(op.facts().category()));
        if kind != NodeKind::OpenStep {
            return self.hide(op, node);
        }
        self.op_nodes.set(op, node);
        self.placed.push(op);
        // The user who opens a region under a focus wants to see what is in it.
        if let Some(shown) = self.shown.as_mut().filter(|shown| !op.descendants().any(|it| shown.contains(it.id))) {
            shown.extend(op.descendants().map(|nested| nested.id));
        }
        node
    }

    /// The innermost open group of an op, or the closed one that hides it.
    pub fn group_container(&mut self, op: Op<'a>) -> Option<NodeId> {
        let mut container = None;
        for index in self.groups.path(op) {
            let node = self.groups.all[index].node.unwrap_or_else(|| self.add_group(index, container));
            container = Some(node);
            if self.graph.kind(node) == NodeKind::ClosedGroup {
                break;
            }
        }
        container
    }

    fn add_group(&mut self, index: usize, container: Option<NodeId>) -> NodeId {
        let group = &self.groups.all[index];
        let is_open = self.toggled.contains(group.key.as_str());
        self.labels.start(&group.name);
        if !is_open {
            self.labels.row("", &format!("{} ops", group.op_count));
        }
        if group.twins > 1 {
            self.labels.row("", &format!("one of {} alike", group.twins));
        }
        let node = self.add_labelled(container, if is_open { NodeKind::OpenGroup } else { NodeKind::ClosedGroup });
        self.graph.nodes[node].key = self.graph.texts.add(&self.groups.all[index].key).into();
        self.graph.nodes[node].set_hue(hue(Category::Control));
        self.groups.all[index].node = Some(node);
        node
    }
}
