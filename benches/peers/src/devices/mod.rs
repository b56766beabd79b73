//! One physical device, opened twice: plainly, and through wgpu, which turns on features of its own.

mod ash_buffer;
mod ash_canvas;
mod wgpu_canvas;

use anyhow::{Context, Result};
use quadink::standalone::{Gpu, Options};

pub use ash_buffer::Buffer;
pub use ash_canvas::AshCanvas;
pub use wgpu_canvas::WgpuCanvas;

pub struct Devices {
    pub driver: String,
    gpu: Gpu,
    device: wgpu::Device,
    queue: wgpu::Queue,
}

impl Devices {
    pub fn open(name: Option<&str>) -> Result<Self> {
        let gpu = Gpu::headless(&Options { device: name.map(String::from), ..Options::default() })?;

        let mut description = wgpu::InstanceDescriptor::new_without_display_handle();
        (description.backends, description.flags) = (wgpu::Backends::VULKAN, wgpu::InstanceFlags::empty());
        let adapters = pollster::block_on(wgpu::Instance::new(description).enumerate_adapters(wgpu::Backends::VULKAN));
        let adapter = adapters.into_iter().find(|adapter| adapter.get_info().name == gpu.info().name);
        let adapter = adapter.with_context(|| format!("wgpu cannot use {}", gpu.info().name))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::CLEAR_TEXTURE,
            required_limits: adapter.limits(),
            ..Default::default()
        }))?;
        Ok(Self { driver: adapter.get_info().driver_info, gpu, device, queue })
    }

    pub fn name(&self) -> &str {
        &self.gpu.info().name
    }
}
