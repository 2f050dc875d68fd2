//! GJK in 116 bits, for pairs that graze within the rounding of floats. Like floats, it says when it is unsure.

use super::Pair;
use super::simplex::Simplex;
use crate::exact::{Fixed, FixedVec, two_sum};
use crate::math::{Pose, Rotation, Vector, lanes_in};
use crate::shape::{Convex, Core};

/// No height, volume or square below is wrong by more. In steps of 2⁻¹¹⁶, with every length under 1:
/// a matrix entry or a squared norm is within 12, and within 26 once it is over the shared denominator. So a coordinate
/// of a corner is within 2 · 3 · 29 + 30 < 210, a height within 640, and a volume within 18 · 210 + 30. A direction
/// reaches a shape within 84 a coordinate, so both support points fall short by under 1,100.
const DOUBT: Fixed = Fixed::steps(8192);
/// A true tie never settles.
const MOST_STEPS: usize = 12;

/// Lengths are in units that put the pair's size under 1, times the squared norms of both rotations.
struct FinePair<'a, V: Vector> {
    convexes: [&'a Convex<V>; 2],
    turns: [&'a [FixedVec<V>; 3]; 2],
    offset: FixedVec<V>,
    limit: Fixed,
    scale: f64,
}

/// A rotation's rows times a factor, and that factor, which is between a quarter and 1.
type Turn<V> = ([FixedVec<V>; 3], Fixed);

#[inline(always)]
fn turn<V: Vector>(pose: &Pose<V>) -> Turn<V> {
    let parts = pose.rotation.to_array();
    let &[x, y, z, w] = parts.as_ref() else {
        let (cos, sin) = (Fixed::of(parts.as_ref()[0]), Fixed::of(parts.as_ref()[1]));
        return (
            [FixedVec::from_fn(|i| [cos, -sin][i]), FixedVec::from_fn(|i| [sin, cos][i]), FixedVec::default()],
            Fixed::ONE,
        );
    };
    let scale = scale_under_one(((x * x + y * y) + (z * z + w * w)).sqrt());
    let [x, y, z, w] = [x, y, z, w].map(|part| Fixed::of(part * scale));
    let ([xx, yy, zz, ww], [x2, y2, w2]) = ([x * x, y * y, z * z, w * w], [x + x, y + y, w + w]);
    let ([xy, xz, yz], [xw, yw, zw]) = ([x2 * y, x2 * z, y2 * z], [w2 * x, w2 * y, w2 * z]);
    let columns = [
        [ww + xx - yy - zz, xy + zw, xz - yw],
        [xy - zw, ww - xx + yy - zz, yz + xw],
        [xz + yw, yz - xw, ww - xx - yy + zz],
    ];
    let row = |row: usize| FixedVec::from_fn(|i| columns[i][row]);
    ([row(0), row(1), row(2)], xx + yy + zz + ww)
}

/// The power of two that takes a normal number to between a half and 1.
fn scale_under_one(value: f64) -> f64 {
    0.5 / f64::from_bits(value.to_bits() & f64::INFINITY.to_bits())
}

impl<V: Vector> Pair<'_, V> {
    /// Whether the pieces are within `distance`, from the simplex at which floats stopped; `None` where it is unsure.
    pub(super) fn finely_within(&self, distance: f64, start: &Simplex<V>) -> Option<bool> {
        if !self.a.inner.is_empty() || !self.b.inner.is_empty() || distance > self.size {
            return None;
        }
        let (mut a, mut b) = (turn(self.a.pose), turn(self.b.pose));
        let pair = FinePair::new(self, distance, &mut a, &mut b);
        let (mut points, mut count) = ([FixedVec::default(); 4], start.corners().len());
        points.iter_mut().zip(start.corners()).for_each(|(point, corner)| *point = pair.corner(corner.a, corner.b));
        for _ in 0..MOST_STEPS {
            let (kept, weights, direction) = nearest(&points, (1 << count) - 1)?;
            count = 0;
            for from in lanes_in(kept) {
                points[count] = points[from];
                count += 1;
            }
            if count > V::DIM {
                return weights[..count].iter().all(|&volume| volume > DOUBT).then_some(true);
            } else if pair.limit > Fixed::ZERO && pair.is_within_limit(&points[..count], &weights) {
                return Some(true);
            }
            let lowest = pair.corner(pair.support(0, direction), pair.support(1, -direction));
            if pair.is_beyond_limit(lowest.dot(&direction) - DOUBT, &direction) {
                return Some(false);
            } else if points[..count].contains(&lowest) {
                break;
            }
            points[count] = lowest;
            count += 1;
        }
        None
    }
}

impl<'a, V: Vector> FinePair<'a, V> {
    #[inline(always)]
    fn new(pair: &Pair<'a, V>, distance: f64, a: &'a mut Turn<V>, b: &'a mut Turn<V>) -> Self {
        let scale = scale_under_one(pair.size + distance);
        let (&mut (ref mut a, a_factor), &mut (ref mut b, b_factor)) = (a, b);
        if V::DIM == 3 {
            (0..V::DIM).for_each(|i| (a[i], b[i]) = (a[i] * b_factor, b[i] * a_factor));
        }
        let (factor, of) = (a_factor * b_factor, |length: f64| Fixed::of(length * scale));
        let offset = FixedVec::from_fn(|i| {
            let (rounded, error) = two_sum(pair.b.pose.position[i], -pair.a.pose.position[i]);
            (of(rounded) + of(error)) * factor
        });
        let convexes = [pair.a.convex, pair.b.convex];
        let limit = (of(convexes[0].radius) + of(convexes[1].radius) + of(distance)) * factor;
        Self { convexes, turns: [a, b], offset, limit, scale }
    }

