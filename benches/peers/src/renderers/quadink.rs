//! quadink with its defaults, as a host embeds it. It is given the whole scene, and culls on its own time.

use anyhow::Result;
use quadink::{Camera, Frame, Label, Scene, Target, TargetInfo};

use super::Renderer;
use crate::devices::{AshCanvas, Devices};
use crate::frames::{Picture, SIZE, Shot, Work};

pub struct Quadink {
    scene: Scene,
    finished: u64,
    target: Target,
    renderer: quadink::Renderer,
    canvas: AshCanvas,
}

impl Quadink {
    pub fn new(devices: &Devices) -> Result<Self> {
        let canvas = AshCanvas::new(devices)?;
        // SAFETY: the canvas keeps the device and is dropped last, and its pass is as described.
        unsafe {
            let renderer = quadink::Renderer::new(canvas.host())?;
            let target = renderer.target(&TargetInfo::new(canvas.pass, AshCanvas::FORMAT))?;
            Ok(Self { scene: Scene::default(), finished: 0, target, renderer, canvas })
        }
    }
}

impl Renderer for Quadink {
    fn load(&mut self, work: &Work) -> Result<()> {
        self.scene = Scene::new(work.font.quadink()?);
        for block in &work.blocks {
            let label = Label::new(block.text.as_str()).size(work.size).line_height(block.line_height);
            self.scene.add(label.at(block.origin.extend(0.0)).rotation(block.angle))?;
        }
        Ok(())
    }

    fn draw(&mut self, _: &Work, shot: &Shot) -> Result<()> {
        let camera = Camera::projective(shot.map, SIZE);
        let frame = Frame { recording: self.finished + 1, finished: self.finished };
        // SAFETY: every frame is waited for, so the numbers are true, and the target is for the canvas's pass.
        unsafe {
            self.canvas.frame(|commands| {
                let view = self.renderer.prepare(commands, frame, &self.scene, &camera)?;
                self.canvas.in_pass(|| self.renderer.draw(commands, &self.target, &view));
                Ok(())
            })?;
        }
        self.finished += 1;
        Ok(())
    }

    fn read(&mut self) -> Result<Picture> {
        self.canvas.read()
    }
}
