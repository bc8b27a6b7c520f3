//! The structural diff, and the timeline of a pass log.

use std::rc::Rc;

use mlirscope_core::diff::{Change, Diff, State, Timeline};
use mlirscope_core::input::Source;
use mlirscope_core::ir::Ir;
use mlirscope_core::query;

/// `expected` has `-LINE` for each erased op, `+LINE` for each inserted one, and `~LINE` with what was modified.
#[track_caller]
fn check(old: &str, new: &str, expected: &str) {
    let (old, new) = (State::new(Ir::from_text(old).unwrap(), 0), State::new(Ir::from_text(new).unwrap(), 1));
    let diff = Diff::between(&old, &new);
    let line = |id| new.ir.op(id).position().line;
    let erased = diff.erased.iter().map(|old| format!("-{}", old.op().position().line));
    let inserted = diff.ops(Change::Inserted).map(|id| format!("+{}", line(id)));
    let modified = diff.ops(Change::Modified).map(|id| format!("~{}{:?}", line(id), diff.describe(&new, id)));
    assert_eq!(erased.chain(inserted).chain(modified).collect::<Vec<_>>().join(" ").replace('"', ""), expected);
    assert_eq!(diff.is_empty(), expected.is_empty());
}

const CHAIN: &str = "func.func @f(%x: i8) -> i8 {
  %a = arith.constant 1 : i8
  %b = arith.subi %x, %a : i8
  %c = math.absi %b : i8
  return %c : i8
}";

#[test]
fn spelling_makes_no_difference() {
    check(
        CHAIN,
        &format!("module {{\n{}\n}}", CHAIN.replace("%b", "%other").replace(" : i8\n", " : i8 loc(\"a\") // !\n")),
        "",
    );
    check(CHAIN, &format!("!t = i8\n{}", CHAIN.replace("i8", "!t")), "");
    check("%a = my.a\n%b = my.b\nmy.c %a, %b", "%b = my.b\n%a = my.a\nmy.c %a, %b", "");
}

#[test]
fn a_change_does_not_ripple() {
    check(CHAIN, &CHAIN.replace("constant 1", "constant 2"), "~2[value: 1 : i8 → 2 : i8]");
    check(CHAIN, &CHAIN.replace("%b :", "%b {exact} :"), "~4[exact added]");
    check(CHAIN, &CHAIN.replace("subi", "muli"), "-3 +3 ~4[operand 0: %b of arith.subi → %b of arith.muli (now)]");
    check(CHAIN, &CHAIN.replace("absi %b", "absi %a"), "~4[operand 0: %b of arith.subi → %a of arith.constant (now)]");
}

#[test]
fn an_op_that_moves_to_another_parent_is_modified() {
    check(
        "my.loop {\n%a = my.a\nmy.b %a\n}",
        "%a = my.a\nmy.loop {\nmy.b %a\n}",
        "~1[moved from my.loop into builtin.module]",
    );
}

#[test]
fn resources_are_compared_by_their_data() {
    let with = |key: &str, data: &str| {
        format!("%a = my.w dense_resource<{key}>\n{{-# dialect_resources: {{ builtin: {{ {key}: \"{data}\" }} }} #-}}")
    };
    check(&with("a", "0x0100000001"), &with("b", "0x0100000001"), "");
    check(&with("a", "0x0100000001"), &with("a", "0x0100000002"), "~1[]");
}

#[test]
fn functions_are_paired_by_name_or_by_contents() {
    let other = "func.func @g() {\nreturn\n}";
    check(&format!("{CHAIN}\n{other}"), &format!("{other}\n{CHAIN}"), "");

    let wrapped = format!("{}\n{}", CHAIN.replace("@f", "@inner"), other.replace("@g", "@f"));
    check(CHAIN, &wrapped, "+7 +8 ~1[sym_name: @f → @inner]");
}

fn timeline(dumps: &[(&str, &str)]) -> Timeline {
    let log: String =
        dumps.iter().map(|(header, ir)| format!("// -----// IR Dump {header} //----- //\n{ir}\n\n")).collect();
    let mut timeline = Timeline::new(&[Rc::new(Source::new("log", log.into()).unwrap())]);
    timeline.diff(dumps.len() - 1).unwrap();
    timeline
}

/// `expected` has the counts of each dump.
#[track_caller]
fn check_log(dumps: &[(&str, &str)], expected: &str) -> Timeline {
    let timeline = timeline(dumps);
    let rows = timeline.rows().iter().map(|row| format!("+{}-{}~{}", row.inserted, row.erased, row.modified));
    assert_eq!(rows.collect::<Vec<_>>().join(" "), expected);
    timeline
}

fn function(name: &str, ops: &str) -> String {
    format!(
        "func.func @{name}() {{\n{}return\n}}",
        ops.chars().map(|op| format!("\"my.{op}\"() : () -> ()\n")).collect::<String>()
    )
}

