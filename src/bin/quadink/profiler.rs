//! What a window does for profiling: the read-out with its graph, and captures.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use glam::DVec2;
use quadink::standalone::{Gpu, Offscreen, Options, Report};
use quadink::{Anchor, Color, FrameTimes, Label, Scene, Stats};

use crate::args::positive;
use crate::window::Shown;
use crate::{capture, hud, say};

/// The frames in the graph, each two logical pixels wide.
const KEPT: usize = 160;
const GRAPH_HEIGHT: f64 = 56.0;
const PADDING: f64 = 12.0;

#[derive(Args, Clone, PartialEq)]
#[command(next_help_heading = "Profiling")]
pub struct ProfileArgs {
    /// Run under RenderDoc, and capture a frame to this file: the first, unless another is chosen. In a window, F12 captures at any time
    #[arg(long, value_name = "FILE.rdc")]
    pub capture: Option<PathBuf>,
    /// Capture frame N, counting from 1
    #[arg(long, value_name = "N", requires = "capture", value_parser = clap::value_parser!(u32).range(1..))]
    capture_frame: Option<u32>,
    /// Capture the frame after the first, past the warm-up, that takes longer than this
    #[arg(long, value_name = "MS", requires = "capture", conflicts_with = "capture_frame", value_parser = positive)]
    capture_slower_than: Option<f64>,
}

impl ProfileArgs {
    /// The file to capture frame `number` to, if it is the one that was asked for. `last` is the time of the frame before.
    pub fn take_if_due(&mut self, number: u32, last: Option<Duration>) -> Option<PathBuf> {
        let is_due = match self.capture_slower_than {
            Some(limit) => last.is_some_and(|time| in_ms(time) > limit),
            None => number == self.capture_frame.unwrap_or(1),
        };
        self.capture.take_if(|_| is_due)
    }

    /// Whether frames must keep coming for the one that was asked for to come.
    pub fn is_counting(&self) -> bool {
        self.capture.is_some() && self.capture_slower_than.is_none()
    }

    pub fn warn_if_missed(&self) {
        self.capture.iter().for_each(|path| say(format!("warning: no such frame came, so {path:?} was not written")));
    }
}

pub fn in_ms(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// Captures the picture on a device of its own, for a window whose device RenderDoc is not in. It works on Wayland too.
pub fn capture_offscreen(shown: &impl Shown, size: [u32; 2], options: &Options, kept: &mut Option<Gpu>) -> Result<()> {
    let gpu = match kept {
        Some(gpu) => gpu,
        None => kept.insert(Gpu::headless(&Options { renderdoc: true, ..options.clone() })?),
    };
    let mut canvas = Offscreen::new(gpu, size)?;
    capture::frame(Some(&capture::unused_name()), || Ok(canvas.draw(shown.backdrop(), &shown.layers())?)).map(drop)
}

/// The times of the latest frames: the CPU's and the GPU's together.
pub struct ReadOut {
    times: FrameTimes,
    built: usize,
    evicted: usize,
}

impl ReadOut {
    pub fn new() -> Self {
        Self { times: FrameTimes::new(KEPT), built: 0, evicted: 0 }
    }

    pub fn add(&mut self, report: &Report) {
        self.times.push(report.cpu_time + report.gpu_time().unwrap_or_default());
        self.built += report.views.iter().map(|view| view.stats.forms_built).sum::<usize>();
        self.evicted += report.views.iter().map(|view| view.stats.forms_evicted).sum::<usize>();
    }

    pub fn last(&self) -> Option<Duration> {
        self.times.iter().next_back()
    }

    /// A panel at the top right of a window. The counts are of the report's first view.
    pub fn compose(&self, window: DVec2, report: &Report) -> quadink::Result<Scene> {
        let (stats, stages) = report.views.first().map(|view| (view.stats, view.times)).unwrap_or_default();
        let Stats { mesh_glyphs, cell_glyphs, table_glyphs, pen_glyphs, bars, draws, bytes_uploaded, .. } = stats;
        let [median, p99, worst] =
            [50, 99, 100].map(|percent| in_ms(self.times.percentile(percent).unwrap_or_default()));
        let list = |parts: &[(&str, Duration)]| {
            parts.iter().map(|&(name, time)| format!("{name} {:.2}", in_ms(time))).collect::<Vec<_>>().join("  ")
        };
        let [used, held] = [stats.glyph_memory_used, stats.glyph_memory].map(|bytes| bytes as f64 / f64::from(1 << 20));
        let lines = [
            format!("ms\tmedian {median:.2}  99% {p99:.2}  worst {worst:.2}"),
            format!("CPU\t{}", list(&stages.named())),
            format!("GPU\t{}", list(&report.gpu_parts)),
            format!("Glyphs\tmesh {mesh_glyphs}  cells {cell_glyphs}  table {table_glyphs}  pen {pen_glyphs}"),
            format!("Draws\t{draws}  bars {bars}  uploaded {bytes_uploaded} B"),
            format!("Cache\t{used:.1} of {held:.0} MiB  built {}  evicted {}", self.built, self.evicted),
        ];
        let (width, mut scene) = (2.0 * KEPT as f64, Scene::default());
        let (left, floor) = (window.x - width - 2.0 * PADDING, 2.0 * PADDING + GRAPH_HEIGHT);
        let panel = DVec2::new(width + 2.0 * PADDING, GRAPH_HEIGHT + 3.0 * PADDING + 16.0 * lines.len() as f64);
        scene.add(hud::block(DVec2::new(left - PADDING, PADDING + panel.y), panel, hud::GROUND.with_alpha(235)))?;
        for (column, time) in (0..KEPT).rev().zip(self.times.iter().rev()) {
            let height = (GRAPH_HEIGHT * in_ms(time) / worst).max(1.0);
            let color = if in_ms(time) > 2.0 * median { Color::hex(0xe0_4a_1f) } else { hud::KEY };
            scene.add(hud::block(DVec2::new(left + 2.0 * column as f64, floor), DVec2::new(2.0, height), color))?;
        }
        let text = Label::new(lines.join("\n")).size(12.0).line_height(16.0 / 12.0).tab_width(4.0).color(hud::LETTERS);
        scene.add(text.anchor(Anchor::TopLeft).at([left, -floor - PADDING, 0.0]))?;
        Ok(scene)
    }
}
