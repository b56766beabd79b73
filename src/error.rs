use ash::vk;

/// The result of any fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Everything that can go wrong. Each message is one line that names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A font could not be found, read or understood.
    #[error("font {name:?}: {reason}")]
    Font {
        /// The font's file or family.
        name: String,
        /// What is wrong with it.
        reason: String,
    },
    /// An argument is outside what the call accepts. Nothing was changed.
    #[error("{0}")]
    Invalid(String),
    /// The label was removed from the scene, or never was in it.
    #[error("no such label in this scene")]
    StaleLabel,
    /// There is no Vulkan driver, or none of its devices can do what was asked.
    #[error("{0}")]
    NoDevice(String),
    /// A Vulkan call failed. After `ERROR_DEVICE_LOST`, make a new device and renderer; scenes stay valid.
    #[error("Vulkan: {0}")]
    Vulkan(#[from] vk::Result),
    /// GPU memory could not be allocated.
    #[error("GPU memory: {0}")]
    Allocation(#[from] gpu_allocator::AllocationError),
}

/// Runs a dependency on a stranger's data. `None` if it panics.
pub(crate) fn contain<T>(work: impl FnOnce() -> T) -> Option<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).ok()
}
