//! Structure, for dialects that no rule covers, and recovery from damage.

mod reading_support;

use reading_support::check;

#[test]
fn regions_and_result_groups_of_an_unknown_dialect() {
    check(
        "mill.line @main(%grain: !mill.sack) {
  %parts:2 = mill.sift %grain : (!mill.sack) -> (!mill.flour, !mill.bran)
  %n = mill.repeat %i = %parts#0 carrying(%acc: i32) {
    mill.feed %i, %acc, %parts#1
  } otherwise {
  ^entry(%left: f32):
    mill.drop %left
  } : i32
}",
        "
1 mill.line ^(%grain: !mill.sack) {sym_name=@main, function_type}
2   %parts#0: !mill.flour, %parts#1: !mill.bran = mill.sift(%grain)
3   %n: i32~ = mill.repeat(%parts#0) ^(%i, %acc: i32) ^(%left: f32)
4     mill.feed(%i, %acc, %parts#1)
7     mill.drop(%left)",
    );
}

#[test]
fn an_op_runs_on_over_lines() {
    check(
        "%a = mill.source : f32
%b = mill.grind %a,
    %a
    speed = 3
    into (%a : f32)
  : (f32, f32, f32) -> f16
mill.store %b",
        "
1 %a: f32 = mill.source
2 %b: f16 = mill.grind(%a, %a, %a) {speed=3}
7 mill.store(%b)",
    );
}

#[test]
fn generic_form_states_everything() {
    check(
        r#""my.func"() <{sym_name = "f"}> ({
^bb0(%x: i1):
  %0:2 = "my.two"(%x) {flag} : (i1) -> (i8, tuple<i1, i2>)
  "my.jump"(%0#1)[^next] : (tuple<i1, i2>) -> ()
^next(%y: tuple<i1, i2>):
  "my.end"() : () -> ()
}) : () -> ()"#,
        r#"
1 my.func ^(%x: i1) ^(%y: tuple<i1, i2>) {sym_name="f"}
3   %0#0: i8, %0#1: tuple<i1, i2> = my.two(%x) {flag}
4   my.jump(%0#1)
6   my.end"#,
    );
}

#[test]
fn strings_hide_what_looks_like_syntax() {
    check(
        r#"%a = my.text "} %b // \" {" : i8
my.show %a {title = "<b>%c</b>)"} // %d {"#,
        r#"
1 %a: i8~ = my.text
2 my.show(%a) {title="<b>%c</b>)"}"#,
    );
}

#[test]
fn sibling_regions_and_functions_reuse_names() {
    check(
        "func.func @f(%c: i1) {
  scf.if %c {
    %0 = my.one : i8
    my.use %0
  } else {
    %0 = my.two : i8
    my.use %0
  }
  %0 = my.three : i8
  my.use %0
}
func.func @g(%0: i8) {
  my.use %0
}",
        "
1 func.func ^(%c: i1) {sym_name=@f, function_type}
2   scf.if(condition=%c)
3     %0: i8~ = my.one
4     my.use(%0@3)
-     scf.yield
6     %0: i8~ = my.two
7     my.use(%0@6)
-     scf.yield
9   %0: i8~ = my.three
10   my.use(%0@9)
12 func.func ^(%0: i8) {sym_name=@g, function_type}
13   my.use(%0@12)",
    );
}

#[test]
fn a_block_may_use_what_a_later_one_defines() {
    check(
        "func.func @f(%go: i1) {
  cf.br ^first
^second(%n: i32):
  %sum = arith.addi %n, %late : i32
  cf.cond_br %go, ^second(%sum : i32), ^first
^first:
  %late = arith.constant 1 : i32
  cf.br ^second(%late : i32)
}",
        "
1 func.func ^(%go: i1) ^(%n: i32) {sym_name=@f, function_type}
2   cf.br
4   %sum: i32 = arith.addi(lhs=%n, rhs=%late)
5   cf.cond_br(condition=%go, trueDestOperands=%sum)
7   %late: i32 = arith.constant {value=1 : i32}
8   cf.br(destOperands=%late)",
    );
}

#[test]
fn a_graph_region_may_hold_a_cycle() {
    check("hw.module @count(in %clock : !seq.clock, out now : i4) {
  %next = comb.add %state, %state : i4
  %state = seq.compreg %next, %clock : i4
  hw.output %state : i4
}", "
1 hw.module ^(%clock: !seq.clock) {sym_name=@count, port_locs, module_type=(in %clock : !seq.clock, out now : i4), parameters}
2   %next: i4 = comb.add(inputs=%state, inputs=%state)
3   %state: i4 = seq.compreg(input=%next, clk=%clock) {name}
4   hw.output(outputs=%state)");
}

#[test]
fn a_name_defined_further_down_is_no_region_argument() {
    check(
        "net.graph @g {
  net.when %ready {
    net.fire
  }
  %ready = net.signal : i1
}",
        "
1 net.graph {sym_name=@g}
2   net.when(%ready)
3     net.fire
5   %ready: i1~ = net.signal",
    );
}

