//! Stroke fonts, whose glyphs are centre lines for a pen to follow.

mod lff;
mod pen;
mod shx;

use std::sync::{Arc, LazyLock};

use glam::DVec2;
use kurbo::{Affine, BezPath, Cap, Join, Rect, Shape as _, Stroke, StrokeOpts};
use rustc_hash::FxHashMap;

pub(super) use pen::{MAX_NESTING, MAX_STEPS};

use super::limits::{self, Flaw};
use super::memo::Memo;
use super::{Font, Glyph, Ink, Kind, Look, Metrics, RawOutline, ShapedGlyph, source};

/// The formats know no em, so it is set by this.
const CAP_HEIGHT: f64 = 0.7;
/// The width of the pen when none is given, in ems.
pub(crate) const OWN_PEN: f64 = CAP_HEIGHT / 12.0;
const METRICS: Metrics = Metrics {
    ascender: 0.95,
    descender: -CAP_HEIGHT / 3.0,
    line_height: CAP_HEIGHT * 5.0 / 3.0,
    cap_height: CAP_HEIGHT,
    x_height: 0.48,
    underline: -0.2 * CAP_HEIGHT + 0.5 * OWN_PEN,
    rule_thickness: OWN_PEN,
};

enum Format {
    Lff(lff::Lff),
    Shx(shx::Shx),
}

/// A glyph's lines and quadratics, in ems.
pub(super) struct Drawn {
    pub path: BezPath,
    advance: f64,
}

pub(super) struct Strokes {
    format: Arc<Format>,
    /// The format's own code for each glyph but the first, which is the sign for a missing one.
    codes: Vec<u32>,
    glyphs: FxHashMap<char, u16>,
    drawn: Memo<Option<Drawn>>,
}

/// `None` if the bytes are in neither format.
pub(super) fn parse(bytes: &[u8]) -> Option<Result<Font, String>> {
    let format = match shx::Shx::parse(bytes) {
        Some(shx) => shx.map(Format::Shx),
        None => lff::Lff::parse(bytes)?.map(Format::Lff),
    };
    Some(format.map(|format| Strokes::font(Arc::new(format), None)))
}

impl Font {
    /// The bundled stroke font, OpenGOST B: Latin, Greek, Cyrillic and the signs of geometric tolerancing.
    pub fn bundled_strokes() -> Self {
        static BUNDLED: LazyLock<Font> = LazyLock::new(|| {
            let text = concat!(
                include_str!("../../../assets/fonts/lc_opengost-br.lff"),
                "\n",
                include_str!("../../../assets/fonts/drafting.lff")
            );
            Font::from_bytes(text).expect("the bundled font is sound")
        });
        BUNDLED.clone()
    }

    /// Whether this is an SHX or LFF font, which is drawn with a [pen](crate::Label#structfield.pen).
    pub fn is_stroke_font(&self) -> bool {
        self.strokes().is_some()
    }

    /// An SHX font with its shapes' numbers read in a Windows code page, such as 1251 or 949. A big font does not say which
    /// it is in, so by default that is guessed among 932, 936 and 950. Other fonts, and unifonts, are unchanged.
    #[must_use]
    pub fn in_code_page(&self, code_page: u16) -> Self {
        match self.strokes().map(|strokes| &strokes.format) {
            Some(format) if matches!(&**format, Format::Shx(shx) if shx.takes(code_page)) => {
                Strokes::font(format.clone(), Some(code_page))
            }
            _ => self.clone(),
        }
    }
}

impl Strokes {
    fn font(format: Arc<Format>, code_page: Option<u16>) -> Font {
        let (name, mut characters) = match &*format {
            Format::Lff(lff) => (lff.name.clone(), lff.characters()),
            Format::Shx(shx) => (shx.name.clone(), shx.characters(code_page)),
        };
        characters.retain(|(character, _)| !character.is_control());
        characters.sort_unstable();
        characters.truncate(usize::from(u16::MAX) - 1);
        let glyphs = characters.iter().zip(1..).map(|(&(character, _), glyph)| (character, glyph)).collect();
        let codes: Vec<u32> = characters.into_iter().map(|(_, code)| code).collect();
        let strokes = Self { drawn: Memo::new(codes.len() + 1), format, codes, glyphs };
        Font::new(source::next_id(), name, METRICS, strokes.codes.len() as u16 + 1, Kind::Strokes(strokes))
    }

