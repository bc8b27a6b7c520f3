//! Translates an op's `assemblyFormat` into a pattern.

use super::op::{Op, Part, Role};
use super::{Names, types};

/// Bounds the depth of recursion.
const MAX_GROUPS: usize = 1000;

type Words = Vec<String>;
type Result<T> = std::result::Result<T, String>;

/// `None` if the op's syntax is C++ or generic.
pub fn pattern(op: &Op<'_>, names: &Names) -> Result<Option<Words>> {
    let text = op.record.text("assemblyFormat");
    let tokens = tokens(text);
    if tokens.iter().filter(|&&token| token == "(").count() > MAX_GROUPS {
        return Err(format!("more than {MAX_GROUPS} groups"));
    }
    let mut translator = Translator { op, names, tokens: &tokens, in_group: false, qualified: false };
    let words = translator.sequence()?;
    match translator.tokens.first() {
        Some(token) => Err(format!("an unexpected `{token}`")),
        None => Ok((!text.is_empty()).then_some(words)),
    }
}

fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    loop {
        text = text.trim_start();
        let Some(first) = text.chars().next() else { return tokens };
        let in_word = |c: char| c.is_ascii_alphanumeric() || "$_-".contains(c);
        let length = match first {
            '`' | '"' => text[1..].find(first).map_or(text.len(), |end| end + 2),
            _ if in_word(first) => text.find(|c| !in_word(c)).unwrap_or(text.len()),
            _ => first.len_utf8(),
        };
        tokens.push(&text[..length]);
        text = &text[length..];
    }
}

fn words(text: &str) -> Words {
    text.split_whitespace().map(String::from).collect()
}

struct Translator<'a> {
    op: &'a Op<'a>,
    names: &'a Names,
    tokens: &'a [&'a str],
    /// Inside an optional group, whose elements are all there or all absent.
    in_group: bool,
    qualified: bool,
}

