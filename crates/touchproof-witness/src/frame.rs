//! Poses as exact maps.

use std::array::from_fn;

use crate::error::{Error, require};
use crate::exact::Exact;
use crate::vector::{Point, Vector};

/// How far `cos² + sin²` may be from 1 for a plane rotation to be taken as it is.
const UNIT_TOLERANCE: f64 = 2e-15;

/// The map from `v` to `(rows v + shift) / weight`. The rows are a rotation times a positive number.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    rows: [Vector; 3],
    pub shift: Vector,
    pub weight: Exact,
}

impl Frame {
    /// The frame that only moves the origin to `point`.
    pub fn at(point: Point) -> Self {
        let entry = |row, column| if row == column { point.weight.clone() } else { Exact::ZERO };
        let rows = from_fn(|row| Vector(from_fn(|column| entry(row, column))));
        Self { rows, shift: point.scaled, weight: point.weight }
    }

    /// The numbers are finite; an empty rotation is none.
    pub fn new(position: &[f64], rotation: &[f64]) -> Result<Self, Error> {
        let (dimension, position) = (position.len(), Vector::new(position));
        if rotation.is_empty() {
            return Ok(Self::at(Point::whole(position)));
        }
        require(rotation.iter().any(|&part| part != 0.0), "rotation", "is zero")?;
        let (rows, weight) = match (dimension, rotation) {
            (2, &[cos, sin]) => (plane_rotation(cos, sin), Exact::ONE),
            (3, &[x, y, z, w]) => space_rotation([x, y, z, w].map(Exact::new)),
            _ => return Err(Error::Invalid { field: "rotation", cause: "needs 2 numbers in 2D and 4 in 3D" }),
        };
        Ok(Self { rows, shift: position.times(&weight), weight })
    }

    /// First `inner`, then `self`.
    pub fn after(&self, inner: &Self) -> Self {
        let Point { scaled, weight } = self.place(&Point { scaled: inner.shift.clone(), weight: inner.weight.clone() });
        Self { rows: from_fn(|row| inner.unturn(&self.rows[row])), shift: scaled, weight }
    }

    /// The rows times `local`.
    pub fn turn(&self, local: &Vector) -> Vector {
        Vector(from_fn(|row| self.rows[row].dot(local)))
    }

    /// The transposed rows times `world`.
    pub fn unturn(&self, world: &Vector) -> Vector {
        let [x, y, z] = from_fn(|row| self.rows[row].times(&world.0[row]));
        &(&x + &y) + &z
    }

    pub fn place(&self, local: &Point) -> Point {
        let scaled = &self.turn(&local.scaled) + &self.shift.times(&local.weight);
        Point { scaled, weight: &self.weight * &local.weight }
    }

    /// The inverse of [`Self::place`].
    pub fn localise(&self, world: &Point) -> Point {
        let relative = &world.scaled.times(&self.weight) - &self.shift.times(&world.weight);
        Point { scaled: self.unturn(&relative), weight: self.rows[0].length_squared() * &world.weight }
    }
}

fn plane_rotation(mut cos: f64, mut sin: f64) -> [Vector; 3] {
    if (cos * cos + sin * sin - 1.0).abs() > UNIT_TOLERANCE {
        // A power of two changes no quotient, and keeps the squares of a tiny pair from vanishing.
        let (_, exponent) = libm::frexp(cos.abs().max(sin.abs()));
        if !(cos * cos + sin * sin).is_normal() {
            (cos, sin) = (libm::scalbn(cos, -exponent), libm::scalbn(sin, -exponent));
        }
        let length = (cos * cos + sin * sin).sqrt();
        (cos, sin) = (cos / length, sin / length);
    }
    [Vector::new(&[cos, -sin]), Vector::new(&[sin, cos]), Vector::ZERO]
}

/// The matrix of `q v q*`, and `|q|²`.
fn space_rotation([x, y, z, w]: [Exact; 4]) -> ([Vector; 3], Exact) {
    let [xx, yy, zz, ww] = [&x, &y, &z, &w].map(Exact::squared);
    let [xy, xz, yz] = [&x * &y, &x * &z, &y * &z].map(Exact::doubled);
    let [wx, wy, wz] = [&w * &x, &w * &y, &w * &z].map(Exact::doubled);
    let rows = [
        Vector([&ww + &xx - &yy - &zz, &xy - &wz, &xz + &wy]),
        Vector([&xy + &wz, &ww - &xx + &yy - &zz, &yz - &wx]),
        Vector([&xz - &wy, &yz + &wx, &ww - &xx - &yy + &zz]),
    ];
    (rows, xx + yy + zz + ww)
}
