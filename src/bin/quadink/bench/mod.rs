//! `quadink bench`: frame times, offscreen.

mod ink;
mod labels;
mod page;

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::Result;
use glam::DVec2;
use quadink::standalone::Offscreen;
use quadink::{Camera, Color, Font, Scene, Stats};

use crate::args::{BenchArgs, BenchScene};
use crate::font_args;
use crate::session::{Session, note_if_software};

const SIZE: [u32; 2] = [1920, 1080];
const SCREEN: DVec2 = DVec2::new(SIZE[0] as f64, SIZE[1] as f64);
const WARM_UP: i32 = 5;

/// Updates a scene for a frame, and gives its camera. The warm-up's frames have negative numbers.
type Animation<'a> = Box<dyn FnMut(&mut Scene, i32) -> Result<Camera> + 'a>;

struct Sample {
    frame: Duration,
    update: Duration,
    cpu: Duration,
    gpu: Option<Duration>,
    stats: Stats,
}

pub fn run(args: &BenchArgs, session: &Session) -> Result<()> {
    let mut scene = Scene::new(args.font.as_deref().map_or_else(|| Ok(Font::bundled()), font_args::open)?);
    scene.set_technique(args.technique.into());
    let started = Instant::now();
    let mut animate = match args.scene {
        BenchScene::Ink => return ink::run(args, session),
        BenchScene::Page => page::set_up(&mut scene, args)?,
        BenchScene::Labels => labels::set_up(&mut scene, args)?,
    };
    let set_up = started.elapsed();

    let (samples, device) = session.headless(|gpu| {
        let mut canvas = Offscreen::new(gpu, SIZE)?;
        let frame = |number: i32| {
            let started = Instant::now();
            let camera = animate(&mut scene, number)?;
            let update = started.elapsed();
            let report = canvas.draw(Color::WHITE, &[(&scene, &camera)])?;
            let (cpu, gpu) = (update + report.cpu_time, report.gpu_time);
            Ok(Sample { frame: started.elapsed(), update, cpu, gpu, stats: report.views[0].stats })
        };
        (-WARM_UP..args.frames as i32).map(frame).collect::<Result<Vec<Sample>>>()
    })?;
    note_if_software(&device);
    print(args, &summary(&device.name, set_up, &samples))
}

fn median<T: Ord>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut values: Vec<T> = values.collect();
    values.sort_unstable();
    (!values.is_empty()).then(|| values.swap_remove(values.len() / 2))
}

fn in_ms(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// `samples` start with the warm-up's.
fn summary(device: &str, set_up: Duration, samples: &[Sample]) -> serde_json::Value {
    let (first_frame, samples) = (samples[0].frame, &samples[WARM_UP as usize..]);
    let time = |of: fn(&Sample) -> Option<Duration>| median(samples.iter().filter_map(of)).map(in_ms);
    let count = |of: fn(&Stats) -> usize| median(samples.iter().map(|sample| of(&sample.stats)));
    serde_json::json!({
        "device": device,
        "frames": samples.len(),
        "glyphs": count(Stats::glyphs),
        "glyphs_mesh": count(|stats| stats.mesh_glyphs),
        "glyphs_cells": count(|stats| stats.cell_glyphs),
        "glyphs_table": count(|stats| stats.table_glyphs),
        "bars": count(|stats| stats.bars),
        "labels": count(|stats| stats.labels),
        "bytes_uploaded": count(|stats| stats.bytes_uploaded),
        "set_up_ms": in_ms(set_up),
        "update_ms": time(|sample| Some(sample.update)),
        "worst_frame_ms": samples.iter().map(|sample| sample.frame).max().map(in_ms),
        "draws": count(|stats| stats.draws),
        "first_frame_ms": in_ms(first_frame),
        "frame_ms": time(|sample| Some(sample.frame)),
        "cpu_ms": time(|sample| Some(sample.cpu)),
        "gpu_ms": time(|sample| sample.gpu),
    })
}

fn print(args: &BenchArgs, results: &serde_json::Value) -> Result<()> {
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
