//! The picture of an outline, and what can be done to it.

mod layout_support;
mod outline_support;
mod session_support;

use std::collections::{BTreeMap, BTreeSet};

use layout_support::check_geometry;
use mlirscope_core::analysis::outline::GroupId;
use mlirscope_core::draw::{Highlights, NodeId, NodeKind, Scene, WireKind};
use mlirscope_core::ir::Ir;
use mlirscope_core::parse::from_text;
use mlirscope_core::session::link::{Bookmark, Link};
use mlirscope_core::session::page::requests::{Extract, Show};
use mlirscope_core::session::page::{Action, Bulk, Direction, Request, Target};
use mlirscope_core::views::{Control, Detail, Picture, Subject, View, dataflow};
use outline_support::{Plan, plans};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use session_support::{Page, labels, open, open_all, show};

fn group(page: &Page, title: &str) -> GroupId {
    let scene = page.session.scene().unwrap();
    let node = scene.nodes.values().find(|node| scene.title(node).starts_with(title));
    let Some(Subject::Group(id)) = node.and_then(Subject::of) else {
        panic!("no {title} in {:?}", labels(&page.session))
    };
    id
}

fn titles(page: &Page) -> Vec<&str> {
    let scene = page.session.scene().unwrap();
    scene.nodes.values().filter(|node| node.level > 0).map(|node| scene.title(node)).collect()
}

fn restored(text: &str, fragment: &str) -> Page {
    let mut session = open(text);
    Page { shown: show(&mut session, Link::parse(fragment).unwrap().bookmark, Action::Restore), session }
}

/// For each two boxes of one container, the values that go from in one to in the other.
fn flows(ir: &Ir, picture: &Picture) -> BTreeMap<[NodeId; 2], BTreeSet<u32>> {
    let outwards = |node| std::iter::successors(node, |&node: &NodeId| picture.scene.nodes[node].parent.get());
    let mut flows = BTreeMap::<_, BTreeSet<_>>::new();
    for user in ir.largest_function().descendants() {
        for (value, op) in user.operands().filter_map(|value| Some((value, value.defining_op()?))) {
            let [from, to] = [Subject::Op(op.id), Subject::Use(user.id, value.id)].map(|it| picture.node_of(ir, it));
            let are_siblings = |&[a, b]: &[NodeId; 2]| picture.scene.nodes[a].parent == picture.scene.nodes[b].parent;
            let boxes = outwards(from).flat_map(|a| outwards(to).map(move |b| [a, b])).find(are_siblings).unwrap();
            if boxes[0] != boxes[1] {
                flows.entry(boxes).or_default().insert(value.id.as_u32());
            }
        }
    }
    flows
}

/// The edges between two boxes carry just the values that go from one to the other, one by one or counted.
fn check_flows(ir: &Ir, picture: &Picture) {
    let scene: &Scene = &picture.scene;
    let is_box = |node: NodeId| scene.nodes[node].kind().is_step() || scene.nodes[node].level > 0;
    let mut wanted = flows(ir, picture);
    wanted.retain(|boxes, _| boxes.iter().all(|&node| is_box(node)));
    let mut drawn = BTreeMap::<_, BTreeSet<_>>::new();
    for wire in &scene.wires {
        // The layout cuts a long edge in two, with a stub at each end.
        let stub = &scene.nodes[wire.from];
        let from = stub.other_end.get().filter(|&far| scene.nodes[far].parent == stub.parent).unwrap_or(wire.from);
        if !is_box(from) || !is_box(wire.to) {
            continue;
        }
        let values = drawn.entry([from, wire.to]).or_default();
        values.extend(wire.flow.get().map(|flow| flow.as_u32()));
        if wire.kind() == WireKind::Bundle {
            *values = wanted[&[from, wire.to]].clone();
            let texts = Vec::from_iter(
                scene.labels.iter().filter(|it| it.node == from).map(|it| scene.texts.get(Some(it.text))),
            );
            assert!(texts.len() == 6 || texts.contains(&&*format!("{} values", values.len())), "{texts:?}");
        }
    }
    assert_eq!(drawn, wanted);
}

