//! What can be told of an op that no rule describes, or whose text is damaged: where it starts and ends, which of its
//! braces are regions, and what its tokens are likely to mean. Nothing here knows an op; the words are in the rules.

pub mod braces;
pub mod endings;
pub mod starts;
pub mod structure;
pub mod types;
