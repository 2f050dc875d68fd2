//! Whether something with no thickness lies in a seam between parts, of which some are rounded and only touch it.
//!
//! A rounded part touches it along a face of its core, moved out by the radius. Only a face with as many dimensions as
//! the thin part counts, since the points of that part which are in the interior of a union make an open set.

use super::cell::{Cell, Plane};
use super::finds;
use super::overlay::{FacetId, Overlay};
use super::polytope::Polytope;
use super::rounded::Rounded;
use crate::exact::{IntVec, RationalPoint};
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
}

impl Contact {
    fn of(part: &Rounded, facet: &[RationalPoint]) -> Option<Self> {
        let inward = part.compare(facet).is_eq().then(|| shortest_offset([facet, &part.core]))?;
        // A facet that leans away from the tangent plane has only its rim on the part.
        let is_tangent = facet.iter().all(|corner| facet[0].towards(corner).dot(&inward.scaled).is_zero());
        let level = Plane::through(&facet[0].moved(&inward), &inward.scaled);
        let face = part.core.iter().filter(|corner| level.side(corner).is_eq()).cloned().collect();
        is_tangent.then_some(Self { inward, face })
    }

    fn edges(&self) -> impl Iterator<Item = (&RationalPoint, IntVec)> {
        let pairs = self.face.iter().flat_map(|from| self.face.iter().map(move |to| (from, from.towards(to))));
        pairs.filter(|(_, edge)| !edge.is_zero())
    }

    /// The sides of the prism over the face. `None` where the face is a point.
    fn walls(&self, dimension: usize) -> Option<Vec<Plane>> {
        let wall = |(from, edge): (&RationalPoint, IntVec)| {
            Plane::through(from, &if dimension == 2 { -&edge } else { edge.cross(&self.inward.scaled) })
        };
        let bounds = |wall: &Plane| self.face.iter().all(|corner| wall.side(corner).is_le());
        Some(self.edges().map(wall).filter(bounds).collect::<Vec<_>>()).filter(|walls| !walls.is_empty())
    }
}

/// Whether a part with no interior has a point in that of a union, where it enters none of the round parts.
///
/// It is `None` for quadrics, and for a point, or a segment in space, that rounded parts touch from opposite sides.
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
            let mut contacts: Vec<_> = run.iter().filter_map(|near| Contact::of(&rounded[near.1], &corners)).collect();
            if corners.len() == V::DIM {
                return Some(overlay.is_held_from_both_sides(id, corners, &contacts));
            } else if let [from, to] = &corners[..] {
                let along = from.towards(to);
                contacts.retain(|it| it.face.len() > 2 || it.edges().any(|(_, edge)| edge.cross(&along).is_zero()));
            }
            (contacts.is_empty() || overlay.has_way_out(id, &contacts)).then_some(false)
        };
        finds(true, near.chunk_by(|a, b| a.0 == b.0).map(is_hidden))
    })
}

impl<V: Vector> Overlay<'_, V> {
    /// Whether some area of a facet has a rounded part on one side, and any part on the other.
    fn is_held_from_both_sides(&self, id: FacetId, corners: Vec<RationalPoint>, contacts: &[Contact]) -> bool {
        let (frame, facet) = (self.layers[id.0].placed.poses().rational_frame(), self.subdivide(id));
        let (front, whole) = (Cell::new(corners.clone()).planes(V::DIM).remove(0).normal, Polytope::polygon(corners));
        let with_side =
            |contact: &Contact| Some((contact.walls(V::DIM)?, contact.inward.scaled.dot(&front) > 0.into()));
        let prisms: Vec<_> = contacts.iter().filter_map(with_side).collect();
        let by_rounded = prisms
            .iter()
            .filter_map(|(walls, front)| Some((whole.clone().below(walls)?, Sides { front: *front, back: !front })));
        let by_flat = facet.cells.iter().map(|cell| {
            let corners = cell.corners.iter().map(|corner| frame.apply(corner)).collect();
            (Polytope::polygon(corners), self.beside(id, &facet, cell).shapes[0])
        });
        by_rounded.chain(by_flat).any(|(area, sides)| {
            let mut opposite = prisms.iter().filter(|(_, front)| if *front { sides.back } else { sides.front });
            opposite.any(|(walls, _)| area.clone().below(walls).is_some())
        })
    }

    /// Whether one direction leads from a point or a segment away from all the rounded parts, and into no other.
    fn has_way_out(&self, id: FacetId, contacts: &[Contact]) -> bool {
        let inwards: Vec<_> = contacts.iter().map(|contact| contact.inward.clone()).collect();
        let outward = shortest_offset([&inwards, &RationalPoint::exactly([Vec3::ZERO])]).scaled;
        if outward.is_zero() {
            return false;
        }
        let facet = self.subdivide(id).nudged::<V>(self.layers[id.0].placed.poses().rational_frame().unturn(&outward));
        facet.cells.iter().all(|cell| self.beside(id, &facet, cell).shapes[0] != Sides::BOTH)
    }
}
