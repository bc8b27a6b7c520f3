//! IR inside the output of other tools reads as it does alone.

mod reading_support;

use mlirscope_core::ir::Ir;
use mlirscope_core::parse::from_text;
use proptest::prelude::*;
use reading_support::{check, describe};

const PROGRAMS: [&str; 4] = [
    include_str!("../../assets/examples/branches.mlir"),
    include_str!("../../assets/examples/loops.mlir"),
    include_str!("../../assets/examples/network.mlir"),
    include_str!("../../assets/examples/toy-lowering.log"),
];
/// `N` stands for the number of the line.
const PREFIXES: [&str; 17] = [
    "# | ",
    "E       ",
    "+",
    "  N │ ",
    "2025-01-01 12:00:00,N - mill.compiler - DEBUG - ",
    "[rank0]:V0108 12:00:00.N 12 torch/x.py:12] [0/0] ",
    "[rank0]: ",
    "[rankN]:",
    "> ",
    ">> ",
    "[my-pass:1] ",
    "N: ",
    "      N\t",
    "model.mlir:N:",
    "(Worker pid=N) ",
    "INFO:root:",
    "# |      N: ",
];

fn columns(ir: &Ir) -> Vec<(u32, u32)> {
    ir.ops().filter(|op| !op.is_implicit()).map(|op| (op.position().line, op.position().column)).collect()
}

#[test]
fn any_prefix_before_every_line() {
    for (program, prefix) in PROGRAMS.iter().flat_map(|program| PREFIXES.map(|prefix| (program, prefix))) {
        let prefix_of = |line: u32| prefix.replace('N', &line.to_string()).replace(&format!("I{line}FO"), "INFO");
        let wrapped: String =
            program.lines().zip(1..).map(|(text, line)| format!("{}{text}\n", prefix_of(line))).collect();
        let (plain, wrapped) = (from_text(program).unwrap(), from_text(&wrapped).unwrap());
        assert_eq!(describe(&wrapped), describe(&plain), "{prefix}");
        let moved = columns(&plain).into_iter().map(|(line, column)| (line, column + prefix_of(line).len() as u32));
        assert_eq!(columns(&wrapped), Vec::from_iter(moved), "{prefix}");
    }
}

#[test]
fn marks_between_numbered_lines() {
    check(
        "<<<<<<\n      1: my.f { \nlabel:2'0  ^~~~ error: no match found\n      2:  %a = my.g \n      .\n     10: } \n>>>>>>\n",
        "2 my.f\n4   %a = my.g",
    );
}

#[test]
fn the_lines_around_a_match_of_grep() {
    check("1-my.f {\n2:  %a = my.g\n--\n7-  my.h %a\n8-}\n", "1 my.f\n2   %a = my.g\n4   my.h(%a)");
}

#[test]
fn a_logger_that_marks_only_the_first_line() {
    check("INFO:root:module {\n  %a = my.g\n}\n", "1 builtin.module\n2   %a = my.g");
}

#[test]
fn ops_that_messages_quote_do_not_join_a_program() {
    check("Visiting: %9 = my.old %8\n%a = my.make\nmy.use %a\n", "2 %a = my.make\n3 my.use(%a)");
}

#[test]
fn a_signature_that_goes_on_is_no_prefix() {
    check(
        "my.f @f(%a: i8)\n    -> tensor<4xf32, #my.layout<1>> {\n  %b = my.g %a\n}",
        "1 my.f ^(%a: i8) {sym_name=@f, function_type}\n3   %b = my.g(%a)",
    );
}

#[test]
fn one_quoted_string() {
    let names =
        |ir: &Ir| Vec::from_iter(ir.ops().map(|op| (op.name().to_owned(), op.operands().len(), !op.text().is_empty())));
    for program in &PROGRAMS[..3] {
        let repr = program.replace('\\', "\\\\").replace('\n', "\\n").replace('\'', "\\'");
        for text in
            [format!("It's this:\nOut[4]: '{repr}'\n"), format!("{{\n  \"id\": \"a\", \"ir\": {program:?}\n}}\n")]
        {
            let ir = from_text(&text).unwrap();
            assert_eq!(ir.problems(), []);
            assert_eq!(names(&ir), names(&from_text(program).unwrap()));
            for op in ir.ops().filter(|op| !op.is_implicit() && !op.is_generic()) {
                let saved = &text.lines().nth(1).unwrap()[op.position().column as usize - 1..];
                assert!(saved.starts_with(op.name()) || saved.starts_with(op.short_name()), "{saved}");
            }
        }
    }
}

