//! The user's rules, the census, and the rules that the command writes.

mod support;

use support::Folder;

const IR: &str = "%a = mill.grind 3\n%b = mill.grind 4\nmill.stop\n";
const FOUND: [(&str, &str); 3] =
    [("deep/er/a.mlir", IR), ("deep/mlirscope.rules", "mill.grind ; !r=i8"), ("given.rules", "mill.grind ; !r=f32")];

#[test]
fn rules_are_found_above_the_input_and_given_ones_come_first() {
    let folder = Folder::with(&FOUND);
    assert!(folder.run(&["dump", "deep/er/a.mlir"], "").stdout.contains(r#"["i8"]"#));
    assert!(folder.run(&["dump", "-"], IR).stdout.contains("[null]"));
    for arguments in
        [["dump", "--rules", "given.rules", "deep/er/a.mlir"], ["--rules", "given.rules", "dump", "deep/er/a.mlir"]]
    {
        assert!(folder.run(&arguments, "").stdout.contains(r#"["f32"]"#));
    }
    let ran = folder.run(&["--rules=given.rules", "-c", r#"m hasResultType("f32")"#], IR);
    assert!(ran.stdout.contains("2 matches."), "{}", ran.stdout);
}

#[test]
fn both_sides_of_a_diff_are_read_alike() {
    let folder = Folder::with(&[FOUND[0], FOUND[1], ("b.mlir", IR)]);
    assert_eq!(folder.run(&["diff", "deep/er/a.mlir", "b.mlir"], "").status, 0);
}

#[test]
fn every_subcommand_stops_at_a_mistake() {
    let folder = Folder::with(&[("bad.rules", "# note\nmill.grind ; fast")]);
    for words in [
        "dump",
        "outline",
        "render",
        "census",
        "passes",
        "view --no-open",
        "link --site https://example.com",
        "-c quit",
    ] {
        let arguments = Vec::from_iter(words.split(' ').chain(["in.mlir", "--rules", "bad.rules"]));
        folder.check_failure(&arguments, 1, "bad.rules:2: there is no trait `fast`");
    }
    folder.check_failure(&["diff", "in.mlir", "in.mlir", "--rules", "bad.rules"], 2, "bad.rules:2:");
}

#[test]
fn the_census_lists_what_is_unknown_most_frequent_first() {
    let folder = Folder::with(&[("a.mlir", &format!("{IR}%c = arith.constant 1 : i8"))]);
    let listed = "        2  mill.grind  no rule, 2 types not exact\n        1  mill.stop   no rule\nExact types: 1 of 3 results.\n";
    folder.check(&["census", "a.mlir", "--unknown"], "", 0, listed);
}

#[test]
fn rules_from_records() {
    let records = r#"{"!instanceof": {"Op": ["Mill_GrindOp"]}, "Mill": {"name": "mill"}, "Any": {"!name": "Any"},
        "Index": {"builderCall": "$_builder.getIndexType()"},
        "Mill_GrindOp": {"!name": "Mill_GrindOp", "opDialect": {"def": "Mill"}, "opName": "grind",
            "arguments": {"args": [[{"def": "Any"}, "stone"], [{"def": "Any"}, "grain"]]},
            "results": {"args": [[{"def": "Index"}, "cups"]]},
            "assemblyFormat": "$grain `with` $stone attr-dict `:` type($grain)"}}"#;
    let folder = Folder::with(&[("mill.json", records), ("odd.json", &records.replace("attr-dict", "novel($stone)"))]);
    let facts = "mill.grind ; described in=stone,grain out=r !r=index";
    assert!(
        folder.run(&["rules", "mill.json"], "").stdout.ends_with(&format!("\n{facts} ; %grain with %stone : !grain\n"))
    );
    let odd = folder.run(&["rules", "odd.json"], "");
    assert!(odd.stdout.ends_with(&format!("\n{facts}\n")) && odd.stderr.contains("mill.grind gets no pattern"));
    folder.check_failure(&["rules", "in.mlir"], 1, "in.mlir: this is not the output of `llvm-tblgen --dump-json`");
}
