//! From text to placed glyphs. Lengths are in ems, with y up and the first baseline at zero.

#![forbid(unsafe_code)]

mod carets;
mod enclose;
mod flow;
mod itemize;
mod justify;
mod lines;
mod paragraph;
mod runs;
mod setter;
mod span;
mod styles;

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::DVec2;

pub use carets::Carets;
pub use flow::Columns;
pub(crate) use runs::{PlacedGlyph, Run, Stretch, Tint};
pub use span::{Enclosure, ParagraphFormat, Seat, Span, TabStop};
pub(crate) use styles::Style as TextStyle;

use crate::error::contain;
use crate::font::Source;
use crate::{Bounds, Error, Result, Shape};
use paragraph::Buffers;
use runs::Glyph;
use setter::Setter;

/// The most glyphs in a label, counting each layer of a colour glyph.
const MAX_GLYPHS: usize = 1 << 24;

/// Where each line lies within the width of its label.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Align {
    /// Against the left side, or in a label that wraps, against the right for a paragraph that reads from there.
    #[default]
    Start,
    /// Against the left side.
    Left,
    /// In the middle.
    Center,
    /// Against the right side.
    Right,
    /// Spread between words to fill the wrapping width, but for the last line of each paragraph.
    Justify,
    /// Spread between letters to fill it, on every line.
    Distribute,
}

/// How to set a text.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Setting<'a> {
    pub base: TextStyle<'a>,
    pub spans: &'a [Span],
    pub by_cap_height: bool,
    pub wrap_width: Option<f64>,
    pub splits_words: bool,
    pub line_height: Option<f64>,
    pub is_line_height_exact: bool,
    pub align: Align,
    pub tab_width: f64,
    pub max_lines: Option<usize>,
    pub columns: Option<&'a Columns>,
}

/// An underline or its kin, the bar of a fraction, or a side of a cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rule {
    pub bounds: Bounds,
    pub tint: Tint,
}

/// What could not be set as it was written.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Reports {
    pub missing: Vec<char>,
    pub uncolored: Vec<char>,
    pub is_cut_short: bool,
}

impl Reports {
    /// With each character once.
    fn tidied(mut self) -> Self {
        for characters in [&mut self.missing, &mut self.uncolored] {
            characters.sort_unstable();
            characters.dedup();
            characters.shrink_to_fit();
        }
        self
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
    /// `None` for one plain line that fills the block and lacks nothing.
    details: Option<Box<Details>>,
}

#[derive(Clone, Debug)]
struct Details {
    lines: Vec<Bounds>,
    rules: Vec<Rule>,
    reports: Reports,
    ink: Bounds,
    top: f64,
    last_baseline: f64,
}

impl Layout {
    fn new(runs: Box<[Run]>, glyphs: Box<[PlacedGlyph]>, block: Bounds, details: Option<Box<Details>>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), runs, glyphs, block, details }
    }

    pub fn of_shape(shape: &Shape) -> Self {
        let (mut all, source) = (runs::Runs::default(), Source::Shape(shape.clone()));
        let (position, ink) = (DVec2::ZERO, &source.ink(0));
        all.push(
            source.id(),
            || source.clone(),
            Glyph { id: 0, cluster: 0, position, stretch: Stretch::NONE, tint: Tint::Label, ink },
        );
        let block = all.runs.first().map_or(Bounds::around([DVec2::ZERO]), |run| run.ink);
        Self::new(all.runs.into(), all.glyphs.into(), block, None)
    }

    pub fn of_text(text: &str, setting: &Setting) -> Result<Self> {
        thread_local!(static SPARE: Cell<Option<Box<(Setter, Buffers)>>> = const { Cell::new(None) });
        // Short texts share working memory, which a long one would hold on to for nothing.
        let mut memory = SPARE.take().unwrap_or_default();
        let layout = contain(|| memory.0.set(&mut memory.1, text, setting));
        let layout = layout.ok_or_else(|| Error::Invalid("a font is damaged, and cannot shape this text".into()))?;
        SPARE.set(Some(memory).filter(|_| text.len() < 4096 && layout.glyphs.len() < 16_384));
        if layout.glyphs.len() > MAX_GLYPHS {
            return Err(Error::Invalid(format!("a label has at most {MAX_GLYPHS} glyphs")));
        }
        Ok(layout)
    }

    /// Sets the text again, since a layout does not keep its clusters. The result is from `anchor`, in ems of `em`.
    pub fn carets(text: &str, setting: &Setting, anchor: DVec2, em: DVec2) -> Carets {
        let mut setter = Setter::default();
        setter.slots = Some(Vec::new());
        let layout = setter.set(&mut Buffers::default(), text, setting);
        Carets::new(setter.slots.unwrap_or_default(), layout.lines(), anchor, em)
    }

    pub fn glyphs(&self, run: &Run) -> &[PlacedGlyph] {
        &self.glyphs[run.glyphs()]
    }

    /// The box of each line, from its descender to its ascender.
    pub fn lines(&self) -> &[Bounds] {
        self.details.as_ref().map_or(std::slice::from_ref(&self.block), |details| &details.lines)
    }

    pub fn rules(&self) -> &[Rule] {
        self.details.as_ref().map_or(&[], |details| &details.rules)
    }

    pub fn reports(&self) -> &Reports {
        static NONE: Reports = Reports { missing: Vec::new(), uncolored: Vec::new(), is_cut_short: false };
        self.details.as_ref().map_or(&NONE, |details| &details.reports)
    }

    /// The top of the first line's capitals and the lowest baseline, given the capitals' height in the label's own font.
    pub fn top_and_last_baseline(&self, cap_height: f64) -> [f64; 2] {
        self.details.as_ref().map_or([cap_height, 0.0], |details| [details.top, details.last_baseline])
    }

    pub fn ink(&self) -> Bounds {
        self.details.as_ref().map_or_else(|| ink_of(&self.runs), |details| details.ink)
    }
}

fn ink_of(runs: &[Run]) -> Bounds {
    runs.iter().fold(Bounds::EMPTY, |ink, run| ink.union(run.ink))
}
