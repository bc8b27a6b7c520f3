//! The architecture of a function: a tree of groups, in which layers that repeat are stacks.
//!
//! A region becomes a list of `steps`, which are its ops or its `blocks`. The `scopes` that locations name, or that
//! loops form, are made contiguous in it, so each [`Group`] is a range of that list. When a group is first looked into,
//! `periods` finds what may repeat in it, `stacks` cuts that into copies, `growth` adds those that differ a little,
//! `copies` confirms them on the dataflow, and `arrange` divides the rest.

mod arrange;
mod blocks;
mod copies;
mod cuts;
mod group;
mod growth;
mod intake;
mod map;
mod operations;
mod periods;
mod references;
mod scopes;
mod signs;
mod stacks;
mod steps;
mod titles;
mod tree;

use std::cell::RefCell;
use std::rc::Rc;

pub use group::{Group, Kind, Part};
pub use intake::Intake;
pub use map::GroupMap;
pub use references::Reference;
use rustc_hash::FxHashMap;
pub use scopes::ScopeTree;
pub use tree::{Item, walk};

use crate::ir::{Ir, Op, OpId, OpSet, Region, RegionId};

/// Names a group by an op in it, and by how many groups of that op's region are around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct GroupId {
    pub op: OpId,
    pub level: u16,
}

/// All that has been worked out for one IR.
#[derive(Default)]
pub struct Outlines {
    regions: RefCell<FxHashMap<RegionId, Option<Rc<Group>>>>,
    intakes: RefCell<FxHashMap<(OpId, bool), Rc<Intake>>>,
    references: RefCell<FxHashMap<OpId, Rc<[Reference]>>>,
}

impl Outlines {
    /// The group of all that is in a region; `None` if that is too little to divide.
    pub fn of(&self, region: Region<'_>) -> Option<Rc<Group>> {
        self.regions.borrow_mut().entry(region.id).or_insert_with(|| Group::of_region(region)).clone()
    }

    /// The groups of its own region that an op is in, outermost first. The index of each is its level.
    pub fn around(&self, op: Op<'_>) -> impl Iterator<Item = Rc<Group>> {
        let whole = op.block().and_then(|block| self.of(block.region()));
        let inner = move |outer: &Rc<Group>| outer.groups(op.ir).find(|group| group.contains(op)).cloned();
        std::iter::successors(whole, inner)
    }

    pub fn find(&self, ir: &Ir, id: GroupId) -> Option<Rc<Group>> {
        self.around(ir.try_op(id.op)?).nth(id.level.into()).filter(|group| group.level > 0)
    }

    /// The operands of an op and, if asked for, what its regions take.
    pub fn intake(&self, op: Op<'_>, has_captures: bool) -> Rc<Intake> {
        let new = || {
            let whole = op.block().and_then(|block| self.of(block.region())).filter(|whole| !whole.holds_blocks());
            let values = op.operands().chain(has_captures.then(|| op.captures()).into_iter().flatten());
            Rc::new(Intake::new(op, whole.as_ref().map(|whole| &*whole.steps), &mut values.map(|value| value.id)))
        };
        Rc::clone(self.intakes.borrow_mut().entry((op.id, has_captures)).or_insert_with(new))
    }

    /// Which ops of a module mention the symbols of which others.
    pub fn references(&self, module: Op<'_>) -> Rc<[Reference]> {
        Rc::clone(self.references.borrow_mut().entry(module.id).or_insert_with(|| references::of(module).into()))
    }

    /// For each of `ops`, all ops of the group at this level around it.
    pub fn members(&self, ir: &Ir, ops: &OpSet, level: u16) -> OpSet {
        let mut members = OpSet::empty(ir);
        for op in ops.iter() {
            if !members.contains(op)
                && let Some(group) = self.find(ir, GroupId { op, level })
            {
                members.extend(group.ops(ir).map(|op| op.id));
            }
        }
        members
    }

    /// The ops of all groups with this title or label.
    pub fn titled(&self, ir: &Ir, title: &str) -> OpSet {
        let mut members = OpSet::empty(ir);
        for function in ir.functions() {
            walk(self, function, true, &mut |item, _| match item {
                Item::Group(group) if group.is_called(ir, title) => {
                    members.extend(group.ops(ir).map(|op| op.id));
                    false
                }
                _ => true,
            });
        }
        members
    }
}
