//! A label's plane as a camera sees it: where it is, what of it is in view, and how large a pixel is there.

use arrayvec::ArrayVec;
use glam::{DMat2, DMat3, DVec2, DVec3, DVec4, Vec3Swizzles, Vec4Swizzles};

use super::lens::frustum;
use super::{Camera, Corner, Lens, Placed, Surface};
use crate::Bounds;
use crate::layout::Stretch;

/// Flips between y up and y down.
const FLIP: DVec2 = DVec2::new(1.0, -1.0);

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

impl Footprints {
    /// The same in the ems of a run's font.
    pub fn within(self, stretch: Stretch) -> Self {
        Self {
            greatest: self.greatest.map(|at| Footprint { dx: stretch.undo(at.dx), dy: stretch.undo(at.dy) }),
            ..self
        }
    }
}

#[derive(Clone)]
pub(crate) struct Projection {
    /// In homogeneous pixels: a step of one em along x, one along y, and the layout's origin.
    pub x_axis: DVec4,
    pub y_axis: DVec4,
    origin: DVec4,
    /// Linear functions of (x, y, 1) that are all positive in view. Those after the sixth are section planes.
    planes: ArrayVec<DVec3, { 6 + Camera::MAX_SECTIONS }>,
    plane_from_pixels: DMat3,
    /// The pixel and depth of the label's position, before its offset.
    pub position: DVec4,
    /// A logical pixel at the label's position, in ems.
    pub pixel: f64,
    is_snapped: bool,
}

impl Projection {
    /// `None` if the label is hidden by where it is or how it faces, is seen edge on, or has no finite place.
    pub fn new(lens: &Lens, placed: &Placed) -> Option<Self> {
        let (label, matrix, point) = (&placed.style.label, &lens.pixels_from_model, placed.own.position);
        let (mut shape, mut anchor) = (placed.shape_on_surface(false), placed.anchor());
        let on_screen = |scale: f64| [DVec4::X * scale, DVec4::NEG_Y * scale];
        let mut position = matrix * point.extend(1.0);
        if !matches!(label.surface, Surface::Pinned(_))
            && position.w <= 0.0
            && (label.surface == Surface::Screen || placed.style.is_in_pixels())
        {
            return None;
        }
        let pixels_per_unit = lens.focal_length / position.w;
        // Model units to a unit of the label's size.
        let unit = if placed.style.is_in_pixels() { lens.scale_factor / pixels_per_unit } else { 1.0 };
        let [right, up] = match label.surface {
            Surface::Plane => [label.right, label.up].map(|axis| matrix * (axis * unit).extend(0.0)),
            Surface::Screen => {
                position /= position.w;
                lens.keeps(point)
                    .then(|| on_screen(if placed.style.is_in_pixels() { lens.scale_factor } else { pixels_per_unit }))?
            }
            Surface::Pinned(corner) => {
                let pixel = corner_of(lens.image_size, corner) + point.xy() * FLIP * lens.scale_factor;
                position = pixel.extend(0.5).extend(1.0);
                on_screen(lens.scale_factor)
            }
        };
        let along = |step: DVec2| right * step.x + up * step.y;

        if label.keep_readable || label.hide_from_behind {
            let to_middle = placed.layout.block.center() - anchor;
            let middle = position + along(shape * to_middle);
            let seen = jacobian(middle, along(shape.x_axis), along(shape.y_axis));
            let is_mirrored = seen.determinant() * middle.w > 0.0;
            if is_mirrored && label.hide_from_behind {
                return None;
            }
            if label.keep_readable {
                let signs = readable_signs(seen.x_axis, is_mirrored);
                let (middle, shape_before) = (placed.middle(), shape);
                shape = placed.shape_on_surface(is_mirrored);
                shape *= DMat2::from_diagonal(signs);
                anchor = middle - shape.inverse() * shape_before * (middle - anchor);
            }
        }

        let (mut x_axis, mut y_axis) = (along(shape.x_axis), along(shape.y_axis));
        let mut origin = position - x_axis * anchor.x - y_axis * anchor.y;
        let mut offset = label.offset * FLIP * lens.scale_factor;
        let is_level = x_axis.w == 0.0 && y_axis.w == 0.0 && x_axis.y.abs() < 1e-9 * x_axis.x.abs();
        let is_snapped = label.snap.unwrap_or(matches!(label.surface, Surface::Pinned(_)))
            && placed.style.is_in_pixels()
            && is_level;
        if is_snapped {
            offset = (origin.xy() / origin.w + offset).round() - origin.xy() / origin.w;
        }
        for column in [&mut x_axis, &mut y_axis, &mut origin] {
            *column += (offset * column.w).extend(0.0).extend(0.0);
        }

        let rows @ [x, y, z, w] = [0, 1, 2, 3].map(|row| DVec3::new(x_axis[row], y_axis[row], origin[row]));
        let mut planes = ArrayVec::from_iter(frustum(lens.window, rows));
        if label.surface == Surface::Plane {
            planes.extend(lens.sections.iter().map(|plane| {
                let rates =
                    shape.transpose() * DVec2::new(plane.xyz().dot(label.right), plane.xyz().dot(label.up)) * unit;
                rates.extend(plane.dot(point.extend(1.0)) - rates.dot(anchor))
            }));
        }
        let plane_from_pixels = DMat3::from_cols(x, y, w).transpose().inverse();
        let em =
            if placed.style.is_in_pixels() { lens.scale_factor } else { pixels_per_unit.abs() } * shape.y_axis.length();
        let pixel = lens.scale_factor / (em * if label.surface == Surface::Plane { label.up.length() } else { 1.0 });
        (plane_from_pixels.is_finite() && z.is_finite() && pixel.is_finite()).then_some(Self {
            x_axis,
            y_axis,
            origin,
            planes,
            plane_from_pixels,
            position,
            pixel,
            is_snapped,
        })
    }