    fn corner(&self, a: V, b: V) -> FixedVec<V> {
        let (a, b) = (FixedVec::of(a * self.scale), FixedVec::of(b * self.scale));
        let mut corner = self.offset;
        for i in 0..V::DIM {
            corner.0[i] = corner.0[i] + self.turns[1][i].dot(&b) - self.turns[0][i].dot(&a);
        }
        corner
    }

    /// A local point of one core that is furthest along a world direction.
    fn support(&self, side: usize, direction: FixedVec<V>) -> V {
        let local = FixedVec::<V>::from_fn(|i| FixedVec::from_fn(|row| self.turns[side][row].0[i]).dot(&direction));
        if let Core::Cuboid(half) = self.convexes[side].core {
            return V::from_fn(|i| if local.0[i] < Fixed::ZERO { -half[i] } else { half[i] });
        }
        let step = |from: V, to: V| FixedVec::of(to * self.scale) - FixedVec::of(from * self.scale);
        self.convexes[side].furthest_by(local.approximate(), |rival, best| step(best, rival).dot(&local) > Fixed::ZERO)
    }

    /// Whether a height, which is not overstated, stands for more than the limit.
    fn is_beyond_limit(&self, height: Fixed, direction: &FixedVec<V>) -> bool {
        height > Fixed::ZERO
            && (self.limit == Fixed::ZERO
                || height * height > self.limit * self.limit * direction.dot(direction) + DOUBT)
    }

    /// Whether the point that the weights roughly name is within the limit. Their rounding hardly moves it outwards.
    fn is_within_limit(&self, points: &[FixedVec<V>], weights: &[Fixed; 4]) -> bool {
        let total = weights.iter().fold(Fixed::ZERO, |sum, &weight| sum + weight).approximate();
        let (mut point, mut left) = (points[0], Fixed::ONE);
        for (&other, weight) in points.iter().zip(weights).skip(1) {
            let share = Fixed::of((weight.approximate() / total).clamp(0.0, 1.0)).min(left);
            (point, left) = (point + (other - points[0]) * share, left - share);
        }
        point.dot(&point) + DOUBT < self.limit * self.limit
    }
}

/// The weights of the origin's foot on the points' span, of any sum, and the direction from the origin towards it.
fn project<V: Vector>(points: &[&FixedVec<V>]) -> ([Fixed; 4], FixedVec<V>) {
    const ZERO: Fixed = Fixed::ZERO;
    let positive = |volumes: [Fixed; 4]| {
        let is_mirrored = volumes[0] + volumes[1] + volumes[2] + volumes[3] < ZERO;
        (if is_mirrored { volumes.map(|volume| -volume) } else { volumes }, FixedVec::default())
    };
    let towards = |point: &FixedVec<V>, normal: FixedVec<V>| if normal.dot(point) < ZERO { -normal } else { normal };
    match *points {
        [p, q] => {
            let edge = (*q - *p).magnified();
            let normal = match V::DIM {
                2 => towards(p, FixedVec::from_fn(|i| [-edge.0[1], edge.0[0]][i])),
                _ => edge.cross(p).magnified().cross(&edge).magnified(),
            };
            ([q.dot(&edge), -p.dot(&edge), ZERO, ZERO], normal)
        }
        [p, q, r] if V::DIM == 2 => positive([q.area(r, 2), r.area(p, 2), p.area(q, 2), ZERO]),
        [p, q, r] => {
            let areas = [q.cross(r), r.cross(p), p.cross(q)];
            let normal = (areas[0] + areas[1] + areas[2]).magnified();
            ([areas[0].dot(&normal), areas[1].dot(&normal), areas[2].dot(&normal), ZERO], towards(p, normal))
        }
        [p, q, r, s] => {
            let (near, far) = (p.cross(q), r.cross(s));
            positive([q.dot(&far), -p.dot(&far), s.dot(&near), -r.dot(&near)])
        }
        _ => ([Fixed::ONE, ZERO, ZERO, ZERO], points[0].magnified()),
    }
}

/// Of the points whose bits are set, those that the nearest point needs, and the projection onto them.
fn nearest<V: Vector>(points: &[FixedVec<V>; 4], among: u32) -> Option<(u32, [Fixed; 4], FixedVec<V>)> {
    let (mut members, mut count) = ([&points[0]; 4], 0);
    for index in lanes_in(among) {
        members[count] = &points[index];
        count += 1;
    }
    let (weights, direction) = project(&members[..count]);
    if weights[..count].iter().all(|&weight| weight > Fixed::ZERO) {
        return Some((among, weights, direction));
    }
    lanes_in(among).zip(weights).filter(|&(_, weight)| weight <= Fixed::ZERO).find_map(|(dropped, _)| {
        let found @ (kept, _, direction) = nearest(points, among & !(1 << dropped))?;
        ((points[dropped] - points[kept.trailing_zeros() as usize]).dot(&direction) >= -DOUBT).then_some(found)
    })
}
