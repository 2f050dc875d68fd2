//! Unions of shapes, each at its own pose.

use super::point_cloud::PointCloud;
use super::{Composite, PartShape};
use crate::bvh::StaticTree;
use crate::error::{Error, check_range};
use crate::exact::{PAIR_ERROR, SUBNORMAL_ERROR};
use crate::math::{Aabb, Frame, Matrix, Pose, Vector, VectorExt};
use crate::shape::Shape;

const MAX_NESTING: usize = 32;
/// Parts are counted through all levels, since a few levels that share their shapes could stand for billions.
const MAX_PARTS: usize = 1_000_000;

/// One of a compound's shapes, however deeply it was nested.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CompoundMember<'a, V: Vector> {
    pub shape: &'a Shape<V>,
    /// The poses from the compound's frame to the shape's, outermost first. Exact arithmetic multiplies them anew.
    pub poses: &'a [Pose<V>],
    /// The number that its first convex piece has in the compound.
    pub first_piece: u32,
    /// Its place, or that of the compound that it came in, among the parts that were given.
    pub part: u32,
}

/// What a [`CompoundMember`] borrows.
#[derive(Debug)]
pub(super) struct StoredMember<V: Vector> {
    shape: Shape<V>,
    poses: Box<[Pose<V>]>,
    first_piece: u32,
    part: u32,
}

#[derive(Debug)]
pub(super) enum Members<V: Vector> {
    Listed(Vec<StoredMember<V>>),
    Cloud(PointCloud<V>),
}

impl<V: Vector> StoredMember<V> {
    #[inline(always)]
    fn borrowed(&self) -> CompoundMember<'_, V> {
        CompoundMember { shape: &self.shape, poses: &self.poses, first_piece: self.first_piece, part: self.part }
    }
}

impl<'a, V: Vector> CompoundMember<'a, V> {
    #[inline]
    pub fn as_part(&self) -> PartShape<'a, V> {
        self.shape.0.as_part().unwrap_or_else(|_| unreachable!("compounds are flattened when they are built"))
    }

    /// The shape's frame in the compound's, rounded.
    pub fn frame(&self) -> Frame<V> {
        self.poses[1..].iter().fold(Frame::of(&self.poses[0]), |frame, pose| frame.times(&Frame::of(pose)))
    }

    /// No point of the shape that floats place in the compound's frame is wrong by more.
    fn error(&self) -> f64 {
        let span = self.poses.iter().fold(self.as_part().reach(), |span, pose| span + pose.position.norm_l1());
        (span * PAIR_ERROR + SUBNORMAL_ERROR) * self.poses.len() as f64
    }

    /// A box in the compound's frame that holds the shape for certain, and a bound on its reach from that origin.
    fn extent(&self) -> (Aabb<V>, f64) {
        let (frame, part, error) = (self.frame(), self.as_part(), self.error());
        let local = part.core_bounds();
        let center = frame.apply(local.center());
        let half = frame.rotation.abs().apply((local.max - local.min) * 0.5);
        let reach =
            f64::min(frame.origin.safe_length() + part.reach(), (center.abs() + half).safe_length() + part.radius());
        (Aabb { min: center - half, max: center + half }.widened(part.radius() + error), reach + error)
    }
}

#[derive(Debug)]
pub(crate) struct Compound<V: Vector> {
    pub(super) members: Members<V>,
    /// The members that are half-spaces. The tree and the bounds hold only their origins.
    pub half_spaces: Vec<usize>,
    pub tree: StaticTree,
    pub bounds: Aabb<V>,
    pub reach: f64,
    /// No point that floats place in the compound's frame is wrong by more.
    pub error: f64,
    pub nesting: usize,
}

impl<V: Vector> Compound<V> {
    #[inline]
    pub fn member_count(&self) -> usize {
        match &self.members {
            Members::Listed(members) => members.len(),
            Members::Cloud(cloud) => cloud.points.len(),
        }
    }

