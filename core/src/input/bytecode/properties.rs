//! An op's properties. The file holds only their values, so the names come from the op's facts.

use std::rc::Rc;

use super::container::{Container, OpName, since};
use super::entries::{Entries, Id};
use super::spelling::{drop_needless_quotes, push_decimal, separate};
use super::wire::{Fault, Read, byte, flagged, lookup, varint};
use crate::base::Sort;
use crate::dialects::{Arity, Declared, Facts, Registry, Trait, Words};

const MISFIT: Fault = Fault::Malformed("the properties of an op");
const SEGMENTS: [&str; 2] = ["operandSegmentSizes", "resultSegmentSizes"];
/// The release of LLVM that the facts describe.
const DESCRIBED_RELEASE: u8 = 22;
/// Releases of LLVM, and what follows an op's name in the rule for its properties there.
const RELEASES: [(u8, &str); 5] = [(19, "~19"), (20, "~20"), (DESCRIBED_RELEASE, ""), (23, "~23"), (24, "~24")];

/// What is known about the properties of the ops of one name.
struct Known {
    facts: Rc<Facts>,
    /// The names in each release, and which are optional. The likeliest list is first.
    lists: Vec<Vec<(Rc<str>, bool)>>,
}

impl Known {
    fn new(op: &OpName<'_>, file: &Container<'_>, registry: &Registry) -> Self {
        let facts_in = |suffix| registry.facts(&[op.dialect, ".", &String::from_utf8_lossy(op.name), suffix].concat());
        let (own, writer) = (facts_in(""), file.release.unwrap_or(DESCRIBED_RELEASE));
        let (earlier, later) = RELEASES.split_at(RELEASES.partition_point(|&(release, _)| release <= writer));
        let list = |&(_, suffix): &(u8, &'static str)| {
            let facts = facts_in(suffix);
            let name =
                |declared: &Declared| (Rc::clone(facts.slot_name(declared.slot)), declared.arity == Arity::Optional);
            let mut names: Vec<_> = facts.properties()?.iter().map(name).collect();
            if file.version < since::NATIVE_SEGMENT_SIZES && names.iter().any(|(name, _)| SEGMENTS.contains(&&**name)) {
                // Segment sizes were attributes then, which come first and in the order of their names.
                names.order_by(|(name, _)| if own.is_native(name) { "~".into() } else { Rc::clone(name) });
            }
            Some(names)
        };
        Self { lists: earlier.iter().rev().chain(later).filter_map(list).collect(), facts: own }
    }
}

#[derive(Clone, Copy)]
enum Value {
    Absent,
    Unit,
    Attribute(Id),
    Integer(u64, &'static str),
    /// An index into `SEGMENTS`.
    Sizes(usize),
}

pub struct Properties<'a> {
    registry: &'a Registry,
    /// By op name.
    known: Vec<Option<Rc<Known>>>,
    values: Vec<(Rc<str>, Value)>,
    sizes: [Vec<u64>; 2],
}

impl<'a> Properties<'a> {
    pub fn new(registry: &'a Registry) -> Self {
        Self { registry, known: Vec::new(), values: Vec::new(), sizes: Default::default() }
    }

    /// Writes ` <{...}>`. `counts` are those of the op's operands and results.
    pub fn push(
        &mut self,
        out: &mut String,
        entries: &mut Entries<'_>,
        op_name: usize,
        index: u64,
        counts: [usize; 2],
    ) -> Read {
        let (op, mut data) = (&entries.file.op_names[op_name], *lookup(&entries.file.properties, index, "properties")?);
        if !op.is_registered {
            let attribute = entries.attribute(&mut data)?;
            out.push_str(" <");
            entries.push_in_full(out, attribute)?;
            out.push('>');
            return Ok(());
        }
        self.known.resize(entries.file.op_names.len(), None);
        let known =
            Rc::clone(self.known[op_name].get_or_insert_with(|| Known::new(op, entries.file, self.registry).into()));
        if known.lists.iter().any(|names| self.read(entries, &known.facts, names, data, counts).is_ok()) {
            return self.print(out, entries, &known.facts);
        }
        let start = out.len();
        out.push_str(" <{properties = ");
        entries.push_opaque(out, '#', op.dialect, data);
        out.push_str("}>");
        entries.spend(out.len() - start)
    }

