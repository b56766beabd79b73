//! The host's own Vulkan: an instance, a device, an allocator, and a multisampled pass with depth that is read back.

use std::error::Error;
use std::sync::{Arc, Mutex};

use ash::prelude::VkResult;
use ash::vk::{
    self, AccessFlags as Access, ImageLayout as Layout, ImageUsageFlags as Usage, PipelineStageFlags as Stage,
};
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc};

pub const COLOR: vk::Format = vk::Format::R8G8B8A8_UNORM;
pub const DEPTH: vk::Format = vk::Format::D16_UNORM;
pub const SAMPLES: vk::SampleCountFlags = vk::SampleCountFlags::TYPE_4;

pub struct Engine {
    _entry: ash::Entry,
    pub instance: ash::Instance,
    pub physical_device: vk::PhysicalDevice,
    pub device: ash::Device,
    pub pass: vk::RenderPass,
    pub extent: vk::Extent2D,
    allocator: Option<Arc<Mutex<Allocator>>>,
    queue: vk::Queue,
    pool: vk::CommandPool,
    commands: vk::CommandBuffer,
    /// Multisampled colour, depth, and resolved colour.
    images: Vec<(vk::Image, vk::ImageView)>,
    framebuffer: vk::Framebuffer,
    read_back: vk::Buffer,
    /// The last is the read-back buffer's.
    allocations: Vec<Allocation>,
}

