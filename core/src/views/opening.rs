//! Which regions and groups of a function are open, and how a view is changed to open them.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::keys::{GroupKey, op_key};
use super::view::{Detail, Focus, View};
use crate::analysis::outline::{Group, Item, Kind, Outlines};
use crate::dialects::Category;
use crate::ir::{Ir, Op, OpId};

/// Without an overview, the loops and branches of a function with no more ops than this start open.
const MAX_OPS_WITH_OPEN_REGIONS: usize = 1500;
/// An overview opens its loops, and what is most of its function, while it has no more boxes than this.
const MAX_FIRST_BOXES: usize = 38;

/// What can be done to a group. Its number is that of its button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Control {
    Toggle,
    Previous,
    Next,
    /// Shows all copies of a stack, or again one.
    Unroll,
    /// Shows how an odd copy differs; for a stack, the next odd one.
    Compare,
}

impl Control {
    pub fn of_button(number: u8) -> Option<Self> {
        [Self::Toggle, Self::Previous, Self::Next, Self::Unroll, Self::Compare].get(usize::from(number)).copied()
    }
}

/// What is open in a function before the user has changed anything.
pub struct Opening<'a> {
    pub outlines: &'a Outlines,
    function: Op<'a>,
    pub is_overview: bool,
    groups: FxHashSet<String>,
    ops: FxHashSet<OpId>,
}

/// The small body of a reduction or an elementwise op reads better as one node.
fn is_structure(op: Op<'_>) -> bool {
    op.facts().category() == Category::Control || (op.subtree().len() > 12 && op.facts().category() != Category::Layer)
}

impl<'a> Opening<'a> {
    pub fn new(outlines: &'a Outlines, function: Op<'a>, view: &View) -> Self {
        let is_overview = view.focus == Focus::Everything && view.detail.of(function) == Detail::Overview;
        let mut opening = Self { outlines, function, is_overview, groups: Default::default(), ops: Default::default() };
        if is_overview {
            opening.fill_first_screen();
        }
        opening
    }

    fn ir(&self) -> &'a Ir {
        self.function.ir
    }

    fn fill_first_screen(&mut self) {
        let (ir, outlines, top) = (self.ir(), self.outlines, Item::Op(self.function));
        let (mut boxes, mut items, mut next) = (top.box_count(outlines, ir), top.children(outlines, ir, false), 0);
        while let Some(item) = items.get(next).cloned() {
            next += 1;
            let is_wanted = match &item {
                Item::Group(group) => group.kind == Kind::Loop || (group.kind != Kind::Stack && group.is_dominant(ir)),
                Item::Op(op) => 3 * op.written_op_count() >= 2 * self.function.written_op_count(),
            };
            if !is_wanted || boxes + item.box_count(outlines, ir) > MAX_FIRST_BOXES {
                continue;
            }
            boxes += item.box_count(outlines, ir);
            items.extend(item.children(outlines, ir, false));
            match item {
                Item::Group(group) => self.groups.insert(self.key(&group)),
                Item::Op(op) => self.ops.insert(op.id),
            };
        }
    }

    pub fn key(&self, group: &Group) -> String {
        GroupKey::Open.of(self.ir(), group.id(self.ir()))
    }

    fn unrolled_key(&self, stack: &Group) -> String {
        GroupKey::Unrolled.of(self.ir(), stack.id(self.ir()))
    }

    /// In a view with no focus.
    pub fn starts_open(&self, op: Op<'_>) -> bool {
        match self.is_overview {
            true => self.ops.contains(&op.id),
            false => is_structure(op) && self.function.own_op_count() <= MAX_OPS_WITH_OPEN_REGIONS,
        }
    }

    /// A stack that is rolled up pays no heed to this for its copies.
    pub fn is_open(&self, view: &View, group: &Group) -> bool {
        let key = self.key(group);
        self.groups.contains(&key) != view.toggled.contains(&key)
    }

    pub fn is_unrolled(&self, view: &View, stack: &Group) -> bool {
        view.toggled.contains(&self.unrolled_key(stack))
    }

    /// The indices of the copies of a stack that have been opened, in the order in which they were.
    fn opened_copies(&self, view: &View, stack: &Group) -> Vec<usize> {
        let ids = view.toggled.iter().filter_map(|key| GroupKey::Open.find(self.ir(), key));
        let own = ids.filter(|id| id.level == stack.level + 1 && stack.contains(self.ir().op(id.op)));
        own.filter_map(|id| stack.groups(self.ir()).position(|copy| copy.id(self.ir()) == id)).collect()
    }

    /// The index of the copy that a stack shows while it is rolled up.
    pub fn shown_copy(&self, view: &View, stack: &Group) -> usize {
        self.opened_copies(view, stack).pop().unwrap_or(0)
    }

    pub fn set_open(&self, view: &mut View, group: &Group, is_open: bool) {
        if self.is_open(view, group) != is_open {
            view.toggle(&self.key(group));
        }
    }

    pub fn set_region_open(&self, view: &mut View, op: Op<'_>, is_open: bool) {
        let key = op_key(op);
        if (self.starts_open(op) != view.toggled.contains(&key)) != is_open {
            view.toggle(&key);
        }
    }

    pub fn set_unrolled(&self, view: &mut View, stack: &Group, is_unrolled: bool) {
        if self.is_unrolled(view, stack) != is_unrolled {
            view.toggle(&self.unrolled_key(stack));
        }
    }

    /// Opens a stack at one of its copies.
    pub fn show_copy(&self, view: &mut View, stack: &Group, copy: &Group) {
        if !self.is_unrolled(view, stack) {
            for index in self.opened_copies(view, stack) {
                stack.groups(self.ir()).nth(index).inspect(|other| self.set_open(view, other, false));
            }
        }
        self.set_open(view, stack, true);
        self.set_open(view, copy, true);
    }

    /// Opens each of some groups, of which each is in the one before it.
    pub fn open_path(&self, view: &mut View, path: &[Rc<Group>]) {
        for [outer, group] in path.array_windows() {
            match outer.kind {
                Kind::Stack => self.show_copy(view, outer, group),
                _ => self.set_open(view, group, true),
            }
        }
    }

    /// Opens all regions and groups around an op, in a view with no focus.
    pub fn open_around(&self, view: &mut View, op: Op<'_>) {
        self.open_outside_region(view, op);
        if self.is_overview && self.function.contains(op) {
            self.open_path(view, &Vec::from_iter(self.outlines.around(op)));
        }
    }

    /// The same, but for the groups of its own region.
    pub fn open_outside_region(&self, view: &mut View, op: Op<'_>) {
        for outer in op.ancestors().take_while(|&outer| outer != self.function && self.function.contains(op)) {
            if !outer.is_scope() {
                self.set_region_open(view, outer, true);
            }
            if self.is_overview {
                self.open_path(view, &Vec::from_iter(self.outlines.around(outer)));
            }
        }
    }

    /// Closes what is open in one copy, and opens its counterpart in another.
    pub fn move_open_parts(&self, view: &mut View, from: &Group, to: &Group) {
        let ir = self.ir();
        if from.kind == Kind::Stack && to.kind == Kind::Stack {
            self.set_unrolled(view, to, self.is_unrolled(view, from));
            self.set_unrolled(view, from, false);
        }
        for (index, (old, new)) in from.groups(ir).zip(to.groups(ir)).enumerate() {
            let is_open = self.is_open(view, old);
            self.set_open(view, new, is_open);
            self.set_open(view, old, false);
            if is_open || (index == 0 && from.kind == Kind::Stack) {
                self.move_open_parts(view, old, new);
            }
        }
    }
}
