//! Text laid out for the ink path, and the places that it can drip from.

use std::sync::Arc;

use glam::{DAffine2, DVec2};
use rustc_hash::FxHashMap;

use super::Style;
use crate::font::Source;
use crate::glyph::Outline;
use crate::layout::{Stretch, Tint};
use crate::scene::Placed;
use crate::{Bounds, Color, Fonts, Label, Result, Shape};

/// Text on a surface. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Lettering(pub(crate) Arc<Written>);

#[derive(Debug)]
pub(crate) struct Written {
    /// From the layout's ems to the surface.
    pub surface_from_ems: DAffine2,
    /// In reading order.
    pub letters: Vec<Letter>,
    bounds: Bounds,
}

#[derive(Debug)]
pub(crate) struct Letter {
    pub source: Source,
    pub glyph: u16,
    pub origin: DVec2,
    pub color: Color,
    /// The points of its outline where ink gathers, from its origin.
    low_points: Arc<[DVec2]>,
}

/// A run of ink, in ems.
pub(crate) struct Drip {
    pub top: DVec2,
    pub length: f32,
    pub width: f32,
}

impl Lettering {
    /// Lays out a label's text or shape. Its layout, anchor, rotation, slant, colours and rules count,
    /// and the x and y of its position are on the surface.
    pub fn new(label: Label, fonts: &Fonts) -> Result<Self> {
        let placed = Placed::new(label, fonts, None)?;
        let mut known = FxHashMap::default();
        let mut letters = Vec::new();
        // The ink's effects are measured in the label's ems, so a glyph of another size becomes a shape of its own.
        let mut add = |index: usize, key, origin: DVec2, tint: Tint, source: &dyn Fn() -> (Source, u16)| {
            let (source, glyph, low_points) = known
                .entry(key)
                .or_insert_with(|| {
                    let (source, glyph) = source();
                    (source.clone(), glyph, find_low_points(&source, glyph))
                })
                .clone();
            letters.push((index, Letter { source, glyph, origin, color: placed.color(tint, None), low_points }));
        };
        for run in &placed.layout.runs {
            let (stretch, matrix) = (run.stretch, run.stretch.matrix().to_cols_array());
            for glyph in placed.layout.glyphs(run) {
                let source = || match stretch {
                    Stretch::NONE => (run.source.clone(), glyph.id),
                    _ => (Source::Shape(Shape::stretched(&run.source, glyph.id, stretch.matrix())), 0),
                };
                add(
                    run.text_index(glyph),
                    (Some((run.source.id(), glyph.id)), matrix.map(f64::to_bits)),
                    run.origin_of(glyph),
                    run.tint,
                    &source,
                );
            }
        }
        for rule in placed.layout.rules() {
            let size = rule.bounds.size();
            let key = (None, [size.x, size.y, 0.0, 0.0].map(f64::to_bits));
            add(usize::MAX, key, rule.bounds.min, rule.tint, &|| (Source::Shape(Shape::rectangle(size)), 0));
        }
        letters.sort_by_key(|&(index, _)| index);
        let shape = placed.shape_on_surface(false);
        let surface_from_ems =
            DAffine2::from_mat2_translation(shape, placed.own.position.truncate() - shape * placed.anchor());
        let corners = Some(placed.layout.ink()).filter(|ink| !ink.is_empty()).into_iter().flat_map(Bounds::corners);
        let bounds = Bounds::around(corners.map(|corner| surface_from_ems.transform_point2(corner)));
        Ok(Self(Arc::new(Written {
            surface_from_ems,
            letters: letters.into_iter().map(|(_, letter)| letter).collect(),
            bounds,
        })))
    }

    /// The box of the letters on the surface, without what the ink adds.
    pub fn bounds(&self) -> Bounds {
        self.0.bounds
    }
}

impl Letter {
    /// `index` is the letter's place in the text, so that no two drip alike.
    pub fn drips(&self, index: usize, style: Style) -> impl Iterator<Item = Drip> + '_ {
        let mut random =
            fastrand::Rng::with_seed(u64::from(style.seed) << 32 ^ (index as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        self.low_points.iter().filter_map(move |&point| {
            let [chance, reach, width, delay] = [(); 4].map(|()| random.f32());
            // Each starts in its own time, and slows to a stop.
            let run = ((style.dripped - 0.4 * delay) / 0.6).clamp(0.0, 1.0);
            let length = style.drips * (0.1 + 0.9 * reach * reach) * run * (2.0 - run);
            (chance < 0.6 && length > 0.0).then_some(Drip {
                top: self.origin + point,
                length,
                width: 0.007 + 0.007 * width,
            })
        })
    }
}

/// The lowest points of the edges that have ink above them.
fn find_low_points(source: &Source, glyph: u16) -> Arc<[DVec2]> {
    const APART: f64 = 0.12;
    let outline = Outline::of(source, glyph);
    let curves: Vec<_> = outline.curves().collect();
    let mut points: Vec<DVec2> = Vec::new();
    for (curve, piece) in curves.iter().zip(&outline.pieces) {
        let next = curves[piece.next];
        let is_lowest = curve.from.y >= curve.to.y && next.to.y > curve.to.y && next.to.x > curve.from.x;
        let point = if curve.from.y == curve.to.y { curve.at(0.5) } else { curve.to };
        if is_lowest && points.len() < 8 && points.iter().all(|other| other.distance(point) > APART) {
            points.push(point);
        }
    }
    points.into()
}
