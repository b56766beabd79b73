use glam::DVec2;

use super::{Outline, Triangle, mesh};
use crate::Font;

/// What a glyph is made of, for those who want to look: its cleaned outline and its mesh, in ems.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Anatomy {
    /// Start, control point and end of each quadratic. A straight edge has its control point on its start.
    pub curves: Vec<[DVec2; 3]>,
    /// Empty for a glyph that gets no mesh.
    pub triangles: Vec<Triangle>,
}

impl Anatomy {
    /// Takes apart a glyph, such as one from [`Font::glyph`]. `None` if the font cannot give its outline.
    pub fn of(font: &Font, glyph: u16) -> Option<Self> {
        let outline = Outline::new(&font.outline(glyph).ok()?);
        Some(Self {
            curves: outline.curves().map(|curve| [curve.from, curve.control, curve.to]).collect(),
            triangles: mesh::triangulate(&outline).unwrap_or_default(),
        })
    }
}
