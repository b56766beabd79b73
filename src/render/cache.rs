//! The glyph cache: which forms and runs are in the heap and where, which are still to build, and which can go.

use std::ops::Range;
use std::sync::Arc;

use range_alloc::RangeAllocator;
use rustc_hash::{FxHashMap, FxHashSet};

use super::records::Bar;
use super::workers::Workers;
use crate::font::Source;
use crate::glyph::{Built, Form, FormHeader};
use crate::scene::Extent;

/// The heap is handed out in blocks of this many words, so that a shader can index headers as an array.
const BLOCK: usize = FormHeader::WORDS;
const FIRST_CAPACITY: u32 = (1 << 20) / (4 * BLOCK as u32);
/// The runs of edited labels are never asked for again, so idle runs are swept once there are this many.
const FEWEST_RUNS_TO_SWEEP: usize = 1 << 15;

/// Of the forms that a draft can stand in for, a frame builds this many. A flood of new glyphs then costs no long frame.
const REFINEMENTS_PER_FRAME: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct FormKey {
    source: u64,
    glyph: u16,
    form: Form,
}

/// A run of a layout, with the form that its glyphs should have and the one that they have failing that.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct RunKey {
    pub layout: u64,
    pub run: u32,
    pub forms: [Form; 2],
}

/// Where a form lies in the heap, in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Resident {
    pub address: u32,
    /// The indices of a mesh, or the patches of cells.
    pub first_index: u32,
    pub index_count: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Status {
    Resident(Resident),
    /// The glyph cannot have this form.
    Refused,
    /// Asked for, but not built yet.
    Requested,
    /// Not to be had in this frame, for want of room or because of the host's limit.
    Deferred,
    /// Left for a later frame, as a draft will do meanwhile.
    Postponed,
}

/// A run's glyphs in the heap: three words each, for its position and the address of its form.
#[derive(Clone)]
pub(super) struct StoredRun {
    pub address: u32,
    /// A bit for each glyph that has the second of the key's forms.
    pub seconds: u32,
    forms: Box<[u32]>,
}

/// A chunk of a scene, under some state of its groups.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ChunkKey {
    pub version: u64,
    pub groups: u64,
}

/// What is known of a chunk's plain labels, in the world's coordinates. Their bars are in the heap once they are needed.
#[derive(Clone)]
pub(super) struct StoredChunk {
    pub extent: Extent,
    pub largest_em: f32,
    pub count: u32,
    /// The slot of each other label, and how many plain ones come before it.
    pub others: Arc<[(u32, u32)]>,
}

struct Entry<T> {
    value: T,
    blocks: Range<u32>,
    built: u64,
    last_used: u64,
}

/// What to copy into the heap.
#[derive(Default)]
pub(super) struct Uploads {
    /// Each part's blocks, and the words that they start with.
    pub parts: Vec<(Range<u32>, Vec<u32>)>,
    pub forms: usize,
    /// The forms that made way for these.
    pub evicted: usize,
}

impl Uploads {
    pub const BLOCK_BYTES: usize = 4 * BLOCK;

    /// The least heap that they fit in, in bytes.
    pub fn end(&self) -> usize {
        self.parts.iter().map(|(blocks, _)| blocks.end as usize * Self::BLOCK_BYTES).max().unwrap_or(0)
    }

    pub fn bytes(&self) -> usize {
        self.parts.iter().map(|(blocks, _)| blocks.len() * Self::BLOCK_BYTES).sum()
    }
}

pub(super) struct Cache {
    forms: FxHashMap<FormKey, Entry<Status>>,
    runs: FxHashMap<RunKey, Entry<StoredRun>>,
    chunks: FxHashMap<ChunkKey, Entry<StoredChunk>>,
    requests: Vec<(FormKey, Source)>,
    /// Which of those a draft could stand in for.
    refining: Vec<FormKey>,
    pub uploads: Uploads,
    free: RangeAllocator<u32>,
    /// In blocks.
    budget: u32,
    /// What the chunks take of it.
    chunk_blocks: u32,
    has_swept_chunks: bool,
    runs_to_sweep: usize,
    frame: u64,
    /// What this frame or an earlier one used last can be evicted.
    idle: u64,
    /// Set once an eviction has found nothing, and until `idle` moves on.
    is_full: bool,
    /// How many more forms may be built in this frame.
    allowance: usize,
    refinements: usize,
    /// Whether a later frame can build something that this one deferred.
    pub can_catch_up: bool,
    stored_this_epoch: u32,
    /// A change outdates every list of draws. It comes whenever anything leaves the heap, and also as the heap fills: a
    /// still view protects all that was used since it was listed, so it must be listed again now and then.
    pub epoch: u64,
}

