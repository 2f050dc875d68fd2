//! The way to a verdict: from the quickest test to the one that always ends.

use super::Pair;
use super::exact_pair::ExactPair;
use super::gjk::Verdict;
use super::simplex::Simplex;
use crate::math::Vector;

/// What decided a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// Floats, under a bound on their error.
    Floats,
    /// Arithmetic that is exact or of 116 bits, and needs no heap.
    MachineWords,
    LongIntegers,
}

impl<V: Vector> Pair<'_, V> {
    /// Whether the pieces share a point. Exact.
    #[inline]
    pub fn touches(&self) -> bool {
        self.within(0.0)
    }

    /// Whether the pieces are no more than `distance` apart, which is finite and not negative. Exact.
    pub fn within(&self, distance: f64) -> bool {
        self.decided(distance).0
    }

    /// [`within`](Self::within), and how it was found.
    #[inline(always)]
    pub fn decided(&self, distance: f64) -> (bool, Stage) {
        match self.filtered(distance) {
            Ok(touching) => (touching, Stage::Floats),
            Err(start) => self.searched(distance, start),
        }
    }

    /// The same without the filters, from a first direction in `a`'s frame.
    #[inline(never)]
    pub fn searched(&self, distance: f64, start: Option<V>) -> (bool, Stage) {
        if !self.is_of_polytopes() {
            return (self.curved_within(distance), Stage::Floats);
        }
        let limit = self.radii() + distance;
        if limit == 0.0
            && let Some(touching) = self.aligned_boxes_touch()
        {
            return (touching, Stage::MachineWords);
        }
        let mut simplex = Simplex::default();
        match self.verdict(limit, start.unwrap_or_else(|| self.first_direction()), &mut simplex) {
            Verdict::Apart(_) => (false, Stage::Floats),
            Verdict::Touching => (true, Stage::Floats),
            Verdict::Unsure => self.settled(distance, &simplex),
        }
    }

    /// Decides what floats could not, from the simplex at which they stopped.
    #[cold]
    fn settled(&self, distance: f64, simplex: &Simplex<V>) -> (bool, Stage) {
        if self.meets_on_a_grid(simplex) == Some(true) {
            return (true, Stage::MachineWords);
        } else if let Some(touching) = self.finely_within(distance, simplex) {
            return (touching, Stage::MachineWords);
        }
        (ExactPair::new(&self.a, &self.b, distance).touches(simplex), Stage::LongIntegers)
    }
}
