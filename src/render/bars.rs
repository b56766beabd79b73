//! Lists text too small to read, as bars of the same weight.
//!
//! From afar, the bars of a whole chunk of the scene stay in the heap, and a view spends one placement on them. Other bars
//! are worked out for the view, in its pixels.

use glam::{DMat4, DVec3, DVec4, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

use super::cache::{ChunkKey, StoredChunk};
use super::collect::{Collector, Seen, rounding_of_depth};
use super::records::{Bar, IS_BARS, Placement};
use crate::scene::{Chunk, Extent, Lens, Plain, Sighting, Survey};
use crate::{Bounds, Color, Depth, Scene, Technique};

/// Text is drawn as a bar below this many pixels an em.
const BAR_BELOW: f32 = 1.5;
/// A chunk is drawn whole only if at least this share of its box on the screen is in view.
const LEAST_IN_VIEW: f64 = 0.5;
/// Fewer labels than this are not worth keeping in the heap.
const FEWEST_TO_STORE: usize = 64;

/// What a bar is drawn with.
#[derive(Clone, Copy)]
struct Ink {
    pub color: Color,
    /// The share of the bar that is ink.
    pub density: f32,
    pub is_on_top: bool,
    pub id: u32,
    /// Differs from one run to the next, but not from frame to frame.
    pub seed: u32,
}

impl Ink {
    fn of(sighting: &Sighting, plain: &Plain) -> Self {
        let color = sighting.lens.color.filter(|_| !plain.is_highlighted).unwrap_or(plain.color);
        Self { color, density: plain.density, is_on_top: plain.is_on_top, id: sighting.id.to_pixel(), seed: plain.seed }
    }

    fn bar(self, center: Vec3, half_axes: [Vec3; 2]) -> Bar {
        let [x, y] = half_axes.map(|axis| (2.0 * axis).to_array().map(|side| (side.to_bits() + 0x8000) >> 16));
        Bar {
            center,
            axes: [0, 1, 2].map(|i| x[i] | y[i] << 16),
            color: self.color.packed(self.density),
            id: self.id,
            chance: self.seed.wrapping_mul(0x9e37_79b9) & !1 | u32::from(self.is_on_top),
        }
    }
}

/// A run's box on the screen, in pixels and depth.
struct Speck {
    center: DVec3,
    half_axes: [Vec3; 2],
}

impl Speck {
    /// `None` unless the run is small enough. Its box is `half_size` ems from its `center` along each of the `half_axes`.
    #[inline]
    pub fn of(center: DVec4, [x, y]: [Vec4; 2], half_size: Vec2) -> Option<Self> {
        let closeness = 1.0 / center.w;
        let center = center.xyz() * closeness;
        let on_screen = |axis: Vec4| (axis.xyz() - center.as_vec3() * axis.w) * closeness as f32;
        let (x, y, limit) = (on_screen(x), on_screen(y), half_size * BAR_BELOW);
        let is_small = x.xy().length_squared() < limit.x * limit.x && y.xy().length_squared() < limit.y * limit.y;
        (closeness > 0.0 && is_small).then_some(Self { center, half_axes: [x, y] })
    }

    fn pixels(&self) -> Bounds {
        let reach = (self.half_axes[0].abs() + self.half_axes[1].abs()).xy().as_dvec2() + 1.0;
        Bounds { min: self.center.xy() - reach, max: self.center.xy() + reach }
    }
}

impl Collector<'_> {
    #[inline]
    fn bar(&mut self, lens: &Lens, speck: &Speck, ink: Ink) {
        if lens.window.overlaps(speck.pixels()) && (0.0..=1.0).contains(&speck.center.z) {
            let (to_clip, middle) = (self.to_clip, self.to_clip.center.extend(0.0));
            let space =
                || Placement { depth_bias: rounding_of_depth(lens), ..to_clip.space(DMat4::from_translation(middle)) };
            self.list.push_bar(ink.bar((speck.center - middle).as_vec3(), speck.half_axes), space);
            self.stats.bars += 1;
        }
    }

    /// Lists a box of a label's layout in `color`, if there is one. `None` unless text of `scale` ems is too small to read there.
    pub(super) fn box_as_bar(
        &mut self,
        seen: &Seen,
        bounds: Bounds,
        color: Option<Color>,
        density: f32,
        run: u32,
        scale: f32,
    ) -> Option<()> {
        let (projection, half) = (&seen.projection, bounds.size() / 2.0);
        (self.technique == Technique::Auto && seen.placed.style.is_text()).then_some(())?;
        let half_axes = [projection.x_axis * half.x, projection.y_axis * half.y].map(|axis| axis.as_vec4());
        let speck = Speck::of(projection.project(bounds.center()), half_axes, half.as_vec2() / scale)?;
        if let Some(color) = color {
            let (is_on_top, seed) = (seen.placed.depth() == Depth::OnTop, seen.placed.seed().wrapping_add(run));
            self.bar(
                seen.lens,
                &speck,
                Ink { color, density: density * seen.opacity, is_on_top, id: seen.common.id, seed },
            );
        }
        Some(())
    }

    /// Deals with a plain label that is too small to read, from its summary alone.
    #[inline]
    pub(super) fn speck(&mut self, sighting @ Sighting { summary, lens, .. }: &Sighting) -> Option<()> {
        let plain = summary.plain.as_ref().filter(|_| self.technique == Technique::Auto)?;
        let center = lens.pixels_from_model * summary.center.extend(1.0);
        let [x, y] = plain.half_axes;
        let speck = Speck::of(
            center,
            [lens.pixels_from_steps * x.extend(0.0), lens.pixels_from_steps * y.extend(0.0)],
            plain.half_size,
        )?;
        if lens.keeps(summary.center) {
            self.list.rise_above(|| speck.pixels());
            self.bar(lens, &speck, Ink::of(sighting, plain));
        }
        Some(())
    }

    /// Lists a chunk's plain labels from the heap, and the others in their turn. `None` if they must all go one by one.
    pub(super) fn chunk(&mut self, scene: &Scene, survey: &Survey, chunk: &Chunk) -> Option<()> {
        (self.technique == Technique::Auto && chunk.slots.len() >= FEWEST_TO_STORE).then_some(())?;
        let (key, lens) = (ChunkKey { version: chunk.version, groups: survey.groups_of(chunk) }, survey.world()?);
        let sightings = || chunk.slots.iter().filter_map(|&slot| survey.sighting(scene, slot));
        let stored = self.cache.find_chunk(key, || digest(sightings()));
        let mut next = 0;
        let space = if stored.count > 0 && lens.may_see(&stored.extent) {
            let pixels = lens.pixels_if_small(&stored.extent, f64::from(BAR_BELOW / stored.largest_em))?;
            let area = |bounds: Bounds| bounds.size().element_product();
            (area(pixels.intersection(lens.window)) >= LEAST_IN_VIEW * area(pixels)).then_some(())?;
            let origin = stored.extent.min.midpoint(stored.extent.max);
            let content =
                self.cache.chunk_address(key, || sightings().filter_map(|seen| world_bar(&seen, origin)).collect())?;
            let space = self.to_clip.space(lens.pixels_from_model * DMat4::from_translation(origin));
            Some((pixels, Placement { content, flags: IS_BARS, depth_bias: rounding_of_depth(lens), ..space }))
        } else {
            None
        };
        let others = stored.others.iter().map(|&(slot, bars_before)| (survey.sighting(scene, slot), bars_before));
        for (other, bars_before) in others.chain([(None, stored.count)]) {
            if let Some((pixels, space)) = space.filter(|_| bars_before > next) {
                self.list.rise_above(|| pixels);
                self.list.push_stored_bars(
                    Placement { content: space.content + Bar::WORDS * next, ..space },
                    bars_before - next,
                );
                self.stats.bars += (bars_before - next) as usize;
                next = bars_before;
            }
            other.into_iter().for_each(|other| self.sighting(other));
        }
        Some(())
    }
}

