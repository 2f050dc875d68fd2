//! Verdicts in a fixed number of steps, for the common kinds of pair. Each says nothing where floats could be wrong.
//!
//! The filters for space are written over [`Lanes`], and serve one pair in `f64` and eight in `f32`.

mod balls;
mod boxes;
mod ovals;
mod polygons;
mod relative;
mod segments;

pub(crate) use balls::{ball_separation, balls_within};
pub(super) use boxes::BoxGaps;
pub(crate) use boxes::{boxes, point_and_box, rectangles};
pub(crate) use ovals::ovals;
pub(crate) use polygons::widest_gap;
pub(super) use polygons::{edge_gaps, with_outlines};
pub(crate) use relative::{Relative, SINGLE_ERROR, in_single_range};
pub(super) use segments::nearest_shares;
pub(crate) use segments::segments;

use super::Pair;
use crate::math::{Lanes, Trio, Vec3, Vector, VectorExt};
use crate::shape::Core;

/// A bit for each lane in which the pair is proved to be apart, or to touch.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Proved {
    pub apart: u32,
    pub touching: u32,
}

impl Proved {
    /// The verdict of a single pair.
    #[inline(always)]
    pub fn verdict(self) -> Option<bool> {
        (self.apart | self.touching != 0).then_some(self.touching != 0)
    }

    /// Keeps what is proved in these lanes.
    #[inline(always)]
    pub fn only(self, lanes: u32) -> Self {
        Self { apart: self.apart & lanes, touching: self.touching & lanes }
    }

    /// Sorts the widest gap on all the axes that could part two cores. Where they are apart it may be short of the
    /// distance.
    #[inline(always)]
    pub fn by_widest_gap<T: Lanes>(gap: T, limit: T, slack: T) -> Self {
        Self { apart: gap.exceeds(limit + slack), touching: (-slack).exceeds(gap) }
    }

    /// Sorts a distance that is right to within `slack`.
    #[inline(always)]
    fn by_distance<T: Lanes>(distance: T, limit: T, slack: T) -> Self {
        Self { apart: distance.exceeds(limit + slack), touching: (limit - slack).exceeds(distance) }
    }
}

/// What a filter proved, and the direction that it would have tried next in the lanes that are `open`.
pub(crate) struct Sifted<T> {
    pub proved: Proved,
    pub open: u32,
    pub direction: Trio<T>,
}

impl<T: Lanes> Sifted<T> {
    /// With no lane open.
    #[inline(always)]
    pub fn closed(proved: Proved, like: T) -> Self {
        Self { proved, open: 0, direction: Trio(like, like, like) }
    }

    /// A unit direction in the first shape's frame, for a search to start from.
    #[inline(always)]
    pub fn start(&self, lane: usize) -> Option<Vec3> {
        let direction = self.direction.lane(lane);
        (self.open >> lane & 1 != 0 && direction.length_squared().is_finite()).then(|| direction.unit())?
    }
}

impl<V: Vector> Pair<'_, V> {
    /// In 2D, the second frame in the first as cosine, sine and origin.
    #[inline(always)]
    fn planar_frame(&self) -> [f64; 4] {
        let (along, origin) = (self.b_in_a.rotation.columns[0], self.b_in_a.origin);
        [along[0], along[1], origin[0], origin[1]]
    }

    /// Whether the pieces are within `distance` of each other; or else maybe a direction in which a search may start.
    #[inline(always)]
    pub fn filtered(&self, distance: f64) -> Result<bool, Option<V>> {
        let (a, b, limit) = (&self.a.convex.core, &self.b.convex.core, self.radii() + distance);
        let proved = match (a, b) {
            (&Core::Cuboid(a), &Core::Cuboid(b)) if V::DIM == 2 => {
                Proved::by_widest_gap(rectangles(self.planar_frame(), [a[0], a[1]], [b[0], b[1]]), limit, self.slack)
            }
            (&Core::Cuboid(a), &Core::Cuboid(b)) => boxes(&Relative::of(self, limit), Trio::of(a), Trio::of(b)),
            (Core::Point(_), Core::Cuboid(_)) | (Core::Cuboid(_), Core::Point(_)) => match self.point_and_box_gap() {
                Some(gap) => Proved::by_distance(gap.distance, limit, self.slack),
                None => Proved::default(),
            },
            (Core::Hull(_) | Core::Cuboid(_), _) if V::DIM == 2 => polygons::polygons(self, limit),
            _ => match (a.ends(), b.ends(), self.a.convex.spatial().zip(self.b.convex.spatial())) {
                (Some([p, q]), Some([r, s]), _) => {
                    segments(&Relative::of(self, limit), [Trio::of(p), Trio::of(q)], [Trio::of(r), Trio::of(s)])
                }
                (.., Some((a, b)))
                    if !matches!((&a.core, &b.core), (Core::Triangle(_), _) | (_, Core::Triangle(_))) =>
                {
                    let sifted = ovals::one_pair(&Relative::of(self, limit), &a.core, &b.core);
                    return sifted.map_err(|start| start.map(V::from_3d));
                }
                _ => Proved::default(),
            },
        };
        proved.verdict().ok_or(None)
    }
}