impl Cache {
    pub fn new(budget_bytes: u64) -> Self {
        let budget = (budget_bytes / (4 * BLOCK as u64)).max(4) as u32;
        Self {
            forms: FxHashMap::default(),
            runs: FxHashMap::default(),
            chunks: FxHashMap::default(),
            requests: Vec::new(),
            refining: Vec::new(),
            uploads: Uploads::default(),
            free: RangeAllocator::new(0..FIRST_CAPACITY.min(budget)),
            budget,
            chunk_blocks: 0,
            has_swept_chunks: false,
            runs_to_sweep: FEWEST_RUNS_TO_SWEEP,
            frame: 0,
            idle: 0,
            is_full: false,
            allowance: 0,
            refinements: 0,
            can_catch_up: false,
            stored_this_epoch: 0,
            epoch: 0,
        }
    }

    /// The size that the heap must have, in bytes.
    pub fn capacity(&self) -> usize {
        self.free.initial_range().end as usize * 4 * BLOCK
    }

    /// How much of that is taken.
    pub fn used(&self) -> usize {
        self.capacity() - self.free.total_available() as usize * 4 * BLOCK
    }

    /// Starts on a view of `frame`, in which `allowance` forms may be built in all.
    pub fn begin(&mut self, frame: u64, idle: u64, allowance: usize) {
        if frame != self.frame {
            (self.allowance, self.refinements, self.can_catch_up) = (allowance, REFINEMENTS_PER_FRAME, false);
        }
        (self.frame, self.idle, self.is_full, self.has_swept_chunks) = (frame, idle, false, false);
        if self.runs.len() + self.chunks.len() >= self.runs_to_sweep {
            // The last frame's runs are the likeliest to be wanted again.
            let latest = self.runs.values().map(|run| run.last_used).filter(|&used| used < frame).max();
            self.forget_runs(|run| run.last_used <= idle && Some(run.last_used) != latest);
            self.forget_chunks(|chunk| chunk.last_used < idle);
            self.runs_to_sweep = (2 * (self.runs.len() + self.chunks.len())).max(FEWEST_RUNS_TO_SWEEP);
        }
    }

    /// Notes that this frame uses a form, and asks for it if it is new.
    pub fn find(&mut self, source: &Source, glyph: u16, form: Form) -> Status {
        self.find_or_postpone(source, glyph, form, false)
    }

    /// The same, for a form that a draft may stand in for if `can_wait`.
    pub fn find_or_postpone(&mut self, source: &Source, glyph: u16, form: Form, can_wait: bool) -> Status {
        let key = FormKey { source: source.id(), glyph, form };
        let entry =
            self.forms.entry(key).or_insert(Entry { value: Status::Deferred, blocks: 0..0, built: 0, last_used: 0 });
        let is_unasked =
            entry.value == Status::Postponed || (entry.value == Status::Deferred && entry.built != self.frame);
        if is_unasked && can_wait && self.refinements == 0 {
            entry.value = Status::Postponed;
        } else if is_unasked {
            (entry.value, entry.built) = (Status::Requested, self.frame);
            self.refinements -= usize::from(can_wait);
            self.refining.extend(can_wait.then_some(key));
            self.requests.push((key, source.clone()));
        }
        entry.last_used = self.frame;
        entry.value
    }

    /// As `find`, but only for a form that is there already.
    pub fn find_resident(&mut self, source: &Source, glyph: u16, form: Form) -> Option<Resident> {
        let entry = self.forms.get_mut(&FormKey { source: source.id(), glyph, form })?;
        let Status::Resident(resident) = entry.value else { return None };
        entry.last_used = self.frame;
        Some(resident)
    }

    /// Notes that this frame uses a run, and so its forms. Returns its address and its `seconds`.
    pub fn find_run(&mut self, key: &RunKey) -> Option<(u32, u32)> {
        let entry = self.runs.get_mut(key)?;
        entry.last_used = self.frame;
        Some((entry.value.address, entry.value.seconds))
    }

    /// Stores a run whose forms this frame has found. `None` if there is no room.
    pub fn add_run(&mut self, key: RunKey, glyphs: &[[u32; 3]], seconds: u32) -> Option<(u32, u32)> {
        let (address, blocks) = self.store(glyphs.as_flattened().to_vec())?;
        let value = StoredRun { address, seconds, forms: glyphs.iter().map(|&[.., form]| form).collect() };
        self.runs.insert(key, Entry { value, blocks, built: self.frame, last_used: self.frame });
        Some((address, seconds))
    }

    /// Notes that this frame uses a chunk, which `digest` describes if it is new.
    pub fn find_chunk(&mut self, key: ChunkKey, digest: impl FnOnce() -> StoredChunk) -> StoredChunk {
        let entry =
            self.chunks.entry(key).or_insert_with(|| Entry { value: digest(), blocks: 0..0, built: 0, last_used: 0 });
        entry.last_used = self.frame;
        entry.value.clone()
    }

