//! `quadink fonts`: what is installed, or what is in a file.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use quadink::Font;

use crate::font_args::{family, file_and_face, open};
use crate::printable;

#[derive(Args)]
pub struct ListArgs {
    /// Part of a family's name, in any letter case; or a font file, to see its faces, axes and instances
    #[arg(value_name = "TEXT_OR_FILE")]
    filter: Option<PathBuf>,
}

pub fn list(args: &ListArgs) -> Result<()> {
    let name = args.filter.clone().unwrap_or_default();
    let Some(wanted) = family(&name).map(str::to_lowercase) else { return describe(&name) };
    let mut faces = Font::list_installed();
    faces.retain(|face| face.family.to_lowercase().contains(&wanted));
    ensure!(!faces.is_empty() || wanted.is_empty(), "no installed family has {wanted:?} in its name");
    let width = faces.iter().map(|face| face.family.chars().count()).max().unwrap_or(0);
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    for face in faces {
        let slope = if face.style.italic { "italic" } else { "" };
        let file = face.path.unwrap_or_default().display().to_string();
        let index = if face.index > 0 { format!("#{}", face.index) } else { String::new() };
        let line = format!(
            "{:width$}  {:>4} {slope:6}  {file}{index}  {}",
            face.family,
            face.style.weight,
            face.axes.join(" ")
        );
        writeln!(out, "{}", printable(line.trim_end()))?;
    }
    Ok(out.flush()?)
}

fn describe(name: &Path) -> Result<()> {
    let (file, first) = file_and_face(name);
    let others = (first..u32::MAX).skip(1).map_while(|face| Font::open_face(file, face).ok());
    for (face, font) in (first..=u32::MAX).zip([open(name)?].into_iter().chain(others)) {
        let mut lines = vec![format!("#{face} {}: {} glyphs", font.name(), font.glyph_count())];
        let axes = font.axes().iter();
        lines.extend(axes.map(|axis| {
            format!("  axis {} ({}): {} to {}, by default {}", axis.tag, axis.name, axis.min, axis.max, axis.value)
        }));
        lines.extend(font.instance_names().iter().map(|name| format!("  instance {name}")));
        lines.extend((font.palette_count() > 0).then(|| format!("  palettes: {}", font.palette_count())));
        lines.iter().try_for_each(|line| writeln!(std::io::stdout(), "{}", printable(line)))?;
    }
    Ok(())
}
