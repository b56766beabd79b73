//! The pipelines for one kind of pass.

use std::sync::Arc;

use ash::vk::{self, CompareOp, Format};

use crate::vulkan::{Device, Owned, PassState, Shader, graphics_pipeline};
use crate::{Error, Result};

macro_rules! spirv {
    ($($name:literal),*) => {
        [$(include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".spv")).as_slice()),*]
    };
}

/// Vertex and fragment shaders.
pub(super) const QUAD_SHADERS: [&[u8]; 2] = spirv!("quad.vert", "quad.frag");
pub(super) const MESH_SHADERS: [&[u8]; 2] = spirv!("mesh.vert", "mesh.frag");
const LAVAPIPE_QUAD_SHADERS: [&[u8]; 2] = spirv!("quad.vert.lavapipe", "quad.frag.lavapipe");
const ID_SHADERS: [&[u8]; 2] = spirv!("quad.frag.ids", "mesh.frag.ids");

/// What a [`Target`] writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Output {
    /// Colour, blended over what is there. It comes out alike on UNORM, sRGB and float attachments.
    #[default]
    Color,
    /// For picking on the GPU, each label's [`to_pixel`](crate::LabelId::to_pixel), in an `R32_UINT` attachment.
    Ids,
}

/// The pass that a [`Target`] draws in.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TargetInfo {
    /// The render pass or any that is compatible with it, needed only while the target is made. Null for dynamic rendering.
    pub render_pass: vk::RenderPass,
    /// The index of the subpass.
    pub subpass: u32,
    /// The format of each colour attachment. With more than one, the device must have `independentBlend` enabled.
    pub color_formats: Vec<Format>,
    /// The colour attachment to write. The others are left alone.
    pub attachment: usize,
    /// The format of the depth attachment, or `UNDEFINED`. Without one, every label is on top.
    pub depth_format: Format,
    /// Whether depth is one at the near plane and falls away from it.
    pub reversed_z: bool,
    /// For dynamic rendering, the format of the stencil attachment, or `UNDEFINED`. It is not used.
    pub stencil_format: Format,
    /// The attachments' sample count.
    pub samples: vk::SampleCountFlags,
    /// What to write.
    pub output: Output,
}

impl TargetInfo {
    /// The first subpass of `render_pass`, with one colour attachment, one sample and no depth.
    pub fn new(render_pass: vk::RenderPass, color_format: Format) -> Self {
        Self {
            render_pass,
            subpass: 0,
            color_formats: vec![color_format],
            attachment: 0,
            depth_format: Format::UNDEFINED,
            reversed_z: false,
            stencil_format: Format::UNDEFINED,
            samples: vk::SampleCountFlags::TYPE_1,
            output: Output::Color,
        }
    }

    /// The same, for dynamic rendering, which the device must have enabled.
    pub fn dynamic(color_format: Format) -> Self {
        Self::new(vk::RenderPass::null(), color_format)
    }

    /// Sets [`subpass`](Self#structfield.subpass).
    #[must_use]
    pub fn subpass(self, subpass: u32) -> Self {
        Self { subpass, ..self }
    }

    /// Sets [`color_formats`](Self::color_formats) and [`attachment`](Self::attachment).
    #[must_use]
    pub fn attachments(self, color_formats: &[Format], attachment: usize) -> Self {
        Self { color_formats: color_formats.into(), attachment, ..self }
    }

    /// Sets [`depth_format`](Self::depth_format).
    #[must_use]
    pub fn depth(self, depth_format: Format) -> Self {
        Self { depth_format, ..self }
    }

    /// Sets [`reversed_z`](Self#structfield.reversed_z).
    #[must_use]
    pub fn reversed_z(self, reversed_z: bool) -> Self {
        Self { reversed_z, ..self }
    }

    /// Sets [`samples`](Self#structfield.samples).
    #[must_use]
    pub fn samples(self, samples: vk::SampleCountFlags) -> Self {
        Self { samples, ..self }
    }

    /// Sets [`output`](Self#structfield.output).
    #[must_use]
    pub fn output(self, output: Output) -> Self {
        Self { output, ..self }
    }
}

/// Whether an attachment of this format holds linear light as far as blending is concerned.
pub(crate) fn blends_linear_light(format: Format) -> bool {
    matches!(
        format,
        Format::R8G8B8A8_SRGB
            | Format::B8G8R8A8_SRGB
            | Format::A8B8G8R8_SRGB_PACK32
            | Format::R8G8B8_SRGB
            | Format::B8G8R8_SRGB
            | Format::R16G16B16_SFLOAT
            | Format::R16G16B16A16_SFLOAT
            | Format::R32G32B32_SFLOAT
            | Format::R32G32B32A32_SFLOAT
            | Format::B10G11R11_UFLOAT_PACK32
            | Format::E5B9G9R9_UFLOAT_PACK32
    )
}

