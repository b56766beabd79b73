//! A surface's maps, generated or brought, packed into two textures.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use super::field::{HEIGHT, WIDTH};
use super::{brick, burlap, paper};
use crate::{Color, Error, Result};

/// A surface that can be generated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Material {
    /// Rag paper, with fibres and tooth.
    Paper,
    /// A wall of old bricks.
    Brick,
    /// Sacking.
    Burlap,
}

/// RGBA pixels, from the top row down.
#[derive(Clone, Copy, Debug)]
pub struct Image<'a> {
    /// The width and height.
    pub size: [u32; 2],
    /// As many as `size` says.
    pub pixels: &'a [[u8; 4]],
}

/// The colour, shine and relief of a surface. Clones are cheap, and share their copy on the GPU.
#[derive(Clone)]
pub struct Maps(pub(crate) Arc<Packed>);

pub(crate) struct Packed {
    pub id: u64,
    /// The square root of the linear colour, and the shine.
    pub diffuse: Texture,
    /// The normal's x and y, the height, and how readily ink lands.
    pub relief: Texture,
    /// The range of the height, over the width of the maps.
    pub depth: f32,
    pub variety: Variety,
    real_width: Option<f64>,
}

/// How the shader keeps generated maps from showing that they repeat. The default does nothing.
#[derive(Clone, Copy, Default)]
pub(crate) struct Variety {
    /// The bricks across and down the map, which are shuffled, turned and tinted.
    pub bricks: Vec2,
    /// How far the map wanders, in its widths.
    pub wander: f32,
    /// How much its brightness varies in patches, and in streaks along its threads.
    pub stains: f32,
    pub streaks: f32,
    /// The strength of the grain that is added when it is magnified.
    pub grain: f32,
    pub seed: u32,
}

/// RGBA texels from the bottom row up, and then each smaller level in turn.
pub(crate) struct Texture {
    pub size: [u32; 2],
    pub texels: Vec<[u8; 4]>,
}

impl Texture {
    /// Levels are averaged from `values`, and each texel is then stored as `encode` gives it.
    pub(super) fn new(size: [u32; 2], mut values: Vec<Vec4>, encode: impl Fn(Vec4) -> Vec4) -> Self {
        let (mut texels, [mut width, mut height]) =
            (Vec::with_capacity(values.len() * 4 / 3 + 16), size.map(|side| side as usize));
        loop {
            texels.extend(
                values.iter().map(|&value| (encode(value) * 255.0 + 0.5).to_array().map(|channel| channel as u8)),
            );
            if values.len() == 1 {
                return Self { size, texels };
            }
            let (narrower, lower) = ((width / 2).max(1), (height / 2).max(1));
            let at = |x: usize, y: usize| values[y.min(height - 1) * width + x.min(width - 1)];
            let average = |(x, y): (usize, usize)| (at(x, y) + at(x + 1, y) + at(x, y + 1) + at(x + 1, y + 1)) * 0.25;
            values = (0..lower).flat_map(|y| (0..narrower).map(move |x| (2 * x, 2 * y))).map(average).collect();
            (width, height) = (narrower, lower);
        }
    }
}

impl Maps {
    /// The greatest width or height of a map. Every device takes this.
    pub const MAX_SIDE: u32 = 4096;

    /// Makes a surface, which takes a few tenths of a second. The same seed gives the same surface.
    pub fn generate(material: Material, seed: u32) -> Self {
        let (random, plain) = (&mut fastrand::Rng::with_seed(seed.into()), Variety { seed, ..Variety::default() });
        // The depth of the relief is in texels, and the width in metres.
        let (samples, depth, real_width, variety) = match material {
            Material::Paper => {
                (paper::generate(random), 2.6, 0.11, Variety { wander: 0.03, stains: 0.018, grain: 0.25, ..plain })
            }
            Material::Brick => {
                let bricks = Vec2::from(brick::BRICKS.map(|count| count as f32));
                (brick::generate(random), 15.0, 1.8, Variety { bricks, stains: 0.3, grain: 1.0, ..plain })
            }
            Material::Burlap => (
                burlap::generate(random),
                18.0,
                0.152,
                Variety { wander: 0.012, stains: 0.1, streaks: 0.16, grain: 0.5, ..plain },
            ),
        };
        let height = |x: usize, y: usize| samples[y % HEIGHT * WIDTH + x % WIDTH].height;
        let relief = samples.iter().enumerate().map(|(index, sample)| {
            let (x, y) = (index % WIDTH + WIDTH, index / WIDTH + HEIGHT);
            let fall =
                Vec2::new(height(x - 1, y) - height(x + 1, y), height(x, y - 1) - height(x, y + 1)) * (0.5 * depth);
            (fall.extend(1.0).normalize().truncate() * 0.5 + 0.5).extend(sample.height).extend(sample.hold.min(1.0))
        });
        let diffuse = samples.iter().map(|sample| sample.color.max(Vec3::ZERO).extend(sample.shine)).collect();
        Self::pack(
            [WIDTH as u32, HEIGHT as u32],
            [diffuse, relief.collect()],
            depth / WIDTH as f32,
            variety,
            Some(real_width),
        )
    }

