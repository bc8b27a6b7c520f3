//! MLIR bytecode to generic-form text, so that all else works through the one path for text.

mod weights;

pub(crate) use weights::Weights;
