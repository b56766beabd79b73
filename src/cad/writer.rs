//! Gathers characters, each in the format that is current, into a label's text and spans.

use super::codes::Code;
use super::font_map::Chosen;
use super::{Converted, Style, or_one, slant};
use crate::{Color, Enclosure, Font, Label, ParagraphFormat, Seat, Span};

const DIAMETERS: [char; 3] = ['⌀', '∅', 'Ø'];
/// What the letters from a to z stand for in the `gdt` font.
const TOLERANCE_SIGNS: &str = "∠⊥⏥⌓○∥⌭↗⌯⌖⌒ⓁⓂ⌀□Ⓟ℄◎Ⓢ⌰⏤⌴⌵↧⌲⌳";
/// A tracking of two adds about the width of a letter, which is this share of the capitals' height.
const LETTER_WIDTH: f64 = 0.75;

#[derive(Clone, PartialEq)]
pub(super) struct Format {
    pub font: Chosen,
    /// Whether letters stand for the signs of tolerancing.
    pub is_symbolic: bool,
    pub scale: f64,
    pub width_factor: f64,
    pub oblique: f64,
    pub tracking: f64,
    pub seat: Seat,
    /// In heights of the label's capitals.
    pub raise: f64,
    pub color: Option<Color>,
    pub rules: [bool; 3],
    pub paragraph: ParagraphFormat,
}

pub(super) struct Writer {
    pub format: Format,
    base: Chosen,
    /// Whether each character goes on a line of its own, and each paragraph in a column.
    is_vertical: bool,
    text: String,
    plain: String,
    spans: Vec<Span>,
    /// The format of the last characters, and where they start.
    open: (Format, usize),
    paragraph_start: usize,
    is_substituted: bool,
}

impl Writer {
    pub fn new(font: Chosen, style: &Style, is_vertical: bool) -> Self {
        let format = Format {
            font: font.clone(),
            is_symbolic: font.is_symbolic,
            scale: 1.0,
            width_factor: or_one(style.width_factor),
            oblique: style.oblique,
            tracking: 1.0,
            seat: Seat::Baseline,
            raise: 0.0,
            color: None,
            rules: [false; 3],
            paragraph: ParagraphFormat::default(),
        };
        let (text, plain, open) = (String::new(), String::new(), (format.clone(), 0));
        Self {
            format,
            base: font,
            is_vertical,
            text,
            plain,
            spans: Vec::new(),
            open,
            paragraph_start: 0,
            is_substituted: false,
        }
    }

    /// The height of capitals, in the label's ems.
    pub fn cap_height(&self) -> f64 {
        self.base.fonts[0].metrics().cap_height
    }

    /// Where the next character will start.
    pub fn end(&self) -> usize {
        self.text.len()
    }

    pub fn code(&mut self, code: Code) {
        match code {
            Code::Character(character) => self.push(character),
            Code::Rule(rule) => self.format.rules[rule] ^= true,
        }
    }

    pub fn push(&mut self, mut character: char) {
        if self.open.0 != self.format {
            self.close_span();
        }
        if self.format.is_symbolic && character.is_ascii_lowercase() {
            character = TOLERANCE_SIGNS.chars().nth(character as usize - 'a' as usize).unwrap_or(character);
        }
        self.is_substituted |= self.format.font.is_substituted;
        self.plain.push(if character == '\u{c}' { '\n' } else { character });
        if self.is_vertical && character == '\n' {
            character = '\u{c}';
        } else if self.is_vertical && !self.text.is_empty() && !self.text.ends_with('\u{c}') {
            self.text.push('\n');
        }
        self.text.push(stand_in(&self.format.font.fonts[0], character));
        if matches!(character, '\n' | '\u{c}') {
            self.close_paragraph();
        }
    }

    pub fn enclose(&mut self, start: usize, enclosure: Enclosure) {
        self.spans.push(Span::new(start..self.end()).enclosure(enclosure));
    }

    /// A paragraph has the format that is current at its end.
    fn close_paragraph(&mut self) {
        let (start, format) = (std::mem::replace(&mut self.paragraph_start, self.text.len()), &self.open.0.paragraph);
        if *format != ParagraphFormat::default() {
            self.spans.push(Span::new(start..self.end()).paragraph(format.clone()));
        }
    }

    fn close_span(&mut self) {
        let (format, start) = std::mem::replace(&mut self.open, (self.format.clone(), self.text.len()));
        let unless = |value: f64, usual: f64| Some(value).filter(|&value| value != usual);
        let within = |factor: f64| unless(factor.clamp(*Span::FACTORS.start(), *Span::FACTORS.end()), 1.0);
        let mut span = Span::new(start..self.end());
        span.fonts = Some(format.font.fonts).filter(|fonts| *fonts != self.base.fonts);
        (span.scale, span.width_factor) =
            (within(format.scale), within(format.width_factor * format.font.width_factor));
        (span.slant, span.raise) = (unless(slant(format.oblique), 0.0), unless(format.raise * self.cap_height(), 0.0));
        let letter = LETTER_WIDTH * self.cap_height() * span.scale.unwrap_or(1.0) * span.width_factor.unwrap_or(1.0);
        span.letter_spacing = unless((format.tracking - 1.0) * letter, 0.0);
        (span.seat, span.color) = (Some(format.seat).filter(|&seat| seat != Seat::Baseline), format.color);
        [span.underline, span.overline, span.strike_through] = format.rules.map(|is_on| is_on.then_some(true));
        if !span.range.is_empty() && span != Span::new(span.range.clone()) {
            self.spans.push(span);
        }
    }

    /// A label whose capitals are `height` high.
    pub fn finish(mut self, height: f64) -> Converted {
        self.close_paragraph();
        self.close_span();
        // A last paragraph that is empty takes no room.
        self.text.truncate(self.text.strip_suffix('\n').map_or(self.text.len(), str::len));
        let mut label = Label::new(self.text).fonts(self.base.fonts).cap_height(height);
        label.spans = self.spans;
        Converted { label, text: self.plain, is_substituted: self.is_substituted }
    }
}

/// The three diameter signs stand in for one another.
fn stand_in(font: &Font, character: char) -> char {
    let is_lacking = DIAMETERS.contains(&character) && font.glyph(character).is_none();
    DIAMETERS.into_iter().filter(|_| is_lacking).find(|&other| font.glyph(other).is_some()).unwrap_or(character)
}
