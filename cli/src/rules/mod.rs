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
use mlirscope_core::dialects::{Registry, RuleFile};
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
    let registry = given.registry_for(&[])?;
    rules.extend(from_records(&records, Rc::clone(&registry)));
    ensure!(!rules.is_empty(), "no op is defined there; give llvm-tblgen the .td file that has the dialect's ops");

    let header = "# Written by `mlirscope rules`. Corrections belong in a file that comes before this one.";
    Ok(write!(io::stdout(), "{header}\n{}", checked(lines(&rules), &registry)?)?)
}

/// Ops with the same text share a line.
fn lines(rules: &Rules) -> Vec<String> {
    let mut by_rule: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (name, rule) in rules {
        by_rule.entry(rule.trim_end()).or_default().push(name);
    }
    let mut lines: Vec<_> = by_rule.iter().map(|(rule, names)| format!("{}{rule}\n", names.join(" "))).collect();
    lines.sort();
    lines
}

/// What is printed must load. A dialect's directive can have the name of a macro that means something else.
fn checked(mut lines: Vec<String>, registry: &Registry) -> Result<String> {
    loop {
        let file = |name: &str, text| RuleFile { name: name.into(), text };
        let files = [file("the new rules", lines.concat()), file("--rules", registry.own_rules().into())];
        let Err(error) = Registry::with_rules(&files) else { return Ok(lines.concat()) };
        let line = lines.get_mut(error.line - 1).filter(|_| error.file == files[0].name);
        let Some((pattern, line)) = line.and_then(|line| Some((line.match_indices(" ;").nth(1)?.0, line))) else {
            return Err(error.into());
        };
        line.replace_range(pattern.., "\n");
        let name = line.split(' ').next().unwrap_or_default();
        complain(format_args!("warning: {name} gets no pattern: {}", error.cause));
    }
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
