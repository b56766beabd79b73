//! The quadratic path, recorded into a caller's command buffer. Nothing here submits, waits or touches a queue.

mod cache;
mod collect;
mod detail;
mod draw_list;
mod heap;
mod target;
mod view;

use std::sync::{Arc, Mutex};

use ash::vk;
use gpu_allocator::vulkan::Allocator;

pub(crate) use target::blends_linear_light;
pub use target::{Target, TargetInfo};
pub use view::{Fallback, Stats, View};

use crate::vulkan::{Buffer, Device, StorageLayout};
use crate::{Camera, Error, Result, Scene};
use cache::Cache;
use collect::Collector;
use heap::Heap;
use view::{Inputs, Slot};

/// What a host lends to a [`Renderer`]. Vulkan 1.1 with no optional feature is enough.
#[derive(Clone)]
#[non_exhaustive]
pub struct Host<'a> {
    /// The instance.
    pub instance: &'a ash::Instance,
    /// The physical device behind `device`.
    pub physical_device: vk::PhysicalDevice,
    /// The device.
    pub device: &'a ash::Device,
    /// An allocator to share. Without one, the renderer makes its own.
    pub allocator: Option<Arc<Mutex<Allocator>>>,
    /// A pipeline cache to share, or null.
    pub pipeline_cache: vk::PipelineCache,
    /// The most GPU memory that glyphs may hold, in bytes; 128 MiB by default. It is taken only as needed.
    pub glyph_budget: u64,
}

impl<'a> Host<'a> {
    /// A host that shares nothing but its device.
    pub fn new(instance: &'a ash::Instance, physical_device: vk::PhysicalDevice, device: &'a ash::Device) -> Self {
        let pipeline_cache = vk::PipelineCache::null();
        Self { instance, physical_device, device, allocator: None, pipeline_cache, glyph_budget: 128 << 20 }
    }
}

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
    layout: StorageLayout<3>,
    quad_indices: Buffer,
    cache: Cache,
    heap: Heap,
    slots: Vec<Slot>,
    recording: u64,
}

impl Renderer {
    /// Makes a renderer on a host's device.
    ///
    /// # Safety
    /// The host's objects are valid, belong together, and outlive the renderer and its targets. The renderer and its
    /// targets are dropped only when every frame that used them has finished.
    pub unsafe fn new(host: Host) -> Result<Self> {
        // SAFETY: the caller's contract.
        let device = unsafe { Device::new(host.instance, host.physical_device, host.device, host.allocator)? };
        let vertex = vk::ShaderStageFlags::VERTEX;
        Ok(Self {
            pipeline_cache: host.pipeline_cache,
            layout: StorageLayout::new(&device, [vertex | vk::ShaderStageFlags::FRAGMENT, vertex, vertex])?,
            quad_indices: view::quad_indices(&device)?,
            cache: Cache::new(host.glyph_budget.min(device.limits.max_storage_buffer_range.into())),
            heap: Heap::new(&device),
            slots: Vec::new(),
            recording: 0,
            device,
        })
    }

    /// Builds the pipelines for one kind of pass. Do this once, not in every frame.
    ///
    /// # Safety
    /// `info` truly describes a subpass of a valid render pass on the renderer's device.
    pub unsafe fn target(&self, info: &TargetInfo) -> Result<Target> {
        // SAFETY: the caller's contract.
        unsafe { Target::new(&self.device, self.pipeline_cache, *self.layout.pipeline, info) }
    }

    /// Works out what `camera` sees of `scene`, and records the upload of any glyphs that are new.
    ///
    /// # Safety
    /// `commands` is recording outside a render pass, for a graphics queue, and will be submitted as part of
    /// `frame.recording` ahead of the view's draws, unless that frame is [abandoned](Self::abandon). Every frame goes to
    /// the same queue, and `frame.finished` tells the truth about it.
    pub unsafe fn prepare(
        &mut self,
        commands: vk::CommandBuffer,
        frame: Frame,
        scene: &Scene,
        camera: &Camera,
    ) -> Result<View> {
        self.check(frame, camera)?;
        self.recording = frame.recording;
        self.heap.collect(frame.finished);
        let inputs = self.inputs(scene, camera);
        let (index, forms_built, bytes_uploaded) = match self.slots.iter().position(|slot| slot.inputs == Some(inputs))
        {
            Some(unchanged) => (unchanged, 0, 0),
            None => {
                let index = self.idle_slot(frame)?;
                // SAFETY: the caller's contract, and the slot is idle.
                let (built, bytes) = unsafe { self.fill(index, commands, frame, scene, camera)? };
                (index, built, bytes)
            }
        };
        let slot = &mut self.slots[index];
        slot.last_used = frame.recording;
        let stats = Stats { forms_built, bytes_uploaded, ..slot.stats };
        Ok(View { slot: index, frame: frame.recording, stats, fallbacks: slot.fallbacks.clone() })
    }

