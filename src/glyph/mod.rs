//! From a raw outline to the forms that the GPU draws.
//!
//! Every form but a pen's is built from the same [`Outline`], and is a block of words that starts with a [`FormHeader`].

#![forbid(unsafe_code)]

mod anatomy;
mod cells;
mod distance;
mod geometry;
mod mesh;
mod outline;
mod patches;
mod pen;
mod sleeve;
mod strokes;
mod table;
mod union;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, UVec2, Vec2};

use crate::Bounds;
use crate::font::Source;
pub use anatomy::Anatomy;
#[cfg(test)]
pub(crate) use mesh::MeshVertex;
pub use mesh::{Triangle, TriangleKind};
pub(crate) use outline::Outline;

/// A way to draw a glyph, at a level of detail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    Mesh,
    /// Right for boxes whose sides are at most `1 / per_em` ems; for any box when that is zero.
    Cells {
        per_em: u16,
    },
    /// The same in fewer, larger cells: just as exact, far quicker to build, and slower to draw.
    Draft {
        per_em: u16,
    },
    /// A summed-area table of `per_em` texels an em.
    Table {
        per_em: u16,
    },
    /// Signed distance, at `per_em` texels an em, as far as `reach` 64ths of an em from the outline.
    Distance {
        per_em: u16,
        reach: u8,
    },
    /// A coarse distance field that reaches far, with the order in which a pen would write the glyph.
    Strokes,
    /// The centre lines of a stroke glyph, for a pen that with a pixel spans two to the power of `reach` ems each way.
    Pen {
        reach: i8,
    },
}

impl Form {
    /// The farthest, in ems, that a pixel may reach from its centre for the mesh to be right.
    pub const MESH_REACH: f64 = sleeve::MARGIN;
    /// How far from the outline the field of `Strokes` reaches, in ems.
    pub const STROKES_REACH: f64 = 0.375;
    /// Cells are never smaller than at this level, and from it on they have patches.
    pub const SMALLEST_CELLS: u16 = 128;
    /// The cells under a mesh's corners.
    pub const MESH_CELLS: u16 = 64;

    /// The form's words, or `None` for a glyph too intricate for a mesh or too large for a table.
    pub fn build(self, source: &Source, glyph: u16) -> Option<Built> {
        let outline = || Outline::of(source, glyph);
        match self {
            Self::Pen { reach } => {
                Some(Built { words: pen::build(source.center_lines(glyph)?, f64::from(reach).exp2()), index_count: 0 })
            }
            Self::Mesh => mesh::build(&outline()),
            Self::Cells { per_em } => {
                let mut words = cells::build(&outline(), per_em, false);
                let patches = if per_em >= Self::SMALLEST_CELLS { patches::of(&words) } else { Vec::new() };
                words.extend(&patches);
                Some(Built { words, index_count: patches.len() as u32 })
            }
            Self::Draft { per_em } => Some(Built { words: cells::build(&outline(), per_em, true), index_count: 0 }),
            Self::Table { per_em } => Some(Built { words: table::build(&outline(), per_em)?, index_count: 0 }),
            Self::Strokes => Some(Built { words: strokes::build(&outline()), index_count: 0 }),
            Self::Distance { per_em, reach } => {
                Some(Built { words: distance::build(&outline(), per_em, f64::from(reach) / 64.0), index_count: 0 })
            }
        }
    }
}

pub(crate) struct Built {
    pub words: Vec<u32>,
    /// How many of the last words are a mesh's indices, or the patches of cells.
    pub index_count: u32,
}

/// `FormHeader` in `shaders/header.glsl`: how a grid of cells or texels lies on the glyph.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct FormHeader {
    /// The lower left corner of the glyph's quad and of the grid, in ems.
    pub origin: Vec2,
    /// The size of the quad, in ems.
    pub size: Vec2,
    pub squares_per_em: Vec2,
    /// Columns in the low half and rows in the high half.
    pub grid: u32,
    /// Outline units along a cell's side; zero for a table or a distance field; for a pen, cells to an em.
    pub units_per_cell: f32,
}

impl FormHeader {
    pub const WORDS: usize = size_of::<Self>() / 4;

    fn words(bounds: Bounds, squares_per_em: DVec2, grid: UVec2, units_per_cell: f64) -> Vec<u32> {
        let header = Self {
            origin: bounds.min.as_vec2(),
            size: bounds.size().as_vec2(),
            squares_per_em: squares_per_em.as_vec2(),
            grid: grid.x | grid.y << 16,
            units_per_cell: units_per_cell as f32,
        };
        bytemuck::cast_slice(&[header]).to_vec()
    }

    fn of(words: &[u32]) -> Self {
        bytemuck::cast_slice(&words[..Self::WORDS])[0]
    }
}
