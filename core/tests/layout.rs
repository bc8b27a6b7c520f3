//! Invariants of the picture, on seeded random programs.

mod layout_support;

use layout_support::{check_geometry, program};
use mlirscope_core::draw::{NodeId, NodeKind, Point, Scene, Tip, Wire, WireKind};
use mlirscope_core::ir::{Ir, OpSet, ValueId};
use mlirscope_core::parse::from_text;
use mlirscope_core::views::{Detail, Focus, Options, Subject, View, dataflow};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Every operand is an arrow with its value into its op, in order from the left, or is folded; and no arrow is anything else.
fn check_edges(ir: &Ir, scene: &Scene) {
    let arrows = || scene.wires.iter().filter(|wire| wire.tip() != Tip::None && wire.kind() == WireKind::Data);
    for (id, node) in scene.nodes.iter().filter(|(_, node)| node.kind() == NodeKind::Step) {
        let Some(Subject::Op(op)) = Subject::of(node) else { panic!("a step is an op") };
        let op = ir.op(op);
        let is_drawn = |value: &mlirscope_core::ir::Value| {
            value.defining_op().is_none_or(|source| source.name() != "arith.constant")
        };
        let wanted: Vec<_> = op.operands().filter(is_drawn).map(|value| value.id).collect();
        let mut arriving: Vec<_> = arrows().filter(|wire| wire.to == id).collect();
        let across = |wire: &&Wire| scene.points(wire).last().map(|at| if scene.is_horizontal() { at.y } else { at.x });
        arriving.sort_by_key(across);
        let drawn: Vec<_> = arriving.iter().map(|wire| ValueId::from(wire.flow.get().unwrap())).collect();
        assert_eq!(drawn, wanted, "{}", op.text());
        for (wire, value) in arriving.iter().zip(wanted) {
            assert!(!matches!(wire.tip(), Tip::Numbered(number) if op.operand(number as usize).unwrap().id != value));
        }
        // A result that is used anywhere has an edge.
        for result in op.results().filter(|result| result.users().len() > 0) {
            assert!(scene.wires.iter().any(|wire| wire.from == id && wire.flow.get() == Some(result.id.into())));
        }
    }
    for wire in scene.wires.iter().filter(|wire| wire.flow.get().is_some()) {
        let (from, value) = (&scene.nodes[wire.from], ir.value(wire.flow.get().unwrap().into()));
        let gives = |op: mlirscope_core::ir::Op| {
            value.defining_op() == Some(op) || op.local_handovers().iter().any(|&(_, to)| to == value)
        };
        // A yielded value passes the stub of the argument that it is carried to.
        let is_relayed = from.kind() == NodeKind::Stub
            && scene.wires.iter().filter(|before| before.to == wire.from).any(|before| {
                let Some(Subject::Op(op)) = Subject::of(&scene.nodes[before.from]) else { return false };
                let argument = ir.value(from.flow.get().unwrap().into());
                let handovers = ir.op(op).local_handovers();
                handovers.iter().any(|&(operand, to)| to == value && handovers.contains(&(operand, argument)))
            });
        assert!(
            from.flow == wire.flow
                || is_relayed
                || from.kind() == NodeKind::Lane
                || matches!(Subject::of(from), Some(Subject::Op(op)) if gives(ir.op(op))),
            "{} comes from elsewhere",
            value.name()
        );
    }
}

fn scene_of(text: &str) -> Scene {
    dataflow::picture(&Default::default(), from_text(text).unwrap().largest_function(), &View::default(), None, None)
        .scene
}