    /// Records the draws of a view. It changes the bound graphics pipeline, descriptor set 0, the index buffer, the
    /// viewport and the scissor.
    ///
    /// # Safety
    /// `commands` is recording inside the subpass that `target` was made for, whose render area holds the camera's
    /// viewport. The target and the view are this renderer's, and `commands` is part of the view's frame.
    ///
    /// # Panics
    /// If a later frame has been begun since the view was prepared.
    pub unsafe fn draw(&self, commands: vk::CommandBuffer, target: &Target, view: &View) {
        assert_eq!(view.frame, self.recording, "a view is drawn only in the frame that it was prepared for");
        let (layout, quad_indices) = (*self.layout.pipeline, self.quad_indices.handle());
        // SAFETY: the caller's contract.
        unsafe { self.slots[view.slot].draw(&self.device, commands, layout, quad_indices, target) }
    }

    /// Says that the frame last prepared will never be submitted, so that its uploads are made again when needed.
    /// Its views draw nothing from then on, and its number may be used again.
    pub fn abandon(&mut self) {
        // A heap that grew in this frame never received its old contents.
        self.cache.forget_since(if self.heap.filled == self.recording { 0 } else { self.recording });
        self.slots.iter_mut().for_each(|slot| slot.inputs = None);
    }

    fn check(&self, frame: Frame, camera: &Camera) -> Result<()> {
        let (viewport, [max_width, max_height]) = (camera.viewport, self.device.limits.max_viewport_dimensions);
        let fits = |start: u16, size: u32, max: u32| size > 0 && size <= max.saturating_sub(start.into());
        let problem = if frame.finished >= frame.recording || frame.recording < self.recording {
            format!("{frame:?} is out of order after frame {}", self.recording)
        } else if !fits(viewport.x, viewport.width, max_width) || !fits(viewport.y, viewport.height, max_height) {
            format!("{viewport:?} is empty, or reaches past this device's {max_width}x{max_height}")
        } else if !camera.clip_from_world.is_finite() {
            "the camera's matrix is not finite".into()
        } else {
            return Ok(());
        };
        Err(Error::Invalid(problem))
    }

    fn inputs(&self, scene: &Scene, camera: &Camera) -> Inputs {
        Inputs { scene: scene.state(), camera: *camera, cache_epoch: self.cache.epoch, heap: self.heap.handle() }
    }

    /// A slot that the GPU has done with. One that the last frame drew is spared, as this frame may draw it again.
    fn idle_slot(&mut self, frame: Frame) -> Result<usize> {
        let latest = self.slots.iter().map(|slot| slot.last_used).filter(|&used| used < frame.recording).max();
        let is_idle =
            |slot: &Slot| slot.last_used <= frame.finished && (slot.inputs.is_none() || Some(slot.last_used) != latest);
        if let Some(idle) = self.slots.iter().position(is_idle) {
            return Ok(idle);
        }
        self.slots.push(Slot::new(&self.device, &self.layout)?);
        Ok(self.slots.len() - 1)
    }

    /// Lists a view's draws in a slot. Returns the count of forms built and of bytes uploaded.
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
    ) -> Result<(usize, usize)> {
        let in_flight = self.slots.iter().filter(|slot| slot.last_used > frame.finished);
        let idle = in_flight.map(|slot| slot.listed - 1).fold(frame.finished, u64::min);
        let Slot { inputs, list, stats, fallbacks, .. } = &mut self.slots[index];
        *inputs = None;
        let (mut uploads, guard_band) = (Vec::new(), view::guard_band(&self.device, camera.viewport));
        // A pass that finds forms missing requests them, and one that finds them refused requests cells.
        let built = loop {
            Collector { cache: &mut self.cache, list, stats, fallbacks, frame: frame.recording, guard_band }
                .collect(scene, camera);
            if !self.cache.has_requests() {
                break Ok(());
            }
            if let Err(error) = self.cache.build_requests(idle, &mut uploads) {
                break Err(error);
            }
        };
        // SAFETY: the caller's contract, and only forms that no unfinished frame uses were evicted.
        let uploaded = built
            .and_then(|()| unsafe { self.heap.upload(commands, frame.recording, self.cache.capacity(), &uploads) });
        let uploaded = uploaded.inspect_err(|_| self.cache.forget_uploads(&uploads))?;

        let inputs = self.inputs(scene, camera);
        let slot = &mut self.slots[index];
        // SAFETY: the caller's contract.
        let published = unsafe { slot.publish(&self.device, inputs.heap)? };
        (slot.inputs, slot.listed) = (Some(inputs), frame.recording);
        Ok((uploads.len(), uploaded + published))
    }
}

#[cfg(test)]
mod reflection;
