//! The controls of the ink scenes: arrows for the material, a button that plays, and a slider for each effect.

use std::ops::RangeInclusive;

use glam::DVec2;
use quadink::ink::Page;
use quadink::{Anchor, Color, Result, Scene};

use super::sheet::{INK, Kit, PAPER, text};

const LEFT: f64 = 28.0;
/// The sliders' tracks run between these.
const TRACK: [f64; 2] = [108.0, 188.0];
const BUTTONS: f64 = 36.0;
const FIRST_ROW: f64 = 72.0;
const ROW: f64 = 21.0;
const ACCENT: Color = Color::hex(0xf0_a0_78);

type Slider = (&'static str, RangeInclusive<f32>, fn(&mut Page) -> &mut f32);

const SLIDERS: [Slider; 12] = [
    ("Spread", -0.06..=0.06, |page| &mut page.style.spread),
    ("Feather", 0.0..=0.04, |page| &mut page.style.feather),
    ("Wick", 0.0..=0.05, |page| &mut page.style.wick),
    ("Skip", 0.0..=1.0, |page| &mut page.style.skip),
    ("Absorption", 0.0..=1.0, |page| &mut page.style.absorption),
    ("Opacity", 0.0..=1.0, |page| &mut page.style.opacity),
    ("Written", 0.0..=1.0, |page| &mut page.style.written),
    ("Drips", 0.0..=1.5, |page| &mut page.style.drips),
    ("Emboss", -0.04..=0.04, |page| &mut page.style.emboss),
    ("Relief", 0.0..=3.0, |page| &mut page.surface.displacement),
    ("Wetness", 0.0..=1.0, |page| &mut page.style.wetness),
    ("Glow", 0.0..=1.0, |page| &mut page.style.glow),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    Previous,
    Next,
    Play,
    Slider(usize),
}

fn row_of(slider: usize) -> f64 {
    FIRST_ROW + ROW * slider as f64
}

/// The control at a point, in logical pixels.
pub fn control_at(point: DVec2) -> Option<Control> {
    let buttons = [(Control::Previous, LEFT + 10.0), (Control::Next, LEFT + 44.0), (Control::Play, TRACK[1] - 12.0)];
    let button =
        buttons.into_iter().find(|&(_, x)| point.distance(DVec2::new(x, BUTTONS)) < 16.0).map(|(control, _)| control);
    let is_on_track = |&slider: &usize| {
        (point.y - row_of(slider)).abs() <= ROW / 2.0 && (TRACK[0] - 8.0..TRACK[1] + 8.0).contains(&point.x)
    };
    button.or_else(|| (0..SLIDERS.len()).find(is_on_track).map(Control::Slider))
}

/// Moves a slider's knob to `x`. It catches at zero.
pub fn slide(page: &mut Page, slider: usize, x: f64) {
    let (_, range, value) = &SLIDERS[slider];
    let span = range.end() - range.start();
    let wanted = range.start() + span * ((x - TRACK[0]) / (TRACK[1] - TRACK[0])).clamp(0.0, 1.0) as f32;
    *value(page) = if wanted.abs() < 0.03 * span { 0.0 } else { wanted };
}

pub fn compose(scene: &mut Scene, kit: &Kit, page: &mut Page) -> Result<()> {
    let (middle, bottom) = (LEFT.midpoint(TRACK[1]), row_of(SLIDERS.len()));
    scene.add(
        kit.line(DVec2::new(middle, 12.0), DVec2::new(middle, bottom), TRACK[1] - LEFT + 32.0)
            .color(INK.with_alpha(215)),
    )?;
    for (x, toward) in [(LEFT + 10.0, -1.0), (LEFT + 44.0, 1.0), (TRACK[1] - 12.0, 1.0)] {
        let (center, is_play) = (DVec2::new(x, BUTTONS), x > middle);
        scene.add(kit.dot(center, 26.0).color(if is_play { ACCENT } else { PAPER }))?;
        let [tip, upper, lower] =
            [(5.0, 0.0), (-2.5, -6.0), (-2.5, 6.0)].map(|(x, y)| center + DVec2::new(x * toward, y));
        let marks = if is_play {
            vec![kit.triangle([tip, upper, lower])]
        } else {
            vec![kit.line(upper, tip, 2.0), kit.line(lower, tip, 2.0), kit.dot(tip, 2.0)]
        };
        marks.into_iter().try_for_each(|mark| scene.add(mark.color(INK)).map(drop))?;
    }
    for (index, (name, range, value)) in SLIDERS.iter().enumerate() {
        let at = |share: f32| DVec2::new(TRACK[0] + (TRACK[1] - TRACK[0]) * f64::from(share), row_of(index));
        scene.add(text(name, 13.0, LEFT, row_of(index)).color(PAPER).anchor(Anchor::MiddleLeft))?;
        scene.add(kit.line(at(0.0), at(1.0), 1.5).color(PAPER.with_alpha(110)))?;
        scene.add(kit.dot(at((*value(page) - range.start()) / (range.end() - range.start())), 9.0).color(ACCENT))?;
    }
    Ok(())
}
