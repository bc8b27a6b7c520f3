//! The arrow keys, the inspector and traces follow a value through loops, branches and calls.

mod session_support;

use mlirscope_core::analysis::query;
use mlirscope_core::ir::{Ir, Op, Value};
use mlirscope_core::parse::from_text;
use mlirscope_core::session::page::Direction::{self, Downstream as Down, Next, Previous, Upstream as Up};
use mlirscope_core::session::page::{Action, Target};
use session_support::Page;

const LOOP: &str = "func.func @main(%a: f32, %b: f32) {
  %p = my.first_start %a : f32
  %q = my.second_start %b : f32
  %r:2 = stablehlo.while(%x = %p, %y = %q) : f32, f32
  cond {
    %go = my.test %x : i1
    stablehlo.return %go : i1
  } do {
    %u = my.first %x : f32
    %v = my.second %y : f32
    stablehlo.return %u, %v : f32, f32
  }
  my.after_first %r#0
  my.after_second %r#1
  return
}";

const BRANCHES: &str = "func.func @f(%n: i64) {
  %start = my.start : i64
  cf.br ^head(%start, %n : i64, i64)
^head(%i: i64, %limit: i64):
  %go = my.less %i, %limit : i1
  cf.cond_br %go, ^body, ^done
^body:
  %next = my.step %i : i64
  cf.br ^head(%next, %limit : i64, i64)
^done:
  return
}";

const CALLS: &str = "func.func @main() {
  %a = my.a : f32
  %b = my.b : f32
  %x = call @swap(%a, %b) : (f32, f32) -> f32
  %y = call @swap(%b, %a) : (f32, f32) -> f32
  my.use_x %x
  my.use_y %y
  return
}
func.func @swap(%p: f32, %q: f32) -> f32 {
  %r = call @same(%q) : (f32) -> f32
  return %r : f32
}
func.func @same(%s: f32) -> f32 {
  return %s : f32
}";

/// The line, or the name of the argument, after each key.
fn walk(page: &mut Page, keys: &[Direction]) -> String {
    let stop = |&key| {
        let details = page.act(Action::Walk(key)).details.as_ref().unwrap();
        if details.op.is_some() { details.line.to_string() } else { details.title.clone() }
    };
    keys.iter().map(stop).collect::<Vec<_>>().join(" ")
}

#[test]
fn keys_keep_to_one_value_through_a_yield() {
    assert_eq!(walk(&mut Page::at_line(LOOP, 14), &[Up, Up, Up]), "11 10 %y");
    assert_eq!(walk(&mut Page::at_line(LOOP, 13), &[Up, Up, Up]), "11 9 %x");
    assert_eq!(walk(&mut Page::at_line(LOOP, 10), &[Down, Down]), "11 14");
    assert_eq!(walk(&mut Page::at_line(LOOP, 9), &[Down, Down, Up, Up]), "11 13 11 9");
    assert_eq!(walk(&mut Page::at_line(LOOP, 3), &[Down, Down]), "%y 10");
}

#[test]
fn keys_keep_to_one_value_through_a_closed_loop() {
    for (line, keys, stops) in [(3, [Down, Down], "4 14"), (2, [Down, Down], "4 13"), (14, [Up, Up], "4 3")] {
        let mut page = Page::at_line(LOOP, line);
        page.shown.bookmark.view.toggle("4:10");
        page.act(Action::Keep);
        assert_eq!(walk(&mut page, &keys), stops);
    }
}

#[test]
fn keys_follow_branches_and_step_across_the_choices() {
    assert_eq!(walk(&mut Page::at_line(BRANCHES, 2), &[Down, Down, Up, Up]), "3 %i 3 2");
    assert_eq!(walk(&mut Page::at_line(BRANCHES, 8), &[Down, Down]), "9 %i");
    let mut page = Page::at_line(BRANCHES, 5);
    let seen = walk(&mut page, &[Up, Previous, Next, Next]);
    assert!(seen.ends_with("%i %limit %limit"), "{seen}");
}

