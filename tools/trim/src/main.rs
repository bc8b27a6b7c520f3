//! Usage: `mlirscope-trim IN.wasm OUT.wasm`. Takes out of the page's module what it never uses, where the linker
//! cannot tell. The module must have its names, and a data segment for each symbol. `wasm-opt` then drops the code
//! that has become unreachable and the data that has become zeros.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use walrus::ir::Value;
use walrus::{ConstExpr, Data, DataKind, FunctionKind, Module};

/// A byte order mark selects UTF-8 or UTF-16, but `encoding_rs` links the tables of every legacy encoding.
const LEGACY_TABLES: &str = "encoding_rs4data";
/// The page has no panic hook, so a panic only traps, and neither its message nor its place is ever shown.
const PANICS: [&str; 6] = [
    "core::panicking::",
    "core::option::expect_failed",
    "core::option::unwrap_failed",
    "core::result::unwrap_failed",
    "core::slice::index::slice_index_fail",
    "core::str::slice_error_fail",
];

fn main() -> Result<()> {
    let [_, input, output] = &std::env::args().collect::<Vec<_>>()[..] else { bail!("usage: IN.wasm OUT.wasm") };
    let mut module = Module::from_file(input)?;
    make_panics_trap(&mut module);
    merge_used_data(&mut module)?;
    module.emit_wasm_file(output)
}

fn make_panics_trap(module: &mut Module) {
    for function in module.funcs.iter_mut() {
        let name = without_crate_hashes(function.name.as_deref().unwrap_or_default());
        if let FunctionKind::Local(local) = &mut function.kind
            && PANICS.iter().any(|panic| name.starts_with(panic))
        {
            let mut body = local.builder_mut().func_body();
            body.instrs_mut().clear();
            body.unreachable();
        }
    }
}

/// `core[c593]::fmt` becomes `core::fmt`.
fn without_crate_hashes(name: &str) -> String {
    name.split(['[', ']']).step_by(2).collect()
}

fn address(data: &Data) -> Option<usize> {
    let DataKind::Active { offset: ConstExpr::Value(Value::I32(address)), .. } = data.kind else { return None };
    Some(address as usize)
}

/// Replaces all segments by one, with zeros for the legacy tables and for the places of panics.
fn merge_used_data(module: &mut Module) -> Result<()> {
    let is_table = |data: &Data| data.name.as_ref().is_some_and(|name| name.contains(LEGACY_TABLES));
    ensure!(module.data.iter().any(is_table), "no data segment is named after a table of encoding_rs");
    let is_source_path = |data: &Data| data.value.ends_with(b".rs\0");
    let paths: HashSet<_> = module.data.iter().filter(|data| is_source_path(data)).filter_map(address).collect();
    // A `core::panic::Location` is the address and the length of a path, a line and a column.
    let is_place = |data: &Data| match data.value.as_chunks() {
        (&[path, _, _, _], []) => paths.contains(&(u32::from_le_bytes(path) as usize)),
        _ => false,
    };

    let start = module.data.iter().filter_map(address).min().context("the module has no data")?;
    let mut image = Vec::new();
    for data in module.data.iter().filter(|data| !is_table(data) && !is_source_path(data) && !is_place(data)) {
        let at = address(data).context("a data segment has no address")? - start;
        image.resize(image.len().max(at + data.value.len()), 0);
        image[at..][..data.value.len()].copy_from_slice(&data.value);
    }
    let memory = module.get_memory_id()?;
    module.memories.get_mut(memory).data_segments.drain().for_each(|segment| module.data.delete(segment));
    module.data.add(DataKind::Active { memory, offset: ConstExpr::Value(Value::I32(start as i32)) }, image);
    Ok(())
}
