//! Fonts in fallback order, and the choice among them for each grapheme.

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::Arc;

use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};
use icu_properties::CodePointSetData;
use icu_properties::props::{DefaultIgnorableCodePoint, ExtendedPictographic, Script};

use super::{FaceStyle, Font, Language, Look, installed};

/// One or more fonts in fallback order. The first sets the line's metrics. Clones are cheap.
///
/// A character that none of them has comes from a bundled font, or else from one that is installed.
#[derive(Clone, Debug, PartialEq)]
pub struct Fonts {
    list: Arc<[Font]>,
    is_closed: bool,
}

/// A grapheme that needs a font.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    pub text: &'a str,
    pub script: Script,
    pub language: Option<&'a Language>,
}

impl Fonts {
    /// These fonts, and then `font` for the characters that they lack.
    #[must_use]
    pub fn or(&self, font: Font) -> Self {
        Self { list: self.iter().cloned().chain([font]).collect(), ..*self }
    }

    /// These fonts and no others, so that text looks the same on every machine.
    #[must_use]
    pub fn only(&self) -> Self {
        Self { list: self.list.clone(), is_closed: true }
    }

    /// The first font that has all of a grapheme, or else its base. `last` is the font of the grapheme before it.
    pub(crate) fn choose(&self, wanted: Wanted, last: Option<&Font>) -> Option<Cow<'_, Font>> {
        if self[0].covers(wanted.text) {
            return Some(Cow::Borrowed(&self[0]));
        }
        let composed = ComposingNormalizer::new_nfc().normalize(wanted.text);
        let decomposed = DecomposingNormalizer::new_nfd().normalize(wanted.text);
        let base = &decomposed[..decomposed.chars().next()?.len_utf8()];
        // The shaper composes and decomposes as the font needs, so either spelling will do.
        let has_all = |font: &Font| font.covers(&composed) || (decomposed != composed && font.covers(&decomposed));
        let has_picture = |font: &&Font| base.chars().all(|c| font.glyph(c).and_then(|g| font.measured(g)).is_some());
        self.find(Wanted { text: &composed, ..wanted }, last, has_all)
            .or_else(|| self.find(Wanted { text: base, ..wanted }, last, |font| font.covers(base)))
            .or_else(|| self.iter().find(has_picture).map(Cow::Borrowed))
    }

    fn find(&self, wanted: Wanted, last: Option<&Font>, suits: impl Fn(&Font) -> bool) -> Option<Cow<'_, Font>> {
        if let Some(font) = self.iter().find(|font| suits(font)) {
            return Some(Cow::Borrowed(font));
        }
        if self.is_closed || wanted.text.starts_with(char::is_control) {
            return None;
        }
        // A word stays in one font if it can.
        let last = last.filter(|font| suits(font)).cloned();
        let strokes = || Some(Font::bundled_strokes()).filter(&suits);
        let like = last.or_else(|| self[0].is_stroke_font().then(strokes)?);
        like.or_else(|| installed::fallback(wanted, self.style(), &suits)).or_else(strokes).map(Cow::Owned)
    }

    /// The font whose sign for a missing glyph is drawn: the first, unless its sign is blank and others may be used.
    pub(crate) fn with_missing_sign(&self) -> Cow<'_, Font> {
        let is_visible = self[0].ink(0).is_some_and(|ink| !ink.is_empty());
        if is_visible || (self.is_closed && self[0].instance().is_none_or(|own| own.face.has_outlines)) {
            Cow::Borrowed(&self[0])
        } else {
            Cow::Owned(Font::bundled())
        }
    }

    /// The style that a fallback should have: regular or bold, and upright or not.
    fn style(&self) -> FaceStyle {
        let own = self[0].style();
        FaceStyle { italic: own.italic, ..if own.weight >= 600 { FaceStyle::BOLD } else { FaceStyle::REGULAR } }
    }
}

impl Font {
    /// Whether each character has a glyph that can be drawn well, or needs none.
    #[inline]
    pub(crate) fn covers(&self, text: &str) -> bool {
        text.chars().all(|c| match self.glyph(c) {
            Some(_) if !self.has_pictures() => true,
            // The silhouette of a letter is that letter, but those of most emoji are the same disc.
            Some(glyph) if let Some(glyph) = self.measured(glyph) => {
                glyph.look != Look::Silhouette || !CodePointSetData::new::<ExtendedPictographic>().contains(c)
            }
            _ => needs_no_glyph(self, c),
        })
    }
}

/// The shaper hides ignorable characters, and makes spaces of any width from the common one.
fn needs_no_glyph(font: &Font, c: char) -> bool {
    let is_space = c.is_whitespace() && !c.is_control() && c != '\u{1680}' && font.glyph(' ').is_some();
    c == '\t' || is_space || is_ignorable(c)
}

pub(super) fn is_ignorable(c: char) -> bool {
    CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
}

/// The bundled font.
impl Default for Fonts {
    fn default() -> Self {
        Font::bundled().into()
    }
}

impl From<Font> for Fonts {
    fn from(font: Font) -> Self {
        Self { list: Arc::new([font]), is_closed: false }
    }
}

impl Deref for Fonts {
    type Target = [Font];

    fn deref(&self) -> &[Font] {
        &self.list
    }
}
