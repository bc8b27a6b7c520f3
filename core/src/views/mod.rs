//! From an IR to a picture. A kind of view is a module that fills a [`Graph`](crate::draw::Graph) and gives a
//! [`Picture`].

pub mod dataflow;
mod highlights;
mod keys;
mod opening;
mod picture;
mod scope_groups;
mod spelling;
mod view;

pub use keys::{GroupKey, find_op, function_key, op_key, split_function_key, symbol_path};
pub use opening::{Control, Opening};
pub use picture::{Picture, Subject};
pub use spelling::{short_type, spell_number};
pub use view::{Detail, Focus, Options, View};
