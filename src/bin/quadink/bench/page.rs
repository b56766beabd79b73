//! The frame filled with text, zooming in.

use anyhow::{Result, ensure};
use glam::{DMat3, DVec2};
use quadink::{Camera, Label, Scene};

use super::{Animation, SCREEN, SIZE};
use crate::args::BenchArgs;

const ZOOM_STEP: f64 = 1.003;
const LINE_HEIGHT: f64 = 1.2;
const LINE: &str = "Sphinx of black quartz, judge my vow. R12.5 M8x1.25 SECTION A-A & the Quick brown fox 3947 ";

pub fn set_up(scene: &mut Scene, args: &BenchArgs) -> Result<Animation<'static>> {
    let (size, turn) = (args.size, DMat3::from_angle(args.rotate.to_radians()));
    let extent = turn.abs().transform_vector2(SCREEN);
    let page = scene.add(Label::new(LINE).size(size))?;
    let repeats = (extent.x / scene.measure(page)?.block.size().x).ceil();
    let rows = (extent.y / (size * LINE_HEIGHT)).ceil();
    ensure!(repeats * rows * LINE.len() as f64 <= 8e6, "a page at this size would have over eight million characters");
    let text = vec![LINE.repeat(repeats as usize); rows as usize].join("\n");
    let first_baseline = [-extent.x / 2.0, extent.y / 2.0 - size, 0.0];
    scene.edit(page, |label| *label = Label::new(text).size(size).line_height(LINE_HEIGHT).at(first_baseline))?;
    Ok(Box::new(move |_, frame| {
        let zoom = ZOOM_STEP.powi(frame);
        Ok(Camera::projective(
            DMat3::from_scale_angle_translation(DVec2::new(zoom, -zoom), 0.0, SCREEN / 2.0) * turn,
            SIZE,
        ))
    }))
}
