//! Walks the labels in view, and lists the parts of each from back to front.

use glam::{DVec2, DVec4, Vec2, Vec4Swizzles};

use super::cache::Cache;
use super::draw_list::DrawList;
use super::records::{CUTS_SHIFT, IS_RECTANGLE, ON_TOP, Placement, ToClip};
use super::target::Program;
use super::{Fallback, Stats};
use crate::scene::{Lens, Placed, Projection, Sighting, Survey, Visibility};
use crate::{Bounds, Color, DebugView, Depth, LabelId, Scene, Stroke, Surface, Technique};

/// After this many overlaps have each cost a batch, large text is drawn from cells, which never costs one.
const MAX_BREAKS: usize = 2;
/// The sides of a bar have only eight bits of precision, so a longer mask or rule than this many ems is never one.
const LONGEST_BAR: f64 = 64.0;
/// The opacity of a dimmed label where the model hides it.
const GHOST_OPACITY: f32 = 0.3;

pub(super) struct Collector<'a> {
    pub cache: &'a mut Cache,
    pub list: &'a mut DrawList,
    pub stats: &'a mut Stats,
    pub fallbacks: &'a mut Vec<Fallback>,
    pub to_clip: ToClip,
    pub technique: Technique,
    pub debug_view: DebugView,
}

/// A label in view.
pub(super) struct Seen<'a> {
    pub id: LabelId,
    pub placed: &'a Placed,
    pub lens: &'a Lens,
    pub projection: Projection,
    pub allows_meshes: bool,
    pub opacity: f32,
    /// What all of its placements have in common.
    pub common: Placement,
}