impl Engine {
    pub fn new([width, height]: [u32; 2]) -> Result<Self, Box<dyn Error>> {
        // SAFETY: each object is made from a complete description and from those before it, and `drop` destroys them all.
        unsafe {
            let entry = ash::Entry::load()?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
            let mut info = vk::InstanceCreateInfo::default().application_info(&application);
            let mut device_info = vk::DeviceCreateInfo::default();
            // MoltenVK is offered only to those who ask for it.
            let asking =
                [[ash::khr::portability_enumeration::NAME.as_ptr()], [ash::khr::portability_subset::NAME.as_ptr()]];
            if cfg!(target_vendor = "apple") {
                info =
                    info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR).enabled_extension_names(&asking[0]);
                device_info = device_info.enabled_extension_names(&asking[1]);
            }
            let instance = entry.create_instance(&info, None)?;
            let with_family = |device: vk::PhysicalDevice| {
                let families = instance.get_physical_device_queue_family_properties(device);
                Some((device, families.iter().position(|f| f.queue_flags.contains(vk::QueueFlags::GRAPHICS))? as u32))
            };
            let (physical_device, family) =
                instance.enumerate_physical_devices()?.into_iter().find_map(with_family).ok_or("no device")?;
            let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
            let device = instance.create_device(physical_device, &device_info.queue_create_infos(&queues), None)?;
            let allocator = Allocator::new(&AllocatorCreateDesc {
                instance: instance.clone(),
                device: device.clone(),
                physical_device,
                debug_settings: Default::default(),
                buffer_device_address: false,
                allocation_sizes: Default::default(),
            })?;
            let pool =
                device.create_command_pool(&vk::CommandPoolCreateInfo::default().queue_family_index(family), None)?;
            let one = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let mut engine = Self {
                commands: device.allocate_command_buffers(&one)?[0],
                queue: device.get_device_queue(family, 0),
                pass: render_pass(&device)?,
                extent: vk::Extent2D { width, height },
                allocator: Some(Arc::new(Mutex::new(allocator))),
                images: Vec::new(),
                framebuffer: vk::Framebuffer::null(),
                read_back: vk::Buffer::null(),
                allocations: Vec::new(),
                _entry: entry,
                instance,
                physical_device,
                device,
                pool,
            };
            engine.add_image(COLOR, SAMPLES, Usage::COLOR_ATTACHMENT, vk::ImageAspectFlags::COLOR)?;
            engine.add_image(DEPTH, SAMPLES, Usage::DEPTH_STENCIL_ATTACHMENT, vk::ImageAspectFlags::DEPTH)?;
            engine.add_image(
                COLOR,
                vk::SampleCountFlags::TYPE_1,
                Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC,
                vk::ImageAspectFlags::COLOR,
            )?;
            let views: Vec<vk::ImageView> = engine.images.iter().map(|&(_, view)| view).collect();
            let info = vk::FramebufferCreateInfo::default().render_pass(engine.pass).attachments(&views);
            engine.framebuffer = engine.device.create_framebuffer(&info.width(width).height(height).layers(1), None)?;

            let info = vk::BufferCreateInfo::default()
                .size(u64::from(4 * width * height))
                .usage(vk::BufferUsageFlags::TRANSFER_DST);
            engine.read_back = engine.device.create_buffer(&info, None)?;
            let (memory, offset) = engine
                .allocate(engine.device.get_buffer_memory_requirements(engine.read_back), MemoryLocation::GpuToCpu)?;
            engine.device.bind_buffer_memory(engine.read_back, memory, offset)?;
            Ok(engine)
        }
    }

    pub fn allocator(&self) -> Arc<Mutex<Allocator>> {
        self.allocator.clone().expect("it is taken only on drop")
    }

    fn allocate(
        &mut self,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
    ) -> gpu_allocator::Result<(vk::DeviceMemory, u64)> {
        let (linear, allocation_scheme) = (location != MemoryLocation::GpuOnly, AllocationScheme::GpuAllocatorManaged);
        let description = AllocationCreateDesc { name: "host", requirements, location, linear, allocation_scheme };
        let allocation = self.allocator().lock().expect("no thread has panicked").allocate(&description)?;
        // SAFETY: the memory is only bound, and never freed by its handle.
        let place = (unsafe { allocation.memory() }, allocation.offset());
        self.allocations.push(allocation);
        Ok(place)
    }

    fn add_image(
        &mut self,
        format: vk::Format,
        samples: vk::SampleCountFlags,
        usage: Usage,
        aspect: vk::ImageAspectFlags,
    ) -> Result<(), Box<dyn Error>> {
        let info = vk::ImageCreateInfo::default().image_type(vk::ImageType::TYPE_2D).mip_levels(1).array_layers(1);
        let whole = vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
        let view = vk::ImageViewCreateInfo::default()
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(format)
            .subresource_range(whole);
        // SAFETY: every device supports these formats and sample counts.
        unsafe {
            let image = self
                .device
                .create_image(&info.format(format).extent(self.extent.into()).samples(samples).usage(usage), None)?;
            let (memory, offset) =
                self.allocate(self.device.get_image_memory_requirements(image), MemoryLocation::GpuOnly)?;
            self.device.bind_image_memory(image, memory, offset)?;
            self.images.push((image, self.device.create_image_view(&view.image(image), None)?));
        }
        Ok(())
    }

    pub fn begin(&mut self) -> VkResult<vk::CommandBuffer> {
        // SAFETY: the last frame was waited for.
        unsafe {
            self.device.reset_command_pool(self.pool, vk::CommandPoolResetFlags::empty())?;
            self.device.begin_command_buffer(self.commands, &Default::default())?;
        }
        Ok(self.commands)
    }

    pub fn begin_pass(&self) {
        let clear = [
            vk::ClearValue { color: vk::ClearColorValue { float32: [1.0; 4] } },
            vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 } },
        ];
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(self.pass)
            .framebuffer(self.framebuffer)
            .clear_values(&clear);
        // SAFETY: it follows `begin`.
        unsafe {
            self.device.cmd_begin_render_pass(
                self.commands,
                &info.render_area(self.extent.into()),
                vk::SubpassContents::INLINE,
            )
        }
    }

    /// Ends the pass and reads it back.
    pub fn submit_and_wait(&mut self) -> VkResult<()> {
        let (device, commands) = (&self.device, self.commands);
        let color = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
        let whole = [vk::BufferImageCopy::default().image_subresource(color).image_extent(self.extent.into())];
        let to_host =
            [vk::MemoryBarrier::default().src_access_mask(Access::TRANSFER_WRITE).dst_access_mask(Access::HOST_READ)];
        // SAFETY: it follows `begin_pass`, and the pass leaves the resolved image ready to copy.
        unsafe {
            device.cmd_end_render_pass(commands);
            device.cmd_copy_image_to_buffer(
                commands,
                self.images[2].0,
                Layout::TRANSFER_SRC_OPTIMAL,
                self.read_back,
                &whole,
            );
            device.cmd_pipeline_barrier(commands, Stage::TRANSFER, Stage::HOST, Default::default(), &to_host, &[], &[]);
            device.end_command_buffer(commands)?;
            device.queue_submit(
                self.queue,
                &[vk::SubmitInfo::default().command_buffers(&[commands])],
                vk::Fence::null(),
            )?;
            device.queue_wait_idle(self.queue)
        }
    }

    /// Writes the last frame as a PNG.
    pub fn save(&self, path: &str) -> Result<(), Box<dyn Error>> {
        let vk::Extent2D { width, height } = self.extent;
        let mapped = self.allocations.last().and_then(Allocation::mapped_slice).ok_or("the buffer is not mapped")?;
        let mut encoder = png::Encoder::new(std::fs::File::create(path)?, width, height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header()?.write_image_data(&mapped[..(4 * width * height) as usize])?;
        println!("wrote {path}");
        Ok(())
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        // SAFETY: every frame was waited for, and whatever else used the device has been dropped.
        unsafe {
            self.device.destroy_buffer(self.read_back, None);
            self.device.destroy_framebuffer(self.framebuffer, None);
            for &(image, view) in &self.images {
                self.device.destroy_image_view(view, None);
                self.device.destroy_image(image, None);
            }
            self.device.destroy_render_pass(self.pass, None);
            self.device.destroy_command_pool(self.pool, None);
            // The allocator frees its blocks as it goes.
            self.allocator = None;
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}

fn render_pass(device: &ash::Device) -> VkResult<vk::RenderPass> {
    let cleared = vk::AttachmentDescription::default().samples(SAMPLES).load_op(vk::AttachmentLoadOp::CLEAR);
    let cleared = cleared.store_op(vk::AttachmentStoreOp::DONT_CARE);
    let resolved = vk::AttachmentDescription::default()
        .samples(vk::SampleCountFlags::TYPE_1)
        .load_op(vk::AttachmentLoadOp::DONT_CARE);
    let attachments = [
        cleared.format(COLOR).final_layout(Layout::COLOR_ATTACHMENT_OPTIMAL),
        cleared.format(DEPTH).final_layout(Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL),
        resolved.format(COLOR).final_layout(Layout::TRANSFER_SRC_OPTIMAL),
    ];
    let [color, resolve] =
        [0, 2].map(|attachment| [vk::AttachmentReference { attachment, layout: Layout::COLOR_ATTACHMENT_OPTIMAL }]);
    let depth = vk::AttachmentReference { attachment: 1, layout: Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL };
    let subpasses = [vk::SubpassDescription::default()
        .resolve_attachments(&resolve)
        .color_attachments(&color)
        .depth_stencil_attachment(&depth)];
    let to_copy = [vk::SubpassDependency {
        dst_subpass: vk::SUBPASS_EXTERNAL,
        src_stage_mask: Stage::COLOR_ATTACHMENT_OUTPUT,
        dst_stage_mask: Stage::TRANSFER,
        src_access_mask: Access::COLOR_ATTACHMENT_WRITE,
        dst_access_mask: Access::TRANSFER_READ,
        ..Default::default()
    }];
    let info =
        vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses).dependencies(&to_copy);
    // SAFETY: the description is complete.
    unsafe { device.create_render_pass(&info, None) }
}
