//! Exact, fast text on Vulkan, drawn from the font's own curves.
//!
//! A [`Scene`] holds [`Label`]s and needs no GPU. A [`Renderer`] holds the glyph caches on one device, a [`Target`] holds
//! the pipelines for one kind of pass, and a [`View`] is one scene through one [`Camera`] for one frame.
//!
//! In a host that has its own device:
//!
//! ```no_run
//! # use quadink::{ash, ash::vk, glam::DVec2, *};
//! # fn host(instance: &ash::Instance, physical_device: vk::PhysicalDevice, device: &ash::Device,
//! #     render_pass: vk::RenderPass, commands: vk::CommandBuffer, recording: u64, finished: u64) -> Result<()> {
//! let mut scene = Scene::default();
//! scene.add(Label::new("⌀12 H7").at([40.0, 25.0, 0.0]).size(5.0).anchor(Anchor::MiddleCenter))?;
//!
//! // SAFETY: the handles are valid, and outlive the renderer and the target.
//! let mut renderer = unsafe { Renderer::new(Host::new(instance, physical_device, device))? };
//! let target = unsafe { renderer.target(&TargetInfo::new(render_pass, vk::Format::B8G8R8A8_SRGB))? };
//!
//! // Each frame. SAFETY: `commands` is recording, and the frame numbers tell the truth about the queue.
//! let camera = Camera::flat(DVec2::new(40.0, 25.0), 10.0, [1920, 1080]);
//! let view = unsafe { renderer.prepare(commands, Frame { recording, finished }, &scene, &camera)? };
//! // ... begin the render pass, and draw the model ...
//! unsafe { renderer.draw(commands, &target, &view) };
//! # Ok(()) }
//! ```
//!
//! With no Vulkan of your own, use [`standalone`]:
//!
//! ```
//! use quadink::standalone::{Gpu, Offscreen, Options};
//! use quadink::{Anchor, Camera, Color, Label, Scene, glam::DVec2};
//!
//! let mut scene = Scene::default();
//! scene.add(Label::new("Hello").size(48.0).anchor(Anchor::MiddleCenter))?;
//!
//! let mut canvas = Offscreen::new(&Gpu::headless(&Options::default())?, [200, 80])?;
//! canvas.draw(Color::WHITE, &[(&scene, &Camera::flat(DVec2::ZERO, 1.0, [200, 80]))])?;
//! assert!(canvas.read()?.contains(&Color::BLACK.to_array()));
//! # Ok::<(), quadink::Error>(())
//! ```

mod bounds;
pub mod cad;
mod color;
mod error;
mod font;
mod frame_times;
mod glyph;
pub mod ink;
mod layout;
mod render;
mod scene;
pub mod standalone;
mod vulkan;

pub use {ash, glam, gpu_allocator, kurbo};

pub use bounds::Bounds;
pub use color::Color;
pub use error::{Error, Result};
pub use font::{Axis, FaceStyle, Features, Font, Fonts, InstalledFace, Language, Metrics, Shape};
pub use frame_times::FrameTimes;
pub use glyph::{Anatomy, Triangle, TriangleKind};
pub use layout::{Align, Carets, Columns, Enclosure, ParagraphFormat, Seat, Span, TabStop};
pub use render::{
    CpuTimes, Fallback, Frame, GpuTimer, Host, InkTarget, InkView, Output, Renderer, Stats, Target, TargetInfo, View,
};
pub use scene::{
    Anchor, Camera, Content, Corner, DebugView, Declutter, Depth, Group, Groups, Hit, InkPath, Label, LabelId, LaidOut,
    Measures, Rect, Scene, Selection, Stroke, Surface, Technique, Tile, Units, Width,
};

/// Methods that each set the field of the same name.
macro_rules! setters {
    ($($field:ident: $type:ty),* $(,)?) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](Self#structfield.", stringify!($field), ").")]
        #[must_use]
        pub fn $field(mut self, $field: $type) -> Self {
            self.$field = $field.into();
            self
        }
    )*};
}

use setters;
