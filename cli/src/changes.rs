//! `mlirscope passes` and `mlirscope diff`.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use mlirscope_core::diff::{Change, Diff, OpIn, State, Timeline};
use mlirscope_core::ir::Op;
use mlirscope_core::weights::{abridge, clip};
use serde_json::json;

use crate::files;
use crate::report::{Place, printable};

pub fn passes(paths: &[PathBuf], json: bool) -> Result<ExitCode> {
    let sources = files::sources(paths)?;
    for source in sources.iter().filter(|source| !Timeline::is_log(source)) {
        mlirscope_core::syntax::parse(source).map_err(|refusal| anyhow::anyhow!("{}: {refusal}", source.name()))?;
    }
    let mut timeline = Timeline::new(&sources);
    let out = &mut BufWriter::new(io::stdout().lock());
    if !json {
        writeln!(
            out,
            "{:>5} {:>8} {:>7} {:>8} {:>7} {:>8}  pass",
            "dump", "line", "ops", "inserted", "erased", "modified"
        )?;
    }
    for index in 0..timeline.rows().len() {
        timeline.analyse_next()?;
        files::report_problems(&timeline.state(index)?.ir);
        let row = &timeline.rows()[index];
        if json {
            writeln!(out, "{}", serde_json::to_string(row)?)?;
        } else {
            write!(
                out,
                "{:>5} {:>8} {:>7} {:>8} {:>7} {:>8}  ",
                index + 1,
                row.line,
                row.ops,
                row.inserted,
                row.erased,
                row.modified
            )?;
            let (before, failed) =
                (if row.is_before { "before " } else { "" }, if row.failed { " FAILED" } else { "" });
            writeln!(out, "{before}{}{failed}  {}", printable(&row.pass), printable(&row.scope))?;
        }
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

pub fn diff(old: &Path, new: &Path, json: bool) -> Result<ExitCode> {
    let state = |path: &Path, index: usize| anyhow::Ok(State::new(files::parse(&files::source(path)?)?, index));
    let (old, new) = (state(old, 0)?, state(new, 1)?);
    let diff = Diff::between(&old, &new);
    let with = |change: Change| diff.ops(change).map(|id| new.ir.op(id)).collect::<Vec<_>>();
    let (inserted, modified) = (with(Change::Inserted), with(Change::Modified));
    let erased: Vec<_> = diff.erased.iter().map(OpIn::op).collect();
    let out = &mut BufWriter::new(io::stdout().lock());
    if json {
        let places = |ops: &[Op<'_>]| json!(ops.iter().map(|&op| Place::from(op)).collect::<Vec<_>>());
        writeln!(
            out,
            "{}",
            json!({"inserted": places(&inserted), "erased": places(&erased), "modified": places(&modified)})
        )?;
    } else {
        for (sign, op) in [('-', &erased), ('+', &inserted), ('~', &modified)]
            .into_iter()
            .flat_map(|(sign, ops)| ops.iter().map(move |op| (sign, op)))
        {
            let head = op.own_spans().next().map_or("", |span| op.ir.text(span));
            let head = abridge(head.lines().next().unwrap_or_default());
            writeln!(out, "{sign} {}:{}: {}", op.ir.source().name(), op.position().line, printable(&clip(&head, 200)))?;
            for detail in if sign == '~' { diff.describe(&new, op.id) } else { Vec::new() } {
                writeln!(out, "    {}", printable(&detail))?;
            }
        }
        writeln!(out, "{} inserted, {} erased, {} modified.", inserted.len(), erased.len(), modified.len())?;
    }
    out.flush()?;
    Ok(if diff.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
