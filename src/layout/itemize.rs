//! Splits text into paragraphs, and those into items that can each be shaped in one go.

use std::ops::Range;

use icu_properties::props::{DefaultIgnorableCodePoint, Script};
use icu_properties::{CodePointMapData, CodePointSetData};
use icu_segmenter::GraphemeClusterSegmenter;
use smallvec::{SmallVec, smallvec};
use unicode_bidi::{Level, ParagraphBidiInfo};

use crate::Font;

/// Text in one font, script and direction.
pub(super) struct Item {
    pub range: Range<usize>,
    pub font: usize,
    pub script: Script,
    pub level: Level,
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

pub(super) fn items(text: &str, fonts: &[Font]) -> SmallVec<[Item; 2]> {
    let scripts = CodePointMapData::<Script>::new();
    // Spaces, digits and marks belong to the script before them, or at the start to the one after.
    let script_of = |text: &str| {
        text.chars()
            .map(|c| scripts.get(c))
            .find(|&s| ![Script::Common, Script::Inherited, Script::Unknown].contains(&s))
    };
    let mut script = script_of(text).unwrap_or(Script::Common);
    if text.is_ascii() && (fonts.len() == 1 || covers(&fonts[0], text)) {
        return smallvec![Item { range: 0..text.len(), font: 0, script, level: Level::ltr() }];
    }

    let levels = ParagraphBidiInfo::new(text, None).levels;
    let mut items = SmallVec::<[Item; 2]>::new();
    let mut start = 0;
    for end in GraphemeClusterSegmenter::new().segment_str(text).skip(1) {
        let grapheme = &text[start..end];
        script = script_of(grapheme).unwrap_or(script);
        let (font, level) = (choose_font(fonts, grapheme), levels[start]);
        match items.last_mut() {
            Some(item) if (item.font, item.script, item.level) == (font, script, level) => item.range.end = end,
            _ => items.push(Item { range: start..end, font, script, level }),
        }
        start = end;
    }
    items
}

/// The first font that has all of the grapheme, or else its base, or else the first font.
fn choose_font(fonts: &[Font], grapheme: &str) -> usize {
    if fonts.len() == 1 {
        return 0;
    }
    let base = &grapheme[..grapheme.chars().next().map_or(0, char::len_utf8)];
    [grapheme, base].into_iter().find_map(|text| fonts.iter().position(|font| covers(font, text))).unwrap_or(0)
}

fn covers(font: &Font, text: &str) -> bool {
    let ignorable = CodePointSetData::new::<DefaultIgnorableCodePoint>();
    text.chars().all(|c| font.glyph(c).is_some() || c == '\t' || ignorable.contains(c))
}
