//! Bold and slant for a family that has no such face.

use kurbo::{Affine, BezPath, PathEl, Point, Shape as _, Vec2};

use super::sfnt::Extras;

/// What bold adds to the width of a stem, and to a glyph's advance, in ems.
pub(super) const BOLD: f64 = 1.0 / 28.0;
/// Horizontal strokes gain only this share of it, which keeps counters open.
const HORIZONTAL_SHARE: f64 = 0.5;
/// The tangent of 14°, the slant of CSS's `oblique`.
pub(super) const SLANT: f64 = 0.25;
/// A sharp corner moves at most this many times as far as an edge.
const MITRE_LIMIT: f64 = 2.0;

pub(super) fn apply(mut path: BezPath, extras: Extras, units_per_em: f64) -> BezPath {
    if extras.is_emboldened {
        let reach = 0.5 * BOLD * units_per_em;
        let continues = |_: &PathEl, next: &PathEl| !matches!(next, PathEl::MoveTo(_));
        let before = path.clone();
        let contours: Vec<&[PathEl]> = before.elements().chunk_by(continues).collect();
        for (index, contour) in path.elements_mut().chunk_by_mut(continues).enumerate() {
            let outward = reach * ink_side(&contours, index);
            offset(contour, Vec2::new(outward, HORIZONTAL_SHARE * outward));
        }
        path.apply_affine(Affine::translate((reach, 0.0)));
    }
    if extras.is_slanted {
        path.apply_affine(Affine::skew(SLANT, 0.0));
    }
    path
}

/// One if a contour has ink on its left, and minus one if on its right. Contours may wind either way in one glyph.
fn ink_side(contours: &[&[PathEl]], index: usize) -> f64 {
    let (own, start) = (contours[index].area().signum(), contours[index][0].end_point().unwrap_or_default());
    let others = contours.iter().enumerate().filter(|&(other, _)| other != index);
    let is_hole = f64::from(others.map(|(_, other)| other.winding(start)).sum::<i32>()) == -own;
    if is_hole { -own } else { own }
}

/// Moves each side of the control polygon to its right.
fn offset(contour: &mut [PathEl], by: Vec2) {
    let mut points: Vec<&mut Point> = Vec::new();
    for element in contour {
        match element {
            PathEl::MoveTo(a) | PathEl::LineTo(a) => points.push(a),
            PathEl::QuadTo(a, b) => points.extend([a, b]),
            PathEl::CurveTo(a, b, c) => points.extend([a, b, c]),
            PathEl::ClosePath => {}
        }
    }
    let mut corners: Vec<Point> = points.iter().map(|point| **point).collect();
    corners.dedup();
    let count = corners.len() - usize::from(corners.len() > 1 && corners.first() == corners.last());
    if count < 3 {
        return;
    }
    let normal = |side: usize| -(corners[(side + 1) % count] - corners[side % count]).normalize().turn_90();
    let mut corner = 0;
    for point in points {
        corner += usize::from(*point != corners[corner]);
        let (before, after) = (normal(corner + count - 1), normal(corner));
        let mitre = (before + after) / (1.0 + before.dot(after)).max(2.0 / (MITRE_LIMIT * MITRE_LIMIT));
        *point += Vec2::new(mitre.x * by.x, mitre.y * by.y);
    }
}
