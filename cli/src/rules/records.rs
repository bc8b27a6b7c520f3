//! The output of `llvm-tblgen --dump-json`.

use anyhow::{Context, Result, ensure};
use serde_json::Value;

pub struct Records(Value);

#[derive(Clone, Copy)]
pub struct Record<'a> {
    all: &'a Value,
    own: &'a Value,
}

impl Records {
    pub fn parse(json: &[u8]) -> Result<Self> {
        const ADVICE: &str = "this is not the output of `llvm-tblgen --dump-json`";
        let records: Value = serde_json::from_slice(json).context(ADVICE)?;
        ensure!(records["!instanceof"].is_object(), ADVICE);
        Ok(Self(records))
    }

    pub fn all(&self, class: &str) -> impl Iterator<Item = Record<'_>> {
        strings(&self.0["!instanceof"][class]).map(|name| Record { all: &self.0, own: &self.0[name] })
    }
}

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

impl<'a> Record<'a> {
    pub fn name(self) -> &'a str {
        self.text("!name")
    }

    pub fn is(self, class: &str) -> bool {
        self.name() == class || strings(&self.own["!superclasses"]).any(|other| other == class)
    }

    /// Empty if the field is not set.
    pub fn text(self, field: &str) -> &'a str {
        self.own[field].as_str().unwrap_or_default()
    }

    pub fn texts(self, field: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        strings(&self.own[field])
    }

    pub fn flag(self, field: &str) -> bool {
        self.own[field] == 1
    }

    pub fn get(self, field: &str) -> Option<Self> {
        self.follow(&self.own[field])
    }

    pub fn list(self, field: &str) -> Vec<Self> {
        self.own[field].as_array().into_iter().flatten().filter_map(|item| self.follow(item)).collect()
    }

    /// The name and the record of each argument of a DAG.
    pub fn dag(self, field: &str) -> Vec<(&'a str, Self)> {
        let arguments = self.own[field]["args"].as_array().into_iter().flatten();
        arguments.filter_map(|pair| Some((pair[1].as_str().unwrap_or_default(), self.follow(&pair[0])?))).collect()
    }

    fn follow(self, reference: &Value) -> Option<Self> {
        Some(Self { all: self.all, own: &self.all[reference["def"].as_str()?] })
    }
}
