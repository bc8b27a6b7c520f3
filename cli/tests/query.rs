//! The command as a stand-in for `mlir-query`.

mod support;

use std::io::Read;
use std::process::Stdio;

use support::{Folder, INPUT};

const ONE: &str = "
Match #1:

in.mlir:2:10: note: \"root\" binds here
  %one = arith.constant 1 : i8
         ^
1 match.

";
const NONE: &str = "\n0 matches.\n\n";

/// The expected text is what `mlir-query` 22 prints.
#[test]
fn output_is_that_of_mlir_query() {
    let folder = Folder::with(&[]);
    folder.check(&["in.mlir", "-c", "m isOne()", "-c", "match isZero()"], "", 0, &format!("{ONE}{NONE}"));
    let slices = "
Match #1:

in.mlir:2:10:\x20
  %one = arith.constant 1 : i8
         ^
in.mlir:3:9: note: \"root\" binds here
        %sum = arith.addi %x, %one : i8
               ^
Match #2:

in.mlir:3:9:\x20
        %sum = arith.addi %x, %one : i8
               ^
in.mlir:4:10: note: \"root\" binds here
  %abs = math.absi %sum : i8 // größer
2 matches.

";
    let query = "m getAllDefinitions(anyOf(hasOpName(\"arith.addi\"), hasOpName(\"math.absi\")), 1)";
    folder.check(&["in.mlir", "-c", query], "", 0, slices);
}

#[test]
fn flags_take_one_dash_or_two() {
    let folder = Folder::with(&[]);
    for flags in [
        &["-allow-unregistered-dialect", "-no-implicit-module", "-c=m isOne()"][..],
        &["--allow-unregistered-dialect=true", "--no-implicit-module=false", "--c", "m isOne()"],
        &["--c=m isOne()", "-c", "# a comment", "-c", ""],
    ] {
        folder.check(&[flags, &["in.mlir"]].concat(), "", 0, ONE);
    }
    assert!(folder.run(&["-help"], "").stdout.contains("Usage:"));
}

#[test]
fn the_first_failure_ends_the_run_but_quit_does_not() {
    let folder = Folder::with(&[]);
    folder.check(&["in.mlir", "-c", "quit", "-c", "m isOne()"], "", 0, ONE);
    folder.check(&["in.mlir", "-c", "bad", "-c", "m isOne()"], "", 1, "unknown command: bad\n");
    folder.check(&["in.mlir", "-c", "help me"], "", 1, "unexpected extra input: ' me'\n");
    folder.check(&["in.mlir", "-c", "m  isOne(1)"], "", 1, "1:7: isOne takes 0 arguments.\n  isOne()\n");
}

#[test]
fn standard_input_gives_the_ir_or_the_commands() {
    let folder = Folder::with(&[]);
    folder.check(&["-c", "m isOne()"], INPUT, 0, &ONE.replace("in.mlir", "<stdin>"));
    folder.check(&["-", "-c", "m isOne()"], "", 0, NONE);
    folder.check(&["in.mlir"], "bad\r\nm isOne()\nq\nm isOne()\n", 0, &format!("unknown command: bad\n{ONE}\n"));
}

#[test]
fn trouble_with_the_input_goes_to_standard_error() {
    let folder = Folder::with(&[
        ("page.html", "<html>\n"),
        ("two.mlir", "%a = my.a\n%b = my.b\n"),
        ("cut.mlir", &INPUT[..INPUT.find(", %one").unwrap()]),
    ]);
    folder.check_failure(&["gone.mlir"], 1, "cannot open input file 'gone.mlir': No such file or directory\n");
    folder.check_failure(&["page.html"], 1, "not MLIR");
    folder.check_failure(&["in.mlir", "--what"], 1, "--what");
    folder.check_failure(&["two.mlir", "--no-implicit-module"], 1, "single top-level operation, found: 2");
    let damaged = folder.run(&["cut.mlir", "-c", "m isOne()"], "");
    assert_eq!((damaged.status, damaged.stdout), (0, ONE.replace("in.mlir", "cut.mlir")));
    assert!(damaged.stderr.starts_with("warning: cut.mlir:"));
}

