//! Fonts installed on the system.

use std::sync::Arc;

use fontique::{Collection, CollectionOptions};
use harfrust::font::Blob;

use super::Font;
use crate::{Error, Result};

impl Font {
    /// The regular face of an installed family, named in any letter case.
    pub fn installed(family: &str) -> Result<Self> {
        let load = || {
            let mut collection = Collection::new(CollectionOptions { shared: false, system_fonts: true });
            let found = collection.family_by_name(family).ok_or("no such family is installed")?;
            let face = found.default_font().ok_or("the family has no face")?;
            let bytes = face.load(None).ok_or("its file cannot be read")?;
            Self::parse(Blob::Shared(Arc::new(bytes)), face.index())
        };
        load().map_err(|reason| Error::Font { name: family.into(), reason })
    }
}
