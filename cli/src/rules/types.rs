//! Type rules, from traits and from the C++ snippets that build types.

use super::Names;
use super::facts::setting;
use super::op::{Op, Part, Role, short_class};
use super::records::Record;

/// Types that are defined in C++ alone.
const HANDWRITTEN: [(&str, &str); 6] = [
    ("gpu::AsyncTokenType", "!gpu.async.token"),
    ("gpu::SparseSpMatHandleType", "!gpu.sparse.spmat_handle"),
    ("gpu::SparseDnTensorHandleType", "!gpu.sparse.dntensor_handle"),
    ("gpu::SparseSpGEMMOpHandleType", "!gpu.sparse.spgemmop_handle"),
    ("LLVM::LLVMTokenType", "!llvm.token"),
    ("LLVM::LLVMPointerType", "!llvm.ptr"),
];

/// For a `TypeDef`: its C++ class and the start of its text.
pub fn class_and_name(record: Record<'_>) -> Option<(String, String)> {
    let (dialect, mnemonic) = (record.get("dialect")?.text("name"), record.text("mnemonic"));
    (dialect != "builtin" && !mnemonic.is_empty())
        .then(|| (short_class(record.text("cppType")), format!("!{dialect}.{mnemonic}")))
}

fn base<'a>(part: &Part<'a>) -> Record<'a> {
    part.constraint.get("baseType").filter(|_| !part.arity().is_empty()).unwrap_or(part.constraint)
}

/// What a declarative format leaves out before the `<` of this part's type.
pub fn prefix<'a>(part: &Part<'_>, names: &'a Names) -> Option<&'a String> {
    names.types.get(&short_class(base(part).text("cppType"))).filter(|_| fixed(part, names).is_none())
}

fn fixed(part: &Part<'_>, names: &Names) -> Option<String> {
    built(&base(part).text("builderCall").replace(char::is_whitespace, ""), names)
}

fn built(call: &str, names: &Names) -> Option<String> {
    let named = |class: &str| {
        let class = short_class(class);
        let handwritten = HANDWRITTEN.iter().find(|(other, _)| *other == class).map(|(_, name)| name.to_string());
        names.types.get(&class).cloned().or(handwritten)
    };
    if let Some(method) = call.strip_prefix("$_builder.get") {
        if let Some(width) = method.strip_prefix("IntegerType(") {
            return Some(format!("i{}", width.strip_suffix(')')?.parse::<u32>().ok()?));
        }
        return match method.strip_prefix("Type<") {
            Some("BFloat16Type>()") => Some("bf16".into()),
            Some(class) => named(class.strip_suffix(">()").or(class.strip_suffix(">(0)"))?),
            None => Some(method.strip_suffix("Type()")?.to_lowercase()),
        };
    }
    let (class, arguments) = call.strip_suffix(')')?.split_once("::get(")?;
    match short_class(class).as_str() {
        "mlir::VectorType" => {
            let (shape, element) = arguments.strip_prefix('{')?.split_once("},")?;
            Some(format!("vector<{}x{}>", shape.replace(',', "x"), built(element, names)?))
        }
        "pdl::RangeType" => Some(format!("!pdl.range<{}>", built(arguments, names)?.strip_prefix("!pdl.")?)),
        _ if arguments == "$_builder.getContext()" => named(class),
        _ => None,
    }
}

pub fn rules(op: &Op<'_>, names: &Names) -> Vec<String> {
    let slots = |role| op.with(role).map(|part| part.slot.clone());
    let slot = |name: &str| op.part(name).map(|part| part.slot.clone());
    let same = |slots: Vec<String>| setting("same", slots).filter(|rule| rule.contains(','));
    let mut rules = Vec::new();
    for own in &op.traits {
        let rule = if own.is("SameOperandsAndResultType") {
            same(slots(Role::Operand).chain(slots(Role::Result)).collect())
        } else if own.is("SameTypeOperands") {
            same(slots(Role::Operand).collect())
        } else if own.is("AllTypesMatch") {
            same(own.texts("values").filter_map(slot).collect())
        } else if own.is("TypesMatchWith") {
            let ends = slot(own.text("lhs")).zip(slot(own.text("rhs")));
            ends.and_then(|(from, to)| derived(&from, &to, &own.text("transformer").replace(char::is_whitespace, "")))
        } else {
            None
        };
        rules.extend(rule.filter(|rule| !rules.contains(rule)));
    }
    let values = op.with(Role::Operand).chain(op.with(Role::Result));
    rules.extend(values.filter_map(|part| Some(format!("!{}={}", part.slot, fixed(part, names)?))));
    rules
}

fn derived(from: &str, to: &str, transformer: &str) -> Option<String> {
    const SAME_SHAPE_OF_BITS: [&str; 3] = [
        "getI1SameShape($_self)",
        ">($_self).cloneWith({},IntegerType::get($_ctxt,1))",
        ">($_self).clone(IntegerType::get($_self.getContext(),1))",
    ];
    let ends = |tails: &[&str]| tails.iter().any(|tail| transformer.ends_with(tail));
    let is_builtin = ["ShapedType>", "VectorType>", "MemRefType>", "TensorType>", "ComplexType>"]
        .iter()
        .any(|class| transformer.contains(class));
    Some(match transformer {
        "$_self" | "::llvm::cast<Type>($_self)" => format!("same={from},{to}"),
        _ if ends(&SAME_SHAPE_OF_BITS) || transformer == "getUnaryOpResultType($_self)" => {
            format!("!{to}=like({from},i1)")
        }
        _ if transformer.matches("$_self").count() > 1 || transformer.contains("::get(") => return None,
        _ if ends(&["getElementTypeOrSelf($_self)"]) || (is_builtin && ends(&["($_self).getElementType()"])) => {
            format!("!{to}=element({from})")
        }
        _ if ends(&[".getPointeeType()", ".getValueType()"]) => format!("!{to}=inner({from})"),
        _ => return None,
    })
}