fn centre_of(scene: &Scene, title: &str) -> Point {
    scene.nodes.values().find(|node| scene.title(node) == title).unwrap().rect.centre()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn nothing_overlaps_and_every_edge_is_true(choices in prop::collection::vec(any::<u16>(), 0..1200), horizontal: bool, value_names: bool) {
        let ir = program(&choices);
        let view = View { detail: Detail::AllOps, options: Options { horizontal, value_names, ..Options::default() }, ..View::default() };
        let picture = || dataflow::picture(&Default::default(), ir.largest_function(), &view, None, None).scene;
        let scene = picture();
        check_geometry(&scene);
        check_edges(&ir, &scene);
        prop_assert!(scene.as_buffers() == picture().as_buffers());
    }

    #[test]
    fn nothing_overlaps_when_grouped_focused_or_closed(choices in prop::collection::vec(any::<u16>(), 0..800), horizontal: bool, is_focused: bool) {
        let ir = program(&choices);
        let mut view = View { options: Options { horizontal, ..Options::default() }, detail: Detail::Overview, ..View::default() };
        view.focus = if is_focused { Focus::Matches } else { Focus::Everything };
        let shown = is_focused.then(|| OpSet::select(&ir, |op| op.id.as_u32() % 3 > 0));
        for round in 0..3 {
            let scene = dataflow::picture(&Default::default(), ir.largest_function(), &view, shown.as_ref(), None).scene;
            check_geometry(&scene);
            let toggles = scene.nodes.values().filter(|node| node.can_toggle()).skip(round % 2).step_by(2);
            for node in toggles {
                view.toggle(scene.texts.get(node.key.get()));
            }
        }
    }
}

#[test]
fn the_main_chain_is_straight_and_operands_run_left_to_right() {
    let scene = scene_of(
        "my.func @f(%x: f32) {\n%l = my.left\n%r = my.right\n%a = my.a %x\n%b = my.b %a\n%c = my.c %l, %b, %r\n%d = my.d %c, %a\n}",
    );
    let x = |title| centre_of(&scene, title).x;
    assert_eq!([x("a"), x("b"), x("c"), x("d")], [x("%x"); 4]);
    assert!(x("left") < x("b") && x("b") < x("right"));
    assert_eq!(centre_of(&scene, "left").y, centre_of(&scene, "b").y, "a source sits just above its user");
    assert_eq!(scene.title(&scene.nodes[scene.header.start.get().unwrap()]), "%x");
}

#[test]
fn a_training_graph_takes_linear_room() {
    let count = 2000;
    let forward: String = (0..count).map(|i| format!("%f{} = my.forward %f{i}\n", i + 1)).collect();
    let backward: String =
        (0..count).map(|i| format!("%f{} = my.backward %f{}, %f{}\n", count + i + 1, count + i, count - i)).collect();
    let scene = scene_of(&format!("my.func @f(%f0: f32) {{\n{forward}{backward}}}"));
    assert!(scene.points.len() < 30 * count && scene.header.bounds.width < 800);
    assert!(
        scene.nodes.values().filter(|node| node.kind() == NodeKind::Stub).all(|stub| stub.other_end.get().is_some())
    );
}

#[test]
fn a_loop_has_a_back_edge_and_its_exit_below_it() {
    let scene = scene_of(include_str!("../../assets/examples/branches.mlir"));
    let back_edges: Vec<_> = scene.wires.iter().filter(|wire| wire.kind() == WireKind::BackBranch).collect();
    let title = |node: NodeId| scene.title(&scene.nodes[node]);
    assert_eq!(
        back_edges.iter().map(|wire| (title(wire.from), title(wire.to))).collect::<Vec<_>>(),
        [("^count", "^test")]
    );
    assert!(centre_of(&scene, "^done").y > centre_of(&scene, "^count").y);
}

