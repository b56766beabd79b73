//! Rag paper: a mat of fibres, with the tooth that the felt left in it.

use fastrand::Rng;

use super::field::{Sample, fibres, fractal, ramp, rgb, samples};

pub(super) fn generate(random: &mut Rng) -> Vec<Sample> {
    let tooth = fractal(random, [16, 12], 3, 0.5);
    let clouds = fractal(random, [64, 64], 4, 0.8);
    let mat = fibres(random, 26_000, 55.0, 0.06);
    let strays = fibres(random, 260, 40.0, 0.22);
    let [white, stray_color] = [0xf0ebdf, 0xa8987c].map(rgb);
    samples(|_, i| {
        // The press flattens the peaks, and leaves the pits.
        let pressed = tooth[i] - 0.22 * tooth[i] * tooth[i];
        Sample {
            color: (white * (0.975 + 0.012 * clouds[i] + 0.035 * mat[i] + 0.01 * pressed))
                .lerp(stray_color, 0.22 * strays[i]),
            shine: 0.03 + 0.03 * mat[i],
            height: 0.6 + 0.22 * pressed + 0.075 * mat[i],
            hold: (0.55 + 0.5 * mat[i]) * (0.35 + 0.65 * ramp(-1.1, -0.1, tooth[i])),
        }
    })
}
