//! `passes`, `diff`, `link`, `outline`, `render` and `completions`.

mod support;

use mlirscope_core::session::link::{self, Link, Origin};
use support::{Folder, INPUT};

fn dump(header: &str, ir: &str) -> String {
    format!("// -----// IR Dump {header} //----- //\n{ir}\n")
}

fn log() -> String {
    let changed = INPUT.replace("math.absi", "math.cttz");
    dump("Before Swap (swap)", INPUT)
        + &dump("After Swap (swap)", &changed)
        + &dump("After Check Failed (check)", &changed)
}

#[test]
fn passes_lists_each_dump() {
    let folder = Folder::with(&[("log", &log())]);
    let table = " dump     line     ops inserted  erased modified  pass
    1        1       5        ?       ?        ?  before Swap  func.func @main  (no earlier state)
    2        9       5        1       1        1  Swap  func.func @main
    3       17       5        0       0        0  Check FAILED  func.func @main
";
    folder.check(&["passes", "log"], "", 0, table);
    folder.check(&["passes", "-"], &log(), 0, table);
    let second = r#"{"pass":"Swap","argument":"swap","line":9,"is_before":false,"failed":false,"scope":"func.func @main","ops":5,"inserted":1,"erased":1,"modified":1,"problems":0,"is_first":false,"unknown":0}"#;
    assert_eq!(folder.run(&["passes", "--json", "log"], "").stdout.lines().nth(1), Some(second));
    folder.check_failure(&["passes", "gone"], 1, "cannot open input file 'gone'");
}

#[test]
fn passes_reads_a_folder_in_the_order_of_its_passes() {
    let module = format!("module {{\n{INPUT}}}");
    let folder = Folder::with(&[
        ("tree/builtin_module_no-symbol-name/2_a.mlir", &dump("After A (a)", &module)),
        ("tree/builtin_module_no-symbol-name/func_func_main/2_0_b.mlir", &dump("After B (b)", INPUT)),
        ("tree/builtin_module_no-symbol-name/3_c.mlir", &dump("After C (c)", &module)),
        ("tree/builtin_module_no-symbol-name/10_d.mlir", &dump("After D (d)", &module)),
    ]);
    let table = folder.run(&["passes", "tree"], "").stdout;
    assert_eq!(table.lines().skip(1).filter_map(|line| line.split_whitespace().nth(6)).collect::<String>(), "ABCD");
    std::fs::create_dir(folder.0.path().join("empty")).unwrap();
    folder.check_failure(&["passes", "empty"], 1, "holds no files");
}

#[test]
fn queries_run_on_one_dump_or_on_all() {
    let folder = Folder::with(&[("log", &log())]);
    let last_line = |arguments: &[&str]| folder.run(arguments, "").stdout.trim_end().lines().last().unwrap().to_owned();
    assert_eq!(last_line(&["log", "-c", "m isOne()"]), "3 matches.");
    assert_eq!(last_line(&["log", "--dump", "2", "-c", "m isOne()"]), "1 match.");
    assert_eq!(last_line(&["log", "--dump", "3", "-c", "m isModified()"]), "0 matches.");
    let inserted = folder.run(&["log", "-c", "m isInserted().extract('f')"], "").stdout;
    assert!(
        inserted.starts_with("\nfunc.func @f(%sum: i8) -> i8 {\n  %abs = math.cttz") && !inserted.contains("-----")
    );
    folder.check_failure(&["log", "--dump", "4"], 1, "there is no dump 4: log has 3");
}

#[test]
fn diff_tells_by_its_status() {
    let changed = INPUT.replace("constant 1", "constant 2").replace("  return", "  my.log %abs\n  return");
    let folder = Folder::with(&[("renamed.mlir", &INPUT.replace("%sum", "%0")), ("new.mlir", &changed)]);
    folder.check(&["diff", "in.mlir", "renamed.mlir"], "", 0, "0 inserted, 0 erased, 0 modified.\n");
    let text = "+ new.mlir:5: my.log %abs
~ new.mlir:2: %one = arith.constant 2 : i8
    value: 1 : i8 → 2 : i8
1 inserted, 0 erased, 1 modified.
";
    folder.check(&["diff", "in.mlir", "new.mlir"], "", 1, text);
    let json = r#"{"erased":[{"column":3,"line":5,"name":"my.log"}],"inserted":[],"modified":[{"column":10,"line":2,"name":"arith.constant"}],"unread_lines_differ":false}"#;
    folder.check(&["diff", "--json", "new.mlir", "in.mlir"], "", 1, &format!("{json}\n"));
    folder.check_failure(&["diff", "in.mlir", "gone"], 2, "cannot open");
    folder.check_failure(&["diff", "in.mlir"], 2, "Usage");
}

