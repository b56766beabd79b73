use std::fmt::Display;
use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::vk;
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};

use super::debug::{self, DebugUtils};

/// A device that someone else owns, and the allocator to use on it.
pub(crate) struct Device {
    raw: ash::Device,
    allocator: Arc<Mutex<Allocator>>,
    pub limits: vk::PhysicalDeviceLimits,
    pub is_lavapipe: bool,
    pub(super) debug: Option<DebugUtils>,
    pub(super) owns_allocator: bool,
}

impl Device {
    /// # Safety
    /// `raw` was made from `physical` of `instance`, as was `allocator`, and both outlive the result.
    pub unsafe fn new(
        instance: &ash::Instance,
        physical: vk::PhysicalDevice,
        raw: &ash::Device,
        allocator: Option<Arc<Mutex<Allocator>>>,
    ) -> gpu_allocator::Result<Arc<Self>> {
        let owns_allocator = allocator.is_none();
        let allocator = match allocator {
            Some(shared) => shared,
            None => Arc::new(Mutex::new(Allocator::new(&AllocatorCreateDesc {
                instance: instance.clone(),
                device: raw.clone(),
                physical_device: physical,
                debug_settings: Default::default(),
                buffer_device_address: false,
                // The default blocks of 256 and 64 MB are far more than an overlay needs.
                allocation_sizes: AllocationSizes::new(8 << 20, 4 << 20),
            })?)),
        };
        // SAFETY: the caller vouches for the handles.
        let properties = unsafe { instance.get_physical_device_properties(physical) };
        let is_lavapipe = properties.vendor_id == vk::VendorId::MESA.as_raw() as u32
            && properties.device_type == vk::PhysicalDeviceType::CPU;
        // SAFETY: as above.
        let debug = unsafe { debug::load(instance, raw) };
        Ok(Arc::new(Self {
            raw: raw.clone(),
            allocator,
            limits: properties.limits,
            is_lavapipe,
            debug,
            owns_allocator,
        }))
    }

    pub(super) fn allocator(&self) -> MutexGuard<'_, Allocator> {
        self.allocator.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes charge of an object that was just made, and names it.
    ///
    /// # Safety
    /// The object is of this device, and nothing else destroys it.
    pub unsafe fn own<T: Destroy>(self: &Arc<Self>, name: impl Display, handle: T) -> Owned<T> {
        // SAFETY: the caller's contract.
        unsafe { self.name(handle, name) };
        Owned { device: self.clone(), handle }
    }
}

impl Deref for Device {
    type Target = ash::Device;

    fn deref(&self) -> &ash::Device {
        &self.raw
    }
}

pub(crate) trait Destroy: vk::Handle + Copy {
    /// # Safety
    /// The object is of `device`, and is no longer in use.
    unsafe fn destroy(self, device: &ash::Device);
}

macro_rules! destroy_with {
    ($($type:ident: $function:ident),* $(,)?) => {$(
        impl Destroy for vk::$type {
            unsafe fn destroy(self, device: &ash::Device) {
                // SAFETY: the caller's contract.
                unsafe { device.$function(self, None) }
            }
        }
    )*};
}

destroy_with! {
    Buffer: destroy_buffer, CommandPool: destroy_command_pool, DescriptorPool: destroy_descriptor_pool,
    DescriptorSetLayout: destroy_descriptor_set_layout, Fence: destroy_fence, Framebuffer: destroy_framebuffer,
    Image: destroy_image, ImageView: destroy_image_view, Pipeline: destroy_pipeline,
    PipelineLayout: destroy_pipeline_layout, QueryPool: destroy_query_pool, RenderPass: destroy_render_pass,
    Sampler: destroy_sampler, Semaphore: destroy_semaphore, ShaderModule: destroy_shader_module,
}

/// A handle that is destroyed when dropped.
pub(crate) struct Owned<T: Destroy> {
    device: Arc<Device>,
    handle: T,
}

impl<T: Destroy> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.handle
    }
}

impl<T: Destroy> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: the rule of this module: an owner is dropped only once the GPU has finished with it.
        unsafe { self.handle.destroy(&self.device) }
    }
}
