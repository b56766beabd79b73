//! Seeded rounds for property tests, which `scripts/fuzz` stretches over minutes.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use fastrand::Rng;

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().expect(name))
}

/// Plays `count` rounds from the seed `QUADINK_FUZZ_SEED`, and more until `QUADINK_FUZZ_SECONDS` have passed.
pub fn rounds(count: u64, mut play: impl FnMut(&mut Rng)) {
    let (first, started) = (setting("QUADINK_FUZZ_SEED").unwrap_or(0), Instant::now());
    let length = Duration::from_secs(setting("QUADINK_FUZZ_SECONDS").unwrap_or(0));
    let (mut played, mut slowest) = (0, (Duration::ZERO, 0));
    let mut failed = Vec::new();
    while played < count || started.elapsed() < length {
        let (seed, round) = (first + played, Instant::now());
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| play(&mut Rng::with_seed(seed))));
        failed.extend(outcome.is_err().then_some(seed));
        (played, slowest) = (played + 1, slowest.max((round.elapsed(), seed)));
    }
    println!("{played} rounds; the slowest took {:?}, with seed {}", slowest.0, slowest.1);
    assert!(failed.is_empty(), "these values of QUADINK_FUZZ_SEED fail: {failed:?}");
}

/// The files with one of these endings in the folders that `QUADINK_FUZZ_FILES` lists, as `PATH` does.
pub fn more_files(endings: &[&str]) -> Vec<Vec<u8>> {
    let folders = std::env::var_os("QUADINK_FUZZ_FILES").unwrap_or_default();
    let entries = std::env::split_paths(&folders).flat_map(|folder| folder.read_dir().into_iter().flatten());
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|own| endings.iter().any(|ending| own == *ending)));
    paths.sort();
    paths.into_iter().map(|path| std::fs::read(path).unwrap()).collect()
}

/// Changes a few bytes or many. Headers are where offsets and counts are, so small offsets are the likeliest.
pub fn damage(bytes: &mut [u8], random: &mut Rng) {
    for _ in 0..1 << random.u32(..bytes.len().ilog2().saturating_sub(6).max(2)) {
        let at =
            if random.bool() { random.usize(..bytes.len()) } else { (bytes.len() as f64).powf(random.f64()) as usize };
        let values = [random.u8(..), 0, 0xff, 0x7f, 0x80, *random.choice(b"0e9-.,;AC[\n").unwrap()];
        let (value, length) = (random.choice(values).unwrap(), random.choice([1, 1, 2, 4]).unwrap());
        bytes.iter_mut().skip(at).take(length).for_each(|byte| *byte = value);
    }
}

/// Numbers that break careless arithmetic, and some that do not.
pub fn wild(random: &mut Rng) -> f64 {
    let size =
        [f64::NAN, f64::INFINITY, 0.0, f64::MAX, 1e300, 1e38, 9e29, 1e19, 1e9, 1.0, 1e-9, 2e-30, 1e-45, 1e-300, 5e-324];
    random.choice(size).unwrap() * if random.u8(..4) == 0 { -1.0 } else { 1.0 }
}
