//! A prepared view: its list of draws, the buffer that they read, and the commands that draw them.

use std::sync::Arc;

use ash::vk;
use glam::DVec2;
use gpu_allocator::MemoryLocation;

use super::draw_list::{Draw, DrawList};
use super::target::{Program, Target};
use crate::vulkan::{Buffer, Device, StorageLayout, StorageSet};
use crate::{Camera, Error, LabelId, Result, Viewport};

/// The quads that sixteen-bit indices reach, short of the index that restarts a strip.
const MAX_QUADS_PER_DRAW: u32 = (1 << 14) - 1;
/// lavapipe works through 1,023 indices at a time, and finds rectangles only in a stretch that holds whole quads.
const LAVAPIPE_QUADS_PER_DRAW: u32 = 170;

fn quads_per_draw(device: &Device) -> u32 {
    if device.is_lavapipe { LAVAPIPE_QUADS_PER_DRAW } else { MAX_QUADS_PER_DRAW }
}

/// How many times wider and higher than the camera's the Vulkan viewport is. The scissor trims it. Glyphs at the border
/// then need no clipping, which is slow in software and rounds their vertices.
pub(super) fn guard_band(device: &Device, viewport: Viewport) -> DVec2 {
    let room = DVec2::from(device.limits.max_viewport_dimensions.map(f64::from)) / viewport.size();
    room.floor().min(DVec2::splat(2.0))
}

/// One scene through one camera, ready to draw in the frame that it was prepared for.
#[derive(Clone, Debug)]
pub struct View {
    pub(super) slot: usize,
    pub(super) frame: u64,
    /// What the view draws, and what preparing it cost.
    pub stats: Stats,
    /// The glyphs that could not take a forced technique. Empty under [`Technique::Auto`](crate::Technique::Auto).
    pub fallbacks: Vec<Fallback>,
}

/// Counts for one view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Glyphs drawn from a mesh.
    pub mesh_glyphs: usize,
    /// Glyphs drawn from cells.
    pub cell_glyphs: usize,
    /// Glyphs drawn from an area table.
    pub table_glyphs: usize,
    /// Draw calls.
    pub draws: usize,
    /// Forms of glyphs that had to be built.
    pub forms_built: usize,
    /// Bytes written for the GPU. Zero when neither the scene nor the camera has changed.
    pub bytes_uploaded: usize,
}

impl Stats {
    /// Glyphs drawn, by any technique.
    pub fn glyphs(&self) -> usize {
        self.mesh_glyphs + self.cell_glyphs + self.table_glyphs
    }
}

/// A glyph that was drawn from cells in place of the forced technique.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fallback {
    /// Its label.
    pub label: LabelId,
    /// Where its characters start in the label's text, in bytes.
    pub text_index: usize,
}

/// Everything that a list of draws follows from.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Inputs {
    pub scene: (u64, u64),
    pub camera: Camera,
    pub cache_epoch: u64,
    pub heap: vk::Buffer,
}

/// The storage behind a [`View`]. It is drawn again while its inputs stand, and refilled once the GPU has done with it.
pub(super) struct Slot {
    pub inputs: Option<Inputs>,
    /// The frame that listed the draws, and so the last that the cache knows to use their forms.
    pub listed: u64,
    pub last_used: u64,
    pub list: DrawList,
    pub stats: Stats,
    pub fallbacks: Vec<Fallback>,
    buffer: Option<Buffer>,
    set: StorageSet<3>,
}

impl Slot {
    pub fn new(device: &Arc<Device>, layout: &StorageLayout<3>) -> Result<Self> {
        Ok(Self {
            inputs: None,
            listed: 0,
            last_used: 0,
            list: DrawList::default(),
            stats: Stats::default(),
            fallbacks: Vec::new(),
            buffer: None,
            set: StorageSet::new(device, layout)?,
        })
    }

