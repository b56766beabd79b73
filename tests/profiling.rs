//! Captures, timers, counters and debug views.

use std::path::Path;
use std::process::Command;

use quadink::glam::DVec2;
use quadink::standalone::Offscreen;
use quadink::{Camera, Color, DebugView, Label};
use serde_json::Value;

use crate::command::{quadink_unvalidated, succeeded};
use crate::support::{blocks, scene_of, upright, with_canvas, with_gpu};

/// Checks that everything in a capture is named and has its source. Returns each piece of work's regions.
pub fn replay(capture: &Path) -> Vec<String> {
    // The module is installed for Debian's own Python.
    let output = Command::new("/usr/bin/python3").arg("tests/replay.py").arg(capture).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let found: Value = serde_json::from_slice(&output.stdout).unwrap();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let is_ours = |each: &&Value| text(&each["kind"]) != "Device" && !text(&each["name"]).starts_with("Baked");
    let unnamed: Vec<_> = found["resources"]
        .as_array()
        .unwrap()
        .iter()
        .filter(is_ours)
        .filter(|each| !text(&each["name"]).starts_with("quadink: "))
        .collect();
    assert!(unnamed.is_empty(), "{unnamed:?}");
    let regions = |work: &Value| {
        for files in work["sources"].as_array().unwrap().iter().map(|stage| stage.as_object().unwrap()) {
            let is_whole =
                |(name, contents): (&String, &Value)| text(contents).contains(&std::fs::read_to_string(name).unwrap());
            assert!(!files.is_empty() && files.iter().all(is_whole), "{:?}", files.keys().collect::<Vec<_>>());
        }
        assert_ne!(work["regions"], Value::Array(Vec::new()), "{}", work["name"]);
        work["regions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|region| text(region).replace("quadink: ", ""))
            .collect::<Vec<_>>()
            .join(" > ")
    };
    found["work"].as_array().unwrap().iter().map(regions).collect()
}

#[test]
fn a_capture_has_names_regions_and_source() {
    let folder = tempfile::tempdir().unwrap();
    for (args, regions) in [
        ("render --text=Hi -o a.png", ["upload glyphs", "pass > text > Cells: 2 quads"]),
        ("render --text=Hi --ink=paper -o a.png", ["upload maps", "pass > ink > letters"]),
        ("demo --scene=cad -o a.png", ["pass > model", "pass > text"]),
        ("bench --scene=page --size=500 --frames=2 --capture-frame=7", ["pass", "pass > text > "]),
    ] {
        succeeded(
            quadink_unvalidated(folder.path()).args(args.split(' ')).arg("--capture=my frame.rdc").output().unwrap(),
        );
        let found = replay(&folder.path().join("my frame.rdc"));
        assert!(regions.iter().all(|region| found.iter().any(|work| work.starts_with(region))), "{args}: {found:?}");
    }
}

#[test]
fn without_renderdoc_the_message_says_how_to_get_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = quadink_unvalidated(folder.path());
    let drivers: Vec<_> =
        Path::new("/usr/share/vulkan/icd.d").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    command.env("VK_ICD_FILENAMES", std::env::join_paths(drivers).unwrap()).env("XDG_DATA_DIRS", folder.path());
    let output = command.args(["render", "--text=a", "-o", "a.png", "--capture=a.rdc"]).output().unwrap();
    assert!(!output.status.success() && String::from_utf8(output.stderr).unwrap().contains("renderdoc.org"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_report_has_the_time_of_each_part_and_counts_what_was_built() {
    let (scene, camera) = (scene_of([Label::new("abba").size(30.0)]), Camera::flat(DVec2::ZERO, 1.0, [200, 80]));
    with_gpu(|gpu| {
        let mut canvas = Offscreen::new(gpu, [200, 80]).unwrap();
        let [first, second] = [(); 2].map(|()| canvas.draw(Color::WHITE, &[(&scene, &camera)]).unwrap());
        assert_eq!(first.gpu_parts.iter().map(|part| part.0).collect::<Vec<_>>(), ["uploads", "text"]);
        assert!(
            !first.gpu_time().unwrap().is_zero()
                && !first.views[0].times.build.is_zero()
                && second.views[0].times.build.is_zero()
        );
        let [first, second] = [first, second].map(|report| report.views[0].stats);
        assert_eq!([first.forms_built, second.forms_built, second.bytes_uploaded], [2, 0, 0]);
        assert!(
            (1..=first.bytes_uploaded).contains(&first.glyph_memory_used)
                && first.glyph_memory_used == second.glyph_memory_used
        );
    });
}

#[test]
fn debug_views_colour_by_technique_and_count_overdraw() {
    let block = |size: f64, x: f64| Label::new("A").fonts(blocks()).size(size).at([x, 0.0, 0.0]);
    let mut scene = scene_of([block(10.0, 0.0), block(50.0, 20.0), block(600.0, 60.0).rotation(1e-3)]);
    with_canvas([100, 20], |canvas| {
        let mut row = |view: DebugView| {
            scene.set_debug_view(view);
            let pixels =
                canvas.pixels(&scene, &Camera::projective(upright(1.0, 0.0, 20.0), [100, 20]), Color::TRANSPARENT).0;
            [5, 15, 40, 65, 90].map(|x| pixels[1600 + x])
        };
        let [table, bare, cells, _, mesh] = row(DebugView::Technique);
        assert_eq!([table, cells, mesh], [DebugView::TABLE, DebugView::CELLS, DebugView::MESH].map(Color::to_array));
        assert_eq!((bare, row(DebugView::Overdraw).map(|pixel| pixel[3])), ([0; 4], [64, 0, 64, 112, 64]));
    });
}

#[test]
fn shaders_are_ascii_since_other_text_reaches_a_capture_garbled() {
    for path in Path::new("shaders").read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        assert!(std::fs::read(&path).unwrap().is_ascii(), "{path:?}");
    }
}
