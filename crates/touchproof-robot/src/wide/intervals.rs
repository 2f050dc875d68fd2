//! The filter for motions, with its tests cheapest first.
//!
//! Spheres, then capsules, are tried on all lanes at once. Each lane that is left is then taken alone, with a part's
//! balls on the lanes: the inner ones may prove a hit, and the nearest of them gives an axis along which the corners
//! may prove a gap. Each test also allows for the velocities at the middle of the interval and for a
//! bound on the acceleration.

use fearless_simd::prelude::*;

use super::bounds::{Balls, WideCapsule, WideSphere, near_box, next_lane};
use super::frames::{LEAST_SIZE, TEST_ERROR, UP, WideFrame, slot};
use super::lanes::{Wide, WidePose, WideTwist, WideVec, exceeds, in_all_lanes, least_lane};
use super::{Chain, Filter, LANES, Mask, OrientedBox, Proxy, Question, Undecided};
use crate::Robot;
use crate::collision::check::Pair;
use crate::collision::pairs::Collider;
use crate::motion::Goal;
use crate::motion::bounds::{Interval, Motion};

/// The most axes that are tried for two parts. The search also ends once it has proved this share of their gap.
const MOST_AXES: usize = 5;
const GOOD_SHARE: f32 = 0.75;

pub(super) fn on<'a, S: Simd>(simd: S, robot: &'a Robot, chain: &'a Chain) -> Box<dyn Filter + 'a> {
    let (frames, spheres) = (chain.frames(simd, &robot.base()), Vec::with_capacity(chain.parts.len()));
    Box::new(WideRobot { simd, robot, chain, frames, spheres })
}

struct WideRobot<'a, S: Simd> {
    simd: S,
    robot: &'a Robot,
    chain: &'a Chain,
    frames: Vec<WideFrame<S>>,
    spheres: Vec<WideSphere<S>>,
}

impl<S: Simd> Filter for WideRobot<'_, S> {
    fn takes(&self, configuration: &[f64]) -> bool {
        let fits = configuration.iter().fold(true, |all, value| all & (value.abs() <= self.chain.largest_value));
        fits && configuration.len() == self.robot.joints().len()
    }

    fn run(&mut self, question: &Question, undecided: &mut Vec<Undecided>) -> Option<(usize, Pair)> {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let Question { motion, interval, pairs, goal } = *question;
                let half = interval.part(0, LANES).half as f32;
                self.place(motion, interval, half);
                let mut pass = Pass { wide: self, motion, half, goal, open: Mask::MAX, hit: None, undecided };
                pass.run(pairs);
                pass.hit
            },
        )
    }
}

impl<S: Simd> WideRobot<'_, S> {
    #[inline(always)]
    fn place(&mut self, motion: &Motion, interval: Interval, half: f32) {
        for (index, [start, change]) in motion.values.iter().enumerate() {
            let mut values = [0.0; LANES];
            for (lane, value) in values.iter_mut().enumerate() {
                *value = (start + change * interval.part(lane, LANES).middle) as f32;
            }
            self.chain.place(index, Wide::load_array(self.simd, values), &mut self.frames);
            self.chain.drive(index, Wide::splat(self.simd, *change as f32), &mut self.frames);
        }
        // A slide's velocity is off by its rate times the error. A turn's is a product of a position and an axis, taken
        // twice and then differenced, so it is off by less than its rate times eight errors of a position.
        let [slid, turned] = [motion.slide as f32 * half, motion.turn as f32 * half];
        let extra = LEAST_SIZE + 2.0 * slid + self.robot.padding().max(self.robot.self_padding()) as f32;
        self.spheres.clear();
        for (frame, proxy) in &self.chain.parts {
            let frame = &self.frames[*frame];
            let (error, size) = ((frame.error + TEST_ERROR) * (1.0 + 8.0 * turned), frame.size + (proxy.size + extra));
            let center = frame.pose.apply(WideVec::splat(self.simd, &proxy.center));
            self.spheres.push(WideSphere { center, error, size });
        }
    }
}

/// A part on all lanes.
struct WidePart<'a, S: Simd> {
    proxy: &'a Proxy,
    frame: &'a WideFrame<S>,
    sphere: &'a WideSphere<S>,
}

/// What a pair's gap is held against.
#[derive(Clone, Copy)]
struct Limits<S: Simd> {
    padding: f32,
    margin: Wide<S>,
    /// The most that acceleration can take from the gap.
    bend: f32,
    /// The padding, the margin, and the most that the gap can close by.
    far: Wide<S>,
}

