//! Sleeves: control triangles grown to hold an edge's whole ramp, wherever that edge has its pixels to itself.

use std::ops::Range;

use glam::DVec2;

use super::Outline;
use super::geometry::{Curve, encloses, is_near};
use crate::Bounds;

/// The room that a mesh leaves on each side of every edge, in ems.
pub(super) const MARGIN: f64 = 1.0 / 96.0;
/// Distances are measured to chords that stay this close to the curves.
const FLATNESS: f64 = 0.02 * MARGIN;
/// The distance from the chords that is sure to be `MARGIN` from the curves.
const CLEARANCE: f64 = MARGIN + FLATNESS;
/// How far from its edge a sleeve's border lies: enough to be clear despite a slight joint or bulge.
const OFFSET: f64 = 1.12 * MARGIN;
/// The cosine of the sharpest joint, 8°, that a pixel can treat as one edge.
const SMOOTH: f64 = 0.99;

/// A convex polygon around part of one piece.
pub(super) struct Sleeve {
    pub piece: usize,
    /// The borders on the left and on the right of the piece, each running along it.
    borders: [Vec<DVec2>; 2],
    pub polygon: Vec<DVec2>,
    pub bounds: Bounds,
    bulge: f64,
}

/// A piece, and what its sleeves need to know of it.
pub(super) struct Edge {
    pub curve: Curve,
    bounds: Bounds,
    chords: Vec<[DVec2; 2]>,
    previous: usize,
    next: usize,
    is_gentle: bool,
}

/// The pieces of an outline, in ems.
pub(super) struct Edges(pub Vec<Edge>);

/// The sleeves of an outline, and lines that fence off the corners and thin parts between them.
#[derive(Default)]
pub(super) struct Fitting {
    pub sleeves: Vec<Sleeve>,
    pub fence_posts: Vec<DVec2>,
    pub fences: Vec<[DVec2; 2]>,
}

/// The gradients of the Loop-Blinn coordinates, which are (0, 0), (½, 0) and (1, 1) at a curve's three points.
pub(super) fn uv_gradients(curve: &Curve) -> [DVec2; 2] {
    let v = (curve.control - curve.from).perp() / curve.turn();
    let control_weight = -(curve.to - curve.from).perp() / curve.turn();
    [0.5 * control_weight + v, v]
}

/// Whether `u² - v` is close enough to linear across the margin to stand for distance. It is not where the parabola
/// turns tightly, or where its other arm passes near.
fn is_gentle(curve: &Curve) -> bool {
    curve.is_straight() || {
        let [u, v] = uv_gradients(curve);
        let flattest = (0.5 * u.dot(v) / u.length_squared()).clamp(0.0, 1.0);
        (2.0 * flattest * u - v).length() >= 4.0 * MARGIN * u.length_squared()
    }
}

/// From a joint to where the borders of its two sides meet, given their unit normals.
fn mitre(before: DVec2, after: DVec2) -> DVec2 {
    (before + after) * (OFFSET / (1.0 + before.dot(after)))
}

impl Edges {
    pub fn new(outline: &Outline) -> Self {
        let edges = outline.curves().zip(&outline.pieces).map(|(curve, piece)| Edge {
            curve,
            bounds: curve.bounds(),
            chords: curve.chords(FLATNESS).collect(),
            previous: piece.previous,
            next: piece.next,
            is_gentle: is_gentle(&curve),
        });
        Self(edges.collect())
    }

    /// Whether a pixel centred anywhere in `polygon` could touch the outline.
    pub fn touch(&self, polygon: &[DVec2]) -> bool {
        any_near(self.0.iter(), polygon, CLEARANCE)
    }

    /// Whether `point`, which must not touch the outline, is in the ink.
    pub fn enclose(&self, point: DVec2) -> bool {
        let level = self.0.iter().filter(|edge| (edge.bounds.min.y..=edge.bounds.max.y).contains(&point.y));
        encloses(level.flat_map(|edge| edge.chords.iter().copied()), point)
    }

    pub fn fit_sleeves(&self) -> Fitting {
        let mut fitting = Fitting::default();
        // What runs beside the current contour, on its left and on its right.
        let mut borders: [Vec<DVec2>; 2] = Default::default();
        for (piece, edge) in self.0.iter().enumerate() {
            let mut reached = 0.0;
            for span in self.clear_spans(piece) {
                self.fence_crowded(piece, reached..span.start, &mut borders);
                reached = span.end;
                let sleeve = self.sleeve(piece, span);
                borders.iter_mut().zip(&sleeve.borders).for_each(|(border, part)| border.extend(part));
                fitting.sleeves.push(sleeve);
            }
            self.fence_crowded(piece, reached..1.0, &mut borders);
            self.fence_corner(piece, &mut borders);
            if edge.next <= piece {
                for mut border in std::mem::take(&mut borders) {
                    border.dedup();
                    fitting.fences.extend(super::geometry::sides(&border).filter(|fence| !self.touch(fence)));
                    fitting.fence_posts.append(&mut border);
                }
            }
        }
        fitting
    }

    fn normal(&self, piece: usize, t: f64) -> DVec2 {
        self.0[piece].curve.velocity(t).normalize().perp()
    }

    /// The left normals before and after the joint at the end of `piece`.
    fn joint(&self, piece: usize) -> (DVec2, DVec2) {
        (self.normal(piece, 1.0), self.normal(self.0[piece].next, 0.0))
    }

    fn ends_smoothly(&self, piece: usize) -> bool {
        let (before, after) = self.joint(piece);
        before.dot(after) > SMOOTH && self.0[piece].is_gentle && self.0[self.0[piece].next].is_gentle
    }

