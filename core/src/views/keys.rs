//! Names for ops and functions that can be kept in a link: their places in the text.

use crate::analysis::outline::GroupId;
use crate::input::Position;
use crate::ir::{Ir, Op};
use crate::text::quote_symbol;

/// `@module::@function`, or the op's name if it defines no symbol.
pub fn symbol_path(op: Op<'_>) -> String {
    let Some(own) = op.symbol() else { return op.name().into() };
    let outer = op.ancestors().filter(|outer| outer.parent().is_some()).filter_map(Op::symbol);
    let mut names: Vec<_> = [own].into_iter().chain(outer).map(|name| quote_symbol(&name)).collect();
    names.reverse();
    names.join("::")
}

/// The path finds the function again in another dump or after an edit; the place tells namesakes apart.
pub fn function_key(op: Op<'_>) -> String {
    format!("{} at {}", symbol_path(op), op_key(op))
}

/// The path and the place in a key; either may be missing.
pub fn split_function_key(key: &str) -> (&str, &str) {
    let is_place = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    key.rsplit_once(" at ").filter(|(_, place)| is_place(place)).unwrap_or(if is_place(key) {
        ("", key)
    } else {
        (key, "")
    })
}

/// `line:column`. The implicit module has column 0 on the line of its first op.
pub fn op_key(op: Op<'_>) -> String {
    match op.children().next().filter(|_| op.is_implicit()) {
        Some(first) => format!("{}:0", first.position().line),
        None => format!("{}:{}", op.position().line, op.position().column),
    }
}

pub fn find_op<'a>(ir: &'a Ir, key: &str) -> Option<Op<'a>> {
    let (line, column) = key.split_once(':')?;
    let op = ir.op_at(Position { line: line.parse().ok()?, column: column.parse().ok()? })?;
    Some(if column == "0" { ir.op(op.chunk().root) } else { op })
}

/// What a key says of a group. It is that of an op in it, a letter and its level: `12:5.g2`.
#[derive(Clone, Copy)]
pub enum GroupKey {
    Open,
    Unrolled,
}

impl GroupKey {
    fn infix(self) -> &'static str {
        [".g", ".u"][self as usize]
    }

    pub fn of(self, ir: &Ir, group: GroupId) -> String {
        format!("{}{}{}", op_key(ir.op(group.op)), self.infix(), group.level)
    }

    pub fn find(self, ir: &Ir, key: &str) -> Option<GroupId> {
        let (op, level) = key.split_once(self.infix())?;
        Some(GroupId { op: find_op(ir, op)?.id, level: level.parse().ok()? })
    }
}
