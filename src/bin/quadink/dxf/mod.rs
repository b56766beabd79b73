//! A DXF drawing's model space as seen from above: its texts as labels, and its other entities as lines and triangles.

mod curves;
mod read;
mod texts;
mod walk;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::{Context, Result};
use clap::Args;
use glam::{DMat3, DVec2};
use quadink::cad::FontMap;
use quadink::{Bounds, Color, Font, LabelId, LaidOut, Scene, Width};
use rayon::prelude::*;

use crate::args::positive;
use crate::{font_args, memory, say};

/// Warnings of single entities beyond this many are only counted.
const MOST_WARNINGS: usize = 20;
/// The memory that a drawing may take, and what each byte of its file adds to that.
const BASE_MEMORY: u64 = 2 << 30;
const MEMORY_PER_BYTE: u64 = 200;
/// Beyond this, a coordinate is damage and would swallow the drawing's extents.
const FARTHEST: f64 = 1e20;

#[derive(Args, Clone)]
#[command(next_help_heading = "Drawings")]
pub struct DrawingArgs {
    /// A folder to look in for the fonts that a drawing or MTEXT names, after the drawing's own; repeat it for others
    #[arg(long, value_name = "FOLDER")]
    font_dir: Vec<PathBuf>,
    /// A font to use in place of one that is named; repeat it for others
    #[arg(long, value_name = "NAME=FILE_OR_FAMILY", value_parser = mapping)]
    font_map: Vec<(String, PathBuf)>,
    /// The width of the pen for stroke fonts [default: 1 in a drawing, or else a twelfth of the text's height]
    #[arg(long, value_name = "PX", value_parser = positive)]
    pub pen: Option<f64>,
}

fn mapping(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (name, font) = text.split_once('=').ok_or("expected a name and a font, such as romans=simplex.lff")?;
    Ok((name.into(), font.trim().into()))
}

impl DrawingArgs {
    pub fn font_map(&self, drawing: Option<&Path>) -> Result<FontMap> {
        let mut fonts = FontMap::default();
        if let Some(folder) = drawing.and_then(|path| Some(std::path::absolute(path).ok()?.parent()?.to_owned())) {
            // A drawing can be read from a folder that cannot be listed.
            let _ = fonts.add_drawing_folder(folder);
        }
        self.font_dir.iter().try_for_each(|folder| fonts.add_folder(folder))?;
        for (name, font) in &self.font_map {
            fonts.set(name, font_args::open(font)?);
        }
        Ok(fonts)
    }
}

pub fn substitutions(fonts: &FontMap) -> impl Iterator<Item = String> {
    fonts.substitutions().iter().map(|each| {
        let why = each.problem.clone().unwrap_or(format!("the font {:?} was not found", each.wanted));
        format!("{why}; using {}", each.used.as_deref().unwrap_or("any font that has its characters"))
    })
}

/// How far a load has come, in thousandths. Clones share it.
#[derive(Clone, Default)]
pub struct Progress(Arc<AtomicU32>);

impl Progress {
    fn set(&self, share: f64) {
        self.0.store((1e3 * share) as u32, Ordering::Relaxed);
    }

    pub fn share(&self) -> f64 {
        f64::from(self.0.load(Ordering::Relaxed)) / 1e3
    }
}

/// A line from the first point to the second, or a filled triangle.
#[derive(Clone, Copy)]
pub struct Piece {
    pub points: [DVec2; 3],
    pub is_filled: bool,
    pub color: Color,
}

/// One text, in one of the places where a block puts it.
pub struct Found {
    pub handle: u64,
    pub text: String,
    pub font: Font,
    pub is_substituted: bool,
    pub id: LabelId,
    /// The box of all that is drawn, or a little more if it is turned.
    pub bounds: Bounds,
}

pub struct Drawing {
    pub scene: Scene,
    pub texts: Vec<Found>,
    pub pieces: Vec<Piece>,
    /// Never empty.
    pub extents: Bounds,
    warnings: Vec<String>,
    left_out: BTreeMap<String, usize>,
}

/// Colour 7: whichever of black and white shows on the canvas.
pub fn foreground(canvas: Color) -> Color {
    let is_dark = canvas.a > 127 && 2 * u32::from(canvas.r) + 5 * u32::from(canvas.g) + u32::from(canvas.b) < 1024;
    if is_dark { Color::WHITE } else { Color::BLACK }
}

impl Drawing {
    pub fn load(path: &Path, args: &DrawingArgs, canvas: Color, progress: &Progress) -> Result<Self> {
        let size = path.metadata().map_or(0, |about| about.len());
        memory::limited(BASE_MEMORY + MEMORY_PER_BYTE * size, || Self::read(path, args, canvas, progress))
    }

