//! Rules that a user brings.

#[expect(dead_code, reason = "these tests bring their own parser")]
mod reading_support;

use mlirscope_core::analysis::census::census;
use mlirscope_core::analysis::query;
use mlirscope_core::dialects::{Registry, RuleFile};
use mlirscope_core::parse::Parser;
use mlirscope_core::session::link::{self, Link};
use mlirscope_core::session::{File, Program, Stage};
use proptest::prelude::*;
use reading_support::describe;

const RULES: &str = "# A private note.
&grain ; %grain at $speed
mill.grind mill.secret ; readonly in=stone,grain !r=inner(grain) ; &grain
  with %stone : !grain
mill.bell ; !r=!mill.token
mill.pour ; in=from,to writes=to
mill.weigh ; readonly
!mill.bin ; buffer
other.* ; described
";
const TEXT: &str = "mill.day @d(%g: !mill.sack<f32>, %s: i1, %a: !mill.bin, %b: !mill.bin) {
  %f = mill.grind %g at 3 with %s : !mill.sack<f32>
  %t = bell
  mill.pour %a, %b
  %x = mill.weigh %a : i32
  %y = mill.weigh %b : i32
  %z = mill.grind %g
}";

fn parser(rules: &str) -> Result<Parser, String> {
    let files = [RuleFile::new("m.rules".into(), rules.as_bytes())];
    Registry::with_rules(&files).map(Parser::new).map_err(|error| error.to_string())
}

fn open(rules: &str) -> Program {
    Program::open(vec![vec![File { name: "a.mlir".into(), bytes: TEXT.into() }]], parser(rules).unwrap()).unwrap()
}

fn read(rules: &str) -> Stage {
    open(rules).whole().unwrap()
}

#[test]
fn rules_give_names_order_and_types() {
    let described = describe(read(RULES).ir());
    assert_eq!(
        Vec::from_iter(described.lines().skip(1).take(3)),
        [
            "2   %f: f32 = mill.grind(stone=%s, grain=%g) {speed=3}",
            "3   %t: !mill.token = mill.bell",
            "4   mill.pour(from=%a, to=%b)"
        ]
    );
}

#[test]
fn rules_say_what_is_written() {
    let stage = read(RULES);
    let lines = |line: u32| {
        let answer = stage.answer(&query::parse(&format!("traceBack(isOpAt({line}, 8), 1)")).unwrap());
        Vec::from_iter(answer.members.iter().map(|id| stage.ir().op(id).position().line))
    };
    assert_eq!((lines(5), lines(6)), (vec![], vec![4, 6]));
}

#[test]
fn the_census_shows_what_is_left() {
    let stage = read(RULES);
    let gaps = census(stage.ir(), stage.ir().ops()).into_iter().map(|it| format!("{}: {}", it.first.name(), it.gaps()));
    assert_eq!(
        Vec::from_iter(gaps),
        [
            "mill.grind: 1 op fits no pattern (line 7), 1 type not exact",
            "mill.weigh: 2 types not exact",
            "mill.bell: ",
            "mill.day: no rule",
            "mill.pour: "
        ]
    );
}

#[test]
fn rules_as_people_save_them() {
    let indented =
        RULES.replace("&grain ; %grain at $speed\n", "").replace("&grain", "%grain at $speed").replace('\n', "\n    ");
    for saved in [
        format!("\u{feff}{}", RULES.replace('\n', "\r\n")),
        RULES.replace('\n', "\r"),
        RULES.replace(' ', "\t"),
        RULES.replace(" ;", ";"),
        RULES.replace("readonly\n", "readonly # why\n"),
        indented,
    ] {
        assert_eq!(describe(read(&saved).ir()), describe(read(RULES).ir()), "{saved}");
    }
}

#[test]
fn a_link_holds_only_the_rules_that_it_needs() {
    let program = open(RULES);
    let link = Link { origin: program.pack("a.mlir".into(), false).unwrap().0, ..Link::default() };
    let rules = link::unpack_rules(Link::parse(&link.fragment()).unwrap().origin.rules()).unwrap().unwrap().text;
    assert!(!["private", "secret", "other"].iter().any(|word| rules.contains(word)), "{rules}");
    assert_eq!(describe(read(&rules).ir()), describe(read(RULES).ir()));
    assert_eq!(open("other.* ; described").pack("a.mlir".into(), false).unwrap().0.rules(), "");
}

