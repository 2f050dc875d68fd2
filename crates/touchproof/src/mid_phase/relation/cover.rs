//! Whether every point of one shape is a point of another.

use std::collections::VecDeque;

use super::exposure::sides_of;
use super::overlap::parts_overlap;
use super::overlay::{Overlay, span};
use super::probe::Probed;
use super::{DOUBT, all, finds, power_cells};
use crate::exact::{Int, RationalPoint, SMALLEST_SIZE, two_sum};
use crate::math::{Vector, power_of_two};
use crate::mid_phase::pair::CompositePair;
use crate::mid_phase::traverse::{PlacedPart, near_parts};
use crate::narrow_phase::{self, ConvexPair, compare_distance};
use crate::shape::{Convex, Core, Fit, PartShape, Placed, Point, RoundPatch, Sides};

/// Within this share of size, a ball in a quadric is tangent to it, and a patch of a quadric is flat.
const TANGENCY: f64 = power_of_two(-32);
/// Enough patches for a whole rim at tangency, or for an ellipsoid that is all within 1e-4 of another.
const MOST_PATCHES: usize = 1 << 19;

/// Whether `a` covers `b`.
pub(crate) fn covers<V: Vector>(a: &Placed<'_, V>, b: &Placed<'_, V>) -> Option<bool> {
    by_balls(a, b).or_else(|| by_parts(a, b))
}

/// The verdict where the balls around and within the shapes give it. An inner radius is NaN where there is no such ball.
#[inline]
fn by_balls<V: Vector>(a: &Placed<'_, V>, b: &Placed<'_, V>) -> Option<bool> {
    let (own, other) = (&a.geometry.fast_path, &b.geometry.fast_path);
    let distance = (b.pose.position - a.pose.position).length();
    let is_less = |small: f64, large: f64| small * (1.0 + DOUBT) + SMALLEST_SIZE < large;
    let is_within = is_less(distance + other.outer_radius, own.inner_radius);
    (is_within || is_less(own.outer_radius, distance + other.inner_radius)).then_some(is_within)
}

#[inline(never)]
fn by_parts<V: Vector>(a: &Placed<'_, V>, b: &Placed<'_, V>) -> Option<bool> {
    if std::ptr::eq(a.geometry, b.geometry) && a.pose == b.pose {
        return Some(true);
    }
    let mut pairs = Vec::new();
    near_parts(a, b, 0.0, &mut |own, other| {
        pairs.push((own, other));
        0.0
    });
    pairs.sort_by_key(|(_, other)| other.first_piece);
    let by_part = || pairs.chunk_by(|p, q| p.1.first_piece == q.1.first_piece);
    if by_part().count() < b.geometry.part_count() {
        return Some(false);
    }
    all(by_part().map(|pairs| match pairs {
        [(only, inner)] => part_covers(only, inner),
        _ if pairs
            .iter()
            .any(|(own, inner)| own.shape.as_convex().is_some() && part_covers(own, inner) == Some(true)) =>
        {
            Some(true)
        }
        _ => union_covers(&Vec::from_iter(pairs.iter().map(|pair| pair.0)), &pairs[0].1),
    }))
}

fn part_covers<V: Vector>(outer: &PlacedPart<'_, V>, inner: &PlacedPart<'_, V>) -> Option<bool> {
    let Some(convex) = outer.shape.as_convex() else { return surface_covers(outer, inner) };
    let PartShape::Convex(other) = inner.shape else {
        let surface = inner.shape.as_surface()?;
        return Some(surface.vertices.iter().all(|&vertex| holds(outer, inner, vertex)));
    };
    if let Some(half_space) = other.core.as_half_space() {
        let Some(own) = convex.core.as_half_space() else { return Some(false) };
        let [up, their_up] = [(outer, own.normal), (inner, half_space.normal)].map(|(part, normal)| {
            let points = part.exact_points(&[V::ZERO, normal]);
            points[0].towards(&points[1])
        });
        return Some(up.cross(&their_up).is_zero() && up.dot(&their_up) > Int::ZERO && holds(outer, inner, V::ZERO));
    }
    match other.core.as_quadric() {
        Some(_) => covers_quadric(outer, inner, other),
        None if other.radius > 0.0 => {
            all(other.core.vertices().iter().map(|&center| covers_ball(outer, inner, center)))
        }
        None => Some(other.core.vertices().iter().all(|&vertex| holds(outer, inner, vertex))),
    }
}

/// Whether a part holds a local point of another. Exact, for a quadric too.
fn holds<V: Vector>(outer: &PlacedPart<'_, V>, inner: &PlacedPart<'_, V>, point: V) -> bool {
    let point = Convex::new(Core::Point(Point(point)), 0.0);
    match CompositePair::of(outer, &inner.replaced(&point)) {
        Ok(pair) => pair.within(0.0),
        Err(pair) => narrow_phase::touches_segment(&pair),
    }
}

