//! The prompt on a terminal, with history and completion.

use std::borrow::Cow;
use std::cell::Cell;
use std::io;
use std::rc::Rc;

use anyhow::Result;
use mlirscope_core::analysis::diff::Snapshot;
use mlirscope_core::analysis::query::{self, Command};
use rustyline::completion::{Completer, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::line_buffer::LineBuffer;
use rustyline::validate::Validator;
use rustyline::{Changeset, CompletionType, Config, Context, Editor};

use crate::query::{Outcome, Shell};
use crate::report::wants_colour;

const PROMPT: &str = "mlirscope> ";
const HISTORY: &str = ".mlirscope-history";

/// With how many bytes after the cursor the last completion replaces.
struct Helper(Rc<Snapshot>, Cell<usize>);

impl Completer for Helper {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<Pair>)> {
        let typed = &line[..cursor];
        self.1.set(0);
        let Some(from) = Command::matcher_start(typed).filter(|_| typed.trim_start().contains(' ')) else {
            let names = Command::NAMES.iter().filter(|name| name.starts_with(typed.trim_start()));
            return Ok((
                0,
                names.map(|name| Pair { display: (*name).into(), replacement: format!("{name} ") }).collect(),
            ));
        };
        let completion = query::complete(line, cursor, from, &self.0.ir);
        // At the end of a line the user closes a call, as a terminal has no way to type over a bracket.
        let open = |insert: String| match insert.strip_suffix("\")").or(insert.strip_suffix("\", ")) {
            Some(start) if cursor == line.len() && !start.contains('(') => format!("{start}\""),
            _ => insert,
        };
        let mut pairs: Vec<_> = completion
            .suggestions
            .into_iter()
            .map(|each| Pair { display: each.label, replacement: open(each.insert) })
            .collect();
        // Tab extends what is typed, so matches in the middle of a name count only if there are no others.
        let extends = |pair: &Pair| pair.replacement.starts_with(&typed[completion.start..]);
        if pairs.iter().any(extends) {
            pairs.retain(extends);
        }
        // Of several, only their common start is put in, which must leave the rest of the line as it is.
        self.1.set(if pairs.len() == 1 { completion.end - cursor } else { 0 });
        Ok((completion.start, pairs))
    }

    fn update(&self, line: &mut LineBuffer, start: usize, elected: &str, changes: &mut Changeset) {
        line.replace(start..line.pos() + self.1.take(), elected, changes);
    }
}

impl Highlighter for Helper {
    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        if wants_colour(&io::stdout()) { format!("\x1b[1m{prompt}\x1b[0m").into() } else { prompt.into() }
    }
}

impl Hinter for Helper {
    type Hint = String;
}

impl Validator for Helper {}
impl rustyline::Helper for Helper {}

pub fn run(shell: &mut Shell) -> Result<()> {
    let mut editor =
        Editor::with_config(Config::builder().completion_type(CompletionType::List).auto_add_history(true).build())?;
    editor.set_helper(Some(Helper(Rc::clone(&shell.stage.snapshot), Cell::new(0))));
    // History is a convenience: a missing or read-only file is no reason to stop.
    let history = std::env::home_dir().unwrap_or_default().join(HISTORY);
    _ = editor.load_history(&history);
    loop {
        let line = match editor.readline(PROMPT) {
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            line => line?,
        };
        _ = editor.append_history(&history);
        if shell.execute(&line)? == Outcome::Quit {
            return Ok(());
        }
    }
}
