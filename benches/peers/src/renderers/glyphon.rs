//! glyphon, with a buffer a line, shaped once and then scaled. Each new scale makes it rasterise its glyphs again.

use anyhow::{Context, Result};
use glyphon::{
    Buffer, Cache, Color, ColorMode, FontSystem, Metrics, Resolution, Shaping, SwashCache, TextArea, TextAtlas,
    TextBounds, TextRenderer, Viewport, Wrap,
};

use super::Renderer;
use crate::devices::{Devices, WgpuCanvas};
use crate::frames::{Picture, SIZE, Shot, Work};

pub struct Glyphon {
    fonts: Option<FontSystem>,
    /// Each with the depth of its baseline.
    lines: Vec<(Buffer, f32)>,
    rasteriser: SwashCache,
    atlas: TextAtlas,
    viewport: Viewport,
    renderer: TextRenderer,
    canvas: WgpuCanvas,
}

impl Glyphon {
    pub fn new(devices: &Devices) -> Self {
        let canvas = WgpuCanvas::new(devices, wgpu::TextureUsages::RENDER_ATTACHMENT);
        let (WgpuCanvas { device, queue, .. }, cache) = (&canvas, Cache::new(&canvas.device));
        // This is the mode for a target that is not sRGB.
        let mut atlas = TextAtlas::with_color_mode(device, queue, &cache, WgpuCanvas::FORMAT, ColorMode::Web);
        let renderer = TextRenderer::new(&mut atlas, device, Default::default(), None);
        let mut viewport = Viewport::new(device, &cache);
        viewport.update(queue, Resolution { width: SIZE[0], height: SIZE[1] });
        Self { fonts: None, lines: Vec::new(), rasteriser: SwashCache::new(), atlas, viewport, renderer, canvas }
    }
}

impl Renderer for Glyphon {
    fn load(&mut self, work: &Work) -> Result<()> {
        // A new font system numbers its faces as the last did, so the atlas may hold glyphs of only one font.
        let (mut fonts, attrs) = work.font.cosmic()?;
        self.lines.clear();
        for line in &work.lines {
            let mut buffer = Buffer::new_empty(Metrics::relative(work.size as f32, 1.5));
            buffer.set_wrap(Wrap::None);
            buffer.set_text(&line.text, &attrs.as_attrs(), Shaping::Advanced, None);
            buffer.shape_until_scroll(&mut fonts, false);
            let baseline = buffer.layout_runs().next().map_or(0.0, |run| run.line_y);
            self.lines.push((buffer, baseline));
        }
        self.fonts = Some(fonts);
        Ok(())
    }

    fn draw(&mut self, work: &Work, shot: &Shot) -> Result<()> {
        let areas = shot.visible.iter().map(|&(index, _)| {
            let [scale, _, _, _, left, y] = shot.affine(&work.lines[index]).as_coeffs().map(|value| value as f32);
            let (buffer, baseline) = &self.lines[index];
            // It puts baselines on whole pixels. Rounding as it does gets the nearest.
            let top = y.round() - (baseline * scale).round();
            let (bounds, default_color) = (TextBounds::default(), Color::rgb(0, 0, 0));
            TextArea { buffer, left, top, scale, bounds, default_color, custom_glyphs: &[] }
        });
        let (WgpuCanvas { device, queue, view }, fonts) =
            (&self.canvas, self.fonts.as_mut().context("nothing is loaded")?);
        self.renderer.prepare(device, queue, fonts, &mut self.atlas, &self.viewport, areas, &mut self.rasteriser)?;
        self.canvas.frame(|encoder| {
            let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::WHITE), store: wgpu::StoreOp::Store };
            let color = [Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
            let pass = wgpu::RenderPassDescriptor { color_attachments: &color, ..Default::default() };
            Ok(self.renderer.render(&self.atlas, &self.viewport, &mut encoder.begin_render_pass(&pass))?)
        })?;
        self.atlas.trim();
        Ok(())
    }

    fn read(&mut self) -> Result<Picture> {
        self.canvas.read()
    }
}
