//! Minkowski portal refinement (Snethen, 2008) on the corners of two parts, with a different pair on each lane.
//!
//! A lane takes the next pair as soon as its last is settled. The first portal is a triangle within the deepest balls
//! of both sides, so none has to be discovered. The first axes are those of Gilbert's algorithm (1966), which finds a
//! gap sooner. The search only proposes: a gap is proved by the corners' reach along an axis, and a hit by a ball that
//! is a mean of the deepest one and three points of the difference.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::bounds::{Balls, next_lane};
use super::lanes::{FusedPose, FusedVec, Wide, exceeds, in_all_lanes};
use super::proxy::{Block, MOST_CORNERS, Pack};
use super::{LANES, Mask, Proxy};
use crate::collision::check::Pair;

const GILBERT_ROUNDS: f32 = 2.0;
const MOST_ROUNDS: f32 = 10.0;

/// The numbers of a pair, in the frame of its second side. That side is a part, or else a box.
#[derive(Clone, Copy)]
pub(super) struct Setup<S: Simd> {
    /// Of the first side.
    pub pose: FusedPose<S>,
    /// The ends of the box, or zero.
    pub core: [FusedVec<S>; 2],
    /// The centre of a ball within the first side less the second.
    pub center: FusedVec<S>,
    /// A guess at the point of that difference which is nearest to the origin.
    pub nearest: FusedVec<S>,
    /// More than rounding can change any test by.
    pub margin: Wide<S>,
}

/// What a pair has in common in all configurations.
#[derive(Clone, Copy)]
pub(super) struct Sides<'a> {
    pub pair: Pair,
    pub first: &'a Proxy,
    /// `None` for a box.
    pub second: Option<&'a Proxy>,
    /// The padding, and the radius of a box.
    pub widening: f32,
    /// False for a box that is larger than its obstacle.
    pub is_filled: bool,
}

impl Sides<'_> {
    #[inline(always)]
    fn are_polytopes(&self) -> bool {
        self.first.is_polytope && self.second.is_none_or(|second| second.is_polytope)
    }

    /// The radius of the ball about the [centre](Setup::center), with the widening.
    #[inline(always)]
    fn depth(&self) -> f32 {
        self.first.deepest.1 + self.second.map_or(0.0, |second| second.deepest.1) + self.widening
    }

    /// The lanes in which that ball alone proves a hit.
    #[inline(always)]
    pub fn plain_hits<S: Simd>(&self, setup: &Setup<S>) -> Mask {
        let room = -setup.margin + self.depth();
        let hits = exceeds(room * room.abs(), setup.center.dot(setup.center));
        if self.is_filled && self.are_polytopes() { hits } else { 0 }
    }
}

/// What is known of some configurations.
#[derive(Default)]
pub(super) struct Findings {
    /// For each sixteen of them, those that are proved to collide.
    pub hits: Vec<Mask>,
    /// The pairs that are not proved free, each after its configuration.
    pub undecided: Vec<(usize, Pair)>,
}

