//! Names and regions, for RenderDoc and its kin. Without debug utilities, each is one test of a pointer.

use std::ffi::CStr;
use std::fmt::Display;
use std::io::Write;

use ash::{ext, vk};

use super::Device;

pub(super) type DebugUtils = ext::debug_utils::Device;

/// `None` unless the instance has the extension enabled, which is when a device hands out its functions.
///
/// # Safety
/// `device` was made from `instance`.
pub(super) unsafe fn load(instance: &ash::Instance, device: &ash::Device) -> Option<DebugUtils> {
    let functions = [c"vkSetDebugUtilsObjectNameEXT", c"vkCmdBeginDebugUtilsLabelEXT", c"vkCmdEndDebugUtilsLabelEXT"];
    // SAFETY: the caller's contract.
    let exists = |name: &&CStr| unsafe { instance.get_device_proc_addr(device.handle(), name.as_ptr()) }.is_some();
    functions.iter().all(exists).then(|| DebugUtils::new(instance, device))
}

/// A name with its prefix and its terminator. It is on the stack, so that recording a frame allocates nothing.
struct Name([u8; 128]);

impl Name {
    fn new(name: impl Display) -> Self {
        let mut bytes = [0; 128];
        // A longer name is cut short.
        let _ = write!(&mut bytes[..127], "quadink: {name}");
        Self(bytes)
    }

    fn as_c_str(&self) -> &CStr {
        CStr::from_bytes_until_nul(&self.0).unwrap_or_default()
    }
}

impl Device {
    /// # Safety
    /// `handle` is an object of this device, which no other thread is using.
    pub unsafe fn name(&self, handle: impl vk::Handle, name: impl Display) {
        if let Some(debug) = &self.debug {
            // SAFETY: the caller's contract. A name is only a help, so a failure to set it is no error.
            let _ = unsafe {
                debug.set_debug_utils_object_name(
                    &vk::DebugUtilsObjectNameInfoEXT::default()
                        .object_handle(handle)
                        .object_name(Name::new(name).as_c_str()),
                )
            };
        }
    }

    /// Begins a region, which ends when the result is dropped.
    ///
    /// # Safety
    /// `commands` is recording until then.
    #[must_use]
    pub unsafe fn region(&self, commands: vk::CommandBuffer, name: impl Display) -> Region<'_> {
        if let Some(debug) = &self.debug {
            // SAFETY: the caller's contract.
            unsafe {
                debug.cmd_begin_debug_utils_label(
                    commands,
                    &vk::DebugUtilsLabelEXT::default().label_name(Name::new(name).as_c_str()),
                )
            };
        }
        Region(self.debug.as_ref(), commands)
    }
}

pub(crate) struct Region<'a>(Option<&'a DebugUtils>, vk::CommandBuffer);

impl Drop for Region<'_> {
    fn drop(&mut self) {
        // SAFETY: the contract of `region`.
        self.0.inspect(|debug| unsafe { debug.cmd_end_debug_utils_label(self.1) });
    }
}
