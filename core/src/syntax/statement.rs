//! Collects the tokens of one op. An op runs while a bracket is open or what follows cannot start another.

use super::boundary::{self, Brace, Name};
use super::lexer::{self, Kind, after_trivia};
use super::reader::{Parent, Reader};
use super::tokens::{Token, Tokens};
use super::{brackets, types};
use crate::Span;
use crate::dialects::{self, Trait};
use crate::input::Refusal;
use crate::ir::{Form, NONE, RegionId};

/// Words that carry an op on to a new line in many dialects.
const CONTINUATIONS: [&str; 18] = [
    "attributes",
    "attrs",
    "else",
    "do",
    "cond",
    "ins",
    "outs",
    "to",
    "into",
    "loc",
    "step",
    "iter_args",
    "reducer",
    "case",
    "default",
    "as",
    "in",
    "init",
];

/// Words after which an op's name is part of another op.
const OP_INTRODUCERS: [&str; 3] = ["applies", "wraps", "controls"];

/// The brackets that an op has open.
#[derive(Default)]
pub struct Nesting {
    pub depth: usize,
    /// The first `<` that could not be stepped over and has no `>` yet, and how many there are.
    open_angles: Option<(Span, usize)>,
}

pub struct Statement<'p> {
    /// The op itself, as the parent of its regions. `None` for the value of an alias.
    pub own: Option<Parent<'p>>,
    pub parent: Parent<'p>,
    /// The index of its first token.
    pub base: usize,
    pub has_results: bool,
    pub has_labels: bool,
    pub last_region: Option<RegionId>,
    /// The index after the token of its last region.
    pub after_region: usize,
    indent: usize,
    nesting: Nesting,
    /// Whether it has a `: type` or a region, after which little can follow.
    is_settled: bool,
}

impl<'p> Statement<'p> {
    pub fn new(
        reader: &Reader<'_>,
        own: Option<Parent<'p>>,
        parent: Parent<'p>,
        indent: usize,
        has_results: bool,
    ) -> Self {
        let base = reader.tokens.len();
        let nesting = Nesting::default();
        Self {
            own,
            parent,
            base,
            has_results,
            has_labels: false,
            last_region: None,
            after_region: base,
            indent,
            nesting,
            is_settled: own.is_none(),
        }
    }

    pub fn of_alias(reader: &Reader<'_>, root: Parent<'p>) -> Self {
        Self::new(reader, None, root, 0, false)
    }
}

