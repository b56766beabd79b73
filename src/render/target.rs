//! The pipelines for one kind of pass.

use std::sync::Arc;

use ash::vk::{self, CompareOp, Format};

use crate::vulkan::{Device, Owned, PassState, Shader, blends_linear_light, graphics_pipeline};
use crate::{Error, Result};

macro_rules! spirv {
    ($($name:literal),*) => {
        [$(include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".spv")).as_slice()),*]
    };
}

pub(super) use spirv;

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

    /// Two steps of a fixed-point depth attachment.
    pub(super) fn depth_step(&self) -> f32 {
        match self.depth_format {
            Format::D16_UNORM | Format::D16_UNORM_S8_UINT => 2.0 / 65535.0,
            Format::X8_D24_UNORM_PACK32 | Format::D24_UNORM_S8_UINT => f32::EPSILON,
            _ => 0.0,
        }
    }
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
        let (has_color, has_depth) = (info.output == Output::Color, info.depth_format != Format::UNDEFINED);
        let quad = if has_color { QUAD_SHADERS } else { [QUAD_SHADERS[0], ID_SHADERS[0]] };
        let mesh = if has_color { MESH_SHADERS } else { [MESH_SHADERS[0], ID_SHADERS[1]] };
        let quick = if device.is_lavapipe { LAVAPIPE_QUAD_SHADERS } else { QUAD_SHADERS };
        let build = |program: Program, shaders: [&[u8]; 2], contents: [bool; 4]| {
            let variant =
                Variant { name: &format!("{program:?}"), shaders, is_ghost: program == Program::Ghost, contents };
            // SAFETY: the caller's contract.
            unsafe { pipeline(device, cache, layout, info, variant) }
        };
        let only = |program: Program| {
            has_color.then(|| build(program, quick, std::array::from_fn(|i| i == program as usize))).transpose()
        };
        Ok(Self {
            pipelines: [
                only(Program::Table)?,
                only(Program::Cells)?,
                only(Program::Bars)?,
                Some(build(Program::AnyQuad, quad, [true; 4])?),
                has_depth.then(|| build(Program::Ghost, quad, [true; 4])).transpose()?,
                Some(build(Program::Mesh, mesh, [false, true, false, !has_color])?),
                Some(build(Program::AnyMesh, mesh, [false, true, false, true])?),
            ],
            is_multisampled: info.samples != vk::SampleCountFlags::TYPE_1,
            depth_step: info.depth_step(),
        })
    }

    /// `None` for ghosts, if there is no depth to hide anything.
    pub(super) fn pipeline(&self, program: Program) -> Option<vk::Pipeline> {
        let general = || self.pipelines[Program::AnyQuad as usize].as_deref().filter(|_| program != Program::Ghost);
        self.pipelines[program as usize].as_deref().or_else(general).copied()
    }
}

/// What tells one pipeline for a pass from another, on either path.
pub(super) struct Variant<'a> {
    pub name: &'a str,
    pub shaders: [&'a [u8]; 2],
    /// Whether it draws where the depth test fails.
    pub is_ghost: bool,
    /// The four switches for what is drawn, in `shaders/switches.glsl`.
    pub contents: [bool; 4],
}

/// # Safety
/// The handles are of `device`, the shaders suit `layout`, and `info` describes its pass truly.
pub(super) unsafe fn pipeline(
    device: &Arc<Device>,
    cache: vk::PipelineCache,
    layout: vk::PipelineLayout,
    info: &TargetInfo,
    Variant { name, shaders: [vertex, fragment], is_ghost, contents }: Variant,
) -> Result<Owned<vk::Pipeline>> {
    let (TargetInfo { color_formats, attachment, output, .. }, has_depth) =
        (info, info.depth_format != Format::UNDEFINED);
    let suits = |&&format: &&Format| (*output == Output::Ids) == (format == Format::R32_UINT);
    let Some(&format) = color_formats.get(*attachment).filter(suits) else {
        return Err(Error::Invalid(format!("attachment {attachment} of {color_formats:?} cannot hold {output:?}")));
    };
    let depth_test = match (info.reversed_z, is_ghost) {
        (false, false) => CompareOp::LESS_OR_EQUAL,
        (false, true) => CompareOp::GREATER,
        (true, false) => CompareOp::GREATER_OR_EQUAL,
        (true, true) => CompareOp::LESS,
    };
    let pass = PassState {
        render_pass: info.render_pass,
        subpass: info.subpass,
        color_formats,
        depth_format: info.depth_format,
        stencil_format: info.stencil_format,
        samples: info.samples,
        attachment: *attachment,
        blends: *output == Output::Color,
        depth_test: has_depth.then_some(depth_test),
    };
    let target =
        [blends_linear_light(format), info.samples != vk::SampleCountFlags::TYPE_1, has_depth, info.reversed_z];
    let switches = [&target[..], &contents, &[device.limits.sub_pixel_precision_bits < 8]].concat();
    // SAFETY: `build.rs` compiled each shader for its stage, and the rest is the caller's contract.
    unsafe {
        let vertex = Shader::new(device, name, vk::ShaderStageFlags::VERTEX, vertex, 0)?;
        let shaders =
            [vertex, Shader::new(device, name, vk::ShaderStageFlags::FRAGMENT, fragment, *attachment as u32)?];
        Ok(graphics_pipeline(device, name, cache, layout, pass, &shaders, &switches)?)
    }
}
