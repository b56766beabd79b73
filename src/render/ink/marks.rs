//! Lists the letters and drips in view, and finds their distance fields.

use glam::{DMat4, DVec2, Vec2, Vec4Swizzles};

use super::records::{Mark, NONE, planes};
use crate::Bounds;
use crate::glyph::Form;
use crate::ink::Page;
use crate::render::cache::{Cache, Status};
use crate::scene::Lens;

/// Below this many pixels an em, the coarse field is sharp enough.
const FINE_FROM: f64 = 48.0;
const FINEST: f64 = 512.0;

#[derive(Default)]
pub(super) struct Marks {
    pub list: Vec<Mark>,
    /// The width of a pixel on the farthest letter, in ems.
    pub pixel: f32,
    /// Letters that lack a field for now.
    pub lacking: usize,
}

/// Fields that are not built yet are requested from the cache.
pub(super) fn collect(page: &Page, lens: &Lens, cache: &mut Cache) -> Marks {
    let mut marks = Marks::default();
    let Some(text) = page.lettering.as_ref().map(|lettering| &lettering.0) else { return marks };
    let (shape, style) = (text.surface_from_ems.matrix2, page.style);
    let shift = shape.inverse() * text.surface_from_ems.translation;
    let pixels_from_ems = planes(&page.surface, lens)[0] * DMat4::from_mat3(glam::DMat3::from_mat2(shape));
    let mut letters = Vec::new();
    for (index, letter) in text.letters.iter().enumerate() {
        let written = (style.written * text.letters.len() as f32 - index as f32).min(1.0);
        if written <= 0.0 {
            break;
        }
        let mut bounds = letter
            .source
            .ink(letter.glyph)
            .bounds
            .moved(letter.origin + shift)
            .grown(DVec2::splat(Form::STROKES_REACH));
        bounds.min.y -= f64::from(style.drips);
        let Some(scale) = magnification(pixels_from_ems, bounds, lens.window) else {
            continue;
        };
        marks.pixel = marks.pixel.max(1.0 / scale.x as f32);

        let mut address = |form: Form| match cache.find(&letter.source, letter.glyph, form) {
            Status::Resident(resident) => resident.address,
            _ => {
                marks.lacking += 1;
                NONE
            }
        };
        let per_em = (scale.y.min(FINEST) as u16).next_power_of_two();
        let (coarse, fine) = (
            address(Form::Strokes),
            if scale.y < FINE_FROM { NONE } else { address(Form::Distance { per_em, reach: 4 }) },
        );
        let mark = Mark {
            origin: (letter.origin + shift).as_vec2(),
            drip: Vec2::ZERO,
            coarse,
            fine,
            written,
            color: letter.color.packed(1.0),
        };
        letters.extend((coarse != NONE).then_some(mark));
        marks.list.extend(letter.drips(index, style).filter(|_| written == 1.0).map(|drip| Mark {
            origin: (drip.top + shift).as_vec2(),
            drip: Vec2::new(drip.length, drip.width),
            coarse: NONE,
            fine: NONE,
            ..mark
        }));
    }
    // Letters cover the tops of the drips.
    marks.list.append(&mut letters);
    marks
}

/// The least and the greatest pixels an em along the sides of a box, unless it is out of view.
fn magnification(pixels_from_ems: DMat4, bounds: Bounds, window: Bounds) -> Option<DVec2> {
    let corners = bounds.corners().map(|corner| pixels_from_ems * corner.extend(0.0).extend(1.0));
    if corners.iter().any(|corner| corner.w <= 0.0) {
        return corners.iter().any(|corner| corner.w > 0.0).then_some(DVec2::splat(FINEST));
    }
    let pixels = corners.map(|corner| corner.xy() / corner.w);
    let scales = [0, 1, 2, 3].map(|side| pixels[side].distance(pixels[(side + 1) % 4]) / bounds.size()[side % 2]);
    let range = scales
        .into_iter()
        .fold(DVec2::new(f64::MAX, 0.0), |range, scale| DVec2::new(range.x.min(scale), range.y.max(scale)));
    Bounds::around(pixels).overlaps(window).then_some(range)
}
