//! Text too small to read, as bars of the same weight.

use glam::{DVec4, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

use super::records::{Bar, ON_TOP, ToClip};
use crate::{Bounds, Color};

/// Text is drawn as a bar below this many pixels an em.
const BAR_BELOW: f32 = 1.5;
/// A bar with less ink than this, in pixels, would be rounded away by an eight-bit attachment.
const LEAST_INK: f32 = 4.0 / 255.0;

/// A run's box on the screen.
pub(super) struct Speck {
    center: DVec4,
    /// From the middle to the sides, in pixels and depth.
    half_axes: [Vec3; 2],
}

impl Speck {
    /// `None` unless the run is small enough. Its box is `half_size` ems from its `center` along each of the `half_axes`.
    #[inline]
    pub fn of(center: DVec4, half_axes: [Vec4; 2], half_size: Vec2) -> Option<Self> {
        let closeness = 1.0 / center.w;
        let center = center * closeness;
        let [x, y] = half_axes.map(|axis| (axis.xyz() - center.xyz().as_vec3() * axis.w) * closeness as f32);
        let lengths = Vec2::new(x.xy().length_squared(), y.xy().length_squared());
        let limit = half_size * BAR_BELOW;
        (closeness > 0.0 && lengths.cmplt(limit * limit).all()).then_some(Self { center, half_axes: [x, y] })
    }

    pub fn pixels(&self) -> Bounds {
        let reach = (self.half_axes[0].abs() + self.half_axes[1].abs()).xy().as_dvec2();
        Bounds { min: self.center.xy() - reach, max: self.center.xy() + reach }
    }

    /// `None` if it would leave no trace in `window`.
    #[inline]
    pub fn bar(&self, window: Bounds, to_clip: &ToClip, ink: Ink) -> Option<Bar> {
        let [x, y] = self.half_axes;
        if !window.overlaps(self.pixels()) || !(0.0..=1.0).contains(&self.center.z) {
            return None;
        }
        // Of very faint bars only some are drawn, always the same ones, and these carry the weight of the rest.
        let share = 4.0 * x.xy().perp_dot(y.xy()).abs() * ink.density / LEAST_INK;
        let chance = || (ink.seed.wrapping_mul(0x9e37_79b9) >> 8) as f32 / (1 << 24) as f32;
        let length = if share < 1.0 { (chance() < share).then(|| 2.0 / share.sqrt())? } else { 2.0 };
        let pack = |axis: Vec3| {
            let [low, high] = (axis.xy() * length).to_array().map(|side| (side.to_bits() + 0x8000) >> 16);
            low | high << 16
        };
        // The bar has one depth, while the face that it lies on slopes under it and a pixel beyond.
        let drop = |axis: Vec3| axis.z.abs() * (1.0 + 2.0 * axis.xy().length_recip());
        Some(Bar {
            center: to_clip.point(self.center.xy()),
            depth: self.center.z as f32,
            depth_bias: if ink.is_on_top { ON_TOP } else { drop(x) + drop(y) + f32::EPSILON * self.center.z as f32 },
            x_axis: pack(x),
            y_axis: pack(y),
            color: ink.color.packed(ink.density),
            id: ink.id,
        })
    }
}

/// What a bar is drawn with.
#[derive(Clone, Copy)]
pub(super) struct Ink {
    pub color: Color,
    /// The share of the bar that is ink.
    pub density: f32,
    pub is_on_top: bool,
    pub id: u32,
    /// Differs from one run to the next, but not from frame to frame.
    pub seed: u32,
}
