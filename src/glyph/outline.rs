//! The one cleaned outline from which every form is built.

use glam::DVec2;
use kurbo::{BezPath, ParamCurve, ParamCurveExtrema, PathEl, PathSeg, Point, QuadBez};
use linesweeper::topology::Topology;

use super::geometry::Curve;
use crate::Bounds;
use crate::font::RawOutline;

/// The most that a quadratic may stray from the cubic that it stands for, in ems.
pub(super) const CUBIC_TOLERANCE: f64 = 1.0 / 16384.0;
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
    pub fn blank() -> Self {
        Self { pieces: Vec::new(), origin: DVec2::ZERO, extent: DVec2::ZERO, unit: 1.0 }
    }

    /// Unites the contours by the non-zero rule.
    pub fn new(raw: &RawOutline) -> Self {
        let contours: Vec<Vec<Curve>> =
            unite(raw).iter().map(|contour| monotone_quadratics(contour, raw.units_per_em)).collect();
        let bounds = Bounds::around(contours.iter().flatten().map(|curve| curve.from));
        if bounds.size().min_element() <= 0.0 {
            return Self::blank();
        }
        let unit = (bounds.size().max_element() / MAX_UNITS).log2().ceil().exp2();
        let origin = (bounds.min / unit).round();
        let to_units = |point: DVec2| (point / unit).round() - origin;
        let mut outline = Self {
            pieces: Vec::new(),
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
        let curves: Vec<Curve> = curves.filter(|curve| curve.from != curve.to).map(tidy).collect();
        let (first, count) = (self.pieces.len(), curves.len());
        self.pieces.extend(curves.into_iter().enumerate().map(|(i, curve)| Piece {
            curve,
            previous: first + (i + count - 1) % count,
            next: first + (i + 1) % count,
        }));
    }

    /// The size of the ink, in ems.
    pub fn size(&self) -> DVec2 {
        self.extent * self.unit
    }

    /// The pieces, in ems.
    pub fn curves(&self) -> impl Iterator<Item = Curve> + '_ {
        self.pieces.iter().map(|piece| piece.curve.map(|point| self.origin + point * self.unit))
    }
}

/// Keeps a rounded piece monotone, and makes it straight if rounding is all that bends it.
fn tidy(curve: Curve) -> Curve {
    let curve = Curve { control: curve.control.clamp(curve.from.min(curve.to), curve.from.max(curve.to)), ..curve };
    if curve.bulge() < 0.5 { Curve { control: curve.from, ..curve } } else { curve }
}

fn unite(raw: &RawOutline) -> Vec<BezPath> {
    let mut closed = BezPath::new();
    for contour in raw.path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))) {
        if contour.len() > 2 || matches!(contour, [_, PathEl::CurveTo(..)]) {
            closed.extend(contour.iter().copied());
            if contour.last() != Some(&PathEl::ClosePath) {
                closed.close_path();
            }
        }
    }
    let topology =
        Topology::from_path(&closed, UNION_TOLERANCE * raw.units_per_em).expect("every contour has just been closed");
    topology.contours(|&winding| winding != 0).into_contours().map(|contour| contour.path).collect()
}

fn monotone_quadratics(contour: &BezPath, units_per_em: f64) -> Vec<Curve> {
    let point = |p: Point| DVec2::new(p.x, p.y);
    let mut curves = Vec::new();
    let mut push = |quad: QuadBez| {
        let parts = quad.extrema_ranges().into_iter().map(|range| quad.subsegment(range));
        curves.extend(parts.map(|part| Curve { from: point(part.p0), control: point(part.p1), to: point(part.p2) }));
    };
    for segment in contour.segments() {
        match segment {
            PathSeg::Line(line) => push(QuadBez::new(line.p0, line.p0, line.p1)),
            PathSeg::Quad(quad) => push(quad),
            // A spline keeps its joints smooth, but is refused when it would need very many parts.
            PathSeg::Cubic(cubic) => match cubic.approx_spline(CUBIC_TOLERANCE * units_per_em) {
                Some(spline) => spline.to_quads().for_each(&mut push),
                None => cubic.to_quads(CUBIC_TOLERANCE * units_per_em).for_each(|(_, _, quad)| push(quad)),
            },
        }
    }
    // Ends that differ in the last bit could round to different units, and open the contour.
    for i in 0..curves.len() {
        curves[i].to = curves[(i + 1) % curves.len()].from;
    }
    curves
}
