//! A host with a device of its own, whose pass can be set up in every way that a real one's is.

use std::cell::RefCell;
use std::sync::{Arc, Mutex};

use ash::khr;
use ash::vk::{self, Format, ImageAspectFlags as Aspect, ImageUsageFlags as Usage, SampleCountFlags as Samples};
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc};
use quadink::{Camera, Frame, Host, Renderer, Scene, Target, TargetInfo, View};

use super::with_gpu;

const SOURCE: vk::ImageLayout = vk::ImageLayout::TRANSFER_SRC_OPTIMAL;
const LAYOUT: vk::ImageLayout = vk::ImageLayout::GENERAL;

pub struct Rig {
    pub host: Host,
    /// Made by the rig, but not lent unless a test does so.
    pub allocator: Arc<Mutex<Allocator>>,
    dynamic: khr::dynamic_rendering::Device,
    queue: vk::Queue,
    pool: vk::CommandPool,
    #[expect(clippy::type_complexity, reason = "it is used once")]
    cleanups: RefCell<Vec<Box<dyn FnOnce(&ash::Device)>>>,
}

/// Without `extras`, the device is Vulkan 1.1 with nothing enabled. With them it has dynamic rendering and independent blend.
pub fn with_rig(extras: bool, test: impl FnOnce(&Rig)) {
    with_gpu(|gpu| unsafe {
        let Host { instance, physical_device, .. } = gpu.host();
        let queues =
            [vk::DeviceQueueCreateInfo::default().queue_family_index(gpu.queue_family()).queue_priorities(&[1.0])];
        let names = [khr::dynamic_rendering::NAME, khr::depth_stencil_resolve::NAME, khr::create_renderpass2::NAME]
            .map(|name| name.as_ptr());
        let features = vk::PhysicalDeviceFeatures::default().independent_blend(true);
        let mut dynamic = vk::PhysicalDeviceDynamicRenderingFeatures::default().dynamic_rendering(true);
        let mut info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
        if extras {
            info = info.enabled_extension_names(&names).enabled_features(&features).push_next(&mut dynamic);
        }
        let device = instance.create_device(physical_device, &info, None).unwrap();
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.clone(),
            device: device.clone(),
            physical_device,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: gpu_allocator::AllocationSizes::new(4 << 20, 4 << 20),
        });
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.queue_family());
        let rig = Rig {
            host: Host::new(&instance, physical_device, &device),
            allocator: Arc::new(Mutex::new(allocator.unwrap())),
            dynamic: khr::dynamic_rendering::Device::new(&instance, &device),
            queue: device.get_device_queue(gpu.queue_family(), 0),
            pool: device.create_command_pool(&pool, None).unwrap(),
            cleanups: RefCell::default(),
        };
        test(&rig);
        device.destroy_command_pool(rig.pool, None);
        rig.cleanups.take().into_iter().rev().for_each(|cleanup| cleanup(&device));
        drop(rig);
        device.destroy_device(None);
    });
}

/// Attachments, and a pass on them.
pub struct Stage {
    pub info: TargetInfo,
    pub extent: vk::Extent2D,
    colors: Vec<(vk::Image, vk::ImageView)>,
    depth: Option<(vk::Image, vk::ImageView)>,
    framebuffer: vk::Framebuffer,
    /// What colour is cleared to, as the attachment holds it.
    pub background: [f32; 4],
    /// The depth of a wall over the left half.
    pub wall: Option<f32>,
    pub uses_secondary: bool,
}

/// The colour attachments of a pass, once its commands have run.
pub struct Pending(Vec<(Format, usize, Allocation)>);

impl Pending {
    pub fn words(&self, attachment: usize) -> &[u32] {
        let (_, size, memory) = &self.0[attachment];
        bytemuck::cast_slice(&memory.mapped_slice().unwrap()[..*size])
    }

