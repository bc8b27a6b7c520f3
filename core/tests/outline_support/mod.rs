//! Models in an unknown dialect, whose layers are known because they are planted.

// Each test file uses a part of this.
#![allow(dead_code)]

use std::fmt::Write;

use proptest::prelude::*;

#[derive(Clone, Debug)]
pub struct Plan {
    /// For each op of a branch in a layer: its name, and how far back its second operand is.
    pub branches: [Vec<(u8, u8)>; 2],
    pub copies: usize,
    /// The copy that has one more op.
    pub odd: Option<usize>,
    pub has_scopes: bool,
    pub has_other_shapes: bool,
    /// Whether what is computed from weights alone stands at the top.
    pub is_hoisted: bool,
    /// Whether a backward pass follows, which uses values of each layer.
    pub is_training: bool,
}

pub fn plans() -> impl Strategy<Value = Plan> {
    let branch = || prop::collection::vec((0..12_u8, 0..4_u8), 10..30);
    ([branch(), branch()], 4..12_usize, prop::option::of(0..12_usize), any::<[bool; 4]>()).prop_map(
        |(branches, copies, odd, [has_scopes, has_other_shapes, is_hoisted, is_training])| {
            let odd = odd.map(|odd| odd % copies);
            Plan { branches, copies, odd, has_scopes, has_other_shapes, is_hoisted, is_training }
        },
    )
}

impl Plan {
    pub fn plain(copies: usize) -> Self {
        let branches = [3, 5].map(|stride: u8| (0..20).map(|index| (index * stride % 11, index % 3)).collect());
        Self {
            branches,
            copies,
            odd: None,
            has_scopes: false,
            has_other_shapes: false,
            is_hoisted: false,
            is_training: false,
        }
    }

    /// The values of a layer are called `%lCOPY_...`, and those of its backward pass `%gCOPY_...`.
    pub fn text(&self) -> String {
        let (mut top, mut body, mut x) = (String::new(), String::new(), "%embedded".to_owned());
        let place = |scope: String| if self.has_scopes { format!(" loc(\"net/{scope}/op\")") } else { String::new() };
        _ = writeln!(body, "{x} = my.embed %x, %x : tensor<4xf32>{}", place("embed".into()));
        for copy in 0..self.copies {
            let ty = format!("tensor<{}xf32>", if self.has_other_shapes { 4 + copy } else { 4 });
            for (branch, ops) in self.branches.iter().enumerate() {
                let (name, end) =
                    (format!("%l{copy}_{branch}"), format!(": {ty}{}", place(format!("layer{copy}/part{branch}"))));
                let weights = if self.is_hoisted { &mut top } else { &mut body };
                _ = writeln!(weights, "{name}_w = my.turn %w{copy}_{branch} {end}");
                _ = writeln!(body, "{name}_0 = my.dot{branch} {x}, {name}_w {end}");
                for (index, &(kind, back)) in ops.iter().enumerate() {
                    let mut last = format!("{name}_{index}");
                    if self.odd == Some(copy) && (branch, index) == (1, 5) {
                        _ = writeln!(body, "{name}_extra = my.clip {last} {end}");
                        last = format!("{name}_extra");
                    }
                    let other = index.saturating_sub(back.into());
                    _ = writeln!(body, "{name}_{} = my.op{kind} {last}, {name}_{other} {end}", index + 1);
                }
                _ = writeln!(body, "{name}_sum = my.add {x}, {name}_{} {end}", ops.len());
                x = format!("{name}_sum");
            }
        }
        _ = writeln!(body, "%head = my.head {x}, {x} : tensor<4xf32>{}", place("head".into()));
        x = "%head".into();
        for copy in (0..self.copies).rev().filter(|_| self.is_training) {
            for index in 0..8 {
                _ = writeln!(
                    body,
                    "%g{copy}_{index} = my.back{index} {x}, %l{copy}_0_{index} : tensor<4xf32>{}",
                    place(format!("back{copy}"))
                );
                x = format!("%g{copy}_{index}");
            }
        }
        let weights: String = (0..self.copies).map(|copy| format!(", %w{copy}_0: f32, %w{copy}_1: f32")).collect();
        format!("func.func @model(%x: f32{weights}) {{\n{top}{body}return {x} : tensor<4xf32>\n}}\n")
    }
}