#[test]
fn each_yielded_value_runs_straight_through_and_past_the_argument_that_takes_it() {
    let scene = scene_of(
        "func.func @f(%n: index, %a: f32, %b: i8) {
          %r:2 = scf.for %i = %n to %n step %n iter_args(%x = %a, %y = %b) -> (f32, i8) {
            %second = my.second %y : i8
            %first = my.first %x, %second : f32
            scf.yield %first, %second : f32, i8
          }
        }",
    );
    let (id, _) = scene.nodes.iter().find(|(_, node)| scene.title(node) == "yield").unwrap();
    let through = |wire: &Wire| {
        let x = scene.points(wire).last().unwrap().x;
        let onward = scene.wires.iter().find(|next| next.from == id && scene.points(next)[0].x == x).unwrap();
        [wire.from, onward.to].map(|node| scene.title(&scene.nodes[node]))
    };
    let passes: Vec<_> = scene.wires.iter().filter(|wire| wire.to == id).map(through).collect();
    assert_eq!(passes, [["first", "%x"], ["second", "%y"]]);
}

#[test]
fn edges_that_cross_to_reach_their_operands_are_numbered() {
    let scene = scene_of("my.func @f(%a: f32, %b: f32) {\n%x = my.sub %a, %b\n%y = my.sub %b, %a\n}");
    let mut tips: Vec<_> = scene.wires.iter().map(Wire::tip).collect();
    tips.retain(|&tip| tip != Tip::Arrow);
    assert_eq!(tips, [Tip::Numbered(0), Tip::Numbered(1)]);
}

#[test]
fn an_argument_that_is_used_only_far_below_has_a_stub_that_leads_there() {
    let chain: String = (0..100).map(|i| format!("%v{} = my.step %v{i}\n", i + 1)).collect();
    let scene =
        scene_of(&format!("my.func @f() {{\nscf.while (%v0 = %p, %late = %q) {{\n{chain}my.last %v100, %late\n}}\n}}"));
    let input =
        scene.nodes.iter().find(|(_, node)| node.kind() == NodeKind::Input && scene.title(node) == "%late").unwrap();
    let stub = &scene.nodes[scene.wires.iter().find(|wire| wire.from == input.0).unwrap().to];
    assert_eq!(scene.title(&scene.nodes[stub.other_end.get().unwrap()]), "last");
}

#[test]
fn branches_and_regions_name_their_cases_and_what_they_pass() {
    let blocks = "^one:\nreturn\n^join(%x: f32):\nmy.use %x\nreturn\n}";
    for switch in [
        "cf.switch %k : i32, [ default: ^join(%a : f32), 7: ^one, -2: ^join(%b : f32) ]",
        "llvm.switch %k : i32, ^join(%a : f32) [\n7: ^one,\n-2: ^join(%b : f32)\n]",
        r#""cf.switch"(%k, %a, %b)[^join, ^one, ^join] <{case_values = dense<[7, -2]> : vector<2xi32>}> : (i32, f32, f32) -> ()"#,
    ] {
        let scene = scene_of(&format!("func.func @f(%k: i32, %a: f32, %b: f32) {{\n{switch}\n{blocks}"));
        let of_frames = scene.labels.iter().filter(|label| scene.nodes[label.node].kind() == NodeKind::Frame);
        let labels: Vec<_> = of_frames.map(|label| scene.texts.get(Some(label.text))).collect();
        assert_eq!(labels, ["default (%a)", "case 7", "case -2 (%b)"], "{switch}");
        assert!(scene.nodes.values().any(|node| scene.texts.get(node.label.get()) == "%x\n\t= %a or %b"));
    }
    for (switch, titles) in [
        (
            "scf.index_switch %k\ncase 2 {\nmy.a %k\n}\ncase 5 {\nmy.b %k\n}\ndefault {\nmy.c %k\n}",
            ["case 2", "case 5", "default"],
        ),
        (
            r#""scf.index_switch"(%k) <{cases = array<i64: 2, 5>}> ({ my.c %k }, { my.a %k }, { my.b %k }) : (index) -> ()"#,
            ["default", "case 2", "case 5"],
        ),
    ] {
        let scene = scene_of(&format!("func.func @f(%k: index) {{\n{switch}\nreturn\n}}"));
        let lanes = scene.nodes.values().filter(|node| node.kind() == NodeKind::Lane);
        assert_eq!(lanes.map(|lane| scene.title(lane)).collect::<Vec<_>>(), titles);
    }
}
