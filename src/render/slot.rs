//! The storage behind a view: its list of draws, the buffer that they read, and the commands that draw them.

use std::ops::Range;
use std::sync::Arc;

use ash::vk::{self, ShaderStageFlags as Stage};
use bytemuck::cast_slice;
use glam::DVec2;
use gpu_allocator::MemoryLocation;

use super::draw_list::{Draw, DrawList};
use super::records::{Constants, Placement, ToClip};
use super::target::{Program, Target};
use super::{Fallback, Stats};
use crate::vulkan::{Buffer, Device, StorageLayout, StorageSet};
use crate::{Camera, Error, Result};

/// The quads that sixteen-bit indices reach, short of the index that restarts a strip.
const MAX_QUADS_PER_DRAW: u32 = (1 << 14) - 1;
/// lavapipe works through 1,023 indices at a time, and finds rectangles only in a stretch that holds whole quads.
const LAVAPIPE_QUADS_PER_DRAW: u32 = 170;

/// The heap, the placements, the stretches, the bars and the cuts.
pub(super) type Layout = StorageLayout<5>;

pub(super) fn layout(device: &Arc<Device>) -> Result<Layout> {
    let stages = [Stage::VERTEX | Stage::FRAGMENT, Stage::VERTEX, Stage::VERTEX, Stage::VERTEX, Stage::FRAGMENT];
    Ok(Layout::new(device, "text", stages, 0, size_of::<Constants>())?)
}

/// The quads of each draw call.
fn calls(device: &Device, program: Program, quads: &Range<u32>) -> impl Iterator<Item = Range<u32>> {
    let may_be_upright = matches!(program, Program::Table | Program::Cells);
    let most = if device.is_lavapipe && may_be_upright { LAVAPIPE_QUADS_PER_DRAW } else { MAX_QUADS_PER_DRAW };
    quads.clone().step_by(most as usize).map(move |first| first..quads.end.min(first + most))
}

/// How many times wider and higher Vulkan's viewport is than the camera's, to which the scissor trims it. Glyphs at the
/// border then need no clipping, which is slow in software and rounds their vertices.
fn widening(device: &Device, camera: &Camera, target: &Target) -> DVec2 {
    // With several samples, lavapipe's scissor lets half a pixel through.
    let most = if target.is_multisampled { 1.0 } else { 2.0 };
    (DVec2::from(device.limits.max_viewport_dimensions.map(f64::from)) / camera.viewport.size())
        .floor()
        .min(DVec2::splat(most))
}

/// Everything but the camera that a list of draws follows from.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Inputs {
    pub scene: (u64, u64),
    pub cache_epoch: u64,
    pub heap: vk::Buffer,
    /// A driver may give a new heap the handle of an old one, but never its size.
    pub heap_size: usize,
}

/// It is drawn again while its inputs stand, and refilled once the GPU has done with it.
pub(super) struct Slot {
    pub inputs: Option<(Inputs, Camera)>,
    /// The frame that listed the draws, and so the last that the cache knows to use their forms.
    pub listed: u64,
    pub last_used: u64,
    pub list: DrawList,
    pub stats: Stats,
    pub fallbacks: Vec<Fallback>,
    buffer: Option<Buffer>,
    set: StorageSet<5>,
}

