//! Dialects that have no rules: their names, their types, and where their ops end.

mod reading_support;

use reading_support::check;

#[test]
fn a_user_gives_the_types_of_its_operands() {
    check(
        "%a = vat.open : i8
%b = vat.open : i8
%c = vat.open : i8
%d = vat.open : i8
%e = vat.stir %a : (!vat.a) -> !vat.e
vat.mix ins(%b, %c : !vat.b, !vat.c)
vat.pour %d into %a : !vat.d, !vat.a",
        "
1 %a: !vat.a = vat.open
2 %b: !vat.b = vat.open
3 %c: !vat.c = vat.open
4 %d: !vat.d = vat.open
5 %e: !vat.e = vat.stir(%a)
6 vat.mix(%b, %c)
7 vat.pour(%d, %a)",
    );
}

#[test]
fn types_in_another_order_than_the_operands_say_nothing() {
    check(
        "%a = vat.open : i8\n%b = vat.open : f32\n%c = vat.mix %a, %b : (f32, i8) -> i1\n%f = vat.address(@f) : () -> i8",
        "1 %a: i8~ = vat.open\n2 %b: f32~ = vat.open\n3 %c: i1 = vat.mix(%a, %b)\n4 %f: i8~ = vat.address",
    );
}

#[test]
fn a_load_is_guessed_to_give_what_its_buffer_holds() {
    check(
        "%p = vat.slot i16\n%v = vat.load %p : !vat.ref<i16>",
        "1 %p: !vat.ref<i16>~ = vat.slot\n2 %v: i16~ = vat.load(%p)",
    );
}

#[test]
fn a_type_with_no_dialect_has_that_of_its_op() {
    check(
        "vat.entry @f(%x: cask<i8>) {\n  %y = vat.age %x : cask<i8> -> cask<f16>\n  %z = vat.age %y : (cask<f16>) -> cask<f32>\n}",
        "
1 vat.entry ^(%x: !vat.cask<i8>) {sym_name=@f, function_type}
2   %y: !vat.cask<f16> = vat.age(%x)
3   %z: !vat.cask<f32> = vat.age(%y)",
    );
}

#[test]
fn a_rule_never_overrules_the_text() {
    check(
        r#"%a = tensor.rank %t : tensor<*xf32>
"my.use"(%a) : (!fork.size) -> ()
%b = comb.newer %a : i7
%c, %d = ttng.newer %b : i7 -> f32
%e = handshake.join %a : <>"#,
        r#"
1 %a: !fork.size = tensor.rank(tensor=%t@?)
2 my.use(%a)
3 %b: i7~ = comb.newer(%a)
4 %c: f32~, %d: f32~ = ttng.newer(%b)
5 %e: none~ = handshake.join(data=%a)
1:18 `%t` is not defined"#,
    );
}

#[test]
fn the_function_type_of_an_unknown_user_beats_a_fixed_type() {
    check(
        "%a = handshake.source\nvat.watch %a : (!fork.control) -> ()",
        "1 %a: !fork.control = handshake.source\n2 vat.watch(%a)",
    );
}

#[test]
fn bare_names_belong_to_the_dialect_around_them() {
    check(
        "vat.func @f(%x: i1) {
  %y = addi %x, %x
  scf.if %x {
    rest
    yield
  }
  \"my.wrap\"() ({
    return
  }) : () -> ()
  return %y : i1
}
func @old(%x: i1) {
  my.loop {
    %y = addi %x, %x : i1
  }
}",
        "
1 vat.func ^(%x: i1) {sym_name=@f, function_type}
2   %y: i1 = vat.addi(%x@1, %x@1)
3   scf.if(condition=%x@1)
4     vat.rest
5     scf.yield
7   my.wrap
8     vat.return
10   vat.return(%y@2)
12 func ^(%x: i1) {sym_name=@old, function_type}
13   my.loop
14     %y: i1 = addi(lhs=%x@12, rhs=%x@12)",
    );
}

#[test]
fn bare_ops_are_not_merged_or_taken_for_a_dictionary() {
    check(
        "vat.cellar {
  row {
    fill %i[0]
    seal
  }
  shelf {
    drain(1)
    drain(2)
  }
}",
        "1 vat.cellar\n2   vat.row\n3     vat.fill(%i@?)\n4     vat.seal\n6   vat.shelf\n7     vat.drain\n8     vat.drain\n3:10 `%i` is not defined",
    );
}

#[test]
fn clauses_commas_and_elided_bodies() {
    check(
        "%n = vat.size : index
vat.run {
  %r = vat.find %n
  hit: {
    vat.yield
  }
  vat.put %r, %n : i8, index,
  vat.flush
  vat.spawn (%x, %y) in (%w = %n, %h = %n)
}",
        "
1 %n: index~ = vat.size
2 vat.run
3   %r = vat.find(%n)
5     vat.yield
7   vat.put(%r, %n)
8   vat.flush
9   vat.spawn(%n, %n)",
    );
}

#[test]
fn no_top_level_op_is_dropped_in_silence() {
    check(
        "vat.site(east) {\n}\n%a = vat.open\nvat.bump [%a + 8]\nvat.rest\nother.thing 5\nAll done.\nmodel.mlir",
        "1 vat.site\n3 %a = vat.open\n4 vat.bump(%a)\n5 vat.rest\n6:1 this line is skipped as a message, but it may be an operation",
    );
}

#[test]
fn top_level_ops_that_look_like_prose() {
    check(
        "vat.begin\nvat.name \"x\"\nvat.mode slow and cold please",
        "1 vat.begin\n2 vat.name\n3:1 this line is skipped as a message, but it may be an operation",
    );
}

#[test]
fn slashes_in_angles_are_no_comment() {
    check(
        "my.f {\n^a(%x: !my.url<a // b>):\n  %y = \"my.g\"(%x) {u = #my.u<c // d>} : (!my.url<a // b>) -> i1 // a > b\n}",
        "1 my.f ^(%x: !my.url<a // b>)\n3   %y: i1 = my.g(%x) {u=#my.u<c // d>}",
    );
}

#[test]
fn values_that_the_printer_could_not_name_are_distinct_inputs() {
    let text = r#"%a = "my.f"(<<UNKNOWN SSA VALUE>>, <<UNKNOWN SSA VALUE>>) : (i8, <<NULL TYPE>>) -> f16"#;
    check(
        text,
        "
1 %a: f16 = my.f(<<UNKNOWN SSA VALUE>>@?, <<UNKNOWN SSA VALUE>>@?)
1:13 `<<UNKNOWN SSA VALUE>>` is not defined
1:36 `<<UNKNOWN SSA VALUE>>` is not defined",
    );
}

#[test]
fn arguments_with_twins() {
    check(
        "tfg.func @f(%a: f32) {\n  %b = Neg(%a) [%a.ctl] : (f32) -> f32\n}",
        "1 tfg.func ^(%a: f32, %a.ctl) {sym_name=@f, function_type}\n2   %b: f32~ = tfg.Neg(%a, %a.ctl)",
    );
}
