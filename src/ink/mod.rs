//! The ink path: text that is feathered, absorbed and lit on a surface.
//!
//! A [`Page`] is a plain value. Draw it with [`Renderer::prepare_ink`](crate::Renderer::prepare_ink) and
//! [`draw_ink`](crate::Renderer::draw_ink), or as a [`Backdrop`](crate::standalone::Backdrop).

#![forbid(unsafe_code)]

mod brick;
mod burlap;
mod field;
mod lettering;
mod maps;
mod noise;
mod paper;

use glam::{DAffine3, DVec2, DVec3, Vec3};

pub use lettering::Lettering;
pub(crate) use maps::Texture;
pub use maps::{Image, Maps, Material};
pub(crate) use noise::noise_table;

use crate::{Error, Result};

/// Lettering on a lit surface.
#[derive(Clone, Debug)]
pub struct Page {
    /// What the ink lies on.
    pub surface: Surface,
    /// What is written, in the surface's coordinates.
    pub lettering: Option<Lettering>,
    /// How the ink behaves.
    pub style: Style,
    /// The light on both.
    pub light: Light,
}

/// Who draws a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drawn {
    /// quadink, lit, with its shadow.
    Lit,
    /// quadink, as its bare diffuse map.
    Unlit,
    /// The host has. Only the ink is drawn, lit as it would be on the maps.
    ByHost,
}

/// A rectangle with maps on it. Its own coordinates have their origin at its middle and z out of its face.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Surface {
    /// Its colour, shine and relief.
    pub maps: Maps,
    /// From its coordinates to the world's: a rotation, a translation and an even scale.
    pub world_from_surface: DAffine3,
    /// Its width and height.
    pub size: DVec2,
    /// The width that the maps cover before they repeat, with their middle at the origin.
    pub map_width: f64,
    /// How far its middle is above what lies under it. Above zero it casts a shadow there.
    pub elevation: f64,
    /// What each unit along x and along y adds to the elevation, as when one side is lifted.
    pub slope: DVec2,
    /// How much of its relief shifts it, and its ink, when seen from aside: 0 is flat, and 1 is true to life.
    pub displacement: f32,
    /// The exponent of its highlights.
    pub shininess: f32,
    /// The spread of its facets' slopes in radians, for Oren-Nayar shading.
    pub roughness: f32,
    /// Who draws it.
    pub drawn: Drawn,
}

impl Surface {
    /// A surface of this size on the xy plane. Generated maps are at their real size if the world is in metres.
    pub fn new(maps: Maps, size: impl Into<DVec2>) -> Self {
        let size = size.into();
        Self {
            world_from_surface: DAffine3::IDENTITY,
            size,
            map_width: maps.real_width().unwrap_or(size.x),
            elevation: 0.0,
            slope: DVec2::ZERO,
            displacement: 1.0,
            shininess: 20.0,
            roughness: 0.5,
            drawn: Drawn::Lit,
            maps,
        }
    }
}

/// One distant light, and the light from all around. Colours are linear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Toward the light, in the world.
    pub direction: DVec3,
    /// What a white matt surface that faces it would give back.
    pub color: Vec3,
    /// What a white surface gives back in shadow.
    pub ambient: Vec3,
    /// The distance from the surface's middle at which it has fallen by about half; infinite for an even light.
    pub pool: f64,
}

/// Warm light from the upper left.
impl Default for Light {
    fn default() -> Self {
        let (color, ambient) = (Vec3::new(1.27, 1.19, 1.07), Vec3::new(0.27, 0.3, 0.35));
        Self { direction: DVec3::new(-0.55, 0.6, 0.58), color, ambient, pool: f64::INFINITY }
    }
}

