//! The GPU's time for each part of a frame, read once that frame has finished.

use std::sync::Arc;
use std::time::Duration;

use ash::vk;

use super::{Frame, Renderer};
use crate::vulkan::{Device, Owned};
use crate::{Error, Result};

/// The timestamps of one frame.
struct Sheet {
    pool: Owned<vk::QueryPool>,
    frame: u64,
    names: Vec<&'static str>,
}

/// Times parts of each frame by the device's clock, and never waits for it. Drop it once its frames have finished.
pub struct GpuTimer {
    device: Arc<Device>,
    valid_bits: u32,
    /// The last is that of the frame being recorded.
    pending: Vec<Sheet>,
    spare: Vec<Sheet>,
    latest: Vec<(&'static str, Duration)>,
}

impl Renderer {
    /// A timer for a queue family with this `timestamp_valid_bits`, which must not be zero.
    pub fn timer(&self, valid_bits: u32) -> Result<GpuTimer> {
        if !(1..=64).contains(&valid_bits) {
            return Err(Error::Invalid(format!("a queue with {valid_bits} bits of timestamp has no clock")));
        }
        Ok(GpuTimer {
            device: self.device.clone(),
            valid_bits,
            pending: Vec::new(),
            spare: Vec::new(),
            latest: Vec::new(),
        })
    }
}

impl GpuTimer {
    /// The most parts in a frame. Any more are not timed.
    pub const MAX_PARTS: usize = 15;

    /// Starts on a frame, and [collects](Self::collect).
    ///
    /// # Safety
    /// `commands` is recording outside a render pass on that queue family, and will be submitted or
    /// [abandoned](Self::abandon). `frame` tells the truth about the queue.
    pub unsafe fn begin(&mut self, commands: vk::CommandBuffer, frame: Frame) -> Result<()> {
        const QUERIES: u32 = GpuTimer::MAX_PARTS as u32 + 1;
        self.abandon(frame.recording);
        // SAFETY: the caller's contract, and a spare pool is in no unfinished frame.
        unsafe {
            self.collect(frame.finished)?;
            let pool = match self.spare.pop() {
                Some(sheet) => sheet.pool,
                None => {
                    let info =
                        vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(QUERIES);
                    self.device.own("timestamps", self.device.create_query_pool(&info, None)?)
                }
            };
            self.device.cmd_reset_query_pool(commands, *pool, 0, QUERIES);
            self.device.cmd_write_timestamp(commands, vk::PipelineStageFlags::TOP_OF_PIPE, *pool, 0);
            self.pending.push(Sheet { pool, frame: frame.recording, names: Vec::new() });
        }
        Ok(())
    }

    /// Says that a frame which was begun will never be submitted. Beginning it again does the same.
    pub fn abandon(&mut self, frame: u64) {
        self.spare.extend(self.pending.pop_if(|last| last.frame >= frame));
    }

    /// Ends a part, which began where the one before it ended.
    ///
    /// # Safety
    /// `commands` is recording the frame that was last begun.
    pub unsafe fn end_part(&mut self, commands: vk::CommandBuffer, name: &'static str) {
        if let Some(sheet) = self.pending.last_mut().filter(|sheet| sheet.names.len() < Self::MAX_PARTS) {
            sheet.names.push(name);
            let query = sheet.names.len() as u32;
            // SAFETY: the caller's contract, and the query was reset with the frame.
            unsafe {
                self.device.cmd_write_timestamp(commands, vk::PipelineStageFlags::BOTTOM_OF_PIPE, *sheet.pool, query)
            };
        }
    }

    /// Reads the times of the frames up to `finished`.
    ///
    /// # Safety
    /// The GPU has finished those frames, and each that was begun was submitted or abandoned.
    pub unsafe fn collect(&mut self, finished: u64) -> Result<()> {
        while self.pending.first().is_some_and(|sheet| sheet.frame <= finished) {
            self.spare.push(self.pending.remove(0));
            let Some(Sheet { pool, names, .. }) = self.spare.last() else { break };
            let ticks = &mut [0_u64; Self::MAX_PARTS + 1][..=names.len()];
            // SAFETY: the caller's contract.
            unsafe { self.device.get_query_pool_results(**pool, 0, ticks, vk::QueryResultFlags::TYPE_64)? };
            let elapsed = |pair: &[u64]| pair[1].wrapping_sub(pair[0]) & (u64::MAX >> (64 - self.valid_bits));
            let period = f64::from(self.device.limits.timestamp_period);
            let times = ticks.windows(2).map(|pair| Duration::from_nanos((elapsed(pair) as f64 * period) as u64));
            self.latest = names.iter().copied().zip(times).collect();
        }
        Ok(())
    }

    /// The parts of the latest frame that is known to have finished.
    pub fn latest(&self) -> &[(&'static str, Duration)] {
        &self.latest
    }
}
