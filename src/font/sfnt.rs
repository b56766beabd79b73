//! A TrueType or OpenType face, and one instance of it.

use std::sync::{Arc, Mutex, PoisonError};

use harfrust::font::Blob;
use kurbo::{BezPath, Shape as _};
use rustc_hash::FxHashMap;
use skrifa::instance::NormalizedCoord;
use skrifa::string::StringId;
use skrifa::{FontRef, MetadataProvider};

use super::limits::{self, Flaw};
use super::memo::Memo;
use super::shaping::Tables;
use super::{
    Axis, FaceStyle, Font, Glyph, Kind, Look, Metrics, RawOutline, color, file, outline, source, synthetic, variation,
};
use crate::error::contain;

/// The ids of this many instances are remembered, so that an animated axis finds its glyphs built when it comes back.
const MOST_IDS: usize = 4096;
const MAX_AXES: usize = 256;

/// What all instances share.
pub(super) struct Face {
    data: Blob,
    index: u32,
    name: String,
    pub units_per_em: f64,
    pub glyph_count: u16,
    pub axes: Vec<Axis>,
    pub style: FaceStyle,
    pub has_outlines: bool,
    /// Whether any glyph may be in colour, or a bitmap.
    pub has_pictures: bool,
    shaping: harfrust::Font,
    /// The glyphs of the Basic Multilingual Plane.
    characters: Memo<Option<u16>>,
    ids: Mutex<FxHashMap<(Vec<i16>, Extras), u64>>,
}

/// All that tells one instance from another, but its axes.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Extras {
    pub is_emboldened: bool,
    pub is_slanted: bool,
    pub palette: u16,
}

pub(super) struct Instance {
    pub face: Arc<Face>,
    pub axes: Vec<Axis>,
    pub extras: Extras,
    pub shaping: Tables,
}

impl Face {
    pub fn parse(data: Blob, index: u32) -> Result<Font, String> {
        let data = file::unpack(data)?;
        file::check_whole(&data, index)?;
        let face = ttf_parser::Face::parse(&data, index).map_err(|error| format!("the file is damaged: {error}"))?;
        let has_any = |tags: &[&[u8; 4]]| {
            tags.iter().any(|tag| face.raw_face().table(ttf_parser::Tag::from_bytes(tag)).is_some())
        };
        let has_outlines = has_any(&[b"glyf", b"CFF ", b"CFF2"]);
        let has_pictures = has_any(&[b"COLR", b"CBDT", b"sbix", b"SVG "]) || (!has_outlines && has_any(&[b"EBDT"]));
        if !has_outlines && !has_pictures {
            return Err("it has no outlines".into());
        }
        let tables = FontRef::from_index(&data, index).map_err(|_| "the file is damaged")?;
        if tables.axes().len() > MAX_AXES {
            return Err(format!("it is past the limit of {MAX_AXES} axes"));
        }
        let face = Arc::new(Self {
            index,
            name: Some(variation::string(&tables, StringId::FULL_NAME))
                .filter(|name| !name.is_empty())
                .unwrap_or("Unnamed".into()),
            units_per_em: face.units_per_em().into(),
            glyph_count: face.number_of_glyphs(),
            axes: tables.axes().iter().map(|axis| Axis::of(&tables, &axis)).collect(),
            style: FaceStyle { weight: face.weight().to_number(), italic: face.is_italic() || face.is_oblique() },
            has_outlines,
            has_pictures,
            shaping: harfrust::Font::new(data.clone(), index).ok_or("the file is damaged")?,
            characters: Memo::new(1 << 16),
            ids: Mutex::default(),
            data,
        });
        Ok(face.instance(face.axes.clone(), Extras::default()))
    }

    pub fn tables(&self) -> FontRef<'_> {
        FontRef::from_index(&self.data, self.index).expect("the face was parsed when it was loaded")
    }

    #[inline]
    pub fn glyph(&self, character: char) -> Option<u16> {
        let look_up = || {
            let glyph = harfrust::ShaperFont::new(&self.shaping).nominal_glyph(character.into())?;
            u16::try_from(glyph.to_u32()).ok().filter(|&glyph| glyph != 0)
        };
        self.characters.get(character as usize, look_up).map_or_else(look_up, |&glyph| glyph)
    }

    /// `axes` are the face's own, at any values within their ranges.
    pub fn instance(self: &Arc<Self>, axes: Vec<Axis>, extras: Extras) -> Font {
        let mut face = ttf_parser::Face::parse(&self.data, self.index).expect("the face was parsed when it was loaded");
        let settings = || axes.iter().map(|axis| (axis.raw_tag, axis.value));
        for (tag, value) in settings() {
            face.set_variation(ttf_parser::Tag::from_bytes(&tag.to_be_bytes()), value);
        }
        let shaping = Tables::new(self.shaping.instance_builder().variations(settings()).build());
        let id = {
            let mut ids = self.ids.lock().unwrap_or_else(PoisonError::into_inner);
            if ids.len() == MOST_IDS {
                ids.clear();
            }
            let place = shaping.coordinates().iter().map(|coordinate| coordinate.to_bits()).collect();
            *ids.entry((place, extras)).or_insert_with(source::next_id)
        };
        let instance = Instance { face: self.clone(), axes, extras, shaping };
        let metrics = Metrics::of(&face, |letter| {
            Some(contain(|| instance.own_path(self.glyph(letter)?).ok())??.bounding_box().y1)
        });
        Font::new(id, self.name.clone(), metrics, self.glyph_count, Kind::Outlines(instance))
    }
}

impl Instance {
    fn coordinates(&self) -> &[NormalizedCoord] {
        self.shaping.coordinates()
    }

    fn own_path(&self, glyph: u16) -> Result<BezPath, Flaw> {
        if !self.face.has_outlines {
            return Ok(BezPath::new());
        }
        let path = outline::read(&self.face.data, self.face.index, &self.shaping.font, glyph)?;
        limits::check(&path, self.face.units_per_em).map(|()| path)
    }

    fn path(&self, glyph: u16) -> Result<(BezPath, Look), Flaw> {
        let path = self.own_path(glyph)?;
        if !self.face.has_pictures {
            return Ok((path, Look::Plain));
        }
        let tables = self.face.tables();
        if let Some(layers) = color::layers(&tables, glyph, self.extras.palette) {
            return Ok((path, Look::Layers(layers)));
        }
        if !color::is_picture(&tables, glyph) {
            Ok((path, Look::Plain))
        } else if path.area() != 0.0 {
            Ok((path, Look::Uncolored))
        } else {
            let path = color::silhouette(&tables, glyph, self.coordinates(), |layer| self.own_path(layer).ok());
            let path = path.ok_or(Flaw::Unreadable)?;
            limits::check(&path, self.face.units_per_em).map(|()| (path, Look::Silhouette))
        }
    }

    fn finish(&self, path: BezPath) -> RawOutline {
        let units_per_em = self.face.units_per_em;
        RawOutline { path: synthetic::apply(path, self.extras, units_per_em), units_per_em }
    }

    pub fn outline(&self, glyph: u16) -> Result<RawOutline, Flaw> {
        Ok(self.finish(self.path(glyph)?.0))
    }

    pub fn measure(&self, glyph: u16) -> Option<Glyph> {
        let (path, look) = self.path(glyph).ok()?;
        Some(Glyph { ink: self.finish(path).ink(), look })
    }
}