/// Whether a convex part holds the ball about a vertex of a rounded one.
fn covers_ball<V: Vector>(outer: &PlacedPart<'_, V>, inner: &PlacedPart<'_, V>, center: V) -> Option<bool> {
    let (convex, radius) = (outer.shape.as_convex()?, inner.shape.radius());
    let point = Convex::new(Core::Point(Point(center)), 0.0);
    let pair = ConvexPair::new(outer.piece(convex), inner.piece(&point));
    let closed_form = Some(convex.core.signed_distance(pair.b_in_a.apply(center))).filter(|depth| depth.is_finite());
    let (height, doubt) = match closed_form.filter(|_| !convex.is_polytope()) {
        Some(height) => (height, TANGENCY),
        None => (narrow_phase::separation(&pair).distance, DOUBT),
    };
    if (height + radius).abs() > doubt * (pair.size + radius) + pair.error_bound || !convex.is_solid() {
        return Some(convex.is_solid() && height + radius < 0.0);
    } else if convex.core.as_quadric().is_some() {
        return None;
    }
    let (span, center) = (span([outer, inner].into_iter(), outer.pose.position), inner.exact_points(&[center]));
    let compare = |corners: &[V], widths| compare_distance([&outer.exact_points(corners), &center], widths);
    if convex.radius >= radius {
        return Some(compare(&convex.corners(span), [convex.radius, -radius]).is_le());
    }
    // The centre must be in the core, and as far from each facet as the radii differ.
    let core = Convex::new(convex.core.clone(), 0.0).faceted(Fit::Within, span);
    let is_clear = |facet: usize| compare(&core.corners(facet), [radius, -convex.radius]).is_ge();
    Some(compare(&core.vertices, [0.0; 2]).is_eq() && (0..core.facets.len()).all(is_clear))
}

/// Whether a convex part holds a quadric: patches are halved until points around them are in, or one on them is out.
fn covers_quadric<V: Vector>(outer: &PlacedPart<'_, V>, inner: &PlacedPart<'_, V>, shape: &Convex<V>) -> Option<bool> {
    let (quadric, own) = (shape.core.as_quadric()?, outer.shape.as_convex()?.core.as_quadric());
    let is_same = own.is_some_and(|own| (own.kind, own.half) == (quadric.kind, quadric.half))
        && (outer.pose, outer.inner) == (inner.pose, inner.inner);
    if is_same || part_covers(outer, &inner.replaced(&shape.quadric_box()?)) == Some(true) {
        return Some(true);
    }
    // Along a whole rim at tangency every point is a tie, which would take long integers. So floats say what is outside a
    // round part, where they have a closed form.
    let convex = outer.shape.as_convex()?;
    let pair = ConvexPair::new(outer.piece(convex), inner.piece(shape));
    let is_surely_out = |point: V| {
        let local = pair.b_in_a.apply(point);
        let height = if own.is_some() { convex.core.excess(local, 0.0) } else { convex.core.signed_distance(local) };
        (outer.is_round() && height.is_finite()).then_some(height - convex.radius > 4.0 * pair.error_bound)
    };
    let (mut patches, mut verdict) = (VecDeque::from(RoundPatch::all(quadric)), Some(true));
    for _ in 0..MOST_PATCHES {
        let Some(patch) = patches.pop_front() else { return verdict };
        let (points, is_held) = (|fit: Fit| patch.points(quadric, fit), |point: V| holds(outer, inner, point));
        if !points(Fit::Around).any(|point| is_surely_out(point) == Some(true)) && points(Fit::Around).all(is_held) {
            continue;
        } else if points(Fit::Within).any(|point| is_surely_out(point).unwrap_or_else(|| !is_held(point))) {
            return Some(false);
        } else if patch.bulge() < TANGENCY {
            verdict = None;
        } else {
            patches.extend(patch.halves());
        }
    }
    None
}

fn surface_covers<V: Vector>(outer: &PlacedPart<'_, V>, inner: &PlacedPart<'_, V>) -> Option<bool> {
    if let Some((pair, other)) = CompositePair::of(outer, inner).ok().zip(inner.shape.as_surface()) {
        let is_inside = |&seed: &V| pair.surface.surely_encloses(pair.b_in_a.apply(seed), pair.error_bound);
        let seeds_inside = all(other.seeds.iter().map(is_inside));
        if seeds_inside == Some(false) {
            return seeds_inside;
        }
        let has_cavity = || pair.reversed().is_some_and(|reversed| reversed.contains_shell());
        match pair.probe(false) {
            Probed::Found => return Some(false),
            Probed::Apart if seeds_inside.is_some() && !has_cavity() => return Some(true),
            Probed::Apart | Probed::Unsure => {}
        }
    }
    union_covers(&[*outer], inner)
}