    fn read(path: &Path, args: &DrawingArgs, canvas: Color, progress: &Progress) -> Result<Self> {
        let context = || format!("cannot read {path:?}");
        let (document, mut warnings) = read::document(path, progress).with_context(context)?;
        let mut fonts = args.font_map(Some(path))?;
        fonts.code_page = read::code_page(&document);
        let walked = walk::model_space(&document, &mut fonts, canvas).with_context(context)?;
        warnings.extend(walked.warnings.into_iter().map(|(handle, problem)| format!("entity {handle:X}: {problem}")));
        progress.set(0.75);

        let (mut scene, pen) = (Scene::default(), Width::Pixels(args.pen.unwrap_or(1.0)));
        let lay_out = |(handle, mut converted): (u64, quadink::cad::Converted)| {
            let font = converted.label.fonts.as_ref().unwrap_or(scene.fonts())[0].clone();
            converted.label.pen = Some(pen);
            let (map, slant) = (plane_of(&converted.label), converted.label.slant.tan());
            let laid_out =
                LaidOut::new(converted.label, scene.fonts()).map_err(|error| format!("entity {handle:X}: {error}"))?;
            let corners =
                Some(laid_out.measure().outer).filter(|outer| !outer.is_empty()).into_iter().flat_map(Bounds::corners);
            let bounds =
                Bounds::around(corners.map(|corner| map.transform_point2(corner + DVec2::X * slant * corner.y)));
            if !bounds.is_empty() && ![bounds.min, bounds.max].into_iter().all(is_in_range) {
                return Err(format!("entity {handle:X}: its coordinates are out of range"));
            }
            Ok((laid_out, (handle, converted.text, font, converted.is_substituted, bounds)))
        };
        let results: Vec<Result<_, String>> = walked.texts.into_par_iter().map(lay_out).collect();
        progress.set(0.95);
        let (labels, abouts): (Vec<LaidOut>, Vec<_>) =
            results.into_iter().filter_map(|result| result.map_err(|why| warnings.push(why)).ok()).unzip();

        let mut seen = BTreeSet::new();
        warnings.retain(|warning| seen.insert(warning.clone()));
        let more = warnings.drain(MOST_WARNINGS.min(warnings.len())..).count();
        warnings.extend((more > 0).then(|| format!("and {more} more like those")));
        warnings.extend(substitutions(&fonts));
        let (mut missing, mut uncolored, mut used) = (BTreeSet::<char>::new(), BTreeSet::<char>::new(), Vec::new());
        for ((_, _, font, ..), label) in abouts.iter().zip(&labels) {
            let measures = label.measure();
            missing.extend(measures.missing);
            uncolored.extend(measures.uncolored);
            used.extend((!measures.missing.is_empty()).then(|| font.clone()));
        }
        used.dedup();
        used.truncate(MOST_WARNINGS);
        warnings.extend(crate::render::character_warnings(&Vec::from_iter(missing), &Vec::from_iter(uncolored), &used));

        let found = |(id, (handle, text, font, is_substituted, bounds))| Found {
            handle,
            text,
            font,
            is_substituted,
            id,
            bounds,
        };
        let texts: Vec<Found> = scene.extend(labels)?.into_iter().zip(abouts).map(found).collect();
        let lines = Bounds::around(walked.pieces.iter().flat_map(|piece| piece.points));
        let extents = texts.iter().fold(lines, |all, text| all.union(text.bounds));
        let extents = if extents.size().max_element() > 0.0 {
            extents
        } else {
            Bounds::around([DVec2::ZERO, DVec2::ONE]).union(extents)
        };
        Ok(Self { scene, texts, pieces: walked.pieces, extents, warnings, left_out: walked.left_out })
    }

    /// With `is_drawn`, also counts the entities that are left out of the picture.
    pub fn warn(&self, is_drawn: bool) {
        self.warnings.iter().for_each(|warning| say(format!("warning: {warning}")));
        if is_drawn && !self.left_out.is_empty() {
            let counts: Vec<String> = self.left_out.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
            say(format!("note: not drawn: {}", counts.join(", ")));
        }
    }

    /// A text's outlines, and the map from their plane to the world's x and y.
    pub fn paths(&self, text: &Found) -> quadink::Result<(Vec<quadink::InkPath>, DMat3)> {
        Ok((self.scene.paths(text.id)?, plane_of(&self.scene.get(text.id)?)))
    }
}

fn is_in_range(point: DVec2) -> bool {
    point.abs().cmplt(DVec2::splat(FARTHEST)).all()
}

fn plane_of(label: &quadink::Label) -> DMat3 {
    DMat3::from_cols(label.right.with_z(0.0), label.up.with_z(0.0), label.position.with_z(1.0))
}
