//! The host's own kind of pipeline: no vertex input, 64 bytes of push constants, and at most one storage buffer.

use std::ffi::CString;
use std::io::Cursor;

use ash::ext::debug_utils;
use ash::prelude::VkResult;
use ash::vk;
use quadink::Host;

pub struct Pipeline {
    pub device: ash::Device,
    pub layout: vk::PipelineLayout,
    pub set_layout: vk::DescriptorSetLayout,
    handle: vk::Pipeline,
    modules: Vec<vk::ShaderModule>,
    naming: Option<(debug_utils::Device, CString)>,
}

impl Pipeline {
    /// It blends premultiplied colour, and tests and writes depth if the pass has any.
    ///
    /// # Safety
    /// The vertex and fragment shaders are valid. The first subpass of `pass` has one colour attachment, with so many
    /// samples. The pipeline is dropped after its last frame has finished, and before the device.
    pub unsafe fn new(
        host: &Host,
        name: &str,
        pass: vk::RenderPass,
        samples: vk::SampleCountFlags,
        shaders: [&[u8]; 2],
        topology: vk::PrimitiveTopology,
    ) -> VkResult<Self> {
        let (device, vertex, mut stages) = (&host.device, vk::ShaderStageFlags::VERTEX, Vec::new());
        // SAFETY: the device is the instance's.
        let can_name =
            unsafe { host.instance.get_device_proc_addr(device.handle(), c"vkSetDebugUtilsObjectNameEXT".as_ptr()) }
                .is_some();
        let naming = can_name
            .then(|| debug_utils::Device::new(&host.instance, device))
            .zip(CString::new(format!("quadink: {name}")).ok());
        let mut made = Self {
            device: device.clone(),
            layout: Default::default(),
            set_layout: Default::default(),
            handle: Default::default(),
            modules: Vec::new(),
            naming,
        };
        for (stage, spirv) in [vertex, vk::ShaderStageFlags::FRAGMENT].into_iter().zip(shaders) {
            let code = ash::util::read_spv(&mut Cursor::new(spirv)).expect("build.rs wrote SPIR-V");
            // SAFETY: the code is valid.
            let module =
                unsafe { device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None)? };
            made.modules.push(module);
            stages.push(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"));
        }
        let buffer = [vk::DescriptorSetLayoutBinding::default()
            .descriptor_type(vk::DescriptorType::STORAGE_BUFFER)
            .descriptor_count(1)
            .stage_flags(vertex)];
        let constants = [vk::PushConstantRange::default().stage_flags(vertex).size(64)];
        let over = [vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(true)
            .src_color_blend_factor(vk::BlendFactor::ONE)
            .src_alpha_blend_factor(vk::BlendFactor::ONE)
            .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
            .dst_alpha_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let depth = vk::PipelineDepthStencilStateCreateInfo::default().depth_compare_op(vk::CompareOp::LESS);
        let dynamic = [vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR];
        // SAFETY: the descriptions are complete, and the rest is the caller's contract.
        unsafe {
            made.set_layout = device
                .create_descriptor_set_layout(&vk::DescriptorSetLayoutCreateInfo::default().bindings(&buffer), None)?;
            let layout = vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&constants);
            made.layout = device.create_pipeline_layout(&layout.set_layouts(&[made.set_layout]), None)?;
            made.handle = device
                .create_graphics_pipelines(
                    vk::PipelineCache::null(),
                    &[vk::GraphicsPipelineCreateInfo::default()
                        .stages(&stages)
                        .vertex_input_state(&Default::default())
                        .input_assembly_state(&vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology))
                        .viewport_state(
                            &vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1),
                        )
                        .rasterization_state(&vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0))
                        .multisample_state(
                            &vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(samples),
                        )
                        .depth_stencil_state(&depth.depth_test_enable(true).depth_write_enable(true))
                        .color_blend_state(&vk::PipelineColorBlendStateCreateInfo::default().attachments(&over))
                        .dynamic_state(&vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic))
                        .layout(made.layout)
                        .render_pass(pass)],
                    None,
                )
                .map_err(|(_, error)| error)?[0];
            made.modules.iter().for_each(|&module| made.name(module));
            made.name(made.set_layout);
            made.name(made.layout);
            made.name(made.handle);
        }
        Ok(made)
    }

    /// Gives an object the pipeline's name, for RenderDoc.
    ///
    /// # Safety
    /// The object is of the same device.
    pub unsafe fn name(&self, object: impl vk::Handle) {
        if let Some((debug, name)) = &self.naming {
            // SAFETY: the caller's contract.
            let _ = unsafe {
                debug.set_debug_utils_object_name(
                    &vk::DebugUtilsObjectNameInfoEXT::default().object_handle(object).object_name(name),
                )
            };
        }
    }

    /// Binds it, to draw on this much of the framebuffer.
    ///
    /// # Safety
    /// `commands` is recording inside the pipeline's pass, and there are at most 64 bytes of `constants`.
    pub unsafe fn bind(&self, commands: vk::CommandBuffer, extent: vk::Extent2D, constants: &[u8]) {
        let viewport = vk::Viewport::default().width(extent.width as f32).height(extent.height as f32).max_depth(1.0);
        // SAFETY: the caller's contract.
        unsafe {
            self.device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, self.handle);
            self.device.cmd_set_viewport(commands, 0, &[viewport]);
            self.device.cmd_set_scissor(commands, 0, &[extent.into()]);
            self.device.cmd_push_constants(commands, self.layout, vk::ShaderStageFlags::VERTEX, 0, constants);
        }
    }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        // SAFETY: the contract of `new`. Destroying a null handle does nothing.
        unsafe {
            self.device.destroy_pipeline(self.handle, None);
            self.device.destroy_pipeline_layout(self.layout, None);
            self.device.destroy_descriptor_set_layout(self.set_layout, None);
            self.modules.iter().for_each(|&module| self.device.destroy_shader_module(module, None));
        }
    }
}
