//! The pipelines for one kind of pass.

use std::sync::Arc;

use ash::vk;

use crate::Result;
use crate::vulkan::{Device, Owned, PassState, Shader, blended_pipeline};

macro_rules! spirv {
    ($name:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".spv")).as_slice()
    };
}

/// Vertex and fragment shaders.
pub(super) const QUAD_SHADERS: [&[u8]; 2] = [spirv!("quad.vert"), spirv!("quad.frag")];
const LAVAPIPE_QUAD_SHADERS: [&[u8]; 2] = [spirv!("quad.vert.lavapipe"), spirv!("quad.frag.lavapipe")];
pub(super) const MESH_SHADERS: [&[u8]; 2] = [spirv!("mesh.vert"), spirv!("mesh.frag")];

/// The pass that a [`Target`] draws in: a subpass with one colour attachment.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TargetInfo {
    /// The render pass, or any that is compatible with it. It is needed only while the target is made.
    pub render_pass: vk::RenderPass,
    /// The index of the subpass.
    pub subpass: u32,
    /// The format of the colour attachment. Colours and the weight of text come out alike on UNORM, sRGB and float.
    pub color_format: vk::Format,
    /// The attachment's sample count.
    pub samples: vk::SampleCountFlags,
}

impl TargetInfo {
    /// The first subpass of `render_pass`, with one sample.
    pub fn new(render_pass: vk::RenderPass, color_format: vk::Format) -> Self {
        Self { render_pass, subpass: 0, color_format, samples: vk::SampleCountFlags::TYPE_1 }
    }
}

/// Whether an attachment of this format holds linear light as far as blending is concerned.
pub(crate) fn blends_linear_light(format: vk::Format) -> bool {
    use vk::Format as F;
    matches!(
        format,
        F::R8G8B8A8_SRGB
            | F::B8G8R8A8_SRGB
            | F::A8B8G8R8_SRGB_PACK32
            | F::R8G8B8_SRGB
            | F::B8G8R8_SRGB
            | F::R16G16B16_SFLOAT
            | F::R16G16B16A16_SFLOAT
            | F::R32G32B32_SFLOAT
            | F::R32G32B32A32_SFLOAT
            | F::B10G11R11_UFLOAT_PACK32
            | F::E5B9G9R9_UFLOAT_PACK32
    )
}

/// A pipeline of a target. `AnyQuad` can draw every quad; `Table` and `Cells` are quicker, for one box a pixel and no
/// perspective.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Program {
    Table,
    Cells,
    AnyQuad,
    Mesh,
}

/// The pipelines for one kind of pass. Drop it once the frames that drew with it have finished, and before the device.
pub struct Target {
    pipelines: [Owned<vk::Pipeline>; 4],
}

impl Target {
    /// # Safety
    /// The handles are of `device`, and `info` describes its subpass truly.
    pub(super) unsafe fn new(
        device: &Arc<Device>,
        cache: vk::PipelineCache,
        layout: vk::PipelineLayout,
        info: &TargetInfo,
    ) -> Result<Self> {
        // SAFETY: `build.rs` compiled each for its stage.
        let load = |[vertex, fragment]: [&[u8]; 2]| unsafe {
            let vertex = Shader::new(device, vk::ShaderStageFlags::VERTEX, vertex)?;
            Shader::new(device, vk::ShaderStageFlags::FRAGMENT, fragment).map(|fragment| [vertex, fragment])
        };
        let (quad, mesh) = (load(QUAD_SHADERS)?, load(MESH_SHADERS)?);
        let quick = load(if device.is_lavapipe { LAVAPIPE_QUAD_SHADERS } else { QUAD_SHADERS })?;
        let pass = PassState { render_pass: info.render_pass, subpass: info.subpass, samples: info.samples };
        let (linear, multisampled) =
            (blends_linear_light(info.color_format), info.samples != vk::SampleCountFlags::TYPE_1);
        // SAFETY: the caller's contract.
        let build = |shaders: &[Shader], table: bool, cells: bool, slivers: bool| unsafe {
            blended_pipeline(device, cache, layout, pass, shaders, &[linear, multisampled, table, cells, slivers])
        };
        Ok(Self {
            pipelines: [
                build(&quick, true, false, false)?,
                build(&quick, false, true, false)?,
                build(&quad, true, true, true)?,
                build(&mesh, false, true, true)?,
            ],
        })
    }

    pub(super) fn pipeline(&self, program: Program) -> vk::Pipeline {
        *self.pipelines[program as usize]
    }
}
