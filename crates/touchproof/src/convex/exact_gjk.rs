//! GJK in integers. Each step gets strictly nearer and there are finitely many simplices, so it always ends.

use dashu_int::ops::SquareRoot;
use smallvec::{SmallVec, smallvec};

use super::exact_pair::{ExactCorner, ExactPair};
use super::simplex::Simplex;
use crate::exact::{Int, IntVec, quotient};
use crate::math::Vector;

type Weights = SmallVec<[Int; 4]>;

/// The sets of corners that may hold the nearest point, as bits. Those with more and newer corners are likelier.
const SUBSETS: [u8; 15] = [15, 14, 13, 11, 7, 12, 10, 9, 6, 5, 3, 8, 4, 2, 1];

/// A simplex, all of whose corners are needed for its point nearest to the origin.
pub(super) struct ExactFoot<V> {
    pub corners: SmallVec<[ExactCorner<V>; 4]>,
    /// Positive, of any sum.
    weights: Weights,
    /// From the origin towards the nearest point, in the world. Zero where they are the same.
    pub direction: IntVec,
    /// The nearest point's scalar product with the direction.
    height: Int,
}

/// The origin's foot on the points' span, as weights and a direction; `None` unless it is strictly inside them.
fn project(points: &[&IntVec]) -> Option<(Weights, IntVec)> {
    let inside = |weights: Weights| weights.iter().all(|weight| *weight > Int::ZERO).then_some(weights);
    match *points {
        [p] => Some((smallvec![Int::ONE], p.clone())),
        [p, q] => {
            let edge = q - p;
            Some((inside(smallvec![q.dot(&edge), -p.dot(&edge)])?, edge.cross(p).cross(&edge)))
        }
        [p, q, r] => {
            let areas = [q.cross(r), r.cross(p), p.cross(q)];
            let normal = &(&areas[0] + &areas[1]) + &areas[2];
            let weights = inside(areas.iter().map(|area| area.dot(&normal)).collect())?;
            Some((weights, &normal * &normal.dot(p).signum()))
        }
        [p, q, r, s] => {
            let (near, far) = (p.cross(q), r.cross(s));
            let volumes = [q.dot(&far), -p.dot(&far), s.dot(&near), -r.dot(&near)];
            let sense = volumes[0].signum();
            Some((inside(volumes.iter().map(|volume| volume * &sense).collect())?, IntVec::default()))
        }
        _ => None,
    }
}

impl<V: Vector> ExactFoot<V> {
    /// The nearest part of a simplex of one to four corners, which may be degenerate.
    fn of(corners: &[ExactCorner<V>]) -> Self {
        let nearest = SUBSETS.into_iter().filter(|subset| subset >> corners.len() == 0).find_map(|subset| {
            let part = |bit| corners.iter().enumerate().filter(move |(i, _)| subset >> i & 1 == bit).map(|(_, c)| c);
            let points: SmallVec<[_; 4]> = part(1).map(|corner| &corner.point).collect();
            let (weights, direction) = project(&points)?;
            let height = points[0].dot(&direction);
            let none_nearer = part(0).all(|other| other.point.dot(&direction) >= height);
            none_nearer.then(|| Self { corners: part(1).cloned().collect(), weights, direction, height })
        });
        nearest.expect("the nearest point of a simplex is strictly inside one of its faces")
    }

    /// The local points of both cores, rounded.
    pub fn points(&self) -> [V; 2] {
        let total: Int = self.weights.iter().sum();
        let first = self.corners[0].locals;
        [0, 1].map(|side| {
            let steps = self.corners.iter().zip(&self.weights);
            steps.fold(first[side], |sum, (c, weight)| {
                sum + (c.locals[side] - first[side]) * quotient(weight, &total, 0)
            })
        })
    }
}

impl<V: Vector> ExactPair<'_, V> {
    /// Improves on a simplex until it is the nearest, or until `settled`, given it and how low the difference is along
    /// its direction.
    pub fn improve(&self, start: &Simplex<V>, settled: impl Fn(&ExactFoot<V>, &Int) -> bool) -> ExactFoot<V> {
        let mut corners: SmallVec<[_; 4]> = start.corners().iter().map(|c| self.corner([c.a, c.b])).collect();
        loop {
            let foot = ExactFoot::of(&corners);
            if foot.direction.is_zero() {
                return foot;
            }
            let corner = self.lowest_along(&foot.direction);
            let lowest = corner.point.dot(&foot.direction);
            if lowest >= foot.height || settled(&foot, &lowest) {
                return foot;
            }
            corners = foot.corners;
            corners.push(corner);
        }
    }

    /// Whether the simplex proves that the pair touches.
    pub fn is_joined_by(&self, foot: &ExactFoot<V>) -> bool {
        !self.beyond_limit(&foot.height, &foot.direction)
    }

    pub fn touches(&self, start: &Simplex<V>) -> bool {
        let foot =
            self.improve(start, |foot, lowest| self.is_joined_by(foot) || self.beyond_limit(lowest, &foot.direction));
        self.is_joined_by(&foot)
    }

    /// The part of the difference that is nearest to the origin.
    pub fn nearest(&self, start: &Simplex<V>) -> ExactFoot<V> {
        self.improve(start, |_, _| false)
    }

    /// The distance at a foot with a direction, less the limit. It has the exact sign and a small relative error.
    pub fn clearance(&self, foot: &ExactFoot<V>) -> f64 {
        // (h² - r² n²) / (n (h + r n)) does not cancel. Extra bits keep the whole root of n² accurate.
        const EXTRA_BITS: usize = 64;
        let square = foot.direction.dot(&foot.direction);
        let excess = &foot.height * &foot.height - &self.limit * &self.limit * &square;
        let length = Int::from((&square << (2 * EXTRA_BITS)).sqrt());
        let divisor = &foot.height * length + ((&self.limit * square) << EXTRA_BITS);
        let clearance = self.length(&(&excess << EXTRA_BITS), &divisor);
        if excess > Int::ZERO { clearance.max(0f64.next_up()) } else { clearance }
    }
}
