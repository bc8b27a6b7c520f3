//! The `mlirscope` command.

mod arguments;
mod census;
mod changes;
mod dump;
mod files;
mod link;
mod outline;
mod query;
mod render;
mod repl;
mod report;
mod rule_files;
mod rules;
mod view;
mod warnings;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use arguments::{Arguments, Task};
use rule_files::RuleFiles;

fn main() -> ExitCode {
    let words = arguments::with_subcommand_first(arguments::with_usual_dashes(std::env::args_os()));
    // For `diff`, 1 means that the files differ.
    let trouble = ExitCode::from(if words.get(1).is_some_and(|word| word == "diff") { 2 } else { 1 });
    let arguments = match Arguments::try_parse_from(words) {
        Ok(arguments) => arguments,
        Err(error) => {
            _ = error.print();
            return if error.use_stderr() { trouble } else { ExitCode::SUCCESS };
        }
    };
    run(arguments).unwrap_or_else(|error| {
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        report::complain(format_args!("{error:#}"));
        trouble
    })
}

fn run(arguments: Arguments) -> Result<ExitCode> {
    let rules = &RuleFiles::new(&arguments.rules)?;
    match arguments.task {
        None => return query::run(arguments.query, rules),
        Some(Task::Passes { logs, json }) => return changes::passes(&logs, json, rules),
        Some(Task::Diff { old, new, json }) => return changes::diff(&old, &new, json, rules),
        Some(Task::Dump { files }) => return dump::run(&files, rules),
        Some(Task::View { file, query, no_open, watch, port }) => {
            view::run(&file, &query.unwrap_or_default(), !no_open, watch, port.unwrap_or(0), rules)?
        }
        Some(Task::Link { file, query, site, no_weights }) => {
            link::run(&file, &query.unwrap_or_default(), &site, no_weights, rules)?
        }
        Some(Task::Outline(arguments)) => outline::run(&arguments, rules)?,
        Some(Task::Render(arguments)) => render::run(&arguments, rules)?,
        Some(Task::Census(arguments)) => census::run(&arguments, rules)?,
        Some(Task::Rules { records }) => rules::run(&records, rules)?,
        Some(Task::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "mlirscope", &mut script);
            io::stdout().write_all(&script)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
