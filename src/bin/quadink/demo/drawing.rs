//! The CAD scenes: labels to hover over and select, on a part and on a site plan.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, sync_channel};

use ash::vk;
use glam::DVec2;
use quadink::standalone::{Gpu, Model};
use quadink::{Camera, Color, Fonts, Label, LabelId, LaidOut, Result, Scene, TargetInfo};

use super::dimensions;
use super::part::Part;
use crate::orbit::Orbit;
use crate::per_device::PerDevice;
use crate::site_plan::{CENTER, SitePlan};

const SITE_LABELS: usize = 1_000_000;
/// How many labels the loading thread hands over at a time.
const BATCH: usize = 50_000;
const PICK_TOLERANCE: f64 = 3.0;
const SELECTED: Color = Color::hex(0xff_d8_4d);

pub struct Drawing {
    pub scene: Scene,
    pub home: Orbit,
    part: Option<Arc<PerDevice<Part>>>,
    loading: Option<Receiver<Result<Vec<LaidOut>>>>,
    hovered: Option<LabelId>,
    /// With the mask that it had before.
    selected: Option<(LabelId, Option<Color>)>,
}

// SAFETY: each of the demo's devices has one pass with depth, so its pipeline suits every call, and `self` keeps it.
unsafe impl Model for PerDevice<Part> {
    unsafe fn draw(&self, gpu: &Gpu, pass: &TargetInfo, commands: vk::CommandBuffer, camera: &Camera) -> Result<()> {
        let extent = vk::Extent2D { width: camera.viewport.width, height: camera.viewport.height };
        // SAFETY: the caller's contract.
        unsafe {
            let part = self.get(gpu, || Ok(Part::new(&gpu.host(), pass.render_pass, pass.samples)?))?;
            part.draw(commands, extent, camera.viewport_from_world());
        }
        Ok(())
    }
}

impl Drawing {
    fn new(fonts: Fonts, home: Orbit) -> Self {
        Self { scene: Scene::new(fonts), home, part: None, loading: None, hovered: None, selected: None }
    }

    pub fn of_part(fonts: Fonts) -> Result<Self> {
        let mut drawing =
            Self::new(fonts, Orbit::over(DVec2::new(0.0, -2.0), DVec2::new(236.0, 165.0)).tilted(1.0, -0.42));
        for label in dimensions::labels()? {
            drawing.scene.add(label)?;
        }
        Ok(Self { part: Some(Arc::new(PerDevice::new())), ..drawing })
    }

    /// The labels are laid out on another thread, and appear as they come.
    pub fn of_site(fonts: Fonts) -> Self {
        let (plan, (sender, receiver)) = (SitePlan::new(SITE_LABELS), sync_channel(SITE_LABELS / BATCH));
        let drawing = Self::new(fonts.clone(), Orbit::over(CENTER, DVec2::new(160.0, 100.0)).tilted(1.0, 0.2));
        std::thread::spawn(move || {
            // From the middle outward, so that what is in view comes first.
            let mut firsts: Vec<usize> = (0..plan.count).step_by(BATCH).collect();
            firsts.sort_by_key(|&first| (first + BATCH / 2).abs_diff(plan.count / 2));
            let lay_out =
                |first: usize| (first..first + BATCH).map(|index| LaidOut::new(plan.label(index), &fonts)).collect();
            firsts.into_iter().try_for_each(|first| sender.send(lay_out(first)))
        });
        Self { loading: Some(receiver), ..drawing }
    }

    pub fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    /// Adds the labels that are ready, or with `waits` all of them.
    pub fn load(&mut self, waits: bool) -> Result<()> {
        while let Some(receiver) = &self.loading {
            match if waits { receiver.recv().map_err(TryRecvError::from) } else { receiver.try_recv() } {
                Ok(batch) => _ = self.scene.extend(batch?)?,
                Err(TryRecvError::Disconnected) => self.loading = None,
                Err(TryRecvError::Empty) => break,
            }
        }
        Ok(())
    }

    pub fn model(&self) -> Option<Arc<dyn Model>> {
        Some(self.part.clone()?)
    }

    /// Highlights the text under the cursor. Returns whether that changed anything.
    pub fn hover(&mut self, camera: &Camera, cursor: DVec2) -> Result<bool> {
        let is_text = |id: &LabelId| self.scene.get(*id).is_ok_and(|label| text_of(&label).is_some());
        let hovered = self.scene.pick(camera, cursor, PICK_TOLERANCE).into_iter().map(|hit| hit.label).find(is_text);
        crate::window::highlight(&mut self.scene, &mut self.hovered, hovered)
    }

    /// Selects what is hovered over, or else nothing. Returns its text.
    pub fn select(&mut self) -> Result<Option<String>> {
        if let Some((id, mask)) = self.selected.take() {
            self.scene.edit(id, |label| label.mask = mask)?;
        }
        let Some(id) = self.hovered else { return Ok(None) };
        self.scene.edit(id, |label| self.selected = Some((id, label.mask.replace(SELECTED))))?;
        Ok(text_of(&self.scene.get(id)?).map(|text| text.replace('\n', " ")))
    }
}

fn text_of(label: &Label) -> Option<&str> {
    match &label.content {
        quadink::Content::Text(text) => Some(text),
        quadink::Content::Shape(_) => None,
    }
}
