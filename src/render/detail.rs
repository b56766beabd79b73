//! Chooses how to draw glyphs from the size and shape of a pixel on them.

use std::ops::Range;

use glam::{DVec2, UVec2};

use crate::Technique;
use crate::glyph::Form;
use crate::scene::{Footprint, Footprints};

/// The area table is fastest up to this many pixels an em, and the mesh from this many.
const TABLE_UP_TO: f64 = 25.6;
const MESH_FROM: f64 = 420.0;
/// Upright text is fastest as patches of cells between these sizes. Turned, their joints could crack.
const PATCHES: Range<f64> = 160.0..2000.0;
/// Texels that a table needs along the side of a box.
const TEXELS_PER_BOX: f64 = 5.0;
const FINEST_CELLS: f64 = 512.0;
const FINEST_DRAFT: u16 = 32;
const FINEST_UNDRAFTED_TABLE: u16 = 32;
const COARSEST_TABLE: f64 = 8.0;
const FINEST_TABLE: f64 = 1024.0;
/// How much a box's neglect of slant may add to the spread across a sliver, as a share of the true spread.
const SLANT_TOLERANCE: f64 = 0.25;
/// Within about three degrees of 45.
const DIAGONAL: f64 = 0.075;
const MAX_BOXES: u32 = 16;
/// Text on which a pixel spans more ems than this leaves no trace.
const MAX_FOOTPRINT: f64 = 1.0e4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Detail {
    /// The form to draw from, or `None` if the forced technique would be wrong at this size.
    pub wanted: Option<Form>,
    /// The cells that are right at this size, for a glyph that cannot have the wanted form.
    pub cells: Form,
    /// Whether cells are drawn as their patches, and not as one quad.
    pub is_patched: bool,
    /// Into how many boxes a pixel is split, across and down.
    pub boxes: UVec2,
    /// How far those boxes reach from the pixel's centre, in ems.
    pub margin: DVec2,
    /// The greatest magnification, in pixels an em.
    pub scale: f64,
    /// The narrowest box over the widest, along the same axis; one without perspective.
    pub evenness: f64,
}

impl Detail {
    /// `None` for text that is too small to see.
    pub fn choose(footprints: &Footprints, technique: Technique) -> Option<Self> {
        let corners = &footprints.greatest;
        let is_uniform = corners[0] == corners[2];
        let corners = &corners[..if is_uniform { 1 } else { 4 }];
        let boxes = corners.iter().map(split).max_by_key(|boxes| boxes.element_product())?;
        let share = boxes.as_dvec2().recip();

        let (mut least, mut greatest, mut margin, mut reach) = (DVec2::INFINITY, DVec2::ZERO, DVec2::ZERO, 0.0_f64);
        for &Footprint { dx, dy } in corners {
            let sides = ((dx * share.x).powf(2.0) + (dy * share.y).powf(2.0)).map(f64::sqrt);
            least = least.min(sides * footprints.depth_ratio);
            greatest = greatest.max(sides);
            margin = margin.max(0.5 * (sides + dx.abs() * (1.0 - share.x) + dy.abs() * (1.0 - share.y)));
            reach = reach.max(0.5 * (dx + dy).length_squared().max((dx - dy).length_squared()).sqrt());
        }
        if !(greatest.min_element() > 0.0 && margin.max_element() < MAX_FOOTPRINT) {
            return None;
        }

        let (scale, least_scale) = (1.0 / least.min_element(), 1.0 / greatest.max_element());
        let cells_per_em = level_at_most(least_scale.min(FINEST_CELLS));
        let cells = Form::Cells { per_em: cells_per_em };
        let mesh = (reach <= Form::MESH_REACH && cells_per_em >= Form::MESH_CELLS).then_some(Form::Mesh);
        let is_upright = is_uniform && corners[0].dx.element_product() == 0.0 && corners[0].dy.element_product() == 0.0;
        let is_patched = is_upright && PATCHES.contains(&least_scale);
        let wanted = match technique {
            Technique::Auto if scale <= TABLE_UP_TO => table(scale),
            Technique::Auto if !is_patched && reach * MESH_FROM <= 0.5_f64.sqrt() => mesh,
            Technique::Auto | Technique::Cells => Some(cells),
            Technique::Mesh => mesh,
            Technique::Table => table(scale),
        };
        Some(Self { wanted, cells, is_patched, boxes, margin, scale, evenness: (least / greatest).min_element() })
    }
}

