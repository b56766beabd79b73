//! The area table: at each corner of a grid of texels, the area of ink below and to the left of it, in texels.

use glam::{DVec2, UVec2};

use super::{FormHeader, Outline};

/// The most texels in one table. Sums are `f32`, and beyond this a pixel's share would be lost in their rounding.
const MAX_TEXELS: f64 = 1.0e6;
/// The shaders have thirteen bits for the count of rows.
const MAX_TEXELS_ACROSS: f64 = 8191.0;
/// How far a chord may stray from its curve, in texels.
const FLATNESS: f64 = 0.004;

pub(super) fn build(outline: &Outline, per_em: u16) -> Option<Vec<u32>> {
    // The grid fits the ink exactly, so no ink is smeared outside the quad and the outermost edges stay sharp.
    let texels = (outline.size() * f64::from(per_em)).ceil().max(DVec2::ONE);
    let scale = texels / outline.extent.max(DVec2::ONE);
    if texels.element_product() > MAX_TEXELS || texels.max_element() > MAX_TEXELS_ACROSS {
        return None;
    }
    let grid: UVec2 = texels.as_uvec2();
    let columns = grid.x as usize;

    // Each texel holds the change in coverage from the one on its left. Two spare columns take what falls off the right.
    let mut changes = vec![0.0; (columns + 2) * grid.y as usize];
    for piece in &outline.pieces {
        for chord in piece.curve.map(|point| point * scale).chords(FLATNESS) {
            add_chord(&mut changes, columns + 2, chord);
        }
    }

    let mut words = FormHeader::words(outline.bounds(), scale / outline.unit, grid, 0.0);
    let mut sums = vec![0.0; columns + 1];
    words.reserve((columns + 1) * (grid.y as usize + 1));
    words.extend(sums.iter().map(|_| 0));
    for row in changes.chunks_exact(columns + 2) {
        let (mut coverage, mut area) = (0.0, 0.0);
        for (sum, change) in sums[1..].iter_mut().zip(row) {
            coverage += change;
            area += coverage;
            *sum += area;
        }
        words.extend(sums.iter().map(|&sum| (sum as f32).to_bits()));
    }
    Some(words)
}

/// Ink lies to the right of a falling edge, so each part of one adds its height to everything on its right.
fn add_chord(changes: &mut [f64], stride: usize, [from, to]: [DVec2; 2]) {
    let (low, high, sign) = if from.y < to.y { (from, to, -1.0) } else { (to, from, 1.0) };
    if low.y == high.y {
        return;
    }
    let slope = (high.x - low.x) / (high.y - low.y);
    let rows = changes.chunks_exact_mut(stride).enumerate().take(high.y.ceil() as usize).skip(low.y as usize);
    for (y, row) in rows {
        let (bottom, top) = (low.y.max(y as f64), high.y.min(y as f64 + 1.0));
        let (a, b) = (low.x + slope * (bottom - low.y), low.x + slope * (top - low.y));
        let (left, right) = (a.min(b), a.max(b));
        for x in left as usize..=right as usize {
            let (enter, leave) = (left.max(x as f64), right.min(x as f64 + 1.0));
            let share = if right - left > 0.0 { (leave - enter) / (right - left) } else { 1.0 };
            let (height, middle) = (sign * (top - bottom) * share, 0.5 * (enter + leave) - x as f64);
            row[x] += height * (1.0 - middle);
            row[x + 1] += height * middle;
        }
    }
}