    /// Premultiplied and encoded as sRGB, whatever the format.
    pub fn pixels(&self, attachment: usize) -> Vec<[u8; 4]> {
        if self.0[attachment].0 != Format::R32G32B32A32_SFLOAT {
            return bytemuck::cast_slice(self.words(attachment)).to_vec();
        }
        let encode = |c: f32| if c > 0.003_130_8 { 1.055 * c.powf(1.0 / 2.4) - 0.055 } else { 12.92 * c };
        let floats: &[[f32; 4]] = bytemuck::cast_slice(self.words(attachment));
        floats
            .iter()
            .map(|&[r, g, b, a]| [encode(r), encode(g), encode(b), a].map(|c| (c * 255.0).round() as u8))
            .collect()
    }
}

/// The stages, writes and reads of the rig's own work. There is no shader or vertex stage among them, so that its barriers
/// cannot stand in for one that the renderer lacks.
fn own_accesses() -> (vk::PipelineStageFlags, vk::AccessFlags, vk::AccessFlags) {
    use vk::{AccessFlags as A, PipelineStageFlags as S};
    (
        S::COLOR_ATTACHMENT_OUTPUT | S::EARLY_FRAGMENT_TESTS | S::LATE_FRAGMENT_TESTS | S::TRANSFER,
        A::COLOR_ATTACHMENT_WRITE | A::DEPTH_STENCIL_ATTACHMENT_WRITE | A::TRANSFER_WRITE,
        A::COLOR_ATTACHMENT_READ | A::DEPTH_STENCIL_ATTACHMENT_READ | A::TRANSFER_READ | A::HOST_READ,
    )
}

impl Rig {
    fn later(&self, cleanup: impl FnOnce(&ash::Device) + 'static) {
        self.cleanups.borrow_mut().push(Box::new(cleanup));
    }

    fn allocate(&self, requirements: vk::MemoryRequirements, location: MemoryLocation) -> Allocation {
        let (linear, allocation_scheme) = (location != MemoryLocation::GpuOnly, AllocationScheme::GpuAllocatorManaged);
        let description = AllocationCreateDesc { name: "rig", requirements, location, linear, allocation_scheme };
        self.allocator.lock().unwrap().allocate(&description).unwrap()
    }

