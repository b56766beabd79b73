//! One pass over a run of glyphs: its halo, or its ink.

use glam::{DVec2, Vec2};

use super::collect::Seen;
use super::detail::{self, Detail};
use super::records::{IS_HALO, IS_PEN, Placement};
use crate::glyph::Form;
use crate::layout::Run;
use crate::{Color, Label, Width};

#[derive(Clone, Copy)]
pub(super) struct Coat {
    pub color: Color,
    /// In the ems of the run's font; zero for the ink.
    pub halo: f64,
    /// For a stroke font, the pen with any halo: its radii in the font's ems, and what it adds to them in pixels.
    pen: Option<(DVec2, f64)>,
    /// How far it may reach beyond the run's box, in the label's ems.
    pub reach: DVec2,
    /// How much heavier than the font's own it is.
    pub weight: f32,
}

impl Coat {
    /// `halo` is a colour and a width in the label's ems.
    #[inline]
    pub fn new(seen: &Seen, run: &Run, halo: Option<(Color, f64)>) -> Self {
        let (color, halo) = halo.unwrap_or_else(|| (seen.placed.color(run.tint, seen.lens.color), 0.0));
        let halo = if halo == 0.0 { 0.0 } else { (halo / f64::from(run.stretch.up)).min(Label::MAX_HALO) };
        let mut coat =
            Self { color, halo, pen: None, reach: run.stretch.matrix().abs() * DVec2::splat(halo), weight: 1.0 };
        if run.source.is_stroked() {
            let (placed, pixel, up) = (seen.placed, seen.projection.pixel, f64::from(run.stretch.up));
            let width = placed.pen_width(run, pixel);
            let (in_ems, in_pixels) = match placed.style.label.pen {
                Some(Width::Pixels(_)) => (0.0, width * seen.lens.scale_factor / pixel),
                _ => (width, 0.0),
            };
            // The pen stays round on text that is widened or narrowed.
            let scales = DVec2::new(f64::from(run.stretch.across) * placed.style.label.width_factor, up);
            coat.pen = Some(((0.5 * in_ems + halo * up) / scales, 0.5 * in_pixels));
            coat.reach += 0.5 * width / DVec2::new(placed.style.label.width_factor, 1.0);
            coat.weight = placed.pen_weight(run, pixel);
        }
        coat
    }

    /// Whether it is drawn by the scene's technique.
    pub fn is_filled(&self) -> bool {
        self.halo == 0.0 && self.pen.is_none()
    }

    /// The form to draw from, and the one to use if the glyph cannot have that.
    pub fn forms(&self, seen: &Seen, detail: &Detail) -> [Form; 2] {
        if self.pen.is_some() {
            [Form::Pen { reach: self.margin(detail).max_element().log2().ceil().clamp(-5.0, 7.0) as i8 }; 2]
        } else if self.halo > 0.0 {
            [detail::distance_field(self.halo, detail.scale.min(1.0e6)); 2]
        } else {
            [
                detail.wanted.filter(|&form| form != Form::Mesh || seen.allows_meshes).unwrap_or(detail.cells),
                detail.cells,
            ]
        }
    }

    /// What a quad adds around its form. A detail's margin is for half a pixel.
    fn margin(&self, detail: &Detail) -> DVec2 {
        self.pen.map_or(detail.margin, |(in_ems, in_pixels)| in_ems + detail.margin * (2.0 * in_pixels + 1.5))
    }

    pub fn apply(&self, placement: Placement, detail: &Detail) -> Placement {
        let (flag, width, pen_pixels) = match self.pen {
            Some((in_ems, in_pixels)) => (IS_PEN, in_ems.as_vec2(), in_pixels as f32),
            None => (if self.halo > 0.0 { IS_HALO } else { 0 }, Vec2::splat(self.halo as f32), 0.0),
        };
        let flags = placement.flags | detail.boxes.x | detail.boxes.y << 5 | flag;
        Placement { margin: self.margin(detail).as_vec2(), width, pen_pixels, flags, ..placement }
    }
}
