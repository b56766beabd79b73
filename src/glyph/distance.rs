//! The distance field: at each corner of a grid of texels, the distance to the outline in ems, negative in the ink.

use glam::DVec2;

use super::{FormHeader, Outline};

/// A very large glyph gets larger texels, not more.
const MAX_TEXELS_ACROSS: f64 = 1024.0;
/// How far a chord may stray from its curve, in texels.
const FLATNESS: f64 = 0.01;

/// Distances are exact up to `reach` ems and a texel or two beyond, and level off there.
pub(super) fn build(outline: &Outline, per_em: u16, reach: f64) -> Vec<u32> {
    let bounds = outline.bounds().grown(DVec2::splat(reach));
    let scale = f64::from(per_em).min(MAX_TEXELS_ACROSS / bounds.size().max_element());
    let grid = (bounds.size() * scale).ceil().max(DVec2::ONE);
    let (stride, limit) = (grid.x as usize + 1, reach * scale + 2.0);

    let mut squares = vec![(limit * limit) as f32; stride * (grid.y as usize + 1)];
    // Marks each corner at which its row has just crossed the outline.
    let mut crossed = vec![false; squares.len()];
    for [a, b] in outline.curves().flat_map(|curve| curve.map(|point| (point - bounds.min) * scale).chords(FLATNESS)) {
        let (low, high) = ((a.min(b) - limit).ceil().as_uvec2(), (a.max(b) + limit).min(grid).as_uvec2());
        let (along, first_x) = ((b - a).as_vec2(), (f64::from(low.x) - a.x) as f32);
        let per_length = along / along.length_squared().max(1e-30);
        for y in low.y..=high.y {
            let (row, height) = (y as usize * stride, f64::from(y));
            // In plain `f32`, so that the compiler does several at once.
            let rise = (height - a.y) as f32;
            for (step, square) in squares[row + low.x as usize..=row + high.x as usize].iter_mut().enumerate() {
                let run = first_x + step as i32 as f32;
                let t = (run * per_length.x + rise * per_length.y).clamp(0.0, 1.0);
                let found = (run - t * along.x).powi(2) + (rise - t * along.y).powi(2);
                *square = if found < *square { found } else { *square };
            }
            if (a.y <= height) != (b.y <= height) {
                let x = a.x + (height - a.y) / (b.y - a.y) * (b.x - a.x);
                crossed[row + (x.ceil() as usize).min(stride - 1)] ^= true;
            }
        }
    }

    let mut words = FormHeader::words(bounds, DVec2::splat(scale), grid.as_uvec2(), 0.0);
    // Every row crosses an even number of times, so each starts outside.
    let mut is_inside = false;
    words.extend(squares.iter().zip(crossed).map(|(square, crossed)| {
        is_inside ^= crossed;
        (square.sqrt() / if is_inside { -scale } else { scale } as f32).to_bits()
    }));
    words
}
