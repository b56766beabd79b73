//! Shaping, for the peers that take glyphs and for the reference.

use std::sync::Arc;

use anyhow::{Context, Result};
use harfrust::{Buffer, ShapeOptions, ShaperFont};
use quadink::glam::DVec2;
use skrifa::MetadataProvider;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::raw::TableProvider;

use crate::font::FontFile;

/// In pixels from the start of its line, with y up.
#[derive(Clone, Copy)]
pub struct Glyph {
    pub id: u32,
    pub at: DVec2,
    /// The least and greatest corners.
    pub ink: [DVec2; 2],
}

pub struct Shaper<'a> {
    font: harfrust::Font,
    metrics: GlyphMetrics<'a>,
    size: f64,
    pixels_per_unit: f64,
    buffer: Buffer,
}

impl<'a> Shaper<'a> {
    pub fn new(file: &'a FontFile, size: f64) -> Result<Self> {
        let data: Arc<dyn AsRef<[u8]> + Send + Sync> = Arc::new(file.clone());
        Ok(Self {
            font: harfrust::Font::new(data, 0).with_context(|| format!("cannot shape with {}", file.name))?,
            metrics: file.skrifa().glyph_metrics(Size::unscaled(), LocationRef::default()),
            size,
            pixels_per_unit: size / f64::from(file.skrifa().head()?.units_per_em()),
            buffer: Buffer::new(),
        })
    }

    /// The glyphs that have ink.
    pub fn shape(&mut self, text: &str) -> Result<Vec<Glyph>> {
        self.buffer.clear();
        self.buffer.push_str(text);
        self.buffer.guess_segment_properties();
        harfrust::shape(&ShaperFont::new(&self.font), &mut self.buffer, ShapeOptions::new())?;
        let pixels = |x: f32, y: f32| DVec2::new(x.into(), y.into()) * self.pixels_per_unit;
        let (mut pen, mut glyphs) = (DVec2::ZERO, Vec::new());
        for (info, position) in self.buffer.glyph_infos().iter().zip(self.buffer.glyph_positions()) {
            let at = pen + pixels(position.x_offset as f32, position.y_offset as f32);
            pen += pixels(position.x_advance as f32, 0.0);
            if let Some(ink) = self.metrics.bounds(info.glyph_id.into()).filter(|ink| ink.x_max > ink.x_min) {
                let ink = [at + pixels(ink.x_min, ink.y_min), at + pixels(ink.x_max, ink.y_max)];
                glyphs.push(Glyph { id: info.glyph_id, at, ink });
            }
        }
        Ok(glyphs)
    }

    /// Takes from `characters` until the line is at least `width` pixels long, kerning and all.
    pub fn fill(&mut self, characters: &mut impl Iterator<Item = char>, width: f64) -> Result<String> {
        let mut line = String::new();
        loop {
            let short = width - self.shape(&line)?.last().map_or(0.0, |glyph| glyph.ink[1].x);
            // Few glyphs are wider than an em, so this does not overshoot.
            let (before, more) = (line.len(), (short / self.size).ceil() as usize);
            line.extend(characters.take(more));
            if line.len() == before {
                return Ok(line);
            }
        }
    }
}