#[test]
fn keys_leave_a_function_through_the_call_that_entered_it() {
    for (call, source, user) in [(4, "3", "6"), (5, "2", "7")] {
        let enter = || {
            let mut page = Page::at_line(CALLS, call);
            page.click("Refers to", "@swap");
            page.act(Action::Reveal(Target::Line(11)));
            page
        };
        assert_eq!(walk(&mut enter(), &[Up, Up, Up]), format!("%q {call} {source}"));
        assert_eq!(walk(&mut enter(), &[Down, Down]), format!("12 {user}"));
    }
}

#[test]
fn the_inspector_links_a_value_to_its_true_sources_and_uses() {
    let mut page = Page::at_line(BRANCHES, 5);
    let details = page.click("Operands", "%i").details.as_ref().unwrap();
    assert_eq!(details.kind, "argument 0 of ^head");
    assert_eq!(page.rows("Fed by"), ["← cf.br line 3, with %start", "← cf.br line 9, with %next"]);
    assert_eq!(page.rows("Made by"), ["⇠ my.start line 2, as %start", "⇠ my.step line 8, as %next"]);

    let page = Page::at_line(LOOP, 14);
    assert_eq!(page.rows("Operands")[2..], ["⇠ my.second_start line 3, as %q", "⇠ my.second line 10, as %v"]);
    let page = Page::at_line(LOOP, 10);
    assert_eq!(
        page.rows("Results")[1..],
        ["→ stablehlo.return line 11", "⇢ my.second line 10, as %y", "⇢ my.after_second line 14, as %r#1"]
    );

    // Through two functions and back out of the same calls.
    assert_eq!(Page::at_line(CALLS, 6).rows("Operands")[2..], ["⇠ my.b line 3, as %b"]);
    assert_eq!(Page::at_line(CALLS, 2).rows("Results")[3..], ["⇢ my.use_y line 7, as %y"]);
}

#[test]
fn a_link_into_another_function_goes_by_the_calls_that_the_value_passes() {
    let text = CALLS.replace("return %s", "%t = my.inner %s : f32\nreturn %t");
    let mut page = Page::at_line(&text, 7);
    let link = page.section("Operands").last().unwrap().clone();
    assert_eq!(link.detail, "line 15 in @same, as %t, by the call on line 5");
    page.shown.bookmark.callers = link.callers.unwrap();
    page.act(Action::Reveal(link.target.unwrap()));
    assert_eq!(page.callers(), ["@main", "@swap"]);
    assert_eq!(walk(&mut page, &[Up; 5]), "%s 11 %q 5 2");
}

#[test]
fn the_inspector_says_when_a_branch_goes_where() {
    assert_eq!(Page::at_line(BRANCHES, 6).rows("Successors"), ["^body true", "^done false"]);
}

#[test]
fn a_value_that_recursion_hands_round_has_ends() {
    let text = "func.func @f(%x: f32) -> f32 {\n%y = call @f(%x) : (f32) -> f32\nmy.use %y\nreturn %x : f32\n}";
    assert_eq!(
        Page::at_line(text, 1).rows("Arguments").last().unwrap(),
        "⇢ my.use line 3, as %y, by the call on line 2"
    );
}

#[test]
fn an_op_that_uses_a_value_and_also_hands_it_on_is_a_user() {
    let text = "func.func @f(%c: i1) {\ncf.br ^a(%c : i1)\n^a(%d: i1):\ncf.cond_br %d, ^b(%d : i1), ^a(%d : i1)\n^b(%e: i1):\nreturn\n}";
    assert_eq!(Page::at_line(text, 1).rows("Arguments").last().unwrap(), "⇢ cf.cond_br line 4, as %d");
}

#[test]
fn a_search_that_stops_short_says_so() {
    let calls: String = (0..3000).map(|i| format!("%v{} = call @same(%v{i}) : (f32) -> f32\n", i + 1)).collect();
    let text = format!(
        "func.func @same(%s: f32) -> f32 {{\nreturn %s : f32\n}}\nfunc.func @f(%v0: f32) {{\n{calls}my.end %v3000\n}}"
    );
    assert!(Page::at_line(&text, 3005).rows("Operands").last().unwrap().ends_with("follow it further from there"));
}

