use std::collections::BTreeSet;

use glam::{DMat3, DMat4, DVec2, DVec3, DVec4};

use super::Selection;
use crate::{Bounds, Error, Result};

/// A rectangle of a framebuffer, in pixels from its top left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// The left side.
    pub x: u32,
    /// The top.
    pub y: u32,
    /// The width.
    pub width: u32,
    /// The height.
    pub height: u32,
}

impl Rect {
    pub(crate) fn bounds(self) -> Bounds {
        let min = DVec2::new(self.x.into(), self.y.into());
        Bounds { min, max: min + self.size() }
    }

    pub(crate) fn size(self) -> DVec2 {
        DVec2::new(self.width.into(), self.height.into())
    }
}

/// The whole of a framebuffer of this width and height.
impl From<[u32; 2]> for Rect {
    fn from([width, height]: [u32; 2]) -> Self {
        Self { x: 0, y: 0, width, height }
    }
}

/// Where a viewport lies in a larger image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    /// The width and height of the whole image.
    pub image: [u32; 2],
    /// The pixel of the image that is at the viewport's top left corner.
    pub offset: [u32; 2],
}

/// The groups that a camera sees, of those that the scene shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Groups {
    /// All but these.
    Except(BTreeSet<u32>),
    /// Only these.
    Only(BTreeSet<u32>),
}

impl Groups {
    pub(super) fn include(&self, group: u32) -> bool {
        match self {
            Self::Except(hidden) => !hidden.contains(&group),
            Self::Only(shown) => shown.contains(&group),
        }
    }
}

/// How a scene is seen, and where it is drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// From the world to Vulkan's clip space, which has y down and z from 0 to w. Any projection will do: orthographic,
    /// off-axis, with reversed depth or with no far plane.
    pub clip_from_world: DMat4,
    /// The pixels that clip space covers, unless there is a `tile`.
    pub viewport: Rect,
    /// Nothing is drawn or picked outside this.
    pub scissor: Option<Rect>,
    /// The device's pixels to a logical one.
    pub scale_factor: f64,
    /// Makes clip space cover a larger image, of which the viewport shows a part.
    pub tile: Option<Tile>,
    /// Planes (a, b, c, d) that cut away what has `ax + by + cz + d < 0`. A label on the screen goes with its position.
    pub sections: Vec<DVec4>,
    /// The groups to draw and pick.
    pub groups: Groups,
    /// The only labels to draw and pick, from [`Declutter::update`](crate::Declutter::update).
    pub selection: Option<Selection>,
}

impl Camera {
    /// The most section planes that a camera takes.
    pub const MAX_SECTIONS: usize = 6;

    /// A camera from the product of a projection and a view matrix.
    pub fn new(clip_from_world: DMat4, viewport: impl Into<Rect>) -> Self {
        Self {
            clip_from_world,
            viewport: viewport.into(),
            scissor: None,
            scale_factor: 1.0,
            tile: None,
            sections: Vec::new(),
            groups: Groups::Except(BTreeSet::new()),
            selection: None,
        }
    }

    /// The same, for a host whose clip space has y up and who draws with a viewport of negative height.
    pub fn new_y_up(clip_from_world: DMat4, viewport: impl Into<Rect>) -> Self {
        Self::new(DMat4::from_scale(DVec3::new(1.0, -1.0, 1.0)) * clip_from_world, viewport)
    }

    /// The camera for one tile of this one's picture: `part` of it, drawn at the top left corner of a framebuffer.
    #[must_use]
    pub fn tile(&self, part: Rect) -> Self {
        let tile = Tile { image: self.image_size().as_uvec2().into(), offset: [part.x, part.y] };
        Self { viewport: [part.width, part.height].into(), scissor: None, tile: Some(tile), ..self.clone() }
    }

    /// From the world to the clip space of the viewport. It is [`clip_from_world`](Self::clip_from_world), but for a tile.
    pub fn viewport_from_world(&self) -> DMat4 {
        let (size, middle) = (self.viewport.size(), self.viewport.bounds().center() + self.image_offset());
        let shift = DMat4::from_translation(((self.image_size() - 2.0 * middle) / size).extend(0.0));
        shift * DMat4::from_scale((self.image_size() / size).extend(1.0)) * self.clip_from_world
    }

    /// Looks straight at the xy plane, with y up and `center` in the middle of the viewport.
    pub fn flat(center: DVec2, pixels_per_unit: f64, viewport: impl Into<Rect>) -> Self {
        let viewport = viewport.into();
        let scale = DMat3::from_scale(DVec2::new(pixels_per_unit, -pixels_per_unit));
        Self::projective(
            DMat3::from_translation(viewport.size() / 2.0) * scale * DMat3::from_translation(-center),
            viewport,
        )
    }

    /// Maps (x, y, 1) of the world to the viewport's pixels, with y down. What maps to a negative w is not seen.
    pub fn projective(pixels_from_plane: DMat3, viewport: impl Into<Rect>) -> Self {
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

    pub(crate) fn check(&self) -> Result<()> {
        let problem = if !self.clip_from_world.is_finite() || !self.sections.iter().all(|plane| plane.is_finite()) {
            "a camera's matrix and section planes must be finite".into()
        } else if !(self.scale_factor.is_finite() && self.scale_factor > 0.0) {
            "a camera's scale factor must be a positive number".into()
        } else if self.sections.len() > Self::MAX_SECTIONS {
            format!("a camera has at most {} section planes", Self::MAX_SECTIONS)
        } else {
            return Ok(());
        };
        Err(Error::Invalid(problem))
    }

    /// The size of the whole picture. Labels are placed in its pixels, so that every tile places them alike.
    pub(super) fn image_size(&self) -> DVec2 {
        self.tile.map_or(self.viewport.size(), |tile| tile.image.map(f64::from).into())
    }

    /// What to add to a pixel of the framebuffer to get the image's.
    pub(crate) fn image_offset(&self) -> DVec2 {
        self.tile.map_or(DVec2::ZERO, |tile| tile.offset.map(f64::from).into()) - self.viewport.bounds().min
    }

    /// The pixels of the framebuffer that may be drawn on.
    pub(crate) fn drawn_area(&self) -> Bounds {
        self.viewport.bounds().intersection(self.scissor.unwrap_or(self.viewport).bounds())
    }
}
