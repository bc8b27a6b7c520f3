//! The query language: matchers, slices, errors, completion and plain searches.

mod queries_support;

use std::collections::BTreeSet;

use mlirscope_core::analysis::query;
use mlirscope_core::parse::from_text;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use queries_support::{DIAMOND, LOOP, check, groups, spelled_out};

#[test]
fn depth_slices_follow_captured_values() {
    check(LOOP, "getAllDefinitions(N(scf.for), 9)", "2 3*");
}

#[test]
fn depth_is_the_shortest_distance() {
    check(DIAMOND, "getAllDefinitions(N(arith.subi), 2)", "1 2 3 4 5*");
    check(&DIAMOND.replace("%long, %short", "%short, %long"), "getAllDefinitions(N(arith.subi), 2)", "1 4 2 3 5*");
}

#[test]
fn a_nested_slice_tests_its_root() {
    check(DIAMOND, "allOf(N(math.absi), getAllDefinitions(N(math.absi), 1))", "1 4*");
    check(DIAMOND, "getAllUsers(getAllDefinitions(N(math.absi), 1), 1)", "4* 5");
    let stop = "getAllDefinitions(N(math.cttz), 1)";
    check(DIAMOND, &format!("getDefinitionsByPredicate(N(arith.subi), {stop}, true, false, false)"), "1 4 5*");
}

#[test]
fn an_op_is_found_at_its_own_line() {
    check(
        "%x = arith.constant 1 : i16 loc(\"net.py\":40:2)\n%y = arith.constant 1 : i16 loc(unknown)",
        "isOne()",
        "1* | 2*",
    );
}

#[test]
fn a_long_chain_needs_no_stack() {
    let links = (0..100_000).map(|index| format!("%v{} = my.step %v{index}\n", index + 1));
    let ir = from_text(&format!("%v0 = my.first\n{}my.last %v100000", links.collect::<String>())).unwrap();
    for text in [
        "getAllDefinitions(N(my.last), 200000)",
        "getUsersByPredicate(N(my.first), isZero(), true)",
        "traceForward(N(my.first), 200000)",
    ] {
        let matches = query::parse(&spelled_out(text)).unwrap().run(&ir);
        assert_eq!(matches.groups(&ir).map(|group| group.ops.len()).collect::<Vec<_>>(), [100_002]);
    }
}

#[test]
fn an_op_that_uses_itself_has_no_slice() {
    for slice in ["getAllDefinitions(M, 3)", "getUsersByPredicate(M, isZero(), true)", "traceBack(M, 3)"] {
        check("%x = arith.muli %x, %x : i16", &slice.replace('M', "N(arith.muli)"), "");
    }
}

#[test]
fn errors_name_the_argument_and_show_the_signature() {
    check_error(
        "hasOpName(3)",
        r#"`3` Expected a string in quotes for `name`, found `3`. Did you mean hasOpName("3")? hasOpName(name: String)"#,
    );
    check_error("allOf()", "`allOf()` allOf lacks its argument `matchers`. allOf(matchers: Matcher, ...)");
}

#[test]
fn predicates() {
    let ir = "%a = arith.constant 2.0 : f32 loc(\"dense_1\"(\"net.py\":4:2))
        %b:2 = \"my.split\"(%a) {axis = 1 : i32, map = #map} : (f32) -> (!alias, i8)
        \"my.sink\"(%b#0, %b#1) : (!alias, i8) -> ()
        %c = arith.addf %a, %a : f32
        !alias = tensor<4xf32>
        #map = affine_map<(d0) -> (d0 floordiv 2)>";
    for (text, expected) in [
        ("hasOpName('my')", ""),
        ("hasOpNameLike('^my\\.s')", "2* | 3*"),
        ("hasDialect('arith')", "1* | 4*"),
        ("hasOpAttrName('fastmath')", "4*"),
        ("hasAttr('axis', '^1 ')", "2*"),
        ("hasAttr('map', 'floordiv')", "2*"),
        ("hasResultType('tensor<4x')", "2*"),
        ("hasLocation('net.py:4')", "1*"),
        ("hasLocation('dense_1')", "1*"),
        ("hasNumResults(2)", "2*"),
        ("hasNumOperands(0x2)", "3* | 4*"),
        ("isUnused()", "4*"),
        ("isOpAt(3, 1)", "3*"),
        ("isOpAt(99, 1)", ""),
        ("hasOperand(isConstantOp())", "2* | 4*"),
        ("hasUser(N(my.sink))", "2*"),
        ("allOf(hasDialect('my'), not(hasNumResults(0)))", "2*"),
        ("isInserted()", ""),
    ] {
        check(ir, text, expected);
    }
}

