//! The answers that the page gets.

mod session_support;

use mlirscope_core::ir::OpId;
use mlirscope_core::session::link::{Bookmark, Link};
use mlirscope_core::session::page::requests::{CountMatches, SaveConstant};
use mlirscope_core::session::page::{Action, Bulk, Counts, Request, Session, Target};
use mlirscope_core::views::{Focus, View};
use session_support::{labels, open, show};

fn count(session: &mut Session, query: &str) -> Counts {
    CountMatches { query: query.into(), from: 0 }.answer(session, &mut Bulk::default()).unwrap()
}

#[test]
fn a_bookmark_that_does_not_fit_the_file_shows_the_default() {
    let view = View {
        function: "999:1".into(),
        toggled: vec!["x".into()],
        focus: Focus::Changes,
        around: vec!["0:0".into()],
        ..View::default()
    };
    let bookmark = Bookmark {
        query: "isZero(".into(),
        view,
        selection: "4:3/99".into(),
        dump: Some(99),
        baseline: Some(99),
        callers: vec!["5:1".into()],
        edition: None,
    };
    let shown = show(&mut open(include_str!("../../assets/examples/branches.mlir")), bookmark, Action::Restore);
    assert_eq!((&*shown.function.label, shown.details, shown.query_error.is_some()), ("@collatz", None, true));
}

#[test]
fn functions_of_one_name_in_different_chunks_stay_apart() {
    let mut session = open("func.func @f() {\nmy.a\nmy.a\n}\n// -----\nfunc.func @f() {\nmy.b\n}");
    let shown = show(&mut session, Bookmark { query: "my.b".into(), ..Bookmark::default() }, Action::Run);
    let again = Link::parse(&Link { bookmark: shown.bookmark, ..Link::default() }.fragment()).unwrap();
    assert_eq!(show(&mut session, again.bookmark, Action::Keep).function, shown.function);
    assert_eq!(shown.function.count, 1);
}

#[test]
fn constants_give_figures_and_npy() {
    for (constant, figures, descr, data) in [
        (
            "dense<[0x7E00, 0x7C00, 0.0, -2.0]> : tensor<4xf16>",
            "4 -2 inf 1 1 1",
            "'<f2'",
            &[0, 0x7e, 0, 0x7c, 0, 0, 0, 0xc0][..],
        ),
        ("dense<-3> : tensor<2x2xi8>", "4 -3 -3 0 0 0", "'<i1'", &[253; 4]),
        ("sparse<[[1, 0]], [7]> : tensor<2x2xui8>", "4 0 7 3 0 0", "'<u1'", &[0, 0, 7, 0]),
        ("dense<\"0x803F\"> : tensor<1xbf16>", "1 1 1 0 0 0", "'<f4'", &[0, 0, 0x80, 0x3f]),
        ("sparse<1, 5> : tensor<2x2xi8>", "4 0 5 3 0 0", "'<i1'", &[0, 0, 0, 5]),
        ("dense<[- 1, 2]> : tensor<2xi8>", "2 -1 2 0 0 0", "'<i1'", &[255, 2]),
        ("dense<\"0x00FC01\"> : tensor<1xtf32>", "1 1 1 0 0 0", "'<f4'", &[0, 0, 0x80, 0x3f]),
        ("dense<\"0x0F0100\"> : tensor<3xi4>", "3 -1 1 1 0 0", "'<i1'", &[255, 1, 0]),
        (
            "dense<9007199254740993> : tensor<1xi64>",
            "1 9007199254740993 9007199254740993 0 0 0",
            "'<i8'",
            &[1, 0, 0, 0, 0, 0, 32, 0],
        ),
    ] {
        let mut session = open(&format!("%c = arith.constant {constant}"));
        let statistics = show(&mut session, Bookmark::default(), Action::Select(Target::Op(OpId::from_u32(1))))
            .details
            .unwrap()
            .statistics
            .unwrap();
        assert_eq!(statistics.figures.into_iter().map(|(_, figure)| figure).collect::<Vec<_>>().join(" "), figures);
        let mut bulk = Bulk::default();
        SaveConstant { op: OpId::from_u32(1) }.answer(&mut session, &mut bulk).unwrap();
        let npy = bulk.bytes;
        assert!(
            String::from_utf8_lossy(&npy).contains(descr) && npy.ends_with(data) && (npy.len() - data.len()) % 64 == 0,
            "{constant}"
        );
    }
}

