//! Thin owners of Vulkan objects. Nothing here knows about text.
//!
//! An owner destroys its object when dropped, so whoever drops one must know that the GPU has finished with it.

mod barrier;
mod debug;
mod descriptors;
mod device;
mod format;
mod graveyard;
mod memory;
mod pipeline;
mod sampled;

pub(crate) use barrier::{Access, barrier};
pub(crate) use descriptors::{StorageLayout, StorageSet};
pub(crate) use device::{Device, Owned};
pub(crate) use format::blends_linear_light;
pub(crate) use graveyard::Graveyard;
pub(crate) use memory::{Buffer, Image};
pub(crate) use pipeline::{PassState, Shader, graphics_pipeline};
pub(crate) use sampled::Sampled;
