//! The words on nodes and edges.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::folding::Folding;
use crate::analysis::weights::abridge;
use crate::base::{clip, counted};
use crate::dialects::{Trait, Words};
use crate::draw::{Cell, NodeLabel, TextId, TextInterner};
use crate::ir::{KindId, Op, Spelling, TypeKey, Value};
use crate::text::attributes::Attribute;
use crate::text::unquote;
use crate::views::spelling::{MAX_CHARACTERS, MAX_NAME_CHARACTERS, tidy};
use crate::views::{Control, Options, short_type, spell_number};

const MAX_ROWS: usize = 8;
const MAX_TITLE_CHARACTERS: usize = 48;
/// A constant with a longer text is not decoded, and one with more numbers shows only its shape.
const MAX_DECODED_BYTES: usize = 200;
const MAX_SHOWN_NUMBERS: usize = 4;

pub struct Labels<'a> {
    options: Options,
    of_types: FxHashMap<TypeKey, Option<TextId>>,
    finished: FxHashMap<Likeness, NodeLabel>,
    constants: FxHashMap<(&'a str, &'a str, KindId), String>,
    text: String,
    rows: usize,
    kept_rows: usize,
}

/// What the label of a small op follows from: its spelling and type, and those of each constant that is folded into it.
type Likeness = [Option<(Spelling, TypeKey)>; 4];

fn likeness(op: Op<'_>, folding: &Folding<'_>) -> Option<Likeness> {
    let of = |op: Op<'_>| Some((op.spelling(), op.results().next().map(Value::type_key).unwrap_or_default()));
    let mut likeness = [of(op), None, None, None];
    for (index, value) in op.operands().enumerate() {
        if folding.is_folded(value) {
            *likeness.get_mut(index + 1)? = of(value.defining_op().filter(|constant| constant.has(Trait::Constant))?);
        }
    }
    (op.subtree().len() == 1).then_some(likeness)
}

/// `rhs`, `indices[1]`, or `operand 2` if it has no name.
fn operand_label(op: Op<'_>, index: usize) -> String {
    let Some(name) = op.operand_name(index) else { return format!("operand {index}") };
    let before = (0..index).rev().take_while(|&other| op.operand_name(other) == Some(name)).count();
    if before > 0 || op.operand_name(index + 1) == Some(name) { format!("{name}[{before}]") } else { name.into() }
}

/// `sgt` or `LT`
fn predicate(op: Op<'_>) -> Option<&str> {
    let text = op.ir.registry().words().list(Words::TitleAttributes).find_map(|name| op.attribute(name))?;
    let word = text.trim_end_matches(['>', '"']).rsplit([' ', '<', '"']).next()?;
    Some(word).filter(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphabetic()))
}

impl<'a> Labels<'a> {
    pub fn new(options: Options) -> Self {
        Self {
            options,
            of_types: FxHashMap::default(),
            finished: FxHashMap::default(),
            constants: FxHashMap::default(),
            text: String::new(),
            rows: 0,
            kept_rows: 0,
        }
    }

    pub fn of_edge(&mut self, value: Value<'_>, texts: &mut TextInterner) -> Option<TextId> {
        let spell = || {
            let ty = value.likely_type().map(|ty| short_type(value.context(), ty)).unwrap_or_default();
            if value.exact_type().is_none() && !ty.is_empty() { format!("≈ {ty}") } else { ty }
        };
        let mut add = |label: &str| (!label.is_empty()).then(|| texts.add_line(label));
        if self.options.value_names {
            return add(format!("{} {}", tidy(&value.name(), MAX_NAME_CHARACTERS), spell()).trim());
        }

        // Chunks may give one alias different meanings, but a graph shows only one of them.
        *self.of_types.entry(value.type_key()).or_insert_with(|| add(&spell()))
    }

    pub fn start(&mut self, title: &str) -> &mut Self {
        self.text.clear();
        self.text += &tidy(title, MAX_TITLE_CHARACTERS);
        self.rows = 0;
        self.kept_rows = 0;
        self
    }

    pub fn row(&mut self, name: &str, value: &str) -> &mut Self {
        self.rows += 1;
        if self.rows <= MAX_ROWS {
            self.text.extend(["\n", &tidy(name, MAX_NAME_CHARACTERS), "\t", &tidy(value, MAX_CHARACTERS)]);
        }
        self
    }

    /// A row in bold. Unlike others, it and rows of buttons are never left out.
    pub fn emphasis(&mut self, text: &str) {
        self.kept_rows += 1;
        self.text.extend(["\n", text, "\t"]);
    }

    pub fn buttons(&mut self, buttons: &[(Control, &str)]) {
        self.kept_rows += 1;
        self.text.push('\n');
        for &(control, text) in buttons {
            Cell::write(&mut self.text, Some(control as u8), &tidy(text, MAX_TITLE_CHARACTERS));
        }
    }

    /// Goes on with a row of buttons.
    pub fn note(&mut self, text: &str) {
        Cell::write(&mut self.text, None, text);
    }

    pub fn finish(&mut self, texts: &mut TextInterner) -> NodeLabel {
        if self.rows > MAX_ROWS {
            _ = write!(self.text, "\n\t… {} more", self.rows - MAX_ROWS);
        }
        NodeLabel {
            text: Some(texts.add_node_label(&self.text)),
            rows: (self.rows.min(MAX_ROWS + 1) + self.kept_rows) as u8,
        }
    }

