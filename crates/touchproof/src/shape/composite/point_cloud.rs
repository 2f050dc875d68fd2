//! Point clouds: compounds of equal balls, which are stored as bare centres.

use std::sync::{Arc, OnceLock};

use super::compound::{Compound, CompoundMember, Members};
use super::{Composite, MAX_ELEMENTS};
use crate::bvh::StaticTree;
use crate::error::{Error, MAX_MAGNITUDE, check_count};
use crate::exact::{PAIR_ERROR, SUBNORMAL_ERROR, UNDERFLOW};
use crate::math::{Aabb, Pose, Vector, VectorExt, larger};
use crate::shape::{Drawing, Shape};

/// Poses are made for this many points at a time.
const BLOCK: usize = 16;

#[derive(Debug)]
pub(crate) struct PointCloud<V: Vector> {
    pub ball: Shape<V>,
    pub radius: f64,
    pub points: Arc<Vec<V>>,
    /// Each point's index in the list that was given. Missing readings leave gaps. Without any, it is empty.
    pub numbers: Vec<u32>,
    /// Made on first use. Queries reach few points, and writing every pose would take as long as building the tree.
    poses: Vec<OnceLock<Box<[Pose<V>]>>>,
}

impl<V: Vector> Shape<V> {
    /// The union of a ball of this radius about each point. It answers as a [compound](Self::compound) of those balls
    /// does, but is built in a small part of the time and memory.
    ///
    /// A point with a coordinate that is NaN or infinite is a missing reading, and is left out. An answer's
    /// [`part`](crate::SubShape::part) is the index of a point in the list as it was given.
    ///
    /// ```
    /// use touchproof::d3::{Pose, Shape};
    ///
    /// let cloud = Shape::point_cloud(&[[0.0, 0.0, 3.0], [f64::NAN; 3], [0.0, 0.0, 2.0]], 0.25)?;
    /// let nearest = cloud.at(Pose::IDENTITY).nearest_point([0.0; 3])?;
    /// assert_eq!((nearest.distance, nearest.sub_shape.part()), (1.75, Some(2)));
    /// # Ok::<(), touchproof::Error>(())
    /// ```
    ///
    /// # Errors
    /// If no point is left, or there are over 10 million.
    #[doc(alias("pointcloud", "lidar", "depth_image"))]
    pub fn point_cloud<P: Into<V> + Copy>(points: &[P], radius: f64) -> Result<Self, Error> {
        check_count("points", points.len(), MAX_ELEMENTS)?;
        let is_reading = |point: &V| (0..V::DIM).fold(true, |all, axis| all & point[axis].is_finite());
        let (mut kept, mut numbers) = (Vec::<V>::from_iter(points.iter().map(|&point| point.into())), Vec::new());
        if !kept.iter().all(is_reading) {
            let mut number = 0;
            numbers.reserve_exact(kept.len());
            kept.retain(|point| {
                let is_kept = is_reading(point);
                numbers.extend(is_kept.then_some(number));
                number += 1;
                is_kept
            });
        }
        Self::numbered_cloud(kept, numbers, radius)
    }

    #[inline(never)]
    pub(crate) fn numbered_cloud(points: Vec<V>, numbers: Vec<u32>, radius: f64) -> Result<Self, Error> {
        check_count("points", points.len(), MAX_ELEMENTS)?;
        let (ball, radius) = (Self::ball(radius)?, radius.abs());
        let first = *points.first().ok_or(Error::Empty("a point cloud"))?;
        let (mut centers, mut furthest) = (Aabb { min: first, max: first }, 0.0);
        for &point in &points {
            if !(..=MAX_MAGNITUDE).contains(&point.norm_l1()) {
                point.checked("a point")?;
            }
            centers = centers.union(&Aabb { min: point, max: point });
            furthest = larger(furthest, point.length_squared());
        }
        let corner = centers.max.upper(-centers.min);
        let furthest = if furthest > UNDERFLOW { furthest.sqrt() } else { corner.safe_length() };
        // As for the members of any compound.
        let error = (radius + corner.norm_l1()) * PAIR_ERROR + SUBNORMAL_ERROR;
        let (bounds, reach) = (centers.widened(radius + error), furthest + radius + error);
        let points = Arc::new(points);
        let tree = StaticTree::of_balls(&bounds, &points, radius + error);
        let poses = std::iter::repeat_with(OnceLock::new).take(points.len().div_ceil(BLOCK)).collect();
        let members = Members::Cloud(PointCloud { ball, radius, points, numbers, poses });
        let compound = Compound { members, half_spaces: Vec::new(), tree, bounds, reach, error, nesting: 1 };
        Ok(Composite::Compound(compound).into_shape())
    }
}

impl<V: Vector> PointCloud<V> {
    #[inline(never)]
    pub(super) fn member(&self, index: usize) -> CompoundMember<'_, V> {
        let block = self.poses[index / BLOCK].get_or_init(|| {
            let points = self.points[index - index % BLOCK..].iter().take(BLOCK);
            points.map(|&position| Pose { position, ..Pose::IDENTITY }).collect()
        });
        let poses = std::slice::from_ref(&block[index % BLOCK]);
        let part = self.numbers.get(index).copied().unwrap_or(index as u32);
        CompoundMember { shape: &self.ball, poses, first_piece: index as u32, part }
    }

    /// What stands for each point in a picture, and the points that are shown.
    pub(super) fn markers(&self, bounds: &Aabb<V>) -> (Drawing<V>, impl Iterator<Item = V>) {
        /// Past this many points, an octahedron or a square stands for each ball.
        const MOST_ROUND: usize = 50;
        const MOST_SHOWN: usize = 5000;
        /// As a share of the cloud's longest side, so that bare points can be seen.
        const LEAST_RADIUS: f64 = 0.003;
        let count = self.points.len();
        let radius = larger(self.radius, LEAST_RADIUS * (bounds.max - bounds.min).norm_max());
        let tips: Vec<V> = (0..V::DIM).flat_map(|axis| [V::axis(axis) * radius, V::axis(axis) * -radius]).collect();
        let marker = if count > MOST_ROUND || radius > self.radius { Shape::convex(&tips).ok() } else { None };
        // Steps of the golden ratio never fall in with an image's rows, as a fixed stride would.
        let share = MOST_SHOWN as f64 / count as f64;
        let is_shown = move |index: &usize| (*index as f64 * std::f64::consts::GOLDEN_RATIO).fract() < share;
        (marker.as_ref().unwrap_or(&self.ball).drawing(), (0..count).filter(is_shown).map(|index| self.points[index]))
    }
}
