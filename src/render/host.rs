//! What a host lends to a renderer.

use std::ffi::c_void;
use std::sync::{Arc, Mutex};

use ash::vk::{self, Handle};
use gpu_allocator::vulkan::Allocator;

/// What a host lends to a [`Renderer`](crate::Renderer). Vulkan 1.1 with no optional feature is enough.
#[derive(Clone)]
#[non_exhaustive]
pub struct Host {
    /// The instance.
    pub instance: ash::Instance,
    /// The physical device behind `device`.
    pub physical_device: vk::PhysicalDevice,
    /// The device.
    pub device: ash::Device,
    /// An allocator to share. Without one, the renderer makes its own.
    pub allocator: Option<Arc<Mutex<Allocator>>>,
    /// A pipeline cache to share, or null.
    pub pipeline_cache: vk::PipelineCache,
    /// The most GPU memory that glyphs may hold, in bytes; 128 MiB by default. It is taken only as needed.
    pub glyph_budget: u64,
    /// The most threads that build glyphs; by default, one a core. With one, the renderer starts none.
    pub threads: usize,
}

impl Host {
    /// A greater budget counts as this, as does one above the device's largest storage buffer.
    pub const MAX_GLYPH_BUDGET: u64 = 1 << 30;

    /// A host that shares nothing but its device.
    pub fn new(instance: &ash::Instance, physical_device: vk::PhysicalDevice, device: &ash::Device) -> Self {
        Self {
            instance: instance.clone(),
            physical_device,
            device: device.clone(),
            allocator: None,
            pipeline_cache: vk::PipelineCache::null(),
            glyph_budget: 128 << 20,
            threads: std::thread::available_parallelism().map_or(1, usize::from),
        }
    }

    /// The same from raw handles, for a host on another version of ash or another wrapper. Its other handles convert
    /// with [`vk::Handle::from_raw`].
    ///
    /// # Safety
    /// `get_instance_proc_addr` is the loader's `vkGetInstanceProcAddr`, and the handles are valid and belong together.
    pub unsafe fn from_raw(
        get_instance_proc_addr: *const c_void,
        instance: u64,
        physical_device: u64,
        device: u64,
    ) -> Self {
        // SAFETY: the caller's contract.
        unsafe {
            let get_instance_proc_addr =
                std::mem::transmute::<*const c_void, vk::PFN_vkGetInstanceProcAddr>(get_instance_proc_addr);
            let instance =
                ash::Instance::load(&ash::StaticFn { get_instance_proc_addr }, vk::Instance::from_raw(instance));
            let device = ash::Device::load(instance.fp_v1_0(), vk::Device::from_raw(device));
            Self::new(&instance, vk::PhysicalDevice::from_raw(physical_device), &device)
        }
    }
}
