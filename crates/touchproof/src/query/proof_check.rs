//! Checks a proof against two placed shapes.

use crate::error::Error;
use crate::exact::{IntVec, lowest_bit_of};
use crate::math::{Pose, Vector};
use crate::mid_phase;
use crate::narrow_phase::{Extent, Proof, check_simplex, proof_point};
use crate::shape::{Convex, Core, PartShape, Piece, Placed, Point, PoseChain};

impl Proof {
    /// The verdict that the proof argues for.
    pub fn claims_touching(&self) -> bool {
        match self {
            Self::Axis(_) | Self::Tree(_) => false,
            Self::Simplex(_) | Self::Point(_) => true,
        }
    }

    /// Accepts the proof only if it establishes its verdict for these two shapes, in this order.
    ///
    /// The check is exact. It repeats no search, but it does share this library's shapes and integer arithmetic.
    /// The crate `touchproof-witness` accepts the same proofs with code of its own. An axis takes time in proportion to
    /// the vertices of the polygons and meshes that reach furthest along it.
    ///
    /// ```
    /// use touchproof::d2::{Error, Pose, Shape};
    ///
    /// let (square, disc) = (Shape::cuboid([1.0, 1.0])?, Shape::ball(0.5)?);
    /// let (a, b) = (square.at(Pose::IDENTITY), disc.at(Pose::from_position([2.0, 0.0])?));
    /// let proof = a.proof(&b).unwrap();
    /// assert!(proof.check(&a, &b).is_ok() && !proof.claims_touching());
    ///
    /// let nearer = disc.at(Pose::from_position([1.5, 0.0])?);
    /// assert_eq!(proof.check(&a, &nearer), Err(Error::AxisDoesNotSeparate));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// With the first flaw that is found. A proof that fails says nothing about the shapes.
    #[doc(alias = "verify")]
    #[inline(never)]
    pub fn check<V: Vector>(&self, a: &Placed<'_, V>, b: &Placed<'_, V>) -> Result<(), Error> {
        match self {
            Self::Axis(axis) => {
                let axis = proof_point::<V>(axis)?.scaled;
                let is_gap = extent(a, &axis).zip(extent(b, &-&axis)).is_some_and(|(near, far)| near.is_clear_of(&far));
                if is_gap { Ok(()) } else { Err(Error::AxisDoesNotSeparate) }
            }
            Self::Simplex(pairs) => {
                let pieces = a.as_piece().zip(b.as_piece()).ok_or(Error::SimplexNeedsConvexShapes)?;
                check_simplex(pieces.into(), pairs)
            }
            Self::Point(point) => {
                let point = proof_point::<V>(point)?;
                let outside = [a, b].iter().position(|shape| !mid_phase::holds_exactly(shape, &point));
                outside.map_or(Ok(()), |shape| Err(Error::PointOutsideShape { shape }))
            }
            Self::Tree(steps) => mid_phase::check_tree(steps, a, b),
        }
    }
}

/// `None` where the shape has no bound along the axis.
fn extent<V: Vector>(placed: &Placed<'_, V>, axis: &IntVec) -> Option<Extent> {
    match placed.geometry.as_part() {
        Ok(part) => part_extent(part, &placed.pose, &[], axis),
        Err(compound) => {
            let members =
                mid_phase::foremost_parts(placed, axis.unit()?).into_iter().map(|index| compound.member(index));
            let extents = members.map(|each| part_extent(each.as_part(), &placed.pose, each.poses, axis));
            extents.reduce(|most, next| Some(most?.max(next?)))?
        }
    }
}

fn part_extent<V: Vector>(part: PartShape<'_, V>, pose: &Pose<V>, inner: &[Pose<V>], axis: &IntVec) -> Option<Extent> {
    let Some(surface) = part.as_surface() else {
        return Extent::of(&Piece { inner, ..Piece::whole(part.as_convex()?, pose) }, axis);
    };
    let poses = PoseChain { outer: pose, inner };
    let (local, unit) = (poses.exact_frame(poses.lowest_bit()).unturn(axis), lowest_bit_of(&surface.vertices));
    let furthest = *surface.vertices.iter().max_by_key(|&&vertex| IntVec::of(vertex, unit).dot(&local))?;
    Extent::of(&Piece { inner, ..Piece::whole(&Convex::new(Core::Point(Point(furthest)), 0.0), pose) }, axis)
}
