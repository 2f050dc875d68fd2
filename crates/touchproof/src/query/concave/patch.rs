//! Contact patches of concave shapes.
//!
//! Pieces that meet at a seam can be parted in many directions, most of which lead into their neighbours. So each pair
//! of pieces takes, of all the normals that suit it, the one that suits the most pairs.

use super::parts::noise;
use super::pieces::{Place, near_places, with_pair};
use super::{separation, within};
use crate::convex::{Pair, Patch, Separation};
use crate::math::{Vec2, Vector, VectorExt, power_of_two};
use crate::shape::{Placed, facet, planar_ring};

/// How many normals stand for election. Each is also tried reversed, since flat pieces cannot tell their sides apart.
const CANDIDATES: usize = 32;
/// Normals that differ by less are the same, and points nearer than this share of a patch's width.
const SAME: f64 = power_of_two(-26);
/// One normal is chosen from this many pairs of pieces.
const SAMPLE: usize = 256;

struct Contact<'a, V: Vector> {
    places: [Place<'a, V>; 2],
    nearest: Separation<V>,
    noise: f64,
}

impl<V: Vector> Contact<'_, V> {
    /// The gap between the shadows of the pair on a unit direction of the world.
    fn gap_along(&self, pair: &Pair<'_, V>, normal: V) -> f64 {
        if self.places.iter().any(|(part, _)| part.is_floor()) {
            let is_own = (normal - self.nearest.normal).largest() <= SAME;
            return if is_own { self.nearest.distance } else { f64::NEG_INFINITY };
        }
        let normal = pair.a_in_world.rotation.unapply(normal);
        let lowest = pair.b_in_a.apply(pair.b.convex.core.support(-pair.b_in_a.rotation.unapply(normal)));
        (lowest - pair.a.convex.core.support(normal)).dot(normal) - pair.radii()
    }
}

/// Up to `most` pairs of pieces within the margin, with their normals agreed on, those of the commonest first.
fn contacts<'a, V: Vector>(
    a: &'a Placed<'_, V>,
    b: &'a Placed<'_, V>,
    margin: f64,
    most: usize,
) -> Vec<Contact<'a, V>> {
    let mut all = Vec::new();
    near_places(a, b, margin, &mut |places| {
        let (nearest, noise) = (with_pair(&places, |pair| pair.measure(None)), noise(&places[0].0, &places[1].0));
        all.extend((nearest.distance <= margin + noise).then_some(Contact { places, nearest, noise }));
        all.len() < most
    });
    all.sort_by(|p, q| p.nearest.distance.total_cmp(&q.nearest.distance));
    let mut normals: Vec<V> = Vec::new();
    for normal in all.iter().flat_map(|contact| [contact.nearest.normal, V::ZERO - contact.nearest.normal]) {
        if normals.len() < 2 * CANDIDATES && normals.iter().all(|&known| (known - normal).largest() > SAME) {
            normals.push(normal);
        }
    }
    // A normal suits a pair that comes no nearer along it than the shapes do anywhere.
    let least = all.first().map_or(0.0, |contact| contact.nearest.distance);
    let suited = |contact: &Contact<'_, V>| {
        let level = least - contact.noise;
        with_pair(&contact.places, |pair| {
            normals
                .iter()
                .rev()
                .fold(0, |bits, &normal| bits << 1 | u64::from(contact.gap_along(pair, normal) >= level))
        })
    };
    let suits: Vec<u64> = all.iter().map(suited).collect();
    let mut ranking: Vec<usize> = (0..normals.len()).collect();
    ranking.sort_by_cached_key(|&normal| suits.iter().filter(|&&bits| bits >> normal & 1 == 0).count());
    let mut ranked = Vec::new();
    for (mut contact, bits) in all.into_iter().zip(suits) {
        let rank = ranking.iter().position(|&normal| bits >> normal & 1 == 1);
        if let Some(normal) = rank.map(|rank| normals[ranking[rank]]) {
            // A pair that is further apart than that lies beside the contact, in the shadow of its neighbours.
            if with_pair(&contact.places, |pair| contact.gap_along(pair, normal))
                < contact.nearest.distance - contact.noise
            {
                continue;
            }
            let point_b = contact.nearest.point_a + normal * contact.nearest.distance;
            contact.nearest = Separation { normal, point_b, ..contact.nearest };
        }
        ranked.push((rank.unwrap_or(usize::MAX), contact));
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.into_iter().map(|(_, contact)| contact).collect()
}

/// A point where shapes touch without overlapping, and the normal there.
pub(super) fn resting_contact<V: Vector>(a: &Placed<'_, V>, b: &Placed<'_, V>) -> Option<Separation<V>> {
    contacts(a, b, 0.0, SAMPLE).first().map(|contact| contact.nearest)
}

pub(in crate::query) fn patch<V: Vector>(a: &Placed<'_, V>, b: &Placed<'_, V>, margin: f64) -> Patch<V> {
    let mut patch = Patch::default();
    if margin.is_finite() && !within(a, b, margin) {
        return patch;
    }
    for group in contacts(a, b, margin, usize::MAX).chunk_by(|p, q| p.nearest.normal == q.nearest.normal) {
        let mut points = Patch::default();
        for Contact { places, nearest, noise } in group {
            with_pair(places, |pair| pair.add_patch(nearest, margin + noise, &mut points));
        }
        patch.0.extend(corners(&points));
    }
    // A shape that is wholly inside another meets none of its pieces.
    if patch.is_empty() {
        patch.0.push(separation(a, b));
    }
    patch
}

/// Of points that share a normal, the corners of their hull as seen along it, and the deepest.
fn corners<V: Vector>(points: &[Separation<V>]) -> Vec<Separation<V>> {
    let Some(&deepest) = points.iter().min_by(|p, q| p.distance.total_cmp(&q.distance)) else { return Vec::new() };
    let across = facet::across(deepest.normal);
    let flat = |point: &Separation<V>| Vec2::from(across.map(|axis| (point.point_a - deepest.point_a).dot(axis)));
    let flats: Vec<Vec2> = points.iter().map(flat).collect();
    let same = SAME * flats.iter().map(|point| point.largest()).fold(0.0, f64::max)
        + 4.0 * f64::EPSILON * deepest.point_a.largest();
    let mut ring = planar_ring(&flats);
    let mut index = 0;
    while index < ring.len() && ring.len() > 1 {
        let [before, here, after] = [ring.len() - 1, 0, 1].map(|step| flats[ring[(index + step) % ring.len()]]);
        if (facet::nearest([before, after, after], here) - here).largest() <= same {
            ring.remove(index);
        } else {
            index += 1;
        }
    }
    let mut kept: Vec<_> = ring.into_iter().map(|index| points[index]).collect();
    if kept.iter().all(|corner| corner.distance > deepest.distance + same) {
        kept.push(deepest);
    }
    kept
}
