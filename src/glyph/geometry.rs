//! Quadratic curves, and distances between segments and polygons.

use glam::DVec2;

use crate::Bounds;

/// A quadratic Bézier curve. A straight one has its control point on its start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Curve {
    pub from: DVec2,
    pub control: DVec2,
    pub to: DVec2,
}

impl Curve {
    pub fn through(points: [kurbo::Point; 3]) -> Self {
        let [from, control, to] = points.map(|point| DVec2::new(point.x, point.y));
        Self { from, control, to }
    }

    /// Continues a path that has reached the curve's start.
    pub fn add_to(&self, path: &mut kurbo::BezPath) {
        let [control, to] = [self.control, self.to].map(|point| (point.x, point.y));
        if self.is_straight() { path.line_to(to) } else { path.quad_to(control, to) }
    }

    /// The box of a monotone curve.
    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.from.min(self.to), max: self.from.max(self.to) }
    }

    pub fn reversed(&self) -> Self {
        Self { from: self.to, control: if self.is_straight() { self.to } else { self.control }, to: self.from }
    }

    pub fn halves(&self) -> [Self; 2] {
        let middle = self.at(0.5);
        let second = if self.is_straight() { middle } else { self.control.midpoint(self.to) };
        [
            Self { control: self.from.midpoint(self.control), to: middle, ..*self },
            Self { from: middle, control: second, ..*self },
        ]
    }

    pub fn is_straight(&self) -> bool {
        self.control == self.from
    }

    pub fn map(&self, f: impl Fn(DVec2) -> DVec2) -> Self {
        Self { from: f(self.from), control: f(self.control), to: f(self.to) }
    }

    /// The point at `t`; a straight curve is walked at an even pace.
    pub fn at(&self, t: f64) -> DVec2 {
        let mix = |a: DVec2, b: DVec2| a * (1.0 - t) + b * t;
        if self.is_straight() {
            mix(self.from, self.to)
        } else {
            mix(mix(self.from, self.control), mix(self.control, self.to))
        }
    }

    pub fn velocity(&self, t: f64) -> DVec2 {
        if self.is_straight() {
            self.to - self.from
        } else {
            2.0 * (self.control - self.from).lerp(self.to - self.control, t)
        }
    }

    /// Twice the area of the control triangle: positive where the curve turns left.
    pub fn turn(&self) -> f64 {
        (self.control - self.from).perp_dot(self.to - self.from)
    }

    /// The greatest distance from the curve to the line through its ends.
    pub fn bulge(&self) -> f64 {
        0.5 * self.turn().abs() / self.from.distance(self.to)
    }

    /// For a monotone curve, the x at which it reaches height `y`, which must lie between its ends.
    pub fn x_at(&self, y: f64) -> f64 {
        let (rise, first, second) = ((y - self.from.y).abs(), self.control.y - self.from.y, self.to.y - self.control.y);
        if self.is_straight() {
            return self.at(rise / second.abs()).x;
        }
        let root = (first * first + (second.abs() - first.abs()) * rise).max(0.0).sqrt();
        self.at(rise / (first.abs() + root).max(f64::MIN_POSITIVE)).x
    }

    /// Chords that stay within `tolerance` of the curve.
    pub fn chords(self, tolerance: f64) -> impl Iterator<Item = [DVec2; 2]> {
        let bend = if self.is_straight() { 0.0 } else { (self.from - 2.0 * self.control + self.to).length() };
        let count = (0.25 * bend / tolerance).sqrt().ceil().max(1.0);
        (0..count as u32).map(move |i| [self.at(f64::from(i) / count), self.at(f64::from(i + 1) / count)])
    }
}

/// The sides of a closed polygon.
pub(super) fn sides(polygon: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> + '_ {
    polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&a, &b)| [a, b])
}

/// Whether a ray from `point` to the right crosses the closed chain of `segments` an odd number of times.
pub(super) fn encloses(segments: impl IntoIterator<Item = [DVec2; 2]>, point: DVec2) -> bool {
    let crosses = |[a, b]: &[DVec2; 2]| {
        (a.y <= point.y) != (b.y <= point.y) && ((*b - *a).perp_dot(point - *a) > 0.0) == (b.y > a.y)
    };
    segments.into_iter().filter(crosses).count() % 2 == 1
}

pub(super) fn distance_squared(point: DVec2, [from, to]: [DVec2; 2]) -> f64 {
    let along = to - from;
    let t = ((point - from).dot(along) / along.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    point.distance_squared(from + along * t)
}

/// Whether any part of `segment` is within `reach` of the filled `polygon`, whose box is `bounds`.
pub(super) fn is_near(polygon: &[DVec2], bounds: Bounds, segment: [DVec2; 2], reach: f64) -> bool {
    let [a, b] = segment;
    let close = |point: DVec2, segment: [DVec2; 2]| distance_squared(point, segment) < reach * reach;
    let parts = |[from, to]: [DVec2; 2], [p, q]: [DVec2; 2]| {
        (to - from).perp_dot(p - from) * (to - from).perp_dot(q - from) < 0.0
    };
    let meets = |side: [DVec2; 2]| {
        close(side[0], segment) || close(a, side) || close(b, side) || (parts(side, segment) && parts(segment, side))
    };
    bounds.grown(DVec2::splat(reach)).overlaps(Bounds { min: a.min(b), max: a.max(b) })
        && (sides(polygon).any(meets) || encloses(sides(polygon), a))
}
