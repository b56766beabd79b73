//! The device and validation options that every command shares.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use quadink::standalone::{DeviceInfo, Gpu, Options, ValidationLog};

use crate::{capture, say};

pub struct Session {
    pub options: Options,
    /// Where to write a capture.
    pub capture: Option<PathBuf>,
}

impl Session {
    pub fn new(device: Option<String>, validate: bool, capture: Option<PathBuf>) -> Self {
        Self {
            options: Options {
                device,
                validation: validate.then(ValidationLog::default),
                renderdoc: capture.is_some(),
            },
            capture,
        }
    }

    /// Runs `work` on a device, then closes that and checks that it went well.
    pub fn headless<T>(&self, work: impl FnOnce(&Gpu) -> Result<T>) -> Result<(T, DeviceInfo)> {
        let result = {
            let gpu = Gpu::headless(&self.options)?;
            (work(&gpu)?, gpu.info().clone())
        };
        self.check_validation()?;
        Ok(result)
    }

    /// The same for work that draws one picture, which is captured if that was asked for.
    pub fn picture<T>(&self, work: impl FnOnce(&Gpu) -> Result<T>) -> Result<(T, DeviceInfo)> {
        self.headless(|gpu| {
            if self.capture.is_some() { capture::frame(self.capture.as_deref(), || work(gpu)) } else { work(gpu) }
        })
    }

    /// Call once the device is closed, so that leaks count.
    pub fn check_validation(&self) -> Result<()> {
        let messages = self.options.validation.as_ref().map(ValidationLog::messages).unwrap_or_default();
        match messages.first() {
            Some(first) => bail!("the validation layer gave {} messages, starting with: {first}", messages.len()),
            None => Ok(()),
        }
    }
}

pub fn note_if_software(device: &DeviceInfo) {
    if device.is_software() {
        say(format!("note: {} is a software driver; a GPU is far faster", device.name));
    }
}

pub fn list_devices() -> Result<()> {
    for (number, device) in Gpu::list()?.iter().enumerate() {
        let kind = if device.is_software() { "software".into() } else { format!("{:?}", device.kind) };
        writeln!(std::io::stdout(), "{number}: {} [{}]", device.name, kind.to_lowercase().replace('_', " "))?;
    }
    Ok(())
}
