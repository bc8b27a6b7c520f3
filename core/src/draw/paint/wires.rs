//! Wires, with their arrows and labels.

use super::*;

/// Wires come in order of place, so those that share a curve are close together.
const MAX_REMEMBERED_CURVES: usize = 20_000;

impl Painter<'_> {
    fn wire_pen(&self, wire: &Wire) -> Pen {
        let (look, theme) = (self.look, self.look.theme);
        let is_dimmed = look.is(wire.from, Highlight::Dimmed) || look.is(wire.to, Highlight::Dimmed);
        let is_selected = look.selected.is_some_and(|selected| wire.from == selected || wire.to == selected);
        // Wide lines are far slower to draw than hairlines, and far out they would hide the nodes.
        let wide = if look.scale < MIN_SCALE_FOR_ROWS { 1.0 / look.scale } else { 2.0 };
        let (colour, width) = match wire.kind() {
            _ if look.is_lit(wire.flow) => return pen(theme.selection, wide),
            WireKind::Branch => (theme.branch, wide),
            WireKind::BackBranch => (theme.back_branch, wide),
            WireKind::Removed => (theme.badge(Badge::Removed).map_or(theme.wire, |(colour, _)| colour), 1.0),
            WireKind::Bundle if is_selected => return pen(theme.selection, 1.5 * wide),
            WireKind::Bundle => (theme.wire.towards(theme.background, 35), 1.5 * wide),
            _ if is_selected => return pen(theme.selection, 1.0),
            _ => (theme.wire, 1.0),
        };
        Pen {
            colour: look.shade(colour, is_dimmed),
            width,
            is_dashed: matches!(wire.kind(), WireKind::Removed | WireKind::BackBranch),
        }
    }

    /// All wires of one pen are one path.
    pub(super) fn wires<'w>(&mut self, wires: impl Iterator<Item = &'w Wire>) {
        let mut batches: Vec<(Pen, Vec<Stroke>, Vec<Stroke>)> = Vec::new();
        // Wires share the curves of their track, which would darken if drawn twice.
        let mut curves = rustc_hash::FxHashSet::default();
        let mut numbered = Vec::new();
        for wire in wires {
            if curves.len() > MAX_REMEMBERED_CURVES {
                curves.clear();
            }
            let pen = self.wire_pen(wire);
            let index = batches.iter().position(|batch| batch.0 == pen).unwrap_or_else(|| {
                batches.push((pen, Vec::new(), Vec::new()));
                batches.len() - 1
            });
            let (_, lines, arrows) = &mut batches[index];
            self.trace(wire, &mut |piece| curves.insert((index, piece)), lines);
            if wire.tip() != Tip::None && self.look.scale >= MIN_SCALE_FOR_TITLES {
                self.arrow(wire, arrows);
            }
            if let (Tip::Numbered(number), true) = (wire.tip(), self.look.scale >= MIN_SCALE_FOR_ROWS) {
                numbered.push((wire, number, pen.colour));
            }
        }
        let theme = self.look.theme;
        batches.order_by(|(pen, ..)| (pen.colour == theme.selection, pen.colour == theme.wire));
        for (pen, lines, arrows) in batches {
            self.surface.path(&lines, None, Some(pen));
            self.surface.path(&arrows, Some(pen.colour), None);
        }
        for (wire, number, colour) in numbered {
            self.port_number(wire, number, colour);
        }
    }

    /// In a circle over the arrow.
    fn port_number(&mut self, wire: &Wire, number: u32, colour: Colour) {
        let Some(&Point { x, y }) = self.scene.points(wire).last() else { return };
        let centre = if self.scene.is_horizontal() { Point { x: x - 6, y } } else { Point { x, y: y - 6 } };
        let (circle, text) = (self.place(Rect::at(centre).grown(5)), number.to_string());
        self.surface.rect(circle, [5.0; 2], Some(self.look.theme.background), Some(pen(colour, 1.0)));
        let [left, baseline] = self.at(centre.x + 1, centre.y + 3);
        self.surface.text(&text, [left - Font::Port.width(&text) as f32 / 2.0, baseline + 0.5], Font::Port, colour);
    }

    fn on_grid(&self, point: Point) -> [f32; 2] {
        self.at(point.x, point.y).map(|coordinate| coordinate + 0.5)
    }

    fn trace(&self, wire: &Wire, is_new: &mut dyn FnMut([Point; 2]) -> bool, out: &mut Vec<Stroke>) {
        let flow = usize::from(!self.scene.is_horizontal());
        let points = self.scene.points(wire);
        let mut heading = 1.0;
        out.push(Stroke::Move(self.on_grid(points[0])));
        for pair in points.windows(2) {
            let (from, to) = (self.on_grid(pair[0]), self.on_grid(pair[1]));
            let (mut first, mut second) = (from, to);
            if from[1 - flow] == to[1 - flow] {
                out.push(Stroke::Line(to));
                continue;
            } else if from[flow] == to[flow] {
                first[flow] += heading * TURN_REACH as f32;
                second[flow] = first[flow];
                heading = -heading;
            } else {
                first[flow] += (to[flow] - from[flow]) * 0.6;
                second[flow] -= (to[flow] - from[flow]) * 0.6;
            }
            out.push(if is_new([pair[0], pair[1]]) { Stroke::Curve([first, second, to]) } else { Stroke::Move(to) });
        }
    }

    fn arrow(&self, wire: &Wire, out: &mut Vec<Stroke>) {
        let points = self.scene.points(wire);
        let [x, y] = self.on_grid(points[points.len() - 1]);
        let is_wide = matches!(wire.kind(), WireKind::Branch | WireKind::BackBranch | WireKind::Bundle);
        let size = if is_wide { 1.5 } else { 1.0 };
        let corner = |side: f32| {
            if self.scene.is_horizontal() {
                [x - 6.0 * size, y + side * size]
            } else {
                [x + side * size, y - 6.0 * size]
            }
        };
        out.extend([Stroke::Move([x, y]), Stroke::Line(corner(-2.8)), Stroke::Line(corner(2.8))]);
    }

    pub(super) fn edge_label(&mut self, label: &EdgeLabel) {
        let colour = self.look.shade(self.look.theme.faint_text, self.look.is(label.node, Highlight::Dimmed));
        self.surface.text(
            self.scene.texts.get(Some(label.text)),
            self.at(label.rect.x, label.rect.bottom() - 2),
            Font::Row,
            colour,
        );
    }
}

/// How far a point is from the piece of a wire between two of its points, with a curve taken as a few lines.
pub fn distance_to_piece(point: Point, from: Point, to: Point, is_horizontal: bool) -> f32 {
    let local = |at: Point| {
        let (x, y) = ((at.x - point.x) as f32, (at.y - point.y) as f32);
        if is_horizontal { (y, x) } else { (x, y) }
    };
    let (from, to) = (local(from), local(to));
    let on_curve = |step: u8| {
        let t = f32::from(step) / 8.0;
        (
            from.0 + (to.0 - from.0) * t * t * (3.0 - 2.0 * t),
            from.1 + (to.1 - from.1) * t * (1.8 - 2.4 * t + 1.6 * t * t),
        )
    };
    let to_line = |(a, b): ((f32, f32), (f32, f32))| {
        let (dx, dy) = (b.0 - a.0, b.1 - a.1);
        let t = (-(a.0 * dx + a.1 * dy) / (dx * dx + dy * dy).max(1.0)).clamp(0.0, 1.0);
        ((a.0 + t * dx).powi(2) + (a.1 + t * dy).powi(2)).sqrt()
    };
    (0..8).map(|step| to_line((on_curve(step), on_curve(step + 1)))).fold(f32::MAX, f32::min)
}
