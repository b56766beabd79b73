//! `quadink render --ink`: the options of the ink path, and the page that they describe. Its units are pixels.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use glam::{DAffine3, DMat3, DVec2, DVec3};
use quadink::ink::{Image, Lettering, Maps, Material, Page, Style};
use quadink::{Camera, Fonts, Label};

use crate::args::{MaterialArg, RenderArgs, finite, point, positive};
use crate::look::Look;
use crate::orbit::Orbit;

const MAX_MAP_FILE: u64 = 256 << 20;

#[derive(Args)]
#[command(next_help_heading = "Ink")]
#[group(id = "ink_options", requires = "ink", multiple = true)]
pub struct InkArgs {
    /// Draw with the ink path, on this surface. It changes the default font, size, colour and line height
    #[arg(long, value_enum, ignore_case = true)]
    pub ink: Option<MaterialArg>,
    /// Chooses the surface, the blemishes and the drips [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// A moment of the animation: written by 4, dripped by 8 and dry by 10
    #[arg(long, value_name = "SECONDS", value_parser = finite, allow_hyphen_values = true)]
    time: Option<f64>,
    #[command(flatten)]
    effects: Effects,
    /// How much the relief shifts the picture when it is tilted, from 0 to 4 [default: 1]
    #[arg(long)]
    displacement: Option<f32>,
    /// Where the light is: degrees anticlockwise from the right, and degrees above the surface
    #[arg(long, value_name = "AZIMUTH,ELEVATION", value_parser = point, allow_hyphen_values = true)]
    light: Option<DVec2>,
    /// Multiplies all the light [default: 1]
    #[arg(long, value_name = "FACTOR", value_parser = positive)]
    brightness: Option<f64>,
    /// Lean the surface away, in perspective
    #[arg(long, value_name = "DEGREES", value_parser = finite, allow_hyphen_values = true, conflicts_with = "transform")]
    tilt: Option<f64>,
    /// The width that the surface's maps cover [default: in proportion to the text; a map of your own fills the canvas]
    #[arg(long, value_name = "PX", value_parser = positive)]
    map_width: Option<f64>,
    /// A colour map of your own, as a PNG or JPEG, in place of the generated surface
    #[arg(long, value_name = "FILE")]
    diffuse_map: Option<PathBuf>,
    /// Its normal map, with green up
    #[arg(long, value_name = "FILE", requires = "diffuse_map")]
    normal_map: Option<PathBuf>,
    /// Its specular map
    #[arg(long, value_name = "FILE", requires = "diffuse_map")]
    specular_map: Option<PathBuf>,
    /// Its height map
    #[arg(long, value_name = "FILE", requires = "diffuse_map")]
    height_map: Option<PathBuf>,
}

