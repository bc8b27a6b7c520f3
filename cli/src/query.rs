//! Runs the commands of `mlir-query` on a file.

use std::io::{self, BufRead, BufWriter, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::{Result, bail};
use mlirscope_core::analysis::extract::{self, ExtractError, Extraction};
use mlirscope_core::analysis::query::{Command, Query};
use mlirscope_core::session::{Program, Stage};

use crate::arguments::QueryArguments;
use crate::report::{Style, complain, printable_lines, wants_colour, write_json_line};
use crate::rule_files::RuleFiles;
use crate::view::Viewer;
use crate::{files, repl, warnings};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Done,
    Failed,
    Quit,
}

pub struct Shell {
    arguments: QueryArguments,
    program: Program,
    pub stage: Stage,
    style: Style,
    last_query: String,
    viewer: Option<Viewer>,
}

pub fn run(mut arguments: QueryArguments, rules: &RuleFiles) -> Result<ExitCode> {
    let commands = std::mem::take(&mut arguments.commands);
    let is_interactive = io::stdin().is_terminal() && !files::is_stdin(&arguments.file);
    let mut shell = Shell::open(arguments, rules)?;
    for command in &commands {
        if shell.execute(command)? == Outcome::Failed {
            return Ok(ExitCode::FAILURE);
        }
    }
    if commands.is_empty() && is_interactive {
        repl::run(&mut shell)?;
    } else if commands.is_empty() {
        for line in io::stdin().lock().split(b'\n') {
            if shell.execute(String::from_utf8_lossy(&line?).trim_end_matches('\r'))? == Outcome::Quit {
                break;
            }
        }
        if shell.style != Style::Json {
            writeln!(io::stdout())?;
        }
    }
    // Freeing a large IR takes a noticeable share of a short run.
    std::mem::forget(shell);
    Ok(ExitCode::SUCCESS)
}

impl Shell {
    fn open(arguments: QueryArguments, rules: &RuleFiles) -> Result<Self> {
        let mut program = files::open(&arguments.file, rules)?;
        let stage = files::stage(&mut program, arguments.dump)?;
        let top_level_count = stage
            .ir()
            .roots()
            .map(|root| if root.is_implicit() { root.children().count() } else { 1 })
            .find(|&count| count != 1);
        if let Some(count) = top_level_count.filter(|_| arguments.no_implicit_module) {
            bail!("{}: source must contain a single top-level operation, found: {count}", stage.ir().source().name());
        }
        let is_coloured = wants_colour(&io::stdout());
        let style = if arguments.json {
            Style::Json
        } else if is_coloured {
            Style::Coloured
        } else {
            Style::Plain
        };
        Ok(Self { arguments, program, stage, style, last_query: String::new(), viewer: None })
    }

    pub fn execute(&mut self, line: &str) -> Result<Outcome> {
        let out = &mut BufWriter::with_capacity(1 << 16, io::stdout().lock());
        let mut outcome = Outcome::Done;
        match Command::parse(line) {
            Ok(Command::Nothing) => {}
            Ok(Command::Quit) => outcome = Outcome::Quit,
            Ok(Command::Help) => self.style.help(out)?,
            Ok(Command::View) => {
                if let Err(error) = self.view() {
                    complain(format_args!("error: {error:#}"));
                    outcome = Outcome::Failed;
                }
            }
            Ok(Command::Match(query, start)) => {
                self.last_query = line[start..].into();
                outcome = match &query.extract {
                    Some(name) => self.extract(&query, name, out)?,
                    None => self.list(&query, out)?,
                };
            }
            Err(error) => {
                self.style.error(out, line, &error)?;
                outcome = Outcome::Failed;
            }
        }
        out.flush()?;
        Ok(outcome)
    }

    fn view(&mut self) -> Result<()> {
        let viewer = match &mut self.viewer {
            Some(viewer) => viewer,
            none => none.insert(Viewer::of_ir(&self.arguments.file, self.stage.ir())?),
        };
        viewer.show(&self.last_query, self.arguments.dump, true)
    }

    /// Visits the IR, or one dump after another if the query asks what their passes did.
    fn each_stage(&mut self, query: &Query, mut visit: impl FnMut(&Stage) -> Result<()>) -> Result<()> {
        if !query.needs_diff() {
            return visit(&self.stage);
        }
        for index in self.arguments.dump.map_or(0..self.program.dump_count(), |number| number - 1..number) {
            let stage = self.program.dump_with_changes(index, None)?;
            warnings::unknown_changes(&self.program, index);
            visit(&stage)?;
        }
        Ok(())
    }

    fn list(&mut self, query: &Query, out: &mut impl Write) -> Result<Outcome> {
        let (style, hides_module) = (self.style, self.arguments.no_implicit_module);
        let (mut count, mut advice) = (0, None);
        style.start(out)?;
        self.each_stage(query, |stage| {
            let ir = stage.ir();
            let (matches, own_advice) = query.run_with_advice(ir, stage.diff.as_ref());
            advice = own_advice;
            let is_shown = |id| !(hides_module && ir.op(id).is_implicit() && ir.op(id).parent().is_none());
            for group in matches.groups(ir).filter(|group| is_shown(group.root)) {
                count += 1;
                style.group(out, ir, &group, count)?;
            }
            Ok(())
        })?;
        style.finish(out, count)?;
        out.flush()?;
        warnings::advice(advice.filter(|_| count == 0));
        Ok(Outcome::Done)
    }

    fn extract(&mut self, query: &Query, name: &str, out: &mut impl Write) -> Result<Outcome> {
        let options = extract::Options {
            name: name.into(),
            without_weights: self.arguments.no_weights,
            only_unused_results: self.arguments.unused_results,
            with_locations: self.arguments.keep_locations,
            with_folded_constants: false,
        };
        let mut parts = Vec::new();
        self.each_stage(query, |stage| {
            let answer = stage.answer(query);
            warnings::advice(answer.advice.clone().filter(|_| !query.needs_diff()));
            parts.extend((!answer.members.is_empty()).then(|| stage.extract(&answer, &options)));
            Ok(())
        })?;
        let parts = parts.into_iter().collect::<Result<Vec<_>, _>>();
        match parts.and_then(|parts| Extraction::join(parts).ok_or_else(ExtractError::nothing_matches)) {
            Ok(extraction) if self.style == Style::Json => write_json_line(out, &extraction)?,
            Ok(extraction) if io::stdout().is_terminal() => writeln!(out, "\n{}\n", printable_lines(&extraction.text))?,
            Ok(extraction) => writeln!(out, "\n{}", extraction.text)?,
            Err(error) => {
                complain(format_args!("error: {}: {error}", self.stage.ir().source().name()));
                if self.style == Style::Json {
                    write_json_line(out, &serde_json::json!({"error": error.to_string()}))?;
                }
                return Ok(Outcome::Failed);
            }
        }
        Ok(Outcome::Done)
    }
}
