//! Unions of shapes, each at its own pose.

use super::{Concave, Surface};
use crate::bvh::RigidTree;
use crate::error::{Error, check_range};
use crate::exact::{PAIR_ERROR, SUBNORMAL_ERROR};
use crate::math::{Aabb, Frame, Pose, Vector, VectorExt};
use crate::shape::{Convex, Geometry, Kind, Shape};

const MAX_NESTING: usize = 32;
/// Parts are counted through all levels, since a few levels that share their shapes could stand for billions.
const MAX_PARTS: usize = 1_000_000;

/// A shape that is no compound.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Form<'a, V: Vector> {
    Convex(&'a Convex<V>),
    Surface(&'a Surface<V>),
}

impl<V: Vector> Form<'_, V> {
    #[inline]
    pub fn reach(&self) -> f64 {
        match self {
            Self::Convex(convex) => convex.reach,
            Self::Surface(surface) => surface.reach,
        }
    }

    /// The widening, which is around the core and not in its bounds.
    #[inline]
    pub fn radius(&self) -> f64 {
        if let Self::Convex(convex) = self { convex.radius } else { 0.0 }
    }

    /// A box that holds the core, to within 8u of its reach.
    #[inline]
    pub fn core_bounds(&self) -> Aabb<V> {
        match self {
            Self::Convex(convex) => {
                let side = |sense: f64| V::from_fn(|i| convex.core.support(V::axis(i) * sense)[i]);
                Aabb { min: side(-1.0), max: side(1.0) }
            }
            Self::Surface(surface) => surface.bounds,
        }
    }

    /// A point that is furthest along a unit direction, to round-off.
    pub fn support(&self, direction: V) -> V {
        match self {
            Self::Convex(convex) => convex.core.support(direction) + direction * convex.radius,
            Self::Surface(surface) => surface.support(direction),
        }
    }

    fn most_pieces(&self) -> usize {
        match self {
            Self::Convex(_) => 1,
            Self::Surface(surface) => {
                surface.region.as_ref().map_or(surface.facets.len(), |region| region.most_pieces())
            }
        }
    }
}

impl<V: Vector> Geometry<V> {
    #[inline]
    pub fn concave(&self) -> Option<&Concave<V>> {
        if let Kind::Concave(concave) = &self.kind { Some(concave) } else { None }
    }

    /// The numbers of the parts that are half-spaces. A shape that is no compound is its own part 0.
    #[inline]
    pub fn floors(&self) -> &[usize] {
        match self.form() {
            Ok(Form::Convex(convex)) if convex.is_unbounded() => &[0],
            Ok(_) => &[],
            Err(compound) => &compound.floors,
        }
    }

    /// The shape itself or, as the error, the compound that it is.
    #[inline]
    pub fn form(&self) -> Result<Form<'_, V>, &Compound<V>> {
        match &self.kind {
            Kind::Convex(convex) => Ok(Form::Convex(convex)),
            Kind::Concave(concave) => match &**concave {
                Concave::Surface(surface) => Ok(Form::Surface(surface)),
                Concave::Compound(compound) => Err(compound),
            },
        }
    }
}

/// One of a compound's shapes, however deeply it was nested.
#[derive(Debug)]
pub(crate) struct Member<V: Vector> {
    pub shape: Shape<V>,
    /// The poses from the compound's frame to the shape's, outermost first. Exact arithmetic multiplies them anew.
    pub poses: Box<[Pose<V>]>,
    /// The number that its first convex piece has in the compound.
    pub first_piece: u32,
}

