//! Whether a `{` in an op opens a region.

use crate::dialects::{Trait, Words};
use crate::ir::Form;
use crate::parse::op_names::{Enclosing, OpNames};
use crate::parse::statement::Statement;
use crate::parse::stream::Stream;
use crate::text::operations::{OpName, assignment, op_name};
use crate::text::tokens::{after_trivia, token, value};
use crate::text::types::{Type, is_builtin_keyword};
use crate::text::{TokenKind, peek};

/// Keeps the time linear for an op with very many braces.
const MAX_SIGNATURE_TOKENS: usize = 500;

/// What the text after a `{` looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Brace<'a> {
    Region,
    /// A dictionary or a list.
    Data,
    Empty,
    /// `{ word }`: a unit attribute or a lone op.
    Lone(&'a str),
    /// `{ word ...`, where the word has no dot: an op of a default dialect, or a keyword.
    Keyword(&'a str),
    /// `word %a[...` or `word : ...` in a line of its own, with the text after the word: an op or an entry of a list.
    Entry(&'a str, &'a str),
}

/// The stream is at the brace.
pub fn opens_region<'a>(statement: &Statement, stream: &Stream<'a>, names: &OpNames<'a>) -> bool {
    let Some((own, form)) = &statement.own else { return false };
    if *form == Form::Generic {
        return statement.depth() == 1;
    }
    let (inside, previous) = (&stream.rest()[1..], statement.previous(stream.text()));
    let brace = classify(inside);
    match previous.map(|(_, text)| text) {
        Some("attributes") if !after_trivia(inside).starts_with(['%', '^']) => return false,
        Some("attrs" | "=") if brace != Brace::Region => return false,
        _ => {}
    }
    let registry = names.registry;
    let listed_name = |word: &'a str| {
        let name = if word.contains('.') { word.into() } else { names.meaning(word, own).name };
        Some(name).filter(|name| registry.is_listed(name))
    };
    match brace {
        Brace::Region => true,
        Brace::Data => false,
        Brace::Keyword(word) => names.meaning(word, own).is_known,
        Brace::Entry(word, rest) => {
            // A list has commas between its lines, and does not use the parameters of the op that it is in.
            let is_parameter = |name: &str| {
                let tokens = statement.view(stream.text());
                (0..tokens.list.len().min(MAX_SIGNATURE_TOKENS))
                    .any(|index| tokens.is(index, name) && tokens.is(index + 1, ":"))
            };
            let (line, next) = rest.split_once('\n').unwrap_or((rest, ""));
            let is_one_of_lines = !line.trim_ascii_end().ends_with([',', '}', '{', '(', '[', '<'])
                && peek(after_trivia(next), op_name).is_some();
            let named = peek(rest, value).map(|(name, _)| name);
            let may_be_op = rest.strip_prefix(':').is_none_or(|ty| Type::parse_start(after_trivia(ty)).is_ok());
            let is_own_keyword = own.facts.patterns.iter().any(|pattern| pattern.has_literal(word));
            (is_one_of_lines && may_be_op && !is_own_keyword)
                || named.is_some_and(|name| names.meaning(word, own).is_known || is_parameter(name))
        }
        _ if statement.depth() > 0 => false,
        Brace::Empty => may_have_empty_region(statement, own, inside),
        // Compilers print a dictionary with no blank inside its braces.
        Brace::Lone(word) if inside.starts_with(' ') && previous.is_some() => {
            let last_word = word.rsplit_once('.').map(|(_, last)| last.to_ascii_lowercase());
            last_word.is_some_and(|last| registry.words().has(Words::Exits, &last)) || listed_name(word).is_some()
        }
        Brace::Lone(word) => listed_name(word).is_some_and(|name| registry.facts(&name).has(Trait::Terminator)),
    }
}

/// An empty dictionary is followed by more of the op; an empty region mostly ends it.
fn may_have_empty_region(statement: &Statement, own: &Enclosing, inside: &str) -> bool {
    let after = after_trivia(&after_trivia(inside)[1..]);
    let has_regions = [Trait::Function, Trait::SymbolTable, Trait::Isolated].iter().any(|&it| own.facts.has(it));
    has_regions || own.facts.implicit_terminator().is_some() || statement.is_settled || !after.starts_with(':')
}

fn classify(inside: &str) -> Brace<'_> {
    let text = after_trivia(inside);
    let on_new_line = inside[..inside.len() - text.len()].contains('\n');
    let named = peek(text, op_name).map(|(name, rest)| (name, after_trivia(rest)));
    let is_region = match (text.bytes().next(), named) {
        (Some(b'}'), _) => return Brace::Empty,
        (Some(b'^') | None, _) | (_, Some((OpName::Quoted, _))) => true,
        (Some(b'%'), _) => peek(text, assignment).is_some() || (on_new_line && !is_value_list(text)),
        (_, None) => on_new_line && matches!(peek(text, token), Some((TokenKind::Junk | TokenKind::Punctuation, _))),
        (_, Some((_, rest))) if rest.starts_with(['=', ',']) => false,
        (_, Some((OpName::Dotted(word) | OpName::Bare(word), rest))) if rest.starts_with('}') && !on_new_line => {
            return Brace::Lone(word);
        }
        (_, Some((OpName::Dotted(_), _))) => true,
        (_, Some((OpName::Bare(word), rest))) if on_new_line && (rest.starts_with(':') || is_indexed_value(rest)) => {
            return Brace::Entry(word, rest);
        }
        (_, Some((_, rest))) if rest.starts_with(':') => false,
        (_, Some((OpName::Bare(word), _))) if !on_new_line => return Brace::Keyword(word),
        (_, Some((OpName::Bare(word), _))) => !is_builtin_keyword(word),
    };
    if is_region { Brace::Region } else { Brace::Data }
}

/// `%a[`, as in a list of the buffers that an op reads and writes.
fn is_indexed_value(text: &str) -> bool {
    peek(text, (value, '[')).is_some()
}

fn is_value_list(text: &str) -> bool {
    peek(text, value).is_some_and(|(_, rest)| after_trivia(rest).starts_with([',', ':', '[', '}', '=', '-']))
}
