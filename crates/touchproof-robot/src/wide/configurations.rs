//! The filter for arrays: spheres and then capsules on sixteen configurations at once, and [`portals`](super::portals)
//! for the pairs that are left.

use fearless_simd::prelude::*;

use super::bounds::{WideCapsule, WideSphere, near_box, next_lane};
use super::frames::{LEAST_SIZE, TEST_ERROR, UP, WideFrame};
use super::lanes::{Wide, WidePose, WideVec, exceeds};
use super::portals::{Findings, Portals, Setup, Sides};
use super::{Chain, LANES, Mask, OrientedBox};
use crate::Robot;
use crate::collision::check::Pair;
use crate::collision::pairs::Collider;

/// Each configuration has a value for each joint. Also gives the groups of sixteen that single precision cannot hold.
pub(super) fn on<S: Simd>(simd: S, robot: &Robot, chain: &Chain, rows: &[&[f64]]) -> (Findings, Vec<bool>) {
    let groups = rows.len().div_ceil(LANES);
    let (mut findings, mut skipped) = (Findings { hits: vec![0; groups], undecided: Vec::new() }, vec![false; groups]);
    let (frames, parts) = (chain.frames(simd, &robot.base()), Vec::with_capacity(chain.parts.len()));
    let columns = vec![[0.0; LANES]; robot.joints().len()];
    let mut pass = Pass { simd, robot, chain, columns, frames, parts, near: Vec::new(), portals: Portals::new(simd) };
    for (group, rows) in rows.chunks(LANES).enumerate() {
        skipped[group] = !simd.vectorize(
            #[inline(always)]
            || pass.run(group, rows, &mut findings),
        );
    }
    while pass.portals.busy != 0 {
        pass.portals.step(&mut findings);
    }
    (findings, skipped)
}

struct Pass<'a, S: Simd> {
    simd: S,
    robot: &'a Robot,
    chain: &'a Chain,
    /// Each joint's values.
    columns: Vec<[f64; LANES]>,
    frames: Vec<WideFrame<S>>,
    parts: Vec<(WideSphere<S>, WideCapsule<S>)>,
    /// The pairs that spheres do not prove free, and in which lanes.
    near: Vec<(Pair, Mask)>,
    portals: Portals<'a, S>,
}

impl<'a, S: Simd> Pass<'a, S> {
    #[inline(always)]
    fn run(&mut self, group: usize, rows: &[&[f64]], findings: &mut Findings) -> bool {
        if !self.place(rows) {
            return false;
        }
        self.list_near_pairs();
        for at in 0..self.near.len() {
            let ((index, other), lanes) = self.near[at];
            let mut lanes = lanes & !findings.hits[group] & Mask::MAX >> (LANES - rows.len());
            let found = match other {
                _ if lanes == 0 => continue,
                Collider::Part(other) => self.try_own([index, other], &mut lanes),
                Collider::Obstacle(at) => match &self.robot.obstacles[at].oriented_box {
                    Some(obstacle) => self.try_obstacle((index, other), obstacle, &mut lanes),
                    None => None,
                },
            };
            while let Some(lane) = next_lane(&mut lanes, !findings.hits[group]) {
                let Some((sides, setup)) = &found else {
                    findings.undecided.push((group * LANES + lane, (index, other)));
                    continue;
                };
                while self.portals.busy == Mask::MAX {
                    self.portals.step(findings);
                }
                self.portals.start(group * LANES + lane, sides, setup, lane);
            }
        }
        true
    }

    /// False where a value is too large, or not a number.
    #[inline(always)]
    fn place(&mut self, rows: &[&[f64]]) -> bool {
        for (lane, row) in rows.iter().enumerate().take(LANES) {
            self.columns.iter_mut().zip(*row).for_each(|(column, value)| column[lane] = *value);
        }
        let largest = self.chain.largest_value;
        if !self.columns.as_flattened().iter().fold(true, |all, value| all & (value.abs() <= largest)) {
            return false;
        }
        for index in 0..self.chain.steps.len() {
            let (coupling, mut values) = (self.chain.steps[index].coupling, [0.0; LANES]);
            for (value, given) in values.iter_mut().zip(coupling.joint.map_or(&[0.0; LANES], |at| &self.columns[at])) {
                *value = (coupling.multiplier * given + coupling.offset) as f32;
            }
            self.chain.place(index, Wide::load_array(self.simd, values), &mut self.frames);
        }
        let extra = LEAST_SIZE + self.robot.padding().max(self.robot.self_padding()) as f32;
        self.parts.clear();
        for (frame, proxy) in &self.chain.parts {
            let frame = &self.frames[*frame];
            // A search goes through the second side's frame and takes means of points. Twice the error covers both.
            let (error, size) = ((frame.error + TEST_ERROR) * 2.0, frame.size + (proxy.size + extra));
            let center = frame.pose.apply(WideVec::splat(self.simd, &proxy.center));
            self.parts.push((WideSphere { center, error, size }, WideCapsule::new(self.simd, proxy, &frame.pose)));
        }
        true
    }

