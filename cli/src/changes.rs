//! `mlirscope passes` and `mlirscope diff`.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use mlirscope_core::analysis::diff::{Change, Diff, OpIn, Row, Snapshot};
use mlirscope_core::analysis::weights::abridge;
use mlirscope_core::base::clip;
use mlirscope_core::ir::Op;
use mlirscope_core::session::Stage;
use serde_json::json;

use crate::report::{Place, printable, write_json_line};
use crate::rule_files::RuleFiles;
use crate::{files, warnings};

pub fn passes(paths: &[PathBuf], json: bool, rules: &RuleFiles) -> Result<ExitCode> {
    let mut program = files::open_all(paths, rules)?;
    program.check_files()?;
    let out = &mut BufWriter::new(io::stdout().lock());
    if !json {
        writeln!(out, " dump     line     ops inserted  erased modified  pass")?;
    }
    for index in 0..program.dump_count() {
        warnings::problems(program.dump(index)?);
        program.timeline.analyse_next()?;
        let row = &program.timeline.rows()[index];
        if json {
            write_json_line(out, row)?;
        } else {
            write_row(out, index + 1, row)?;
        }
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn write_row(out: &mut impl Write, number: usize, row: &Row) -> io::Result<()> {
    let Row { line, ops, .. } = row;
    let [inserted, erased, modified] =
        [row.inserted, row.erased, row.modified].map(|count| if row.is_first { "?".into() } else { count.to_string() });
    write!(out, "{number:>5} {line:>8} {ops:>7} {inserted:>8} {erased:>7} {modified:>8}  ")?;
    let (before, failed) = (if row.is_before { "before " } else { "" }, if row.failed { " FAILED" } else { "" });
    write!(out, "{before}{}{failed}  {}", printable(&row.pass), printable(&row.scope))?;
    match row.unknown {
        _ if row.is_first => writeln!(out, "  (no earlier state)"),
        0 => writeln!(out),
        count => writeln!(out, "  (no earlier state for {count} of its ops)"),
    }
}

pub fn diff(old: &Path, new: &Path, json: bool, rules: &RuleFiles) -> Result<ExitCode> {
    let parser = rules.parser_for(&[new, old])?;
    let whole = |path: &Path| anyhow::Ok(warnings::problems(files::open_with(path, parser.clone())?.whole()?));
    let old = whole(old)?;
    let Stage { snapshot: new, diff, .. } = whole(new)?.compared_with(&old);
    let diff = diff.unwrap_or_default();
    let status = if diff.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    let out = &mut BufWriter::new(io::stdout().lock());
    match write_diff(out, &diff, &new, json).and_then(|()| out.flush()) {
        // The status holds even if nobody reads the rest.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(status),
    }
}

fn write_diff(out: &mut impl Write, diff: &Diff, new: &Snapshot, json: bool) -> io::Result<()> {
    let with = |change: Change| diff.ops(change).map(|id| new.ir.op(id)).collect::<Vec<_>>();
    let (inserted, modified) = (with(Change::Inserted), with(Change::Modified));
    let erased: Vec<_> = diff.erased.iter().map(OpIn::op).collect();
    if json {
        let places = |ops: &[Op<'_>]| json!(ops.iter().map(|&op| Place::from(op)).collect::<Vec<_>>());
        let lists = json!({"inserted": places(&inserted), "erased": places(&erased), "modified": places(&modified),
            "unread_lines_differ": diff.has_other_damage});
        return write_json_line(out, &lists);
    }
    erased.iter().try_for_each(|&op| write_op(out, '-', op))?;
    inserted.iter().try_for_each(|&op| write_op(out, '+', op))?;
    for &op in &modified {
        write_op(out, '~', op)?;
        diff.describe(new, op.id).iter().try_for_each(|detail| writeln!(out, "    {}", printable(detail)))?;
    }
    if diff.has_other_damage {
        writeln!(out, "The lines that could not be read differ.")?;
    }
    writeln!(out, "{} inserted, {} erased, {} modified.", inserted.len(), erased.len(), modified.len())
}

fn write_op(out: &mut impl Write, sign: char, op: Op<'_>) -> io::Result<()> {
    let head = op.own_spans().next().map_or("", |span| op.ir.text(span));
    let head = abridge(head.lines().next().unwrap_or_default());
    writeln!(
        out,
        "{sign} {}:{}: {}",
        printable(op.ir.source().name()),
        op.position().line,
        printable(&clip(&head, 200))
    )
}