    pub fn of_op(&mut self, op: Op<'a>, is_open: bool, folding: &Folding<'_>, texts: &mut TextInterner) -> NodeLabel {
        let likeness = likeness(op, folding);
        if let Some(&label) = likeness.and_then(|likeness| self.finished.get(&likeness)) {
            return label;
        }
        self.start_op(op, is_open, folding);
        let label = self.finish(texts);
        self.finished.extend(likeness.map(|likeness| (likeness, label)));
        label
    }

    pub fn start_op(&mut self, op: Op<'a>, is_open: bool, folding: &Folding<'_>) {
        let words = op.ir.registry().words();
        let short = op.title_name();
        let symbol = op.mentions_symbols().then(|| op.symbol_references().next()).flatten();
        let callee = symbol.filter(|_| words.has(Words::TitleCalls, short) && !self.options.full_names);
        let stands_for = op.facts().title_attribute().and_then(|name| op.attribute(name)).map(unquote);
        let title = if self.options.full_names { op.name() } else { callee.or(stands_for.as_deref()).unwrap_or(short) };
        // In a module, the name says more than the kind.
        let own_name =
            op.symbol().filter(|_| op.parent().is_some_and(Op::holds_symbols)).map(|name| format!("@{name}"));
        self.start(own_name.as_deref().unwrap_or(title));
        self.text.extend(predicate(op).into_iter().flat_map(|predicate| [" ", predicate]));
        if own_name.is_some() {
            self.row("", title);
        } else if let Some(symbol) = op.attribute("sym_name").or(symbol.filter(|_| callee.is_none())) {
            self.row("", symbol.rfind("::@").map_or(symbol, |last| &symbol[last + 2..]));
        }
        if op.has(Trait::Constant) {
            let value = self.constant(op);
            self.row("", value.trim_start_matches([' ', '=']));
        }
        for (index, value) in op.operands().enumerate().filter(|&(_, value)| folding.is_folded(value)) {
            self.folded(&operand_label(op, index), value);
        }
        let is_constant_value = |name: &str| name == "value" && op.has(Trait::Constant);
        let is_shown = |name: &str| !words.has(Words::HiddenAttributes, name) && !is_constant_value(name);
        let shows_attributes = self.options.attributes;
        for attribute in op.written_attributes().filter(|attribute| shows_attributes && is_shown(attribute.name)) {
            let value = abridge(attribute.value);
            self.row(attribute.name, &if value.is_empty() { String::new() } else { format!(" = {value}") });
        }
        if !is_open && op.subtree().len() > 1 {
            self.summary(op);
        }
    }

    pub fn folded(&mut self, name: &str, value: Value<'a>) {
        let text = value
            .defining_op()
            .filter(|_| self.rows < MAX_ROWS)
            .map(|constant| self.constant(constant))
            .unwrap_or_default();
        self.row(name, &text);
    }

    /// ` = 0.5` for one number, else the shape.
    fn constant(&mut self, op: Op<'a>) -> String {
        if op.has(Trait::Plumbing) {
            return op
                .definitions()
                .next()
                .map_or_else(|| format!(" = {}", op.last_word()), |spread| self.constant(spread));
        } else if !op.has(Trait::Constant) {
            let items: Vec<_> =
                op.definitions().map(|item| self.constant(item).trim_start_matches([' ', '=']).to_owned()).collect();
            return format!(" = [{}]", items.join(", "));
        }
        let (text, ty) =
            (op.value_text().unwrap_or_default(), op.results().next().and_then(Value::likely_type).unwrap_or_default());
        let spell = || {
            let elements = op.elements().filter(|_| text.len() < MAX_DECODED_BYTES);
            let few =
                elements.filter(|elements| elements.is_dense && elements.stored().nth(MAX_SHOWN_NUMBERS).is_none());
            let numbers: Vec<_> =
                few.iter().flat_map(|few| few.stored().map(|number| spell_number(number, few.scalar))).collect();
            match (&numbers[..], Attribute::parse(text).ok()) {
                _ if matches!(text, "true" | "false") => format!(" = {text}"),
                ([number], _) => format!(" = {number}"),
                ([_, ..], _) => format!(" = [{}]", numbers.join(", ")),
                (_, Some(Attribute::Dense { .. } | Attribute::Sparse { .. } | Attribute::Resource { .. })) => {
                    format!(" ‹{}›", short_type(op, ty))
                }
                _ if text.is_empty() => format!(" = {}", op.last_word()),
                _ => format!(" = {}", clip(text, MAX_CHARACTERS)),
            }
        };
        if text.len() >= MAX_DECODED_BYTES {
            spell()
        } else {
            self.constants.entry((text, ty, op.kind())).or_insert_with(spell).clone()
        }
    }

    /// Adds a row that says what a closed op holds.
    fn summary(&mut self, op: Op<'_>) -> &mut Self {
        let steps = op.descendants().filter(|nested| !nested.has(Trait::Terminator) && !nested.has(Trait::Constant));
        let names: Vec<_> = steps.take(4).map(Op::last_word).collect();
        let count = op.descendants().len();
        self.row("", &if (1..4).contains(&names.len()) { names.join(", ") } else { counted(count, "op", "ops") })
    }
}
