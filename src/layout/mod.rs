//! From text to placed glyphs. Lengths are in ems, with y up and the first baseline at zero.

#![forbid(unsafe_code)]

mod itemize;
mod lines;
mod paragraph;
mod setter;

use std::cell::RefCell;
use std::ops::Range;

use glam::{DVec2, Vec2};

use crate::font::Source;
use crate::{Bounds, Color, Fonts, Shape};
use paragraph::Paragraph;
use setter::{Glyph, Setter};

/// Where each line lies within the width of its label.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Align {
    /// Against the left side.
    #[default]
    Left,
    /// In the middle.
    Center,
    /// Against the right side.
    Right,
}

/// How to set a text.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Setting<'a> {
    pub wrap_width: Option<f64>,
    pub line_height: f64,
    pub align: Align,
    pub colors: &'a [(Range<usize>, Color)],
}

/// A glyph that has ink, placed relative to its run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlacedGlyph {
    pub position: Vec2,
    /// From the run's first cluster to this glyph's, in bytes.
    cluster: i16,
    pub id: u16,
}

/// Neighbouring glyphs of one line, from one source and in one colour.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub source: Source,
    pub origin: DVec2,
    /// Relative to the layout, not to the run.
    pub ink: Bounds,
    pub ink_area: f32,
    pub color: Option<Color>,
    first_glyph: u32,
    glyph_count: u8,
    first_cluster: u32,
}

impl Run {
    /// Where a glyph's cluster starts in the text, in bytes.
    pub fn text_index(&self, glyph: &PlacedGlyph) -> usize {
        self.first_cluster.wrapping_add_signed(glyph.cluster.into()) as usize
    }

    pub fn ink_of(&self, glyph: &PlacedGlyph) -> Bounds {
        self.source.ink(glyph.id).bounds.moved(self.origin + glyph.position.as_dvec2())
    }

    /// The share of the run's box that is ink.
    pub fn density(&self) -> f32 {
        (self.ink_area / self.ink.size().element_product() as f32).min(1.0)
    }
}

/// A text, set. A scene may hold millions, so it is kept small.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    /// Tells this layout from every other in the process.
    pub id: u64,
    pub runs: Box<[Run]>,
    glyphs: Box<[PlacedGlyph]>,
    /// The wrapping width or else the longest line, from the first line's ascender to the last one's descender.
    pub block: Bounds,
    /// `None` for one line that fills the block and lacks nothing.
    details: Option<Box<Details>>,
}

#[derive(Clone, Debug)]
struct Details {
    lines: Vec<Bounds>,
    missing: Vec<char>,
    ink: Bounds,
}

impl Layout {
    pub fn of_shape(shape: &Shape) -> Self {
        let (mut setter, source) = (Setter::default(), Source::Shape(shape.clone()));
        let glyph = Glyph { id: 0, cluster: 0, position: DVec2::ZERO, color: None, ink: &source.ink(0) };
        setter.push(source.id(), || source.clone(), glyph);
        let block = setter.runs.first().map_or(Bounds::around([DVec2::ZERO]), |run| run.ink);
        setter.lines.push(block);
        setter.finish(block)
    }

    pub fn of_text(text: &str, fonts: &Fonts, setting: Setting) -> Self {
        thread_local!(static SETTER: RefCell<(Setter, Paragraph)> = RefCell::default());
        // Short texts share working memory, which a long one would hold on to for nothing.
        if text.len() < 4096 {
            SETTER.with_borrow_mut(|(setter, paragraph)| setter.set(paragraph, text, fonts, setting))
        } else {
            Setter::default().set(&mut Paragraph::default(), text, fonts, setting)
        }
    }

    pub fn glyphs(&self, run: &Run) -> &[PlacedGlyph] {
        &self.glyphs[run.first_glyph as usize..][..run.glyph_count.into()]
    }

    /// The box of each line, from its descender to its ascender.
    pub fn lines(&self) -> &[Bounds] {
        self.details.as_ref().map_or(std::slice::from_ref(&self.block), |details| &details.lines)
    }

    /// The characters that no font could draw, each once.
    pub fn missing(&self) -> &[char] {
        self.details.as_ref().map_or(&[], |details| &details.missing)
    }

    pub fn ink(&self) -> Bounds {
        self.details.as_ref().map_or_else(|| ink_of(&self.runs), |details| details.ink)
    }
}

fn ink_of(runs: &[Run]) -> Bounds {
    runs.iter().fold(Bounds::EMPTY, |ink, run| ink.union(run.ink))
}
