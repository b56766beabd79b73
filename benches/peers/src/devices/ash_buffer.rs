//! Memory and buffers for the renderers that use Vulkan directly.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::Result;
use quadink::Host;
use quadink::ash::{self, vk};
use quadink::gpu_allocator::vulkan::{
    Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc,
};
use quadink::gpu_allocator::{AllocationSizes, MemoryLocation};

#[derive(Clone)]
pub struct Heap(Rc<RefCell<Allocator>>);

pub struct Memory {
    heap: Heap,
    pub allocation: Allocation,
}

impl Heap {
    pub fn new(host: &Host) -> Result<Self> {
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: host.instance.clone(),
            device: host.device.clone(),
            physical_device: host.physical_device,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::default(),
        })?;
        Ok(Self(Rc::new(RefCell::new(allocator))))
    }

    pub fn take(&self, requirements: vk::MemoryRequirements, location: MemoryLocation, linear: bool) -> Result<Memory> {
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let description = AllocationCreateDesc { name: "peers", requirements, location, linear, allocation_scheme };
        Ok(Memory { heap: self.clone(), allocation: self.0.borrow_mut().allocate(&description)? })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // It fails only for another allocator's memory.
        let _ = self.heap.0.borrow_mut().free(std::mem::take(&mut self.allocation));
    }
}

pub struct Buffer {
    pub handle: vk::Buffer,
    device: ash::Device,
    memory: Memory,
    size: usize,
}

impl Buffer {
    pub(super) fn new(
        device: &ash::Device,
        heap: &Heap,
        size: usize,
        usage: vk::BufferUsageFlags,
        location: MemoryLocation,
    ) -> Result<Self> {
        // SAFETY: the buffer is new and not empty, and the memory is made to its requirements.
        unsafe {
            let handle =
                device.create_buffer(&vk::BufferCreateInfo::default().size(size.max(1) as u64).usage(usage), None)?;
            let memory = heap.take(device.get_buffer_memory_requirements(handle), location, true)?;
            device.bind_buffer_memory(handle, memory.allocation.memory(), memory.allocation.offset())?;
            Ok(Self { handle, device: device.clone(), memory, size })
        }
    }

    pub(super) fn bytes(&mut self) -> &mut [u8] {
        &mut self.memory.allocation.mapped_slice_mut().expect("the buffer is one that the CPU sees")[..self.size]
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: every frame is waited for, so none is using it.
        unsafe { self.device.destroy_buffer(self.handle, None) }
    }
}
