//! A camera as one group's labels meet it.
//!
//! From here on, points are homogeneous pixels: (x, y) / w is a place in the whole image, and z / w is the depth.

use arrayvec::ArrayVec;
use glam::{DAffine3, DMat4, DVec2, DVec3, DVec4, Mat4, Vec4Swizzles};

use super::octree::Extent;
use super::{Camera, Group};
use crate::{Bounds, Color};

pub(crate) struct Lens {
    pub world_from_model: DAffine3,
    pub pixels_from_model: DMat4,
    /// The same in single precision, which is enough for a step.
    pub pixels_from_steps: Mat4,
    /// The pixels of interest.
    pub window: Bounds,
    /// In the group's coordinates. The first four are the window's sides, and the last two are the limits of depth.
    frustum: [DVec4; 6],
    pub sections: ArrayVec<DVec4, { Camera::MAX_SECTIONS }>,
    /// Pixels to a model unit where w is one, for a length that faces the camera.
    pub focal_length: f64,
    pub scale_factor: f64,
    pub image_size: DVec2,
    pub color: Option<Color>,
}

/// Linear functions that are all positive in view, given those for x, y, z and w.
pub(super) fn frustum<V>(window: Bounds, [x, y, z, w]: [V; 4]) -> [V; 6]
where
    V: Copy + std::ops::Sub<Output = V> + std::ops::Mul<f64, Output = V>,
{
    [x - w * window.min.x, w * window.max.x - x, y - w * window.min.y, w * window.max.y - y, z, w - z]
}

impl Lens {
    pub fn new(camera: &Camera, group: &Group, window: Bounds) -> Self {
        let (half, world_from_model) = (camera.image_size() / 2.0, DMat4::from(group.transform));
        let pixels_from_clip = DMat4::from_translation(half.extend(0.0)) * DMat4::from_scale(half.extend(1.0));
        let pixels_from_model = pixels_from_clip * camera.clip_from_world * world_from_model;
        let rows = [0, 1, 2, 3].map(|row| pixels_from_model.row(row));
        let forward = rows[3].xyz().normalize_or_zero();
        let across = |row: DVec4| row.xyz().reject_from_normalized(forward).length();
        let sections = camera.sections.iter().take(Camera::MAX_SECTIONS);
        Self {
            world_from_model: group.transform,
            pixels_from_model,
            pixels_from_steps: pixels_from_model.as_mat4(),
            window,
            frustum: frustum(window, rows),
            sections: sections.map(|&plane| world_from_model.transpose() * plane).collect(),
            focal_length: across(rows[0]).max(across(rows[1])),
            scale_factor: camera.scale_factor,
            image_size: camera.image_size(),
            color: group.color,
        }
    }

    pub fn is_orthographic(&self) -> bool {
        self.pixels_from_model.row(3).xyz() == DVec3::ZERO
    }

    pub fn keeps(&self, point: DVec3) -> bool {
        self.sections.iter().all(|plane| plane.dot(point.extend(1.0)) >= 0.0)
    }

    /// The pixels of a box, if no section cuts it and nowhere in it is a model unit longer than `scale` pixels.
    pub fn pixels_if_small(&self, extent: &Extent, scale: f64) -> Option<Bounds> {
        let [x, y, w] = [0, 1, 3].map(|row| self.pixels_from_model.row(row).xyz());
        let (mut pixels, mut nearest, mut steepest) = (Bounds::EMPTY, f64::MAX, 0.0_f64);
        for corner in 0..8 {
            let point = DVec3::select([1, 2, 4].map(|bit| corner & bit == 0).into(), extent.min, extent.max);
            let seen = self.pixels_from_model * point.extend(1.0);
            (seen.w > 0.0 && self.keeps(point)).then_some(())?;
            let pixel = seen.xy() / seen.w;
            // The greatest singular value of the two rows of the derivative, times w, squared.
            let (dx, dy) = (x - w * pixel.x, y - w * pixel.y);
            let (xx, xy, yy) = (dx.length_squared(), dx.dot(dy), dy.length_squared());
            steepest = steepest.max(xx.midpoint(yy) + ((xx - yy).powi(2) / 4.0 + xy * xy).sqrt());
            (pixels, nearest) = (pixels.union(Bounds::around([pixel])), nearest.min(seen.w));
        }
        (steepest.sqrt() < scale * nearest).then(|| pixels.grown(DVec2::ONE))
    }

    pub fn may_see(&self, extent: &Extent) -> bool {
        // A pinned label has no place in the model.
        if extent.reach >= f32::MAX {
            return true;
        }
        let (center, half) = (extent.min.midpoint(extent.max).extend(1.0), (extent.max - extent.min) / 2.0);
        let reach = f64::from(extent.reach) + if self.is_orthographic() { 0.0 } else { f64::from(extent.swell) };
        let widening = self.pixels_from_model.row(3) * (reach * self.scale_factor);
        let is_outside = |plane: DVec4| plane.dot(center) + plane.xyz().abs().dot(half) < 0.0;
        !(self.frustum[..4].iter().any(|&side| is_outside(side + widening))
            // A label on a plane that is sized in pixels can stick out of a cut by any distance.
            || (extent.reach == 0.0 && self.frustum[4..].iter().chain(&self.sections).any(|&cut| is_outside(cut))))
    }
}
