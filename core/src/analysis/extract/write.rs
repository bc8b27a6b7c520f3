//! Writes the module for a plan.

use std::borrow::Cow;
use std::fmt::Write;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::blocks::Step;
use super::dependencies::Dependencies;
use super::names::Names;
use super::notes::notes;
use super::plan::Plan;
use super::splice::Splicer;
use super::{ExtractError, Extraction, Options};
use crate::analysis::weights;
use crate::base::Sort;
use crate::dialects::Trait;
use crate::input::{OPAQUE, Source};
use crate::ir::expand_aliases;
use crate::ir::{Op, Resource, Value};
use crate::parse::Parser;
use crate::text::quote_symbol;
use crate::text::unquote;

pub fn module<'a>(root: Op<'a>, plan: &Plan<'a>, options: &Options) -> Result<Extraction, ExtractError> {
    let write = |with_locations| write(root, plan, options, &Splicer::new(with_locations));
    let Extraction { mut text, mut notes, function } = match write(options.with_locations) {
        // A location that cannot be decoded is no reason to refuse.
        Err(_) if options.with_locations => {
            let mut extraction = write(false)?;
            extraction.notes.push("The bytecode stores some locations in a dialect's private encoding.".into());
            extraction
        }
        result => result?,
    };
    if options.without_weights {
        let parser = Parser::new(Rc::clone(root.ir.registry()));
        let source = Source::new("", text.into(), parser.registry());
        let source = Rc::new(source.map_err(|error| ExtractError(error.to_string()))?);
        let bare = weights::elide(&source, &parser);
        notes.extend(
            matches!(bare, Cow::Owned(_)).then(|| "Left out: bulk data. Zeros and elided constants stand in.".into()),
        );
        text = bare.into_owned();
    }
    if let Cow::Owned(filled) = root.ir.source().with_weights(&text) {
        text = filled;
    }
    text.insert_str(
        0,
        &notes.iter().map(|note| format!("// {}\n", note.replace(char::is_control, " "))).collect::<String>(),
    );
    Ok(Extraction { text, notes, function })
}

/// With all weights, and without the notes as comments.
fn write<'a>(root: Op<'a>, plan: &Plan<'a>, options: &Options, splicer: &Splicer) -> Result<Extraction, ExtractError> {
    let ir = root.ir;
    let attributes = module_attributes(plan);
    let mut needs = Dependencies::new(splicer);
    needs.symbols.extend(plan.symbols.iter().chain(&plan.whole).map(|op| op.id));
    for &op in plan.symbols.iter().chain(&plan.whole) {
        needs.add(op, op.text());
    }
    let body: Vec<_> = plan.ops().map(|op| splicer.op(op, &plan.kept.all)).collect();
    for (op, pieces) in plan.ops().zip(&body) {
        for piece in pieces {
            needs.add(op, piece);
        }
    }
    let joined = plan.body.iter().flat_map(|step| if let Step::Jump(_, values) = step { &values[..] } else { &[] });
    for value in plan.arguments.iter().chain(&plan.results).chain(joined).copied().chain(plan.block_arguments()) {
        needs.add(value.context(), value.likely_type().unwrap_or_default());
    }
    for &(module, _, value) in attributes.iter() {
        needs.add(module, value);
    }

    let mut symbols: Vec<_> = needs.symbols.iter().map(|&id| ir.op(id)).collect();
    symbols.order_by(|op| op.id);
    symbols.dedup_by(|later, earlier| earlier.contains(*later));
    let has_function = !body.is_empty();
    check_names(&symbols, has_function.then_some(&options.name))?;

    let mut notes = notes(plan, &symbols);
    let declarations = declare_missing(&needs, &mut notes);
    let needs_module = !symbols.is_empty() || !attributes.is_empty() || !declarations.is_empty();
    let indent = if needs_module { "  " } else { "" };
    let entries: Vec<_> =
        attributes.iter().map(|&(_, name, value)| entry(name, &splicer.text(value).concat())).collect();
    let mut text = needs.alias_definitions(ir);
    match (needs_module, entries.is_empty()) {
        (false, _) => {}
        (true, true) => text += "module {\n",
        (true, false) => _ = writeln!(text, "module attributes {{{}}} {{", entries.join(", ")),
    }
    for line in declarations.iter() {
        text.extend([indent, line, "\n"]);
    }
    for &op in symbols.iter() {
        Splicer::copy(op, &splicer.text(op.text()), None, indent, &mut text);
    }
    if has_function {
        function(plan, &body, &options.name, indent, &mut notes, &mut text);
    }
    text += if needs_module { "}\n" } else { "" };
    if text.contains(OPAQUE) {
        let is_opaque = |op: &Op<'_>| expand_aliases(*op, &splicer.text(op.text()).concat()).contains(OPAQUE);
        let holder = plan.ops().chain(symbols).find(is_opaque).or(plan.ops().next());
        return Err(ExtractError::at(
            holder.unwrap_or(root),
            "it needs a value that the bytecode stores in a dialect's private encoding",
        ));
    }
    let is_needed = |resource: &&Resource| match ir.text(resource.section) {
        "external_resources" => ir.text(resource.owner) == "mlir_reproducer",
        _ => !options.without_weights && needs.resources.contains(&*unquote(ir.text(resource.key))),
    };
    resources(root, &root.chunk().resources.iter().filter(is_needed).collect::<Vec<_>>(), &mut text);
    notes.extend(splicer.has_cut_locations().then(|| "Left out: locations.".into()));
    Ok(Extraction { text, notes, function: has_function.then(|| quote_symbol(&options.name)) })
}

