//! A frame that has been read back.

use std::path::Path;

use anyhow::Result;

use super::work::SIZE;
use crate::report;

/// Wide enough that anti-aliasing and snapping to pixels hardly change the ink in a tile.
const TILE: usize = 120;
const TOLERANCE: f64 = 0.15;

/// Black on white, as RGBA from the top row down.
#[derive(Clone)]
pub struct Picture(pub Vec<u8>);

impl Picture {
    pub fn coverage(&self) -> Vec<f64> {
        self.0.chunks(4).map(|pixel| 1.0 - f64::from(pixel[1]) / 255.0).collect()
    }

    /// Whether the two have their ink in the same places. A renderer out of room may silently draw less.
    pub fn resembles(&self, other: &Self) -> bool {
        let (these, those) = (self.tiles(), other.tiles());
        let difference: f64 = these.iter().zip(&those).map(|(this, that)| (this - that).abs()).sum();
        difference < TOLERANCE * those.iter().sum::<f64>()
    }

    fn tiles(&self) -> Vec<f64> {
        let [width, height] = SIZE.map(|side| side as usize);
        let mut tiles = vec![0.0; width.div_ceil(TILE) * height.div_ceil(TILE)];
        for (index, ink) in self.coverage().into_iter().enumerate() {
            tiles[index / width / TILE * width.div_ceil(TILE) + index % width / TILE] += ink;
        }
        tiles
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, SIZE[0], SIZE[1]);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        encoder.write_header()?.write_image_data(&self.0)?;
        report::write(path, bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every fourth row is black, from `first` to `last`.
    fn stripes(first: u32, last: u32) -> Picture {
        let shade = |row: u32| if (first..last).contains(&row) && (row - first).is_multiple_of(4) { 0 } else { 255 };
        Picture((0..SIZE[1]).flat_map(|row| vec![shade(row); 4 * SIZE[0] as usize]).collect())
    }

    #[test]
    fn a_shift_of_a_pixel_passes_and_missing_ink_does_not() {
        let whole = stripes(0, SIZE[1]);
        assert!(stripes(1, SIZE[1]).resembles(&whole));
        assert!(!stripes(0, SIZE[1] * 3 / 4).resembles(&whole));
        assert!(!stripes(0, 0).resembles(&whole));
    }
}
