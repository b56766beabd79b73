//! Frames in flight: a pass that clears an image and draws some scenes on it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ash::vk;

use super::Gpu;
use crate::vulkan::{Device, Owned};
use crate::{Camera, Color, Frame, Renderer, Result, Scene, Target, TargetInfo, View};

/// A scene and the camera to see it through.
pub type Layer<'a> = (&'a Scene, Camera);

/// What a frame drew, and what it cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// One for each layer.
    pub views: Vec<View>,
    /// The time taken to prepare and record.
    pub cpu_time: Duration,
    /// The GPU's time for the latest frame known to have finished, if the device has a clock.
    pub gpu_time: Option<Duration>,
}

/// An image's view, and a framebuffer on it.
pub(super) struct Attachment {
    framebuffer: Owned<vk::Framebuffer>,
    _view: Owned<vk::ImageView>,
    pub extent: vk::Extent2D,
}

/// What one frame in flight has to itself.
struct Slot {
    pool: Owned<vk::CommandPool>,
    commands: vk::CommandBuffer,
    fence: Owned<vk::Fence>,
    timestamps: Option<Owned<vk::QueryPool>>,
}

pub(super) struct Frames {
    renderer: Renderer,
    target: Target,
    pass: Owned<vk::RenderPass>,
    pub format: vk::Format,
    slots: Vec<Slot>,
    pub submitted: u64,
    pub finished: u64,
    pub gpu_time: Option<Duration>,
    pub gpu: Gpu,
}

impl Frames {
    pub const IN_FLIGHT: u64 = 2;

    /// Frames on images of `format`, which the device must be able to blend on, left in `final_layout`.
    pub fn new(gpu: &Gpu, format: vk::Format, final_layout: vk::ImageLayout) -> Result<Self> {
        let pass = clearing_pass(&gpu.0.device, format, final_layout)?;
        // SAFETY: `gpu` is kept and dropped last, and dropping waits for the queue first.
        let renderer = unsafe { Renderer::new(gpu.host())? };
        // SAFETY: the pass has one subpass, with one attachment of this format.
        let target = unsafe { renderer.target(&TargetInfo::new(*pass, format))? };
        let slots = (0..Self::IN_FLIGHT).map(|_| Slot::new(gpu)).collect::<Result<_>>()?;
        Ok(Self { renderer, target, pass, format, slots, submitted: 0, finished: 0, gpu_time: None, gpu: gpu.clone() })
    }

