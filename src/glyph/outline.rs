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
        let contours = unite(&monotone_quadratics(raw), raw.units_per_em);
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

    /// The box of the ink, in ems.
    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.origin, max: self.origin + self.size() }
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

/// The outline with its contours closed, in lines and monotone quadratics. The union errs on cubics that loop.
fn monotone_quadratics(raw: &RawOutline) -> BezPath {
    let (mut path, tolerance) = (BezPath::new(), CUBIC_TOLERANCE * raw.units_per_em);
    for contour in raw.path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))) {
        let [PathEl::MoveTo(start), _, ..] = contour else { continue };
        path.move_to(*start);
        for segment in kurbo::segments(contour.iter().copied()) {
            match segment {
                PathSeg::Line(line) => path.line_to(line.p1),
                PathSeg::Quad(quad) => push_monotone(&mut path, quad),
                // A spline keeps its joints smooth, but is refused when it would need very many parts.
                PathSeg::Cubic(cubic) => match cubic.approx_spline(tolerance) {
                    Some(spline) => spline.to_quads().for_each(|quad| push_monotone(&mut path, quad)),
                    None => cubic.to_quads(tolerance).for_each(|(_, _, quad)| push_monotone(&mut path, quad)),
                },
            }
        }
        path.close_path();
    }
    path
}

fn push_monotone(path: &mut BezPath, quad: QuadBez) {
    for part in quad.extrema_ranges().into_iter().map(|range| quad.subsegment(range)) {
        path.quad_to(part.p1, part.p2);
    }
}

fn unite(path: &BezPath, units_per_em: f64) -> Vec<Vec<Curve>> {
    let point = |p: Point| DVec2::new(p.x, p.y);
    let curve = |segment: PathSeg| {
        let control = match segment {
            PathSeg::Line(line) => line.p0,
            PathSeg::Quad(quad) => quad.p1,
            // Given no cubic, the union returns one only as a quadratic of raised degree.
            PathSeg::Cubic(cubic) => cubic.p0.midpoint(cubic.p3).lerp(cubic.p1.midpoint(cubic.p2), 1.5),
        };
        Curve { from: point(segment.start()), control: point(control), to: point(segment.end()) }
    };
    let topology = Topology::from_path(path, UNION_TOLERANCE * units_per_em).expect("every contour is closed");
    let contours = topology.contours(|&winding| winding != 0).into_contours();
    contours.map(|contour| contour.path.segments().map(curve).collect()).collect()
}
