//! Whether something with no thickness lies in a seam between parts, of which some are rounded and only touch it.
//!
//! A rounded part touches it along a face of its core, moved out by the radius. Only a face with as many dimensions as
//! the thin part counts, since the points of that part which are in the interior of a union make an open set.

use super::cell::{Cell, Plane};
use super::finds;
use super::overlay::{FacetId, Overlay};
use super::polytope::Polytope;
use super::rounded::Rounded;
use crate::exact::{Int, IntVec, RationalPoint};
use crate::math::{Vec3, Vector};
use crate::mid_phase::pair::CompositePair;
use crate::mid_phase::traverse::PlacedPart;
use crate::narrow_phase::shortest_offset;
use crate::shape::{Fit, Sides};

/// Where a rounded part touches a facet, in the world.
struct Contact {
    /// From the facet to the core.
    inward: RationalPoint,
    /// The corners of the core that are nearest.
    face: Vec<RationalPoint>,
    /// The sides of the prism over the face. A face that is a point has none.
    walls: Vec<Plane>,
}

/// Some directions at right angles to a vector, each with its opposite.
fn across(vector: &IntVec, dimension: usize) -> impl Iterator<Item = IntVec> {
    let axes = if dimension == 2 { 2..3 } else { 0..3 };
    axes.map(|axis| vector.cross(&IntVec::axis(axis))).filter(|it| !it.is_zero()).flat_map(|it| [-&it, it])
}

impl Contact {
    fn of(part: &Rounded, facet: &[RationalPoint], dimension: usize) -> Option<Self> {
        let inward = part.compare(facet).is_eq().then(|| shortest_offset([facet, &part.core]))?;
        // A facet that leans away from the tangent plane has only its rim on the part.
        let is_tangent = facet.iter().all(|corner| facet[0].towards(corner).dot(&inward.scaled).is_zero());
        let level = Plane::through(&facet[0].moved(&inward), &inward.scaled);
        let face = part.core.iter().filter(|corner| level.side(corner).is_eq()).cloned().collect();
        let contact = is_tangent.then_some(Self { inward, face, walls: Vec::new() })?;
        Some(Self { walls: contact.find_walls(dimension), ..contact })
    }

    fn edges(&self) -> impl Iterator<Item = (&RationalPoint, IntVec)> {
        let pairs = self.face.iter().flat_map(|from| self.face.iter().map(move |to| (from, from.towards(to))));
        pairs.filter(|(_, edge)| !edge.is_zero())
    }

    fn find_walls(&self, dimension: usize) -> Vec<Plane> {
        let wall = |(from, edge): (&RationalPoint, IntVec)| {
            Plane::through(from, &if dimension == 2 { -&edge } else { edge.cross(&self.inward.scaled) })
        };
        let bounds = |wall: &Plane| self.face.iter().all(|corner| wall.side(corner).is_le());
        self.edges().map(wall).filter(bounds).collect()
    }

    /// Whether a step from any point of a facet, and then a vanishing one, leave the part.
    ///
    /// In its tangent plane the part has only its face, so a step there that passes a wall leaves it whatever follows.
    fn is_left(&self, facet: &[RationalPoint], [step, then]: &[IntVec; 2]) -> bool {
        let is_passed =
            |wall: &Plane| wall.normal.dot(step) > Int::ZERO && facet.iter().all(|corner| wall.side(corner).is_ge());
        let [slope, next_slope] = [step, then].map(|step| self.inward.scaled.dot(step));
        let is_off_face = || self.walls.is_empty() || self.walls.iter().any(is_passed);
        slope < Int::ZERO || slope.is_zero() && (next_slope < Int::ZERO || is_off_face())
    }

    /// What of an area lies over the face, with as many dimensions and not all on its rim.
    fn clip(&self, area: Polytope) -> Option<Polytope> {
        area.below(&self.walls).filter(|_| !self.walls.is_empty())
    }

    fn faces(&self, other: &Self) -> bool {
        let [own, theirs] = [&self.inward.scaled, &other.inward.scaled];
        own.cross(theirs).is_zero() && own.dot(theirs) < Int::ZERO
    }
}

