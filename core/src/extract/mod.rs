//! Turns a set of ops into a module that stands alone, by splicing the original text. It needs no printer,
//! and keeps syntax that is not understood.

mod dependencies;
mod names;
mod plan;
mod write;

use std::{error, fmt};

use crate::ir::{Ir, Op, OpSet};

#[derive(Clone, Debug, Default, PartialEq, Eq, serde_tuple::Serialize_tuple, serde_tuple::Deserialize_tuple)]
pub struct Options {
    /// Of the new function.
    pub name: String,
    /// Large constants become arguments; those that cannot, in regions and globals, lose their data.
    pub without_weights: bool,
    /// Return only the results that nothing in the slice uses, rather than all.
    pub only_unused_results: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Extraction {
    pub text: String,
    /// What to check by hand, such as a guessed type. The text has them as comments.
    pub notes: Vec<String>,
}

/// Why no valid function can be made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExtractError(String);

impl ExtractError {
    fn at(op: Op<'_>, reason: impl fmt::Display) -> Self {
        let position = op.position();
        Self(format!("cannot extract `{}` at {}:{}: {reason}", op.name(), position.line, position.column))
    }
}

impl fmt::Display for ExtractError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl error::Error for ExtractError {}

/// Ops from different chunks give as many modules, with `// -----` between them.
pub fn extract(ir: &Ir, ops: &OpSet, options: &Options) -> Result<Extraction, ExtractError> {
    let ops: Vec<_> = ops.iter().map(|id| ir.op(id)).collect();
    let mut by_chunk: Vec<_> = ops.chunk_by(|a, b| a.chunk().root == b.chunk().root).collect();
    if by_chunk.is_empty() {
        by_chunk.push(&[]);
    }
    let module = |ops: &[Op<'_>]| {
        let root = ir.op(ops.first().map_or(ir.chunks()[0].root, |op| op.chunk().root));
        write::module(root, &plan::Plan::new(ops, options)?, options)
    };
    by_chunk.into_iter().map(module).collect()
}

impl FromIterator<Self> for Extraction {
    fn from_iter<Parts: IntoIterator<Item = Self>>(parts: Parts) -> Self {
        let join = |mut all: Self, part: Self| {
            all.text.extend(["\n// -----\n\n", &part.text]);
            all.notes.extend(part.notes);
            all
        };
        parts.into_iter().reduce(join).unwrap_or_default()
    }
}
