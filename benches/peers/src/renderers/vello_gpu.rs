//! vello_gpu, with a run of glyphs a line. Its glyph atlas stays off, as its authors advise.
//!
//! It has no depth buffer, which saves overdraw but slows a page of text.

use anyhow::{Context, Result};
use glifo::Glyph;
use kurbo::Affine;
use vello::peniko::{Color, FontData};
use vello_gpu::{ClearSettings, RenderSize, RenderTargetConfig, Resources, Scene, TargetInit, TextureBindings};

use super::Renderer;
use crate::devices::{Devices, WgpuCanvas};
use crate::frames::{Picture, SIZE, Shot, Work};

const AREA: RenderSize = RenderSize { width: SIZE[0] as u16, height: SIZE[1] as u16 };

pub struct VelloGpu {
    font: Option<FontData>,
    scene: Scene,
    renderer: vello_gpu::Renderer,
    resources: Resources,
    canvas: WgpuCanvas,
}

impl VelloGpu {
    pub fn new(devices: &Devices) -> Self {
        let canvas = WgpuCanvas::new(devices, wgpu::TextureUsages::RENDER_ATTACHMENT);
        let config = RenderTargetConfig { format: WgpuCanvas::FORMAT, width: AREA.width, height: AREA.height };
        let (renderer, resources) = vello_gpu::Renderer::new(&canvas.device, &config);
        Self { font: None, scene: Scene::new(AREA.width, AREA.height), renderer, resources, canvas }
    }
}

impl Renderer for VelloGpu {
    fn load(&mut self, work: &Work) -> Result<()> {
        self.font = Some(work.font.peniko());
        Ok(())
    }

    fn draw(&mut self, work: &Work, shot: &Shot) -> Result<()> {
        let font = self.font.as_ref().context("nothing is loaded")?;
        self.scene.reset();
        self.scene.set_paint(Color::BLACK);
        for (index, range) in &shot.visible {
            let line = &work.lines[*index];
            let glyphs = line.glyphs[range.clone()].iter();
            self.scene.set_transform(shot.affine(line) * Affine::FLIP_Y);
            self.scene
                .glyph_run(&mut self.resources, font)
                .font_size(work.size as f32)
                .hint(false)
                .fill_glyphs(glyphs.map(|g| Glyph { id: g.id, x: g.at.x as f32, y: -g.at.y as f32 }))?;
        }
        let WgpuCanvas { device, queue, view } = &self.canvas;
        let (textures, clear) =
            (TextureBindings::new(), TargetInit::Clear(ClearSettings::Viewport { color: Color::WHITE }));
        self.canvas.frame(|encoder| {
            let (scene, resources) = (&self.scene, &mut self.resources);
            Ok(self.renderer.render(scene, resources, device, queue, encoder, &AREA, view, None, &textures, clear)?)
        })
    }

    fn read(&mut self) -> Result<Picture> {
        self.canvas.read()
    }
}