#[test]
fn a_query_over_time_counts_the_whole_program_although_dumps_show_one_function() {
    let dump = |name: &str, op: &str| {
        format!("// -----// IR Dump After P (p) //----- //\nfunc.func @{name}() {{\n{op}\nreturn\n}}\n")
    };
    let mut session =
        open(&[dump("a", "my.x"), dump("b", "my.y"), dump("b", "my.x"), dump("a", "my.y"), dump("b", "my.y")].concat());
    let counts = count(&mut session, "hasOpName(\"my.x\")");
    assert_eq!((counts.totals, counts.appears, counts.disappears), (vec![1, 1, 2, 1, 0], Some(0), Some(4)));

    // `@b` holds the op all along, although no dump shows that until the third.
    let mut session = open(&[dump("a", "my.x"), dump("a", "my.y"), dump("b", "my.x")].concat());
    let counts = count(&mut session, "hasOpName(\"my.x\")");
    assert_eq!(counts.disappears, None);
}

#[test]
fn nodes_spell_numbers_exactly_and_show_predicates() {
    let constants =
        "%a = arith.constant 1234567.0 : f64\n%b = arith.constant 1.0000001 : f32\n%c = arith.constant 0.1 : f16";
    let mut session = open(&format!("{constants}\nmy.use %a, %b, %c\n%d = arith.cmpf olt, %b, %b : f32"));
    show(&mut session, Bookmark::default(), Action::Keep);
    assert_eq!(
        labels(&session),
        [
            "use|operand 0| = 1234567|operand 1| = 1.0000001|operand 2| = 0.1",
            "cmpf olt|lhs| = 1.0000001|rhs| = 1.0000001"
        ]
    );
}

#[test]
fn a_step_goes_to_the_changed_function_or_back_to_the_selected_op() {
    let header = "// -----// IR Dump After P (p) //----- //\n";
    let function = |name: &str, ops: &str| format!("func.func @{name}() {{\n{ops}\nreturn\n}}\n");
    let module = |small: &str| {
        format!("{header}module {{\n{}{}}}\n", function("large", "my.a\nmy.b\nmy.c"), function("small", small))
    };
    let mut session = open(
        &[module("my.x"), module("my.y"), header.to_owned() + &function("large", "my.a"), module("my.y")].concat(),
    );
    let mut act = |bookmark, action| show(&mut session, bookmark, action);
    let first = act(Bookmark::default(), Action::Restore);
    let second = act(first.bookmark, Action::Reveal(Target::Dump(1)));
    assert_eq!((&*first.function.label, &*second.function.label), ("@large", "@small"));
    let selected = act(Bookmark { query: "my.y".into(), ..second.bookmark }, Action::Step(1));
    let away = act(selected.bookmark, Action::Reveal(Target::Dump(2)));
    assert_eq!(away.details, None);
    assert_eq!(act(away.bookmark, Action::Reveal(Target::Dump(3))).details.unwrap().title, "my.y");
}

#[test]
fn a_wrapper_does_not_count_as_the_largest_function() {
    let mut session = open("my.device {\nmodule {\nfunc.func @main() {\nmy.a\nmy.b\nreturn\n}\n}\n}");
    assert_eq!(show(&mut session, Bookmark::default(), Action::Restore).function.label, "@main");
}

#[test]
fn a_sparse_constant_shows_its_zeros_and_marks_its_own_output() {
    let mut session = open(
        "func.func @f() -> (i8, tensor<2x2xi8>) {
          %a = arith.constant 1 : i8
          %b = arith.constant sparse<[[0, 1], [1, 1]], 7> : tensor<2x2xi8>
          return %a, %b : i8, tensor<2x2xi8>
        }",
    );
    let shown = show(&mut session, Bookmark { query: "3:1".into(), ..Bookmark::default() }, Action::Step(1));
    assert!(labels(&session)[shown.selected_node.unwrap().as_u32() as usize].starts_with("return 1"));
    assert_eq!(shown.details.unwrap().statistics.unwrap().values, "0, 7, 0, 7");
}
