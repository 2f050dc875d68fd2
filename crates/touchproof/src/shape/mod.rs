//! Validated shapes, convex and composite, with their mass and drawings.

pub(crate) mod composite;
mod convex;
mod drawing;
mod fast_path;
mod mass;
mod piece;
#[cfg(feature = "serde")]
mod recipe;
mod stand_in;
mod sub_shape;
mod thickness;

use std::sync::{Arc, OnceLock};

#[cfg(feature = "serde")]
pub(crate) use recipe::ShapeRecipe;

use crate::error::{Error, check_size};
use crate::math::{Generic, Pose, Vec3, Vector};
use composite::{Composite, Compound};
pub(crate) use composite::{ExactPoint, PartShape, Sides, Surface};
pub(crate) use convex::{
    Chord, Convex, Core, CoreRay, CurvedPart, HalfSpace, Point, PointProjection, Points, QuadricKind, RayClip, Segment,
    clamp_to_box, finite_reciprocal, project_on_facet, project_on_quadric,
};
pub use drawing::Drawing;
pub(crate) use fast_path::{FastPath, FastPathData};
pub use mass::MassProperties;
pub(crate) use piece::{Piece, PoseChain};
pub(crate) use stand_in::{Fit, RoundPatch, SHRUNK_BY};
pub use sub_shape::SubShape;

/// A closed, solid shape in its own frame. It is immutable, and cheap to clone and to share between threads.
///
/// Every constructor refuses numbers that are not finite or beyond [`MAX_MAGNITUDE`](crate::MAX_MAGNITUDE), and
/// sizes below zero. Sizes of zero are fine.
#[derive(Clone, Debug)]
pub struct Shape<V: Vector>(pub(crate) Arc<Geometry<V>>);

#[derive(Debug)]
pub(crate) struct Geometry<V: Vector> {
    kind: Kind<V>,
    pub fast_path: FastPathData,
    /// Worked out on first use, since most shapes never become bodies.
    mass: OnceLock<MassProperties<V>>,
    /// Made on first use, as the mass is.
    shrunk: OnceLock<Option<Shape<V>>>,
}

#[derive(Debug)]
enum Kind<V: Vector> {
    Convex(Convex<V>),
    Composite(Box<Composite<V>>),
}

impl<V: Vector> Shape<V> {
    fn of(kind: Kind<V>) -> Self {
        Self(Arc::new(Geometry::new(kind)))
    }

    #[inline(never)]
    fn of_core(core: Core<V>, radius: f64) -> Result<Self, Error> {
        Ok(Self::of(Kind::Convex(Convex::new(core, check_size("radius", radius)?))))
    }

    /// The same core widened by a ball of this radius, in place of the radius it had.
    #[inline(never)]
    pub fn rounded(&self, radius: f64) -> Result<Self, Error> {
        let core = self.0.as_convex().filter(|convex| convex.is_polytope()).map(|convex| convex.core.clone());
        let refusal =
            Error::OutOfRange { what: "a shape with a radius", allowed: "a ball, capsule, box or convex hull" };
        Self::of_core(core.ok_or(refusal)?, radius)
    }

    /// The shape standing at a pose, ready for queries.
    #[inline]
    pub fn at(&self, pose: Pose<V>) -> Placed<'_, V> {
        Placed { geometry: &self.0, pose }
    }

    /// How far the shape reaches from its own origin, rounded up.
    #[doc(alias = "bounding_radius")]
    pub fn reach(&self) -> f64 {
        self.0.reach()
    }

    /// Volume, centre of mass and inertia, at uniform density.
    #[inline(never)]
    pub fn mass_properties(&self) -> MassProperties<V> {
        *self.0.mass.get_or_init(|| match &self.0.kind {
            Kind::Convex(convex) => convex.mass_properties(),
            Kind::Composite(composite) => composite.mass_properties(),
        })
    }

    /// Outlines or triangles to draw the shape with. Curves are approximated.
    #[inline(never)]
    pub fn drawing(&self) -> Drawing<V> {
        match &self.0.kind {
            Kind::Convex(convex) => Drawing::of(convex),
            Kind::Composite(composite) => composite.drawing(),
        }
    }
}

