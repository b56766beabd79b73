//! Timing the renderers in turn.

use anyhow::Result;

use super::picture::Picture;
use super::work::{Shot, Work};
use crate::renderers::{Bench, Kind};
use crate::report::time;

const WARM_UP: u32 = 5;
/// Frames that a renderer draws before the next has its turn. With one, each would start on caches that another had
/// flushed, which no application does.
const TURN: usize = 5;

pub struct Timed {
    pub kind: Kind,
    pub frame_ms: Vec<f64>,
    /// A zoom's first frame has the most glyphs, so a renderer may fail on it and not on the last.
    pub first_frame: Picture,
    pub last_frame: Picture,
}

impl Timed {
    pub fn drew_the_same_as(&self, other: &Self) -> bool {
        self.first_frame.resembles(&other.first_frame) && self.last_frame.resembles(&other.last_frame)
    }
}

pub fn warm(bench: &Bench, work: &Work, frames: u32) -> Result<Vec<Timed>> {
    let shots: Vec<Shot> = (0..WARM_UP + frames).map(|frame| work.shot(frame)).collect();
    let mut runs = Vec::new();
    for kind in bench.able(work.pose) {
        let mut renderer = bench.renderer(kind)?;
        renderer.load(work)?;
        renderer.draw(work, &shots[0])?;
        runs.push((kind, renderer.read()?, renderer, Vec::new()));
    }
    for (round, shots) in shots.chunks(TURN).enumerate() {
        // No renderer always goes first.
        for index in (0..runs.len()).cycle().skip(round).take(runs.len()) {
            let (_, _, renderer, times) = &mut runs[index];
            for shot in shots {
                times.push(time(|| renderer.draw(work, shot))?);
            }
        }
    }
    runs.into_iter()
        .map(|(kind, first_frame, mut renderer, mut times)| {
            Ok(Timed { kind, frame_ms: times.split_off(WARM_UP as usize), first_frame, last_frame: renderer.read()? })
        })
        .collect()
}

/// Each frame is a new renderer's first of `work`, after one of `primer`.
pub fn cold(bench: &Bench, primer: &Work, work: &Work, frames: u32) -> Result<Vec<Timed>> {
    let (shot, mut results) = (work.shot(0), Vec::<Timed>::new());
    for _ in 0..frames {
        for (index, kind) in bench.able(work.pose).enumerate() {
            let mut renderer = bench.renderer(kind)?;
            renderer.load(primer)?;
            renderer.draw(primer, &primer.shot(0))?;
            renderer.load(work)?;
            let taken = time(|| renderer.draw(work, &shot))?;
            match results.get_mut(index) {
                Some(timed) => timed.frame_ms.push(taken),
                None => {
                    let picture = renderer.read()?;
                    results.push(Timed {
                        kind,
                        frame_ms: vec![taken],
                        first_frame: picture.clone(),
                        last_frame: picture,
                    });
                }
            }
        }
    }
    Ok(results)
}