#[test]
fn link_packs_the_file_and_the_query() {
    let weights = "%w = arith.constant dense<[1, 2, 3, 4, 5, 6, 7, 8, 9]> : tensor<9xi8>";
    let folder = Folder::with(&[("private/w.mlir", weights)]);
    let unpacked = |flags: &[&str]| {
        let arguments =
            [&["link", "private/w.mlir", "--site", "https://site.example/#old", "-c", "isOne()"], flags].concat();
        let address = folder.run(&arguments, "").stdout;
        let link = Link::parse(address.trim_end().strip_prefix("https://site.example/#").unwrap()).unwrap();
        let Origin::Packed { name, ir, .. } = link.origin else { panic!("the link holds no IR") };
        assert_eq!((&*name, &*link.bookmark.query), ("w.mlir", "isOne()"));
        String::from_utf8(link::unpack(&ir).unwrap()).unwrap()
    };
    assert_eq!(unpacked(&[]), weights);
    assert_eq!(unpacked(&["--no-weights"]), "%w = arith.constant dense_resource<__elided__> : tensor<9xi8>");
    folder.check_failure(&["link", "in.mlir", "--site", "site.example"], 1, "http");
    folder.check_failure(&["link", "in.mlir", "--site", "https://site.example", "-c", "isOne(1)"], 1, "0 arguments");
}

#[test]
fn render_keeps_text_as_text() {
    let folder = Folder::with(&[("odd.mlir", "\"my.<b>&\"() : () -> ()")]);
    let svg = folder.run(&["render", "in.mlir"], "").stdout;
    assert!(svg.contains("<svg") && svg.contains("absi</text>"), "{svg}");
    let odd = folder.run(&["render", "odd.mlir"], "").stdout;
    assert!(odd.contains("&lt;b") && odd.contains("&amp;") && !odd.contains("<b>"), "{odd}");
    folder.check(
        &["render", "in.mlir", "-c", "m hasDialect('math')", "--dark", "--horizontal", "-o", "out.svg"],
        "",
        0,
        "",
    );
    assert!(std::fs::read_to_string(folder.0.path().join("out.svg")).unwrap().contains("absi</text>"));
    folder.check_failure(&["render", "in.mlir", "-c", "isZero()"], 1, "matches nothing");
    folder.check_failure(&["render", "in.mlir", "--function", "gone"], 1, "no function @gone");
}

#[test]
fn render_draws_the_function_of_the_first_root() {
    let text = "func.func @callee(%a: f32) -> f32 {\n%0 = math.sin %a : f32\nreturn %0 : f32\n}
        func.func @main(%a: f32) -> f32 {\n%0 = call @callee(%a) : (f32) -> f32\n%1 = math.cos %0 : f32\nreturn %1 : f32\n}";
    let query = "traceBack(hasOpName('math.cos'), 9)";
    let svg = Folder::with(&[("two.mlir", text)]).run(&["render", "two.mlir", "-c", query], "").stdout;
    assert!(svg.contains("cos</text>") && !svg.contains("sin</text>"), "{svg}");
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(Folder::with(&[]).run(&["completions", shell], "").stdout.contains("no-weights"));
    }
}

#[test]
fn a_folder_is_read_without_its_dotfiles() {
    let folder = Folder::with(&[("tree/0_a.mlir", &dump("After A (a)", INPUT)), ("tree/.DS_Store", "\0\0\0\u{1}Bud1")]);
    assert_eq!(folder.run(&["passes", "--json", "tree"], "").stdout.lines().count(), 1);
}

