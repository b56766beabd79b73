//! `quadink bench`: frame times, offscreen.

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use glam::{DMat3, DVec2};
use quadink::{Camera, Color, Font, Label, Scene, Stats};

use crate::args::{BenchArgs, BenchScene};
use crate::files;
use crate::session::{Session, note_if_software};

const SIZE: [u32; 2] = [1920, 1080];
const WARM_UP: u32 = 5;
const ZOOM_STEP: f64 = 1.003;
const LINE_HEIGHT: f64 = 1.2;
const LINE: &str = "Sphinx of black quartz, judge my vow. R12.5 M8x1.25 SECTION A-A & the Quick brown fox 3947 ";

struct Sample {
    frame: Duration,
    cpu: Duration,
    gpu: Option<Duration>,
    stats: Stats,
}

pub fn run(args: &BenchArgs, session: &Session) -> Result<()> {
    let BenchScene::Page = args.scene;
    let font = args.font.as_deref().map_or_else(|| Ok(Font::bundled()), files::font)?;
    let screen = DVec2::new(SIZE[0].into(), SIZE[1].into());
    let turn = DMat3::from_angle(args.rotate.to_radians());
    let extent = turn.abs().transform_vector2(screen);
    let mut scene = page(font, args.size, extent)?;
    scene.set_technique(args.technique.into());

    let (samples, device) = session.offscreen(SIZE, |canvas| {
        let frame = |number: u32| {
            let started = Instant::now();
            // The warm-up zooms too, so that the first timed frame is at the size that was asked for.
            let zoom = ZOOM_STEP.powf(f64::from(number) - f64::from(WARM_UP));
            let view = DMat3::from_scale_angle_translation(DVec2::new(zoom, -zoom), 0.0, screen / 2.0);
            let camera = Camera::projective(view * turn, SIZE);
            let report = canvas.draw(Color::WHITE, &[(&scene, camera)])?;
            Ok(Sample {
                frame: started.elapsed(),
                cpu: report.cpu_time,
                gpu: report.gpu_time,
                stats: report.views[0].stats,
            })
        };
        (0..WARM_UP + args.frames).map(frame).collect::<Result<Vec<Sample>>>()
    })?;
    note_if_software(&device);
    print(args, &device.name, samples[0].frame, &samples[WARM_UP as usize..])
}

/// Lines that fill `extent`, about the origin.
fn page(font: Font, size: f64, extent: DVec2) -> Result<Scene> {
    let mut scene = Scene::new(font);
    let line = scene.add(Label::new(LINE).size(size))?;
    let repeats = (extent.x / scene.measure(line)?.block.size().x).ceil();
    let rows = (extent.y / (size * LINE_HEIGHT)).ceil();
    ensure!(repeats * rows * LINE.len() as f64 <= 8e6, "a page at this size would have over eight million characters");
    let text = vec![LINE.repeat(repeats as usize); rows as usize].join("\n");
    let first_baseline = [-extent.x / 2.0, extent.y / 2.0 - size, 0.0];
    scene.edit(line, |label| *label = Label::new(text).size(size).line_height(LINE_HEIGHT).at(first_baseline))?;
    Ok(scene)
}

fn median<T: Ord>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut values: Vec<T> = values.collect();
    values.sort_unstable();
    (!values.is_empty()).then(|| values.swap_remove(values.len() / 2))
}

fn print(args: &BenchArgs, device: &str, first_frame: Duration, samples: &[Sample]) -> Result<()> {
    let in_ms = |time: Duration| time.as_micros() as f64 / 1000.0;
    let time = |of: fn(&Sample) -> Option<Duration>| median(samples.iter().filter_map(of)).map(in_ms);
    let count = |of: fn(&Stats) -> usize| median(samples.iter().map(|sample| of(&sample.stats)));
    let results = serde_json::json!({
        "device": device,
        "size": args.size,
        "frames": samples.len(),
        "glyphs": count(Stats::glyphs),
        "glyphs_mesh": count(|stats| stats.mesh_glyphs),
        "glyphs_cells": count(|stats| stats.cell_glyphs),
        "glyphs_table": count(|stats| stats.table_glyphs),
        "draws": count(|stats| stats.draws),
        "first_frame_ms": in_ms(first_frame),
        "frame_ms": time(|sample| Some(sample.frame)),
        "cpu_ms": time(|sample| Some(sample.cpu)),
        "gpu_ms": time(|sample| sample.gpu),
    });
    let mut out = std::io::stdout().lock();
    if args.json {
        writeln!(out, "{results}")?;
    } else {
        for (name, value) in results.as_object().into_iter().flatten() {
            writeln!(out, "{name:<16}{}", value.as_str().map_or_else(|| value.to_string(), str::to_owned))?;
        }
    }
    Ok(())
}
