//! Contact generation between a body and one other body, or a set of static ones.

use std::f64::consts::FRAC_1_SQRT_2;

use smallvec::SmallVec;

use super::ghosts::resolve_ghosts;
use super::reduction::Reducer;
use super::tolerance::MAX_DEPTH;
use crate::dynamics::body::{BodySet, BodyState, OneWay};
use crate::dynamics::view::View;
use crate::math::{Vector, VectorExt, larger, smaller};
use crate::mid_phase::{PiecePair, near_pieces};
use crate::narrow_phase::{self, ConvexPair, Patch, Separation, add_manifold};
use crate::shape::{Convex, Placed};

/// A normal may lean into a mesh's triangle by this cosine, for round-off.
const BACK_FACE: f64 = 1e-6;
/// A point is a corner if it stays the support point when the normal is tilted by this much.
const CORNER_TILT: f64 = 0.01;

/// What a contact point moves with.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Carrier {
    /// It is a corner, or lies on an edge, and so is a point of the material.
    #[default]
    Material,
    /// It rolls over a curved surface of the body, or of the other.
    Own,
    Other,
}

#[derive(Clone, Copy)]
pub(crate) struct FoundContact<V> {
    pub other: u32,
    pub point: V,
    /// From the body towards the other.
    pub normal: V,
    pub gap: f64,
    pub carrier: Carrier,
}

/// A body to find contacts with.
pub(crate) struct Obstacle<'a, V: Vector> {
    index: u32,
    placed: Placed<'a, V>,
    one_way: Option<OneWay<V>>,
    thickness: f64,
    /// Points with a gap up to this are wanted. Afterwards, no pieces that were left out have a smaller gap.
    pub margin: f64,
    /// Afterwards: no part of the pieces within the margin is further than this from a point that was kept.
    pub spread: f64,
}

impl<'a, V: Vector> Obstacle<'a, V> {
    /// The body at `index` in a state, relative to `origin`. `thickness` is that of the body that meets it.
    #[inline]
    pub fn new(
        bodies: &'a BodySet<V>,
        index: u32,
        state: &BodyState<V>,
        origin: V,
        [margin, thickness]: [f64; 2],
    ) -> Self {
        let record = bodies.record(index);
        let one_way = OneWay::of(&record.body, &state.rotation, thickness);
        Self { index, placed: record.placed(state, origin), one_way, thickness, margin, spread: f64::INFINITY }
    }

    /// Visits the pairs of a piece of a body and one of its own that face each other, and may be within the margin.
    fn visit_near_pieces<'p>(
        &'p self,
        view: &View<'_, V>,
        (index, body): (u32, &'p Placed<'_, V>),
        visit: &mut dyn FnMut(&PiecePair<'p, V>),
    ) {
        let shapes = [body, &self.placed];
        let cached = view.mesh_caches.with(view.bodies, [index, self.index], |mut pair| {
            pair.facing_pieces_in_order(shapes, self.margin, visit);
        });
        if cached.is_none() {
            near_pieces(body, &self.placed, (self.margin, true), &mut |pieces| {
                visit(pieces);
                self.margin
            });
        }
    }
}

/// Two convex pieces that are within the margin.
pub(super) struct NearPieces<'a, V: Vector> {
    pub obstacle: usize,
    pub pieces: PiecePair<'a, V>,
    pub nearest: Separation<V>,
    pub carrier: Carrier,
    /// Their contacts' places in the list of all.
    pub contacts: std::ops::Range<usize>,
    pub is_unbounded: bool,
}

#[derive(Default)]
pub(crate) struct ContactFinder<V> {
    contacts: Vec<FoundContact<V>>,
    unreduced: Vec<FoundContact<V>>,
    patch: Patch<V>,
    reducer: Reducer,
}

impl<V: Vector> ContactFinder<V> {
    pub fn contacts(&self) -> &[FoundContact<V>] {
        &self.contacts
    }

