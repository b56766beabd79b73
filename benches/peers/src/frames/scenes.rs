//! The work that is timed.

use std::f64::consts::PI;

use anyhow::Result;
use quadink::glam::{DMat3, DVec2, DVec3};

use super::shaper::Shaper;
use super::work::{Block, Pose, SCREEN, Work, mapped_box};
use crate::font::FontFile;
use crate::prose::Language;

pub const LINE: &str = "Sphinx of black quartz, judge my vow. R12.5 M8x1.25 SECTION A-A & the Quick brown fox 3947 ";
pub const TURN: f64 = PI / 6.0;
pub const LABEL_SIZE: u32 = 12;
const LINE_HEIGHT: f64 = 1.2;
const ZOOM_STEP: f64 = 1.003;
const IDEOGRAPHS: usize = 3000;
const LABEL_GRID: [u32; 2] = [40, 25];

/// The frame filled with [`LINE`], zooming in.
pub fn page(font: &FontFile, size: f64, pose: Pose) -> Result<Work> {
    font.check_covers(LINE)?;
    filled(font, size, pose, |shaper, width| shaper.fill(&mut LINE.chars().cycle(), width))
}

/// The frame filled with Chinese prose, zooming in.
pub fn cjk_page(font: &FontFile, size: f64) -> Result<Work> {
    let text = Language::chinese(font.ideographs(IDEOGRAPHS)?).unbroken((SCREEN.x / size + 2.0).powi(2) as usize);
    let mut characters = text.chars();
    filled(font, size, Pose::Upright, |shaper, width| shaper.fill(&mut characters, width))
}

/// Lines stop at the edge of the first frame, because glyphon rasterises the whole of any line in view.
fn filled(
    font: &FontFile,
    size: f64,
    pose: Pose,
    mut line: impl FnMut(&mut Shaper, f64) -> Result<String>,
) -> Result<Work> {
    let view = match pose {
        Pose::Upright => DMat3::IDENTITY,
        Pose::Turned => DMat3::from_angle(TURN),
        // The top of the screen is three times as far away as the bottom.
        Pose::Perspective => DMat3::from_cols(DVec3::X, DVec3::new(0.0, 1.0, 1.0 / SCREEN.y), DVec3::Z),
    };
    let [min, max] = mapped_box(view.inverse(), [-SCREEN / 2.0, SCREEN / 2.0]);
    let (mut shaper, rows) = (Shaper::new(font, size)?, ((max.y - min.y) / (size * LINE_HEIGHT)).ceil() as usize);
    let text = (0..rows).map(|_| line(&mut shaper, max.x - min.x)).collect::<Result<Vec<String>>>()?.join("\n");
    let block = Block { text, origin: DVec2::new(min.x, max.y - size), angle: 0.0, line_height: LINE_HEIGHT };
    let camera = move |frame: u32| DMat3::from_scale(DVec2::splat(ZOOM_STEP.powf(frame.into()))) * view;
    Work::new(font, size, pose, vec![block], camera)
}

/// A thousand distinct labels at every angle, under a camera that pans in a circle.
pub fn labels(font: &FontFile) -> Result<Work> {
    let (mut rng, [columns, rows]) = (fastrand::Rng::with_seed(1), LABEL_GRID);
    let label = |index: u32| {
        let cell = DVec2::new(f64::from(index % columns) + rng.f64(), f64::from(index / columns) + rng.f64());
        Block {
            text: format!("{}{:06}", ["LOT ", "MH-", "OAK ", "PEG ", "No. "][rng.usize(..5)], index * 997),
            origin: (cell / DVec2::new(columns.into(), rows.into()) - 0.5) * SCREEN,
            angle: (rng.f64() - 0.5) * PI,
            line_height: LINE_HEIGHT,
        }
    };
    let camera = |frame: u32| DMat3::from_translation(DVec2::from_angle(0.15 * f64::from(frame)) * 40.0);
    Work::new(font, LABEL_SIZE.into(), Pose::Turned, (0..columns * rows).map(label).collect(), camera)
}

/// A line of ideographs that gets the driver to compile its pipelines, and then 3,000 others.
pub fn cold(font: &FontFile, size: f64) -> Result<[Work; 2]> {
    const PRIMER: usize = 16;
    let ideographs = font.ideographs(PRIMER + IDEOGRAPHS)?;
    let sheet = |ideographs: &[char]| {
        let rows: Vec<String> = ideographs.chunks((SCREEN.x / size) as usize).map(String::from_iter).collect();
        // Over 24 px, the lines must overlap for every glyph to be in view.
        let line_height = LINE_HEIGHT.min((SCREEN.y / size - 1.0) / rows.len() as f64);
        let origin = DVec2::new(-SCREEN.x / 2.0, SCREEN.y / 2.0 - size);
        let block = Block { text: rows.join("\n"), origin, angle: 0.0, line_height };
        Work::new(font, size, Pose::Upright, vec![block], |_| DMat3::IDENTITY)
    };
    Ok([sheet(&ideographs[..PRIMER])?, sheet(&ideographs[PRIMER..])?])
}
