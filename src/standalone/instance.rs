//! The Vulkan instance, and the validation layer's messages.

use std::ffi::{CStr, c_char, c_void};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::{ext, khr, vk};

use super::Options;
use crate::{Error, Result};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
const RENDERDOC_LAYER: &CStr = c"VK_LAYER_RENDERDOC_Capture";

/// The warnings and errors of the validation layer. Keep a clone, and read it last: leaks show as the device goes.
#[derive(Clone, Debug, Default)]
pub struct ValidationLog(Arc<Mutex<Vec<String>>>);

impl ValidationLog {
    /// Every message so far.
    pub fn messages(&self) -> Vec<String> {
        lock(&self.0).clone()
    }
}

fn lock(messages: &Mutex<Vec<String>>) -> MutexGuard<'_, Vec<String>> {
    messages.lock().unwrap_or_else(PoisonError::into_inner)
}

/// # Safety
/// `data` is valid, and `log` points to the messages of a [`ValidationLog`].
unsafe extern "system" fn on_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    log: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the instance keeps the log alive.
    let (message, log) = unsafe { ((*data).message_as_c_str(), &*log.cast::<Mutex<Vec<String>>>()) };
    lock(log).push(message.unwrap_or_default().to_string_lossy().into_owned());
    vk::FALSE
}

pub(super) struct Instance {
    pub raw: ash::Instance,
    messenger: Option<(vk::DebugUtilsMessengerEXT, ValidationLog)>,
    pub entry: ash::Entry,
}

impl Instance {
    pub fn new(extensions: &[*const c_char], options: &Options) -> Result<Self> {
        let validation = options.validation.as_ref();
        let no_driver = |why: String| Error::NoDevice(format!("no Vulkan driver was found ({why})"));
        // SAFETY: loading the system's Vulkan loader runs only its initialisers.
        let entry = unsafe { ash::Entry::load() }.map_err(|error| no_driver(error.to_string()))?;
        // SAFETY: this takes no handles.
        let available = unsafe { entry.enumerate_instance_extension_properties(None)? };

        let (mut extensions, mut layers) = (extensions.to_vec(), Vec::new());
        let application = vk::ApplicationInfo::default().engine_name(c"quadink").api_version(vk::API_VERSION_1_1);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        // MoltenVK is listed only for those who ask. RenderDoc refuses an extension that it does not know, such as this.
        if !options.renderdoc && has_extension(&available, khr::portability_enumeration::NAME) {
            extensions.push(khr::portability_enumeration::NAME.as_ptr());
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }
        let mut features = vk::ValidationFeaturesEXT::default()
            .enabled_validation_features(&[vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION]);
        if validation.is_some() {
            layers.push(VALIDATION_LAYER.as_ptr());
            extensions.push(ext::validation_features::NAME.as_ptr());
            info = info.push_next(&mut features);
        }
        if validation.is_some() || has_extension(&available, ext::debug_utils::NAME) {
            extensions.push(ext::debug_utils::NAME.as_ptr());
        }
        if options.renderdoc {
            // SAFETY: this takes no handles.
            let installed = unsafe { entry.enumerate_instance_layer_properties()? };
            if !installed.iter().any(|layer| layer.layer_name_as_c_str() == Ok(RENDERDOC_LAYER)) {
                return Err(Error::NoDevice(
                    "RenderDoc is not installed: get it from renderdoc.org, or with `apt install renderdoc`".into(),
                ));
            }
            layers.insert(0, RENDERDOC_LAYER.as_ptr());
        }
        let info = info.enabled_extension_names(&extensions).enabled_layer_names(&layers);
        // SAFETY: the description is complete, and its names are static.
        let raw = unsafe { entry.create_instance(&info, None) }.map_err(|error| match error {
            vk::Result::ERROR_LAYER_NOT_PRESENT => {
                Error::NoDevice("the Vulkan validation layer is not installed".into())
            }
            vk::Result::ERROR_INCOMPATIBLE_DRIVER => no_driver("none is installed that offers Vulkan 1.1".into()),
            vk::Result::ERROR_EXTENSION_NOT_PRESENT => no_driver("none can present to this display".into()),
            error => error.into(),
        })?;
        let mut instance = Self { raw, messenger: None, entry };
        if let Some(log) = validation {
            instance.listen(log)?;
        }
        Ok(instance)
    }

    fn listen(&mut self, log: &ValidationLog) -> Result<()> {
        use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Type};
        // General messages are the loader's remarks on what is installed.
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Type::VALIDATION | Type::PERFORMANCE)
            .pfn_user_callback(Some(on_message))
            .user_data(Arc::as_ptr(&log.0).cast_mut().cast());
        // SAFETY: the extension is enabled, and the log is kept for as long as the messenger.
        let messenger = unsafe { self.debug_utils().create_debug_utils_messenger(&info, None)? };
        self.messenger = Some((messenger, log.clone()));
        Ok(())
    }

    fn debug_utils(&self) -> ext::debug_utils::Instance {
        ext::debug_utils::Instance::new(&self.entry, &self.raw)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: everything made from the instance keeps it alive.
        unsafe {
            if let Some((messenger, _)) = self.messenger {
                self.debug_utils().destroy_debug_utils_messenger(messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

pub(super) fn has_extension(available: &[vk::ExtensionProperties], name: &CStr) -> bool {
    available.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}
