//! Turns the entities that are not text into straight lines and triangles.

use std::f64::consts::TAU;

use acadrust::EntityType as Entity;
use acadrust::entities::{EntityCommon, MultiLeader, Spline};
use glam::{DAffine3, DVec2, DVec3, DVec4, Vec4Swizzles};

use super::Piece;
use super::walk::{Place, Walker, plane, vector};

/// A circle strays by three ten-thousandths of its radius.
const CHORDS_PER_TURN: f64 = 128.0;
const CHORDS_PER_SPAN: usize = 12;
const MAX_DEGREE: usize = 25;

fn arc(center: DVec3, [major, minor]: [DVec3; 2], start: f64, sweep: f64) -> impl Iterator<Item = DVec3> {
    let chords = (sweep.abs().min(TAU) / TAU * CHORDS_PER_TURN).ceil().max(1.0);
    let angles = (0..=chords as u32).map(move |chord| start + sweep * f64::from(chord) / chords);
    angles.map(move |angle| center + major * angle.cos() + minor * angle.sin())
}

/// Anticlockwise from one angle to the other, and a whole turn if they are the same.
fn sweep(start: f64, end: f64) -> f64 {
    Some((end - start).rem_euclid(TAU)).filter(|&sweep| sweep > 1e-9).unwrap_or(TAU)
}

/// Each vertex has the bulge of the side that follows it.
fn polyline(vertices: Vec<(DVec3, f64)>, is_closed: bool) -> Vec<DVec3> {
    let mut points = Vec::from_iter(vertices.first().map(|&(point, _)| point));
    let ends = vertices.iter().skip(1).chain(vertices.first().filter(|_| is_closed));
    for (&(from, bulge), &(to, _)) in vertices.iter().zip(ends) {
        if bulge.abs() > 1e-9 {
            let center = from.midpoint(to) + DVec3::Z.cross(to - from) * (1.0 / bulge - bulge) / 4.0;
            points.extend(arc(center, [from - center, DVec3::Z.cross(from - center)], 0.0, 4.0 * bulge.atan()).skip(1));
        } else {
            points.push(to);
        }
    }
    points
}

/// A NURBS by de Boor's rule, or with no control points, a Catmull-Rom curve through the fit points.
fn spline(own: &Spline) -> Vec<DVec3> {
    let (degree, knots, count) = (own.degree as usize, &own.knots, own.control_points.len());
    let steps =
        |is_last: bool| (0..CHORDS_PER_SPAN + usize::from(is_last)).map(|step| step as f64 / CHORDS_PER_SPAN as f64);
    if degree > MAX_DEGREE || count <= degree || knots.len() != count + degree + 1 {
        let (fit, spans) = (&own.fit_points, own.fit_points.len().saturating_sub(1));
        let through = |span: usize| {
            let [a, b, c, d] =
                [span.saturating_sub(1), span, span + 1, (span + 2).min(spans)].map(|index| vector(fit[index]));
            steps(span + 1 == spans).map(move |t| {
                b.lerp(c, t * t * (3.0 - 2.0 * t)) + 0.5 * t * (1.0 - t) * ((1.0 - t) * (c - a) - t * (d - b))
            })
        };
        return (0..spans).flat_map(through).collect();
    }
    let at = |span: usize, t: f64| {
        let weighted = |index: usize| {
            vector(own.control_points[index]).extend(1.0) * own.weights.get(index).copied().unwrap_or(1.0)
        };
        let mut points: Vec<DVec4> = (span - degree..=span).map(weighted).collect();
        for (round, index) in (1..=degree).flat_map(|round| (round..=degree).rev().map(move |index| (round, index))) {
            let (low, high) = (knots[span + index - degree], knots[span + index + 1 - round]);
            points[index] = points[index - 1].lerp(points[index], (t - low) / (high - low));
        }
        points[degree].xyz() / points[degree].w
    };
    let spans: Vec<usize> = (degree..count).filter(|&span| knots[span] < knots[span + 1]).collect();
    let along = |&span: &usize| {
        steps(Some(&span) == spans.last())
            .map(move |share| (span, knots[span] + share * (knots[span + 1] - knots[span])))
    };
    spans.iter().flat_map(along).map(|(span, t)| at(span, t)).collect()
}

/// How many points an entity has, beyond a few.
pub fn vertices(entity: &Entity) -> usize {
    match entity {
        Entity::LwPolyline(own) => own.vertices.len(),
        Entity::Polyline2D(own) => own.vertices.len(),
        Entity::Polyline(own) => own.vertices.len(),
        Entity::Polyline3D(own) => own.vertices.len(),
        Entity::Leader(own) => own.vertices.len(),
        Entity::Spline(own) => own.knots.len() + own.fit_points.len(),
        Entity::MultiLeader(own) => own.context.leader_roots.iter().map(|root| 1 + root.lines.len()).sum(),
        _ => 0,
    }
}

