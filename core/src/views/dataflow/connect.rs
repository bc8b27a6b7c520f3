//! Makes the edges of a view, with ports where they cross a container's border.

use rustc_hash::FxHashSet;

use super::build::{Builder, Output};
use crate::draw::{Edge, End, FlowId, NodeId, NodeKind, NodeLabel, Optional, WireKind};
use crate::ir::{Op, Value};
use crate::views::Subject;

/// A value from further out is named by a stub. Else each value would cost a port and an edge at every level.
const MAX_BORDERS_CROSSED: usize = 16;

impl<'a> Builder<'a> {
    pub fn connect(&mut self) {
        for op in std::mem::take(&mut self.placed) {
            let Some(node) = self.op_nodes.get(op) else { continue };
            let is_narrow = !self.bundles.wide.contains(&node);
            if is_narrow && self.graph.kind(node) == NodeKind::OpenStep {
                self.feed_open_op(op, node);
            } else if is_narrow {
                self.feed_operands(op, node);
                if op.subtree().len() > 1 && !op.is_scope() {
                    for value in op.captures() {
                        self.feed(value, End::free(node), op);
                    }
                }
            }
            if self.graph.parent(node).is_some() && op.is_terminator() {
                self.connect_branches(op);
                self.connect_handovers(op, node);
            }
            if self.opening.is_overview && op.is_foldable() {
                self.feed_closed_users(op);
            }
            if self.is_focused() {
                self.add_hidden_users(op, node);
            }
        }
        for Output { node, value, op } in self.outputs.clone() {
            self.feed(value, End::free(node), op);
        }
    }

    /// What a closed group takes leaves out constants, as they are seldom drawn.
    fn feed_closed_users(&mut self, constant: Op<'a>) {
        let mut fed = FxHashSet::default();
        for (value, user) in constant.results().flat_map(|value| value.users().map(move |user| (value, user))) {
            let is_in_same_block = user.ancestors_and_self().any(|op| op.block() == constant.block());
            if let Some(node) = self.closed.get(user).filter(|&node| is_in_same_block && fed.insert(node)) {
                self.note_need(value, End::free(node), user);
            }
        }
    }

    pub fn join(&mut self, from: End, to: End, value: Value<'a>) {
        let (source, target) = (self.graph.kind(from.node), self.graph.kind(to.node));
        // A node that stands for many ops would get the same edge many times.
        if target == NodeKind::ClosedStep && (!self.joined.insert((from, to.node)) || from.node == to.node) {
            return;
        }
        let is_labelled = !matches!(source, NodeKind::Entry | NodeKind::Stub)
            && target != NodeKind::Exit
            && !self.is_shared_outlet(from);
        let label = is_labelled.then(|| self.labels.of_edge(value, &mut self.graph.texts)).flatten().into();
        self.graph.add_edge(Edge { from, to, flow: FlowId::from(value.id).into(), label, kind: WireKind::Data });
    }

    fn feed(&mut self, value: Value<'a>, to: End, user: Op<'a>) {
        match () {
            () if self.folding.is_folded(value) => {}
            () if self.opening.is_overview => self.note_need(value, to, user),
            () => self.lead(value, to, user),
        }
    }

    /// Draws a value all the way to one of its users.
    pub fn lead(&mut self, value: Value<'a>, to: End, user: Op<'a>) {
        let from = self.supply(value, self.graph.parent(to.node), user);
        self.join(from, to, value);
    }

    /// The node that defines a value, or in which that is hidden. An argument that is listed has none.
    pub fn home(&self, value: Value<'_>) -> Option<NodeId> {
        match value.defining_op() {
            Some(op) => self.node_of(op),
            None if self.listing_container(value).is_some() => None,
            None => {
                self.inputs.get(&value.id).copied().or_else(|| self.closed.get(value.defining_block()?.ops().next()?))
            }
        }
    }

    /// They arrive in their order. What a terminator hands on runs straight through it.
    fn feed_operands(&mut self, op: Op<'a>, node: NodeId) {
        let relayed = self.relayed_count(op, node);
        for (index, value) in op.operands().enumerate() {
            let to = if relayed > 0 { End::above(node, index) } else { End::numbered(node, index) };
            self.feed(value, to, op);
        }
    }

