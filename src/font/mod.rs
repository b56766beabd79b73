//! Fonts: loading, metrics, shaping and raw outlines. No other module names a font parser.

#![forbid(unsafe_code)]

mod installed;
mod list;
mod outline;
mod shaping;
mod source;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

use harfrust::font::Blob;
use kurbo::Shape as _;
use ttf_parser::{Face, RawFace, name_id};

pub use list::Fonts;
pub(crate) use shaping::{ShapedGlyph, Shaper};
pub use source::Shape;
pub(crate) use source::{Ink, RawOutline, Source};

use crate::{Bounds, Error, Result};

/// One face of a TrueType or OpenType font. Clones are cheap, and share their glyphs in a renderer.
#[derive(Clone)]
pub struct Font(Arc<Loaded>);

struct Loaded {
    id: u32,
    name: String,
    data: Blob,
    index: u32,
    units_per_em: f64,
    metrics: Metrics,
    shaping: shaping::Tables,
    /// Each glyph's ink, measured on first use; `None` where its outline cannot be read.
    ink: Box<[OnceLock<Option<Ink>>]>,
}

/// A font's vertical measures, in ems above the baseline.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Metrics {
    /// The top of a line.
    pub ascender: f64,
    /// The bottom of a line; usually negative.
    pub descender: f64,
    /// The distance between baselines that the font asks for.
    pub line_height: f64,
    /// The height of flat capitals.
    pub cap_height: f64,
    /// The height of flat lower-case letters.
    pub x_height: f64,
    /// The top of an underline; usually negative.
    pub underline: f64,
    /// The thickness of an underline, and of other rules.
    pub rule_thickness: f64,
}

impl Font {
    /// Reads a `.ttf`, `.otf` or `.ttc` file. A collection gives its first face.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let read = || {
            // Reading a device or a pipe might never end.
            if !path.metadata()?.is_file() {
                return Err(std::io::Error::other("not a file"));
            }
            std::fs::read(path)
        };
        read()
            .map_err(|error| error.to_string())
            .and_then(|bytes| Self::parse(bytes.into(), 0))
            .map_err(|reason| Error::Font { name: path.display().to_string(), reason })
    }

    /// Reads a font from the contents of a file. A collection gives its first face.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self> {
        Self::parse(Blob::Shared(Arc::new(bytes)), 0).map_err(|reason| Error::Font { name: "in memory".into(), reason })
    }

    /// The bundled font, Linux Biolinum: Latin, Greek, Cyrillic and signs such as ⌀ ± °.
    pub fn bundled() -> Self {
        static BUNDLED: LazyLock<Font> = LazyLock::new(|| {
            Font::from_bytes(include_bytes!("../../assets/fonts/LinBiolinum_R.otf")).expect("the bundled font is sound")
        });
        BUNDLED.clone()
    }

    fn parse(data: Blob, index: u32) -> Result<Self, String> {
        check_whole(&data, index)?;
        let face = Face::parse(&data, index).map_err(|error| format!("the file is damaged: {error}"))?;
        let has_table = |tag: &[u8; 4]| face.raw_face().table(ttf_parser::Tag::from_bytes(tag)).is_some();
        if ![b"glyf", b"CFF ", b"CFF2"].into_iter().any(has_table) {
            return Err("it has no outlines".into());
        }
        let mut names = face.names().into_iter().filter(|name| name.name_id == name_id::FULL_NAME);
        Ok(Self(Arc::new(Loaded {
            id: source::next_id(),
            name: names.find_map(|name| name.to_string()).unwrap_or_else(|| "Unnamed".into()),
            index,
            units_per_em: face.units_per_em().into(),
            metrics: Metrics::of(&face, &data, index),
            shaping: shaping::Tables::new(data.clone(), index).ok_or("the file is damaged")?,
            ink: (0..face.number_of_glyphs()).map(|_| OnceLock::new()).collect(),
            data,
        })))
    }

    /// The full name that the font gives itself.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The font's vertical measures.
    pub fn metrics(&self) -> Metrics {
        self.0.metrics
    }

    /// How many glyphs the font has; they are numbered from zero.
    pub fn glyph_count(&self) -> u16 {
        self.0.ink.len() as u16
    }

    /// The glyph that stands for `character` before shaping, if the font has one.
    pub fn glyph(&self, character: char) -> Option<u16> {
        self.0.shaping.glyph(character)
    }

    /// The box of a glyph's ink in ems: empty for a blank glyph, and `None` for one that cannot be read.
    pub fn ink(&self, glyph: u16) -> Option<Bounds> {
        Some(self.measured(glyph)?.bounds)
    }

    pub(crate) fn id(&self) -> u32 {
        self.0.id
    }

    #[inline]
    pub(crate) fn measured(&self, glyph: u16) -> Option<&Ink> {
        self.0.ink.get(usize::from(glyph))?.get_or_init(|| Some(self.outline(glyph)?.ink())).as_ref()
    }

    pub(crate) fn outline(&self, glyph: u16) -> Option<RawOutline> {
        let path = outline::read(&self.0.data, self.0.index, glyph)?;
        Some(RawOutline { path, units_per_em: self.0.units_per_em })
    }
}

/// Parsers treat a table that runs past the end of the file as absent, which would lose glyphs silently.
fn check_whole(data: &[u8], index: u32) -> Result<(), &'static str> {
    const TRUNCATED: &str = "the file is truncated";
    match RawFace::parse(data, index) {
        Ok(face) => {
            let mut ends =
                face.table_records.into_iter().map(|table| u64::from(table.offset) + u64::from(table.length));
            if ends.any(|end| end > data.len() as u64) { Err(TRUNCATED) } else { Ok(()) }
        }
        Err(_) if data.is_empty() => Err("the file is empty"),
        Err(_) if data.starts_with(b"wOF") => Err("WOFF is not supported; use the TrueType or OpenType file"),
        Err(ttf_parser::FaceParsingError::UnknownMagic) => Err("not a TrueType or OpenType font"),
        Err(_) => Err(TRUNCATED),
    }
}

impl Metrics {
    fn of(face: &Face, data: &[u8], index: u32) -> Self {
        let ems = |units: i16| f64::from(units) / f64::from(face.units_per_em());
        let (ascender, descender) = match (ems(face.ascender()), ems(face.descender())) {
            (ascender, descender) if ascender > descender => (ascender, descender),
            _ => (0.8, -0.2),
        };
        // Older fonts do not state these heights, so a flat-topped letter is measured.
        let height = |stated: Option<i16>, letter: char| {
            let measured = || Some(outline::read(data, index, face.glyph_index(letter)?.0)?.bounding_box().y1 as i16);
            stated.filter(|&units| units > 0).or_else(measured).filter(|&units| units > 0).map(ems)
        };
        let underline = face.underline_metrics().filter(|line| line.thickness > 0 && line.position < 0);
        Self {
            underline: underline.map_or(-0.1, |line| ems(line.position)),
            rule_thickness: underline.map_or(0.05, |line| ems(line.thickness)),
            ascender,
            descender,
            line_height: ascender - descender + ems(face.line_gap()).max(0.0),
            cap_height: height(face.capital_height(), 'H').unwrap_or(0.7),
            x_height: height(face.x_height(), 'x').unwrap_or(0.5),
        }
    }
}

impl PartialEq for Font {
    fn eq(&self, other: &Self) -> bool {
        self.0.id == other.0.id
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Font").field(&self.name()).finish()
    }
}
