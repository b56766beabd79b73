//! Placed glyphs, gathered into runs.

use glam::{DMat2, DVec2, Vec2};

use crate::font::{Ink, Source};
use crate::{Bounds, Color};

/// Glyphs are culled and sized up by the run, so a run is kept short. The renderer has one bit for each of its glyphs.
const MAX_RUN: u8 = 32;

/// From the ems of a run's font to those of its label.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stretch {
    pub across: f32,
    lean: f32,
    pub up: f32,
}

impl Stretch {
    pub const NONE: Self = Self { across: 1.0, lean: 0.0, up: 1.0 };

    pub(super) fn new(scale: f64, width_factor: f64, slant: f64) -> Self {
        let lean = if slant == 0.0 { 0.0 } else { scale * slant.tan() };
        Self { across: (scale * width_factor) as f32, lean: lean as f32, up: scale as f32 }
    }

    pub fn matrix(self) -> DMat2 {
        DMat2::from_cols_array(&[self.across, 0.0, self.lean, self.up].map(f64::from))
    }

    #[inline]
    pub fn apply(self, point: DVec2) -> DVec2 {
        if self == Self::NONE { point } else { self.matrix() * point }
    }

    #[inline]
    pub fn undo(self, point: DVec2) -> DVec2 {
        if self == Self::NONE { point } else { self.matrix().inverse() * point }
    }

    #[inline]
    fn around(self, bounds: Bounds) -> Bounds {
        if self == Self::NONE { bounds } else { Bounds::around(bounds.corners().map(|corner| self.apply(corner))) }
    }
}

/// Where a run or a rule takes its colour from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tint {
    Label,
    Span(Color),
    /// A layer of a colour glyph.
    Palette(Color),
}

/// A glyph that has ink, placed relative to its run and in the ems of its font.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlacedGlyph {
    pub position: Vec2,
    /// From the run's first cluster to this glyph's, in bytes.
    cluster: i16,
    pub id: u16,
}

/// Neighbouring glyphs of one line, from one source and in one colour and size.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub source: Source,
    pub origin: DVec2,
    /// Relative to the layout, not to the run.
    pub ink: Bounds,
    ink_area: f32,
    pub stretch: Stretch,
    pub tint: Tint,
    first_glyph: u32,
    glyph_count: u8,
    first_cluster: u32,
}

impl Run {
    /// Where a glyph's cluster starts in the text, in bytes.
    pub fn text_index(&self, glyph: &PlacedGlyph) -> usize {
        self.first_cluster.wrapping_add_signed(glyph.cluster.into()) as usize
    }

    pub fn origin_of(&self, glyph: &PlacedGlyph) -> DVec2 {
        self.origin + self.stretch.apply(glyph.position.as_dvec2())
    }

    pub fn ink_of(&self, glyph: &PlacedGlyph) -> Bounds {
        self.stretch.around(self.source.ink(glyph.id).bounds).moved(self.origin_of(glyph))
    }

    /// The share of the run's box that is ink.
    pub fn density(&self) -> f32 {
        (self.ink_area / self.ink.size().element_product() as f32).min(1.0)
    }

    pub(super) fn glyphs(&self) -> std::ops::Range<usize> {
        self.first_glyph as usize..self.first_glyph as usize + usize::from(self.glyph_count)
    }
}

pub(super) struct Glyph<'a> {
    pub id: u16,
    /// In bytes from the start of the text.
    pub cluster: usize,
    pub position: DVec2,
    pub stretch: Stretch,
    pub tint: Tint,
    pub ink: &'a Ink,
}

#[derive(Default)]
pub(super) struct Runs {
    pub runs: Vec<Run>,
    pub glyphs: Vec<PlacedGlyph>,
    /// The first run of the current line.
    pub line_start: usize,
}

impl Runs {
    /// Adds a glyph of the source whose id is `source_id`.
    #[inline]
    pub fn push(&mut self, source_id: u64, source: impl FnOnce() -> Source, glyph: Glyph) {
        let Glyph { id, cluster, position, stretch, tint, ink } = glyph;
        if ink.bounds.is_empty() {
            return;
        }
        let step = |run: &Run| i16::try_from(cluster as i64 - i64::from(run.first_cluster)).ok();
        let suits = |run: &&mut Run| {
            run.glyph_count < MAX_RUN && run.source.id() == source_id && run.tint == tint && run.stretch == stretch
        };
        let (bounds, ink_area) =
            (stretch.around(ink.bounds).moved(position), ink.area as f32 * stretch.across * stretch.up);
        let last = self.runs[self.line_start..].last_mut().filter(suits);
        if let Some((cluster, run)) = last.and_then(|run| Some((step(run)?, run))) {
            run.ink = run.ink.union(bounds);
            run.ink_area += ink_area;
            run.glyph_count += 1;
            self.glyphs.push(PlacedGlyph { position: stretch.undo(position - run.origin).as_vec2(), cluster, id });
        } else {
            self.runs.push(Run {
                source: source(),
                origin: position,
                ink: bounds,
                ink_area,
                stretch,
                tint,
                first_glyph: self.glyphs.len() as u32,
                glyph_count: 1,
                first_cluster: cluster as u32,
            });
            self.glyphs.push(PlacedGlyph { position: Vec2::ZERO, cluster: 0, id });
        }
    }
}
