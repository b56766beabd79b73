//! Draws a drawing's lines and solids under its text, as any host would: with a pipeline and a buffer of its own.

use ash::vk;
use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec2, Vec4Swizzles};
use quadink::standalone::{Gpu, Model};
use quadink::{Camera, Color, Result, TargetInfo};

use crate::dxf::Drawing;
use crate::per_device::PerDevice;
use crate::pipeline::Pipeline;

const SHADERS: [&[u8]; 2] = [
    include_bytes!(concat!(env!("OUT_DIR"), "/linework.vert.spv")),
    include_bytes!(concat!(env!("OUT_DIR"), "/linework.frag.spv")),
];

/// `Piece` in `shaders/linework.vert`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Piece {
    points: [Vec2; 3],
    color: [u8; 4],
}

pub struct Linework {
    /// Points are measured from here, so that they keep their precision far from the origin.
    center: DVec2,
    pieces: Vec<Piece>,
    uploaded: PerDevice<Uploaded>,
}

struct Uploaded {
    pipeline: Pipeline,
    buffer: vk::Buffer,
    memory: vk::DeviceMemory,
    pool: vk::DescriptorPool,
    set: vk::DescriptorSet,
}

impl Linework {
    pub fn new(drawing: &Drawing) -> Self {
        let center = drawing.extents.center();
        let pieces = drawing.pieces.iter().map(|piece| Piece {
            points: piece.points.map(|point| (point - center).as_vec2()),
            color: Color::with_alpha(piece.color, u8::from(piece.is_filled)).to_array(),
        });
        Self { center, pieces: pieces.collect(), uploaded: PerDevice::new() }
    }

    /// # Safety
    /// `pass` truly describes a pass on `gpu`, and there is at least one piece.
    unsafe fn upload(&self, gpu: &Gpu, pass: &TargetInfo) -> Result<Uploaded> {
        let (host, bytes, storage) =
            (gpu.host(), bytemuck::cast_slice::<_, u8>(&self.pieces), vk::DescriptorType::STORAGE_BUFFER);
        let device = &host.device;
        // SAFETY: the caller's contract. Each object is put in `made` at once, and the memory is made to the buffer's needs.
        unsafe {
            let pipeline = Pipeline::new(
                &host,
                "linework",
                pass.render_pass,
                pass.samples,
                SHADERS,
                vk::PrimitiveTopology::TRIANGLE_LIST,
            )?;
            let (buffer, memory, pool, set) = Default::default();
            let mut made = Uploaded { pipeline, buffer, memory, pool, set };
            made.buffer = device.create_buffer(
                &vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(vk::BufferUsageFlags::STORAGE_BUFFER),
                None,
            )?;
            let needs = device.get_buffer_memory_requirements(made.buffer);
            let kinds = host.instance.get_physical_device_memory_properties(host.physical_device).memory_types;
            let shared = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let suits = |&kind: &u32| {
                needs.memory_type_bits >> kind & 1 == 1 && kinds[kind as usize].property_flags.contains(shared)
            };
            let kind = (0..32).find(suits).expect("Vulkan promises such memory for every buffer");
            made.memory = device.allocate_memory(
                &vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(kind),
                None,
            )?;
            device.bind_buffer_memory(made.buffer, made.memory, 0)?;
            device
                .map_memory(made.memory, 0, vk::WHOLE_SIZE, Default::default())?
                .cast::<u8>()
                .copy_from(bytes.as_ptr(), bytes.len());

            let sizes = [vk::DescriptorPoolSize { ty: storage, descriptor_count: 1 }];
            made.pool = device.create_descriptor_pool(
                &vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes),
                None,
            )?;
            let one = vk::DescriptorSetAllocateInfo::default().descriptor_pool(made.pool);
            made.set = device.allocate_descriptor_sets(&one.set_layouts(&[made.pipeline.set_layout]))?[0];
            made.pipeline.name(made.buffer);
            made.pipeline.name(made.memory);
            made.pipeline.name(made.pool);
            made.pipeline.name(made.set);
            let whole = [vk::DescriptorBufferInfo::default().buffer(made.buffer).range(vk::WHOLE_SIZE)];
            device.update_descriptor_sets(
                &[vk::WriteDescriptorSet::default().dst_set(made.set).descriptor_type(storage).buffer_info(&whole)],
                &[],
            );
            Ok(made)
        }
    }
}

// SAFETY: each of the command's devices has one flat pass, so its pipeline suits every call, and `self` keeps all that it uses.
unsafe impl Model for Linework {
    fn is_flat(&self) -> bool {
        true
    }

    unsafe fn draw(&self, gpu: &Gpu, pass: &TargetInfo, commands: vk::CommandBuffer, camera: &Camera) -> Result<()> {
        if self.pieces.is_empty() {
            return Ok(());
        }
        // SAFETY: the caller's contract.
        let Uploaded { pipeline, set, .. } = &*self.uploaded.get(gpu, || unsafe { self.upload(gpu, pass) })?;
        let (matrix, extent) = (
            camera.viewport_from_world(),
            vk::Extent2D { width: camera.viewport.width, height: camera.viewport.height },
        );
        let (scale, half) =
            (DVec2::new(matrix.x_axis.x, matrix.y_axis.y), DVec2::new(extent.width.into(), extent.height.into()) / 2.0);
        let constants =
            [-matrix.w_axis.xy() / scale - self.center, scale * half, half.recip()].map(|pair| pair.as_vec2());
        // SAFETY: the caller's contract, and the buffer holds a piece for every six vertices.
        unsafe {
            pipeline.bind(commands, extent, bytemuck::bytes_of(&constants));
            pipeline.device.cmd_bind_descriptor_sets(
                commands,
                vk::PipelineBindPoint::GRAPHICS,
                pipeline.layout,
                0,
                &[*set],
                &[],
            );
            pipeline.device.cmd_draw(commands, 6 * self.pieces.len() as u32, 1, 0, 0);
        }
        Ok(())
    }
}

impl Drop for Uploaded {
    fn drop(&mut self) {
        // SAFETY: a model is kept until its frames have finished. Destroying a null handle does nothing.
        unsafe {
            self.pipeline.device.destroy_descriptor_pool(self.pool, None);
            self.pipeline.device.destroy_buffer(self.buffer, None);
            self.pipeline.device.free_memory(self.memory, None);
        }
    }
}
