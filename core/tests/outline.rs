//! The structure that is found in a function.

mod layout_support;
mod outline_support;

use std::collections::BTreeSet;
use std::rc::Rc;

use mlirscope_core::analysis::outline::{self, Group, Item, Kind, Outlines, Part};
use mlirscope_core::analysis::query;
use mlirscope_core::ir::{Ir, OpId};
use mlirscope_core::parse::from_text;
use outline_support::{Plan, plans};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn whole(ir: &Ir) -> Rc<Group> {
    Outlines::default().of(ir.largest_function().regions().next().unwrap()).unwrap()
}

fn tree(text: &str) -> Vec<String> {
    let (ir, mut rows) = (from_text(text).unwrap(), Vec::new());
    outline::walk(&Outlines::default(), ir.largest_function(), false, &mut |item, depth| {
        let title = match item {
            Item::Group(group) => group.title(&ir),
            Item::Op(op) => op.name().into(),
        };
        rows.push("  ".repeat(depth) + &title);
        true
    });
    rows
}

/// Checks that the parts of a group have each of its ops once, all the way down, and returns those.
fn check_parts(ir: &Ir, group: &Group) -> BTreeSet<OpId> {
    let mut all = BTreeSet::new();
    for part in group.parts(ir) {
        let ops = match part {
            Part::Op(id) => ir.op(*id).subtree().filter(|op| !op.is_implicit()).map(|op| op.id).collect(),
            Part::Group(inner) => check_parts(ir, inner),
        };
        assert!(ops.into_iter().all(|op| all.insert(op)), "an op is in two parts");
    }
    assert_eq!(all, group.ops(ir).map(|op| op.id).collect());
    assert_eq!(all.len(), group.op_count());
    assert!(all.iter().all(|&op| group.contains(ir.op(op))));
    all
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn planted_layers_are_found_with_just_their_ops(plan in plans()) {
        let ir = from_text(&plan.text()).unwrap();
        let whole = whole(&ir);
        check_parts(&ir, &whole);
        let mut stacks = Vec::new();
        outline::walk(&Outlines::default(), ir.largest_function(), false, &mut |item, _| match item {
            Item::Group(group) if group.kind == Kind::Stack => { stacks.push(Rc::clone(group)); false }
            _ => true,
        });
        prop_assert_eq!(stacks[0].repeats(&ir), plan.copies);
        for (index, copy) in stacks[0].groups(&ir).enumerate() {
            let is_planted = |name: &str| name.starts_with(&format!("%l{index}_"));
            let planted = ir.ops().filter(|op| op.results().any(|result| is_planted(&result.name()))).map(|op| op.id);
            prop_assert_eq!(copy.ops(&ir).map(|op| op.id).collect::<BTreeSet<_>>(), planted.collect());
            prop_assert_eq!(copy.is_odd, plan.odd == Some(index));
        }
    }

    #[test]
    fn every_op_is_in_one_part_of_each_group(choices in prop::collection::vec(any::<u16>(), 200..3000)) {
        let ir = layout_support::program(&choices);
        let ops = check_parts(&ir, &whole(&ir));
        prop_assert_eq!(ops.len(), ir.largest_function().written_op_count());
    }
}

#[test]
fn groups_are_named_by_their_scopes_or_else_by_their_ops() {
    let plan = Plan { has_scopes: true, is_training: true, ..Plan::plain(12) };
    assert_eq!(tree(&plan.text()), ["12 × layer0…11", "  part0", "  part1", "12 × back11…0"]);
    let ops = (1..=60)
        .map(|id| format!("%{id} = arith.{} %{}, %0 : f32\n", ["addf", "mulf", "mulf", "subf"][id % 4], id - 1));
    let text = format!("func.func @f(%0: f32) {{\n{}}}", ops.collect::<String>());
    assert_eq!(tree(&text), ["15 × (2 mulf, 1 subf, 1 addf)"]);
}