/// A pipeline of a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Program {
    /// These three draw only what they are named for, without perspective, split pixels or cuts, and are the quickest.
    Table,
    Cells,
    Bars,
    AnyQuad,
    /// Any quad, where the model hides it.
    Ghost,
    /// The first is for one box a pixel and no cuts.
    Mesh,
    AnyMesh,
}

/// The pipelines for one kind of pass. Drop it once the frames that drew with it have finished, and before the device.
pub struct Target {
    pipelines: [Option<Owned<vk::Pipeline>>; 7],
    /// Two steps of a fixed-point depth attachment.
    pub(super) depth_step: f32,
    pub(super) is_multisampled: bool,
}

impl Target {
    /// # Safety
    /// The handles are of `device`, and `info` describes its pass truly.
    pub(super) unsafe fn new(
        device: &Arc<Device>,
        cache: vk::PipelineCache,
        layout: vk::PipelineLayout,
        info: &TargetInfo,
    ) -> Result<Self> {
        let has_color = info.output == Output::Color;
        let Some(&format) =
            info.color_formats.get(info.attachment).filter(|&&format| has_color != (format == Format::R32_UINT))
        else {
            return Err(Error::Invalid(format!(
                "attachment {} of {:?} cannot hold {:?}",
                info.attachment, info.color_formats, info.output
            )));
        };
        // SAFETY: `build.rs` compiled each for its stage.
        let load = |[vertex, fragment]: [&[u8]; 2]| unsafe {
            let vertex = Shader::new(device, vk::ShaderStageFlags::VERTEX, vertex, 0)?;
            Shader::new(device, vk::ShaderStageFlags::FRAGMENT, fragment, info.attachment as u32)
                .map(|fragment| [vertex, fragment])
        };
        let quad = load(if has_color { QUAD_SHADERS } else { [QUAD_SHADERS[0], ID_SHADERS[0]] })?;
        let mesh = load(if has_color { MESH_SHADERS } else { [MESH_SHADERS[0], ID_SHADERS[1]] })?;
        let quick = load(if device.is_lavapipe { LAVAPIPE_QUAD_SHADERS } else { QUAD_SHADERS })?;

        let is_multisampled = info.samples != vk::SampleCountFlags::TYPE_1;
        let has_depth = info.depth_format != Format::UNDEFINED;
        let [nearer, farther] = match info.reversed_z {
            false => [CompareOp::LESS_OR_EQUAL, CompareOp::GREATER],
            true => [CompareOp::GREATER_OR_EQUAL, CompareOp::LESS],
        };
        let build = |shaders: &[Shader], test: CompareOp, contents: [bool; 4]| {
            let pass = PassState {
                render_pass: info.render_pass,
                subpass: info.subpass,
                color_formats: &info.color_formats,
                depth_format: info.depth_format,
                stencil_format: info.stencil_format,
                samples: info.samples,
                attachment: info.attachment,
                blends: has_color,
                depth_test: has_depth.then_some(test),
            };
            // In the order of `shaders/switches.glsl`.
            let target = [blends_linear_light(format), is_multisampled, has_depth, info.reversed_z];
            // SAFETY: the caller's contract.
            unsafe { graphics_pipeline(device, cache, layout, pass, shaders, [target, contents].as_flattened()) }
        };
        let only = |content: usize| {
            has_color.then(|| build(&quick, nearer, std::array::from_fn(|i| i == content))).transpose()
        };
        Ok(Self {
            pipelines: [
                only(0)?,
                only(1)?,
                only(2)?,
                Some(build(&quad, nearer, [true; 4])?),
                has_depth.then(|| build(&quad, farther, [true; 4])).transpose()?,
                Some(build(&mesh, nearer, [false, true, false, !has_color])?),
                Some(build(&mesh, nearer, [false, true, false, true])?),
            ],
            is_multisampled,
            depth_step: match info.depth_format {
                Format::D16_UNORM | Format::D16_UNORM_S8_UINT => 2.0 / 65535.0,
                Format::X8_D24_UNORM_PACK32 | Format::D24_UNORM_S8_UINT => f32::EPSILON,
                _ => 0.0,
            },
        })
    }

    /// `None` for ghosts, if there is no depth to hide anything.
    pub(super) fn pipeline(&self, program: Program) -> Option<vk::Pipeline> {
        let general = || self.pipelines[Program::AnyQuad as usize].as_deref().filter(|_| program != Program::Ghost);
        self.pipelines[program as usize].as_deref().or_else(general).copied()
    }
}
