//! The user's rules: those that `--rules` names, and then the `mlirscope.rules` nearest to each input.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{env, fs};

use anyhow::Result;
use mlirscope_core::dialects::{Registry, RuleFile};
use mlirscope_core::parse::Parser;

use crate::files;

const FOUND_NAME: &str = "mlirscope.rules";

pub struct RuleFiles {
    given: Vec<RuleFile>,
    /// By the files that were found. Thousands of inputs mostly share one.
    registries: RefCell<HashMap<Vec<PathBuf>, Rc<Registry>>>,
}

fn read(path: &Path) -> Result<RuleFile> {
    Ok(RuleFile::new(files::name(path), &files::bytes(path)?))
}

/// What comes through a pipe counts as being in the working folder.
fn found_for(input: &Path) -> Option<PathBuf> {
    let is_stored = !files::is_stdin(input) && (input.is_file() || input.is_dir());
    let place = if is_stored { fs::canonicalize(input) } else { env::current_dir() };
    place.ok()?.ancestors().map(|folder| folder.join(FOUND_NAME)).find(|path| path.is_file())
}

impl RuleFiles {
    pub fn new(paths: &[PathBuf]) -> Result<Self> {
        let given = paths.iter().map(|path| read(path)).collect::<Result<_>>()?;
        Ok(Self { given, registries: RefCell::default() })
    }

    /// Inputs that are compared must be read alike, so they share the rules of all of them.
    pub fn registry_for(&self, inputs: &[&Path]) -> Result<Rc<Registry>> {
        let mut found = Vec::new();
        for path in inputs.iter().filter_map(|input| found_for(input)) {
            found.extend((!found.contains(&path)).then_some(path));
        }
        if let Some(registry) = self.registries.borrow().get(&found) {
            return Ok(Rc::clone(registry));
        }
        let all = self.given.iter().cloned().map(Ok).chain(found.iter().map(|path| read(path)));
        let registry = Registry::with_rules(&all.collect::<Result<Vec<_>>>()?)?;
        self.registries.borrow_mut().insert(found, Rc::clone(&registry));
        Ok(registry)
    }

    pub fn parser_for(&self, inputs: &[&Path]) -> Result<Parser> {
        Ok(Parser::new(self.registry_for(inputs)?))
    }
}
