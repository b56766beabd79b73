use std::sync::Arc;

use ash::vk;
use raw_window_handle::{HandleError, HasDisplayHandle, HasWindowHandle};

use super::frames::Frames;
use super::instance::Instance;
use super::swapchain::{Surface, Swapchain};
use super::{Backdrop, Gpu, Layer, Options, Report};
use crate::{Error, Result};

/// Draws in a window, such as winit's, with two frames in flight.
pub struct Presenter<W> {
    // Fields drop in order.
    swapchain: Option<Swapchain>,
    frames: Frames,
    surface: Surface,
    window: Arc<W>,
    /// The size of window that the swapchain was made for; `None` once it is out of date.
    fitted: Option<[u32; 2]>,
    has_vsync: bool,
}

impl<W: HasDisplayHandle + HasWindowHandle> Presenter<W> {
    /// Opens the best device that can present to `window`.
    pub fn new(window: Arc<W>, options: &Options) -> Result<Self> {
        let unusable = |error: HandleError| Error::NoDevice(format!("the window cannot be drawn in: {error}"));
        let display = window.display_handle().map_err(unusable)?.as_raw();
        let extensions = ash_window::enumerate_required_extensions(display)?;
        let instance = Arc::new(Instance::new(extensions, options)?);
        // SAFETY: the window is kept, and dropped after the surface.
        let surface = unsafe { Surface::new(&instance, display, window.window_handle().map_err(unusable)?.as_raw())? };
        let gpu = Gpu::open(instance, options, Some(&|device, family| surface.supports(device, family)))?;
        let frames = Frames::new(&gpu, surface.choose_format(gpu.0.physical)?, vk::ImageLayout::PRESENT_SRC_KHR)?;
        Ok(Self { swapchain: None, frames, surface, window, fitted: None, has_vsync: true })
    }

    /// The window.
    pub fn window(&self) -> &W {
        &self.window
    }

    /// The device that was chosen.
    pub fn gpu(&self) -> &Gpu {
        &self.frames.gpu
    }

    /// Whether frames wait for the display, as they do by default. Some displays offer nothing else.
    pub fn set_vsync(&mut self, has_vsync: bool) {
        (self.has_vsync, self.fitted) = (has_vsync, None);
    }

    /// Call before each frame with the window's size in pixels. Returns the size to draw at, which can differ while the
    /// window is being resized, or `None` if there is nothing to draw on.
    pub fn fit(&mut self, size: [u32; 2]) -> Result<Option<[u32; 2]>> {
        if size.contains(&0) {
            return Ok(None);
        }
        if self.fitted != Some(size) {
            // Core Vulkan has no other way to learn that the old images' presents are over.
            self.frames.gpu.wait_idle();
            self.fitted = None;
            let old = self.swapchain.take();
            let handle = old.as_ref().map_or(vk::SwapchainKHR::null(), |old| old.handle);
            // SAFETY: `old` is the current swapchain, and the format came from the surface.
            self.swapchain = unsafe { Swapchain::new(&self.surface, &self.frames, size, self.has_vsync, handle)? };
            self.fitted = self.swapchain.as_ref().map(|_| size);
        }
        Ok(self.swapchain.as_ref().map(|swapchain| [swapchain.extent.width, swapchain.extent.height]))
    }

    /// Clears the window, draws the layers in it from first to last, and presents without waiting for the GPU.
    /// `None` means that the window has changed and nothing was shown: [`fit`](Self::fit) and draw again.
    pub fn draw(&mut self, backdrop: impl Into<Backdrop>, layers: &[Layer]) -> Result<Option<Report>> {
        // Whatever ends this call early leaves the swapchain to be made again, with its semaphores.
        let (Some(swapchain), Some(fitted)) = (&mut self.swapchain, self.fitted.take()) else { return Ok(None) };
        let acquired = *swapchain.acquired[self.frames.wait_for_slot()?];
        // SAFETY: the frame that last waited on the semaphore has finished.
        let next =
            unsafe { swapchain.functions.acquire_next_image(swapchain.handle, u64::MAX, acquired, vk::Fence::null()) };
        let Some((index, acquired_suboptimal)) = unless_out_of_date(next)? else { return Ok(None) };

        let image = &mut swapchain.images[index as usize];
        let semaphores = Some([acquired, *image.drawn]);
        // SAFETY: the swapchain is kept until the queue is idle, and the image was just acquired.
        let report = unsafe { self.frames.draw(&mut image.attachment, semaphores, &backdrop.into(), layers) }
            .inspect_err(|_| {
                // SAFETY: as above. An empty frame takes up the acquire's signal, so that the semaphore can be destroyed.
                let _ = unsafe { self.frames.submit(semaphores, |_, _| Ok(())) };
            })?;
        let (waits, swapchains, indices) = ([*image.drawn], [swapchain.handle], [index]);
        let info =
            vk::PresentInfoKHR::default().wait_semaphores(&waits).swapchains(&swapchains).image_indices(&indices);
        // SAFETY: the queue is locked, and the frame just submitted signals the semaphore.
        let presented = unsafe { swapchain.functions.queue_present(*self.frames.gpu.queue(), &info) };
        let Some(suboptimal) = unless_out_of_date(presented)? else { return Ok(None) };
        self.fitted = Some(fitted).filter(|_| !(acquired_suboptimal || suboptimal));
        Ok(Some(report))
    }
}

impl<W> Drop for Presenter<W> {
    fn drop(&mut self) {
        self.frames.gpu.wait_idle();
    }
}

fn unless_out_of_date<T>(result: ash::prelude::VkResult<T>) -> Result<Option<T>> {
    match result {
        Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => Ok(None),
        result => Ok(Some(result?)),
    }
}
