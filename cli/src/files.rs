//! Reads the files that a command names, and reports what is wrong in them.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use anyhow::{Context, Result, bail, ensure};
use mlirscope_core::input::{self, MAX_TEXT_BYTES, Refusal, Source};
use mlirscope_core::ir::Ir;
use mlirscope_core::syntax;

use crate::report::wants_colour;

const MAX_REPORTED_PROBLEMS: usize = 20;
/// How much of a long line is shown on each side of a problem.
const CONTEXT_BYTES: usize = 100;

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn name(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".into() } else { path.display().to_string() }
}

/// Without the folders, which may say more than their owner wants to share.
pub fn base_name(path: &Path) -> String {
    path.file_name().filter(|_| !is_stdin(path)).map_or("stdin".into(), |name| name.to_string_lossy().into())
}

pub fn bytes(path: &Path) -> Result<Vec<u8>> {
    let limit = MAX_TEXT_BYTES as u64;
    let size = fs::metadata(path).map_or(0, |metadata| metadata.len());
    if size > limit {
        return Err(Refusal::TooLarge).context(name(path));
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    let read = match is_stdin(path) {
        true => io::stdin().take(limit + 1).read_to_end(&mut bytes),
        false => fs::File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)),
    };
    if let Err(error) = read {
        // Worded as in LLVM's tools, which give no error number.
        let reason = error.to_string();
        bail!("cannot open input file '{}': {}", name(path), reason.split(" (os error").next().unwrap_or(&reason));
    }
    Ok(bytes)
}

pub fn source(path: &Path) -> Result<Rc<Source>> {
    Ok(Rc::new(Source::new(name(path), bytes(path)?).with_context(|| name(path))?))
}

pub fn parse(source: &Rc<Source>) -> Result<Ir> {
    let ir = syntax::parse(source).with_context(|| source.name().to_owned())?;
    report_problems(&ir);
    Ok(ir)
}

/// The files among `paths`, and those in any folder there in the order of their passes.
pub fn sources(paths: &[PathBuf]) -> Result<Vec<Rc<Source>>> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            let entries = walkdir::WalkDir::new(path).into_iter().collect::<Result<Vec<_>, _>>()?;
            let mut found: Vec<_> = entries
                .into_iter()
                .filter(|entry| entry.file_type().is_file())
                .map(|entry| entry.into_path())
                .collect();
            ensure!(!found.is_empty(), "{}: the folder holds no files", path.display());
            found.sort_by_cached_key(|path| input::pass_order(&path.to_string_lossy()));
            files.extend(found);
        } else {
            files.push(path.clone());
        }
    }
    files.iter().map(|path| source(path)).collect()
}

pub fn report_problems(ir: &Ir) {
    let source = ir.source();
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
        let mark = AnnotationKind::Primary.span(start - from..end.min(to) - from);
        let snippet = Snippet::source(&line[from..to]).line_start(at.line as usize).annotation(mark);
        let title = format!("{}:{}:{}: {}", source.name(), at.line, at.column, problem.message);
        eprintln!("{}", renderer.render(&[Level::WARNING.primary_title(title).element(snippet)]));
    }
    if let more @ 1.. = ir.problems().len().saturating_sub(MAX_REPORTED_PROBLEMS) {
        eprintln!("warning: {}: {more} more problems", source.name());
    }
}
