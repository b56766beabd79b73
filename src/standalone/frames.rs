//! Frames in flight, each of which clears an image and draws some scenes on it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ash::vk;

use super::pass::{Framebuffer, Pass};
use super::{Backdrop, Gpu, Model};
use crate::ink::Page;
use crate::vulkan::Owned;
use crate::{Camera, Frame, GpuTimer, InkView, Renderer, Result, Scene, View};

/// A scene and the camera to see it through.
pub type Layer<'a> = (&'a Scene, &'a Camera);

/// What a frame drew, and what it cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// One for each layer.
    pub views: Vec<View>,
    /// One for each page of ink.
    pub pages: Vec<InkView>,
    /// The time taken to prepare and record.
    pub cpu_time: Duration,
    /// The GPU's time for the uploads and for any model, ink and text of the latest frame that is known to have finished.
    /// Empty if the device has no clock.
    pub gpu_parts: Vec<(&'static str, Duration)>,
}

impl Report {
    /// The sum of those.
    pub fn gpu_time(&self) -> Option<Duration> {
        self.gpu_parts.iter().map(|&(_, time)| time).reduce(|sum, time| sum + time)
    }
}

/// An image to draw on, and its framebuffer for each pass that has drawn on it.
pub(super) struct Attachment {
    image: vk::Image,
    pub extent: vk::Extent2D,
    framebuffers: [Option<Framebuffer>; 2],
}

impl Attachment {
    pub fn new(image: vk::Image, extent: vk::Extent2D) -> Self {
        Self { image, extent, framebuffers: [None, None] }
    }
}

/// What one frame in flight has to itself.
struct Slot {
    pool: Owned<vk::CommandPool>,
    commands: vk::CommandBuffer,
    fence: Owned<vk::Fence>,
    model: Option<Arc<dyn Model>>,
}

pub(super) struct Frames {
    renderer: Renderer,
    /// Without depth and with it, each made when first needed.
    passes: [Option<Arc<Pass>>; 2],
    final_layout: vk::ImageLayout,
    pub format: vk::Format,
    slots: Vec<Slot>,
    pub submitted: u64,
    pub finished: u64,
    timer: Option<GpuTimer>,
    /// Whether the last frame was begun and never submitted, because of an error or a panic.
    is_unfinished: bool,
    pub gpu: Gpu,
}

impl Frames {
    pub const IN_FLIGHT: u64 = 2;

    /// Frames on images of `format`, which the device must be able to blend on, left in `final_layout`.
    pub fn new(gpu: &Gpu, format: vk::Format, final_layout: vk::ImageLayout) -> Result<Self> {
        // SAFETY: `gpu` is kept and dropped last, and dropping waits for the queue first.
        let renderer = unsafe { Renderer::new(gpu.host())? };
        Ok(Self {
            timer: renderer.timer(gpu.0.timestamp_bits).ok(),
            renderer,
            passes: [None, None],
            format,
            final_layout,
            slots: (0..Self::IN_FLIGHT).map(|_| Slot::new(gpu)).collect::<Result<_>>()?,
            submitted: 0,
            finished: 0,
            is_unfinished: false,
            gpu: gpu.clone(),
        })
    }

    fn slot(&self, frame: u64) -> &Slot {
        &self.slots[(frame % Self::IN_FLIGHT) as usize]
    }

    /// Waits until the next frame's slot is free, and returns its index.
    pub fn wait_for_slot(&mut self) -> Result<usize> {
        self.wait_for((self.submitted + 1).saturating_sub(Self::IN_FLIGHT))?;
        Ok(((self.submitted + 1) % Self::IN_FLIGHT) as usize)
    }

    pub fn wait_for(&mut self, frame: u64) -> Result<()> {
        let opened = &self.gpu.0;
        while self.finished < frame {
            let slot = self.slot(self.finished + 1);
            // SAFETY: the fence was submitted with this frame.
            unsafe { opened.device.wait_for_fences(&[*slot.fence], true, u64::MAX)? };
            self.finished += 1;
        }
        // SAFETY: the fences say so.
        self.timer.iter_mut().try_for_each(|timer| unsafe { timer.collect(self.finished) })
    }

    pub fn gpu_parts(&self) -> Vec<(&'static str, Duration)> {
        self.timer.iter().flat_map(GpuTimer::latest).copied().collect()
    }

    /// Submits a frame of whatever `record` records, between the semaphores of `present` if there are any.
    ///
    /// # Safety
    /// The recorded commands and the semaphores are valid, and all that they use outlives the frame.
    pub unsafe fn submit<T>(
        &mut self,
        present: Option<[vk::Semaphore; 2]>,
        record: impl FnOnce(&mut Self, vk::CommandBuffer) -> Result<T>,
    ) -> Result<T> {
        if std::mem::replace(&mut self.is_unfinished, true) {
            self.renderer.abandon();
            self.timer.iter_mut().for_each(|timer| timer.abandon(self.submitted + 1));
        }
        let index = self.wait_for_slot()?;
        let gpu = self.gpu.clone();
        let (device, slot) = (&gpu.0.device, &self.slots[index]);
        let (pool, commands, fence) = (*slot.pool, slot.commands, *slot.fence);
        let begin = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        let mut submission = vk::SubmitInfo::default().command_buffers(std::slice::from_ref(&commands));
        if let Some(semaphores) = &present {
            let stages = &[vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT];
            submission = submission
                .wait_semaphores(&semaphores[..1])
                .wait_dst_stage_mask(stages)
                .signal_semaphores(&semaphores[1..]);
        }
        // SAFETY: the slot's last frame has finished, the queue is locked, and the rest is the caller's contract.
        let result = unsafe {
            device.reset_command_pool(pool, vk::CommandPoolResetFlags::empty())?;
            device.begin_command_buffer(commands, &begin)?;
            // RenderDoc forgets the name when the buffer is reset.
            device.name(commands, format_args!("frame {}", self.submitted + 1));
            record(self, commands).and_then(|recorded| {
                device.end_command_buffer(commands)?;
                device.reset_fences(&[fence])?;
                device.queue_submit(*gpu.queue(), &[submission], fence)?;
                Ok(recorded)
            })
        };
        if result.is_ok() {
            (self.submitted, self.is_unfinished) = (self.submitted + 1, false);
        }
        result
    }