    /// Writes the list where the shaders read it, and returns its size.
    ///
    /// # Safety
    /// No unfinished frame uses the slot, and `heap` holds the list's forms.
    pub unsafe fn publish(&mut self, device: &Arc<Device>, heap: vk::Buffer) -> Result<usize> {
        let DrawList { placements, instances, draws, .. } = &self.list;
        let calls = |draw: &Draw| match draw {
            Draw::Quads { instances, .. } => instances.len().div_ceil(quads_per_draw(device) as usize),
            Draw::Mesh { .. } => 1,
        };
        self.stats.draws = draws.iter().map(calls).sum();
        if instances.is_empty() {
            return Ok(0);
        }
        let sizes = [size_of_val(&placements[..]), size_of_val(&instances[..])];
        if sizes.iter().any(|&size| size > device.limits.max_storage_buffer_range as usize) {
            return Err(Error::Invalid(format!(
                "{} glyphs in view are more than the device can draw",
                instances.len()
            )));
        }
        let split = sizes[0].next_multiple_of(device.limits.min_storage_buffer_offset_alignment as usize);
        let size = split + sizes[1];
        let buffer = match self.buffer.take().filter(|buffer| buffer.size() >= size) {
            Some(buffer) => buffer,
            None => {
                let usage = vk::BufferUsageFlags::STORAGE_BUFFER;
                Buffer::new(device, "glyphs in view", size.next_power_of_two(), usage, MemoryLocation::CpuToGpu)?
            }
        };
        let buffer = self.buffer.insert(buffer);
        buffer.write(0, placements);
        buffer.write(split, instances);
        let part = |offset: usize, size: usize| {
            vk::DescriptorBufferInfo::default().buffer(buffer.handle()).offset(offset as u64).range(size as u64)
        };
        let whole_heap = vk::DescriptorBufferInfo::default().buffer(heap).range(vk::WHOLE_SIZE);
        // SAFETY: the caller's contract; the ranges were checked and aligned above.
        unsafe { self.set.write(device, &[whole_heap, part(0, sizes[0]), part(split, sizes[1])]) };
        Ok(size)
    }

    /// # Safety
    /// `commands` is recording inside a pass that suits `target`, in a frame for which the slot was prepared.
    pub unsafe fn draw(
        &self,
        device: &Device,
        commands: vk::CommandBuffer,
        layout: vk::PipelineLayout,
        quad_indices: vk::Buffer,
        target: &Target,
    ) {
        let Some(Inputs { camera, heap, .. }) = self.inputs.filter(|_| !self.list.draws.is_empty()) else { return };
        let Viewport { x, y, width, height } = camera.viewport;
        let scissor =
            vk::Rect2D { offset: vk::Offset2D { x: x.into(), y: y.into() }, extent: vk::Extent2D { width, height } };
        let size = camera.viewport.size() * guard_band(device, camera.viewport);
        let corner = DVec2::new(x.into(), y.into()) - (size - camera.viewport.size()) / 2.0;
        let viewport =
            vk::Viewport::default().x(corner.x as f32).y(corner.y as f32).width(size.x as f32).height(size.y as f32);
        let graphics = vk::PipelineBindPoint::GRAPHICS;
        let mut bound = None;
        // SAFETY: the caller's contract; every draw is within the buffers that `publish` bound.
        unsafe {
            device.cmd_set_viewport(commands, 0, &[viewport.max_depth(1.0)]);
            device.cmd_set_scissor(commands, 0, &[scissor]);
            device.cmd_bind_descriptor_sets(commands, graphics, layout, 0, &[self.set.handle], &[]);
            let mut bind = |program: Program, indices: vk::Buffer, index_type: vk::IndexType| {
                if bound.replace(program) != Some(program) {
                    device.cmd_bind_pipeline(commands, graphics, target.pipeline(program));
                    device.cmd_bind_index_buffer(commands, indices, 0, index_type);
                }
            };
            for draw in &self.list.draws {
                match draw {
                    Draw::Quads { program, instances } => {
                        bind(*program, quad_indices, vk::IndexType::UINT16);
                        for first in instances.clone().step_by(quads_per_draw(device) as usize) {
                            let count = quads_per_draw(device).min(instances.end - first);
                            device.cmd_draw_indexed(commands, 6 * count, 1, 0, 4 * first as i32, 0);
                        }
                    }
                    Draw::Mesh { mesh, instances } => {
                        bind(Program::Mesh, heap, vk::IndexType::UINT32);
                        let (count, base) = (instances.len() as u32, mesh.address as i32);
                        device.cmd_draw_indexed(
                            commands,
                            mesh.index_count,
                            count,
                            mesh.first_index,
                            base,
                            instances.start,
                        );
                    }
                }
            }
        }
    }
}

/// Two triangles for each four vertices. Instancing so small a shape would leave most of a GPU's vertex lanes idle.
pub(super) fn quad_indices(device: &Arc<Device>) -> Result<Buffer> {
    let indices: Vec<u16> =
        (0..quads_per_draw(device) as u16).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|i| 4 * quad + i)).collect();
    let usage = vk::BufferUsageFlags::INDEX_BUFFER;
    let mut buffer = Buffer::new(device, "quad indices", 2 * indices.len(), usage, MemoryLocation::CpuToGpu)?;
    buffer.write(0, &indices);
    Ok(buffer)
}