impl<S: Simd> Limits<S> {
    #[inline(always)]
    fn are_cleared(&self, [now, ever]: [f32; 2], lane: usize) -> bool {
        ever > self.padding + self.margin.as_array()[lane] + self.bend || now > self.far.as_array()[lane]
    }
}

/// What one lane's balls show of a pair.
enum Finding {
    Hit,
    /// No more than the gap at the middle, and on all of the interval but for acceleration.
    Gaps([f32; 2]),
}

struct Pass<'a, S: Simd> {
    wide: &'a WideRobot<'a, S>,
    motion: &'a Motion<'a>,
    /// Of each lane's interval.
    half: f32,
    goal: Goal,
    /// The lanes whose answer still matters.
    open: Mask,
    hit: Option<(usize, Pair)>,
    undecided: &'a mut Vec<Undecided>,
}

impl<'a, S: Simd> Pass<'a, S> {
    #[inline(always)]
    fn run(&mut self, pairs: Option<&[Undecided]>) {
        let (robot, table) = (self.wide.robot, self.wide.robot.pair_table());
        let (tree, first) = (robot.obstacles.tree(), self.undecided.len());
        // The spheres list pairs, and the closer tests strike them off. That way each test is compiled only once.
        if let Some(pairs) = pairs {
            self.undecided.extend(pairs.iter().map(|it| Undecided { lanes: Mask::MAX, may_be_free: 0, ..*it }));
        } else {
            // The far end of an arm comes first, since it collides most often.
            for index in (0..robot.parts.len()).rev() {
                let part = self.part(index);
                let reach = (self.obstacle_limits(index).far + part.proxy.radius) * UP;
                let (center, reach, mut at) = (part.sphere.center, reach * reach, 0);
                while let Some(node) = tree.nodes.get(at) {
                    if near_box(center, &node.bounds.single, reach) == 0 {
                        at = node.next;
                        continue;
                    }
                    for (bounds, obstacle) in &tree.items[node.items.clone()] {
                        let (lanes, pair) =
                            (near_box(center, &bounds.single, reach), (index, Collider::Obstacle(*obstacle)));
                        if lanes != 0 && table.meets(index, *obstacle) {
                            self.undecided.push(Undecided { pair, common: None, lanes, may_be_free: 0 });
                        }
                    }
                    at += 1;
                }
            }
            let commons = &robot.levers().common_frames;
            for (index, &[a, b]) in table.self_pairs.iter().enumerate() {
                let (common, [one, other]) = (commons[index], [self.part(a), self.part(b)]);
                let reach = (self.own_limits([a, b], common).far + (one.proxy.radius + other.proxy.radius)) * UP;
                let across = one.sphere.center - other.sphere.center;
                let lanes = !exceeds(across.dot(across), reach * reach);
                if lanes != 0 {
                    self.undecided.push(Undecided { pair: (a, Collider::Part(b)), common, lanes, may_be_free: 0 });
                }
            }
        }
        let mut kept = first;
        for at in first..self.undecided.len() {
            let mut entry = self.undecided[at];
            match entry.pair {
                _ if entry.lanes & self.open == 0 => continue,
                (a, Collider::Part(b)) => self.try_own([a, b], &mut entry),
                (part, Collider::Obstacle(at)) => {
                    if let Some(obstacle) = &robot.obstacles[at].oriented_box {
                        self.try_obstacle(part, obstacle, &mut entry);
                    }
                }
            }
            self.undecided[kept] = entry;
            kept += usize::from(entry.lanes != 0);
        }
        self.undecided.truncate(kept);
    }

