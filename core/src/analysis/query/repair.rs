//! Makes a query of text that is nearly one: `isConstantOp`, `has_op_name(a.b)`, `!isUnused() && isZero()`.

use super::parser::{self, MAX_NESTING};
use super::registry::{self, Kind, Matcher};

/// `None` if the text is no query by any stretch, or is this one already.
pub fn repair(text: &str) -> Option<String> {
    let plain = text.replace(['“', '”'], "\"").replace(['‘', '’'], "'");
    let mut rest = Rest(&plain);
    let query = rest.expression(0)?;
    while rest.eat(&[")", ";"]) {}
    (rest.0.trim().is_empty() && query != text.trim() && parser::strict_query(&query, 0).is_ok()).then_some(query)
}

/// What is still to be read.
struct Rest<'a>(&'a str);

impl<'a> Rest<'a> {
    fn eat(&mut self, choices: &[&str]) -> bool {
        let rest = choices.iter().find_map(|choice| self.0.trim_start().strip_prefix(choice));
        rest.inspect(|rest| self.0 = rest).is_some()
    }

    fn take_until(&mut self, ends: impl Fn(char) -> bool) -> &'a str {
        let text = self.0.trim_start();
        let (taken, rest) = text.split_at(text.find(ends).unwrap_or(text.len()));
        self.0 = rest;
        taken
    }

    /// expression ::= conjunction (`||` conjunction)*
    fn expression(&mut self, depth: usize) -> Option<String> {
        self.joined("anyOf", &["||", "|", "or "], &|rest| {
            rest.joined("allOf", &["&&", "&", "and "], &|rest| rest.term(depth + 1))
        })
    }

    fn joined(&mut self, matcher: &str, signs: &[&str], part: &dyn Fn(&mut Self) -> Option<String>) -> Option<String> {
        let mut parts = vec![part(self)?];
        while self.eat(signs) {
            parts.push(part(self)?);
        }
        Some(if parts.len() == 1 { parts.concat() } else { format!("{matcher}({})", parts.join(", ")) })
    }

    /// term ::= `!` term | `(` expression `)` | NAME (`(` argument,* `)`)?
    fn term(&mut self, depth: usize) -> Option<String> {
        if depth > MAX_NESTING {
            return None;
        } else if self.eat(&["!", "not "]) {
            return Some(format!("not({})", self.term(depth + 1)?));
        } else if self.eat(&["("]) {
            return self.expression(depth).filter(|_| self.eat(&[")"]));
        }
        let name = self.take_until(|c| !c.is_ascii_alphanumeric() && c != '_').replace('_', "");
        let has_list = self.eat(&["("]) || self.0.trim_start().starts_with('"');
        let exact = registry::matchers().iter().find(|matcher| matcher.name.eq_ignore_ascii_case(&name));
        let matcher = exact.or_else(|| registry::most_similar(&name).filter(|_| has_list || name.starts_with("is")))?;
        let mut arguments = Vec::new();
        while has_list && !self.eat(&[")"]) && !self.0.trim().is_empty() {
            arguments.push(self.argument(matcher, arguments.len(), depth)?);
            self.eat(&[","]);
        }
        Some(format!("{}({})", matcher.name, arguments.join(", ")))
    }

    fn argument(&mut self, matcher: &Matcher, index: usize, depth: usize) -> Option<String> {
        let (_, kind) = matcher.parameter(index)?;
        let quote = self.0.trim_start().chars().next().filter(|c| ['"', '\''].contains(c));
        let wants_matcher = matches!(kind, Kind::Matcher | Kind::Matchers);
        let text = match quote {
            None if wants_matcher => return self.expression(depth),
            None => self.take_until(|c| c == ',' || c == ')').trim_end(),
            Some(quote) => {
                self.0 = &self.0.trim_start()[1..];
                let text = self.take_until(|c| c == quote);
                if self.eat(&["\"", "'"]) { text } else { text.trim_end_matches(')') }
            }
        };
        let quote = quote.unwrap_or('"');
        Some(match kind {
            Kind::Matcher | Kind::Matchers => format!("hasOpName({quote}{text}{quote})"),
            Kind::Text(_) | Kind::Regex => format!("{quote}{text}{quote}"),
            Kind::Count | Kind::Flag => Some(text.to_ascii_lowercase()).filter(|text| !text.is_empty())?,
        })
    }
}
