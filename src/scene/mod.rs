//! Retained labels, and how a camera sees them.

#![forbid(unsafe_code)]

mod camera;
mod declutter;
mod label;
mod laid_out;
mod lens;
mod octree;
mod paths;
mod pick;
mod placed;
mod projection;
mod stack;
mod style;
mod summary;
mod survey;

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::DAffine3;
use rustc_hash::FxHashMap;

pub use camera::{Camera, Groups, Rect, Tile};
pub use declutter::{Declutter, Selection};
pub use label::Label;
pub use laid_out::{LaidOut, Measures};
pub(crate) use lens::Lens;
pub use paths::InkPath;
pub use pick::Hit;
pub(crate) use placed::Placed;
pub(crate) use projection::{Footprint, Footprints, Projection, Visibility};
pub use style::{Anchor, Content, Corner, Depth, Stroke, Surface, Units, Width};
pub(crate) use summary::{Plain, Summary};
pub(crate) use survey::{Sighting, Survey};

use crate::{Carets, Color, Error, Fonts, Result};
pub(crate) use octree::Extent;
use octree::Octree;
use placed::Rank;
pub(crate) use stack::Chunk;
use stack::Stack;

/// A way to draw glyphs. All give the same picture; they differ in speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Technique {
    /// Whichever is fastest at each glyph's size on screen, and a bar of the same weight for text too small to read.
    #[default]
    Auto,
    /// Loop-Blinn triangles, for large text.
    Mesh,
    /// Exact area from the curves near each pixel, at any size.
    Cells,
    /// A summed-area table, for small text.
    Table,
}

/// Shows how glyphs are drawn, in place of their own colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DebugView {
    /// The picture itself.
    #[default]
    Off,
    /// Each glyph in the colour of its technique.
    Technique,
    /// A tint of a quarter's opacity for each time that a pixel is shaded for a glyph.
    Overdraw,
}

impl DebugView {
    /// Red.
    pub const MESH: Color = Color::hex(0xd6_2d_20);
    /// Green.
    pub const CELLS: Color = Color::hex(0x00_96_4b);
    /// Blue.
    pub const TABLE: Color = Color::hex(0x1e_64_e6);
    /// Purple, for stroke fonts and halos.
    pub const OTHER: Color = Color::hex(0x96_46_c8);
}

/// A label's handle. It is never reused, and means nothing to another scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LabelId {
    scene: u64,
    slot: u32,
    generation: u32,
}

impl LabelId {
    /// What an [id target](crate::Output::Ids) holds where this label is drawn. It is never zero.
    pub fn to_pixel(self) -> u32 {
        (self.slot + 1) | self.generation << 24
    }
}

/// What the labels of a group, or layer, have in common. Changing it costs the same however many they are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Group {
    /// Whether they are drawn and can be picked.
    pub visible: bool,
    /// A colour for their text, in place of their own. A highlight still shows.
    pub color: Option<Color>,
    /// From their coordinates to the world's. Pinned labels do not move.
    pub transform: DAffine3,
}

impl Default for Group {
    fn default() -> Self {
        Self { visible: true, color: None, transform: DAffine3::IDENTITY }
    }
}

/// A group and its labels.
#[derive(Debug, Default)]
struct Layer {
    number: u32,
    group: Group,
    revision: u64,
    index: Octree,
}

/// A set of labels. It holds nothing of the GPU's, so any renderer can draw it, any number of times.
#[derive(Debug)]
pub struct Scene {
    id: u64,
    revision: u64,
    fonts: Fonts,
    technique: Technique,
    debug_view: DebugView,
    /// These three are indexed by slot.
    labels: Vec<Option<Placed>>,
    summaries: Vec<Summary>,
    generations: Vec<u32>,
    vacant: Vec<u32>,
    count: usize,
    newest_age: u64,
    /// The slots of the visible labels, from back to front.
    stack: Stack,
    dimmed: BTreeSet<(Rank, u32)>,
    layers: Vec<Layer>,
    layer_of_group: FxHashMap<u32, u32>,
}

