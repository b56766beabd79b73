//! Unites contours by the non-zero rule, leaving ink on the left of each.

use std::ptr;

use glam::{DVec2, DVec3};
use kurbo::{BezPath, ParamCurve, PathSeg, Point};
use linesweeper::topology::Topology;
use rustc_hash::FxHashSet;

use super::geometry::Curve;
use crate::Bounds;
use crate::error::contain;

/// Two pieces whose boxes still meet after so many halvings are taken to touch.
const MAX_HALVINGS: u32 = 14;
/// So are two that come within this share of the length of one.
const CLEARANCE: f64 = 1e-4;
/// How far a united edge may lie from its source, in multiples of the tolerance.
const MOST_DRIFT: f64 = 100.0;

/// `contours` are closed, and their pieces are monotone and have length. Edges closer than `tolerance` are one edge.
pub(super) fn unite(contours: Vec<Vec<Curve>>, tolerance: f64) -> Vec<Vec<Curve>> {
    // Most glyphs have no overlap, and finding that out is many times quicker than a sweep.
    let swept = any_touch(&contours).then(|| careful_sweep(&contours, tolerance));
    swept.flatten().unwrap_or_else(|| orient(contours))
}

/// Where edges meet at the height of a level tangent, the sweep can panic or bend them. From another side it does not.
fn careful_sweep(contours: &[Vec<Curve>], tolerance: f64) -> Option<Vec<Vec<Curve>>> {
    let turned = |contours: &[Vec<Curve>], by: DVec2| -> Vec<Vec<Curve>> {
        contours
            .iter()
            .map(|contour| contour.iter().map(|curve| curve.map(|point| by.rotate(point))).collect())
            .collect()
    };
    let mut attempts = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y]
        .into_iter()
        .filter_map(|turn| Some(turned(&contain(|| sweep(&turned(contours, turn), tolerance))?, turn.with_y(-turn.y))));
    let (first, is_true) =
        (attempts.next()?, |united: &Vec<Vec<Curve>>| lies_on(united, contours, MOST_DRIFT * tolerance));
    Some(if is_true(&first) { first } else { attempts.find(is_true).unwrap_or(first) })
}

/// Whether the middle of each united piece is within `reach` of the contours that it came from.
fn lies_on(united: &[Vec<Curve>], contours: &[Vec<Curve>], reach: f64) -> bool {
    let key = |curve: &Curve| {
        [curve.bounds().min, curve.bounds().max].map(|corner| (corner + 0.0).to_array().map(f64::to_bits))
    };
    let whole: FxHashSet<_> = contours.iter().flatten().map(key).collect();
    united.iter().flatten().filter(|piece| !whole.contains(&key(piece))).all(|piece| {
        let middle = piece.at(0.5);
        let vicinity = Bounds::around([middle]).grown(DVec2::splat(reach));
        contours.iter().flatten().any(|curve| is_near(curve, vicinity, reach))
    })
}

fn is_near(curve: &Curve, vicinity: Bounds, reach: f64) -> bool {
    curve.bounds().overlaps(vicinity)
        && (curve.bounds().size().max_element() < reach
            || curve.halves().iter().any(|half| is_near(half, vicinity, reach)))
}

fn any_touch(contours: &[Vec<Curve>]) -> bool {
    // Each piece, and the one that follows it.
    let mut pieces: Vec<[&Curve; 2]> = Vec::with_capacity(contours.iter().map(Vec::len).sum());
    for contour in contours {
        pieces.extend(contour.iter().zip(contour[1..].iter().chain(&contour[..1])).map(<[&Curve; 2]>::from));
    }
    if !pieces.iter().all(|[curve, next]| part_at_joint(curve, next)) {
        return true;
    }
    let mut boxes: Vec<(Bounds, usize)> = pieces.iter().map(|[curve, _]| curve.bounds()).zip(0..).collect();
    // Much of each contour is in order already, which a merge sort gains from.
    boxes.sort_by(|a, b| a.0.min.x.total_cmp(&b.0.min.x));
    boxes.iter().enumerate().any(|(place, &(bounds, index))| {
        let near = boxes[place + 1..].iter().take_while(|other| other.0.min.x <= bounds.max.x);
        near.filter(|other| (other.0.min.y <= bounds.max.y) & (bounds.min.y <= other.0.max.y)).any(|&(_, other)| {
            let ([curve, next], [other, after]) = (pieces[index], pieces[other]);
            !ptr::eq(other, next) && !ptr::eq(after, curve) && may_touch(curve, other, MAX_HALVINGS)
        })
    })
}

