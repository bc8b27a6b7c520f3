//! `mlirscope census`: the ops of a file by name, with what is not known of them.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use mlirscope_core::analysis::census::{Tally, census};
use mlirscope_core::base::{counted, thousands};
use serde_json::json;

use crate::arguments::CensusArguments;
use crate::files;
use crate::report::{printable, write_json_line};
use crate::rule_files::RuleFiles;

pub fn run(arguments: &CensusArguments, rules: &RuleFiles) -> Result<()> {
    let stage = files::stage(&mut files::open(&arguments.file, rules)?, arguments.dump)?;
    let ir = stage.ir();
    let mut tallies = census(ir, ir.ops());
    let results: usize = ir.ops().map(|op| op.results().len()).sum();
    let exact = results - tallies.iter().map(|tally| tally.inexact_types).sum::<usize>();
    tallies.retain(|tally| !arguments.unknown || !tally.gaps().is_empty());

    let out = &mut BufWriter::new(io::stdout().lock());
    if arguments.json {
        let row = |tally: &Tally<'_>| {
            let Tally { first, count, inexact_types, misfits, .. } = *tally;
            let (name, line) = (first.name(), first.position().line);
            json!({"name": name, "count": count, "line": line, "has_rule": tally.has_rule(), "misfits": misfits, "inexact_types": inexact_types})
        };
        let ops = Vec::from_iter(tallies.iter().map(row));
        write_json_line(out, &json!({"results": results, "exact_types": exact, "ops": ops}))?;
    } else {
        let width = tallies.iter().map(|tally| tally.first.name().len()).max().unwrap_or(0).min(60);
        for tally in &tallies {
            let line =
                format!("{:>9}  {:width$}  {}", thousands(tally.count), printable(tally.first.name()), tally.gaps());
            writeln!(out, "{}", line.trim_end())?;
        }
        writeln!(out, "Exact types: {} of {}.", thousands(exact), counted(results, "result", "results"))?;
    }
    Ok(out.flush()?)
}
