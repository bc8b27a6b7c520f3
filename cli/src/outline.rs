//! `mlirscope outline`: the groups and stacks of a function, as a tree.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use mlirscope_core::analysis::outline::{self, Item};
use mlirscope_core::base::counted;
use mlirscope_core::ir::{Ir, Op};
use mlirscope_core::views::symbol_path;
use serde::Serialize;

use crate::arguments::OutlineArguments;
use crate::files;
use crate::rule_files::RuleFiles;

#[derive(Serialize)]
struct Row {
    label: String,
    line: u32,
    ops: usize,
    repeats: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    copies: Vec<Copy>,
    #[serde(skip)]
    title: String,
}

#[derive(Serialize)]
struct Copy {
    line: u32,
    ops: usize,
    odd: bool,
}

impl Row {
    fn of_op(op: Op<'_>, label: String) -> Self {
        let (line, ops) = (op.position().line, op.written_op_count());
        Self { title: label.clone(), label, line, ops, repeats: 1, copies: Vec::new() }
    }

    fn of(ir: &Ir, item: &Item<'_>) -> Self {
        let group = match item {
            Item::Op(op) => return Self::of_op(*op, op.name().into()),
            Item::Group(group) => group,
        };
        let copies = group.usual_copy(ir).into_iter().flat_map(|_| group.groups(ir));
        let copies =
            copies.map(|it| Copy { line: it.first_op(ir).position().line, ops: it.op_count(), odd: it.is_odd });
        Self {
            label: group.label(ir),
            title: group.title(ir),
            line: group.first_op(ir).position().line,
            ops: group.usual_copy(ir).unwrap_or(group).op_count(),
            repeats: group.repeats(ir),
            copies: copies.collect(),
        }
    }

    fn text(&self) -> String {
        let each = if self.repeats > 1 { " each" } else { "" };
        let mut text = format!("{}: {}{each}, line {}", self.title, counted(self.ops, "op", "ops"), self.line);
        for (Copy { line, ops, .. }, number) in self.copies.iter().zip(1..).filter(|(copy, _)| copy.odd) {
            text += &format!("; copy {number} differs ({}, line {line})", counted(*ops, "op", "ops"));
        }
        text.replace(char::is_control, " ")
    }
}

pub fn run(arguments: &OutlineArguments, rules: &RuleFiles) -> Result<()> {
    let stage = files::stage(&mut files::open(&arguments.file, rules)?, arguments.dump)?;
    let ir = stage.ir();
    let function = arguments.function.as_deref().map_or(Ok(ir.largest_function()), |name| files::function(ir, name))?;
    let mut rows = vec![(Row::of_op(function, symbol_path(function)), 0)];
    outline::walk(&stage.outlines, function, false, &mut |item, depth| {
        rows.push((Row::of(ir, item), depth + 1));
        true
    });
    let mut out = BufWriter::new(io::stdout().lock());
    for (index, (row, depth)) in rows.iter().enumerate() {
        if !arguments.json {
            writeln!(out, "{}{}", "  ".repeat(*depth), row.text())?;
            continue;
        }
        // Regions nest too deep for a serialiser that recurses.
        let (fields, next_depth) = (serde_json::to_string(row)?, rows.get(index + 1).map_or(0, |next| next.1));
        let closers = "]}".repeat(depth + 1 - next_depth);
        let end = match () {
            () if next_depth == 0 => "\n",
            () if closers.is_empty() => "",
            () => ",",
        };
        write!(out, "{},\"children\":[{closers}{end}", &fields[..fields.len() - 1])?;
    }
    Ok(out.flush()?)
}
