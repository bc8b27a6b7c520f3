//! The nodes of the groups in an overview.

use std::rc::Rc;

use super::build::{Builder, hue};
use super::walk::Entry;
use crate::analysis::diff::Change;
use crate::analysis::outline::{Group, GroupId, Kind, Part};
use crate::base::{counted, thousands};
use crate::dialects::Trait;
use crate::draw::{Badge, NodeId, NodeKind};
use crate::views::{Control, GroupKey, Subject};

/// A closed group lists the stacks in it that have at least this share of its ops.
const LISTED_STACK_SHARE: usize = 4;

/// A group in its place in the picture.
pub struct Placed {
    pub group: Rc<Group>,
    role: Role,
}

#[derive(Clone, Copy)]
enum Role {
    Alone,
    /// With its index in its stack, and whether it is the one that a rolled-up stack shows.
    Copy(usize, bool),
    /// So many copies before or after the one that is shown, and the nearest of them.
    Others(usize, &'static str, GroupId),
}

impl<'a> Builder<'a> {
    /// What is drawn in a group that is open.
    pub fn entries(&self, group: &Group) -> Vec<Entry<'a>> {
        let ir = self.function.ir;
        let place = |group: &Rc<Group>, role| Entry::Group(Placed { group: Rc::clone(group), role });
        if group.kind != Kind::Stack {
            let entry = |part: &Part| match part {
                Part::Op(id) => Entry::Op(ir.op(*id)),
                Part::Group(group) => place(group, Role::Alone),
            };
            return group.parts(ir).iter().map(entry).collect();
        }
        let copies = Vec::from_iter(group.groups(ir));
        if self.opening.is_unrolled(self.view, group) {
            return copies.iter().zip(0..).map(|(copy, index)| place(copy, Role::Copy(index, false))).collect();
        }
        let shown = self.opening.shown_copy(self.view, group);
        let others = |copies: &[&Rc<Group>], word, nearest: Option<&&Rc<Group>>| {
            let role = Role::Others(copies.len(), word, nearest?.id(ir));
            Some(place(&Group::span(copies.first()?, copies.last()?), role))
        };
        let (earlier, later) = (&copies[..shown], &copies[shown + 1..]);
        let own = Some(place(copies[shown], Role::Copy(shown, true)));
        [others(earlier, "earlier", earlier.last()), own, others(later, "later", later.first())]
            .into_iter()
            .flatten()
            .collect()
    }

    /// The contents of one that is open are left to the caller.
    pub fn group(&mut self, placed: &Placed, container: Option<NodeId>) -> NodeId {
        let (Placed { group, role }, ir) = (placed, self.function.ir);
        let (id, is_open) = match *role {
            Role::Others(.., nearest) => (nearest, false),
            Role::Copy(_, true) => (group.id(ir), true),
            _ => (group.id(ir), self.opening.is_open(self.view, group)),
        };
        let node = match group.first_op(ir).block() {
            Some(block) if is_open && group.kind == Kind::Block => self.block_frame(block, container),
            _ => {
                self.label_group(placed, is_open);
                if is_open { self.add_labelled(container, NodeKind::OpenGroup) } else { self.close(group, container) }
            }
        };
        self.set_subject(node, Subject::Group(id));
        self.graph.set_key(node, &GroupKey::Open.of(ir, id));
        let (copies, category) = (
            if let Role::Others(count, ..) = *role { count } else { group.repeats(ir) },
            self.sample(placed).category(ir),
        );
        self.graph.nodes[node].set_hue(hue(category));
        self.graph.nodes[node].sheets_behind = if is_open { 0 } else { (copies - 1).min(2) as u16 };
        self.group_nodes.extend((!matches!(role, Role::Others(..))).then_some((id, node)));
        node
    }

    pub fn has_effects(&self, placed: &Placed) -> bool {
        let ir = self.function.ir;
        let is_ordered = placed.group.first_op(ir).parent().is_some_and(|parent| !parent.has(Trait::GraphRegion));
        is_ordered && self.sample(placed).has_effects(ir)
    }

