//! The help and the read-out along the bottom of the window, in logical pixels.

use glam::DVec2;
use quadink::standalone::Report;
use quadink::{Anchor, Color, Label, Result, Scene, Stats, Technique};

use super::sheet::{INK, Kit, PAPER, text};
use crate::args::DemoScene;

const BAR: f64 = 44.0;
const PADDING: f64 = 16.0;
const KEY: Color = Color::hex(0xf0_a0_78);

fn help(scene: DemoScene) -> impl Iterator<Item = (&'static str, &'static str)> {
    let own: &[(&str, &str)] = match scene {
        DemoScene::Cad => &[("Click", "select"), ("Drag", "orbit"), ("Right drag", "pan")],
        DemoScene::Site => &[("Click", "select"), ("Drag", "pan"), ("Right drag", "tilt")],
        DemoScene::Paper | DemoScene::Brick | DemoScene::Burlap => {
            &[("← →", "material"), ("Type", "words"), ("Enter", "write"), ("Drag", "orbit"), ("Right drag", "light")]
        }
        _ => &[("Type", "to change the words"), ("F3", "highlight"), ("Drag", "pan"), ("Right drag", "tilt")],
    };
    let is_ink = matches!(scene, DemoScene::Paper | DemoScene::Brick | DemoScene::Burlap);
    let common = [("Wheel", "zoom"), ("Home", "reset"), ("F1", "hide"), ("F2", "technique"), ("Drop", "a font file")];
    [("Tab", "scene")]
        .into_iter()
        .chain(own.iter().copied())
        .chain(common.into_iter().filter(move |&(key, _)| !(is_ink && key == "F2")))
}

/// What the bar tells.
pub struct Status<'a> {
    pub scene: DemoScene,
    /// How many the drawing has, if there is one.
    pub labels: Option<usize>,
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
    for (key, action) in help(status.scene) {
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
    let Stats { mesh_glyphs, cell_glyphs, table_glyphs, bars, .. } = stats;
    if let Some(page) = status.last_frame.and_then(|report| report.pages.last()) {
        return format!("{} letters and drips  ·  zoom {zoom}×", page.marks);
    }
    let labels = status.labels.map_or(String::new(), |count| format!("  ·  {count} labels"));
    format!(
        "{:?}: {mesh_glyphs} mesh, {cell_glyphs} cells, {table_glyphs} table, {bars} bars  ·  zoom {zoom}×{labels}",
        status.technique
    )
}