    /// A point of the layout, in homogeneous pixels.
    pub fn project(&self, point: DVec2) -> DVec4 {
        self.origin + self.x_axis * point.x + self.y_axis * point.y
    }

    /// The point of the layout under a pixel, unless that is beyond the plane's horizon.
    pub fn unproject(&self, pixel: DVec2) -> Option<DVec2> {
        let point = self.plane_from_pixels * pixel.extend(1.0);
        (point.z > 0.0).then(|| point.xy() / point.z)
    }

    /// On a label that is snapped, the nearest box whose sides lie between pixels.
    pub fn snapped(&self, bounds: Bounds) -> Bounds {
        let snap = |point: DVec2| self.unproject((self.project(point).xy() / self.origin.w).round()).unwrap_or(point);
        if self.is_snapped && self.y_axis.x == 0.0 {
            Bounds { min: snap(bounds.min), max: snap(bounds.max) }
        } else {
            bounds
        }
    }

    /// Whether the footprint is the same everywhere.
    pub fn is_affine(&self) -> bool {
        self.x_axis.w == 0.0 && self.y_axis.w == 0.0
    }

    pub fn visibility(&self, bounds: Bounds) -> Visibility {
        if bounds.is_empty() {
            return Visibility::None;
        }
        let mut visibility = Visibility::Whole;
        for &plane in &self.planes {
            match classify(plane, bounds) {
                Visibility::None => return Visibility::None,
                Visibility::Part => visibility = Visibility::Part,
                Visibility::Whole => {}
            }
        }
        visibility
    }

    /// The section planes that cut `bounds`, as distances in pixels: linear functions of the image's (x, y, 1).
    pub fn cuts(&self, bounds: Bounds) -> impl Iterator<Item = DVec3> {
        let cutting = self.planes[6..].iter().filter(move |&&plane| classify(plane, bounds) == Visibility::Part);
        cutting.map(|&plane| self.on_pixels(plane)).map(|line| line / line.xy().length())
    }

    /// How much the depth changes across a pixel.
    pub fn depth_slope(&self) -> f64 {
        self.on_pixels(self.planes[4]).xy().abs().element_sum()
    }

    /// A linear function on the plane, divided by w, as a linear function of pixels.
    fn on_pixels(&self, function: DVec3) -> DVec3 {
        self.plane_from_pixels.transpose() * function
    }

    /// The corners of the part of `bounds` that is in view.
    pub fn clip(&self, bounds: Bounds) -> Vec<DVec2> {
        self.planes.iter().fold(bounds.corners().to_vec(), |polygon, plane| {
            let mut kept = Vec::new();
            for (&a, &b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
                let (at_a, at_b) = (plane.dot(a.extend(1.0)), plane.dot(b.extend(1.0)));
                kept.extend((at_a >= 0.0).then_some(a));
                kept.extend(((at_a >= 0.0) != (at_b >= 0.0)).then(|| a.lerp(b, at_a / (at_a - at_b))));
            }
            kept
        })
    }

    pub fn footprints(&self, bounds: Bounds) -> Footprints {
        let corners = bounds.corners();
        let depths = corners.map(|corner| self.project(corner).w);
        let (nearest, farthest) = depths.iter().fold((f64::MAX, 0.0), |(low, high), &w| (w.min(low), w.max(high)));
        // A pixel maps to (x, y, 1) / w, and this is the quotient rule.
        let step = |column: DVec3, point: DVec2| (column.truncate() - point * column.z) * farthest;
        let DMat3 { x_axis, y_axis, .. } = self.plane_from_pixels;
        Footprints {
            greatest: corners.map(|corner| Footprint { dx: step(x_axis, corner), dy: step(y_axis, corner) }),
            depth_ratio: nearest.max(0.0) / farthest,
        }
    }

    /// The pixels at the corners of `bounds`, unless it reaches behind the eye.
    pub fn corners(&self, bounds: Bounds) -> Option<[DVec2; 4]> {
        let corners = bounds.corners().map(|corner| self.project(corner));
        corners.iter().all(|corner| corner.w > 0.0).then(|| corners.map(|corner| corner.xy() / corner.w))
    }
}

/// The screen's steps for steps of `x_axis` and `y_axis` from `at`, times w squared.
fn jacobian(at: DVec4, x_axis: DVec4, y_axis: DVec4) -> DMat2 {
    DMat2::from_cols(x_axis.xy() * at.w - at.xy() * x_axis.w, y_axis.xy() * at.w - at.xy() * y_axis.w)
}

/// What to multiply x and y by, so that text whose baseline runs along `baseline` on the screen reads from left to right,
/// or upward if it is vertical.
fn readable_signs(baseline: DVec2, is_mirrored: bool) -> DVec2 {
    let x = if baseline.x - 1e-3 * baseline.y < 0.0 { -1.0 } else { 1.0 };
    DVec2::new(x, if is_mirrored { -x } else { x })
}

fn corner_of(size: DVec2, corner: Corner) -> DVec2 {
    match corner {
        Corner::TopLeft => DVec2::ZERO,
        Corner::TopRight => size.with_y(0.0),
        Corner::BottomLeft => size.with_x(0.0),
        Corner::BottomRight => size,
    }
}

fn classify(plane: DVec3, bounds: Bounds) -> Visibility {
    let (middle, spread) = (plane.xy().dot(bounds.center()) + plane.z, plane.xy().abs().dot(bounds.size() / 2.0));
    match (middle + spread < 0.0, middle < spread) {
        (true, _) => Visibility::None,
        (false, true) => Visibility::Part,
        (false, false) => Visibility::Whole,
    }
}
