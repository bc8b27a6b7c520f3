//! Operand, result and attribute names from the `_*_ops_gen.py` files of a project's Python bindings.
//!
//! TableGen writes those files, so their lines have few forms. They show no traits and no syntax.

use super::facts::setting;

/// The name and the facts of each op in the file.
pub fn rules(python: &str) -> impl Iterator<Item = (String, String)> {
    let classes =
        python.split("\nclass ").filter(|class| class.lines().next().is_some_and(|line| line.contains("OpView")));
    classes.filter_map(|class| {
        let name = class.split_once("OPERATION_NAME = \"")?.1.split('"').next()?;
        let constructor = class.split_once("def __init__")?.1.split("super().__init__").next()?;
        let mut results = values(class, constructor, "results", "RESULT");
        if let [only] = &mut results[..] {
            *only = format!("r{}", only.trim_start_matches(|c| !"*?".contains(c)));
        }
        let segments = [("OPERAND", "operandSegmentSizes"), ("RESULT", "resultSegmentSizes")];
        let segments =
            segments.iter().filter(|(kind, _)| sizes(class, kind).is_some()).map(|(_, name)| name.to_string());
        let attributes = attributes(constructor);
        let properties =
            attributes.iter().map(|&(name, may_omit)| format!("{name}{}", if may_omit { "?" } else { "" }));
        // An attribute that may be left out, but whose getter never tests for it, has a default.
        let has_default =
            |name: &str| !class.contains(&format!("\"{name}\" not in ")) && !class.contains(&format!("\"{name}\" in "));
        let defaults = attributes.iter().filter(|&&(name, may_omit)| may_omit && has_default(name));
        let words = [
            setting("in", values(class, constructor, "operands", "OPERAND")),
            setting("out", results),
            setting("props", properties.chain(segments.clone())),
            setting("has", defaults.map(|(name, _)| name.to_string()).chain(segments)),
        ];
        Some((name.to_owned(), format!(" ; {}", words.into_iter().flatten().collect::<Vec<_>>().join(" "))))
    })
}

fn sizes<'a>(class: &'a str, kind: &str) -> Option<&'a str> {
    class.split_once(&format!("_ODS_{kind}_SEGMENTS = ["))?.1.split(']').next()
}

/// The names that the constructor adds to `list`, each with its arity.
fn values(class: &str, constructor: &str, list: &str, kind: &str) -> Vec<String> {
    let mut sizes = sizes(class, kind).unwrap_or_default().split(',');
    let value = |line: &str| {
        let (condition, call) = line.trim().split_once(&format!("{list}."))?;
        let name = call.split([')', ' ']).next()?.rsplit('(').next()?.trim_end_matches('_');
        let arity = match sizes.next().map(str::trim) {
            Some("-1") => "*",
            Some("0") => "?",
            _ if call.starts_with("extend") && !call.contains('[') => "*",
            _ if condition.starts_with("if ") => "?",
            _ => "",
        };
        Some(format!("{}{arity}", if name == "r" || call.contains('[') { "_r" } else { name }))
    };
    constructor.lines().filter_map(value).collect()
}

/// Sorted by name, each with whether it may be left out.
fn attributes(constructor: &str) -> Vec<(&str, bool)> {
    let lines = constructor.lines().filter_map(|line| line.trim().split_once("attributes[\""));
    let mut attributes: Vec<_> =
        lines.filter_map(|(condition, rest)| Some((rest.split('"').next()?, condition.starts_with("if ")))).collect();
    attributes.sort_unstable();
    attributes.dedup_by_key(|(name, _)| *name);
    attributes
}
