//! A label as paths, for plotting, engraving and extrusion.

use glam::{DAffine2, DVec2};
use kurbo::{Affine, BezPath, Shape as _};
use rustc_hash::FxHashMap;

use super::Placed;
use crate::glyph::Outline;
use crate::{Bounds, Color, Width};

/// One glyph, one layer of a colour glyph, or a rule, mask or frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct InkPath {
    /// Lines and quadratics. With no `pen`, they are closed contours that neither overlap nor cross, with ink on their left.
    ///
    /// They are from the label's anchor, with y up, in the units of its size, and are already turned and slanted.
    pub path: BezPath,
    /// The colour that it is drawn in, outside any group.
    pub color: Color,
    /// For centre lines, the width of the round pen that follows them: never in ems.
    pub pen: Option<Width>,
    /// Where a glyph's characters start in the text, in bytes.
    pub text_index: Option<usize>,
}

impl Placed {
    pub(super) fn paths(&self) -> Vec<InkPath> {
        let to_label = DAffine2::from_mat2(self.shape_on_surface(false)) * DAffine2::from_translation(-self.anchor());
        let affine = |map: DAffine2| Affine::new((to_label * map).to_cols_array());
        let rectangle = |Bounds { min, max }: Bounds, color: Color, pen: Option<Width>| {
            let path = affine(DAffine2::IDENTITY) * kurbo::Rect::new(min.x, min.y, max.x, max.y).to_path(0.0);
            InkPath { path, color, pen, text_index: None }
        };
        let in_units = |width: Width| match width {
            Width::Ems(ems) => Width::Units(ems * self.em().y),
            width => width,
        };
        let (label, mut outlines) = (&self.style.label, FxHashMap::default());
        let mut paths = Vec::from_iter(label.mask.map(|color| rectangle(self.padded_box(), color, None)));
        paths.extend(label.frame.map(|frame| {
            let middle = self.padded_box().grown(DVec2::splat(0.5 * self.in_ems(frame.width, 0.0)));
            rectangle(middle, frame.color, Some(in_units(frame.width)))
        }));
        for run in &self.layout.runs {
            let pen =
                label.pen.filter(|pen| matches!(pen, Width::Pixels(_))).unwrap_or(Width::Ems(self.pen_width(run, 0.0)));
            for glyph in self.layout.glyphs(run) {
                let lines = run.source.center_lines(glyph.id);
                let outline = || Outline::of(&run.source, glyph.id).path();
                let path = lines.unwrap_or_else(|| outlines.entry((run.source.id(), glyph.id)).or_insert_with(outline));
                paths.push(InkPath {
                    path: affine(DAffine2::from_mat2_translation(run.stretch.matrix(), run.origin_of(glyph))) * path,
                    color: self.color(run.tint, None),
                    pen: lines.map(|_| in_units(pen)),
                    text_index: Some(run.text_index(glyph)),
                });
            }
        }
        paths.extend(self.layout.rules().iter().map(|rule| {
            let (bounds, color) = (self.rule_box(rule, 0.0), self.color(rule.tint, None));
            // A rule drawn with a pen in pixels has no thickness of its own.
            rectangle(bounds, color, label.pen.filter(|_| bounds.size().min_element() < 1e-9))
        }));
        paths
    }
}
