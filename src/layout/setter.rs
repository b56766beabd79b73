//! Places the clusters of each line, and gathers their glyphs into runs.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{DVec2, Vec2};

use super::paragraph::Paragraph;
use super::{Align, Details, Layout, PlacedGlyph, Run, Setting, ink_of, itemize, lines};
use crate::font::{Ink, Source};
use crate::{Bounds, Color, Fonts};

/// Glyphs are culled and sized up by the run, so a run is kept short. The renderer has one bit for each of its glyphs.
const MAX_RUN: u8 = 32;

pub(super) struct Glyph<'a> {
    pub id: u16,
    /// In bytes from the start of the text.
    pub cluster: usize,
    pub position: DVec2,
    pub color: Option<Color>,
    pub ink: &'a Ink,
}

/// Working memory for making layouts.
#[derive(Default)]
pub(super) struct Setter {
    pub runs: Vec<Run>,
    glyphs: Vec<PlacedGlyph>,
    pub lines: Vec<Bounds>,
    /// The first run of each line.
    line_starts: Vec<usize>,
    missing: Vec<char>,
}

impl Setter {
    pub fn set(&mut self, paragraph: &mut Paragraph, text: &str, fonts: &Fonts, setting: Setting) -> Layout {
        let (metrics, colors) = (fonts[0].metrics(), colors_by_byte(text, setting.colors));
        for range in itemize::paragraphs(text) {
            paragraph.shape(&text[range.clone()], fonts, &mut self.missing);
            for clusters in lines::fill(paragraph, &text[range.clone()], setting.wrap_width) {
                self.line_starts.push(self.runs.len());
                let mut pen = DVec2::new(0.0, -(self.lines.len() as f64) * setting.line_height);
                for cluster in paragraph.left_to_right(clusters) {
                    let (start, mut at) = (range.start + cluster.start, pen);
                    let (font, color) = (&fonts[cluster.font], colors.get(start).copied().flatten());
                    for glyph in paragraph.glyphs(cluster) {
                        if let Some(ink) = font.measured(glyph.id) {
                            let glyph = Glyph { id: glyph.id, cluster: start, position: at + glyph.offset, color, ink };
                            self.push(font.id(), || Source::Font(font.clone()), glyph);
                        }
                        at.x += glyph.advance;
                    }
                    pen.x = paragraph.advance(cluster, pen.x);
                }
                let (min, max) = (DVec2::new(0.0, pen.y + metrics.descender), pen + DVec2::Y * metrics.ascender);
                self.lines.push(Bounds { min, max });
            }
        }
        let mut block = self.lines.iter().fold(Bounds::EMPTY, |block, &line| block.union(line));
        block.max.x = setting.wrap_width.unwrap_or(block.max.x);
        self.align(setting.align, block.max.x);
        self.finish(block)
    }

    fn align(&mut self, align: Align, width: f64) {
        let share = match align {
            Align::Left => return,
            Align::Center => 0.5,
            Align::Right => 1.0,
        };
        self.line_starts.push(self.runs.len());
        for (line, runs) in self.lines.iter_mut().zip(self.line_starts.windows(2)) {
            let shift = DVec2::new(share * (width - line.max.x), 0.0);
            *line = line.moved(shift);
            for run in &mut self.runs[runs[0]..runs[1]] {
                run.origin += shift;
                run.ink = run.ink.moved(shift);
            }
        }
    }

    /// Adds a glyph of the source whose id is `source_id`.
    #[inline]
    pub fn push(&mut self, source_id: u32, source: impl FnOnce() -> Source, glyph: Glyph) {
        let Glyph { id, cluster, position, color, ink } = glyph;
        if ink.bounds.is_empty() {
            return;
        }
        let step = |run: &Run| i16::try_from(cluster as i64 - i64::from(run.first_cluster)).ok();
        let on_this_line = &mut self.runs[self.line_starts.last().copied().unwrap_or(0)..];
        let suits = |run: &&mut Run| run.glyph_count < MAX_RUN && run.source.id() == source_id && run.color == color;
        let (bounds, ink_area) = (ink.bounds.moved(position), ink.area as f32);
        if let Some((cluster, run)) = on_this_line.last_mut().filter(suits).and_then(|run| Some((step(run)?, run))) {
            run.ink = run.ink.union(bounds);
            run.ink_area += ink_area;
            run.glyph_count += 1;
            self.glyphs.push(PlacedGlyph { position: (position - run.origin).as_vec2(), cluster, id });
        } else {
            let (first_glyph, first_cluster) = (self.glyphs.len() as u32, cluster as u32);
            self.runs.push(Run {
                source: source(),
                origin: position,
                ink: bounds,
                ink_area,
                color,
                first_glyph,
                glyph_count: 1,
                first_cluster,
            });
            self.glyphs.push(PlacedGlyph { position: Vec2::ZERO, cluster: 0, id });
        }
    }

    /// Leaves the setter empty.
    pub fn finish(&mut self, block: Bounds) -> Layout {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        self.missing.sort_unstable();
        self.missing.dedup();
        let is_plain = self.lines == [block] && self.missing.is_empty() && self.runs.len() <= 4;
        let details = || Details { lines: self.lines.clone(), missing: self.missing.clone(), ink: ink_of(&self.runs) };
        let details = (!is_plain).then(details).map(Box::new);
        self.lines.clear();
        self.line_starts.clear();
        self.missing.clear();
        let (runs, glyphs) = (self.runs.drain(..).collect(), self.glyphs.drain(..).collect());
        Layout { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), runs, glyphs, block, details }
    }
}

/// Empty if there are no ranges. Where they overlap, the later one wins.
fn colors_by_byte(text: &str, ranges: &[(Range<usize>, Color)]) -> Vec<Option<Color>> {
    let mut colors = vec![None; if ranges.is_empty() { 0 } else { text.len() }];
    for (range, color) in ranges {
        let end = range.end.min(text.len());
        colors[range.start.min(end)..end].fill(Some(*color));
    }
    colors
}
