//! Old bricks in lime mortar. The map stacks them in a grid, and the shader lays them out as a wall.

use fastrand::Rng;
use glam::{Vec2, Vec3};

use super::field::{HEIGHT, Sample, WIDTH, fractal, ramp, rgb, samples};

pub(super) const BRICKS: [usize; 2] = [8, 12];
const CLAYS: [u32; 10] =
    [0x9e533d, 0xa65b41, 0x914b39, 0xab6748, 0x985641, 0x7f4437, 0xb07355, 0x8c503e, 0xa2553b, 0x6e4840];

struct Brick {
    center: Vec2,
    half_size: Vec2,
    skew: f32,
    tilt: Vec2,
    height: f32,
    colors: [Vec3; 2],
    /// From 0 to 1.
    wear: f32,
    bloom: f32,
    creasing: f32,
}

pub(super) fn generate(random: &mut Rng) -> Vec<Sample> {
    let cell = Vec2::new(WIDTH as f32 / BRICKS[0] as f32, HEIGHT as f32 / BRICKS[1] as f32);
    let bricks: Vec<Brick> = (0..BRICKS[0] * BRICKS[1]).map(|_| brick(random, cell)).collect();
    let edge = fractal(random, [32, 32], 4, 0.6);
    let chips = fractal(random, [32, 16], 4, 0.45);
    let mottle = fractal(random, [128, 64], 6, 0.72);
    let stains = fractal(random, [64, 64], 6, 0.8);
    let lumps = fractal(random, [64, 32], 5, 0.68);
    let creases = fractal(random, [64, 8], 3, 0.5);
    let pores = fractal(random, [4, 4], 2, 0.6);
    let sand = fractal(random, [2, 2], 2, 0.9);
    let [mortar_color, lime, soot, fresh_clay] = [0xb0a592, 0xcfc6b8, 0x2e2622, 0xb9704a].map(rgb);

    samples(|at, i| {
        let index = (at / cell).as_uvec2();
        let brick = &bricks[index.y as usize * BRICKS[0] + index.x as usize];
        let local = at - index.as_vec2() * cell - brick.center;
        let local = local + local.perp() * brick.skew;
        let corner = local.abs() - brick.half_size + 4.0;
        // How far inside the brick's edge this is, in texels.
        let inside = 4.0 - corner.max(Vec2::ZERO).length() - corner.max_element().min(0.0)
            + edge[i] * (1.3 + 1.7 * brick.wear)
            - 0.5;

        let chip = ramp(0.0, 0.5, chips[i] + 0.7 * brick.wear - 0.3 - 0.06 * inside.min(17.0));
        let pit = ramp(0.95, 1.35, pores[i] + 0.25 * chips[i] + 0.3 * brick.wear);
        let crease = ramp(0.16, 0.0, creases[i].abs()) * ramp(0.1, 0.8, lumps[i]) * brick.creasing;
        let shoulder = 1.0 - (1.0 - (inside / 5.0).clamp(0.0, 1.0)).powi(2);
        let face = brick.height
            + brick.tilt.dot(local)
            + (0.05 + 0.05 * brick.wear) * lumps[i]
            + 0.014 * sand[i]
            + 0.012 * pores[i]
            - 0.25 * chip
            - 0.1 * pit
            - 0.09 * crease;
        let joint = 0.3
            + 0.035 * sand[i]
            + 0.035 * pores[i]
            + 0.035 * edge[i] * ramp(-5.0, -1.0, inside)
            + 0.08 * ramp(-5.0, 0.0, inside);
        let is_brick = ramp(-0.6, 0.9, inside);

        let mut clay = brick.colors[0].lerp(brick.colors[1], ramp(-0.7, 0.9, mottle[i]));
        clay *= 1.0 + 0.2 * sand[i] + 0.14 * pores[i] + 0.24 * stains[i];
        clay = clay.lerp(soot, 0.55 * ramp(0.25, 1.3, -stains[i] + 0.3 * sand[i]));
        clay =
            clay.lerp(lime, brick.bloom * ramp(0.1, 1.5, stains[i] + 0.45 * sand[i] + 0.5 * ramp(12.0, 0.0, inside)));
        clay = clay.lerp(fresh_clay * (0.85 + 0.2 * sand[i]), 0.45 * chip).lerp(soot, 0.7 * pit + 0.35 * crease);
        clay = clay.lerp(lime, 0.5 * ramp(1.0, 1.3, sand[i]));
        // Dirt gathers in the angle between a brick and its joint.
        let mortar = mortar_color
            * (1.0 + 0.3 * sand[i] + 0.2 * pores[i] + 0.12 * stains[i] + 0.1 * mottle[i])
            * (1.0 - 0.5 * ramp(-3.5, 0.0, inside + 1.5 * chips[i]));
        Sample {
            color: mortar.lerp(clay * (0.72 + 0.28 * shoulder), is_brick),
            shine: 0.015 + 0.035 * is_brick,
            height: joint + (face - joint).max(0.0) * shoulder,
            hold: ramp(-1.5, 2.5, inside + 2.0 * sand[i]).max(0.55 * ramp(-0.6, 0.9, pores[i]))
                * (1.0 - pit)
                * (1.0 - 0.55 * chip)
                * (1.0 - 0.6 * crease)
                * (0.92 + 0.12 * sand[i]),
        }
    })
}

fn brick(random: &mut Rng, cell: Vec2) -> Brick {
    let clays = [(); 2].map(|()| rgb(CLAYS[random.usize(..CLAYS.len())]));
    let mut about = |spread: f32| spread * (2.0 * random.f32() - 1.0);
    Brick {
        center: cell / 2.0 + Vec2::new(about(1.2), about(1.0)),
        half_size: cell / 2.0 - Vec2::new(6.5 + about(1.5), 6.0 + about(1.0)),
        skew: about(0.009),
        tilt: Vec2::new(about(0.0006), about(0.0012)),
        height: 0.8 + about(0.1),
        colors: [clays[0], clays[0].lerp(clays[1], 0.7) * (0.85 + about(0.2))],
        wear: 0.5 + about(0.5),
        bloom: 0.06 + 0.4 * (0.5 + about(0.5)).powi(2),
        creasing: (0.4 + about(0.6)).max(0.0),
    }
}
