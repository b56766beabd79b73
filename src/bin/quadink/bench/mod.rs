//! `quadink bench`: frame times, offscreen.

mod ink;
mod labels;
mod page;

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::Result;
use glam::DVec2;
use quadink::standalone::{Offscreen, Report};
use quadink::{Camera, Color, Font, FrameTimes, Scene, Stats};

use crate::args::{BenchArgs, BenchScene};
use crate::profiler::{ProfileArgs, in_ms};
use crate::session::{Session, note_if_software};
use crate::{capture, font_args};

const SIZE: [u32; 2] = [1920, 1080];
const SCREEN: DVec2 = DVec2::new(SIZE[0] as f64, SIZE[1] as f64);
const WARM_UP: i32 = 5;

/// Updates a scene for a frame, and gives its camera. The warm-up's frames have negative numbers.
type Animation<'a> = Box<dyn FnMut(&mut Scene, i32) -> Result<Camera> + 'a>;

struct Sample {
    frame: Duration,
    update: Duration,
    report: Report,
}

impl Sample {
    /// Times a frame that was `started` and has been updated, and captures it if it is due. `before` are the earlier ones.
    fn of(
        started: Instant,
        before: &[Self],
        profile: &mut ProfileArgs,
        mut draw: impl FnMut() -> quadink::Result<Report>,
    ) -> Result<Self> {
        let (update, last) = (started.elapsed(), before.last().filter(|_| before.len() > WARM_UP as usize));
        let report = match profile.take_if_due(before.len() as u32 + 1, last.map(|sample| sample.frame)) {
            Some(path) => capture::frame(Some(&path), || Ok(draw()?))?,
            None => draw()?,
        };
        Ok(Self { frame: started.elapsed(), update, report })
    }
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
        let (mut canvas, mut samples, mut profile) = (Offscreen::new(gpu, SIZE)?, Vec::new(), args.profile.clone());
        for number in -WARM_UP..args.frames as i32 {
            let started = Instant::now();
            let camera = animate(&mut scene, number)?;
            samples
                .push(Sample::of(started, &samples, &mut profile, || canvas.draw(Color::WHITE, &[(&scene, &camera)]))?);
        }
        profile.warn_if_missed();
        Ok(samples)
    })?;
    note_if_software(&device);
    print(args, &summary(&device.name, set_up, &samples))
}

/// `all` start with the warm-up's.
fn summary(device: &str, set_up: Duration, all: &[Sample]) -> serde_json::Value {
    let samples = &all[WARM_UP as usize..];
    let percentile = |percent: u8, of: &dyn Fn(&Sample) -> Option<Duration>| {
        let mut times = FrameTimes::new(samples.len());
        samples.iter().filter_map(of).for_each(|time| times.push(time));
        times.percentile(percent).map(in_ms)
    };
    let stats = |sample: &Sample| sample.report.views.first().map(|view| view.stats).unwrap_or_default();
    let count = |of: fn(&Stats) -> usize| {
        let mut counts: Vec<usize> = samples.iter().map(|sample| of(&stats(sample))).collect();
        *counts.select_nth_unstable(samples.len() / 2).1
    };
    let parts = |of: &dyn Fn(&Report) -> Vec<(&'static str, Duration)>| {
        let names = of(&samples[0].report).into_iter().enumerate();
        let medians =
            names.map(|(index, (name, _))| (name, percentile(50, &|sample| Some(of(&sample.report).get(index)?.1))));
        serde_json::Value::from_iter(medians)
    };
    serde_json::json!({
        "device": device,
        "frames": samples.len(),
        "glyphs": count(Stats::glyphs),
        "glyphs_mesh": count(|stats| stats.mesh_glyphs),
        "glyphs_cells": count(|stats| stats.cell_glyphs),
        "glyphs_table": count(|stats| stats.table_glyphs),
        "glyphs_pen": count(|stats| stats.pen_glyphs),
        "bars": count(|stats| stats.bars),
        "labels": count(|stats| stats.labels),
        "draws": count(|stats| stats.draws),
        "bytes_uploaded": count(|stats| stats.bytes_uploaded),
        "forms_built": all.iter().map(|sample| stats(sample).forms_built).sum::<usize>(),
        "forms_evicted": all.iter().map(|sample| stats(sample).forms_evicted).sum::<usize>(),
        "cache_bytes": count(|stats| stats.glyph_memory_used),
        "set_up_ms": in_ms(set_up),
        "first_frame_ms": in_ms(all[0].frame),
        "frame_ms": percentile(50, &|sample| Some(sample.frame)),
        "p99_frame_ms": percentile(99, &|sample| Some(sample.frame)),
        "worst_frame_ms": percentile(100, &|sample| Some(sample.frame)),
        "update_ms": percentile(50, &|sample| Some(sample.update)),
        "cpu_ms": percentile(50, &|sample| Some(sample.update + sample.report.cpu_time)),
        "cpu_stages_ms": parts(&|report| report.views.iter().take(1).flat_map(|view| view.times.named()).collect()),
        "gpu_ms": percentile(50, &|sample| sample.report.gpu_time()),
        "gpu_parts_ms": parts(&|report| report.gpu_parts.clone()),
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
