//! An op that repeats an earlier line takes over its reading. Each fixture has lines that only seem to repeat.

mod reading_support;

use mlirscope_core::parse::Parser;
use mlirscope_core::views::{View, dataflow};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use reading_support::{check, describe};

/// Everything that is read from a file, and what is drawn from that.
fn reading(parser: &Parser, bytes: &[u8]) -> Option<String> {
    let ir = parser.parse_bytes("text", bytes.to_vec()).ok()?;
    let places = ir.ops().map(|op| {
        let references: Vec<_> = op.symbol_references().collect();
        format!("\n{:?} {} {:?} {references:?}", op.span(), op.name_offset(), op.location_span())
    });
    let scene = dataflow::picture(&Default::default(), ir.largest_function(), &View::default(), None, None).scene;
    let labels: Vec<_> = scene.nodes.values().map(|node| scene.texts.get(node.label.get())).collect();
    Some(format!("{}{}\n{labels:?}\n{:?}", describe(&ir), places.collect::<String>(), ir.problems()))
}

#[track_caller]
fn assert_same_without_line_cache(text: &str) {
    let parser = Parser::default();
    let cached = reading(&parser, text.as_bytes()).unwrap();
    assert_eq!(Some(cached), reading(&parser.without_line_cache(), text.as_bytes()), "{text}");
}

/// The examples, and all files in the folders that `MLIRSCOPE_FILES` lists as `PATH` would.
#[test]
fn files_read_the_same_without_the_line_cache() {
    let more = std::env::var_os("MLIRSCOPE_FILES");
    let mut paths = Vec::from_iter(more.iter().flat_map(std::env::split_paths));
    paths.push(concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/examples").into());
    let (cached, uncached) = (Parser::default(), Parser::default().without_line_cache());
    let mut count = 0;
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let bytes = std::fs::read(&path).unwrap();
        assert!(reading(&cached, &bytes) == reading(&uncached, &bytes), "{} is read differently", path.display());
        count += 1;
    }
    assert!(count > 0);
    println!("{count} files read the same with and without the line cache");
}

#[test]
fn a_repeat_has_its_own_values_and_the_types_that_follow_from_them() {
    check(
        r#"func.func @f() {
  %a, %b = "my.inputs"() : () -> (tensor<4xf32>, tensor<8xi1>)
  %0 = flow.dispatch @g(%a) : (tensor<4xf32>) -> %a
  %1 = flow.dispatch @g(%0) : (tensor<4xf32>) -> %0
  %2 = flow.dispatch @g(%0) : (tensor<4xf32>) -> %b
  %3 = my.print %1 {format = "%a"} : i32
  %4 = my.print %2 {format = "%b"} : i32
  %5:2 = my.print %2 : i32
  %6 = my.print %5#1 : i32
  %7 = my.end
}"#,
        r#"
1 func.func {sym_name=@f, function_type}
2   %a: tensor<4xf32>, %b: tensor<8xi1> = my.inputs
3   %0: tensor<4xf32> = flow.dispatch(arguments=%a) {entry_points=@g, tied_operands}
4   %1: tensor<4xf32> = flow.dispatch(arguments=%0) {entry_points=@g, tied_operands}
5   %2: tensor<8xi1> = flow.dispatch(arguments=%0) {entry_points=@g, tied_operands}
6   %3: i32~ = my.print(%1) {format="%a"}
7   %4: i32~ = my.print(%2) {format="%b"}
8   %5#0: i32~, %5#1: i32~ = my.print(%2)
9   %6: i32~ = my.print(%5#1)
10   %7 = my.end"#,
    );
}

#[test]
fn an_alias_may_mean_something_else_further_down() {
    let chunk =
        |ty: &str| format!("!t = {ty}\nfunc.func @f(%a: !t) {{\n%0 = tensor.extract %a[] : !t\n%1 = my.end\n}}\n");
    assert_same_without_line_cache(&[chunk("tensor<f32>"), chunk("tensor<i8>")].join("// -----\n"));
    assert_same_without_line_cache(&[chunk("tensor<f32>"), chunk("tensor<i8>")].concat());
}

#[test]
fn a_bare_name_means_what_its_parent_says() {
    let body = "{\n%0 = constant @f : () -> ()\n%1 = my.end\n}\n";
    assert_same_without_line_cache(&format!("func.func @f() {body}my.other {body}"));
}

/// With `A` and `B` for values.
const LINES: [&str; 17] = [
    "arith.addf A, B : f32",
    "arith.addf A, B : f32 loc(#loc1)",
    "arith.addf A, B : f32 loc(\"f.py\"(\"g\":1:2))",
    "arith.addf A, B\n    : f32",
    "arith.addf A, B",
    "arith.addf A, B : f32\r",
    "arith.constant 1.5 : f32",
    "arith.constant 2 : i32",
    "\"my.generic\"(A, B) <{size = 4}> : (f32, f32) -> f32",
    "my.op A {text = \"B\"} : f32",
    "my.op A {sym_name = @s} @s : f32",
    "my.op A { my.inner B }",
    "my.op (A, B",
    "my.op A, : f32",
    "tensor.extract A[B] : tensor<4xi8>",
    "flow.dispatch @g(A) : (f32) -> B",
    "stream.cmd.parameter.gather { A[A] -> A[A for A] : !r{A}, A[A] -> B[A for A] : !r{A} } => !stream.timepoint",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn line_cache_change_nothing(ops in prop::collection::vec((select(&LINES[..]), 0..6_usize, 0..6_usize), 60)) {
        let line = |(index, &(line, a, b)): (usize, &(&str, usize, usize))| {
            // One in six is defined only later.
            let name = |back: usize| (index + 1).checked_sub(back * back).map_or("%x".into(), |id| format!("%{id}"));
            format!("  %{index} = {}\n", line.replace('A', &name(a)).replace('B', &name(b)))
        };
        let body: String = ops.iter().enumerate().map(line).collect();
        assert_same_without_line_cache(&format!("func.func @f(%x: f32) {{\n{body}  %end = my.end\n}}\n"));
    }
}
