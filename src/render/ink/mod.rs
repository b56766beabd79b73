//! The ink path's pipelines and frames. It shares the glyph cache and the heap with the quadratic path.

mod marks;
pub(super) mod records;

use std::sync::Arc;

use ash::vk::{self, ShaderStageFlags as Stage};
use bytemuck::{bytes_of, cast_slice};
use glam::DVec2;
use rustc_hash::FxHashMap;

use super::records::{Constants, ToClip};
use super::slot;
use super::target::{self, Program, Variant, spirv};
use super::{Frame, Output, Renderer, TargetInfo, window_of};
use crate::ink::{Drawn, Page, Texture, noise_table};
use crate::scene::Lens;
use crate::vulkan::{Buffer, Device, Graveyard, Owned, Sampled, StorageLayout, StorageSet};
use crate::{Camera, Error, Group, Result};

pub(super) const INK_SHADERS: [&[u8]; 2] = spirv!("ink.vert", "ink.frag");
const SHEET_SHADERS: [&[u8]; 4] = spirv!("ink_sheet.vert", "ink_shadow.frag", "ink_sheet.frag", "ink_unlit.frag");
/// Maps are dropped from the GPU once so many frames have finished without them.
const KEPT_FOR_FRAMES: u64 = 300;
const MAX_IDLE_MAPS: usize = 4;

/// The ink path's pipelines for one kind of pass. Drop it once the frames that drew with it have finished.
pub struct InkTarget {
    /// The shadow, the lit surface and the unlit one.
    sheet: [Owned<vk::Pipeline>; 3],
    ink: Owned<vk::Pipeline>,
    depth_step: f32,
}

/// One page through one camera, ready to draw in the frame that it was prepared for.
#[derive(Clone, Debug)]
pub struct InkView {
    frame: u64,
    set: vk::DescriptorSet,
    camera: Camera,
    drawn: Drawn,
    has_shadow: bool,
    marks: u32,
    /// Whether the build limit or the glyph budget has left some letters out, or blunt, for now.
    pub needs_another_frame: bool,
}

impl InkView {
    /// The letters and drips in view.
    pub fn marks(&self) -> u32 {
        self.marks
    }
}

struct Textures {
    images: Vec<Sampled>,
    uploaded: u64,
    last_used: u64,
}

/// The ink path's part of a renderer.
pub(super) struct InkState {
    /// The heap, the page and the marks; then the two maps and the noise.
    layout: StorageLayout<3>,
    sampler: Owned<vk::Sampler>,
    /// By the maps' id, with the noise table under `None`.
    textures: FxHashMap<Option<u64>, Textures>,
    retired: Graveyard<Box<dyn Send + Sync>>,
}

impl InkState {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let both = Stage::VERTEX | Stage::FRAGMENT;
        let smooth = vk::SamplerCreateInfo::default().mag_filter(vk::Filter::LINEAR).min_filter(vk::Filter::LINEAR);
        let smooth = smooth.mipmap_mode(vk::SamplerMipmapMode::LINEAR).max_lod(vk::LOD_CLAMP_NONE);
        Ok(Self {
            layout: StorageLayout::new(device, "ink", [both, both, Stage::VERTEX], 3, size_of::<Constants>())?,
            // SAFETY: the description is complete.
            sampler: unsafe { device.own("maps", device.create_sampler(&smooth, None)?) },
            textures: FxHashMap::default(),
            retired: Graveyard::new(),
        })
    }

    pub fn collect(&mut self, finished: u64) {
        self.retired.collect(finished);
        let kept_for = if self.textures.len() > MAX_IDLE_MAPS + 1 { 1 } else { KEPT_FOR_FRAMES };
        self.textures.retain(|_, textures| textures.last_used + kept_for > finished);
    }

    /// Forgets what was uploaded in a frame that will never run.
    pub fn abandon(&mut self, frame: u64) {
        for (_, lost) in self.textures.extract_if(|_, textures| textures.uploaded == frame) {
            self.retired.bury(frame, Box::new(lost));
        }
    }

    /// The views of the textures under `key`, which are uploaded from `sources` if they are new.
    ///
    /// # Safety
    /// `commands` is recording `frame`, outside a render pass.
    unsafe fn views(
        &mut self,
        device: &Arc<Device>,
        commands: vk::CommandBuffer,
        frame: u64,
        key: Option<u64>,
        sources: &[&Texture],
    ) -> Result<Vec<vk::ImageView>> {
        if !self.textures.contains_key(&key) {
            let staged = sources.iter().map(|source| Sampled::stage(device, source.size, &source.texels));
            let (images, staging): (Vec<Sampled>, Vec<Buffer>) = staged.collect::<Result<_>>()?;
            // SAFETY: the caller's contract; the buffers are kept until the frame has finished.
            unsafe {
                let _region = device.region(commands, "upload maps");
                images.iter().zip(&staging).for_each(|(image, buffer)| image.upload(device, commands, buffer));
            }
            self.retired.bury(frame, Box::new(staging));
            self.textures.insert(key, Textures { images, uploaded: frame, last_used: frame });
        }
        let textures = self.textures.get_mut(&key).into_iter().flat_map(|textures| {
            textures.last_used = frame;
            textures.images.iter().map(Sampled::view)
        });
        Ok(textures.collect())
    }
}