#[test]
fn values_of_constants() {
    let values = [
        "0 : i8",
        "true",
        "dense<[7, 7]> : tensor<2xi8>",
        "dense<[0, 1]> : tensor<2xi8>",
        "-0.0 : f32",
        "1.0e-60 : f32",
        "1.0000001 : bf16",
        "0xFF800000 : f32",
        "1.0e60 : f32",
        "0x7FC00000 : f32",
    ];
    let ir: String =
        values.iter().enumerate().map(|(index, value)| format!("%{index} = arith.constant {value}\n")).collect();
    for (text, expected) in [
        ("isZero()", "1*"),
        ("isOne()", "2*"),
        ("isNonZero()", "2* | 3*"),
        ("isZeroFloat()", "5* | 6*"),
        ("isNegZeroFloat()", "5*"),
        ("isPosZeroFloat()", "6*"),
        ("isOneFloat()", "7*"),
        ("isNegInfFloat()", "8*"),
        ("isPosInfFloat()", "9*"),
    ] {
        check(&ir, text, expected);
    }
}

#[test]
fn attributes_that_the_syntax_hides() {
    let ir = "acc.routine @a func(@f) bind(@g)
        %x, %y = \"my.buffers\"() : () -> (memref<2xf32>, memref<f32>)
        linalg.dot ins(%x, %x : memref<2xf32>, memref<2xf32>) outs(%y : memref<f32>)";
    check(ir, "hasOpAttrName('bindStrName')", "1*");
    check(ir, "hasOpAttrName('linalg.memoized_indexing_maps')", "3*");
}

#[test]
fn nesting() {
    check(LOOP, "hasParent(N(scf.for))", "4* | 3*");
    check(LOOP, "allOf(hasAncestor(N(func.func)), hasNumResults(1))", "2* | 4*");
    check(LOOP, "contains(N(arith.muli))", "3* | 1* | 1*");
    check(LOOP, "allOf(inFunction('@again'), hasNumResults(1))", "2* | 4*");
    check(LOOP, "inFunction('other')", "");
}

#[test]
fn slices() {
    check(DIAMOND, "getAllDefinitions(N(arith.subi), 0)", "");
    check(DIAMOND, "getDefinitions(N(arith.subi), 1, false, false, false)", "3 4");
    check(LOOP, "getDefinitions(N(arith.muli), 1, true, false, false)", "2 3 4*");
    check(LOOP, "getDefinitions(N(arith.muli), 1, true, true, false)", "2 4*");
    check(LOOP, "getDefinitions(N(scf.for), 1, true, false, true)", "");
    check(DIAMOND, "getAllUsers(isConstantOp(), 1)", "1* 4 2");
    check(DIAMOND, "getUsersByPredicate(isConstantOp(), N(math.cttz), true)", "1* 2 4 5");
    check(DIAMOND, "anyOf(getAllDefinitions(hasDialect('math'), 1), N(math.absi))", "1 2* | 2 3* | 4*");
}

#[test]
fn paths_between() {
    check(DIAMOND, "getPathsBetween(isConstantOp(), N(math.cttz))", "1* 2 3");
    check(DIAMOND, "getPathsBetween(isConstantOp(), N(arith.subi))", "1* 4 2 3 5");
    check(DIAMOND, "getPathsBetween(N(math.absi), N(math.cttz))", "");
    check(DIAMOND, "getPathsBetween(N(math.absi), N(math.absi))", "");
}