    /// Where the bars of a chunk that this frame has found are. They are only a shortcut, so they leave room for glyphs.
    pub fn chunk_address(&mut self, key: ChunkKey, bars: impl FnOnce() -> Vec<Bar>) -> Option<u32> {
        if self.chunks.get(&key)?.blocks.is_empty() {
            if self.chunk_blocks > self.budget / 2 && !std::mem::replace(&mut self.has_swept_chunks, true) {
                let idle = self.idle;
                self.forget_chunks(|chunk| chunk.last_used < idle);
            }
            (self.chunk_blocks <= self.budget / 2).then_some(())?;
            let (_, blocks) = self.store(bytemuck::cast_slice(&bars()).to_vec())?;
            self.chunk_blocks += blocks.len() as u32;
            let entry = self.chunks.get_mut(&key)?;
            (entry.blocks, entry.built) = (blocks, self.frame);
        }
        Some(self.chunks[&key].blocks.start * BLOCK as u32)
    }

    /// Builds the requested forms, as far as time and room allow. False if there were none.
    pub fn build_requests(&mut self, workers: &mut Workers) -> bool {
        let mut requests = std::mem::take(&mut self.requests);
        if requests.is_empty() {
            return false;
        }
        self.put_drafts_first(&mut requests);
        self.ration_tables(&mut requests);
        let build = |(key, source): &(FormKey, Source)| key.form.build(source, key.glyph);
        let allowed = requests.len().min(self.allowance);
        self.can_catch_up |= allowed < requests.len();
        self.allowance -= allowed;
        requests.iter().for_each(|(key, _)| self.settle(*key, Status::Deferred, 0..0));
        // In groups, so that a request far over the budget stops early.
        for group in requests[..allowed].chunks(256) {
            if self.is_full {
                break;
            }
            for ((key, _), built) in group.iter().zip(workers.map(group, build)) {
                match built {
                    Some(built) => self.admit(*key, built),
                    None => self.settle(*key, Status::Refused, 0..0),
                }
            }
        }
        true
    }

    /// A frame that has many drafts to build leaves all refining to later ones.
    fn put_drafts_first(&mut self, requests: &mut Vec<(FormKey, Source)>) {
        let refining = std::mem::take(&mut self.refining);
        if requests.iter().filter(|(key, _)| matches!(key.form, Form::Draft { .. })).count() > REFINEMENTS_PER_FRAME {
            refining.into_iter().for_each(|key| self.settle(key, Status::Postponed, 0..0));
            requests.retain(|(key, _)| self.forms[key].value == Status::Requested);
        }
    }

    /// A table is only a shortcut and is far larger than cells, so those in use may take just half of the budget.
    fn ration_tables(&mut self, requests: &mut Vec<(FormKey, Source)>) {
        let is_table = |key: &FormKey| matches!(key.form, Form::Table { .. });
        let blocks = |key: &FormKey, source: &Source| {
            let Form::Table { per_em } = key.form else { return 0.0 };
            (source.ink(key.glyph).bounds.size() * f64::from(per_em) + 2.0).element_product() / BLOCK as f64 + 2.0
        };
        let wanted: f64 = requests.iter().map(|(key, source)| blocks(key, source)).sum();
        let taken = self.free.initial_range().end - self.free.total_available();
        if wanted == 0.0 || wanted + f64::from(taken) <= f64::from(self.budget / 2) {
            return;
        }
        self.note_use_through_runs();
        let in_use = self.forms.iter().filter(|(key, entry)| is_table(key) && entry.last_used > self.idle);
        let mut room = f64::from(self.budget / 2) - in_use.map(|(_, entry)| entry.blocks.len() as f64).sum::<f64>();
        requests.retain(|(key, source)| {
            let fits = !is_table(key) || blocks(key, source) <= room;
            if fits {
                room -= blocks(key, source);
            } else {
                self.settle(*key, Status::Refused, 0..0);
            }
            fits
        });
    }

    fn admit(&mut self, key: FormKey, Built { words, index_count }: Built) {
        let before_indices = words.len() as u32 - index_count;
        if let Some((address, blocks)) = self.store(words) {
            let first_index = address + before_indices;
            self.settle(key, Status::Resident(Resident { address, first_index, index_count }), blocks);
            self.uploads.forms += 1;
        }
    }

    fn settle(&mut self, key: FormKey, status: Status, blocks: Range<u32>) {
        if let Some(entry) = self.forms.get_mut(&key) {
            (entry.value, entry.blocks) = (status, blocks);
        }
    }

