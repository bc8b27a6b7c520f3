//! Seeded random programs, and what must hold of any picture.

// Each test file uses a part of this.
#![allow(dead_code)]

use mlirscope_core::draw::{NodeId, Rect, Scene};
use mlirscope_core::ir::Ir;
use mlirscope_core::parse::from_text;

/// Turns a list of random numbers into a function with regions, several results, and blocks or cycles.
struct Writer<'a> {
    choices: std::slice::Iter<'a, u16>,
    text: String,
    names: usize,
}

impl Writer<'_> {
    fn pick(&mut self, count: usize) -> usize {
        self.choices.next().map_or(0, |&choice| choice as usize % count)
    }

    fn operand(&mut self, values: &[String]) -> String {
        let reach = if self.pick(4) == 0 { values.len() } else { values.len().min(3) };
        values[values.len() - 1 - self.pick(reach)].clone()
    }

    fn ops(&mut self, values: &mut Vec<String>, count: usize, depth: usize) {
        for _ in 0..count {
            self.names += 1;
            let (name, a, b) = (format!("%v{}", self.names), self.operand(values), self.operand(values));
            let place = format!("loc(\"net/part{}/sub{}/op\")", self.pick(3), self.pick(2));
            match self.pick(if depth < 3 { 10 } else { 8 }) {
                0 => self.text += &format!("{name} = arith.constant {}.0 : f32\n", self.names),
                1 => {
                    self.text += &format!("{name}:3 = my.split {a} : (f32) -> (f32, tensor<100x200xi8>, f32) {place}\n")
                }
                2 => {
                    self.text += &format!("my.effect {a}, {b}\n");
                    continue;
                }
                8 => {
                    self.text += &format!(
                        "{name} = scf.for %i{0} = %n to %n step %n iter_args(%c{0} = {a}) -> f32 {{\n",
                        self.names
                    );
                    self.body([&values[..], &[format!("%c{}", self.names)]].concat(), depth);
                    self.text += &format!("}} {place}\n");
                }
                9 => {
                    self.text += &format!("{name} = scf.if {a} -> f32 {{\n");
                    self.body(values.clone(), depth);
                    self.text += "} else {\n";
                    self.body(values.clone(), depth);
                    self.text += "}\n";
                }
                width => {
                    self.text += &format!("{name} = my.{} {a}, {b} : (f32, f32) -> f32 {place}\n", "op".repeat(width))
                }
            }
            let is_group = self.text.lines().last().is_some_and(|line| line.contains("my.split"));
            values.extend(if is_group { vec![format!("{name}#0"), format!("{name}#2")] } else { vec![name] });
        }
    }

    fn body(&mut self, mut values: Vec<String>, depth: usize) {
        let count = self.pick(5);
        self.ops(&mut values, count, depth + 1);
        let yielded = self.operand(&values);
        self.text += &format!("scf.yield {yielded} : f32\n");
    }
}

pub fn program(choices: &[u16]) -> Ir {
    let mut writer =
        Writer { choices: choices.iter(), text: "func.func @f(%x: f32, %y: f32, %n: index) {\n".into(), names: 0 };
    let mut values = vec!["%x".to_owned(), "%y".to_owned()];
    let blocks = [1, 1, 1, 7][writer.pick(4)];
    if writer.pick(4) == 0 {
        values.push("%late".into());
    }
    for block in 1..=blocks {
        writer.ops(&mut values, choices.len() / 8 / blocks, 0);
        if block < blocks {
            let (condition, other) = (writer.operand(&values), 1 + writer.pick(blocks - 1));
            writer.text += &format!("cf.cond_br {condition}, ^bb{block}, ^bb{other}\n^bb{block}:\n");
        }
    }
    let last = writer.operand(&values);
    let ir = from_text(&format!(
        "{}%late = my.delay {last} : (f32) -> f32\nreturn %late, {last} : f32, f32\n}}",
        writer.text
    ))
    .unwrap();
    assert_eq!(ir.problems(), []);
    ir
}

fn overlap(a: Rect, b: Rect) -> bool {
    a.x < b.right() && b.x < a.right() && a.y < b.bottom() && b.y < a.bottom()
}

pub fn check_geometry(scene: &Scene) {
    let parent = |node: NodeId| scene.nodes[node].parent;
    let nodes = scene.nodes.values().filter(|node| !node.kind().is_port()).map(|node| (node.parent, node.rect));
    let boxes: Vec<_> = nodes.chain(scene.labels.iter().map(|label| (parent(label.node), label.rect))).collect();
    for (index, &(container, rect)) in boxes.iter().enumerate() {
        let frame = container.get().map(|container| &scene.nodes[container]);
        let outer = frame.map_or(scene.header.bounds, |frame| frame.rect);
        assert_eq!(outer.union(rect), outer, "{rect:?} sticks out of its container");
        assert!(frame.is_none_or(|frame| !overlap(frame.label_rect(), rect)), "{rect:?} covers a header");
        assert_eq!(
            boxes[..index].iter().find(|other| other.0 == container && overlap(other.1, rect)),
            None,
            "{rect:?} is covered"
        );
    }
    for wire in &scene.wires {
        let points = scene.points(wire);
        assert!(scene.nodes[wire.from].rect.touches(Rect::at(points[0])), "a wire starts off its node");
        assert!(scene.nodes[wire.to].rect.touches(Rect::at(points[points.len() - 1])), "a wire ends off its node");
        // A piece stays within the box of its two ends.
        for piece in points.windows(2).map(|pair| Rect::at(pair[0]).union(Rect::at(pair[1]))) {
            assert_eq!(
                boxes.iter().find(|other| other.0 == parent(wire.from) && overlap(other.1, piece)),
                None,
                "{piece:?} is crossed"
            );
        }
    }
}
