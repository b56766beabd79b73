//! What to draw for one view, in order.
//!
//! Cells and tables share a stream of quads, so any number of them blend in order in one draw. Meshes are drawn after the
//! quads of their batch, grouped by glyph, so a batch must end before a label that overlaps one of its meshes.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};

use super::cache::Resident;
use super::target::Program;
use crate::Bounds;

/// Labels with meshes whose boxes are kept apart in a batch. Further ones share the last box.
const MAX_MESH_BOXES: usize = 64;

/// `Placement` in `shaders/instance.glsl`: a plane, and the style of some glyphs on it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Placement {
    /// Clip coordinates of the point that instances are measured from, and of a step of one em along x and along y.
    pub origin: Vec4,
    pub x_axis: Vec4,
    pub y_axis: Vec4,
    /// What a quad adds around the ink, in ems.
    pub margin: Vec2,
    pub color: u32,
    /// Boxes across a pixel, plus 256 times the boxes down it.
    pub boxes: u32,
}

/// `Instance` in `shaders/instance.glsl`: one glyph.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Instance {
    pub position: Vec2,
    /// The address of its form in the heap.
    pub form: u32,
    pub placement: u32,
}

pub(super) enum Draw {
    Quads { program: Program, instances: Range<u32> },
    Mesh { mesh: Resident, instances: Range<u32> },
}

#[derive(Default)]
pub(super) struct DrawList {
    pub placements: Vec<Placement>,
    pub instances: Vec<Instance>,
    pub draws: Vec<Draw>,
    /// How many batches were ended by an overlap.
    pub breaks: usize,
    first_quad: u32,
    quad_program: Option<Program>,
    meshes: Vec<(Resident, Instance)>,
    /// The pixels under the batch's meshes.
    mesh_boxes: Vec<Bounds>,
}

impl DrawList {
    pub fn clear(&mut self) {
        self.placements.clear();
        self.instances.clear();
        self.draws.clear();
        (self.breaks, self.first_quad) = (0, 0);
    }

    pub fn push_quad(&mut self, program: Program, instance: Instance) {
        if *self.quad_program.get_or_insert(program) != program {
            self.quad_program = Some(Program::AnyQuad);
        }
        self.instances.push(instance);
    }

    pub fn push_mesh(&mut self, mesh: Resident, instance: Instance) {
        self.meshes.push((mesh, instance));
    }

    /// Notes the pixels of a label whose meshes were just pushed.
    pub fn cover_with_meshes(&mut self, pixels: Bounds) {
        match self.mesh_boxes.get_mut(MAX_MESH_BOXES - 1) {
            Some(last) => *last = last.union(pixels),
            None => self.mesh_boxes.push(pixels),
        }
    }

    /// Makes sure that what is pushed next, within these pixels, is drawn over everything so far.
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
            self.draws.push(Draw::Quads { program, instances: self.first_quad..self.instances.len() as u32 });
        }
        self.meshes.sort_unstable_by_key(|&(mesh, _)| mesh);
        for same in self.meshes.chunk_by(|a, b| a.0 == b.0) {
            let first = self.instances.len() as u32;
            self.instances.extend(same.iter().map(|&(_, instance)| instance));
            self.draws.push(Draw::Mesh { mesh: same[0].0, instances: first..self.instances.len() as u32 });
        }
        self.meshes.clear();
        self.mesh_boxes.clear();
        self.first_quad = self.instances.len() as u32;
    }
}
