//! Choosing and opening a device.

use std::ffi::CStr;
use std::ops::Deref;
use std::sync::{Arc, Mutex, PoisonError};

use ash::{khr, vk};

use super::instance::{Instance, ValidationLog, has_extension};
use crate::vulkan::Device;
use crate::{Error, Host, Result};

/// How to open a device.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// A device's number in [`Gpu::list`], or part of its name in any letter case. By default, the first that will do.
    pub device: Option<String>,
    /// Turns on the validation layer, with its synchronisation checks, and collects its messages here.
    pub validation: Option<ValidationLog>,
    /// Loads RenderDoc's layer, so that its in-application API can capture frames.
    pub renderdoc: bool,
}

/// A physical device.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// The name that its driver gives it.
    pub name: String,
    /// Discrete, integrated, virtual or CPU.
    pub kind: vk::PhysicalDeviceType,
    handle: vk::PhysicalDevice,
    api_version: u32,
}

impl DeviceInfo {
    /// Whether the device is a program on the CPU, and so far slower than a GPU.
    pub fn is_software(&self) -> bool {
        self.kind == vk::PhysicalDeviceType::CPU
    }
}

/// An open device with one graphics queue. Clones share it.
#[derive(Clone)]
pub struct Gpu(pub(super) Arc<Opened>);

/// Fields drop in order, from the allocator to the instance.
pub(super) struct Opened {
    pub device: Arc<Device>,
    logical: Logical,
    pub instance: Arc<Instance>,
    pub physical: vk::PhysicalDevice,
    pub family: u32,
    pub timestamp_bits: u32,
    queue: Mutex<vk::Queue>,
    info: DeviceInfo,
}

struct Logical(ash::Device);

impl Drop for Logical {
    fn drop(&mut self) {
        // SAFETY: whatever has objects on the device holds a `Gpu`, and drops it last.
        unsafe { self.0.destroy_device(None) }
    }
}

/// Whether a queue family of a device can present to some surface.
pub(super) type CanPresent<'a> = &'a dyn Fn(vk::PhysicalDevice, u32) -> bool;

impl Gpu {
    /// The devices, in the order in which they are tried: discrete, integrated, virtual, software.
    pub fn list() -> Result<Vec<DeviceInfo>> {
        devices(&Instance::new(&[], &Options::default())?)
    }

    /// Opens a device that needs no display.
    pub fn headless(options: &Options) -> Result<Self> {
        Self::open(Arc::new(Instance::new(&[], options)?), options, None)
    }

    pub(super) fn open(instance: Arc<Instance>, options: &Options, can_present: Option<CanPresent>) -> Result<Self> {
        let mut candidates = devices(&instance)?;
        if let Some(wanted) = &options.device {
            candidates = select(candidates, wanted)?;
        }
        let mut refusals = Vec::new();
        for info in candidates {
            match Self::open_device(&instance, &info, can_present) {
                Ok(gpu) => return Ok(gpu),
                Err(why) => refusals.push(format!("{}: {why}", info.name)),
            }
        }
        Err(Error::NoDevice(format!("no Vulkan device will do ({})", refusals.join("; "))))
    }

