//! Splits text into paragraphs, and those into items that can each be shaped in one go.

use std::borrow::Cow;
use std::ops::Range;

use icu_properties::CodePointMapData;
use icu_properties::props::{BidiClass, Script};
use icu_segmenter::GraphemeClusterSegmenter;
use smallvec::SmallVec;
use unicode_bidi::{Level, ParagraphBidiInfo};

use super::Stretch;
use super::styles::{Cut, Styles};
use crate::Font;
use crate::font::Wanted;

/// Text in one font, cut, script and direction.
pub(super) struct Item<'a> {
    /// In bytes from the start of the paragraph.
    pub range: Range<usize>,
    pub font: Cow<'a, Font>,
    pub cut: &'a Cut<'a>,
    pub script: Script,
    pub level: Level,
    /// From the font's ems to the label's.
    pub stretch: Stretch,
    /// The scale of the cut's first font, which sets the height of the line and the rules.
    pub own_scale: f64,
    /// The height of its baseline, and of the capitals of the piece that it is part of.
    pub raise: f64,
    pub cap_height: f64,
}

pub(super) type Items<'a> = SmallVec<[Item<'a>; 2]>;

impl<'a> Item<'a> {
    /// With a `cap_height`, in the label's ems, every font is scaled to have capitals of that height.
    pub fn new(
        range: Range<usize>,
        font: Cow<'a, Font>,
        cut: &'a Cut<'a>,
        script: Script,
        level: Level,
        cap_height: Option<f64>,
    ) -> Self {
        let scale = cut.scale * cap_scale(&font, cap_height);
        let stretch = Stretch::new(scale, cut.width_factor, cut.slant);
        let own_scale = cut.scale * cap_scale(&cut.fonts[0], cap_height);
        let cap_height = own_scale * cut.fonts[0].metrics().cap_height;
        Self { range, font, cut, script, level, stretch, own_scale, raise: cut.raise, cap_height }
    }

    pub fn rule_thickness(&self) -> f64 {
        self.own_scale * self.cut.fonts[0].metrics().rule_thickness
    }

    /// What follows each cluster. Letters that join cannot be spaced out.
    pub fn spacing(&self) -> f64 {
        use Script as S;
        let joins = [S::Arabic, S::Syriac, S::Mongolian, S::Nko, S::Mandaic, S::PhagsPa, S::Adlam, S::HanifiRohingya];
        if self.cut.letter_spacing == 0.0 || joins.contains(&self.script) { 0.0 } else { self.cut.letter_spacing }
    }
}

fn cap_scale(font: &Font, cap_height: Option<f64>) -> f64 {
    cap_height.map_or(1.0, |height| height / font.metrics().cap_height)
}

/// The stretches of `text` between line ends of any kind. There is always at least one.
pub(super) fn paragraphs(text: &str) -> impl Iterator<Item = Range<usize>> + '_ {
    let is_line_end = |c: char| matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let ends = text.match_indices(is_line_end).filter(|&(at, end)| end != "\n" || !text[..at].ends_with('\r'));
    ends.chain([(text.len(), "")]).scan(0, |start, (at, end)| {
        let next = at + if text[at..].starts_with("\r\n") { 2 } else { end.len() };
        Some(std::mem::replace(start, next)..at)
    })
}

/// Adds the items of a paragraph that starts at byte `offset` of the styled text, and returns its direction. Graphemes
/// whose picture a listed font has, but that another font draws, are added to `uncolored`.
pub(super) fn items<'a>(
    text: &str,
    offset: usize,
    styles: &'a Styles<'a>,
    cap_height: Option<f64>,
    items: &mut Items<'a>,
    uncolored: &mut Vec<char>,
) -> Level {
    let scripts = CodePointMapData::<Script>::new();
    // Spaces, digits and marks belong to the script before them, or at the start to the one after.
    let script_of = |text: &str| {
        text.chars()
            .map(|c| scripts.get(c))
            .find(|&s| ![Script::Common, Script::Inherited, Script::Unknown].contains(&s))
    };
    let mut script = script_of(text).unwrap_or(Script::Common);
    let (style, mut style_end) = styles.at(offset);
    let mut cut = &style.cut;
    // An empty paragraph gets an item too, for the height of its line.
    if text.is_ascii() && style_end >= offset + text.len() && cut.fonts[0].covers(text) {
        items.push(Item::new(0..text.len(), Cow::Borrowed(&cut.fonts[0]), cut, script, Level::ltr(), cap_height));
        return Level::ltr();
    }

    let bidi = has_right_to_left(text).then(|| ParagraphBidiInfo::new(text, None));
    let base = bidi.as_ref().map_or(Level::ltr(), |bidi| bidi.paragraph_level);
    let mut start = 0;
    for end in GraphemeClusterSegmenter::new().segment_str(text).skip(1) {
        let grapheme = &text[start..end];
        if offset + start >= style_end {
            let (style, end) = styles.at(offset + start);
            // Equal cuts are one, so that comparing their addresses is enough.
            (cut, style_end) = (if style.cut == *cut { cut } else { &style.cut }, end);
        }
        script = script_of(grapheme).unwrap_or(script);
        let level = bidi.as_ref().filter(|_| grapheme != "\t").map_or(base, |bidi| bidi.levels[start]);
        let last = items.last_mut().filter(|item| std::ptr::eq(item.cut, cut) && item.script == script);
        let wanted = Wanted { text: grapheme, script, language: cut.language };
        let font = cut.fonts.choose(wanted, last.as_ref().map(|item| &*item.font));
        if let Some(font) = font.as_deref().filter(|&font| *font != cut.fonts[0]) {
            let passed_over = cut.fonts.iter().take_while(|&other| other != font);
            let first = grapheme.chars().next().unwrap_or_default();
            uncolored.extend(
                passed_over.filter(|other| other.has_pictures()).find_map(|other| other.glyph(first)).map(|_| first),
            );
        }
        let font = font.unwrap_or_else(|| cut.fonts.with_missing_sign());
        match last {
            Some(item) if item.font == font && item.level == level => item.range.end = end,
            _ => items.push(Item::new(start..end, font, cut, script, level, cap_height)),
        }
        start = end;
    }
    base
}

fn has_right_to_left(text: &str) -> bool {
    use BidiClass as B;
    let classes = CodePointMapData::<BidiClass>::new();
    let reversing = [
        B::RightToLeft,
        B::ArabicLetter,
        B::ArabicNumber,
        B::RightToLeftEmbedding,
        B::RightToLeftOverride,
        B::RightToLeftIsolate,
    ];
    text.chars().any(|c| c >= '\u{590}' && reversing.contains(&classes.get(c)))
}
