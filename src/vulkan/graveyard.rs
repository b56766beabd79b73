use std::collections::VecDeque;

/// Keeps things alive until the last frame that uses them has finished.
pub(crate) struct Graveyard<T>(VecDeque<(u64, T)>);

impl<T> Graveyard<T> {
    pub fn new() -> Self {
        Self(VecDeque::new())
    }

    pub fn bury(&mut self, last_frame: u64, thing: T) {
        self.0.push_back((last_frame, thing));
    }

    /// Drops what no frame after `finished` uses.
    pub fn collect(&mut self, finished: u64) {
        while self.0.front().is_some_and(|&(last_frame, _)| last_frame <= finished) {
            self.0.pop_front();
        }
    }
}
