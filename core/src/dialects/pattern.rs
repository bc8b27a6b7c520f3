//! The custom syntax of an op, compiled to steps for a backtracking matcher.

use super::{Facts, Slot};
use crate::text::lex;

const MAX_DEPTH: usize = 100;
const MAX_STEPS: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// `word`, or any punctuation
    Literal(Box<str>),
    /// `%name`
    Operand(Slot),
    /// `%%name`: an argument of a region
    Argument(Slot),
    /// `$name`
    Attribute(Slot),
    /// `$$name`: one item of a list attribute
    Item(Slot),
    /// `++name=1`: an item that takes no text here, with what it then is
    DefaultItem(Slot, Box<str>),
    /// `@name`
    Symbol(Slot),
    /// `{name}`
    Dictionary(Slot),
    /// `+name`: an attribute that takes no text here
    Mark(Slot),
    /// `name=((` and its `))`: an attribute whose text is all that the group matches
    Open,
    Close(Slot),
    /// `!name` or `!name<!prefix>`, the prefix being what a type that is printed from its `<` lacks
    Type(Slot, Box<str>),
    /// `~name`: a value that is named again but is no further operand; its type goes to that slot
    Tied(Slot),
    /// `^`
    Successor,
    /// `{}`
    Region,
    /// `.name`, or one token of `...name`; a value is an operand of that name
    Any(Slot),
    /// Goes on, and if that fails, goes to the given step.
    Try(usize),
    /// Goes to the given step, and if that fails, goes on.
    Prefer(usize),
    Jump(usize),
}

impl Step {
    pub fn slot(&self) -> Option<Slot> {
        use Step::*;
        match *self {
            Operand(slot) | Argument(slot) | Attribute(slot) | Item(slot) | DefaultItem(slot, _) | Symbol(slot) => {
                Some(slot)
            }
            Dictionary(slot) | Mark(slot) | Close(slot) | Type(slot, _) | Tied(slot) | Any(slot) => Some(slot),
            Literal(_) | Open | Successor | Region | Try(_) | Prefer(_) | Jump(_) => None,
        }
    }

    /// The literal, the default item or the type's prefix.
    pub fn text(&self) -> &str {
        match self {
            Self::Literal(text) | Self::DefaultItem(_, text) | Self::Type(_, text) => text,
            _ => "",
        }
    }
}

/// What a pattern was written for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// The very op that it is used on.
    Op,
    /// All ops that a name with a star covers, among which this one was.
    Family,
    /// The same, but this op may have joined them later.
    UnseenOp,
}

pub struct Pattern {
    pub subject: Subject,
    pub steps: Vec<Step>,
}

impl Pattern {
    pub(super) fn compile(words: &[String], subject: Subject, facts: &mut Facts) -> Result<Self, String> {
        let mut compiler = Compiler { words, facts, depth: 0 };
        let steps = compiler.choice()?;
        match compiler.words.first() {
            Some(word) => Err(format!("`{word}` closes no group")),
            None => Ok(Self { subject, steps }),
        }
    }

    pub fn has_ties(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Tied(_)))
    }

    pub fn binds_arguments(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Argument(_) | Step::Any(_)))
    }

    /// Whether the step is not the first of an optional part.
    pub fn is_required(&self, step: usize) -> bool {
        !matches!(self.steps[step.saturating_sub(1)], Step::Try(_))
    }

    pub fn has_literal(&self, word: &str) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Literal(literal) if **literal == *word))
    }
}

struct Compiler<'a> {
    words: &'a [String],
    facts: &'a mut Facts,
    /// The groups and alternatives that are open.
    depth: usize,
}