    #[inline(always)]
    fn part(&self, index: usize) -> WidePart<'a, S> {
        let (frame, proxy) = &self.wide.chain.parts[index];
        WidePart { proxy, frame: &self.wide.frames[*frame], sphere: &self.wide.spheres[index] }
    }

    #[inline(always)]
    fn obstacle_limits(&self, index: usize) -> Limits<S> {
        let (part, padding) = (self.part(index), self.wide.robot.padding() as f32);
        let margin = part.sphere.error * part.sphere.size;
        let limits = Limits { padding, margin, bend: 0.0, far: margin + padding };
        let rates = self.motion.rates(index, None);
        self.moving(limits, &part, &part.frame.twist, [rates.speed, rates.acceleration])
    }

    #[inline(always)]
    fn own_limits(&self, [a, b]: [usize; 2], common: Option<usize>) -> Limits<S> {
        let ([one, other], padding) = ([self.part(a), self.part(b)], self.wide.robot.self_padding() as f32);
        let margin = one.sphere.margin_with(other.sphere);
        let limits = Limits { padding, margin, bend: 0.0, far: margin + padding };
        let (a, b) = (self.motion.rates(a, common), self.motion.rates(b, common));
        let (rates, twist) = ([a.speed + b.speed, a.acceleration + b.acceleration], &one.frame.twist);
        self.moving(limits, &one, &twist.relative_to(&other.frame.twist), rates)
    }

    #[inline(always)]
    fn moving(&self, limits: Limits<S>, part: &WidePart<S>, twist: &WideTwist<S>, rates: [f64; 2]) -> Limits<S> {
        let [fastest, acceleration] = rates;
        let bend = acceleration as f32 * self.half * self.half * (UP / 2.0);
        let speed = twist.at(part.sphere.center).length() + twist.spin.length() * part.proxy.radius;
        let closing = (speed * self.half + bend).min(Wide::splat(self.wide.simd, fastest as f32 * self.half));
        Limits { bend, far: limits.far + closing * UP, ..limits }
    }

    #[inline(always)]
    fn try_obstacle(&mut self, index: usize, obstacle: &OrientedBox, entry: &mut Undecided) {
        let (simd, part, mut limits) = (self.wide.simd, self.part(index), self.obstacle_limits(index));
        (limits.margin, limits.far) = (limits.margin + obstacle.margin, limits.far + obstacle.margin);
        let (own, pose) = (WidePose::splat(simd, &obstacle.pose), obstacle.view(&part.frame.pose));
        let far = limits.far + (part.proxy.capsule_radius + obstacle.radius);
        entry.lanes &= !WideCapsule::new(simd, part.proxy, &pose).clears_box(&obstacle.core, far).0;

        let mut lanes = entry.lanes;
        while let Some(lane) = next_lane(&mut lanes, self.open) {
            let (pose, near) = (pose.lane(lane), in_all_lanes(&limits.margin, lane) * -1.0 + limits.padding);
            let mut balls = Balls::new(simd, part.proxy, &pose);
            balls.distances = (balls.centers.clamped(&obstacle.core) - balls.centers).length();
            let finding = if obstacle.is_filled && balls.reach(near + obstacle.radius) {
                Finding::Hit
            } else {
                let from = balls.nearest().0;
                let to = from.clamped(&obstacle.core);
                let axis = (to - from) * (to - from).length().recip();
                let drift = self.drift(&part, &part.frame.twist, lane, own.turn(axis));
                let [now, ever] = support(part.proxy, pose.turn_back(axis), drift);
                let level = (to - pose.origin).dot(axis)[0] - obstacle.radius;
                Finding::Gaps([level - now, level - ever])
            };
            self.record(entry, lane, finding, &limits);
        }
    }

    #[inline(always)]
    fn try_own(&mut self, parts: [usize; 2], entry: &mut Undecided) {
        let (simd, [a, b]) = (self.wide.simd, [self.part(parts[0]), self.part(parts[1])]);
        let limits = self.own_limits(parts, entry.common);
        let (one, other) =
            (WideCapsule::new(simd, a.proxy, &a.frame.pose), WideCapsule::new(simd, b.proxy, &b.frame.pose));
        let (clear, from, _) = one.clears(&other, limits.far + (a.proxy.capsule_radius + b.proxy.capsule_radius));
        entry.lanes &= !clear;

        let mut lanes = entry.lanes;
        while let Some(lane) = next_lane(&mut lanes, self.open) {
            let (pose_a, pose_b) = (a.frame.pose.lane(lane), b.frame.pose.lane(lane));
            let (mut balls_a, mut balls_b) = (Balls::new(simd, a.proxy, &pose_a), Balls::new(simd, b.proxy, &pose_b));
            // Alternating projection between the two sets of balls.
            let start = balls_b.nearest_to(from.lane(lane)).0;
            let (from, depth) = balls_a.nearest_to(start);
            let to = balls_b.nearest_to(from).0;
            let finding = if balls_b.reach(in_all_lanes(&limits.margin, lane) * -1.0 + (limits.padding + depth)) {
                Finding::Hit
            } else {
                // Gilbert's algorithm (1966): a point of the Minkowski difference steps towards each support point.
                let (mut across, mut best) = (to - from, [f32::MIN; 2]);
                for round in 1..=MOST_AXES {
                    let length = across.length();
                    let axis = across * length.recip();
                    let back = axis * Wide::splat(simd, -1.0);
                    let common = &self.wide.frames[slot(entry.common)].twist;
                    let drift_a = self.drift(&a, &a.frame.twist.relative_to(common), lane, axis);
                    let drift_b = self.drift(&b, &b.frame.twist.relative_to(common), lane, back);
                    let (axis_in_a, back_in_b) = (pose_a.turn_back(axis), pose_b.turn_back(back));
                    let (reach_a, reach_b) =
                        (support(a.proxy, axis_in_a, drift_a), support(b.proxy, back_in_b, drift_b));
                    let level = (pose_b.origin - pose_a.origin).dot(axis)[0];
                    best = [best[0].max(level - reach_a[0] - reach_b[0]), best[1].max(level - reach_a[1] - reach_b[1])];
                    if round == MOST_AXES || limits.are_cleared(best, lane) || best[0] > GOOD_SHARE * length[0] {
                        break;
                    }
                    let corner =
                        pose_b.apply(furthest(b.proxy, back_in_b)) - pose_a.apply(furthest(a.proxy, axis_in_a));
                    let step = across - corner;
                    let share = across.dot(step) / (step.dot(step) + f32::MIN_POSITIVE);
                    across = across - step * share.max(Wide::splat(simd, 0.0)).min(Wide::splat(simd, 1.0));
                }
                Finding::Gaps(best)
            };
            self.record(entry, lane, finding, &limits);
        }
    }

    /// How far a part's points move along a world axis in half an interval, at their present velocities.
    #[inline(always)]
    fn drift(&self, part: &WidePart<S>, twist: &WideTwist<S>, lane: usize, axis: WideVec<S>) -> Drift<S> {
        let (pose, twist, half) =
            (part.frame.pose.lane(lane), twist.lane(lane), Wide::splat(self.wide.simd, self.half));
        Drift {
            at_origin: twist.at(pose.origin).dot(axis) * half,
            slope: pose.turn_back(axis.cross(twist.spin)) * half,
        }
    }

    #[inline(always)]
    fn record(&mut self, entry: &mut Undecided, lane: usize, finding: Finding, limits: &Limits<S>) {
        let bit = 1 << lane;
        match finding {
            Finding::Hit => {
                self.hit = Some((lane, entry.pair));
                self.open &= match self.goal {
                    Goal::AnyHit => 0,
                    Goal::FirstHit => bit | (bit - 1),
                };
            }
            Finding::Gaps(gaps) if limits.are_cleared(gaps, lane) => entry.lanes &= !bit,
            Finding::Gaps([now, _]) if now > limits.padding + limits.margin.as_array()[lane] => {
                entry.may_be_free |= bit
            }
            Finding::Gaps(_) => {}
        }
    }
}

