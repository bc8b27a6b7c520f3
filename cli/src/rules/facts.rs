//! The words of a rule that come before its pattern.

use super::op::{Op, Part, Role, short_class};
use super::records::Record;
use super::{Names, types};

const TRAITS: [(&str, &str); 7] = [
    ("ConstantLike", "constant"),
    ("IsolatedFromAbove", "isolated"),
    ("Terminator", "terminator"),
    ("HasOnlyGraphRegion", "graph"),
    ("SymbolTable", "table"),
    ("FunctionOpInterface", "function"),
    ("CallOpInterface", "call"),
];

pub fn words(op: &Op<'_>, names: &Names) -> Vec<String> {
    let mut words = vec!["described".to_owned()];
    words.extend(TRAITS.iter().filter(|(class, _)| op.has(class)).map(|(_, word)| word.to_string()));
    if !op.has("HasOnlyGraphRegion") && op.record.text("extraClassDeclaration").contains("RegionKind::Graph") {
        words.push("graph".into());
    }
    let parent = op.trait_parameter("HasParent").or(op.trait_parameter("HasAncestor"));
    if parent.is_some_and(|parent| !(parent.contains("func::FuncOp") || op.dialect() == "func")) {
        words.push("nested".into());
    }
    words.extend(effects(op));
    let terminator = op.trait_parameter("SingleBlockImplicitTerminator").and_then(|class| {
        names.ops.get(&short_class(class)).or(names.ops.get(&format!(
            "{}::{}",
            op.namespace(),
            class.rsplit("::").next()?
        )))
    });
    words.extend(terminator.map(|name| format!("ends={name}")));
    words.extend(default_dialect(op).map(|name| format!("dialect={name}")));
    let declared = |role| op.with(role).map(|part| format!("{}{}", part.slot, part.arity()));
    words.extend(setting("in", declared(Role::Operand)));
    words.extend(setting("out", declared(Role::Result)));
    words.extend(setting("props", properties(op)));
    words.extend(setting("has", always_present(op)));
    words.extend(setting("native", op.with(Role::Native).map(|part| part.slot.clone())));
    words.extend(types::rules(op, names));
    words
}

pub fn setting(key: &str, values: impl IntoIterator<Item = String>) -> Option<String> {
    let values: Vec<_> = values.into_iter().collect();
    (!values.is_empty()).then(|| format!("{key}={}", values.join(",")))
}

fn effects(op: &Op<'_>) -> Vec<String> {
    let is_read = |effect: &Record<'_>| effect.text("effect").ends_with("::Read");
    let own: Vec<_> = op.traits.iter().filter(|own| own.is("MemoryEffects")).collect();
    let of_parts = op.parts.iter().flat_map(|part| part.effects.iter().copied());
    let all: Vec<_> = own.iter().flat_map(|own| own.list("effects")).chain(of_parts).collect();
    if !(own.is_empty() && all.is_empty()) && all.iter().all(is_read) {
        return vec!["readonly".into()];
    }
    let is_only_read = |part: &&Part<'_>| !part.effects.is_empty() && part.effects.iter().all(is_read);
    let is_write = |effect: &Record<'_>| effect.text("effect").ends_with("::Write");
    // The list must be complete, so the op as a whole may write nothing.
    let lists_writes = !own.iter().flat_map(|own| own.list("effects")).any(|effect| is_write(&effect));
    let written = op.with(Role::Operand).filter(|part| lists_writes && part.effects.iter().any(is_write));
    let read = op.with(Role::Operand).filter(is_only_read);
    let words = [
        setting("reads", read.map(|part| part.slot.clone())),
        setting("writes", written.map(|part| part.slot.clone())),
    ];
    words.into_iter().flatten().collect()
}

/// The method is C++, but nearly always returns a literal or the op's own dialect.
fn default_dialect<'a>(op: &'a Op<'_>) -> Option<&'a str> {
    let Some((_, after)) = op.record.text("extraClassDeclaration").split_once("getDefaultDialect") else {
        let overrides = |own: &Record<'_>| own.texts("alwaysOverriddenMethods").any(|name| name == "getDefaultDialect");
        return op.traits.iter().any(overrides).then(|| op.dialect());
    };
    after.split(';').next()?.split('"').nth(1).or(Some(op.dialect()))
}

fn segment_sizes(op: &Op<'_>) -> impl Iterator<Item = String> {
    let sizes =
        [("AttrSizedOperandSegments", "operandSegmentSizes"), ("AttrSizedResultSegments", "resultSegmentSizes")];
    sizes.into_iter().filter(|(class, _)| op.has(class)).map(|(_, name)| name.into())
}

/// As `writeProperties` stores them: attributes by name, then native properties, then segment sizes.
fn properties(op: &Op<'_>) -> Vec<String> {
    let mut attributes: Vec<_> = op.with(Role::Attribute).collect();
    attributes.sort_by_key(|part| part.name);
    let attributes =
        attributes.iter().map(|part| format!("{}{}", part.name, if part.may_be_absent() { "?" } else { "" }));
    attributes.chain(op.with(Role::Native).map(|part| part.name.into())).chain(segment_sizes(op)).collect()
}

/// Required attributes count only where C++ hides them; a pattern finds them otherwise, and only if it fits.
fn always_present(op: &Op<'_>) -> Vec<String> {
    let is_hidden = op.record.text("assemblyFormat").is_empty() && op.record.flag("hasCustomAssemblyFormat");
    let is_present = |part: &&Part<'_>| !part.constraint.flag("isOptional") && (part.has_default() || is_hidden);
    op.with(Role::Attribute).filter(is_present).map(|part| part.name.into()).chain(segment_sizes(op)).collect()
}
