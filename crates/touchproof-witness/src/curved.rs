//! Cylinders, cones and ellipsoids in their own frames.

use std::array::from_fn;

use dashu_ratio::RBig;

use crate::exact::Exact;
use crate::vector::{Floats, Point, Vector};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Curved {
    Cylinder { half_height: f64, radius: f64 },
    Cone { half_height: f64, radius: f64 },
    Ellipsoid { radii: Floats },
}

/// The points with `sum(factor * (x - centre)²) <= level`.
struct Quadric {
    factors: [RBig; 3],
    centre: [RBig; 3],
    level: RBig,
}

fn rational(value: f64) -> RBig {
    Exact::new(value).to_rational()
}

impl Curved {
    pub fn half_extents(self) -> Floats {
        match self {
            Self::Cylinder { half_height, radius } | Self::Cone { half_height, radius } => {
                [radius, radius, half_height]
            }
            Self::Ellipsoid { radii } => radii,
        }
    }

    /// Pairs `(p, q)` such that the greatest `direction . x` in the solid is the greatest `p + sqrt(q)`.
    pub fn extents(self, direction: &Vector) -> Vec<(Exact, Exact)> {
        let half_extents = self.half_extents().map(Exact::new);
        let [x, y, z] = from_fn(|axis| &direction.0[axis] * &half_extents[axis]);
        let rim = x.squared() + y.squared();
        match self {
            Self::Cylinder { .. } => vec![((-&z).max(z), rim)],
            Self::Cone { .. } => vec![(-&z, rim), (z, Exact::ZERO)],
            Self::Ellipsoid { .. } => vec![(Exact::ZERO, rim + z.squared())],
        }
    }

    /// A point of the solid that lies furthest along `direction`, but for a few roundings.
    pub fn near_outermost(self, direction: &Vector) -> Vector {
        let half_extents = self.half_extents().map(Exact::new);
        let stretch = |vector: &Vector| Vector(from_fn(|axis| &vector.0[axis] * &half_extents[axis]));
        let Vector([x, y, z]) = stretch(direction);
        let rim = |height: f64| {
            let [x, y, _] = Vector([x.clone(), y.clone(), Exact::ZERO]).rough_unit();
            stretch(&Vector::new(&[x, y, height]))
        };
        match self {
            Self::Cylinder { .. } => rim(if z.sign().is_lt() { -1.0 } else { 1.0 }),
            Self::Cone { .. } => {
                let apex = stretch(&Vector::new(&[0.0, 0.0, 1.0]));
                std::cmp::max_by_key(rim(-1.0), apex, |point| point.dot(direction))
            }
            Self::Ellipsoid { .. } => stretch(&Vector::new(&stretch(direction).rough_unit())),
        }
    }

    /// The solid is the part of its box that is in this quadric, also where a size is 0.
    fn quadric(self) -> Quadric {
        let origin = [RBig::ZERO; 3];
        match self {
            Self::Cone { half_height, radius } if half_height > 0.0 => {
                let slope = rational(radius) / (rational(half_height) + rational(half_height));
                let centre = [RBig::ZERO, RBig::ZERO, rational(half_height)];
                Quadric { factors: [RBig::ONE, RBig::ONE, -slope.sqr()], centre, level: RBig::ZERO }
            }
            Self::Cylinder { radius, .. } | Self::Cone { radius, .. } => {
                Quadric { factors: [RBig::ONE, RBig::ONE, RBig::ZERO], centre: origin, level: rational(radius).sqr() }
            }
            Self::Ellipsoid { radii } => {
                let factor = |radius| if radius > 0.0 { RBig::ONE / rational(radius).sqr() } else { RBig::ZERO };
                Quadric { factors: radii.map(factor), centre: origin, level: RBig::ONE }
            }
        }
    }

    /// Whether the segment between two local points, which may be equal, has a point in the solid.
    pub fn meets_segment(self, from: &Point, to: &Point) -> bool {
        let [from, to]: [[RBig; 3]; 2] =
            [from, to].map(|point| from_fn(|axis| point.scaled.0[axis].to_rational() / point.weight.to_rational()));
        let step: [RBig; 3] = from_fn(|axis| &to[axis] - &from[axis]);
        let (mut enter, mut leave) = (RBig::ZERO, RBig::ONE);
        for (axis, half) in self.half_extents().map(rational).into_iter().enumerate() {
            let (low, high) = (-&half - &from[axis], half - &from[axis]);
            if !step[axis].is_zero() {
                let (first, second) = (low / &step[axis], high / &step[axis]);
                enter = enter.max((&first).min(&second).clone());
                leave = leave.min(first.max(second));
            } else if low > RBig::ZERO || high < RBig::ZERO {
                return false;
            }
        }
        if enter > leave {
            return false;
        }
        let Quadric { factors, centre, level } = self.quadric();
        let start: [RBig; 3] = from_fn(|axis| &from[axis] - &centre[axis]);
        let form = |left: &[RBig; 3], right: &[RBig; 3]| {
            (0..3).fold(RBig::ZERO, |sum, axis| sum + &factors[axis] * &left[axis] * &right[axis])
        };
        // A quadratic is least at an end of the interval or at its turning point.
        let bend = form(&step, &step);
        let turning = (bend > RBig::ZERO).then(|| (-form(&start, &step) / bend).clamp(enter.clone(), leave.clone()));
        [enter, leave].into_iter().chain(turning).any(|share| {
            let point = from_fn(|axis| &start[axis] + &share * &step[axis]);
            form(&point, &point) <= level
        })
    }
}
