//! `frames`: the same text through every renderer, for time and for error.

mod accuracy;
mod chart;
mod picture;
mod results;
mod scenes;
mod shaper;
mod timing;
mod work;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

pub use picture::Picture;
pub use work::{Line, Pose, SCREEN, SIZE, Shot, Work};

use crate::args::FramesArgs;
use crate::font::FontFile;
use crate::renderers::Bench;
use crate::report::{self, median};
use results::{Errors, Results, Times};

#[derive(Clone, Copy, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    /// The frame filled with one line, repeated, zooming in 0.3% a frame
    Page,
    /// The page turned by 30 degrees
    Turned,
    /// The page leaning away
    Perspective,
    /// A page of Chinese, zooming in
    Cjk,
    /// A thousand labels at mixed angles, panning
    Labels,
    /// The first frame of 3,000 distinct ideographs
    Cold,
    /// The error against exact coverage, upright and turned
    Error,
}

impl Task {
    fn name(self) -> String {
        self.to_possible_value().expect("none is skipped").get_name().into()
    }

    fn font(self, args: &FramesArgs) -> Result<FontFile> {
        FontFile::open(if matches!(self, Self::Cjk | Self::Cold) { &args.cjk_font } else { &args.font })
    }

    fn sizes(self, args: &FramesArgs) -> &[u32] {
        match self {
            Self::Labels => &[scenes::LABEL_SIZE],
            Self::Cold => &args.cold_sizes,
            _ => &args.sizes,
        }
    }
}

pub fn run(args: &FramesArgs) -> Result<()> {
    // A missing font should not end the run minutes in.
    let fonts = args.work.iter().map(|task| task.font(args)).collect::<Result<Vec<FontFile>>>()?;
    let bench = Bench::new(args)?;
    let mut results = Results {
        device: bench.devices.name().into(),
        driver: bench.devices.driver.clone(),
        cores: std::thread::available_parallelism()?.into(),
        harfbuzz: bench.harfbuzz_version(),
        hb_one_sample: args.hb_one_sample,
        times: Vec::new(),
        errors: Vec::new(),
    };
    for (&task, font) in args.work.iter().zip(&fonts) {
        for &size in task.sizes(args) {
            eprintln!("{} at {size} px", task.name());
            measure(args, &bench, task, font, size, &mut results)?;
        }
    }
    results.errors.sort_by_key(|row| row.turned);
    results.print(&bench.kinds);
    if let Some(path) = &args.json {
        report::write_json(path, &results)?;
    }
    args.chart.as_deref().map_or(Ok(()), |path| report::write(path, chart::draw(&results)?))
}

fn measure(args: &FramesArgs, bench: &Bench, task: Task, font: &FontFile, size: u32, out: &mut Results) -> Result<()> {
    let px = f64::from(size);
    let warm = |work: Work| timing::warm(bench, &work, args.frames).map(|timed| (timed, work));
    let (timed, work) = match task {
        Task::Page => warm(scenes::page(font, px, Pose::Upright)?)?,
        Task::Turned => warm(scenes::page(font, px, Pose::Turned)?)?,
        Task::Perspective => warm(scenes::page(font, px, Pose::Perspective)?)?,
        Task::Cjk => warm(scenes::cjk_page(font, px)?)?,
        Task::Labels => warm(scenes::labels(font)?)?,
        Task::Cold => {
            let [primer, work] = scenes::cold(font, px)?;
            (timing::cold(bench, &primer, &work, args.cold_frames)?, work)
        }
        Task::Error => {
            for pose in [Pose::Upright, Pose::Turned] {
                let mean = accuracy::mean_errors(bench, font, px, pose)?;
                out.errors.push(Errors { font: font.name.clone(), turned: pose == Pose::Turned, size, mean });
            }
            return Ok(());
        }
    };
    if let Some(folder) = &args.dump {
        for run in &timed {
            run.last_frame.save(&folder.join(format!("{}-{size}-{}.png", task.name(), run.kind.name())))?;
        }
    }
    let ours = &timed[0];
    ensure!(ours.last_frame.coverage().iter().any(|&ink| ink > 0.0), "quadink drew nothing");
    let (right, wrong): (Vec<_>, Vec<_>) = timed.iter().partition(|run| run.drew_the_same_as(ours));
    out.times.push(Times {
        work: task,
        font: font.name.clone(),
        size,
        glyphs: work.shot(0).glyph_count(),
        frames: ours.frame_ms.len() as u32,
        frame_ms: right.iter().map(|run| (run.kind, median(run.frame_ms.clone()))).collect(),
        wrong: wrong.iter().map(|run| run.kind).collect(),
    });
    Ok(())
}

pub fn redraw_chart(results: &Path, output: &Path) -> Result<()> {
    let failure = || format!("cannot read the results in {}", results.display());
    let results = serde_json::from_slice(&std::fs::read(results).with_context(failure)?).with_context(failure)?;
    report::write(output, chart::draw(&results)?)
}
