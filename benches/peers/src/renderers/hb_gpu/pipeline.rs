//! hb-gpu's one pipeline, and the descriptor set that holds its atlas.

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use quadink::ash::{self, vk};

use super::Shaders;
use super::quads::Vertex;
use crate::devices::{AshCanvas, Buffer};

const ATLAS: vk::DescriptorType = vk::DescriptorType::UNIFORM_TEXEL_BUFFER;

/// The push constants of `hb_gpu.vert`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct View {
    pub clip_from_world: [f32; 16],
    pub viewport: [f32; 2],
}

pub struct Pipeline {
    device: ash::Device,
    set_layout: vk::DescriptorSetLayout,
    layout: vk::PipelineLayout,
    handle: vk::Pipeline,
    pool: vk::DescriptorPool,
    set: vk::DescriptorSet,
    atlas: vk::BufferView,
}

impl Pipeline {
    pub fn new(canvas: &AshCanvas, shaders: &Shaders) -> Result<Self> {
        let device = canvas.device.clone();
        let binding = vk::DescriptorSetLayoutBinding::default().descriptor_type(ATLAS).descriptor_count(1);
        let bindings = [binding.stage_flags(vk::ShaderStageFlags::FRAGMENT)];
        let constants = vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::VERTEX);
        let constants = [constants.size(size_of::<View>() as u32)];
        let sizes = [vk::DescriptorPoolSize { ty: ATLAS, descriptor_count: 1 }];
        // SAFETY: the descriptions are complete, and match the shaders.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let set_layouts = [device.create_descriptor_set_layout(&info, None)?];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
            let layout = device.create_pipeline_layout(&info.push_constant_ranges(&constants), None)?;
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = device.create_descriptor_pool(&info, None)?;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&set_layouts);
            let (set, handle) = (device.allocate_descriptor_sets(&info)?[0], build(canvas, shaders, layout)?);
            Ok(Self { device, set_layout: set_layouts[0], layout, handle, pool, set, atlas: vk::BufferView::null() })
        }
    }

    /// # Safety
    /// No frame has bound the pipeline and is still to finish, and `atlas` is a uniform texel buffer.
    pub unsafe fn set_atlas(&mut self, atlas: &Buffer) -> Result<()> {
        let info = vk::BufferViewCreateInfo::default().buffer(atlas.handle).range(vk::WHOLE_SIZE);
        let write = vk::WriteDescriptorSet::default().dst_set(self.set).descriptor_type(ATLAS);
        // SAFETY: the caller's contract.
        unsafe {
            let view = self.device.create_buffer_view(&info.format(vk::Format::R16G16B16A16_SINT), None)?;
            self.device.update_descriptor_sets(&[write.texel_buffer_view(&[view])], &[]);
            self.device.destroy_buffer_view(std::mem::replace(&mut self.atlas, view), None);
        }
        Ok(())
    }

    /// # Safety
    /// `commands` is recording, and the atlas last set is alive.
    pub unsafe fn bind(&self, commands: vk::CommandBuffer, view: &View) {
        let (graphics, view) = (vk::PipelineBindPoint::GRAPHICS, bytemuck::bytes_of(view));
        // SAFETY: the caller's contract.
        unsafe {
            self.device.cmd_bind_pipeline(commands, graphics, self.handle);
            self.device.cmd_bind_descriptor_sets(commands, graphics, self.layout, 0, &[self.set], &[]);
            self.device.cmd_push_constants(commands, self.layout, vk::ShaderStageFlags::VERTEX, 0, view);
        }
    }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        // SAFETY: every frame was waited for.
        unsafe {
            self.device.destroy_buffer_view(self.atlas, None);
            self.device.destroy_descriptor_pool(self.pool, None);
            self.device.destroy_pipeline(self.handle, None);
            self.device.destroy_pipeline_layout(self.layout, None);
            self.device.destroy_descriptor_set_layout(self.set_layout, None);
        }
    }
}

/// # Safety
/// `layout` matches the shaders.
unsafe fn build(canvas: &AshCanvas, shaders: &Shaders, layout: vk::PipelineLayout) -> Result<vk::Pipeline> {
    let bindings = [vk::VertexInputBindingDescription::default().stride(size_of::<Vertex>() as u32)];
    // Four pairs of floats, then an integer.
    let attributes = [0, 1, 2, 3, 4].map(|location| {
        let format = if location < 4 { vk::Format::R32G32_SFLOAT } else { vk::Format::R32_UINT };
        vk::VertexInputAttributeDescription { location, binding: 0, format, offset: 8 * location }
    });
    let input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&bindings)
        .vertex_attribute_descriptions(&attributes);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let (extent, scissors) = (AshCanvas::EXTENT, [AshCanvas::EXTENT.into()]);
    let viewports = [vk::Viewport::default().width(extent.width as f32).height(extent.height as f32).max_depth(1.0)];
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let premultiplied = [vk::PipelineColorBlendAttachmentState::default()
        .blend_enable(true)
        .src_color_blend_factor(vk::BlendFactor::ONE)
        .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
        .src_alpha_blend_factor(vk::BlendFactor::ONE)
        .dst_alpha_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
        .color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&premultiplied);
    let device = &canvas.device;
    // SAFETY: the caller's contract, and shaderc made the code.
    unsafe {
        let stage = |stage: vk::ShaderStageFlags, code: &[u32]| {
            let module = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(code), None);
            module.map(|module| vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"))
        };
        let stages = [
            stage(vk::ShaderStageFlags::VERTEX, &shaders.vertex)?,
            stage(vk::ShaderStageFlags::FRAGMENT, &shaders.fragment)?,
        ];
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .color_blend_state(&blend)
            .layout(layout)
            .render_pass(canvas.pass);
        let pipelines = device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None);
        stages.iter().for_each(|stage| device.destroy_shader_module(stage.module, None));
        Ok(pipelines.map_err(|(_, error)| error)?[0])
    }
}
