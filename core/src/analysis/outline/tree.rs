//! The outline of a function as one tree, through its regions.

use std::rc::Rc;

use super::{Group, Outlines, Part};
use crate::ir::{Ir, Op, Region};

/// An op with fewer ops in it is not listed.
const MIN_NESTED_OPS: usize = 12;

#[derive(Clone)]
pub enum Item<'a> {
    Group(Rc<Group>),
    /// One with regions.
    Op(Op<'a>),
}

impl<'a> Item<'a> {
    fn of_op(op: Op<'a>) -> Option<Self> {
        (op.descendants().len() >= MIN_NESTED_OPS && !op.is_scope()).then_some(Self::Op(op))
    }

    fn of_parts(ir: &'a Ir, group: &Group) -> Vec<Self> {
        let item = |part: &Part| match part {
            Part::Op(id) => Self::of_op(ir.op(*id)),
            Part::Group(group) => Some(Self::Group(Rc::clone(group))),
        };
        group.parts(ir).iter().filter_map(item).collect()
    }

    /// About how many boxes are directly in it.
    pub fn box_count(&self, outlines: &Outlines, ir: &Ir) -> usize {
        let of_group = |group: &Group| {
            group.parts(ir).iter().filter(|part| !matches!(part, Part::Op(id) if ir.op(*id).is_foldable())).count()
        };
        let of_region = |region: Region<'_>| match outlines.of(region) {
            Some(whole) => of_group(&whole),
            None => region.blocks().flat_map(|block| block.ops()).count(),
        };
        match self {
            Self::Group(group) => of_group(group),
            Self::Op(op) => op.regions().map(of_region).sum(),
        }
    }

    /// What is directly in it. Of a stack that is what is in one copy, unless `has_copies`.
    pub fn children(&self, outlines: &Outlines, ir: &'a Ir, has_copies: bool) -> Vec<Self> {
        match self {
            Self::Group(group) => Self::of_parts(ir, group.usual_copy(ir).filter(|_| !has_copies).unwrap_or(group)),
            Self::Op(op) => {
                let items = op.regions().flat_map(|region| match outlines.of(region) {
                    Some(whole) => Self::of_parts(ir, &whole),
                    None => region.blocks().flat_map(|block| block.ops()).filter_map(Self::of_op).collect(),
                });
                items.collect()
            }
        }
    }
}

/// Visits what is in a function in its order, with its depth from 0. `visit` says whether to go into an item.
pub fn walk<'a>(
    outlines: &Outlines,
    function: Op<'a>,
    has_copies: bool,
    visit: &mut dyn FnMut(&Item<'a>, usize) -> bool,
) {
    let mut path = vec![Item::Op(function).children(outlines, function.ir, has_copies).into_iter()];
    while let Some(rest) = path.last_mut() {
        match rest.next() {
            Some(item) if visit(&item, path.len() - 1) => {
                path.push(item.children(outlines, function.ir, has_copies).into_iter());
            }
            Some(_) => {}
            None => drop(path.pop()),
        }
    }
}
