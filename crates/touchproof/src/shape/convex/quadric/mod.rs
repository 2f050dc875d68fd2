//! Quadrics: cylinders, cones and ellipsoids, which the manual calls curved solids.

mod curvature;
mod exact;
mod feature;
mod local_query;

use std::borrow::Cow;
use std::f64::consts::{PI, SQRT_2, TAU};

use smallvec::{SmallVec, smallvec};

#[cfg(feature = "serde")]
use crate::shape::recipe::Recipe;

use super::core::{Core, CoreClass, CoreShape};
use super::cuboid::Cuboid;
use super::feature::Feature;
use super::local_query::{CoreRay, PointProjection, RayClip};
use crate::error::{Error, check_size};
use crate::exact::{Int, IntVec, Surd, lowest_bit_of};
use crate::hull::InnerEllipsoid;
use crate::math::{Aabb, Matrix, Vec2, Vec3, Vector, VectorExt};
use crate::shape::Shape;
use crate::shape::drawing::sample_directions;
use crate::shape::mass::MassProperties;
pub(crate) use curvature::CurvedPart;
use exact::stretched;
use feature::support_feature;
pub(crate) use local_query::project_on_quadric;
use local_query::{clip_ray_by_quadric, least_radius, quadric_excess};

/// Points of a curved surface are kept to this many bits below its size, so that exact arithmetic can hold them.
const SURFACE_BITS: i32 = 60;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum QuadricKind {
    Cylinder,
    Cone,
    Ellipsoid,
}

/// A curved solid that is at least a disc. A cone also has a height.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quadric<V> {
    pub kind: QuadricKind,
    /// The half extents of the box that it just fits.
    pub half: V,
    /// For an ellipsoid, the factors that shrink it to the ball of its least radius. NaN where it is flat.
    to_ball: V,
    /// For a cone, the outward unit normal of its side, as distance from the axis and height.
    slant: Vec2,
}

impl Shape<Vec3> {
    /// A cylinder about the origin, whose axis is z.
    pub fn cylinder(half_height: f64, radius: f64) -> Result<Self, Error> {
        Self::about_z(QuadricKind::Cylinder, half_height, radius)
    }

    /// A cone with its apex at `z = half_height` and its base at `z = -half_height`.
    pub fn cone(half_height: f64, radius: f64) -> Result<Self, Error> {
        Self::about_z(if half_height > 0.0 { QuadricKind::Cone } else { QuadricKind::Cylinder }, half_height, radius)
    }

    fn about_z(kind: QuadricKind, half_height: f64, radius: f64) -> Result<Self, Error> {
        let (half_height, radius) = (check_size("half_height", half_height)?, check_size("radius", radius)?);
        Self::of_quadric(kind, Vec3::new(radius, radius, half_height))
    }
}

impl<V: Vector> Shape<V> {
    /// An ellipse or ellipsoid about the origin, with these semi-axes.
    pub fn ellipsoid(radii: impl Into<V>) -> Result<Self, Error> {
        let radii = radii.into();
        (0..V::DIM).try_for_each(|i| check_size("radii", radii[i]).map(drop))?;
        Self::of_quadric(QuadricKind::Ellipsoid, radii.abs())
    }

    fn of_quadric(kind: QuadricKind, half: V) -> Result<Self, Error> {
        let is_straight = (0..V::DIM).filter(|&i| half[i] > 0.0).count() < 2;
        Self::of_core(
            if is_straight { Core::Cuboid(Cuboid(half)) } else { Core::Quadric(Quadric::new(kind, half)) },
            0.0,
        )
    }
}

impl<V: Vector> Quadric<V> {
    /// For an ellipsoid, the normal of the similar one that passes through a point. It is not of unit length.
    pub fn gradient(&self, point: V) -> Option<V> {
        (self.kind == QuadricKind::Ellipsoid).then(|| point.zip(self.to_ball, |x, factor| x * factor * factor))
    }

    /// In 3D, a local axis about which it is round.
    pub fn axis_of_revolution(&self) -> Option<usize> {
        let first = if self.kind == QuadricKind::Ellipsoid { 0 } else { 2 };
        (first..V::DIM).find(|&i| self.half[(i + 1) % V::DIM] == self.half[(i + 2) % V::DIM])
    }

    #[cfg(feature = "serde")]
    pub fn recipe<C>(&self) -> Recipe<V, C> {
        let (half_height, radius) = (self.half[V::DIM - 1], self.half[0]);
        match self.kind {
            QuadricKind::Cylinder => Recipe::Cylinder { half_height, radius },
            QuadricKind::Cone => Recipe::Cone { half_height, radius },
            QuadricKind::Ellipsoid => Recipe::Ellipsoid { radii: self.half },
        }
    }

    pub fn new(kind: QuadricKind, half: V) -> Self {
        let slant = Vec2::new(2.0 * half[V::DIM - 1], half[0]).unit().expect("a quadric has two extents");
        Self { kind, half, to_ball: half.map(|radius| least_radius(half) / radius), slant }
    }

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
}

impl<V: Vector> CoreShape<V> for Quadric<V> {
    #[inline(always)]
    fn class(&self) -> CoreClass {
        CoreClass::Quadric
    }

    /// The point may lie outside by 8u of the reach.
    #[inline(never)]
    fn support(&self, direction: V) -> V {
        let stretch = |vector: V| vector.zip(self.half, |x, half| x * half);
        match self.kind {
            QuadricKind::Ellipsoid => stretch(stretch(direction).unit().unwrap_or_default()),
            QuadricKind::Cylinder => self.spoke(direction) + self.top() * 1f64.copysign(direction[V::DIM - 1]),
            QuadricKind::Cone => {
                let (rim, apex) = (self.spoke(direction) - self.top(), self.top());
                if rim.dot(direction) > apex.dot(direction) { rim } else { apex }
            }
        }
    }

