//! Verdicts with one pair in each of eight lanes. Pairs wait with others of their family until there are eight.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::PlacedPair;
use crate::math::{Generic, Vec3, Vector, lanes_in, with_simd};
use crate::query::quick::{family, sift};
use crate::shape::Family;

const WIDTH: usize = 8;
const ALL_LANES: u32 = (1 << WIDTH) - 1;

struct Pairs<'a>(std::marker::PhantomData<&'a ()>);

impl<'a> Generic for Pairs<'a> {
    type In<V: Vector> = [PlacedPair<'a, V>];
}

/// Pairs, and where their verdicts go.
#[derive(Clone, Copy)]
struct Group<'a> {
    pairs: [&'a PlacedPair<'a, Vec3>; WIDTH],
    places: [usize; WIDTH],
    count: usize,
}

pub(super) fn touches<'a, V: Vector>(pairs: &[PlacedPair<'a, V>], verdicts: &mut [bool]) {
    match V::spatial::<Pairs<'a>>(pairs) {
        Some(pairs) => in_space(pairs, verdicts),
        // The filters of the plane are so short that packing would cost more than lanes save.
        None => pairs.iter().zip(verdicts).for_each(|((a, b), verdict)| {
            *verdict = a.balls_within(b, 0.0).unwrap_or_else(|| a.filtered_within(b, 0.0));
        }),
    }
}

fn in_space(pairs: &[PlacedPair<'_, Vec3>], verdicts: &mut [bool]) {
    let Some(first) = pairs.first() else { return };
    let mut groups = [Group { pairs: [first; WIDTH], places: [0; WIDTH], count: 0 }; Family::ALL.len()];
    let verdicts = &mut verdicts[..pairs.len()];
    for (place, pair @ (a, b)) in pairs.iter().enumerate() {
        if let Some(touching) = a.balls_within(b, 0.0) {
            verdicts[place] = touching;
        } else if let Some(family) = family(a, b) {
            let group = &mut groups[family as usize];
            (group.pairs[group.count % WIDTH], group.places[group.count % WIDTH]) = (pair, place);
            group.count += 1;
            if group.count == WIDTH {
                group.settle(family, verdicts);
            }
        } else {
            verdicts[place] = a.touches(b);
        }
    }
    for (family, group) in Family::ALL.into_iter().zip(&mut groups).filter(|(_, group)| group.count > 0) {
        let (pair, place) = (group.pairs[0], group.places[0]);
        group.pairs[group.count..].fill(pair);
        group.places[group.count..].fill(place);
        group.settle(family, verdicts);
    }
}

impl Group<'_> {
    #[inline(never)]
    fn settle(&mut self, family: Family, verdicts: &mut [bool]) {
        let (Self { pairs, places, .. }, filled) = (&*self, ALL_LANES >> (WIDTH - self.count));
        with_simd!(simd => {
            let sifted = sift(simd, f32x8::splat(simd, 0.0), family, |i| [&pairs[i].0, &pairs[i].1], 0.0);
            for (lane, &place) in places.iter().enumerate() {
                verdicts[place] = sifted.proved.touching >> lane & 1 != 0;
            }
            for lane in lanes_in(filled & !(sifted.proved.apart | sifted.proved.touching)) {
                let (a, b) = pairs[lane];
                verdicts[places[lane]] = match sifted.start(lane) {
                    None => a.any_within(b, 0.0),
                    start => a.searched_within(b, 0.0, start),
                };
            }
        });
        self.count = 0;
    }
}