/// Whether parts together hold another.
fn union_covers<V: Vector>(outer: &[PlacedPart<'_, V>], inner: &PlacedPart<'_, V>) -> Option<bool> {
    if inner.is_unbounded() {
        return (outer.iter().filter(|part| part.is_unbounded()).count() < 2).then_some(false);
    }
    let some_point = match inner.shape {
        PartShape::Convex(convex) if convex.is_polytope() => convex.core.vertices()[0],
        PartShape::Convex(_) => V::ZERO,
        PartShape::Surface(surface) => surface.seeds[0],
    };
    if !outer.iter().any(|part| holds(part, inner, some_point)) {
        return Some(false);
    }
    let flat: Vec<_> = outer.iter().filter(|part| !part.is_round()).copied().collect();
    let ask = |outer: &[PlacedPart<'_, V>], fits| Overlay::ask([outer, &[*inner]], fits, |overlay| overlay.covers());
    let by_flat = match inner.as_convex_solid() {
        _ if flat.len() < outer.len() && !flat.iter().any(|part| holds(part, inner, some_point)) => Some(false),
        _ if !inner.is_round() => Some(ask(&flat, [Fit::Within; 2])),
        Some(solid) => boundary_enters(&flat, inner, solid).map(|enters| !enters),
        None => None,
    };
    if by_flat == Some(true) || (flat.len() == outer.len() && (by_flat.is_some() || inner.is_solid())) {
        return by_flat;
    }
    if eroded_cover(outer, inner) {
        return Some(true);
    } else if let Some(verdict) = power_cells::cover(outer, inner) {
        return Some(verdict);
    }
    // Round surfaces are bracketed by facets within and around them.
    if ask(outer, [Fit::Around, Fit::Within]) {
        ask(outer, [Fit::Within, Fit::Around]).then_some(true)
    } else {
        Some(false)
    }
}

/// Whether rounded parts, each made thinner by the radius of another, cover that one's core. Then they cover all of it.
fn eroded_cover<V: Vector>(outer: &[PlacedPart<'_, V>], inner: &PlacedPart<'_, V>) -> bool {
    let radius = inner.shape.radius();
    let eroded = |part: &PlacedPart<'_, V>| {
        let convex = part.shape.as_convex().filter(|convex| radius > 0.0 && convex.radius >= radius)?;
        let (rest, error) = two_sum(convex.radius, -radius);
        Some(Convex::new(convex.core.clone(), if error < 0.0 { rest.next_down() } else { rest }))
    };
    let (thinner, Some(core)) = (Vec::from_iter(outer.iter().map(eroded)), eroded(inner)) else { return false };
    let parts = outer.iter().zip(&thinner).filter_map(|(part, thinner)| Some(part.replaced(thinner.as_ref()?)));
    union_covers(&Vec::from_iter(parts), &inner.replaced(&core)) == Some(true)
}

/// Whether the boundary of the union of flat-sided parts enters a round solid.
fn boundary_enters<V: Vector>(
    flat: &[PlacedPart<'_, V>],
    round: &PlacedPart<'_, V>,
    solid: &Convex<V>,
) -> Option<bool> {
    let marker = round.reach_marker();
    Overlay::ask([flat, &[round.replaced(&marker)]], [Fit::Within; 2], |overlay| {
        let mut facets = Vec::new();
        for (layer, own) in overlay.layers.iter().enumerate().take(flat.len()) {
            let Ok(pair) = CompositePair::of(&own.placed, round) else { continue };
            pair.near_elements(0.0, &mut |facet, _| {
                facets.extend((!pair.is_beyond(facet, 0, 0.0)).then_some((layer, facet)));
                0.0
            });
        }
        let enters = |&(layer, facet): &(usize, usize)| {
            let own = &overlay.layers[layer];
            let whole = parts_overlap(round, &own.placed.replaced(&own.placed.shape.element(facet)));
            if whole == Some(false) {
                return whole;
            } else if let Some(sides) = (flat.len() == 1).then(|| sides_of(own.surface, facet)).flatten() {
                return if sides == Sides::BOTH { Some(false) } else { whole };
            }
            let cells = overlay.exposed_cells((layer, facet));
            let proper = cells.iter().filter(|cell| cell.corners.len() >= V::DIM);
            finds(true, proper.map(|cell| cell_enters(&own.placed, &cell.corners, round, solid)))
        };
        finds(true, facets.iter().map(enters))
    })
}

/// Whether a cell in a part's frame enters a round solid.
fn cell_enters<V: Vector>(
    part: &PlacedPart<'_, V>,
    corners: &[RationalPoint],
    round: &PlacedPart<'_, V>,
    solid: &Convex<V>,
) -> Option<bool> {
    if solid.is_polytope() {
        let frame = part.poses().rational_frame();
        let cell: Vec<_> = corners.iter().map(|corner| frame.apply(corner)).collect();
        return Some(compare_distance([&cell, &round.exact_points(&solid.corners(0.0))], [solid.radius, 0.0]).is_lt());
    }
    // Rounding the corners moves them by far less than a quadric's verdicts allow for.
    let cell = Convex::new(Core::around(corners.iter().map(RationalPoint::approximate).collect())?, 0.0);
    parts_overlap(round, &part.replaced(&cell))
}