impl<'a> Translator<'a> {
    fn next(&mut self) -> Result<&'a str> {
        self.tokens.split_off_first().copied().ok_or("an early end".into())
    }

    fn take(&mut self, token: &str) -> bool {
        self.tokens.first() == Some(&token) && self.next().is_ok()
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        self.take(token).then_some(()).ok_or(format!("no `{token}` where one belongs"))
    }

    fn part(&self, variable: &str) -> Result<&'a Part<'a>> {
        self.op.part(variable.trim_start_matches('$')).ok_or(format!("the unknown variable `{variable}`"))
    }

    fn sequence(&mut self) -> Result<Words> {
        let mut all = Vec::new();
        while self.tokens.first().is_some_and(|token| ![")", "|"].contains(token)) {
            all.extend(self.element()?);
            self.take("^");
        }
        Ok(all)
    }

    fn element(&mut self) -> Result<Words> {
        let text = match self.next()? {
            "(" => self.optional_group()?,
            "oilist" => self.clauses()?,
            "custom" => self.custom()?,
            "qualified" => {
                let outer = std::mem::replace(&mut self.qualified, true);
                let inner = self.parenthesised(Self::element);
                self.qualified = outer;
                return inner;
            }
            "type" => self.parenthesised(Self::types)?,
            "functional-type" => self.parenthesised(|this| {
                let inputs = this.types()?;
                this.expect(",")?;
                let slot = |types: &str| types[1..].split(['<', '*', '?']).next().unwrap_or_default().to_owned();
                Ok(format!("&functional({},{})", slot(&inputs), slot(&this.types()?)))
            })?,
            "operands" => "%_in*".into(),
            "successors" => "(( ^ )),".into(),
            "regions" => "(( {} )),".into(),
            "attr-dict" | "attr-dict-with-keyword" | "prop-dict" | "`\\n`" => String::new(),
            token if token.starts_with('$') => self.variable(self.part(token)?),
            token @ ("`|`" | "`...`" | "`+`") => token.into(),
            token if token.starts_with('`') => token.trim_matches('`').into(),
            token => return Err(format!("an unexpected `{token}`")),
        };
        Ok(words(&text))
    }

    fn parenthesised<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect("(")?;
        let value = inner(self)?;
        self.expect(")").map(|()| value)
    }

    fn grouped(&mut self) -> Result<String> {
        let outer = std::mem::replace(&mut self.in_group, true);
        let words = self.sequence();
        self.in_group = outer;
        Ok(words?.join(" "))
    }

    /// group ::= `(` elements `)` (`:` `(` elements `)`)? `?`
    fn optional_group(&mut self) -> Result<String> {
        let then = self.grouped()?;
        self.expect(")")?;
        let otherwise = if self.take(":") { Some(self.parenthesised(Self::grouped)?) } else { None };
        self.expect("?")?;
        // A branch that only marks an attribute always fits, so it must come last.
        Ok(match otherwise {
            Some(otherwise) if then.starts_with('+') && !then.contains(' ') => format!("(( {otherwise} | {then} ))"),
            Some(otherwise) => format!("(( {then} | {otherwise} ))"),
            None if then.is_empty() => then,
            None => format!("(( {then} ))?"),
        })
    }

    /// oilist ::= `(` elements (`|` elements)* `)`
    fn clauses(&mut self) -> Result<String> {
        self.parenthesised(|this| {
            let mut clauses = vec![this.grouped()?];
            while this.take("|") {
                clauses.push(this.grouped()?);
            }
            Ok(format!("(( {} ))*", clauses.join(" | ")))
        })
    }

    fn variable(&self, part: &Part<'_>) -> String {
        let (slot, arity) = (&part.slot, part.arity());
        match part.role {
            Role::Operand if part.constraint.is("VariadicOfVariadic") => {
                format!("(( ( %{slot}* ) )), +{}", part.constraint.text("segmentAttrName"))
            }
            Role::Operand | Role::Result => format!("%{slot}{arity}"),
            Role::Attribute | Role::Native if part.is_unit() && self.in_group => format!("+{slot}"),
            Role::Attribute | Role::Native => {
                format!("${slot}{}", if part.may_be_absent() && !self.in_group { "?" } else { "" })
            }
            // The matcher steps over regions by itself.
            Role::Region => if arity.is_empty() { "" } else { "(( {} ))," }.into(),
            Role::Successor => if arity.is_empty() { "^" } else { "(( ^ ))," }.into(),
        }
    }

    fn types(&mut self) -> Result<String> {
        let part = match self.next()? {
            "operands" => return Ok("!_in*".into()),
            "results" => return Ok("!r*".into()),
            "qualified" => return self.parenthesised(Self::types),
            variable => self.part(variable)?,
        };
        if part.constraint.is("VariadicOfVariadic") {
            return Ok(format!("(( ( !{}* ) )),", part.slot));
        }
        let prefix = types::prefix(part, self.names).filter(|_| !self.qualified);
        Ok(format!("!{}{}{}", part.slot, prefix.map_or(String::new(), |prefix| format!("<{prefix}>")), part.arity()))
    }

    /// custom ::= `<` name `>` `(` arguments `)`
    fn custom(&mut self) -> Result<String> {
        self.expect("<")?;
        let name = self.next()?;
        self.expect(">")?;
        self.expect("(")?;
        // Each variable, and whether the directive reads the thing itself rather than its type or a reference.
        let (mut arguments, mut depth) = (Vec::new(), 1);
        while depth > 0 {
            match self.next()? {
                "(" => depth += 1,
                ")" => depth -= 1,
                variable if variable.starts_with('$') => arguments.push((self.part(variable)?, depth == 1)),
                _ => {}
            }
        }
        let read =
            |role| arguments.iter().filter(move |(part, is_read)| *is_read && part.role == role).map(|(part, _)| part);
        let required = read(Role::Attribute).filter(|part| !part.may_be_absent());
        let marks: String = required.map(|part| format!(" +{}", part.slot)).collect();
        // Dialects give one name to directives that take different variables.
        let spellings = [format!("{name}{}", arguments.len()), name.into()];
        if let Some(name) = spellings.iter().find(|name| self.names.registry.has_macro(name)) {
            let slots: Vec<_> = arguments.iter().map(|(part, _)| part.slot.as_str()).collect();
            return Ok(format!("&{name}({}){marks}", slots.join(",")));
        }
        Ok(match (&arguments[..], &read(Role::Operand).collect::<Vec<_>>()[..]) {
            ([(part, true)], []) if part.role == Role::Attribute && (self.in_group || !part.may_be_absent()) => {
                format!("{}=(( ... ))", part.slot)
            }
            (_, [operand]) => format!("...{}{marks}", operand.slot),
            _ => format!("...{marks}"),
        })
    }
}