#[test]
fn aliases_and_affine_syntax() {
    check("!buffer = memref<8xf32>
#shift = affine_map<(i)[n] -> (i + n)>
#inside = affine_set<(i) : (i >= 0, i <= 7)>
func.func @f(%m: !buffer, %n: index) {
  affine.for %i = 0 to min #shift(%n)[%n] step 2 {
    affine.if #inside(%i) {
      %v = affine.load %m[%i + 1] : !buffer
    }
  }
}", "
4 func.func ^(%m: !buffer, %n: index) {sym_name=@f, function_type}
5   affine.for(upperBoundOperands=%n, upperBoundOperands=%n) ^(%i: index) {lowerBoundMap=0, upperBoundMap=#shift, step=2}
6     affine.if(%i) {condition=#inside}
7       %v: f32 = affine.load(memref=%m, indices=%i) {map=[%i + 1]}
-       affine.yield
-     affine.yield");
}

#[test]
fn locations_do_not_move_ops() {
    check(
        r#"func.func @f(%x: f32 loc("a.py":1:1)) {
  %y = arith.negf %x : f32 loc(#there)
  return loc(unknown)
} loc(#there)
#there = loc("a.py":90:2)"#,
        "
1 func.func ^(%x: f32) {sym_name=@f, function_type}
2   %y: f32 = arith.negf(operand=%x)
3   func.return",
    );
}

#[test]
fn a_declaration_binds_and_uses_nothing() {
    check(
        "my.extern @f(%a: i32, %b: i32) -> %a
func.func private @g(%c: i32 {my.hint}) -> i1",
        "
1 my.extern {sym_name=@f, function_type}
2 func.func {sym_visibility=private, sym_name=@g, arg_attrs={my.hint}, function_type}",
    );
}

#[test]
fn old_syntax_keeps_its_names() {
    check(
        "func @f(%m: memref<4xi32>) -> i32 {
  %i = constant 0 : index
  %v = load %m[%i] : memref<4xi32>
  %w = std.addi %v, %v : i32
  store %w, %m[%i] : memref<4xi32>
  return %w : i32
}",
        "
1 func ^(%m: memref<4xi32>) {sym_name=@f, function_type}
2   %i: index = constant {value=0 : index}
3   %v: i32 = load(memref=%m, indices=%i)
4   %w: i32 = std.addi(lhs=%v, rhs=%v)
5   store(value=%w, memref=%m, indices=%i)
6   return(operands=%w)",
    );
}

#[test]
fn a_fragment_has_inputs() {
    check(
        "  %5 = arith.mulf %3, %4 : f32
  %6 = math.fma %5, %3, %5 : f32",
        "
1 %5: f32 = arith.mulf(lhs=%3@?, rhs=%4@?)
2 %6: f32 = math.fma(a=%5, b=%3@?, c=%5)
1:19 `%3` is not defined
1:23 `%4` is not defined",
    );
}

#[test]
fn an_undefined_name_is_one_problem() {
    check(
        "func.func @f(%a: i8) {
  %b = arith.ori %a, %ghost : i8
  %c = arith.ori %b, %ghost : i8
}",
        "
1 func.func ^(%a: i8) {sym_name=@f, function_type}
2   %b: i8 = arith.ori(lhs=%a, rhs=%ghost@?)
3   %c: i8 = arith.ori(lhs=%b, rhs=%ghost@?)
2:22 `%ghost` is not defined",
    );
}

#[test]
fn a_use_takes_the_nearest_of_two_definitions() {
    check(
        "%a = my.first : i8
my.use %a
%a = my.second : i8
my.use %a",
        "
1 %a: i8~ = my.first
2 my.use(%a@1)
3 %a: i8~ = my.second
4 my.use(%a@3)
3:1 `%a` is defined twice",
    );
}

#[test]
fn a_garbled_line_costs_only_itself() {
    check(
        "func.func @f(%a: i8) {
  %b = arith.ori %a, %a : i8
  %c = arith.o(( [%b, <
  ?? ~~
  %d = arith.ori %b,
  %e = arith.ori %b, %a : i8
  return
}",
        r#"
1 func.func ^(%a: i8) {sym_name=@f, function_type}
2   %b: i8 = arith.ori(lhs=%a, rhs=%a)
3   %c = arith.o(%b)
5   %d = arith.ori(%b)
6   %e: i8 = arith.ori(lhs=%b, rhs=%a)
7   func.return
3:15 this `(` is not closed
4:6 unexpected character "~"
5:20 the operation ends after this `,`"#,
    );
}

#[test]
fn a_truncated_file_keeps_what_it_has() {
    check(
        "module {
  func.func @f(%a: index) {
    scf.for %i = %a to %a step %a {
      %b = arith.addi %i, %a : index
      %c = my.op(%b, ",
        "
1 builtin.module
2   func.func ^(%a: index) {sym_name=@f, function_type}
3     scf.for(lowerBound=%a, upperBound=%a, step=%a) ^(%i: index)
4       %b: index = arith.addi(lhs=%i, rhs=%a)
5       %c = my.op(%b)
-       scf.yield
5:21 the text ends inside an operation",
    );
}

#[test]
fn a_paste_without_line_breaks() {
    check(
        "func.func @f(%a: i1) -> i1 { %t = arith.constant true %b = call @f(%t) : (i1) -> i1 gpu.barrier my.use %b : i1 return %b : i1 }",
        "
1 func.func ^(%a: i1) {sym_name=@f, function_type}
1   %t: i1 = arith.constant {value=true}
1   %b: i1 = func.call(operands=%t) {callee=@f}
1   gpu.barrier
1   my.use(%b)
1   func.return(operands=%b)",
    );
}

#[test]
fn a_stray_character_is_shown_with_its_number_if_it_could_be_mistaken() {
    check(
        "%a = my.make “ : i8\n%b = my.make \u{7} : i8",
        r#"
1 %a: i8~ = my.make
2 %b: i8~ = my.make
1:14 unexpected character "“" (U+201C)
2:14 unexpected character U+0007"#,
    );
}
