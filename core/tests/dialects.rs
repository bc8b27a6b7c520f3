//! What the rules add for upstream dialects and StableHLO, and how they give way to a text that they do not fit.

mod reading_support;

use mlirscope_core::dialects::{Registry, Trait};
use mlirscope_core::parse::from_text;
use reading_support::check;

#[test]
fn traits_and_defaults() {
    let registry = Registry::built_in();
    let facts = |name| registry.facts(name);
    assert!(facts("arith.constant").has(Trait::Constant) && !facts("tensor.empty").has(Trait::Constant));
    assert!(facts("linalg.index").has(Trait::NeedsParent) && !facts("func.return").has(Trait::NeedsParent));
    assert!(facts("memref.copy").only_reads(Some("source")) && !facts("memref.copy").only_reads(Some("target")));
    assert_eq!(facts("arith.addf").defaults().collect::<Vec<_>>(), ["fastmath"]);
    assert!(facts("llvm.add").is_native("overflowFlags"));
    assert!(!facts("my.op").is_described());
}

#[test]
fn loop_arguments_start_from_operands_in_generic_form_too() {
    let text = r#"%r = "scf.for"(%lo, %hi, %by, %start) ({
^bb0(%i: index, %carried: f32):
  "scf.yield"(%carried) : (f32) -> ()
}) : (index, index, index, f32) -> f32"#;
    let ir = from_text(text).unwrap();
    let body = ir.ops_named("scf.for").next().unwrap().blocks().next().unwrap();
    assert_eq!(body.arguments().map(|argument| argument.initial_operand()).collect::<Vec<_>>(), [None, Some(3)]);
}

#[test]
fn a_reduction_starts_from_its_initial_value() {
    let text = r#"%r = "stablehlo.reduce"(%input, %zero) ({
^bb0(%sum: tensor<f32>, %next: tensor<f32>):
}) : (tensor<4xf32>, tensor<f32>) -> tensor<f32>"#;
    let ir = from_text(text).unwrap();
    let body = ir.ops_named("stablehlo.reduce").next().unwrap().blocks().next().unwrap();
    assert_eq!(body.arguments().map(|argument| argument.initial_operand()).collect::<Vec<_>>(), [Some(1), Some(0)]);
}

#[test]
fn types_follow_from_other_types() {
    check("func.func @f(%m: memref<4xf16>, %i: index, %v: vector<2xi8>, %s: !llvm.struct<(i1, array<2 x ptr>)>) {
  %a = memref.load %m[%i] : memref<4xf16>
  %b = arith.cmpi slt, %v, %v : vector<2xi8>
  %c = vector.shuffle %v, %v [0, 1, 3] : vector<2xi8>, vector<2xi8>
  %d = llvm.extractvalue %s[1, 0] : !llvm.struct<(i1, array<2 x ptr>)>
  %e = vector.outerproduct %v, %c : vector<2xi8>, vector<3xi8>
  %f = memref.dim %m, %i : memref<4xf16>
}", "
1 func.func ^(%m: memref<4xf16>, %i: index, %v: vector<2xi8>, %s: !llvm.struct<(i1, array<2 x ptr>)>) {sym_name=@f, function_type}
2   %a: f16 = memref.load(memref=%m, indices=%i)
3   %b: vector<2xi1> = arith.cmpi(lhs=%v, rhs=%v) {predicate=slt}
4   %c: vector<3xi8> = vector.shuffle(v1=%v, v2=%v) {mask=[0, 1, 3]}
5   %d: !llvm.ptr = llvm.extractvalue(container=%s) {position=[1, 0]}
6   %e: vector<2x3xi8> = vector.outerproduct(lhs=%v, rhs=%c)
7   %f: index = memref.dim(source=%m, index=%i)");
}

#[test]
fn loops_type_their_arguments_and_end_themselves() {
    check(
        "func.func @f(%n: i32, %x: f32, %t: tensor<4xf32>) {
  %a = scf.for %i = %n to %n step %n iter_args(%sum = %x) -> f32 : i32 {
    scf.yield %sum : f32
  }
  %b = scf.while (%w = %x) : (f32) -> i32 {
  } do {
  ^bb0(%k: i32):
  }
  %c = scf.forall (%j) in (4) shared_outs(%out = %t) -> tensor<4xf32> {
  }
}",
        "
1 func.func ^(%n: i32, %x: f32, %t: tensor<4xf32>) {sym_name=@f, function_type}
2   %a: f32 = scf.for(lowerBound=%n, upperBound=%n, step=%n, initArgs=%x) ^(%i: i32, %sum: f32)
3     scf.yield(results=%sum)
5   %b: i32 = scf.while(inits=%x) ^(%w: f32) ^(%k: i32)
9   %c: tensor<4xf32> = scf.forall(outputs=%t) ^(%j: index, %out: tensor<4xf32>) {staticUpperBound=(4)}
-     scf.forall.in_parallel",
    );
}

