//! Draws the lines and arcs of a stroke glyph.

use std::f64::consts::PI;

use kurbo::{BezPath, Point, Vec2};

/// The most lines and curves in a glyph, and the most steps taken to draw it.
pub(crate) const MAX_STEPS: usize = 8192;
/// The most glyphs within one another.
pub(crate) const MAX_NESTING: usize = 16;
/// An arc is drawn in parabolas that turn at most this far, and so keep within a five-thousandth of its radius.
const WIDEST_TURN: f64 = PI / 8.0;

#[derive(Default)]
pub(super) struct Pen {
    pub path: BezPath,
    pub at: Point,
    /// Whether the path has reached `at`.
    is_joined: bool,
}

impl Pen {
    pub fn jump(&mut self, to: Point) {
        (self.at, self.is_joined) = (to, self.is_joined && to == self.at);
    }

    /// Adds strokes, and stays where it is.
    pub fn add(&mut self, strokes: BezPath) {
        self.path.extend(strokes);
        self.is_joined = false;
    }

    fn begin(&mut self) {
        if !std::mem::replace(&mut self.is_joined, true) {
            self.path.move_to(self.at);
        }
    }

    /// A line, or an arc whose height over half its chord is `bulge`, anticlockwise if that is positive.
    pub fn bulge(&mut self, to: Point, bulge: f64) {
        if bulge.abs() < 1e-6 || to == self.at {
            self.begin();
            self.path.line_to(to);
        } else {
            let center = self.at.midpoint(to) + (to - self.at).turn_90() * ((1.0 / bulge - bulge) / 4.0);
            self.arc(self.at - center, 4.0 * bulge.atan());
        }
        self.at = to;
    }

    /// An arc through `sweep` radians about the point from which `radial` leads to the pen.
    pub fn arc(&mut self, radial: Vec2, sweep: f64) {
        self.begin();
        let parts = (sweep.abs() / WIDEST_TURN - 1e-9).ceil().clamp(1.0, 32.0);
        let (center, step) = (self.at - radial, sweep / parts);
        let along = |part: f64| Vec2::from_angle(radial.atan2() + part * step) * radial.length();
        for part in 0..parts as u32 {
            self.at = center + along(f64::from(part) + 1.0);
            self.path.quad_to(center + along(f64::from(part) + 0.5) / (0.5 * step).cos(), self.at);
        }
    }

    pub fn is_overfull(&self) -> bool {
        self.path.elements().len() > MAX_STEPS
    }
}