#[test]
fn the_first_layer_of_a_network_with_no_branches_is_like_the_others() {
    let op = |id: usize| {
        format!("%w{id} = arith.constant {id}.0 : f32\n%{} = my.op{} %{id}, %w{id} : f32\n", id + 1, id % 6)
    };
    let text = format!("func.func @f(%0: f32) {{\n{}return %60 : f32\n}}", (0..60).map(op).collect::<String>());
    assert_eq!(tree(&text), ["10 × (1 op0, 1 op1, 1 op2)"]);
}

#[test]
fn the_same_names_with_other_wiring_are_no_stack() {
    let op = |id: usize| {
        let (copy, index) = (id / 20, id % 20);
        format!("%{} = my.op{index} %{id}, %{} : f32\n", id + 1, id - (index * index * (copy + 1) + copy) % (index + 1))
    };
    let rows = tree(&format!("func.func @f(%0: f32) {{\n{}}}", (0..100).map(op).collect::<String>()));
    assert!(!rows.is_empty() && rows.iter().all(|row| !row.contains('×')), "{rows:?}");
}

#[test]
fn a_copy_with_another_element_type_operand_or_word_is_odd() {
    let odd = |text: String| {
        let ir = from_text(&text).unwrap();
        let stack = whole(&ir).groups(&ir).find(|group| group.kind == Kind::Stack).unwrap().clone();
        stack.groups(&ir).map(|copy| copy.is_odd).collect::<Vec<_>>()
    };
    let text = Plan::plain(4).text();
    let line = text.lines().find(|line| line.starts_with("%l2_1_8 =")).unwrap();
    assert_eq!(odd(text.replace(line, &line.replace("f32", "f16"))), [false, false, true, false]);
    assert_eq!(odd(text.replace(line, &line.replace(", %l2_1_6", ", %l2_1_2"))), [false, false, true, false]);
    assert_eq!(odd(text.replace(line, &line.replace(" : ", " {mode = fast} : "))), [false, false, true, false]);
    assert_eq!(odd(text.replace(line, &line.replace("4x", "7x9x"))), [false; 4]);
}

#[test]
fn interleaved_scopes_are_sorted_out_but_a_name_that_recurs_is_not_one_group() {
    let op = |id: usize, from: usize, scope: &str| format!("%{id} = my.op{id} %{from}, %0 : f32 loc(\"{scope}/op\")\n");
    let interleaved = (2..14).map(|id| op(id, id - 2, ["left", "right"][id % 2]));
    let function = |ops: String| format!("func.func @f(%0: f32, %1: f32) {{\n{ops}}}");
    assert_eq!(tree(&function(interleaved.collect())), ["left", "right"]);
    let recurring = (2..14).map(|id| op(id, id - 1, ["norm", "mix", "norm", "head"][(id - 2) / 3]));
    assert_eq!(tree(&function(recurring.collect())), ["norm", "mix", "norm", "head"]);
}

#[test]
fn loops_among_blocks_are_groups_wherever_their_blocks_stand() {
    let text = "func.func @f(%c: i1) {
  cf.br ^outer
^done:
  return
^latch:
  cf.br ^outer
^outer:
  cf.cond_br %c, ^inner, ^done
^body:
  cf.br ^inner
^inner:
  cf.cond_br %c, ^body, ^latch
}";
    assert_eq!(
        tree(text),
        ["entry", "loop ^outer", "  ^outer", "  loop ^inner", "    ^inner", "    ^body", "  ^latch", "^done"]
    );
}

#[test]
fn a_query_can_name_a_group() {
    let ir = from_text(&Plan { has_scopes: true, ..Plan::plain(12) }.text()).unwrap();
    let run = |text: &str| query::parse(text).unwrap().run(&ir).roots();
    assert_eq!(run(r#"inGroup("layer1")"#), run(r#"hasLocation("/layer1/")"#));
    assert_eq!(run(r#"inGroup("part1")"#), run(r#"hasLocation("/part1/")"#));
    assert_eq!(run(r#"inGroup("12 × layer0…11")"#), run(r#"hasLocation("/layer")"#));
    assert_eq!(run(r#"groupOf(hasLocation("/layer7/part1"), 2)"#), run(r#"hasLocation("/layer7/")"#));
    assert!(run(r#"groupOf(hasOpName("my.add"), 70000)"#).is_empty());
}
