//! Grids of numbers that wrap round at their edges: what surfaces are made from.

use fastrand::Rng;
use glam::{Vec2, Vec3};

pub(super) const WIDTH: usize = 2048;
pub(super) const HEIGHT: usize = 1024;

/// One texel of a surface.
#[derive(Clone, Copy, Default)]
pub(super) struct Sample {
    /// Linear.
    pub color: Vec3,
    pub shine: f32,
    /// From 0 to 1.
    pub height: f32,
    /// How readily ink lands and runs here, from 0 to 1.
    pub hold: f32,
}

/// Makes each sample of a surface from its place and its index.
pub(super) fn samples(mut sample: impl FnMut(Vec2, usize) -> Sample) -> Vec<Sample> {
    (0..WIDTH * HEIGHT)
        .map(|index| sample(Vec2::new((index % WIDTH) as f32, (index / WIDTH) as f32) + 0.5, index))
        .collect()
}

/// Noise of about -1 to 1, whose coarsest features are `size` texels. Each octave is half the size, and `gain` as strong.
pub(super) fn fractal(random: &mut Rng, size: [usize; 2], octaves: u32, gain: f32) -> Vec<f32> {
    let mut sum = vec![0.0; WIDTH * HEIGHT];
    let total = (0..octaves).map(|octave| gain.powi(2 * octave as i32)).sum::<f32>().sqrt();
    for octave in 0..octaves {
        let [across, down] =
            [(WIDTH, size[0]), (HEIGHT, size[1])].map(|(side, size)| (side / (size >> octave).max(1)).max(1));
        add_octave(&mut sum, random, [across, down], gain.powi(octave as i32) / total);
    }
    sum
}

/// Random values on a lattice, joined by a cubic B-spline, which hides the lattice far better than a smoothstep.
fn add_octave(sum: &mut [f32], random: &mut Rng, [across, down]: [usize; 2], strength: f32) {
    let spline = |position: usize, cells: usize, side: usize| {
        let at = position as f32 * cells as f32 / side as f32;
        let (t, s) = (at.fract(), 1.0 - at.fract());
        let weights = [s * s * s, 4.0 + t * t * (3.0 * t - 6.0), 4.0 + s * s * (3.0 * s - 6.0), t * t * t];
        (at as usize, weights.map(|weight| weight / 6.0))
    };
    let columns: Vec<_> = (0..WIDTH).map(|x| spline(x, across, WIDTH)).collect();
    let widen = |_| {
        let mut lattice: Vec<f32> = (0..across).map(|_| 3.6 * strength * (random.f32() - 0.5)).collect();
        (0..3).for_each(|i| lattice.push(lattice[i]));
        let mut row: Vec<f32> =
            columns.iter().map(|(first, weights)| (0..4).map(|i| lattice[first + i] * weights[i]).sum()).collect();
        // Each row of the lattice is shifted, so that it has no columns.
        row.rotate_left(random.usize(..WIDTH));
        row
    };
    let rows: Vec<Vec<f32>> = (0..down).map(widen).collect();
    for (y, out) in sum.chunks_exact_mut(WIDTH).enumerate() {
        let (first, weights) = spline(y, down, HEIGHT);
        for (i, weight) in weights.into_iter().enumerate() {
            out.iter_mut().zip(&rows[(first + i) % down]).for_each(|(out, value)| *out += weight * value);
        }
    }
}

/// Lays `count` wandering fibres of about `length` texels. Each texel has the strongest that crosses it, from 0 to 1.
pub(super) fn fibres(random: &mut Rng, count: usize, length: f32, curl: f32) -> Vec<f32> {
    let mut field = vec![0.0_f32; WIDTH * HEIGHT];
    for _ in 0..count {
        let mut at = Vec2::new((1.0 + random.f32()) * WIDTH as f32, (1.0 + random.f32()) * HEIGHT as f32);
        let (mut heading, mut bend) = (Vec2::from_angle(7.0 * random.f32()), curl * (random.f32() - 0.5));
        let (steps, strength) = ((length * (0.4 + 1.2 * random.f32())) as usize, 0.35 + 0.65 * random.f32());
        for step in 0..steps {
            bend = 0.97 * bend + 0.4 * curl * (random.f32() - 0.5);
            heading = (heading + heading.perp() * bend).normalize();
            at += 0.8 * heading;
            let (corner, taper) = (at.floor(), (step.min(steps - step) as f32 / 8.0).min(1.0));
            for offset in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
                let texel = corner + offset;
                let value = &mut field[texel.y as usize % HEIGHT * WIDTH + texel.x as usize % WIDTH];
                *value = value.max(strength * taper * (1.15 - (texel - at).perp_dot(heading).abs()).min(1.0));
            }
        }
    }
    field
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
pub(super) fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

pub(super) fn rgb(hex: u32) -> Vec3 {
    crate::Color::hex(hex).to_linear()
}