#[test]
fn filter_keeps_part_of_each_group() {
    check(DIAMOND, "filter(getAllDefinitions(N(arith.subi), 2), isConstantOp())", "1");
    check(DIAMOND, "filter(getAllDefinitions(N(arith.subi), 1), isConstantOp())", "");
    check(
        DIAMOND,
        "filter(filter(getAllDefinitions(N(arith.subi), 9), hasDialect('math')), hasOperand(isOne()))",
        "2 4",
    );
    check(DIAMOND, "filter(getDefinitions(N(math.absi), 1, false, false, false), N(math.absi))", "");
    check(DIAMOND, "filter(hasDialect('math'), N(math.absi))", "4*");
}

#[test]
fn a_root_on_a_cycle_is_no_member_of_its_own_group() {
    check(
        "%a = \"my.a\"(%b) : (i1) -> i1\n%b = \"my.b\"(%a) : (i1) -> i1",
        "getDefinitions(N(my.a), 9, false, false, false)",
        "2",
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    /// `groups` checks the members. Here, a filter must also do no more than thin out each group.
    #[test]
    fn members_and_filters_agree_with_groups(ops in prop::collection::vec((0..3, 0..12_usize, 0..12_usize), 1..12), depth in 0..5) {
        let line = |(index, (kind, a, b)): (usize, &(i32, usize, usize))| {
            format!("%{index} = \"my.k{kind}\"(%{}, %{}) : (i1, i1) -> i1\n", a % ops.len(), b % ops.len())
        };
        let ir = from_text(&ops.iter().enumerate().map(line).collect::<String>()).unwrap();
        for slice in [
            format!("getDefinitions(N(my.k0), {depth}, false, false, false)"),
            format!("getAllUsers(N(my.k0), {depth})"),
            format!("traceBack(N(my.k0), {depth})"),
            "getUsersByPredicate(N(my.k0), N(my.k1), false)".into(),
            "getPathsBetween(N(my.k0), N(my.k1))".into(),
        ] {
            let run = |text: &str| groups(&ir, &query::parse(&spelled_out(text)).unwrap());
            let mut expected: Vec<_> = run(&slice).into_iter().map(|group| (group.root, group.ops)).collect();
            prop_assert!(expected.iter().all(|(root, ops)| ops.iter().any(|op| op != root)));
            expected.iter_mut().for_each(|(_, ops)| ops.retain(|&op| ir.op(op).name() != "my.k2"));
            expected.retain(|(_, ops)| !ops.is_empty());
            let filtered = run(&format!("filter({slice}, not(N(my.k2)))"));
            prop_assert_eq!(filtered.into_iter().map(|group| (group.root, group.ops)).collect::<Vec<_>>(), expected);
        }
    }
}

/// `expected` is the text at fault, the message and the signature.
#[track_caller]
fn check_error(text: &str, expected: &str) {
    let error = query::parse(text).err().expect("the query is wrong");
    let actual = format!("`{}` {error} {}", &text[error.range.clone()], error.signature.as_deref().unwrap_or_default());
    assert_eq!(actual.trim_end(), expected);
}

#[test]
fn errors() {
    check_error("", "`` Expected a matcher, found the end of the query.");
    check_error("qqq()", "`qqq` Matcher not found: qqq");
    check_error("isZer()", "`isZer` Matcher not found: isZer. Did you mean isZero()? isZero()");
    check_error("isZero", "`` Expected `(`, found the end of the query. Did you mean isZero()? isZero()");
    check_error("isZero(1)", "`1` isZero takes 0 arguments. isZero()");
    check_error("isZero() é", "`é` Expected the end of the query, found `é`.");
    check_error(
        "hasDialect('a)",
        "`'a)` This string is not closed. Did you mean hasDialect('a')? hasDialect(dialect: String)",
    );
    check_error("traceBack(isOne(), -1)", "`-1` `depth` cannot be negative. traceBack(root: Matcher, depth: Integer)");
    check_error("hasNumResults(08)", "`08` `08` is not an integer from 0 to 4294967295. hasNumResults(count: Integer)");
    check_error("not(true)", "`true` Expected a matcher for `matcher`, found `true`. not(matcher: Matcher)");
    check_error("isOne().cut('f')", "`cut` Expected `extract(\"name\")`, found `cut`.");
    check_error("isOne().extract()", "`)` Expected the function's name in quotes, found `)`.");
    check_error(&"not(".repeat(10_000), "`not` Matchers are nested deeper than the limit of 100.");
    assert!(
        query::parse("hasLocation('(')").err().unwrap().message.starts_with("`pattern` is not a regular expression")
    );
}

#[test]
fn grammar() {
    check(DIAMOND, " isOne ( ) # a comment", "1*");
    check(DIAMOND, "anyOf(\nisOne(),\nisZero()\n)\nignored", "1*");
    let name = |text| query::parse(text).unwrap().extract;
    assert_eq!(name("isOne().extract('f')").as_deref(), Some("f"));
    assert_eq!((name("isOne().extract('')"), name("not(isOne().extract('f'))")), (None, None));
}

#[test]
fn searches() {
    let ir = "%1 = my.Load @table : !t loc(\"jit(step)\"(\"net.py\":9:1))
        %10 = my.scale %1 {mode = \"fast\"} : f32
        my.store %10
        !t = tensor<8xbf16>";
    let ir = from_text(ir).unwrap();
    for (text, expected) in [
        ("load", &[1][..]),
        ("my. FAST", &[2]),
        ("%1", &[1, 2]),
        ("@table", &[1]),
        ("bf16", &[1]),
        ("jit(step)", &[1]),
        ("net.py:9:1", &[1]),
        ("3:1", &[3]),
        ("a/b.mlir:2:15: error: 'my.scale' op is wrong (very)", &[2]),
        ("loc(\"b.mlir\":2:15): error", &[2]),
        ("m hasNumResults(0)\n", &[3, 1]),
        ("hasText(\"2:1\")", &[]),
    ] {
        let found = groups(&ir, &query::parse_search(text).unwrap());
        assert_eq!(found.iter().map(|group| ir.op(group.root).position().line).collect::<Vec<_>>(), expected, "{text}");
    }
    assert!(query::parse_search("hasOpNam(\"a\")").is_err());
}

#[test]
fn matchers_have_distinct_names() {
    let names: BTreeSet<_> = query::matchers().iter().map(|matcher| matcher.name).collect();
    assert_eq!(names.len(), query::matchers().len());
}

#[test]
fn reference_page() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/matchers.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, query::reference_page()).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == query::reference_page(), "run `make docs`");
}

