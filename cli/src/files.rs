//! Reads the files that a command names.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use mlirscope_core::dialects::RuleFile;
use mlirscope_core::input::{MAX_TEXT_BYTES, OpenError};
use mlirscope_core::ir::{Ir, Op};
use mlirscope_core::parse::Parser;
use mlirscope_core::session::{File, Program, Stage};
use walkdir::{DirEntry, WalkDir};

use crate::rule_files::RuleFiles;
use crate::warnings;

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
        return Err(OpenError::TooLarge).context(name(path));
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

pub fn file(path: &Path) -> Result<File> {
    Ok(File { name: name(path), bytes: bytes(path)? })
}

pub fn open(path: &Path, rules: &RuleFiles) -> Result<Program> {
    open_with(path, rules.parser_for(&[path])?)
}

pub fn open_with(path: &Path, parser: Parser) -> Result<Program> {
    Ok(Program::open(vec![vec![file(path)?]], parser)?)
}

/// Opens the files among `paths`, and those in any folder there.
pub fn open_all(paths: &[PathBuf], rules: &RuleFiles) -> Result<Program> {
    let parser = rules.parser_for(&Vec::from_iter(paths.iter().map(PathBuf::as_path)))?;
    let group = |path: &PathBuf| if path.is_dir() { files_in(path) } else { Ok(vec![file(path)?]) };
    Ok(Program::open(paths.iter().map(group).collect::<Result<_>>()?, parser)?)
}

/// The dump that `--dump` names, or else all of the file. Its problems are reported.
pub fn stage(program: &mut Program, dump: Option<usize>) -> Result<Stage> {
    Ok(warnings::problems(match dump {
        None => program.whole()?,
        Some(number) => program.dump(dump_index(program, number)?)?,
    }))
}

fn files_in(folder: &Path) -> Result<Vec<File>> {
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut entries = WalkDir::new(folder).into_iter().filter_entry(is_shown).collect::<Result<Vec<_>, _>>()?;
    entries.retain(|entry| {
        entry.file_type().is_file() && !entry.file_name().to_string_lossy().ends_with(RuleFile::ENDING)
    });
    ensure!(!entries.is_empty(), "{}: the folder holds no files", folder.display());
    entries.iter().map(|entry| file(entry.path())).collect()
}

/// The index of the dump that `--dump` names.
pub fn dump_index(program: &Program, number: usize) -> Result<usize> {
    let count = program.dump_count();
    ensure!((1..=count).contains(&number), "there is no dump {number}: {} has {count}", program.sources()[0].name());
    Ok(number - 1)
}

/// The function or module that `--function` names.
pub fn function<'a>(ir: &'a Ir, name: &str) -> Result<Op<'a>> {
    let name = name.trim_start_matches('@');
    let is_named = |op: &Op<'_>| op.symbol().is_some_and(|own| own == name);
    let found = ir.functions().find(is_named).or_else(|| ir.modules().find(is_named));
    found.with_context(|| format!("there is no function @{name}"))
}