    /// Maps from pictures, which need not be of one size.
    ///
    /// `diffuse` is in sRGB. `normal` has green up, as OpenGL has it. The red of `specular` is the strength of highlights.
    /// The red of `height` spans a hundredth of the maps' width, and ink skips what is low.
    pub fn from_images(
        diffuse: Image,
        normal: Option<Image>,
        specular: Option<Image>,
        height: Option<Image>,
    ) -> Result<Self> {
        let images = [Some(diffuse), normal, specular, height];
        for Image { size: [width, height], pixels } in images.into_iter().flatten() {
            if width.min(height) == 0 || width.max(height) > Self::MAX_SIDE {
                return Err(Error::Invalid(format!(
                    "a map of {width}x{height} is impossible: sides run from 1 to {}",
                    Self::MAX_SIDE
                )));
            }
            if pixels.len() != (width * height) as usize {
                return Err(Error::Invalid(format!("a map of {width}x{height} has {} pixels", pixels.len())));
            }
        }
        let size = [0, 1].map(|axis| images.iter().flatten().map(|image| image.size[axis]).fold(1, u32::max));
        let nearest = |image: Image, index: u32| {
            let (x, y) =
                (index % size[0] * image.size[0] / size[0], (size[1] - 1 - index / size[0]) * image.size[1] / size[1]);
            image.pixels[(y * image.size[0] + x) as usize]
        };
        let channel = |image: Option<Image>, index: u32, channel: usize, otherwise: f32| {
            image.map_or(otherwise, |image| f32::from(nearest(image, index)[channel]) / 255.0)
        };
        let linear: Vec<f32> = (0..=255).map(|level| Color::hex(level).to_linear().z).collect();
        let colors = (0..size[0] * size[1]).map(|i| {
            Vec4::from(nearest(diffuse, i).map(|level| linear[usize::from(level)]))
                .with_w(channel(specular, i, 0, 0.04))
        });
        let relief = (0..size[0] * size[1]).map(|i| {
            let height = channel(height, i, 0, 1.0);
            Vec4::new(
                channel(normal, i, 0, 0.5),
                channel(normal, i, 1, 0.5),
                height,
                super::field::ramp(0.2, 0.6, height),
            )
        });
        let depth = if height.is_some() { 0.01 } else { 0.0 };
        Ok(Self::pack(size, [colors.collect(), relief.collect()], depth, Variety::default(), None))
    }

    fn pack(
        size: [u32; 2],
        [diffuse, relief]: [Vec<Vec4>; 2],
        depth: f32,
        variety: Variety,
        real_width: Option<f64>,
    ) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        // A square root spends eight bits nearly as well as sRGB does, and is far cheaper to undo in software.
        let diffuse = Texture::new(size, diffuse, |texel| texel.xyz().map(f32::sqrt).extend(texel.w));
        let relief = Texture::new(size, relief, |texel| texel);
        Self(Arc::new(Packed {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            diffuse,
            relief,
            depth,
            variety,
            real_width,
        }))
    }

    /// For generated maps, the width that they cover in metres.
    pub fn real_width(&self) -> Option<f64> {
        self.0.real_width
    }
}

impl fmt::Debug for Maps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Maps").field("size", &self.0.diffuse.size).finish_non_exhaustive()
    }
}
