//! Text for the page: lines of the source, and two states side by side.

use std::borrow::Cow;

use super::details::brief_text;
use super::{Comparison, Line, LinePair, Target};
use crate::analysis::diff::{Change, Diff};
use crate::analysis::weights::abridge;
use crate::base::clip;
use crate::ir::{Ir, Op};
use crate::session::Answer;
use crate::text::types::is_scalar_keyword;
use crate::text::{TokenKind, lex};

const MAX_LINE_CHARACTERS: usize = 1500;
/// Unchanged ops that are shown around each change.
const CONTEXT: usize = 3;

pub fn lines(ir: &Ir, first: u32, count: u32, answer: Option<&Answer>) -> Vec<Line> {
    let source = ir.source();
    let line = |number: u32| {
        let span = source.line_span(number);
        let ops = || {
            ir.op_around(span.end.saturating_sub(1))
                .into_iter()
                .chain(ir.op_at(crate::input::Position { line: number, column: 1 }))
        };
        let is_in = |set: &crate::ir::OpSet| ops().any(|op| op.position().line == number && set.contains(op.id));
        let (is_root, is_member) =
            answer.map_or((false, false), |answer| (is_in(&answer.roots), is_in(&answer.members)));
        Line { number, pieces: colour_tokens(&shorten(ir.text(span))), is_root, is_member }
    };
    (first.max(1)..=source.line_count()).take(count.min(500) as usize).map(line).collect()
}

/// A line of any length, in time that does not depend on it.
fn shorten(line: &str) -> String {
    let ends: Cow<'_, str> = match line.len() {
        ..100_000 => line.into(),
        length => [&line[..line.floor_char_boundary(5000)], "…", &line[line.floor_char_boundary(length - 200)..]]
            .concat()
            .into(),
    };
    clip(&abridge(&ends), MAX_LINE_CHARACTERS).into_owned()
}

fn colour_tokens(line: &str) -> Vec<(String, String)> {
    let mut pieces: Vec<(String, String)> = Vec::new();
    let (mut end, mut has_name) = (0, false);
    for (kind, start, token) in lex(line) {
        let class = match kind {
            TokenKind::Word | TokenKind::String
                if !has_name && !line.trim_start().starts_with(['^', '}', '#', '!']) =>
            {
                "op"
            }
            TokenKind::Word if is_scalar_keyword(token) || ["tensor", "memref", "vector"].contains(&token) => "type",
            TokenKind::Value => "value",
            TokenKind::Bang => "type",
            TokenKind::String => "string",
            TokenKind::Number => "number",
            TokenKind::Symbol | TokenKind::Label => "symbol",
            TokenKind::Comment => "comment",
            _ => "",
        };
        has_name |= class == "op";
        let text = &line[std::mem::replace(&mut end, start + token.len())..end];
        match pieces.last_mut().filter(|(last, _)| last == class) {
            Some((_, joined)) => *joined += text,
            None => pieces.push((class.into(), text.into())),
        }
    }
    pieces
}

/// About `limit` rows; `None` if there is no earlier state of the function.
pub fn side_by_side(diff: &Diff, function: Op<'_>, limit: usize) -> Option<Comparison> {
    if diff.is_unknown(function) {
        return None;
    }
    let mut erased = diff.erased_from(function.id).into_iter().peekable();
    // Each row is a change and the two ops; the text is made only for those that are kept.
    let mut rows = Vec::new();
    for op in function
        .subtree()
        .filter(|&op| !op.is_implicit() && (op == function || (op.scope() == function && !op.is_scope())))
        .filter(|&op| !diff.is_unknown(op))
    {
        let origin = diff.origin(op.id);
        while let Some((index, old)) =
            erased.next_if(|(_, old)| origin.as_ref().is_some_and(|origin| old.id < origin.id))
        {
            rows.push((Change::Erased, Some(old.clone()), None, Target::Erased(index)));
        }
        rows.push((diff.change(op.id), origin, Some(op), Target::Op(op.id)));
    }
    rows.extend(erased.map(|(index, old)| (Change::Erased, Some(old.clone()), None, Target::Erased(index))));

    let side = |op: Option<Op<'_>>| {
        let indent = |op: Op<'_>| {
            "  ".repeat(op.ancestors().take_while(|outer| !outer.is_scope()).count() + usize::from(!op.is_scope()))
        };
        op.map(|op| {
            (op.position().line, indent(op) + &brief_text(op, 400).split_whitespace().collect::<Vec<_>>().join(" "))
        })
        .unwrap_or_default()
    };
    let mut pairs: Vec<LinePair> = Vec::new();
    for (index, (change, old, new, target)) in rows.iter().enumerate() {
        if pairs.len() >= limit {
            let later_changes = rows[index..].iter().filter(|row| row.0 != Change::Unchanged).count();
            return Some(Comparison { rows: pairs, later_changes });
        }
        let mut near = rows[index.saturating_sub(CONTEXT)..].iter().take(index.min(CONTEXT) + 1 + CONTEXT);
        if near.any(|row| row.0 != Change::Unchanged) {
            pairs.push(LinePair {
                old: side(old.as_ref().map(|old| old.op())),
                new: side(*new),
                change: *change,
                target: Some(*target),
            });
        } else if pairs.last().is_none_or(|last| last.target.is_some()) {
            pairs.push(LinePair { old: side(None), new: side(None), change: Change::Unchanged, target: None });
        }
    }
    Some(Comparison { rows: pairs, later_changes: 0 })
}
