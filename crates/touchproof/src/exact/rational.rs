//! Points with rational coordinates, in homogeneous form.

use dashu_int::ops::{BitTest, Gcd};

use super::frame::ExactFrame;
use super::integer::{Int, IntVec, lowest_bit_of, quotient};
use crate::math::Vector;

/// The point `scaled / weight`, whose weight is above zero.
#[derive(Clone)]
pub(crate) struct RationalPoint {
    pub scaled: IntVec,
    pub weight: Int,
}

impl RationalPoint {
    pub fn of<V: Vector>(point: V, unit: i32) -> Self {
        Self { scaled: IntVec::of(point, unit), weight: Int::ONE }
    }

    /// The points in units of 1, over one weight.
    pub fn exactly<V: Vector, const N: usize>(points: [V; N]) -> [Self; N] {
        let unit = lowest_bit_of(&points).min(0);
        points.map(|point| Self { scaled: IntVec::of(point, unit), weight: Int::ONE << unit.unsigned_abs() as usize })
    }

    /// Each coordinate within 4u.
    pub fn approximate<V: Vector>(&self) -> V {
        V::from_fn(|i| quotient(&self.scaled.0[i], &self.weight, 0))
    }

    /// A positive multiple of the vector from here to another point.
    pub fn towards(&self, other: &Self) -> IntVec {
        if self.weight == other.weight {
            return &other.scaled - &self.scaled;
        }
        &(&other.scaled * &self.weight) - &(&self.scaled * &other.weight)
    }

    /// The sum with a vector.
    pub fn moved(&self, by: &Self) -> Self {
        Self { scaled: &(&self.scaled * &by.weight) + &(&by.scaled * &self.weight), weight: &self.weight * &by.weight }
    }

    /// The same point in lowest terms.
    pub fn reduced(self) -> Self {
        let common = self.scaled.0.iter().fold(self.weight.clone(), |common, number| (&common).gcd(number).into());
        Self { scaled: IntVec::from_fn(|i| &self.scaled.0[i] / &common), weight: self.weight / common }
    }

    /// A weighted mean of one or more points, in which none counts twice as much as another. It needs no products.
    pub fn mediant(points: &[Self]) -> Self {
        let bits = points.iter().map(|point| point.weight.bit_len()).max().unwrap_or(0);
        points.iter().fold(Self { scaled: IntVec::default(), weight: Int::ZERO }, |sum, point| {
            let shift = bits - point.weight.bit_len();
            let scaled = IntVec::from_fn(|i| &sum.scaled.0[i] + (&point.scaled.0[i] << shift));
            Self { scaled, weight: sum.weight + (&point.weight << shift) }
        })
    }
}

impl ExactFrame {
    /// Where a local point stands.
    pub fn apply(&self, local: &RationalPoint) -> RationalPoint {
        let RationalPoint { scaled, weight } = self.place_rational(local);
        RationalPoint { scaled, weight: weight * &self.denominator }
    }

    /// The columns are square to each other and equally long, so the transpose undoes them up to that length.
    pub fn inverse(&self) -> Self {
        let row = |i: usize| IntVec::from_fn(|j| &self.columns[j].0[i] * &self.denominator);
        let denominator = self.columns[0].dot(&self.columns[0]);
        Self { columns: [0, 1, 2].map(row), origin: -&self.unturn(&self.origin), denominator }
    }

    /// The same frame in lowest terms. Between poses with one rotation, that leaves short numbers.
    pub fn reduced(mut self, dimension: usize) -> Self {
        self.columns[dimension..].fill(IntVec::default());
        let numbers = self.columns.iter().chain([&self.origin]).flat_map(|vector| &vector.0);
        let common = numbers.fold(self.denominator.clone(), |common, number| (&common).gcd(number).into());
        let divided = |vector: &IntVec| IntVec::from_fn(|i| &vector.0[i] / &common);
        let denominator = &self.denominator / &common;
        Self { columns: self.columns.each_ref().map(divided), origin: divided(&self.origin), denominator }
    }

    /// Where a local point stands, times the frame's denominator.
    pub fn place_rational(&self, local: &RationalPoint) -> RationalPoint {
        let scaled = &self.turn(&local.scaled) + &(&self.origin * &local.weight);
        RationalPoint { scaled, weight: local.weight.clone() }
    }

    /// The reverse of [`place_rational`](Self::place_rational).
    pub fn unplace(&self, placed: &RationalPoint) -> RationalPoint {
        let [first, ..] = &self.columns;
        let scaled = self.unturn(&(&placed.scaled - &(&self.origin * &placed.weight)));
        RationalPoint { scaled, weight: first.dot(first) * &placed.weight }
    }
}
