//! The page keeps its place: across calls, under a focus, and when the file changes.

mod session_support;

use mlirscope_core::session::link::Link;
use mlirscope_core::session::page::requests::{ListFunctions, ListRows};
use mlirscope_core::session::page::{Action, Bulk, List, Request, Target};
use mlirscope_core::views::Focus;
use session_support::{Page, labels, open, show};

const CALLS: &str = "func.func @main() {
  call @left() : () -> ()
  call @left() : () -> ()
  call @right() : () -> ()
  return
}
func.func @left() {
  call @leaf() : () -> ()
  return
}
func.func @right() {
  return
}
func.func @leaf() {
  my.needle
  return
}
func.func @alone() {
  return
}";

fn chain(prefix: &str, length: usize) -> String {
    let ops: String = (0..length).map(|i| format!("%v{} = my.step{i} %v{i}\n", i + 1)).collect();
    format!("func.func @f(%v0: f32) {{\n{prefix}{ops}return\n}}")
}

#[test]
fn any_way_into_a_callee_leaves_a_breadcrumb() {
    let mut page = Page::at_line(CALLS, 3);
    let call = page.shown.details.as_ref().unwrap().op.unwrap();
    let entered = page.act(Action::Follow(call));
    assert_eq!((&*entered.details.as_ref().unwrap().title, entered.selected_line), ("@left", 7));
    assert_eq!(page.shown.callers[0].detail, "line 3");
    page.run("needle");
    assert_eq!(page.callers(), ["@main", "@left"]);

    let link = Link::parse(&Link { bookmark: page.shown.bookmark.clone(), ..Link::default() }.fragment()).unwrap();
    assert_eq!(show(&mut open(CALLS), link.bookmark, Action::Restore).callers, page.shown.callers);

    page.act(Action::Reveal(Target::Line(12)));
    assert_eq!(page.callers(), ["@main"], "@right is called by a caller");
    let back = page.shown.callers[0].target.unwrap();
    assert_eq!(page.act(Action::Reveal(back)).selected_line, 4);
    assert!(page.callers().is_empty());
    page.act(Action::Reveal(Target::Line(8)));
    page.act(Action::Reveal(Target::Line(19)));
    assert!(page.callers().is_empty(), "nothing calls @alone");
}

#[test]
fn a_neighbourhood_keeps_its_centre_and_show_all_returns_to_it() {
    let mut page = Page::at_line(&chain("", 50), 30);
    page.run("step1");
    page.act(Action::Focus(Focus::Neighbourhood));
    let above = page.click("Operands", "←").details.as_ref().unwrap().op.unwrap();
    let centre = page.act(Action::Grow(above)).centre_node.unwrap();
    assert_eq!(labels(&page.session)[centre.as_u32() as usize], "step28");
    page.shown.bookmark.selection.clear();
    let all = page.act(Action::Focus(Focus::Everything));
    assert_eq!((all.selected_line, all.revealed_node, all.centre_node), (30, all.selected_node, None));
}

#[test]
fn the_view_follows_its_ops_through_an_edit_and_through_a_half_written_file() {
    let mut page = Page::at_line(&chain("", 20), 15);
    page.run("traceBack(isOpAt(15, 1), 1)");
    page.act(Action::Focus(Focus::Neighbourhood));
    let anchor = page.shown.details.as_ref().unwrap().op;
    let mut edit = |text: &str| {
        let mut session = open(text);
        session.succeed(&page.session, &page.shown.bookmark, anchor);
        page = Page { shown: show(&mut session, page.shown.bookmark.clone(), Action::Keep), session };
        page.shown.clone()
    };
    let half = edit(&chain("", 5));
    assert_eq!(
        (half.details, half.matches.unwrap().roots),
        (None, 0),
        "no other op takes the place of one that is gone"
    );
    let whole = edit(&format!("// A comment\n{}", chain("my.new\nmy.newer\n", 20)));
    assert_eq!((&*whole.details.unwrap().title, whole.selected_line), ("my.step13", 18));
    assert_eq!(
        (&*whole.bookmark.query, whole.bookmark.view.focus),
        ("traceBack(isOpAt(18, 8), 1)", Focus::Neighbourhood)
    );
    assert!(whole.anchor_node.is_some() && whole.anchor_node == whole.centre_node);
}

#[test]
fn a_bookmark_from_before_edits_follows_its_ops_or_says_that_it_cannot() {
    let mut page = Page::at_line(&chain("", 20), 15);
    let earlier = page.run("15:8").bookmark.clone();
    page.act(Action::Reveal(Target::Line(20)));
    for text in [chain("my.new\n", 20), chain("my.new\n", 5), chain("my.new\nmy.newer\n", 20)] {
        let mut session = open(&text);
        session.succeed(&page.session, &page.shown.bookmark, None);
        page = Page { shown: show(&mut session, page.shown.bookmark, Action::Keep), session };
    }
    let back = show(&mut page.session, earlier.clone(), Action::Restore);
    assert_eq!(
        (&*back.details.unwrap().title, &*back.bookmark.query, back.is_outdated),
        ("my.step13", "isOpAt(17, 8)", false)
    );
    assert!(show(&mut open(&chain("my.new\n", 20)), earlier.clone(), Action::Restore).is_outdated);
    assert!(!show(&mut open(&chain("", 20)), earlier, Action::Restore).is_outdated);
}

#[test]
fn no_list_has_a_last_row_before_its_end() {
    let functions: String = (0..1000).map(|i| format!("func.func @f{i}() {{\nmy.op{i}\n%x = ?\n}}\n")).collect();
    let mut page = Page::new(open(&functions));
    page.run("hasDialect(\"my\")");
    let bulk = &mut Bulk::default();
    for (list, last) in [
        (List::Outline { filter: String::new(), function: None }, "@f999"),
        (List::Census { function: None, only_gaps: false }, "op999"),
        (List::Matches, "my.op999"),
        (List::Problems, "3999:"),
    ] {
        let rows = ListRows { list, first: 900, count: 1000 }.answer(&mut page.session, bulk).unwrap();
        assert!(rows.total >= 1000 && rows.entries.iter().any(|entry| entry.label.starts_with(last)), "{last}");
    }
    assert_eq!(ListFunctions {}.answer(&mut page.session, bulk).unwrap().listed.len(), 1001);
}

#[test]
fn a_global_has_statistics_under_its_name() {
    for (constant, name) in [
        (r#"memref.global "private" constant @__w : memref<2xf32> = dense<[1.0, 4.0]> {alignment = 64 : i64}"#, "__w"),
        ("util.global private @w {inlining_policy = #util.inline.never} = dense<[1.0, 4.0]> : tensor<2xf32>", "w"),
        (r#"ml_program.global private @"a/b.c"(dense<[1, 4]> : tensor<2xi32>) : tensor<2xi32>"#, "a_b.c"),
        ("llvm.mlir.global internal constant @e(dense<[1, 4]> : tensor<2xi32>) : !llvm.array<2 x i32>", "e"),
        ("%cst_3 = arith.constant dense<[1, 4]> : tensor<2xi8>", "cst_3"),
        ("%7 = arith.constant dense<[1, 4]> : tensor<2xi8>", "constant7"),
    ] {
        let statistics = Page::at_line(constant, 1).shown.details.unwrap().statistics.expect(constant);
        assert_eq!((&*statistics.name, &*statistics.values), (name, "1, 4"));
    }
}
