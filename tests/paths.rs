//! Outlines handed out as paths.

use kurbo::Shape as _;
use quadink::{Font, Label, LaidOut, Shape};

use crate::support::exact;
use crate::support::{installed, upright};

#[test]
fn the_signed_area_of_each_glyph_is_that_of_its_ink_so_nothing_overlaps() {
    let (font, bytes) = installed("Inter-roman.var.ttf");
    for glyph in (1..font.glyph_count()).step_by(9).filter(|&glyph| !font.ink(glyph).unwrap().is_empty()) {
        let label = Label::new(Shape::from_glyph(&font, glyph).unwrap()).size(100.0).rotation(2.0);
        let area = LaidOut::new(label, &Font::bundled().into()).unwrap().paths()[0].path.area();
        let ink = font.ink(glyph).unwrap();
        let size = (ink.size() * 100.0 + 4.0).as_uvec2().into();
        let due: f64 = exact::fill(
            &exact::glyph_path(&bytes, glyph),
            upright(100.0, 1.0 - 100.0 * ink.min.x, 1.0 + 100.0 * ink.max.y),
            size,
        )
        .iter()
        .sum();
        assert!((area - due).abs() < 0.005 * due, "glyph {glyph}: {area} against {due}");
    }
}
