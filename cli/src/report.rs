//! Prints matches as `mlir-query` does, or as JSON.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::io::{self, IsTerminal, Write};

use mlirscope_core::analysis::query::{self, Group, QueryError};
use mlirscope_core::ir::{Ir, Op};
use serde::Serialize;
use serde_json::ser::Formatter;
use serde_json::{Serializer, json};

const TAB_STOP: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Plain,
    Coloured,
    Json,
}

#[derive(Serialize)]
pub struct Place<'a> {
    name: &'a str,
    line: u32,
    column: u32,
}

impl<'a> From<Op<'a>> for Place<'a> {
    fn from(op: Op<'a>) -> Self {
        let position = op.position();
        Self { name: op.name(), line: position.line, column: position.column }
    }
}

pub fn wants_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Text from a file, without the characters that a terminal would obey.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_control = |c: char| c.is_control() && c != '\t';
    let may_hold_one = text.bytes().fold(false, |found, byte| found | !(b' '..=b'~').contains(&byte));
    if may_hold_one { text.replace(is_control, "\u{fffd}").into() } else { text.into() }
}

pub fn printable_lines(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}

/// Writes a line to standard error. A message may quote a file, or its name.
pub fn complain(message: impl Display) {
    eprintln!("{}", printable(&message.to_string()));
}

/// JSON allows the control characters from U+007F on as they are, but a terminal obeys some.
struct EscapingAllControls;

impl Formatter for EscapingAllControls {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, mut text: &str) -> io::Result<()> {
        while let Some((at, control)) = (!text.is_ascii() || text.contains('\x7f'))
            .then(|| text.char_indices().find(|(_, c)| c.is_control()))
            .flatten()
        {
            write!(out, "{}\\u{:04x}", &text[..at], u32::from(control))?;
            text = &text[at + control.len_utf8()..];
        }
        out.write_all(text.as_bytes())
    }
}

pub fn write_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut Serializer::with_formatter(out, EscapingAllControls))?)
}

pub fn write_json_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    write_json(out, value)?;
    writeln!(out)
}

/// A text with a terminal's code for its colour.
struct Painted<Text> {
    code: Option<&'static str>,
    text: Text,
}

impl<Text: Display> Display for Painted<Text> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.code {
            Some(code) => write!(f, "\x1b[{code}m{}\x1b[0m", self.text),
            None => self.text.fmt(f),
        }
    }
}

impl Style {
    fn paint<Text: Display>(self, code: &'static str, text: Text) -> Painted<Text> {
        Painted { code: (self == Self::Coloured).then_some(code), text }
    }

    pub fn start(self, out: &mut impl Write) -> io::Result<()> {
        if self == Self::Json { write!(out, "{{\"matches\":[") } else { writeln!(out) }
    }

    /// `number` counts from 1.
    pub fn group(self, out: &mut impl Write, ir: &Ir, group: &Group, number: usize) -> io::Result<()> {
        if self == Self::Json {
            let ops: Vec<Place<'_>> = group.ops.iter().map(|&id| ir.op(id).into()).collect();
            out.write_all(if number > 1 { b"," } else { b"" })?;
            return write_json(out, &json!({"root": Place::from(ir.op(group.root)), "ops": ops}));
        }
        writeln!(out, "Match #{number}:\n")?;
        group.ops.iter().try_for_each(|&id| self.entry(out, ir.op(id), id == group.root))
    }

    pub fn finish(self, out: &mut impl Write, count: usize) -> io::Result<()> {
        match self {
            Self::Json => writeln!(out, "],\"count\":{count}}}"),
            _ => writeln!(out, "{count} {}.\n", if count == 1 { "match" } else { "matches" }),
        }
    }

    fn entry(self, out: &mut impl Write, op: Op<'_>, is_root: bool) -> io::Result<()> {
        let (source, at) = (op.ir.source(), op.position());
        write!(out, "{}", self.paint("1", format_args!("{}:{}:{}: ", printable(source.name()), at.line, at.column)))?;
        if is_root {
            write!(out, "{}{}", self.paint("1;36", "note: "), self.paint("1", "\"root\" binds here"))?;
        }
        let span = source.line_span(at.line);
        let line = op.ir.text(span);
        writeln!(out, "\n{}", expand_tabs(&printable(line)))?;
        if line.is_ascii() {
            let before = &line[..line.len().min((op.name_offset() - span.start) as usize)];
            writeln!(out, "{}{}", " ".repeat(expand_tabs(before).len()), self.paint("1;32", "^"))?;
        }
        Ok(())
    }

    /// As in `mlir-query`, the place counts from `matcher_start`.
    pub fn error(self, out: &mut impl Write, command: &str, error: &QueryError) -> io::Result<()> {
        let start = query::Command::matcher_start(command);
        let before = &command[start.unwrap_or(0).min(error.range.start)..error.range.start];
        let (line, column) = (before.matches('\n').count() + 1, before.rsplit('\n').next().map_or(0, str::len) + 1);
        if self == Self::Json {
            let answer =
                json!({"error": error.to_string(), "line": line, "column": column, "signature": error.signature});
            return write_json_line(out, &answer);
        }
        let place = start.map_or(String::new(), |_| format!("{line}:{column}: "));
        writeln!(out, "{place}{}", self.paint("1;31", printable(&error.to_string())))?;
        error.signature.iter().try_for_each(|signature| writeln!(out, "  {signature}"))
    }

    pub fn help(self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "Available commands:\n")?;
        writeln!(out, "  match MATCHER, m MATCHER      Match the mlir against the given matcher.")?;
        writeln!(out, "  view                          Open the last result in the browser.")?;
        writeln!(out, "  quit, q                       End the session.\n")?;
        writeln!(out, "Matchers; add .extract(\"name\") to get the result as a function:\n")?;
        for matcher in query::matchers() {
            writeln!(out, "  {}\n      {}", self.paint("1", matcher.signature()), matcher.help)?;
        }
        writeln!(out)
    }
}

fn expand_tabs(line: &str) -> Cow<'_, str> {
    if !line.contains('\t') {
        return line.into();
    }
    let mut expanded = String::new();
    for part in line.split_inclusive('\t') {
        expanded += part.trim_end_matches('\t');
        if part.ends_with('\t') {
            expanded += &" ".repeat(TAB_STOP - expanded.len() % TAB_STOP);
        }
    }
    expanded.into()
}
