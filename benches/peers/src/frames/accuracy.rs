//! Each renderer's error against exact coverage.

#[expect(dead_code, reason = "the tests' limits are not used here")]
#[path = "../../../../tests/support/exact.rs"]
mod exact;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use kurbo::{Affine, BezPath};
use quadink::glam::{DMat3, DVec2};

use super::scenes::{LINE, TURN};
use super::shaper::Shaper;
use super::work::{Block, Pose, SCREEN, SIZE, Shot, Work};
use crate::font::FontFile;
use crate::renderers::{Bench, Kind};

/// The most times that a character is drawn, each time at another fraction of a pixel.
const REPEATS: usize = 8;

/// The mean absolute error over the pixels that an edge crosses and any others that differ, as in quadink's tests.
pub fn mean_errors(bench: &Bench, font: &FontFile, size: f64, pose: Pose) -> Result<BTreeMap<Kind, f64>> {
    let mut runs = Vec::new();
    for kind in bench.able(pose) {
        runs.push((kind, bench.renderer(kind)?, 0.0, 0));
    }
    for sheet in sheets(font, size, pose)? {
        let shot = sheet.shot(0);
        let due = reference(&sheet, &shot);
        for (_, renderer, sum, pixels) in &mut runs {
            renderer.load(&sheet)?;
            renderer.draw(&sheet, &shot)?;
            let error = exact::Error::of(&renderer.read()?.coverage(), &due);
            *sum += error.mean * error.judged as f64;
            *pixels += error.judged;
        }
    }
    Ok(runs.into_iter().map(|(kind, _, sum, pixels)| (kind, sum / pixels as f64)).collect())
}

/// The page's characters, each alone in a cell, so that neither kerning nor an overlap counts as an error.
fn sheets(font: &FontFile, size: f64, pose: Pose) -> Result<Vec<Work>> {
    let (mut shaper, mut inks) = (Shaper::new(font, size)?, Vec::new());
    for character in BTreeSet::from_iter(LINE.chars()) {
        inks.extend(shaper.shape(&character.to_string())?.first().map(|glyph| (character, glyph.ink)));
    }
    let pitch = inks.iter().map(|(_, [min, max])| min.distance(*max)).fold(0.0, f64::max) + 6.0;
    let [columns, rows] = (SCREEN / pitch).to_array().map(|count| count as usize);
    ensure!(rows > 0, "a glyph of {} at {size} px is larger than the frame", font.name);
    let inks = inks.repeat((columns * rows / inks.len()).clamp(1, REPEATS));

    let (mut rng, angle) = (fastrand::Rng::with_seed(1), if pose == Pose::Upright { 0.0 } else { TURN });
    let mut block = |(index, (character, [min, max])): (usize, &(char, [DVec2; 2]))| {
        let middle = (DVec2::new((index % columns) as f64, (index / columns) as f64) + 0.5) * pitch - SCREEN / 2.0;
        let origin = middle + DVec2::new(rng.f64(), rng.f64()) - DVec2::from_angle(angle).rotate(min.midpoint(*max));
        Block { text: character.to_string(), origin, angle, line_height: 1.0 }
    };
    let sheet = |inks: &[_]| {
        Work::new(font, size, pose, inks.iter().enumerate().map(&mut block).collect(), |_| DMat3::IDENTITY)
    };
    inks.chunks(columns * rows).map(sheet).collect()
}

fn reference(work: &Work, shot: &Shot) -> Vec<f64> {
    let mut path = BezPath::new();
    for line in &work.lines {
        for glyph in &line.glyphs {
            let to_pixels = shot.affine(line) * Affine::translate((glyph.at.x, glyph.at.y)) * Affine::scale(work.size);
            path.extend(to_pixels * exact::glyph_path(work.font.as_ref(), glyph.id as u16));
        }
    }
    exact::fill(&path, DMat3::IDENTITY, SIZE)
}
