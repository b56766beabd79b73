//! The little that culling, and drawing from afar, need to know of a label. A walk over millions reads only this.

use glam::{DVec2, DVec3, Vec2, Vec3};

use super::{Depth, Placed, Surface};
use crate::Color;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Summary {
    /// All that is drawn or can be picked is within `radius` model units and then `reach` logical pixels of `center`.
    pub center: DVec3,
    pub radius: f32,
    pub reach: f32,
    /// What perspective may add to the reach, as it enlarges the near end of a label on a plane that is sized in pixels.
    pub swell: f32,
    /// The index of its group's layer, which the scene fills in.
    pub layer: u32,
    /// Its index in its leaf of the octree, which fills it in.
    pub place: u32,
    /// For a label that is nothing but one run of text on a plane.
    pub plain: Option<Plain>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Plain {
    /// From the centre to the sides of the run's box, in the model and in ems.
    pub half_axes: [Vec3; 2],
    pub half_size: Vec2,
    pub density: f32,
    pub color: Color,
    pub seed: u32,
    pub is_highlighted: bool,
    pub is_on_top: bool,
}

impl Summary {
    pub(super) fn of(placed: &Placed) -> Self {
        let (label, position, anchor) = (&placed.style.label, placed.own.position, placed.anchor());
        let shape = placed.shape_on_surface(false);
        let (right, up) = if label.surface == Surface::Plane { (label.right, label.up) } else { (DVec3::X, DVec3::Y) };
        let in_model = |ems: DVec2| right * (shape * ems).x + up * (shape * ems).y;
        // A halo or a pen in pixels is at its widest from afar, and a frame in pixels counts toward the reach.
        let halo = placed.pen_reach(f64::MAX) + placed.halo_width(f64::MAX);
        let extent = placed.outer_box(0.0).union(placed.layout.block).grown(halo);
        let span = |from| {
            extent
                .corners()
                .map(|corner| in_model(corner - from).length_squared())
                .into_iter()
                .fold(0.0, f64::max)
                .sqrt()
        };
        let strokes = [label.frame, label.leader].into_iter().flatten();
        let reach = label.offset.length()
            + strokes.map(|s| placed.in_ems(s.width, 1.0) - placed.in_ems(s.width, 0.0)).sum::<f64>();

        let is_bare =
            label.halo.is_none() && label.mask.is_none() && label.frame.is_none() && placed.layout.rules().is_empty();
        let is_fixed =
            label.surface == Surface::Plane && !placed.style.is_in_pixels() && reach == 0.0 && !label.hide_from_behind;
        if let [run] = &placed.layout.runs[..]
            && is_bare
            && run.stretch.up <= 1.0
            && is_fixed
            && placed.style.is_text()
            && label.depth != Depth::Dimmed
        {
            let half = run.ink.size() / 2.0;
            let plain = Plain {
                half_axes: [half.with_y(0.0), half.with_x(0.0)].map(|ems| in_model(ems).as_vec3()),
                half_size: half.as_vec2(),
                density: (run.density() * placed.pen_weight(run, f64::MAX)).min(1.0),
                color: placed.color(run.tint, None),
                seed: placed.seed(),
                is_highlighted: placed.own.highlighted,
                is_on_top: label.depth == Depth::OnTop,
            };
            let (center, radius) = (position + in_model(run.ink.center() - anchor), span(run.ink.center()));
            return Self {
                center,
                radius: at_least(radius),
                reach: 0.0,
                swell: 0.0,
                layer: 0,
                place: 0,
                plain: Some(plain),
            };
        }
        // Keeping it readable turns a label about its middle.
        let radius = in_model(placed.middle() - anchor).length() + span(placed.middle());
        let [radius, reach, swell] = match label.surface {
            Surface::Pinned(_) => [0.0, f64::INFINITY, 0.0],
            // A camera that shears can lengthen a diagonal by √2.
            Surface::Plane if placed.style.is_in_pixels() => [0.0, reach + 1.5 * radius, 2.5 * radius],
            Surface::Screen if placed.style.is_in_pixels() => [0.0, reach + radius, 0.0],
            Surface::Plane | Surface::Screen => [radius, reach, 0.0],
        }
        .map(at_least);
        Self { center: position, radius, reach, swell, layer: 0, place: 0, plain: None }
    }
}

fn at_least(value: f64) -> f32 {
    if value == 0.0 { 0.0 } else { (value as f32).next_up().min(f32::MAX) }
}
