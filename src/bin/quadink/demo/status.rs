//! What the demo's bar says.

use quadink::standalone::Report;
use quadink::{Stats, Technique};

use crate::args::DemoScene;

pub fn help(scene: DemoScene) -> impl Iterator<Item = (&'static str, &'static str)> {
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

/// `labels` is how many the drawing has, if there is one.
pub fn counts(last_frame: Option<&Report>, technique: Technique, zoom: f64, labels: Option<usize>) -> String {
    let stats: Stats = last_frame.map(|report| report.views[0].stats).unwrap_or_default();
    let zoom = format!("{:.*}", if zoom < 10.0 { 2 } else { 0 }, zoom);
    let Stats { mesh_glyphs, cell_glyphs, table_glyphs, bars, .. } = stats;
    if let Some(page) = last_frame.and_then(|report| report.pages.last()) {
        return format!("{} letters and drips  ·  zoom {zoom}×", page.marks());
    }
    let labels = labels.map_or(String::new(), |count| format!("  ·  {count} labels"));
    format!(
        "{technique:?}: {mesh_glyphs} mesh, {cell_glyphs} cells, {table_glyphs} table, {bars} bars  ·  zoom {zoom}×{labels}",
    )
}
