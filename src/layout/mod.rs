//! From text to placed glyphs. Lengths are in ems, with y up and the first baseline at zero.

#![forbid(unsafe_code)]

mod itemize;
mod lines;
mod paragraph;

use std::ops::Range;

use glam::{DVec2, Vec2};

use crate::font::{Shaper, Source};
use crate::{Bounds, Fonts, Shape};
use paragraph::Paragraph;

/// Glyphs are culled and sized up by the run, so a run is kept short.
const MAX_RUN: usize = 32;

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
#[derive(Clone, Copy)]
pub(crate) struct Setting {
    pub wrap_width: Option<f64>,
    pub line_height: f64,
    pub align: Align,
}

/// A glyph that has ink, placed relative to its run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlacedGlyph {
    pub position: Vec2,
    /// Where its cluster starts in the text, in bytes.
    pub cluster: u32,
    pub id: u16,
}

/// Neighbouring glyphs of one line, from one source.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub source: Source,
    pub origin: DVec2,
    /// Relative to the layout, not to the run.
    pub ink: Bounds,
    pub glyphs: Range<u32>,
}

/// A text, set.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub runs: Vec<Run>,
    glyphs: Vec<PlacedGlyph>,
    pub ink: Bounds,
    /// The wrapping width or else the longest line, from the first line's ascender to the last one's descender.
    pub block: Bounds,
    pub line_count: usize,
    /// The characters that no font could draw, each once.
    pub missing: Vec<char>,
}

impl Layout {
    fn empty() -> Self {
        let (ink, block) = (Bounds::EMPTY, Bounds::EMPTY);
        Self { runs: Vec::new(), glyphs: Vec::new(), ink, block, line_count: 0, missing: Vec::new() }
    }

    pub fn of_shape(shape: &Shape) -> Self {
        let (mut layout, source) = (Self::empty(), Source::Shape(shape.clone()));
        layout.push(&source, 0, 0, DVec2::ZERO, false);
        layout.ink = source.ink(0);
        layout.block = if layout.ink.is_empty() { Bounds::around([DVec2::ZERO]) } else { layout.ink };
        layout.line_count = 1;
        layout
    }

    pub fn of_text(text: &str, fonts: &Fonts, setting: Setting) -> Self {
        let mut layout = Self::empty();
        let mut shaper = Shaper::default();
        let mut lines: Vec<(Range<usize>, f64)> = Vec::new();
        for range in itemize::paragraphs(text) {
            let paragraph = Paragraph::shape(&text[range.clone()], range.start, fonts, &mut shaper);
            layout.missing.extend(&paragraph.missing);
            for clusters in lines::fill(&paragraph, setting.wrap_width) {
                let first_run = layout.runs.len();
                let baseline = -(lines.len() as f64) * setting.line_height;
                let width = layout.push_line(&paragraph, clusters, baseline);
                lines.push((first_run..layout.runs.len(), width));
            }
        }

        let width = setting.wrap_width.unwrap_or_else(|| lines.iter().map(|line| line.1).fold(0.0, f64::max));
        let share = match setting.align {
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
        };
        for (runs, line_width) in &lines {
            let shift = DVec2::new(share * (width - line_width), 0.0);
            for run in &mut layout.runs[runs.clone()] {
                run.origin += shift;
                run.ink = run.ink.moved(shift);
                layout.ink = layout.ink.union(run.ink);
            }
        }
        let metrics = fonts[0].metrics();
        let bottom = metrics.descender - (lines.len() - 1) as f64 * setting.line_height;
        layout.block = Bounds { min: DVec2::new(0.0, bottom), max: DVec2::new(width, metrics.ascender) };
        layout.line_count = lines.len();
        layout.missing.sort_unstable();
        layout.missing.dedup();
        layout.runs.shrink_to_fit();
        layout.glyphs.shrink_to_fit();
        layout
    }

    /// Places one line from x = 0, and returns its width.
    fn push_line(&mut self, paragraph: &Paragraph, clusters: Range<usize>, baseline: f64) -> f64 {
        let first_run = self.runs.len();
        let mut pen = 0.0;
        for cluster in paragraph.left_to_right(clusters) {
            let mut x = pen;
            for glyph in paragraph.glyphs(cluster) {
                let (start, position) = (paragraph.offset + cluster.start, DVec2::new(x, baseline) + glyph.offset);
                self.push(paragraph.source(cluster), glyph.id, start, position, self.runs.len() > first_run);
                x += glyph.advance;
            }
            pen = paragraph.advance(cluster, pen);
        }
        pen
    }

    fn push(&mut self, source: &Source, id: u16, cluster: usize, position: DVec2, may_join: bool) {
        let ink = source.ink(id);
        if ink.is_empty() {
            return;
        }
        let next = self.glyphs.len() as u32;
        let has_room = |run: &Run| run.source.id() == source.id() && run.glyphs.len() < MAX_RUN;
        if !(may_join && self.runs.last().is_some_and(has_room)) {
            self.runs.push(Run { source: source.clone(), origin: position, ink: Bounds::EMPTY, glyphs: next..next });
        }
        if let Some(run) = self.runs.last_mut() {
            run.ink = run.ink.union(ink.moved(position));
            run.glyphs.end += 1;
            self.glyphs.push(PlacedGlyph { position: (position - run.origin).as_vec2(), cluster: cluster as u32, id });
        }
    }

    pub fn glyphs(&self, run: &Run) -> &[PlacedGlyph] {
        &self.glyphs[run.glyphs.start as usize..run.glyphs.end as usize]
    }
}
