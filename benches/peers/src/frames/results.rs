//! What a run found, as JSON and as Markdown.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Task;
use crate::renderers::Kind;
use crate::report::{figure, geometric_mean, or_dash, print_table, ratio};

#[derive(Serialize, Deserialize)]
pub struct Results {
    pub device: String,
    pub driver: String,
    pub cores: usize,
    pub harfbuzz: Option<String>,
    pub hb_one_sample: bool,
    pub times: Vec<Times>,
    pub errors: Vec<Errors>,
}

#[derive(Serialize, Deserialize)]
pub struct Times {
    pub work: Task,
    pub font: String,
    pub size: u32,
    /// In view in the first frame.
    pub glyphs: usize,
    pub frames: u32,
    /// Medians.
    pub frame_ms: BTreeMap<Kind, f64>,
    /// The peers whose picture was not quadink's. They have no time.
    pub wrong: BTreeSet<Kind>,
}

#[derive(Serialize, Deserialize)]
pub struct Errors {
    pub font: String,
    pub turned: bool,
    pub size: u32,
    pub mean: BTreeMap<Kind, f64>,
}

impl Times {
    /// Our speed over that of the fastest outline peer, and over glyphon's.
    fn leads(&self) -> [Option<f64>; 2] {
        let outline_peers = [Kind::HbGpu, Kind::Vello, Kind::VelloGpu].map(|kind| self.frame_ms.get(&kind).copied());
        let theirs = [outline_peers.into_iter().flatten().reduce(f64::min), self.frame_ms.get(&Kind::Glyphon).copied()];
        theirs.map(|theirs| Some(theirs? / self.frame_ms.get(&Kind::Quadink)?))
    }
}

impl Results {
    pub fn print(&self, kinds: &[Kind]) {
        let fonts = self.times.iter().map(|row| &*row.font).chain(self.errors.iter().map(|row| &*row.font));
        let fonts = Vec::from_iter(BTreeSet::from_iter(fonts)).join(" and ");
        let harfbuzz = self.harfbuzz.as_ref().map_or(String::new(), |version| format!(", HarfBuzz {version}"));
        let samples = if self.hb_one_sample { " with one sample" } else { "" };
        println!("{}, driver {}, {} cores{harfbuzz}{samples}. In {fonts}.\n", self.device, self.driver, self.cores);
        if !self.times.is_empty() {
            self.print_times(kinds);
        }
        if !self.errors.is_empty() {
            self.print_errors(kinds);
        }
    }

    fn print_times(&self, kinds: &[Kind]) {
        let mut rows = vec![heading(&["Work", "px", "Glyphs"], kinds, &["Over best outline", "Over glyphon"])];
        for group in self.times.chunk_by(|a, b| a.work == b.work) {
            for times in group {
                let cell = |kind: &Kind| match times.wrong.contains(kind) {
                    true => "wrong".into(),
                    false => or_dash(times.frame_ms.get(kind).copied().map(figure)),
                };
                let mut row = vec![times.work.name(), times.size.to_string(), times.glyphs.to_string()];
                row.extend(kinds.iter().map(cell).chain(times.leads().map(|lead| or_dash(lead.map(ratio)))));
                rows.push(row);
            }
            if group.len() > 1 {
                let time = |kind: &Kind| geometric_mean(group.iter().map(|times| times.frame_ms.get(kind).copied()));
                let lead = |which: usize| geometric_mean(group.iter().map(|times| times.leads()[which]));
                let mut row = vec![group[0].work.name(), "mean".into(), String::new()];
                row.extend(kinds.iter().map(|kind| or_dash(time(kind).map(figure))));
                row.extend([0, 1].map(|which| or_dash(lead(which).map(ratio))));
                rows.push(row);
            }
        }
        println!("Median milliseconds a frame, then quadink's speed over the peers'. Means are geometric.\n");
        print_table(&rows);
        if self.times.iter().any(|times| !times.wrong.is_empty()) {
            println!("A peer is \"wrong\" where its first or last frame was not quadink's picture.\n");
        }
    }

    fn print_errors(&self, kinds: &[Kind]) {
        let mut rows = vec![heading(&["Pose", "px"], kinds, &["Ours over hb-gpu's"])];
        for Errors { turned, size, mean, .. } in &self.errors {
            let mut row = vec![if *turned { "turned" } else { "upright" }.into(), size.to_string()];
            row.extend(kinds.iter().map(|kind| or_dash(mean.get(kind).map(|error| format!("{error:.4}")))));
            row.push(or_dash(mean.get(&Kind::HbGpu).map(|theirs| ratio(mean[&Kind::Quadink] / theirs))));
            rows.push(row);
        }
        println!("Mean error of edge pixels against exact coverage.\n");
        print_table(&rows);
    }
}

fn heading(before: &[&str], kinds: &[Kind], after: &[&str]) -> Vec<String> {
    let names = kinds.iter().map(|kind| kind.name());
    before.iter().copied().chain(names).chain(after.iter().copied()).map(String::from).collect()
}