#[test]
fn locations_and_attributes_are_searched_to_their_end() {
    let frames: String = (0..300).map(|i| format!("#l{} = loc(callsite(\"f\":1:1 at #l{i}))\n", i + 1)).collect();
    let parts = "\"f\":1:1, ".repeat(300);
    let ir = format!(
        "%a = my.deep loc(#l300)\n%b = my.wide loc(fused[{parts}\"needle.py\":1:1])\nmy.none\n#l0 = loc(\"needle.py\":1:1)\n{frames}"
    );
    check(&ir, "hasLocation(\"needle\")", "1* | 2*");
    let chain: String = (0..300).map(|i| format!("#a{} = [#a{i}]\n", i + 1)).collect();
    let ir = format!("#a0 = \"needle\"\n{chain}%a = my.op {{x = #a300}}");
    check(&ir, "hasAttr(\"x\", \"needle\")", "302*");
    check(&ir, "hasText(\"needle\")", "302*");
}

#[test]
fn a_place_names_the_op_around_it() {
    let ir = from_text("my.wrap { %a = my.inner } {k = 1}").unwrap();
    let at = |column| {
        let found = mlirscope_core::analysis::query::parse(&format!("isOpAt(1, {column})")).unwrap().run(&ir).members();
        found.iter().map(|op| ir.op(op).name()).collect::<String>()
    };
    assert_eq!([at(1), at(5), at(11), at(14)], ["my.wrap", "my.wrap", "my.inner", "my.inner"]);
}