    pub fn glyph(&self, character: char) -> Option<u16> {
        self.glyphs.get(&character).copied()
    }

    /// `None` for a glyph that is damaged, or past a limit.
    pub fn drawn(&self, glyph: u16) -> Option<&Drawn> {
        let draw = || {
            let Some(index) = usize::from(glyph).checked_sub(1) else {
                return Some(Drawn { path: Rect::new(0.05, 0.0, 0.5, CAP_HEIGHT).to_path(0.0), advance: 0.65 });
            };
            let (path, advance) = match (&*self.format, *self.codes.get(index)?) {
                (Format::Lff(lff), code) => lff.draw(code)?,
                (Format::Shx(shx), code) => shx.draw(code as u16)?,
            };
            let path = Affine::scale(CAP_HEIGHT) * path;
            (limits::check(&path, 1.0).is_ok() && advance.abs() < limits::MAX_EXTENT)
                .then_some(Drawn { path, advance: advance * CAP_HEIGHT })
        };
        self.drawn.get(glyph.into(), draw)?.as_ref()
    }

    /// The ink is that of the font's own pen.
    pub fn measure(&self, glyph: u16) -> Option<Glyph> {
        let path = &self.drawn(glyph)?.path;
        let corners = path
            .segments()
            .map(|segment| segment.bounding_box())
            .flat_map(|b| [DVec2::new(b.x0, b.y0), DVec2::new(b.x1, b.y1)]);
        let bounds = crate::Bounds::around(corners).grown(DVec2::splat(0.5 * OWN_PEN));
        Some(Glyph { ink: Ink { bounds, area: (path.perimeter(1e-3) + OWN_PEN) * OWN_PEN }, look: Look::Plain })
    }

    /// What the font's own pen covers.
    pub fn outline(&self, glyph: u16) -> Result<RawOutline, Flaw> {
        let pen = Stroke::new(OWN_PEN).with_caps(Cap::Round).with_join(Join::Round);
        let path = kurbo::stroke(&self.drawn(glyph).ok_or(Flaw::Strokes)?.path, &pen, &StrokeOpts::default(), 1e-4);
        limits::check(&path, 1.0).map(|()| RawOutline { path, units_per_em: 1.0 })
    }

    /// As the shaper does for other fonts, with one glyph for each character of the composed text.
    pub fn shape(&self, text: &str, offset: usize, is_right_to_left: bool, out: &mut Vec<ShapedGlyph>) {
        let first = out.len();
        let mut push = |character: char, start: usize| {
            let is_space = character.is_whitespace() && !character.is_control();
            let id = self.glyph(character).or_else(|| self.glyph(' ').filter(|_| is_space));
            let (id, advance) = match id {
                None if super::list::is_ignorable(character) => (self.glyph(' ').unwrap_or(0), 0.0),
                id => (
                    id.unwrap_or(0),
                    id.and_then(|id| self.drawn(id)).or(self.drawn(0)).map_or(0.0, |drawn| drawn.advance),
                ),
            };
            out.push(ShapedGlyph { id, cluster: (offset + start) as u32, advance, offset: DVec2::ZERO });
        };
        if text.is_ascii() {
            text.char_indices().for_each(|(start, character)| push(character, start));
        } else {
            let bounds: Vec<usize> = icu_segmenter::GraphemeClusterSegmenter::new().segment_str(text).collect();
            for grapheme in bounds.windows(2) {
                let own = &text[grapheme[0]..grapheme[1]];
                let is_covered = own.chars().all(|character| self.glyph(character).is_some());
                let composed = icu_normalizer::ComposingNormalizer::new_nfc().normalize(own);
                let is_single = composed.parse().is_ok_and(|character| self.glyph(character).is_some());
                if is_covered && !is_single { own } else { &composed }
                    .chars()
                    .for_each(|character| push(character, grapheme[0]));
            }
        }
        if is_right_to_left {
            out[first..].reverse();
        }
    }
}
