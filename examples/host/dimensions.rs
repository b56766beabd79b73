//! The flange's annotations, in millimetres.

use glam::DVec3;
use quadink::{Align, Anchor, Color, Corner, Depth, Label, Result, Shape, Surface, Units, Width};

const BLUE: Color = Color::hex(0x17_4a_8c);
const INK: Color = Color::hex(0x1f_1b_18);
const LINE_WIDTH: f64 = 0.25;

pub fn labels() -> Result<Vec<Label>> {
    let pen = Pen { line: Shape::from_svg("M0 -.5 H1 V.5 H0Z")?, arrow: Shape::from_svg("M0 0 L4 .7 V-.7Z")? };
    let point = DVec3::new;
    let mut labels = [
        pen.dimension("⌀120", [point(-60.0, 0.0, 0.0), point(60.0, 0.0, 0.0)], point(0.0, -72.0, 0.0)),
        pen.dimension("⌀50 h6", [point(-25.0, 0.0, 38.5), point(25.0, 0.0, 38.5)], point(0.0, 0.0, 21.0)),
        pen.dimension("40 ±0.1", [point(25.0, 0.0, 0.0), point(25.0, 0.0, 40.0)], point(52.0, 0.0, 0.0)),
        pen.dimension("12", [point(-60.0, 0.0, 0.0), point(-60.0, 0.0, 12.0)], point(-14.0, 0.0, 0.0)),
    ]
    .concat();

    // Notes face the camera and keep their size, with a leader to the feature.
    let note = |text: &str, at: [f64; 3], offset: [f64; 2]| {
        let label =
            Label::new(text).at(at).offset(offset).surface(Surface::Screen).units(Units::Pixels).cap_height(12.0);
        let label = label.mask(Color::WHITE).frame(INK, Width::Pixels(1.0)).leader(INK, Width::Pixels(1.0));
        label.anchor(Anchor::MiddleCenter).align(Align::Center).padding(0.4).color(INK).order(1)
    };
    labels.push(note("6 × ⌀9 THRU\non ⌀90", [-45.0, 4.5, 12.0], [-110.0, 110.0]));
    labels.push(note("⌀28 H7", [9.9, 9.9, 38.5], [190.0, 70.0]));
    labels.push(note("1.5 × 45°", [55.7, -20.3, 11.25], [130.0, -110.0]));

    // Engraving lies on the face, and is hidden by the hub like the face itself.
    for (text, side) in [("FL-2041 B", -1.0), ("EN AW-6082", 1.0)] {
        let engraving = Label::new(text).at([0.0, 50.5 * side, 12.0]).cap_height(3.6).anchor(Anchor::MiddleCenter);
        labels.push(
            engraving.rotation(if side > 0.0 { std::f64::consts::PI } else { 0.0 }).depth(Depth::Tested).color(INK),
        );
    }
    labels.push(Label::new("Bearing flange").pinned(Corner::TopLeft, [32.0, 32.0]).cap_height(22.0).color(INK));
    let remarks = "Millimetres\nGeneral tolerances ISO 2768-m";
    labels
        .push(Label::new(remarks).pinned(Corner::TopLeft, [32.0, 72.0]).cap_height(10.0).line_height(1.4).color(BLUE));
    Ok(labels)
}

struct Pen {
    line: Shape,
    arrow: Shape,
}

impl Pen {
    /// The distance between two points, written on a line that is moved `aside` from them.
    fn dimension(&self, text: &str, [from, to]: [DVec3; 2], aside: DVec3) -> Vec<Label> {
        let (along, out) = ((to - from).normalize(), aside.normalize());
        let line = |start: DVec3, run: DVec3, across: DVec3| {
            Label::new(self.line.clone()).at(start).axes(run, across * LINE_WIDTH)
        };
        let arrow = |tip: DVec3, toward: DVec3| Label::new(self.arrow.clone()).at(tip + aside).axes(toward, out);
        let text = Label::new(text).at(from.midpoint(to) + aside + out * 4.0).axes(along, out).cap_height(4.0);
        let parts = [
            line(from + out, aside + out, along),
            line(to + out, aside + out, along),
            line(from + aside, to - from, out),
            arrow(from, along),
            arrow(to, -along),
            text.anchor(Anchor::MiddleCenter).keep_readable(true).halo(Color::WHITE, Width::Pixels(1.5)),
        ];
        parts.map(|part| part.color(BLUE).depth(Depth::Dimmed)).into()
    }
}
