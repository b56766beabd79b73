//! Places the clusters of each line, with their rules.

use glam::DVec2;

use super::carets::Slot;
use super::flow::{Flow, Reach};
use super::itemize::{self, Item};
use super::justify::Spread;
use super::lines::{Breaker, Line};
use super::paragraph::{Buffers, Cluster, Paragraph};
use super::runs::{Glyph, Runs};
use super::styles::{Style, Styles};
use super::{Align, Details, Layout, MAX_GLYPHS, Reports, Rule, Seat, Setting, Tint};
use crate::Bounds;
use crate::font::{Look, Source};

/// A line that waits for the width of the longest, to be aligned within it.
struct Pending {
    /// How many runs, rules and slots there were before it.
    firsts: [usize; 3],
    /// The share of the spare room that goes on its left.
    share: f64,
    /// Where its column starts, and how much of that it and its indents take.
    left: f64,
    width: f64,
}

/// Working memory for making layouts.
#[derive(Default)]
pub(super) struct Setter {
    pub runs: Runs,
    pub lines: Vec<Bounds>,
    rules: Vec<Rule>,
    reports: Reports,
    pending: Vec<Pending>,
    /// The indices of a line's clusters, from left to right.
    order: Vec<usize>,
    flow: Flow,
    /// Where each cluster lies, if carets are wanted.
    pub slots: Option<Vec<Slot>>,
}

