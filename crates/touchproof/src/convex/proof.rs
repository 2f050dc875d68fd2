//! What anyone can check, with exact arithmetic and no trust in this library.

use super::Pair;
use super::exact_pair::ExactPair;
use super::gjk::Verdict;
use super::simplex::Simplex;
use crate::exact::{IntVec, Number};
use crate::math::{Vector, VectorExt};

/// A proof of a verdict.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Proof {
    /// The shapes are apart: along this world direction, of any length, all of the second lies strictly beyond all of
    /// the first.
    Axis(Vec<Number>),
    /// The shapes touch. These are at most dimension + 1 pairs of a local point of the first core and one of the
    /// second. The origin is no further from the hull of their placed differences than the sum of the widening radii.
    Simplex(Vec<[Vec<Number>; 2]>),
}

fn coordinates<V: Vector>(vector: V) -> Vec<Number> {
    (0..V::DIM).map(|i| Number::float(vector[i] + 0.0)).collect()
}

impl Proof {
    fn simplex<V: Vector>(locals: impl Iterator<Item = [V; 2]>) -> Self {
        Self::Simplex(locals.map(|points| points.map(coordinates)).collect())
    }
}

impl<V: Vector> Pair<'_, V> {
    /// A simplex's points are in the frames of the pieces. Polytopes always have a proof.
    pub fn proof(&self) -> Option<Proof> {
        if self.is_of_polytopes() { Some(self.proof_of_polytopes()) } else { self.curved_proof() }
    }

    /// The proof that a direction in `a`'s frame gives, where [`verdict`](Self::verdict) found that it parts the pair.
    pub(super) fn axis_proof(&self, direction: V) -> Proof {
        Proof::Axis(coordinates(self.a_in_world.rotation.apply(direction.unit().unwrap_or(direction))))
    }

    fn proof_of_polytopes(&self) -> Proof {
        let mut simplex = Simplex::default();
        match self.verdict(self.radii(), self.first_direction(), &mut simplex) {
            Verdict::Apart(direction) => self.axis_proof(direction),
            Verdict::Touching => Proof::simplex(simplex.corners().iter().map(|corner| [corner.a, corner.b])),
            Verdict::Unsure => {
                let exact = ExactPair::new(&self.a, &self.b, 0.0);
                let foot = exact.nearest(&simplex);
                if exact.is_joined_by(&foot) {
                    Proof::simplex(foot.corners.iter().map(|corner| corner.locals))
                } else {
                    Proof::Axis(exact.shortened(&foot.direction))
                }
            }
        }
    }
}

impl<V: Vector> ExactPair<'_, V> {
    /// An axis that parts the pair, in floats if they will do, and else in as few bits as doubling finds.
    pub fn shortened(&self, axis: &IntVec) -> Vec<Number> {
        if let Some(unit) = axis.unit::<V>().filter(|&unit| self.is_parted_by(&IntVec::along(unit))) {
            return coordinates(unit);
        }
        let widths = std::iter::successors(Some(u64::BITS as usize), |bits| Some(2 * bits));
        let cut = |bits: usize| IntVec::from_fn(|i| &axis.0[i] >> (axis.bits() - bits));
        let short = widths.take_while(|&bits| bits < axis.bits()).map(cut).find(|short| self.is_parted_by(short));
        let axis = short.as_ref().unwrap_or(axis);
        axis.0[..V::DIM].iter().map(|coordinate| Number::dyadic(coordinate, axis.bits())).collect()
    }
}
