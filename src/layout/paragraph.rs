//! A shaped paragraph, as measured clusters in reading order.

use std::borrow::Cow;
use std::ops::Range;

use unicode_bidi::{BidiInfo, Level};

use super::itemize::{self, Item, Items};
use super::styles::Styles;
use super::{ParagraphFormat, Reports};
use crate::Bounds;
use crate::font::{Look, ShapedGlyph, Shaper, Wanted, Writing};

/// The least stretch of text that a line cannot break within. Lengths are in the label's ems.
pub(super) struct Cluster {
    /// In bytes from the start of the paragraph.
    pub start: u32,
    pub first: char,
    pub glyphs: Range<u32>,
    pub item: u32,
    /// It is within an enclosure, and cannot start a line.
    pub is_glued: bool,
    pub width: f64,
    /// From the pen to its glyphs.
    pub inset: f64,
}

impl Cluster {
    /// Whether it may stick out past the end of a line.
    pub fn hangs(&self) -> bool {
        matches!(self.first, ' ' | '\t' | '\u{3000}' | '\u{1680}' | '\u{2000}'..='\u{2006}' | '\u{2008}'..='\u{200a}')
            && !self.is_glued
    }
}

/// Working memory, which outlasts any one text.
#[derive(Default)]
pub(super) struct Buffers {
    pub clusters: Vec<Cluster>,
    pub glyphs: Vec<ShapedGlyph>,
    shaper: Shaper,
}

pub(super) struct Paragraph<'a> {
    pub text: &'a str,
    /// Where it starts in the label's text.
    pub offset: usize,
    pub format: &'a ParagraphFormat,
    pub level: Level,
    pub items: Items<'a>,
    /// The clusters of the text. Any after these are hyphens and ellipses.
    pub count: usize,
    pub buffers: &'a mut Buffers,
    /// The bars of fractions and the sides of cells: each from the pen at a cluster, in order.
    pub ornaments: Vec<(usize, Bounds)>,
    cap_height: Option<f64>,
}

impl<'a> Paragraph<'a> {
    #[inline]
    pub fn shape(
        text: &'a str,
        offset: usize,
        styles: &'a Styles<'a>,
        cap_height: Option<f64>,
        buffers: &'a mut Buffers,
        reports: &mut Reports,
    ) -> Self {
        static PLAIN: ParagraphFormat =
            ParagraphFormat { align: None, first_indent: 0.0, left_indent: 0.0, right_indent: 0.0, tabs: Vec::new() };
        buffers.clusters.clear();
        buffers.glyphs.clear();
        let mut items = Items::new();
        let level = itemize::items(text, offset, styles, cap_height, &mut items, &mut reports.uncolored);
        for (index, item) in items.iter().enumerate() {
            buffers.shape(text, item, index, reports);
        }
        let (format, count) = (styles.at(offset).0.paragraph.unwrap_or(&PLAIN), buffers.clusters.len());
        let mut paragraph =
            Self { text, offset, format, level, items, count, buffers, ornaments: Vec::new(), cap_height };
        if !styles.enclosures.is_empty() {
            paragraph.enclose(&styles.enclosures);
        }
        paragraph
    }

    #[inline]
    pub fn item(&self, cluster: &Cluster) -> &Item<'a> {
        &self.items[cluster.item as usize]
    }

    /// Where the cluster with this index starts in the paragraph; for one past the last, where that ends.
    pub fn start_of(&self, cluster: usize) -> usize {
        self.buffers.clusters[..self.count].get(cluster).map_or(self.text.len(), |cluster| cluster.start as usize)
    }

    /// Shapes a hyphen or an ellipsis to stand before the cluster with the index `next`, and returns its clusters.
    pub fn add_sign(&mut self, spellings: [&str; 2], next: usize, styles: &'a Styles<'a>) -> Range<usize> {
        let start = self.start_of(next);
        let cut = &styles.at(self.offset + self.start_of(next.saturating_sub(1))).0.cut;
        let script = icu_properties::props::Script::Common;
        let sign = spellings[usize::from(!cut.fonts[0].covers(spellings[0]))];
        let font = cut.fonts.choose(Wanted { text: &sign[..sign.ceil_char_boundary(1)], script, language: None }, None);
        let font = font.unwrap_or(Cow::Borrowed(&cut.fonts[0]));
        let (first, item) =
            (self.buffers.clusters.len(), Item::new(0..sign.len(), font, cut, script, self.level, self.cap_height));
        self.buffers.shape(sign, &item, self.items.len(), &mut Reports::default());
        self.items.push(item);
        self.buffers.clusters[first..].iter_mut().for_each(|cluster| cluster.start = start as u32);
        first..self.buffers.clusters.len()
    }

    pub fn width_of(&self, clusters: Range<usize>) -> f64 {
        self.buffers.clusters[clusters].iter().map(|cluster| cluster.width).sum()
    }

    /// Puts the indices of a line's clusters into the order in which they stand, from left to right.
    pub fn reorder(&self, line: &mut Vec<usize>) {
        let level = |&cluster: &usize| self.item(&self.buffers.clusters[cluster]).level;
        if self.level.is_rtl() || line.iter().map(level).any(|level| level.is_rtl()) {
            let order = BidiInfo::reorder_visual(&line.iter().map(level).collect::<Vec<_>>());
            *line = order.into_iter().map(|index| line[index]).collect();
        }
    }
}

impl Buffers {
    fn shape(&mut self, text: &str, item: &Item, index: usize, reports: &mut Reports) {
        let Self { clusters, glyphs, shaper } = self;
        let (font, first_cluster, mut next, spacing) =
            (&*item.font, clusters.len(), glyphs.len() as u32, item.spacing());
        let writing = Writing {
            script: item.script,
            is_right_to_left: item.level.is_rtl(),
            is_spaced: spacing != 0.0,
            features: item.cut.features.clone(),
            language: item.cut.language.cloned(),
        };
        shaper.shape(font, text, item.range.clone(), &writing, glyphs);
        for group in glyphs[next as usize..].chunk_by_mut(|a, b| a.cluster == b.cluster) {
            let (start, count) = (group[0].cluster, group.len());
            let characters = text[start as usize..].chars();
            let first = characters.clone().next().unwrap_or_default();
            let (mut drawn, mut is_reported) = (if first == '\t' { 0 } else { count }, false);
            for glyph in &mut group[..drawn] {
                match font.measured(glyph.id).filter(|_| glyph.id != 0).map(|glyph| &glyph.look) {
                    Some(Look::Plain | Look::Layers(_)) => {}
                    Some(Look::Uncolored | Look::Silhouette) => reports.uncolored.push(first),
                    None if glyph.id != 0 && first.is_whitespace() && count == 1 => drawn = 0,
                    None => {
                        let lacking =
                            || characters.clone().take(count).find(|&c| font.glyph(c).is_none()).unwrap_or(first);
                        reports.missing.extend((!std::mem::replace(&mut is_reported, true)).then(lacking));
                        glyph.id = 0;
                    }
                }
            }
            let advance = group.iter().map(|glyph| glyph.advance).sum::<f64>() * f64::from(item.stretch.across);
            let width = advance + if advance == 0.0 { 0.0 } else { spacing };
            let glyphs = next..next + drawn as u32;
            clusters.push(Cluster { start, first, glyphs, item: index as u32, is_glued: false, width, inset: 0.0 });
            next += count as u32;
        }
        if item.level.is_rtl() {
            clusters[first_cluster..].reverse();
        }
    }
}