pub(super) struct Portals<'a, S: Simd> {
    simd: S,
    pub busy: Mask,
    /// Each lane's pair, after its configuration.
    jobs: [Option<(usize, Sides<'a>)>; LANES],
    /// The lanes whose second side is a part.
    own: Mask,
    setup: Setup<S>,
    depth: Wide<S>,
    widening: Wide<S>,
    /// How far beyond their corners the hulls of both sides may reach.
    slack: Wide<S>,
    rounds: Wide<S>,
    portal: [FusedVec<S>; 3],
    normal: FusedVec<S>,
}

impl<'a, S: Simd> Portals<'a, S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let (zero, null) = (Wide::splat(simd, 0.0), FusedVec::splat(simd, &[0.0; 3]));
        let pose = FusedPose { axes: [null; 3], origin: null };
        Self {
            simd,
            busy: 0,
            jobs: [None; LANES],
            own: 0,
            setup: Setup { pose, core: [null; 2], center: null, nearest: null, margin: zero },
            depth: zero,
            widening: zero,
            slack: zero,
            rounds: zero,
            portal: [null; 3],
            normal: null,
        }
    }

    /// Takes on one lane of a setup. Some lane here must be idle.
    #[inline(always)]
    pub fn start(&mut self, row: usize, sides: &Sides<'a>, from: &Setup<S>, lane: usize) {
        let (slot, to) = (self.busy.trailing_ones() as usize % LANES, &mut self.setup);
        for axis in 0..3 {
            to.pose.axes[axis].copy_lane(slot, &from.pose.axes[axis], lane);
        }
        to.pose.origin.copy_lane(slot, &from.pose.origin, lane);
        to.core[0].copy_lane(slot, &from.core[0], lane);
        to.core[1].copy_lane(slot, &from.core[1], lane);
        to.center.copy_lane(slot, &from.center, lane);
        to.nearest.copy_lane(slot, &from.nearest, lane);
        to.margin[slot] = from.margin[lane];
        self.slack[slot] = sides.first.slack + sides.second.map_or(0.0, |second| second.slack);
        (self.depth[slot], self.widening[slot], self.rounds[slot]) = (sides.depth(), sides.widening, 0.0);
        self.own = self.own & !(1 << slot) | Mask::from(sides.second.is_some()) << slot;
        (self.jobs[slot], self.busy) = (Some((row, *sides)), self.busy | 1 << slot);
    }

    /// One round on every busy lane. A pair that is not settled after the last is left undecided.
    #[inline(never)]
    pub fn step(&mut self, findings: &mut Findings) {
        let simd = self.simd;
        simd.vectorize(
            #[inline(always)]
            || self.refine(findings),
        );
    }

    #[inline(always)]
    fn refine(&mut self, findings: &mut Findings) {
        let Setup { center, nearest, margin, .. } = self.setup;
        let (zero, one, distance) = (Wide::splat(self.simd, 0.0), Wide::splat(self.simd, 1.0), center.length());
        let ray = center * (-one / distance);
        self.open_portals(ray);

        let is_early = self.rounds.simd_lt(Wide::splat(self.simd, GILBERT_ROUNDS));
        let axis = FusedVec::select(is_early, nearest * -one, self.normal);
        let axis = axis * (one / axis.length());
        let (corner, radii) = self.support(axis);
        let free = exceeds(-margin, corner.dot(axis) + radii);
        let corner = corner.plus(axis, radii - self.slack);

        let step = nearest - corner;
        let share = nearest.dot(step) / (step.dot(step) + f32::MIN_POSITIVE);
        self.setup.nearest = nearest - step * share.max(zero).min(one);
        let is_stalled = exceeds(margin, (corner - self.portal[0]).dot(axis)) & !(is_early.to_bitmask() as Mask);
        self.pivot(corner, ray);

        // Any weights that are not negative give a point of the difference. These give the one on the ray.
        let [a, b, c] = self.portal;
        let areas = [b.cross(c), c.cross(a), a.cross(b)];
        self.normal = areas[0] + areas[1] + areas[2];
        let least = Wide::splat(self.simd, 1e-30);
        let [u, v, w] = [areas[0].dot(ray).max(least), areas[1].dot(ray).max(least), areas[2].dot(ray).max(least)];
        let per_total = one / (u + v + w);
        let crossing = (a * (u * per_total)).plus(b, v * per_total).plus(c, w * per_total);
        let beyond = crossing.dot(ray).max(zero);
        let share = beyond / (beyond + distance);
        let (mean, room) = (crossing.plus(center - crossing, share), share * self.depth - margin);
        let is_enclosed = exceeds(room * room.abs(), mean.dot(mean));

        self.rounds += 1.0;
        let is_spent = !exceeds(Wide::splat(self.simd, MOST_ROUNDS), self.rounds);
        let mut ended = self.busy & !free & (is_enclosed | is_stalled | is_spent);
        self.busy &= !(free | ended);
        while let Some(slot) = next_lane(&mut ended, Mask::MAX) {
            let Some((row, sides)) = &self.jobs[slot] else { continue };
            let (hits, bit) = (&mut findings.hits[row / LANES], 1 << (row % LANES));
            if *hits & bit != 0 {
                continue;
            } else if sides.is_filled
                && (sides.are_polytopes() && is_enclosed >> slot & 1 == 1 || self.balls_meet(sides, slot))
            {
                *hits |= bit;
            } else {
                findings.undecided.push((*row, sides.pair));
            }
        }
    }

    /// Gives each new pair a triangle within its ball, anticlockwise about the ray from there to the origin.
    #[inline(always)]
    fn open_portals(&mut self, ray: FusedVec<S>) {
        const HALF_ROOT_OF_THREE: f32 = 0.866;
        let (zero, center) = (Wide::splat(self.simd, 0.0), self.setup.center);
        let [across_x, across_y] =
            [FusedVec { x: zero, y: ray.z, z: -ray.y }, FusedVec { x: -ray.z, y: zero, z: ray.x }];
        let first = FusedVec::select(ray.x.abs().simd_lt(ray.y.abs()), across_x, across_y) * self.depth;
        let (back, aside) = (center - first * (zero + 0.5), ray.cross(first) * (zero + HALF_ROOT_OF_THREE));
        let (is_new, [a, b, c]) = (self.rounds.simd_eq(zero), self.portal);
        self.portal = [
            FusedVec::select(is_new, center + first, a),
            FusedVec::select(is_new, back + aside, b),
            FusedVec::select(is_new, back - aside, c),
        ];
        self.normal = FusedVec::select(is_new, ray, self.normal);
    }

    /// The centre of the difference's furthest ball along an axis, and its radius with the widening.
    #[inline(always)]
    fn support(&self, axis: FusedVec<S>) -> (FusedVec<S>, Wide<S>) {
        let (simd, Setup { pose, core: [low, high], .. }) = (self.simd, &self.setup);
        let (local, back) = (pose.turn_back(axis), axis * Wide::splat(simd, -1.0));
        let [mut first, mut second] = [[[0.0; LANES]; 4]; 2];
        let (mut lanes, mut own) = (self.busy, self.busy & self.own);
        while let Some(slot) = next_lane(&mut lanes, Mask::MAX) {
            if let Some((_, sides)) = &self.jobs[slot] {
                furthest(&sides.first.blocks, &local, slot, &mut first);
            }
        }
        while let Some(slot) = next_lane(&mut own, Mask::MAX) {
            if let Some((_, Sides { second: Some(proxy), .. })) = &self.jobs[slot] {
                furthest(&proxy.blocks, &back, slot, &mut second);
            }
        }
        let zero = Wide::splat(simd, 0.0);
        let of_box = FusedVec {
            x: axis.x.simd_gt(zero).select(low.x, high.x),
            y: axis.y.simd_gt(zero).select(low.y, high.y),
            z: axis.z.simd_gt(zero).select(low.z, high.z),
        };
        let ([first @ .., own_radius], [second @ .., their_radius]) = (&first, &second);
        let corner = pose.apply(FusedVec::load(simd, first)) - FusedVec::load(simd, second) - of_box;
        (corner, Wide::load_array_ref(simd, own_radius) + Wide::load_array_ref(simd, their_radius) + self.widening)
    }

    /// A corner before the portal takes the place of the one without which the ray still passes through.
    #[inline(always)]
    fn pivot(&mut self, corner: FusedVec<S>, ray: FusedVec<S>) {
        let (zero, [a, b, c], across) = (Wide::splat(self.simd, 0.0), self.portal, ray.cross(corner));
        let is_before = (corner - a).dot(self.normal).simd_gt(zero);
        let left = [a.dot(across).simd_ge(zero), b.dot(across).simd_ge(zero), c.dot(across).simd_ge(zero)];
        let [drops_c, drops_a] = [left[0] & !left[1], left[1] & !left[2]];
        self.portal = [
            FusedVec::select(is_before & drops_a, corner, a),
            FusedVec::select(is_before & !(drops_a | drops_c), corner, b),
            FusedVec::select(is_before & drops_c, corner, c),
        ];
    }

    /// Whether the balls inside the first side prove a hit. They serve for concave and curved parts, too.
    #[inline(always)]
    fn balls_meet(&self, sides: &Sides, slot: usize) -> bool {
        let (simd, Setup { pose, core: [low, high], margin, .. }) = (self.simd, &self.setup);
        let (mut balls, near) = (Balls::new(simd, sides.first, &pose.lane(slot)), -in_all_lanes(margin, slot));
        let Some(second) = sides.second else {
            balls.distances = (balls.centers.max(low.lane(slot)).min(high.lane(slot)) - balls.centers).length();
            return balls.reach(near + sides.widening);
        };
        // Alternating projection between the two sets of balls.
        let mut others = Balls::at_rest(simd, second);
        let start = others.nearest_to(balls.nearest_to(FusedVec::splat(simd, &second.deepest.0)).0).0;
        let (from, depth) = balls.nearest_to(start);
        others.nearest_to(from);
        others.reach(near + (sides.widening + depth))
    }
}

