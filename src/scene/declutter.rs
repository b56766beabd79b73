//! Chooses labels that do not overlap.

use std::cmp::Reverse;
use std::sync::Arc;

use glam::{DVec2, UVec2, Vec2};
use rustc_hash::FxHashSet;

use super::{Camera, Label, LabelId, Projection, Scene, Survey, Visibility};
use crate::Bounds;

/// A hidden label appears only with this many logical pixels to spare, so that one on the verge does not flicker.
const HYSTERESIS: f64 = 2.0;
/// The side of a square of the grid that finds neighbours, in logical pixels.
const SQUARE: f64 = 32.0;
const MAX_SQUARES_ACROSS: f64 = 512.0;

/// The labels that decluttering kept. Clones are cheap.
#[derive(Clone, Debug, Default)]
pub struct Selection(Arc<[LabelId]>);

impl Selection {
    /// The labels, from the highest priority to the lowest.
    pub fn labels(&self) -> &[LabelId] {
        &self.0
    }
}

impl PartialEq for Selection {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

/// Hides labels that would overlap one of a higher priority. Keep one for each viewport, from frame to frame: among
/// equals, a label that is showing keeps its place.
#[derive(Default)]
pub struct Declutter {
    inputs: Option<((u64, u64), Camera)>,
    selection: Selection,
    survey: Survey,
    candidates: Vec<Candidate>,
}

struct Candidate {
    id: LabelId,
    priority: i32,
    was_shown: bool,
    corners: [Vec2; 4],
}

impl Declutter {
    /// Chooses the labels to show, and sets the camera's [`selection`](Camera::selection) to them. Call it before each
    /// frame; it costs nothing while the scene and the camera are unchanged. All the tiles of an image get the same labels.
    pub fn update(&mut self, scene: &Scene, camera: &mut Camera) {
        camera.selection = None;
        let is_current =
            self.inputs.as_ref().is_some_and(|(state, last)| *state == scene.state() && sees_the_same(last, camera));
        if !is_current && camera.check().is_ok() {
            self.gather(scene, camera);
            self.selection = Selection(self.choose(camera).into());
            self.inputs = Some((scene.state(), camera.clone()));
        }
        camera.selection = Some(self.selection.clone());
    }

    fn gather(&mut self, scene: &Scene, camera: &Camera) {
        let shown: FxHashSet<LabelId> = self.selection.labels().iter().copied().collect();
        self.survey.look(scene, camera, Bounds { min: DVec2::ZERO, max: camera.image_size() });
        self.candidates.clear();
        self.candidates.extend(self.survey.sightings(scene).filter_map(|sighting| {
            let placed = sighting.placed();
            let projection = Projection::new(sighting.lens, placed)?;
            let outer = placed.outer_box(projection.pixel);
            (projection.visibility(outer) != Visibility::None).then(|| {
                // A label that reaches behind the eye takes the box of what is seen of it.
                let seen = |point: DVec2| projection.project(point).truncate().truncate() / projection.project(point).w;
                let corners = projection.corners(outer);
                let corners =
                    corners.unwrap_or_else(|| Bounds::around(projection.clip(outer).into_iter().map(seen)).corners());
                let (id, priority) = (sighting.id, placed.own.priority);
                Candidate {
                    id,
                    priority,
                    was_shown: shown.contains(&id),
                    corners: corners.map(|corner| corner.as_vec2()),
                }
            })
        }));
    }

    fn choose(&self, camera: &Camera) -> Vec<LabelId> {
        // Among equals, the topmost goes first.
        let rank = |(index, label): (u32, &Candidate)| Reverse((label.priority, label.was_shown, index));
        let mut order: Vec<_> = (0..).zip(&self.candidates).map(rank).collect();
        order.sort_unstable();

        let side = (SQUARE * camera.scale_factor).max(camera.image_size().max_element() / MAX_SQUARES_ACROSS);
        let grid = (camera.image_size() / side).as_uvec2() + 1;
        let mut squares: Vec<Vec<&Candidate>> = vec![Vec::new(); grid.element_product() as usize];
        let under = |label: &Candidate, gap: f32| {
            let (low, high) =
                label.corners.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), &p| (p.min(low), p.max(high)));
            let [low, high] = [low - gap, high + gap].map(|p| (p / side as f32).as_uvec2().min(grid - UVec2::ONE));
            (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| (y * grid.x + x) as usize))
        };
        let mut chosen = Vec::new();
        for label in order.into_iter().map(|Reverse((.., index))| &self.candidates[index as usize]) {
            let gap = if label.was_shown { 0.0 } else { (HYSTERESIS * camera.scale_factor) as f32 };
            let mut neighbours = under(label, gap).flat_map(|square| &squares[square]);
            if label.priority == Label::ALWAYS || neighbours.all(|other| are_apart(&label.corners, &other.corners, gap))
            {
                under(label, 0.0).for_each(|square| squares[square].push(label));
                chosen.push(label.id);
            }
        }
        chosen
    }
}

fn sees_the_same(a: &Camera, b: &Camera) -> bool {
    let view = |camera: &Camera| (camera.clip_from_world, camera.image_size(), camera.scale_factor);
    view(a) == view(b) && a.sections == b.sections && a.groups == b.groups
}

/// Whether some side of one convex quadrilateral has all of the other at least `gap` beyond it.
fn are_apart(a: &[Vec2; 4], b: &[Vec2; 4], gap: f32) -> bool {
    let parts = |a: &[Vec2; 4], b: &[Vec2; 4]| {
        let winding = (a[2] - a[0]).perp_dot(a[3] - a[1]).signum();
        (0..4).any(|i| {
            let side = (a[(i + 1) % 4] - a[i]) * winding;
            let beyond = b.iter().map(|&corner| (corner - a[i]).perp_dot(side)).fold(f32::MAX, f32::min);
            beyond > 0.0 && beyond * beyond >= gap * gap * side.length_squared()
        })
    };
    parts(a, b) || parts(b, a)
}
