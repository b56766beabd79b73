//! The one GPU buffer that holds every glyph's forms and every label's runs, and the uploads into it.

use std::sync::Arc;

use ash::vk::{self, BufferUsageFlags as Usage};
use gpu_allocator::MemoryLocation;

use super::cache::Uploads;
use crate::Result;
use crate::vulkan::{Access, Buffer, Device, Graveyard, barrier};

const DRAWING: Access = Access::INDEX_READ.and(Access::VERTEX_READ).and(Access::FRAGMENT_READ);
const COPYING: Access = Access::COPY_READ.and(Access::COPY_WRITE);

pub(super) struct Heap {
    device: Arc<Device>,
    buffer: Option<Buffer>,
    /// The frame in which the buffer took over its predecessor's contents.
    pub filled: u64,
    retired: Graveyard<Buffer>,
}

impl Heap {
    pub fn new(device: &Arc<Device>) -> Self {
        Self { device: device.clone(), buffer: None, filled: 0, retired: Graveyard::new() }
    }

    /// Null until the first view is prepared.
    pub fn handle(&self) -> vk::Buffer {
        self.buffer.as_ref().map_or(vk::Buffer::null(), Buffer::handle)
    }

    pub fn size(&self) -> usize {
        self.buffer.as_ref().map_or(0, Buffer::size)
    }

    pub fn collect(&mut self, finished: u64) {
        self.retired.collect(finished);
    }

    /// Records the uploads, growing to `capacity` bytes first if they need more room. A failure records nothing.
    ///
    /// # Safety
    /// `commands` is recording `frame`, outside a render pass. No unfinished frame reads the ranges to be written.
    pub unsafe fn upload(
        &mut self,
        commands: vk::CommandBuffer,
        frame: u64,
        capacity: usize,
        uploads: &Uploads,
    ) -> Result<()> {
        let (device, size) = (&self.device, uploads.bytes());
        let staging = (size > 0)
            .then(|| Buffer::new(device, "glyph staging", size, Usage::TRANSFER_SRC, MemoryLocation::CpuToGpu));
        let staging = staging.transpose()?;
        let mut outgrown = None;
        if self.buffer.as_ref().is_none_or(|buffer| buffer.size() < uploads.end()) {
            let usage = Usage::STORAGE_BUFFER | Usage::INDEX_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
            outgrown =
                self.buffer.replace(Buffer::new(device, "glyph heap", capacity, usage, MemoryLocation::GpuOnly)?);
            self.filled = frame;
        }
        let Some(mut staging) = staging else { return Ok(()) };
        let (mut regions, mut staged) = (Vec::<vk::BufferCopy>::new(), 0);
        for (blocks, words) in &uploads.parts {
            let [dst_offset, size] = [blocks.start as usize, blocks.len()].map(|n| (n * Uploads::BLOCK_BYTES) as u64);
            staging.write(staged as usize, words);
            match regions.last_mut().filter(|last| last.dst_offset + last.size == dst_offset) {
                Some(last) => last.size += size,
                None => regions.push(vk::BufferCopy { src_offset: staged, dst_offset, size }),
            }
            staged += size;
        }

        // SAFETY: the caller's contract; each buffer is kept until `frame` has finished.
        unsafe {
            let _region = device.region(commands, format_args!("upload glyphs: {size} bytes"));
            barrier(device, commands, DRAWING.and(COPYING), COPYING);
            if let Some(old) = outgrown {
                let whole = vk::BufferCopy::default().size(old.size() as u64);
                device.cmd_copy_buffer(commands, old.handle(), self.handle(), &[whole]);
                barrier(device, commands, Access::COPY_WRITE, Access::COPY_WRITE);
                self.retired.bury(frame, old);
            }
            device.cmd_copy_buffer(commands, staging.handle(), self.handle(), &regions);
            barrier(device, commands, Access::COPY_WRITE, DRAWING);
        }
        self.retired.bury(frame, staging);
        Ok(())
    }
}
