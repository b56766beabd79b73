use std::sync::{Arc, Mutex, PoisonError};

use ash::vk;
use quadink::Result;
use quadink::standalone::Gpu;

/// Something made once for each device that it is used on: a capture may open a second. Each device is kept, and goes last.
pub struct PerDevice<T>(Mutex<Vec<(vk::Device, Arc<T>, Gpu)>>);

impl<T> PerDevice<T> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    pub fn get(&self, gpu: &Gpu, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let (mut all, device) = (self.0.lock().unwrap_or_else(PoisonError::into_inner), gpu.host().device.handle());
        if let Some((_, made, _)) = all.iter().find(|(own, ..)| *own == device) {
            return Ok(made.clone());
        }
        let made = Arc::new(make()?);
        all.push((device, made.clone(), gpu.clone()));
        Ok(made)
    }
}