    /// # Safety
    /// `image` is a colour attachment of this size and of the frames' format, and outlives the result.
    pub unsafe fn attach(&self, image: vk::Image, extent: vk::Extent2D) -> Result<Attachment> {
        let device = &self.gpu.0.device;
        let whole =
            vk::ImageSubresourceRange::default().aspect_mask(vk::ImageAspectFlags::COLOR).level_count(1).layer_count(1);
        let info = vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D);
        // SAFETY: the caller's contract.
        unsafe {
            let view = device.own(device.create_image_view(&info.format(self.format).subresource_range(whole), None)?);
            let info =
                vk::FramebufferCreateInfo::default().render_pass(*self.pass).attachments(std::slice::from_ref(&*view));
            let framebuffer =
                device.create_framebuffer(&info.width(extent.width).height(extent.height).layers(1), None)?;
            Ok(Attachment { framebuffer: device.own(framebuffer), _view: view, extent })
        }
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
            let mut ticks = [0_u64; 2];
            if let Some(pool) = &slot.timestamps {
                // SAFETY: the finished frame wrote both queries.
                unsafe { opened.device.get_query_pool_results(**pool, 0, &mut ticks, vk::QueryResultFlags::TYPE_64)? };
                let elapsed = ticks[1].wrapping_sub(ticks[0]) & (u64::MAX >> (64 - opened.timestamp_bits));
                let period = f64::from(opened.device.limits.timestamp_period);
                self.gpu_time = Some(Duration::from_nanos((elapsed as f64 * period) as u64));
            }
            self.finished += 1;
        }
        Ok(())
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
        let index = self.wait_for_slot()?;
        let gpu = self.gpu.clone();
        let (device, slot) = (&gpu.0.device, &self.slots[index]);
        let (pool, commands, fence) = (*slot.pool, slot.commands, *slot.fence);
        let timestamps = slot.timestamps.as_deref().copied();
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
            if let Some(pool) = timestamps {
                device.cmd_reset_query_pool(commands, pool, 0, 2);
                device.cmd_write_timestamp(commands, vk::PipelineStageFlags::TOP_OF_PIPE, pool, 0);
            }
            record(self, commands).and_then(|recorded| {
                if let Some(pool) = timestamps {
                    device.cmd_write_timestamp(commands, vk::PipelineStageFlags::BOTTOM_OF_PIPE, pool, 1);
                }
                device.end_command_buffer(commands)?;
                device.reset_fences(&[fence])?;
                device.queue_submit(*gpu.queue(), &[submission], fence)?;
                Ok(recorded)
            })
        };
        match result {
            Ok(_) => self.submitted += 1,
            Err(_) => self.renderer.abandon(),
        }
        result
    }

    /// Submits a frame that clears `attachment` and draws the layers on it, first to last.
    ///
    /// # Safety
    /// The attachment is of these frames and outlives this one, and the semaphores are valid to wait on and to signal.
    pub unsafe fn draw(
        &mut self,
        attachment: &Attachment,
        present: Option<[vk::Semaphore; 2]>,
        background: Color,
        layers: &[Layer],
    ) -> Result<Report> {
        let vk::Extent2D { width, height } = attachment.extent;
        let spills = |start: u16, size: u32, limit: u32| size > limit.saturating_sub(start.into());
        let mut viewports = layers.iter().map(|(_, camera)| camera.viewport);
        if let Some(viewport) = viewports.find(|v| spills(v.x, v.width, width) || spills(v.y, v.height, height)) {
            return Err(crate::Error::Invalid(format!("{viewport:?} reaches outside the {width}x{height} image")));
        }
        let clear = [clear_value(background, self.format)];
        let begin = vk::RenderPassBeginInfo::default()
            .render_pass(*self.pass)
            .framebuffer(*attachment.framebuffer)
            .render_area(attachment.extent.into())
            .clear_values(&clear);
        // SAFETY: the frame numbers follow the fences, the viewports were checked, and a failed frame is abandoned.
        unsafe {
            self.submit(present, |this, commands| {
                let (started, frame) =
                    (Instant::now(), Frame { recording: this.submitted + 1, finished: this.finished });
                let prepare = |(scene, camera): &Layer| this.renderer.prepare(commands, frame, scene, camera);
                let views = layers.iter().map(prepare).collect::<Result<Vec<View>>>()?;
                let device = &this.gpu.0.device;
                device.cmd_begin_render_pass(commands, &begin, vk::SubpassContents::INLINE);
                views.iter().for_each(|view| this.renderer.draw(commands, &this.target, view));
                device.cmd_end_render_pass(commands);
                Ok(Report { views, cpu_time: started.elapsed(), gpu_time: this.gpu_time })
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
        let query_info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(2);
        // SAFETY: the descriptions are complete, and refer only to what is made here.
        unsafe {
            let pool = device.own(device.create_command_pool(&pool_info, None)?);
            let one = vk::CommandBufferAllocateInfo::default().command_pool(*pool).command_buffer_count(1);
            let timestamps =
                (gpu.0.timestamp_bits > 0).then(|| device.create_query_pool(&query_info, None)).transpose()?;
            Ok(Self {
                timestamps: timestamps.map(|pool| device.own(pool)),
                commands: device.allocate_command_buffers(&one)?[0],
                fence: device.own(device.create_fence(&vk::FenceCreateInfo::default(), None)?),
                pool,
            })
        }
    }
}

fn clear_value(color: Color, format: vk::Format) -> vk::ClearValue {
    let [r, g, b, alpha] = color.to_array().map(|channel| f32::from(channel) / 255.0);
    let decode = |c: f32| if c > 0.04045 { ((c + 0.055) / 1.055).powf(2.4) } else { c / 12.92 };
    let is_linear = crate::render::blends_linear_light(format);
    let [r, g, b] = [r, g, b].map(|channel| alpha * if is_linear { decode(channel) } else { channel });
    vk::ClearValue { color: vk::ClearColorValue { float32: [r, g, b, alpha] } }
}

fn clearing_pass(
    device: &Arc<Device>,
    format: vk::Format,
    final_layout: vk::ImageLayout,
) -> Result<Owned<vk::RenderPass>> {
    use vk::{AccessFlags as Access, PipelineStageFlags as Stage};
    let attachments = [vk::AttachmentDescription::default()
        .format(format)
        .samples(vk::SampleCountFlags::TYPE_1)
        .load_op(vk::AttachmentLoadOp::CLEAR)
        .stencil_load_op(vk::AttachmentLoadOp::DONT_CARE)
        .stencil_store_op(vk::AttachmentStoreOp::DONT_CARE)
        .final_layout(final_layout)];
    let color = [vk::AttachmentReference { attachment: 0, layout: vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL }];
    let subpasses = [vk::SubpassDescription::default().color_attachments(&color)];
    // The image was last drawn on, copied from or acquired, and may be copied from next.
    let dependencies = [
        vk::SubpassDependency::default()
            .src_subpass(vk::SUBPASS_EXTERNAL)
            .src_stage_mask(Stage::COLOR_ATTACHMENT_OUTPUT | Stage::TRANSFER)
            .src_access_mask(Access::COLOR_ATTACHMENT_WRITE)
            .dst_stage_mask(Stage::COLOR_ATTACHMENT_OUTPUT)
            .dst_access_mask(Access::COLOR_ATTACHMENT_READ | Access::COLOR_ATTACHMENT_WRITE),
        vk::SubpassDependency::default()
            .dst_subpass(vk::SUBPASS_EXTERNAL)
            .src_stage_mask(Stage::COLOR_ATTACHMENT_OUTPUT)
            .src_access_mask(Access::COLOR_ATTACHMENT_WRITE)
            .dst_stage_mask(Stage::TRANSFER)
            .dst_access_mask(Access::TRANSFER_READ),
    ];
    let info =
        vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses).dependencies(&dependencies);
    // SAFETY: the description is complete.
    Ok(device.own(unsafe { device.create_render_pass(&info, None)? }))
}
