//! Outlines that have broken other renderers.

use glam::DVec2;
use kurbo::BezPath;
use quadink::{Label, Scene, Shape, Technique};

use crate::support::exact::{self, Error, UPRIGHT};
use crate::support::{Canvas, upright, with_canvas};

pub fn check(canvas: &mut Canvas, what: &str, path_data: &str) {
    let mut scene = Scene::default();
    scene.add(Label::new(Shape::from_svg(path_data).unwrap())).unwrap();
    let path = BezPath::from_svg(path_data).unwrap();
    for (technique, size) in
        [(Technique::Table, 19.0), (Technique::Cells, 16.0), (Technique::Cells, 128.0), (Technique::Mesh, 150.0)]
    {
        scene.set_technique(technique);
        // One place has edges at the borders of pixels, and one has not.
        for map in [upright(size, 4.0, 156.0), upright(size, 4.5, 155.27)] {
            let error = Error::of(&canvas.coverage(&scene, map).0, &exact::fill(&path, map, canvas.size));
            let what = format!("{what} ({path_data:.400}) as {technique:?} at {size}");
            error.assert_within(if technique == Technique::Table { 0.025 } else { UPRIGHT }, &what);
            assert!(error.worst < 0.12, "{what}: {error:?}");
        }
    }
}

#[test]
fn awkward_outlines_fill_by_the_non_zero_rule() {
    let cases = [
        ("an overlap along a shared edge", "M.1 .1 H.6 V.4 H.1Z M.3 .1 H.6 V.9 H.3Z"),
        ("parts that abut", "M.1 .1 H.43 V.8 H.1Z M.43 .1 H.9 V.8 H.43Z"),
        ("the same contour twice", "M.1 .1 Q.5 1.5 .9 .1Z M.1 .1 Q.5 1.5 .9 .1Z"),
        ("a bow tie", "M.1 .1 L.9 .9 V.1 L.1 .9Z"),
        ("a star", "M.5 .95 L.2 .05 L.97 .6 H.03 L.8 .05Z"),
        ("a loop in a cubic", "M.1 .1 C1.5 1.2 -.5 1.2 .9 .1Z"),
        ("contours that touch at a point", "M.1 .1 H.5 V.5 H.1Z M.5 .5 H.9 V.9 H.5Z"),
        ("contours that wind both ways", "M.05 .1 H.4 V.9 H.05Z M.6 .1 V.9 H.95 V.1Z"),
        ("opposite windings that cancel", "M.1 .1 H.6 V.6 H.1Z M.4 .4 V.9 H.9 V.4Z"),
        ("a hole that touches the outside", "M.1 .1 H.9 V.9 H.1Z M.5 .1 L.3 .5 H.7Z"),
        ("curves whose points are in line", "M.1 .1 Q.3 .1 .9 .1 Q.9 1 .9 .8 Q.1 .8 .1 .8Z"),
        ("one-point and two-point contours", "M.5 .9Z M.2 .8 L.2 .8Z M.1 .7 L.9 .75Z M.1 .1 H.9 V.5 H.1Z"),
        ("an open contour", "M.1 .1 H.9 L.5 .9"),
        ("a needle", "M.05 .5 L.95 .503 L.05 .51 V.9 H0 V.1 H.05Z"),
        ("a needle-thin notch", "M.1 .1 H.9 V.9 H.505 L.5 .15 L.5 .9 H.1Z"),
        ("a cusp", "M.1 .1 Q.5 .1 .5 .9 Q.5 .1 .9 .1Z"),
        ("points on the borders of cells", "M0 0 H.5 L.75 .25 Q1 .5 .75 .75 L.5 1 H.25 V.5 H0Z"),
        ("points a hair off them", "M0 0 L.50001 .00001 L.75 .24999 L.49999 1 L.25001 .50001 L0 .49999Z"),
        ("a circle", "M.9 .5 A.4 .4 0 0 1 .1 .5 A.4 .4 0 0 1 .9 .5Z"),
        (
            "edges that meet at a level tangent",
            "M1 0.75 Q0.25 1 0 0.5 L0.75 0.75 Q0 0.5 0 0.25 C0.75 1 1 0.25 0 0 Q0.75 0.5 1 0.5 ZM0.5 1 L0.5 0.5 L0.25 0.75 C0.75 0 0.5 0.25 0 0.75 ZM0.5 1 C0.75 0.5 1 0.5 0.25 0.5 C1 0.5 0 0.75 0.5 0.75 Z",
        ),
        (
            "edges on which the first sweep fails",
            "M0.5 0 L0.25 0 Q0 0.5 0.75 1 ZM0 0.25 L0.5 0.75 Q0.75 0 0.25 0.75 Q1 0.75 0 0.75 Q0.25 0.75 0.25 0.25 L1 1 ZM0.25 0.25 Q0 0.75 1 1 Q0.75 0.5 0.5 0.25 C0.75 0.5 0.25 0 1 0 Q0 0.25 0.25 1 L1 0 Z",
        ),
        ("nothing but a line", "M.1 .1 L.9 .9Z"),
        ("nothing at all", ""),
    ];
    with_canvas([160, 160], |canvas| cases.iter().for_each(|(what, path)| check(canvas, what, path)));
}

#[test]
fn intricate_outlines_are_within_the_limits_and_drawn_right() {
    let dot = |i: u32| DVec2::new((i % 90).into(), (i / 90).into()) / 100.0 + 0.05;
    let halftone = (0..90 * 90).map(dot).map(|at| format!("M{} {}h.006v.006h-.006Z", at.x, at.y));
    let parked = "l0 0".repeat(30);
    let parked = (0..400).map(|i| dot(i * 20)).map(|at| format!("M{} {}h.04{parked}v.02{parked}h-.04Z", at.x, at.y));
    // One side is a single piece and the other is four, so over 127 chains end at one cell. Rounding moves none of the points.
    let steps = format!("h{}{}", 1.0 / 2048.0, "l-.125 -.03125".repeat(4));
    let slivers = (0..170).map(|i| format!("M{} .390625l.5 .125{steps}Z", f64::from(i) / 1024.0));
    with_canvas([160, 160], |canvas| {
        check(canvas, "a halftone", &String::from_iter(halftone));
        check(canvas, "parked points", &String::from_iter(parked));
        check(canvas, "slivers", &String::from_iter(slivers));
    });
}
