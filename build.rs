//! Compiles each shader stage in `shaders/` to SPIR-V in `$OUT_DIR`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

const SHADERS: &str = "shaders";
/// What each build of a shader of the quadratic path adds to its name, and the macro that it defines.
const VARIANTS: [(&str, &str); 3] = [("", "COLOR"), (".lavapipe", "LAVAPIPE"), (".ids", "IDS")];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={SHADERS}");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for entry in fs::read_dir(SHADERS)? {
        let entry = entry?;
        let source = entry.path();
        if !source.extension().is_some_and(|stage| stage == "vert" || stage == "frag") {
            continue;
        }
        let has_variants = ["quad", "mesh"].iter().any(|name| source.file_stem().is_some_and(|stem| stem == *name));
        for (suffix, define) in VARIANTS.into_iter().take(if has_variants { VARIANTS.len() } else { 1 }) {
            match compile(&source, define) {
                Ok(spirv) => fs::write(out.join(format!("{}{suffix}.spv", entry.file_name().display())), spirv)?,
                Err(error) => {
                    // The compiler's lines have the form `file:line: error: ...`.
                    error.to_string().lines().for_each(|line| println!("cargo::error={}", line.trim()));
                    break;
                }
            }
        }
    }
    Ok(())
}

#[cfg(feature = "shaderc")]
fn compile(source: &Path, define: &str) -> Result<Vec<u8>, Box<dyn Error>> {
    use shaderc::{CompileOptions, Compiler, EnvVersion, OptimizationLevel, ResolvedInclude, ShaderKind, TargetEnv};

    let mut options = CompileOptions::new()?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_1 as u32);
    options.set_optimization_level(OptimizationLevel::Performance);
    options.set_generate_debug_info();
    options.set_warnings_as_errors();
    options.add_macro_definition(define, None);
    options.set_include_callback(|name, _, _, _| {
        let resolved_name = format!("{SHADERS}/{name}");
        let content = fs::read_to_string(&resolved_name).map_err(|error| error.to_string())?;
        Ok(ResolvedInclude { resolved_name, content })
    });
    let is_vertex = source.extension().is_some_and(|stage| stage == "vert");
    let kind = if is_vertex { ShaderKind::Vertex } else { ShaderKind::Fragment };
    let (text, name) = (fs::read_to_string(source)?, source.to_string_lossy());
    Ok(Compiler::new()?.compile_into_spirv(&text, kind, &name, "main", Some(&options))?.as_binary_u8().to_vec())
}

#[cfg(not(feature = "shaderc"))]
fn compile(source: &Path, define: &str) -> Result<Vec<u8>, Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=GLSLC");
    let output = std::process::Command::new(env::var_os("GLSLC").unwrap_or("glslc".into()))
        .args(["--target-env=vulkan1.1", "-O", "-g", "-Werror", &format!("-D{define}"), "-o", "-"])
        .arg(source)
        .output()
        .map_err(|error| {
            format!("cannot run glslc ({error}): install it, set GLSLC, or enable the `shaderc` feature")
        })?;
    if output.status.success() { Ok(output.stdout) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}
