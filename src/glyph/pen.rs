//! The centre lines of a stroke glyph, in a grid whose cells each list those that a pen there can reach.
//!
//! | Words | Content |
//! |---|---|
//! | header | [`FormHeader`]; offsets count from its end |
//! | one a cell, and one more | where its list starts; the next word is where it ends |
//! | six a piece | start, control and end, in cells |
//! | one a listed piece | its offset |

use glam::{DVec2, UVec2};
use kurbo::{BezPath, PathSeg};

use super::FormHeader;
use super::geometry::Curve;
use crate::Bounds;

const SMALLEST_CELL: f64 = 1.0 / 16.0;
const MAX_CELLS_ACROSS: f64 = 32.0;

/// `path` is lines and quadratics. It is right for a pen that, with a pixel, spans `reach` ems each way.
pub(super) fn build(path: &BezPath, reach: f64) -> Vec<u32> {
    let curves = path.segments().map(|segment| match segment {
        PathSeg::Quad(quad) => Curve::through([quad.p0, quad.p1, quad.p2]),
        other => {
            let line = other.to_cubic();
            Curve::through([line.p0, line.p0.midpoint(line.p3), line.p3])
        }
    });
    let curves: Vec<Curve> = curves.collect();
    let bounds = Bounds::around(curves.iter().flat_map(|curve| [curve.from, curve.control, curve.to]));
    let side = reach.max(SMALLEST_CELL).max(bounds.size().max_element() / MAX_CELLS_ACROSS);
    let grid = (bounds.size() / side).as_uvec2() + 1;

    let (mut lists, mut pieces) = (vec![Vec::new(); grid.element_product() as usize], Vec::new());
    for curve in curves.iter().map(|curve| curve.map(|point| (point - bounds.min) / side)) {
        let offset = (lists.len() + 1 + pieces.len()) as u32;
        pieces.extend(
            [curve.from, curve.control, curve.to].iter().flat_map(|point| point.as_vec2().to_array().map(f32::to_bits)),
        );
        let parts = (2.0 * (curve.from.distance(curve.control) + curve.control.distance(curve.to))).ceil().max(1.0);
        // A part is under a cell long, and turns too little to stray a tenth of one from its chord.
        let margin = DVec2::splat(reach / side + 0.1);
        for part in 0..parts as u32 {
            let near = Bounds::around([part, part + 1].map(|end| curve.at(f64::from(end) / parts))).grown(margin);
            let [low, high] = [near.min, near.max].map(|corner| corner.as_uvec2().min(grid - UVec2::ONE));
            for cell in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| y * grid.x + x)) {
                let list = &mut lists[cell as usize];
                list.extend(Some(offset).filter(|offset| list.last() != Some(offset)));
            }
        }
    }

    let mut words = FormHeader::words(bounds, DVec2::splat(1.0 / side), grid, 1.0 / side);
    let mut start = (lists.len() + 1 + pieces.len()) as u32;
    for list in &lists {
        words.push(start);
        start += list.len() as u32;
    }
    [words, vec![start], pieces, lists.concat()].concat()
}
