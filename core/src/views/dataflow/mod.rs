//! One function, with a node for each op and an edge for each value. Regions and blocks are containers.

mod build;
mod connect;
mod control;
mod erased;
mod folding;
mod groups;
mod labels;
mod walk;

pub use control::branch_labels;
use rustc_hash::FxHashMap;

use super::{Picture, View};
use crate::analysis::diff::Diff;
use crate::draw;
use crate::ir::{Op, OpSet};

/// `shown` limits the ops; those around them are shown as stubs. `diff` marks changes and adds erased ops.
pub fn picture(function: Op<'_>, view: &View, shown: Option<&OpSet>, diff: Option<&Diff>) -> Picture {
    let mut builder = build::Builder::new(function, view, shown, diff);
    builder.build();
    let grouping = builder.groups.is_possible().then_some(builder.groups.is_on());
    let mut outputs = FxHashMap::<_, Vec<_>>::default();
    for output in &builder.outputs {
        outputs.entry(output.value.id).or_default().push(output.node);
    }
    let scene = draw::lay_out(builder.graph, view.options.horizontal, &|flow| function.ir.value(flow.into()).name());
    Picture { scene, op_nodes: builder.op_nodes, inputs: builder.inputs, outputs, grouping }
}