impl Renderer {
    /// Builds the ink path's pipelines for one kind of pass. Do this once, not in every frame.
    ///
    /// # Safety
    /// As for [`target`](Self::target).
    pub unsafe fn ink_target(&self, info: &TargetInfo) -> Result<InkTarget> {
        if info.output != Output::Color {
            return Err(Error::Invalid("the ink path draws only colour".into()));
        }
        let build = |name: &str, shaders: [&[u8]; 2]| {
            let variant = Variant { name, shaders, is_ghost: false, contents: [false; 4] };
            // SAFETY: the caller's contract.
            unsafe { target::pipeline(&self.device, self.pipeline_cache, *self.ink.layout.pipeline, info, variant) }
        };
        let [vertex, shadow, lit, unlit] = SHEET_SHADERS;
        let sheet = [
            build("shadow", [vertex, shadow])?,
            build("surface", [vertex, lit])?,
            build("unlit surface", [vertex, unlit])?,
        ];
        Ok(InkTarget { sheet, ink: build("ink", INK_SHADERS)?, depth_step: info.depth_step() })
    }

    /// Works out what `camera` sees of `page`, and records the upload of any maps and letters that are new. Of the camera,
    /// only the matrix, viewport, scissor and tile count.
    ///
    /// # Safety
    /// As for [`prepare`](Self::prepare).
    pub unsafe fn prepare_ink(
        &mut self,
        commands: vk::CommandBuffer,
        frame: Frame,
        page: &Page,
        camera: &Camera,
    ) -> Result<InkView> {
        page.check()?;
        self.begin(frame, camera)?;
        self.begin_listing(frame);
        let lens = Lens::new(camera, &Group::default(), window_of(camera));
        let marks = loop {
            let marks = marks::collect(page, &lens, &mut self.cache);
            if !self.cache.build_requests(&mut self.workers) {
                break marks;
            }
        };
        let (maps, number) = (&page.surface.maps.0, frame.recording);
        static NOISE: std::sync::LazyLock<Texture> = std::sync::LazyLock::new(noise_table);
        // SAFETY: the caller's contract.
        let views = unsafe {
            self.upload(commands, frame)?;
            let maps = self.ink.views(&self.device, commands, number, Some(maps.id), &[&maps.diffuse, &maps.relief])?;
            [maps, self.ink.views(&self.device, commands, number, None, &[&NOISE])?].concat()
        };

        let record = records::Page::new(page, &lens, ToClip::new(camera), marks.pixel);
        let (mut buffer, parts) = (None, [[bytes_of(&record), &[]], [cast_slice(&marks.list), &[]]]);
        let bindings = slot::fill_bindings(&self.device, &mut buffer, self.heap.handle(), &parts)?;
        let mut set = StorageSet::new(&self.device, &self.ink.layout)?;
        // SAFETY: the set is new, and `fill_bindings` gives valid ranges.
        unsafe {
            set.write(&self.device, &bindings);
            set.write_images(&self.device, *self.ink.sampler, &views);
        }
        let view = InkView {
            frame: number,
            set: set.handle,
            camera: camera.clone(),
            drawn: page.surface.drawn,
            has_shadow: page.surface.drawn == Drawn::Lit && page.surface.elevation > 0.0,
            marks: marks.list.len() as u32,
            needs_another_frame: marks.lacking > 0 && self.cache.can_catch_up,
        };
        self.ink.retired.bury(number, Box::new((set, buffer)));
        Ok(view)
    }

    /// Records the draws of a page: its shadow, its surface and its ink. They are tested against depth, with a bias, and do
    /// not write it. It changes the same state as [`draw`](Self::draw).
    ///
    /// # Safety
    /// As for [`draw`](Self::draw), and the view's frame has not been abandoned.
    ///
    /// # Panics
    /// If a later frame has been begun since the view was prepared.
    pub unsafe fn draw_ink(&self, commands: vk::CommandBuffer, target: &InkTarget, view: &InkView) {
        assert_eq!(view.frame, self.recording, "a view is drawn only in the frame that it was prepared for");
        let (device, graphics) = (&self.device, vk::PipelineBindPoint::GRAPHICS);
        let [shadow, lit, unlit] = &target.sheet;
        let sheets =
            [(view.has_shadow, shadow, 1), (view.drawn == Drawn::Lit, lit, 0), (view.drawn == Drawn::Unlit, unlit, 0)];
        // SAFETY: the caller's contract; every draw is within the buffers that were bound for the view.
        unsafe {
            let _region = device.region(commands, "ink");
            slot::set_state(
                device,
                commands,
                *self.ink.layout.pipeline,
                view.set,
                &view.camera,
                DVec2::ONE,
                target.depth_step,
            );
            device.cmd_bind_index_buffer(commands, self.quad_indices.handle(), 0, vk::IndexType::UINT16);
            for (_, pipeline, instance) in sheets.into_iter().filter(|&(is_drawn, ..)| is_drawn) {
                let _region = device.region(commands, if instance == 1 { "shadow" } else { "surface" });
                device.cmd_bind_pipeline(commands, graphics, **pipeline);
                device.cmd_draw_indexed(commands, 6, 1, 0, 0, instance);
            }
            let _region = device.region(commands, "letters");
            device.cmd_bind_pipeline(commands, graphics, *target.ink);
            slot::draw_quads(device, commands, Program::AnyQuad, &(0..view.marks));
        }
    }
}
