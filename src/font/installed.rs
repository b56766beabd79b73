//! Fonts installed on the system. Nothing looks for them until one is needed.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use fontique::{
    Collection, CollectionOptions, FallbackKey, FamilyId, FontInfo, FontStyle, FontWeight, FontWidth, GenericFamily,
    SourceId, SourceKind,
};
use harfrust::font::Blob;
use icu_properties::PropertyNamesShort;
use icu_properties::props::Script;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{FaceStyle, Font, Wanted};
use crate::{Error, Result};

/// So many graphemes that no font has are remembered, since finding that out asks every font.
const MOST_LACKING: usize = 1 << 14;

/// A face that is installed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct InstalledFace {
    /// The name to give to [`Font::installed`].
    pub family: String,
    /// Its weight and slope, at the default values of any axes.
    pub style: FaceStyle,
    /// Its file, if it has one.
    pub path: Option<PathBuf>,
    /// Its number in that file.
    pub index: u32,
    /// The tags of its axes.
    pub axes: Vec<String>,
}

struct Library {
    collection: Collection,
    faces: FxHashMap<(SourceId, u32), Result<Font, String>>,
    styled: FxHashMap<(Option<FamilyId>, FaceStyle), Result<Font, String>>,
    /// Every family, with those that the system prefers first.
    order: Vec<FamilyId>,
    /// Graphemes that none of them has.
    lacking: FxHashSet<(String, FaceStyle)>,
}

fn library() -> MutexGuard<'static, Library> {
    static LIBRARY: LazyLock<Mutex<Library>> = LazyLock::new(|| {
        // The system's fonts are loaded on first need, which a fallback to the bundled font is not.
        let collection = Collection::new(CollectionOptions { shared: false, system_fonts: false });
        Mutex::new(Library {
            collection,
            faces: FxHashMap::default(),
            styled: FxHashMap::default(),
            order: Vec::new(),
            lacking: FxHashSet::default(),
        })
    });
    LIBRARY.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Library {
    fn system(&mut self) -> &mut Collection {
        if self.order.is_empty() {
            let collection = &mut self.collection;
            collection.load_system_fonts();
            let mut names: Vec<String> = collection.family_names().map(str::to_owned).collect();
            names.sort_unstable();
            self.order.extend(collection.generic_families(GenericFamily::SansSerif));
            self.order.extend(names.iter().filter_map(|name| collection.family_id(name)));
            let mut seen = FxHashSet::default();
            self.order.retain(|&family| seen.insert(family));
        }
        &mut self.collection
    }

    fn family(&mut self, name: &str) -> Option<FamilyId> {
        let collection = self.system();
        let generic = GenericFamily::parse(&name.to_lowercase());
        collection.family_id(name).or_else(|| collection.generic_families(generic?).next())
    }

    /// The nearest face of a family, or of the bundled font for `None`.
    fn font(&mut self, family: Option<FamilyId>, style: FaceStyle) -> &Result<Font, String> {
        let Self { collection, faces, styled, .. } = self;
        styled.entry((family, style)).or_insert_with(|| {
            let Some(family) = family else { return Ok(Font::bundled().styled(style)) };
            let family = collection.family(family).ok_or("the family has no face that can be read")?;
            let slope = if style.italic { FontStyle::Italic } else { FontStyle::Normal };
            let face = family.match_font(FontWidth::NORMAL, slope, FontWeight::new(style.weight.into()), true);
            let face = face.ok_or("the family has no face")?;
            let load =
                || Font::parse(Blob::Shared(Arc::new(face.load(None).ok_or("its file cannot be read")?)), face.index());
            faces.entry((face.source().id(), face.index())).or_insert_with(load).clone().map(|font| font.styled(style))
        })
    }
}

impl Font {
    /// A face of an installed family, named in any letter case: `DejaVu Sans`, `dejavu sans bold oblique` or `monospace`.
    pub fn installed(name: &str) -> Result<Self> {
        Self::installed_with(name, |style| style)
    }

    /// The face of an installed family that is nearest to `style`, [made nearer](Self::styled) if it can be.
    pub fn installed_as(family: &str, style: FaceStyle) -> Result<Self> {
        Self::installed_with(family, |_| style)
    }

    fn installed_with(name: &str, choose: impl FnOnce(FaceStyle) -> FaceStyle) -> Result<Self> {
        let (mut library, mut rest, mut style) = (library(), name.trim(), FaceStyle::REGULAR);
        let refuse = |reason: &str| Error::Font { name: name.into(), reason: reason.into() };
        loop {
            if let Some(family) = library.family(rest) {
                return library.font(Some(family), choose(style)).as_ref().cloned().map_err(|reason| refuse(reason));
            }
            let unknown = || refuse("no such family is installed");
            let (before, word) = rest.rsplit_once([' ', '-', ':']).ok_or_else(unknown)?;
            if ["italic", "oblique"].iter().any(|slope| word.eq_ignore_ascii_case(slope)) {
                style.italic = true;
            } else {
                style.weight = FaceStyle::weight_named(word).ok_or_else(unknown)?;
            }
            rest = before.trim_end();
        }
    }

    /// Every installed face, by family.
    pub fn list_installed() -> Vec<InstalledFace> {
        let mut library = library();
        library.system();
        let Library { collection, order, .. } = &mut *library;
        let mut faces = Vec::new();
        for family in order.iter().filter_map(|&id| collection.family(id)) {
            faces.extend(family.fonts().iter().map(|face| describe(family.name(), face)));
        }
        faces.sort_by_cached_key(|face| {
            (face.family.to_lowercase(), face.style.italic, face.style.weight, face.path.clone())
        });
        faces.dedup();
        faces
    }
}

fn describe(family: &str, face: &FontInfo) -> InstalledFace {
    InstalledFace {
        family: family.into(),
        style: FaceStyle { weight: face.weight().value() as u16, italic: face.style() != FontStyle::Normal },
        path: if let SourceKind::Path(path) = face.source().kind() { Some(path.to_path_buf()) } else { None },
        index: face.index(),
        axes: face.axes().iter().map(|axis| axis.tag.to_string()).collect(),
    }
}

/// The first font that suits: the bundled one, the system's choice for the script and language, and then any other.
pub(super) fn fallback(wanted: Wanted, style: FaceStyle, suits: impl Fn(&Font) -> bool) -> Option<Font> {
    let mut library = library();
    let try_family =
        |library: &mut Library, family| library.font(family, style).as_ref().ok().filter(|font| suits(font)).cloned();
    if let Some(font) = try_family(&mut library, None) {
        return Some(font);
    }
    let grapheme = (wanted.text.to_owned(), style);
    if library.lacking.contains(&grapheme) {
        return None;
    }
    let script = PropertyNamesShort::<Script>::new().get(wanted.script).and_then(|name| name.parse().ok());
    let language = wanted.language.and_then(|language| fontique::Language::parse(language.as_str()).ok());
    let key = FallbackKey::new(script.unwrap_or(fontique::Script::COMMON), language.as_ref());
    let key = if key.is_tracked() { key } else { FallbackKey::new(key.script(), None) };
    let preferred: Vec<FamilyId> = library.system().fallback_families(key).collect();
    let order = library.order.clone();
    let found = preferred.into_iter().chain(order).find_map(|family| try_family(&mut library, Some(family)));
    if library.lacking.len() == MOST_LACKING {
        library.lacking.clear();
    }
    library.lacking.extend(Some(grapheme).filter(|(text, _)| found.is_none() && text.len() < 64));
    found
}