/// Whether a part with no interior has a point in that of a union, where it enters none of the round parts.
///
/// It is `None` for quadrics, and for a point, or a segment in space, that has no straight way out and is not between
/// two flat faces of rounded parts.
pub(super) fn hides<V: Vector>(parts: &[PlacedPart<'_, V>], thin: &PlacedPart<'_, V>) -> Option<bool> {
    let (round, flat): (Vec<_>, Vec<_>) = parts.iter().partition(|part| part.is_round());
    let rounded = round.iter().map(Rounded::of).collect::<Option<Vec<_>>>().filter(|_| !thin.is_round())?;
    Overlay::ask([&flat, &[*thin]], [Fit::Within; 2], |overlay| {
        let (layer, mut near) = (flat.len(), Vec::new());
        let own = &overlay.layers[layer].placed;
        for (index, part) in round.iter().enumerate() {
            let Ok(pair) = CompositePair::of(own, part) else { continue };
            pair.near_elements(0.0, &mut |facet, _| {
                near.extend((!pair.is_beyond(facet, 0, 0.0)).then_some((facet, index)));
                0.0
            });
        }
        near.sort_unstable();
        let is_hidden = |run: &[(usize, usize)]| {
            let (id, frame) = ((layer, run[0].0), own.poses().rational_frame());
            let corners: Vec<_> = overlay.cell_in(layer, id).corners.iter().map(|corner| frame.apply(corner)).collect();
            let mut contacts: Vec<_> =
                run.iter().filter_map(|near| Contact::of(&rounded[near.1], &corners, V::DIM)).collect();
            if corners.len() == V::DIM {
                return Some(overlay.is_held_from_both_sides(id, corners, &contacts));
            } else if let [from, to] = &corners[..] {
                let along = from.towards(to);
                contacts.retain(|it| it.face.len() > 2 || it.edges().any(|(_, edge)| edge.cross(&along).is_zero()));
            }
            if contacts.is_empty() || overlay.has_way_out(id, &corners, &contacts) {
                return Some(false);
            }
            is_between_faces(&Polytope::polygon(corners), &contacts).then_some(true)
        };
        finds(true, near.chunk_by(|a, b| a.0 == b.0).map(is_hidden))
    })
}

fn is_between_faces(facet: &Polytope, contacts: &[Contact]) -> bool {
    let mut on_faces = contacts.iter().filter_map(|one| Some((one, one.clip(facet.clone())?)));
    on_faces.any(|(one, area)| contacts.iter().any(|other| one.faces(other) && other.clip(area.clone()).is_some()))
}

impl<V: Vector> Overlay<'_, V> {
    /// Whether some area of a facet has a rounded part on one side, and any part on the other.
    fn is_held_from_both_sides(&self, id: FacetId, corners: Vec<RationalPoint>, contacts: &[Contact]) -> bool {
        let (frame, facet) = (self.layers[id.0].placed.poses().rational_frame(), self.subdivide(id));
        let (front, whole) = (Cell::new(corners.clone()).planes(V::DIM).remove(0).normal, Polytope::polygon(corners));
        let prisms: Vec<_> = contacts.iter().map(|it| (it, it.inward.scaled.dot(&front) > Int::ZERO)).collect();
        let by_rounded =
            prisms.iter().filter_map(|&(it, front)| Some((it.clip(whole.clone())?, Sides { front, back: !front })));
        let by_flat = facet.cells.iter().map(|cell| {
            let corners = cell.corners.iter().map(|corner| frame.apply(corner)).collect();
            (Polytope::polygon(corners), self.beside(id, &facet, cell).shapes[0])
        });
        by_rounded.chain(by_flat).any(|(area, sides)| {
            let mut opposite = prisms.iter().filter(|(_, front)| if *front { sides.back } else { sides.front });
            opposite.any(|(contact, _)| contact.clip(area.clone()).is_some())
        })
    }

    /// Whether one direction leads from a point or a segment out of all the rounded parts, and into no other.
    fn has_way_out(&self, id: FacetId, corners: &[RationalPoint], contacts: &[Contact]) -> bool {
        let inwards: Vec<_> = contacts.iter().map(|contact| contact.inward.clone()).collect();
        let outward = shortest_offset([&inwards, &RationalPoint::exactly([Vec3::ZERO])]).scaled;
        let away = across(&outward, V::DIM).map(|aside| [outward.clone(), aside]);
        let tangents = contacts.iter().flat_map(|contact| {
            let inward = &contact.inward.scaled;
            let common = Some(inward.cross(&inwards[0].scaled)).filter(|it| V::DIM == 3 && !it.is_zero());
            let off_face = contact.walls.iter().map(|wall| wall.normal.clone());
            let steps = across(inward, V::DIM).chain(off_face).chain(common.into_iter().flat_map(|it| [-&it, it]));
            steps.flat_map(move |step| [[step.clone(), inward.clone()], [step, -inward]])
        });
        let (frame, mut facet) = (self.layers[id.0].placed.poses().rational_frame(), self.subdivide(id));
        let leaves_all = |steps: &[IntVec; 2]| contacts.iter().all(|contact| contact.is_left(corners, steps));
        away.chain(tangents).filter(leaves_all).any(|steps| {
            facet.nudge(steps.map(|step| frame.unturn(&step)), V::DIM);
            facet.cells.iter().all(|cell| !self.beside(id, &facet, cell).shapes[0].front)
        })
    }
}
