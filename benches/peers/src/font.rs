//! A font file, in the form that each library takes.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use cosmic_text::{Attrs, AttrsOwned, CacheKeyFlags, Family, FontSystem, fontdb};
use skrifa::string::StringId;
use skrifa::{FontRef, MetadataProvider};

/// Each conversion makes a new font, so that nothing cached in one survives into the next measurement.
#[derive(Clone)]
pub struct FontFile {
    pub name: String,
    bytes: Arc<Vec<u8>>,
}

impl AsRef<[u8]> for FontFile {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl FontFile {
    pub fn open(path: &Path) -> Result<Self> {
        let failure = || format!("cannot read the font {}", path.display());
        let bytes = std::fs::read(path).with_context(failure)?;
        let names = FontRef::from_index(&bytes, 0).with_context(failure)?.localized_strings(StringId::FULL_NAME);
        let name = names.english_or_first().map_or_else(|| path.display().to_string(), |name| name.to_string());
        Ok(Self { name, bytes: Arc::new(bytes) })
    }

    pub fn skrifa(&self) -> FontRef<'_> {
        FontRef::from_index(&self.bytes, 0).expect("`open` has parsed it")
    }

    /// Libraries differ in what they do about a missing character, so none may be missing.
    pub fn check_covers(&self, text: &str) -> Result<()> {
        let charmap = self.skrifa().charmap();
        let missing = text.chars().find(|&character| character != '\n' && charmap.map(character).is_none());
        missing.map_or(Ok(()), |character| Err(anyhow!("{} has no glyph for {character:?}", self.name)))
    }

    /// Ideographs from all over the main block, as its first ones are the simplest.
    pub fn ideographs(&self, count: usize) -> Result<Vec<char>> {
        let charmap = self.skrifa().charmap();
        let all: Vec<char> = ('\u{4e00}'..='\u{9fa5}').filter(|&ideograph| charmap.map(ideograph).is_some()).collect();
        ensure!(all.len() >= count, "{} has {} ideographs, and {count} are needed", self.name, all.len());
        Ok((0..count).map(|i| all[i * all.len() / count]).collect())
    }

    pub fn quadink(&self) -> Result<quadink::Font> {
        Ok(quadink::Font::from_bytes(self.clone())?)
    }

    pub fn peniko(&self) -> vello::peniko::FontData {
        vello::peniko::FontData::new(vello::peniko::Blob::new(self.bytes.clone()), 0)
    }

    /// A system that holds only the first face, and the attributes that choose it, unhinted.
    pub fn cosmic(&self) -> Result<(FontSystem, AttrsOwned)> {
        let mut database = fontdb::Database::new();
        let faces = database.load_font_source(fontdb::Source::Binary(self.bytes.clone()));
        faces.iter().skip(1).for_each(|&other| database.remove_face(other));
        let face = database.faces().next().with_context(|| format!("cosmic-text cannot read {}", self.name))?;
        let attrs = Attrs::new().family(Family::Name(&face.families[0].0));
        let attrs = attrs.weight(face.weight).style(face.style).stretch(face.stretch);
        let attrs = AttrsOwned::new(&attrs.cache_key_flags(CacheKeyFlags::DISABLE_HINTING));
        Ok((FontSystem::new_with_locale_and_db("en".into(), database), attrs))
    }
}