    fn vertices(&self) -> Cow<'_, [V]> {
        const RIM_CORNERS: u32 = 32;
        if self.kind == QuadricKind::Ellipsoid {
            return sample_directions::<V>().into_iter().map(|on| on.zip(self.half, |x, r| x * r)).collect();
        }
        let spokes = (0..RIM_CORNERS).map(|corner| {
            let (sin, cos) = libm::sincos(TAU * f64::from(corner) / f64::from(RIM_CORNERS));
            V::from_3d(Vec3::new(cos, sin, 0.0)) * self.half[0]
        });
        let above = |spoke: V| if self.kind == QuadricKind::Cone { self.top() } else { spoke + self.top() };
        spokes.flat_map(|spoke| [spoke - self.top(), above(spoke)]).collect()
    }

    fn feature(&self, direction: V) -> Feature<V> {
        support_feature(self, direction)
    }

    fn scaled_up(&self, exponent: i32) -> Core<V> {
        Core::Quadric(Self::new(self.kind, self.half.scalbn(exponent)))
    }

    fn reach(&self) -> f64 {
        match self.kind {
            QuadricKind::Ellipsoid => self.half.norm_max(),
            _ => (V::axis(0) * self.half[0] + self.top()).safe_length(),
        }
    }

    fn center(&self) -> V {
        V::ZERO
    }

    /// It also divides the points that stand for the surface in exact arithmetic.
    fn lowest_bit(&self) -> i32 {
        lowest_bit_of(&[self.half]).min(libm::ilogb(self.half.norm_max()) - SURFACE_BITS)
    }

    /// A rational point within round-off of the true one.
    fn exact_support(&self, direction: &IntVec, _: i32, _: f64) -> V {
        self.inside(self.support(direction.approximate()))
    }

    fn exact_extents(&self, direction: &IntVec, unit: i32, _: f64) -> SmallVec<[Surd; 2]> {
        let [x, y, z] = stretched(direction, &IntVec::of(self.half, unit)).0;
        let square = &x * &x + &y * &y;
        match self.kind {
            QuadricKind::Ellipsoid => smallvec![Surd { whole: Int::ZERO, square: square + &z * &z }],
            QuadricKind::Cylinder => smallvec![Surd { whole: &z * z.signum(), square }],
            QuadricKind::Cone => smallvec![Surd { whole: -&z, square }, Surd { whole: z, square: Int::ZERO }],
        }
    }

    #[inline(always)]
    fn project(&self, point: V) -> Option<PointProjection<V>> {
        project_on_quadric(self, point)
    }

    #[inline(always)]
    fn excess(&self, point: V, _: f64) -> f64 {
        quadric_excess(self, point)
    }

    #[inline]
    fn clip_ray(&self, ray: &CoreRay<V>, _: f64) -> RayClip<V> {
        clip_ray_by_quadric(self, ray)
    }

    /// A cone's is the largest that fits, whose centre is the centroid. Tripled, it reaches the apex.
    #[inline(always)]
    fn inner_ellipsoid(&self) -> Option<Cow<'_, InnerEllipsoid>> {
        let half = self.half.to_3d();
        let (height, diagonal, outer) = match self.kind {
            QuadricKind::Ellipsoid => (0.0, half, 1.0),
            QuadricKind::Cylinder => (0.0, half, SQRT_2),
            QuadricKind::Cone => (-half.z / 2.0, Vec3::new(half.x / SQRT_2, half.y / SQRT_2, half.z / 2.0), 3.0),
        };
        let (center, longest) = (Vec3::new(0.0, 0.0, height), diagonal.norm_max());
        Some(Cow::Owned(InnerEllipsoid { center, diagonal, across: Vec3::ZERO, longest, outer }))
    }

    fn bounds(&self, rows: &Matrix<V>) -> Aabb<V> {
        let is_ellipsoid = self.kind == QuadricKind::Ellipsoid;
        let round = V::from_fn(|i| if is_ellipsoid || i < 2 { self.half[i] } else { 0.0 });
        let spoke = V::from_fn(|i| rows.columns[i].zip(round, |x, half| x * half).safe_length());
        let top = if is_ellipsoid { V::ZERO } else { rows.unapply(self.top()) };
        match self.kind {
            QuadricKind::Cone => Aabb { min: top.lower(-top - spoke), max: top.upper(spoke - top) },
            QuadricKind::Cylinder | QuadricKind::Ellipsoid => Aabb { min: -spoke - top.abs(), max: spoke + top.abs() },
        }
    }

    fn closed_form_mass(&self, _: f64) -> Option<MassProperties<V>> {
        // Those of the solid whose half extents are 1: its volume, the height of its centre, and its spread.
        let (volume, height, spread) = match self.kind {
            QuadricKind::Ellipsoid if V::DIM == 2 => (PI, 0.0, [1.0 / 4.0; 3]),
            QuadricKind::Ellipsoid => (PI * 4.0 / 3.0, 0.0, [1.0 / 5.0; 3]),
            QuadricKind::Cylinder => (PI * 2.0, 0.0, [1.0 / 4.0, 1.0 / 4.0, 1.0 / 3.0]),
            QuadricKind::Cone => (PI * 2.0 / 3.0, -0.5, [3.0 / 20.0; 3]),
        };
        Some(MassProperties::from_spread(
            (0..V::DIM).fold(volume, |volume, i| volume * self.half[i]),
            self.top() * height + V::ZERO,
            Matrix::from_fn(|i| V::axis(i) * (self.half[i] * self.half[i] * spread[i])),
        ))
    }

    #[inline(always)]
    fn as_quadric(&self) -> Option<&Self> {
        Some(self)
    }
}
