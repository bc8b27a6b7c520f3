//! An op's record, sorted into operands, results, attributes and traits.

use super::records::Record;

/// Ends the search through records that refer to each other.
const MAX_TRAITS: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Operand,
    Result,
    Attribute,
    /// A property that is no attribute.
    Native,
    Region,
    Successor,
}

pub struct Part<'a> {
    pub role: Role,
    /// The name in TableGen.
    pub name: &'a str,
    /// The name in the rule.
    pub slot: String,
    pub constraint: Record<'a>,
    pub effects: Vec<Record<'a>>,
}

pub struct Op<'a> {
    pub name: String,
    pub record: Record<'a>,
    pub parts: Vec<Part<'a>>,
    pub traits: Vec<Record<'a>>,
}

impl Part<'_> {
    /// `*`, `?` or nothing.
    pub fn arity(&self) -> &'static str {
        match ["Variadic", "VariadicRegion", "VariadicSuccessor"].iter().any(|class| self.constraint.is(class)) {
            true => "*",
            false if self.constraint.is("Optional") => "?",
            false => "",
        }
    }

    pub fn has_default(&self) -> bool {
        !self.constraint.text("defaultValue").is_empty()
    }

    /// Whether the text or the bytecode may leave this attribute out.
    pub fn may_be_absent(&self) -> bool {
        self.constraint.flag("isOptional") || self.has_default()
    }

    pub fn is_unit(&self) -> bool {
        let mut bases =
            std::iter::successors(Some(self.constraint), |attribute| attribute.get("baseAttr")).take(MAX_TRAITS);
        bases.any(|base| base.is("UnitAttr") || base.is("UnitProp"))
    }
}

impl<'a> Op<'a> {
    pub fn new(record: Record<'a>) -> Self {
        let dialect = record.get("opDialect").map_or("", |dialect| dialect.text("name"));
        let mut parts = Vec::new();
        let fields = [
            ("arguments", Role::Operand),
            ("results", Role::Result),
            ("regions", Role::Region),
            ("successors", Role::Successor),
        ];
        for (field, role) in fields {
            let list = record.dag(field);
            for (index, &(name, variable)) in list.iter().enumerate() {
                let constraint = variable.get("constraint").filter(|_| variable.is("OpVariable")).unwrap_or(variable);
                let role = match role {
                    Role::Operand if constraint.is("Attr") => Role::Attribute,
                    Role::Operand if constraint.is("Property") => Role::Native,
                    role => role,
                };
                // `r` means all results, so that rules which differ only in that name merge.
                let slot = match name {
                    _ if role == Role::Result && list.len() == 1 => "r".into(),
                    "" | "r" => format!("_{}{index}", &field[..1]),
                    name => name.into(),
                };
                parts.push(Part { role, name, slot, constraint, effects: variable.list("decorators") });
            }
        }
        let mut traits = record.list("traits");
        let mut next = 0;
        while let Some(&outer) = traits.get(next).filter(|_| next < MAX_TRAITS) {
            traits.extend(outer.list("traits").into_iter().chain(outer.list("baseInterfaces")));
            next += 1;
        }
        Self { name: format!("{dialect}.{}", record.text("opName")), record, parts, traits }
    }

    pub fn dialect(&self) -> &str {
        self.name.split('.').next().unwrap_or_default()
    }

    pub fn namespace(&self) -> &str {
        self.record.text("cppNamespace").rsplit("::").next().unwrap_or_default()
    }

    /// Such as `scf::YieldOp`.
    pub fn class(&self) -> String {
        let name = self.record.name();
        format!("{}::{}", self.namespace(), name.split_once('_').map_or(name, |(_, class)| class))
    }

    pub fn with(&self, role: Role) -> impl Iterator<Item = &Part<'a>> + Clone {
        self.parts.iter().filter(move |part| part.role == role)
    }

    pub fn part(&self, name: &str) -> Option<&Part<'a>> {
        self.parts.iter().find(|part| part.name == name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.traits.iter().any(|own| own.is(name) || own.text("cppInterfaceName") == name)
    }

    /// What stands between the angles of a trait such as `HasParent<...>`.
    pub fn trait_parameter(&self, name: &str) -> Option<&'a str> {
        self.traits
            .iter()
            .find_map(|own| Some(own.text("trait").strip_prefix(name)?.strip_prefix('<')?.rsplit_once('>')?.0))
    }
}

/// The last two parts of a C++ name, which are enough to tell MLIR's classes apart.
pub fn short_class(name: &str) -> String {
    let parts: Vec<_> = name.trim().split("::").filter(|part| !part.is_empty()).collect();
    parts[parts.len().saturating_sub(2)..].join("::")
}