impl Collector<'_> {
    /// Glyphs whose forms are not built yet are left out, and requested from the cache.
    pub fn collect(&mut self, scene: &Scene, survey: &Survey) {
        self.list.clear();
        self.fallbacks.clear();
        if scene.has_dimmed_labels() {
            self.list.is_ghostly = true;
            survey.dimmed(scene).for_each(|sighting| self.label(sighting));
            self.list.end_batch();
            self.list.is_ghostly = false;
            self.fallbacks.clear();
        }
        *self.stats = Stats::default();
        survey.found().filter_map(|slot| survey.sighting(scene, slot)).for_each(|sighting| self.sighting(sighting));
        for chunk in survey.chunks(scene) {
            if self.chunk(scene, survey, chunk).is_none() {
                chunk
                    .slots
                    .iter()
                    .filter_map(|&slot| survey.sighting(scene, slot))
                    .for_each(|sighting| self.sighting(sighting));
            }
        }
        self.list.end_batch();
    }

    #[inline]
    pub(super) fn sighting(&mut self, sighting: Sighting) {
        if self.speck(&sighting).is_none() && sighting.may_be_seen() {
            self.label(sighting);
        }
    }

    fn label(&mut self, sighting: Sighting) {
        let (placed, lens, label) = (sighting.placed(), sighting.lens, &sighting.placed().style.label);
        let Some(projection) = Projection::new(lens, placed) else { return };
        let outer = placed.outer_box(projection.pixel);
        if projection.visibility(outer) == Visibility::None && label.leader.is_none() {
            return;
        }
        let pixels = || {
            let leader = label.leader.map(|_| projection.position.xy() / projection.position.w);
            let corners = projection.corners(outer).map(|corners| Bounds::around(corners.into_iter().chain(leader)));
            corners.unwrap_or(lens.window).grown(DVec2::splat(2.0))
        };
        self.list.rise_above(pixels);
        let seen = Seen {
            id: sighting.id,
            allows_meshes: !self.list.is_ghostly
                && (self.technique == Technique::Mesh || self.list.breaks < MAX_BREAKS),
            opacity: if self.list.is_ghostly { GHOST_OPACITY } else { 1.0 },
            common: self.common(&sighting, &projection, outer),
            placed,
            lens,
            projection: projection.clone(),
        };

        self.backing(&seen);
        let meshes_before = self.stats.mesh_glyphs;
        self.runs(&seen);
        for rule in placed.layout.rules() {
            self.rectangle(&seen, placed.rule_box(rule, projection.pixel), placed.color(rule.tint, lens.color), 0.0);
        }
        if self.stats.mesh_glyphs > meshes_before {
            self.list.cover_with_meshes(pixels());
        }
        self.stats.labels += 1;
    }

    fn common(&mut self, sighting: &Sighting, projection: &Projection, outer: Bounds) -> Placement {
        let first_cut = self.list.cuts.len();
        let on_framebuffer = |line: glam::DVec3| line.with_z(line.dot(self.to_clip.image_offset.extend(1.0)));
        self.list.cuts.extend(projection.cuts(outer).map(|line| on_framebuffer(line).as_vec3().extend(0.0)));
        let is_on_top = sighting.placed().depth() == Depth::OnTop;
        Placement {
            flags: ((self.list.cuts.len() - first_cut) as u32) << CUTS_SHIFT,
            first_cut: first_cut as u32,
            id: sighting.id.to_pixel(),
            depth_bias: if is_on_top {
                ON_TOP
            } else {
                0.5 * projection.depth_slope() as f32 + rounding_of_depth(sighting.lens)
            },
            ..Placement::default()
        }
    }

    /// The leader, the mask and the frame.
    fn backing(&mut self, seen: &Seen) {
        let (label, projection) = (&seen.placed.style.label, &seen.projection);
        if label.leader.is_none() && label.mask.is_none() && label.frame.is_none() {
            return;
        }
        let inner = projection.snapped(seen.placed.padded_box());
        let border = label.frame.map_or(0.0, |frame| seen.placed.in_ems(frame.width, projection.pixel));
        if let Some(leader) = label.leader {
            self.leader(seen, leader, inner.grown(DVec2::splat(border)));
        }
        if let Some(color) = label.mask {
            // The mask runs under half of the frame, so that no seam shows between them.
            self.rectangle(seen, inner.grown(DVec2::splat(0.5 * border)), color, 0.0);
        }
        if let Some(frame) = label.frame.filter(|_| border > 0.0) {
            self.rectangle(seen, inner.grown(DVec2::splat(border)), frame.color, border);
        }
    }

    /// A box of the layout: solid, or hollow with a border of `border` ems.
    pub(super) fn rectangle(&mut self, seen: &Seen, bounds: Bounds, color: Color, border: f64) {
        let (projection, size) = (&seen.projection, bounds.size());
        if size.min_element() <= 0.0 || projection.visibility(bounds) == Visibility::None {
            return;
        }
        let density = 1.0 - if border > 0.0 { (1.0 - 2.0 * border / size).element_product() } else { 0.0 };
        if seen.common.flags == 0
            && size.max_element() < LONGEST_BAR
            && self.box_as_bar(seen, bounds, Some(color), density as f32, 0, 1.0).is_some()
        {
            return;
        }
        let reaches = projection.footprints(bounds).greatest.map(|pixel| 0.5 * (pixel.dx.abs() + pixel.dy.abs()));
        let margin = (reaches.into_iter().fold(DVec2::ZERO, DVec2::max) / size).as_vec2();
        let plane = [projection.project(bounds.min), projection.x_axis * size.x, projection.y_axis * size.y];
        self.unit_square(Placement { margin, width: (border / size).as_vec2(), ..self.place(seen, plane, color) });
    }

    /// A line on the screen, from the label's position to the nearest point of its box.
    fn leader(&mut self, seen: &Seen, stroke: Stroke, bounds: Bounds) {
        let (projection, lens) = (&seen.projection, seen.lens);
        let from = projection.position / projection.position.w;
        let Some(on_plane) = projection.unproject(from.xy()).filter(|_| projection.position.w > 0.0) else { return };
        let to = projection.project(bounds.nearest(on_plane));
        let along = to / to.w - from;
        let (length, width) = (
            along.xy().length(),
            seen.placed.in_ems(stroke.width, projection.pixel) / projection.pixel * lens.scale_factor,
        );
        let is_cut = seen.placed.style.label.surface == Surface::Plane && !lens.keeps(seen.placed.own.position);
        if to.w > 0.0 && length > 1e-3 && width > 0.0 && !is_cut {
            let across = (along.xy().perp() * (width / length)).extend(0.0).extend(0.0);
            let margin = Vec2::new(length as f32, width as f32).recip() * 0.5_f32.sqrt();
            self.unit_square(Placement {
                margin,
                flags: 0,
                ..self.place(seen, [from - 0.5 * across, along, across], stroke.color)
            });
        }
    }

    fn unit_square(&mut self, placement: Placement) {
        // A rectangle so far below a pixel leaves no trace, and its margin would swamp it in `f32`.
        if placement.margin.max_element() < 1.0e4 {
            self.list.push_quads(Program::AnyQuad, Placement { flags: placement.flags | IS_RECTANGLE, ..placement }, 1);
        }
    }

    /// A placement of the label's on a plane, given by its origin and axes in homogeneous pixels.
    pub(super) fn place(&self, seen: &Seen, plane: [DVec4; 3], color: Color) -> Placement {
        let Placement { origin, x_axis, y_axis, .. } = self.to_clip.plane(plane);
        Placement { origin, x_axis, y_axis, color: color.packed(seen.opacity), ..seen.common }
    }
}

/// Without perspective the host's rounding is much the same at every depth; with it, the shader allows for it.
pub(super) fn rounding_of_depth(lens: &Lens) -> f32 {
    if lens.is_orthographic() { 4.0 * f32::EPSILON } else { 0.0 }
}
