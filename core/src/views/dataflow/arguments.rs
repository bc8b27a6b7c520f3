//! Where the arguments of blocks are shown. In an overview, a block with many has no row of boxes: a closed group lists
//! those that it takes, and an op in sight gets a box for each of its own.

use super::build::{Builder, is_used_in};
use super::control::received;
use crate::analysis::outline::Intake;
use crate::base::counted;
use crate::dialects::Trait;
use crate::draw::{NodeId, NodeKind};
use crate::ir::{Block, Value, ValueId};
use crate::views::Subject;

/// In an overview, a function or a region with more arguments than this has them listed.
const MAX_BOXED_IN_FUNCTION: usize = 2;
const MAX_BOXED_IN_REGION: usize = super::bundles::MAX_NARROW;
/// More than this are counted.
const MAX_NAMED: usize = 3;
const MAX_BYTES_IN_ROW: usize = 32;

impl<'a> Builder<'a> {
    pub fn add_arguments(&mut self, block: Block<'a>, container: Option<NodeId>) {
        let (is_top, is_framed) = (container.is_none(), self.is_frame(container));
        let most = if is_top { MAX_BOXED_IN_FUNCTION } else { MAX_BOXED_IN_REGION };
        if self.opening.is_overview && !is_framed && block.arguments().len() > most {
            self.listed_blocks.insert(block.id, container);
            return self.add_unused_arguments(block, container);
        }
        for argument in block.arguments() {
            let has_own_box = match is_framed {
                true => is_used_in(argument, block),
                false => is_top || argument.users().len() > 0 || !block.parent().has(Trait::SharedArguments),
            };
            if has_own_box && (!self.is_focused() || argument.users().any(|user| self.is_shown(user))) {
                self.add_input(argument, container);
            } else if let Some(frame) = container.filter(|_| is_framed) {
                self.inputs.insert(argument.id, frame);
            }
        }
    }

    fn add_unused_arguments(&mut self, block: Block<'a>, container: Option<NodeId>) {
        let unused = Vec::from_iter(block.arguments().filter(|argument| argument.users().len() == 0));
        if unused.len() <= MAX_NAMED {
            for argument in unused {
                self.add_input(argument, container);
            }
            return;
        }
        let node = self.add_titled(container, NodeKind::Input, &counted(unused.len(), "", "unused arguments"));
        self.set_subject(node, Subject::Value(unused[0].id));
        self.inputs.extend(unused.iter().map(|argument| (argument.id, node)));
    }

    pub fn add_input(&mut self, value: Value<'a>, container: Option<NodeId>) -> NodeId {
        self.labels.start(&value.title());
        if let Some(values) = received(value) {
            self.labels.row("", values.trim_start());
        }
        let node = self.add_labelled(container, NodeKind::Input);
        self.set_subject(node, Subject::Value(value.id));
        self.inputs.insert(value.id, node);
        node
    }

    /// For an argument that is listed, the container of its block.
    pub fn listing_container(&self, value: Value<'_>) -> Option<Option<NodeId>> {
        self.listed_blocks.get(&value.defining_block()?.id).copied()
    }

    /// Adds rows for the values that are listed, and returns what needs edges.
    pub fn list_arguments(&mut self, intake: &Intake) -> Intake {
        let ir = self.function.ir;
        let is_listed = |&id: &ValueId| self.listing_container(ir.value(id)).is_some();
        let drawn = intake.others.iter().filter(|&&id| !self.folding.is_folded(ir.value(id)));
        let (mut listed, mut others): (Vec<_>, Vec<_>) = drawn.copied().partition(is_listed);
        let like_first = if intake.arguments.first().is_some_and(is_listed) { &mut listed } else { &mut others };
        like_first.extend(&intake.arguments);
        if listed.len() > MAX_NAMED {
            self.labels.row("", &format!("takes {}", counted(listed.len(), "", "arguments")));
        } else {
            let names = Vec::from_iter(listed.into_iter().map(|id| ir.value(id).title()));
            let fit_together = names.iter().map(|name| name.len() + 2).sum::<usize>() <= MAX_BYTES_IN_ROW;
            for names in names.chunks(if fit_together { MAX_NAMED } else { 1 }) {
                self.labels.row("", &format!("takes {}", names.join(", ")));
            }
        }
        Intake { of_steps: intake.of_steps.clone(), others, arguments: Vec::new() }
    }
}