fn module(parts: &[String]) -> String {
    format!("module {{\n{}\n}}", parts.join("\n"))
}

#[test]
fn interleaved_functions_find_their_own_earlier_state() {
    let mut timeline = check_log(
        &[
            ("After A (a)", &module(&[function("f", "a"), function("g", "b")])),
            ("After B (b)", &function("f", "ac")),
            ("After B (b)", &function("g", "")),
            ("After C (c)", &function("f", "c")),
            ("After D (d)", &module(&[function("f", "c"), function("g", "")])),
        ],
        "+0-0~0 +1-0~0 +0-1~0 +0-1~0 +0-0~0",
    );
    let (diff, state) = (timeline.diff(1).unwrap(), timeline.state(1).unwrap());
    let inserted: Vec<_> =
        query::parse("isInserted()").unwrap().run_with(&state.ir, Some(&diff)).members().iter().collect();
    assert_eq!(inserted.iter().map(|&id| state.ir.op(id).name()).collect::<Vec<_>>(), ["my.c"]);
    let erased = state.ir.ops_named("my.a").next().unwrap().id;
    let history: Vec<_> = timeline.history(1, erased).iter().map(|event| (event.dump, event.change)).collect();
    assert_eq!(history, [(3, Change::Erased)]);
    let overall = timeline.diff_from(0, 4).unwrap();
    assert_eq!((overall.ops(Change::Inserted).count(), overall.erased.len()), (1, 2));
}

#[test]
fn nameless_nested_modules_are_told_apart() {
    let inner = |name, ops| module(&[function(name, ops)]);
    let executable = |name, ops| format!("flow.executable @e_{name} {{\nbuiltin.{}\n}}", inner(name, ops));
    check_log(
        &[
            ("After A (a)", &module(&[executable("f", "a"), executable("g", "a")])),
            ("After B (b)", &inner("g", "ab")),
            ("After B (b)", &inner("f", "")),
            ("After C (c)", &function("g", "abc")),
            ("After D (d)", &inner("g", "abc")),
            ("After E (e)", &module(&[executable("f", ""), executable("g", "abc")])),
        ],
        "+0-0~0 +1-0~0 +0-1~0 +1-0~0 +0-0~0 +0-0~0",
    );
}

#[test]
fn before_and_after_and_a_failed_pass() {
    let (old, new) = (function("f", "a"), function("f", "b"));
    let dumps = [("Before A (a)", &*old), ("After A (a)", &new), ("Before B (b)", &new), ("After B Failed (b)", &old)];
    let timeline = check_log(&dumps, "+0-0~0 +1-1~0 +0-0~0 +1-1~0");
    let flags: Vec<_> = timeline.rows().iter().map(|row| (&*row.pass, row.is_before, row.failed)).collect();
    assert_eq!(flags, [("A", true, false), ("A", false, false), ("B", true, false), ("B", false, true)]);
}

#[test]
fn a_dump_of_the_whole_module_keeps_the_scope_of_its_header() {
    let timeline = timeline(&[("After A (a) ('func.func' operation: @f)", &module(&[function("f", "a")]))]);
    assert_eq!(timeline.rows()[0].scope, "func.func @f");
}

#[test]
fn a_log_may_be_cut_off_anywhere() {
    let whole = module(&[function("f", "ab")]);
    for end in 0..whole.len() {
        let timeline = timeline(&[("After A (a)", &whole), ("After B (b)", &whole[..end])]);
        assert!(timeline.rows()[1].problems > 0 || end < "module {".len(), "{}", &whole[..end]);
    }
}

#[test]
fn swapped_branch_targets_are_a_change() {
    let old = "func.func @f(%c: i1) {\ncf.cond_br %c, ^a, ^b\n^a:\nmy.exp\nreturn\n^b:\nmy.sin\nreturn\n}";
    check(old, &old.replace("^a, ^b", "^b, ^a"), "~2[]");
    check(old, &old.replace("^a", "^other"), "");
}

#[test]
fn a_dump_of_another_function_as_baseline_means_the_state_at_that_time() {
    let dump =
        |name: &str, op: &str| format!("// -----// IR Dump After P (p) //----- //\nfunc.func @{name}() {{\n{op}\n}}\n");
    let log = [dump("a", "my.x"), dump("b", "my.y"), dump("a", "my.z"), dump("a", "my.z")].concat();
    let mut timeline = Timeline::new(&[Rc::new(Source::new("log", log.into()).unwrap())]);
    let diff = timeline.diff_from(1, 3).unwrap();
    assert_eq!(diff.erased.iter().map(|old| old.op().name()).collect::<Vec<_>>(), ["my.x"]);
    assert_eq!(timeline.rows().iter().map(|row| row.is_first).collect::<Vec<_>>(), [true, true, false, false]);
}
