//! The host's own model: a shaded flange. Its vertex shader makes the geometry.
//!
//! quadink's `build.rs` compiles `shaders/part.*`; a copy of this example needs a way of its own.

use ash::prelude::VkResult;
use ash::vk;
use glam::DMat4;
use quadink::Host;

use crate::pipeline::Pipeline;

const VERTEX: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/part.vert.spv"));
const FRAGMENT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/part.frag.spv"));
/// Ten bands and six holes, each a strip of 128 segments.
const STRIPS: u32 = 16;
const STRIP_VERTICES: u32 = 2 * 129;

pub struct Part(Pipeline);

impl Part {
    /// # Safety
    /// The first subpass of `pass` has one colour attachment and depth, with so many samples. The part is dropped after its
    /// last frame has finished, and before the device.
    pub unsafe fn new(host: &Host, pass: vk::RenderPass, samples: vk::SampleCountFlags) -> VkResult<Self> {
        // SAFETY: the caller's contract.
        unsafe {
            Pipeline::new(host, "part", pass, samples, [VERTEX, FRAGMENT], vk::PrimitiveTopology::TRIANGLE_STRIP)
                .map(Self)
        }
    }

    /// # Safety
    /// `commands` is recording inside the part's pass, whose size is at least `extent`.
    pub unsafe fn draw(&self, commands: vk::CommandBuffer, extent: vk::Extent2D, clip_from_world: DMat4) {
        // SAFETY: the caller's contract.
        unsafe {
            self.0.bind(commands, extent, bytemuck::bytes_of(&clip_from_world.as_mat4()));
            self.0.device.cmd_draw(commands, STRIP_VERTICES, STRIPS, 0, 0);
        }
    }
}
