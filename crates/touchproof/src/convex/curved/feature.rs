//! What a curved solid presents in a direction.

use std::f64::consts::FRAC_1_SQRT_2 as DIAGONAL;

use smallvec::smallvec;

use crate::convex::feature::Feature;
use crate::math::{Vector, VectorExt};
use crate::shape::{Curve, Curved};

/// A flat side stands as these points of its rim. They are fixed to the solid, so that contacts keep their places, and
/// symmetric, so that a flat impact gives no spin.
const RIM: [[f64; 2]; 8] = [
    [1.0, 0.0],
    [DIAGONAL, DIAGONAL],
    [0.0, 1.0],
    [-DIAGONAL, DIAGONAL],
    [-1.0, 0.0],
    [-DIAGONAL, -DIAGONAL],
    [0.0, -1.0],
    [DIAGONAL, -DIAGONAL],
];

impl<V: Vector> Feature<V> {
    pub(in crate::convex) fn of_curved(curved: &Curved<V>, direction: V) -> Self {
        let flat_side = |axis: usize| {
            let sense = 1f64.copysign(direction[axis]);
            let arm = |i: usize| V::axis(i % V::DIM) * curved.half[i % V::DIM];
            let points = RIM.iter().map(|&[x, y]| arm(axis) * sense + arm(axis + 1) * (x * sense) + arm(axis + 2) * y);
            Self { points: points.collect(), normal: Some(V::axis(axis) * sense) }
        };
        let (top, spoke, rise) = (curved.top(), curved.spoke(direction), direction[V::DIM - 1]);
        let points = match curved.curve {
            Curve::Ellipsoid => match (0..V::DIM).find(|&i| curved.half[i] == 0.0 && direction[i].abs() > DIAGONAL) {
                Some(axis) => return flat_side(axis),
                None => smallvec![curved.support(direction)],
            },
            Curve::Cylinder if rise.abs() > DIAGONAL => return flat_side(2),
            Curve::Cone if rise < -DIAGONAL => return flat_side(2),
            Curve::Cylinder => smallvec![spoke - top, spoke + top],
            Curve::Cone => smallvec![spoke - top, top],
        };
        Self { points, normal: None }
    }
}
