//! Any two cores, by the ellipsoids inside them and a few support points.
//!
//! The cores touch where the step `t` between the ovals' centres lies in the centred difference of the cores, widened
//! by the limit. That body holds the ellipsoid `{S y : |y| ≤ 1}`, where `S` is the sum of both ovals' matrices and the
//! limit, and it holds its support points `s`. So it holds `t = Σ w s + S y` wherever `w ≥ 0` and `Σ w + |y| ≤ 1`.
//!
//! The normal of the ellipsoid at `y = S⁻¹ t` is a good first guess at a separating axis, and the two settle five in
//! six close pairs. For the rest, three points of the body make a portal that `t` looks through. Its normal is the next
//! axis, whose support point replaces a corner: the simplex method for the least `Σ w`.
//!
//! Support points are found in `f32`, so `u` is its rounding. That moves `S` by 170u of its norm `T`, and the points by
//! 130u of size. Inverting `S` and the products with the inverse act like a further 100u of size. All of that is within
//! the slack, and changes `|y|` by at most `slack · |S⁻¹|`, where `|S⁻¹| ≤ T² / det S`. A gap along an axis is within
//! the points' 130u, twice the 80u of the turned direction, and the 80u by which a support point may fall short, or an
//! outer oval's extent be understated.

use fearless_simd::Simd;

use super::relative::{SINGLE_ERROR, in_single_range};
use super::{Proved, Relative, Sifted};
use crate::math::{Lanes, MOST_LANES, Trio, Vec3, lanes_in, with_simd};
use crate::shape::{Core, Oval};

/// One close pair in several hundred needs more.
const ROUNDS: usize = 9;
/// A support point must lie beyond the portal by this factor, or the search has stalled.
const PROGRESS: f64 = 1.00001;
/// Added to the corners' weights, as a share of the portal's volume. They differ, so that corners of no weight never tie.
const LEAST_WEIGHTS: Vec3 = Vec3::new(1e-7, 2e-7, 3e-7);
/// Added to a direction's square, so that one too short for `f32` proves nothing.
const SHORTEST_SQUARE: f64 = f32::MIN_POSITIVE as f64;
/// Where rounding could change `|y|` by more, the inverse is too poor for the bound to hold.
const MOST_DOUBT: f64 = 0.25;

/// The columns of the ovals' matrices.
#[inline(always)]
fn matrix<'o, T: Lanes>(like: T, oval: impl Fn(usize) -> &'o Oval) -> [Trio<T>; 3] {
    symmetric(Trio::gather(like, |i| oval(i).diagonal), Trio::gather(like, |i| oval(i).across))
}

#[inline(always)]
fn symmetric<T: Lanes>(Trio(xx, yy, zz): Trio<T>, Trio(yz, zx, xy): Trio<T>) -> [Trio<T>; 3] {
    [Trio(xx, xy, zx), Trio(xy, yy, yz), Trio(zx, yz, zz)]
}

/// The adjugate and the determinant of `a + R b Rᵀ + limit`.
#[inline(always)]
fn adjugate_of_sum<T: Lanes>(pair: &Relative<T>, a: &[Trio<T>; 3], b: &[Trio<T>; 3]) -> ([Trio<T>; 3], T) {
    let mut diagonal = Trio(a[0].0 + pair.limit, a[1].1 + pair.limit, a[2].2 + pair.limit);
    let mut across = Trio(a[1].2, a[2].0, a[0].1);
    for (column, of_b) in pair.columns.iter().zip(b) {
        let turned = of_b.through(&pair.columns);
        (diagonal, across) = (turned.times_plus(*column, diagonal), turned.next().times_plus(column.last(), across));
    }
    let adjugate = symmetric(
        diagonal.next() * diagonal.last() - across * across,
        across.next() * across.last() - across * diagonal,
    );
    (adjugate, adjugate[0].dot(symmetric(diagonal, across)[0]))
}

/// Never understated by underflow.
#[inline(always)]
fn length<T: Lanes>(vector: Trio<T>) -> T {
    (vector.dot(vector) + vector.0.constant(SHORTEST_SQUARE)).root()
}

/// Each open lane's support point, in single precision.
#[inline(always)]
fn supports<'c, S: Simd, T: Lanes>(
    simd: S,
    open: u32,
    core: impl Fn(usize) -> &'c Core<Vec3>,
    way: Trio<T>,
) -> Trio<T> {
    let total = way.abs().sum();
    let (place, mut points) = (Trio(way.0 / total, way.1, way.2 / total), [[0.0; MOST_LANES]; 3]);
    for lane in lanes_in(if T::COUNT == 1 { 1 } else { open }).map(|lane| lane % T::COUNT) {
        [points[0][lane], points[1][lane], points[2][lane]] = match core(lane) {
            Core::Hull(hull) => hull.atlas.rough_support(simd, way.lane(lane), place.lane(lane)),
            other => {
                let Vec3 { x, y, z } = other.support(way.lane(lane));
                [x as f32, y as f32, z as f32]
            }
        };
    }
    Trio(total.gather_singles(&points[0]), total.gather_singles(&points[1]), total.gather_singles(&points[2]))
}

