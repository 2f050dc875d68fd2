//! The filter for arrays: boxes or spheres and then capsules on sixteen configurations at once, and
//! [`portals`](super::portals) for the pairs that are left.
//!
//! Which pairs pass a test is hard to predict. So each test goes through a whole list without a branch, and leaves a
//! shorter list for the next.

use fearless_simd::prelude::*;

use super::bounds::{WideCapsule, next_lane};
use super::frames::{LARGEST_VALUE, LEAST_SIZE, TEST_ERROR, UP, WideFrame};
use super::lanes::{FusedPose, FusedVec, Wide, exceeds};
use super::portals::{Findings, Portals, Setup, Sides};
use super::{Chain, LANES, Mask, OrientedBox};
use crate::Robot;
use crate::collision::pairs::Collider;

/// Each configuration has a value for each joint. Also says of each sixteen whether single precision could hold them.
pub(super) fn on<S: Simd>(simd: S, robot: &Robot, chain: &Chain, rows: &[&[f64]]) -> (Findings, Vec<bool>) {
    let groups = rows.len().div_ceil(LANES);
    let mut pass = Pass {
        simd,
        robot,
        chain,
        frames: chain.frames(simd, &robot.base()),
        parts: Vec::with_capacity(chain.parts.len()),
        near: Vec::new(),
        across: [FusedVec::splat(simd, &[0.0; 3]); RUN],
        portals: Portals::new(simd),
        findings: Findings { hits: vec![0; groups], undecided: Vec::new() },
    };
    let mut are_taken = vec![false; groups];
    for (group, rows) in rows.chunks(LANES).enumerate() {
        are_taken[group] = simd.vectorize(
            #[inline(always)]
            || pass.run(group, rows),
        );
    }
    while pass.portals.busy != 0 {
        pass.portals.step(&mut pass.findings);
    }
    (pass.findings, are_taken)
}

/// Capsules are tried for so many pairs in a row.
const RUN: usize = Mask::BITS as usize;

struct WidePart<S: Simd> {
    center: FusedVec<S>,
    /// The radius of its sphere, with its margin and half of the padding between parts.
    reach: Wide<S>,
    /// More than rounding can change its side of a test by.
    margin: Wide<S>,
    /// The same for a test against another part.
    own_margin: Wide<S>,
    capsule: WideCapsule<S, true>,
}

/// A part, an obstacle or another part, and the lanes in which they are not proved free.
#[derive(Clone, Copy, Default)]
struct Near {
    part: usize,
    other: usize,
    lanes: Mask,
}

struct Pass<'a, S: Simd> {
    simd: S,
    robot: &'a Robot,
    chain: &'a Chain,
    frames: Vec<WideFrame<S, true>>,
    parts: Vec<WidePart<S>>,
    /// It only grows. A list is its first so many.
    near: Vec<Near>,
    /// For each pair of a run, nearly the shortest way from its capsule to the other side.
    across: [FusedVec<S>; RUN],
    portals: Portals<'a, S>,
    findings: Findings,
}

impl<'a, S: Simd> Pass<'a, S> {
    #[inline(always)]
    fn run(&mut self, group: usize, rows: &[&[f64]]) -> bool {
        if !self.place(rows) {
            return false;
        }
        // Lanes without a configuration need no answer.
        self.findings.hits[group] = !(Mask::MAX >> (LANES - rows.len()));
        let count = self.list_near_obstacles();
        self.settle::<false>(group, count);
        if self.findings.hits[group] != Mask::MAX {
            let count = self.list_near_parts(!self.findings.hits[group]);
            self.settle::<true>(group, count);
        }
        true
    }

    /// Tries the capsules of the listed pairs, which are the robot's own or else not, and starts a search for the rest.
    #[inline(always)]
    fn settle<const OWN: bool>(&mut self, group: usize, count: usize) {
        let obstacles = &self.robot.obstacles;
        for first in (0..count).step_by(RUN) {
            let (open, mut left) = (!self.findings.hits[group], 0);
            if open == 0 {
                return;
            }
            for place in 0..RUN.min(count - first) {
                let Near { part, other, lanes } = self.near[first + place];
                let clear;
                (clear, self.across[place]) = match OWN {
                    true => self.parts_clear([part, other]),
                    false => match &obstacles[other].oriented_box {
                        Some(obstacle) => self.obstacle_clear(part, obstacle),
                        None => (0, self.across[place]),
                    },
                };
                self.near[first + place].lanes = lanes & !clear;
                left |= Mask::from(lanes & !clear & open != 0) << place;
            }
            while let Some(place) = next_lane(&mut left, Mask::MAX) {
                let (Near { part, other, mut lanes }, across) = (self.near[first + place], self.across[place]);
                let (sides, setup) = if lanes & !self.findings.hits[group] == 0 {
                    continue;
                } else if OWN {
                    self.parts_setup([part, other], across)
                } else if let Some(obstacle) = &obstacles[other].oriented_box {
                    self.obstacle_setup([part, other], obstacle, across)
                } else {
                    while let Some(lane) = next_lane(&mut lanes, open) {
                        self.findings.undecided.push((group * LANES + lane, (part, Collider::Obstacle(other))));
                    }
                    continue;
                };
                self.findings.hits[group] |= sides.plain_hits(&setup);
                while let Some(lane) = next_lane(&mut lanes, !self.findings.hits[group]) {
                    while self.portals.busy == Mask::MAX {
                        self.portals.step(&mut self.findings);
                    }
                    self.portals.start(group * LANES + lane, &sides, &setup, lane);
                }
            }
        }
    }

