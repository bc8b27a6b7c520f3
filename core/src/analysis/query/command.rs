//! What a line means as a command of the REPL.

use super::repair::repair;
use super::{Query, QueryError, parser};

pub enum Command {
    Nothing,
    Help,
    Quit,
    /// Opens the last result in the page.
    View,
    /// With the offset at which the matcher starts.
    Match(Query, usize),
}

impl Command {
    pub const NAMES: [&str; 4] = ["match", "help", "view", "quit"];

    /// command ::= (`m` | `match`) query | `help` | `view` | `q` | `quit` | `#` anything | nothing
    pub fn parse(line: &str) -> Result<Self, QueryError> {
        if let Some(start) = Self::matcher_start(line) {
            return Ok(Self::Match(parser::query(line, start)?, start));
        }
        let text = line.trim_start();
        let (word, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
        let meant = || repair(text).or_else(|| parser::strict_query(text, 0).ok().map(|_| text.into()));
        let fail = |message| {
            let instead = meant().map(|query| format!("m {query}"));
            Err(QueryError { range: 0..line.len(), message, signature: None, instead })
        };
        let command = match word {
            _ if word.is_empty() || word.starts_with('#') => return Ok(Self::Nothing),
            "help" => Self::Help,
            "view" => Self::View,
            "q" | "quit" => Self::Quit,
            _ => return fail(format!("unknown command: {word}")),
        };
        match rest.trim_start().chars().next() {
            None | Some('#') => Ok(command),
            Some(_) => fail(format!("unexpected extra input: '{rest}'")),
        }
    }

    /// Where the matcher starts, if the line starts with `m` or `match`.
    pub fn matcher_start(line: &str) -> Option<usize> {
        let text = line.trim_start();
        let rest = text.strip_prefix("match").or_else(|| text.strip_prefix('m'))?;
        rest.chars().next().is_none_or(char::is_whitespace).then(|| line.len() - rest.trim_start().len())
    }
}
