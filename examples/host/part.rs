//! The host's own model: a shaded flange. Its vertex shader makes the geometry.

use std::io::Cursor;

use ash::prelude::VkResult;
use ash::vk;
use glam::DMat4;

const VERTEX: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/part.vert.spv"));
const FRAGMENT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/part.frag.spv"));
/// Ten bands and six holes, each a strip of 128 segments.
const STRIPS: u32 = 16;
const STRIP_VERTICES: u32 = 2 * 129;

pub struct Part {
    device: ash::Device,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
    modules: Vec<vk::ShaderModule>,
}

impl Part {
    /// # Safety
    /// The first subpass of `pass` has one colour attachment and depth, with so many samples. The part is dropped after its
    /// last frame has finished, and before the device.
    pub unsafe fn new(device: &ash::Device, pass: vk::RenderPass, samples: vk::SampleCountFlags) -> VkResult<Self> {
        let mut part = Self {
            device: device.clone(),
            layout: Default::default(),
            pipeline: Default::default(),
            modules: Vec::new(),
        };
        let mut stages = Vec::new();
        for (stage, spirv) in [(vk::ShaderStageFlags::VERTEX, VERTEX), (vk::ShaderStageFlags::FRAGMENT, FRAGMENT)] {
            let code = ash::util::read_spv(&mut Cursor::new(spirv)).expect("build.rs wrote SPIR-V");
            // SAFETY: the code is valid.
            let module =
                unsafe { device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None)? };
            part.modules.push(module);
            stages.push(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"));
        }
        let matrix = [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::VERTEX).size(64)];
        let opaque = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
        let depth = vk::PipelineDepthStencilStateCreateInfo::default().depth_compare_op(vk::CompareOp::LESS);
        let strips =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_STRIP);
        let dynamic = [vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR];
        // SAFETY: the descriptions are complete, and the rest is the caller's contract.
        unsafe {
            part.layout = device
                .create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&matrix), None)?;
            part.pipeline = device
                .create_graphics_pipelines(
                    vk::PipelineCache::null(),
                    &[vk::GraphicsPipelineCreateInfo::default()
                        .stages(&stages)
                        .vertex_input_state(&Default::default())
                        .input_assembly_state(&strips)
                        .viewport_state(
                            &vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1),
                        )
                        .rasterization_state(&vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0))
                        .multisample_state(
                            &vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(samples),
                        )
                        .depth_stencil_state(&depth.depth_test_enable(true).depth_write_enable(true))
                        .color_blend_state(&vk::PipelineColorBlendStateCreateInfo::default().attachments(&opaque))
                        .dynamic_state(&vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic))
                        .layout(part.layout)
                        .render_pass(pass)],
                    None,
                )
                .map_err(|(_, error)| error)?[0];
        }
        Ok(part)
    }

    /// # Safety
    /// `commands` is recording inside the part's pass, whose size is `extent`.
    pub unsafe fn draw(&self, commands: vk::CommandBuffer, extent: vk::Extent2D, clip_from_world: DMat4) {
        let viewport = vk::Viewport::default().width(extent.width as f32).height(extent.height as f32).max_depth(1.0);
        let (device, matrix) = (&self.device, clip_from_world.as_mat4());
        // SAFETY: the caller's contract.
        unsafe {
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, self.pipeline);
            device.cmd_set_viewport(commands, 0, &[viewport]);
            device.cmd_set_scissor(commands, 0, &[extent.into()]);
            device.cmd_push_constants(
                commands,
                self.layout,
                vk::ShaderStageFlags::VERTEX,
                0,
                bytemuck::bytes_of(&matrix),
            );
            device.cmd_draw(commands, STRIP_VERTICES, STRIPS, 0, 0);
        }
    }
}

impl Drop for Part {
    fn drop(&mut self) {
        // SAFETY: the contract of `new`. Destroying a null handle does nothing.
        unsafe {
            self.device.destroy_pipeline(self.pipeline, None);
            self.device.destroy_pipeline_layout(self.layout, None);
            self.modules.iter().for_each(|&module| self.device.destroy_shader_module(module, None));
        }
    }
}