    fn open_device(instance: &Arc<Instance>, info: &DeviceInfo, can_present: Option<CanPresent>) -> Result<Self> {
        let refuse = |why: &str| Error::NoDevice(why.into());
        if info.api_version < vk::API_VERSION_1_1 {
            return Err(refuse("it lacks Vulkan 1.1"));
        }
        let (raw, physical) = (&instance.raw, info.handle);
        // SAFETY: the physical device is this instance's.
        let (families, available) = unsafe {
            (
                raw.get_physical_device_queue_family_properties(physical),
                raw.enumerate_device_extension_properties(physical)?,
            )
        };
        let mut extensions: Vec<&CStr> = can_present.map(|_| khr::swapchain::NAME).into_iter().collect();
        let suits = |&(family, properties): &(u32, &vk::QueueFamilyProperties)| {
            properties.queue_flags.contains(vk::QueueFlags::GRAPHICS)
                && extensions.iter().all(|name| has_extension(&available, name))
                && can_present.is_none_or(|can_present| can_present(physical, family))
        };
        let why_not = if can_present.is_some() { "it cannot present to the window" } else { "it cannot draw" };
        let (family, properties) = (0..).zip(&families).find(suits).ok_or_else(|| refuse(why_not))?;
        extensions.extend(Some(khr::portability_subset::NAME).filter(|name| has_extension(&available, name)));

        let names: Vec<_> = extensions.into_iter().map(CStr::as_ptr).collect();
        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
        let create = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&names);
        // SAFETY: the family and the extensions were found above, and `Opened` drops its fields in a safe order.
        unsafe {
            let logical = Logical(raw.create_device(physical, &create, None)?);
            let (device, queue) =
                (Device::new(raw, physical, &logical.0, None)?, logical.0.get_device_queue(family, 0));
            device.name(queue, "queue");
            Ok(Self(Arc::new(Opened {
                device,
                queue: Mutex::new(queue),
                logical,
                instance: instance.clone(),
                physical,
                family,
                timestamp_bits: properties.timestamp_valid_bits,
                info: info.clone(),
            })))
        }
    }

    /// The device that was chosen.
    pub fn info(&self) -> &DeviceInfo {
        &self.0.info
    }

    /// The handles, for making a [`Renderer`](crate::Renderer) and objects of your own. Destroy those first.
    pub fn host(&self) -> Host {
        Host::new(&self.0.instance.raw, self.0.physical, &self.0.logical.0)
    }

    /// The greatest width or height of an image. Draw a larger picture in [tiles](crate::Camera::tile).
    pub fn max_side(&self) -> u32 {
        let limits = &self.0.device.limits;
        limits.max_image_dimension2_d.min(limits.max_framebuffer_width).min(limits.max_framebuffer_height)
    }

    /// The graphics queue, locked.
    pub fn queue(&self) -> impl Deref<Target = vk::Queue> + '_ {
        self.0.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The family of [`queue`](Self::queue).
    pub fn queue_family(&self) -> u32 {
        self.0.family
    }

    pub(super) fn wait_idle(&self) {
        let queue = self.queue();
        // SAFETY: the queue is locked. The wait fails only on a lost device, which has nothing left to wait for.
        let _ = unsafe { self.0.device.queue_wait_idle(*queue) };
    }
}

fn devices(instance: &Instance) -> Result<Vec<DeviceInfo>> {
    use vk::PhysicalDeviceType as Kind;
    let describe = |handle: vk::PhysicalDevice| {
        // SAFETY: the physical device is this instance's.
        let properties = unsafe { instance.raw.get_physical_device_properties(handle) };
        let name = properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned();
        DeviceInfo { name, kind: properties.device_type, handle, api_version: properties.api_version }
    };
    // SAFETY: the instance is valid. The call fails when every driver lacks its hardware.
    let handles = unsafe { instance.raw.enumerate_physical_devices() }.unwrap_or_default();
    let mut devices: Vec<DeviceInfo> = handles.into_iter().map(describe).collect();
    let preference = [Kind::DISCRETE_GPU, Kind::INTEGRATED_GPU, Kind::VIRTUAL_GPU, Kind::OTHER, Kind::CPU];
    devices.sort_by_key(|device| preference.iter().position(|&kind| kind == device.kind));
    if devices.is_empty() { Err(Error::NoDevice("no Vulkan driver has a device".into())) } else { Ok(devices) }
}

/// A number past the end of the list is part of a name, as in `4090`.
fn select(mut devices: Vec<DeviceInfo>, wanted: &str) -> Result<Vec<DeviceInfo>> {
    if let Some(device) = wanted.parse().ok().and_then(|number: usize| devices.get(number)) {
        return Ok(vec![device.clone()]);
    }
    let listed: Vec<String> =
        (0..).zip(&devices).map(|(number, device)| format!("{number}: {}", device.name)).collect();
    let is_list_number = wanted.len() == 1 && wanted.parse::<u8>().is_ok();
    devices.retain(|device| !is_list_number && device.name.to_lowercase().contains(&wanted.to_lowercase()));
    if devices.is_empty() {
        return Err(Error::NoDevice(format!("no Vulkan device matches {wanted:?}; there is {}", listed.join(", "))));
    }
    Ok(devices)
}