/// Takes each lane's core and oval, for the first shape or the second.
#[inline(always)]
pub(crate) fn ovals<'c, S: Simd, T: Lanes>(
    simd: S,
    pair: &Relative<T>,
    core: impl Fn(usize, usize) -> &'c Core<Vec3>,
    oval: impl Fn(usize, usize) -> &'c Oval,
) -> Sifted<T> {
    let like = pair.slack;
    let (zero, one, slack) = (like.constant(0.0), like.constant(1.0), pair.size * like.constant(SINGLE_ERROR));
    let (of_a, of_b) = (matrix(like, |i| oval(i, 0)), matrix(like, |i| oval(i, 1)));
    let (adjugate, determinant) = adjugate_of_sum(pair, &of_a, &of_b);
    let norm = like.gather(|i| oval(i, 0).longest + oval(i, 1).longest) + pair.limit + slack;
    // Points go through the adjugate, scaled to stay in range. That takes the ellipsoid to a ball of radius `unit`.
    let scale = one / (norm * norm * norm);
    let (unit, doubt) = (determinant * scale, slack / norm);
    let whiten = [adjugate[0].scaled(scale), adjugate[1].scaled(scale), adjugate[2].scaled(scale)];
    let step = pair.place(Trio::gather(like, |i| oval(i, 1).center)) - Trio::gather(like, |i| oval(i, 0).center);
    let (target, room) = (step.through(&whiten), unit - doubt);
    let sound = (unit * like.constant(MOST_DOUBT)).exceeds(doubt) & in_single_range(pair.size) & pair.in_range;
    let mut proved = Proved { apart: 0, touching: sound & (room * room).exceeds(target.dot(target)) };
    let (mut live, mut direction) = (sound & !proved.touching, target.through(&whiten));
    if live == 0 {
        return Sifted::closed(proved, like);
    }
    // The ovals that hold the cores spare most pairs that are apart a look at their vertices.
    let extents = length(direction.through(&of_a)) * like.gather(|i| oval(i, 0).outer)
        + length(direction.back_through(&pair.columns).through(&of_b)) * like.gather(|i| oval(i, 1).outer);
    proved.apart = live & step.dot(direction).exceeds((pair.limit + slack).times_plus(length(direction), extents));
    live &= !proved.apart;
    // Mirrored, the target looks through the ball's three poles.
    let mirror = Trio(target.0.pick(zero, one, -one), target.1.pick(zero, one, -one), target.2.pick(zero, one, -one));
    let mut portal =
        Portal::new([Trio(unit, zero, zero), Trio(zero, unit, zero), Trio(zero, zero, unit)], target.abs());
    for _ in 0..ROUNDS {
        if live == 0 {
            break;
        }
        let on_a = supports(simd, live, |i| core(i, 0), direction);
        let corner = pair.place(supports(simd, live, |i| core(i, 1), -direction.back_through(&pair.columns))) - on_a;
        let length = length(direction);
        proved.apart |= live & corner.dot(direction).exceeds((pair.limit + slack) * length);
        live &= !proved.apart;
        if live == 0 {
            break;
        }
        live &= portal.take((step - corner).plus(direction, pair.limit / length).through(&whiten) * mirror);
        proved.touching |= live & portal.holds_target(room, unit);
        live &= !proved.touching;
        direction = ((portal.sides[0] + portal.sides[1] + portal.sides[2]) * mirror).through(&whiten);
    }
    Sifted { proved, open: sound, direction }
}

/// Three points of the body, between which the target is seen from its centre.
struct Portal<T> {
    corners: [Trio<T>; 3],
    target: Trio<T>,
    /// For each corner, the cross product of the other two.
    sides: [Trio<T>; 3],
    volume: T,
    /// The target's weights on the corners, times the volume.
    weights: Trio<T>,
}

impl<T: Lanes> Portal<T> {
    #[inline(always)]
    fn new(corners @ [p, q, r]: [Trio<T>; 3], target: Trio<T>) -> Self {
        let sides = [q.cross(r), r.cross(p), p.cross(q)];
        let weights = target.back_through(&sides).at_least(p.0.constant(0.0));
        Self { corners, target, sides, volume: p.dot(sides[0]), weights }
    }

    /// Puts a point in place of the corner whose weight it would use up first. Gives the lanes in which that helps.
    #[inline(always)]
    fn take(&mut self, point: Trio<T>) -> u32 {
        let (shares, like) = (point.back_through(&self.sides), self.volume);
        let weights = self.weights.plus(Trio::gather(like, |_| LEAST_WEIGHTS), self.volume);
        let rates = Trio(shares.0 / weights.0, shares.1 / weights.1, shares.2 / weights.2);
        let ([p, q, r], top) = (self.corners, rates.highest());
        let advanced = shares.sum().exceeds(self.volume * like.constant(PROGRESS));
        let corners =
            [p.kept_where(top, rates.0, point), q.kept_where(top, rates.1, point), r.kept_where(top, rates.2, point)];
        *self = Self::new(corners, self.target);
        advanced
    }

    /// Whether `Σ w + |y| < room / unit`. What the weights miss is measured, so they need not be right.
    #[inline(always)]
    fn holds_target(&self, room: T, unit: T) -> u32 {
        let missed = (self.target.scaled(self.volume) - self.weights.through(&self.corners)).abs().sum();
        (room * self.volume).exceeds(self.weights.sum().times_plus(unit, missed) + unit.constant(T::TINY))
    }
}

/// For pieces of larger shapes: the verdict, or else maybe a direction for the search.
pub(super) fn one_pair(pair: &Relative<f64>, a: &Core<Vec3>, b: &Core<Vec3>) -> Result<bool, Option<Vec3>> {
    let (mut first, mut second) = (None, None);
    let both = [Oval::of(a, &mut first).ok_or(None)?, Oval::of(b, &mut second).ok_or(None)?];
    with_simd!(simd => {
        let sifted = ovals(simd, pair, |_, side| [a, b][side], |_, side| both[side]);
        sifted.proved.verdict().ok_or_else(|| sifted.start(0))
    })
}
