//! A scene as an SVG document.

use std::fmt::Write;

use super::paint::{Look, Pen, Stroke, Surface, paint};
use super::{Colour, Finder, Font};

const MARGIN: i32 = 20;

pub fn to_svg(finder: &Finder, look: Look<'_>) -> String {
    let area = finder.scene.header.bounds.grown(MARGIN);
    let (width, height) = (area.width, area.height);
    let size = format!(r#"width="{width}" height="{height}""#);
    let mut svg = Svg(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" {size} viewBox=\"0 0 {width} {height}\" font-family=\"{}\" xml:space=\"preserve\">\n<rect {size} fill=\"{}\"/>\n",
        Font::FAMILY,
        look.theme.background
    ));
    paint(finder, area, look, usize::MAX, &mut svg);
    svg.0 + "</svg>\n"
}

struct Svg(String);

impl Svg {
    fn close(&mut self, fill: Option<Colour>, outline: Option<Pen>) {
        _ = write!(self.0, r#" fill="{}""#, fill.map_or("none".into(), |colour| colour.to_string()));
        if let Some(Pen { colour, width, is_dashed }) = outline {
            _ = write!(
                self.0,
                r#" stroke="{colour}" stroke-width="{width}"{}"#,
                if is_dashed { r#" stroke-dasharray="4 3""# } else { "" }
            );
        }
        self.0 += "/>\n";
    }
}

impl Surface for Svg {
    fn rect(
        &mut self,
        [x, y, width, height]: [f32; 4],
        [top, bottom]: [f32; 2],
        fill: Option<Colour>,
        outline: Option<Pen>,
    ) {
        _ = if top == bottom {
            write!(self.0, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{top}""#)
        } else {
            let (side, span) = (height - top, width - 2.0 * top);
            write!(
                self.0,
                r#"<path d="M{x} {}v-{side}q0 -{top} {top} -{top}h{span}q{top} 0 {top} {top}v{side}z""#,
                y + height
            )
        };
        self.close(fill, outline);
    }

    fn path(&mut self, strokes: &[Stroke], fill: Option<Colour>, outline: Option<Pen>) {
        // XML parsers limit the length of an attribute.
        let mut rest = strokes;
        while !rest.is_empty() {
            let next_start = rest.iter().skip(2000).position(|stroke| matches!(stroke, Stroke::Move(_)));
            let (part, later) = rest.split_at(next_start.map_or(rest.len(), |index| index + 2000));
            self.0 += "<path d=\"";
            for stroke in part {
                _ = match stroke {
                    Stroke::Move([x, y]) => write!(self.0, "M{x} {y}"),
                    Stroke::Line([x, y]) => write!(self.0, "L{x} {y}"),
                    Stroke::Curve([[a, b], [c, d], [x, y]]) => write!(self.0, "C{a} {b} {c} {d} {x} {y}"),
                };
            }
            self.0 += "\"";
            self.close(fill, outline);
            rest = later;
        }
    }

    fn text(&mut self, text: &str, [x, y]: [f32; 2], font: Font, colour: Colour) {
        let weight = if font.is_bold() { r#" font-weight="bold""# } else { "" };
        let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        // XML has no way to spell these.
        let text = text.replace(|c: char| c.is_control() || c == '\u{fffe}' || c == '\u{ffff}', "\u{fffd}");
        _ = writeln!(
            self.0,
            r#"<text x="{x}" y="{y}" font-size="{}"{weight} fill="{colour}">{text}</text>"#,
            font.size()
        );
    }
}
