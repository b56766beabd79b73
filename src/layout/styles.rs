//! A label's spans, resolved into one style for each stretch of its text.

use std::ops::Range;

use super::{Enclosure, ParagraphFormat, Seat, Span};
use crate::{Color, Features, Fonts, Language};

/// All that shaping and measuring follow from. Text is shaped across any other change of style.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Cut<'a> {
    pub fonts: &'a Fonts,
    pub scale: f64,
    pub width_factor: f64,
    pub slant: f64,
    pub raise: f64,
    pub seat: Seat,
    pub letter_spacing: f64,
    pub features: &'a Features,
    pub language: Option<&'a Language>,
    /// Where the enclosure, or part of one, that this lies in starts.
    pub enclosed_from: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Style<'a> {
    pub cut: Cut<'a>,
    pub color: Option<Color>,
    /// Under, over and through.
    pub rules: [bool; 3],
    pub paragraph: Option<&'a ParagraphFormat>,
}

impl<'a> Style<'a> {
    /// Upright text of the label's own size and colour.
    pub fn plain(fonts: &'a Fonts, features: &'a Features) -> Self {
        let cut = Cut {
            fonts,
            scale: 1.0,
            width_factor: 1.0,
            slant: 0.0,
            raise: 0.0,
            seat: Seat::Baseline,
            letter_spacing: 0.0,
            features,
            language: None,
            enclosed_from: None,
        };
        Self { cut, color: None, rules: [false; 3], paragraph: None }
    }

    fn apply(&mut self, span: &'a Span) {
        let cut = &mut self.cut;
        cut.fonts = span.fonts.as_ref().unwrap_or(cut.fonts);
        cut.scale = span.scale.unwrap_or(cut.scale);
        cut.width_factor = span.width_factor.unwrap_or(cut.width_factor);
        cut.slant = span.slant.unwrap_or(cut.slant);
        cut.raise = span.raise.unwrap_or(cut.raise);
        cut.seat = span.seat.unwrap_or(cut.seat);
        cut.letter_spacing = span.letter_spacing.unwrap_or(cut.letter_spacing);
        cut.features = span.features.as_ref().unwrap_or(cut.features);
        cut.language = span.language.as_ref().or(cut.language);
        self.color = span.color.or(self.color);
        self.paragraph = span.paragraph.as_ref().or(self.paragraph);
        for (rule, is_on) in self.rules.iter_mut().zip([span.underline, span.overline, span.strike_through]) {
            *rule = is_on.unwrap_or(*rule);
        }
    }
}

pub(super) struct Styles<'a> {
    base: Style<'a>,
    /// Each style, and the byte at which it starts. Empty if there are no spans.
    stretches: Vec<(usize, Style<'a>)>,
    /// In order, and apart.
    pub enclosures: Vec<(Range<usize>, Enclosure)>,
}

impl<'a> Styles<'a> {
    #[inline]
    pub fn new(text: &str, base: Style<'a>, spans: &'a [Span]) -> Self {
        let mut styles = Self { base, stretches: Vec::new(), enclosures: Vec::new() };
        if !spans.is_empty() {
            styles.resolve(text, base, spans);
        }
        styles
    }

    fn resolve(&mut self, text: &str, base: Style<'a>, spans: &'a [Span]) {
        let within = |span: &Span| text.ceil_char_boundary(span.range.start)..text.ceil_char_boundary(span.range.end);
        self.enclosures.extend(spans.iter().filter_map(|span| Some((within(span), span.enclosure?))));
        self.enclosures.retain(|(range, enclosure)| match *enclosure {
            Enclosure::Fraction(at) | Enclosure::Stack(at) => range.contains(&at) && text.is_char_boundary(at),
            Enclosure::Cell => !range.is_empty(),
        });
        self.enclosures.sort_by_key(|(range, _)| range.start);
        self.enclosures.dedup_by(|later, earlier| later.0.start < earlier.0.end);
        let parts: Vec<Range<usize>> = (self.enclosures.iter())
            .flat_map(|(range, enclosure)| {
                let [from, to] = match *enclosure {
                    Enclosure::Fraction(at) | Enclosure::Stack(at) => [at, text.ceil_char_boundary(at + 1)],
                    Enclosure::Cell => [range.end; 2],
                };
                [range.start..from, from..to, to..range.end]
            })
            .collect();

        let ranges = spans.iter().map(within).chain(parts.iter().cloned());
        let mut starts: Vec<usize> = ranges.flat_map(|range| [range.start, range.end]).chain([0]).collect();
        starts.sort_unstable();
        starts.dedup();
        // An empty last line keeps the style of the text before it.
        starts.retain(|&start| start < text.len().max(1));
        self.stretches = starts.iter().map(|&start| (start, base)).collect();
        let indices = |range: &Range<usize>| {
            let first = starts.partition_point(|&start| start < range.start);
            first..starts.partition_point(|&start| start < range.end).max(first)
        };
        for span in spans {
            self.stretches[indices(&within(span))].iter_mut().for_each(|(_, style)| style.apply(span));
        }
        for part in parts {
            self.stretches[indices(&part)].iter_mut().for_each(|(_, style)| style.cut.enclosed_from = Some(part.start));
        }
    }

    /// The style at a byte of the text, and where it ends.
    #[inline]
    pub fn at(&self, index: usize) -> (&Style<'a>, usize) {
        let next = self.stretches.partition_point(|&(start, _)| start <= index);
        (
            self.stretches[..next].last().map_or(&self.base, |(_, style)| style),
            self.stretches.get(next).map_or(usize::MAX, |&(start, _)| start),
        )
    }
}