impl<V: Vector> Member<V> {
    #[inline]
    pub fn form(&self) -> Form<'_, V> {
        self.shape.0.form().unwrap_or_else(|_| unreachable!("compounds are flattened when they are built"))
    }

    /// The shape's frame in the compound's, rounded.
    pub fn frame(&self) -> Frame<V> {
        self.poses[1..].iter().fold(Frame::of(&self.poses[0]), |frame, pose| frame.times(&Frame::of(pose)))
    }

    /// No point of the shape that floats place in the compound's frame is wrong by more.
    fn error(&self) -> f64 {
        let span = self.poses.iter().fold(self.form().reach(), |span, pose| span + pose.position.taxicab());
        (span * PAIR_ERROR + SUBNORMAL_ERROR) * self.poses.len() as f64
    }

    /// A box in the compound's frame that holds the shape for certain, and a bound on its reach from that origin.
    fn extent(&self) -> (Aabb<V>, f64) {
        let (frame, form, error) = (self.frame(), self.form(), self.error());
        let local = form.core_bounds();
        let center = frame.apply(local.center());
        let half = frame.rotation.abs().apply((local.max - local.min) * 0.5);
        let reach =
            f64::min(frame.origin.safe_length() + form.reach(), (center.abs() + half).safe_length() + form.radius());
        (Aabb { min: center - half, max: center + half }.widened(form.radius() + error), reach + error)
    }
}

#[derive(Debug)]
pub(crate) struct Compound<V: Vector> {
    pub members: Vec<Member<V>>,
    /// The members that are half-spaces. The tree and the bounds hold only their origins.
    pub floors: Vec<usize>,
    pub tree: RigidTree,
    pub bounds: Aabb<V>,
    pub reach: f64,
    /// No point that floats place in the compound's frame is wrong by more.
    pub error: f64,
    nesting: usize,
}

impl<V: Vector> Shape<V> {
    /// The union of shapes of any kind, compounds too, each at a pose in the new shape's frame.
    ///
    /// Parts may overlap. Their poses compose with the compound's without rounding, so verdicts stay exact.
    ///
    /// # Errors
    /// If there is no part. Also beyond 32 levels of nesting, or a million parts or 4 billion triangles in all.
    pub fn compound(parts: &[(Self, Pose<V>)]) -> Result<Self, Error> {
        let inner = || parts.iter().map(|(shape, _)| shape.0.form().err());
        let nesting = 1 + inner().flatten().map(|inner| inner.nesting).max().unwrap_or(0);
        check_range(nesting <= MAX_NESTING, "the nesting of compounds", "at most 32 deep")?;
        let count = inner().map(|inner| inner.map_or(1, |inner| inner.members.len())).fold(0, usize::saturating_add);
        check_range((1..=MAX_PARTS).contains(&count), "the number of a compound's parts", "from 1 to a million")?;

        let mut members = Vec::with_capacity(count);
        for (shape, pose) in parts {
            let mut add = |shape: &Self, inner: &[Pose<V>]| {
                members.push(Member { shape: shape.clone(), poses: [&[*pose], inner].concat().into(), first_piece: 0 });
            };
            match shape.0.form() {
                Ok(_) => add(shape, &[]),
                Err(inner) => inner.members.iter().for_each(|member| add(&member.shape, &member.poses)),
            }
        }
        let mut pieces = 0_u64;
        for member in &mut members {
            member.first_piece = pieces as u32;
            pieces += member.form().most_pieces() as u64;
        }
        check_range(pieces <= u32::MAX.into(), "the number of a compound's triangles", "at most 4 billion")?;

        let extents: Vec<_> = members.iter().map(Member::extent).collect();
        let bounds = Aabb::around(extents.iter().flat_map(|(bounds, _)| [bounds.min, bounds.max]));
        let reach = extents.iter().map(|&(_, reach)| reach).fold(0.0, f64::max);
        let error = members.iter().map(Member::error).fold(0.0, f64::max);
        let floors = (0..count).filter(|&index| members[index].shape.0.is_unbounded()).collect();
        let tree = RigidTree::new(&bounds, count, |index| extents[index].0);
        Ok(Concave::Compound(Compound { members, floors, tree, bounds, reach, error, nesting }).into_shape())
    }
}
