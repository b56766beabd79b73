//! A window's surface and its swapchain.

use std::sync::Arc;

use ash::{khr, vk};
use raw_window_handle::{RawDisplayHandle, RawWindowHandle};

use super::frames::{Attachment, Frames};
use super::instance::Instance;
use crate::vulkan::{Device, Owned};
use crate::{Error, Result};

pub(super) struct Surface {
    handle: vk::SurfaceKHR,
    functions: khr::surface::Instance,
    _instance: Arc<Instance>,
}

impl Surface {
    /// # Safety
    /// The window and its display outlive the surface, and the instance has the extensions that they need.
    pub unsafe fn new(instance: &Arc<Instance>, display: RawDisplayHandle, window: RawWindowHandle) -> Result<Self> {
        // SAFETY: the caller's contract.
        let handle = unsafe { ash_window::create_surface(&instance.entry, &instance.raw, display, window, None)? };
        Ok(Self {
            handle,
            functions: khr::surface::Instance::new(&instance.entry, &instance.raw),
            _instance: instance.clone(),
        })
    }

    pub fn supports(&self, device: vk::PhysicalDevice, family: u32) -> bool {
        // SAFETY: the device is of the surface's instance.
        unsafe { self.functions.get_physical_device_surface_support(device, family, self.handle) }.unwrap_or(false)
    }

    /// A format that shows sRGB colours: UNORM if there is one, which blends as the PNG output does.
    pub fn choose_format(&self, device: vk::PhysicalDevice) -> Result<vk::Format> {
        use vk::Format as F;
        // SAFETY: the device supports the surface.
        let offered = unsafe { self.functions.get_physical_device_surface_formats(device, self.handle)? };
        let is_offered = |&format: &F| offered.contains(&vk::SurfaceFormatKHR { format, color_space: COLOR_SPACE });
        let preferred =
            [F::B8G8R8A8_UNORM, F::R8G8B8A8_UNORM, F::B8G8R8A8_SRGB, F::R8G8B8A8_SRGB, F::A2R10G10B10_UNORM_PACK32];
        preferred.into_iter().find(is_offered).ok_or_else(|| Error::NoDevice("the window offers no sRGB format".into()))
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: its swapchains are dropped first.
        unsafe { self.functions.destroy_surface(self.handle, None) }
    }
}

const COLOR_SPACE: vk::ColorSpaceKHR = vk::ColorSpaceKHR::SRGB_NONLINEAR;

pub(super) struct SwapchainImage {
    pub attachment: Attachment,
    /// One for each image, not each frame: only acquiring the image again shows that its last present has done waiting.
    pub drawn: Owned<vk::Semaphore>,
}

pub(super) struct Swapchain {
    pub handle: vk::SwapchainKHR,
    pub functions: khr::swapchain::Device,
    pub images: Vec<SwapchainImage>,
    pub extent: vk::Extent2D,
    /// One for each frame in flight.
    pub acquired: Vec<Owned<vk::Semaphore>>,
}

impl Swapchain {
    /// `None` while the window has no area. `size` counts only where the surface leaves it open, as on Wayland.
    ///
    /// # Safety
    /// `old` is null, or the surface's current swapchain. The surface outlives the result, and offers `frames`' format.
    pub unsafe fn new(
        surface: &Surface,
        frames: &Frames,
        size: [u32; 2],
        has_vsync: bool,
        old: vk::SwapchainKHR,
    ) -> Result<Option<Self>> {
        let opened = &frames.gpu.0;
        // SAFETY: the device supports the surface.
        let able =
            unsafe { surface.functions.get_physical_device_surface_capabilities(opened.physical, surface.handle)? };
        let (least, most) = (able.min_image_extent, able.max_image_extent);
        let extent = match able.current_extent.width {
            u32::MAX => vk::Extent2D {
                width: size[0].max(least.width).min(most.width),
                height: size[1].max(least.height).min(most.height),
            },
            _ => able.current_extent,
        };
        if extent.width == 0 || extent.height == 0 {
            return Ok(None);
        }
        let most_images = if able.max_image_count == 0 { u32::MAX } else { able.max_image_count };
        // Opaque is the lowest bit, and so is taken if it is offered.
        let alpha = vk::CompositeAlphaFlagsKHR::from_raw(1 << able.supported_composite_alpha.as_raw().trailing_zeros());
        // SAFETY: the device supports the surface.
        let modes =
            unsafe { surface.functions.get_physical_device_surface_present_modes(opened.physical, surface.handle)? };
        let unthrottled =
            [vk::PresentModeKHR::IMMEDIATE, vk::PresentModeKHR::MAILBOX].into_iter().find(|mode| modes.contains(mode));
        let upright = vk::SurfaceTransformFlagsKHR::IDENTITY;
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.handle)
            .min_image_count((able.min_image_count + 1).min(most_images))
            .image_format(frames.format)
            .image_color_space(COLOR_SPACE)
            .image_extent(extent)
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(if able.supported_transforms.contains(upright) { upright } else { able.current_transform })
            .composite_alpha(alpha)
            .present_mode(unthrottled.filter(|_| !has_vsync).unwrap_or(vk::PresentModeKHR::FIFO))
            .clipped(true)
            .old_swapchain(old);
        let functions = khr::swapchain::Device::new(&opened.instance.raw, &opened.device);
        // SAFETY: every choice above is one that the surface offers, and dropping frees the views before the images.
        unsafe {
            let handle = functions.create_swapchain(&info, None)?;
            opened.device.name(handle, "swapchain");
            let mut swapchain = Self { handle, functions, images: Vec::new(), extent, acquired: Vec::new() };
            for image in swapchain.functions.get_swapchain_images(handle)? {
                opened.device.name(image, "window");
                let attachment = Attachment::new(image, extent);
                swapchain.images.push(SwapchainImage { attachment, drawn: semaphore(&opened.device, "drawn")? });
            }
            swapchain.acquired =
                (0..Frames::IN_FLIGHT).map(|_| semaphore(&opened.device, "acquired")).collect::<Result<_>>()?;
            Ok(Some(swapchain))
        }
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        self.images.clear();
        // SAFETY: a swapchain is dropped only once the queue is idle.
        unsafe { self.functions.destroy_swapchain(self.handle, None) }
    }
}

fn semaphore(device: &Arc<Device>, name: &str) -> Result<Owned<vk::Semaphore>> {
    // SAFETY: the description is complete.
    Ok(unsafe { device.own(name, device.create_semaphore(&vk::SemaphoreCreateInfo::default(), None)?) })
}
