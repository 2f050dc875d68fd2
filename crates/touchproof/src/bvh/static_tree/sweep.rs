//! Simultaneous descent of two trees of which one moves in a straight line.
//!
//! Boxes are tested by SAT in time: on each axis their projections overlap for an interval, and they can meet only
//! where all the intervals do. The axes are the six face normals, and three that are square to the motion.

use super::lanes::F64x4;
use super::pairs::{BoxPairs, PairScore, View, dot, in_space};
use super::{Cell, SMALLEST_UNIT, StaticNode, StaticTree, Tangent};
use crate::math::{Frame, Matrix, Vec3, Vector, VectorExt, larger, power_of_two};

/// A motion along an axis is taken to be at least this fast, so that its reciprocal is finite.
const SLOWEST: f64 = power_of_two(-400);
/// More than the error of the scalar product of two unit vectors.
const SPEED_ERROR: f64 = power_of_two(-48);

/// The other tree's motion as one tree sees it.
struct SweptView {
    /// The reciprocals of its speed along this tree's axes, and along its own.
    per_speed: [Vec3; 2],
    /// The axes square to the motion, and the magnitudes of their coordinates in the other tree's axes.
    across: [(Vec3, Vec3); 3],
}

/// Scores boxes by the travel after which they first come within the padding.
struct EntryTravel {
    views: [SweptView; 2],
    heading: Vec3,
    padding: f64,
}

impl SweptView {
    fn new(heading: Vec3, other_axes: &Matrix<Vec3>) -> Self {
        let per_speed = [heading, other_axes.unapply(heading)]
            .map(|speeds| speeds.map(|speed| (speed + SLOWEST.copysign(speed)).recip()));
        let across = [0, 1, 2].map(|i| heading.cross(Vec3::axis(i)).unit().unwrap_or(Vec3::ZERO));
        Self { per_speed, across: across.map(|axis| (axis, other_axes.unapply(axis).abs())) }
    }
}

impl PairScore for EntryTravel {
    #[inline(always)]
    fn score(&self, side: usize, view: &View<'_>, node: &StaticNode, other: &Cell) -> F64x4 {
        let (BoxPairs { offset, half, other_half, other_reach }, swept) = (view.boxes(node, other), &self.views[side]);
        let (mut enters, mut leaves) = (F64x4::from_fn(|_| f64::NEG_INFINITY), F64x4::from_fn(|_| f64::INFINITY));
        let mut beside = enters;
        for i in 0..3 {
            let own = (offset[i], half[i] + (other_reach[i] + self.padding));
            let theirs = (
                dot(&offset, view.other_axes.columns[i]),
                dot(&half, view.other_spread.columns[i]) + (other_half[i] + self.padding),
            );
            for ((offset, radius), per_speed) in [(own, swept.per_speed[0][i]), (theirs, swept.per_speed[1][i])] {
                let (middle, span) = (offset * per_speed, radius * per_speed.abs());
                (enters, leaves) = (enters.max(middle - span), leaves.min(middle + span));
            }
            let (axis, in_other) = swept.across[i];
            beside = beside
                .max(dot(&offset, axis).abs() - dot(&half, axis.abs()) - (in_other.dot(other_half) + self.padding));
        }
        let apart = beside.max(enters.positive() - leaves);
        enters.zip(apart, |enters, apart| if apart > 0.0 { f64::INFINITY } else { enters })
    }

    #[inline(always)]
    fn score_of_gaps(&self, gaps: F64x4, normal: Vec3) -> F64x4 {
        let per_speed = larger(self.heading.dot(normal) + SPEED_ERROR, SLOWEST).recip();
        (gaps - self.padding).map(|gap| if gap > 0.0 { gap * per_speed } else { f64::NEG_INFINITY })
    }
}

/// How the second of two trees moves, in the frame of the first.
#[derive(Clone, Copy)]
pub(crate) struct TreeSweep<'t> {
    /// Unit, or zero.
    pub heading: Vec3,
    /// Boxes meet within this distance. It covers the error of the frame, and 100u of the pair's size.
    pub padding: f64,
    /// If the second tree is the single box of a convex shape, that shape's at the start.
    pub tangent: Option<Tangent<'t>>,
}

impl StaticTree {
    /// Visits the pairs of items whose boxes meet within a travel of `limit`, the earlier first. `visit` returns the new
    /// limit, which is finite or [`STOP`](super::STOP).
    #[inline]
    pub fn swept_pairs<V: Vector>(
        &self,
        other: &Self,
        other_frame: &Frame<V>,
        sweep: TreeSweep<'_>,
        limit: f64,
        visit: &mut dyn FnMut(usize, usize) -> f64,
    ) {
        self.swept_pairs_in_space(other, &in_space(other_frame), sweep, limit, visit);
    }

    fn swept_pairs_in_space(
        &self,
        other: &Self,
        other_frame: &Frame<Vec3>,
        TreeSweep { heading, padding, tangent }: TreeSweep<'_>,
        limit: f64,
        visit: &mut dyn FnMut(usize, usize) -> f64,
    ) {
        let mut descent = self.descent(other, other_frame, 0.0, visit);
        let [own, theirs] = [&descent.views[0].other_axes, &descent.views[1].other_axes];
        let views = [SweptView::new(heading, own), SweptView::new(-own.unapply(heading), theirs)];
        let scorer = EntryTravel { views, heading, padding: (padding + SMALLEST_UNIT) * descent.per_size };
        descent.start(&scorer, [self, other], tangent, limit);
    }
}