    fn image(
        &self,
        format: Format,
        extent: vk::Extent2D,
        samples: Samples,
        aspect: Aspect,
    ) -> (vk::Image, vk::ImageView) {
        let color = Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let usage = if aspect == Aspect::COLOR { color } else { Usage::DEPTH_STENCIL_ATTACHMENT };
        let info = vk::ImageCreateInfo {
            image_type: vk::ImageType::TYPE_2D,
            mip_levels: 1,
            array_layers: 1,
            format,
            samples,
            usage,
            ..Default::default()
        };
        let (device, whole) =
            (&self.host.device, vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1));
        unsafe {
            let image = device.create_image(&info.extent(extent.into()), None).unwrap();
            let memory = self.allocate(device.get_image_memory_requirements(image), MemoryLocation::GpuOnly);
            device.bind_image_memory(image, memory.memory(), memory.offset()).unwrap();
            let info = vk::ImageViewCreateInfo {
                image,
                format,
                view_type: vk::ImageViewType::TYPE_2D,
                subresource_range: whole,
                ..Default::default()
            };
            let view = device.create_image_view(&info, None).unwrap();
            self.later(move |device| (device.destroy_image_view(view, None), device.destroy_image(image, None)).0);
            let commands = self.begin();
            self.transition(commands, image, aspect, [vk::ImageLayout::UNDEFINED, LAYOUT]);
            self.submit(commands);
            (image, view)
        }
    }

    /// The pass that `info` describes: a render pass unless `is_dynamic`.
    pub fn stage(&self, mut info: TargetInfo, is_dynamic: bool, [width, height]: [u32; 2]) -> Stage {
        let (device, extent) = (&self.host.device, vk::Extent2D { width, height });
        let colors: Vec<_> =
            info.color_formats.iter().map(|&format| self.image(format, extent, info.samples, Aspect::COLOR)).collect();
        let depth = (info.depth_format != Format::UNDEFINED)
            .then(|| self.image(info.depth_format, extent, info.samples, Aspect::DEPTH));
        let mut framebuffer = vk::Framebuffer::null();
        if !is_dynamic {
            let formats = info.color_formats.iter().copied().chain(depth.map(|_| info.depth_format));
            let kept =
                vk::AttachmentDescription::default().samples(info.samples).initial_layout(LAYOUT).final_layout(LAYOUT);
            let attachments: Vec<_> = formats.map(|format| kept.format(format)).collect();
            let uses: Vec<_> = (0..attachments.len() as u32)
                .map(|attachment| vk::AttachmentReference { attachment, layout: LAYOUT })
                .collect();
            let ours = vk::SubpassDescription::default().color_attachments(&uses[..colors.len()]);
            let mut subpasses = vec![vk::SubpassDescription::default(); info.subpass as usize];
            subpasses.push(uses.get(colors.len()).map_or(ours, |depth| ours.depth_stencil_attachment(depth)));
            let views: Vec<_> = colors.iter().chain(&depth).map(|&(_, view)| view).collect();
            unsafe {
                let pass = vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
                let pass = device.create_render_pass(&pass, None).unwrap();
                let whole = vk::FramebufferCreateInfo::default()
                    .render_pass(pass)
                    .attachments(&views)
                    .width(width)
                    .height(height);
                (info.render_pass, framebuffer) = (pass, device.create_framebuffer(&whole.layers(1), None).unwrap());
                self.later(move |device| {
                    (device.destroy_framebuffer(framebuffer, None), device.destroy_render_pass(pass, None)).0
                });
            }
        }
        Stage { info, extent, colors, depth, framebuffer, background: [0.0; 4], wall: None, uses_secondary: false }
    }

    fn commands(&self, level: vk::CommandBufferLevel, begin: vk::CommandBufferBeginInfo) -> vk::CommandBuffer {
        let one = vk::CommandBufferAllocateInfo::default().command_pool(self.pool).level(level).command_buffer_count(1);
        unsafe {
            let commands = self.host.device.allocate_command_buffers(&one).unwrap()[0];
            self.host.device.begin_command_buffer(commands, &begin).unwrap();
            commands
        }
    }

    pub fn begin(&self) -> vk::CommandBuffer {
        self.commands(vk::CommandBufferLevel::PRIMARY, Default::default())
    }

    fn wait(&self, commands: vk::CommandBuffer, memory: &[vk::MemoryBarrier], images: &[vk::ImageMemoryBarrier]) {
        let (stages, ..) = own_accesses();
        let after = stages | vk::PipelineStageFlags::HOST;
        unsafe {
            self.host.device.cmd_pipeline_barrier(commands, stages, after, Default::default(), memory, &[], images)
        }
    }

    fn barrier(&self, commands: vk::CommandBuffer) {
        let (_, writes, reads) = own_accesses();
        self.wait(
            commands,
            &[vk::MemoryBarrier::default().src_access_mask(writes).dst_access_mask(writes | reads)],
            &[],
        );
    }

    fn transition(
        &self,
        commands: vk::CommandBuffer,
        image: vk::Image,
        aspect: Aspect,
        [old, new]: [vk::ImageLayout; 2],
    ) {
        let (_, writes, reads) = own_accesses();
        let whole = vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
        let change =
            vk::ImageMemoryBarrier::default().image(image).old_layout(old).new_layout(new).subresource_range(whole);
        self.wait(commands, &[], &[change.src_access_mask(writes).dst_access_mask(writes | reads)]);
    }

    /// Records the stage's pass, with whatever `draw` records in it, and its read-back.
    pub fn pass(&self, commands: vk::CommandBuffer, stage: &Stage, draw: impl FnOnce(vk::CommandBuffer)) -> Pending {
        self.draw_in(commands, stage, draw);
        let colors = stage.colors.iter().zip(&stage.info.color_formats);
        Pending(colors.map(|(&(image, _), &format)| self.read(commands, stage, image, format)).collect())
    }

    /// The same with no read-back.
    pub fn draw_in(&self, commands: vk::CommandBuffer, stage: &Stage, draw: impl FnOnce(vk::CommandBuffer)) {
        let (device, info, area) = (&self.host.device, &stage.info, vk::Rect2D::from(stage.extent));
        self.barrier(commands);
        unsafe {
            if info.render_pass == vk::RenderPass::null() {
                let attach = |&(_, view): &(_, vk::ImageView)| {
                    vk::RenderingAttachmentInfo::default().image_view(view).image_layout(LAYOUT)
                };
                let (colors, depth): (Vec<_>, _) =
                    (stage.colors.iter().map(attach).collect(), stage.depth.as_ref().map(attach));
                let rendering =
                    vk::RenderingInfo::default().render_area(area).layer_count(1).color_attachments(&colors);
                self.dynamic.cmd_begin_rendering(
                    commands,
                    &depth.as_ref().map_or(rendering, |depth| rendering.depth_attachment(depth)),
                );
                self.clear(commands, stage);
                draw(commands);
                self.dynamic.cmd_end_rendering(commands);
            } else {
                let contents = if stage.uses_secondary {
                    vk::SubpassContents::SECONDARY_COMMAND_BUFFERS
                } else {
                    vk::SubpassContents::INLINE
                };
                let begin =
                    vk::RenderPassBeginInfo::default().render_pass(info.render_pass).framebuffer(stage.framebuffer);
                device.cmd_begin_render_pass(commands, &begin.render_area(area), contents);
                (0..info.subpass).for_each(|_| device.cmd_next_subpass(commands, contents));
                let within =
                    vk::CommandBufferInheritanceInfo::default().render_pass(info.render_pass).subpass(info.subpass);
                let begin =
                    vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::RENDER_PASS_CONTINUE);
                let secondary = stage
                    .uses_secondary
                    .then(|| self.commands(vk::CommandBufferLevel::SECONDARY, begin.inheritance_info(&within)));
                self.clear(secondary.unwrap_or(commands), stage);
                draw(secondary.unwrap_or(commands));
                if let Some(secondary) = secondary {
                    device.end_command_buffer(secondary).unwrap();
                    device.cmd_execute_commands(commands, &[secondary]);
                }
                device.cmd_end_render_pass(commands);
            }
        }
    }

    fn clear(&self, commands: vk::CommandBuffer, stage: &Stage) {
        let clear = |aspect_mask, color_attachment, clear_value, extent: vk::Extent2D| unsafe {
            let (what, area) = (
                vk::ClearAttachment { aspect_mask, color_attachment, clear_value },
                vk::ClearRect::default().rect(extent.into()),
            );
            self.host.device.cmd_clear_attachments(commands, &[what], &[area.layer_count(1)]);
        };
        let color = vk::ClearValue { color: vk::ClearColorValue { float32: stage.background } };
        (0..stage.colors.len() as u32).for_each(|index| clear(Aspect::COLOR, index, color, stage.extent));
        let depth = |depth| vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth, stencil: 0 } };
        if stage.depth.is_some() {
            clear(Aspect::DEPTH, 0, depth(if stage.info.reversed_z { 0.0 } else { 1.0 }), stage.extent);
            stage
                .wall
                .inspect(|&wall| clear(Aspect::DEPTH, 0, depth(wall), stage.extent.width(stage.extent.width / 2)));
        }
    }

    fn read(
        &self,
        commands: vk::CommandBuffer,
        stage: &Stage,
        image: vk::Image,
        format: Format,
    ) -> (Format, usize, Allocation) {
        let (device, extent) = (&self.host.device, stage.extent);
        let size = (extent.width * extent.height) as usize * if format == Format::R32G32B32A32_SFLOAT { 16 } else { 4 };
        let color = vk::ImageSubresourceLayers::default().aspect_mask(Aspect::COLOR).layer_count(1);
        let (mut source, destination) = (image, vk::ImageLayout::TRANSFER_DST_OPTIMAL);
        self.transition(commands, image, Aspect::COLOR, [LAYOUT, SOURCE]);
        unsafe {
            if stage.info.samples != Samples::TYPE_1 {
                source = self.image(format, extent, Samples::TYPE_1, Aspect::COLOR).0;
                let whole =
                    vk::ImageResolve::default().src_subresource(color).dst_subresource(color).extent(extent.into());
                self.transition(commands, source, Aspect::COLOR, [LAYOUT, destination]);
                device.cmd_resolve_image(commands, image, SOURCE, source, destination, &[whole]);
                self.transition(commands, source, Aspect::COLOR, [destination, SOURCE]);
            }
            let info = vk::BufferCreateInfo::default().size(size as u64).usage(vk::BufferUsageFlags::TRANSFER_DST);
            let buffer = device.create_buffer(&info, None).unwrap();
            self.later(move |device| device.destroy_buffer(buffer, None));
            let memory = self.allocate(device.get_buffer_memory_requirements(buffer), MemoryLocation::GpuToCpu);
            device.bind_buffer_memory(buffer, memory.memory(), memory.offset()).unwrap();
            let whole = vk::BufferImageCopy::default().image_subresource(color).image_extent(extent.into());
            device.cmd_copy_image_to_buffer(commands, source, SOURCE, buffer, &[whole]);
            self.transition(commands, image, Aspect::COLOR, [SOURCE, LAYOUT]);
            self.barrier(commands);
            (format, size, memory)
        }
    }

    /// Submits, and waits.
    pub fn submit(&self, commands: vk::CommandBuffer) {
        unsafe {
            self.host.device.end_command_buffer(commands).unwrap();
            self.host
                .device
                .queue_submit(self.queue, &[vk::SubmitInfo::default().command_buffers(&[commands])], vk::Fence::null())
                .unwrap();
            self.host.device.queue_wait_idle(self.queue).unwrap();
            self.host.device.free_command_buffers(self.pool, &[commands]);
        }
    }

    /// A renderer, and a target for `stage`.
    pub fn painter<'a>(&'a self, host: Host, stage: Stage) -> Painter<'a> {
        let renderer = unsafe { Renderer::new(host).unwrap() };
        Painter { target: unsafe { renderer.target(&stage.info).unwrap() }, rig: self, renderer, stage, frame: 0 }
    }
}

pub struct Painter<'a> {
    pub rig: &'a Rig,
    pub renderer: Renderer,
    pub target: Target,
    pub stage: Stage,
    pub frame: u64,
}

impl Painter<'_> {
    /// Records the next frame, while the last `unfinished` ones have not run.
    pub fn record(&mut self, unfinished: u64, scene: &Scene, camera: &Camera) -> (vk::CommandBuffer, Pending, View) {
        self.frame += 1;
        let (commands, frame) =
            (self.rig.begin(), Frame { recording: self.frame, finished: self.frame - 1 - unfinished });
        let view = unsafe { self.renderer.prepare(commands, frame, scene, camera).unwrap() };
        let pending = self
            .rig
            .pass(commands, &self.stage, |commands| unsafe { self.renderer.draw(commands, &self.target, &view) });
        (commands, pending, view)
    }

    pub fn draw(&mut self, scene: &Scene, camera: &Camera) -> (Pending, View) {
        let (commands, pending, view) = self.record(0, scene, camera);
        self.rig.submit(commands);
        (pending, view)
    }

    pub fn pixels(&mut self, scene: &Scene, camera: &Camera) -> Vec<[u8; 4]> {
        self.draw(scene, camera).0.pixels(self.stage.info.attachment)
    }
}