/// Whether two pieces that follow one another are sure to meet only at their joint.
fn part_at_joint(before: &Curve, after: &Curve) -> bool {
    let (back, on) = (before.from - before.to, after.to - after.from);
    let is_parted = |back: f64, on: f64| back * on <= 0.0 && back != on;
    // Each lies between its tangent and its chord.
    let turns = [-before.velocity(1.0), back].map(|a| [after.velocity(0.0), on].map(|b| a.perp_dot(b)));
    let all = |test: fn(&f64) -> bool| turns.as_flattened().iter().all(test);
    is_parted(back.x, on.x) || is_parted(back.y, on.y) || all(|&turn| turn > 0.0) || all(|&turn| turn < 0.0)
}

fn may_touch(a: &Curve, b: &Curve, halvings: u32) -> bool {
    let size = |curve: &Curve| curve.bounds().size().max_element();
    let (large, small) = if size(a) > size(b) { (a, b) } else { (b, a) };
    a.bounds().overlaps(b.bounds())
        && !lies_beside(small, large)
        && !lies_beside(large, small)
        && (halvings == 0 || large.halves().iter().any(|half| may_touch(half, small, halvings - 1)))
}

/// Whether `curve` is clear of the strip that holds `other`, along its chord.
fn lies_beside(curve: &Curve, other: &Curve) -> bool {
    let chord = other.to - other.from;
    let offsets = DVec3::from([curve.from, curve.control, curve.to].map(|point| (point - other.from).perp_dot(chord)));
    let (bulge, clearance) = (0.5 * other.turn(), CLEARANCE * chord.length_squared());
    offsets.min_element() > bulge.max(0.0) + clearance || offsets.max_element() < bulge.min(0.0) - clearance
}

/// Of contours that do not touch, keeps those with ink on just one side, and turns them so that it is on the left.
fn orient(contours: Vec<Vec<Curve>>) -> Vec<Vec<Curve>> {
    let winding = |contour: &Vec<Curve>, point: DVec2| -> i32 {
        let level = contour.iter().filter(|curve| (curve.from.y <= point.y) != (curve.to.y <= point.y));
        level
            .filter(|curve| curve.x_at(point.y) > point.x)
            .map(|curve| if curve.to.y > curve.from.y { 1 } else { -1 })
            .sum()
    };
    let outside = |index: usize| -> i32 {
        let others = contours.iter().enumerate().filter(|&(other, _)| other != index);
        others.map(|(_, other)| winding(other, contours[index][0].from)).sum()
    };
    let outsides: Vec<i32> = (0..contours.len()).map(outside).collect();
    let oriented = contours.into_iter().zip(outsides).filter_map(|(contour, outside)| {
        let area: f64 = contour.iter().map(|curve| curve.from.perp_dot(curve.to) / 2.0 + curve.turn() / 3.0).sum();
        let inside = outside + if area > 0.0 { 1 } else { -1 };
        let is_turned_right = (area > 0.0) == (outside == 0);
        let reversed = |contour: Vec<Curve>| contour.iter().rev().map(Curve::reversed).collect();
        (outside == 0 || inside == 0).then(|| if is_turned_right { contour } else { reversed(contour) })
    });
    oriented.collect()
}

fn sweep(contours: &[Vec<Curve>], tolerance: f64) -> Vec<Vec<Curve>> {
    let (mut path, point) = (BezPath::new(), |p: DVec2| Point::new(p.x, p.y));
    for contour in contours {
        path.move_to(point(contour[0].from));
        contour.iter().for_each(|curve| curve.add_to(&mut path));
        path.close_path();
    }
    let curve = |segment: PathSeg| {
        let control = match segment {
            PathSeg::Line(line) => line.p0,
            PathSeg::Quad(quad) => quad.p1,
            // Given no cubic, the sweep returns one only as a quadratic of raised degree.
            PathSeg::Cubic(cubic) => cubic.p0.midpoint(cubic.p3).lerp(cubic.p1.midpoint(cubic.p2), 1.5),
        };
        Curve::through([segment.start(), control, segment.end()])
    };
    let topology = Topology::from_path(&path, tolerance).expect("every contour is closed");
    let united = topology.contours(|&winding| winding != 0).into_contours();
    united.map(|contour| contour.path.segments().map(curve).collect()).collect()
}
