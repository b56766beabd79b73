//! The quadratic path and the ink path, recorded into a caller's command buffer. Nothing here submits, waits or touches a queue.

mod bars;
mod cache;
mod coat;
mod collect;
mod detail;
mod draw_list;
mod heap;
mod host;
mod ink;
mod records;
mod runs;
mod slot;
mod target;
mod timer;
mod view;
mod workers;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Instant;

use ash::vk;
use glam::DVec2;

pub use host::Host;
pub use ink::{InkTarget, InkView};
pub use target::{Output, Target, TargetInfo};
pub use timer::GpuTimer;
pub use view::{CpuTimes, Fallback, Stats, View};

use crate::scene::Survey;
use crate::vulkan::{Buffer, Device};
use crate::{Bounds, Camera, Error, Result, Scene};
use cache::Cache;
use collect::Collector;
use heap::Heap;
use records::ToClip;
use slot::{Inputs, Slot};
use workers::Workers;

/// How far outside the viewport, in pixels, ink can still tint a pixel within it.
const GUARD: f64 = 2.0;

/// Where the host's queue stands. Frames are numbered upward from one, and are submitted in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    /// The frame being recorded.
    pub recording: u64,
    /// The GPU has finished this frame and all before it; zero if none yet.
    pub finished: u64,
}

/// The glyph caches on one device, shared by any number of scenes, targets and views.
pub struct Renderer {
    device: Arc<Device>,
    pipeline_cache: vk::PipelineCache,
    layout: slot::Layout,
    quad_indices: Buffer,
    cache: Cache,
    heap: Heap,
    ink: ink::InkState,
    slots: Vec<Slot>,
    survey: Survey,
    workers: Workers,
    build_limit: usize,
    recording: u64,
    /// How many frames have been abandoned.
    abandoned: u64,
}

impl Renderer {
    /// Makes a renderer on a host's device.
    ///
    /// # Safety
    /// The host's objects are valid, belong together, and outlive the renderer, its targets and its timers. Those
    /// are dropped only when every frame that used them has finished.
    pub unsafe fn new(host: Host) -> Result<Self> {
        // SAFETY: the caller's contract.
        let device = unsafe { Device::new(&host.instance, host.physical_device, &host.device, host.allocator)? };
        Ok(Self {
            pipeline_cache: host.pipeline_cache,
            layout: slot::layout(&device)?,
            quad_indices: slot::quad_indices(&device)?,
            cache: Cache::new(
                host.glyph_budget.min(device.limits.max_storage_buffer_range.into()).min(Host::MAX_GLYPH_BUDGET),
            ),
            heap: Heap::new(&device),
            ink: ink::InkState::new(&device)?,
            slots: Vec::new(),
            survey: Survey::default(),
            workers: Workers::new(host.threads),
            build_limit: usize::MAX,
            recording: 0,
            abandoned: 0,
            device,
        })
    }

    /// Builds the pipelines for one kind of pass. Do this once, not in every frame.
    ///
    /// # Safety
    /// `info` truly describes a pass on the renderer's device, which can blend on the attachment if that is for colour.
    pub unsafe fn target(&self, info: &TargetInfo) -> Result<Target> {
        // SAFETY: the caller's contract.
        unsafe { Target::new(&self.device, self.pipeline_cache, *self.layout.pipeline, info) }
    }

    /// Caps the forms of glyphs built in one frame, each of which takes about a tenth of a millisecond. The rest are drawn
    /// coarsely meanwhile, and the view [says so](View::needs_another_frame). By default there is no cap.
    pub fn set_build_limit(&mut self, forms_per_frame: Option<NonZeroUsize>) {
        self.build_limit = forms_per_frame.map_or(usize::MAX, usize::from);
    }

