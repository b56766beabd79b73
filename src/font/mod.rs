//! Fonts: loading, matching, metrics, shaping and raw outlines. No other module names a font parser.

#![forbid(unsafe_code)]

pub(crate) mod code_page;
mod color;
mod features;
mod file;
mod installed;
mod limits;
mod list;
mod memo;
mod metrics;
mod outline;
mod sfnt;
mod shaping;
mod source;
mod stroke;
mod synthetic;
mod variation;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use harfrust::font::Blob;

pub use features::{Features, Language};
pub use installed::InstalledFace;
pub use list::Fonts;
pub(crate) use list::Wanted;
pub use metrics::Metrics;
pub(crate) use shaping::{ShapedGlyph, Shaper, Writing};
pub use source::Shape;
pub(crate) use source::{Ink, RawOutline, Source};
pub(crate) use stroke::OWN_PEN;
pub use variation::{Axis, FaceStyle};

use crate::error::contain;
use crate::{Bounds, Error, Result};
use limits::Flaw;
use memo::Memo;

/// One face of a font, at one place on its axes. Clones are cheap, and share their glyphs in a renderer.
#[derive(Clone)]
pub struct Font(Arc<Loaded>);

struct Loaded {
    id: u64,
    name: String,
    metrics: Metrics,
    glyph_count: u16,
    kind: Kind,
    /// `None` where a glyph has no outline that can be read.
    glyphs: Memo<Option<Glyph>>,
}

enum Kind {
    Outlines(sfnt::Instance),
    Strokes(stroke::Strokes),
}

/// What layout needs to know of a glyph.
pub(crate) struct Glyph {
    pub ink: Ink,
    pub look: Look,
}

#[derive(PartialEq)]
pub(crate) enum Look {
    Plain,
    Layers(Box<[color::Layer]>),
    /// A picture, drawn as the outline that the font keeps beside it.
    Uncolored,
    /// A picture, drawn as all that it covers.
    Silhouette,
}

impl Font {
    /// The largest font, in bytes, as a file and unpacked.
    pub const MAX_FILE: u64 = 512 << 20;

    /// Reads a TrueType, OpenType, WOFF, WOFF2, SHX or LFF file. A collection gives its first face.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_face(path, 0)
    }

    /// Reads one face of a collection. They are numbered from zero.
    pub fn open_face(path: impl AsRef<Path>, face: u32) -> Result<Self> {
        let path = path.as_ref();
        file::read(path)
            .and_then(|bytes| Self::parse(bytes.into(), face))
            .map_err(|reason| Error::Font { name: path.display().to_string(), reason })
    }

    /// As [`open`](Self::open), from the contents of a file.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self> {
        Self::face_from_bytes(bytes, 0)
    }

    /// As [`open_face`](Self::open_face), from the contents of a file.
    pub fn face_from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static, face: u32) -> Result<Self> {
        Self::parse(Blob::Shared(Arc::new(bytes)), face)
            .map_err(|reason| Error::Font { name: "in memory".into(), reason })
    }

    /// The bundled font, Linux Biolinum: Latin, Greek, Cyrillic and signs such as ⌀ ± °.
    pub fn bundled() -> Self {
        static BUNDLED: LazyLock<Font> = LazyLock::new(|| {
            Font::from_bytes(include_bytes!("../../assets/fonts/LinBiolinum_R.otf")).expect("the bundled font is sound")
        });
        BUNDLED.clone()
    }

    fn parse(data: Blob, face: u32) -> Result<Self, String> {
        file::check_size(data.len() as u64)?;
        let parse =
            || (face == 0).then(|| stroke::parse(&data)).flatten().unwrap_or_else(|| sfnt::Face::parse(data, face));
        contain(parse).unwrap_or(Err("the file is damaged".into()))
    }

    fn new(id: u64, name: String, metrics: Metrics, glyph_count: u16, kind: Kind) -> Self {
        Self(Arc::new(Loaded { id, name, metrics, glyphs: Memo::new(glyph_count.into()), glyph_count, kind }))
    }

    fn instance(&self) -> Option<&sfnt::Instance> {
        if let Kind::Outlines(instance) = &self.0.kind { Some(instance) } else { None }
    }

    fn strokes(&self) -> Option<&stroke::Strokes> {
        if let Kind::Strokes(strokes) = &self.0.kind { Some(strokes) } else { None }
    }

    /// The full name that the font gives itself.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The names of its family: the one that groups all weights, and the one that has only bold and italic.
    pub(crate) fn families(&self) -> [String; 2] {
        use skrifa::string::StringId;
        let name = |id| self.instance().map_or(self.name().into(), |own| variation::string(&own.face.tables(), id));
        [StringId::TYPOGRAPHIC_FAMILY_NAME, StringId::FAMILY_NAME].map(name)
    }

    /// The font's vertical measures.
    pub fn metrics(&self) -> Metrics {
        self.0.metrics
    }

    /// How many glyphs the font has; they are numbered from zero.
    pub fn glyph_count(&self) -> u16 {
        self.0.glyph_count
    }

    /// The glyph that stands for `character` before shaping, if the font has one.
    #[inline]
    pub fn glyph(&self, character: char) -> Option<u16> {
        match &self.0.kind {
            Kind::Outlines(instance) => instance.face.glyph(character),
            Kind::Strokes(strokes) => strokes.glyph(character),
        }
    }

    /// The box of a glyph's outline in ems: empty for a blank glyph, and `None` for a damaged one or a bitmap.
    pub fn ink(&self, glyph: u16) -> Option<Bounds> {
        Some(self.measured(glyph)?.ink.bounds)
    }

    pub(crate) fn id(&self) -> u64 {
        self.0.id
    }

    pub(crate) fn has_pictures(&self) -> bool {
        self.instance().is_some_and(|instance| instance.face.has_pictures)
    }

    #[inline]
    pub(crate) fn measured(&self, glyph: u16) -> Option<&Glyph> {
        let measure = || match &self.0.kind {
            _ if glyph >= self.glyph_count() => None,
            Kind::Outlines(instance) => instance.measure(glyph),
            Kind::Strokes(strokes) => strokes.measure(glyph),
        };
        self.0.glyphs.get(glyph.into(), || contain(measure)?)?.as_ref()
    }

    pub(crate) fn outline(&self, glyph: u16) -> Result<RawOutline, Flaw> {
        let read = || match &self.0.kind {
            _ if glyph >= self.glyph_count() => Err(Flaw::Unreadable),
            Kind::Outlines(instance) => instance.outline(glyph),
            Kind::Strokes(strokes) => strokes.outline(glyph),
        };
        contain(read).unwrap_or(Err(Flaw::Unreadable))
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
