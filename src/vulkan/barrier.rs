use ash::vk::{self, AccessFlags, PipelineStageFlags};

/// One side of a barrier.
#[derive(Clone, Copy)]
pub(crate) struct Access(pub PipelineStageFlags, pub AccessFlags);

impl Access {
    pub const COPY_WRITE: Self = Self(PipelineStageFlags::TRANSFER, AccessFlags::TRANSFER_WRITE);
    pub const COPY_READ: Self = Self(PipelineStageFlags::TRANSFER, AccessFlags::TRANSFER_READ);
    pub const HOST_READ: Self = Self(PipelineStageFlags::HOST, AccessFlags::HOST_READ);
    pub const INDEX_READ: Self = Self(PipelineStageFlags::VERTEX_INPUT, AccessFlags::INDEX_READ);
    pub const VERTEX_READ: Self = Self(PipelineStageFlags::VERTEX_SHADER, AccessFlags::SHADER_READ);
    pub const FRAGMENT_READ: Self = Self(PipelineStageFlags::FRAGMENT_SHADER, AccessFlags::SHADER_READ);

    pub const fn and(self, other: Self) -> Self {
        Self(
            PipelineStageFlags::from_raw(self.0.as_raw() | other.0.as_raw()),
            AccessFlags::from_raw(self.1.as_raw() | other.1.as_raw()),
        )
    }
}

/// Orders all memory accessed by `before` ahead of `after`.
///
/// # Safety
/// `commands` is recording, outside a render pass.
pub(crate) unsafe fn barrier(device: &ash::Device, commands: vk::CommandBuffer, before: Access, after: Access) {
    let memory = vk::MemoryBarrier::default().src_access_mask(before.1).dst_access_mask(after.1);
    // SAFETY: the caller's contract.
    unsafe {
        device.cmd_pipeline_barrier(commands, before.0, after.0, vk::DependencyFlags::empty(), &[memory], &[], &[])
    }
}
