//! Buffers and images, with their memory.

use std::sync::Arc;

use ash::vk;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};
use gpu_allocator::{AllocationError, MemoryLocation};

use super::{Device, Owned};

struct Memory {
    device: Arc<Device>,
    allocation: Allocation,
}

impl Memory {
    fn new(
        device: &Arc<Device>,
        name: &str,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Self, AllocationError> {
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let description = AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
        let mut allocator = device.allocator();
        let allocation = allocator.allocate(&description)?;
        if device.owns_allocator && allocation.offset() == 0 {
            // SAFETY: the block is this device's, and the allocator is locked.
            unsafe { device.name(allocation.memory(), format_args!("{location:?} memory")) };
        }
        Ok(Self { device: device.clone(), allocation })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // Freeing fails only for an allocation that is not the allocator's own.
        let _ = self.device.allocator().free(std::mem::take(&mut self.allocation));
    }
}

pub(crate) struct Buffer {
    handle: Owned<vk::Buffer>,
    memory: Memory,
    size: usize,
}

impl Buffer {
    pub fn new(
        device: &Arc<Device>,
        name: &str,
        size: usize,
        usage: vk::BufferUsageFlags,
        location: MemoryLocation,
    ) -> crate::Result<Self> {
        assert!(size > 0, "Vulkan has no empty buffers");
        let info = vk::BufferCreateInfo::default().size(size as u64).usage(usage);
        // SAFETY: the buffer is new, and the memory is made to its requirements.
        unsafe {
            let handle = device.own(name, device.create_buffer(&info, None)?);
            let memory = Memory::new(device, name, device.get_buffer_memory_requirements(*handle), location, true)?;
            device.bind_buffer_memory(*handle, memory.allocation.memory(), memory.allocation.offset())?;
            Ok(Self { handle, memory, size })
        }
    }

    pub fn handle(&self) -> vk::Buffer {
        *self.handle
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// The contents of a buffer that the CPU can see. gpu-allocator maps only coherent memory, so nothing needs flushing.
    pub fn bytes(&mut self) -> &mut [u8] {
        &mut self.memory.allocation.mapped_slice_mut().expect("the buffer was made for the CPU")[..self.size]
    }

    pub fn write<T: bytemuck::Pod>(&mut self, offset: usize, values: &[T]) {
        self.bytes()[offset..][..size_of_val(values)].copy_from_slice(bytemuck::cast_slice(values));
    }
}

/// A two-dimensional image of one layer.
pub(crate) struct Image {
    handle: Owned<vk::Image>,
    _memory: Memory,
}

impl Image {
    /// # Safety
    /// The device supports this format, size, sample count and usage.
    pub unsafe fn new(
        device: &Arc<Device>,
        name: &str,
        format: vk::Format,
        levels: &[vk::Extent2D],
        samples: vk::SampleCountFlags,
        usage: vk::ImageUsageFlags,
    ) -> crate::Result<Self> {
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(levels[0].into())
            .mip_levels(levels.len() as u32)
            .array_layers(1)
            .samples(samples)
            .usage(usage);
        // SAFETY: the image is new, and the memory is made to its requirements.
        unsafe {
            let handle = device.own(name, device.create_image(&info, None)?);
            let requirements = device.get_image_memory_requirements(*handle);
            let memory = Memory::new(device, name, requirements, MemoryLocation::GpuOnly, false)?;
            device.bind_image_memory(*handle, memory.allocation.memory(), memory.allocation.offset())?;
            Ok(Self { handle, _memory: memory })
        }
    }

    pub fn handle(&self) -> vk::Image {
        *self.handle
    }
}
