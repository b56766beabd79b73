//! Finds the labels that a camera may see, from back to front.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{Camera, Chunk, Extent, Group, LabelId, Lens, Placed, Rank, Scene, Summary};
use crate::Bounds;

/// With more than this share of a scene in view, walking its whole stack is quicker than sorting what was found.
const MOST_TO_SORT: usize = 12;

/// A label that may be in view.
#[derive(Clone, Copy)]
pub(crate) struct Sighting<'a> {
    pub id: LabelId,
    pub slot: u32,
    pub summary: &'a Summary,
    pub lens: &'a Lens,
    scene: &'a Scene,
}

impl<'a> Sighting<'a> {
    pub fn placed(&self) -> &'a Placed {
        self.scene.labels[self.slot as usize].as_ref().expect("only slots in use are filed")
    }
}

/// Working memory for finding them.
#[derive(Default)]
pub(crate) struct Survey {
    /// For each layer; `None` where it is hidden.
    lenses: Vec<Option<Lens>>,
    world: Option<Lens>,
    /// For each bit of a chunk's `layers`, a number that changes with any of those layers, as this camera sees them.
    layer_states: Vec<u64>,
    found: Vec<u32>,
    /// What was found, in order, unless that was most of the scene.
    sorted: Vec<(Rank, u32)>,
    is_sorted: bool,
}

impl Survey {
    /// Looks for what touches `window`, in the image's pixels.
    pub fn look(&mut self, scene: &Scene, camera: &Camera, window: Bounds) {
        let is_shown = |layer: &super::Layer| {
            layer.group.visible && !layer.index.is_empty() && camera.groups.include(layer.number) && !window.is_empty()
        };
        self.lenses.clear();
        self.lenses
            .extend(scene.layers.iter().map(|layer| is_shown(layer).then(|| Lens::new(camera, &layer.group, window))));
        self.world = (!window.is_empty()).then(|| Lens::new(camera, &Group::default(), window));
        self.layer_states.clear();
        self.layer_states.resize(64, 0);
        for (index, (layer, lens)) in scene.layers.iter().zip(&self.lenses).enumerate() {
            let state = &mut self.layer_states[index % 64];
            *state = FxBuildHasher.hash_one((*state, layer.revision, lens.is_some()));
        }
        self.found.clear();
        self.is_sorted = match &camera.selection {
            Some(selection) => {
                let is_shown = |id: &&LabelId| scene.placed(**id).is_ok_and(|placed| placed.own.visible);
                self.found.extend(selection.labels().iter().filter(is_shown).map(|id| id.slot));
                true
            }
            None => scene.layers.iter().zip(&self.lenses).all(|(layer, lens)| {
                let limit = scene.count / MOST_TO_SORT;
                lens.as_ref()
                    .is_none_or(|lens| layer.index.find(&|extent| lens.may_see(extent), limit, &mut self.found))
            }),
        };
        self.sorted.clear();
        for &slot in self.found.iter().take_while(|_| self.is_sorted) {
            let summary = &scene.summaries[slot as usize];
            if self.lenses[summary.layer as usize].as_ref().is_some_and(|lens| lens.may_see(&Extent::of(summary))) {
                self.sorted.extend(scene.labels[slot as usize].as_ref().map(|placed| (placed.rank(), slot)));
            }
        }
        self.sorted.sort_unstable();
    }

    /// A number that changes with any group that the chunk has labels of.
    pub fn groups_of(&self, chunk: &Chunk) -> u64 {
        let states = (0..).zip(&self.layer_states).filter(|(bit, _)| chunk.layers >> bit & 1 == 1);
        states.fold(0, |sum, (_, state)| FxBuildHasher.hash_one((sum, state)))
    }

    /// The dimmed labels that may be in view, in order.
    pub fn dimmed<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = Sighting<'a>> {
        let all = scene.dimmed.iter().take_while(|_| !self.is_sorted);
        let slots = self.sorted.iter().filter(|entry| scene.dimmed.contains(entry)).chain(all);
        slots.filter_map(|&(_, slot)| self.sighting(scene, slot)).filter(Sighting::may_be_seen)
    }

    /// The camera as it sees the world's own coordinates.
    pub fn world(&self) -> Option<&Lens> {
        self.world.as_ref()
    }

    /// The slots that the last [`look`](Self::look) found, in order. Empty if it gave up, and left it to `chunks`.
    pub fn found(&self) -> impl Iterator<Item = u32> {
        self.sorted.iter().map(|&(_, slot)| slot)
    }

    /// The whole scene if much of it is in view, and otherwise nothing.
    pub fn chunks<'a>(&self, scene: &'a Scene) -> &'a [Chunk] {
        if self.is_sorted { &[] } else { &scene.stack.chunks }
    }

    /// `None` if the label's group is hidden.
    #[inline]
    pub fn sighting<'a>(&'a self, scene: &'a Scene, slot: u32) -> Option<Sighting<'a>> {
        let summary = &scene.summaries[slot as usize];
        Some(Sighting {
            id: scene.id_at(slot),
            slot,
            summary,
            lens: self.lenses[summary.layer as usize].as_ref()?,
            scene,
        })
    }

    /// Every label that may be in view, in order.
    pub fn sightings<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = Sighting<'a>> {
        let slots = self.found().chain(self.chunks(scene).iter().flat_map(|chunk| chunk.slots.iter().copied()));
        slots.filter_map(|slot| self.sighting(scene, slot)).filter(Sighting::may_be_seen)
    }
}

impl Sighting<'_> {
    /// A quick test that reads only the summary.
    pub fn may_be_seen(&self) -> bool {
        self.lens.may_see(&Extent::of(self.summary))
    }
}
