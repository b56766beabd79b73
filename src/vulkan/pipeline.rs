//! Graphics pipelines that blend premultiplied colour.

use std::io::Cursor;
use std::sync::Arc;

use ash::prelude::VkResult;
use ash::vk;

use super::{Device, Owned};

pub(crate) struct Shader {
    module: Owned<vk::ShaderModule>,
    stage: vk::ShaderStageFlags,
}

impl Shader {
    /// # Safety
    /// `spirv` is a valid module for `stage`, whose entry point is `main`.
    pub unsafe fn new(device: &Arc<Device>, stage: vk::ShaderStageFlags, spirv: &[u8]) -> VkResult<Self> {
        let code = ash::util::read_spv(&mut Cursor::new(spirv)).map_err(|_| vk::Result::ERROR_INITIALIZATION_FAILED)?;
        // SAFETY: the caller's contract.
        let module = unsafe { device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None)? };
        Ok(Self { module: device.own(module), stage })
    }
}

/// What a pipeline must know of the pass that it draws in.
#[derive(Clone, Copy)]
pub(crate) struct PassState {
    pub render_pass: vk::RenderPass,
    pub subpass: u32,
    pub samples: vk::SampleCountFlags,
}

/// A pipeline for triangles with no vertex input, and a dynamic viewport and scissor. `switches` are its specialisation
/// constants, by number.
///
/// # Safety
/// The handles are of `device`, the shaders suit `layout`, and `pass` describes its subpass truly.
pub(crate) unsafe fn blended_pipeline(
    device: &Arc<Device>,
    cache: vk::PipelineCache,
    layout: vk::PipelineLayout,
    pass: PassState,
    shaders: &[Shader],
    switches: &[bool],
) -> VkResult<Owned<vk::Pipeline>> {
    let values: Vec<vk::Bool32> = switches.iter().map(|&on| on.into()).collect();
    let entry = |constant_id: u32| vk::SpecializationMapEntry { constant_id, offset: 4 * constant_id, size: 4 };
    let entries: Vec<_> = (0..values.len() as u32).map(entry).collect();
    let constants = vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::cast_slice(&values));
    let stage = vk::PipelineShaderStageCreateInfo::default().name(c"main").specialization_info(&constants);
    let stages: Vec<_> = shaders.iter().map(|shader| stage.stage(shader.stage).module(*shader.module)).collect();

    let vertex_input = vk::PipelineVertexInputStateCreateInfo::default();
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let multisample = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(pass.samples);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default();
    let over = [vk::PipelineColorBlendAttachmentState::default()
        .blend_enable(true)
        .src_color_blend_factor(vk::BlendFactor::ONE)
        .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
        .src_alpha_blend_factor(vk::BlendFactor::ONE)
        .dst_alpha_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
        .color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&over);
    let dynamic = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&vertex_input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&rasterization)
        .multisample_state(&multisample)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .dynamic_state(&dynamic)
        .layout(layout)
        .render_pass(pass.render_pass)
        .subpass(pass.subpass);
    // SAFETY: the caller's contract.
    let pipelines = unsafe { device.create_graphics_pipelines(cache, &[info], None) }.map_err(|(_, error)| error)?;
    Ok(device.own(pipelines[0]))
}
