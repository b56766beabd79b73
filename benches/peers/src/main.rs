//! Creating labels, beside cosmic-text laying out the same strings in the same font.
//!
//! Usage: `cargo run --release -- [FONT_FILE]`

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use cosmic_text::{Attrs, Buffer, Family, FontSystem, Metrics, Shaping, Wrap, fontdb};
use quadink::{Font, Label, LaidOut, Scene};

const COUNT: usize = 100_000;
const ROUNDS: usize = 5;

fn main() -> Result<(), Box<dyn Error>> {
    let bundled = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/fonts/LinBiolinum_R.otf");
    let bytes = std::fs::read(std::env::args().nth(1).unwrap_or(bundled.into()))?;
    let texts: Vec<String> = (0..COUNT).map(|i| format!("{} {i:07}", ["LOT", "MH-", "Elm", "No."][i % 4])).collect();
    for threads in [1, 2] {
        let rounds = (0..ROUNDS).map(|_| Ok([ours(&bytes, &texts, threads)?, theirs(&bytes, &texts, threads)]));
        let rounds = rounds.collect::<quadink::Result<Vec<[Duration; 2]>>>()?;
        let [ours, theirs] = [0, 1].map(|side| {
            let mut times: Vec<Duration> = rounds.iter().map(|round| round[side]).collect();
            times.sort();
            times[ROUNDS / 2]
        });
        println!(
            "{threads} threads: quadink {ours:.0?}, cosmic-text {theirs:.0?}, {:.2}x",
            theirs.div_duration_f64(ours)
        );
    }
    Ok(())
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
fn ours(font: &[u8], texts: &[String], threads: usize) -> quadink::Result<Duration> {
    let mut scene = Scene::new(Font::from_bytes(font.to_vec())?);
    let (fonts, started) = (scene.fonts().clone(), Instant::now());
    let label =
        |i: usize, text: &String| Label::new(text.as_str()).at([(i % 400) as f64 * 9.0, (i / 400) as f64 * 3.0, 0.0]);
    let lay_out = |first: usize, part: &[String]| -> quadink::Result<Vec<LaidOut>> {
        let mut labels = Vec::with_capacity(part.len());
        for (i, text) in (first..).zip(part) {
            labels.push(LaidOut::new(label(i, text), &fonts)?);
        }
        Ok(labels)
    };
    for part in share(texts, threads, lay_out) {
        black_box(scene.extend(part?)?);
    }
    Ok(started.elapsed())
}

/// Its quickest use: one buffer a thread, reused, with no wrapping and nothing kept.
fn theirs(font: &[u8], texts: &[String], threads: usize) -> Duration {
    let started = Instant::now();
    share(texts, threads, |_, part| {
        let mut database = fontdb::Database::new();
        database.load_font_data(font.to_vec());
        let family = database.faces().next().expect("the font has a face").families[0].0.clone();
        let mut system = FontSystem::new_with_locale_and_db("en".into(), database);
        let mut buffer = Buffer::new(&mut system, Metrics::new(16.0, 20.0));
        let mut buffer = buffer.borrow_with(&mut system);
        buffer.set_wrap(Wrap::None);
        for text in part {
            buffer.set_text(text, &Attrs::new().family(Family::Name(&family)), Shaping::Advanced, None);
            buffer.shape_until_scroll(false);
            assert_eq!(buffer.layout_runs().map(|run| black_box(run).glyphs.len()).sum::<usize>(), text.len());
        }
    });
    started.elapsed()
}