    /// Replaces the contacts with those of a body against the obstacles. Gaps that differ by `slop` count as equal.
    /// An obstacle gets at most `max_points[0]` points if both are convex, and otherwise `max_points[1]`.
    pub fn find(
        &mut self,
        view: &View<'_, V>,
        (index, body): (u32, &Placed<'_, V>),
        obstacles: &mut [Obstacle<'_, V>],
        slop: f64,
        max_points: [usize; 2],
    ) {
        self.contacts.clear();
        self.unreduced.clear();
        let mut near = SmallVec::<[NearPieces<'_, V>; 2]>::new();
        // For each obstacle, the least gap of what is left out, and the extent of the widest pieces.
        let mut summaries = SmallVec::<[[f64; 2]; 4]>::new();
        for (place, obstacle) in obstacles.iter().enumerate() {
            let (is_convex, mut summary) = (body.is_convex() && obstacle.placed.is_convex(), [obstacle.margin, 0.0]);
            let radii = [index, obstacle.index].map(|index| view.bodies.trajectory(index).radius);
            obstacle.visit_near_pieces(view, (index, body), &mut |pieces| {
                pieces.ask(|pair| {
                    let Some(nearest) = outward_separation(pair, pieces, 2.0 * MAX_DEPTH * obstacle.thickness) else {
                        return;
                    };
                    if nearest.distance > obstacle.margin {
                        summary[0] = if is_convex { nearest.distance } else { summary[0] };
                    } else if obstacle.one_way.is_some_and(|rule| !rule.blocks(nearest.normal, nearest.distance)) {
                        summary[0] = smaller(summary[0], nearest.distance);
                    } else {
                        summary[1] = if is_convex { f64::INFINITY } else { larger(summary[1], smaller_extent(pair)) };
                        let (carrier, start) = (carrier_of(pair, nearest.normal), self.unreduced.len());
                        self.add_points(pair, &nearest, obstacle, (carrier, radii));
                        let (contacts, is_unbounded) = (start..self.unreduced.len(), pair.b.convex.is_unbounded());
                        near.push(NearPieces {
                            obstacle: place,
                            pieces: *pieces,
                            nearest,
                            carrier,
                            contacts,
                            is_unbounded,
                        });
                    }
                });
            });
            summaries.push(summary);
        }
        resolve_ghosts(&near, &mut self.unreduced, slop, &mut |place, gap| {
            summaries[place][0] = smaller(summaries[place][0], gap)
        });
        drop(near);

        let mut rest = &self.unreduced[..];
        for (obstacle, [clearance, extent]) in obstacles.iter_mut().zip(summaries) {
            let count = rest.iter().take_while(|contact| contact.other == obstacle.index).count();
            let (own, is_convex) = (&rest[..count], extent == f64::INFINITY);
            rest = &rest[count..];
            (obstacle.margin, obstacle.spread) = (clearance, extent);
            // A convex pair's points are distinct, and their symmetry is worth a few more than the limit.
            if count <= 1 || (is_convex && count <= max_points[0] + 2) {
                self.contacts.extend_from_slice(own);
            } else {
                obstacle.spread +=
                    self.reducer.reduce(own, max_points[usize::from(!is_convex)], slop, &mut self.contacts);
            }
        }
    }

    fn add_points(
        &mut self,
        pair: &ConvexPair<'_, V>,
        nearest: &Separation<V>,
        obstacle: &Obstacle<'_, V>,
        (carrier, radii): (Carrier, [f64; 2]),
    ) {
        self.patch.0.clear();
        add_manifold(pair, nearest, obstacle.margin, &mut self.patch);
        self.unreduced.extend(self.patch.iter().map(|found| FoundContact {
            other: obstacle.index,
            point: contact_point(radii, [found.point_a, found.point_b], -found.distance),
            normal: nearest.normal,
            gap: found.distance,
            carrier,
        }));
    }
}

/// Halfway between the two surfaces, unless that is outside a body that lies deep within a far larger one. The lever
/// would then be so long that round-off swamps the effective mass. `a` and `b` are the bodies' bounding radii.
#[inline]
fn contact_point<V: Vector>([a, b]: [f64; 2], [on_a, on_b]: [V; 2], depth: f64) -> V {
    match depth / 2.0 > 2.0 * smaller(a, b) {
        true if a <= b => on_a,
        true => on_b,
        false => (on_a + on_b) * 0.5,
    }
}

/// The pieces' separation, with a normal that leads out of each closed mesh; `None` if one faces away from the other.
///
/// A triangle that faces away is the far side of a wall, or has a neighbour that gives the same contact. Triangles that
/// cross can part sooner sideways or backwards than the way they came, so an outward normal is taken where it needs no
/// more than `max_depth`.
#[inline]
fn outward_separation<V: Vector>(
    pair: &ConvexPair<'_, V>,
    pieces: &PiecePair<'_, V>,
    max_depth: f64,
) -> Option<Separation<V>> {
    let (nearest, [a, b]) = (narrow_phase::measure(pair, None), pieces.outward_normals(pair));
    let sides = || a.into_iter().chain(b.map(|normal| -normal));
    let facing = sides().map(|side| side.dot(nearest.normal)).fold(1.0, smaller);
    if facing >= -BACK_FACE || (pair.b.convex.is_unbounded() && nearest.distance <= 0.0) {
        return Some(nearest);
    } else if nearest.distance > 0.0 {
        return None;
    }
    let (distance, normal) = sides().map(|side| (pair.gap_along(side), side)).max_by(|p, q| p.0.total_cmp(&q.0))?;
    let outward = (distance >= -max_depth).then_some(Separation { distance, normal, ..nearest });
    outward.or((facing > -FRAC_1_SQRT_2).then_some(nearest))
}

/// The diagonal of the smaller piece's box.
fn smaller_extent<V: Vector>(pair: &ConvexPair<'_, V>) -> f64 {
    let extent = |convex: &Convex<V>| {
        let bounds = convex.core.local_bounds();
        if convex.is_unbounded() { f64::INFINITY } else { (bounds.max - bounds.min).length() }
    };
    smaller(extent(pair.a.convex), extent(pair.b.convex))
}

#[inline]
fn carrier_of<V: Vector>(pair: &ConvexPair<'_, V>, normal: V) -> Carrier {
    let is_curved = |convex: &Convex<V>, direction: &dyn Fn() -> V| {
        convex.radius > 0.0
            || convex.core.as_quadric().is_some() && {
                let (direction, support) = (direction(), |direction| convex.core.support(direction));
                (0..V::DIM).any(|i| support(direction + V::axis(i) * CORNER_TILT) != support(direction))
            }
    };
    let local = || pair.a_in_world.rotation.unapply(normal);
    if is_curved(pair.a.convex, &local) {
        Carrier::Own
    } else if is_curved(pair.b.convex, &|| -pair.b_in_a.rotation.unapply(local())) {
        Carrier::Other
    } else {
        Carrier::Material
    }
}
