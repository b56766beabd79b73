//! The atlas of encoded glyphs, and a quad for each use of one.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use quadink::glam::{DVec2, Vec2};

use super::library::{Encoder, Extents};
use crate::frames::{Line, Work};

const TEXEL_BYTES: usize = 8;

/// The inputs of `hb_gpu.vert`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    position: Vec2,
    in_glyph: Vec2,
    outward: Vec2,
    units_along_baseline: Vec2,
    first_texel: u32,
}

/// Indexed, because lavapipe is slow to draw small instances.
#[derive(Default)]
pub struct Quads {
    pub atlas: Vec<u8>,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// Each line's first quad.
    pub line_starts: Vec<usize>,
}

impl Quads {
    pub fn new(work: &Work, encoder: &mut Encoder) -> Result<Self> {
        let (mut quads, mut encoded) = (Self::default(), HashMap::new());
        for line in &work.lines {
            quads.line_starts.push(quads.vertices.len() / 4);
            for glyph in &line.glyphs {
                let (first_texel, extents) = match encoded.entry(glyph.id) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) => {
                        let first_texel = (quads.atlas.len() / TEXEL_BYTES) as u32;
                        *new.insert((first_texel, encoder.encode(glyph.id, &mut quads.atlas)?))
                    }
                };
                quads.push(line, glyph.at, work.size / encoder.units_per_em, first_texel, extents);
            }
        }
        Ok(quads)
    }

    fn push(&mut self, line: &Line, at: DVec2, scale: f64, first_texel: u32, extents: Extents) {
        let half = DVec2::new(extents.width.into(), extents.height.into()) / 2.0;
        let middle = DVec2::new(extents.left.into(), extents.top.into()) + half;
        self.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| self.vertices.len() as u32 + corner));
        self.vertices.extend([[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(DVec2::from).map(|corner| {
            let in_glyph = middle + corner * half.abs();
            Vertex {
                position: line.place.transform_point2(at + in_glyph * scale).as_vec2(),
                in_glyph: in_glyph.as_vec2(),
                outward: line.place.transform_vector2(corner).as_vec2(),
                units_along_baseline: (line.place.x_axis / scale).as_vec2(),
                first_texel,
            }
        }));
    }
}
