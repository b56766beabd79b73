//! Captures frames through RenderDoc's in-application API.

use std::path::{Path, PathBuf};

use anyhow::Result;

/// `None` unless RenderDoc is in the process: as the layer of an instance that is open, or because it launched us.
#[cfg(not(target_vendor = "apple"))]
fn api() -> Option<renderdoc::RenderDoc<renderdoc::V141>> {
    renderdoc::RenderDoc::new().ok()
}

#[cfg(target_vendor = "apple")]
fn api() -> Option<()> {
    None
}

pub fn is_loaded() -> bool {
    api().is_some()
}

/// Captures what `draw` submits. With no `path`, the capture is left to the RenderDoc that launched us.
#[cfg(not(target_vendor = "apple"))]
pub fn frame<T>(path: Option<&Path>, draw: impl FnOnce() -> Result<T>) -> Result<T> {
    use std::ptr::null;

    use anyhow::{Context, anyhow};
    use renderdoc::OverlayBits;

    use crate::{files, say};

    let mut api = api().context("RenderDoc's layer is loaded, but its API is missing or older than 1.4.1")?;
    // RenderDoc adds to the name that it is given, so it writes in a folder of its own.
    let (folder, own_template) = (tempfile::tempdir()?, api.get_capture_file_path_template().to_owned());
    if path.is_some() {
        api.set_capture_file_path_template(folder.path().join("frame"));
        api.mask_overlay_bits(OverlayBits::NONE, OverlayBits::NONE);
    }
    let index = api.get_num_captures();
    api.start_frame_capture(null(), null());
    let drawn = draw();
    api.end_frame_capture(null(), null());
    api.set_capture_file_path_template(own_template);
    let (drawn, (written, _)) = (drawn?, api.get_capture(index).ok_or(anyhow!("RenderDoc did not capture the frame"))?);
    if let Some(path) = path {
        files::write(path, &std::fs::read(written)?)?;
        say(format!("captured a frame; open it with: qrenderdoc {}", path.display()));
    }
    Ok(drawn)
}

#[cfg(target_vendor = "apple")]
pub fn frame<T>(_: Option<&Path>, _: impl FnOnce() -> Result<T>) -> Result<T> {
    anyhow::bail!("RenderDoc does not run on macOS")
}

/// The first of `quadink-1.rdc`, `quadink-2.rdc` and so on that is not taken.
pub fn unused_name() -> PathBuf {
    (1..).map(|number| PathBuf::from(format!("quadink-{number}.rdc"))).find(|path| !path.exists()).unwrap_or_default()
}