    /// The group itself, or one of the copies that it stands for.
    fn sample(&self, placed: &Placed) -> Rc<Group> {
        let nearest = if let Role::Others(.., nearest) = placed.role { Some(nearest) } else { None };
        nearest
            .and_then(|id| self.opening.outlines.find(self.function.ir, id))
            .unwrap_or_else(|| Rc::clone(&placed.group))
    }

    fn label_group(&mut self, Placed { group, role }: &Placed, is_open: bool) {
        let ir = self.function.ir;
        let name = group.name(ir).filter(|_| !matches!(role, Role::Others(..)));
        let title = match *role {
            Role::Others(count, word, _) => counted(count, &format!("{word} copy"), &format!("{word} copies")),
            Role::Copy(index, _) => group.copy_name(ir, index),
            _ => group.title(ir),
        };
        self.labels.start(&title);
        if !is_open {
            if name.is_some() || matches!(role, Role::Copy(..)) {
                self.labels.row("", group.contents(ir));
            }
            self.labels.row("", &group.extent(ir));
        }
        if !is_open && !matches!(role, Role::Others(..)) && group.kind != Kind::Block {
            let one = group.usual_copy(ir).unwrap_or(group);
            let is_listed =
                |it: &&Rc<Group>| it.kind == Kind::Stack && it.op_count() * LISTED_STACK_SHARE >= one.op_count();
            for stack in one.groups(ir).filter(is_listed) {
                self.labels.row("", &format!("with {}", stack.title(ir)));
            }
        }
        if is_open && group.kind == Kind::Stack {
            self.add_stepper(group);
        }
        let mut odd = group.usual_copy(ir).into_iter().flat_map(|_| group.groups(ir).zip(0..)).filter(|it| it.0.is_odd);
        let difference = match (odd.next(), odd.count()) {
            (Some((copy, index)), 0) => format!("{} differs", copy.copy_name(ir, index)),
            (Some(_), more) => format!("{} copies differ", thousands(more + 1)),
            _ if group.is_odd => "differs from the others".into(),
            _ => return,
        };
        self.labels.buttons(&[(Control::Compare, &difference)]);
    }

    fn add_stepper(&mut self, stack: &Group) {
        if self.opening.is_unrolled(self.view, stack) {
            return self.labels.buttons(&[(Control::Unroll, "Roll up")]);
        }
        let [shown, count] = [self.opening.shown_copy(self.view, stack) + 1, stack.repeats(self.function.ir)];
        self.labels.buttons(&[(Control::Previous, "‹"), (Control::Next, "›"), (Control::Unroll, "Unroll")]);
        self.labels.note(&format!("{} of {}", thousands(shown), thousands(count)));
    }

    /// Ends the label that has been started, and lets one node stand for all in a group.
    fn close(&mut self, group: &Rc<Group>, container: Option<NodeId>) -> NodeId {
        let ir = self.function.ir;
        let taken = self.list_arguments(group.intake(ir));
        let changes = self.changes.iter().filter(|(op, _)| group.contains(*op)).map(|&(_, change)| change);
        let kinds = [(Change::Inserted, "inserted"), (Change::Modified, "modified"), (Change::Erased, "erased")];
        let counts = kinds.map(|(kind, word)| (changes.clone().filter(|&change| change == kind).count(), word));
        let counts =
            counts.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!("{} {word}", thousands(*count)));
        let summary = Vec::from_iter(counts).join(", ");
        if !summary.is_empty() {
            self.labels.emphasis(&summary);
        }
        let node = self.add_labelled(container, NodeKind::ClosedGroup);
        self.graph.nodes[node].set_badge(if summary.is_empty() { Badge::None } else { Badge::Changed });
        self.closed.insert(group, node);
        self.bundles.intakes.push((node, group.first_op(ir), taken));
        self.closed_branches
            .extend(group.blocks(ir).filter_map(|block| block.last_op()).map(|last| (last, group.kind)));
        node
    }
}
