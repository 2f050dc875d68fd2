//! How long two moving pieces keep a gap for certain.
//!
//! The gap is at least that between the shadows on any axis. Take an axis that moves in a straight line, and replace
//! its path in each body's frame by the tangent, at the price of a term in t². A support function is convex along a
//! line, so the bound is then concave in time: where it holds at both ends of an interval, it holds between them.

use super::simplex::Simplex;
use super::{Pair, Separation};
use crate::math::{Vector, VectorExt, larger, power_of_two, smaller};

/// An edge of the simplex belongs to the nearest features if it is this close to square with the normal.
const LEVEL: f64 = power_of_two(-20);
/// The axis turns no faster than this many times the bodies, even between edges that are nearly parallel.
const FASTEST_AXIS: f64 = 8.0;
/// A polytope's bound settles in a few tries. Later ones shorten the step too, which ends the search on a curve.
const EXACT_TRIES: usize = 4;
const MOST_TRIES: usize = 40;

/// How a shape moves from now on, in the world.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Drift<V: Vector> {
    /// The point that it turns about.
    pub pivot: V,
    pub velocity: V,
    /// Constant.
    pub acceleration: V,
    pub spin: V::Spin,
    /// It never spins faster.
    pub most_spin: f64,
    /// Its spin never changes faster.
    pub wobble: f64,
    /// No point of a core is further from the pivot.
    pub arm: f64,
}

impl<V: Vector> Drift<V> {
    /// A bound on the second derivative of any point's height along an axis `normal + t · turning`, up to `horizon`.
    #[inline(always)]
    fn curvature(&self, normal: V, turning: f64, horizon: f64) -> f64 {
        let stretch = if turning > 0.0 { turning * horizon } else { 0.0 };
        // A steady spin about the axis itself changes no height.
        let across = if self.wobble > 0.0 { self.most_spin } else { normal.spun_by(self.spin).length() };
        let inward = self.most_spin * (across + self.most_spin * stretch) + self.wobble * (1.0 + stretch);
        (inward + 2.0 * self.most_spin * turning) * self.arm
    }
}

/// When `gap + rate · t - bend · t²` next reaches zero; infinite if never. The gap is not negative.
#[inline(always)]
pub(crate) fn first_root(gap: f64, rate: f64, bend: f64) -> f64 {
    if bend <= 0.0 {
        return if rate < 0.0 { gap / -rate } else { f64::INFINITY };
    }
    let root = (rate * rate + 4.0 * bend * gap).sqrt();
    if rate < 0.0 { 2.0 * gap / (root - rate) } else { (root + rate) / (2.0 * bend) }
}

/// The least time in which any point of one shape can move this far against the other.
#[inline]
pub(crate) fn time_to_cover<V: Vector>(distance: f64, [a, b]: &[Drift<V>; 2]) -> f64 {
    let speed = (b.velocity - a.velocity).length() + a.most_spin * a.arm + b.most_spin * b.arm;
    first_root(distance, -speed, (b.acceleration - a.acceleration).length() / 2.0)
}

/// A pair's separation now, and the axis that follows its nearest features. Vectors are in `a`'s frame.
pub(crate) struct Sweep<'p, 'a, V: Vector> {
    pair: &'p Pair<'a, V>,
    drifts: &'p [Drift<V>; 2],
    pub now: Separation<V>,
    normal: V,
    nearest: [V; 2],
    pivots: [V; 2],
    /// Of `b` against `a`.
    velocity: V,
    acceleration: V,
    /// How the axis would move if it turned with each body.
    followers: [V; 2],
    /// How it moves with the nearest features; `None` where overlap or a curve leaves them unknown.
    turning: Option<V>,
}

impl<'a, V: Vector> Pair<'a, V> {
    /// The gap between the shadows on a unit world direction.
    pub fn gap_along(&self, direction: V) -> f64 {
        let local = self.a_in_world.rotation.unapply(direction);
        self.lowest_along(local).point.dot(local) - self.radii()
    }