    /// Works out what `camera` sees of `scene`, and records the upload of any glyphs that are new.
    ///
    /// # Safety
    /// `commands` is recording outside a render pass, for a graphics queue, and will be submitted as part of
    /// `frame.recording` ahead of the view's draws, unless that frame is [abandoned](Self::abandon). Command buffers are
    /// submitted to one queue, in the order of their calls to `prepare`, and `frame.finished` tells the truth about it.
    pub unsafe fn prepare(
        &mut self,
        commands: vk::CommandBuffer,
        frame: Frame,
        scene: &Scene,
        camera: &Camera,
    ) -> Result<View> {
        self.begin(frame, camera)?;
        let inputs = self.inputs(scene);
        let (index, (cost, times)) = match self.slots.iter().position(|slot| slot.shows(inputs, camera)) {
            Some(unchanged) => (unchanged, Default::default()),
            None => {
                let index = self.idle_slot(frame)?;
                // SAFETY: the caller's contract, and the slot is idle.
                (index, unsafe { self.fill(index, commands, frame, scene, camera)? })
            }
        };
        let Stats { forms_built, forms_evicted, bytes_uploaded, .. } = cost;
        let (glyph_memory, glyph_memory_used) = (self.cache.capacity(), self.cache.used());
        let slot = &mut self.slots[index];
        slot.last_used = frame.recording;
        Ok(View {
            slot: index,
            frame: frame.recording,
            abandoned: self.abandoned,
            stats: Stats { forms_built, forms_evicted, bytes_uploaded, glyph_memory, glyph_memory_used, ..slot.stats },
            times,
            needs_another_frame: slot.stats.stand_ins > 0 && self.cache.can_catch_up,
            fallbacks: slot.fallbacks.clone(),
        })
    }

    /// Records the draws of a view. It changes the bound graphics pipeline, descriptor set 0, the push constants,
    /// the index buffer, the viewport and the scissor.
    ///
    /// # Safety
    /// `commands` is recording inside the pass that `target` was made for, whose render area holds the camera's
    /// viewport. The target and the view are this renderer's, and `commands` is part of the view's frame.
    ///
    /// # Panics
    /// If a later frame has been begun since the view was prepared.
    pub unsafe fn draw(&self, commands: vk::CommandBuffer, target: &Target, view: &View) {
        assert_eq!(view.frame, self.recording, "a view is drawn only in the frame that it was prepared for");
        if view.abandoned != self.abandoned {
            return;
        }
        // SAFETY: the caller's contract.
        unsafe { self.slots[view.slot].draw(&self.device, commands, &self.layout, self.quad_indices.handle(), target) }
    }

    /// Says that the frame last prepared will never be submitted, so that its uploads are made again when needed.
    /// Its views draw nothing from then on, and its number may be used again.
    pub fn abandon(&mut self) {
        // A heap that grew in this frame never received its old contents.
        self.cache.forget_since(if self.heap.filled == self.recording { 0 } else { self.recording });
        self.slots.iter_mut().for_each(|slot| slot.inputs = None);
        self.ink.abandon(self.recording);
        self.abandoned += 1;
    }

    fn begin(&mut self, frame: Frame, camera: &Camera) -> Result<()> {
        self.check(frame, camera)?;
        self.recording = frame.recording;
        self.heap.collect(frame.finished);
        self.ink.collect(frame.finished);
        Ok(())
    }

    fn check(&self, frame: Frame, camera: &Camera) -> Result<()> {
        let (viewport, [max_width, max_height]) = (camera.viewport, self.device.limits.max_viewport_dimensions);
        let fits = |start: u32, size: u32, max: u32| size > 0 && size <= max.saturating_sub(start);
        let problem = if frame.finished >= frame.recording || frame.recording < self.recording {
            format!("{frame:?} is out of order after frame {}", self.recording)
        } else if !fits(viewport.x, viewport.width, max_width) || !fits(viewport.y, viewport.height, max_height) {
            format!("{viewport:?} is empty, or reaches past this device's {max_width}x{max_height}")
        } else {
            return camera.check();
        };
        Err(Error::Invalid(problem))
    }

    fn inputs(&self, scene: &Scene) -> Inputs {
        Inputs {
            scene: scene.state(),
            cache_epoch: self.cache.epoch,
            heap: self.heap.handle(),
            heap_size: self.heap.size(),
        }
    }

