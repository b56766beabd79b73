//! What the shaders read of a view. Each struct has a namesake in `shaders/`.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec4, Vec2, Vec4, Vec4Swizzles};

use crate::Camera;

pub(super) const IS_HALO: u32 = 1 << 10;
pub(super) const IS_RECTANGLE: u32 = 1 << 11;
/// The content is one glyph's form, and not a run.
pub(super) const IS_SINGLE: u32 = 1 << 12;
pub(super) const CUTS_SHIFT: u32 = 13;
/// The depth bias of what is over the whole model.
pub(super) const ON_TOP: f32 = -1.0;

/// A plane, and what lies on it: some of a run, one glyph, or the unit square.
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
    pub padding: u32,
}

/// Says what each of 32 quads is, with a bit for those that start a placement and one for those that are bars. A label's
/// glyphs stay in the heap, and this is all that a view spends on each.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Stretch {
    pub placements_before: u32,
    pub starts: u32,
    pub bars_before: u32,
    pub bars: u32,
}

/// A run of text too small to read, as a parallelogram of the same weight.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Bar {
    /// In clip coordinates.
    pub center: Vec2,
    pub depth: f32,
    pub depth_bias: f32,
    /// Its sides in pixels, each as the upper halves of two floats.
    pub x_axis: u32,
    pub y_axis: u32,
    pub color: u32,
    pub id: u32,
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

    pub fn point(&self, pixel: DVec2) -> Vec2 {
        ((pixel - self.center) * self.scale).as_vec2()
    }

    /// A placement on the plane with this origin and these axes, in homogeneous pixels.
    pub fn plane(&self, columns: [DVec4; 3]) -> Placement {
        // Any multiple of clip coordinates is the same point. This one suits `f32`, whatever the world's units.
        let depth: f64 = columns.iter().map(|column| column.w.abs()).sum();
        let [origin, x_axis, y_axis] = columns.map(|column| {
            let across = (column.xy() - self.center * column.w) * self.scale;
            (across.extend(column.z).extend(column.w) / depth).as_vec4()
        });
        Placement { origin, x_axis, y_axis, ..Placement::default() }
    }
}