    /// False where a value is too large, or not a number.
    #[inline(always)]
    fn place(&mut self, rows: &[&[f64]]) -> bool {
        let rows: [_; LANES] = std::array::from_fn(|lane| *rows.get(lane).unwrap_or(&rows[0]));
        for (index, step) in self.chain.steps.iter().enumerate() {
            let (mut given, mut values) = ([0.0; LANES], [0.0; LANES]);
            if let Some(joint) = step.coupling.joint {
                given.iter_mut().zip(&rows).for_each(|(given, row)| *given = row[joint]);
            }
            for (value, given) in values.iter_mut().zip(given) {
                *value = (step.coupling.multiplier * given + step.coupling.offset) as f32;
            }
            let values = Wide::load_array(self.simd, values);
            // Each joint has a frame whose value is its own.
            if exceeds(Wide::splat(self.simd, LARGEST_VALUE as f32), values.abs()) != Mask::MAX {
                return false;
            }
            self.chain.place(index, values, &mut self.frames);
        }
        let extra = LEAST_SIZE + self.robot.padding().max(self.robot.self_padding()) as f32;
        let (mut largest, half_padding) = (Wide::splat(self.simd, 0.0), self.robot.self_padding() as f32 / 2.0);
        for (frame, proxy) in &self.chain.parts {
            largest = largest.max(self.frames[*frame].size + (proxy.size + extra));
        }
        self.parts.clear();
        for (frame, proxy) in &self.chain.parts {
            let frame = &self.frames[*frame];
            // A search goes through the second side's frame and takes means of points. Twice the error covers both.
            let (error, size) = ((frame.error + TEST_ERROR) * 2.0, frame.size + (proxy.size + extra));
            // One part's pose is applied to the other's points, so each error meets both sizes.
            let own_margin = error * (size + largest);
            self.parts.push(WidePart {
                center: frame.pose.apply(FusedVec::splat(self.simd, &proxy.center)),
                reach: (own_margin + (proxy.radius + half_padding)) * UP,
                margin: error * size,
                own_margin,
                capsule: WideCapsule::new(self.simd, proxy, &frame.pose),
            });
        }
        true
    }

    /// Lists the pairs whose boxes meet, and counts them.
    #[inline(always)]
    fn list_near_obstacles(&mut self) -> usize {
        let (table, tree, mut count) = (self.robot.pair_table(), self.robot.obstacles.tree(), 0);
        // The far end of an arm comes first, since it collides most often.
        for (part, (wide, (_, proxy))) in self.parts.iter().zip(&self.chain.parts).enumerate().rev() {
            let ends = wide.capsule.bounds(wide.margin + (self.robot.padding() as f32 + proxy.capsule_radius));
            let (mut at, ignores_some) = (0, table.ignores_some(part));
            while let Some(node) = tree.nodes.get(at) {
                if boxes_meet(&ends, &node.bounds.single) == 0 {
                    at = node.next;
                    continue;
                }
                let items = &tree.items[node.items.clone()];
                if self.near.len() < count + items.len() {
                    self.near.resize(count + items.len(), Near::default());
                }
                let near = &mut self.near[..];
                for &(ref bounds, other) in items {
                    let lanes = boxes_meet(&ends, &bounds.single);
                    near[count] = Near { part, other, lanes };
                    count += usize::from((lanes != 0) & (!ignores_some || table.meets(part, other)));
                }
                at += 1;
            }
        }
        count
    }

    /// Lists the pairs whose spheres meet in some of these lanes, and counts them.
    #[inline(always)]
    fn list_near_parts(&mut self, open: Mask) -> usize {
        let (pairs, mut count) = (&self.robot.pair_table().self_pairs, 0);
        self.near.resize(self.near.len().max(pairs.len()), Near::default());
        let (near, parts) = (&mut self.near[..], &self.parts[..]);
        for &[part, other] in pairs {
            let (across, reach) = (parts[part].center - parts[other].center, parts[part].reach + parts[other].reach);
            let lanes = open & !exceeds(across.dot(across), reach * reach);
            near[count] = Near { part, other, lanes };
            count += usize::from(lanes != 0);
        }
        count
    }

