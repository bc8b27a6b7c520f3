//! Writes the module for a plan.

use std::borrow::Cow;
use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::dependencies::Dependencies;
use super::names::{Names, Renames};
use super::plan::Plan;
use super::{ExtractError, Extraction, Options};
use crate::ir::{Op, Resource, Value};
use crate::sort::{sort_by_number, sort_by_text};
use crate::syntax::{Reference, TokenKind, expand_aliases, lex, quote_symbol, references, unquote};
use crate::weights;

/// How bytecode that cannot be decoded is spelled.
const OPAQUE: &str = "mlirscope.opaque<";

pub fn module<'a>(root: Op<'a>, plan: &Plan<'a>, options: &Options) -> Result<Extraction, ExtractError> {
    let ir = root.ir;
    let attributes = module_attributes(plan);
    let mut needs = Dependencies::default();
    needs.symbols.extend(plan.symbols.iter().map(|op| op.id));
    plan.symbols.iter().chain(&plan.body).for_each(|&op| needs.add(op, op.text()));
    plan.arguments
        .iter()
        .chain(&plan.results)
        .for_each(|value| needs.add(value.context(), value.likely_type().unwrap_or_default()));
    attributes.iter().for_each(|&(module, _, value)| needs.add(module, value));

    let mut symbols: Vec<_> = needs.symbols.iter().map(|&id| ir.op(id)).collect();
    sort_by_number(&mut symbols, |op| op.id.0.into());
    symbols.dedup_by(|later, earlier| earlier.contains(*later));
    let has_function = !plan.body.is_empty() || symbols.is_empty();
    check_names(&symbols, has_function.then_some(&options.name))?;

    let mut notes = Vec::new();
    let declarations = declare_missing(&needs, &mut notes);
    let needs_module = !symbols.is_empty() || !attributes.is_empty() || !declarations.is_empty();
    let indent = if needs_module { "  " } else { "" };
    let entries: Vec<_> = attributes.iter().map(|&(_, name, value)| entry(name, value)).collect();
    let mut text = needs.alias_definitions(ir);
    let body_start = text.len();
    match (needs_module, entries.is_empty()) {
        (false, _) => {}
        (true, true) => text += "module {\n",
        (true, false) => _ = writeln!(text, "module attributes {{{}}} {{", entries.join(", ")),
    }
    declarations.iter().for_each(|line| text.extend([indent, line, "\n"]));
    symbols.iter().for_each(|&op| copy(op, &Renames::default(), indent, &mut text));
    if has_function {
        function(plan, &options.name, indent, &mut notes, &mut text);
    }
    text += if needs_module { "}\n" } else { "" };
    if text.contains(OPAQUE) {
        let body = without_locations(&text[body_start..]);
        let mut needs = Dependencies::default();
        needs.add(root, &body);
        text = needs.alias_definitions(ir) + &body;
        notes.push("Locations are left out, as the bytecode stores some in a dialect's private encoding.".into());
    }
    text.insert_str(
        0,
        &notes.iter().map(|note| format!("// {}\n", note.replace(['\n', '\r'], " "))).collect::<String>(),
    );
    if text.contains(OPAQUE) {
        let is_opaque = |op: &&Op<'_>| expand_aliases(**op, &without_locations(op.text())).contains(OPAQUE);
        let holder = plan.body.iter().chain(&symbols).find(is_opaque).or(plan.body.first());
        return Err(ExtractError::at(
            *holder.unwrap_or(&root),
            "it needs a value that the bytecode stores in a dialect's private encoding",
        ));
    }
    if options.without_weights {
        text = weights::elide(&text).into_owned();
    } else {
        let is_used = |resource: &&Resource| needs.resources.contains(&*unquote(ir.text(resource.key)));
        resources(root, &root.chunk().resources.iter().filter(is_used).collect::<Vec<_>>(), &mut text);
    }
    if let Cow::Owned(filled) = ir.source().with_weights(&text) {
        text = filled;
    }
    Ok(Extraction { text, notes })
}

/// The text with each `loc(...)` made `loc(unknown)`.
fn without_locations(text: &str) -> String {
    let (mut out, mut from, mut tokens) = (String::new(), 0, lex(text));
    while let Some((_, start, _)) =
        tokens.find(|&(_, start, token)| token == "loc" && text[start..].starts_with("loc("))
    {
        let mut open = 0;
        let close = tokens.find(|&(kind, ..)| {
            open += i32::from(kind == TokenKind::Open) - i32::from(kind == TokenKind::Close);
            open == 0
        });
        out.extend([&text[from..start], "loc(unknown)"]);
        from = close.map_or(text.len(), |(_, at, token)| at + token.len());
    }
    out + &text[from..]
}

