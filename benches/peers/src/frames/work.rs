//! Text to draw, shaped once, and what each frame shows of it. The world is in pixels, with y up.

use std::ops::Range;

use anyhow::Result;
use quadink::glam::{DAffine2, DMat3, DVec2};

use super::shaper::{Glyph, Shaper};
use crate::font::FontFile;

pub const SIZE: [u32; 2] = [1920, 1080];
pub const SCREEN: DVec2 = DVec2::new(SIZE[0] as f64, SIZE[1] as f64);

/// Lines that are placed together: one label, to quadink.
pub struct Block {
    pub text: String,
    /// The left end of the first baseline.
    pub origin: DVec2,
    /// Anticlockwise, in radians.
    pub angle: f64,
    /// In ems.
    pub line_height: f64,
}

pub struct Line {
    pub text: String,
    /// From the start of the baseline to the world.
    pub place: DAffine2,
    /// Those with ink.
    pub glyphs: Vec<Glyph>,
}

/// The most that a renderer must be able to do to a glyph.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Pose {
    Upright,
    Turned,
    Perspective,
}

pub struct Work {
    pub font: FontFile,
    /// Pixels an em, before any zoom.
    pub size: f64,
    pub pose: Pose,
    pub blocks: Vec<Block>,
    pub lines: Vec<Line>,
    /// From the world to pixels about the screen's middle, with y up, for a frame's number.
    camera: Box<dyn Fn(u32) -> DMat3>,
}

/// One frame. It is made before the clock starts, so the peers cull for free; quadink does its own.
pub struct Shot {
    /// From the world to pixels, with y down.
    pub map: DMat3,
    /// For each line in view, its index and the range of its glyphs that is.
    pub visible: Vec<(usize, Range<usize>)>,
}

impl Work {
    pub fn new(
        font: &FontFile,
        size: f64,
        pose: Pose,
        blocks: Vec<Block>,
        camera: impl Fn(u32) -> DMat3 + 'static,
    ) -> Result<Self> {
        let (mut shaper, mut lines) = (Shaper::new(font, size)?, Vec::new());
        for block in &blocks {
            font.check_covers(&block.text)?;
            for (row, text) in block.text.lines().enumerate() {
                let down = DAffine2::from_translation(DVec2::NEG_Y * row as f64 * block.line_height * size);
                let place = DAffine2::from_angle_translation(block.angle, block.origin) * down;
                lines.push(Line { text: text.into(), place, glyphs: shaper.shape(text)? });
            }
        }
        Ok(Self { font: font.clone(), size, pose, blocks, lines, camera: Box::new(camera) })
    }

    pub fn shot(&self, frame: u32) -> Shot {
        let to_pixels = DMat3::from_scale_angle_translation(DVec2::new(1.0, -1.0), 0.0, SCREEN / 2.0);
        let map = to_pixels * (self.camera)(frame);
        let in_view = |(index, line): (usize, &Line)| {
            let map = map * DMat3::from(line.place);
            let is_seen = |glyph: &Glyph| {
                let [min, max] = mapped_box(map, glyph.ink);
                max.cmpgt(DVec2::NEG_ONE).all() && min.cmplt(SCREEN + 1.0).all()
            };
            Some((index, line.glyphs.iter().position(is_seen)?..line.glyphs.iter().rposition(is_seen)? + 1))
        };
        Shot { map, visible: self.lines.iter().enumerate().filter_map(in_view).collect() }
    }
}

impl Shot {
    pub fn glyph_count(&self) -> usize {
        self.visible.iter().map(|(_, range)| range.len()).sum()
    }

    /// From a line's own space, with y up, to pixels. It leaves out any perspective.
    pub fn affine(&self, line: &Line) -> kurbo::Affine {
        kurbo::Affine::new((DAffine2::from_mat3(self.map) * line.place).to_cols_array())
    }
}

/// The least and greatest corners of the box around a mapped one.
pub fn mapped_box(map: DMat3, [min, max]: [DVec2; 2]) -> [DVec2; 2] {
    let corners = [min, max, min.with_x(max.x), min.with_y(max.y)].map(|corner| map * corner.extend(1.0));
    let points = corners.map(|corner| corner.truncate() / corner.z);
    [points.into_iter().fold(DVec2::MAX, DVec2::min), points.into_iter().fold(DVec2::MIN, DVec2::max)]
}
