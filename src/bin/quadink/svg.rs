//! Writes outlines as SVG, in the pixels of a canvas.

use std::fmt::Write;

use glam::{DMat3, DVec2, DVec3};
use quadink::kurbo::{self, BezPath, PathEl, Point};
use quadink::{Color, InkPath, Width};

use crate::dxf::Piece;

/// How far a chord may stray from a curve that perspective has bent, in pixels.
const FLATNESS: f64 = 0.02;

const ROUND_PEN: &str = r#"fill="none" stroke-linecap="round" stroke-linejoin="round""#;

pub struct Svg {
    text: String,
    size: DVec2,
}

impl Svg {
    pub fn new([width, height]: [u32; 2], background: Color, title: &str) -> Self {
        let is_allowed = |c: &char| *c == '\n' || !(c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'));
        let title: String = title.chars().filter(is_allowed).collect();
        let title = title.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let size = format!(r#"width="{width}" height="{height}""#);
        let mut text = format!("<svg xmlns=\"http://www.w3.org/2000/svg\" {size} viewBox=\"0 0 {width} {height}\">\n");
        text += &format!("<title>{title}</title>\n");
        if background.a > 0 {
            text += &format!("<rect {size} {}/>\n", paint("fill", background));
        }
        Self { text, size: DVec2::new(width.into(), height.into()) }
    }

    /// `to_pixels` maps the path's plane to the canvas. What it maps to a negative w is left out.
    pub fn ink(&mut self, ink: &InkPath, to_pixels: DMat3) {
        let width = ink.pen.map(|pen| match pen {
            Width::Pixels(pixels) => pixels,
            Width::Ems(length) | Width::Units(length) => {
                let middle = ink.path.control_box().center();
                let depth = to_pixels.row(2).dot(DVec3::new(middle.x, middle.y, 1.0));
                length * (to_pixels.determinant() / depth.powi(3)).abs().sqrt()
            }
        });
        let path = self.project(&ink.path, to_pixels, width.is_none());
        self.path(&path, ink.color, width);
    }

    /// A drawing's lines, a pixel wide, and its triangles.
    pub fn linework(&mut self, pieces: &[Piece], to_pixels: DMat3) {
        for alike in pieces.chunk_by(|a, b| a.color == b.color && !a.is_filled && !b.is_filled) {
            let mut path = BezPath::new();
            for piece in alike {
                let [a, b, c] =
                    piece.points.map(|point| Point::from(<(f64, f64)>::from(to_pixels.transform_point2(point))));
                path.extend((path.current_position() != Some(a)).then_some(PathEl::MoveTo(a)));
                path.extend([PathEl::LineTo(b)].into_iter().chain(piece.is_filled.then_some(PathEl::LineTo(c))));
            }
            self.path(&path, alike[0].color, (!alike[0].is_filled).then_some(1.0));
        }
    }

    fn path(&mut self, path: &BezPath, color: Color, pen: Option<f64>) {
        let (canvas, reach) = (kurbo::Rect::new(0.0, 0.0, self.size.x, self.size.y), pen.unwrap_or(0.0));
        if !path.is_empty() && path.control_box().overlaps(canvas.inflate(reach, reach)) {
            let style = pen.map_or_else(
                || paint("fill", color),
                |width| format!(r#"{} stroke-width="{width:.3}" {ROUND_PEN}"#, paint("stroke", color)),
            );
            self.text += r#"<path d=""#;
            push_data(&mut self.text, path);
            let _ = writeln!(self.text, r#"" {style}/>"#);
        }
    }

    fn project(&self, path: &BezPath, map: DMat3, is_filled: bool) -> BezPath {
        let lifted = |point: Point| map * DVec3::new(point.x, point.y, 1.0);
        if map.x_axis.z == 0.0 && map.y_axis.z == 0.0 {
            let [x, y, origin] = [map.x_axis, map.y_axis, map.z_axis].map(|column| column / map.z_axis.z);
            return kurbo::Affine::new([x.x, x.y, y.x, y.y, origin.x, origin.y]) * path;
        }
        // A curve in perspective is no Bézier curve, so it becomes chords, cut off well outside the canvas.
        let inside = [
            DVec3::new(1.0, 0.0, self.size.x),
            DVec3::new(-1.0, 0.0, 2.0 * self.size.x),
            DVec3::new(0.0, 1.0, self.size.y),
            DVec3::new(0.0, -1.0, 2.0 * self.size.y),
        ];
        let bounds = path.control_box();
        let corners = [(bounds.x0, bounds.y0), (bounds.x0, bounds.y1), (bounds.x1, bounds.y0), (bounds.x1, bounds.y1)]
            .map(|corner| lifted(corner.into()));
        let pixels = quadink::Bounds::around(corners.map(|corner| corner.truncate() / corner.z)).size().length();
        let pixels = if corners.iter().all(|corner| corner.z > 0.0) { pixels.min(1e5) } else { 1e5 };
        let mut polygons: Vec<Vec<DVec3>> = Vec::new();
        kurbo::flatten(path, 0.5 * FLATNESS * bounds.size().max_side() / pixels.max(1.0), |element| match element {
            PathEl::MoveTo(point) => polygons.push(vec![lifted(point)]),
            PathEl::LineTo(point) => polygons.last_mut().into_iter().for_each(|polygon| polygon.push(lifted(point))),
            _ => polygons.last_mut().filter(|_| !is_filled).into_iter().for_each(|polygon| polygon.push(polygon[0])),
        });
        let point = |point: &DVec3| Point::new(point.x / point.z, point.y / point.z);
        let mut projected = BezPath::new();
        for polygon in polygons {
            // An open line is clipped chord by chord, each as a polygon of two corners.
            let parts = if is_filled { vec![polygon] } else { polygon.windows(2).map(<[DVec3]>::to_vec).collect() };
            for part in parts.into_iter().map(|part| inside.iter().fold(part, clip)).filter(|part| part.len() > 1) {
                let start =
                    Some(point(&part[0])).filter(|&start| is_filled || projected.current_position() != Some(start));
                projected.extend(
                    start.map(PathEl::MoveTo).into_iter().chain(part[1..].iter().map(point).map(PathEl::LineTo)),
                );
                projected.extend(is_filled.then_some(PathEl::ClosePath));
            }
        }
        projected
    }

    pub fn finish(self) -> Vec<u8> {
        (self.text + "</svg>\n").into_bytes()
    }
}

/// The part of a polygon on which `plane` is positive.
fn clip(polygon: Vec<DVec3>, plane: &DVec3) -> Vec<DVec3> {
    let sides = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let kept = sides.flat_map(|(&from, &to)| {
        let [near, far] = [from, to].map(|point| plane.dot(point));
        [(near > 0.0).then_some(from), ((near > 0.0) != (far > 0.0)).then(|| from.lerp(to, near / (near - far)))]
    });
    kept.flatten().collect()
}

fn paint(property: &str, Color { r, g, b, a }: Color) -> String {
    let opacity =
        if a < u8::MAX { format!(r#" {property}-opacity="{:.3}""#, f64::from(a) / 255.0) } else { String::new() };
    format!(r##"{property}="#{r:02x}{g:02x}{b:02x}"{opacity}"##)
}

/// Path data, to a thousandth of a pixel.
fn push_data(text: &mut String, path: &BezPath) {
    for element in path.elements() {
        let (command, points): (char, &[Point]) = match *element {
            PathEl::MoveTo(a) => ('M', &[a]),
            PathEl::LineTo(a) => ('L', &[a]),
            PathEl::QuadTo(a, b) => ('Q', &[a, b]),
            PathEl::CurveTo(a, b, c) => ('C', &[a, b, c]),
            PathEl::ClosePath => ('Z', &[]),
        };
        text.push(command);
        for (index, number) in points.iter().flat_map(|point| [point.x, point.y]).enumerate() {
            text.extend((index > 0).then_some(' '));
            push_thousandths(text, (number * 1e3 + 0.5_f64.copysign(number)) as i64);
        }
    }
}

/// Formatting floats would take most of the time to write a file.
fn push_thousandths(text: &mut String, count: i64) {
    let (mut digits, size) = (itoa::Buffer::new(), count.unsigned_abs());
    text.extend((count < 0).then_some('-'));
    text.push_str(digits.format(size / 1000));
    let fraction = digits.format(1000 + size % 1000)[1..].trim_end_matches('0');
    if !fraction.is_empty() {
        text.push('.');
        text.push_str(fraction);
    }
}
