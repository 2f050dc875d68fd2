//! Whether one shape has a point in the interior of another.

use super::overlay::{Overlay, span};
use super::probe::Probed;
use super::{DOUBT, distinct, finds, seam};
use crate::bvh::STOP;
use crate::math::{Vector, VectorExt, power_of_two};
use crate::mid_phase::pair::CompositePair;
use crate::mid_phase::traverse::{PlacedPart, near_parts};
use crate::narrow_phase::{self, ConvexPair, compare_distance};
use crate::shape::{Convex, Fit, Placed, SHRUNK_BY};

/// A quadric that is smaller by this share is within 1e-9 of size of the true one.
const TANGENCY: f64 = power_of_two(-32);
/// After this many facets that only graze a convex shape, the two most likely mate, and exact arithmetic takes over.
const MOST_TIES: usize = 16;

pub(crate) fn overlaps<V: Vector>(a: &Placed<'_, V>, b: &Placed<'_, V>) -> Option<bool> {
    // These balls decide only by more than a margin, so they never take mating for overlap.
    if let Some(verdict) = a.balls_within(b, 0.0) {
        return Some(verdict);
    }
    // What touches a shape that lies in another's interior overlaps that one.
    if let Some((inner, other)) = shrunk_against(a, b).or_else(|| shrunk_against(b, a)) {
        if inner.touches(other) {
            return Some(true);
        } else if !a.touches(b) {
            return Some(false);
        }
    }
    by_parts(a, b)
}

