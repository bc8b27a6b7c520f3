//! The bar understands what people type.

mod session_support;

use mlirscope_core::analysis::query::{self, Command, pasted_search};
use mlirscope_core::ir::Ir;
use mlirscope_core::parse::from_text;
use session_support::{Page, open_all};

/// The lines of the matches, and any advice.
fn search(ir: &Ir, text: &str) -> (Vec<u32>, String) {
    let (matches, advice) = query::parse_search(text).unwrap().run_with_advice(ir, None);
    (
        matches.roots().iter().map(|id| ir.op(id).position().line).collect(),
        advice.map(|it| it.to_string()).unwrap_or_default(),
    )
}

const LOCATED: &str = r#"func.func @f(%x: f32) {
  %a = my.add %x loc("net/add"("src/model.py":7:3))
  %b = my.mul %a loc(callsite("lib.py":1:2 at "src/model.py":7:3))
  func.call @g(%b) : (f32) -> () loc("mem.mlir":2:8)
  my.store %b loc("mem.mlir":2:8)
  my.store %a loc("a/b")
  my.range %a loc("model.py":70:31 to :40)
}"#;

#[test]
fn an_error_line_selects_its_op() {
    for (error, line, has_note) in [
        ("mem.mlir:2:8: error: 'func.call' op 'g' does not reference a valid function", 4, false),
        ("/tmp/mem.mlir:2:8: error: failed to legalize operation 'my.store' that was marked illegal", 5, false),
        ("model (1).mlir:2:8: error: 'my.add' op is wrong", 2, false),
        ("/home/me/model (1).mlir:3:8: error: something", 3, false),
        ("<stdin>:3:8: note: see current operation: %1 = \"my.mul\"(%0) : (f32) -> f32", 3, false),
        ("copy.mlir:3:8: error: 'my.mul' op is wrong", 3, false),
        ("copy.mlir:3:8: error: no good", 3, true),
        ("model.py:7:3: error: shapes differ", 2, false),
        ("/home/me/src/model.py:7:3: error: 'my.mul' op is wrong", 3, false),
        ("model.py:70: error: odd", 7, false),
        ("model.py:70:0: error: odd", 7, false),
        ("  File \"/home/me/model.py\", line 70, in forward", 7, false),
        ("model.py:70:31: warning: odd", 7, false),
        ("loc(\"a/b\"): error: no good", 6, false),
        ("loc(callsite(\"lib.py\":1:2 at \"src/model.py\":7:3)): error: no good", 3, false),
        ("error: \"net/add\"(\"src/model.py\":7:3): 'my.add' op is wrong", 2, false),
        ("<unknown>:0: error: loc(\"a/b\"): 'my.store' op is wrong", 6, false),
        ("model (1).mlir:3:8: error: 'llvm.fmul' op is wrong", 3, true),
        ("model.py:7:3: error: 'llvm.fadd' op is wrong", 2, true),
        ("other.mlir:2:8: error: 'my.range' op is wrong", 7, true),
        ("<unknown>:0: error: 'my.range' op is wrong", 7, true),
        ("other.mlir:2:8: error: 'llvm.fadd' op is wrong", 0, true),
        ("model.py:7:30: error: no good", 0, true),
        ("loc(\"a\"): error: no good", 0, true),
    ] {
        let mut page = Page::new(open_all(&[("model (1).mlir", LOCATED)]));
        let shown = page.run(error);
        let count = shown.matches.expect(error).roots;
        assert_eq!(
            (shown.selected_line, count, shown.advice.is_some()),
            (line, line.min(1) as usize, has_note),
            "{error}"
        );
    }
}

#[test]
fn of_several_ops_that_have_only_the_name_none_is_selected() {
    let mut page = Page::new(open_all(&[("a.mlir", LOCATED)]));
    let shown = page.run("other.mlir:9:9: error: 'my.store' op is wrong");
    assert_eq!((shown.matches.unwrap().roots, shown.selected_line), (2, 0));
}

#[test]
fn a_shape_matches_as_it_is_drawn_and_as_a_whole() {
    let ir = from_text(
        "%a = my.a : tensor<4x32xf32>
        %b = my.b : tensor<64x32xf32>
        %c = my.c : memref<2x4x32xi8>
        %d = my.d : tensor<4x32x?xf32>
        %e = my.e : !torch.vtensor<[4,32],bf16>
        %f = my.f : !alias
        %g = my.conv : tensor<8x3x3x320xf32>
        !alias = vector<4x32xindex>",
    )
    .unwrap();
    for (text, lines) in [
        ("4x32", &[1, 5, 6][..]),
        ("4×32", &[1, 5, 6]),
        ("4×32 bf16", &[5]),
        ("4x32xf32", &[1]),
        ("4×32×?", &[4]),
        ("hasText(\"4x32\")", &[1, 3, 4, 5, 6]),
        ("hasShape(\"2×4×32\")", &[3]),
        ("3x32", &[]),
        ("hasShape(\"4x32xf3\")", &[]),
    ] {
        assert_eq!(search(&ir, text), (lines.to_vec(), String::new()), "{text}");
    }
    let (lines, advice) = search(&ir, "conv 3x3");
    assert!(lines == [7] && advice.contains("within a larger one"));
}

