use std::ops::Deref;
use std::sync::Arc;

use super::Font;

/// One or more fonts in fallback order. The first sets the line's metrics. Clones are cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct Fonts(Arc<[Font]>);

impl Fonts {
    /// These fonts, and then `font` for the characters that they lack.
    #[must_use]
    pub fn or(&self, font: Font) -> Self {
        Self(self.iter().cloned().chain([font]).collect())
    }
}

/// The bundled font alone.
impl Default for Fonts {
    fn default() -> Self {
        Font::bundled().into()
    }
}

impl From<Font> for Fonts {
    fn from(font: Font) -> Self {
        Self(Arc::new([font]))
    }
}

impl Deref for Fonts {
    type Target = [Font];

    fn deref(&self) -> &[Font] {
        &self.0
    }
}
