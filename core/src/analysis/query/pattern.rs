//! Regular expressions over texts with aliases in them.
//!
//! An automaton that enters an alias in the same state leaves it in the same state. Remembering that gives the answer
//! for the text written out, without writing it out.

use std::cell::RefCell;

use regex_automata::Input;
use regex_automata::hybrid::LazyStateID as State;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::Span;
use crate::ir::Op;
use crate::ir::aliases::{may_hold_aliases, pieces};

const MAX_PROGRAM_BYTES: usize = 10 << 20;
const MAX_STATES_BYTES: usize = 64 << 20;

pub struct Pattern {
    automaton: DFA,
    states: RefCell<Cache>,
    skips_hex_data: bool,
}

impl Pattern {
    /// The error says what is wrong with it.
    pub fn new(text: &str) -> Result<Self, String> {
        // Unicode's tables are not linked, so `\w`, `\b` and `(?i)` make a pattern go by ASCII.
        Self::compile(text, true).or_else(|_| Self::compile(text, false))
    }

    fn compile(text: &str, is_unicode: bool) -> Result<Self, String> {
        let parsed = regex_syntax::ParserBuilder::new().unicode(is_unicode).utf8(false).build().parse(text);
        let parsed = parsed.map_err(|error| match error {
            regex_syntax::Error::Parse(error) => error.kind().to_string(),
            regex_syntax::Error::Translate(error) => error.kind().to_string(),
            other => other.to_string(),
        })?;
        let limits = thompson::Config::new().utf8(false).nfa_size_limit(Some(MAX_PROGRAM_BYTES));
        let program = thompson::Compiler::new()
            .configure(limits.which_captures(WhichCaptures::None))
            .build_from_hir(&parsed)
            .map_err(|error| error.to_string())?;
        let automaton = DFA::builder()
            .configure(DFA::config().cache_capacity(MAX_STATES_BYTES))
            .build_from_nfa(program)
            .map_err(|error| error.to_string())?;
        Ok(Self { states: automaton.create_cache().into(), automaton, skips_hex_data: false })
    }

    /// Matches this word, in any case of its ASCII letters, outside weights in hex.
    pub fn word(word: &str) -> Option<Self> {
        Self::in_words(&regex_syntax::escape(word))
    }

    /// The same for a regular expression.
    pub fn in_words(text: &str) -> Option<Self> {
        Some(Self { skips_hex_data: true, ..Self::compile(&format!("(?i){text}"), false).ok()? })
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.ends_in_match(self.advance(self.start(), text))
    }

    fn start(&self) -> State {
        self.automaton.start_state_forward(&mut self.states.borrow_mut(), &Input::new("")).expect(NEVER_GIVES_UP)
    }

    /// It stops once the answer is settled.
    fn advance(&self, mut state: State, text: &str) -> State {
        let states = &mut self.states.borrow_mut();
        for byte in text.bytes() {
            if is_settled(state) {
                break;
            }
            state = self.automaton.next_state(states, state, byte).expect(NEVER_GIVES_UP);
        }
        state
    }

    fn ends_in_match(&self, state: State) -> bool {
        let at_end = || self.automaton.next_eoi_state(&mut self.states.borrow_mut(), state).expect(NEVER_GIVES_UP);
        state.is_match() || at_end().is_match()
    }

    /// Tells for op after op whether a text of it matches with its aliases written out.
    pub fn through_aliases<'a>(&'a self) -> impl FnMut(Op<'a>, &'a str) -> bool {
        // States get new numbers when their table has been full, so the number of those times is in the key.
        let key = |alias: Span, state: State| (alias, state, self.states.borrow().clear_count());
        let mut exits: FxHashMap<_, State> = FxHashMap::default();
        move |op, text| {
            if !may_hold_aliases(op, text) {
                return false;
            }
            let (mut state, mut open) = (self.start(), FxHashSet::default());
            let mut stack = vec![(key(Span::default(), state), pieces(op, text))];
            while let Some((entry, rest)) = stack.last_mut() {
                match rest.next().filter(|_| !is_settled(state)) {
                    Some((_, Some(alias))) if exits.contains_key(&key(alias, state)) => {
                        state = exits[&key(alias, state)]
                    }
                    Some((_, Some(alias))) if open.insert(alias) => {
                        stack.push((key(alias, state), pieces(op, op.ir.text(alias))));
                    }
                    Some((piece, _)) if self.skips_hex_data => {
                        state = around_hex_data(piece).fold(state, |state, part| self.advance(state, part));
                    }
                    Some((piece, _)) => state = self.advance(state, piece),
                    None => {
                        open.remove(&entry.0);
                        exits.insert(*entry, state);
                        stack.pop();
                    }
                }
            }
            self.ends_in_match(state)
        }
    }
}

const NEVER_GIVES_UP: &str = "the automaton has no bytes to quit on and may refill its table";

fn is_settled(state: State) -> bool {
    state.is_match() || state.is_dead()
}

/// Weights in hex hold `add` and `f32` many times over, so a search for words leaves them out.
pub fn around_hex_data(text: &str) -> impl Iterator<Item = &str> {
    const MAX_SEARCHED_BYTES: usize = 120;
    text.split_inclusive('"').filter(|part| !(part.starts_with("0x") && part.len() > MAX_SEARCHED_BYTES))
}