#[test]
fn a_macro_of_the_user_does_not_change_built_in_rules() {
    let ir =
        parser("&functional(A,B) ; never").unwrap().parse_bytes("", "%a = func.call @f() : () -> i8".into()).unwrap();
    assert!(ir.ops().all(|op| !op.is_misfit()));
}

#[test]
fn mistakes_have_a_line_and_a_cause() {
    for (rules, start) in [
        ("a.b", "1: this rule has no `;`"),
        ("\n# note\na.b ; readonly\n  pure", "4: there is no trait `pure`"),
        ("a.b readonly ; ; %x", "1: `readonly` is no name of an op"),
        ("a.b ; %x : !r", "1: there is no trait `%x`; a fact has no blank in it"),
        ("a.b ; ; %x, %y", "1: `%x,` needs a blank"),
        ("a.b ; ; (%x)", "1: `(%x)` is more than one token"),
        ("a.b ; ; (( %x", "1: a `((` is not closed"),
        ("a.b ; in=x ; %y", "1: `y` is no operand"),
        ("a.b ; in=x writes=y", "1: `y` is no operand"),
        ("a.b ; same=x,rr ; %x", "1: `rr` is no operand, result or attribute"),
        ("a.b ; ; %x : !result", "1: `result` is no operand, result or attribute"),
        ("a.b ; ; $x: !r", "1: `$x:` needs a blank"),
        ("a.b ; buffer", "1: `a.b` has a trait of types"),
        ("a.b ; !r=f23", "1: `f23` is no type"),
        ("a.b ; !r=half(x) ; %x", "1: there is no type function `half`"),
        ("a.b ; ; &nope", "1: there is no macro `&nope`"),
        ("&a ; &a\na.b ; ; &a", "2: the macro `&a` calls itself"),
        ("a.b ; described\n@nope ; x", "2: there is no list `nope`"),
        ("; readonly", "1: this rule names no op"),
    ] {
        let error = parser(rules).err().unwrap_or_default();
        assert!(error.starts_with(&format!("m.rules:{start}")), "{rules}: {error}");
    }
}

#[test]
fn rules_that_would_take_too_long_are_refused() {
    let doubling: String = (0..14).map(|level| format!("&m{level} ; &m{0} &m{0} &m{0}\n", level + 1)).collect();
    let names: String = (0..300).map(|index| format!("%x{index} ")).collect();
    for rules in [
        format!("{doubling}&m14 ;\na.b ; ; &m0"),
        format!("a.b ; ; {} x {}", "(( ".repeat(60), ")), ".repeat(60)),
        format!("a.b ; ; {}", "x | ".repeat(1500)),
        format!("a.b ; ; {names}"),
        "a.* ; readonly\n".repeat(1000),
        "a.b ; readonly\n".repeat(200_000),
    ] {
        assert!(parser(&rules).is_err());
    }
}

proptest! {
    #[test]
    fn no_rules_break_reading(words in prop::collection::vec(prop::sample::select(vec![
        "\nmill.grind ;", "\nmill.* ;", "\nmill.day ;", ";", "; ...", "%a", "%a*", "%%a", "!r", "!a*", "$a", "$$a", "++a=1", "~a", "{a}", "at", ":",
        "((", "))", "))*", ")),", "a=((", "|", "...a", "in=a*,b?", "in=a", "out=a,b*", "out=", "same=a,r", "!r=inner(a)", "!r=member(a,a)",
        "!r=array(a,)", "!r=wrap(a,)", "feeds=a", "ends=", "ends=mill.day", "dialect=", "dialect=x", "twins=", "yields=9", "terminator", "function",
        "loop", "forwards", "counted", "constant", "paired", "isolated", "conditional", "call", "&typed(a)", "&function",
    ]), 0..8)) {
        let rules = format!("mill.grind mill.day mill.pour ; {}", words.join(" "));
        if parser(&rules).is_ok() {
            let stage = read(&rules);
            let answer = stage.answer(&query::parse("traceBack(hasOpName(\"mill.grind\"), 3)").unwrap());
            _ = stage.extract(&answer, &Default::default());
            prop_assert!(stage.ir().op_count() >= 2);
        }
    }
}
