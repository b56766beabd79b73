use std::collections::VecDeque;
use std::time::Duration;

/// The times of the latest frames, for a read-out or a graph.
#[derive(Clone, Debug)]
pub struct FrameTimes {
    times: VecDeque<Duration>,
    capacity: usize,
}

impl FrameTimes {
    /// Keeps this many frames, and at least one.
    pub fn new(capacity: usize) -> Self {
        Self { times: VecDeque::new(), capacity: capacity.max(1) }
    }

    /// Adds a frame, and forgets the oldest if there is no room.
    pub fn push(&mut self, time: Duration) {
        self.times.drain(..usize::from(self.times.len() == self.capacity));
        self.times.push_back(time);
    }

    /// From the oldest to the newest.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Duration> + ExactSizeIterator {
        self.times.iter().copied()
    }

    /// The least time that this many frames in a hundred keep within: 50 for the median, and 100 for the worst.
    pub fn percentile(&self, percent: u8) -> Option<Duration> {
        let mut times = Vec::from(self.times.clone());
        let rank = (times.len() * usize::from(percent.min(100))).div_ceil(100).saturating_sub(1);
        (!times.is_empty()).then(|| *times.select_nth_unstable(rank).1)
    }
}

#[test]
fn percentiles_are_of_the_latest_frames() {
    let mut times = FrameTimes::new(200);
    assert_eq!(times.percentile(50), None);
    (1..=300).rev().for_each(|ms| times.push(Duration::from_millis(ms)));
    assert_eq!([0, 50, 99, 100].map(|percent| times.percentile(percent).unwrap().as_millis()), [1, 100, 198, 200]);
}
