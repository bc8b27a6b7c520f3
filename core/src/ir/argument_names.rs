//! The names that a frontend gave the arguments of a function, in their attributes or locations.

use std::borrow::Cow;
use std::rc::Rc;

use super::{Op, Value, locations, resolve_alias};
use crate::base::Span;
use crate::dialects::Words;
use crate::text::brackets::{list, opaque_length};
use crate::text::dictionaries::dictionary;
use crate::text::unquote;

pub(super) type ArgumentNames = Rc<[Option<Box<str>>]>;

/// `params['layers'][0].w` becomes `params.layers[0].w`.
fn dotted(name: &str) -> Box<str> {
    name.replace("['", ".").replace("']", "").trim_start_matches('.').into()
}

/// The attributes and the location in `%x: type {attributes} loc(...)`, at the start of a text.
fn annotations(text: &str) -> [&str; 2] {
    let (mut found, mut rest) = (["", ""], text);
    while let Some(at) =
        rest.find(['<', '(', '[', '{', ',', ')', '\n']).filter(|&at| !rest[at..].starts_with([',', ')', '\n']))
        && let Ok(length) = opaque_length(&rest[at..])
    {
        match rest.as_bytes()[at] {
            b'{' => found[0] = &rest[at..at + length],
            b'(' if rest[..at].ends_with("loc") => found[1] = &rest[at - "loc".len()..at + length],
            _ => {}
        }
        rest = &rest[at + length..];
    }
    found
}

fn in_attributes(function: Op<'_>, attributes: &str) -> Option<Box<str>> {
    let words = function.ir.registry.words();
    let (_, value) = dictionary(attributes).find(|(key, _)| words.has(Words::NameAttributes, &unquote(key)))?;
    let path = value.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(value);
    Some(dotted(&Vec::from_iter(list(path).map(unquote)).join(".")))
}

fn of(function: Op<'_>) -> ArgumentNames {
    // Most have none, which is far quicker to see than to look at each argument.
    let body = function.children().next().map_or(function.span().end, |first| first.span().start);
    let head = function.ir.text(Span { start: function.span().start, end: body.max(function.span().start) });
    if !head.contains('"') && !head.contains('#') {
        return Rc::default();
    }
    // The generic form lists the attributes apart from the arguments.
    let apart = function.attribute("arg_attrs").map(|text| resolve_alias(function, text));
    let mut apart = list(apart.and_then(|text| text.strip_prefix('[')?.strip_suffix(']')).unwrap_or_default());
    let mut first_names = locations::first_names();
    let mut name = |argument: Value<'_>| {
        let rest = Span { start: argument.name_span().end, end: function.span().end.max(argument.name_span().end) };
        let [attributes, location] = annotations(function.ir.text(rest));
        let attributes = apart.next().filter(|_| attributes.is_empty()).unwrap_or(attributes);
        // A name with parentheses is that of a scope or a call.
        let mut located =
            || first_names(function, location).first().map(|name| unquote(name)).filter(|it| !it.contains('('));
        in_attributes(function, attributes).or_else(|| located().as_deref().map(dotted)).filter(|it| !it.is_empty())
    };
    let names = Vec::from_iter(function.entry_arguments().map(&mut name));
    // Some frontends give all arguments the location of their function.
    let is_own = |index: usize| [index.wrapping_sub(1), index + 1].iter().all(|&it| names.get(it) != names.get(index));
    (0..names.len()).map(|index| names[index].clone().filter(|_| is_own(index))).collect()
}

impl<'a> Value<'a> {
    /// For an argument of a function, what its frontend called it.
    pub fn given_name(self) -> Option<String> {
        let function = self.defining_block().filter(|block| block.is_entry())?.parent();
        let mut known = function.is_scope().then(|| self.ir.argument_names.borrow_mut())?;
        known.entry(function.id).or_insert_with(|| of(function)).get(self.index())?.as_deref().map(String::from)
    }

    /// Its given name, or else the one that the text uses.
    pub fn title(self) -> Cow<'a, str> {
        self.given_name().map_or_else(|| self.name(), Cow::Owned)
    }
}
