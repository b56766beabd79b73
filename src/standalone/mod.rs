//! A Vulkan instance, device, offscreen image and swapchain, for callers who have none. All but [`Model`] is safe.
//!
//! It is a host like any other, and reaches the renderer only through the public API.

mod frames;
mod gpu;
mod instance;
mod offscreen;
mod pass;
#[cfg(feature = "window")]
mod presenter;
#[cfg(feature = "window")]
mod swapchain;

pub use frames::{Layer, Report};
pub use gpu::{DeviceInfo, Gpu, Options};
pub use instance::ValidationLog;
pub use offscreen::Offscreen;
pub use pass::{Backdrop, Model};
#[cfg(feature = "window")]
pub use presenter::Presenter;
