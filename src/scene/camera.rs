use glam::{DMat3, DMat4, DVec2, DVec4};

use crate::Bounds;

/// A rectangle of a framebuffer, in pixels from its top left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport {
    /// The left side.
    pub x: u16,
    /// The top.
    pub y: u16,
    /// The width.
    pub width: u32,
    /// The height.
    pub height: u32,
}

impl Viewport {
    pub(crate) fn size(self) -> DVec2 {
        DVec2::new(self.width.into(), self.height.into())
    }
}

/// The whole of a framebuffer of this width and height.
impl From<[u32; 2]> for Viewport {
    fn from([width, height]: [u32; 2]) -> Self {
        Self { x: 0, y: 0, width, height }
    }
}

/// How a scene is seen, and where it is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// From the world to Vulkan's clip space, which has y down and z from 0 to w.
    pub clip_from_world: DMat4,
    /// The pixels that clip space covers.
    pub viewport: Viewport,
}

impl Camera {
    /// A camera from the product of a projection and a view matrix.
    pub fn new(clip_from_world: DMat4, viewport: impl Into<Viewport>) -> Self {
        Self { clip_from_world, viewport: viewport.into() }
    }

    /// Looks straight at the xy plane, with y up and `center` in the middle of the viewport.
    pub fn flat(center: DVec2, pixels_per_unit: f64, viewport: impl Into<Viewport>) -> Self {
        let viewport = viewport.into();
        let scale = DMat3::from_scale(DVec2::new(pixels_per_unit, -pixels_per_unit));
        Self::projective(
            DMat3::from_translation(viewport.size() / 2.0) * scale * DMat3::from_translation(-center),
            viewport,
        )
    }

    /// Maps (x, y, 1) of the world to the viewport's pixels, with y down. What maps to a negative w is not seen.
    pub fn projective(pixels_from_plane: DMat3, viewport: impl Into<Viewport>) -> Self {
        let viewport = viewport.into();
        let to_clip =
            DMat3::from_scale_angle_translation(2.0 / viewport.size(), 0.0, DVec2::NEG_ONE) * pixels_from_plane;
        // Clipping needs a near plane short of the eye. This one is nearer than anything that the viewport shows.
        let screen = Bounds { min: DVec2::NEG_ONE, max: DVec2::ONE };
        let closeness = screen.corners().map(|corner| to_clip.inverse().row(2).dot(corner.extend(1.0)));
        let near = Some(0.5 / closeness.into_iter().fold(0.0, f64::max)).filter(|near| near.is_finite()).unwrap_or(0.0);
        let [x, y, w] = [to_clip.x_axis, to_clip.y_axis, to_clip.z_axis].map(|c| DVec4::new(c.x, c.y, c.z, c.z));
        Self::new(DMat4::from_cols(x, y, DVec4::ZERO, w - DVec4::Z * near), viewport)
    }
}
