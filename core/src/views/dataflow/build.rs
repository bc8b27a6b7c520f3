//! Makes the nodes and containers of a view.

use rustc_hash::{FxHashMap, FxHashSet};

use super::bundles::Bundles;
use super::control::received;
use super::folding::Folding;
use super::labels::Labels;
use crate::analysis::diff::{Change, Diff};
use crate::analysis::outline::{GroupId, GroupMap, Kind, Outlines};
use crate::base::counted;
use crate::dialects::Category;
use crate::draw::{Badge, End, Graph, Hue, NodeId, NodeKind};
use crate::ir::{Block, BlockId, Op, OpMap, OpSet, Value, ValueId};
use crate::views::{Opening, Subject, View, op_key};

/// Of a layer in an overview or a module.
const MAX_BREADTH: i32 = 1300;
/// How many arguments a block's header lists in a row.
const NAMES_IN_ROW: usize = 4;

pub struct Builder<'a> {
    pub graph: Graph,
    pub function: Op<'a>,
    pub diff: Option<&'a Diff>,
    pub labels: Labels<'a>,
    pub view: &'a View,
    pub opening: Opening<'a>,
    pub folding: Folding<'a>,
    pub bundles: Bundles<'a>,
    /// In an overview, for its closed groups to count.
    pub changes: Vec<(Op<'a>, Change)>,
    pub closed: GroupMap<NodeId>,
    pub group_nodes: FxHashMap<GroupId, NodeId>,
    /// The terminators of the blocks in closed groups, each with the kind of its group.
    pub closed_branches: Vec<(Op<'a>, Kind)>,
    /// The blocks whose arguments are listed, with their containers.
    pub listed_blocks: FxHashMap<BlockId, Option<NodeId>>,
    /// By container and by the node that the links through them lead to.
    pub link_ports: FxHashMap<(NodeId, NodeId), NodeId>,
    pub op_nodes: OpMap<NodeId>,
    /// The node of each block argument and undefined value that has one.
    pub inputs: FxHashMap<ValueId, NodeId>,
    /// The ops that have a node of their own.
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
}

/// The box for an operand of the function's terminator.
#[derive(Clone, Copy)]
pub struct Output<'a> {
    pub node: NodeId,
    pub op: Op<'a>,
    pub value: Value<'a>,
}

pub fn hue(category: Category) -> Hue {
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
    pub fn new(
        outlines: &'a Outlines,
        function: Op<'a>,
        view: &'a View,
        shown: Option<&'a OpSet>,
        diff: Option<&'a Diff>,
    ) -> Self {
        let with_ancestors = |shown: &OpSet| {
            let mut all = shown.emptied();
            for op in shown.iter().map(|id| function.ir.op(id)).filter(|&op| function.contains(op)) {
                op.ancestors_and_self().all(|op| all.insert(op.id));
            }
            all
        };
        let opening = Opening::new(outlines, function, view);
        let expected = if opening.is_overview { 0 } else { shown.map_or(function.own_op_count(), OpSet::len) * 5 / 4 };
        let mut graph = Graph::with_capacity(expected);
        graph.max_breadth = (opening.is_overview || function.holds_only_symbols()).then_some(MAX_BREADTH);
        let (inputs, placed, outputs, block_nodes, supplies, exits, joined, sent_away) = Default::default();
        let (bundles, closed, group_nodes, closed_branches, listed_blocks, link_ports) = Default::default();
        Self {
            changes: diff.filter(|_| opening.is_overview).map(|diff| diff.placed_changes(function)).unwrap_or_default(),
            labels: Labels::new(view.options),
            folding: Folding::new(function, view, shown, diff),
            op_nodes: OpMap::empty(function),
            toggled: view.toggled.iter().map(String::as_str).collect(),
            shown: shown.map(with_ancestors),
            graph,
            view,
            opening,
            bundles,
            closed,
            group_nodes,
            closed_branches,
            listed_blocks,
            link_ports,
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
        self.connect_needs();
        self.connect_closed_branches();
        if self.function.holds_symbols() {
            self.connect_references();
        }
        self.add_erased_ops();
    }

    /// The node that an op has, or is hidden in.
    pub fn node_of(&self, op: Op<'_>) -> Option<NodeId> {
        self.op_nodes.get(op).or_else(|| self.closed.get(op))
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
    pub fn add_labelled(&mut self, container: Option<NodeId>, kind: NodeKind) -> NodeId {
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
        self.labels.start(block.title());
        let mut plain = Vec::new();
        for argument in block.arguments().filter(|&argument| !is_used_in(argument, block)) {
            match received(argument) {
                Some(values) => _ = self.labels.row(&argument.name(), &values),
                None => plain.push(argument.title()),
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
    fn hide(&mut self, op: Op<'a>, node: NodeId) -> NodeId {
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
            None => self.opening.starts_open(op),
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
        let is_open = kind == NodeKind::OpenStep;
        let node = match self.wide_intake(op, is_open) {
            Some(intake) => {
                self.labels.start_op(op, is_open, &self.folding);
                if op.is_terminator() {
                    self.labels.row("", &counted(op.operands().len(), "value", "values"));
                }
                let taken = self.list_arguments(&intake);
                let node = self.add_labelled(container, kind);
                self.bundles.wide.insert(node);
                self.bundles.intakes.push((node, op, taken));
                node
            }
            None => {
                let label = self.labels.of_op(op, is_open, &self.folding, &mut self.graph.texts);
                self.graph.add_node(container, kind, label)
            }
        };
        self.stand_for(node, op, self.change(op));
        if let Some(key) = key {
            self.graph.set_key(node, &key);
        }
        self.graph.nodes[node].set_hue(hue(op.facts().category()));
        if !is_open {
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
}
