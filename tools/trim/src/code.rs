//! Code that is linked and never shows a result.

use std::collections::HashSet;

use walrus::ir::{Instr, InstrSeq, Unreachable, VisitorMut, dfs_pre_order_mut};
use walrus::{Function, FunctionId, FunctionKind, Module};

/// The page has no panic hook, so a panic only traps, and neither its message nor its place is ever shown.
const PANICS: [&str; 7] = [
    "core::panicking::panic",
    "core::panicking::assert_failed",
    "core::option::expect_failed",
    "core::option::unwrap_failed",
    "core::result::unwrap_failed",
    "core::slice::index::slice_index_fail",
    "core::str::slice_error_fail",
];

/// Only panics print with `{:?}`, but their tables of methods keep the code for it.
const DEBUG_FORMAT: &str = " as core::fmt::Debug>::fmt";
/// In instructions. A function this small may also stand for others that were compiled to the same code.
const SMALL_FUNCTION: u64 = 30;
/// The futures of the exports that `interface` removes stay for the same reason.
const STREAM_FUTURE: [&str; 2] = ["js_sys::futures::future_to_promise::<", "wasm_streams::"];

pub fn drop_unused_methods(module: &mut Module) {
    for function in module.funcs.iter_mut() {
        let name = without_crate_hashes(function.name.as_deref().unwrap_or_default());
        let FunctionKind::Local(local) = &mut function.kind else { continue };
        let is_small = local.size() < SMALL_FUNCTION;
        let mut body = local.builder_mut().func_body();
        if name.trim_end_matches(|c: char| c == '.' || c.is_ascii_digit()).ends_with(DEBUG_FORMAT) && !is_small {
            body.instrs_mut().clear();
            // `Ok(())`
            body.i32_const(0);
        } else if name.starts_with(STREAM_FUTURE[0]) && name.contains(STREAM_FUTURE[1]) {
            body.instrs_mut().clear();
            body.unreachable();
        }
    }
}

pub fn make_panics_trap(module: &mut Module) {
    let is_panic = |name: String| PANICS.iter().any(|panic| name.starts_with(panic));
    let panics =
        module.funcs.iter().filter(|function| function.name.as_deref().map(without_crate_hashes).is_some_and(is_panic));
    let mut trapper = Trapper { panics: panics.map(Function::id).collect() };
    for (_, function) in module.funcs.iter_local_mut() {
        dfs_pre_order_mut(&mut trapper, function, function.entry_block());
    }
}

struct Trapper {
    panics: HashSet<FunctionId>,
}

impl VisitorMut for Trapper {
    /// Replaces the call of a panic, and the plain instructions that prepare its message, by a trap.
    fn start_instr_seq_mut(&mut self, sequence: &mut InstrSeq) {
        let is_panic = |instr: &Instr| matches!(instr, Instr::Call(call) if self.panics.contains(&call.func));
        let is_plain = |it: &Instr| {
            it.is_const()
                || it.is_local_get()
                || it.is_local_set()
                || it.is_local_tee()
                || it.is_load()
                || it.is_store()
                || it.is_binop()
                || it.is_unop()
        };
        if let Some(call) = sequence.iter().position(|(instr, _)| is_panic(instr)) {
            let kept = sequence[..call].iter().rposition(|(instr, _)| !is_plain(instr)).map_or(0, |last| last + 1);
            sequence.truncate(kept);
            sequence.push((Unreachable {}.into(), Default::default()));
        }
    }
}

/// `core[c593]::fmt` becomes `core::fmt`.
fn without_crate_hashes(name: &str) -> String {
    name.split(['[', ']']).step_by(2).collect()
}
