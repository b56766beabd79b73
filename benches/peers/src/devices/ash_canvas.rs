//! The target of the renderers that use Vulkan directly: quadink and hb-gpu.

use anyhow::Result;
use quadink::Host;
use quadink::ash::{self, vk};
use quadink::gpu_allocator::MemoryLocation;
use quadink::standalone::Gpu;

use super::Devices;
use super::ash_buffer::{Buffer, Heap, Memory};
use crate::frames::{Picture, SIZE};

/// Drop it after all that was made on its device.
pub struct AshCanvas {
    pub device: ash::Device,
    pub pass: vk::RenderPass,
    image: vk::Image,
    view: vk::ImageView,
    framebuffer: vk::Framebuffer,
    pool: vk::CommandPool,
    commands: vk::CommandBuffer,
    fence: vk::Fence,
    _memory: Memory,
    heap: Heap,
    gpu: Gpu,
}

impl AshCanvas {
    pub const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;
    pub const EXTENT: vk::Extent2D = vk::Extent2D { width: SIZE[0], height: SIZE[1] };

    pub fn new(devices: &Devices) -> Result<Self> {
        let (gpu, host) = (devices.gpu.clone(), devices.gpu.host());
        let (heap, device) = (Heap::new(&host)?, host.device);
        let image = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(Self::FORMAT)
            .extent(Self::EXTENT.into())
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC);
        let whole = vk::ImageSubresourceRange::default().aspect_mask(vk::ImageAspectFlags::COLOR);
        let view = vk::ImageViewCreateInfo::default()
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(Self::FORMAT)
            .subresource_range(whole.level_count(1).layer_count(1));
        let framebuffer = vk::FramebufferCreateInfo::default().width(SIZE[0]).height(SIZE[1]).layers(1);
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.queue_family());
        // SAFETY: the descriptions are complete, and refer only to what is made here.
        unsafe {
            let image = device.create_image(&image, None)?;
            let memory = heap.take(device.get_image_memory_requirements(image), MemoryLocation::GpuOnly, false)?;
            device.bind_image_memory(image, memory.allocation.memory(), memory.allocation.offset())?;
            let (view, pass) = (device.create_image_view(&view.image(image), None)?, render_pass(&device)?);
            let framebuffer = device.create_framebuffer(&framebuffer.render_pass(pass).attachments(&[view]), None)?;
            let pool = device.create_command_pool(&pool, None)?;
            let one = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&one)?[0];
            let fence = device.create_fence(&Default::default(), None)?;
            Ok(Self { device, pass, image, view, framebuffer, pool, commands, fence, _memory: memory, heap, gpu })
        }
    }

    pub fn host(&self) -> Host {
        self.gpu.host()
    }

    /// Records, submits and waits.
    ///
    /// # Safety
    /// What `record` records is valid, and what that uses lasts until this returns, if need be in the result.
    pub unsafe fn frame<T>(&self, record: impl FnOnce(vk::CommandBuffer) -> Result<T>) -> Result<T> {
        let (device, commands) = (&self.device, [self.commands]);
        let begin = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the last frame was waited for, and the rest is the caller's contract.
        unsafe {
            device.reset_command_pool(self.pool, vk::CommandPoolResetFlags::empty())?;
            device.begin_command_buffer(self.commands, &begin)?;
            let result = record(self.commands)?;
            device.end_command_buffer(self.commands)?;
            device.queue_submit(
                *self.gpu.queue(),
                &[vk::SubmitInfo::default().command_buffers(&commands)],
                self.fence,
            )?;
            device.wait_for_fences(&[self.fence], true, u64::MAX)?;
            device.reset_fences(&[self.fence])?;
            Ok(result)
        }
    }

    /// Records a pass that clears to white, with whatever `draw` records inside it.
    ///
    /// # Safety
    /// It is called within [`frame`](Self::frame).
    pub unsafe fn in_pass(&self, draw: impl FnOnce()) {
        let white = [vk::ClearValue { color: vk::ClearColorValue { float32: [1.0; 4] } }];
        let begin = vk::RenderPassBeginInfo::default().render_pass(self.pass).framebuffer(self.framebuffer);
        let begin = begin.render_area(Self::EXTENT.into()).clear_values(&white);
        // SAFETY: the caller's contract.
        unsafe {
            self.device.cmd_begin_render_pass(self.commands, &begin, vk::SubpassContents::INLINE);
            draw();
            self.device.cmd_end_render_pass(self.commands);
        }
    }

    /// Records a copy of `bytes` to the GPU's own memory. Returns that buffer, and the one that it is copied from.
    ///
    /// # Safety
    /// It is called within [`frame`](Self::frame), outside the pass, and both buffers outlast the frame.
    pub unsafe fn upload(&self, bytes: &[u8], usage: vk::BufferUsageFlags) -> Result<[Buffer; 2]> {
        let buffer = |usage, location| Buffer::new(&self.device, &self.heap, bytes.len(), usage, location);
        let mut staging = buffer(vk::BufferUsageFlags::TRANSFER_SRC, MemoryLocation::CpuToGpu)?;
        let kept = buffer(usage | vk::BufferUsageFlags::TRANSFER_DST, MemoryLocation::GpuOnly)?;
        staging.bytes().copy_from_slice(bytes);
        let all = vk::BufferCopy::default().size(bytes.len() as u64);
        // SAFETY: the caller's contract.
        unsafe {
            self.device.cmd_copy_buffer(self.commands, staging.handle, kept.handle, &[all]);
            self.publish_writes(vk::PipelineStageFlags::ALL_GRAPHICS);
        }
        Ok([kept, staging])
    }

    /// The last frame. There must have been one.
    pub fn read(&self) -> Result<Picture> {
        let (size, usage) = (4 * (SIZE[0] * SIZE[1]) as usize, vk::BufferUsageFlags::TRANSFER_DST);
        let mut buffer = Buffer::new(&self.device, &self.heap, size, usage, MemoryLocation::GpuToCpu)?;
        let color = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
        let whole = vk::BufferImageCopy::default().image_subresource(color).image_extent(Self::EXTENT.into());
        let layout = vk::ImageLayout::TRANSFER_SRC_OPTIMAL;
        // SAFETY: the pass left the image in this layout, and the buffer outlasts the frame.
        unsafe {
            self.frame(|commands| {
                self.publish_writes(vk::PipelineStageFlags::TRANSFER);
                self.device.cmd_copy_image_to_buffer(commands, self.image, layout, buffer.handle, &[whole]);
                self.publish_writes(vk::PipelineStageFlags::HOST);
                Ok(())
            })?;
        }
        Ok(Picture(buffer.bytes().to_vec()))
    }

    /// # Safety
    /// It is called within [`frame`](Self::frame), outside the pass.
    unsafe fn publish_writes(&self, to: vk::PipelineStageFlags) {
        let (from, flags) = (vk::PipelineStageFlags::ALL_COMMANDS, vk::DependencyFlags::empty());
        let barrier = vk::MemoryBarrier::default().src_access_mask(vk::AccessFlags::MEMORY_WRITE);
        let barriers = [barrier.dst_access_mask(vk::AccessFlags::MEMORY_READ)];
        // SAFETY: the caller's contract.
        unsafe { self.device.cmd_pipeline_barrier(self.commands, from, to, flags, &barriers, &[], &[]) }
    }
}

impl Drop for AshCanvas {
    fn drop(&mut self) {
        // SAFETY: every frame was waited for.
        unsafe {
            self.device.destroy_fence(self.fence, None);
            self.device.destroy_command_pool(self.pool, None);
            self.device.destroy_framebuffer(self.framebuffer, None);
            self.device.destroy_render_pass(self.pass, None);
            self.device.destroy_image_view(self.view, None);
            self.device.destroy_image(self.image, None);
        }
    }
}

fn render_pass(device: &ash::Device) -> Result<vk::RenderPass> {
    let attachments = [vk::AttachmentDescription::default()
        .format(AshCanvas::FORMAT)
        .samples(vk::SampleCountFlags::TYPE_1)
        .load_op(vk::AttachmentLoadOp::CLEAR)
        .final_layout(vk::ImageLayout::TRANSFER_SRC_OPTIMAL)];
    let color = [vk::AttachmentReference { attachment: 0, layout: vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL }];
    let subpasses = [vk::SubpassDescription::default().color_attachments(&color)];
    let info = vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
    // SAFETY: the description is complete.
    Ok(unsafe { device.create_render_pass(&info, None)? })
}