    #[inline(always)]
    pub fn member(&self, index: usize) -> CompoundMember<'_, V> {
        match &self.members {
            Members::Listed(members) => members[index].borrowed(),
            Members::Cloud(cloud) => cloud.member(index),
        }
    }

    pub fn last_member(&self) -> CompoundMember<'_, V> {
        self.member(self.member_count() - 1)
    }

    /// Each member's shape, and its frame in the compound's. This makes no poses for a cloud.
    pub(super) fn framed_shapes(&self) -> impl Iterator<Item = (&Shape<V>, Frame<V>)> {
        (0..self.member_count()).map(|index| match &self.members {
            Members::Listed(members) => (&members[index].shape, members[index].borrowed().frame()),
            Members::Cloud(cloud) => (&cloud.ball, Frame { rotation: Matrix::identity(), origin: cloud.points[index] }),
        })
    }

    pub fn members(&self) -> impl Iterator<Item = CompoundMember<'_, V>> {
        (0..self.member_count()).map(|index| self.member(index))
    }

    pub fn as_cloud(&self) -> Option<&PointCloud<V>> {
        match &self.members {
            Members::Listed(_) => None,
            Members::Cloud(cloud) => Some(cloud),
        }
    }
}

impl<V: Vector> Shape<V> {
    /// The union of shapes of any kind, compounds too, each at a pose in the new shape's frame.
    ///
    /// Parts may overlap. Their poses compose with the compound's without rounding, so verdicts stay exact.
    ///
    /// # Errors
    /// If there is no part. Also beyond 32 levels of nesting, or a million parts or 4 billion triangles in all.
    #[inline(never)]
    pub fn compound(parts: &[(Self, Pose<V>)]) -> Result<Self, Error> {
        Self::numbered_compound(parts, &|index| index as u32)
    }

    pub(crate) fn numbered_compound(parts: &[(Self, Pose<V>)], number: &dyn Fn(usize) -> u32) -> Result<Self, Error> {
        let inner = || parts.iter().map(|(shape, _)| shape.0.as_part().err());
        let nesting = 1 + inner().flatten().map(|inner| inner.nesting).max().unwrap_or(0);
        check_range(nesting <= MAX_NESTING, "the nesting of compounds", "at most 32 deep")?;
        let count = inner().map(|inner| inner.map_or(1, Compound::member_count)).fold(0, usize::saturating_add);
        check_range((1..=MAX_PARTS).contains(&count), "the number of a compound's parts", "from 1 to a million")?;

        let mut members = Vec::with_capacity(count);
        for ((shape, pose), part) in parts.iter().zip((0..parts.len()).map(number)) {
            let mut add = |shape: &Self, inner: &[Pose<V>]| {
                members.push(StoredMember {
                    shape: shape.clone(),
                    poses: [&[*pose], inner].concat().into(),
                    first_piece: 0,
                    part,
                });
            };
            match shape.0.as_part() {
                Ok(_) => add(shape, &[]),
                Err(inner) => inner.members().for_each(|member| add(member.shape, member.poses)),
            }
        }
        let mut pieces = 0_u64;
        for member in &mut members {
            member.first_piece = pieces as u32;
            pieces += member.borrowed().as_part().most_pieces() as u64;
        }
        check_range(pieces <= u32::MAX.into(), "the number of a compound's triangles", "at most 4 billion")?;

        let extents: Vec<_> = members.iter().map(|member| member.borrowed().extent()).collect();
        let bounds = Aabb::around(extents.iter().flat_map(|(bounds, _)| [bounds.min, bounds.max]));
        let reach = extents.iter().map(|&(_, reach)| reach).fold(0.0, f64::max);
        let error = members.iter().map(|member| member.borrowed().error()).fold(0.0, f64::max);
        let half_spaces = (0..count).filter(|&index| members[index].shape.0.is_unbounded()).collect();
        let tree = StaticTree::new(&bounds, count, |index| extents[index].0);
        let members = Members::Listed(members);
        Ok(Composite::Compound(Compound { members, half_spaces, tree, bounds, reach, error, nesting }).into_shape())
    }
}
