//! A shaped paragraph, as measured clusters in reading order.

use std::ops::Range;

use unicode_bidi::{BidiInfo, Level};

use super::itemize;
use crate::Font;
use crate::font::{ShapedGlyph, Shaper};

/// The distance between tab stops, in ems.
const TAB_WIDTH: f64 = 2.0;

/// The least stretch of text that a line cannot break within.
pub(super) struct Cluster {
    /// In bytes from the start of the paragraph.
    pub start: usize,
    pub first: char,
    glyphs: Range<usize>,
    width: f64,
    pub font: usize,
    level: Level,
}

#[derive(Default)]
pub(super) struct Paragraph {
    pub clusters: Vec<Cluster>,
    glyphs: Vec<ShapedGlyph>,
    shaper: Shaper,
}

impl Paragraph {
    /// Replaces the contents, and adds to `missing` the characters that no font can draw.
    pub fn shape(&mut self, text: &str, fonts: &[Font], missing: &mut Vec<char>) {
        let Self { clusters, glyphs, shaper } = self;
        clusters.clear();
        glyphs.clear();
        for item in itemize::items(text, fonts) {
            let (font, first_cluster, mut next) = (&fonts[item.font], clusters.len(), glyphs.len());
            shaper.shape(font, text, item.range, item.script, item.level.is_rtl(), glyphs);
            for group in glyphs[next..].chunk_by_mut(|a, b| a.cluster == b.cluster) {
                let start = group[0].cluster;
                let first = text[start..].chars().next().unwrap_or_default();
                let drawn = if first == '\t' { 0 } else { group.len() };
                for glyph in
                    group[..drawn].iter_mut().filter(|glyph| glyph.id == 0 || font.measured(glyph.id).is_none())
                {
                    let lacking = text[start..].chars().take(drawn).find(|&c| font.glyph(c).is_none());
                    missing.push(lacking.unwrap_or(first));
                    glyph.id = 0;
                }
                let width = group.iter().map(|glyph| glyph.advance).sum();
                let glyphs = next..next + drawn;
                clusters.push(Cluster { start, first, glyphs, width, font: item.font, level: item.level });
                next += group.len();
            }
            if item.level.is_rtl() {
                clusters[first_cluster..].reverse();
            }
        }
    }

    pub fn glyphs(&self, cluster: &Cluster) -> &[ShapedGlyph] {
        &self.glyphs[cluster.glyphs.clone()]
    }

    /// Where the pen is after a cluster that starts at `pen`.
    pub fn advance(&self, cluster: &Cluster, pen: f64) -> f64 {
        if cluster.first == '\t' { ((pen / TAB_WIDTH).floor() + 1.0) * TAB_WIDTH } else { pen + cluster.width }
    }

    /// The clusters of one line, in the order in which they stand.
    pub fn left_to_right(&self, line: Range<usize>) -> impl Iterator<Item = &Cluster> {
        let clusters = &self.clusters[line];
        let order = (clusters.iter().any(|cluster| cluster.level.is_rtl()))
            .then(|| BidiInfo::reorder_visual(&clusters.iter().map(|cluster| cluster.level).collect::<Vec<_>>()));
        (0..clusters.len()).map(move |i| &clusters[order.as_ref().map_or(i, |order| order[i])])
    }
}
