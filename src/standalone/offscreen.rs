use ash::vk;
use gpu_allocator::MemoryLocation;

use super::frames::{Attachment, Frames};
use super::{Backdrop, Gpu, Layer, Report};
use crate::vulkan::{Access, Buffer, Image, barrier};
use crate::{Color, Error, Result};

/// Colours blend as encoded, as they do in a browser.
const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;

/// An RGBA image to draw on and read back.
pub struct Offscreen {
    attachment: Attachment,
    image: Image,
    frames: Frames,
}

impl Offscreen {
    /// An image of this width and height.
    pub fn new(gpu: &Gpu, [width, height]: [u32; 2]) -> Result<Self> {
        let max = gpu.max_side();
        if width.min(height) == 0 || width.max(height) > max {
            return Err(Error::Invalid(format!(
                "a {width}x{height} canvas is impossible: sides run from 1 to {max} pixels"
            )));
        }
        let frames = Frames::new(gpu, FORMAT, vk::ImageLayout::TRANSFER_SRC_OPTIMAL)?;
        let extent = vk::Extent2D { width, height };
        let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC;
        // SAFETY: every device supports this format and usage, and the size was checked.
        let image =
            unsafe { Image::new(&gpu.0.device, "canvas", FORMAT, &[extent], vk::SampleCountFlags::TYPE_1, usage)? };
        Ok(Self { attachment: Attachment::new(image.handle(), extent), image, frames })
    }

    /// Clears the image, draws the layers on it from first to last, and waits until that is done.
    pub fn draw(&mut self, backdrop: impl Into<Backdrop>, layers: &[Layer]) -> Result<Report> {
        // SAFETY: the attachment is kept until the queue is idle.
        let report = unsafe { self.frames.draw(&mut self.attachment, None, &backdrop.into(), layers)? };
        self.frames.wait_for(self.frames.submitted)?;
        Ok(Report { gpu_parts: self.frames.gpu_parts(), ..report })
    }

    /// The pixels last drawn, from the top row down, as red, green, blue and straight alpha.
    pub fn read(&mut self) -> Result<Vec<[u8; 4]>> {
        if self.frames.submitted == 0 {
            self.draw(Color::TRANSPARENT, &[])?;
        }
        let (device, extent) = (self.frames.gpu.0.device.clone(), self.attachment.extent);
        let size = 4 * extent.width as usize * extent.height as usize;
        let mut buffer =
            Buffer::new(&device, "read-back", size, vk::BufferUsageFlags::TRANSFER_DST, MemoryLocation::GpuToCpu)?;
        let color = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
        let whole = vk::BufferImageCopy::default().image_subresource(color).image_extent(extent.into());
        let (image, layout) = (self.image.handle(), vk::ImageLayout::TRANSFER_SRC_OPTIMAL);
        // SAFETY: the pass left the image ready to copy from, and the frame is waited for below.
        unsafe {
            self.frames.submit(None, |_, commands| {
                let _region = device.region(commands, "read back");
                device.cmd_copy_image_to_buffer(commands, image, layout, buffer.handle(), &[whole]);
                barrier(&device, commands, Access::COPY_WRITE, Access::HOST_READ);
                Ok(())
            })?;
        }
        self.frames.wait_for(self.frames.submitted).inspect_err(|_| self.frames.gpu.wait_idle())?;
        Ok(buffer.bytes().as_chunks().0.iter().copied().map(unpremultiply).collect())
    }
}

impl Drop for Offscreen {
    fn drop(&mut self) {
        self.frames.gpu.wait_idle();
    }
}

fn unpremultiply(pixel @ [r, g, b, alpha]: [u8; 4]) -> [u8; 4] {
    if alpha == 0 || alpha == u8::MAX {
        return pixel;
    }
    let [r, g, b] = [r, g, b].map(|c| ((u32::from(c) * 255 + u32::from(alpha / 2)) / u32::from(alpha)).min(255) as u8);
    [r, g, b, alpha]
}