impl<V: Vector> Geometry<V> {
    /// The origin alone, so that a point can be asked about as a shape.
    pub fn origin() -> Self {
        Self::new(Kind::Convex(Convex::ORIGIN))
    }

    #[inline(always)]
    pub fn as_convex(&self) -> Option<&Convex<V>> {
        match &self.kind {
            Kind::Convex(convex) => Some(convex),
            Kind::Composite(_) => None,
        }
    }

    #[inline]
    pub fn as_composite(&self) -> Option<&Composite<V>> {
        match &self.kind {
            Kind::Convex(_) => None,
            Kind::Composite(composite) => Some(composite),
        }
    }

    /// The shape itself or, as the error, the compound that it is.
    #[inline]
    pub fn as_part(&self) -> Result<PartShape<'_, V>, &Compound<V>> {
        match &self.kind {
            Kind::Convex(convex) => Ok(PartShape::Convex(convex)),
            Kind::Composite(composite) => composite.as_part(),
        }
    }

    /// The numbers of the parts that are half-spaces. A shape that is no compound is its own part 0.
    #[inline]
    pub fn half_spaces(&self) -> &[usize] {
        match self.as_part() {
            Ok(part) => {
                if part.is_unbounded() {
                    &[0]
                } else {
                    &[]
                }
            }
            Err(compound) => &compound.half_spaces,
        }
    }

    /// A shape that is no compound is its own only part.
    #[inline]
    pub fn part_count(&self) -> usize {
        self.as_part().map_or_else(Compound::member_count, |_| 1)
    }

    /// No fewer than it has convex pieces.
    pub fn piece_count(&self) -> usize {
        let in_compound = |compound: &Compound<V>| {
            let last = compound.last_member();
            last.first_piece as usize + last.as_part().most_pieces()
        };
        self.as_part().map_or_else(in_compound, |part| part.most_pieces())
    }

    /// For a convex solid, the [shrunk](Convex::shrunk) shape that lies in its interior.
    #[inline]
    pub fn shrunk(&self) -> Option<&Shape<V>> {
        let make = || Some(Shape::of(Kind::Convex(self.as_convex()?.shrunk(SHRUNK_BY)?)));
        self.shrunk.get_or_init(make).as_ref()
    }

    /// Whether it is or holds a half-space.
    #[inline]
    pub fn is_unbounded(&self) -> bool {
        self.fast_path.outer_radius == f64::INFINITY
    }

    #[inline(never)]
    fn new(kind: Kind<V>) -> Self {
        let fast_path = match &kind {
            Kind::Convex(convex) => FastPathData::of_convex(convex),
            Kind::Composite(composite) => {
                let is_unbounded = composite.as_part().is_err_and(|compound| !compound.half_spaces.is_empty());
                FastPathData::of_composite(composite.reach(), is_unbounded)
            }
        };
        Self { fast_path, kind, mass: OnceLock::new(), shrunk: OnceLock::new() }
    }

    #[inline]
    pub fn reach(&self) -> f64 {
        match &self.kind {
            Kind::Convex(convex) => convex.reach,
            Kind::Composite(composite) => composite.reach(),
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

    #[inline(always)]
    pub(crate) fn is_convex(&self) -> bool {
        self.geometry.as_convex().is_some()
    }

    /// The shape as one piece, if it is convex.
    #[inline(always)]
    pub(crate) fn as_piece(&self) -> Option<Piece<'_, V>> {
        Some(Piece::whole(self.geometry.as_convex()?, &self.pose))
    }

    /// Where the shape stands.
    pub fn pose(&self) -> Pose<V> {
        self.pose
    }
}
