//! Where each grapheme of a text lies, for editing it in place.

use std::ops::Range;

use glam::DVec2;
use icu_segmenter::GraphemeClusterSegmenter;

use super::lines::Line;
use super::paragraph::Paragraph;
use crate::Bounds;

/// A grapheme or, with no width, the end of a paragraph.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Slot {
    /// In bytes from the start of the text.
    start: usize,
    /// Where a reader comes to it and leaves it, along x.
    edges: [f64; 2],
    line: usize,
}

impl Slot {
    /// Adds the cluster that lies between `sides`. The graphemes of a ligature share it evenly.
    pub fn add(
        slots: &mut Vec<Self>,
        paragraph: &Paragraph,
        cluster: usize,
        sides @ [left, right]: [f64; 2],
        line: usize,
    ) {
        let start = paragraph.start_of(cluster);
        let text = &paragraph.text[start..paragraph.start_of(cluster + 1).max(start)];
        let is_rtl = paragraph.item(&paragraph.buffers.clusters[cluster]).level.is_rtl();
        let [from, to] = if is_rtl { [right, left] } else { sides };
        let bounds: Vec<usize> = GraphemeClusterSegmenter::new().segment_str(text).collect();
        let edge = |index: usize| from + (to - from) * index as f64 / (bounds.len() - 1) as f64;
        let graphemes = bounds.iter().take(bounds.len().saturating_sub(1)).enumerate();
        slots.extend(graphemes.map(|(i, at)| Self {
            start: paragraph.offset + start + at,
            edges: [edge(i), edge(i + 1)],
            line,
        }));
    }

    /// Adds the spaces that hang past a line that lies between `sides`, and then the end of its paragraph if it `is_last`.
    pub fn end_line(
        slots: &mut Vec<Self>,
        paragraph: &Paragraph,
        line: &Line,
        sides: [f64; 2],
        is_last: bool,
        number: usize,
    ) {
        let (mut pen, onward) = if paragraph.level.is_rtl() { (sides[0], -1.0) } else { (sides[1], 1.0) };
        for space in line.shown.end..line.next {
            let next = pen + onward * paragraph.width_of(space..space + 1);
            let start = paragraph.offset + paragraph.start_of(space);
            slots.push(Self { start, edges: [std::mem::replace(&mut pen, next), next], line: number });
        }
        if is_last {
            let own = slots.iter().rev().take_while(|slot| slot.line == number);
            let end = own.max_by_key(|slot| slot.start).map_or(pen, |slot| slot.edges[1]);
            slots.push(Self { start: paragraph.offset + paragraph.start_of(line.next), edges: [end; 2], line: number });
        }
    }

    pub fn shift(&mut self, by: f64) {
        self.edges = self.edges.map(|edge| edge + by);
    }
}

/// The places in a label's text where a caret can stand: before each grapheme, and at the end of each paragraph.
///
/// Indices are in bytes, and one within a grapheme counts as its start. Boxes and points are as in
/// [`Measures`](crate::Measures): from the anchor, in the units of the label's size.
#[derive(Clone, Debug, PartialEq)]
pub struct Carets {
    /// In the text's order. There is always at least one.
    slots: Vec<Slot>,
    lines: Vec<Bounds>,
}

impl Carets {
    pub(super) fn new(mut slots: Vec<Slot>, lines: &[Bounds], anchor: DVec2, em: DVec2) -> Self {
        slots.sort_by_key(|slot| slot.start);
        slots.iter_mut().for_each(|slot| slot.edges = slot.edges.map(|edge| (edge - anchor.x) * em.x));
        Self { slots, lines: lines.iter().map(|line| line.moved(-anchor).scaled(em)).collect() }
    }

    fn slot_at(&self, index: usize) -> usize {
        self.slots.partition_point(|slot| slot.start <= index).saturating_sub(1)
    }

    fn between(&self, slot: &Slot, [from, to]: [f64; 2]) -> Bounds {
        let line = self.lines[slot.line];
        Bounds { min: line.min.with_x(from.min(to)), max: line.max.with_x(from.max(to)) }
    }

    /// The caret at an index: a box of no width, from its line's descender to its ascender.
    pub fn at(&self, index: usize) -> Bounds {
        let slot = &self.slots[self.slot_at(index)];
        self.between(slot, [slot.edges[0]; 2])
    }

    /// The next place in the text, or the last.
    pub fn after(&self, index: usize) -> usize {
        self.slots[(self.slot_at(index) + 1).min(self.slots.len() - 1)].start
    }

    /// The place before, or the first.
    pub fn before(&self, index: usize) -> usize {
        self.slots[self.slot_at(index).saturating_sub(1)].start
    }

    /// The place nearest to a point, on the line nearest to it.
    pub fn nearest(&self, point: DVec2) -> usize {
        // Among columns, the lines at one height are told apart by x.
        let distance = |line: &Bounds| {
            let miss = (line.nearest(point) - point).abs();
            (miss.y, miss.x, (line.center().y - point.y).abs())
        };
        let lines = self.lines.iter().map(distance).enumerate();
        let line =
            lines.min_by(|a, b| a.1.partial_cmp(&b.1).unwrap_or(std::cmp::Ordering::Equal)).map_or(0, |(line, _)| line);
        let miss = |slot: &Slot| (slot.edges[0] - point.x).abs();
        let slots = self.slots.iter().filter(|slot| slot.line == line);
        slots.min_by(|a, b| miss(a).total_cmp(&miss(b))).map_or(0, |slot| slot.start)
    }

    /// The boxes that cover a range. Where directions are mixed, a line may have several.
    pub fn selection(&self, range: Range<usize>) -> Vec<Bounds> {
        let within = self.slots[self.slot_at(range.start)..]
            .iter()
            .take_while(|slot| slot.start < range.end && !range.is_empty());
        let mut boxes: Vec<(usize, Bounds)> = within.map(|slot| (slot.line, self.between(slot, slot.edges))).collect();
        boxes.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.min.x.total_cmp(&b.1.min.x)));
        boxes.dedup_by(|(line, next), (last_line, last)| {
            let touches = line == last_line && next.min.x - last.max.x <= 1e-9 * last.size().y;
            *last = if touches { last.union(*next) } else { *last };
            touches
        });
        boxes.into_iter().map(|(_, bounds)| bounds).filter(|bounds| bounds.size().x > 0.0).collect()
    }
}
