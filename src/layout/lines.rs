//! The line breaker.

use std::ops::Range;

use icu_segmenter::LineSegmenter;
use icu_segmenter::options::LineBreakOptions;

use super::paragraph::Paragraph;
use super::styles::Styles;
use super::{Align, Setting};

/// Lets text fit the width that it was measured to have, whatever the rounding.
const TOLERANCE: f64 = 1e-9;
/// The segmenter's time is quadratic in a stretch of Thai and its kin, so it is given about this many bytes at once.
const WINDOW: usize = 8192;
/// A line tries so many soft hyphens, each of which means measuring it again.
const MOST_HYPHENS: usize = 16;
const SOFT_HYPHEN: char = '\u{ad}';

/// Ranges of a paragraph's clusters.
pub(super) struct Line {
    pub shown: Range<usize>,
    /// A hyphen or an ellipsis that follows them.
    pub sign: Range<usize>,
    /// Where the next line starts. The spaces before that hang past the end of this one.
    pub next: usize,
    pub indent: f64,
}

pub(super) struct Breaker {
    /// For each cluster, whether a line may start with it. Worked out only when a line overflows.
    may_break: Vec<bool>,
    width: f64,
    tab_width: f64,
    splits_words: bool,
}

impl Breaker {
    pub fn new(paragraph: &Paragraph, setting: &Setting) -> Self {
        let width = setting.wrap_width.map_or(f64::INFINITY, |width| width - paragraph.format.right_indent + TOLERANCE);
        Self { may_break: Vec::new(), width, tab_width: setting.tab_width, splits_words: setting.splits_words }
    }

    /// The line that starts with the cluster `start`. It settles the widths of that line's tabs.
    pub fn line<'a>(&mut self, paragraph: &mut Paragraph<'a>, start: usize, styles: &'a Styles<'a>) -> Line {
        let format = paragraph.format;
        let indent = format.left_indent + if start == 0 { format.first_indent } else { 0.0 };
        let (mut pen, mut next, mut sign) = (indent, start, 0..0);
        while next < paragraph.count {
            pen += self.settle_width(paragraph, next, pen);
            let cluster = &paragraph.buffers.clusters[next];
            if pen > self.width
                && pen - paragraph.item(cluster).spacing() > self.width
                && next > start
                && !cluster.hangs()
            {
                (next, sign) = self.break_before(paragraph, start, next, indent, styles);
                break;
            }
            next += 1;
        }
        let clusters = paragraph.buffers.clusters[start..next].iter().rev();
        let hanging = clusters.take_while(|cluster| self.width.is_finite() && cluster.hangs()).count();
        Line { shown: start..next - hanging, sign, next, indent }
    }

    #[inline]
    fn settle_width(&self, paragraph: &mut Paragraph, index: usize, pen: f64) -> f64 {
        let clusters = &mut paragraph.buffers.clusters[..paragraph.count];
        if clusters[index].first == '\t' {
            let format = paragraph.format;
            let following =
                || clusters[index + 1..].iter().take_while(|c| c.first != '\t').map(|c| c.width).sum::<f64>();
            let stop = format.tabs.iter().find(|tab| tab.at > pen + TOLERANCE).map(|tab| match tab.align {
                Align::Center => tab.at - 0.5 * following(),
                Align::Right => tab.at - following(),
                _ => tab.at,
            });
            let stop = stop.unwrap_or((((pen + TOLERANCE) / self.tab_width).floor() + 1.0) * self.tab_width);
            // A hanging indent is a stop too.
            let stop = if pen + TOLERANCE < format.left_indent { stop.min(format.left_indent) } else { stop };
            clusters[index].width = (stop - pen).max(0.0);
        }
        clusters[index].width
    }

    /// Where the next line starts, given the first cluster that does not fit, and any hyphen that ends this one.
    fn break_before<'a>(
        &mut self,
        paragraph: &mut Paragraph<'a>,
        start: usize,
        overflow: usize,
        indent: f64,
        styles: &'a Styles<'a>,
    ) -> (usize, Range<usize>) {
        if self.may_break.is_empty() {
            self.may_break = opportunities(paragraph);
        }
        let mut hyphens = 0..MOST_HYPHENS;
        for next in (start + 1..=overflow).rev().filter(|&next| self.may_break[next]) {
            if !paragraph.text[..paragraph.start_of(next)].ends_with(SOFT_HYPHEN) {
                return (next, 0..0);
            } else if hyphens.next().is_none() {
                continue;
            }
            let hyphen = paragraph.add_sign(["\u{2010}", "-"], next, styles);
            if indent + paragraph.width_of(start..next) + paragraph.width_of(hyphen.clone()) <= self.width {
                return (next, hyphen);
            }
        }
        let is_loose = |&next: &usize| !paragraph.buffers.clusters[next].is_glued;
        let split = (start + 1..=overflow).rev().filter(|_| self.splits_words).find(is_loose);
        let mut later = (overflow + 1..paragraph.count)
            .filter(|next| if self.splits_words { is_loose(next) } else { self.may_break[*next] });
        (split.or_else(|| later.next()).unwrap_or(paragraph.count), 0..0)
    }

    /// Ends a line with an ellipsis, dropping what it must to make room.
    pub fn cut_short<'a>(&self, paragraph: &mut Paragraph<'a>, line: &mut Line, styles: &'a Styles<'a>) {
        line.sign = paragraph.add_sign(["…", "..."], line.shown.end, styles);
        let mut end = line.indent + paragraph.width_of(line.shown.clone()) + paragraph.width_of(line.sign.clone());
        let clusters = &paragraph.buffers.clusters[..paragraph.count];
        while let Some(last) = clusters[line.shown.clone()].last()
            && (end > self.width || last.hangs() || clusters.get(line.shown.end).is_some_and(|next| next.is_glued))
        {
            end -= last.width;
            line.shown.end -= 1;
        }
        line.next = line.shown.end;
    }
}

fn opportunities(paragraph: &Paragraph) -> Vec<bool> {
    let (text, segmenter) = (paragraph.text, LineSegmenter::new_dictionary(LineBreakOptions::default()));
    let mut breaks = Vec::new();
    let mut start = 0;
    while start < text.len() {
        let (end, before) = (text.ceil_char_boundary(start + WINDOW), breaks.len());
        breaks.extend(segmenter.segment_str(&text[start..end]).skip(1).map(|at| start + at));
        // The last few depend on what follows, so the next window finds them again.
        let sure = breaks[before..].partition_point(|&at| end == text.len() || at + WINDOW / 16 < end);
        breaks.truncate(before + sure);
        start = breaks[before..].last().copied().unwrap_or_else(|| text.ceil_char_boundary(start + WINDOW / 2));
    }
    let mut breaks = breaks.into_iter().peekable();
    let clusters = paragraph.buffers.clusters[..paragraph.count].iter();
    let is_break = clusters.map(|cluster| {
        while breaks.next_if(|&at| at < cluster.start as usize).is_some() {}
        breaks.peek() == Some(&(cluster.start as usize)) && !cluster.is_glued
    });
    is_break.collect()
}
