//! How intricate an outline may be. These bound the time and memory that any later stage, or any shader, can spend on one.

use kurbo::{BezPath, PathEl, Point, Rect};

/// Lines, curves and moves. Rubik Pixels, the most intricate font we know, has a glyph of 33,000 in 6,600 contours.
pub(super) const MAX_POINTS: usize = 131_072;
/// Nesting multiplies components, so a small file could otherwise take for ever.
pub(super) const MAX_COMPONENTS: usize = 1024;
pub(super) const MAX_COMPONENT_DEPTH: usize = 16;
/// In ems from the origin.
pub(super) const MAX_EXTENT: f64 = 64.0;
const MAX_CONTOURS: usize = 32_768;
/// In lengths of the outline's longer side.
const MAX_LENGTH: f64 = 4096.0;
/// Pairs of edges whose boxes overlap, each of which may cross.
const MAX_OVERLAPS: usize = 400_000;
/// Pairs of edges of which one is above the other.
const MAX_STACKED: usize = 100_000_000;

/// Why a glyph or a shape has no outline.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Flaw {
    #[error("is damaged, or is only a picture")]
    Unreadable,
    #[error("is past the limit of {MAX_POINTS} points or {MAX_CONTOURS} contours")]
    Points,
    #[error("is past the limit of {MAX_COMPONENTS} components, nested {MAX_COMPONENT_DEPTH} deep")]
    Components,
    #[error("is past the limit of {MAX_EXTENT} ems from its origin")]
    Extent,
    #[error(
        "is past the limit of {MAX_OVERLAPS} pairs of edges that may cross, or is {MAX_LENGTH} times as long as it is wide"
    )]
    Tangle,
    #[error(
        "is damaged, or past the limit of {} steps or of parts nested {} deep",
        super::stroke::MAX_STEPS,
        super::stroke::MAX_NESTING
    )]
    Strokes,
}

pub(super) fn check(path: &BezPath, units_per_em: f64) -> Result<(), Flaw> {
    let (elements, reach) = (path.elements(), MAX_EXTENT * units_per_em);
    if elements.len() > MAX_POINTS
        || elements.iter().filter(|each| matches!(each, PathEl::MoveTo(_))).count() > MAX_CONTOURS
    {
        Err(Flaw::Points)
    } else if !path.is_finite() || !Rect::new(-reach, -reach, reach, reach).contains_rect(path.control_box()) {
        Err(Flaw::Extent)
    } else if elements.len().pow(2) > 2 * MAX_OVERLAPS && is_tangled(path) {
        Err(Flaw::Tangle)
    } else {
        Ok(())
    }
}

fn is_tangled(path: &BezPath) -> bool {
    let mut length = 0.0;
    let boxes = path.segments().map(|segment| {
        let cubic = segment.to_cubic();
        let points: [Point; 4] = [cubic.p0, cubic.p1, cubic.p2, cubic.p3];
        length += points.windows(2).map(|side| side[0].distance(side[1])).sum::<f64>();
        Rect::from_points(points[0], points[1]).union(Rect::from_points(points[2], points[3]))
    });
    // Variable fonts such as Handjet park dozens of points on one spot. Such edges are dropped later, and cost nothing.
    let mut boxes: Vec<Rect> = boxes.filter(|own| own.size().max_side() > 0.0).collect();
    boxes.sort_by(|a, b| a.x0.total_cmp(&b.x0));
    let (mut stacked, mut overlaps) = (0, 0);
    length > MAX_LENGTH * path.control_box().size().max_side()
        || boxes.iter().enumerate().any(|(index, own)| {
            for other in boxes[index + 1..].iter().take_while(|other| other.x0 <= own.x1) {
                (stacked, overlaps) = (stacked + 1, overlaps + usize::from(own.overlaps(*other)));
            }
            stacked > MAX_STACKED || overlaps > MAX_OVERLAPS
        })
}