impl Walker<'_> {
    /// False if the entity is of a kind that is not drawn.
    pub fn curve(&mut self, entity: &Entity, place: &Place) -> bool {
        let (world, round) = (DAffine3::IDENTITY, |radius: f64| [DVec3::X * radius, DVec3::Y * radius]);
        let (map, points) = match entity {
            Entity::Line(line) => (world, vec![vector(line.start), vector(line.end)]),
            Entity::Circle(own) => (plane(own.normal), arc(vector(own.center), round(own.radius), 0.0, TAU).collect()),
            Entity::Arc(own) => (
                plane(own.normal),
                arc(vector(own.center), round(own.radius), own.start_angle, sweep(own.start_angle, own.end_angle))
                    .collect(),
            ),
            Entity::Ellipse(own) => {
                let (major, start) = (vector(own.major_axis), own.start_parameter);
                let minor = plane(own.normal).z_axis.cross(major) * own.minor_axis_ratio;
                (world, arc(vector(own.center), [major, minor], start, sweep(start, own.end_parameter)).collect())
            }
            Entity::LwPolyline(own) => {
                let vertices = own
                    .vertices
                    .iter()
                    .map(|each| (DVec3::new(each.location.x, each.location.y, own.elevation), each.bulge));
                (plane(own.normal), polyline(vertices.collect(), own.is_closed))
            }
            Entity::Polyline2D(own) => {
                // The frame of a spline-fit polyline is not part of its curve.
                let vertices = own.vertices.iter().filter(|each| each.flags.bits() & 16 == 0);
                (
                    plane(own.normal),
                    polyline(
                        vertices.map(|each| (vector(each.location).with_z(own.elevation), each.bulge)).collect(),
                        own.flags.is_closed(),
                    ),
                )
            }
            Entity::Polyline(own) => (
                world,
                polyline(own.vertices.iter().map(|each| (vector(each.location), 0.0)).collect(), own.flags.is_closed()),
            ),
            Entity::Polyline3D(own) => (
                world,
                polyline(own.vertices.iter().map(|each| (vector(each.position), 0.0)).collect(), own.flags.closed),
            ),
            Entity::Spline(own) => (world, spline(own)),
            Entity::Leader(own) => {
                let points: Vec<DVec3> = own.vertices.iter().copied().map(vector).collect();
                let style = self.document.dim_styles.get(&own.dimension_style).filter(|_| own.arrow_enabled);
                self.arrow(
                    &own.common,
                    &points,
                    style.map_or(0.0, |style| style.dimasz * if style.dimscale > 0.0 { style.dimscale } else { 1.0 }),
                    place,
                );
                (world, points)
            }
            Entity::Solid(own) => {
                let [a, b, c, d] = [own.first_corner, own.second_corner, own.third_corner, own.fourth_corner]
                    .map(|corner| plane(own.normal).transform_point3(vector(corner)));
                [[a, b, c], [b, c, d]].into_iter().for_each(|triangle| self.piece(&own.common, triangle, true, place));
                (world, vec![a, b, d, c, a])
            }
            // The points that define a dimension are never plotted.
            Entity::Point(own) if own.common.layer.eq_ignore_ascii_case("defpoints") => return true,
            _ => return false,
        };
        self.lines(entity.common(), points.into_iter().map(|point| map.transform_point3(point)).collect(), place);
        true
    }

    pub fn leader_lines(&mut self, leader: &MultiLeader, place: &Place) {
        for root in &leader.context.leader_roots {
            let joint = vector(root.connection_point);
            for line in &root.lines {
                let points: Vec<DVec3> = line.points.iter().copied().map(vector).chain([joint]).collect();
                self.arrow(&leader.common, &points, leader.context.arrowhead_size, place);
                self.lines(&leader.common, points, place);
            }
            let landing = vec![joint, joint + vector(root.direction) * root.landing_distance];
            self.lines(&leader.common, if leader.enable_dogleg { landing } else { Vec::new() }, place);
        }
    }

    fn arrow(&mut self, common: &EntityCommon, points: &[DVec3], length: f64, place: &Place) {
        if let [tip, next, ..] = *points
            && tip.distance(next) > 2.0 * length
        {
            let back = (next - tip).normalize() * length;
            let side = DVec3::Z.cross(back) / 6.0;
            self.piece(common, [tip, tip + back + side, tip + back - side], true, place);
        }
    }

    fn lines(&mut self, common: &EntityCommon, points: Vec<DVec3>, place: &Place) {
        points.windows(2).for_each(|ends| self.piece(common, [ends[0], ends[1], ends[1]], false, place));
    }

    fn piece(&mut self, common: &EntityCommon, points: [DVec3; 3], is_filled: bool, place: &Place) {
        let points: [DVec2; 3] = points.map(|point| place.to_world.transform_point3(point).truncate());
        self.out.pieces_tried += 1;
        if points.into_iter().all(super::is_in_range) {
            self.out.pieces.push(Piece { points, is_filled, color: place.colors.text });
        } else {
            self.warn(common, "its coordinates are out of range");
        }
    }
}