    /// How many of its last operands the node of a terminator leads on, to results or to the next pass of a loop.
    fn relayed_count(&self, op: Op<'a>, node: NodeId) -> usize {
        let container = self.graph.parent(node);
        let is_plain = self.graph.kind(node) == NodeKind::Step && !self.is_bundling(node);
        if container.is_none() || !is_plain || self.is_frame(container) {
            return 0;
        }
        op.yielded_results().count().max(op.carried_values().count()).min(op.operands().len())
    }

    /// The box of an argument, if it has one of its own.
    fn input_box(&self, argument: Value<'a>) -> Option<NodeId> {
        self.inputs.get(&argument.id).copied().filter(|&input| self.graph.kind(input) == NodeKind::Input)
    }

    /// An operand that a block argument takes runs on to that argument.
    fn feed_open_op(&mut self, op: Op<'a>, node: NodeId) {
        let mut is_wired = vec![false; op.operands().len()];
        for argument in op.blocks().flat_map(|block| block.arguments()) {
            if let Some(index) = argument.initial_operand()
                && let Some(value) = op.operand(index)
                && let Some(input) = self.input_box(argument).filter(|&input| !self.is_frame(self.graph.parent(input)))
            {
                is_wired[index] = true;
                self.feed(value, End::free(input), op);
            }
        }
        for (index, value) in op.operands().enumerate().filter(|&(index, _)| !is_wired[index]) {
            self.feed(value, End::numbered(node, index), op);
        }
    }

    /// Where `value` can be had in `container`.
    fn supply(&mut self, value: Value<'a>, container: Option<NodeId>, user: Op<'a>) -> End {
        let graph = &self.graph;
        let home = self.home(value);
        if let Some(home) = home.filter(|&home| graph.parent(home) == container && !self.is_frame(Some(home))) {
            return self.outlet(value, home);
        }
        if let Some(&end) = self.supplies.get(&(container, value.id)) {
            return end;
        }
        let holder = graph.outwards(home).find(|&node| graph.parent(node) == container);
        let is_far =
            graph.outwards(container).nth(graph.outwards(home).skip(1).count() + MAX_BORDERS_CROSSED).is_some();
        let is_group = |node| graph.kind(node) == NodeKind::OpenGroup;
        let left_out = value.defining_op().filter(|&op| self.function.contains(op));
        let end = match (home, holder, left_out, container) {
            (Some(home), Some(holder), ..) if is_group(holder) => self.lift(value, home, holder),
            (None, _, Some(source), _) => {
                End::numbered(self.add_more(container, &format!("+ {}", source.last_word()), user), 0)
            }
            (None, ..) if container.is_none_or(is_group) || self.listing_container(value) == Some(container) => {
                End::numbered(self.add_input(value, container), 0)
            }
            (_, None, _, Some(inner)) if !is_far && !self.is_frame(container) => {
                let entry = self.graph.add_node(container, NodeKind::Entry, NodeLabel::default());
                self.set_subject(entry, Subject::Value(value.id));
                let from = self.supply(value, self.graph.parent(inner), user);
                self.join(from, End::through(inner, entry), value);
                End::numbered(entry, 0)
            }
            // Data edges between blocks would bury the branches.
            _ => {
                let is_box = |&home: &NodeId| !matches!(self.graph.kind(home), NodeKind::Frame | NodeKind::ClosedGroup);
                self.send_away(value, home.filter(is_box), self.node_of(user));
                End::numbered(self.add_stub(container, value, home), 0)
            }
        };
        self.supplies.insert((container, value.id), end);
        end
    }

    /// Puts a stub below a value that is used far off, where it would otherwise look unused.
    pub fn send_away(&mut self, value: Value<'a>, home: Option<NodeId>, user: Option<NodeId>) {
        if let Some(home) = home.filter(|_| self.sent_away.insert(value.id)) {
            let stub = self.add_stub(self.graph.parent(home), value, user);
            let from = self.outlet(value, home);
            self.join(from, End::free(stub), value);
        }
    }

    /// Where a value leaves the node that defines it.
    fn outlet(&mut self, value: Value<'a>, home: NodeId) -> End {
        match self.graph.kind(home) {
            _ if self.is_bundling(home) => self.outlet_by_need(home, Some(value.id)),
            NodeKind::OpenStep => End::through(home, self.exit(value, home).0),
            NodeKind::Step | NodeKind::ClosedStep => End::numbered(home, value.index()),
            _ => End::numbered(home, 0),
        }
    }