impl Slot {
    pub fn new(device: &Arc<Device>, layout: &Layout) -> Result<Self> {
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

    /// Whether the list is the whole picture for these inputs.
    pub fn shows(&self, inputs: Inputs, camera: &Camera) -> bool {
        self.stats.stand_ins + self.stats.drafts == 0
            && self.inputs.as_ref().is_some_and(|own| own.0 == inputs && own.1 == *camera)
    }

    /// Writes the list where the shaders read it, and returns its size.
    ///
    /// # Safety
    /// No unfinished frame uses the slot, and `heap` holds the list's forms.
    pub unsafe fn publish(&mut self, device: &Arc<Device>, heap: vk::Buffer) -> Result<usize> {
        let DrawList { placements, mesh_placements, stretches, bars, cuts, draws, .. } = &self.list;
        let count = |draw: &Draw| match draw {
            Draw::Quads { program, quads } => calls(device, *program, quads).count(),
            Draw::Mesh { .. } => 1,
        };
        self.stats.draws = draws.iter().map(count).sum();
        if draws.is_empty() {
            return Ok(0);
        }
        let parts: [[&[u8]; 2]; 4] = [
            [cast_slice(placements), cast_slice(mesh_placements)],
            [cast_slice(stretches), &[]],
            [cast_slice(bars), &[]],
            [cast_slice(cuts), &[]],
        ];
        let bindings = fill_bindings(device, &mut self.buffer, heap, &parts)?;
        // SAFETY: the caller's contract; `fill_bindings` gives valid ranges.
        unsafe { self.set.write(device, &bindings) };
        Ok(parts.as_flattened().iter().map(|part| part.len()).sum())
    }

    /// # Safety
    /// `commands` is recording inside a pass that suits `target`, in a frame for which the slot was prepared.
    pub unsafe fn draw(
        &self,
        device: &Device,
        commands: vk::CommandBuffer,
        layout: &Layout,
        quad_indices: vk::Buffer,
        target: &Target,
    ) {
        let Some((inputs, camera)) = self.inputs.as_ref().filter(|_| !self.list.draws.is_empty()) else { return };
        let (graphics, first_mesh) = (vk::PipelineBindPoint::GRAPHICS, self.list.placements.len() as u32);
        let mut bound = None;
        // SAFETY: the caller's contract; every draw is within the buffers that `publish` bound.
        unsafe {
            let _region = device.region(commands, "text");
            set_state(
                device,
                commands,
                *layout.pipeline,
                self.set.handle,
                camera,
                widening(device, camera, target),
                target.depth_step,
            );
            for draw in &self.list.draws {
                let (program, indices, index_type) = match draw {
                    Draw::Quads { program, .. } => (*program, quad_indices, vk::IndexType::UINT16),
                    Draw::Mesh { program, .. } => (*program, inputs.heap, vk::IndexType::UINT32),
                };
                let Some(pipeline) = target.pipeline(program) else { continue };
                if bound.replace(pipeline) != Some(pipeline) {
                    device.cmd_bind_pipeline(commands, graphics, pipeline);
                    device.cmd_bind_index_buffer(commands, indices, 0, index_type);
                }
                let _region = device.region(commands, draw);
                match draw {
                    Draw::Quads { quads, .. } => draw_quads(device, commands, program, quads),
                    Draw::Mesh { mesh, placements, .. } => {
                        let (count, first) = (placements.len() as u32, first_mesh + placements.start);
                        device.cmd_draw_indexed(
                            commands,
                            mesh.index_count,
                            count,
                            mesh.first_index,
                            mesh.address as i32,
                            first,
                        );
                    }
                }
            }
        }
    }
}

/// Writes `parts` to `buffer`, which is replaced if it is too small. The bindings are the heap and then each part.
pub(super) fn fill_bindings<const N: usize, const PARTS: usize>(
    device: &Arc<Device>,
    buffer: &mut Option<Buffer>,
    heap: vk::Buffer,
    parts: &[[&[u8]; 2]; PARTS],
) -> Result<[vk::DescriptorBufferInfo; N]> {
    const { assert!(N == PARTS + 1) };
    // A binding cannot be empty.
    let sizes = parts.map(|[first, second]| (first.len() + second.len()).max(size_of::<Placement>()));
    if sizes.iter().any(|&size| size > device.limits.max_storage_buffer_range as usize) {
        return Err(Error::Invalid("there is more text in view than this device can draw at once".into()));
    }
    let aligned = |size: usize| size.next_multiple_of(device.limits.min_storage_buffer_offset_alignment as usize);
    let total: usize = sizes.into_iter().map(aligned).sum();
    let roomy = match buffer.take().filter(|buffer| buffer.size() >= total) {
        Some(buffer) => buffer,
        None => Buffer::new(
            device,
            "view",
            total + total / 2,
            vk::BufferUsageFlags::STORAGE_BUFFER,
            MemoryLocation::CpuToGpu,
        )?,
    };
    let buffer = buffer.insert(roomy);
    let mut bindings = [vk::DescriptorBufferInfo::default().buffer(heap).range(vk::WHOLE_SIZE); N];
    let mut offset = 0;
    for ((binding, [first, second]), size) in bindings[1..].iter_mut().zip(parts).zip(sizes) {
        buffer.write(offset, first);
        buffer.write(offset + first.len(), second);
        *binding = vk::DescriptorBufferInfo { buffer: buffer.handle(), offset: offset as u64, range: size as u64 };
        offset += aligned(size);
    }
    Ok(bindings)
}

/// # Safety
/// `commands` is recording in a pass, with the quad indices, a pipeline and the data of `quads` bound.
pub(super) unsafe fn draw_quads(device: &Device, commands: vk::CommandBuffer, program: Program, quads: &Range<u32>) {
    for quads in calls(device, program, quads) {
        // SAFETY: the caller's contract, and the indices reach a call's quads.
        unsafe { device.cmd_draw_indexed(commands, 6 * quads.len() as u32, 1, 0, 4 * quads.start as i32, 0) }
    }
}

/// Sets all the state that a view's draws share. Vulkan's viewport is `widening` times the camera's.
///
/// # Safety
/// `commands` is recording, and `set` suits `layout`.
pub(super) unsafe fn set_state(
    device: &Device,
    commands: vk::CommandBuffer,
    layout: vk::PipelineLayout,
    set: vk::DescriptorSet,
    camera: &Camera,
    widening: DVec2,
    depth_step: f32,
) {
    let area = camera.drawn_area();
    let size = camera.viewport.size() * widening;
    let ([x, y], [width, height]) = (area.min.as_ivec2().to_array(), area.size().as_uvec2().to_array());
    let scissor = vk::Rect2D { offset: vk::Offset2D { x, y }, extent: vk::Extent2D { width, height } };
    let ([x, y], [width, height]) =
        ((camera.viewport.bounds().center() - size / 2.0).as_vec2().to_array(), size.as_vec2().to_array());
    let viewport = vk::Viewport { x, y, width, height, min_depth: 0.0, max_depth: 1.0 };
    let constants = Constants {
        clip_per_pixel: ToClip::new(camera).scale.as_vec2(),
        narrowing: widening.recip().as_vec2(),
        depth_step,
    };
    // SAFETY: the caller's contract.
    unsafe {
        device.cmd_set_viewport(commands, 0, &[viewport]);
        device.cmd_set_scissor(commands, 0, &[scissor]);
        device.cmd_bind_descriptor_sets(commands, vk::PipelineBindPoint::GRAPHICS, layout, 0, &[set], &[]);
        device.cmd_push_constants(commands, layout, Stage::VERTEX, 0, bytemuck::bytes_of(&constants));
    }
}

/// Two triangles for each four vertices. Instancing so small a shape would leave most of a GPU's vertex lanes idle.
pub(super) fn quad_indices(device: &Arc<Device>) -> Result<Buffer> {
    let indices: Vec<u16> =
        (0..MAX_QUADS_PER_DRAW as u16).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|i| 4 * quad + i)).collect();
    let usage = vk::BufferUsageFlags::INDEX_BUFFER;
    let mut buffer = Buffer::new(device, "quad indices", 2 * indices.len(), usage, MemoryLocation::CpuToGpu)?;
    buffer.write(0, &indices);
    Ok(buffer)
}
