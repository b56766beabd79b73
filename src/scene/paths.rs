//! A label as paths, for plotting, engraving and extrusion.

use glam::{DAffine2, DVec2};
use kurbo::{Affine, BezPath, Shape as _};
use rustc_hash::FxHashMap;

use super::Placed;
use crate::Color;
use crate::glyph::Outline;

/// One glyph, one layer of a colour glyph, or one rule.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct InkPath {
    /// Closed contours of lines and quadratics that neither overlap nor cross, with the ink on their left.
    ///
    /// They are from the label's anchor, with y up, in the units of its size, and are already turned and slanted.
    pub path: BezPath,
    /// The colour that it is drawn in, outside any group.
    pub color: Color,
    /// Where its characters start in the text, in bytes; `None` for a rule.
    pub text_index: Option<usize>,
}

impl Placed {
    pub(super) fn paths(&self) -> Vec<InkPath> {
        let to_label = DAffine2::from_mat2(self.shape_on_surface(false)) * DAffine2::from_translation(-self.anchor());
        let affine = |map: DAffine2| Affine::new((to_label * map).to_cols_array());
        let (mut paths, mut outlines) = (Vec::new(), FxHashMap::default());
        for run in &self.layout.runs {
            for glyph in self.layout.glyphs(run) {
                let outline = outlines
                    .entry((run.source.id(), glyph.id))
                    .or_insert_with(|| Outline::of(&run.source, glyph.id).path());
                let path =
                    affine(DAffine2::from_mat2_translation(run.stretch.matrix(), run.origin_of(glyph))) * &*outline;
                paths.push(InkPath {
                    path,
                    color: self.color(run.tint, None),
                    text_index: Some(run.text_index(glyph)),
                });
            }
        }
        paths.extend(self.layout.rules().iter().map(|rule| {
            let [low, high] = [rule.bounds.min, rule.bounds.max].map(|DVec2 { x, y }| (x, y));
            let path = affine(DAffine2::IDENTITY) * kurbo::Rect::from_points(low, high).to_path(0.0);
            InkPath { path, color: self.color(rule.tint, None), text_index: None }
        }));
        paths
    }
}