#[test]
fn help_lists_the_matchers() {
    let help = Folder::with(&[]).run(&["in.mlir", "-c", "help"], "").stdout;
    assert!(help.starts_with("Available commands:\n\n") && help.contains("hasNumResults(count: Integer)"));
}

#[test]
fn extraction_and_its_options() {
    let weights = "%w = arith.constant dense_resource<w> : tensor<i8>\n%a = math.absi %w : tensor<i8>\n%b = math.cttz %a : tensor<i8>";
    let folder = Folder::with(&[("w.mlir", weights), ("cycle.mlir", "%a = arith.addi %a, %a : i8")]);
    folder.check_failure(&["in.mlir", "-c", "m isZero().extract(\"f\")"], 1, "nothing to extract");
    let all = "m hasNumResults(1).extract(\"f\")";
    let expected = "
// Left out, as they hold weights: line 1.
func.func @f(%w: tensor<i8>) -> tensor<i8> {
  %a = math.absi %w : tensor<i8>
  %b = math.cttz %a : tensor<i8>
  return %b : tensor<i8>
}

";
    folder.check(&["w.mlir", "--no-weights", "--unused-results", "-c", all], "", 0, expected);
    folder.check_failure(&["cycle.mlir", "-c", all], 1, "cannot extract `arith.addi` at 1:6");
    assert!(folder.run(&["cycle.mlir", "--json", "-c", all], "").stdout.starts_with("{\"error\":\"cannot extract"));
}

#[test]
fn a_near_miss_gets_the_query_that_was_meant() {
    let folder = Folder::with(&[]);
    let run = |command: &str| folder.command(&["in.mlir", "-c", command]).output().unwrap();
    let unknown_name = run("m hasOpName(\"absi\")");
    assert!(unknown_name.status.success() && unknown_name.stdout.ends_with(b"0 matches.\n\n"));
    assert!(String::from_utf8_lossy(&unknown_name.stderr).contains("Did you mean hasOpName(\"math.absi\")?"));
    assert!(String::from_utf8_lossy(&run("m !isUnused").stdout).contains("Did you mean not(isUnused())?"));
}

#[test]
fn json_has_a_line_for_each_answer() {
    let expected = r#"{"matches":[{"ops":[{"column":10,"line":2,"name":"arith.constant"}],"root":{"column":10,"line":2,"name":"arith.constant"}}],"count":1}
{"column":1,"error":"Matcher not found: qqq","line":1,"signature":null}
{"text":"func.func @f() -> i8 {\n  %one = arith.constant 1 : i8\n  return %one : i8\n}\n","notes":[],"function":"@f"}
"#;
    Folder::with(&[]).check(&["in.mlir", "--json"], "m isOne()\nm qqq()\nm isOne().extract('f')\n", 0, expected);
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let ran = Folder::with(&[]).run(&["-c", "m hasDialect('my')"], "my.op {a = \"\x07\x08\"}");
    assert!(ran.stdout.contains("1 match.") && !ran.stdout.contains(['\x07', '\x08']));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let many = "\"my.op\"() : () -> ()\n".repeat(20_000);
    let folder = Folder::with(&[("many.mlir", &many)]);
    for arguments in
        [&["many.mlir", "-c", "m hasDialect('my')"][..], &["dump", "many.mlir"], &["diff", "in.mlir", "many.mlir"]]
    {
        let mut child = folder.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let output = child.wait_with_output().unwrap();
        // The files differ, however little of the answer is read.
        let status = i32::from(arguments[0] == "diff");
        assert_eq!((output.status.code(), &*output.stderr), (Some(status), &b""[..]), "{arguments:?}");
    }
}
