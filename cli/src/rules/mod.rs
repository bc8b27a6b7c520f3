//! `mlirscope rules`: writes the rules for a dialect from its TableGen records, or from its Python bindings.
//! It takes names, traits and syntax, and no prose.

mod bindings;
mod facts;
mod format;
mod op;
mod records;
mod types;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use mlirscope_core::base::counted;
use mlirscope_core::dialects::Registry;
use op::Op;
use records::Records;

use crate::files;
use crate::report::complain;
use crate::rule_files::RuleFiles;

/// The text after the name of each op.
type Rules = BTreeMap<String, String>;

/// What the names in the records stand for.
pub struct Names {
    /// By C++ class.
    pub ops: BTreeMap<String, String>,
    pub types: BTreeMap<String, String>,
    /// Its macros spell out custom directives.
    pub registry: Rc<Registry>,
}

pub fn run(paths: &[PathBuf], given: &RuleFiles) -> Result<()> {
    let (mut rules, mut records) = (Rules::new(), Vec::new());
    for path in paths {
        let bytes = files::bytes(path)?;
        match path.extension().is_some_and(|extension| extension == "py") {
            true => rules.extend(bindings::rules(&String::from_utf8_lossy(&bytes))),
            false => records.push(Records::parse(&bytes).with_context(|| files::name(path))?),
        }
    }
    rules.extend(from_records(&records, given.registry_for(&[])?));
    ensure!(!rules.is_empty(), "no op is defined there; give llvm-tblgen the .td file that has the dialect's ops");

    // Ops with the same text share a line.
    let mut by_rule: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (name, rule) in &rules {
        by_rule.entry(rule.trim_end()).or_default().push(name);
    }
    let mut lines: Vec<_> = by_rule.iter().map(|(rule, names)| format!("{}{rule}\n", names.join(" "))).collect();
    lines.sort();
    let header = "# Written by `mlirscope rules`. Corrections belong in a file that comes before this one.";
    Ok(write!(io::stdout(), "{header}\n{}", lines.concat())?)
}

fn from_records(all: &[Records], registry: Rc<Registry>) -> Rules {
    let ops: BTreeMap<_, _> =
        all.iter().flat_map(|file| file.all("Op")).map(Op::new).map(|op| (op.name.clone(), op)).collect();
    let names = Names {
        ops: ops.values().map(|op| (op.class(), op.name.clone())).collect(),
        types: all.iter().flat_map(|file| file.all("TypeDef")).filter_map(types::class_and_name).collect(),
        registry,
    };
    let in_cpp = ops.values().filter(|op| op.record.flag("hasCustomAssemblyFormat")).count();
    if in_cpp > 0 {
        let count = counted(in_cpp, "op has its", "ops have their");
        complain(format_args!(
            "note: {count} syntax in C++, and so no pattern; `mlirscope census --unknown` shows which need one"
        ));
    }
    let rule = |op: &Op<'_>| {
        let pattern = format::pattern(op, &names).unwrap_or_else(|cause| {
            complain(format_args!("warning: {} gets no pattern, as its assemblyFormat has {cause}", op.name));
            None
        });
        let fields = [facts::words(op, &names)].into_iter().chain(pattern);
        (op.name.clone(), fields.map(|words| format!(" ; {}", words.join(" "))).collect())
    };
    ops.values().map(rule).collect()
}
