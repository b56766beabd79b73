//! What can change within a text.

use std::ops::Range;

use super::Align;
use crate::{Color, Features, Fonts, Language};

/// A change of style for a range of a label's text. A field that is `None` changes nothing; where spans overlap, the
/// later one wins. Lengths are in the label's ems.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Span {
    /// In bytes. A character takes the style of its first byte.
    pub range: Range<usize>,
    /// Other fonts.
    pub fonts: Option<Fonts>,
    /// The size, as a multiple of the label's.
    pub scale: Option<f64>,
    /// Widens or narrows the glyphs.
    pub width_factor: Option<f64>,
    /// Leans the glyphs to the right, in radians.
    pub slant: Option<f64>,
    /// Lifts the baseline.
    pub raise: Option<f64>,
    /// Where the text stands in a line that has taller text.
    pub seat: Option<Seat>,
    /// Room to add between letters.
    pub letter_spacing: Option<f64>,
    /// The colour when not highlighted.
    pub color: Option<Color>,
    /// A rule under the text.
    pub underline: Option<bool>,
    /// A rule over it.
    pub overline: Option<bool>,
    /// A rule through it.
    pub strike_through: Option<bool>,
    /// OpenType features, in place of the label's.
    pub features: Option<Features>,
    /// The language.
    pub language: Option<Language>,
    /// The format of each paragraph that starts in the range.
    pub paragraph: Option<ParagraphFormat>,
    /// Sets the range as one piece, which no line breaks within. It does nothing if it overlaps an earlier such range.
    pub enclosure: Option<Enclosure>,
}

impl Span {
    /// A span of these bytes that changes nothing yet.
    pub fn new(range: Range<usize>) -> Self {
        Self { range, ..Self::default() }
    }

    crate::setters! {
        scale: f64, width_factor: f64, slant: f64, raise: f64, seat: Seat, letter_spacing: f64, color: Color,
        underline: bool, overline: bool, strike_through: bool, features: Features, language: Language,
        paragraph: ParagraphFormat, enclosure: Enclosure,
    }

    /// Sets [`fonts`](Self#structfield.fonts) to a font or a list of them.
    #[must_use]
    pub fn fonts(self, fonts: impl Into<Fonts>) -> Self {
        Self { fonts: Some(fonts.into()), ..self }
    }

    /// The most that overlap anywhere.
    pub(crate) fn depth(spans: &[Self]) -> usize {
        let ranges = spans.iter().map(|span| &span.range).filter(|range| !range.is_empty());
        let mut steps: Vec<(usize, isize)> = ranges.flat_map(|range| [(range.start, 1), (range.end, -1)]).collect();
        steps.sort_unstable();
        steps.iter().fold((0, 0), |(depth, most), (_, step)| (depth + step, (depth + step).max(most))).1 as usize
    }

    pub(crate) fn is_sound(&self) -> bool {
        let format = self.paragraph.iter().flat_map(|format| {
            [format.first_indent, format.left_indent, format.right_indent]
                .into_iter()
                .chain(format.tabs.iter().map(|tab| tab.at))
        });
        let mut lengths = [self.raise, self.letter_spacing].into_iter().flatten().chain(format);
        [self.scale, self.width_factor].into_iter().flatten().all(|factor| Self::FACTORS.contains(&factor))
            && self.slant.is_none_or(|slant| slant.abs() <= 1.5)
            && lengths.all(|length| length.abs() < Self::LONGEST)
    }

    /// The range of a scale or a width factor.
    pub(crate) const FACTORS: std::ops::RangeInclusive<f64> = 1e-6..=1e6;
    /// No length is as long as this.
    pub(crate) const LONGEST: f64 = 1e12;
}

/// Where text stands in a line that has taller text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Seat {
    /// On the baseline.
    #[default]
    Baseline,
    /// With the middles of the capitals level.
    Middle,
    /// With their tops level.
    Top,
}

/// A range that is set as one piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enclosure {
    /// One part centred over the other, with a bar in place of the character that starts at this byte of the text.
    Fraction(usize),
    /// The same with no bar, and both parts to the left, as for a tolerance.
    Stack(usize),
    /// A compartment of a frame, twice as high as the capitals.
    Cell,
}

/// The shape of a paragraph. Lengths are in the label's ems.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ParagraphFormat {
    /// In place of the label's.
    pub align: Option<Align>,
    /// Added to `left_indent` on the first line.
    pub first_indent: f64,
    /// At the start of each line: on the right, for a right-to-left paragraph.
    pub left_indent: f64,
    /// At the end of each line.
    pub right_indent: f64,
    /// In order. Past the last, tabs stop at the label's regular interval.
    pub tabs: Vec<TabStop>,
}

/// A place at which a tab stops.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TabStop {
    /// From the start of the line, before any indent.
    pub at: f64,
    /// Which part of the following text lies there: `Center`, `Right`, or else its start.
    pub align: Align,
}
