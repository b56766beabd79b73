//! Graphics pipelines that write one attachment, with premultiplied alpha, and never write depth.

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
    /// `spirv` is a valid module for `stage`, whose entry point is `main`. A fragment shader has one output, which is
    /// moved to the location `attachment`.
    pub unsafe fn new(
        device: &Arc<Device>,
        name: &str,
        stage: vk::ShaderStageFlags,
        spirv: &[u8],
        attachment: u32,
    ) -> VkResult<Self> {
        let mut code =
            ash::util::read_spv(&mut Cursor::new(spirv)).map_err(|_| vk::Result::ERROR_INITIALIZATION_FAILED)?;
        if stage == vk::ShaderStageFlags::FRAGMENT {
            relocate_output(&mut code, attachment);
        }
        // SAFETY: the caller's contract.
        unsafe {
            let module = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None)?;
            Ok(Self { module: device.own(format_args!("{name} {stage:?}"), module), stage })
        }
    }
}

/// A location cannot be a specialisation constant, so the decoration itself is rewritten.
fn relocate_output(code: &mut [u32], location: u32) {
    const HEADER_WORDS: usize = 5;
    const OP_VARIABLE: u32 = 4 << 16 | 59;
    const OP_DECORATE: u32 = 4 << 16 | 71;
    const OUTPUT: u32 = 3;
    const LOCATION: u32 = 30;
    let next = |&at: &usize| Some(at + (code[at] >> 16) as usize).filter(|next| next + 4 <= code.len());
    let instructions = || std::iter::successors(Some(HEADER_WORDS), next);
    let output = instructions().find(|&at| code[at] == OP_VARIABLE && code[at + 3] == OUTPUT).map(|at| code[at + 2]);
    if let Some(at) = output.and_then(|id| instructions().find(|&at| code[at..at + 3] == [OP_DECORATE, id, LOCATION])) {
        code[at + 3] = location;
    }
}

/// What a pipeline must know of the pass that it draws in.
#[derive(Clone, Copy)]
pub(crate) struct PassState<'a> {
    /// Null for dynamic rendering.
    pub render_pass: vk::RenderPass,
    pub subpass: u32,
    pub color_formats: &'a [vk::Format],
    pub depth_format: vk::Format,
    pub stencil_format: vk::Format,
    pub samples: vk::SampleCountFlags,
    /// The one colour attachment that is written, and whether it is blended.
    pub attachment: usize,
    pub blends: bool,
    pub depth_test: Option<vk::CompareOp>,
}

/// A pipeline for triangles with no vertex input, and a dynamic viewport and scissor. `switches` are its specialisation
/// constants, by number.
///
/// # Safety
/// The handles are of `device`, the shaders suit `layout`, and `pass` describes its subpass truly.
pub(crate) unsafe fn graphics_pipeline(
    device: &Arc<Device>,
    name: &str,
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
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(pass.depth_test.is_some())
        .depth_compare_op(pass.depth_test.unwrap_or(vk::CompareOp::ALWAYS));
    let mut attachments = vec![vk::PipelineColorBlendAttachmentState::default(); pass.color_formats.len()];
    attachments[pass.attachment] = vk::PipelineColorBlendAttachmentState::default()
        .blend_enable(pass.blends)
        .src_color_blend_factor(vk::BlendFactor::ONE)
        .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
        .src_alpha_blend_factor(vk::BlendFactor::ONE)
        .dst_alpha_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
        .color_write_mask(vk::ColorComponentFlags::RGBA);
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);
    let dynamic = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
    let mut rendering = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(pass.color_formats)
        .depth_attachment_format(pass.depth_format)
        .stencil_attachment_format(pass.stencil_format);
    let mut info = vk::GraphicsPipelineCreateInfo::default()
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
    if pass.render_pass == vk::RenderPass::null() {
        info = info.push_next(&mut rendering);
    }
    // SAFETY: the caller's contract.
    unsafe {
        Ok(device.own(name, device.create_graphics_pipelines(cache, &[info], None).map_err(|(_, error)| error)?[0]))
    }
}
