//! A label's plane as a camera sees it: what is in view, and how large a pixel is there.

use glam::{DMat3, DVec2, DVec3, DVec4, Vec4Swizzles};

use super::{Camera, Placed};
use crate::Bounds;

/// How far outside the viewport, in pixels, ink can still tint a pixel within it.
const GUARD: f64 = 2.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Visibility {
    None,
    Part,
    Whole,
}

/// The steps across a label's plane, in ems, from a pixel to the next on its right and the next below.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Footprint {
    pub dx: DVec2,
    pub dy: DVec2,
}

/// The footprints over a box.
pub(crate) struct Footprints {
    /// At each corner, but as if at the depth of the farthest, so that none within the box is larger than all of these.
    pub greatest: [Footprint; 4],
    /// The depth of the nearest corner over that of the farthest; zero if the box reaches behind the eye.
    pub depth_ratio: f64,
}

pub(crate) struct Projection {
    /// Clip coordinates of a step of one em along x, of one along y, and of the layout's origin.
    pub x_axis: DVec4,
    pub y_axis: DVec4,
    origin: DVec4,
    /// Linear functions of (x, y, 1) that are all positive in view.
    planes: [DVec3; 6],
    half_viewport: DVec2,
    /// From pixels about the viewport's middle to the plane.
    plane_from_pixels: DMat3,
}

impl Projection {
    /// `None` if the label is out of view, is seen edge on, or has no finite place.
    pub fn new(camera: &Camera, placed: &Placed) -> Option<Self> {
        let (label, matrix) = (&placed.label, &camera.clip_from_world);
        let [x_axis, y_axis] = [label.right, label.up].map(|axis| matrix * (axis * label.size).extend(0.0));
        let origin = matrix * label.position.extend(1.0) - x_axis * placed.anchor.x - y_axis * placed.anchor.y;
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| DVec3::new(x_axis[row], y_axis[row], origin[row]));
        let half_viewport = camera.viewport.size() / 2.0;
        let limit = 1.0 + GUARD / half_viewport;
        let planes = [w * limit.x + x, w * limit.x - x, w * limit.y + y, w * limit.y - y, z, w - z];
        if placed.layout.ink.is_empty() || classify(&planes, placed.layout.ink) == Visibility::None {
            return None;
        }
        let plane_from_pixels = DMat3::from_cols(x * half_viewport.x, y * half_viewport.y, w).transpose().inverse();
        (plane_from_pixels.is_finite() && z.is_finite()).then_some(Self {
            x_axis,
            y_axis,
            origin,
            planes,
            half_viewport,
            plane_from_pixels,
        })
    }

    pub fn clip(&self, point: DVec2) -> DVec4 {
        self.origin + self.x_axis * point.x + self.y_axis * point.y
    }

    /// Whether the footprint is the same everywhere.
    pub fn is_affine(&self) -> bool {
        self.x_axis.w == 0.0 && self.y_axis.w == 0.0
    }

    pub fn visibility(&self, bounds: Bounds) -> Visibility {
        classify(&self.planes, bounds)
    }

    pub fn footprints(&self, bounds: Bounds) -> Footprints {
        let corners = bounds.corners();
        let depths = corners.map(|corner| self.clip(corner).w);
        let (nearest, farthest) = depths.iter().fold((f64::MAX, 0.0), |(low, high), &w| (w.min(low), w.max(high)));
        // A pixel maps to (x, y, 1) / w, and this is the quotient rule.
        let step = |column: DVec3, point: DVec2| (column.truncate() - point * column.z) * farthest;
        let DMat3 { x_axis, y_axis, .. } = self.plane_from_pixels;
        Footprints {
            greatest: corners.map(|corner| Footprint { dx: step(x_axis, corner), dy: step(y_axis, corner) }),
            depth_ratio: nearest.max(0.0) / farthest,
        }
    }

    /// The pixels, about the viewport's middle, that ink within `bounds` can tint.
    pub fn pixels(&self, bounds: Bounds) -> Bounds {
        let corners = bounds.corners().map(|corner| self.clip(corner));
        if corners.iter().any(|corner| corner.w <= 0.0) {
            return Bounds { min: -self.half_viewport, max: self.half_viewport };
        }
        Bounds::around(corners.map(|corner| corner.xy() / corner.w * self.half_viewport)).grown(DVec2::ONE)
    }
}

fn classify(planes: &[DVec3; 6], bounds: Bounds) -> Visibility {
    let (center, half) = (bounds.center(), bounds.size() / 2.0);
    let mut visibility = Visibility::Whole;
    for plane in planes {
        let (middle, spread) = (plane.truncate().dot(center) + plane.z, plane.truncate().abs().dot(half));
        if middle + spread < 0.0 {
            return Visibility::None;
        }
        if middle < spread {
            visibility = Visibility::Part;
        }
    }
    visibility
}
