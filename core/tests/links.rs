//! The links that hold the page's state.

mod session_support;

use mlirscope_core::session::link::{self, Bookmark, GistFile, Link, Origin, Pane, Panel, Panels};
use mlirscope_core::session::page::requests::Pack;
use mlirscope_core::session::page::{Action, Bulk, Request, Sharing};
use mlirscope_core::views::{Focus, Options, View};
use session_support::{Page, open_all, show};

#[test]
fn a_link_keeps_the_whole_bookmark_and_the_panels() {
    let options = Options { horizontal: true, unfolded_constants: true, ..Options::default() };
    let view = View {
        detail: mlirscope_core::views::Detail::Overview,
        compared: "7:3.g2".into(),
        function: "3:1".into(),
        toggled: vec!["4:8".into(), "g0a1b2c3d".into()],
        focus: Focus::Matches,
        around: vec!["5:2".into()],
        options,
    };
    let bookmark = Bookmark {
        query: "hasText(\"a+b & ü #%\")".into(),
        view,
        selection: "4:8/1".into(),
        callers: vec!["20:5".into(), "31:9".into()],
        dump: Some(4),
        baseline: Some(0),
        edition: None,
    };
    let panels = Panels {
        side: Some(Panel::Lowering),
        below: Some(Pane::SideBySide),
        legal: vec!["llvm".into(), "toy.print".into()],
    };
    for origin in [
        Origin::Unshared,
        Origin::Address { url: "https://example.com/a%20b.mlir?x=1&q=2".into(), watch: false, rules: String::new() },
        Origin::Address { url: "./file/a.mlir".into(), watch: true, rules: "eJ-_".into() },
        Origin::Packed {
            name: "a&b.mlir".into(),
            ir: link::pack("module {}").unwrap(),
            parts: "eJw".into(),
            rules: "eJ-_".into(),
        },
        Origin::Named(vec![("big.mlir".into(), link::sha256(b""))]),
        Origin::Named(vec![("a,1.mlir".into(), link::sha256(b"a")), ("b.mlir".into(), link::sha256(b"b"))]),
    ] {
        let link = Link { origin, bookmark: bookmark.clone(), panels: panels.clone() };
        assert_eq!(Link::parse(&link.fragment()), Ok(link));
    }
}

#[test]
fn a_typed_address_becomes_that_of_the_text() {
    let gist = "https://gist.githubusercontent.com/o/12ab/raw";
    for (typed, fetched) in [
        ("https://github.com/o/r/blob/main/t/a.mlir?plain=1", "https://raw.githubusercontent.com/o/r/main/t/a.mlir"),
        ("https://gist.github.com/o/12ab", gist),
        ("https://gist.github.com/o/12ab/revisions", gist),
        ("https://gist.github.com/o/12ab/9f3c", &format!("{gist}/9f3c")),
        ("https://gist.github.com/o/12ab#file-my-bug-mlir", &format!("{gist}/my-bug.mlir")),
        ("https://gist.github.com/o/12ab/9f3c%23file-a_b-mlir-L3-L9", &format!("{gist}/9f3c/a_b.mlir")),
        ("https://example.com/a+b.mlir?sig=x%2Fy&expires=1", "https://example.com/a+b.mlir?sig=x%2Fy&expires=1"),
        ("https://example.com/get?id=1&file=a.mlir&v=3&from=x", "https://example.com/get?id=1&file=a.mlir&v=3&from=x"),
    ] {
        let link = Link::parse(&format!("#src={typed}&q=isZero()")).unwrap();
        assert_eq!(
            (link.origin, &*link.bookmark.query),
            (Origin::Address { url: fetched.into(), watch: false, rules: String::new() }, "isZero()")
        );
    }
    for url in ["file:///a.mlir", "//example.com/a", "https://me:pw@example.com/a", "https://example.com/a&v=2"] {
        assert!(Link::parse(&format!("src={url}")).is_err(), "{url}");
    }
    let url = format!("{gist}/9f3c/model-opt.mlir");
    let file = GistFile::at(&url).unwrap();
    assert_eq!(file.listing, "https://api.github.com/gists/12ab/9f3c");
    assert!(file.may_be("Model.opt.mlir") && !file.may_be("model.mlir"));
}

#[test]
fn every_cut_of_packed_ir_is_noticed() {
    let text = include_str!("../../assets/examples/loops.mlir");
    let packed = link::pack(text).unwrap();
    assert_eq!(link::unpack(&packed).unwrap(), text.as_bytes());
    assert_eq!((0..packed.len()).find(|&length| link::unpack(&packed[..length]).is_ok()), None);
}

#[test]
fn parts_that_overlap_or_overrun_are_refused() {
    for lines in ["0 6 a\n5 9 b\n", "0 11 a\n", "4 2 a\n", "0 x a\n", "\n"] {
        assert!(link::unpack_parts(&link::pack(lines).unwrap(), 10).is_err(), "{lines}");
    }
}

#[test]
fn a_link_to_two_files_opens_them_as_they_were() {
    let file = |op: &str| format!("func.func @large() {{\nmy.a\nmy.b\nmy.c\n}}\nfunc.func @small() {{\n{op}\n}}\n");
    let mut page = Page::new(open_all(&[("old one.mlir", &file("my.x")), ("new.mlir", &file("my.y"))]));
    assert_eq!(page.shown.function.label, "@small", "it opens on what has changed");
    let functions = &page.shown.file.as_ref().unwrap().functions.listed;
    assert_eq!(functions.iter().map(|(_, has_changed)| *has_changed).collect::<Vec<_>>(), [false, true, false]);
    page.run("isOpAt(7, 1)");
    page.act(Action::Step(1));

    let packed = Pack { choice: Sharing::default() }.answer(&mut page.session, &mut Bulk::default()).unwrap().unwrap();
    let link = Link { origin: packed.origin, bookmark: page.shown.bookmark, ..Link::default() };
    let Link { origin: Origin::Packed { ir, parts, .. }, bookmark, .. } = Link::parse(&link.fragment()).unwrap() else {
        panic!()
    };
    let text = String::from_utf8(link::unpack(&ir).unwrap()).unwrap();
    let parts = link::unpack_parts(&parts, text.len()).unwrap();
    let files: Vec<_> = parts.iter().map(|(name, bytes)| (&**name, &text[bytes.clone()])).collect();
    assert_eq!(files, [("old one.mlir", &*file("my.x")), ("new.mlir", &*file("my.y"))]);
    let again = show(&mut open_all(&files), bookmark, Action::Restore);
    assert_eq!(
        (again.function, again.matches, again.details),
        (page.shown.function, page.shown.matches, page.shown.details)
    );
}