/// The attributes of the modules around the first op; an inner module's win.
fn module_attributes<'a>(plan: &Plan<'a>) -> Vec<(Op<'a>, &'a str, &'a str)> {
    let mut attributes: Vec<(Op<'a>, &str, &str)> = Vec::new();
    let modules = plan.body.iter().chain(&plan.symbols).take(1).flat_map(|op| op.ancestors());
    for module in modules.filter(|op| op.name() == "builtin.module") {
        for attribute in module.written_attributes().filter(|attribute| !attribute.name.starts_with("sym_")) {
            if attributes.iter().all(|&(_, name, _)| name != attribute.name) {
                attributes.push((module, attribute.name, attribute.value));
            }
        }
    }
    attributes
}

fn entry(name: &str, value: &str) -> String {
    let key = &quote_symbol(name)[1..];
    if value.is_empty() { key.into() } else { format!("{key} = {value}") }
}

fn check_names(symbols: &[Op<'_>], function: Option<&String>) -> Result<(), ExtractError> {
    let mut seen = FxHashMap::default();
    for (op, name) in symbols.iter().filter_map(|&op| Some((op, op.symbol()?))) {
        if function.is_some_and(|function| *function == name) {
            return Err(ExtractError::at(
                op,
                format!("the slice needs it, and its name `{name}` is that of the new function; choose another"),
            ));
        }
        if let Some(other) = seen.insert(name.clone(), op) {
            return Err(ExtractError::at(
                op,
                format!("the slice also needs the `{name}` of line {}, from another module", other.position().line),
            ));
        }
    }
    Ok(())
}

/// A dump of one function calls others that it does not hold; their types can be read off the calls.
fn declare_missing(needs: &Dependencies<'_>, notes: &mut Vec<String>) -> Vec<String> {
    let mut declarations = Vec::new();
    let mut missing = Vec::from_iter(&needs.missing);
    sort_by_text(&mut missing, |&(&name, _)| name.into());
    for (name, user) in missing {
        let list = |values: &mut dyn Iterator<Item = Value<'_>>| {
            Some(values.map(Value::exact_type).collect::<Option<Vec<_>>>()?.join(", "))
        };
        match (user.name(), list(&mut user.operands()), list(&mut user.results())) {
            ("func.call", Some(inputs), Some(results)) => {
                declarations.push(format!("func.func private {name}({inputs}) -> ({results})"))
            }
            _ if user.has(crate::dialects::Trait::Call) || user.name().contains("global") => {
                notes.push(format!("The file does not define {name}."))
            }
            _ => {}
        }
    }
    declarations
}

fn function<'a>(plan: &Plan<'a>, name: &str, indent: &str, notes: &mut Vec<String>, out: &mut String) {
    let mut names = Names::new(plan);
    let (results, untyped): (Vec<Value<'a>>, Vec<_>) =
        plan.results.iter().partition(|value| value.likely_type().is_some());
    let guessed = plan.arguments.iter().chain(&results).filter(|value| value.exact_type().is_none());
    notes.extend(guessed.map(|&value| format!("The type of {} is a guess.", names.of(value))));
    notes.extend(
        untyped
            .iter()
            .map(|&value| format!("{} is not returned, as the text does not give its type.", names.of(value))),
    );

    let ty = |value: &Value<'a>| value.likely_type().unwrap_or_default();
    let arguments: Vec<_> = plan.arguments.iter().map(|value| format!("{}: {}", names.of(*value), ty(value))).collect();
    let types = results.iter().map(ty).collect::<Vec<_>>().join(", ");
    let returns = match results.len() {
        0 => String::new(),
        1 if !types.starts_with('(') => format!(" -> {types}"),
        _ => format!(" -> ({types})"),
    };
    _ = writeln!(out, "{indent}func.func {}({}){returns} {{", quote_symbol(name), arguments.join(", "));
    let inner = format!("{indent}  ");
    plan.body.iter().for_each(|&op| copy(op, &names.renames(op), &inner, out));
    out.extend([&inner, "return"]);
    for (index, &value) in results.iter().enumerate() {
        out.extend([if index == 0 { " " } else { ", " }, &names.of(value)]);
    }
    out.extend([if results.is_empty() { "" } else { " : " }, &types, "\n", indent, "}\n"]);
}

/// Copies an op's text at a new indentation.
fn copy(op: Op<'_>, renames: &Renames<'_>, indent: &str, out: &mut String) {
    let (source, text) = (op.ir.source(), op.text());
    let name_at = (op.name_offset() - op.span().start) as usize;
    let values = references(if renames.is_empty() { "" } else { text }).filter(|&(kind, _)| kind == Reference::Value);
    let mut edits: Vec<(usize, usize, String)> = Vec::new();
    for (_, token) in values {
        let start = token.as_ptr() as usize - text.as_ptr() as usize;
        edits.extend(renames.apply(token, start < name_at).map(|new| (start, token.len(), new)));
    }
    // Outside its old parent, a name that relied on the default dialect needs its prefix.
    if !op.is_generic()
        && !text[name_at..].starts_with(op.name())
        && !matches!(op.name(), "builtin.module" | "func.call")
    {
        edits.insert(edits.partition_point(|edit| edit.0 < name_at), (name_at, 0, format!("{}.", op.dialect())));
    }
    let mut renamed = String::with_capacity(text.len());
    let mut from = 0;
    for (start, length, new) in edits {
        renamed.extend([&text[from..start], &new]);
        from = start + length;
    }
    renamed += &text[from..];

    let line = op.ir.text(source.line_span(source.line_at(op.span().start)));
    let old_indent = &line[..line.len() - line.trim_ascii_start().len()];
    renamed.lines().for_each(|line| out.extend([indent, line.strip_prefix(old_indent).unwrap_or(line), "\n"]));
}

fn resources(root: Op<'_>, used: &[&Resource], out: &mut String) {
    let text = |span| root.ir.text(span);
    let owners = used.chunk_by(|a, b| a.owner == b.owner).map(|entries| {
        let lines: Vec<_> =
            entries.iter().map(|entry| format!("      {}: {}", text(entry.key), text(entry.value))).collect();
        format!("    {}: {{\n{}\n    }}", text(entries[0].owner), lines.join(",\n"))
    });
    if !used.is_empty() {
        _ = writeln!(out, "\n{{-#\n  dialect_resources: {{\n{}\n  }}\n#-}}", owners.collect::<Vec<_>>().join(",\n"));
    }
}
