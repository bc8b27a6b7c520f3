//! Block headers: `^bb1(%x: f32 loc(#loc3), %y: i1):`.

use winnow::combinator::{alt, fail, opt, peek, preceded, repeat};
use winnow::prelude::*;

use super::brackets::bracketed;
use super::stream::{kind, spelled, token_if};
use super::tokens::{label, token, trivia};
use super::types::any_type;
use super::{Parsed, TokenKind, Tokens};
use crate::base::Span;

#[derive(Clone, Copy)]
pub struct BlockHeader<'a> {
    pub label: &'a str,
    /// With the parentheses.
    pub arguments: Option<&'a str>,
    /// A blank before the colon is a sign of a successor with a type after it.
    pub touches_colon: bool,
}

/// block-header ::= label (`(` arguments `)`)? `:`
pub fn block_header<'a>(input: &mut &'a str) -> Parsed<BlockHeader<'a>> {
    let (label, arguments, gap, _) =
        (label, opt(preceded(trivia, parenthesised.take())), trivia, ':'.context("`:`")).parse_next(input)?;
    Ok(BlockHeader { label, arguments, touches_colon: gap.is_empty() })
}

/// It gives up at the next label, so that a header that is not closed costs no more than its block.
fn parenthesised(input: &mut &str) -> Parsed<()> {
    peek('(').parse_next(input)?;
    let mut depth = 0;
    loop {
        trivia(input)?;
        match alt((bracketed('<').value(TokenKind::Angle), token)).parse_next(input)? {
            TokenKind::Open => depth += 1,
            TokenKind::Close if depth == 1 => return Ok(()),
            TokenKind::Close => depth -= 1,
            TokenKind::Label | TokenKind::Junk => return fail.context("`)`").parse_next(input),
            _ => {}
        }
    }
}

/// arguments ::= (argument (`,` argument)*)?, argument ::= value `:` type location?
///
/// Gives each name with its type. A damaged list still gives all names.
pub fn arguments(input: &mut Tokens<'_>, mut each: impl FnMut(Span, Option<Span>)) -> Parsed<()> {
    let argument = (kind(TokenKind::Value), opt(preceded(spelled(":"), any_type))).map(|(name, ty)| each(name, ty));
    repeat(0.., alt((argument, token_if(|_, _| true).void()))).parse_next(input)
}