/// Zero, then 1, 2, 3, 4, 6, 8, 12 and so on. With two to an octave, zooming builds few and none is far from the best.
fn levels() -> impl DoubleEndedIterator<Item = u16> {
    (0..3).chain((0..10).flat_map(|octave| [3 << octave, 4 << octave]))
}

fn level_at_most(limit: f64) -> u16 {
    levels().take_while(|&level| f64::from(level) <= limit).last().unwrap_or(0)
}

/// The coarsest table that is fine enough.
fn table(scale: f64) -> Option<Form> {
    let needed = (scale * TEXELS_PER_BOX).max(COARSEST_TABLE);
    levels()
        .find(|&level| f64::from(level) >= needed)
        .filter(|_| needed <= FINEST_TABLE)
        .map(|per_em| Form::Table { per_em })
}

/// The distance field for a halo of `width` ems, on text of `scale` pixels an em.
pub(super) fn distance_field(width: f64, scale: f64) -> Form {
    // Interpolating across a texel of h pixels misplaces an arc of radius r by h² / 8r, which this keeps to 0.05.
    let texel = (0.4 * width * scale).sqrt().max(0.5);
    let per_em = ((scale / texel).clamp(16.0, 256.0) as u16).next_power_of_two();
    let reach = ((64.0 * (width + 1.0 / scale)).ceil().min(32.0) as u8).next_power_of_two();
    Form::Distance { per_em, reach }
}

fn level_of(cells: Form) -> u16 {
    let Form::Cells { per_em } = cells else { unreachable!("a detail's `cells` are cells") };
    per_em
}

/// These cells, and the other cells and drafts that are right wherever they are, best first.
pub(super) fn coarser_cells(cells: Form) -> impl Iterator<Item = Form> {
    let levels = levels().rev().filter(move |&per_em| per_em <= level_of(cells));
    levels.flat_map(|per_em| [Form::Cells { per_em }, Form::Draft { per_em }])
}

/// A small table is about as quick to build as a draft, which at that size would visit most of the glyph for each pixel.
pub(super) fn is_worth_drafting(form: Form) -> bool {
    !matches!(form, Form::Table { per_em: ..=FINEST_UNDRAFTED_TABLE })
}

pub(super) fn draft(cells: Form) -> Form {
    Form::Draft { per_em: level_of(cells).min(FINEST_DRAFT) }
}

/// The forms that can stand in for any other while it is built: right or only blurred, best first.
pub(super) fn stand_ins(cells: Form) -> impl Iterator<Item = Form> {
    coarser_cells(cells).chain(levels().rev().map(|per_em| Form::Table { per_em }))
}

/// The fewest parts of a pixel that are each close to an upright box on the glyph.
///
/// A box matches a parallelogram's spread along each axis but not their covariance, which turns up as blur across it.
fn split(&Footprint { dx, dy }: &Footprint) -> UVec2 {
    let (spread, area) = (dx.length_squared() + dy.length_squared(), dx.perp_dot(dy));
    let spread_across = 2.0 * area * area / (spread + (spread * spread - 4.0 * area * area).max(0.0).sqrt());
    // Near 45°, whole boxes would beat against the pixel grid along every stem, and thin ones would vary in weight.
    let is_diagonal = |along: DVec2| (along.x.abs() - along.y.abs()).abs() < DIAGONAL * along.length();
    let beats = is_diagonal(DVec2::new(dx.x, dy.x)) || is_diagonal(DVec2::new(dx.y, dy.y));
    let mut boxes = UVec2::splat(if beats { 2 } else { 1 });
    loop {
        let (a, b) = (dx / f64::from(boxes.x), dy / f64::from(boxes.y));
        let (slant_x, slant_y) = (a.element_product(), b.element_product());
        let more = boxes + if slant_x.abs() > slant_y.abs() { UVec2::X } else { UVec2::Y };
        if (slant_x + slant_y).abs() <= SLANT_TOLERANCE * spread_across || more.element_product() > MAX_BOXES {
            return boxes;
        }
        boxes = more;
    }
}
