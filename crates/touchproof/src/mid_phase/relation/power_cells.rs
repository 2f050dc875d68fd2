//! Whether rounded and flat-sided parts together cover another, by binary space partition in rationals.
//!
//! Cells are split along facets until each is wholly in or out of every flat-sided part, and then along radical planes
//! until one rounded part holds each. For balls that is their power diagram (Aurenhammer, 1987), and always ends. Any
//! other rounded part is stood in for by its ball nearest to the cell, and every other split halves the cell.

use std::collections::VecDeque;
use std::rc::Rc;

use super::cell::{Cell, Plane};
use super::overlay::Overlay;
use super::polytope::Polytope;
use super::rounded::{Ball, Rounded};
use crate::exact::{ExactFrame, IntVec, RationalPoint};
use crate::math::{Aabb, Vector, VectorExt, power_of_two};
use crate::mid_phase::proof::part_holds;
use crate::mid_phase::traverse::PlacedPart;
use crate::shape::{Fit, Sides};

/// The search gives up after this much work. Passing a facet on counts as one.
const MOST_WORK: usize = 1 << 20;
const WORK_OF_CELL: usize = 128;
/// A cell that is smaller than this share of the covered part is not halved.
const SMALLEST_CELL: f64 = power_of_two(-40);
/// A point is tried this share of a radius beneath the surface, which is more than its rounding.
const BENEATH: f64 = power_of_two(-48);

struct Pending {
    cell: Polytope,
    /// The pieces of facets that pass through it, each with its plane. `None` once it is known to lie in no flat-sided
    /// part but the covered one.
    facets: Option<Vec<(Rc<Plane>, Polytope)>>,
    /// The rounded parts that may meet it.
    near: Vec<usize>,
    /// Whether the last split was between balls that only stand in for their parts.
    must_halve: bool,
}

enum Step {
    Covered,
    Bare,
    Open,
    Split(Rc<Plane>),
}

struct Search<'s, V: Vector> {
    flat: &'s [PlacedPart<'s, V>],
    rounded: Vec<Rounded>,
    inner: &'s PlacedPart<'s, V>,
    rounded_inner: Option<Rounded>,
    /// From the covered part's frame to the world's, and back.
    frames: [ExactFrame; 2],
}

