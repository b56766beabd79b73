//! The one cleaned outline from which every form is built.

use arrayvec::ArrayVec;
use glam::DVec2;
use kurbo::{BezPath, ParamCurve, ParamCurveExtrema, PathEl, PathSeg, QuadBez};

use super::geometry::Curve;
use super::union::unite;
use crate::Bounds;
use crate::font::{RawOutline, Source};

/// The most that a quadratic may stray from the cubic that it stands for, in ems.
const CUBIC_TOLERANCE: f64 = 1.0 / 16384.0;
/// Edges closer than this many ems are one edge to the union.
const UNION_TOLERANCE: f64 = 1e-7;
/// Coordinates are stored in sixteen bits.
const MAX_UNITS: f64 = 65534.0;

/// Closed contours that neither overlap nor cross, with ink on their left, in pieces monotone in x and y.
///
/// Coordinates are whole numbers of units. A unit is a power of two times the font's own, so the font's points are kept.
#[derive(Debug)]
pub(crate) struct Outline {
    pub pieces: Vec<Piece>,
    /// The lower left corner of the ink, in ems.
    pub origin: DVec2,
    /// The upper right corner of the ink, in units.
    pub extent: DVec2,
    /// One unit, in ems.
    pub unit: f64,
}

#[derive(Debug)]
pub(crate) struct Piece {
    pub curve: Curve,
    /// The pieces before and after this one on its contour.
    pub previous: usize,
    pub next: usize,
}

impl Outline {
    /// Blank for a glyph that cannot be read.
    pub fn of(source: &Source, glyph: u16) -> Self {
        source.outline(glyph).map_or_else(Self::blank, |raw| Self::new(&raw))
    }

    fn blank() -> Self {
        Self { pieces: Vec::new(), origin: DVec2::ZERO, extent: DVec2::ZERO, unit: 1.0 }
    }

    /// Unites the contours by the non-zero rule.
    pub fn new(raw: &RawOutline) -> Self {
        let contours = unite(monotone_contours(raw), UNION_TOLERANCE * raw.units_per_em);
        let bounds = Bounds::around(contours.iter().flatten().map(|curve| curve.from));
        if bounds.size().min_element() <= 0.0 {
            return Self::blank();
        }
        let unit = (bounds.size().max_element() / MAX_UNITS).log2().ceil().exp2();
        let origin = (bounds.min / unit).round();
        // The cast rounds down, and is several times quicker than `round`.
        let to_units = |point: DVec2| (point * unit.recip() - origin + 0.5).as_ivec2().as_dvec2();
        let mut outline = Self {
            pieces: Vec::with_capacity(contours.iter().map(Vec::len).sum()),
            origin: origin * unit / raw.units_per_em,
            extent: to_units(bounds.max),
            unit: unit / raw.units_per_em,
        };
        for contour in contours {
            outline.push_contour(contour.iter().map(|curve| curve.map(to_units)));
        }
        outline
    }

    fn push_contour(&mut self, curves: impl Iterator<Item = Curve>) {
        let first = self.pieces.len();
        let curves = curves.filter(|curve| curve.from != curve.to).map(tidy).zip(first..);
        self.pieces.extend(curves.map(|(curve, index)| Piece {
            curve,
            previous: index.wrapping_sub(1),
            next: index + 1,
        }));
        if let Some(last) = self.pieces.len().checked_sub(1).filter(|&last| last >= first) {
            (self.pieces[first].previous, self.pieces[last].next) = (last, first);
        }
    }

    /// The size of the ink, in ems.
    pub fn size(&self) -> DVec2 {
        self.extent * self.unit
    }

    /// The box of the ink, in ems.
    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.origin, max: self.origin + self.size() }
    }

    /// The pieces, in ems.
    pub fn curves(&self) -> impl Iterator<Item = Curve> + '_ {
        self.pieces.iter().map(|piece| piece.curve.map(|point| self.origin + point * self.unit))
    }

    /// The contours, in ems.
    pub fn path(&self) -> BezPath {
        let (mut path, point) = (BezPath::new(), |p: DVec2| (p.x, p.y));
        for (index, (curve, piece)) in self.curves().zip(&self.pieces).enumerate() {
            if piece.previous >= index {
                path.move_to(point(curve.from));
            }
            curve.add_to(&mut path);
            if piece.next <= index {
                path.close_path();
            }
        }
        path
    }
}

/// Keeps a rounded piece monotone, and makes it straight if it bulges by under half a unit, as rounding alone may make it.
fn tidy(curve: Curve) -> Curve {
    let curve = Curve { control: curve.bounds().nearest(curve.control), ..curve };
    if curve.turn().powi(2) < curve.from.distance_squared(curve.to) {
        Curve { control: curve.from, ..curve }
    } else {
        curve
    }
}

/// The contours, closed, in monotone quadratics. Cubics go first because the union errs on those that loop.
fn monotone_contours(raw: &RawOutline) -> Vec<Vec<Curve>> {
    // A glyph of many ems is rounded more coarsely than that anyway.
    let tolerance = (CUBIC_TOLERANCE * raw.units_per_em).max(raw.path.control_box().size().max_side() / MAX_UNITS);
    let contours = raw.path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
    let contours = contours.filter(|contour| matches!(contour[0], PathEl::MoveTo(_))).map(|contour| {
        let mut curves: Vec<Curve> = Vec::with_capacity(4 * contour.len());
        let mut push = |quad: QuadBez| {
            for curve in monotone_parts(quad) {
                let from = curves.last().map_or(curve.from, |last| last.to);
                let is_straight = curve.turn() == 0.0;
                curves.extend((from != curve.to).then_some(Curve {
                    from,
                    control: if is_straight { from } else { curve.control },
                    ..curve
                }));
            }
        };
        for segment in kurbo::segments(contour.iter().copied().chain([PathEl::ClosePath])) {
            match segment {
                PathSeg::Line(line) => push(QuadBez::new(line.p0, line.p0, line.p1)),
                PathSeg::Quad(quad) => push(quad),
                // A spline keeps its joints smooth, but is refused when it would need very many parts.
                PathSeg::Cubic(cubic) => match cubic.approx_spline(tolerance) {
                    Some(spline) => spline.to_quads().for_each(&mut push),
                    None => cubic.to_quads(tolerance).for_each(|(_, _, quad)| push(quad)),
                },
            }
        }
        if let [first, .., last] = &mut curves[..] {
            last.to = first.from;
        }
        curves
    });
    contours.filter(|curves| curves.len() > 1).collect()
}

#[inline]
fn monotone_parts(quad: QuadBez) -> ArrayVec<Curve, 3> {
    let curve = |part: QuadBez| Curve::through([part.p0, part.p1, part.p2]);
    let whole = curve(quad);
    if whole.bounds().nearest(whole.control) == whole.control {
        return [whole].into_iter().collect();
    }
    quad.extrema_ranges().into_iter().map(|range| curve(quad.subsegment(range))).collect()
}
