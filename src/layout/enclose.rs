//! Stacked fractions and the cells of frames, made by moving the clusters of a paragraph.

use std::ops::Range;

use glam::DVec2;
use unicode_bidi::Level;

use super::Enclosure;
use super::paragraph::Paragraph;
use crate::Bounds;

/// The room between the two parts of a stack, as a share of their mean height.
const STACK_GAP: f64 = 0.4;
/// The room on each side of the text in a cell, as a share of its height.
const CELL_PADDING: f64 = 0.5;

impl Paragraph<'_> {
    pub(super) fn enclose(&mut self, enclosures: &[(Range<usize>, Enclosure)]) {
        let (offset, end) = (self.offset, self.offset + self.text.len());
        let own = &enclosures[enclosures.partition_point(|(range, _)| range.start < offset)..];
        let mut last_cell_end = None;
        for (range, enclosure) in own.iter().take_while(|(range, _)| range.end <= end) {
            let cluster_at =
                |byte: usize| self.buffers.clusters.partition_point(|cluster| (cluster.start as usize) < byte - offset);
            let clusters = cluster_at(range.start)..cluster_at(range.end);
            match *enclosure {
                _ if clusters.is_empty() => continue,
                Enclosure::Fraction(at) | Enclosure::Stack(at) if !clusters.contains(&cluster_at(at)) => continue,
                Enclosure::Fraction(at) => self.stack(clusters.clone(), cluster_at(at), true),
                Enclosure::Stack(at) => self.stack(clusters.clone(), cluster_at(at), false),
                Enclosure::Cell => self.cell(clusters.clone(), last_cell_end.replace(range.end) == Some(range.start)),
            }
            self.buffers.clusters[clusters.start + 1..clusters.end]
                .iter_mut()
                .for_each(|cluster| cluster.is_glued = true);
            // The pen moves back within an enclosure, so its parts keep their order in any paragraph.
            let (items, floor) = (self.items_of(clusters), 2 * self.level.number());
            for item in &mut self.items[items] {
                item.level = Level::new(floor + u8::from(item.level.is_rtl())).unwrap_or(item.level);
            }
        }
    }

    fn items_of(&self, clusters: Range<usize>) -> Range<usize> {
        match &self.buffers.clusters[clusters] {
            [] => 0..0,
            all @ [first, ..] => first.item as usize..all[all.len() - 1].item as usize + 1,
        }
    }

    fn height_of(&self, clusters: Range<usize>) -> Option<f64> {
        self.items[self.items_of(clusters)].iter().map(|item| item.cap_height).reduce(f64::max)
    }

    fn rule_thickness(&self, cluster: usize) -> f64 {
        self.item(&self.buffers.clusters[cluster]).rule_thickness()
    }

    /// Widens some clusters to `width`, with `share` of the new room before them.
    fn pad(&mut self, clusters: Range<usize>, width: f64, share: f64) {
        let room = width - self.width_of(clusters.clone());
        let clusters = &mut self.buffers.clusters[clusters];
        clusters.iter_mut().for_each(|cluster| cluster.inset += share * room);
        clusters.last_mut().into_iter().for_each(|last| last.width += room);
    }

    fn stack(&mut self, clusters: Range<usize>, between: usize, has_bar: bool) {
        let (upper, lower) = (clusters.start..between, between + 1..clusters.end);
        let own_height = self.height_of(between..between + 1).unwrap_or_default();
        let [above, below] = [&upper, &lower].map(|part| self.height_of(part.clone()).unwrap_or(own_height));
        let (width, gap) =
            (self.width_of(upper.clone()).max(self.width_of(lower.clone())), STACK_GAP * above.midpoint(below));
        for part in [&upper, &lower] {
            self.pad(part.clone(), width, if has_bar { 0.5 } else { 0.0 });
        }
        let (raised, all) = (self.items_of(upper.clone()), self.items_of(clusters));
        self.items[raised].iter_mut().for_each(|item| item.raise += below + gap);
        self.items[all].iter_mut().for_each(|item| item.cap_height = below + gap + above);

        let (half, back) = (0.5 * self.rule_thickness(between), -self.width_of(upper));
        let cluster = &mut self.buffers.clusters[between];
        (cluster.glyphs, cluster.width) = (0..0, back + if lower.is_empty() { width } else { 0.0 });
        let middle = below + 0.5 * gap;
        let bar = Bounds { min: DVec2::new(back, middle - half), max: DVec2::new(back + width, middle + half) };
        self.ornaments.extend(has_bar.then_some((between, bar)));
    }

    fn cell(&mut self, clusters: Range<usize>, shares_left_side: bool) {
        let height = self.height_of(clusters.clone()).unwrap_or_default();
        let spaces = self.buffers.clusters[clusters.clone()].iter_mut().rev().take_while(|cluster| cluster.hangs());
        let mut shown = clusters.clone();
        for space in spaces {
            (space.width, shown.end) = (0.0, shown.end - 1);
        }
        // A stroke font keeps all of its spacing after each letter, which would put the text off centre.
        if let Some(last) = shown.last().filter(|&last| self.item(&self.buffers.clusters[last]).font.is_stroke_font()) {
            let (cluster, item) = (&self.buffers.clusters[last], self.item(&self.buffers.clusters[last]));
            let ink =
                cluster.glyphs.clone().next().and_then(|glyph| item.font.ink(self.buffers.glyphs[glyph as usize].id));
            let width = ink
                .filter(|ink| !ink.is_empty())
                .map_or(cluster.width, |ink| ink.max.x * f64::from(item.stretch.across));
            self.buffers.clusters[last].width = width;
        }
        let (padding, half) = (CELL_PADDING * height, 0.5 * self.rule_thickness(clusters.start));
        let width = self.width_of(clusters.clone()).max(height) + 2.0 * padding;
        self.pad(clusters.clone(), width, 0.5);

        let (bottom, top) = (-padding, height + padding);
        let level = |y: f64| [-half, y - half, width + half, y + half];
        let upright = |x: f64| [x - half, bottom - half, x + half, top + half];
        let sides = [level(bottom), level(top), upright(width), upright(0.0)];
        let sides = sides[..4 - usize::from(shares_left_side)].iter();
        self.ornaments
            .extend(sides.map(|&[x0, y0, x1, y1]| {
                (clusters.start, Bounds { min: DVec2::new(x0, y0), max: DVec2::new(x1, y1) })
            }));
    }
}
