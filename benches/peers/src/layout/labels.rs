//! Creating labels, beside cosmic-text laying out the same strings in the same font.

use std::hint::black_box;

use anyhow::{Result, ensure};
use cosmic_text::{Buffer, Metrics, Shaping, Wrap};
use quadink::{Label, LaidOut, Scene};

use crate::font::FontFile;
use crate::report::time;

pub fn texts() -> Vec<String> {
    (0..100_000).map(|i| format!("{} {i:07}", ["LOT", "MH-", "Elm", "No."][i % 4])).collect()
}

/// Gives each thread its share of the texts, and the index of the first.
fn share<R: Send>(texts: &[String], threads: usize, work: impl Fn(usize, &[String]) -> R + Sync) -> Vec<R> {
    let (size, work) = (texts.len().div_ceil(threads), &work);
    std::thread::scope(|scope| {
        let workers: Vec<_> =
            texts.chunks(size).enumerate().map(|(i, part)| scope.spawn(move || work(i * size, part))).collect();
        workers.into_iter().map(|worker| worker.join().expect("no worker panics")).collect()
    })
}

/// Until every label is in a scene, indexed and ready to measure.
pub fn ours(font: &FontFile, texts: &[String], threads: usize) -> Result<f64> {
    let mut scene = Scene::new(font.quadink()?);
    let fonts = scene.fonts().clone();
    let label =
        |i: usize, text: &String| Label::new(text.as_str()).at([(i % 400) as f64 * 9.0, (i / 400) as f64 * 3.0, 0.0]);
    let lay_out = |first: usize, part: &[String]| -> quadink::Result<Vec<LaidOut>> {
        let mut labels = Vec::with_capacity(part.len());
        for (i, text) in (first..).zip(part) {
            labels.push(LaidOut::new(label(i, text), &fonts)?);
        }
        Ok(labels)
    };
    time(|| {
        for part in share(texts, threads, lay_out) {
            black_box(scene.extend(part?)?);
        }
        Ok(())
    })
}

/// Its quickest use: one buffer a thread, reused, with no wrapping and nothing kept.
pub fn theirs(font: &FontFile, texts: &[String], threads: usize) -> Result<f64> {
    let lay_out = |_, part: &[String]| {
        let (mut system, attrs) = font.cosmic()?;
        let mut buffer = Buffer::new_empty(Metrics::new(16.0, 20.0));
        buffer.set_wrap(Wrap::None);
        for text in part {
            buffer.set_text(text, &attrs.as_attrs(), Shaping::Advanced, None);
            buffer.shape_until_scroll(&mut system, false);
            ensure!(buffer.layout_runs().any(|run| !black_box(run).glyphs.is_empty()), "cosmic-text laid out nothing");
        }
        Ok(())
    };
    time(|| share(texts, threads, lay_out).into_iter().collect::<Result<()>>())
}