#[inline(never)]
fn by_parts<V: Vector>(a: &Placed<'_, V>, b: &Placed<'_, V>) -> Option<bool> {
    let (mut verdict, mut ties) = (Some(false), Vec::new());
    near_parts(a, b, 0.0, &mut |a, b| {
        match filter(&a, &b) {
            Filtered::Apart => {}
            Filtered::Overlapping => verdict = Some(true),
            Filtered::Tie => ties.push([a, b]),
        }
        if verdict == Some(true) { STOP } else { 0.0 }
    });
    if verdict == Some(true) || ties.is_empty() {
        return verdict;
    }
    // A round solid or a half-space is decided against one part at a time. The rest go into one overlay, since what
    // has no thickness may lie in the seam between several parts.
    let is_alone =
        |pair: &[PlacedPart<'_, V>; 2]| pair.iter().any(is_round_solid) || pair.iter().all(PlacedPart::is_unbounded);
    let is_in_seam = |pair: &[PlacedPart<'_, V>; 2], side: usize| {
        !pair[side].is_solid()
            && ties.iter().filter(|other| other[side].first_piece == pair[side].first_piece).count() > 1
    };
    let together = || {
        let chosen = ties.iter().filter(|pair| !is_alone(pair) || is_in_seam(pair, 0) || is_in_seam(pair, 1));
        let (round, flat): (Vec<[PlacedPart<'_, V>; 2]>, Vec<_>) =
            chosen.partition(|pair| pair.iter().any(PlacedPart::is_round));
        let overlay = |pairs: &[[PlacedPart<'_, V>; 2]]| {
            let [first, second] = [0, 1].map(|side| distinct(pairs.iter().map(|pair| pair[side]).collect()));
            if first.is_empty() { Some(false) } else { by_overlay([&first, &second]) }
        };
        let seams = (0..2).flat_map(|side| {
            let thin = distinct(round.iter().map(|pair| pair[side]).filter(|part| !part.is_solid()).collect());
            thin.into_iter().map(move |thin| (side, thin))
        });
        let is_hidden = |(side, thin): (usize, PlacedPart<'_, V>)| {
            let own = ties.iter().filter(|pair| pair[side].first_piece == thin.first_piece);
            seam::hides(&Vec::from_iter(own.map(|pair| pair[1 - side])), &thin)
        };
        let exact = finds(true, std::iter::once(overlay(&flat)).chain(seams.map(is_hidden)));
        exact.or_else(|| overlay(&[flat, round].concat()))
    };
    let alone = ties.iter().filter(|pair| is_alone(pair)).map(|[a, b]| tie(a, b));
    finds(true, alone.chain(std::iter::once_with(together)))
}

/// The first shape shrunk, and the second, where a verdict that they touch proves an overlap.
#[inline]
fn shrunk_against<'p, V: Vector>(
    own: &'p Placed<'_, V>,
    other: &'p Placed<'p, V>,
) -> Option<(Placed<'p, V>, &'p Placed<'p, V>)> {
    let is_quadric = |convex: &Convex<V>| convex.core.as_quadric().is_some();
    let is_sure = if is_quadric(own.geometry.as_convex()?) {
        // A quadric's verdict may overlook a gap of 1e-9 of size, so it must have shrunk by more.
        let size = own.geometry.reach() + other.geometry.reach() + (other.pose.position - own.pose.position).norm_l1();
        own.geometry.fast_path.inner_radius * SHRUNK_BY > 2e-9 * size
    } else {
        other.geometry.as_part().is_ok_and(|part| !part.as_convex().is_some_and(is_quadric))
    };
    Some((is_sure.then(|| own.geometry.shrunk())??.at(own.pose), other))
}

fn is_round_solid<V: Vector>(part: &PlacedPart<'_, V>) -> bool {
    part.as_convex_solid().is_some_and(Convex::is_round)
}

pub(super) fn parts_overlap<V: Vector>(a: &PlacedPart<'_, V>, b: &PlacedPart<'_, V>) -> Option<bool> {
    match filter(a, b) {
        Filtered::Apart => Some(false),
        Filtered::Overlapping => Some(true),
        Filtered::Tie => tie(a, b),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Filtered {
    /// They do not even touch.
    Apart,
    Overlapping,
    Tie,
}

/// Whether floats show that two convex pieces, one of them solid, overlap.
fn is_deep<V: Vector>(pair: &ConvexPair<'_, V>) -> bool {
    narrow_phase::separation(pair).distance < -(DOUBT * pair.size + pair.error_bound)
}

fn filter<V: Vector>(a: &PlacedPart<'_, V>, b: &PlacedPart<'_, V>) -> Filtered {
    let has_convex_solid = a.as_convex_solid().or(b.as_convex_solid()).is_some();
    let of_pieces = |pair: &ConvexPair<'_, V>| match narrow_phase::touches(pair) {
        false => Filtered::Apart,
        true if has_convex_solid && is_deep(pair) => Filtered::Overlapping,
        true => Filtered::Tie,
    };
    let pair = match CompositePair::of(a, b) {
        Ok(pair) if !pair.surface.is_solid() => pair.reversed().unwrap_or(pair),
        Ok(pair) => pair,
        Err(pair) => return of_pieces(&pair),
    };
    let mut found = Filtered::Apart;
    if pair.has_corner_inside() {
        return Filtered::Overlapping;
    } else if pair.b.shape.as_surface().is_some() {
        match pair.probe(true) {
            Probed::Found => return Filtered::Overlapping,
            Probed::Unsure => return Filtered::Tie,
            Probed::Apart => {}
        }
    } else {
        let mut ties = 0;
        pair.near_elements(0.0, &mut |facet, _| {
            match if pair.is_beyond(facet, 0, 0.0) { Filtered::Apart } else { pair.ask(facet, 0, of_pieces) } {
                Filtered::Apart => {}
                Filtered::Overlapping => (found, ties) = (Filtered::Overlapping, MOST_TIES),
                Filtered::Tie => (found, ties) = (Filtered::Tie, ties + 1),
            }
            if ties < MOST_TIES { 0.0 } else { STOP }
        });
    }
    let swallows = || pair.contains_shell() || pair.reversed().is_some_and(|reversed| reversed.contains_shell());
    if found == Filtered::Apart && swallows() { Filtered::Overlapping } else { found }
}

/// Decides two parts that floats could not.
fn tie<V: Vector>(a: &PlacedPart<'_, V>, b: &PlacedPart<'_, V>) -> Option<bool> {
    if let [Some(first), Some(second)] = [a, b].map(|part| part.shape.as_convex()?.core.as_half_space()) {
        return Some(half_spaces_overlap([(a, first.normal), (b, second.normal)]));
    }
    let is_quadric =
        |part: &PlacedPart<'_, V>| part.shape.as_convex().is_some_and(|convex| convex.core.as_quadric().is_some());
    let (round, other) = if is_round_solid(a) && (is_quadric(a) || !is_round_solid(b)) { (a, b) } else { (b, a) };
    let Some(convex) = round.as_convex_solid().filter(|convex| convex.is_round()) else {
        return by_overlay([&[*a], &[*b]]);
    };
    match CompositePair::of(other, round) {
        Ok(pair) => {
            let mut facets = Vec::new();
            pair.near_elements(0.0, &mut |facet, _| {
                facets.extend((!pair.is_beyond(facet, 0, 0.0)).then_some(facet));
                0.0
            });
            let enters = |&facet: &usize| parts_overlap(round, &other.replaced(&other.shape.element(facet)));
            // Where no facet enters the round solid, the point that stands for it is clear of them all.
            finds(true, facets.iter().map(enters)).map(|enters| enters || pair.contains_shell())
        }
        Err(ConvexPair { a: piece, .. }) if is_quadric(round) || is_quadric(other) => {
            let inner = convex.shrunk(TANGENCY);
            let proof = inner.and_then(|inner| narrow_phase::proof(&ConvexPair::new(piece, round.piece(&inner))));
            if proof.is_some_and(|proof| proof.claims_touching()) {
                return Some(true);
            }
            // A cylinder that stands on a face, or lies along one, mates with it as its box does.
            let boxes = [convex, piece.convex].map(|convex| convex.quadric_box().unwrap_or_else(|| convex.clone()));
            parts_overlap(&round.replaced(&boxes[0]), &other.replaced(&boxes[1])).filter(|overlapping| !overlapping)
        }
        Err(ConvexPair { a: piece, .. }) => {
            let span = span([a, b].into_iter(), a.pose.position);
            let cores = [round.exact_points(&convex.corners(span)), other.exact_points(&piece.convex.corners(span))];
            Some(compare_distance([&cores[0], &cores[1]], [convex.radius, piece.convex.radius]).is_lt())
        }
    }
}

/// Only half-spaces that face each other can keep their interiors apart.
fn half_spaces_overlap<V: Vector>(planes: [(&PlacedPart<'_, V>, V); 2]) -> bool {
    let [own, other] = planes.map(|(part, normal)| part.exact_points(&[V::ZERO, normal]));
    let [up, their_up] = [&own, &other].map(|points| points[0].towards(&points[1]));
    let faces = up.cross(&their_up).is_zero() && up.dot(&their_up) < 0.into();
    !faces || own[0].towards(&other[0]).dot(&up) < 0.into()
}

/// Round parts are decided only where facets within them and facets around them give the same verdict.
fn by_overlay<V: Vector>(parts: [&[PlacedPart<'_, V>]; 2]) -> Option<bool> {
    let ask = |fit: Fit| {
        Overlay::ask(parts, [fit; 2], |overlay| {
            let is_parted = |layer: usize| match parts {
                [[a], [b]] => [a, b][layer].as_convex_solid().is_some() && overlay.is_parted_by_facet(layer),
                _ => false,
            };
            !is_parted(0) && !is_parted(1) && overlay.overlaps()
        })
    };
    let within = ask(Fit::Within);
    let is_sure = within || !parts.into_iter().flatten().any(PlacedPart::is_round) || !ask(Fit::Around);
    is_sure.then_some(within)
}
