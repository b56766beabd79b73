//! Picking on the CPU.

use glam::DVec2;

use super::{Camera, LabelId, Lens, Placed, Projection, Scene, Sighting, Survey, Visibility};
use crate::{Bounds, Result};

/// A label that was picked.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The label.
    pub label: LabelId,
    /// The host's key for it.
    pub key: u64,
    /// Where the nearest character that has ink starts in its text, in bytes.
    pub text_index: usize,
    /// The point that was hit, as [`Measures`](crate::Measures) and [`Carets`](crate::Carets) count.
    pub point: DVec2,
    /// The depth there, as a depth buffer would hold it. Picking cannot see the host's model, so compare the two.
    pub depth: f64,
}

impl Scene {
    /// The labels within `tolerance` logical pixels, across and down, of a point of the framebuffer; topmost first.
    ///
    /// A label is hit by the boxes of its lines, or of its mask or frame, and not just by its ink.
    pub fn pick(&self, camera: &Camera, point: impl Into<DVec2>, tolerance: f64) -> Vec<Hit> {
        let reach = (tolerance * camera.scale_factor).max(1e-4);
        self.pick_rect(camera, Bounds::around([point.into()]).grown(DVec2::splat(reach)))
    }

    /// The labels that touch a rectangle of the framebuffer; topmost first.
    pub fn pick_rect(&self, camera: &Camera, rect: Bounds) -> Vec<Hit> {
        let window =
            Bounds::around([rect.min, rect.max]).intersection(camera.drawn_area()).moved(camera.image_offset());
        if camera.check().is_err() || rect.min.is_nan() || rect.max.is_nan() || rect == Bounds::EMPTY {
            return Vec::new();
        }
        let mut survey = Survey::default();
        survey.look(self, camera, window);
        let mut hits: Vec<Hit> = survey.sightings(self).filter_map(hit).collect();
        hits.reverse();
        hits
    }

    /// The point of the framebuffer at which a [point of a label](Hit::point) is drawn, as for a caret. `None` if the
    /// label is hidden by how it faces, or the point is behind the eye.
    pub fn pixel_of(&self, id: LabelId, camera: &Camera, point: DVec2) -> Result<Option<DVec2>> {
        camera.check()?;
        let placed = self.placed(id)?;
        let lens = Lens::new(camera, &self.group(placed.own.group), camera.drawn_area());
        let seen = Projection::new(&lens, placed).map(|seen| seen.project(point / placed.em() + placed.anchor()));
        Ok(seen.filter(|seen| seen.w > 0.0).map(|seen| seen.truncate().truncate() / seen.w - camera.image_offset()))
    }
}

fn hit(sighting: Sighting) -> Option<Hit> {
    let placed = sighting.placed();
    let projection = Projection::new(sighting.lens, placed)?;
    let label = &placed.style.label;
    let boxed = (label.mask.is_some() || label.frame.is_some()).then(|| placed.outer_box(projection.pixel));
    let lines = placed.layout.lines().iter().copied().filter(|line| line.size().x > 0.0);
    let boxes = boxed.into_iter().chain(lines).chain(placed.layout.runs.iter().map(|run| run.ink));
    let touched = boxes.filter(|&bounds| projection.visibility(bounds) != Visibility::None).filter_map(|bounds| {
        let corners = projection.clip(bounds);
        (!corners.is_empty()).then(|| (bounds, corners.iter().sum::<DVec2>() / corners.len() as f64))
    });
    let under_middle = projection.unproject(sighting.lens.window.center());
    // The point under the middle of the window, or the nearest to it that is on the label.
    let points = touched.map(|(bounds, inside)| under_middle.map_or(inside, |point| bounds.nearest(point)));
    let miss = |point: &DVec2| point.distance_squared(under_middle.unwrap_or(*point));
    let point = points.min_by(|a, b| miss(a).total_cmp(&miss(b)))?;
    let seen = projection.project(point);
    Some(Hit {
        label: sighting.id,
        key: placed.own.key,
        text_index: nearest_character(placed, point),
        point: (point - placed.anchor()) * placed.em(),
        depth: seen.z / seen.w,
    })
}

fn nearest_character(placed: &Placed, point: DVec2) -> usize {
    let (layout, metrics) = (&placed.layout, &placed.style.metrics);
    let glyphs = layout.runs.iter().flat_map(|run| layout.glyphs(run).iter().map(move |glyph| (run, glyph)));
    let distances = glyphs.map(|(run, glyph)| {
        // Each glyph counts as tall as its line, so that a full stop is as easy to hit as its neighbours.
        let (ink, baseline, scale) = (run.ink_of(glyph), run.origin.y, f64::from(run.stretch.up));
        let tall = Bounds {
            min: ink.min.with_y(baseline + scale * metrics.descender),
            max: ink.max.with_y(baseline + scale * metrics.ascender),
        };
        let distance = tall.nearest(point).distance(point) + 1e-3 * ink.center().distance(point);
        (distance, run.text_index(glyph))
    });
    distances.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, index)| index)
}
