//! Descriptor sets of `N` storage buffers, and then any images that fragment shaders sample.

use std::sync::Arc;

use ash::prelude::VkResult;
use ash::vk;

use super::{Device, Owned};

const STORAGE: vk::DescriptorType = vk::DescriptorType::STORAGE_BUFFER;
const SAMPLED: vk::DescriptorType = vk::DescriptorType::COMBINED_IMAGE_SAMPLER;

/// A pipeline layout of one such set.
pub(crate) struct StorageLayout<const N: usize> {
    pub pipeline: Owned<vk::PipelineLayout>,
    set: Owned<vk::DescriptorSetLayout>,
    images: u32,
    name: &'static str,
}

impl<const N: usize> StorageLayout<N> {
    /// `stages` has, for each binding, the shaders that read it. The vertex shader has `constants` bytes of push constants.
    pub fn new(
        device: &Arc<Device>,
        name: &'static str,
        stages: [vk::ShaderStageFlags; N],
        images: u32,
        constants: usize,
    ) -> VkResult<Self> {
        let buffers = stages.into_iter().map(|stages| (STORAGE, stages));
        let all = buffers.chain((0..images).map(|_| (SAMPLED, vk::ShaderStageFlags::FRAGMENT)));
        let one = vk::DescriptorSetLayoutBinding::default().descriptor_count(1);
        let bindings: Vec<_> = (0..)
            .zip(all)
            .map(|(i, (kind, stages))| one.binding(i).descriptor_type(kind).stage_flags(stages))
            .collect();
        let set_info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: the descriptions are complete, and refer only to what is made here.
        unsafe {
            let set =
                device.own(format_args!("{name} set layout"), device.create_descriptor_set_layout(&set_info, None)?);
            let range =
                [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::VERTEX).size(constants as u32)];
            let info = vk::PipelineLayoutCreateInfo::default()
                .push_constant_ranges(&range)
                .set_layouts(std::slice::from_ref(&*set));
            Ok(Self {
                pipeline: device.own(format_args!("{name} layout"), device.create_pipeline_layout(&info, None)?),
                set,
                images,
                name,
            })
        }
    }
}

pub(crate) struct StorageSet<const N: usize> {
    pub handle: vk::DescriptorSet,
    _pool: Owned<vk::DescriptorPool>,
}

impl<const N: usize> StorageSet<N> {
    pub fn new(device: &Arc<Device>, layout: &StorageLayout<N>) -> VkResult<Self> {
        let sizes = [
            vk::DescriptorPoolSize { ty: STORAGE, descriptor_count: N as u32 },
            vk::DescriptorPoolSize { ty: SAMPLED, descriptor_count: layout.images.max(1) },
        ];
        let pool_info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        // SAFETY: the pool is new, and has room for the one set.
        unsafe {
            let pool =
                device.own(format_args!("{} pool", layout.name), device.create_descriptor_pool(&pool_info, None)?);
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(*pool);
            let handle = device.allocate_descriptor_sets(&info.set_layouts(&[*layout.set]))?[0];
            device.name(handle, format_args!("{} set", layout.name));
            Ok(Self { handle, _pool: pool })
        }
    }

    /// # Safety
    /// No unfinished command buffer uses the set, and the ranges are valid for storage buffers.
    pub unsafe fn write(&mut self, device: &ash::Device, buffers: &[vk::DescriptorBufferInfo; N]) {
        let writes: [_; N] = std::array::from_fn(|i| {
            let write = vk::WriteDescriptorSet::default().dst_set(self.handle).dst_binding(i as u32);
            write.descriptor_type(STORAGE).buffer_info(&buffers[i..=i])
        });
        // SAFETY: the caller's contract.
        unsafe { device.update_descriptor_sets(&writes, &[]) }
    }

    /// # Safety
    /// No unfinished command buffer uses the set, and there is a view for each image of its layout.
    pub unsafe fn write_images(&mut self, device: &ash::Device, sampler: vk::Sampler, views: &[vk::ImageView]) {
        let image_layout = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;
        for (binding, &image_view) in (N as u32..).zip(views) {
            let image = [vk::DescriptorImageInfo { sampler, image_view, image_layout }];
            let write = vk::WriteDescriptorSet::default().dst_set(self.handle).dst_binding(binding);
            // SAFETY: the caller's contract.
            unsafe { device.update_descriptor_sets(&[write.descriptor_type(SAMPLED).image_info(&image)], &[]) }
        }
    }
}
