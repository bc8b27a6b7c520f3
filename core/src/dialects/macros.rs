//! `&name(a,b)` in a rule: words that many rules share.

use rustc_hash::FxHashMap;

const MAX_WORDS: usize = 4000;
const MAX_WORD_BYTES: usize = 2000;
const MAX_DEPTH: usize = 16;

/// The parameters and the body of each macro.
#[derive(Default)]
pub struct Macros(FxHashMap<String, (String, String)>);

/// Splits `name(a,b)`.
fn split_call(call: &str) -> (&str, &str) {
    call.trim_end_matches(')').split_once('(').unwrap_or((call, ""))
}

impl Macros {
    /// Of two with one name the first stays.
    pub fn define(&mut self, head: &str, body: &str) {
        let (name, parameters) = split_call(head);
        self.0.entry(name.into()).or_insert((parameters.into(), body.into()));
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }
}

/// The words of a rule's text, with each call replaced by the words of its macro.
#[derive(Default)]
pub struct Expansion {
    pub words: Vec<String>,
    /// The words that have been looked at, calls included.
    pub work: usize,
}

impl Expansion {
    /// The first of `scopes` that has a macro gives it.
    pub fn of(text: &str, scopes: &[&Macros]) -> Result<Self, String> {
        let mut expansion = Self::default();
        expansion.add(text, scopes, 0).map(|()| expansion)
    }

    fn add(&mut self, text: &str, scopes: &[&Macros], depth: usize) -> Result<(), String> {
        for word in text.split_ascii_whitespace() {
            self.work += 1;
            if self.work > MAX_WORDS || word.len() > MAX_WORD_BYTES {
                return Err(format!(
                    "a part of a rule may expand to {MAX_WORDS} words of {MAX_WORD_BYTES} bytes at most"
                ));
            }
            let Some((name, arguments)) = word.strip_prefix('&').filter(|call| !call.is_empty()).map(split_call) else {
                self.words.push(word.into());
                continue;
            };
            let found = scopes.iter().find_map(|macros| macros.0.get(name));
            let (parameters, body) = found.ok_or_else(|| format!("there is no macro `&{name}`"))?;
            if depth == MAX_DEPTH {
                return Err(format!("the macro `&{name}` calls itself, or is nested more than {MAX_DEPTH} deep"));
            }
            let pairs = parameters.split_terminator(',').zip(arguments.split(',').chain(std::iter::repeat("_")));
            self.add(&substitute(body, &pairs.collect::<Vec<_>>()), scopes, depth + 1)?;
        }
        Ok(())
    }
}

/// Replaces whole names only, and all at once, so that an argument is never taken for a parameter.
fn substitute(body: &str, pairs: &[(&str, &str)]) -> String {
    let in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let pieces = body.split_inclusive(|c| !in_name(c)).flat_map(|piece| {
        let (name, rest) = piece.split_at(piece.trim_end_matches(|c| !in_name(c)).len());
        [pairs.iter().find(|(parameter, _)| *parameter == name).map_or(name, |&(_, argument)| argument), rest]
    });
    pieces.collect()
}
