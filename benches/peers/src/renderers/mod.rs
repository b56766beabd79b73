//! Every renderer behind one trait. Each draws black on white, blending encoded values.

mod glyphon;
mod hb_gpu;
mod quadink;
mod vello;
mod vello_gpu;

use std::collections::BTreeSet;
use std::rc::Rc;

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::args::FramesArgs;
use crate::devices::Devices;
use crate::frames::{Picture, Pose, Shot, Work};

pub trait Renderer {
    /// Reads the font and lays the text out. It is not timed, so it must not build any glyph.
    fn load(&mut self, work: &Work) -> Result<()>;
    /// One frame of the work last loaded: update, record, submit and wait.
    fn draw(&mut self, work: &Work, shot: &Shot) -> Result<()>;
    fn read(&mut self) -> Result<Picture>;
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Quadink,
    #[serde(rename = "hb-gpu")]
    HbGpu,
    Vello,
    #[value(name = "vello_gpu", alias = "vello-gpu")]
    VelloGpu,
    Glyphon,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Quadink => "quadink",
            Self::HbGpu => "hb-gpu",
            Self::Vello => "vello",
            Self::VelloGpu => "vello_gpu",
            Self::Glyphon => "glyphon",
        }
    }

    fn hardest_pose(self) -> Pose {
        match self {
            Self::Quadink | Self::HbGpu => Pose::Perspective,
            Self::Vello | Self::VelloGpu => Pose::Turned,
            Self::Glyphon => Pose::Upright,
        }
    }
}

/// The renderers in this run, and what it takes to make them.
pub struct Bench {
    /// quadink is first.
    pub kinds: Vec<Kind>,
    pub devices: Devices,
    harfbuzz: Option<(Rc<hb_gpu::Library>, hb_gpu::Shaders)>,
}

impl Bench {
    pub fn new(args: &FramesArgs) -> Result<Self> {
        let kinds = Vec::from_iter(BTreeSet::from_iter(args.peers.iter().copied().chain([Kind::Quadink])));
        let load = || -> Result<_> {
            let library = hb_gpu::Library::load(args.harfbuzz.as_deref())?;
            let shaders = hb_gpu::Shaders::compile(&library, args.hb_one_sample)?;
            Ok((Rc::new(library), shaders))
        };
        let harfbuzz = kinds.contains(&Kind::HbGpu).then(load).transpose()?;
        Ok(Self { kinds, devices: Devices::open(args.device.as_deref())?, harfbuzz })
    }

    pub fn harfbuzz_version(&self) -> Option<String> {
        self.harfbuzz.as_ref().map(|(library, _)| library.version())
    }

    pub fn able(&self, pose: Pose) -> impl Iterator<Item = Kind> {
        self.kinds.iter().copied().filter(move |kind| pose <= kind.hardest_pose())
    }

    /// A new one, with empty caches and a target of its own.
    pub fn renderer(&self, kind: Kind) -> Result<Box<dyn Renderer>> {
        Ok(match kind {
            Kind::Quadink => Box::new(quadink::Quadink::new(&self.devices)?),
            Kind::HbGpu => {
                let (library, shaders) = self.harfbuzz.as_ref().context("HarfBuzz is not loaded")?;
                Box::new(hb_gpu::HbGpu::new(&self.devices, library, shaders)?)
            }
            Kind::Vello => Box::new(vello::Vello::new(&self.devices)?),
            Kind::VelloGpu => Box::new(vello_gpu::VelloGpu::new(&self.devices)),
            Kind::Glyphon => Box::new(glyphon::Glyphon::new(&self.devices)),
        })
    }
}