    /// Fails unless the facts account for every byte, and the values are what their names call for.
    fn read(
        &mut self,
        entries: &mut Entries<'_>,
        facts: &Facts,
        names: &[(Rc<str>, bool)],
        mut input: &[u8],
        counts: [usize; 2],
    ) -> Read {
        let input = &mut input;
        let has_native_sizes = entries.file.version >= since::NATIVE_SEGMENT_SIZES;
        self.values.clear();
        for &(ref name, is_optional) in names {
            let value = match SEGMENTS.iter().position(|&other| other == &**name).filter(|_| has_native_sizes) {
                Some(side) => {
                    let groups = [facts.operands(), facts.results()][side].ok_or(MISFIT)?;
                    read_sizes(&mut self.sizes[side], groups.len(), counts[side], input)?;
                    Value::Sizes(side)
                }
                None if facts.is_native(name) => native(name, self.registry, input)?,
                None if is_optional => match flagged(input)? {
                    (0, false) => Value::Absent,
                    (index, true) => Value::Attribute(entries.attribute_at(index)?),
                    _ => return Err(MISFIT),
                },
                None => Value::Attribute(entries.attribute(input)?),
            };
            match value {
                Value::Absent => {}
                Value::Attribute(id) if !is_plausible(name, entries.text(id), self.registry) => return Err(MISFIT),
                _ => self.values.push((Rc::clone(name), value)),
            }
        }
        if input.is_empty() { Ok(()) } else { Err(MISFIT) }
    }

    fn print(&mut self, out: &mut String, entries: &mut Entries<'_>, facts: &Facts) -> Read {
        if self.values.is_empty() {
            return Ok(());
        }
        self.values.order_by(|(name, _)| name.clone());
        out.push_str(" <{");
        let start = out.len();
        for &(ref name, value) in &self.values {
            separate(out, start);
            out.push_str(name);
            entries.spend(name.len())?;
            match value {
                Value::Absent | Value::Unit => {}
                // VHLO has no symbol references.
                Value::Attribute(id)
                    if &**name == "callee" && facts.has(Trait::Call) && entries.text(id).starts_with('"') =>
                {
                    out.push_str(" = @");
                    let start = out.len();
                    entries.push_in_full(out, id)?;
                    drop_needless_quotes(out, start);
                }
                Value::Attribute(id) => entries.push_value(out, id)?,
                Value::Integer(value, ty) => {
                    out.push_str(" = ");
                    push_decimal(out, value);
                    out.push_str(ty);
                }
                Value::Sizes(side) => {
                    out.push_str(" = array<i32: ");
                    let start = out.len();
                    for &size in &self.sizes[side] {
                        separate(out, start);
                        push_decimal(out, size);
                    }
                    out.push('>');
                }
            }
        }
        out.push_str("}>");
        Ok(())
    }
}

/// Catches facts of another release that happen to have as many properties.
fn is_plausible(name: &str, value: &str, registry: &Registry) -> bool {
    match name {
        "sym_name" | "sym_visibility" => value.starts_with('"'),
        "arg_attrs" | "res_attrs" => value.starts_with('['),
        "operandSegmentSizes" | "resultSegmentSizes" => value.starts_with("array<i32"),
        "function_type" => value.starts_with(['(', '!', '#']),
        _ if registry.words().has(Words::UnitProperties, name) => value == "unit",
        _ => true,
    }
}

/// A property that is no attribute. Its name tells its type.
fn native(name: &str, registry: &Registry, input: &mut &[u8]) -> Read<Value> {
    Ok(match name {
        _ if registry.words().has(Words::FlagProperties, name) => Value::Integer(varint(input)?, " : i32"),
        _ if registry.words().has(Words::OptionalIntegerProperties, name) => match byte(input)? {
            0 => Value::Absent,
            _ => Value::Integer(varint(input)?, " : i64"),
        },
        _ => *lookup(&[Value::Absent, Value::Unit], byte(input)?.into(), "a flag")?,
    })
}

/// sizes ::= count-and-flag (size* | index-width size-and-index*), where a size that is left out is zero
fn read_sizes(sizes: &mut Vec<u64>, group_count: usize, total: usize, input: &mut &[u8]) -> Read {
    sizes.clear();
    sizes.resize(group_count, 0);
    let (count, is_sparse) = flagged(input)?;
    if count > group_count as u64 {
        return Err(MISFIT);
    }
    let width = if is_sparse && count > 0 { varint(input)?.min(8) } else { 0 };
    for position in 0..count {
        let both = varint(input)?;
        let index = if is_sparse { both & ((1 << width) - 1) } else { position };
        *sizes.get_mut(index as usize).ok_or(MISFIT)? = both >> width;
    }
    let sum = sizes.iter().try_fold(0_u64, |sum, &size| sum.checked_add(size));
    if sum == Some(total as u64) { Ok(()) } else { Err(MISFIT) }
}
