//! A coarse distance field, followed by a grid of the same size that says when a pen would reach each point, from 0 to 1.
//!
//! The ink is thinned to its centre lines, and these are walked stroke by stroke, from the top left.

use glam::{IVec2, Vec2};

use super::{Form, FormHeader, Outline, distance};

const PER_EM: u16 = 48;
/// Round a texel, in order.
const NEIGHBOURS: [[i32; 2]; 8] = [[0, 1], [1, 1], [1, 0], [1, -1], [0, -1], [-1, -1], [-1, 0], [-1, 1]];

struct Bitmap {
    size: IVec2,
    bits: Vec<bool>,
}

impl Bitmap {
    fn index(&self, at: IVec2) -> usize {
        (at.y * self.size.x + at.x) as usize
    }

    fn has(&self, at: IVec2) -> bool {
        at.cmpge(IVec2::ZERO).all() && at.cmplt(self.size).all() && self.bits[self.index(at)]
    }

    fn clear(&mut self, at: IVec2) {
        let index = self.index(at);
        self.bits[index] = false;
    }

    fn all_points(&self) -> impl Iterator<Item = IVec2> + use<> {
        let size = self.size;
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
    }

    fn around(&self, at: IVec2) -> [bool; 8] {
        NEIGHBOURS.map(|step| self.has(at + IVec2::from(step)))
    }

    /// How many separate groups of neighbours a point has: one at the end of a line, and two along it.
    fn branches(&self, at: IVec2) -> usize {
        let around = self.around(at);
        (0..8).filter(|&i| !around[i] && around[(i + 1) % 8]).count()
    }
}

pub(super) fn build(outline: &Outline) -> Vec<u32> {
    let mut words = distance::build(outline, PER_EM, Form::STROKES_REACH);
    let header = FormHeader::of(&words);
    let size = IVec2::new((header.grid & 0xffff) as i32, (header.grid >> 16) as i32) + 1;
    let depths: Vec<f32> =
        words[FormHeader::WORDS..].iter().map(|&word| -f32::from_bits(word) * header.squares_per_em.x).collect();
    // A hairline counts as a texel wide, so that it stays in one piece.
    let mut ink = Bitmap { size, bits: depths.iter().map(|&depth| depth > -0.5).collect() };
    thin(&mut ink, &depths);
    let path: Vec<(Vec2, f32)> =
        walk(&mut ink).into_iter().map(|at| (at.as_vec2(), depths[ink.index(at)].max(0.5))).collect();
    // A long path is sampled, which keeps the cost of an ornate glyph in bounds.
    let stride = path.len() / 400 + 1;
    words.extend(ink.all_points().map(|at| {
        // The first touch of a round nib counts; a point that the nib never touches goes with the nearest that it does.
        let gap = |&(_, &(center, radius)): &(usize, &(Vec2, f32))| {
            (at.as_vec2().distance(center) - radius - 1.0).max(0.0).to_bits()
        };
        let step = path.iter().enumerate().step_by(stride).min_by_key(gap).map_or(0, |(step, _)| step);
        (step as f32 / path.len().max(1) as f32).to_bits()
    }));
    words
}

/// Peels the ink from its edges inward, never parting it or shortening a line.
fn thin(ink: &mut Bitmap, depths: &[f32]) {
    let mut points: Vec<IVec2> = ink.all_points().filter(|&at| ink.has(at)).collect();
    points.sort_by(|&a, &b| depths[ink.index(a)].total_cmp(&depths[ink.index(b)]));
    for _ in 0..3 {
        for &at in &points {
            let neighbours = ink.around(at).into_iter().filter(|&is_ink| is_ink).count();
            // Ends are kept only on the ridge of the field, or every corner would grow a spur.
            let deeper = |step: &[i32; 2]| {
                depths[ink.index((at + IVec2::from(*step)).clamp(IVec2::ZERO, ink.size - 1))]
                    > depths[ink.index(at)] + 0.4
            };
            let is_end = neighbours <= 2 && !NEIGHBOURS.iter().any(deeper);
            if ink.branches(at) == 1 && neighbours < 7 && !is_end {
                ink.clear(at);
            }
        }
    }
}

/// The points of the centre lines in the order in which they are drawn. It leaves `lines` empty.
fn walk(lines: &mut Bitmap) -> Vec<IVec2> {
    let (mut path, mut left): (Vec<IVec2>, Vec<IVec2>) =
        (Vec::new(), lines.all_points().filter(|&at| lines.has(at)).collect());
    // A stroke starts at an end if there is one, and as high and far to the left as it can.
    while let Some(mut at) = left.iter().copied().min_by_key(|&at| (lines.branches(at) > 1, 2 * at.x - 3 * at.y)) {
        let mut heading = Vec2::new(-0.5, -1.0);
        loop {
            lines.clear(at);
            path.push(at);
            let keeps_on = |step: &IVec2| {
                heading.dot(step.as_vec2().normalize()) + if step.length_squared() == 1 { 0.5 } else { 0.0 }
            };
            let steps = NEIGHBOURS.map(IVec2::from).into_iter().filter(|&step| lines.has(at + step));
            let Some(step) = steps.max_by(|a, b| keeps_on(a).total_cmp(&keeps_on(b))) else { break };
            (at, heading) = (at + step, (3.0 * heading + step.as_vec2()).normalize_or_zero());
        }
        left.retain(|&at| lines.has(at));
    }
    path
}