    /// From the piece to the left border. The two pieces at a smooth joint get the very same one.
    fn rung(&self, piece: usize, t: f64) -> DVec2 {
        let joint = [(0.0, self.0[piece].previous), (1.0, piece)].into_iter().find(|&(end, _)| end == t);
        match joint.filter(|&(_, before)| self.ends_smoothly(before)).map(|(_, before)| self.joint(before)) {
            Some((before, after)) => mitre(before, after),
            None => self.normal(piece, t) * OFFSET,
        }
    }

    fn sleeve(&self, piece: usize, Range { start, end }: Range<f64>) -> Sleeve {
        let curve = &self.0[piece].curve;
        let (from, to) = (curve.at(start), curve.at(end));
        let control = from + curve.velocity(start) * (0.5 * (end - start));
        let bulge = Curve { from, control, to }.bulge();
        let (first, last) = (self.rung(piece, start), self.rung(piece, end));
        let borders = [1.0, -1.0].map(|side: f64| {
            let mut border = vec![from + first * side, to + last * side];
            if bulge > 0.05 * MARGIN && side * curve.turn() < 0.0 {
                border.insert(1, control + mitre(self.normal(piece, start), self.normal(piece, end)) * side);
            }
            border
        });
        let polygon: Vec<DVec2> = borders[1].iter().chain(borders[0].iter().rev()).copied().collect();
        Sleeve { piece, bounds: Bounds::around(polygon.iter().copied()), polygon, borders, bulge }
    }

    /// The longest parts of a piece whose sleeves are clear of every other edge, and of the sleeves of those edges.
    fn clear_spans(&self, piece: usize) -> Vec<Range<f64>> {
        let edge = &self.0[piece];
        if !edge.is_gentle {
            return Vec::new();
        }
        let runs_on = |other: usize| {
            (other == edge.previous && self.ends_smoothly(other)) || (other == edge.next && self.ends_smoothly(piece))
        };
        let vicinity = edge.bounds.grown(DVec2::splat(3.0 * OFFSET + edge.curve.bulge()));
        let others: Vec<&Edge> = (self.0.iter().enumerate())
            .filter(|&(other, near)| near.bounds.overlaps(vicinity) && other != piece && !runs_on(other))
            .map(|(_, near)| near)
            .collect();
        // Of two sleeves that face each other, the one that bulges more leaves room for both.
        let is_clear = |span: Range<f64>| {
            let sleeve = self.sleeve(piece, span);
            !any_near(others.iter().copied(), &sleeve.polygon, OFFSET + sleeve.bulge)
        };

        let step = 0.5 * MARGIN / edge.curve.from.distance(edge.curve.to);
        let (mut spans, mut start) = (Vec::new(), 0.0);
        while start < 1.0 {
            let (mut clear, mut crowded) = ((start + 2.0 * step).min(1.0), 1.0);
            if !is_clear(start..clear) {
                start += step;
                continue;
            }
            if is_clear(start..1.0) {
                clear = 1.0;
            }
            while crowded - clear > step {
                let middle = clear.midpoint(crowded);
                *(if is_clear(start..middle) { &mut clear } else { &mut crowded }) = middle;
            }
            spans.push(start..clear);
            start = clear;
        }
        spans
    }

    /// Extends the borders along a part of a piece that has no sleeve.
    fn fence_crowded(&self, piece: usize, span: Range<f64>, borders: &mut [Vec<DVec2>; 2]) {
        let length = span.end - span.start;
        let parts = (length * (self.0[piece].curve.bulge() / MARGIN).sqrt()).ceil().max(1.0);
        for part in (0..parts as u32).take_while(|_| length > 0.0) {
            let at = |part: u32| {
                if f64::from(part) == parts { span.end } else { span.start + length * f64::from(part) / parts }
            };
            let (start, end) = (at(part), at(part + 1));
            // A corner sets its own posts.
            let skip_first = usize::from(start == 0.0 && !self.ends_smoothly(self.0[piece].previous));
            let skip_last = usize::from(end == 1.0 && !self.ends_smoothly(piece));
            for (border, posts) in borders.iter_mut().zip(self.sleeve(piece, start..end).borders) {
                border.extend(posts[skip_first..posts.len() - skip_last].iter().filter(|&&post| !self.touch(&[post])));
            }
        }
    }

    /// Takes the borders round a corner at the end of `piece`.
    fn fence_corner(&self, piece: usize, borders: &mut [Vec<DVec2>; 2]) {
        if self.ends_smoothly(piece) {
            return;
        }
        let (corner, (before, after)) = (self.0[piece].curve.to, self.joint(piece));
        for (border, side) in borders.iter_mut().zip([1.0, -1.0]) {
            let (is_sharp, is_outside) = (before.dot(after) < -0.3, side * before.perp_dot(after) <= 0.0);
            let posts = match (is_sharp, is_outside) {
                (true, true) => vec![(before * side - before.perp()) * OFFSET, (after * side + after.perp()) * OFFSET],
                (false, true) => vec![mitre(before, after) * side],
                (false, false) if before.dot(after) > 0.5 => vec![mitre(before, after) * side],
                (_, false) => Vec::new(),
            };
            border.extend(posts.into_iter().map(|post| corner + post).filter(|&post| !self.touch(&[post])));
        }
    }
}

fn any_near<'a>(edges: impl Iterator<Item = &'a Edge>, polygon: &[DVec2], reach: f64) -> bool {
    let bounds = Bounds::around(polygon.iter().copied());
    let vicinity = bounds.grown(DVec2::splat(reach));
    let mut chords = edges.filter(|edge| edge.bounds.overlaps(vicinity)).flat_map(|edge| &edge.chords);
    chords.any(|&chord| is_near(polygon, bounds, chord, reach))
}
