//! The glyph cache: which forms are in the heap and where, which are still to build, and which can go.

use std::ops::Range;

use range_alloc::RangeAllocator;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::font::Source;
use crate::glyph::{Built, Form, FormHeader, Outline};
use crate::{Error, Result};

/// The heap is handed out in blocks of this many words, so that a shader can index headers as an array.
const BLOCK: usize = FormHeader::WORDS;
const FIRST_CAPACITY: u32 = (1 << 20) / (4 * BLOCK as u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    source: u32,
    glyph: u16,
    form: Form,
}

/// Where a form lies in the heap, in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Resident {
    pub address: u32,
    /// For a mesh, its indices.
    pub first_index: u32,
    pub index_count: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Status {
    Resident(Resident),
    /// The glyph cannot have this form.
    Refused,
    /// Asked for, but not built yet.
    Requested,
}

struct Entry {
    status: Status,
    blocks: Range<u32>,
    built: u64,
    last_used: u64,
}

/// Words to copy into the heap.
pub(super) struct Upload {
    pub address: u32,
    pub words: Vec<u32>,
}

pub(super) struct Cache {
    entries: FxHashMap<Key, Entry>,
    requests: Vec<(Key, Source)>,
    free: RangeAllocator<u32>,
    /// In blocks.
    budget: u32,
    /// Changes whenever a form leaves the heap, which outdates every list of draws.
    pub epoch: u64,
}

impl Cache {
    pub fn new(budget_bytes: u64) -> Self {
        let budget = (budget_bytes / (4 * BLOCK as u64)).max(1) as u32;
        let free = RangeAllocator::new(0..FIRST_CAPACITY.min(budget));
        Self { entries: FxHashMap::default(), requests: Vec::new(), free, budget, epoch: 0 }
    }

    /// The size that the heap must have, in bytes.
    pub fn capacity(&self) -> usize {
        self.free.initial_range().end as usize * 4 * BLOCK
    }

    /// Notes that `frame` uses a form, and asks for it if it is new.
    pub fn find(&mut self, source: &Source, glyph: u16, form: Form, frame: u64) -> Status {
        let key = Key { source: source.id(), glyph, form };
        let entry = self.entries.entry(key).or_insert_with(|| {
            self.requests.push((key, source.clone()));
            Entry { status: Status::Requested, blocks: 0..0, built: frame, last_used: frame }
        });
        entry.last_used = frame;
        entry.status
    }

    pub fn has_requests(&self) -> bool {
        !self.requests.is_empty()
    }

    /// Builds the requested forms, in parallel. To make room it evicts those last used by frame `idle` or earlier.
    pub fn build_requests(&mut self, idle: u64, uploads: &mut Vec<Upload>) -> Result<()> {
        let mut requests = std::mem::take(&mut self.requests);
        self.ration_tables(&mut requests, idle);
        let build = |(key, source): &(Key, Source)| {
            key.form.build(&source.outline(key.glyph).map_or_else(Outline::blank, |raw| Outline::new(&raw)))
        };
        // In groups, so that a request far over the budget fails before it has filled the CPU's memory.
        for group in requests.chunks(1024) {
            let built: Vec<Option<Built>> = group.par_iter().map(build).collect();
            for ((key, _), built) in group.iter().zip(built) {
                match built {
                    Some(built) => uploads.push(self.admit(*key, built, idle)?),
                    None => self.settle(*key, Status::Refused, 0..0),
                }
            }
        }
        Ok(())
    }

    /// A table is only a shortcut and is far larger than cells, so those in use may take just half of the budget.
    fn ration_tables(&mut self, requests: &mut Vec<(Key, Source)>, idle: u64) {
        if !requests.iter().any(|(key, _)| matches!(key.form, Form::Table { .. })) {
            return;
        }
        let in_use =
            self.entries.iter().filter(|(key, e)| matches!(key.form, Form::Table { .. }) && e.last_used > idle);
        let mut room = f64::from(self.budget / 2) - in_use.map(|(_, entry)| entry.blocks.len() as f64).sum::<f64>();
        requests.retain(|(key, source)| {
            let Form::Table { per_em } = key.form else { return true };
            let blocks =
                (source.ink(key.glyph).size() * f64::from(per_em) + 2.0).element_product() / BLOCK as f64 + 1.0;
            let fits = blocks <= room;
            if fits {
                room -= blocks;
            } else {
                self.settle(*key, Status::Refused, 0..0);
            }
            fits
        });
    }

    fn admit(&mut self, key: Key, Built { words, index_count }: Built, idle: u64) -> Result<Upload> {
        let blocks = self.allocate(words.len().div_ceil(BLOCK) as u32, idle)?;
        let address = blocks.start * BLOCK as u32;
        let first_index = address + words.len() as u32 - index_count;
        self.settle(key, Status::Resident(Resident { address, first_index, index_count }), blocks);
        Ok(Upload { address, words })
    }

    fn settle(&mut self, key: Key, status: Status, blocks: Range<u32>) {
        if let Some(entry) = self.entries.get_mut(&key) {
            (entry.status, entry.blocks) = (status, blocks);
        }
    }

    fn allocate(&mut self, count: u32, idle: u64) -> Result<Range<u32>> {
        loop {
            if let Ok(blocks) = self.free.allocate_range(count) {
                return Ok(blocks);
            }
            let capacity = self.free.initial_range().end;
            if capacity < self.budget {
                self.free.grow_to((2 * capacity).min(self.budget));
            } else if !self.evict(idle) {
                return Err(Error::GlyphBudget(self.capacity() as u64));
            }
        }
    }

    /// Evicts the staler half of the idle forms, so that the search for them is rare. False if there are none.
    fn evict(&mut self, idle: u64) -> bool {
        let mut ages: Vec<u64> =
            self.entries.values().map(|entry| entry.last_used).filter(|&used| used <= idle).collect();
        if ages.is_empty() {
            return false;
        }
        let middle = ages.len() / 2;
        let cutoff = *ages.select_nth_unstable(middle).1;
        self.forget(|entry| entry.last_used <= cutoff);
        true
    }

    /// Forgets what was asked for in `frame` or later, whose uploads will never run.
    pub fn forget_since(&mut self, frame: u64) {
        self.requests.clear();
        self.forget(|entry| entry.built >= frame);
    }

    /// Forgets these forms, which could not be uploaded, and all that are still to build.
    pub fn forget_uploads(&mut self, uploads: &[Upload]) {
        let addresses: FxHashSet<u32> = uploads.iter().map(|upload| upload.address).collect();
        self.requests.clear();
        self.forget(|entry| match entry.status {
            Status::Resident(resident) => addresses.contains(&resident.address),
            Status::Refused | Status::Requested => true,
        });
    }

    fn forget(&mut self, goes: impl Fn(&Entry) -> bool) {
        let mut freed: Vec<_> =
            self.entries.extract_if(|_, entry| goes(entry)).map(|(_, entry)| entry.blocks).collect();
        // In order, neighbours merge at once and the list of holes stays short.
        freed.sort_unstable_by_key(|blocks| blocks.start);
        freed.into_iter().filter(|blocks| !blocks.is_empty()).for_each(|blocks| self.free.free_range(blocks));
        self.epoch += 1;
    }
}