/// `None` where a part is a quadric, or at a tie that the search cannot reach. The covered part has a bound.
pub(super) fn cover<V: Vector>(outer: &[PlacedPart<'_, V>], inner: &PlacedPart<'_, V>) -> Option<bool> {
    let (round, flat): (Vec<_>, Vec<_>) = outer.iter().partition(|part| part.is_round());
    let rounded = round.iter().map(Rounded::of).collect::<Option<Vec<_>>>()?;
    let rounded_inner = if inner.is_round() { Some(Rounded::of(inner)?) } else { None };
    let frame = inner.poses().rational_frame();
    let search = Search { flat: &flat, rounded, inner, rounded_inner, frames: [frame.clone(), frame.inverse()] };
    let mut queue = if inner.is_solid() { VecDeque::from([search.whole_solid()]) } else { search.bare_facets() };
    let (mut verdict, mut work) = (Some(true), 0);
    while let Some(mut pending) = queue.pop_front() {
        work += WORK_OF_CELL + pending.facets.as_ref().map_or(0, Vec::len);
        match search.step(&mut pending) {
            Step::Covered => {}
            Step::Bare => return Some(false),
            _ if work > MOST_WORK => return None,
            Step::Open => verdict = None,
            Step::Split(plane) => queue.extend(pending.halves(&plane)),
        }
    }
    verdict
}

impl Pending {
    fn halves(self, plane: &Plane) -> impl Iterator<Item = Self> + use<> {
        let Self { cell, facets, near, must_halve } = self;
        let mut shares = [(); 2].map(|()| facets.as_ref().map(|_| Vec::new()));
        for (own, facet) in facets.into_iter().flatten() {
            for (share, piece) in shares.iter_mut().flatten().zip(facet.split(plane)) {
                share.extend(piece.map(|piece| (own.clone(), piece)));
            }
        }
        let half =
            move |(cell, facets): (Option<_>, _)| Some(Self { cell: cell?, facets, near: near.clone(), must_halve });
        cell.split(plane).into_iter().zip(shares).filter_map(half)
    }
}

impl<V: Vector> Search<'_, V> {
    fn pending(&self, cell: Polytope, facets: Option<Vec<(Rc<Plane>, Polytope)>>) -> Pending {
        Pending { cell, facets, near: (0..self.rounded.len()).collect(), must_halve: false }
    }

    /// A box around a solid, with the facets that pass through it.
    fn whole_solid(&self) -> Pending {
        // The widening also allows for a 2D rotation that does not quite keep lengths.
        let (core, widening) = (self.inner.shape.core_bounds(), V::splat(self.inner.shape.radius() * 1.125));
        let [min, max] = [(core.min - widening).map(f64::next_down), (core.max + widening).map(f64::next_up)];
        let corner = |bits: usize| V::from_fn(|i| if bits >> i & 1 == 0 { min[i] } else { max[i] });
        let corners = self.inner.exact_points(&Vec::from_iter((0..1 << V::DIM).map(corner)));
        let wall = |(from, to): (usize, usize)| Plane::through(&corners[to], &corners[from].towards(&corners[to]));
        let walls: Vec<_> = (0..V::DIM).flat_map(|axis| [(0, 1 << axis), (1 << axis, 0)]).map(wall).collect();
        let facets = self.with_overlay(|overlay| {
            let mut facets = Vec::new();
            for (layer, own) in overlay.layers.iter().enumerate().filter(|(_, own)| own.surface.is_solid()) {
                let (frame, back) =
                    (own.placed.poses().rational_frame(), &overlay.layers[overlay.layers.len() - 1].frame);
                let local = (0..1 << V::DIM).map(|bits| own.frame.unapply(back.apply(corner(bits))));
                overlay.items_near(&own.surface.tree, &Vec::from_iter(local), &mut |facet| {
                    let corners = overlay.cell_in(layer, (layer, facet)).corners;
                    if corners.len() == V::DIM {
                        let placed = Cell::new(corners.iter().map(|corner| frame.apply(corner)).collect());
                        let plane = Rc::new(placed.planes(V::DIM).remove(0));
                        facets.extend(Polytope::polygon(placed.corners).below(&walls).map(|piece| (plane, piece)));
                    }
                });
            }
            facets
        });
        self.pending(Polytope::block(corners), Some(facets))
    }

    /// The cells of a part with no interior that no flat-sided part holds.
    fn bare_facets(&self) -> VecDeque<Pending> {
        self.with_overlay(|overlay| {
            let (layer, mut cells) = (overlay.layers.len() - 1, VecDeque::new());
            for index in 0..overlay.layers[layer].surface.facets.len() {
                let facet = overlay.subdivide((layer, index));
                let is_bare = |cell: &&Cell| overlay.beside((layer, index), &facet, cell).shapes[0] == Sides::NEITHER;
                for cell in facet.cells.iter().filter(is_bare) {
                    let mut covering = facet.near.iter().copied().filter(|near| near.0 != layer);
                    for rest in overlay.remainder(layer, cell, &mut covering) {
                        let corners = rest.corners.iter().map(|corner| self.frames[0].apply(corner).reduced());
                        cells.push_back(self.pending(Polytope::polygon(corners.collect()), None));
                    }
                }
            }
            cells
        })
    }

    /// The covered part is the last layer. In place of a rounded one stands a point where its reach ends.
    fn with_overlay<T>(&self, question: impl FnOnce(&Overlay<'_, V>) -> T) -> T {
        let marker = self.inner.reach_marker();
        let inner = if self.inner.is_round() { self.inner.replaced(&marker) } else { *self.inner };
        Overlay::ask([self.flat, &[inner]], [Fit::Within; 2], question)
    }

    fn step(&self, pending: &mut Pending) -> Step {
        let Pending { cell, near, .. } = pending;
        let corners = &cell.corners[..];
        if self.rounded_inner.as_ref().is_some_and(|inner| inner.compare(corners).is_ge()) {
            return Step::Covered;
        }
        near.retain(|&part| self.rounded[part].compare(corners).is_le());
        let parts = || near.iter().map(|&part| &self.rounded[part]);
        if parts().any(|part| corners.iter().all(|corner| part.holds(corner))) {
            return Step::Covered;
        }
        let middle = RationalPoint::mediant(corners);
        match &pending.facets {
            Some(facets) if !facets.is_empty() => return Step::Split(facets[facets.len() / 2].0.clone()),
            Some(_) if !self.inner.is_round() && !part_holds(self.inner, &middle) => return Step::Covered,
            Some(_) if self.flat.iter().any(|part| part_holds(part, &middle)) => return Step::Covered,
            _ => pending.facets = None,
        }
        let is_bare = |corner: &RationalPoint| match &self.rounded_inner {
            None => !parts().any(|part| part.holds(corner)),
            Some(inner) => self.is_bare_towards(inner, corner),
        };
        if near.is_empty() || corners.iter().any(is_bare) {
            return Step::Bare;
        }
        // Planes through a point with few digits keep those of the corners from piling up.
        let bounds = Aabb::<V>::around(corners.iter().map(|corner| self.frames[1].apply(corner).approximate()));
        let anchor = self.inner.exact_points(&[self.frames[1].apply(&middle).approximate()]).remove(0);
        let balls: Vec<_> = parts().map(|part| part.ball_near(&anchor)).collect();
        let are_balls = parts().chain(&self.rounded_inner).all(Rounded::is_ball);
        let own = least_power(&balls, &middle);
        if let Some(inner) = &self.rounded_inner {
            // The covered part's power, less that of a ball, is concave. So it is least at a corner.
            let is_within = |corner: &RationalPoint| own.radical_plane(&inner.ball_near(corner)).side(corner).is_le();
            if corners.iter().all(is_within) {
                return Step::Covered;
            }
        }
        let inner_ball = self.rounded_inner.as_ref().map(|inner| inner.ball_near(&anchor));
        let rivals = corners.iter().map(|corner| least_power(&balls, corner)).chain(&inner_ball);
        let radical = rivals.map(|rival| own.radical_plane(rival)).find(|plane| cell.is_split_by(plane));
        match radical {
            Some(plane) if are_balls || !pending.must_halve => {
                pending.must_halve = !are_balls;
                Step::Split(plane.into())
            }
            // The covered ball has the least power all over the cell, which reaches from within it to beyond the others.
            None if are_balls => Step::Bare,
            _ => {
                pending.must_halve = false;
                self.halving_plane(&bounds)
                    .filter(|plane| cell.is_split_by(plane))
                    .map_or(Step::Open, |plane| Step::Split(plane.into()))
            }
        }
    }

    /// Whether no part holds a point of the rounded one: this point if it can, or else one on the way there.
    fn is_bare_towards(&self, inner: &Rounded, corner: &RationalPoint) -> bool {
        let point = if inner.holds(corner) {
            corner.clone()
        } else {
            let Ball { center, radius } = inner.ball_near(corner);
            let Some(outward) = center.towards(corner).unit::<V>() else { return false };
            center.moved(&RationalPoint::exactly([outward * (radius * (1.0 - BENEATH))])[0])
        };
        !self.rounded.iter().any(|part| part.holds(&point))
            && !self.flat.iter().any(|part| part_holds(part, &point))
            && inner.holds(&point)
    }

    /// Across the longest side of a box in the covered part's frame.
    fn halving_plane(&self, bounds: &Aabb<V>) -> Option<Plane> {
        let sides = bounds.max - bounds.min;
        let normal = self.frames[0].turn(&IntVec::axis(sides.dominant_axis()));
        let is_large = sides.norm_max() > SMALLEST_CELL * self.inner.shape.reach();
        is_large.then(|| Plane::through(&self.inner.exact_points(&[bounds.center()])[0], &normal))
    }
}

/// There is at least one ball.
fn least_power<'b>(balls: &'b [Ball], point: &RationalPoint) -> &'b Ball {
    let lesser =
        |best: &'b Ball, ball: &'b Ball| if ball.radical_plane(best).side(point).is_lt() { ball } else { best };
    balls[1..].iter().fold(&balls[0], lesser)
}
