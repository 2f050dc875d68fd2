//! Points and segments: the cores of balls and capsules.

use super::{Proved, Relative};
use crate::math::{Lanes, Trio};

#[inline(always)]
fn clamped<T: Lanes>(share: T) -> T {
    share.at_least(share.constant(0.0)).at_most(share.constant(1.0))
}

/// How far along each of two edges they are nearest, where the second starts at `offset` from the first. The shares
/// lie in 0 to 1, but are poor where the edges are nearly parallel.
#[inline(always)]
pub(in crate::convex) fn nearest_shares<T: Lanes>(first: Trio<T>, second: Trio<T>, offset: Trio<T>) -> [T; 2] {
    let (one, tiny) = (offset.0.constant(1.0), offset.0.constant(T::TINY));
    let (squares, mixed) = ([first.dot(first), second.dot(second)], first.dot(second));
    let (ahead, behind) = (first.dot(offset), second.dot(offset));
    let inverses = [one / squares[0].at_least(tiny), one / squares[1].at_least(tiny)];
    let on_lines = (ahead * squares[1] - behind * mixed) / (squares[0] * squares[1] - mixed * mixed).at_least(tiny);
    let on_second = clamped(clamped(on_lines).times_plus(mixed, -behind) * inverses[1]);
    [clamped(on_second.times_plus(mixed, ahead) * inverses[0]), on_second]
}

/// Any two points of the segments prove that they are no further apart, and the shadows on the line through them prove
/// that they are no nearer. Both are lengths measured on the pair, so they are within its slack.
#[inline(always)]
pub(crate) fn segments<T: Lanes>(pair: &Relative<T>, a: [Trio<T>; 2], b: [Trio<T>; 2]) -> Proved {
    let (first, second, offset) = (a[1] - a[0], (b[1] - b[0]).through(&pair.columns), pair.place(b[0]) - a[0]);
    let shares = nearest_shares(first, second, offset);
    let between = offset.plus(second, shares[1]).plus(first, -shares[0]);
    let zero = pair.slack.constant(0.0);
    let gap = between.dot(offset) + between.dot(second).at_most(zero) - between.dot(first).at_least(zero);
    let (square, outer, inner) = (between.dot(between), pair.limit + pair.slack, pair.limit - pair.slack);
    // The gap is times the length. The mean of both squares is no less than `outer` times that, and needs no root.
    Proved {
        apart: (gap + gap).exceeds(outer.times_plus(outer, square)),
        touching: (inner * inner.size()).exceeds(square),
    }
}
