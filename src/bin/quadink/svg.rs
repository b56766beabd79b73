//! Writes outlines as SVG, in the pixels of a canvas.

use std::fmt::Write;

use glam::{DMat3, DVec2, DVec3};
use quadink::kurbo::{self, BezPath, PathEl, Point};
use quadink::{Color, InkPath};

/// How far a chord may stray from a curve that perspective has bent, in pixels.
const FLATNESS: f64 = 0.02;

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
    pub fn fill(&mut self, ink: &InkPath, to_pixels: DMat3) {
        let path = self.project(&ink.path, to_pixels);
        if path.control_box().overlaps(kurbo::Rect::new(0.0, 0.0, self.size.x, self.size.y)) && !path.is_empty() {
            let _ = writeln!(self.text, r#"<path d="{}" {}/>"#, data(&path), paint("fill", ink.color));
        }
    }

    fn project(&self, path: &BezPath, map: DMat3) -> BezPath {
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
        kurbo::flatten(path, 0.5 * FLATNESS * bounds.size().min_side() / pixels.max(1.0), |element| match element {
            PathEl::MoveTo(point) => polygons.push(vec![lifted(point)]),
            PathEl::LineTo(point) => polygons.last_mut().into_iter().for_each(|polygon| polygon.push(lifted(point))),
            _ => {}
        });
        let mut projected = BezPath::new();
        for polygon in
            polygons.into_iter().map(|polygon| inside.iter().fold(polygon, clip)).filter(|polygon| polygon.len() > 2)
        {
            let mut points = polygon.iter().map(|point| Point::new(point.x / point.z, point.y / point.z));
            projected.extend(points.next().map(PathEl::MoveTo).into_iter().chain(points.map(PathEl::LineTo)));
            projected.close_path();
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
fn data(path: &BezPath) -> String {
    let mut text = String::new();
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
            let _ = write!(text, "{}{}", if index > 0 { " " } else { "" }, (number * 1e3).round() / 1e3);
        }
    }
    text
}
