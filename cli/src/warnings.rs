//! Says what is wrong in a file, or not known of it.

use std::io;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use mlirscope_core::analysis::query::Advice;
use mlirscope_core::session::{Program, Stage};

use crate::report::{complain, printable, wants_colour};

const MAX_REPORTED_PROBLEMS: usize = 20;
/// How much of a long line is shown on each side of a problem.
const CONTEXT_BYTES: usize = 100;

/// Says so if a query about what a pass did cannot be answered for all of a dump.
pub fn unknown_changes(program: &Program, index: usize) {
    let row = &program.timeline.rows()[index];
    match row.unknown {
        0 => {}
        _ if row.is_first => {
            complain(format_args!("note: dump {} has no earlier state, so its changes are not known", index + 1))
        }
        count => complain(format_args!("note: for {count} ops of dump {} there is no earlier state", index + 1)),
    }
}

pub fn advice(advice: Option<Advice>) {
    if let Some(advice) = advice {
        complain(format_args!("note: {advice}"));
    }
}

/// Reports the problems of a stage, and passes it on.
pub fn problems(stage: Stage) -> Stage {
    let (ir, source) = (stage.ir(), stage.ir().source());
    let renderer = if wants_colour(&io::stderr()) { Renderer::styled() } else { Renderer::plain() };
    for problem in ir.problems().iter().take(MAX_REPORTED_PROBLEMS) {
        let at = source.position(problem.span.start);
        let span = source.line_span(at.line);
        let line = ir.text(span);
        let offset = |offset: u32| line.floor_char_boundary(offset.saturating_sub(span.start) as usize);
        let (start, end) = (offset(problem.span.start), offset(problem.span.end));
        let (from, to) = (
            line.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES)),
            line.floor_char_boundary(start + CONTEXT_BYTES),
        );
        let [before, marked, after] =
            [from..start, start..end.min(to), end.min(to)..to].map(|part| printable(&line[part]));
        let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
        let snippet = Snippet::source([before, marked, after].concat()).line_start(at.line as usize).annotation(mark);
        let title = format!("{}:{}:{}: {}", source.name(), at.line, at.column, problem.message);
        eprintln!("{}", renderer.render(&[Level::WARNING.primary_title(printable(&title)).element(snippet)]));
    }
    if let more @ 1.. = ir.problems().len().saturating_sub(MAX_REPORTED_PROBLEMS) {
        complain(format_args!("warning: {}: {more} more problems", source.name()));
    }
    stage
}