#[test]
fn operands_take_the_order_of_the_generic_form() {
    check("func.func @f(%a: tensor<f32>, %b: tensor<4xf32>) {
  %0:2 = stablehlo.reduce(%b init: %a), (%b init: %a) across dimensions = [0]
    : (tensor<4xf32>, tensor<4xf32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
   reducer(%p: tensor<f32>, %q: tensor<f32>) (%r: tensor<f32>, %s: tensor<f32>) {
    stablehlo.return %p, %r : tensor<f32>, tensor<f32>
  }
}", "
1 func.func ^(%a: tensor<f32>, %b: tensor<4xf32>) {sym_name=@f, function_type}
2   %0#0: tensor<f32>, %0#1: tensor<f32> = stablehlo.reduce(inputs=%b, inputs=%b, init_values=%a, init_values=%a) ^(%p: tensor<f32>, %r: tensor<f32>, %q: tensor<f32>, %s: tensor<f32>) {dimensions=[0]}
5     stablehlo.return(results=%p, results=%r)");
}

#[test]
fn stablehlo_func_reduce_and_while() {
    check("stablehlo.func @f(%v: tensor<4xi8>) {
  %z = stablehlo.constant dense<0> : tensor<i8>
  %s = stablehlo.reduce(%v init: %z) applies stablehlo.add across dimensions = [0] : (tensor<4xi8>, tensor<i8>) -> tensor<i8>
  %w = stablehlo.while(%i = %s) : tensor<i8>
  cond {
    %c = stablehlo.compare LT, %i, %z : (tensor<i8>, tensor<i8>) -> tensor<i1>
  } do {
    stablehlo.return %i : tensor<i8>
  }
}", "
1 stablehlo.func ^(%v: tensor<4xi8>) {sym_name=@f, function_type}
2   %z: tensor<i8> = stablehlo.constant {value=dense<0> : tensor<i8>}
3   %s: tensor<i8> = stablehlo.reduce(inputs=%v, init_values=%z) {dimensions=[0]}
4   %w: tensor<i8> = stablehlo.while(operand=%s) ^(%i: tensor<i8>) ^(%i: tensor<i8>)
6     %c: tensor<i1> = stablehlo.compare(lhs=%i@4, rhs=%z) {comparison_direction=LT}
8     stablehlo.return(results=%i@4)");
}

#[test]
fn a_clause_of_another_version_is_stepped_over() {
    check(
        "%a = arith.constant 1.0 : f32
%b = arith.mulf %a, %a rounding = up, lanes(2) exact : f32",
        "
1 %a: f32 = arith.constant {value=1.0 : f32}
2 %b: f32 = arith.mulf(lhs=%a, rhs=%a) {rounding=up, lanes=2}",
    );
}

#[test]
fn a_text_that_fits_no_pattern_is_read_by_structure() {
    check(
        "%a = arith.constant 1.0 : f32
%b = arith.mulf [%a] * [%a] {note} : f32 -> f64",
        "
1 %a: f32 = arith.constant {value=1.0 : f32}
2 %b: f64~ = arith.mulf(%a, %a) {note}",
    );
}

#[test]
fn an_alias_may_stand_for_the_dictionary() {
    check(
        "#dot = {kind = #vector.kind<add>}\n%r = vector.contract #dot %a, %a, %r : vector<2xf32>, vector<2xf32> into f32",
        "
2 %r: f32 = vector.contract(lhs=%a@?, rhs=%a@?, acc=%r) {kind=#vector.kind<add>}
2:27 `%a` is not defined",
    );
}

#[test]
fn a_default_dialect_names_bare_ops() {
    check(
        "pdl.pattern : benefit(1) {
  %t = type : i32
  %v = operand : %t
}",
        "
1 pdl.pattern {benefit=1}
2   %t: !pdl.type = pdl.type {constantType=i32}
3   %v: !pdl.value = pdl.operand(valueType=%t)",
    );
}

#[test]
fn a_name_in_scope_before_an_equals_sign_is_an_operand() {
    check(
        "func.func @f(%p: !llvm.ptr, %s: i32) {\n  omp.simd linear(%p = %s : !llvm.ptr) {\n    my.use %p\n  }\n}",
        "
1 func.func ^(%p: !llvm.ptr, %s: i32) {sym_name=@f, function_type}
2   omp.simd(linear_vars=%p, linear_step_vars=%s)
3     my.use(%p)",
    );
}

#[test]
fn openmp_clauses_with_an_attribute_for_each_operand() {
    check(
        "func.func @f(%p: !llvm.ptr) {\n  omp.single copyprivate(%p -> @copy : !llvm.ptr) {\n  }\n  omp.task depend(taskdependin -> %p : !llvm.ptr) {\n  }\n}",
        "
1 func.func ^(%p: !llvm.ptr) {sym_name=@f, function_type}
2   omp.single(copyprivate_vars=%p) {copyprivate_syms=[@copy]}
4   omp.task(depend_vars=%p) {depend_kinds=[taskdependin]}",
    );
}
