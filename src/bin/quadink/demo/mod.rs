//! The demo: its scenes, and what the user can do to them.

mod anatomy;
mod drawing;
mod inked;
mod page;
mod panel;
mod scripts;
mod sheet;
mod specimen;
mod state;
mod status;
mod typing;

// The CAD scene shows the example's part.
#[path = "../../../../examples/host/dimensions.rs"]
mod dimensions;
#[path = "../../../../examples/host/part.rs"]
mod part;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::args::DemoArgs;
use crate::session::{Session, note_if_software};
use crate::window::{self, Shown, WINDOW};
use crate::{files, font_args, picture, say};
use state::Demo;

pub fn run(args: &DemoArgs, session: &Session) -> Result<()> {
    let scene = args.scene.unwrap_or_default();
    let demo = Demo::new(scene, args.font.as_deref().map(font_args::open).transpose()?)?;
    if let Some(path) = &args.output {
        files::check_png_name(path)?;
        return snapshot(demo, path, session);
    }
    match window::display(session) {
        Some(events) => window::run(events, demo, &args.window, session),
        None if args.window.frames.is_some() => bail!("there is no display to present frames on"),
        None => {
            let path = PathBuf::from(format!("quadink-{scene:?}.png").to_lowercase());
            snapshot(demo, &path, session)?;
            say(format!("there is no display, so the scene was written to {}", path.display()));
            Ok(())
        }
    }
}

fn snapshot(mut demo: Demo, path: &Path, session: &Session) -> Result<()> {
    const DENSITY: f64 = 1.5;
    let size = WINDOW.map(|side| (f64::from(side) * DENSITY) as u32);
    demo.shows_help = false;
    demo.finish_loading()?;
    demo.update(size, DENSITY, None)?;
    let ((png, _), device) = session.picture(move |gpu| picture::draw(gpu, size, &demo.backdrop(), &demo.layers()))?;
    files::write(path, &png)?;
    note_if_software(&device);
    Ok(())
}