impl Compiler<'_> {
    /// choice ::= item* (`|` item*)*
    fn choice(&mut self) -> Result<Vec<Step>, String> {
        self.depth += 1;
        let steps = if self.depth <= MAX_DEPTH { Some(self.alternatives()?) } else { None };
        self.depth -= 1;
        let limits = || format!("a pattern may nest {MAX_DEPTH} groups or alternatives, and have {MAX_STEPS} steps");
        steps.filter(|steps| steps.len() <= MAX_STEPS).ok_or_else(limits)
    }

    fn alternatives(&mut self) -> Result<Vec<Step>, String> {
        let mut first = Vec::new();
        while let Some((word, rest)) = self.words.split_first().filter(|(word, _)| !word.starts_with("))"))
            && first.len() <= MAX_STEPS
        {
            self.words = rest;
            if word == "|" {
                let second = self.choice()?;
                let (middle, end) = (first.len() + 2, first.len() + 2 + second.len());
                let mut steps = join(vec![Step::Try(middle)], first);
                steps.push(Step::Jump(end));
                return Ok(join(steps, second));
            }
            first = join(first, self.item(word)?);
        }
        Ok(first)
    }

    fn item(&mut self, word: &str) -> Result<Vec<Step>, String> {
        if let Some(name) = word.strip_suffix("((") {
            return self.group(name.strip_suffix('='));
        }
        if let Some(name) = word.strip_prefix("...") {
            return Ok(repeated_lazily(vec![Step::Any(self.slot(name))]));
        }
        let name_start = word.find(|c: char| c.is_ascii_alphabetic() || c == '_').unwrap_or(0);
        let (sigil, name) = word.split_at(name_start);
        let bare = name.trim_end_matches(['*', '?']);
        let step = match sigil {
            "%" => Step::Operand(self.slot(bare)),
            "%%" => Step::Argument(self.slot(bare)),
            "$" => Step::Attribute(self.slot(bare)),
            "$$" => Step::Item(self.slot(bare)),
            "++" => {
                let (name, value) = bare.split_once('=').ok_or(format!("`{word}` has no value"))?;
                Step::DefaultItem(self.slot(name), value.into())
            }
            "@" => Step::Symbol(self.slot(bare)),
            "{" => Step::Dictionary(self.slot(bare.trim_end_matches('}'))),
            "." => Step::Any(self.slot(bare)),
            "~" => Step::Tied(self.slot(bare)),
            "+" => Step::Mark(self.slot(bare)),
            "!" => {
                let (name, prefix) = bare.trim_end_matches('>').split_once('<').unwrap_or((bare, ""));
                Step::Type(self.slot(name), prefix.into())
            }
            _ if word == "^" => return Ok(vec![Step::Successor]),
            _ if word == "{}" => return Ok(vec![Step::Region]),
            _ => return Ok(vec![literal(word.trim_matches('`'))?]),
        };
        if let Some(stray) = word.find([',', ':', '(', ')', '[', ']']).filter(|_| sigil != "++") {
            return Err(format!("`{word}` needs a blank before and after its {}", &word[stray..=stray]));
        }
        Ok(match &name[bare.len()..] {
            "*" => list(vec![step]),
            "?" => optional(vec![step]),
            _ => vec![step],
        })
    }

    /// group ::= (name `=`)? `((` choice `))` (`?` | `*` | `*?` | `,`)?
    fn group(&mut self, attribute: Option<&str>) -> Result<Vec<Step>, String> {
        let mut body = self.choice()?;
        let (close, rest) = self.words.split_first().ok_or("a `((` is not closed")?;
        self.words = rest;
        if let Some(name) = attribute {
            body = join(vec![Step::Open], body);
            body.push(Step::Close(self.slot(name)));
        }
        match close.as_str() {
            "))" => Ok(body),
            "))?" => Ok(optional(body)),
            "))*" => Ok(repeated(body)),
            "))*?" => Ok(repeated_lazily(body)),
            "))," => Ok(list(body)),
            _ => Err(format!("`{close}` is no way to close a group")),
        }
    }

    fn slot(&mut self, name: &str) -> Slot {
        self.facts.slot(if name.is_empty() { "_" } else { name })
    }
}

/// It is compared with one token of the text.
fn literal(word: &str) -> Result<Step, String> {
    match lex(word).count() {
        1 => Ok(Step::Literal(word.into())),
        _ => Err(format!("`{word}` is more than one token, so it needs blanks between its parts")),
    }
}

/// Appends `tail`, whose jumps count from its own start.
fn join(mut head: Vec<Step>, tail: Vec<Step>) -> Vec<Step> {
    let shift = head.len();
    head.extend(tail.into_iter().map(|step| match step {
        Step::Try(to) => Step::Try(to + shift),
        Step::Prefer(to) => Step::Prefer(to + shift),
        Step::Jump(to) => Step::Jump(to + shift),
        other => other,
    }));
    head
}

fn optional(body: Vec<Step>) -> Vec<Step> {
    join(vec![Step::Try(body.len() + 1)], body)
}

fn repeated(body: Vec<Step>) -> Vec<Step> {
    let mut steps = join(vec![Step::Try(body.len() + 2)], body);
    steps.push(Step::Jump(0));
    steps
}

fn repeated_lazily(body: Vec<Step>) -> Vec<Step> {
    let mut steps = join(vec![Step::Prefer(body.len() + 2)], body);
    steps.push(Step::Jump(0));
    steps
}

/// Any number of `item`, with commas between them.
fn list(item: Vec<Step>) -> Vec<Step> {
    let more = repeated(join(vec![Step::Literal(",".into())], item.clone()));
    optional(join(item, more))
}