fn digest<'a>(sightings: impl Iterator<Item = Sighting<'a>>) -> StoredChunk {
    let (mut extent, mut largest_em, mut count, mut others) = (Extent::EMPTY, 0.0_f32, 0, Vec::new());
    for Sighting { slot, summary, lens, .. } in sightings {
        let Some(plain) = &summary.plain else {
            others.push((slot, count));
            continue;
        };
        let [x, y] = plain.half_axes.map(|axis| lens.world_from_model.transform_vector3(axis.as_dvec3()));
        let (center, reach) = (lens.world_from_model.transform_point3(summary.center), x.abs() + y.abs());
        extent = extent.union(Extent { min: center - reach, max: center + reach, ..Extent::EMPTY });
        largest_em = largest_em.max((Vec2::new(x.length() as f32, y.length() as f32) / plain.half_size).max_element());
        count += 1;
    }
    StoredChunk { extent, largest_em, count, others: others.into() }
}

/// The bar of a plain label, in the world's coordinates from `origin`.
fn world_bar(sighting: &Sighting, origin: DVec3) -> Option<Bar> {
    let (plain, to_world) = (sighting.summary.plain.as_ref()?, &sighting.lens.world_from_model);
    let half_axes = plain.half_axes.map(|axis| to_world.transform_vector3(axis.as_dvec3()).as_vec3());
    Some(
        Ink::of(sighting, plain)
            .bar((to_world.transform_point3(sighting.summary.center) - origin).as_vec3(), half_axes),
    )
}