#[test]
fn text_that_is_nearly_a_query_gets_the_query() {
    let ir = from_text("%a = linalg.fill\n%b = arith.addf %a, %a {fastmath = 1} : f32").unwrap();
    for (text, meant) in [
        ("isConstantOp", "isConstantOp()"),
        ("is_constant", "isConstantOp()"),
        ("has_op_name(\"x\")", "hasOpName(\"x\")"),
        ("!isUnused()", "not(isUnused())"),
        ("hasOpName(arith.addf)", "hasOpName(\"arith.addf\")"),
        ("hasOpName(“a.b”)", "hasOpName(\"a.b\")"),
        ("not(hasOpName(\"a.b", "not(hasOpName(\"a.b\"))"),
        ("isOne() || isZero() && !isUnused", "anyOf(isOne(), allOf(isZero(), not(isUnused())))"),
        ("getAllDefinitions(\"a.b\", 2)", "getAllDefinitions(hasOpName(\"a.b\"), 2)"),
        ("hasOpNam(\"a\").extract(\"f\")", "hasOpName(\"a\").extract(\"f\")"),
        ("hasOpName(\"fill\")", "hasOpName(\"linalg.fill\")"),
        ("hasUser(hasOpName('arith.add'))", "hasUser(hasOpName(\"arith.addf\"))"),
        ("hasDialect(\"Arith\")", "hasDialect(\"arith\")"),
        ("hasOpAttrName(\"fast_math\")", "hasOpAttrName(\"fastmath\")"),
        ("arith.adddf", "hasOpName(\"arith.addf\")"),
        ("hasOpName \"a.b\"", "hasOpName(\"a.b\")"),
        ("hasOpName(\"arith.*\")", "hasOpNameLike(\"arith.*\")"),
        (
            "anyOf(hasOpName(\"addf\"), hasOpName(\"fill\"))",
            "anyOf(hasOpName(\"arith.addf\"), hasOpName(\"linalg.fill\"))",
        ),
        ("hasLocation(\"layer\")", "hasText(\"layer\")"),
    ] {
        let instead =
            query::parse_search(text).map_or_else(|error| error.instead, |it| it.run_with_advice(&ir, None).1?.instead);
        assert_eq!(instead.as_deref(), Some(meant), "{text}");
    }
    for text in ["island", "conv relu", "hasOpName(\"zzz.qq\")", "hasUser(hasOpName(\"linalg.fill\"))", "!"] {
        assert_eq!(search(&ir, text), (Vec::new(), String::new()), "{text}");
    }
    for (line, meant) in
        [("isUnused()", "m isUnused()"), ("!isUnused", "m not(isUnused())"), ("m isUnused", "isUnused()")]
    {
        assert_eq!(Command::parse(line).err().unwrap().instead.as_deref(), Some(meant));
    }
    assert!(query::parse_search(&format!("m {}", "!(".repeat(100_000))).is_err());
}

#[test]
fn completion_works_in_mid_word_and_closes_brackets() {
    let ir =
        from_text("func.func @again() {\n%a = arith.constant 1\n%b = arith.muli %a, %a\ncall @again() : () -> ()\n}")
            .unwrap();
    // `|` is the cursor.
    for (typed, expected) in [
        ("isPosI|", "isPosInfFloat()|"),
        ("not(hasDial|", "not(hasDialect(\"|\"))"),
        ("paths|", "getPathsBetween(|)"),
        ("hasOpName(\"arith.|", "hasOpName(\"arith.constant\")| hasOpName(\"arith.muli\")|"),
        ("hasOpName('mul|", "hasOpName('arith.muli')|"),
        ("not(hasOpName(\"mu|xx\"))", "not(hasOpName(\"arith.muli\")|)"),
        ("allOf(hasDia|lekt(\"x\"), isOne())", "allOf(hasDialect|(\"x\"), isOne())"),
        ("traceBack(isPosI|, 3)", "traceBack(isPosInfFloat()|, 3)"),
        ("hasAttr(\"call|\")", "hasAttr(\"callee\", |)"),
        ("inFunction(|", "inFunction(\"again\")|"),
        ("muli|", "hasOpName(\"arith.muli\")|"),
        ("arith.co|nst", "hasOpName(\"arith.constant\")|"),
        ("getUsersByPredicate(isOne(), isOne(), f|", "getUsersByPredicate(isOne(), isOne(), false)|"),
        ("isOne().|", "isOne().extract(\"|\")"),
        ("hasNumResults(|", ""),
        ("isOne()|", ""),
    ] {
        let text = typed.replace('|', "");
        let completion = query::complete(&text, typed.find('|').unwrap(), 0, &ir);
        let results = (0..)
            .map_while(|index| completion.apply(&text, index))
            .map(|(done, at)| [&done[..at], &done[at..]].join("|"));
        assert_eq!(results.collect::<Vec<_>>().join(" "), expected);
    }
    let signature = query::complete("traceBack(isOne(), ", 19, 0, &ir).signature;
    assert_eq!(signature.as_deref(), Some("traceBack(root: Matcher, depth: Integer)"));
    let many = from_text(&(0..300).map(|i| format!("%v{i} = my.op{i}\n")).collect::<String>()).unwrap();
    assert_eq!(query::complete("my.", 3, 0, &many).count, 300);
}

#[test]
fn pasted_text_is_a_search_unless_it_may_be_ir() {
    let error = "a.mlir:2:8: error: 'a.b' op wants {x = 1}";
    for (text, search) in [
        (" arith.addf\n", Some("arith.addf")),
        ("%12", Some("%12")),
        ("hasAttr(\"x\", \"a = b\")", Some("hasAttr(\"x\", \"a = b\")")),
        (&format!("{error}\n  %0 = a.b\n       ^"), Some(error)),
        (&format!("{error}\n{}", "a.mlir:1:1: note: called from\n  %1 = call @f()\n  ^\n".repeat(5)), Some(error)),
        (&format!("{error}\nmodule {{\n  %0 = a.b\n}}"), None),
        ("%0 = a.b : f32", None),
        ("module {}", None),
        ("my.a\nmy.b", None),
        (&format!("{error}\n// -----// IR Dump After P Failed //----- //\nmodule {{}}"), None),
    ] {
        assert_eq!(pasted_search(text), search);
    }
}
