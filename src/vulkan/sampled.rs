//! RGBA images with all of their levels, for fragment shaders to sample.

use std::sync::Arc;

use ash::vk::{self, ImageLayout as Layout};
use gpu_allocator::MemoryLocation;

use super::{Access, Buffer, Device, Image, Owned};

const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;
const WHOLE: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: vk::REMAINING_MIP_LEVELS,
    base_array_layer: 0,
    layer_count: 1,
};

pub(crate) struct Sampled {
    view: Owned<vk::ImageView>,
    image: Image,
    levels: Vec<vk::Extent2D>,
}

impl Sampled {
    /// The image, and the buffer to [`upload`](Self::upload) it from. `texels` has each level in turn.
    pub fn stage(device: &Arc<Device>, [width, height]: [u32; 2], texels: &[[u8; 4]]) -> crate::Result<(Self, Buffer)> {
        let level = |level: u32| vk::Extent2D { width: (width >> level).max(1), height: (height >> level).max(1) };
        let levels: Vec<vk::Extent2D> = (0..=width.max(height).ilog2()).map(level).collect();
        let count: usize = levels.iter().map(|level| (level.width * level.height) as usize).sum();
        assert!(count == texels.len() && width.max(height) <= device.limits.max_image_dimension2_d);
        let mut buffer = Buffer::new(
            device,
            "map staging",
            size_of_val(texels),
            vk::BufferUsageFlags::TRANSFER_SRC,
            MemoryLocation::CpuToGpu,
        )?;
        buffer.write(0, texels);
        let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
        let view = vk::ImageViewCreateInfo::default()
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(FORMAT)
            .subresource_range(WHOLE);
        // SAFETY: every device can sample and filter this format, and the size was checked.
        unsafe {
            let image = Image::new(device, "map", FORMAT, &levels, vk::SampleCountFlags::TYPE_1, usage)?;
            Ok((
                Self {
                    view: device.own("map", device.create_image_view(&view.image(image.handle()), None)?),
                    image,
                    levels,
                },
                buffer,
            ))
        }
    }

    pub fn view(&self) -> vk::ImageView {
        *self.view
    }

    /// # Safety
    /// `commands` is recording outside a render pass, and `staging` came with the image and outlives the commands.
    pub unsafe fn upload(&self, device: &ash::Device, commands: vk::CommandBuffer, staging: &Buffer) {
        let regions = (0..).zip(&self.levels).scan(0, |offset, (level, &extent)| {
            let layers =
                vk::ImageSubresourceLayers::default().aspect_mask(WHOLE.aspect_mask).mip_level(level).layer_count(1);
            let region = vk::BufferImageCopy::default()
                .buffer_offset(*offset)
                .image_subresource(layers)
                .image_extent(extent.into());
            *offset += 4 * u64::from(extent.width * extent.height);
            Some(region)
        });
        let change = |before: Access, after: Access, old: Layout, new: Layout| {
            let barrier = vk::ImageMemoryBarrier::default().image(self.image.handle()).subresource_range(WHOLE);
            let barrier = barrier
                .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED);
            let barrier = barrier.src_access_mask(before.1).dst_access_mask(after.1).old_layout(old).new_layout(new);
            // SAFETY: the caller's contract.
            unsafe {
                device.cmd_pipeline_barrier(
                    commands,
                    before.0,
                    after.0,
                    vk::DependencyFlags::empty(),
                    &[],
                    &[],
                    &[barrier],
                )
            }
        };
        let (nothing, writable) =
            (Access(vk::PipelineStageFlags::TOP_OF_PIPE, vk::AccessFlags::empty()), Layout::TRANSFER_DST_OPTIMAL);
        change(nothing, Access::COPY_WRITE, Layout::UNDEFINED, writable);
        // SAFETY: the caller's contract, and the regions add up to the buffer.
        unsafe {
            device.cmd_copy_buffer_to_image(
                commands,
                staging.handle(),
                self.image.handle(),
                writable,
                &regions.collect::<Vec<_>>(),
            )
        };
        change(Access::COPY_WRITE, Access::FRAGMENT_READ, writable, Layout::SHADER_READ_ONLY_OPTIMAL);
    }
}
