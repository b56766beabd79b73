//! The order in which labels are drawn, cut into chunks so that a renderer can keep what it works out from each.

use std::sync::atomic::{AtomicU64, Ordering};

use super::Rank;

const MAX_CHUNK: usize = 512;

/// Labels that follow one another in the order.
#[derive(Debug)]
pub(crate) struct Chunk {
    /// Tells these labels, as they are now, from any other chunk in the process.
    pub version: u64,
    pub slots: Vec<u32>,
    /// A bit for each layer that has had a label here, by its index modulo 64.
    pub layers: u64,
    /// No label of the chunk comes before this, and none of an earlier chunk comes after.
    floor: (Rank, u32),
}

impl Chunk {
    fn new(floor: (Rank, u32), slots: Vec<u32>, layers: u64) -> Self {
        Self { version: next_version(), slots, layers, floor }
    }
}

fn next_version() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

#[derive(Debug, Default)]
pub(super) struct Stack {
    /// From back to front. None is empty.
    pub chunks: Vec<Chunk>,
}

impl Stack {
    /// The index of the chunk where this belongs, which is marked as changed.
    pub fn touch(&mut self, entry: (Rank, u32), layer: u32) -> usize {
        let starts_before = |chunk: &Chunk| chunk.floor <= entry;
        let is_in_last = self.chunks.last().is_some_and(starts_before);
        let index =
            if is_in_last { self.chunks.len() } else { self.chunks.partition_point(starts_before) }.saturating_sub(1);
        self.chunks[index].version = next_version();
        self.chunks[index].layers |= 1 << (layer % 64);
        index
    }

    /// `rank_of` knows every slot in the stack.
    pub fn insert(&mut self, entry @ (_, slot): (Rank, u32), layer: u32, rank_of: impl Fn(u32) -> Rank) {
        let is_before = |&other: &u32| (rank_of(other), other) < entry;
        // Labels mostly come in order, and so fill each chunk in turn.
        let is_last = self.chunks.last().is_none_or(|chunk| chunk.slots.last().is_some_and(is_before));
        if is_last && self.chunks.last().is_none_or(|chunk| chunk.slots.len() == MAX_CHUNK) {
            return self.chunks.push(Chunk::new(entry, vec![slot], 1 << (layer % 64)));
        }
        let index = self.touch(entry, layer);
        let chunk = &mut self.chunks[index];
        chunk.floor = chunk.floor.min(entry);
        chunk.slots.insert(if is_last { chunk.slots.len() } else { chunk.slots.partition_point(is_before) }, slot);
        if chunk.slots.len() > MAX_CHUNK {
            let upper = chunk.slots.split_off(MAX_CHUNK / 2);
            let floor = if upper[0] == slot { entry } else { (rank_of(upper[0]), upper[0]) };
            let upper = Chunk::new(floor, upper, chunk.layers);
            self.chunks.insert(index + 1, upper);
        }
    }

    pub fn remove(&mut self, entry @ (_, slot): (Rank, u32), layer: u32) {
        let index = self.touch(entry, layer);
        self.chunks[index].slots.retain(|&other| other != slot);
        if self.chunks[index].slots.is_empty() {
            self.chunks.remove(index);
        }
    }
}
