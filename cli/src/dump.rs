//! `mlirscope dump`: the ops of a file as one line of JSON.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use mlirscope_core::ir::expand_aliases;
use mlirscope_core::ir::{Op, OpId, Value};
use mlirscope_core::session::{FileError, Stage};
use serde::Serialize;

use crate::report::{complain, write_json_line};
use crate::rule_files::RuleFiles;
use crate::{files, warnings};

#[derive(Serialize)]
struct Dump<'a> {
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

/// A file that is refused gets its line too, and makes the command fail at the end.
pub fn run(paths: &[PathBuf], rules: &RuleFiles) -> Result<ExitCode> {
    let out = &mut BufWriter::new(io::stdout().lock());
    let mut status = ExitCode::SUCCESS;
    for path in paths {
        let file = &files::name(path);
        let stage = files::open_with(path, rules.parser_for(&[path])?)
            .and_then(|program| Ok(warnings::problems(program.whole()?)));
        let dump = match stage.as_ref().map(Stage::ir) {
            Ok(ir) => Dump { file, errors: ir.problems().len(), refusal: None, ops: ir.ops().map(dump_op).collect() },
            Err(error) => {
                complain(format_args!("{error:#}"));
                status = ExitCode::FAILURE;
                let cause =
                    error.downcast_ref().map_or(error.root_cause().to_string(), |it: &FileError| it.cause.to_string());
                Dump { file, errors: 1, refusal: Some(cause), ops: Vec::new() }
            }
        };
        write_json_line(out, &dump)?;
    }
    out.flush()?;
    Ok(status)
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
