//! Verdicts that start from the last one's proof.

use super::Pair;
use super::gjk::Verdict;
use super::simplex::{Corner, Simplex};
use crate::math::{Vector, VectorExt};
use crate::shape::Core;

/// What proved the last verdict on the same two cores. It is always proved again, so it can change only the time.
#[derive(Clone, Debug, Default)]
pub(crate) enum Hint<V> {
    #[default]
    None,
    /// A direction in `a`'s frame that parted them.
    Axis(V),
    /// Pairs of local points that joined them, and how many.
    Simplex([[V; 2]; 4], usize),
}

impl<V: Vector> Pair<'_, V> {
    /// [`touches`](Self::touches), with the hint that it left for these cores.
    #[inline(always)]
    pub fn touches_by(&self, hint: &mut Hint<V>) -> bool {
        let is_searched = |core: &Core<V>| matches!(core, Core::Hull(hull) if hull.outline.is_none());
        if !(is_searched(&self.a.convex.core) || is_searched(&self.b.convex.core)) || !self.is_of_polytopes() {
            return self.touches();
        }
        match *hint {
            Hint::Axis(axis) if self.is_beyond(self.lowest_along(axis).point, axis, self.radii()) => false,
            Hint::Simplex(ref locals, count)
                if count > V::DIM && self.placed(&locals[..=V::DIM]).holds_origin(self.slack) =>
            {
                true
            }
            _ => self.renew(hint),
        }
    }

    #[inline(always)]
    fn placed(&self, locals: &[[V; 2]]) -> Simplex<V> {
        Simplex::of(locals.iter().map(|&[a, b]| Corner { point: self.b_in_a.apply(b) - a, a, b }))
    }

    #[inline(never)]
    fn renew(&self, hint: &mut Hint<V>) -> bool {
        let (mut simplex, start) = match *hint {
            Hint::None => (Simplex::default(), self.first_direction()),
            Hint::Axis(axis) => (Simplex::default(), axis),
            Hint::Simplex(ref locals, count) => {
                let mut simplex = self.placed(&locals[..count]);
                match simplex.reduce(self.slack) {
                    Some(foot) if foot.point.safe_length() >= self.radii() - self.slack => (simplex, foot.direction),
                    _ => return true,
                }
            }
        };
        match self.verdict(self.radii(), start, &mut simplex) {
            Verdict::Apart(axis) => {
                *hint = Hint::Axis(axis);
                false
            }
            Verdict::Touching => {
                let mut locals = [[V::ZERO; 2]; 4];
                locals.iter_mut().zip(simplex.corners()).for_each(|(local, corner)| *local = [corner.a, corner.b]);
                *hint = Hint::Simplex(locals, simplex.corners().len());
                true
            }
            // A poor start can leave floats unsure of a plain case.
            Verdict::Unsure => {
                *hint = Hint::None;
                self.touches()
            }
        }
    }
}