impl Setter {
    pub fn set(&mut self, buffers: &mut Buffers, text: &str, setting: &Setting) -> Layout {
        let styles = Styles::new(text, setting.base, setting.spans);
        let cap_height = setting.by_cap_height.then(|| setting.base.cut.fonts[0].metrics().cap_height);
        self.flow = Flow::default();
        'text: for range in itemize::paragraphs(text) {
            let mut paragraph =
                Paragraph::shape(&text[range.clone()], range.start, &styles, cap_height, buffers, &mut self.reports);
            let (mut breaker, mut start) = (Breaker::new(&paragraph, setting), 0);
            loop {
                let mut line = breaker.line(&mut paragraph, start, &styles);
                let ends_paragraph = line.next == paragraph.count;
                let is_last_allowed = setting.max_lines == Some(self.lines.len() + 1);
                if is_last_allowed && !(ends_paragraph && text[range.end..].trim().is_empty()) {
                    breaker.cut_short(&mut paragraph, &mut line, &styles);
                    self.reports.is_cut_short = true;
                }
                self.line(&paragraph, &line, ends_paragraph || is_last_allowed, &styles, setting);
                start = line.next;
                if is_last_allowed {
                    break 'text;
                } else if ends_paragraph {
                    break;
                }
            }
            self.flow.ends_column = text[range.end..].starts_with('\u{c}');
        }
        let width =
            setting.wrap_width.unwrap_or_else(|| self.pending.iter().map(|line| line.width).fold(0.0, f64::max));
        let mut block = self.lines.iter().fold(Bounds::EMPTY, |block, &line| block.union(line));
        (block.min.x, block.max.x) = (0.0, self.pending.last().map_or(0.0, |line| line.left) + width);
        self.align(width);
        self.finish(block, self.flow.top, self.flow.lowest_baseline, setting.base.cut.fonts[0].metrics().cap_height)
    }

    fn line(&mut self, paragraph: &Paragraph, line: &Line, is_last: bool, styles: &Styles, setting: &Setting) {
        let clusters = &paragraph.buffers.clusters;
        let mut order = std::mem::take(&mut self.order);
        order.clear();
        order.extend(line.shown.clone().chain(line.sign.clone()));
        paragraph.reorder(&mut order);

        let item_at =
            |cluster: usize| clusters[..paragraph.count].get(cluster).map_or(0, |cluster| cluster.item as usize);
        let items = &paragraph.items[item_at(line.shown.start)..=item_at(line.shown.end.max(line.shown.start + 1) - 1)];
        let mut reach = Reach::default();
        reach.cap_height = items.iter().map(|item| item.cap_height).fold(0.0, f64::max);
        let tallest = reach.cap_height;
        items.iter().for_each(|item| reach.include(item, item.raise + seat(item, tallest), setting));
        let origin = self.flow.place(&reach, setting);

        let is_rtl = paragraph.level.is_rtl();
        let indents = if is_rtl {
            [paragraph.format.right_indent, line.indent]
        } else {
            [line.indent, paragraph.format.right_indent]
        };
        let trailing = order.last().map_or(0.0, |&last| paragraph.item(&clusters[last]).spacing());
        let mut width = paragraph.width_of(line.shown.clone()) + paragraph.width_of(line.sign.clone()) - trailing;
        let align = paragraph.format.align.unwrap_or(setting.align);
        let spread = Spread::new(
            paragraph,
            line,
            align,
            is_last,
            setting.wrap_width.map(|all| all - width - indents[0] - indents[1]),
        );
        width += spread.total;
        let share = match align {
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
            Align::Start | Align::Justify | Align::Distribute => {
                f64::from(u8::from(is_rtl && setting.wrap_width.is_some()))
            }
        };
        let firsts = [self.runs.runs.len(), self.rules.len(), self.slots.as_ref().map_or(0, Vec::len)];
        self.pending.push(Pending { firsts, share, left: origin.x, width: width + indents[0] + indents[1] });
        self.runs.line_start = firsts[0];

        let (left, mut open_rules) = (origin.x + indents[0], [None; 3]);
        let mut pen = DVec2::new(left, origin.y);
        for &index in &order {
            let (cluster, item) = (&clusters[index], paragraph.item(&clusters[index]));
            let style = styles.at(paragraph.offset + cluster.start as usize).0;
            let extra = spread.after(paragraph, index);
            let lifted = pen + DVec2::new(if item.level.is_rtl() { extra } else { 0.0 }, seat(item, tallest));
            self.cluster(paragraph, cluster, style, lifted + DVec2::new(cluster.inset, item.raise));
            let next = pen.x + cluster.width + extra;
            if style.rules != [false; 3] || !paragraph.ornaments.is_empty() {
                self.decorate(paragraph, index, style, lifted.with_x(pen.x), next.min(left + width), &mut open_rules);
            }
            if let Some(slots) = self.slots.as_mut().filter(|_| index < paragraph.count) {
                Slot::add(slots, paragraph, index, [pen.x, next], self.lines.len());
            }
            pen.x = next;
        }
        if let Some(slots) = &mut self.slots {
            Slot::end_line(slots, paragraph, line, [left, pen.x], is_last, self.lines.len());
        }
        self.lines.push(Bounds {
            min: DVec2::new(left, origin.y - reach.descent),
            max: DVec2::new(left + width, origin.y + reach.ascent),
        });
        self.order = order;
    }

    #[inline]
    fn cluster(&mut self, paragraph: &Paragraph, cluster: &Cluster, style: &Style, mut pen: DVec2) {
        let (item, tint) = (paragraph.item(cluster), style.color.map_or(Tint::Label, Tint::Span));
        let (font, stretch, start) = (&*item.font, item.stretch, paragraph.offset + cluster.start as usize);
        for shaped in &paragraph.buffers.glyphs[cluster.glyphs.start as usize..cluster.glyphs.end as usize] {
            if self.runs.glyphs.len() > MAX_GLYPHS {
                return;
            }
            let position = pen + stretch.apply(shaped.offset);
            let mut push = |id: u16, tint: Tint, ink| {
                self.runs.push(
                    font.id(),
                    || Source::Font(font.clone()),
                    Glyph { id, cluster: start, position, stretch, tint, ink },
                );
            };
            match font.measured(shaped.id).map(|glyph| (&glyph.look, &glyph.ink)) {
                Some((Look::Layers(layers), _)) => {
                    for (id, color, layer) in
                        layers.iter().filter_map(|&(id, color)| Some((id, color, font.measured(id)?)))
                    {
                        push(id, color.map_or(tint, Tint::Palette), &layer.ink);
                    }
                }
                Some((_, ink)) => push(shaped.id, tint, ink),
                None => {}
            }
            pen.x += shaped.advance * f64::from(stretch.across);
        }
    }

    /// Adds a cluster's ornaments, and its rules from `pen` as far as `end`. `open` has the last rule of each kind.
    fn decorate(
        &mut self,
        paragraph: &Paragraph,
        index: usize,
        style: &Style,
        pen: DVec2,
        end: f64,
        open: &mut [Option<usize>; 3],
    ) {
        let (item, tint) =
            (paragraph.item(&paragraph.buffers.clusters[index]), style.color.map_or(Tint::Label, Tint::Span));
        let ornaments = &paragraph.ornaments[paragraph.ornaments.partition_point(|&(at, _)| at < index)..];
        let own = ornaments.iter().take_while(|&&(at, _)| at == index);
        self.rules.extend(own.map(|(_, bounds)| Rule { bounds: bounds.moved(pen + DVec2::Y * item.cut.raise), tint }));

        let metrics = item.cut.fonts[0].metrics();
        let tops = [
            metrics.underline,
            metrics.cap_height - metrics.underline + metrics.rule_thickness,
            0.5 * (metrics.x_height + metrics.rule_thickness),
        ];
        for ((top, open), _) in tops.into_iter().zip(open).zip(style.rules).filter(|&(_, is_on)| is_on && end > pen.x) {
            let top = pen.y + item.raise + top * item.own_scale;
            let bounds = Bounds { min: pen.with_y(top - item.rule_thickness()), max: DVec2::new(end, top) };
            let joins = |rule: &&mut Rule| {
                rule.tint == tint && rule.bounds.max == bounds.max.with_x(pen.x) && rule.bounds.min.y == bounds.min.y
            };
            match open.map(|index| &mut self.rules[index]).filter(joins) {
                Some(rule) => rule.bounds.max = bounds.max,
                None => {
                    *open = Some(self.rules.len());
                    self.rules.push(Rule { bounds, tint });
                }
            }
        }
    }

    fn align(&mut self, width: f64) {
        let mut ends = [self.runs.runs.len(), self.rules.len(), self.slots.as_ref().map_or(0, Vec::len)];
        for (line, bounds) in self.pending.drain(..).zip(&mut self.lines).rev() {
            let shift = DVec2::new(line.share * (width - line.width), 0.0);
            let [runs, rules, slots] =
                [0, 1, 2].map(|kind| line.firsts[kind]..std::mem::replace(&mut ends[kind], line.firsts[kind]));
            if shift.x != 0.0 {
                *bounds = bounds.moved(shift);
                for run in &mut self.runs.runs[runs] {
                    (run.origin, run.ink) = (run.origin + shift, run.ink.moved(shift));
                }
                self.rules[rules].iter_mut().for_each(|rule| rule.bounds = rule.bounds.moved(shift));
                self.slots.iter_mut().flat_map(|all| &mut all[slots.clone()]).for_each(|slot| slot.shift(shift.x));
            }
        }
    }

    /// Leaves the setter empty but for its slots. `cap_height` is the top that a layout with no details is taken to have.
    pub fn finish(&mut self, block: Bounds, top: f64, last_baseline: f64, cap_height: f64) -> Layout {
        let runs = &mut self.runs;
        let is_plain = self.lines == [block]
            && top == cap_height
            && runs.runs.len() <= 4
            && self.rules.is_empty()
            && self.reports == Reports::default();
        let details = (!is_plain).then(|| {
            let (lines, rules) = (self.lines.clone(), std::mem::take(&mut self.rules));
            let reports = std::mem::take(&mut self.reports).tidied();
            Box::new(Details { lines, rules, reports, ink: super::ink_of(&runs.runs), top, last_baseline })
        });
        self.lines.clear();
        Layout::new(runs.runs.drain(..).collect(), runs.glyphs.drain(..).collect(), block, details)
    }
}

/// How far an item is lifted in a line whose tallest capitals are `tallest`.
fn seat(item: &Item, tallest: f64) -> f64 {
    match item.cut.seat {
        Seat::Baseline => 0.0,
        Seat::Middle => 0.5 * (tallest - item.cap_height),
        Seat::Top => tallest - item.cap_height,
    }
}