/// A linear function of a part's local points.
#[derive(Clone, Copy)]
struct Drift<S: Simd> {
    at_origin: Wide<S>,
    slope: WideVec<S>,
}

/// The centre of the corner that is furthest along a local axis.
#[inline(always)]
fn furthest<S: Simd>(proxy: &Proxy, axis: WideVec<S>) -> WideVec<S> {
    let (mut best, mut lowest) = (axis, Wide::splat(axis.x.simd, f32::MAX));
    for pack in &proxy.corners {
        let centers = WideVec::load(axis.x.simd, &pack.centers);
        let depths = -centers.dot(axis);
        let is_lower = depths.simd_lt(lowest);
        (best, lowest) = (WideVec::select(is_lower, centers, best), lowest.min(depths));
    }
    best.lane(least_lane(lowest))
}

/// How far a part reaches along a local axis of at most unit length: as it stands, and with its drift either way.
#[inline(always)]
fn support<S: Simd>(proxy: &Proxy, axis: WideVec<S>, drift: Drift<S>) -> [f32; 2] {
    let simd = axis.x.simd;
    let [mut now, mut ever] = [Wide::splat(simd, f32::MIN); 2];
    for pack in &proxy.corners {
        let centers = WideVec::load(simd, &pack.centers);
        let heights = centers.dot(axis) + Wide::load_array_ref(simd, &pack.radii);
        now = now.max(heights);
        ever = ever.max(heights + (centers.dot(drift.slope) + drift.at_origin).abs());
    }
    [now.reduce_max(), ever.reduce_max()]
}
