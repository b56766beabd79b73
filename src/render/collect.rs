//! Walks a scene through a camera, and lists the glyphs in view with the form that each is drawn from.

use glam::{DVec2, UVec2};

use super::cache::{Cache, Status};
use super::detail::Detail;
use super::draw_list::{DrawList, Instance, Placement};
use super::target::Program;
use super::{Fallback, Stats};
use crate::glyph::Form;
use crate::layout::{PlacedGlyph, Run};
use crate::scene::{Placed, Projection, Visibility};
use crate::{Camera, LabelId, Scene, Technique};

/// After this many overlaps have each cost a batch, large text is drawn from cells, which never costs one.
const MAX_BREAKS: usize = 8;
/// A run whose boxes differ more than this in size is sized up glyph by glyph.
const LEAST_EVENNESS: f64 = 0.8;
/// Above this many pixels an em, each glyph gets a placement of its own, so that `f32` holds its place in the run.
const MAX_SHARED_SCALE: f64 = 1000.0;

pub(super) struct Collector<'a> {
    pub cache: &'a mut Cache,
    pub list: &'a mut DrawList,
    pub stats: &'a mut Stats,
    pub fallbacks: &'a mut Vec<Fallback>,
    pub frame: u64,
    pub guard_band: DVec2,
}

/// A label in view.
struct Seen<'a> {
    id: LabelId,
    placed: &'a Placed,
    projection: Projection,
    technique: Technique,
    allows_meshes: bool,
}

impl Collector<'_> {
    /// Glyphs whose forms are not built yet are left out, and requested from the cache.
    pub fn collect(self, scene: &Scene, camera: &Camera) {
        let mut this = self;
        this.list.clear();
        this.fallbacks.clear();
        *this.stats = Stats::default();
        for (id, placed) in scene.back_to_front() {
            if let Some(projection) = Projection::new(camera, placed) {
                this.list.rise_above(|| projection.pixels(placed.layout.ink));
                let technique = scene.technique();
                let allows_meshes = technique == Technique::Mesh || this.list.breaks < MAX_BREAKS;
                this.label(&Seen { id, placed, projection, technique, allows_meshes });
            }
        }
        this.list.end_batch();
    }

    fn label(&mut self, seen: &Seen) {
        let (layout, projection) = (&seen.placed.layout, &seen.projection);
        let detail_over = |ink| Detail::choose(&projection.footprints(ink), seen.technique);
        let uniform = projection.is_affine().then(|| detail_over(layout.ink));
        let meshes_before = self.stats.mesh_glyphs;
        for run in &layout.runs {
            let visibility = projection.visibility(run.ink);
            if visibility == Visibility::None {
                continue;
            }
            let ink = |glyph: &PlacedGlyph| run.source.ink(glyph.id).moved(run.origin + glyph.position.as_dvec2());
            let is_visible = |glyph: &&PlacedGlyph| {
                visibility == Visibility::Whole || projection.visibility(ink(glyph)) != Visibility::None
            };
            let glyphs = layout.glyphs(run).iter().filter(is_visible);
            match uniform.unwrap_or_else(|| detail_over(run.ink)) {
                Some(detail) if detail.evenness >= LEAST_EVENNESS && detail.scale <= MAX_SHARED_SCALE => {
                    self.glyphs(seen, run, DVec2::ZERO, &detail, glyphs);
                }
                _ => {
                    for glyph in glyphs {
                        if let Some(detail) = uniform.unwrap_or_else(|| detail_over(ink(glyph))) {
                            self.glyphs(seen, run, glyph.position.as_dvec2(), &detail, [glyph]);
                        }
                    }
                }
            }
        }
        if self.stats.mesh_glyphs > meshes_before {
            self.list.cover_with_meshes(projection.pixels(layout.ink));
        }
    }

    /// Lists glyphs under one placement, whose origin is at `base` in the run.
    fn glyphs<'g>(
        &mut self,
        seen: &Seen,
        run: &Run,
        base: DVec2,
        detail: &Detail,
        glyphs: impl IntoIterator<Item = &'g PlacedGlyph>,
    ) {
        let placement = self.list.placements.len() as u32;
        self.list.placements.push(place(seen, run.origin + base, detail, self.guard_band));
        let wanted = detail.wanted.filter(|&form| form != Form::Mesh || seen.allows_meshes);
        let is_simple = detail.boxes == UVec2::ONE && seen.projection.is_affine();
        let if_simple = |program| if is_simple { program } else { Program::AnyQuad };
        for glyph in glyphs {
            let mut find = |form: Form| (form, self.cache.find(&run.source, glyph.id, form, self.frame));
            let (form, status) = match wanted.map(&mut find) {
                None | Some((_, Status::Refused)) => find(detail.cells),
                Some(found) => found,
            };
            let Status::Resident(resident) = status else { continue };
            if seen.technique != Technique::Auto && wanted != Some(form) {
                self.fallbacks.push(Fallback { label: seen.id, text_index: glyph.cluster as usize });
            }
            let instance = Instance { position: glyph.position - base.as_vec2(), form: resident.address, placement };
            match form {
                Form::Mesh => {
                    self.list.push_mesh(resident, instance);
                    self.stats.mesh_glyphs += 1;
                }
                Form::Cells { .. } => {
                    self.list.push_quad(if_simple(Program::Cells), instance);
                    self.stats.cell_glyphs += 1;
                }
                Form::Table { .. } => {
                    self.list.push_quad(if_simple(Program::Table), instance);
                    self.stats.table_glyphs += 1;
                }
            }
        }
    }
}

fn place(seen: &Seen, origin: DVec2, detail: &Detail, guard_band: DVec2) -> Placement {
    let (label, projection) = (&seen.placed.label, &seen.projection);
    let columns = [projection.clip(origin), projection.x_axis, projection.y_axis];
    // Any multiple of clip coordinates is the same point. This one suits `f32`, whatever the world's units.
    let depth: f64 = columns.iter().map(|column| column.w.abs()).sum();
    let [origin, x_axis, y_axis] =
        columns.map(|column| (column / (depth * guard_band.extend(1.0).extend(1.0))).as_vec4());
    let color = if label.highlighted { label.highlight_color } else { label.color };
    Placement {
        origin,
        x_axis,
        y_axis,
        margin: detail.margin.as_vec2(),
        color: u32::from_le_bytes(color.to_array()),
        boxes: detail.boxes.x | detail.boxes.y << 8,
    }
}
