//! Jute in a plain weave: uneven, twisted threads, with gaps between them and stray hairs.

use std::f32::consts::PI;

use fastrand::Rng;
use glam::{Vec2, Vec3};

use super::field::{HEIGHT, Sample, WIDTH, fibres, fractal, ramp, rgb, samples};

/// Threads across the map, and down it. Powers of two do not beat against its smaller levels.
const THREADS: [usize; 2] = [64, 32];
const PITCH: f32 = WIDTH as f32 / THREADS[0] as f32;

/// A thread at one place along its length.
#[derive(Clone, Copy)]
struct Section {
    offset: f32,
    radius: f32,
    /// How far it has risen over, or sunk under, the threads that cross it.
    rise: f32,
    color: Vec3,
}

pub(super) fn generate(random: &mut Rng) -> Vec<Sample> {
    let warp: Vec<_> = (0..THREADS[0]).map(|index| thread(random, HEIGHT, index)).collect();
    let weft: Vec<_> = (0..THREADS[1]).map(|index| thread(random, WIDTH, index + 1)).collect();
    let strands = fractal(random, [64, 3], 2, 0.8);
    let fuzz = fractal(random, [4, 4], 2, 0.8);
    let hairs = fibres(random, 2400, 85.0, 0.09);
    let [gap, hair_color] = [0x17100a, 0xd8bd8c].map(rgb);

    samples(|at, i| {
        let mut top = Sample { color: gap, shine: 0.0, height: 0.0, hold: 0.0 };
        for (threads, place) in [(&warp, at), (&weft, Vec2::new(at.y, at.x))] {
            let before = (place.x / PITCH + threads.len() as f32 - 0.5) as usize;
            for index in [before, before + 1] {
                let section = threads[index % threads.len()][place.y as usize];
                let aside = place.x - (index as f32 - threads.len() as f32 + 0.5) * PITCH - section.offset;
                if aside.abs() > section.radius + 4.0 {
                    continue;
                }
                // Strands wind round the thread, and so cross it aslant.
                let wound = (aside + 0.25 * place.y + (index * 37) as f32 + HEIGHT as f32) as usize;
                let strand = strands[wound % HEIGHT * WIDTH + (place.y as usize + index * 211) % WIDTH];
                let across = aside / (section.radius + 1.6 * strand + 0.6 * fuzz[i]);
                let round = (1.0 - across * across).max(0.0).sqrt();
                let height = 0.42 + 0.24 * section.rise + 0.27 * round + 0.04 * strand;
                if round > 0.0 && height > top.height {
                    // What lies low is shaded by what crosses it.
                    let open = (0.3 + 0.7 * ramp(0.3, 0.85, height)) * (0.55 + 0.45 * round);
                    let color = section.color * (1.0 + 0.36 * strand + 0.1 * fuzz[i]) * open;
                    let hold = ramp(0.3, 0.62, height + 0.07 * strand) * (0.9 + 0.1 * strand);
                    top = Sample {
                        color: top.color.lerp(color, ramp(0.0, 0.45, round)),
                        shine: 0.08 * open,
                        height,
                        hold,
                    };
                }
            }
        }
        let hair = hairs[i];
        Sample {
            color: top.color.lerp(hair_color, 0.55 * hair),
            height: top.height + 0.05 * hair,
            hold: top.hold * (1.0 - 0.35 * hair),
            ..top
        }
    })
}

/// `phase` says whether it starts over or under.
fn thread(random: &mut Rng, length: usize, phase: usize) -> Vec<Section> {
    // A sum of waves that each fit the length, from -1 to 1.
    let mut wander = |shortest: usize| {
        let waves = [(); 5]
            .map(|()| (random.usize(1..length / shortest) as f32 * 2.0 * PI / length as f32, 7.0 * random.f32()));
        move |along: f32| waves.iter().map(|(rate, start)| (rate * along + start).sin()).sum::<f32>() / 3.0
    };
    // Threads differ along their length far more than from one another, or the map would repeat as stripes.
    let (offset, girth, tone) = (wander(130), wander(110), wander(90));
    let (radius, lean) = (PITCH * (0.325 + 0.03 * random.f32()), 1.5 * (random.f32() - 0.5));
    let jute = rgb(0xb08a55).lerp(rgb(0xd6b884), 0.45 + 0.15 * random.f32());
    let section = |along: f32| Section {
        offset: lean + 3.4 * offset(along),
        radius: radius * (1.0 + 0.34 * girth(along)),
        rise: (PI * (along / PITCH + phase as f32)).sin(),
        color: jute * (1.0 + 0.27 * tone(along)),
    };
    (0..length).map(|along| section(along as f32)).collect()
}