#[test]
fn a_program_in_an_attribute_stays_a_string() {
    check(
        r#"my.kernel @k {code = "module {\n  %0 = my.inner\n}"}"#,
        r#"1 my.kernel {sym_name=@k, code="module {\n  %0 = my.inner\n}"}"#,
    );
}

#[test]
fn pretty_locations() {
    let ir = from_text(
        r#"#loc2 = <stdin>:6:14
my.f @f(%a: i8 <stdin>:6:14, %b: i1 [unknown]) {
  my.check %b, "text" "name"  
  %c = my.add %a : i8 <"m">[/x/y-z.py:1:2 to 5:6, #loc2]
 at "outer"(C:\w.py:2:2)
} #loc
#loc = a.py:1:1
"#,
    )
    .unwrap();
    assert_eq!(ir.problems(), []);
    assert_eq!(
        Vec::from_iter(ir.ops().skip(1).map(|op| ir.text(op.location_span()))),
        [
            "loc(#loc)",
            r#"loc("name")"#,
            "loc(callsite(fused<\"m\">[\"/x/y-z.py\":1:2 to 5:6, #loc2]\n at \"outer\"(\"C:\\w.py\":2:2)))"
        ]
    );
    assert!(ir.source().text().starts_with(r#"#loc2 = loc("<stdin>":6:14)"#));
}

#[test]
fn a_marker_inside_an_op_splits_nothing() {
    check(
        "%a = my.make\nmy.f {\n// -----\n  my.use %a\n}\n// -----\nmy.g {\n// -----\n%a = my.make\n",
        "1 %a = my.make\n2 my.f\n4   my.use(%a@1)\n7 my.g\n9 %a = my.make\n7:7 the text ends inside a region",
    );
}

#[test]
fn llvm_ir_and_traces_between_dumps() {
    check(
        "// *** IR Dump After A ***
%a = my.first

} -> SUCCESS
*** IR Dump After InstCombine ***
; Function Attrs: nounwind
define i32 @f(i32 %0) {
entry:
  %1 = call i32 @llvm.abs.i32(i32 %0)
  ret i32 %1
}
!0 = !{i32 1}
// *** IR Dump After B ***
%b = my.second",
        "2 %a = my.first\n14 %b = my.second",
    );
}

#[test]
fn an_op_at_the_end_of_an_error_is_read_once() {
    let error = "a.mlir:3:8: error: failed to legalize: %4 = \"my.f\"() : () -> f32\n  %r = my.f : f32\n       ^\n";
    check(error, "1 %4: f32 = my.f");
    check(format!("{error}a.mlir:3:8: note: see current operation: %4 = \"my.f\"() : () -> f32\n"), "4 %4: f32 = my.f");
}

#[test]
fn a_page_with_a_style_sheet_is_refused() {
    check(
        "<!DOCTYPE html>\n<html>\n<style>\ndiv.note {\n  color: red;\n}\nmain: p.wide {\n}\n</style>\n<p>Sign in</p>\n",
        "refused: this is not MLIR: it is a web page",
    );
}

proptest! {
    #[test]
    fn no_mix_of_wrappings_breaks_reading(pieces in prop::collection::vec(prop::sample::select(vec![
        "\n", "\n", " ", "} ", "{", "# | ", "12: ", "[r]: ", "%a = a.b ", "module {", "'", "\"", "\\n", "\\", "é", "a.py:1:2", " at ",
        "[unknown]", "#loc1", " = ", "[", "]", "(", ")", "<", ">", "//", "// -----\n", "define @f {", "x: error: y: ", "%x: i8 ", ", ",
        "\x1b[0m", "^",
    ]), 0..40)) {
        let text = pieces.concat();
        if let Ok(ir) = from_text(&text) {
            for op in ir.ops() {
                prop_assert!(op.position().line as usize <= text.split('\n').count());
            }
        }
    }
}
