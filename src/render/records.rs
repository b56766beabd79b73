//! What the shaders read of a view. Each `Pod` struct has a namesake in `shaders/`.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec2, DVec4, Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::Camera;

pub(super) const IS_HALO: u32 = 1 << 10;
pub(super) const IS_RECTANGLE: u32 = 1 << 11;
/// The content is one glyph's form and not a run, or is among the view's bars and not in the heap.
pub(super) const IS_SINGLE: u32 = 1 << 12;
/// The content is bars, and `margin` and `width` together are a third axis.
pub(super) const IS_BARS: u32 = 1 << 13;
/// The content is centre lines, `width` is the pen's radii, and `pen_pixels` is added to them.
pub(super) const IS_PEN: u32 = 1 << 14;
/// Every pixel that is shaded counts as covered.
pub(super) const IS_SOLID: u32 = 1 << 15;
/// Each quad is a patch of one glyph. There are no cuts, and `first_cut` is the address of the patches.
pub(super) const IS_PATCHES: u32 = 1 << 16;
pub(super) const CUTS_SHIFT: u32 = 17;
/// The depth bias of what is over the whole model.
pub(super) const ON_TOP: f32 = -1.0;

/// A plane, and what lies on it: some of a run, one glyph, the unit square, or bars.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Placement {
    /// Clip coordinates of the plane's origin, and of a step of one along x and along y.
    pub origin: Vec4,
    pub x_axis: Vec4,
    pub y_axis: Vec4,
    /// What a quad adds around its content.
    pub margin: Vec2,
    /// Of a halo, or of a rectangle's border if it is hollow.
    pub width: Vec2,
    pub color: u32,
    /// An address in the heap.
    pub content: u32,
    pub first_quad: u32,
    /// Five bits each for the boxes across and down a pixel, the flags above, and then the count of cuts.
    pub flags: u32,
    pub first_cut: u32,
    pub id: u32,
    pub depth_bias: f32,
    pub pen_pixels: f32,
}

/// Has a bit for each of 32 quads, set for those that start a placement. A label's glyphs stay in the heap, and this is
/// all that a view spends on each.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Stretch {
    pub placements_before: u32,
    pub starts: u32,
}

/// A run of text too small to read, as a parallelogram in the space of its placement.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Bar {
    pub center: Vec3,
    /// Its two sides, as the upper halves of floats: for each of x, y and z, the first in the low bits.
    pub axes: [u32; 3],
    pub color: u32,
    pub id: u32,
    /// In the upper bits, a fraction that is as good as random. The lowest is set if the bar is on top.
    pub chance: u32,
}

impl Bar {
    pub const WORDS: u32 = size_of::<Self>() as u32 / 4;
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Constants {
    pub clip_per_pixel: Vec2,
    /// The camera's viewport over Vulkan's.
    pub narrowing: Vec2,
    /// The least difference in depth that the attachment is sure to hold.
    pub depth_step: f32,
}

/// From the pixels of a camera's image to the clip space of its viewport.
#[derive(Clone, Copy)]
pub(super) struct ToClip {
    pub scale: DVec2,
    pub center: DVec2,
    /// From a pixel of the framebuffer to the image's.
    pub image_offset: DVec2,
}

impl ToClip {
    pub fn new(camera: &Camera) -> Self {
        let image_offset = camera.image_offset();
        Self {
            scale: 2.0 / camera.viewport.size(),
            center: camera.viewport.bounds().center() + image_offset,
            image_offset,
        }
    }

    /// A placement on the plane with this origin and these axes, in homogeneous pixels.
    pub fn plane(&self, columns: [DVec4; 3]) -> Placement {
        let [origin, x_axis, y_axis] = self.columns(columns);
        Placement { origin, x_axis, y_axis, ..Placement::default() }
    }

    /// A placement of bars in the space that `matrix` maps to homogeneous pixels.
    pub fn space(&self, matrix: DMat4) -> Placement {
        let [origin, x_axis, y_axis, z] = self.columns([matrix.w_axis, matrix.x_axis, matrix.y_axis, matrix.z_axis]);
        Placement { origin, x_axis, y_axis, margin: z.xy(), width: z.zw(), ..Placement::default() }
    }

    pub fn columns<const N: usize>(&self, columns: [DVec4; N]) -> [Vec4; N] {
        // Any multiple of clip coordinates is the same point. This one suits `f32`, whatever the world's units.
        let scale = 1.0 / columns.iter().map(|column| column.w.abs()).sum::<f64>();
        let across = |column: DVec4| (column.xy() - self.center * column.w) * self.scale;
        columns.map(|column| (across(column).extend(column.z).extend(column.w) * scale).as_vec4())
    }
}
