//! Any text gives a query that runs, or an error.

#![no_main]

use mlirscope_core::analysis::query;
use mlirscope_core::ir::Ir;

const IR: &str = "func.func @f(%x: f32, %n: index) -> f32 {
  %one = arith.constant 1.0 : f32
  %sum = scf.for %i = %n to %n step %n iter_args(%a = %x) -> f32 {
    %b = arith.addf %a, %one : f32
    scf.yield %b : f32
  }
  %again = call @f(%sum, %n) : (f32, index) -> f32
  return %again : f32
}";

thread_local! {
    static PARSED: Ir = mlirscope_core::parse::from_text(IR).expect("the text is valid");
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    PARSED.with(|ir| {
        match query::parse(text) {
            Ok(query) => query.run(ir).groups(ir).for_each(drop),
            Err(error) => assert!(text.get(error.range).is_some()),
        }
        let _ = (query::Command::parse(text), query::parse_search(text), query::complete(text, text.len(), 0, ir));
    });
});