macro_rules! effects {
    ($($(#[$help:meta])* $name:ident),* $(,)?) => {
        /// Each replaces the material's own value.
        #[derive(Args)]
        #[group(requires = "ink", multiple = true)]
        struct Effects {
            $($(#[$help])* #[arg(long, allow_hyphen_values = true)] $name: Option<f32>),*
        }

        impl Effects {
            fn apply(&self, style: Style) -> Style {
                Style { $($name: self.$name.unwrap_or(style.$name),)* ..style }
            }
        }
    };
}

effects! {
    /// Moves the edge outward, in ems; negative erodes it
    spread,
    /// How far noise frays the edge, in ems
    feather,
    /// How far ink runs along fibres and threads, in ems
    wick,
    /// How much it leaves bare of mortar, pits and gaps, from 0 to 1
    skip,
    /// How unevenly it soaks in, from 0 to 1
    absorption,
    /// From a dye at 0 to a paint at 1
    opacity,
    /// How much has been written, from 0 to 1
    written,
    /// The length of the longest drips, in ems
    drips,
    /// How far letters stand out, in ems; negative presses them in
    emboss,
    /// From matt at 0 to wet at 1
    wetness,
    /// The light that it gives off, from 0 to 1
    glow,
}

impl InkArgs {
    pub fn look(&self) -> Result<Option<Look>> {
        Ok(self.ink.map(|material| Look::of(Material::from(material))).transpose()?)
    }

    fn maps(&self, material: Material) -> Result<Maps> {
        let Some(diffuse) = &self.diffuse_map else { return Ok(Maps::generate(material, self.seed.unwrap_or(0))) };
        let [normal, specular, height] = [&self.normal_map, &self.specular_map, &self.height_map]
            .map(|path| path.as_deref().map(read_map).transpose());
        let (diffuse, normal, specular, height) = (read_map(diffuse)?, normal?, specular?, height?);
        Ok(Maps::from_images(
            view(&diffuse),
            normal.as_ref().map(view),
            specular.as_ref().map(view),
            height.as_ref().map(view),
        )?)
    }
}

fn view(image: &image::RgbaImage) -> Image<'_> {
    Image { size: image.dimensions().into(), pixels: image.as_chunks().0 }
}

fn read_map(path: &Path) -> Result<image::RgbaImage> {
    let read = || {
        let about = path.metadata()?;
        anyhow::ensure!(
            about.is_file() && about.len() <= MAX_MAP_FILE,
            "it is not a file of at most {} MiB",
            MAX_MAP_FILE >> 20
        );
        let open = || image::ImageReader::open(path)?.with_guessed_format();
        let (width, height) = open()?.into_dimensions()?;
        anyhow::ensure!(
            width.max(height) <= Maps::MAX_SIDE,
            "it is {width}x{height}, and the limit is {} a side",
            Maps::MAX_SIDE
        );
        Ok(open()?.decode()?.into_rgba8())
    };
    read().with_context(|| format!("cannot use {path:?} as a map"))
}

/// `pixels_from_text` maps the label's plane to the canvas.
pub fn page(
    args: &RenderArgs,
    look: &Look,
    label: Label,
    fonts: &Fonts,
    pixels_from_text: DMat3,
    size: [u32; 2],
) -> Result<(Page, Camera)> {
    let (ink, canvas) = (&args.ink, DVec2::from(size.map(f64::from)));
    let middle = pixels_from_text.inverse() * (canvas / 2.0).extend(1.0);
    let middle = if middle.z > 0.0 { middle.truncate() / middle.z } else { DVec2::ZERO };
    let mut page = look.page(ink.maps(look.material)?, ink.seed.unwrap_or(0));

    let surface = &mut page.surface;
    surface.world_from_surface = DAffine3::from_translation(middle.extend(0.0));
    surface.size = DVec2::splat(60.0 * canvas.max_element());
    surface.map_width =
        ink.map_width.or(surface.maps.real_width().map(|metres| metres / look.em * label.size)).unwrap_or(canvas.x);
    surface.displacement = ink.displacement.unwrap_or(surface.displacement);
    page.lettering = Some(Lettering::new(label.at(-middle.extend(0.0)), fonts)?);
    page.style = ink.effects.apply(page.style);
    page.style = ink.time.map_or(page.style, |seconds| page.style.at(seconds as f32));

    let (light, brightness) = (&mut page.light, ink.brightness.unwrap_or(1.0) as f32);
    (light.pool, light.color, light.ambient) =
        (1.3 * canvas.max_element(), light.color * brightness, light.ambient * brightness);
    if let Some([azimuth, elevation]) = ink.light.map(|angles| angles.to_array().map(f64::to_radians)) {
        light.direction = DVec3::from((DVec2::from_angle(azimuth) * elevation.cos(), elevation.sin()));
    }
    let tilt = ink.tilt.unwrap_or(0.0);
    anyhow::ensure!(tilt.abs() < 90.0, "a --tilt of {tilt} turns the surface out of sight: keep it under 90 degrees");
    let orbit = Orbit::over(middle, canvas).tilted(tilt.to_radians(), args.rotate.to_radians());
    let orbit = if args.canvas.is_some() { orbit } else { orbit.drawn_back() };
    Ok((page, if args.transform.is_some() { Camera::projective(pixels_from_text, size) } else { orbit.camera() }))
}
