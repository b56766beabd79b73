//! The threads that build glyphs. They are the only ones that the library starts.

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Fewer jobs than this are done sooner than threads are woken.
const FEWEST_TO_SHARE: usize = 8;
/// Forms are built 256 at a time, so more would idle.
const MOST_THREADS: usize = 64;

pub(super) struct Workers {
    threads: usize,
    /// Started on first need. If that fails, the caller's thread does the work.
    pool: Option<ThreadPool>,
}

impl Workers {
    pub fn new(threads: usize) -> Self {
        Self { threads: threads.min(MOST_THREADS), pool: None }
    }

    pub fn map<T: Sync, R: Send>(&mut self, jobs: &[T], work: impl Fn(&T) -> R + Send + Sync) -> Vec<R> {
        let is_shared = self.threads > 1 && jobs.len() >= FEWEST_TO_SHARE;
        if is_shared && self.pool.is_none() {
            self.pool =
                ThreadPoolBuilder::new().num_threads(self.threads).thread_name(|i| format!("quadink {i}")).build().ok();
        }
        match self.pool.as_ref().filter(|_| is_shared) {
            Some(pool) => pool.install(|| jobs.par_iter().map(work).collect()),
            None => jobs.iter().map(work).collect(),
        }
    }
}
