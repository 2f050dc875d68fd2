//! Verdicts that start from the last one's proof.

use super::Pair;
use super::gjk::Verdict;
use super::simplex::{Corner, Simplex, sides_within};
use crate::math::{Vector, VectorExt};
use crate::shape::Core;

/// What proved the last verdict on the same two cores. It is always proved again, so it can change only the time.
#[derive(Clone, Debug, Default)]
pub(crate) enum Hint<V> {
    #[default]
    None,
    /// A unit direction in `a`'s frame that parted them, the same in `b`'s frame, and how far both reach towards each
    /// other along it from their origins.
    Axis { in_a: V, in_b: V, extents: f64 },
    /// Pairs of local points that joined them, and how many.
    Simplex([[V; 2]; 4], usize),
}

impl<V: Vector> Pair<'_, V> {
    /// The verdict, where the hint proves it as it stands.
    #[inline(always)]
    pub fn hinted(&self, hint: &Hint<V>) -> Option<bool> {
        match *hint {
            Hint::Axis { in_a, in_b, extents } => {
                // An extent changes by at most the reach times the change in its direction.
                let turned = (self.b_in_a.rotation.unapply(in_a) - in_b).length() * self.b.convex.reach;
                (self.b_in_a.origin.dot(in_a) - extents - turned > self.radii() + self.slack).then_some(false)
            }
            Hint::Simplex([[a, b], [c, d], [e, f], [g, h]], count) if count > V::DIM => {
                let frame = &self.b_in_a;
                let points = [frame.apply(b) - a, frame.apply(d) - c, frame.apply(f) - e, frame.apply(h) - g];
                (sides_within(points, self.slack) == [true; 4]).then_some(true)
            }
            _ => None,
        }
    }

    /// Whether a hint can save any time.
    #[inline(always)]
    pub fn takes_hints(&self) -> bool {
        let is_searched = |core: &Core<V>| matches!(core, Core::Hull(hull) if hull.outline.is_none());
        (is_searched(&self.a.convex.core) || is_searched(&self.b.convex.core)) && self.is_of_polytopes()
    }

    /// Searches on from the hint, and leaves a new one. `None` where floats are unsure.
    pub fn renew(&self, hint: &mut Hint<V>) -> Option<bool> {
        let (mut simplex, mut start) = (Simplex::default(), self.first_direction());
        match *hint {
            Hint::None => (),
            Hint::Axis { in_a, .. } => {
                if self.keep_axis(in_a, hint) {
                    return Some(false);
                }
                start = in_a;
            }
            Hint::Simplex(ref locals, count) => {
                locals[..count]
                    .iter()
                    .for_each(|&[a, b]| simplex.push(Corner { point: self.b_in_a.apply(b) - a, a, b }));
                match simplex.reduce(self.slack) {
                    Some(foot) if foot.point.safe_length() >= self.radii() - self.slack => start = foot.direction,
                    _ => return Some(true),
                }
            }
        }
        *hint = Hint::None;
        match self.verdict(self.radii(), start, &mut simplex) {
            Verdict::Apart(axis) => {
                self.keep_axis(axis.unit()?, hint);
                Some(false)
            }
            Verdict::Touching => {
                let mut locals = [[V::ZERO; 2]; 4];
                locals.iter_mut().zip(simplex.corners()).for_each(|(local, corner)| *local = [corner.a, corner.b]);
                *hint = Hint::Simplex(locals, simplex.corners().len());
                Some(true)
            }
            Verdict::Unsure => None,
        }
    }

    /// Makes a unit direction the hint, and tells whether it parts the pair.
    fn keep_axis(&self, in_a: V, hint: &mut Hint<V>) -> bool {
        let (corner, in_b) = (self.lowest_along(in_a), self.b_in_a.rotation.unapply(in_a));
        *hint = Hint::Axis { in_a, in_b, extents: corner.a.dot(in_a) - corner.b.dot(in_b) };
        self.is_beyond(corner.point, in_a, self.radii())
    }
}