/// The attributes of the modules around the first op; an inner module's win.
fn module_attributes<'a>(plan: &Plan<'a>) -> Vec<(Op<'a>, &'a str, &'a str)> {
    let mut attributes: Vec<(Op<'a>, &str, &str)> = Vec::new();
    let modules = plan.ops().chain(plan.symbols.iter().chain(&plan.whole).copied()).take(1).flat_map(Op::ancestors);
    for module in modules.filter(|op| op.is_module()) {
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
fn declare_missing(needs: &Dependencies<'_, '_>, notes: &mut Vec<String>) -> Vec<String> {
    let mut declarations = Vec::new();
    let mut missing = Vec::from_iter(&needs.missing);
    missing.order_by(|&(&name, _)| name);
    for (name, user) in missing {
        let list = |values: &mut dyn Iterator<Item = Value<'_>>| {
            Some(values.map(Value::exact_type).collect::<Option<Vec<_>>>()?.join(", "))
        };
        match (user.name(), list(&mut user.operands()), list(&mut user.results())) {
            ("func.call", Some(inputs), Some(results)) => {
                declarations.push(format!("func.func private {name}({inputs}) -> ({results})"))
            }
            _ if user.has(Trait::Call) || user.has(Trait::Global) => {
                notes.push(format!("The file does not define {name}."))
            }
            _ => {}
        }
    }
    declarations
}

/// `pieces` has the text of each op of the body.
fn function<'a>(
    plan: &Plan<'a>,
    pieces: &[Vec<&str>],
    name: &str,
    indent: &str,
    notes: &mut Vec<String>,
    out: &mut String,
) {
    let mut names = Names::new(plan);
    let (typed, untyped): (Vec<Value<'a>>, Vec<_>) =
        plan.results.iter().partition(|value| value.likely_type().is_some());
    let guessed = plan.arguments.iter().chain(&typed).filter(|value| value.exact_type().is_none());
    notes.extend(guessed.map(|&value| format!("The type of {} is a guess.", names.of(value))));
    let unknown =
        |&value: &Value<'a>| format!("{} is not returned, as the text does not give its type.", names.of(value));
    notes.extend(untyped.iter().map(unknown));

    let ty = |value: &Value<'a>| value.likely_type().unwrap_or_default();
    let named = |names: &Names<'a>, values: &[Value<'a>]| {
        Vec::from_iter(values.iter().map(|value| (names.of(*value), ty(value))))
    };
    let (mut results, mut body, mut pieces) = (named(&names, &typed), String::new(), pieces.iter());
    let inner = format!("{indent}  ");
    for step in &plan.body {
        match step {
            Step::Op(op) => {
                let renames = names.renames(*op, plan);
                let rename = |name: &str, at: u32| renames.apply(name, at);
                let rename = (!renames.is_empty()).then_some(&rename as &dyn Fn(&str, u32) -> _);
                Splicer::copy(*op, pieces.next().map_or(&[], Vec::as_slice), rename, &inner, &mut body);
            }
            Step::Label(label, arguments) => {
                _ = writeln!(body, "{indent}{label}{}:", bracketed(declared(&named(&names, arguments))))
            }
            Step::Jump(label, values) => {
                _ = writeln!(body, "{inner}cf.br {label}{}", bracketed(passed(&named(&names, values))))
            }
            Step::Join(label, values) => {
                let arguments: Vec<_> = values.iter().map(|value| (names.fresh("%result").into(), ty(value))).collect();
                _ = writeln!(body, "{indent}{label}{}:", bracketed(declared(&arguments)));
                results.extend(arguments);
            }
        }
    }
    let types = results.iter().map(|(_, ty)| *ty).collect::<Vec<_>>().join(", ");
    let returns = match results.len() {
        0 => String::new(),
        1 if !types.starts_with('(') => format!(" -> {types}"),
        _ => format!(" -> ({types})"),
    };
    _ = writeln!(
        out,
        "{indent}func.func {}({}){returns} {{",
        quote_symbol(name),
        declared(&named(&names, &plan.arguments))
    );
    out.extend([&body, &inner, format!("return {}", passed(&results)).trim_end(), "\n", indent, "}\n"]);
}

/// The name and the type of a value.
type Named<'a> = (Cow<'a, str>, &'a str);

/// `%a: i8, %b: f32`
fn declared(values: &[Named<'_>]) -> String {
    values.iter().map(|(name, ty)| format!("{name}: {ty}")).collect::<Vec<_>>().join(", ")
}

/// `%a, %b : i8, f32`
fn passed(values: &[Named<'_>]) -> String {
    let (names, types): (Vec<&str>, Vec<&str>) = values.iter().map(|(name, ty)| (&**name, *ty)).unzip();
    if values.is_empty() { String::new() } else { format!("{} : {}", names.join(", "), types.join(", ")) }
}

fn bracketed(list: String) -> String {
    if list.is_empty() { list } else { format!("({list})") }
}

fn resources(root: Op<'_>, used: &[&Resource], out: &mut String) {
    let text = |span| root.ir.text(span);
    let owner = |entries: &[&Resource]| {
        let lines: Vec<_> =
            entries.iter().map(|entry| format!("      {}: {}", text(entry.key), text(entry.value))).collect();
        format!("    {}: {{\n{}\n    }}", text(entries[0].owner), lines.join(",\n"))
    };
    let section = |entries: &[&Resource]| {
        let owners: Vec<_> = entries.chunk_by(|a, b| a.owner == b.owner).map(owner).collect();
        format!("  {}: {{\n{}\n  }}", text(entries[0].section), owners.join(",\n"))
    };
    if !used.is_empty() {
        let sections: Vec<_> = used.chunk_by(|a, b| a.section == b.section).map(section).collect();
        _ = writeln!(out, "\n{{-#\n{}\n#-}}", sections.join(",\n"));
    }
}
