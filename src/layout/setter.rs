//! Places the clusters of each line, and gathers their glyphs into runs.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::DVec2;

use super::paragraph::Paragraph;
use super::{Align, Details, Layout, PlacedGlyph, Run, Setting, ink_of, itemize, lines};
use crate::font::Source;
use crate::{Bounds, Color, Fonts};

/// Glyphs are culled and sized up by the run, so a run is kept short. The renderer has one bit for each of its glyphs.
const MAX_RUN: u8 = 32;

/// Working memory for making layouts.
#[derive(Default)]
pub(super) struct Setter {
    paragraph: Paragraph,
    pub runs: Vec<Run>,
    glyphs: Vec<PlacedGlyph>,
    pub lines: Vec<Bounds>,
    /// The first run of each line.
    line_starts: Vec<usize>,
    missing: Vec<char>,
}

impl Setter {
    pub fn set(&mut self, text: &str, fonts: &Fonts, setting: Setting) -> Layout {
        let (metrics, colors) = (fonts[0].metrics(), colors_by_byte(text, setting.colors));
        let mut paragraph = std::mem::take(&mut self.paragraph);
        let mut source = (0, Source::Font(fonts[0].clone()));
        for range in itemize::paragraphs(text) {
            paragraph.shape(&text[range.clone()], fonts, &mut self.missing);
            for clusters in lines::fill(&paragraph, &text[range.clone()], setting.wrap_width) {
                self.line_starts.push(self.runs.len());
                let mut pen = DVec2::new(0.0, -(self.lines.len() as f64) * setting.line_height);
                for cluster in paragraph.left_to_right(clusters) {
                    if source.0 != cluster.font {
                        source = (cluster.font, Source::Font(fonts[cluster.font].clone()));
                    }
                    let (start, mut at) = (range.start + cluster.start, pen);
                    for glyph in paragraph.glyphs(cluster) {
                        self.push(&source.1, glyph.id, start, at + glyph.offset, colors.get(start).copied().flatten());
                        at.x += glyph.advance;
                    }
                    pen.x = paragraph.advance(cluster, pen.x);
                }
                let (min, max) = (DVec2::new(0.0, pen.y + metrics.descender), pen + DVec2::Y * metrics.ascender);
                self.lines.push(Bounds { min, max });
            }
        }
        self.paragraph = paragraph;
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

    pub fn push(&mut self, source: &Source, id: u16, cluster: usize, position: DVec2, color: Option<Color>) {
        let ink = source.ink(id);
        if ink.bounds.is_empty() {
            return;
        }
        let step_from = |run: &Run| i16::try_from(cluster as i64 - i64::from(run.first_cluster)).ok();
        let on_this_line = &self.runs[self.line_starts.last().copied().unwrap_or(0)..];
        let suits = |run: &&Run| run.source.id() == source.id() && run.color == color && run.glyph_count < MAX_RUN;
        let step = on_this_line.last().filter(suits).and_then(step_from);
        if step.is_none() {
            self.runs.push(Run {
                source: source.clone(),
                origin: position,
                ink: Bounds::EMPTY,
                ink_area: 0.0,
                color,
                first_glyph: self.glyphs.len() as u32,
                glyph_count: 0,
                first_cluster: cluster as u32,
            });
        }
        if let Some(run) = self.runs.last_mut() {
            run.ink = run.ink.union(ink.bounds.moved(position));
            run.ink_area += ink.area as f32;
            run.glyph_count += 1;
            self.glyphs.push(PlacedGlyph {
                position: (position - run.origin).as_vec2(),
                cluster: step.unwrap_or(0),
                id,
            });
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