    /// Measures the pair as [`measure`](Self::measure) does, ready to look ahead.
    pub fn sweep<'p>(&'p self, drifts: &'p [Drift<V>; 2], guess: Option<V>) -> Sweep<'p, 'a, V> {
        let local = |vector: V| self.a_in_world.rotation.unapply(vector);
        let mut simplex = Simplex::default();
        let gap = self.core_gap(guess.map_or_else(|| self.first_direction(), local), &mut simplex);
        let (now, [a, b]) = (self.in_world(&gap), drifts);
        let followers = [a, b].map(|drift| local(now.normal.spun_by(drift.spin)));
        let has_features = gap.distance > 0.0 && !simplex.corners().is_empty();
        Sweep {
            pair: self,
            drifts,
            now,
            normal: gap.normal,
            nearest: [gap.points[0], self.b_in_a.apply(gap.points[1])],
            pivots: [a, b].map(|drift| self.a_in_world.unapply(drift.pivot)),
            velocity: local(b.velocity - a.velocity),
            acceleration: local(b.acceleration - a.acceleration),
            followers,
            turning: has_features.then(|| follow_features(&simplex, gap.normal, followers)),
        }
    }
}

/// How the normal must move to stay square with the simplex, given how it would if it followed either body.
#[inline(always)]
fn follow_features<V: Vector>(simplex: &Simplex<V>, normal: V, [with_a, with_b]: [V; 2]) -> V {
    let Some((first, others)) = simplex.corners().split_first() else { return V::ZERO };
    let limit = FASTEST_AXIS * (with_a.taxicab() + with_b.taxicab());
    let (mut turning, mut settled) = (V::ZERO, V::ZERO);
    for corner in others.iter().take(V::DIM - 1) {
        let (edge, on_a) = (corner.point - first.point, corner.a - first.a);
        let free = edge - settled * settled.dot(edge);
        let wanted = with_b.dot(edge + on_a) - with_a.dot(on_a);
        let change = free * ((wanted - turning.dot(edge)) / free.length_squared());
        if edge.dot(normal).abs() <= LEVEL * edge.taxicab() && change.taxicab() <= limit {
            (turning, settled) =
                (turning + change, if V::DIM == 3 { free.unit().unwrap_or_default() } else { V::ZERO });
        }
    }
    turning - normal * normal.dot(turning)
}

impl<V: Vector> Sweep<'_, '_, V> {
    /// How long the gap stays at `level` or above, to round-off. The level is no more than the gap now.
    pub fn time_above(&self, level: f64) -> f64 {
        match self.turning {
            Some(turning) => self.time_along(turning, level),
            // A half-space only has a shadow on its own normal, and never turns.
            None if self.pair.a.convex.is_unbounded() || self.pair.b.convex.is_unbounded() => {
                self.time_along(V::ZERO, level)
            }
            None if self.followers[0] == self.followers[1] => self.time_along(self.followers[0], level),
            None => larger(self.time_along(self.followers[0], level), self.time_along(self.followers[1], level)),
        }
    }

    /// The same for the shadows on an axis that moves at this rate.
    fn time_along(&self, turning: V, level: f64) -> f64 {
        let Self { pair, normal, pivots, .. } = *self;
        let speed = turning.length();
        let horizon = if speed > 0.0 { 0.5 / speed } else { f64::INFINITY };
        let cubic = if speed > 0.0 { larger(-turning.dot(self.acceleration), 0.0) * horizon } else { 0.0 };
        let curvature: f64 = self.drifts.iter().map(|drift| drift.curvature(self.now.normal, speed, horizon)).sum();
        let lengthening = pair.radii() * speed * speed;
        let bend = (curvature + lengthening + cubic - normal.dot(self.acceleration)) / 2.0 - turning.dot(self.velocity);
        // How the axis moves as each body sees it.
        let seen = self.followers.map(|follower| turning - follower);
        let shared_rate = normal.dot(self.velocity) + turning.dot(pivots[1] - pivots[0]);
        let rate_between = |[a, b]: [V; 2]| shared_rate + seen[1].dot(b - pivots[1]) - seen[0].dot(a - pivots[0]);

        let mut time = smaller(first_root(self.now.distance - level, rate_between(self.nearest), bend), horizon);
        if seen == [V::ZERO; 2] {
            return time;
        }
        time = smaller(time, crate::MAX_MAGNITUDE);
        for tries in 1..MOST_TRIES {
            let on_a = pair.a.convex.core.support(normal + seen[0] * time);
            let towards_a = -pair.b_in_a.rotation.unapply(normal + seen[1] * time);
            let on_b = pair.b_in_a.apply(pair.b.convex.core.support(towards_a));
            let (gap, rate) =
                (larger((on_b - on_a).dot(normal) - pair.radii() - level, 0.0), rate_between([on_a, on_b]));
            let root = first_root(gap, rate, bend);
            if root >= time || gap + time * (rate - larger(bend, 0.0) * time) >= -f64::EPSILON * pair.size {
                return time;
            }
            time = if tries < EXACT_TRIES { root } else { root * 0.75 };
        }
        0.0
    }
}
