//! Verdicts with one pair in each of eight lanes. Pairs wait with others of their family until there are eight.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::PlacedPair;
use crate::math::{Generic, Vec2, Vec3, Vector, lanes_in, with_simd};
use crate::query::quick::{Sift, family};
use crate::shape::Family;

const WIDTH: usize = 8;
const ALL_LANES: u32 = (1 << WIDTH) - 1;

struct Pairs<'a>(std::marker::PhantomData<&'a ()>);

impl<'a> Generic for Pairs<'a> {
    type In<V: Vector> = [PlacedPair<'a, V>];
}

/// Pairs, and where their verdicts go.
#[derive(Clone, Copy)]
struct Group<'a, V: Vector> {
    pairs: [&'a PlacedPair<'a, V>; WIDTH],
    places: [usize; WIDTH],
    count: usize,
}

pub(super) fn touches<'a, V: Vector>(pairs: &[PlacedPair<'a, V>], verdicts: &mut [bool]) {
    // Neither is generic, so that the kernels are compiled here once, and not again by every caller.
    #[inline(never)]
    fn in_plane(pairs: &[PlacedPair<'_, Vec2>], verdicts: &mut [bool]) {
        in_groups(pairs, verdicts);
    }
    #[inline(never)]
    fn in_space(pairs: &[PlacedPair<'_, Vec3>], verdicts: &mut [bool]) {
        in_groups(pairs, verdicts);
    }
    if let Some(pairs) = V::planar::<Pairs<'a>>(pairs) {
        in_plane(pairs, verdicts);
    } else if let Some(pairs) = V::spatial::<Pairs<'a>>(pairs) {
        in_space(pairs, verdicts);
    }
}

fn in_groups<V: Sift>(pairs: &[PlacedPair<'_, V>], verdicts: &mut [bool]) {
    let Some(first) = pairs.first() else { return };
    let mut groups = [Group { pairs: [first; WIDTH], places: [0; WIDTH], count: 0 }; Family::ALL.len()];
    let mut place = 0;
    while let Some(pair @ (a, b)) = pairs.get(place) {
        if !(a.geometry.sketch.ball_radius + b.geometry.sketch.ball_radius).is_nan() {
            place += run_of_balls(&pairs[place..], &mut verdicts[place..]);
            continue;
        }
        let Some(family) = family(a, b) else {
            verdicts[place] = a.any_within(b, 0.0);
            place += 1;
            continue;
        };
        let (group, shared) = (&mut groups[family as usize], shared_families(pair));
        // Most batches hold long runs of one kind, which need not wait.
        if group.count == 0
            && let Some(run) = pairs[place..].first_chunk::<WIDTH>()
            && run.iter().fold(true, |alike, pair| alike & (shared_families(pair) == shared))
        {
            *group = Group { pairs: run.each_ref(), places: std::array::from_fn(|lane| place + lane), count: WIDTH };
            place += WIDTH;
        } else {
            (group.pairs[group.count % WIDTH], group.places[group.count % WIDTH]) = (pair, place);
            (group.count, place) = (group.count + 1, place + 1);
        }
        if group.count == WIDTH {
            group.settle(family, verdicts);
        }
    }
    for (family, group) in Family::ALL.into_iter().zip(&mut groups).filter(|(_, group)| group.count > 0) {
        let (pair, place) = (group.pairs[0], group.places[0]);
        group.pairs[group.count..].fill(pair);
        group.places[group.count..].fill(place);
        group.settle(family, verdicts);
    }
}

#[inline(always)]
fn shared_families<V: Vector>((a, b): &PlacedPair<'_, V>) -> u8 {
    a.geometry.sketch.families & b.geometry.sketch.families
}

/// Balls take less time than packing would. Answers the first pair and those balls that follow, and tells how many.
#[inline(never)]
fn run_of_balls<V: Vector>(pairs: &[PlacedPair<'_, V>], verdicts: &mut [bool]) -> usize {
    for (count, ((a, b), verdict)) in pairs.iter().zip(verdicts).enumerate() {
        match a.balls_within(b, 0.0) {
            Some(touching) => *verdict = touching,
            None if count > 0 => return count,
            None => *verdict = a.any_within(b, 0.0),
        }
    }
    pairs.len()
}

impl<V: Sift> Group<'_, V> {
    #[inline(never)]
    fn settle(&mut self, family: Family, verdicts: &mut [bool]) {
        let (Self { pairs, places, .. }, filled) = (&*self, ALL_LANES >> (WIDTH - self.count));
        with_simd!(simd => {
            let sifted = V::sift(simd, f32x8::splat(simd, 0.0), family, |i, side| [&pairs[i].0, &pairs[i].1][side], 0.0);
            for (lane, &place) in places.iter().enumerate() {
                verdicts[place] = sifted.proved.touching >> lane & 1 != 0;
            }
            for lane in lanes_in(filled & !(sifted.proved.apart | sifted.proved.touching)) {
                let (a, b) = pairs[lane];
                verdicts[places[lane]] = match sifted.start(lane) {
                    None => a.any_within(b, 0.0),
                    start => a.searched_within(b, 0.0, start.map(V::from_3d)),
                };
            }
        }, else { pairs.iter().zip(places).for_each(|((a, b), &place)| verdicts[place] = a.any_within(b, 0.0)) });
        self.count = 0;
    }
}
