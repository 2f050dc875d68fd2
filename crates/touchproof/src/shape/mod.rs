//! Validated shapes: hulls, support points, mass and drawings.

mod atlas;
mod concave;
mod convex;
mod curved;
mod drawing;
mod hull;
mod hull2;
mod hull3;
mod mass;
mod outline;
mod oval;
mod polytope;
mod rounded_mass;
mod sketch;

use std::sync::{Arc, OnceLock};

pub(crate) use concave::{Concave, ExactPoint, Form, Surface, facet};
pub(crate) use convex::{Convex, Core};
pub(crate) use curved::{Curve, Curved};
pub use drawing::Drawing;
pub(crate) use hull::Hull;
pub(crate) use hull2::ring as planar_ring;
pub use mass::MassProperties;
pub(crate) use outline::{Outline, Rim};
pub(crate) use oval::Oval;
pub(crate) use polytope::Polytope;
pub(crate) use sketch::{Family, Sketch};

use crate::error::{Error, check_size};
use crate::math::{Generic, Pose, Vec3, Vector, VectorExt};

/// A closed, solid shape in its own frame. It is immutable, and cheap to clone and to share between threads.
///
/// Every constructor refuses numbers that are not finite or beyond [`MAX_MAGNITUDE`](crate::MAX_MAGNITUDE), and
/// sizes below zero. Sizes of zero are fine.
#[derive(Clone, Debug)]
pub struct Shape<V: Vector>(pub(crate) Arc<Geometry<V>>);

#[derive(Debug)]
pub(crate) struct Geometry<V: Vector> {
    pub kind: Kind<V>,
    pub sketch: Sketch,
    /// Worked out on first use, since most shapes never become bodies.
    mass: OnceLock<MassProperties<V>>,
}

#[derive(Debug)]
pub(crate) enum Kind<V: Vector> {
    Convex(Convex<V>),
    Concave(Box<Concave<V>>),
}

impl<V: Vector> Shape<V> {
    pub(crate) fn of(kind: Kind<V>) -> Self {
        Self(Arc::new(Geometry::new(kind)))
    }

    fn of_core(core: Core<V>, radius: f64) -> Result<Self, Error> {
        Ok(Self::of(Kind::Convex(Convex::new(core, check_size("radius", radius)?))))
    }

    /// A disc or sphere about the origin.
    pub fn ball(radius: f64) -> Result<Self, Error> {
        Self::of_core(Core::Point(V::ZERO), radius)
    }

    /// Every point within `radius` of the segment from `a` to `b`.
    pub fn capsule(a: impl Into<V>, b: impl Into<V>, radius: f64) -> Result<Self, Error> {
        let (a, b) = (a.into().checked("a")?, b.into().checked("b")?);
        Self::of_core(if a == b { Core::Point(a) } else { Core::Segment([a, b]) }, radius)
    }

    /// A rectangle or box about the origin.
    pub fn cuboid(half_extents: impl Into<V>) -> Result<Self, Error> {
        let half_extents = half_extents.into();
        (0..V::DIM).try_for_each(|i| check_size("half_extents", half_extents[i]).map(drop))?;
        Self::of_core(Core::Cuboid(half_extents.abs()), 0.0)
    }

    /// The convex hull of one or more points. Repeated, inner, collinear and coplanar points are fine.
    pub fn convex<P: Into<V> + Copy>(points: &[P]) -> Result<Self, Error> {
        let points = points.iter().map(|&point| point.into().checked("a vertex")).collect::<Result<_, _>>()?;
        Self::of_core(Core::around(points).ok_or(Error::NoPoints)?, 0.0)
    }

    /// The same core widened by a ball of this radius, in place of the radius it had.
    pub fn rounded(&self, radius: f64) -> Result<Self, Error> {
        match &self.0.kind {
            Kind::Convex(convex) if convex.is_polytope() => Self::of_core(convex.core.clone(), radius),
            _ => {
                Err(Error::OutOfRange { what: "a shape with a radius", allowed: "a ball, capsule, box or convex hull" })
            }
        }
    }

    /// The shape standing at a pose, ready for queries.
    #[inline]
    pub fn at(&self, pose: Pose<V>) -> Placed<'_, V> {
        Placed { geometry: &self.0, pose }
    }

    /// How far the shape reaches from its own origin, rounded up.
    pub fn reach(&self) -> f64 {
        self.0.reach()
    }

    /// Volume, centre of mass and inertia, at uniform density.
    pub fn mass_properties(&self) -> MassProperties<V> {
        *self.0.mass.get_or_init(|| match &self.0.kind {
            Kind::Convex(convex) => MassProperties::of(convex),
            Kind::Concave(concave) => concave.mass_properties(),
        })
    }

    /// Outlines or triangles to draw the shape with. Curves are approximated.
    pub fn drawing(&self) -> Drawing<V> {
        match &self.0.kind {
            Kind::Convex(convex) => Drawing::of(convex),
            Kind::Concave(concave) => concave.drawing(),
        }
    }
}

impl<V: Vector> Geometry<V> {
    pub fn new(kind: Kind<V>) -> Self {
        Self { sketch: Sketch::of(&kind), kind, mass: OnceLock::new() }
    }

    #[inline]
    pub fn reach(&self) -> f64 {
        match &self.kind {
            Kind::Convex(convex) => convex.reach,
            Kind::Concave(concave) => concave.reach(),
        }
    }
}

/// A shape standing at a pose: what queries are asked of. Made by [`Shape::at`].
#[derive(Clone, Copy, Debug)]
pub struct Placed<'a, V: Vector> {
    pub(crate) geometry: &'a Geometry<V>,
    pub(crate) pose: Pose<V>,
}

impl<'a> Generic for Placed<'a, Vec3> {
    type In<V: Vector> = Placed<'a, V>;
}

impl<'a, V: Vector> Placed<'a, V> {
    /// The same shape, if it is one of space.
    #[inline(always)]
    pub(crate) fn spatial(&self) -> Option<&Placed<'a, Vec3>> {
        V::spatial::<Placed<'a, Vec3>>(self)
    }

    /// Where the shape stands.
    pub fn pose(&self) -> Pose<V> {
        self.pose
    }
}
