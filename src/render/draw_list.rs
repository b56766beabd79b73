//! What to draw for one view, in order.
//!
//! All but meshes share a stream of quads, so any number of them blend in order in one draw. Meshes are drawn after the
//! quads of their batch, grouped by glyph, so a batch must end before a label that overlaps one of its meshes.

use std::fmt;
use std::ops::Range;

use glam::Vec4;

use super::cache::Resident;
use super::records::{Bar, IS_BARS, IS_SINGLE, Placement, Stretch};
use super::target::Program;
use crate::Bounds;

/// Labels with meshes whose boxes are kept apart in a batch. Further ones share the last box.
const MAX_MESH_BOXES: usize = 64;

pub(super) enum Draw {
    Quads {
        program: Program,
        quads: Range<u32>,
    },
    /// The range is of `mesh_placements`.
    Mesh {
        program: Program,
        mesh: Resident,
        placements: Range<u32>,
    },
}

impl fmt::Display for Draw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Quads { program, quads } => write!(f, "{program:?}: {} quads", quads.len()),
            Self::Mesh { program, mesh, placements } => {
                write!(f, "{program:?}: {} of {} triangles", placements.len(), mesh.index_count / 3)
            }
        }
    }
}

#[derive(Default)]
pub(super) struct DrawList {
    pub placements: Vec<Placement>,
    pub mesh_placements: Vec<Placement>,
    pub stretches: Vec<Stretch>,
    pub bars: Vec<Bar>,
    pub cuts: Vec<Vec4>,
    pub draws: Vec<Draw>,
    /// How many batches were ended by an overlap.
    pub breaks: usize,
    /// While set, quads are drawn only where the model hides them.
    pub is_ghostly: bool,
    quads: Range<u32>,
    quad_program: Option<Program>,
    meshes: Vec<((Program, Resident), Placement)>,
    /// The pixels under the batch's meshes.
    mesh_boxes: Vec<Bounds>,
}

impl DrawList {
    pub fn clear(&mut self) {
        self.placements.clear();
        self.mesh_placements.clear();
        self.stretches.clear();
        self.bars.clear();
        self.cuts.clear();
        self.draws.clear();
        (self.breaks, self.quads) = (0, 0..0);
    }

    /// Adds `count` quads, at least one, under one placement.
    pub fn push_quads(&mut self, program: Program, placement: Placement, count: u32) {
        let first_quad = self.quads.end;
        self.add_quads(program, 1);
        self.stretches[first_quad as usize / 32].starts |= 1 << (first_quad % 32);
        self.placements.push(Placement { first_quad, ..placement });
        self.add_quads(program, count - 1);
    }

    pub fn push_stored_bars(&mut self, placement: Placement, count: u32) {
        self.push_quads(Program::Bars, placement, count);
    }

    /// The view's own bars are all in one `space`, and those that follow one another share a placement.
    #[inline]
    pub fn push_bar(&mut self, bar: Bar, space: impl FnOnce() -> Placement) {
        const FLAGS: u32 = IS_BARS | IS_SINGLE;
        if self.placements.last().is_some_and(|last| last.flags == FLAGS) {
            self.add_quads(Program::Bars, 1);
        } else {
            self.push_quads(Program::Bars, Placement { flags: FLAGS, content: self.bars.len() as u32, ..space() }, 1);
        }
        self.bars.push(bar);
    }

    #[inline]
    fn add_quads(&mut self, program: Program, count: u32) {
        if *self.quad_program.get_or_insert(program) != program {
            self.quad_program = Some(Program::AnyQuad);
        }
        self.quads.end += count;
        while self.stretches.len() * 32 < self.quads.end as usize {
            self.stretches.push(Stretch { placements_before: self.placements.len() as u32, starts: 0 });
        }
    }

    pub fn push_mesh(&mut self, program: Program, mesh: Resident, placement: Placement) {
        self.meshes.push(((program, mesh), placement));
    }

    /// Notes the pixels of a label whose meshes were just pushed.
    pub fn cover_with_meshes(&mut self, pixels: Bounds) {
        match self.mesh_boxes.get_mut(MAX_MESH_BOXES - 1) {
            Some(last) => *last = last.union(pixels),
            None => self.mesh_boxes.push(pixels),
        }
    }

    /// Makes sure that what is pushed next, within these pixels, is drawn over everything so far.
    #[inline]
    pub fn rise_above(&mut self, pixels: impl FnOnce() -> Bounds) {
        if !self.mesh_boxes.is_empty() {
            let pixels = pixels();
            if self.mesh_boxes.iter().any(|mesh| mesh.overlaps(pixels)) {
                self.end_batch();
                self.breaks += 1;
            }
        }
    }

    pub fn end_batch(&mut self) {
        if let Some(program) = self.quad_program.take() {
            let program = if self.is_ghostly { Program::Ghost } else { program };
            self.draws.push(Draw::Quads { program, quads: self.quads.clone() });
        }
        self.quads.start = self.quads.end;
        self.meshes.sort_unstable_by_key(|&(mesh, _)| mesh);
        for same in self.meshes.chunk_by(|a, b| a.0 == b.0) {
            let (first, (program, mesh)) = (self.mesh_placements.len() as u32, same[0].0);
            self.mesh_placements.extend(same.iter().map(|&(_, placement)| placement));
            self.draws.push(Draw::Mesh { program, mesh, placements: first..self.mesh_placements.len() as u32 });
        }
        self.meshes.clear();
        self.mesh_boxes.clear();
    }
}