#[test]
fn two_files_are_compared_in_the_order_given() {
    let folder = Folder::with(&[("after.mlir", &INPUT.replace("  return", "  my.log %abs\n  return"))]);
    let last_row = |files: [&str; 2]| {
        let table = folder.run(&["passes", "--json", files[0], files[1]], "").stdout;
        table.lines().last().unwrap().to_owned()
    };
    assert!(last_row(["in.mlir", "after.mlir"]).contains(r#""inserted":1,"erased":0"#));
    assert!(last_row(["after.mlir", "in.mlir"]).contains(r#""inserted":0,"erased":1"#));
}

#[test]
fn render_draws_one_dump_with_its_changes() {
    let folder = Folder::with(&[("log", &log())]);
    let svg = |arguments: &[&str]| folder.run(&[&["render", "log"], arguments].concat(), "").stdout;
    assert!(!svg(&["--dump", "1"]).contains("cttz"));
    assert!(["cttz</text>", "absi</text>", "+</text>"].iter().all(|text| svg(&["--dump", "2"]).contains(text)));
    assert!(svg(&["--dump", "2", "-c", "isInserted()"]).contains("cttz</text>"));
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let odd = "%a = \"my.\u{1b}[2J\"() {k = \"\u{1b}]0;x\u{7}\"} : () -> i8\nmy.use %gone\u{1b}[2J\n\u{9b}2J";
    let folder = Folder::with(&[("odd.mlir", odd), ("log", &dump("After \u{1b}[2J (\u{1b}c)", odd))]);
    for arguments in [
        &["odd.mlir", "-c", "m hasNumResults(1)"][..],
        &["odd.mlir", "-c", "m hasNumResults(0).extract('f')"],
        &["diff", "in.mlir", "odd.mlir"],
        &["passes", "log"],
        &["passes", "--json", "log"],
        &["render", "odd.mlir", "--function", "\u{1b}c"],
        &["\u{1b}c.mlir"],
    ] {
        let ran = folder.run(arguments, "");
        let printed = ran.stdout + &ran.stderr;
        let is_raw = |c: char| c.is_control() && !c.is_ascii_whitespace();
        assert!(!printed.is_empty() && !printed.contains(is_raw), "{arguments:?}: {printed:?}");
    }
}

#[test]
fn folders_tell_like_named_functions_apart() {
    let kernel = |op| dump("After A (a)", &INPUT.replace("absi", op));
    let folder = Folder::with(&[
        ("tree/builtin_module_m/gpu_module_a/func_func_main/0_0_0_a.mlir", &kernel("absi")),
        ("tree/builtin_module_m/gpu_module_b/func_func_main/0_0_0_a.mlir", &kernel("cttz")),
    ]);
    assert_eq!(folder.run(&["passes", "tree"], "").stdout.matches("no earlier state").count(), 2);
}

#[test]
fn outline_and_overview_show_the_layers() {
    let op = |id: usize| format!("%{} = my.op{} %{id}, %0 : f32 loc(\"layer{}/op\")\n", id + 1, id % 20, id / 20);
    let text = format!("func.func @f(%0: f32) {{\n{}}}", (0..100).map(op).collect::<String>());
    let folder = Folder::with(&[("in.mlir", &text)]);
    let printed = folder.run(&["outline", "in.mlir"], "").stdout;
    assert_eq!(printed, "@f: 100 ops, line 1\n  5 × layer0…4: 20 ops each, line 2\n");
    let tree: serde_json::Value =
        serde_json::from_str(&folder.run(&["outline", "in.mlir", "--json"], "").stdout).unwrap();
    let stack = &tree["children"][0];
    assert_eq!([&tree["ops"], &stack["repeats"], &stack["ops"], &stack["copies"][4]["line"]], [100, 5, 20, 82]);
    assert!(!folder.run(&["render", "in.mlir"], "").stdout.contains("layer"));
    let svg = folder.run(&["render", "in.mlir", "--overview", "-c", "op19"], "").stdout;
    assert!(svg.contains(">5 × layer0…4<") && svg.contains(">5<") && !svg.contains("op19"));
}
