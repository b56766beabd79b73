//! The table of simplex noise that frays and mottles ink.

use fastrand::Rng;
use glam::{IVec2, Vec2, Vec4};

use super::Texture;

const SIDE: u32 = 512;
/// The lattice points across the table, for the layer in each channel.
const LAYERS: [i32; 4] = [8, 21, 53, 128];
/// Takes a point of the square lattice back to the lattice of triangles.
const UNSKEW: f32 = 0.211_324_87;

/// Four layers, each from 0 to 1 about a half. The table is laid out along the skewed lattice, which lets it repeat.
pub(crate) fn noise_table() -> Texture {
    let mut random = Rng::with_seed(0);
    let gradients =
        LAYERS.map(|period| (0..period * period).map(|_| Vec2::from_angle(6.3 * random.f32())).collect::<Vec<_>>());
    let texel = |index: u32| {
        let at = Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) / SIDE as f32;
        Vec4::from([0, 1, 2, 3].map(|layer| simplex(at * LAYERS[layer] as f32, LAYERS[layer], &gradients[layer]))) * 0.5
            + 0.5
    };
    Texture::new([SIDE, SIDE], (0..SIDE * SIDE).map(texel).collect(), |texel| texel)
}

/// From -1 to 1.
fn simplex(skewed: Vec2, period: i32, gradients: &[Vec2]) -> f32 {
    let (cell, within) = (skewed.floor().as_ivec2(), skewed.fract());
    let from_corner = |corner: IVec2| {
        let (lattice, offset) = ((cell + corner) % period, within - corner.as_vec2());
        let offset = offset - offset.element_sum() * UNSKEW;
        (0.5 - offset.length_squared()).max(0.0).powi(4)
            * gradients[(lattice.y * period + lattice.x) as usize].dot(offset)
    };
    99.0 * [IVec2::ZERO, if within.x > within.y { IVec2::X } else { IVec2::Y }, IVec2::ONE]
        .map(from_corner)
        .iter()
        .sum::<f32>()
}
