//! HarfBuzz's shader functions, joined to our entry points and compiled.

use anyhow::{Context, Result};
use shaderc::{CompileOptions, Compiler, OptimizationLevel, ShaderKind};

use super::library::{Library, Stage};

pub struct Shaders {
    pub vertex: Vec<u32>,
    pub fragment: Vec<u32>,
}

impl Shaders {
    pub fn compile(library: &Library, one_sample: bool) -> Result<Self> {
        let (compiler, mut options) = (Compiler::new()?, CompileOptions::new()?);
        options.set_optimization_level(OptimizationLevel::Performance);
        // The source is for OpenGL, and gives its atlas no binding. This gives it the first.
        options.set_auto_bind_uniforms(true);
        if one_sample {
            options.add_macro_definition("HB_GPU_NO_MSAA", None);
        }
        let compile = |stage: Stage, kind: ShaderKind, main: &str| -> Result<Vec<u32>> {
            let source = format!("#version 450\n{}\n{main}", library.shader_source(stage));
            let spirv = compiler.compile_into_spirv(&source, kind, "hb-gpu", "main", Some(&options));
            Ok(spirv.context("cannot compile this HarfBuzz's shaders")?.as_binary().into())
        };
        Ok(Self {
            vertex: compile(Stage::Vertex, ShaderKind::Vertex, include_str!("../../../shaders/hb_gpu.vert"))?,
            fragment: compile(Stage::Fragment, ShaderKind::Fragment, include_str!("../../../shaders/hb_gpu.frag"))?,
        })
    }
}
