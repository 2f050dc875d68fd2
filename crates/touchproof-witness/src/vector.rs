//! Exact vectors and points. The plane is the slice `z = 0` of space, so there is one type for both.

use std::array::from_fn;
use std::ops::{Add, Neg, Sub};

use crate::exact::Exact;

/// Floats padded with zeros to three coordinates.
pub(crate) type Floats = [f64; 3];

/// Also turns -0 into 0, so that equal points have equal bits.
pub(crate) fn padded(coordinates: &[f64]) -> Floats {
    from_fn(|axis| coordinates.get(axis).map_or(0.0, |value| value + 0.0))
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Vector(pub [Exact; 3]);

impl Vector {
    pub const ZERO: Self = Self([Exact::ZERO; 3]);

    pub fn new(coordinates: &[f64]) -> Self {
        Self(padded(coordinates).map(Exact::new))
    }

    pub fn is_zero(&self) -> bool {
        self.0.iter().all(Exact::is_zero)
    }

    pub fn times(&self, factor: &Exact) -> Self {
        Self(from_fn(|axis| &self.0[axis] * factor))
    }

    pub fn dot(&self, other: &Self) -> Exact {
        let ([x, y, z], [u, v, w]) = (&self.0, &other.0);
        x * u + y * v + z * w
    }

    pub fn length_squared(&self) -> Exact {
        self.dot(self)
    }

    /// The direction in floats, with a length a few roundings under 1. Zero stays zero.
    pub fn rough_unit(&self) -> Floats {
        /// Outweighs the roundings of the root, the quotient and this product.
        const SHORT_OF_ONE: f64 = 1.0 - 4.0 * f64::EPSILON;
        if self.is_zero() {
            return [0.0; 3];
        }
        let length = self.length_squared().rough_root();
        from_fn(|axis| self.0[axis].rough_quotient(&length) * SHORT_OF_ONE)
    }

    pub fn cross(&self, other: &Self) -> Self {
        let ([x, y, z], [u, v, w]) = (&self.0, &other.0);
        Self([y * w - z * v, z * u - x * w, x * v - y * u])
    }
}

impl Add for &Vector {
    type Output = Vector;
    fn add(self, other: Self) -> Vector {
        Vector(from_fn(|axis| &self.0[axis] + &other.0[axis]))
    }
}

impl Sub for &Vector {
    type Output = Vector;
    fn sub(self, other: Self) -> Vector {
        Vector(from_fn(|axis| &self.0[axis] - &other.0[axis]))
    }
}

impl Neg for &Vector {
    type Output = Vector;
    fn neg(self) -> Vector {
        Vector(from_fn(|axis| -&self.0[axis]))
    }
}

/// The rational point `scaled / weight`. The weight is positive.
#[derive(Clone, Debug)]
pub(crate) struct Point {
    pub scaled: Vector,
    pub weight: Exact,
}

impl Point {
    pub fn whole(scaled: Vector) -> Self {
        Self { scaled, weight: Exact::ONE }
    }

    pub fn minus(&self, other: &Self) -> Self {
        let scaled = &self.scaled.times(&other.weight) - &other.scaled.times(&self.weight);
        Self { scaled, weight: &self.weight * &other.weight }
    }

    pub fn moved(&self, offset: &Vector) -> Self {
        Self { scaled: &self.scaled + &offset.times(&self.weight), weight: self.weight.clone() }
    }
}

/// The points over one weight, and that weight.
pub(crate) fn common_weight(points: &[Point]) -> (Vec<Vector>, Exact) {
    let mut weights: Vec<&Exact> = points.iter().map(|point| &point.weight).collect();
    weights.dedup();
    weights.sort();
    weights.dedup();
    let product = |except: Option<&Exact>| {
        weights.iter().filter(|&&weight| Some(weight) != except).fold(Exact::ONE, |product, &weight| product * weight)
    };
    (points.iter().map(|point| point.scaled.times(&product(Some(&point.weight)))).collect(), product(None))
}
