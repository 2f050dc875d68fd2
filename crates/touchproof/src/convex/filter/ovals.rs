//! Any two cores, by the ellipsoids inside them and a few support points.
//!
//! The cores touch where the step `t` between the ovals' centres lies in the centred difference of the cores, widened
//! by the limit. That body holds the ellipsoid `{S y : |y| ≤ 1}`, where `S` is the sum of both ovals' matrices and the
//! limit, and it holds its support points `s`. So it holds `t = Σ w s + S y` wherever `w ≥ 0` and `Σ w + |y| ≤ 1`.
//!
//! The normal of the ellipsoid at `y` is also a good guess at a separating axis. Each round tries that axis, and then
//! gives its support point the weight that lowers `Σ w + |y|` most. Three rounds settle nine in ten close pairs.
//!
//! Rounding moves `S` by 170u of its norm `T`, and the points by 130u of size. Inverting `S` and the products with the
//! inverse act like a further 100u of size. All of that is within the slack, and changes `|y|` by at most
//! `slack · |S⁻¹|`, where `|S⁻¹| ≤ T² / det S`.

use fearless_simd::Simd;

use super::{Proved, Relative};
use crate::math::{Lanes, Trio, Vec3, Vector, lanes_in, with_simd};
use crate::shape::{Core, Oval};

const ROUNDS: usize = 3;
const MOST_LANES: usize = 8;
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
        (diagonal, across) = (diagonal + turned * *column, across + turned.next() * column.last());
    }
    let adjugate = symmetric(
        diagonal.next() * diagonal.last() - across * across,
        across.next() * across.last() - across * diagonal,
    );
    (adjugate, adjugate[0].dot(symmetric(diagonal, across)[0]))
}

/// Each open lane's support point.
#[inline(always)]
fn supports<'c, S: Simd, T: Lanes>(
    simd: S,
    open: u32,
    core: impl Fn(usize) -> &'c Core<Vec3>,
    way: Trio<T>,
) -> Trio<T> {
    let mut points = [Vec3::ZERO; MOST_LANES];
    for lane in lanes_in(if T::COUNT == 1 { 1 } else { open }).map(|lane| lane % T::COUNT) {
        points[lane] = match core(lane) {
            Core::Hull(hull) => hull.atlas.support_with(simd, way.lane(lane)),
            other => other.support(way.lane(lane)),
        };
    }
    Trio::gather(way.0, |i| points[i])
}

/// Also gives the direction that a further round would try, in each lane for which that bit is set.
#[inline(always)]
pub(crate) fn ovals<'c, S: Simd, T: Lanes>(
    simd: S,
    pair: &Relative<T>,
    cores: impl Fn(usize) -> [&'c Core<Vec3>; 2],
    ovals: impl Fn(usize) -> [&'c Oval; 2],
) -> (Proved, Trio<T>, u32) {
    let like = pair.slack;
    let (zero, one) = (like.constant(0.0), like.constant(1.0));
    let (adjugate, determinant) = adjugate_of_sum(pair, &matrix(like, |i| ovals(i)[0]), &matrix(like, |i| ovals(i)[1]));
    let norm = like.gather(|i| ovals(i)[0].longest + ovals(i)[1].longest) + pair.limit + pair.slack;
    let (doubt, inverse) = (pair.slack * norm * norm, one / determinant);
    let mut open = (determinant * like.constant(MOST_DOUBT)).exceeds(doubt);
    let step = pair.place(Trio::gather(like, |i| ovals(i)[1].center)) - Trio::gather(like, |i| ovals(i)[0].center);
    let (mut rest, mut budget) = (step.through(&adjugate).scaled(inverse), one - doubt * inverse);
    let (mut proved, mut round) = (Proved::default(), 0);
    loop {
        let (square, direction) = (rest.dot(rest), rest.through(&adjugate).scaled(inverse));
        proved.touching |= open & budget.exceeds(zero) & (budget * budget).exceeds(square);
        open &= !proved.touching;
        if open == 0 || round == ROUNDS {
            return (proved, direction, open);
        }
        let on_b = supports(simd, open, |i| cores(i)[1], -direction.back_through(&pair.columns));
        let corner = pair.place(on_b) - supports(simd, open, |i| cores(i)[0], direction);
        let length = (direction.dot(direction) + like.constant(T::TINY)).root();
        proved.apart |= open & corner.dot(direction).exceeds((pair.limit + pair.slack) * length);
        open &= !proved.apart;
        if open == 0 {
            return (proved, direction, open);
        }
        let point = (step - corner).plus(direction, pair.limit / length).through(&adjugate).scaled(inverse);
        let (reach, along) = (point.dot(point), point.dot(rest));
        let aside = ((square * reach - along * along) / (reach - one)).at_least(zero).root();
        let weight = ((along - aside) / reach).at_least(zero);
        (rest, budget, round) = (rest.plus(point, -weight), budget - weight, round + 1);
    }
}

/// The verdict, or else maybe a direction for the search.
pub(super) fn one_pair(pair: &Relative<f64>, a: &Core<Vec3>, b: &Core<Vec3>) -> Result<bool, Option<Vec3>> {
    let (mut first, mut second) = (None, None);
    let both = [Oval::of(a, &mut first).ok_or(None)?, Oval::of(b, &mut second).ok_or(None)?];
    with_simd!(simd => {
        let (proved, direction, open) = ovals(simd, pair, |_| [a, b], |_| both);
        proved.verdict().ok_or_else(|| search_from(direction.lane(0), pair.size).filter(|_| open != 0))
    })
}

/// A direction from [`ovals`] at about the pair's size, as a search needs it; `None` where it is too long or short.
#[inline(always)]
pub(crate) fn search_from(direction: Vec3, size: f64) -> Option<Vec3> {
    const SOUND: std::ops::Range<f64> = 1e-12..1e12;
    let scaled = direction * size;
    SOUND.contains(&scaled.dot(scaled)).then(|| scaled * size)
}