    #[inline(always)]
    fn list_near_pairs(&mut self) {
        let (robot, table, tree) = (self.robot, self.robot.pair_table(), self.robot.obstacles.tree());
        self.near.clear();
        // The far end of an arm comes first, since it collides most often.
        for (index, (sphere, _)) in self.parts.iter().enumerate().rev() {
            let reach = (sphere.error * sphere.size + (robot.padding() as f32 + self.chain.parts[index].1.radius)) * UP;
            let (center, reach, mut at) = (sphere.center, reach * reach, 0);
            while let Some(node) = tree.nodes.get(at) {
                if near_box(center, &node.bounds.single, reach) == 0 {
                    at = node.next;
                    continue;
                }
                // Which boxes are near is hard to predict, so all are tried before the first branch on it.
                let (items, mut lanes, mut near) = (&tree.items[node.items.clone()], [0; LANES], 0);
                for (place, ((bounds, _), lanes)) in items.iter().zip(&mut lanes).enumerate() {
                    *lanes = near_box(center, &bounds.single, reach);
                    near |= Mask::from(*lanes != 0) << place;
                }
                while let Some(place) = next_lane(&mut near, Mask::MAX) {
                    if table.meets(index, items[place].1) {
                        self.near.push(((index, Collider::Obstacle(items[place].1)), lanes[place]));
                    }
                }
                at += 1;
            }
        }
        let mut count = self.near.len();
        self.near.resize(count + table.self_pairs.len(), ((0, Collider::Part(0)), 0));
        for &[a, b] in &table.self_pairs {
            let (one, other, radii) =
                (&self.parts[a].0, &self.parts[b].0, self.chain.parts[a].1.radius + self.chain.parts[b].1.radius);
            let reach = (one.margin_with(other) + (robot.self_padding() as f32 + radii)) * UP;
            let across = one.center - other.center;
            let lanes = !exceeds(across.dot(across), reach * reach);
            self.near[count] = ((a, Collider::Part(b)), lanes);
            count += usize::from(lanes != 0);
        }
        self.near.truncate(count);
    }

    /// Strikes off the lanes in which the capsule is clear of the box, and sets up the search for any others.
    #[inline(always)]
    fn try_obstacle(&self, pair: Pair, obstacle: &OrientedBox, lanes: &mut Mask) -> Option<(Sides<'a>, Setup<S>)> {
        let (simd, (frame, first), (sphere, capsule)) = (self.simd, &self.chain.parts[pair.0], &self.parts[pair.0]);
        let (margin, widening) =
            (sphere.error * sphere.size + 2.0 * obstacle.margin, self.robot.padding() as f32 + obstacle.radius);
        let own = WidePose::splat(simd, &obstacle.pose);
        let mut capsule = WideCapsule { center: capsule.center - own.origin, ..*capsule };
        if obstacle.is_turned {
            (capsule.center, capsule.axis) = (own.turn_back(capsule.center), own.turn_back(capsule.axis));
        }
        let (clear, across) = capsule.clears_box(&obstacle.core, margin + (widening + first.capsule_radius));
        *lanes &= !clear;
        if *lanes == 0 {
            return None;
        }
        let pose = obstacle.view(&self.frames[*frame].pose);
        // Only what the sphere can reach of the box matters, and so a half-space gets corners too.
        let (middle, reach) = (pose.apply(WideVec::splat(simd, &first.center)), margin + (widening + first.radius));
        let reach = WideVec { x: reach, y: reach, z: reach };
        let core = [(middle - reach).clamped(&obstacle.core), (middle + reach).clamped(&obstacle.core)];
        let deepest = pose.apply(WideVec::splat(simd, &first.deepest.0));
        let center = deepest - deepest.clamped(&obstacle.core);
        let sides = Sides { pair, first, second: None, widening, is_filled: obstacle.is_filled };
        Some((sides, Setup { pose, core, center, nearest: guess(across, center), margin }))
    }

    /// The same for two parts.
    #[inline(always)]
    fn try_own(&self, [a, b]: [usize; 2], lanes: &mut Mask) -> Option<(Sides<'a>, Setup<S>)> {
        let (simd, (own_frame, first), (their_frame, second)) = (self.simd, &self.chain.parts[a], &self.chain.parts[b]);
        let (margin, widening) = (self.parts[a].0.margin_with(&self.parts[b].0), self.robot.self_padding() as f32);
        let far = margin + (widening + first.capsule_radius + second.capsule_radius);
        let (clear, _, across) = self.parts[a].1.clears(&self.parts[b].1, far);
        *lanes &= !clear;
        if *lanes == 0 {
            return None;
        }
        let theirs = &self.frames[*their_frame].pose;
        let (pose, zero) = (self.frames[*own_frame].pose.seen_from(theirs), WideVec::splat(simd, &[0.0; 3]));
        let center = pose.apply(WideVec::splat(simd, &first.deepest.0)) - WideVec::splat(simd, &second.deepest.0);
        let sides = Sides { pair: (a, Collider::Part(b)), first, second: Some(second), widening, is_filled: true };
        Some((sides, Setup { pose, core: [zero; 2], center, nearest: guess(theirs.turn_back(across), center), margin }))
    }
}

/// The capsules' nearest points, less each other. Where their cores meet, a trace of the centre gives the direction.
#[inline(always)]
fn guess<S: Simd>(across: WideVec<S>, center: WideVec<S>) -> WideVec<S> {
    center * Wide::splat(center.x.simd, 1e-3) - across
}