    /// Submits a frame that clears `attachment` and draws the layers on it, first to last.
    ///
    /// # Safety
    /// The attachment's image is of the frames' format, both outlive this frame, and the semaphores are valid to wait on and to signal.
    pub unsafe fn draw(
        &mut self,
        attachment: &mut Attachment,
        present: Option<[vk::Semaphore; 2]>,
        backdrop: &Backdrop,
        layers: &[Layer],
    ) -> Result<Report> {
        let vk::Extent2D { width, height } = attachment.extent;
        let spills = |start: u32, size: u32, limit: u32| size == 0 || size > limit.saturating_sub(start);
        let mut viewports = layers
            .iter()
            .map(|(_, camera)| camera.viewport)
            .chain(backdrop.pages.iter().map(|page| page.1.viewport))
            .chain(backdrop.model.iter().map(|model| model.1.viewport));
        if let Some(viewport) = viewports.find(|v| spills(v.x, v.width, width) || spills(v.y, v.height, height)) {
            return Err(crate::Error::Invalid(format!(
                "{viewport:?} is empty, or reaches outside the {width}x{height} image"
            )));
        }
        let (gpu, kind) =
            (self.gpu.clone(), usize::from(backdrop.model.as_ref().is_some_and(|(model, _)| !model.is_flat())));
        let pass = match self.passes[kind].take() {
            Some(pass) => pass,
            None => Arc::new(Pass::new(&gpu, &self.renderer, self.format, self.final_layout, kind == 1)?),
        };
        self.passes[kind] = Some(pass.clone());
        if !backdrop.pages.is_empty() && pass.ink_target.get().is_none() {
            // SAFETY: the pass was made from its description.
            let _ = pass.ink_target.set(unsafe { self.renderer.ink_target(&pass.info)? });
        }
        let framebuffer = match &mut attachment.framebuffers[kind] {
            Some(framebuffer) => framebuffer,
            // SAFETY: the caller's contract.
            none => none.insert(unsafe { pass.framebuffer(&gpu.0.device, attachment.image, attachment.extent)? }),
        };
        let clear = pass.clear_values(backdrop.color);
        let begin = vk::RenderPassBeginInfo::default()
            .render_pass(pass.info.render_pass)
            .framebuffer(*framebuffer.handle)
            .render_area(attachment.extent.into())
            .clear_values(&clear);
        let index = self.wait_for_slot()?;
        self.slots[index].model = backdrop.model.as_ref().map(|(model, _)| model.clone());
        // SAFETY: the frame numbers follow the fences, the viewports were checked, and a failed frame is abandoned.
        unsafe {
            self.submit(present, |this, commands| {
                let (started, frame) =
                    (Instant::now(), Frame { recording: this.submitted + 1, finished: this.finished });
                let device = &gpu.0.device;
                this.timer.iter_mut().try_for_each(|timer| timer.begin(commands, frame))?;
                let mut end_part =
                    |name: &'static str| this.timer.iter_mut().for_each(|timer| timer.end_part(commands, name));
                let prepare = |(scene, camera): &Layer| this.renderer.prepare(commands, frame, scene, camera);
                let views = layers.iter().map(prepare).collect::<Result<Vec<View>>>()?;
                let prepare =
                    |(page, camera): &(Page, Camera)| this.renderer.prepare_ink(commands, frame, page, camera);
                let pages = backdrop.pages.iter().map(prepare).collect::<Result<Vec<InkView>>>()?;
                end_part("uploads");

                let _region = device.region(commands, "pass");
                device.cmd_begin_render_pass(commands, &begin, vk::SubpassContents::INLINE);
                if let Some((model, camera)) = &backdrop.model {
                    let _region = device.region(commands, "model");
                    model.draw(&gpu, &pass.info, commands, camera)?;
                    end_part("model");
                }
                if let Some(target) = pass.ink_target.get().filter(|_| !pages.is_empty()) {
                    pages.iter().for_each(|page| this.renderer.draw_ink(commands, target, page));
                    end_part("ink");
                }
                views.iter().for_each(|view| this.renderer.draw(commands, &pass.target, view));
                device.cmd_end_render_pass(commands);
                end_part("text");
                Ok(Report { views, pages, cpu_time: started.elapsed(), gpu_parts: this.gpu_parts() })
            })
        }
    }
}

impl Drop for Frames {
    fn drop(&mut self) {
        self.gpu.wait_idle();
    }
}

impl Slot {
    fn new(gpu: &Gpu) -> Result<Self> {
        let device = &gpu.0.device;
        let pool_info = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.queue_family());
        // SAFETY: the descriptions are complete, and refer only to what is made here.
        unsafe {
            let pool = device.own("frame", device.create_command_pool(&pool_info, None)?);
            let one = vk::CommandBufferAllocateInfo::default().command_pool(*pool).command_buffer_count(1);
            Ok(Self {
                commands: device.allocate_command_buffers(&one)?[0],
                fence: device.own("frame", device.create_fence(&vk::FenceCreateInfo::default(), None)?),
                pool,
                model: None,
            })
        }
    }
}
