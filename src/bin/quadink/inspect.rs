//! `quadink inspect`: a drawing's texts, as JSON.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use quadink::kurbo::{Affine, Shape as _};
use quadink::{Color, Width};

use crate::dxf::{Drawing, DrawingArgs, Progress};

#[derive(Args)]
pub struct InspectArgs {
    /// An ASCII or binary DXF file, from R12 to R2018
    #[arg(value_name = "DRAWING.dxf")]
    pub drawing: PathBuf,
    #[command(flatten)]
    pub fonts: DrawingArgs,
}

pub fn run(args: &InspectArgs) -> Result<()> {
    let drawing = Drawing::load(&args.drawing, &args.fonts, Color::WHITE, &Progress::default())?;
    drawing.warn(false);
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    for text in &drawing.texts {
        let (mut paths, map) = drawing.paths(text)?;
        paths.retain(|ink| ink.text_index.is_some());
        let to_world =
            Affine::new([map.x_axis.x, map.x_axis.y, map.y_axis.x, map.y_axis.y, map.z_axis.x, map.z_axis.y]);
        let boxes = paths.into_iter().map(|ink| {
            let (bounds, pen) =
                ((to_world * ink.path).bounding_box(), if let Some(Width::Units(pen)) = ink.pen { pen } else { 0.0 });
            bounds.inflate(0.5 * pen, 0.5 * pen)
        });
        let bounds = boxes
            .reduce(|all, one| all.union(one))
            .map_or([map.z_axis.x, map.z_axis.y, map.z_axis.x, map.z_axis.y], |all| [all.x0, all.y0, all.x1, all.y1]);
        let [words, font, bounds] = [text.text.as_str().into(), text.font.name().into(), serde_json::json!(bounds)];
        writeln!(
            out,
            r#"{{"handle": "{:X}", "text": {words}, "bounds": {bounds}, "font": {font}, "substituted": {}}}"#,
            text.handle, text.is_substituted
        )?;
    }
    Ok(out.flush()?)
}
