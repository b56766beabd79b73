//! The Loop-Blinn mesh: one triangulation of the glyph and its margin, so that every pixel is shaded once.
//!
//! Its words are cells, which corners use; then the vertices, each followed by the gradients of its u and v; then the indices. An index is the
//! offset of its vertex, which is a multiple of four, with the triangle's sign in the two spare bits.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec2};
use rustc_hash::FxHashMap;
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::geometry::{Curve, encloses, sides};
use super::sleeve::{Edges, MARGIN, Sleeve, uv_gradients};
use super::{Built, Form, FormHeader, Outline, cells};
use crate::Bounds;

/// A glyph with more pieces has too many triangles to gain from them.
const MAX_PIECES: usize = 1500;

/// One triangle of a glyph's mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle {
    /// Its corners, in ems, anticlockwise.
    pub corners: [DVec2; 3],
    /// How its pixels are shaded.
    pub kind: TriangleKind,
    uv: [DVec2; 3],
    /// Of u and of v.
    gradients: [DVec2; 2],
}

/// How the pixels of a triangle are shaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TriangleKind {
    /// Wholly inside the glyph.
    Interior,
    /// Along a straight edge.
    Line,
    /// Along a curve that bulges out of the ink.
    Convex,
    /// Along a curve that bulges into the ink.
    Concave,
    /// At a corner or a thin part, where several edges can share a pixel.
    Corner,
}

/// `MeshVertex` in `shaders/mesh.vert`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct MeshVertex {
    pub position: Vec2,
    /// Loop-Blinn coordinates, or at a corner the position among the cells.
    pub uv: Vec2,
}

pub(super) fn build(outline: &Outline) -> Option<Built> {
    let triangles = crate::error::contain(|| triangulate(outline))??;
    let mut words = cells::build(outline, Form::MESH_CELLS, false);
    words.resize(words.len().next_multiple_of(4), 0);
    let cells_per_em = FormHeader::of(&words).squares_per_em.as_dvec2();
    let mut offsets = FxHashMap::<[u32; 8], u32>::default();
    let mut indices = Vec::with_capacity(3 * triangles.len());
    for triangle in &triangles {
        for (position, uv) in triangle.corners.into_iter().zip(triangle.uv) {
            let (uv, sign_plus_one) = match triangle.kind {
                TriangleKind::Concave => (uv, 0),
                TriangleKind::Interior => (uv, 1),
                TriangleKind::Line | TriangleKind::Convex => (uv, 2),
                TriangleKind::Corner => ((position - outline.origin) * cells_per_em, 3),
            };
            let [u, v] = if sign_plus_one == 3 {
                [DVec2::X, DVec2::Y].map(|axis| axis * cells_per_em)
            } else {
                triangle.gradients
            };
            let vertex = bytemuck::cast(
                [[position, uv], [u, v]].map(|[a, b]| MeshVertex { position: a.as_vec2(), uv: b.as_vec2() }),
            );
            let offset = offsets.entry(vertex).or_insert_with(|| {
                words.extend(vertex);
                (words.len() - vertex.len()) as u32
            });
            indices.push(*offset + sign_plus_one);
        }
    }
    words.extend(&indices);
    Some(Built { words, index_count: indices.len() as u32 })
}

/// Any triangulation would draw rightly, since each triangle is classed by what it really touches. The sleeves and
/// fences only keep the costly class small.
pub(super) fn triangulate(outline: &Outline) -> Option<Vec<Triangle>> {
    if outline.pieces.len() > MAX_PIECES {
        return None;
    }
    let edges = Edges::new(outline);
    let mut fitting = edges.fit_sleeves();
    let mut plane = Plane::default();
    let frame = outline.bounds().grown(DVec2::splat(4.0 * MARGIN));
    for point in frame.corners().into_iter().chain(fitting.fence_posts) {
        plane.vertex(point)?;
    }
    fitting.sleeves.retain(|sleeve| sides(&sleeve.polygon).all(|side| plane.constrain(side).is_some()));
    if fitting.sleeves.is_empty() {
        return None;
    }
    for fence in fitting.fences {
        plane.constrain(fence);
    }
    let faces = plane.triangulation.inner_faces().map(|face| face.positions().map(|p| DVec2::new(p.x, p.y)));
    Some(faces.filter_map(|corners| classify(corners, &edges, &fitting.sleeves)).collect())
}

fn classify(corners: [DVec2; 3], edges: &Edges, sleeves: &[Sleeve]) -> Option<Triangle> {
    let centre = corners.iter().sum::<DVec2>() / 3.0;
    let dot = Bounds { min: centre, max: centre };
    if let Some(sleeve) = sleeves.iter().find(|s| s.bounds.overlaps(dot) && encloses(sides(&s.polygon), centre)) {
        return Some(along(&edges.0[sleeve.piece].curve, corners));
    }
    let kind = match edges.touch(&corners) {
        true => TriangleKind::Corner,
        false => edges.enclose(centre).then_some(TriangleKind::Interior)?,
    };
    Some(Triangle { corners, kind, uv: [DVec2::ZERO; 3], gradients: [DVec2::ZERO; 2] })
}

fn along(curve: &Curve, corners: [DVec2; 3]) -> Triangle {
    let (kind, [u, v]) = if curve.is_straight() {
        // With u at zero, `u² - v` is the signed distance from the line.
        (TriangleKind::Line, [DVec2::ZERO, (curve.to - curve.from).normalize().perp()])
    } else {
        (if curve.turn() > 0.0 { TriangleKind::Convex } else { TriangleKind::Concave }, uv_gradients(curve))
    };
    Triangle {
        corners,
        kind,
        uv: corners.map(|corner| DVec2::new(u.dot(corner - curve.from), v.dot(corner - curve.from))),
        gradients: [u, v],
    }
}

#[derive(Default)]
struct Plane {
    triangulation: ConstrainedDelaunayTriangulation<Point2<f64>>,
    vertices: FxHashMap<[u32; 2], FixedVertexHandle>,
}

impl Plane {
    /// Points are rounded first, so that the triangles are as sound on the GPU as here.
    fn vertex(&mut self, point: DVec2) -> Option<FixedVertexHandle> {
        let rounded = point.as_vec2();
        let key = bytemuck::cast(rounded);
        if let Some(&known) = self.vertices.get(&key) {
            return Some(known);
        }
        let vertex = self.triangulation.insert(Point2::new(rounded.x.into(), rounded.y.into())).ok()?;
        self.vertices.insert(key, vertex);
        Some(vertex)
    }

    /// Makes the segment a side of triangles, unless it crosses one that was made so before.
    fn constrain(&mut self, [from, to]: [DVec2; 2]) -> Option<()> {
        let (from, to) = (self.vertex(from)?, self.vertex(to)?);
        (from == to || !self.triangulation.try_add_constraint(from, to).is_empty()).then_some(())
    }
}