    /// The margin of a part and a box, and what the box is widened by.
    #[inline(always)]
    fn limits(&self, part: usize, obstacle: &OrientedBox) -> (Wide<S>, f32) {
        (self.parts[part].margin + 2.0 * obstacle.margin, self.robot.padding() as f32 + obstacle.radius)
    }

    /// The lanes in which a part's capsule is clear of a box, and the way there in the box's frame.
    #[inline(always)]
    fn obstacle_clear(&self, part: usize, obstacle: &OrientedBox) -> (Mask, FusedVec<S>) {
        let ((margin, widening), own) = (self.limits(part, obstacle), FusedPose::splat(self.simd, &obstacle.pose));
        let mut capsule = self.parts[part].capsule;
        capsule.center = capsule.center - own.origin;
        if obstacle.is_turned {
            (capsule.center, capsule.axis) = (own.turn_back(capsule.center), own.turn_back(capsule.axis));
        }
        capsule.clears_box(&obstacle.core, margin + (widening + self.chain.parts[part].1.capsule_radius))
    }

    /// The same for two parts, with the way in the world.
    #[inline(always)]
    fn parts_clear(&self, [a, b]: [usize; 2]) -> (Mask, FusedVec<S>) {
        let radii = self.chain.parts[a].1.capsule_radius + self.chain.parts[b].1.capsule_radius;
        let far = self.parts[a].own_margin + self.parts[b].own_margin + (self.robot.self_padding() as f32 + radii);
        let (clear, _, across) = self.parts[a].capsule.clears(&self.parts[b].capsule, far);
        (clear, across)
    }

    #[inline(always)]
    fn obstacle_setup(
        &self,
        [part, at]: [usize; 2],
        obstacle: &OrientedBox,
        across: FusedVec<S>,
    ) -> (Sides<'a>, Setup<S>) {
        let (simd, (frame, first), (margin, widening)) =
            (self.simd, &self.chain.parts[part], self.limits(part, obstacle));
        let pose = obstacle.view(&self.frames[*frame].pose);
        // Only what the sphere can reach of the box matters, and so a half-space gets corners too.
        let (middle, reach) = (pose.apply(FusedVec::splat(simd, &first.center)), margin + (widening + first.radius));
        let reach = FusedVec { x: reach, y: reach, z: reach };
        let core = [(middle - reach).clamped(&obstacle.core), (middle + reach).clamped(&obstacle.core)];
        let deepest = pose.apply(FusedVec::splat(simd, &first.deepest.0));
        let (pair, center) = ((part, Collider::Obstacle(at)), deepest - deepest.clamped(&obstacle.core));
        let sides = Sides { pair, first, second: None, widening, is_filled: obstacle.is_filled };
        (sides, Setup { pose, core, center, nearest: guess(across, center), margin })
    }

    #[inline(always)]
    fn parts_setup(&self, [a, b]: [usize; 2], across: FusedVec<S>) -> (Sides<'a>, Setup<S>) {
        let (simd, (own_frame, first), (their_frame, second)) = (self.simd, &self.chain.parts[a], &self.chain.parts[b]);
        let (margin, widening) =
            (self.parts[a].own_margin + self.parts[b].own_margin, self.robot.self_padding() as f32);
        let theirs = &self.frames[*their_frame].pose;
        let (pose, zero) = (self.frames[*own_frame].pose.seen_from(theirs), FusedVec::splat(simd, &[0.0; 3]));
        let center = pose.apply(FusedVec::splat(simd, &first.deepest.0)) - FusedVec::splat(simd, &second.deepest.0);
        let sides = Sides { pair: (a, Collider::Part(b)), first, second: Some(second), widening, is_filled: true };
        (sides, Setup { pose, core: [zero; 2], center, nearest: guess(theirs.turn_back(across), center), margin })
    }
}

#[inline(always)]
fn boxes_meet<S: Simd>([low, high]: &[FusedVec<S>; 2], [min, max]: &[[f32; 3]; 2]) -> Mask {
    let (min, max) = (FusedVec::splat(low.x.simd, min), FusedVec::splat(low.x.simd, max));
    let below = low.x.simd_le(max.x) & low.y.simd_le(max.y) & low.z.simd_le(max.z);
    (below & high.x.simd_ge(min.x) & high.y.simd_ge(min.y) & high.z.simd_ge(min.z)).to_bitmask() as Mask
}

/// The capsules' nearest points, less each other. Where their cores meet, a trace of the centre gives the direction.
#[inline(always)]
fn guess<S: Simd>(across: FusedVec<S>, center: FusedVec<S>) -> FusedVec<S> {
    center * Wide::splat(center.x.simd, 1e-3) - across
}
