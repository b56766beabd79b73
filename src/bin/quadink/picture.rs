//! Draws a picture of any size, tile by tile, as a PNG.

use std::io::Write;

use anyhow::{Result, ensure};
use quadink::Rect;
use quadink::standalone::{Backdrop, Gpu, Layer, Offscreen, Report};

const MAX_SIDE: u32 = 200_000;
const MAX_PIXELS: u64 = 1 << 31;
/// Every device can draw a tile this wide.
const TILE_WIDTH: u32 = 4096;
/// The most pixels in a row of tiles, which is held in memory whole.
const BAND_PIXELS: u32 = 1 << 24;

pub fn check_size([width, height]: [u32; 2]) -> Result<()> {
    ensure!(
        width.max(height) <= MAX_SIDE && u64::from(width) * u64::from(height) <= MAX_PIXELS,
        "a {width}x{height} canvas is impossible: the limits are {MAX_SIDE} pixels a side and {MAX_PIXELS} in all"
    );
    Ok(())
}

/// The bytes of the PNG, and a report for each tile. The cameras' viewports are the whole picture.
pub fn draw(
    gpu: &Gpu,
    [width, height]: [u32; 2],
    backdrop: &Backdrop,
    layers: &[Layer],
) -> Result<(Vec<u8>, Vec<Report>)> {
    let even = |side: u32, most: u32| side.div_ceil(side.div_ceil(most));
    let tile = [even(width, TILE_WIDTH), even(height, (BAND_PIXELS / width).min(TILE_WIDTH))];
    let mut canvas = Offscreen::new(gpu, tile)?;
    let (mut bytes, mut reports) = (Vec::new(), Vec::new());
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    let mut rows = writer.stream_writer()?;
    for y in (0..height).step_by(tile[1] as usize) {
        let mut band = Vec::new();
        for x in (0..width).step_by(tile[0] as usize) {
            let part = Rect { x, y, width: tile[0].min(width - x), height: tile[1].min(height - y) };
            let cameras: Vec<_> = layers.iter().map(|(_, camera)| camera.tile(part)).collect();
            let layers: Vec<Layer> = layers.iter().map(|(scene, _)| *scene).zip(&cameras).collect();
            let pages = backdrop.pages.iter().map(|(page, camera)| (page.clone(), camera.tile(part))).collect();
            let model = backdrop.model.as_ref().map(|(model, camera)| (model.clone(), camera.tile(part)));
            reports.push(canvas.draw(Backdrop { pages, model, color: backdrop.color }, &layers)?);
            band.push((part.width as usize, canvas.read()?));
        }
        for row in 0..tile[1].min(height - y) {
            for (width, pixels) in &band {
                rows.write_all(pixels[(row * tile[0]) as usize..][..*width].as_flattened())?;
            }
        }
    }
    rows.finish()?;
    writer.finish()?;
    Ok((bytes, reports))
}
