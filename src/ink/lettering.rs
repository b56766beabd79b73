//! Text laid out for the ink path, and the places that it can drip from.

use std::sync::Arc;

use glam::{DAffine2, DVec2};
use rustc_hash::FxHashMap;

use super::Style;
use crate::font::Source;
use crate::glyph::Outline;
use crate::scene::Placed;
use crate::{Bounds, Color, Fonts, Label, Result};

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
    /// Lays out a label's text or shape. Its fonts, size, anchor, rotation, slant, wrapping, alignment and colours count,
    /// and the x and y of its position are on the surface.
    pub fn new(label: Label, fonts: &Fonts) -> Result<Self> {
        let placed = Placed::new(label, fonts, None)?;
        let mut low_points = FxHashMap::<(u32, u16), Arc<[DVec2]>>::default();
        let mut letters = Vec::new();
        for run in &placed.layout.runs {
            letters.extend(placed.layout.glyphs(run).iter().map(|glyph| {
                let points = low_points
                    .entry((run.source.id(), glyph.id))
                    .or_insert_with(|| find_low_points(&run.source, glyph.id));
                let (origin, color) = (run.origin + glyph.position.as_dvec2(), placed.color(run.color, None));
                (
                    run.text_index(glyph),
                    Letter { source: run.source.clone(), glyph: glyph.id, origin, color, low_points: points.clone() },
                )
            }));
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
    let outline = source.outline(glyph).map_or_else(Outline::blank, |raw| Outline::new(&raw));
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
