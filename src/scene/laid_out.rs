//! A label that is laid out and in no scene, and what can be measured of one.

use super::{InkPath, Label, Placed, Summary};
use crate::{Bounds, Fonts, Result};

/// A label's extent from its anchor, before it is turned or slanted, in the units of its size.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measures<'a> {
    /// The box of the glyphs' ink; empty if there is none.
    pub ink: Bounds,
    /// The wrapping width or else the longest line, from the first line's ascender to the last one's descender.
    pub block: Bounds,
    /// The box of all that is drawn, with the halo, mask and frame. Widths in pixels count only on a label in pixels.
    pub outer: Bounds,
    /// How many lines there are.
    pub lines: usize,
    /// The characters that no font could draw. Each is drawn as the font's sign for a missing glyph.
    pub missing: &'a [char],
    /// The characters that a font has as bitmaps or gradients, and that were drawn as plain outlines.
    pub uncolored: &'a [char],
    /// Whether the limit on lines left some text out.
    pub is_cut_short: bool,
}

/// A label that has been laid out away from any scene, as on a worker thread. See [`Scene::extend`](super::Scene::extend).
#[derive(Clone, Debug)]
pub struct LaidOut(pub(super) Placed, pub(super) Summary);

impl LaidOut {
    /// Lays out `label` for a scene whose fonts are `fonts`.
    pub fn new(label: Label, fonts: &Fonts) -> Result<Self> {
        let placed = Placed::new(label, fonts, None)?;
        let summary = Summary::of(&placed);
        Ok(Self(placed, summary))
    }

    /// How much room the label takes.
    pub fn measure(&self) -> Measures<'_> {
        self.0.measure()
    }

    /// The label's outlines, in the order in which they are drawn.
    pub fn paths(&self) -> Vec<InkPath> {
        self.0.paths()
    }
}
