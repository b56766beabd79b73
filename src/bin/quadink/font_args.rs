//! The options that choose fonts.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use quadink::{FaceStyle, Font, Fonts};

use crate::args::finite;
use crate::say;

const FONT_ENDINGS: [&str; 8] = ["ttf", "otf", "ttc", "otc", "woff", "woff2", "shx", "lff"];

#[derive(Args)]
#[command(next_help_heading = "Fonts")]
pub struct FontArgs {
    /// A font; repeat it for fallbacks, in order. FILE#N is face N of a collection [default: the bundled font]
    #[arg(long, value_name = "FILE_OR_FAMILY")]
    font: Vec<PathBuf>,
    /// Use only the named fonts, without the bundled and installed ones behind them
    #[arg(long)]
    no_fallback: bool,
    /// From 1 to 1000, or a name such as light or bold
    #[arg(long, value_parser = weight)]
    weight: Option<u16>,
    /// Use the italic, or slant a font that has none
    #[arg(long)]
    italic: bool,
    /// A named instance of the first font, if that is variable
    #[arg(long, value_name = "NAME")]
    instance: Option<String>,
    /// Set an axis of each variable font that has it; repeat it for others
    #[arg(long, value_name = "TAG=VALUE", value_parser = axis)]
    axis: Vec<(String, f32)>,
    /// The palette for colour glyphs, from 0
    #[arg(long, value_name = "N")]
    palette: Option<u16>,
}

fn weight(text: &str) -> Result<u16, &'static str> {
    let number = text.trim().parse().ok().filter(|weight| (1..=1000).contains(weight));
    number.or(FaceStyle::weight_named(text)).ok_or("expected a number from 1 to 1000, or a name such as bold")
}

fn axis(text: &str) -> Result<(String, f32), &'static str> {
    let parts = text.rsplit_once('=').filter(|(tag, _)| (1..=4).contains(&tag.trim().len()));
    let (tag, value) = parts.ok_or("expected a tag of up to four letters and a value, such as wght=700")?;
    Ok((tag.trim().into(), finite(value)? as f32))
}

impl FontArgs {
    /// `default` stands in if no font is named.
    pub fn fonts(&self, default: Font) -> Result<Fonts> {
        let restyle =
            |own: FaceStyle| FaceStyle { weight: self.weight.unwrap_or(own.weight), italic: self.italic || own.italic };
        let is_restyled = self.weight.is_some() || self.italic;
        let mut fonts = Vec::new();
        for name in &self.font {
            let font = open(name)?;
            fonts.push(match family(name).filter(|_| is_restyled) {
                Some(family) => Font::installed_as(family, restyle(font.style()))?,
                None => font,
            });
        }
        fonts.extend(self.font.is_empty().then_some(default));
        if let Some(name) = &self.instance {
            fonts[0] = fonts[0].with_instance(name)?;
        }
        for font in fonts.iter_mut().filter(|_| is_restyled) {
            *font = font.styled(restyle(font.style()));
        }
        for (tag, value) in &self.axis {
            let own_tag = |font: &Font| {
                let tags = || font.axes().iter().map(|axis| &axis.tag);
                tags().find(|&own| own == tag).or(tags().find(|own| own.eq_ignore_ascii_case(tag))).cloned()
            };
            if fonts.iter().all(|font| own_tag(font).is_none()) {
                say(format!("warning: no font has the axis {tag:?}"));
            }
            for font in &mut fonts {
                *font = own_tag(font).map_or_else(|| Ok(font.clone()), |tag| font.with_axis(&tag, *value))?;
            }
        }
        if let Some(palette) = self.palette {
            ensure!(fonts.iter().any(|font| font.palette_count() > 0), "no font has a palette");
            for font in fonts.iter_mut().filter(|font| font.palette_count() > 0) {
                *font = font.with_palette(palette)?;
            }
        }
        let all = fonts[1..].iter().fold(Fonts::from(fonts[0].clone()), |all, font| all.or(font.clone()));
        Ok(if self.no_fallback { all.only() } else { all })
    }
}

/// The file and the face that `FILE#N` names.
pub fn file_and_face(name: &Path) -> (&Path, u32) {
    let parts = name.to_str().filter(|_| !name.is_file()).and_then(|name| name.rsplit_once('#'));
    parts.and_then(|(file, face)| Some((Path::new(file), face.parse().ok()?))).unwrap_or((name, 0))
}

/// `None` if the name is that of a file.
pub fn family(name: &Path) -> Option<&str> {
    let file = file_and_face(name).0;
    let has_ending = file.extension().is_some_and(|end| FONT_ENDINGS.iter().any(|font| end.eq_ignore_ascii_case(font)));
    name.to_str().filter(|_| !(has_ending || file.components().count() > 1 || file.is_file()))
}

/// A font from its file, or else from the installed family of that name.
pub fn open(name: &Path) -> quadink::Result<Font> {
    let (file, face) = file_and_face(name);
    family(name).map_or_else(|| Font::open_face(file, face), Font::installed)
}
