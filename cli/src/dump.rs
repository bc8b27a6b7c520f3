//! `mlirscope dump`: the ops of a file as one line of JSON.

use std::borrow::Cow;

use mlirscope_core::ir::{Ir, Op, OpId, Value};
use mlirscope_core::syntax::expand_aliases;
use serde::Serialize;

#[derive(Serialize)]
pub struct Dump<'a> {
    file: &'a str,
    errors: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    refusal: Option<String>,
    ops: Vec<DumpedOp<'a>>,
}

#[derive(Serialize)]
struct DumpedOp<'a> {
    line: u32,
    column: u32,
    name: &'a str,
    parent: Option<OpId>,
    operands: Vec<Option<Operand>>,
    result_types: Vec<Option<Cow<'a, str>>>,
    attributes: Vec<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    implicit: bool,
}

#[derive(Serialize)]
struct Operand {
    op: OpId,
    result: Option<usize>,
}

impl<'a> Dump<'a> {
    pub fn new(file: &'a str, ir: &'a Ir) -> Self {
        Self { file, errors: ir.problems().len(), refusal: None, ops: ir.ops().map(dump_op).collect() }
    }

    pub fn refused(file: &'a str, reason: String) -> Self {
        Self { file, errors: 1, refusal: Some(reason), ops: Vec::new() }
    }
}

fn dump_op(op: Op<'_>) -> DumpedOp<'_> {
    let operand =
        |value: Value<'_>| Some(Operand { op: value.owner()?.id, result: value.defining_op().map(|_| value.index()) });
    let mut attributes: Vec<_> = op.attributes().map(|attribute| attribute.name).collect();
    attributes.sort_unstable();
    let position = op.position();
    DumpedOp {
        line: position.line,
        column: position.column,
        name: op.name(),
        parent: op.parent().map(|parent| parent.id),
        operands: op.operands().map(operand).collect(),
        result_types: op.results().map(|result| Some(expand_aliases(op, result.exact_type()?))).collect(),
        attributes,
        implicit: op.is_implicit(),
    }
}
