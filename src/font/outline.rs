//! Reads a glyph's outline, hiding what each parser gets wrong.

use harfrust::font::glyph::outline::{OutlineGlyph, OutlineSource};
use kurbo::{Affine, BezPath};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, OutlinePen, pen::PathStyle};
use skrifa::raw::TableProvider;
use skrifa::raw::ps::cff::{CffFontRef, Subfont};
use skrifa::raw::tables::glyf::{Anchor, CompositeGlyphFlags, Glyf, Glyph};
use skrifa::raw::tables::loca::Loca;
use skrifa::{FontRef, GlyphId, MetadataProvider};

use super::limits::{Flaw, MAX_COMPONENT_DEPTH, MAX_COMPONENTS, MAX_POINTS};

/// The outline in font units, which is empty for a blank glyph. `instance` is of the same face.
pub(super) fn read(data: &[u8], index: u32, instance: &harfrust::Font, glyph: u16) -> Result<BezPath, Flaw> {
    let (outlines, location) = (instance.outline_glyphs(), LocationRef::new(instance.normalized_coords()));
    if outlines.source() != Some(OutlineSource::Glyf)
        && let OutlineGlyph::Cff(found) = outlines.get(glyph.into()).ok_or(Flaw::Unreadable)?
    {
        return from_charstring(found.cff_font(), found.subfont(), location, glyph).ok_or(Flaw::Unreadable);
    }
    let font = FontRef::from_index(data, index).map_err(|_| Flaw::Unreadable)?;
    if let (Ok(glyf), Ok(loca)) = (font.glyf(), font.loca(None))
        && is_plain(&glyf, &loca, glyph)?
        && location.is_default()
        && let Some(path) = with_ttf_parser(data, index, glyph)
    {
        return Ok(path);
    }
    with_skrifa(&font, location, glyph).ok_or(Flaw::Unreadable)
}

/// Drawing a CFF glyph in the usual way cuts its points to whole font units, so its charstring is run directly.
fn from_charstring(font: &CffFontRef, subfont: &Subfont, location: LocationRef, glyph: u16) -> Option<BezPath> {
    let mut pen = Pen::default();
    font.evaluate_charstring(subfont, glyph.into(), location.coords(), &mut pen).ok()?;
    let transform = font.transform(subfont, None);
    let matrix = transform.matrix;
    let matrix =
        Affine::new([matrix.xx, matrix.yx, matrix.xy, matrix.yy, matrix.dx, matrix.dy].map(|entry| entry.to_f64()));
    // The scale is to 64ths of a font unit.
    Some(Affine::scale(transform.scale.map_or(1.0, |scale| scale.to_f64() / 64.0)) * matrix * pen.0)
}

/// Whether every component is placed by a simple offset, which is all that ttf-parser reads rightly.
fn is_plain(glyf: &Glyf, loca: &Loca, glyph: u16) -> Result<bool, Flaw> {
    let (mut pending, mut seen, mut points, mut plain) = (vec![(GlyphId::from(glyph), 0)], 0, 0, true);
    while let Some((next, depth)) = pending.pop() {
        match loca.get_glyf(next, glyf).map_err(|_| Flaw::Unreadable)? {
            Some(Glyph::Simple(simple)) => points += simple.num_points(),
            Some(Glyph::Composite(composite)) => {
                for component in composite.components() {
                    seen += 1;
                    if seen > MAX_COMPONENTS || depth == MAX_COMPONENT_DEPTH {
                        return Err(Flaw::Components);
                    }
                    plain &= matches!(component.anchor, Anchor::Offset { .. })
                        && !component.flags.contains(CompositeGlyphFlags::SCALED_COMPONENT_OFFSET);
                    pending.push((component.glyph, depth + 1));
                }
            }
            None => {}
        }
    }
    if points > MAX_POINTS { Err(Flaw::Points) } else { Ok(plain) }
}

fn with_ttf_parser(data: &[u8], index: u32, glyph: u16) -> Option<BezPath> {
    let face = ttf_parser::Face::parse(data, index).ok()?;
    let (glyf, glyph) = (face.tables().glyf?, ttf_parser::GlyphId(glyph));
    let mut pen = Pen::default();
    glyf.outline(glyph, &mut pen)?;
    // TrueType puts the left of the stored box at the side bearing.
    let shift = f64::from(face.glyph_hor_side_bearing(glyph)?) - f64::from(glyf.bbox(glyph)?.x_min);
    Some(Affine::translate((shift, 0.0)) * pen.0)
}

fn with_skrifa(font: &FontRef, location: LocationRef, glyph: u16) -> Option<BezPath> {
    let settings = DrawSettings::unhinted(Size::unscaled(), location).with_path_style(PathStyle::HarfBuzz);
    let mut pen = Pen::default();
    font.outline_glyphs().get(glyph.into())?.draw(settings, &mut pen).ok()?;
    Some(pen.0)
}

struct Pen(BezPath);

impl Default for Pen {
    fn default() -> Self {
        Self(BezPath::with_capacity(64))
    }
}

/// The two parsers' traits have the same methods.
macro_rules! pen_for {
    ($parser:path) => {
        impl $parser for Pen {
            fn move_to(&mut self, x: f32, y: f32) {
                self.0.move_to((x, y));
            }
            fn line_to(&mut self, x: f32, y: f32) {
                self.0.line_to((x, y));
            }
            fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
                self.0.quad_to((x1, y1), (x, y));
            }
            fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
                self.0.curve_to((x1, y1), (x2, y2), (x, y));
            }
            fn close(&mut self) {
                // A contour of one off-curve point is closed without having been begun.
                if !self.0.elements().is_empty() {
                    self.0.close_path();
                }
            }
        }
    };
}

pen_for!(ttf_parser::OutlineBuilder);
pen_for!(OutlinePen);
