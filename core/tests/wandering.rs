//! Whatever is done in the page, nothing panics, and a fresh session on its link shows the same.

mod session_support;

use mlirscope_core::analysis::query;
use mlirscope_core::session::File;
use mlirscope_core::session::link::Link;
use mlirscope_core::session::page::{Action, Direction, Session, Shown, Target};
use mlirscope_core::views::{Control, Focus, Subject};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use session_support::{Page, labels, show};

const EXAMPLES: [&str; 3] = [
    include_str!("../../assets/examples/loops.mlir"),
    include_str!("../../assets/examples/branches.mlir"),
    include_str!("../../assets/examples/toy-lowering.log"),
];
const QUERIES: [&str; 6] = ["", "hasNumOperands(2)", "traceBack(hasNumResults(0), 2)", "isConstantOp()", "func", "9:3"];

fn act(page: &mut Page, (kind, number): (u8, usize)) {
    fn pick<T: Clone>(all: &[T], number: usize) -> Option<T> {
        all.get(number % all.len().max(1)).cloned()
    }
    let scene = page.session.scene().unwrap();
    let node = pick(scene.nodes.as_values_slice(), number);
    let target = node.as_ref().and_then(Subject::of).map(Target::from);
    let sections = page.shown.details.iter().flat_map(|details| &details.sections);
    let links = Vec::from_iter(sections.flat_map(|(_, entries)| entries).chain(&page.shown.callers).cloned());
    let directions = [Direction::Upstream, Direction::Downstream, Direction::Previous, Direction::Next];
    let bookmark = &mut page.shown.bookmark;
    let action = match kind {
        0..4 => pick(&directions, number).map(Action::Walk),
        4..6 => target.map(Action::Select),
        6..9 => pick(&links, number).and_then(|link| {
            bookmark.callers = link.callers.unwrap_or(bookmark.callers.clone());
            link.target.map(Action::Reveal)
        }),
        9 => target.and_then(Target::op).map(Action::Follow),
        10 => target.and_then(Target::op).filter(|_| bookmark.view.focus != Focus::Everything).map(Action::Grow),
        11 => {
            pick(&[Focus::Everything, Focus::Matches, Focus::Changes, Focus::Neighbourhood], number).map(Action::Focus)
        }
        12 => Some(Action::Step([1, -1][number % 2])),
        13 => {
            Some(Action::Reveal(bookmark.dump.map_or(Target::Line(number as u32 % 40), |_| Target::Dump(number % 14))))
        }
        14 => {
            bookmark.query = QUERIES[number % QUERIES.len()].into();
            Some(Action::Run)
        }
        15 => Some(Action::Switch),
        16..19 if let Some(Target::Group(group)) = target => {
            Control::of_button((number / 100 % 5) as u8).map(|control| Action::Press(group, control))
        }
        _ => node.filter(|node| node.can_toggle()).map(|node| {
            bookmark.view.toggle(scene.texts.get(node.key.get()));
            Action::Keep
        }),
    };
    page.act(action.unwrap_or(Action::Keep));
}

fn check_walks(bytes: &[u8], cases: u32) -> Result<(), String> {
    let open = || Session::open(vec![File { name: "a.mlir".into(), bytes: bytes.into() }], &[]);
    if open().is_err() {
        return Ok(());
    }
    let config = ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(bytes.len() as u64),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Default::default()
    };
    let walks = prop::collection::vec((0..20_u8, 0..10_000_usize), 1..30);
    let checked = TestRunner::new(config).run(&walks, |walk| {
        let mut page = Page::new(open().unwrap());
        for step in walk {
            act(&mut page, step);
        }
        let fragment = Link { bookmark: page.shown.bookmark.clone(), ..Link::default() }.fragment();
        let mut fresh = open().unwrap();
        let again = show(&mut fresh, Link::parse(&fragment).unwrap().bookmark, Action::Restore);
        let gist = |shown: Shown| {
            let selection = shown.details.map(|details| (details.title, details.text));
            (shown.function, shown.callers, shown.matches, shown.selected_line, shown.selected_node, selection)
        };
        prop_assert_eq!(gist(again), gist(page.shown), "{}", fragment);
        prop_assert_eq!(labels(&fresh), labels(&page.session), "{}", fragment);
        Ok(())
    });
    checked.map_err(|error| error.to_string())
}

#[test]
fn a_link_shows_where_any_walk_ends() {
    for text in EXAMPLES {
        assert_eq!(check_walks(text.as_bytes(), 150), Ok(()));
    }
}

/// `make conformance` names the folder.
#[test]
#[ignore = "it needs a folder in MLIRSCOPE_FILES"]
fn a_link_shows_where_walks_through_other_files_end() {
    const MAX_BYTES: u64 = 1 << 20;
    let (mut todo, mut count) = (vec![std::path::PathBuf::from(std::env::var("MLIRSCOPE_FILES").unwrap())], 0);
    while let Some(path) = todo.pop() {
        if path.is_dir() {
            todo.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.metadata().unwrap().len() < MAX_BYTES {
            assert_eq!(check_walks(&std::fs::read(&path).unwrap(), 2), Ok(()), "{}", path.display());
            count += 1;
        }
    }
    assert!(count > 0);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_in_the_bar_is_answered_and_any_hint_parses(
        text in r#"(hasOpName|has_op|isOne|not|loc|File |, line |error|m |a\.b|é|×|[0-9x?]|[()"':!|&,. #\\]|: ){0,12}"#
    ) {
        let ir = mlirscope_core::parse::from_text("%a = a.bc : tensor<2x3xf32> loc(\"é\":1:2)").unwrap();
        if let Ok(query) = query::parse_search(&text) {
            let instead = query.run_with_advice(&ir, None).1.and_then(|advice| advice.instead);
            prop_assert!(instead.is_none_or(|instead| query::parse_search(&instead).is_ok()));
        }
        for (cursor, _) in text.char_indices().chain([(text.len(), ' ')]) {
            let completion = query::complete(&text, cursor, 0, &ir);
            prop_assert!(completion.apply(&text, 0).is_none_or(|(done, at)| done.is_char_boundary(at)));
        }
    }
}
