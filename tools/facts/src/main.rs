//! Writes the generated rule files. `docs/dialects.md` says when and how to run it.

mod bindings;
mod facts;
mod format;
mod op;
mod records;
mod types;

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use op::Op;
use records::Records;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: mlirscope-facts upstream RULES_FOLDER LLVM_PREFIX
       mlirscope-facts bindings RULES_FOLDER OPS_GEN_PY...";

/// What C++ class names stand for, across all dialects.
#[derive(Default)]
pub struct Names {
    pub ops: BTreeMap<String, String>,
    pub types: BTreeMap<String, String>,
    /// The custom directives that `macros.rules` spells out.
    pub macros: BTreeSet<String>,
}

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    match &arguments[..] {
        [command, folder, prefix] if command == Path::new("upstream") => {
            write(&folder.join("generated.rules"), "the TableGen records of LLVM", upstream(folder, prefix)?)
        }
        [command, folder, files @ ..] if command == Path::new("bindings") && !files.is_empty() => {
            let texts = files.iter().map(fs::read_to_string).collect::<std::io::Result<Vec<_>>>()?;
            let rules = texts.iter().flat_map(|text| bindings::rules(text)).collect();
            write(&folder.join("generated-bindings.rules"), "the Python bindings of other projects", rules)
        }
        _ => {
            eprintln!("{USAGE}");
            std::process::exit(2)
        }
    }
}

/// `rules` has the text after each op's name. Ops with the same text share a line.
fn write(path: &Path, origin: &str, rules: BTreeMap<String, String>) -> Result<()> {
    let mut by_rule: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (name, rule) in &rules {
        by_rule.entry(rule.trim_end()).or_default().push(name);
    }
    let mut lines: Vec<_> = by_rule.iter().map(|(rule, names)| format!("{}{rule}\n", names.join(" "))).collect();
    lines.sort();
    println!("{} ops in {} rules", rules.len(), lines.len());
    let header = format!("# Written by tools/facts from {origin}. Do not edit: rules in the other files come first.\n");
    Ok(fs::write(path, header + &lines.concat())?)
}

fn upstream(folder: &Path, prefix: &Path) -> Result<BTreeMap<String, String>> {
    let mut files = Vec::new();
    for part in ["include/mlir/IR", "include/mlir/Dialect"] {
        find_op_definitions(&prefix.join(part), &mut files)?;
    }
    files.sort();
    let all = files.iter().map(|file| Records::load(prefix, file)).collect::<Result<Vec<_>>>()?;

    let mut names = Names::default();
    let macros = fs::read_to_string(folder.join("macros.rules"))?;
    names
        .macros
        .extend(macros.lines().filter_map(|line| line.strip_prefix('&')?.split([' ', '(']).next()).map(String::from));
    let ops: BTreeMap<_, _> =
        all.iter().flat_map(|file| file.all("Op")).map(Op::new).map(|op| (op.name.clone(), op)).collect();
    names.ops.extend(ops.values().map(|op| (op.class(), op.name.clone())));
    names.types.extend(all.iter().flat_map(|file| file.all("TypeDef")).filter_map(types::class_and_name));

    let rule = |op: &Op<'_>| {
        let pattern = format::pattern(op, &names).map_err(|error| format!("{}: {error}", op.name))?;
        let fields =
            [facts::words(op, &names)].into_iter().chain(pattern).map(|words| format!(" ; {}", words.join(" ")));
        Ok((op.name.clone(), fields.collect()))
    };
    ops.values().map(rule).collect()
}

/// The `.td` files from which the installation's op classes were generated.
fn find_op_definitions(folder: &Path, found: &mut Vec<PathBuf>) -> Result<()> {
    for entry in fs::read_dir(folder).map_err(|error| format!("{}: {error}", folder.display()))? {
        let path = entry?.path();
        let defines_ops =
            || fs::read_to_string(path.with_extension("h.inc")).is_ok_and(|text| text.contains("public ::mlir::Op<"));
        if path.is_dir() {
            find_op_definitions(&path, found)?;
        } else if path.extension().is_some_and(|extension| extension == "td") && defines_ops() {
            found.push(path);
        }
    }
    Ok(())
}