    /// Finds room for some words and queues their upload. Returns their address and their blocks.
    fn store(&mut self, words: Vec<u32>) -> Option<(u32, Range<u32>)> {
        let count = u32::try_from(words.len().div_ceil(BLOCK)).ok().filter(|&count| count <= self.budget)?;
        let blocks = loop {
            if let Ok(blocks) = self.free.allocate_range(count) {
                break blocks;
            }
            let capacity = self.free.initial_range().end;
            if capacity < self.budget {
                self.free.grow_to((2 * capacity).min(self.budget));
            } else if self.is_full || !self.evict() {
                self.is_full = true;
                return None;
            }
        };
        self.stored_this_epoch += blocks.len() as u32;
        if self.stored_this_epoch > self.budget / 8 {
            (self.epoch, self.stored_this_epoch) = (self.epoch + 1, 0);
        }
        self.uploads.parts.push((blocks.clone(), words));
        Some((blocks.start * BLOCK as u32, blocks))
    }

    /// A frame that finds a run does not look its forms up, so their dates lag until this is called.
    fn note_use_through_runs(&mut self) {
        let mut last_used = FxHashMap::<u32, u64>::default();
        for run in self.runs.values() {
            for &form in &run.value.forms {
                last_used.entry(form).and_modify(|used| *used = run.last_used.max(*used)).or_insert(run.last_used);
            }
        }
        for entry in self.forms.values_mut() {
            if let Status::Resident(resident) = entry.value {
                entry.last_used = entry.last_used.max(last_used.get(&resident.address).copied().unwrap_or(0));
            }
        }
    }

    /// Evicts the staler half of what is idle, so that the search for it is rare. False if nothing is idle.
    fn evict(&mut self) -> bool {
        self.note_use_through_runs();
        let dates = self.forms.values().map(|form| form.last_used).chain(self.runs.values().map(|run| run.last_used));
        let dates = dates.chain(self.chunks.values().map(|chunk| chunk.last_used));
        let (mut idle, busy): (Vec<u64>, Vec<u64>) = dates.partition(|&used| used <= self.idle);
        if idle.is_empty() {
            let will_age = busy.iter().any(|&used| used < self.frame);
            self.can_catch_up |= will_age;
            self.epoch += u64::from(will_age);
            return false;
        }
        let middle = idle.len() / 2;
        let cutoff = *idle.select_nth_unstable(middle).1;
        self.forget_chunks(|chunk| chunk.last_used <= cutoff);
        self.forget_runs(|run| run.last_used <= cutoff);
        let before = self.forms.len();
        self.forget_forms(|form| form.last_used <= cutoff);
        self.uploads.evicted += before - self.forms.len();
        true
    }

    /// Forgets what was stored in `frame` or later, whose uploads will never run.
    pub fn forget_since(&mut self, frame: u64) {
        (self.frame, self.uploads) = (0, Uploads::default());
        self.requests.clear();
        self.refining.clear();
        self.forget_chunks(|chunk| chunk.built >= frame);
        self.forget_runs(|run| run.built >= frame);
        self.forget_forms(|form| form.built >= frame);
    }

    /// Forgets the contents of `uploads`, which could not be recorded.
    pub fn forget_uploads(&mut self, uploads: &Uploads) {
        let lost: FxHashSet<u32> = uploads.parts.iter().map(|(blocks, _)| blocks.start).collect();
        let is_lost = |blocks: &Range<u32>| blocks.is_empty() || lost.contains(&blocks.start);
        self.forget_chunks(|chunk| is_lost(&chunk.blocks));
        self.forget_runs(|run| is_lost(&run.blocks));
        self.forget_forms(|form| is_lost(&form.blocks));
    }

    fn forget_chunks(&mut self, goes: impl Fn(&Entry<StoredChunk>) -> bool) {
        let freed: Vec<_> = self.chunks.extract_if(|_, entry| goes(entry)).map(|(_, entry)| entry.blocks).collect();
        self.chunk_blocks -= freed.iter().map(|blocks| blocks.len() as u32).sum::<u32>();
        self.release(freed);
    }

    fn forget_runs(&mut self, goes: impl Fn(&Entry<StoredRun>) -> bool) {
        let freed = self.runs.extract_if(|_, entry| goes(entry)).map(|(_, entry)| entry.blocks).collect();
        self.release(freed);
    }

    fn forget_forms(&mut self, goes: impl Fn(&Entry<Status>) -> bool) {
        let freed = self.forms.extract_if(|_, entry| goes(entry)).map(|(_, entry)| entry.blocks).collect();
        self.release(freed);
    }

    fn release(&mut self, mut freed: Vec<Range<u32>>) {
        freed.retain(|blocks| !blocks.is_empty());
        // The allocator's list of holes is linear, so neighbours are merged before they reach it.
        freed.sort_unstable_by_key(|blocks| blocks.start);
        for neighbours in freed.chunk_by(|a, b| a.end == b.start) {
            self.free.free_range(neighbours[0].start..neighbours[neighbours.len() - 1].end);
        }
        self.epoch += u64::from(!freed.is_empty());
    }
}