    /// A slot that the GPU has done with. One that the last frame drew is spared, as this frame may draw it again.
    fn idle_slot(&mut self, frame: Frame) -> Result<usize> {
        let latest = self.slots.iter().map(|slot| slot.last_used).filter(|&used| used < frame.recording).max();
        let is_idle =
            |slot: &Slot| slot.last_used <= frame.finished && (slot.inputs.is_none() || Some(slot.last_used) != latest);
        // It was filled by an abandoned attempt at this frame.
        let was_never_run = |slot: &Slot| slot.inputs.is_none() && slot.listed == frame.recording;
        if let Some(idle) = self.slots.iter().position(|slot| is_idle(slot) || was_never_run(slot)) {
            return Ok(idle);
        }
        self.slots.push(Slot::new(&self.device, &self.layout)?);
        Ok(self.slots.len() - 1)
    }

    /// Lists a view's draws in a slot, and returns what that cost.
    ///
    /// # Safety
    /// As for `prepare`, and no unfinished frame uses the slot.
    unsafe fn fill(
        &mut self,
        index: usize,
        commands: vk::CommandBuffer,
        frame: Frame,
        scene: &Scene,
        camera: &Camera,
    ) -> Result<(Stats, CpuTimes)> {
        let mut last = Instant::now();
        let mut lap = || {
            let start = std::mem::replace(&mut last, Instant::now());
            last - start
        };
        self.begin_listing(frame);
        self.survey.look(scene, camera, window_of(camera));
        let mut times = CpuTimes { cull: lap(), ..CpuTimes::default() };

        let Slot { inputs, list, stats, fallbacks, .. } = &mut self.slots[index];
        *inputs = None;
        let (to_clip, technique, debug_view) = (ToClip::new(camera), scene.technique(), scene.debug_view());
        // A pass that finds forms missing requests them, and one that finds them refused requests cells.
        loop {
            Collector { cache: &mut self.cache, list, stats, fallbacks, to_clip, technique, debug_view }
                .collect(scene, &self.survey);
            times.list += lap();
            if !self.cache.build_requests(&mut self.workers) {
                break;
            }
            times.build += lap();
        }
        // SAFETY: the caller's contract.
        let mut cost = unsafe { self.upload(commands, frame)? };

        let inputs = self.inputs(scene);
        let slot = &mut self.slots[index];
        // SAFETY: the caller's contract.
        let published = unsafe { slot.publish(&self.device, inputs.heap)? };
        (slot.inputs, slot.listed) = (Some((inputs, camera.clone())), frame.recording);
        (cost.bytes_uploaded, times.upload) = (cost.bytes_uploaded + published, lap());
        Ok((cost, times))
    }

    /// Tells the cache what it may evict and build.
    fn begin_listing(&mut self, frame: Frame) {
        let in_flight = self.slots.iter().filter(|slot| slot.last_used > frame.finished);
        let idle = in_flight.map(|slot| slot.listed - 1).fold(frame.finished, u64::min);
        self.cache.begin(frame.recording, idle, self.build_limit);
    }

    /// Records the upload of what the cache has taken in, and returns its counts.
    ///
    /// # Safety
    /// As for `prepare`.
    unsafe fn upload(&mut self, commands: vk::CommandBuffer, frame: Frame) -> Result<Stats> {
        let uploads = std::mem::take(&mut self.cache.uploads);
        // SAFETY: the caller's contract, and only what no unfinished frame uses was evicted.
        unsafe { self.heap.upload(commands, frame.recording, self.cache.capacity(), &uploads) }
            .inspect_err(|_| self.cache.forget_uploads(&uploads))?;
        Ok(Stats {
            forms_built: uploads.forms,
            forms_evicted: uploads.evicted,
            bytes_uploaded: uploads.bytes(),
            ..Stats::default()
        })
    }
}

/// The pixels of the camera's image where ink can tint what is drawn. Empty if nothing is.
fn window_of(camera: &Camera) -> Bounds {
    let area = camera.drawn_area();
    let guard = DVec2::splat(if area.size().min_element() > 0.0 { GUARD } else { -1.0 });
    area.moved(camera.image_offset()).grown(guard)
}

#[cfg(test)]
mod reflection;
