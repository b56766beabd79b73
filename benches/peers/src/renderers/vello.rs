//! vello, with area anti-aliasing and a run of glyphs a line.
//!
//! The zoom is in the transform, not the font size, so that its cache of outlines always hits.

use anyhow::{Context, Result};
use kurbo::Affine;
use vello::peniko::{Color, Fill, FontData};
use vello::{AaConfig, AaSupport, Glyph, RenderParams, RendererOptions, Scene};

use super::Renderer;
use crate::devices::{Devices, WgpuCanvas};
use crate::frames::{Picture, SIZE, Shot, Work};

pub struct Vello {
    font: Option<FontData>,
    scene: Scene,
    renderer: vello::Renderer,
    canvas: WgpuCanvas,
}

impl Vello {
    pub fn new(devices: &Devices) -> Result<Self> {
        let canvas = WgpuCanvas::new(devices, wgpu::TextureUsages::STORAGE_BINDING);
        let options = RendererOptions { antialiasing_support: AaSupport::area_only(), ..Default::default() };
        Ok(Self { font: None, scene: Scene::new(), renderer: vello::Renderer::new(&canvas.device, options)?, canvas })
    }
}

impl Renderer for Vello {
    fn load(&mut self, work: &Work) -> Result<()> {
        self.font = Some(work.font.peniko());
        Ok(())
    }

    fn draw(&mut self, work: &Work, shot: &Shot) -> Result<()> {
        let font = self.font.as_ref().context("nothing is loaded")?;
        self.scene.reset();
        for (index, range) in &shot.visible {
            let line = &work.lines[*index];
            let glyphs = line.glyphs[range.clone()].iter();
            self.scene
                .draw_glyphs(font)
                .transform(shot.affine(line) * Affine::FLIP_Y)
                .font_size(work.size as f32)
                .hint(false)
                .brush(Color::BLACK)
                .draw(Fill::NonZero, glyphs.map(|g| Glyph { id: g.id, x: g.at.x as f32, y: -g.at.y as f32 }));
        }
        let [width, height] = SIZE;
        let params = RenderParams { base_color: Color::WHITE, width, height, antialiasing_method: AaConfig::Area };
        let WgpuCanvas { device, queue, view } = &self.canvas;
        self.renderer.render_to_texture(device, queue, &self.scene, view, &params)?;
        self.canvas.wait()
    }

    fn read(&mut self) -> Result<Picture> {
        self.canvas.read()
    }
}
