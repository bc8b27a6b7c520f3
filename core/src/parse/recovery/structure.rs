//! What custom syntax shows when no pattern fits it.

use crate::dialects::Trait;
use crate::ir::AttributeValue;
use crate::parse::op_tokens::OpTokens;
use crate::parse::reading::ReadOp;
use crate::text::{Token, TokenKind};

/// Takes every value as an operand, in text order, and dictionaries and `name = value` as attributes.
pub fn read(op: &mut ReadOp<'_>, list: &[Token]) {
    let tokens = OpTokens { text: op.input.source, list };
    op.add_all_operands(list);
    read_symbol_definition(op, tokens);
    let mut index = 0;
    while tokens.kind(index) != TokenKind::End {
        let is_setting = tokens.kind(index) == TokenKind::Word && tokens.is(index + 1, "=");
        if let Some(end) = is_setting.then(|| tokens.attribute_end(index + 2)).flatten() {
            op.add_attribute(tokens.text(index), AttributeValue::Written(tokens.span(index + 2, end)));
            index = end;
            continue;
        }
        if tokens.is_attribute_dictionary(index) {
            op.add_dictionary(list[index].span);
        }
        index = tokens.after(index);
    }
}

/// `private @name(...)`
fn read_symbol_definition(op: &mut ReadOp<'_>, tokens: OpTokens<'_>) {
    let Some(symbol) = (0..).find(|&index| tokens.kind(index) != TokenKind::Word) else { return };
    let is_plain_name = tokens.kind(symbol) == TokenKind::Symbol && !tokens.text(symbol).contains("::@");
    if op.input.result_count > 0 || !is_plain_name || !op.reading.operands.is_empty() || op.facts.has(Trait::Call) {
        return;
    }
    let visibility = (0..symbol).find(|&index| matches!(tokens.text(index), "public" | "private" | "nested"));
    if visibility.is_none() && !op.has_regions && !op.input.parent.facts.has(Trait::SymbolTable) {
        return;
    }
    op.add_attribute("sym_name", AttributeValue::Written(tokens.list[symbol].span));
    if let Some(index) = visibility {
        op.add_attribute("sym_visibility", AttributeValue::Written(tokens.list[index].span));
    }
    if tokens.is(symbol + 1, "(") {
        op.add_attribute("function_type", AttributeValue::Implied);
    }
}
