//! The help and the read-out along the bottom of the window, in logical pixels.

use glam::DVec2;
use quadink::standalone::Report;
use quadink::{Anchor, Color, Label, Result, Scene, Stats, Technique};

use super::sheet::{INK, Kit, PAPER, text};

const BAR: f64 = 44.0;
const PADDING: f64 = 16.0;
const KEY: Color = Color::hex(0xf0_a0_78);
const HELP: [(&str, &str); 10] = [
    ("Tab", "scene"),
    ("Type", "to change the words"),
    ("Drag", "pan"),
    ("Wheel", "zoom"),
    ("Right drag", "tilt"),
    ("Home", "reset"),
    ("F1", "hide"),
    ("F2", "technique"),
    ("F3", "highlight"),
    ("Drop", "a font file"),
];

/// What the bar tells.
pub struct Status<'a> {
    pub technique: Technique,
    pub zoom: f64,
    pub last_frame: Option<&'a Report>,
    /// Shown in place of the counts.
    pub notice: Option<&'a str>,
}

pub fn compose(kit: &Kit, window: DVec2, status: &Status) -> Result<Scene> {
    let mut scene = Scene::default();
    let middle = window.y - BAR / 2.0;
    scene.add(kit.line(DVec2::new(0.0, middle), DVec2::new(window.x, middle), BAR).color(INK))?;
    let size = 13.0 * (window.x / 960.0).clamp(0.5, 1.0);
    let small = |words: &str, x: f64, y: f64| -> Label { text(words, size, x, middle + y).color(PAPER) };

    let mut x = PADDING;
    for (key, action) in HELP {
        for (words, color, gap) in [(key, KEY, 0.4), (action, PAPER, 1.4)] {
            let id = scene.add(small(words, x, -4.0).color(color))?;
            x += scene.measure(id)?.block.size().x + gap * size;
        }
    }
    let dim = PAPER.with_alpha(180);
    scene.add(small(&status.notice.map_or_else(|| counts(status), str::to_owned), PADDING, 14.0).color(dim))?;
    if let Some(report) = status.last_frame {
        let in_ms = |time: std::time::Duration| format!("{:.2} ms", time.as_secs_f64() * 1e3);
        let times = format!("CPU {}   GPU {}", in_ms(report.cpu_time), report.gpu_time.map_or("–".into(), in_ms));
        scene.add(small(&times, window.x - PADDING, 14.0).color(dim).anchor(Anchor::BaselineRight))?;
    }
    Ok(scene)
}

fn counts(status: &Status) -> String {
    let stats: Stats = status.last_frame.map(|report| report.views[0].stats).unwrap_or_default();
    let zoom = format!("{:.*}", if status.zoom < 10.0 { 2 } else { 0 }, status.zoom);
    let Stats { mesh_glyphs, cell_glyphs, table_glyphs, .. } = stats;
    format!("{:?}: {mesh_glyphs} mesh, {cell_glyphs} cells, {table_glyphs} table  ·  zoom {zoom}×", status.technique)
}