    /// Also tells whether the exit is new.
    fn exit(&mut self, value: Value<'a>, container: NodeId) -> (NodeId, bool) {
        if let Some(&exit) = self.exits.get(&(container, value.id)) {
            return (exit, false);
        }
        let text = self.labels.of_edge(value, &mut self.graph.texts);
        let exit = self.graph.add_node(Some(container), NodeKind::Exit, NodeLabel { text, rows: 0 });
        self.set_subject(exit, Subject::Value(value.id));
        self.exits.insert((container, value.id), exit);
        (exit, true)
    }

    /// Leads a value from its node out through each container up to `holder`.
    fn lift(&mut self, value: Value<'a>, home: NodeId, holder: NodeId) -> End {
        let mut end = self.outlet(value, home);
        while let Some(container) = self.graph.parent(end.node).filter(|_| end.node != holder) {
            let (exit, is_new) = self.exit(value, container);
            if is_new {
                self.join(end, End::free(exit), value);
            }
            end = End::through(container, exit);
        }
        end
    }

    /// Leads each operand of a terminator on to the result that it becomes. On its way it passes a stub that names the
    /// argument of the loop that takes it.
    fn connect_handovers(&mut self, op: Op<'a>, node: NodeId) {
        let (count, owner) = (self.relayed_count(op, node), op.parent().and_then(|parent| self.op_nodes.get(parent)));
        let Some(owner) = owner.filter(|_| count > 0) else { return };
        let mut ends = Vec::from_iter((0..op.operands().len()).map(|index| End::numbered(node, index)));
        let mut arguments = vec![None; ends.len()];
        for (value, argument) in op.carried_values() {
            let Some(input) = self.input_box(argument) else { continue };
            let from_end = argument.defining_block().map_or(0, |block| block.arguments().len()) - argument.index();
            arguments[ends.len() - from_end] = Some((argument, input));
            // Nothing else would lead into this argument.
            if argument.initial_operand().is_none() {
                let stub = self.add_stub(self.graph.parent(input), value, Some(node));
                self.join(End::numbered(stub, 0), End::free(input), value);
            }
        }
        for (end, taker) in ends.iter_mut().zip(arguments) {
            let Some((argument, input)) = taker else { continue };
            let stub = self.add_stub(self.graph.parent(node), argument, Some(input));
            let (flow, label) = (FlowId::from(argument.id).into(), Optional::default());
            self.graph.add_edge(Edge { from: *end, to: End::free(stub), flow, label, kind: WireKind::Data });
            *end = End::numbered(stub, 0);
        }
        let first_yielded = ends.len() - op.yielded_results().count();
        for (mut end, (_, result)) in ends.into_iter().skip(first_yielded).zip(op.yielded_results()) {
            while let Some(container) = self.graph.parent(end.node).filter(|_| end.node != owner) {
                let exit = self.exit(result, container).0;
                self.join(end, End::free(exit), result);
                end = End::through(container, exit);
            }
        }
    }

    pub fn add_stub(&mut self, container: Option<NodeId>, value: Value<'a>, other_end: Option<NodeId>) -> NodeId {
        let stub = self.graph.add_pill(container, NodeKind::Stub, &value.title());
        self.set_subject(stub, Subject::Value(value.id));
        self.graph.nodes[stub].other_end = other_end.into();
        stub
    }

    /// A pill that stands for neighbours of `op`.
    fn add_more(&mut self, container: Option<NodeId>, text: &str, op: Op<'a>) -> NodeId {
        let more = self.graph.add_pill(container, NodeKind::More, text);
        self.set_subject(more, Subject::Op(op.id));
        more
    }

    fn add_hidden_users(&mut self, op: Op<'a>, node: NodeId) {
        for value in op.results() {
            if let count @ 1.. = value.users().filter(|&user| self.op_nodes.get(user).is_none()).count() {
                let text = format!("+ {count} user{}", if count == 1 { "" } else { "s" });
                let more = self.add_more(self.graph.parent(node), &text, op);
                let from = self.outlet(value, node);
                self.join(from, End::free(more), value);
            }
        }
    }
}
