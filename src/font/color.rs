//! Colour glyphs: the layers that are drawn, and the pictures that are not.

use kurbo::{Affine, BezPath, Shape as _};
use skrifa::color::{Brush, ColorGlyphFormat, ColorPainter, CompositeMode, Transform};
use skrifa::instance::{LocationRef, NormalizedCoord};
use skrifa::raw::TableProvider;
use skrifa::raw::types::BoundingBox;
use skrifa::{FontRef, GlyphId, MetadataProvider};

use crate::Color;

/// The most layers in a glyph. The fullest emoji have a few hundred.
const MAX_LAYERS: usize = 1024;

/// A glyph, and its colour unless that is the text's.
pub(crate) type Layer = (u16, Option<Color>);

/// The layers of a COLR version 0 glyph, from the bottom up.
pub(super) fn layers(font: &FontRef, glyph: u16, palette: u16) -> Option<Box<[Layer]>> {
    let (table, palettes) = (font.colr().ok()?, font.color_palettes());
    let palette = palettes.get(palette);
    let layer = |index: usize| {
        let (glyph, entry) = table.v0_layer(index)?;
        let color = palette.as_ref().and_then(|palette| palette.colors().get(usize::from(entry)));
        Some((glyph.to_u16(), color.map(|c| Color { r: c.red, g: c.green, b: c.blue, a: c.alpha })))
    };
    table.v0_base_glyph(glyph.into()).filter(|all| (1..=MAX_LAYERS).contains(&all.len()))?.map(layer).collect()
}

/// Whether the glyph has a paint, a bitmap or an SVG document.
pub(super) fn is_picture(font: &FontRef, glyph: u16) -> bool {
    let glyph = GlyphId::from(glyph);
    let is_in_svg = |svg: skrifa::raw::tables::svg::Svg| {
        let covers = |record: &skrifa::raw::tables::svg::SVGDocumentRecord| {
            (record.start_glyph_id().to_u32()..=record.end_glyph_id().to_u32()).contains(&glyph.to_u32())
        };
        svg.svg_document_list().is_ok_and(|list| list.document_records().iter().any(covers))
    };
    font.color_glyphs().get(glyph).is_some()
        || font.bitmap_strikes().iter().any(|strike| strike.get(glyph).is_some())
        || font.svg().is_ok_and(is_in_svg)
}

/// All the outlines that a COLR version 1 glyph paints in, wound the same way. `None` if there are none.
pub(super) fn silhouette(
    font: &FontRef,
    glyph: u16,
    coordinates: &[NormalizedCoord],
    path_of: impl Fn(u16) -> Option<BezPath>,
) -> Option<BezPath> {
    let mut clips = Clips::default();
    let paint = font.color_glyphs().get_with_format(glyph.into(), ColorGlyphFormat::ColrV1)?;
    paint.paint(LocationRef::new(coordinates), &mut clips).ok()?;
    let mut whole = BezPath::new();
    for (glyph, transform) in clips.found {
        let path = transform * path_of(glyph.try_into().ok()?)?;
        whole.extend(if path.area() < 0.0 { path.reverse_subpaths() } else { path });
        if whole.elements().len() > super::limits::MAX_POINTS {
            break;
        }
    }
    (whole.is_finite() && whole.area() > 0.0).then_some(whole)
}

#[derive(Default)]
struct Clips {
    transforms: Vec<Affine>,
    found: Vec<(u32, Affine)>,
}

impl Clips {
    fn transform(&self) -> Affine {
        self.transforms.last().copied().unwrap_or_default()
    }
}

impl ColorPainter for Clips {
    fn push_transform(&mut self, t: Transform) {
        self.transforms.push(self.transform() * Affine::new([t.xx, t.yx, t.xy, t.yy, t.dx, t.dy].map(f64::from)));
    }

    fn pop_transform(&mut self) {
        self.transforms.pop();
    }

    fn push_clip_glyph(&mut self, glyph: GlyphId) {
        if self.found.len() < MAX_LAYERS {
            self.found.push((glyph.to_u32(), self.transform()));
        }
    }

    fn push_clip_box(&mut self, _: BoundingBox<f32>) {}
    fn pop_clip(&mut self) {}
    fn fill(&mut self, _: Brush<'_>) {}
    fn push_layer(&mut self, _: CompositeMode) {}
}
