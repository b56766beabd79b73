//! A made-up site plan with any number of labels, for the demo and the benchmark.

use glam::DVec2;
use quadink::{Anchor, Color, Label};

/// The distance between labels, in metres.
pub const PITCH: f64 = 10.0;
/// The plan's middle, in a survey's coordinates.
pub const CENTER: DVec2 = DVec2::new(512_000.0, 5_400_000.0);

const KINDS: [(&str, Color); 5] = [
    ("LOT ", Color::hex(0x1f_1b_18)),
    ("MH-", Color::hex(0x1d_5c_a8)),
    ("OAK ", Color::hex(0x1c_7a_45)),
    ("PEG ", Color::hex(0xc2_3b_22)),
    ("No. ", Color::hex(0x6b_4a_8f)),
];

#[derive(Clone, Copy)]
pub struct SitePlan {
    pub count: usize,
    columns: usize,
}

impl SitePlan {
    /// A plan in the proportions of a screen.
    pub fn new(count: usize) -> Self {
        Self { count, columns: (count as f64 * 16.0 / 9.0).sqrt().ceil() as usize }
    }

    /// Its width and height, in metres.
    pub fn size(&self) -> DVec2 {
        DVec2::new(self.columns as f64, self.count.div_ceil(self.columns) as f64) * PITCH
    }

    /// The label nearest to a point that is so far from the middle.
    pub fn index_at(&self, offset: DVec2) -> usize {
        let cell = ((offset + self.size() / 2.0) / PITCH).as_uvec2();
        (cell.y as usize * self.columns + cell.x as usize).min(self.count - 1)
    }

    /// Labels lie along the bends of the land, whose height decides their kind.
    pub fn label(&self, index: usize) -> Label {
        let (column, row) = (index % self.columns, index / self.columns);
        let at =
            DVec2::new(column as f64 + 0.25 + 0.5 * (row % 2) as f64, row as f64 + 0.5) * PITCH - self.size() / 2.0;
        let wave = |p: DVec2, length: f64| (p.x / length + (p.y / (0.7 * length)).sin()).sin();
        let height = 1.6 * wave(at, 1500.0) + 1.2 * wave(at.perp(), 620.0) + 0.7 * wave(at, 90.0);
        let kind = (height + 20.5) as usize % KINDS.len();
        Label::new(format!("{}{index:07}", KINDS[kind].0))
            .key(index as u64)
            .at((CENTER + at).extend(0.0))
            .cap_height(1.05)
            .rotation(1.6 * wave(at.perp(), 110.0))
            .keep_readable(true)
            .anchor(Anchor::MiddleCenter)
            .color(KINDS[kind].1)
            .group(kind as u32)
            .priority(index.trailing_zeros() as i32)
    }
}
