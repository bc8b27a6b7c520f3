//! One function, with a node for each op and an edge for each value. Regions and blocks are containers.
//! In an overview, the groups of its outline are boxes or containers too. A module is drawn like a function.

mod arguments;
mod build;
mod bundles;
mod connect;
mod control;
mod erased;
mod folding;
mod groups;
mod labels;
mod links;
mod walk;

pub use control::branch_labels;
use rustc_hash::FxHashMap;

use super::{Picture, View};
use crate::analysis::diff::Diff;
use crate::analysis::outline::Outlines;
use crate::draw;
use crate::ir::{Op, OpSet};

/// `shown` limits the ops; those around them are shown as stubs. `diff` marks changes and adds erased ops.
pub fn picture(
    outlines: &Outlines,
    function: Op<'_>,
    view: &View,
    shown: Option<&OpSet>,
    diff: Option<&Diff>,
) -> Picture {
    let mut builder = build::Builder::new(outlines, function, view, shown, diff);
    builder.build();
    let mut outputs = FxHashMap::<_, Vec<_>>::default();
    for output in &builder.outputs {
        outputs.entry(output.value.id).or_default().push(output.node);
    }
    let build::Builder { graph, op_nodes, inputs, closed, group_nodes, opening, .. } = builder;
    let scene = draw::lay_out(graph, view.options.horizontal, &|flow| function.ir.value(flow.into()).title());
    Picture { scene, op_nodes, inputs, outputs, closed, group_nodes, is_overview: opening.is_overview }
}
