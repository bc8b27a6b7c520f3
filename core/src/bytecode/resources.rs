//! Named data outside the IR, which the text has in `{-# ... #-}`.

use super::container::Container;
use super::entries::Entries;
use super::spelling::{push_name, push_quoted};
use super::weights::Form;
use super::wire::{Fault, Read, align, byte, bytes, list, varint};

/// The resources of one dialect or tool.
pub struct Group<'a> {
    pub is_external: bool,
    owner: &'a [u8],
    /// A resource that was elided has a key alone.
    resources: Vec<(&'a [u8], Option<Value<'a>>)>,
}

#[derive(Clone, Copy)]
enum Value<'a> {
    Blob { alignment: u32, data: &'a [u8] },
    Bool(bool),
    String(&'a [u8]),
}

impl<'a> Group<'a> {
    pub fn keys(&self) -> impl Iterator<Item = &'a [u8]> {
        self.resources.iter().map(|&(key, _)| key)
    }
}

/// keys ::= external-count (owner count (key size kind)*)*
pub fn read<'a>(file: &Container<'a>, mut keys: &'a [u8], mut values: &'a [u8]) -> Read<Vec<Group<'a>>> {
    let external_count = varint(&mut keys)?;
    let mut groups = Vec::new();
    while !keys.is_empty() {
        let is_external = (groups.len() as u64) < external_count;
        let owner = if is_external { file.string(&mut keys)? } else { file.dialect(&mut keys)?.as_bytes() };
        let resources = list(&mut keys, |keys| {
            let (key, data, kind) = (file.string(keys)?, bytes(&mut values, varint(keys)?)?, byte(keys)?);
            Ok((key, if data.is_empty() { None } else { Some(value(file, kind, data)?) }))
        })?;
        groups.push(Group { is_external, owner, resources });
    }
    Ok(groups)
}

fn value<'a>(file: &Container<'a>, kind: u8, mut input: &'a [u8]) -> Read<Value<'a>> {
    let input = &mut input;
    Ok(match kind {
        0 => {
            let (alignment, size) = (varint(input)?, varint(input)?);
            align(input, file.bytes, alignment)?;
            Value::Blob { alignment: alignment as u32, data: bytes(input, size)? }
        }
        1 => Value::Bool(byte(input)? != 0),
        2 => Value::String(file.string(input)?),
        _ => return Err(Fault::Malformed("a resource")),
    })
}

pub fn print(entries: &mut Entries<'_>, out: &mut String) -> Read {
    let mut sections = Vec::new();
    for (section, is_external) in [("dialect_resources", false), ("external_resources", true)] {
        let mut groups = Vec::new();
        for group in entries.file.resources.iter().filter(|group| group.is_external == is_external) {
            let values = group.resources.iter().filter_map(|&(key, value)| Some((key, value?)));
            let lines = values.map(|(key, value)| line(entries, key, value)).collect::<Read<Vec<_>>>()?;
            groups.extend(braced(entries, "    ", group.owner, &lines)?);
        }
        sections.extend(braced(entries, "  ", section.as_bytes(), &groups)?);
    }
    if !sections.is_empty() {
        out.extend(["\n{-#\n", &sections.join(",\n"), "\n#-}\n"]);
    }
    Ok(())
}

fn line(entries: &mut Entries<'_>, key: &[u8], value: Value<'_>) -> Read<String> {
    let mut line = String::from("      ");
    push_name(&mut line, key);
    line.push_str(": ");
    match value {
        Value::Blob { alignment, data } => {
            entries.weights.add(&mut line, entries.file.bytes, data, Form::Resource(alignment))
        }
        Value::Bool(value) => line.push_str(if value { "true" } else { "false" }),
        Value::String(text) => push_quoted(&mut line, text),
    }
    entries.spend(line.len())?;
    Ok(line)
}

fn braced(entries: &mut Entries<'_>, indent: &str, name: &[u8], items: &[String]) -> Read<Option<String>> {
    if items.is_empty() {
        return Ok(None);
    }
    entries.spend(name.len())?;
    let mut text = String::from(indent);
    push_name(&mut text, name);
    text.extend([": {\n", &items.join(",\n"), "\n", indent, "}"]);
    Ok(Some(text))
}
