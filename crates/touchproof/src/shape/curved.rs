//! Cylinders, cones, ellipsoids and half-spaces: the cores that are not hulls of a few points.

use std::f64::consts::{PI, TAU};

use super::{Convex, Core, Geometry, MassProperties, Shape};
use crate::error::{Error, check_range, check_size};
use crate::exact::lowest_bit_of;
use crate::math::{Matrix, Vec3, Vector, VectorExt};

/// Points of a curved surface are kept to this many bits below its size, so that exact arithmetic can hold them.
const SURFACE_BITS: i32 = 60;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Curve {
    Cylinder,
    Cone,
    Ellipsoid,
}

/// A curved solid that is at least a disc. A cone also has a height.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Curved<V> {
    pub curve: Curve,
    /// The half extents of the box that it just fits.
    pub half: V,
}

impl Shape<Vec3> {
    /// A cylinder about the origin, whose axis is z.
    pub fn cylinder(half_height: f64, radius: f64) -> Result<Self, Error> {
        Self::about_z(Curve::Cylinder, half_height, radius)
    }

    /// A cone with its apex at `z = half_height` and its base at `z = -half_height`.
    pub fn cone(half_height: f64, radius: f64) -> Result<Self, Error> {
        Self::about_z(if half_height > 0.0 { Curve::Cone } else { Curve::Cylinder }, half_height, radius)
    }

    fn about_z(curve: Curve, half_height: f64, radius: f64) -> Result<Self, Error> {
        let (half_height, radius) = (check_size("half_height", half_height)?, check_size("radius", radius)?);
        Self::of_curve(curve, Vec3::new(radius, radius, half_height))
    }
}

impl<V: Vector> Shape<V> {
    /// An ellipse or ellipsoid about the origin, with these semi-axes.
    pub fn ellipsoid(radii: impl Into<V>) -> Result<Self, Error> {
        let radii = radii.into();
        (0..V::DIM).try_for_each(|i| check_size("radii", radii[i]).map(drop))?;
        Self::of_curve(Curve::Ellipsoid, radii.abs())
    }

    /// Every point `p` with `normal · p <= 0`. The normal points out of the solid, and may have any length but zero.
    ///
    /// Its [`reach`](Self::reach) is zero although it has no bound, and a body of this shape must be fixed.
    pub fn half_space(normal: impl Into<V>) -> Result<Self, Error> {
        let normal = normal.into().checked("normal")?;
        check_range(normal != V::ZERO, "normal", "other than zero")?;
        Self::of_core(Core::HalfSpace(normal), 0.0)
    }

    fn of_curve(curve: Curve, half: V) -> Result<Self, Error> {
        let is_straight = (0..V::DIM).filter(|&i| half[i] > 0.0).count() < 2;
        Self::of_core(if is_straight { Core::Cuboid(half) } else { Core::Curved(Curved { curve, half }) }, 0.0)
    }
}

impl<V: Vector> Geometry<V> {
    /// Whether it is or holds a half-space.
    #[inline]
    pub fn is_unbounded(&self) -> bool {
        !self.floors().is_empty()
    }
}

impl<V: Vector> Convex<V> {
    /// Whether the core is the hull of its vertices.
    #[inline(always)]
    pub fn is_polytope(&self) -> bool {
        !matches!(self.core, Core::Curved(_) | Core::HalfSpace(_))
    }

    /// Whether it is a half-space, which neither its reach nor its support points bound.
    #[inline(always)]
    pub fn is_unbounded(&self) -> bool {
        matches!(self.core, Core::HalfSpace(_))
    }
}

impl<V: Vector> Curved<V> {
    /// The half height of a cylinder or cone, as a vector.
    #[inline]
    pub fn top(&self) -> V {
        V::axis(2) * self.half[V::DIM - 1]
    }

    /// From the axis of a cylinder or cone to its rim, towards a direction; zero for one along the axis.
    #[inline]
    pub fn spoke(&self, direction: V) -> V {
        V::from_3d(Vec3::new(direction[0], direction[1], 0.0)).unit().unwrap_or_default() * self.half[0]
    }

    /// The point that is furthest along a direction, within 8u of the reach. It may be outside by as much.
    #[inline(never)]
    pub fn support(&self, direction: V) -> V {
        let stretch = |vector: V| vector.zip(self.half, |x, half| x * half);
        match self.curve {
            Curve::Ellipsoid => stretch(stretch(direction).unit().unwrap_or_default()),
            Curve::Cylinder => self.spoke(direction) + self.top() * 1f64.copysign(direction[V::DIM - 1]),
            Curve::Cone => {
                let (rim, apex) = (self.spoke(direction) - self.top(), self.top());
                if rim.dot(direction) > apex.dot(direction) { rim } else { apex }
            }
        }
    }

    pub fn reach(&self) -> f64 {
        match self.curve {
            Curve::Ellipsoid => self.half.largest(),
            _ => (V::axis(0) * self.half[0] + self.top()).safe_length(),
        }
    }

    /// The exponent of a power of two that divides its sizes, and the points that stand for it in exact arithmetic.
    pub fn lowest_bit(&self) -> i32 {
        lowest_bit_of(&[self.half]).min(libm::ilogb(self.half.largest()) - SURFACE_BITS)
    }

    /// Points of the surface whose hull looks like the solid.
    pub fn outline(&self) -> Vec<V> {
        const RIM_CORNERS: u32 = 32;
        if self.curve == Curve::Ellipsoid {
            return super::drawing::directions::<V>().into_iter().map(|on| on.zip(self.half, |x, r| x * r)).collect();
        }
        let spokes = (0..RIM_CORNERS).map(|corner| {
            let (sin, cos) = libm::sincos(TAU * f64::from(corner) / f64::from(RIM_CORNERS));
            V::from_3d(Vec3::new(cos, sin, 0.0)) * self.half[0]
        });
        let above = |spoke: V| if self.curve == Curve::Cone { self.top() } else { spoke + self.top() };
        spokes.flat_map(|spoke| [spoke - self.top(), above(spoke)]).collect()
    }

    pub(super) fn mass_properties(&self) -> MassProperties<V> {
        // Those of the solid whose half extents are 1: its volume, the height of its centre, and its spread.
        let (volume, height, spread) = match self.curve {
            Curve::Ellipsoid if V::DIM == 2 => (PI, 0.0, [1.0 / 4.0; 3]),
            Curve::Ellipsoid => (PI * 4.0 / 3.0, 0.0, [1.0 / 5.0; 3]),
            Curve::Cylinder => (PI * 2.0, 0.0, [1.0 / 4.0, 1.0 / 4.0, 1.0 / 3.0]),
            Curve::Cone => (PI * 2.0 / 3.0, -0.5, [3.0 / 20.0; 3]),
        };
        MassProperties::from_spread(
            (0..V::DIM).fold(volume, |volume, i| volume * self.half[i]),
            self.top() * height + V::ZERO,
            Matrix::from_fn(|i| V::axis(i) * (self.half[i] * self.half[i] * spread[i])),
        )
    }
}
