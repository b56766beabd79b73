//! `quadink view` and `render` for a DXF drawing.

mod linework;
mod viewer;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::Args;
use glam::{DMat3, DVec2};
use quadink::standalone::Backdrop;
use quadink::{Bounds, Camera};

use crate::args::RenderArgs;
use crate::dxf::{Drawing, Progress};
use crate::inspect::InspectArgs;
use crate::session::{Session, note_if_software};
use crate::svg::Svg;
use crate::window::{self, WindowArgs};
use crate::{files, picture};
use linework::Linework;
use viewer::Viewer;

/// The longer side of a picture that is fitted to a drawing, in pixels.
const LONGER_SIDE: f64 = 2400.0;
/// The share of a picture that the extents take.
const FILL: f64 = 0.96;

#[derive(Args)]
pub struct ViewArgs {
    /// Start on a light canvas
    #[arg(long)]
    light: bool,
    #[command(flatten)]
    pub window: WindowArgs,
    #[command(flatten)]
    file: InspectArgs,
}

pub fn view(args: ViewArgs, session: &Session) -> Result<()> {
    let events = window::display(session)
        .ok_or(anyhow::anyhow!("there is no display; `quadink render` writes a drawing to a PNG"))?;
    window::run(events, Viewer::new(args.file.drawing, args.file.fonts, args.light), &args.window, session)
}

/// The width and height to fit in view, neither of which is next to nothing.
fn subject(extents: Bounds) -> DVec2 {
    extents.size().max(DVec2::splat(0.02 * extents.size().max_element())) / FILL
}

pub fn render(path: &Path, args: &RenderArgs, session: &Session) -> Result<()> {
    let is_svg = files::is_svg_name(&args.output)?;
    args.canvas.filter(|_| !is_svg).map(picture::check_size).transpose()?;
    let mut drawing = Drawing::load(path, &args.drawing_fonts, args.background, &Progress::default())?;
    drawing.scene.set_technique(args.technique.into());
    drawing.scene.set_debug_view(args.debug_view.into());
    let (center, subject) = (drawing.extents.center(), subject(drawing.extents));
    let size = args.canvas.unwrap_or((subject / subject.max_element() * LONGER_SIDE).round().as_uvec2().into());
    let canvas = DVec2::from(size.map(f64::from));
    let scale = (canvas / subject).min_element();
    ensure!(scale.is_normal(), "the drawing's extents are out of range");
    let to_pixels = DMat3::from_scale_angle_translation(DVec2::new(scale, -scale), 0.0, canvas / 2.0)
        * DMat3::from_translation(-center);

    let bytes = if is_svg {
        let mut svg = Svg::new(size, args.background, &path.file_name().unwrap_or_default().to_string_lossy());
        svg.linework(&drawing.pieces, to_pixels);
        for text in &drawing.texts {
            let (paths, map) = drawing.paths(text)?;
            paths.iter().for_each(|ink| svg.ink(ink, to_pixels * map));
        }
        svg.finish()
    } else {
        let camera = Camera::flat(center, scale, size);
        let backdrop =
            Backdrop { model: Some((Arc::new(Linework::new(&drawing)), camera.clone())), ..args.background.into() };
        let layers = [(&drawing.scene, &camera)];
        // The lines keep the device open, so the closure takes them and drops them.
        let ((png, _), device) = session.picture(move |gpu| picture::draw(gpu, size, &backdrop, &layers))?;
        note_if_software(&device);
        png
    };
    files::write(&args.output, &bytes)?;
    drawing.warn(true);
    Ok(())
}