impl Scene {
    /// The most labels that a scene holds.
    pub const MAX_LABELS: usize = (1 << 24) - 1;

    /// An empty scene, with the fonts for labels that name none.
    pub fn new(fonts: impl Into<Fonts>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            revision: 0,
            fonts: fonts.into(),
            technique: Technique::Auto,
            debug_view: DebugView::Off,
            labels: Vec::new(),
            summaries: Vec::new(),
            generations: Vec::new(),
            vacant: Vec::new(),
            count: 0,
            newest_age: 0,
            stack: Stack::default(),
            dimmed: BTreeSet::new(),
            layers: Vec::new(),
            layer_of_group: FxHashMap::default(),
        }
    }

    /// The fonts for labels that name none.
    pub fn fonts(&self) -> &Fonts {
        &self.fonts
    }

    /// Lays a label out and adds it.
    pub fn add(&mut self, label: Label) -> Result<LabelId> {
        self.check_room(1)?;
        Ok(self.insert(LaidOut::new(label, &self.fonts)?))
    }

    /// Adds labels that were laid out elsewhere: all of them or, on an error, none.
    pub fn extend(&mut self, labels: Vec<LaidOut>) -> Result<Vec<LabelId>> {
        self.check_room(labels.len())?;
        if labels.iter().any(|label| label.0.style.default_fonts != self.fonts) {
            return Err(Error::Invalid("the labels were not laid out with this scene's fonts".into()));
        }
        self.labels.reserve(labels.len());
        self.summaries.reserve(labels.len());
        Ok(labels.into_iter().map(|label| self.insert(label)).collect())
    }

    /// Changes a label, laying it out again only if it must. If the result is refused, nothing changes.
    pub fn edit(&mut self, id: LabelId, change: impl FnOnce(&mut Label)) -> Result<()> {
        let before = self.placed(id)?;
        let mut label = before.label();
        change(&mut label);
        if label == before.label() {
            return Ok(());
        }
        label.age = before.own.age;
        let after = Placed::new(label, &self.fonts, Some(before))?;
        // Most edits leave the label where it is in the stack.
        let restacks = (before.rank(), before.own.visible) != (after.rank(), after.own.visible);
        self.unfile(id.slot, restacks);
        let summary = Summary::of(&after);
        self.file(id.slot, after, summary, restacks);
        Ok(())
    }

    /// Takes a label out, and hands it back.
    pub fn remove(&mut self, id: LabelId) -> Result<Label> {
        let label = self.get(id)?;
        self.unfile(id.slot, true);
        self.count -= 1;
        self.generations[id.slot as usize] += 1;
        if id.generation < u32::MAX - 1 {
            self.vacant.push(id.slot);
        }
        Ok(label)
    }

    /// Reads a label back.
    pub fn get(&self, id: LabelId) -> Result<Label> {
        Ok(self.placed(id)?.label())
    }

    /// How much room a label takes.
    pub fn measure(&self, id: LabelId) -> Result<Measures<'_>> {
        Ok(self.placed(id)?.measure())
    }

    /// Where a caret can stand in a label's text. This lays the text out again, so keep the result until it changes.
    pub fn carets(&self, id: LabelId) -> Result<Carets> {
        Ok(self.placed(id)?.carets())
    }

    /// A label's outlines, in the order in which they are drawn.
    pub fn paths(&self, id: LabelId) -> Result<Vec<InkPath>> {
        Ok(self.placed(id)?.paths())
    }

    /// Every label, in no particular order.
    pub fn ids(&self) -> impl Iterator<Item = LabelId> {
        (0..).zip(&self.labels).filter(|(_, label)| label.is_some()).map(|(slot, _)| self.id_at(slot))
    }

    /// How many labels there are.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The label that drew a pixel of an [id target](crate::Output::Ids), unless it has been removed since.
    ///
    /// A pixel has only eight bits to tell apart the labels that have used one place in the scene, so read it back
    /// before 256 more are removed.
    pub fn label_at_pixel(&self, pixel: u32) -> Option<LabelId> {
        let slot = (pixel & 0xff_ffff).checked_sub(1)?;
        self.labels.get(slot as usize)?.as_ref()?;
        Some(self.id_at(slot)).filter(|id| id.to_pixel() == pixel)
    }

    /// A group's settings. Every number names a group, which starts with the default ones.
    pub fn group(&self, number: u32) -> Group {
        self.layer_of_group.get(&number).map(|&layer| self.layers[layer as usize].group).unwrap_or_default()
    }

    /// Hides, recolours or moves a group.
    pub fn set_group(&mut self, number: u32, group: Group) -> Result<()> {
        if !group.transform.is_finite() {
            return Err(Error::Invalid("a group's transform must be finite".into()));
        }
        let layer = self.layer(number) as usize;
        if std::mem::replace(&mut self.layers[layer].group, group) != group {
            self.revision += 1;
            self.layers[layer].revision = self.revision;
        }
        Ok(())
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

    /// The debug view in force.
    pub fn debug_view(&self) -> DebugView {
        self.debug_view
    }

    /// Shows how glyphs are drawn.
    pub fn set_debug_view(&mut self, view: DebugView) {
        self.revision += u64::from(view != self.debug_view);
        self.debug_view = view;
    }

    fn check_room(&self, more: usize) -> Result<()> {
        if self.labels.len() - self.vacant.len() + more > Self::MAX_LABELS {
            return Err(Error::Invalid(format!("a scene holds at most {} labels", Self::MAX_LABELS)));
        }
        Ok(())
    }

    fn insert(&mut self, LaidOut(mut placed, summary): LaidOut) -> LabelId {
        if placed.own.age.0 == 0 {
            placed.own.age.0 = self.newest_age + 1;
        }
        self.newest_age = self.newest_age.max(placed.own.age.0);
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.labels.push(None);
            self.generations.push(0);
            self.labels.len() as u32 - 1
        });
        self.count += 1;
        self.file(slot, placed, summary, true);
        self.id_at(slot)
    }

    fn file(&mut self, slot: u32, placed: Placed, summary: Summary, stacks: bool) {
        let (entry, layer) = ((placed.rank(), slot), self.layer(placed.own.group));
        self.summaries.resize(self.labels.len(), summary);
        self.summaries[slot as usize] = Summary { layer, ..summary };
        if placed.own.visible {
            self.layers[layer as usize].index.insert(slot, &mut self.summaries);
            if stacks {
                let rank_of = |other: u32| self.labels[other as usize].as_ref().map(Placed::rank).unwrap_or_default();
                self.stack.insert(entry, layer, rank_of);
            } else {
                self.stack.touch(entry, layer);
            }
            if placed.depth() == Depth::Dimmed {
                self.dimmed.insert(entry);
            }
        }
        self.labels[slot as usize] = Some(placed);
        self.revision += 1;
    }

    fn unfile(&mut self, slot: u32, unstacks: bool) {
        if let Some(placed) = self.labels[slot as usize].take().filter(|placed| placed.own.visible) {
            let (entry, layer) = ((placed.rank(), slot), self.summaries[slot as usize].layer);
            self.layers[layer as usize].index.remove(slot, &mut self.summaries);
            if unstacks {
                self.stack.remove(entry, layer);
            }
            self.dimmed.remove(&entry);
        }
        self.revision += 1;
    }

    fn layer(&mut self, number: u32) -> u32 {
        *self.layer_of_group.entry(number).or_insert_with(|| {
            self.layers.push(Layer { number, ..Layer::default() });
            self.layers.len() as u32 - 1
        })
    }

    fn placed(&self, id: LabelId) -> Result<&Placed> {
        let label = self.labels.get(id.slot as usize).and_then(Option::as_ref);
        label.filter(|_| self.id_at(id.slot) == id).ok_or(Error::StaleLabel)
    }

    fn id_at(&self, slot: u32) -> LabelId {
        LabelId { scene: self.id, slot, generation: self.generations[slot as usize] }
    }

    pub(crate) fn has_dimmed_labels(&self) -> bool {
        !self.dimmed.is_empty()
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
