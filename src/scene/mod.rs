//! Retained labels, and how a camera sees them.

#![forbid(unsafe_code)]

mod camera;
mod label;
mod projection;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::DVec2;
use slotmap::{DefaultKey, SlotMap};

pub use camera::{Camera, Viewport};
pub use label::{Anchor, Content, Label};
pub(crate) use projection::{Footprint, Footprints, Projection, Visibility};

use crate::layout::Layout;
use crate::{Bounds, Error, Fonts, Result};

/// A way to draw glyphs. All give the same picture; they differ in speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Technique {
    /// Whichever is fastest at each glyph's size on screen.
    #[default]
    Auto,
    /// Loop-Blinn triangles, for large text.
    Mesh,
    /// Exact area from the curves near each pixel, at any size.
    Cells,
    /// A summed-area table, for small text.
    Table,
}

/// A label's handle. It is never reused, and means nothing to another scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LabelId {
    scene: u64,
    slot: DefaultKey,
}

/// A label's extent along its own axes, from its anchor, in the units of its size.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measures<'a> {
    /// The box of the ink; empty if there is none.
    pub ink: Bounds,
    /// The wrapping width or else the longest line, from the first line's ascender to the last one's descender.
    pub block: Bounds,
    /// How many lines there are.
    pub lines: usize,
    /// The characters that no font could draw. Each is drawn as the font's sign for a missing glyph.
    pub missing: &'a [char],
}

/// A label with what was worked out from it.
#[derive(Debug)]
pub(crate) struct Placed {
    pub label: Label,
    pub layout: Layout,
    /// In the layout's ems.
    pub anchor: DVec2,
    age: u64,
}

/// A set of labels. It holds nothing of the GPU's, so any renderer can draw it, any number of times.
#[derive(Debug)]
pub struct Scene {
    id: u64,
    revision: u64,
    fonts: Fonts,
    technique: Technique,
    labels: SlotMap<DefaultKey, Placed>,
    /// From back to front, by order and then by age.
    stack: BTreeMap<(i32, u64), DefaultKey>,
}

impl Scene {
    /// An empty scene, with the fonts for labels that name none.
    pub fn new(fonts: impl Into<Fonts>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            revision: 0,
            fonts: fonts.into(),
            technique: Technique::Auto,
            labels: SlotMap::new(),
            stack: BTreeMap::new(),
        }
    }

    /// Lays a label out and adds it.
    pub fn add(&mut self, label: Label) -> Result<LabelId> {
        label.check()?;
        self.revision += 1;
        let layout = label.lay_out(&self.fonts);
        let (anchor, order, age) = (label.anchor_point(&layout, &self.fonts), label.order, self.revision);
        let slot = self.labels.insert(Placed { label, layout, anchor, age });
        self.stack.insert((order, age), slot);
        Ok(LabelId { scene: self.id, slot })
    }

    /// Changes a label, laying it out again only if it must. If the result is refused, nothing changes.
    pub fn edit(&mut self, id: LabelId, change: impl FnOnce(&mut Label)) -> Result<()> {
        let mut label = self.get(id)?.clone();
        change(&mut label);
        label.check()?;
        let placed = &mut self.labels[id.slot];
        if label == placed.label {
            return Ok(());
        }
        if !label.lays_out_like(&placed.label) {
            placed.layout = label.lay_out(&self.fonts);
        }
        if label.order != placed.label.order {
            self.stack.remove(&(placed.label.order, placed.age));
            self.stack.insert((label.order, placed.age), id.slot);
        }
        placed.anchor = label.anchor_point(&placed.layout, &self.fonts);
        placed.label = label;
        self.revision += 1;
        Ok(())
    }

    /// Takes a label out, and hands it back.
    pub fn remove(&mut self, id: LabelId) -> Result<Label> {
        self.placed(id)?;
        let placed = self.labels.remove(id.slot).ok_or(Error::StaleLabel)?;
        self.stack.remove(&(placed.label.order, placed.age));
        self.revision += 1;
        Ok(placed.label)
    }

    /// Reads a label back.
    pub fn get(&self, id: LabelId) -> Result<&Label> {
        Ok(&self.placed(id)?.label)
    }

    /// How much room a label takes.
    pub fn measure(&self, id: LabelId) -> Result<Measures<'_>> {
        let Placed { label, layout, anchor, .. } = self.placed(id)?;
        let scaled = |b: Bounds| Bounds { min: (b.min - anchor) * label.size, max: (b.max - anchor) * label.size };
        let (ink, block) = (scaled(layout.ink), scaled(layout.block));
        Ok(Measures { ink, block, lines: layout.line_count, missing: &layout.missing })
    }

    /// Every label, from back to front.
    pub fn labels(&self) -> impl Iterator<Item = (LabelId, &Label)> {
        self.back_to_front().map(|(id, placed)| (id, &placed.label))
    }

    /// The technique in force.
    pub fn technique(&self) -> Technique {
        self.technique
    }

    /// Forces one technique, for comparison. A glyph that it cannot draw rightly falls back to cells, and is reported.
    pub fn set_technique(&mut self, technique: Technique) {
        self.revision += u64::from(technique != self.technique);
        self.technique = technique;
    }

    fn placed(&self, id: LabelId) -> Result<&Placed> {
        self.labels.get(id.slot).filter(|_| id.scene == self.id).ok_or(Error::StaleLabel)
    }

    pub(crate) fn back_to_front(&self) -> impl Iterator<Item = (LabelId, &Placed)> {
        self.stack.values().map(|&slot| (LabelId { scene: self.id, slot }, &self.labels[slot]))
    }

    /// Differs between any two scenes, and between any two states of one.
    pub(crate) fn state(&self) -> (u64, u64) {
        (self.id, self.revision)
    }
}

/// An empty scene in the bundled font.
impl Default for Scene {
    fn default() -> Self {
        Self::new(Fonts::default())
    }
}