impl<'a> Reader<'a> {
    pub fn tokens_from(&self, base: usize) -> Tokens<'_> {
        Tokens { text: self.text, list: &self.tokens[base..] }
    }

    pub fn statement(&mut self, statement: &mut Statement<'_>) -> Result<(), Refusal> {
        loop {
            self.skip_trivia();
            let Some(&first) = self.rest().first() else { break };
            if !self.at_line_start && self.push_plain_token(statement) {
                continue;
            }
            let is_over = match (statement.nesting.depth, self.at_line_start) {
                (0, _) if first == b'}' => true,
                (0, true) => self.ends_before_line(statement),
                (0, false) => self.ends_within_line(statement, first),
                _ if first == b'}' => !self.open_brackets(statement).any(|bracket| bracket == b'{'),
                (_, true) => self.ends_with_open_bracket(statement),
                (_, false) => false,
            };
            if is_over {
                break;
            }
            if first == b'{' && self.opens_region(statement) {
                self.nested_region(statement)?;
                statement.is_settled = true;
            } else {
                statement.is_settled |= first == b':' && statement.nesting.depth == 0;
                statement.has_labels |= first == b'^';
                self.push_token(statement.base, &mut statement.nesting);
            }
        }
        self.report_unclosed(statement);
        Ok(())
    }

    /// Takes what most of a text consists of and can never end an op: a comma, an arrow or a simple shaped type.
    #[inline(always)]
    fn push_plain_token(&mut self, statement: &mut Statement<'_>) -> bool {
        const KEYWORD: usize = "tensor".len();
        let (at, rest) = (self.at, self.rest());
        let (kind, start, end) = match rest {
            [b',' | b'=', ..] => (Kind::Punctuation, at, at + 1),
            [b'-', b'>', ..] => (Kind::Punctuation, at, at + 2),
            [b':', ..] => {
                statement.is_settled |= statement.nesting.depth == 0;
                (Kind::Punctuation, at, at + 1)
            }
            _ if matches!(rest.first_chunk(), Some(b"tensor<" | b"memref<" | b"vector<")) => {
                let Some(length) = brackets::flat_angle_length(&rest[KEYWORD..]) else { return false };
                self.tokens.push(Token { kind: Kind::Word, span: Span::new(at, at + KEYWORD), link: NONE });
                (Kind::Angle, at + KEYWORD, at + KEYWORD + length)
            }
            _ => return false,
        };
        self.tokens.push(Token { kind, span: Span::new(start, end), link: NONE });
        self.at = end;
        true
    }

    /// Innermost first.
    fn open_brackets(&self, statement: &Statement<'_>) -> impl DoubleEndedIterator<Item = u8> {
        let base = statement.base;
        let own = &self.brackets[self.brackets.len() - statement.nesting.depth..];
        own.iter().rev().map(move |&index| self.text.as_bytes()[self.tokens[base + index as usize].span.start as usize])
    }

    fn report_unclosed(&mut self, statement: &Statement<'_>) {
        let first = self.brackets.len() - statement.nesting.depth;
        let bracket = self.brackets.get(first).map(|&index| self.tokens[statement.base + index as usize].span);
        self.brackets.truncate(first);
        match bracket.or(statement.nesting.open_angles.map(|(span, _)| span)) {
            Some(_) if self.rest().is_empty() => self.report_end("an operation"),
            Some(span) => self.problem(span, format!("this `{}` is not closed", &self.text[span])),
            None if self.rest().is_empty() && self.is_dangling(statement) => self.report_end("an operation"),
            None => {}
        }
    }

    /// Takes a token as the lexer sees it.
    #[inline]
    pub fn next_token(&mut self) -> Token {
        let mut rest = self.rest();
        let kind = lexer::token(&mut rest).unwrap_or(Kind::End);
        let span = Span::new(self.at, self.text.len() - rest.len());
        (self.at, self.at_line_start) = (span.end as usize, false);
        Token { kind, span, link: NONE }
    }

    /// Takes a token, or a whole bracket that holds no value, and matches brackets.
    pub fn push_token(&mut self, base: usize, nesting: &mut Nesting) {
        let first = self.rest()[0];
        let mut token = self.next_token();
        match (token.kind, first) {
            (_, b'<') if !matches!(self.rest(), [b'=', ..] | [b'-', b' ' | b'(' | b'%', ..]) => {
                if !self.extend_over_bracket(&mut token, 0, Kind::Angle) {
                    nesting.open_angles.get_or_insert((token.span, 0)).1 += 1;
                }
            }
            (_, b'>') => {
                nesting.open_angles =
                    nesting.open_angles.map(|(span, count)| (span, count - 1)).filter(|open| open.1 > 0)
            }
            (Kind::Word, b'l')
                if token.span.len() == 3 && self.text[token.span.start as usize..].starts_with("loc(") =>
            {
                self.extend_over_bracket(&mut token, "loc".len(), Kind::Location);
            }
            (Kind::Open, b'{') if self.extend_over_bracket(&mut token, 0, Kind::Dictionary) => {}
            (Kind::Open, _) => {
                self.brackets.push((self.tokens.len() - base) as u32);
                nesting.depth += 1;
            }
            (Kind::Close, _) => {
                let open = self.brackets.last().map(|&index| base + index as usize).filter(|_| nesting.depth > 0);
                if let Some(open) = open {
                    self.tokens[open].link = (self.tokens.len() - base) as u32;
                    self.brackets.pop();
                    nesting.depth -= 1;
                }
                // Interval notation such as `[0, 4)` pairs unlike brackets.
                if open.is_none() {
                    self.problem(token.span, format!("this `{}` closes nothing", first as char));
                }
            }
            (Kind::Junk, b'"') => self.problem(token.span, "this string is not closed".into()),
            (Kind::Junk, _) if self.tokens.last().is_none_or(|last| last.kind != Kind::Junk) => {
                self.problem(token.span, format!("unexpected character {:?}", &self.text[token.span]));
            }
            _ => {}
        }
        self.tokens.push(token);
    }

    /// Makes `token` cover the bracket that opens at `offset` in it, if that closes and holds no value.
    fn extend_over_bracket(&mut self, token: &mut Token, offset: usize, kind: Kind) -> bool {
        let start = token.span.start as usize + offset;
        if start < self.stuck_until {
            return false;
        }
        match brackets::opaque_length(&self.text.as_bytes()[start..]) {
            Ok(length) => {
                self.at = start + length;
                (token.kind, token.span.end) = (kind, self.at as u32);
                true
            }
            Err(stuck) => {
                if stuck.depth > 8 {
                    self.stuck_until = start + stuck.at;
                }
                false
            }
        }
    }

    fn previous(&self, statement: &Statement<'_>) -> Option<(Kind, &'a str)> {
        self.tokens[statement.base..].last().map(|token| (token.kind, &self.text[token.span]))
    }

    /// Whether the last token demands another.
    #[inline]
    fn is_dangling(&self, statement: &Statement<'_>) -> bool {
        let is_open_ended = |token: &Token| {
            token.kind == Kind::Punctuation && b",=:-|<".contains(&self.text.as_bytes()[token.span.start as usize])
        };
        self.tokens[statement.base..].last().map_or(statement.own.is_none(), is_open_ended)
    }

    fn ends_with_open_bracket(&mut self, statement: &Statement<'_>) -> bool {
        if !boundary::could_start_op(self.rest()) && boundary::after_block_header(self.rest()).is_none() {
            return false;
        }
        if self.at >= self.brackets_verdict.1 {
            let (closes, length) = boundary::brackets_close(self.rest(), self.open_brackets(statement).rev());
            self.brackets_verdict = (closes, self.at + length);
        }
        !self.brackets_verdict.0
    }

    fn ends_before_line(&mut self, statement: &Statement<'_>) -> bool {
        let rest = self.rest();
        if rest[0] == b'%' && boundary::is_clear_assignment(rest) {
            self.clear_assignment_at = self.at;
            return true;
        }
        let is_dangling = self.is_dangling(statement);
        let is_indented = self.indent > statement.indent;
        let mut after_name = rest;
        match (rest[0], boundary::op_name(&mut after_name)) {
            (b'#' | b'!', _) if boundary::is_alias_definition(rest) => true,
            (b'{', _) if rest.starts_with(b"{-#") => true,
            (b'^', _) => boundary::after_block_header(rest).is_some() && (!is_dangling || !is_indented),
            (_, Ok(Name::Dotted(_))) if after_trivia(after_name).starts_with(b"%") => true,
            _ if is_dangling => false,
            (b'%', _) if boundary::assignment(rest).is_some() => true,
            (_, Ok(Name::Quoted)) => statement.is_settled || !is_indented,
            (_, Ok(_)) if after_trivia(after_name).starts_with(b"=") => {
                statement.parent.is_root && !is_indented && statement.is_settled
            }
            (_, Ok(Name::Dotted(_))) => true,
            (_, Ok(Name::Bare(word))) => self.is_op_word(statement, word, after_name, is_indented),
            (b':' | b',' | b'{', _) => false,
            _ if is_indented || rest.starts_with(b"->") => false,
            (b'(' | b'[' | b'<' | b'=' | b'@' | b'!' | b'#', _) if !statement.parent.is_root => false,
            _ => statement.is_settled || lexer::token(&mut { rest }) == Ok(Kind::Junk),
        }
    }

    /// Whether a word with no dot, at the start of a line, starts an op.
    fn is_op_word(&self, statement: &Statement<'_>, word: &[u8], after: &[u8], is_indented: bool) -> bool {
        let word = &self.text[self.at..self.at + word.len()];
        let is_own_keyword =
            statement.own.is_some_and(|own| own.facts.patterns.iter().any(|pattern| pattern.has_literal(word)));
        if is_own_keyword && is_indented {
            return false;
        }
        if self.dialect_of_bare(word, statement.parent).is_some_and(|dialect| !dialect.is_empty() || !is_indented) {
            return true;
        }
        if statement.own.is_none() {
            return !is_indented;
        }
        let follows_region = self.previous(statement).is_some_and(|(kind, _)| kind == Kind::Region);
        let is_clause = after.starts_with(b"(")
            || after.starts_with(b"[")
            || (follows_region && after_trivia(after).starts_with(b"{"));
        let is_prose = statement.parent.is_root
            && follows_region
            && !after_trivia(after).first().is_some_and(|next| b"({".contains(next));
        let is_keyword = is_own_keyword || CONTINUATIONS.contains(&word) || types::is_builtin_keyword(word.as_bytes());
        is_prose || !(is_indented || is_clause || is_keyword)
    }

    /// MLIR needs no line breaks, and a paste may have lost them.
    #[inline]
    fn ends_within_line(&self, statement: &Statement<'_>, first: u8) -> bool {
        if !matches!(first, b'%' | b'"' | b'^' | b'#' | b'!' | b'{' | b'a'..=b'z' | b'A'..=b'Z')
            || self.is_dangling(statement)
        {
            return false;
        }
        let mut rest = self.rest();
        match first {
            b'%' => match boundary::assignment(rest) {
                Some((Name::Bare(word), _)) => {
                    let word = std::str::from_utf8(word).unwrap_or_default();
                    self.dialect_of_bare(word, statement.parent).is_some() && !matches!(word, "min" | "max")
                }
                assignment => assignment.is_some(),
            },
            b'{' => rest.starts_with(b"{-#"),
            b'#' | b'!' => statement.parent.is_root && boundary::is_alias_definition(rest),
            b'^' => boundary::after_block_header(rest).is_some_and(|after| after.starts_with(b":")),
            _ => match boundary::op_name(&mut rest) {
                Ok(Name::Bare(word)) if !matches!(word, b"return" | b"call" | b"module") => false,
                Ok(name) => !after_trivia(rest).starts_with(b"=") && self.starts_op_within_line(statement, name, rest),
                Err(_) => false,
            },
        }
    }

    fn starts_op_within_line(&self, statement: &Statement<'_>, name: Name<'_>, after: &[u8]) -> bool {
        let is_complete = match self.previous(statement) {
            Some((Kind::Word, word)) if OP_INTRODUCERS.contains(&word) => return false,
            Some((Kind::Punctuation, mark)) if mark != ">" => return false,
            Some((Kind::Word, word)) => types::is_scalar_keyword(word.as_bytes()),
            previous => previous.is_some(),
        };
        let is_over = statement.is_settled && is_complete;
        match name {
            Name::Quoted => is_over && after_trivia(after).first().is_some_and(|next| b"%)".contains(next)),
            Name::Dotted(word) => {
                is_over || after.starts_with(b" %") || dialects::is_known(&self.text[self.at..self.at + word.len()])
            }
            Name::Bare(word) => is_over || word == b"return" || (word == b"call" && after.starts_with(b" @")),
        }
    }

    fn opens_region(&self, statement: &Statement<'_>) -> bool {
        let Some(own) = statement.own else { return false };
        if self.ir.ops[own.op.index()].form == Form::Generic {
            return statement.nesting.depth == 1;
        }
        let brace = boundary::classify_brace(&self.rest()[1..]);
        match self.previous(statement).map(|(_, text)| text) {
            Some("attributes") if !matches!(after_trivia(&self.rest()[1..]), [b'%' | b'^', ..]) => return false,
            Some("attrs" | "=") if brace != Brace::Region => return false,
            _ => {}
        }
        let full_name = |word: &[u8]| {
            let word = std::str::from_utf8(word).ok()?;
            let dialect = if word.contains('.') { "" } else { self.dialect_of_bare(word, own)? };
            Some(if dialect.is_empty() { word.to_owned() } else { format!("{dialect}.{word}") })
        };
        match brace {
            Brace::Region => true,
            Brace::Data => false,
            Brace::Empty => statement.nesting.depth == 0 && self.may_have_empty_region(statement, own),
            // Compilers print a dictionary with no blank inside its braces.
            Brace::Lone(word) if self.rest().starts_with(b"{ ") && self.previous(statement).is_some() => {
                let is_exit = [&b".yield"[..], b".return"].iter().any(|end| word.to_ascii_lowercase().ends_with(end));
                let is_op = |name: String| dialects::is_listed(&name);
                statement.nesting.depth == 0 && (is_exit || full_name(word).is_some_and(is_op))
            }
            Brace::Lone(word) => full_name(word).is_some_and(|name| {
                dialects::is_listed(&name)
                    && dialects::facts(&name).has(Trait::Terminator)
                    && statement.nesting.depth == 0
            }),
            Brace::Keyword(word) => full_name(word).is_some(),
        }
    }

    /// An empty dictionary is followed by more of the op; an empty region mostly ends it.
    fn may_have_empty_region(&self, statement: &Statement<'_>, own: Parent<'_>) -> bool {
        let after = after_trivia(&after_trivia(&self.rest()[1..])[1..]);
        let has_regions =
            [Trait::Function, Trait::SymbolTable, Trait::Isolated].iter().any(|&property| own.facts.has(property));
        has_regions || own.facts.implicit_terminator().is_some() || statement.is_settled || !after.starts_with(b":")
    }

    fn nested_region(&mut self, statement: &mut Statement<'_>) -> Result<(), Refusal> {
        let Some(own) = statement.own else { return Ok(()) };
        let binders = self.find_binders(statement, own);
        let keyword = self.tokens[statement.base..].last().filter(|token| token.kind == Kind::Word);
        let keyword =
            keyword.map(|token| token.span).filter(|&span| !types::is_scalar_keyword(self.text[span].as_bytes()));
        let region = self.region(own, keyword.unwrap_or_default(), &binders)?;
        match statement.last_region.replace(region) {
            Some(previous) => self.ir.regions[previous.index()].next = region.0,
            None => self.ir.ops[own.op.index()].first_region = region.0,
        }
        self.tokens.push(Token { kind: Kind::Region, span: self.ir.regions[region.index()].span, link: NONE });
        statement.after_region = self.tokens.len();
        Ok(())
    }
}