/// How ink behaves. Lengths are in ems, and the rest run from 0 to 1. The default is a clean, dry, opaque print.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    /// Chooses the blemishes and the drips.
    pub seed: u32,
    /// Moves the edge outward, up to 0.2, or if negative erodes it.
    pub spread: f32,
    /// How far noise frays the edge, up to 0.05.
    pub feather: f32,
    /// How far ink runs along what holds it, such as fibres and threads, up to 0.05.
    pub wick: f32,
    /// How much it leaves bare of mortar, pits and gaps.
    pub skip: f32,
    /// How unevenly it soaks in and fades.
    pub absorption: f32,
    /// From a dye, which only tints the surface, to a paint, which hides it.
    pub opacity: f32,
    /// How much has been written, stroke by stroke and letter by letter.
    pub written: f32,
    /// The length of the longest drips, up to 2.
    pub drips: f32,
    /// How far along their way the drips have run.
    pub dripped: f32,
    /// How far the letters stand out of the surface or, if negative, are pressed into it; up to 0.05.
    pub emboss: f32,
    /// From matt to wet, which mirrors a window and the sky.
    pub wetness: f32,
    /// The light that it gives off.
    pub glow: f32,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            seed: 0,
            spread: 0.0,
            feather: 0.0,
            wick: 0.0,
            skip: 0.0,
            absorption: 0.0,
            opacity: 1.0,
            written: 1.0,
            drips: 0.0,
            dripped: 1.0,
            emboss: 0.0,
            wetness: 0.0,
            glow: 0.0,
        }
    }
}

impl Style {
    /// The length of [`at`](Self::at)'s animation, in seconds.
    pub const DURATION: f32 = 10.0;

    /// The ink that suits a material: felt-tip on paper, paint on brick, and a print on burlap.
    pub fn on(material: Material) -> Self {
        let plain = Self::default();
        match material {
            Material::Paper => {
                Self { spread: 0.003, feather: 0.002, wick: 0.008, skip: 0.3, absorption: 0.45, opacity: 0.25, ..plain }
            }
            Material::Brick => Self { feather: 0.007, wick: 0.008, skip: 0.8, absorption: 0.6, drips: 0.6, ..plain },
            Material::Burlap => {
                Self { feather: 0.006, wick: 0.018, skip: 0.95, absorption: 0.5, opacity: 0.55, ..plain }
            }
        }
    }

    /// A moment in the making of this style: it is written in four seconds, drips until the eighth, and dries by the last.
    #[must_use]
    pub fn at(self, seconds: f32) -> Self {
        let between = |start: f32, end: f32| ((seconds - start) / (end - start)).clamp(0.0, 1.0);
        let wetness = self.wetness.max(1.0 - between(5.0, Self::DURATION));
        Self { written: self.written * between(0.0, 4.0), dripped: self.dripped * between(3.0, 8.0), wetness, ..self }
    }
}

impl Page {
    pub(crate) fn check(&self) -> Result<()> {
        let (Self { surface, style, light, .. }, unit) = (self, 0.0..=1.0);
        let ranges = [
            ("spread", style.spread, -0.5..=0.2),
            ("feather", style.feather, 0.0..=0.05),
            ("wick", style.wick, 0.0..=0.05),
            ("drips", style.drips, 0.0..=2.0),
            ("emboss", style.emboss, -0.05..=0.05),
            ("displacement", surface.displacement, 0.0..=4.0),
            ("shininess", surface.shininess, 1.0..=1000.0),
            ("roughness", surface.roughness, 0.0..=1.6),
        ];
        let shares = [
            ("skip", style.skip),
            ("absorption", style.absorption),
            ("opacity", style.opacity),
            ("written", style.written),
            ("dripped", style.dripped),
            ("wetness", style.wetness),
            ("glow", style.glow),
        ];
        let mut all = ranges.into_iter().chain(shares.map(|(name, value)| (name, value, unit.clone())));
        let lengths = surface.size.extend(surface.map_width);
        let problem = if let Some((name, value, range)) = all.find(|(_, value, range)| !range.contains(value)) {
            format!("the ink's {name} is {value}, but must be from {} to {}", range.start(), range.end())
        } else if !(lengths.to_array().iter().all(|length| (1e-15..1e15).contains(length)) && light.pool > 0.0) {
            "a surface's size and map width must be from 1e-15 to 1e15, and a light's pool must be positive".into()
        } else if !(surface.world_from_surface.inverse().is_finite()
            && surface.slope.extend(surface.elevation).is_finite())
        {
            "a surface must have a finite place".into()
        } else if light.direction.try_normalize().is_none() || !(light.color + light.ambient).is_finite() {
            "a light must have a direction and a finite colour".into()
        } else {
            return Ok(());
        };
        Err(Error::Invalid(problem))
    }
}
