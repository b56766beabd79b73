//! Where outlines come from: a font, or a caller's own path.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{DAffine2, DMat2, DVec2};
use kurbo::{Affine, BezPath, Rect, Shape as _};

use super::Font;
use super::limits::{self, Flaw};
use crate::{Bounds, Error, Result};

pub(super) fn next_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// An outline as its author drew it: contours may be open, overlap, cross themselves and wind either way.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RawOutline {
    pub path: BezPath,
    pub units_per_em: f64,
}

/// How much ink a glyph has, and where, in ems.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ink {
    pub bounds: Bounds,
    /// Where contours overlap, the overlap counts twice.
    pub area: f64,
}

impl RawOutline {
    pub fn ink(&self) -> Ink {
        let drawn = self.path.segments().map(|segment| segment.bounding_box()).filter(|b| b.size().max_side() > 0.0);
        let corners = drawn.flat_map(|b| [DVec2::new(b.x0, b.y0), DVec2::new(b.x1, b.y1)]);
        let bounds = Bounds::around(corners.map(|corner| corner / self.units_per_em));
        Ink { bounds, area: self.path.area().abs() / self.units_per_em.powi(2) }
    }
}

/// A filled path that is drawn as a glyph is: a symbol, an arrowhead, a rule. Clones are cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape(Arc<Drawn>);

#[derive(Debug, PartialEq)]
struct Drawn {
    id: u64,
    outline: RawOutline,
    ink: Ink,
}

impl Shape {
    /// A shape from SVG path data, in ems with y up, filled by the non-zero rule.
    pub fn from_svg(path_data: &str) -> Result<Self> {
        let refuse = |flaw: Flaw| Error::Invalid(format!("the shape {flaw}"));
        // The parser would turn a huge arc into billions of curves.
        if has_huge_number(path_data) {
            return Err(refuse(Flaw::Extent));
        }
        let path = BezPath::from_svg(path_data).map_err(|error| Error::Invalid(format!("path data: {error}")))?;
        limits::check(&path, 1.0).map_err(refuse)?;
        Ok(Self::new(RawOutline { path, units_per_em: 1.0 }))
    }

    /// One glyph of a font by its number, with no shaping.
    pub fn from_glyph(font: &Font, glyph: u16) -> Result<Self> {
        font.outline(glyph).map(Self::new).map_err(|flaw| font.refusal(format!("glyph {glyph} {flaw}")))
    }

    pub(crate) fn stretched(source: &Source, glyph: u16, by: DMat2) -> Self {
        let raw = source.outline(glyph).unwrap_or(RawOutline { path: BezPath::new(), units_per_em: 1.0 });
        Self::new(RawOutline { path: Affine::new(DAffine2::from_mat2(by).to_cols_array()) * raw.path, ..raw })
    }

    pub(crate) fn rectangle(size: DVec2) -> Self {
        Self::new(RawOutline { path: Rect::new(0.0, 0.0, size.x, size.y).to_path(0.0), units_per_em: 1.0 })
    }

    fn new(outline: RawOutline) -> Self {
        Self(Arc::new(Drawn { id: next_id(), ink: outline.ink(), outline }))
    }
}

/// Whether a number in path data has over nine digits before its point, or an exponent over two.
fn has_huge_number(data: &str) -> bool {
    let is_long = |(at, _): (usize, &str)| data[at..].bytes().take_while(u8::is_ascii_digit).nth(9).is_some();
    let after = |sign: fn(char) -> bool| data.match_indices(sign).map(|(at, text)| (at + text.len(), text));
    let exponent =
        |at: usize| data[at..].trim_start_matches('+').split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
    after(|c| !c.is_ascii_digit() && c != '.').any(is_long)
        || after(|c| "eE".contains(c)).any(|(at, _)| exponent(at).is_some_and(|power: f64| power > 2.0))
}

/// A numbered set of outlines. A shape is a set of one.
#[derive(Clone, Debug)]
pub(crate) enum Source {
    Font(Font),
    Shape(Shape),
}

impl Source {
    /// Tells this source from every other in the process.
    pub fn id(&self) -> u64 {
        match self {
            Self::Font(font) => font.id(),
            Self::Shape(shape) => shape.0.id,
        }
    }

    pub fn outline(&self, glyph: u16) -> Option<RawOutline> {
        match self {
            Self::Font(font) => font.outline(glyph).ok(),
            Self::Shape(shape) => Some(shape.0.outline.clone()),
        }
    }

    pub fn is_stroked(&self) -> bool {
        matches!(self, Self::Font(font) if font.is_stroke_font())
    }

    /// The lines and quadratics of a stroke font's glyph, in ems.
    pub fn center_lines(&self, glyph: u16) -> Option<&BezPath> {
        let Self::Font(font) = self else { return None };
        Some(&font.strokes()?.drawn(glyph)?.path)
    }

    pub fn ink(&self, glyph: u16) -> Ink {
        match self {
            Self::Font(font) => {
                font.measured(glyph).map_or(Ink { bounds: Bounds::EMPTY, area: 0.0 }, |glyph| glyph.ink)
            }
            Self::Shape(shape) => shape.0.ink,
        }
    }
}