const CONTROLS: [Control; 7] = [
    Control::Toggle,
    Control::Toggle,
    Control::Toggle,
    Control::Previous,
    Control::Next,
    Control::Unroll,
    Control::Compare,
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn whatever_is_pressed_edges_and_counts_are_true_and_the_link_shows_the_same(
        plan in plans(),
        presses in prop::collection::vec((any::<prop::sample::Index>(), 0..CONTROLS.len()), 1..10),
    ) {
        let (text, mut page) = (plan.text(), Page::new(open(&plan.text())));
        let ir = from_text(&text).unwrap();
        page.act(Action::Switch);
        page.run(r#"hasOpName("my.add")"#);
        for (node, control) in presses {
            let groups = Vec::from_iter(page.session.scene().unwrap().nodes.values().filter(|node| node.level > 0).copied());
            let Some(Subject::Group(id)) = Subject::of(node.get(&groups)) else { unreachable!() };
            page.act(Action::Press(id, CONTROLS[control]));
            let view = View { compared: String::new(), ..page.shown.bookmark.view.clone() };
            check_flows(&ir, &dataflow::picture(&Default::default(), ir.largest_function(), &view, None, None));
            check_geometry(page.session.scene().unwrap());
        }
        let link = Link { bookmark: page.shown.bookmark.clone(), ..Link::default() };
        let (mut fresh, mut bulk) = (open(&text), Bulk::default());
        let bookmark = Link::parse(&link.fragment()).unwrap().bookmark;
        Show { bookmark, action: Action::Restore }.answer(&mut fresh, &mut bulk).unwrap();
        prop_assert!(fresh.scene().unwrap().as_buffers() == page.session.scene().unwrap().as_buffers());

        let (scene, highlights) = (fresh.scene().unwrap(), Highlights::from_bytes(&bulk.bytes));
        let in_sight = scene.nodes.values().filter(|node| scene.title(node) == "add").count();
        prop_assert_eq!(in_sight + scene.nodes.keys().map(|id| highlights.count(id) as usize).sum::<usize>(), 2 * plan.copies);
    }

    #[test]
    fn any_op_can_be_revealed_in_an_overview(choices in prop::collection::vec(any::<u16>(), 300..2500), goals: [prop::sample::Index; 4]) {
        let ir = layout_support::program(&choices);
        let mut page = Page::new(open(ir.source().text()));
        page.act(Action::Switch);
        let ops = Vec::from_iter(ir.largest_function().descendants().filter(|op| op.name().starts_with("my.")));
        for op in goals.map(|goal| *goal.get(&ops)) {
            let node = page.act(Action::Reveal(Target::Op(op.id))).selected_node.unwrap();
            let scene = page.session.scene().unwrap();
            prop_assert_eq!(Subject::of(&scene.nodes[node]), Some(Subject::Op(op.id)));
            check_geometry(scene);
        }
    }
}

#[test]
fn a_large_function_opens_as_its_overview_and_a_stack_steps_through_its_copies() {
    assert!(!Page::new(open(&Plan::plain(21).text())).shown.is_overview);
    let mut page = Page::new(open(&Plan { has_scopes: true, ..Plan::plain(22) }.text()));
    assert_eq!(titles(&page), ["22 × layer0…21"]);
    let stack = group(&page, "22 ×");
    page.act(Action::Press(stack, Control::Toggle));
    assert_eq!(titles(&page), ["22 × layer0…21", "layer0", "part0", "part1", "21 later copies"]);
    page.act(Action::Press(group(&page, "part1"), Control::Toggle));
    page.act(Action::Press(stack, Control::Next));
    assert_eq!(titles(&page), ["22 × layer0…21", "1 earlier copy", "layer1", "part0", "part1", "20 later copies"]);
    assert!(labels(&page.session).contains(&"%w1_1".into()), "the part that was open stays open");
    page.act(Action::Press(stack, Control::Unroll));
    assert_eq!(titles(&page).iter().filter(|title| title.starts_with("layer")).count(), 22);
    assert_eq!(page.act(Action::Switch).op_nodes, 22 * 46 + 2);
}

#[test]
fn one_press_shows_how_the_odd_copy_differs() {
    let mut page = Page::new(open(&Plan { odd: Some(7), is_hoisted: true, ..Plan::plain(30) }.text()));
    assert!(labels(&page.session).iter().any(|label| label.contains("copy 8 differs")));
    let shown = page.act(Action::Press(group(&page, "30 ×"), Control::Compare)).clone();
    assert_eq!(shown.comparison.unwrap(), "copy 8 against copy 1: 1 extra op, 0 missing, 1 different");
    let scene = page.session.scene().unwrap();
    assert_eq!(scene.title(&scene.nodes[shown.revealed_node.unwrap()]), "clip");
    assert_eq!(page.run("isInserted()").matches.unwrap().roots, 1);
    let shown = page.act(Action::Press(group(&page, "30 ×"), Control::Next));
    assert_eq!((&shown.comparison, shown.matches.unwrap().roots), (&None, 0));
}

#[test]
fn a_closed_group_counts_its_changes() {
    let before = Plan { has_scopes: true, ..Plan::plain(30) };
    let after = Plan { odd: Some(3), ..before.clone() };
    for (files, row) in [([&before, &after], "1 inserted, 1 modified"), ([&after, &before], "1 modified, 1 erased")] {
        let page = Page::new(open_all(&[("a.mlir", &files[0].text()), ("b.mlir", &files[1].text())]));
        assert!(
            labels(&page.session).iter().any(|it| it.starts_with("30 ×") && it.contains(row)),
            "{:?}",
            labels(&page.session)
        );
    }
}

#[test]
fn a_stack_opens_on_a_copy_with_a_change_and_the_arrow_keys_lead_into_it() {
    let before = Plan { has_scopes: true, ..Plan::plain(30) };
    let after = Plan { odd: Some(3), ..before.clone() };
    let mut page = Page::new(open_all(&[("a.mlir", &before.text()), ("b.mlir", &after.text())]));
    let stack = group(&page, "30 ×");
    page.act(Action::Select(Target::Group(stack)));
    page.act(Action::Press(stack, Control::Toggle));
    let mut walk = || page.act(Action::Walk(Direction::Downstream)).details.clone().unwrap().title;
    assert_eq!([walk(), walk(), walk()], ["layer3", "part0", "part1"]);
}

#[test]
fn a_group_is_extracted_with_just_its_ops() {
    let mut page = Page::new(open(&Plan { has_scopes: true, is_hoisted: true, ..Plan::plain(30) }.text()));
    page.act(Action::Select(Target::Group(group(&page, "30 ×"))));
    page.click("Copies", "layer4");
    let text = Extract { options: Default::default() }.answer(&mut page.session, &mut Bulk::default()).unwrap().text;
    let slice = from_text(&text).unwrap();
    assert_eq!(slice.ops().filter(|op| op.dialect() == "my").count(), 46);
    assert_eq!(slice.largest_function().entry_arguments().count(), 3);
}

#[test]
fn links_that_name_no_detail_open_what_they_did() {
    let text = Plan::plain(60).text();
    assert!(!restored(&text, "v=1&fn=1:1&sel=500:13").shown.is_overview);
    assert!(restored(&text, "v=1&q=hasOpName(%22my.add%22)").shown.is_overview);

    // The keys of `net/layer3`, `net/layer5` and `net/layer3/part1`.
    let text = Plan { has_scopes: true, ..Plan::plain(60) }.text();
    let page = restored(&text, "v=1&fn=1:1&open=g279c2dc7,gceff88f2,ge18ba749");
    let scene = page.session.scene().unwrap();
    let open = scene.nodes.values().filter(|node| node.kind() == NodeKind::OpenGroup).map(|node| scene.title(node));
    assert_eq!(Vec::from_iter(open), ["60 × layer0…59", "layer3", "part1", "layer5"]);
    assert!(!restored(&text, "v=1&fn=1:1&show=regroup").shown.is_overview);
    let small = Plan { has_scopes: true, ..Plan::plain(4) }.text();
    assert_eq!(restored(&small, "v=1&fn=1:1&show=regroup").shown.bookmark.view.detail, Detail::Overview);
}

#[test]
fn arguments_have_their_given_names_and_plumbing_folds() {
    let text = r#"func.func @f(%arg0: tensor<4xf32> loc("params['layers'][0]['w']"), %arg1: f32 {onnx.name = "bias"},
      %arg2: f32 loc("jit(f)/x"), %arg3: f32 loc(#same), %arg4: f32 loc(#same)) {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<4xf32>
  %filled = linalg.fill ins(%zero : f32) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  %spread = tensor.splat %arg1 : tensor<4xf32>
  %used = my.use %filled, %empty, %spread
}
#same = loc("f")"#;
    let wanted =
        ["params.layers[0].w", "bias", "%arg2", "%arg3", "%arg4", "splat", "use|operand 0| = 0|operand 1| = empty"];
    assert_eq!(labels(&Page::new(open(text)).session), wanted);
    let generic = r#""func.func"() <{arg_attrs = [{}, {jax.arg_info = "x['a']"}], sym_name = "f"}> ({
^bb0(%arg0: f32, %arg1: f32):
  "my.op"() : () -> ()
}) : () -> ()"#;
    assert_eq!(labels(&Page::new(open(generic)).session), ["%arg0", "x.a", "op"]);
}

