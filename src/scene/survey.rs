//! Finds the labels that a camera may see, from back to front.

use super::octree::Extent;
use super::{Camera, LabelId, Lens, Placed, Rank, Scene, Summary};
use crate::Bounds;

/// With more than this share of a scene in view, walking its whole stack is quicker than sorting what was found.
const MOST_TO_SORT: usize = 12;

/// A label that may be in view.
#[derive(Clone, Copy)]
pub(crate) struct Sighting<'a> {
    pub id: LabelId,
    pub summary: &'a Summary,
    pub lens: &'a Lens,
    scene: &'a Scene,
}

impl<'a> Sighting<'a> {
    pub fn placed(&self) -> &'a Placed {
        self.scene.labels[self.id.slot as usize].as_ref().expect("only slots in use are filed")
    }
}

/// Working memory for finding them.
#[derive(Default)]
pub(crate) struct Survey {
    /// For each layer; `None` where it is hidden.
    lenses: Vec<Option<Lens>>,
    found: Vec<u32>,
    /// What was found, in order, unless that was most of the scene.
    sorted: Vec<(Rank, u32)>,
    is_sorted: bool,
}

impl Survey {
    /// Looks for what touches `window`, in the image's pixels.
    pub fn look(&mut self, scene: &Scene, camera: &Camera, window: Bounds) {
        let is_shown =
            |layer: &super::Layer| layer.group.visible && camera.groups.include(layer.number) && !window.is_empty();
        self.lenses.clear();
        self.lenses
            .extend(scene.layers.iter().map(|layer| is_shown(layer).then(|| Lens::new(camera, &layer.group, window))));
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

    /// What the last [`look`](Self::look) at this scene found, and perhaps more.
    pub fn sightings<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = Sighting<'a>> {
        let everything = (!self.is_sorted).then_some(&scene.stack).into_iter().flatten();
        self.sorted.iter().chain(everything).filter_map(move |&(_, slot)| {
            let summary = &scene.summaries[slot as usize];
            let lens = self.lenses[summary.layer as usize].as_ref()?;
            Some(Sighting { id: scene.id_at(slot), summary, lens, scene })
        })
    }
}

impl Sighting<'_> {
    /// A quick test that reads only the summary.
    pub fn may_be_seen(&self) -> bool {
        self.lens.may_see(&Extent::of(self.summary))
    }
}
