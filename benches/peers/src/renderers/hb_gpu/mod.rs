//! hb-gpu, HarfBuzz's form of Slug. The first frame encodes and uploads everything; later ones change a matrix.

mod library;
mod pipeline;
mod quads;
mod shaders;

use std::ops::Range;
use std::rc::Rc;

use anyhow::{Context, Result};
use quadink::ash::vk;
use quadink::glam::{DMat3, DMat4, DVec2, DVec4};

pub use library::Library;
pub use shaders::Shaders;

use super::Renderer;
use crate::devices::{AshCanvas, Buffer, Devices};
use crate::frames::{Picture, SCREEN, Shot, Work};
use library::Encoder;
use pipeline::{Pipeline, View};
use quads::Quads;

pub struct HbGpu {
    library: Rc<Library>,
    encoder: Option<Encoder>,
    pipeline: Pipeline,
    resident: Option<Resident>,
    canvas: AshCanvas,
}

/// The work on the GPU. Each buffer is followed by the one that it was copied from.
struct Resident {
    atlas: [Buffer; 2],
    vertices: [Buffer; 2],
    indices: [Buffer; 2],
    line_starts: Vec<usize>,
}

impl HbGpu {
    pub fn new(devices: &Devices, library: &Rc<Library>, shaders: &Shaders) -> Result<Self> {
        let canvas = AshCanvas::new(devices)?;
        let pipeline = Pipeline::new(&canvas, shaders)?;
        Ok(Self { library: library.clone(), encoder: None, pipeline, resident: None, canvas })
    }
}

impl Renderer for HbGpu {
    fn load(&mut self, work: &Work) -> Result<()> {
        (self.encoder, self.resident) = (Some(Encoder::new(&self.library, &work.font)?), None);
        Ok(())
    }

    fn draw(&mut self, work: &Work, shot: &Shot) -> Result<()> {
        let (canvas, encoder) = (&self.canvas, self.encoder.as_mut().context("nothing is loaded")?);
        // SAFETY: the last frame has finished, the buffers are kept, and the ranges are of the work that they hold.
        unsafe {
            canvas.frame(|commands| {
                let resident = match &mut self.resident {
                    Some(resident) => resident,
                    none => {
                        let resident = none.insert(Resident::upload(canvas, Quads::new(work, encoder)?)?);
                        self.pipeline.set_atlas(&resident.atlas[0])?;
                        resident
                    }
                };
                canvas.in_pass(|| {
                    self.pipeline.bind(commands, &view(shot));
                    canvas.device.cmd_bind_vertex_buffers(commands, 0, &[resident.vertices[0].handle], &[0]);
                    canvas.device.cmd_bind_index_buffer(commands, resident.indices[0].handle, 0, vk::IndexType::UINT32);
                    for quads in resident.in_view(shot) {
                        canvas.device.cmd_draw_indexed(
                            commands,
                            6 * quads.len() as u32,
                            1,
                            6 * quads.start as u32,
                            0,
                            0,
                        );
                    }
                });
                Ok(())
            })
        }
    }

    fn read(&mut self) -> Result<Picture> {
        self.canvas.read()
    }
}

impl Resident {
    /// # Safety
    /// As for [`AshCanvas::upload`].
    unsafe fn upload(canvas: &AshCanvas, quads: Quads) -> Result<Self> {
        // SAFETY: the caller's contract.
        unsafe {
            Ok(Self {
                atlas: canvas.upload(&quads.atlas, vk::BufferUsageFlags::UNIFORM_TEXEL_BUFFER)?,
                vertices: canvas.upload(bytemuck::cast_slice(&quads.vertices), vk::BufferUsageFlags::VERTEX_BUFFER)?,
                indices: canvas.upload(bytemuck::cast_slice(&quads.indices), vk::BufferUsageFlags::INDEX_BUFFER)?,
                line_starts: quads.line_starts,
            })
        }
    }

    /// The quads to draw, in as few ranges as they make.
    fn in_view(&self, shot: &Shot) -> Vec<Range<usize>> {
        let mut ranges: Vec<Range<usize>> = Vec::new();
        for (line, glyphs) in &shot.visible {
            let quads = self.line_starts[*line] + glyphs.start..self.line_starts[*line] + glyphs.end;
            match ranges.last_mut() {
                Some(last) if last.end == quads.start => last.end = quads.end,
                _ => ranges.push(quads),
            }
        }
        ranges
    }
}

fn view(shot: &Shot) -> View {
    let to_clip = DMat3::from_scale_angle_translation(2.0 / SCREEN, 0.0, DVec2::NEG_ONE) * shot.map;
    let [x, y, w] = [to_clip.x_axis, to_clip.y_axis, to_clip.z_axis].map(|c| DVec4::new(c.x, c.y, 0.5 * c.z, c.z));
    let clip_from_world = DMat4::from_cols(x, y, DVec4::ZERO, w).as_mat4().to_cols_array();
    View { clip_from_world, viewport: SCREEN.as_vec2().into() }
}
