//! Panics need no code.

use walrus::{FunctionKind, Module};

/// The page has no panic hook, so a panic only traps, and neither its message nor its place is ever shown.
const PANICS: [&str; 6] = [
    "core::panicking::",
    "core::option::expect_failed",
    "core::option::unwrap_failed",
    "core::result::unwrap_failed",
    "core::slice::index::slice_index_fail",
    "core::str::slice_error_fail",
];

pub fn make_panics_trap(module: &mut Module) {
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