/// Puts the centre and radius of the furthest corner along one lane's axis into that lane.
#[inline(always)]
fn furthest<S: Simd>(blocks: &[Block], axes: &FusedVec<S>, slot: usize, found: &mut [[f32; LANES]; 4]) {
    const INDEX_BITS: u32 = MOST_CORNERS as u32 - 1;
    let (simd, axis, mut best) = (axes.x.simd, axes.lane(slot), None);
    let lanes = u32x16::load_array(simd, std::array::from_fn(|lane| lane as u32));
    for block in blocks {
        let mut heights = [axis.x; 4];
        for (index, (height, pack)) in heights.iter_mut().zip(block).enumerate() {
            let (centers, radii) = (FusedVec::load(simd, &pack.centers), Wide::load_array_ref(simd, &pack.radii));
            let exact = centers.x.mul_add(axis.x, centers.y.mul_add(axis.y, centers.z.mul_add(axis.z, radii)));
            *height = (exact.bitcast::<u32x16<S>>() & !INDEX_BITS | (lanes + (index * LANES) as u32)).bitcast();
        }
        let top = heights[0].max(heights[1]).max(heights[2].max(heights[3])).reduce_max();
        if best.is_none_or(|(highest, _)| top > highest) {
            best = Some((top, block));
        }
    }
    if let Some((top, block)) = best {
        let index = (top.to_bits() & INDEX_BITS) as usize;
        let (Pack { centers: [x, y, z], radii }, lane) = (&block[index / LANES], index % LANES);
        (found[0][slot], found[1][slot], found[2][slot], found[3][slot]) = (x[lane], y[lane], z[lane], radii[lane]);
    }
}