#[test]
fn an_op_without_rules_is_not_said_to_give_an_argument_only_its_first_value() {
    let mut page = Page::at_line("%z = my.zero\n%s = my.loop carry(%acc = %z) {\n%n = my.add %acc\nmy.next %n\n}", 3);
    page.click("Operands", "%acc");
    assert!(page.rows("Fed by").last().unwrap().contains("No rule says what else my.loop may give it"));
}

#[test]
fn the_inspector_lists_more_when_asked() {
    let mut page = Page::at_line(&format!("%a = my.source\n{}", "my.use %a\n".repeat(500)), 1);
    page.click("Results", "%a");
    assert_eq!(page.rows("Users").last().unwrap(), "… 400 more ");
    page.click("Users", "more");
    assert_eq!(page.rows("Users").len(), 500);
}

fn traced(ir: &Ir, matcher: &str, root: Op<'_>) -> mlirscope_core::ir::OpSet {
    let at = root.position();
    query::parse(&format!("{matcher}(isOpAt({}, {}), 1000000)", at.line, at.column)).unwrap().run(ir).members()
}

/// Both directions of a handover agree, and a trace holds all that the inspector links to.
fn check_one_notion_of_flow(ir: &Ir) -> usize {
    let all: Vec<_> =
        ir.ops().flat_map(|op| op.operands().flat_map(move |value| op.handovers_of(value, None))).collect();
    let values = ir.ops().flat_map(|op| op.results().chain(op.blocks().flat_map(|block| block.arguments())));
    assert!(
        values
            .flat_map(|value| value.givers(None))
            .all(|giver| giver.op.handovers_of(giver.from, None).contains(&giver))
    );
    for handover in &all {
        assert!(handover.to.givers(None).contains(handover), "{}", handover.op.text());
        let types = [handover.from, handover.to].map(Value::exact_type);
        let takes_elements = handover.op.regions().next().is_some() || handover.op.dialect() != "func";
        assert!(takes_elements || types.contains(&None) || types[0] == types[1], "{}", handover.op.text());
    }
    let step = ir.op_count() / 150 + 1;
    for op in ir.ops().filter(|op| !op.is_implicit()).step_by(step) {
        let (back, forward) = (traced(ir, "traceBack", op), traced(ir, "traceForward", op));
        for source in op.operands().flat_map(Value::true_sources).filter_map(|(source, _)| source.defining_op()) {
            assert!(source == op || back.contains(source.id), "{} is made by {}", op.text(), source.text());
        }
        for (user, ..) in op.results().flat_map(Value::true_uses) {
            assert!(user == op || forward.contains(user.id), "{} is used by {}", op.text(), user.text());
        }
    }
    all.len()
}

#[test]
fn traces_hold_what_the_inspector_links_to() {
    for text in [LOOP, BRANCHES, CALLS, include_str!("../../assets/examples/loops.mlir")] {
        assert!(check_one_notion_of_flow(&from_text(text).unwrap()) > 0);
    }
}

/// `make conformance` names the folder.
#[test]
#[ignore = "it needs a folder of models in MLIRSCOPE_FILES"]
fn traces_hold_what_the_inspector_links_to_in_models() {
    const MAX_BYTES: u64 = 1 << 20;
    let files =
        std::fs::read_dir(std::env::var("MLIRSCOPE_FILES").unwrap()).unwrap().map(|entry| entry.unwrap().path());
    let models = files
        .filter(|path| path.extension().is_some_and(|it| it == "mlir") && path.metadata().unwrap().len() < MAX_BYTES);
    let handovers: usize =
        models.map(|path| check_one_notion_of_flow(&from_text(&std::fs::read_to_string(path).unwrap()).unwrap())).sum();
    println!("{handovers} handovers");
    assert!(handovers > 0);
}