#[test]
fn many_blocks_open_as_closed_blocks_and_loops_with_all_their_branches() {
    let block = |id: usize| {
        let (next, other) = (id + 1, if id.is_multiple_of(3) { id - 2 } else { id + 1 });
        format!("^bb{id}:\n%v{id} = my.op{id} %c\ncf.cond_br %v{id}, ^bb{next}, ^bb{other}\n")
    };
    let text =
        format!("func.func @f(%c: i1) {{\ncf.br ^bb1\n{}^bb34:\nreturn\n}}", (1..34).map(block).collect::<String>());
    let mut page = Page::new(open(&text));
    assert_eq!(titles(&page)[..5], ["entry", "loop ^bb1", "^bb1", "^bb2", "^bb3"]);
    let scene = page.session.scene().unwrap();
    let open_loops = scene.nodes.values().filter(|node| node.kind() == NodeKind::OpenGroup).count();
    assert_eq!(scene.wires.iter().filter(|wire| wire.kind() == WireKind::BackBranch).count(), open_loops);
    check_geometry(scene);
    page.act(Action::Press(group(&page, "^bb2"), Control::Toggle));
    assert!(labels(&page.session).contains(&"op2".into()));
}

#[test]
fn a_module_shows_its_symbols_with_their_references() {
    let text = "module {
  memref.global @table : memref<4xf32>
  func.func @leaf() {
    %t = memref.get_global @table : memref<4xf32>
    return
  }
  func.func @main() {
    call @leaf() : () -> ()
    call @leaf() : () -> ()
    return
  }
}";
    let mut session = open(text);
    let view = View { function: "1:1".into(), ..View::default() };
    show(&mut session, Bookmark { view, ..Bookmark::default() }, Action::Restore);
    let scene = session.scene().unwrap();
    let edges = scene.wires.iter().map(|wire| [wire.from, wire.to].map(|node| scene.title(&scene.nodes[node])));
    assert_eq!(Vec::from_iter(edges), [["@leaf", "@table"], ["@main", "@leaf"]]);
    assert_eq!(scene.texts.get(Some(scene.labels[0].text)), "2 ×");
}
