//! The target of the renderers that use wgpu.

use anyhow::Result;

use super::Devices;
use crate::frames::{Picture, SIZE};

pub struct WgpuCanvas {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub view: wgpu::TextureView,
}

impl WgpuCanvas {
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    pub fn new(devices: &Devices, usage: wgpu::TextureUsages) -> Self {
        let texture = devices.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("canvas"),
            size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: Self::FORMAT,
            usage: usage | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        let view = texture.create_view(&Default::default());
        Self { device: devices.device.clone(), queue: devices.queue.clone(), view }
    }

    /// Records, submits and waits.
    pub fn frame(&self, record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<()>) -> Result<()> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder)?;
        self.queue.submit([encoder.finish()]);
        self.wait()
    }

    pub fn wait(&self) -> Result<()> {
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }

    pub fn read(&self) -> Result<Picture> {
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("read-back"),
            size: (4 * SIZE[0] * SIZE[1]).into(),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE[0]), ..Default::default() };
        let (texture, destination) = (self.view.texture(), wgpu::TexelCopyBufferInfo { buffer: &buffer, layout });
        self.frame(|encoder| {
            encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
            // A failure shows when the range is asked for.
            encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., |_| ());
            Ok(())
        })?;
        Ok(Picture(buffer.get_mapped_range(..)?.to_vec()))
    }
}
