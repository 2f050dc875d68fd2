//! The terms and the answers that queries share.

use touchproof_dynamic::{
    sub_shape_indices, Bounds, Cast, Groups, Hit, Id, Motion, NearestPoint, Ray, Result, Separation, SharedRegion,
    SubShape,
};

use crate::edge::{spin_field, unused, vector_field};

/// Names a shape of a scene, or a body or a joint of a world. Once that is removed, it is refused. Zero is no id.
pub type tp_id = u64;

/// Two shapes of a scene, the one with the lower 32 bits of id first.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct tp_id_pair {
    pub a: tp_id,
    pub b: tp_id,
}

impl From<[Id; 2]> for tp_id_pair {
    fn from([a, b]: [Id; 2]) -> Self {
        Self { a: a.to_bits(), b: b.to_bits() }
    }
}

/// Two things meet when each is a member of a group that the other meets. The default has every bit of both.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tp_groups {
    pub member_of: u32,
    pub meets: u32,
}

impl From<tp_groups> for Groups {
    fn from(groups: tp_groups) -> Self {
        Self { member_of: groups.member_of, meets: groups.meets }
    }
}

pub(crate) unsafe fn optional_groups(groups: *const tp_groups) -> Groups {
    groups.as_ref().map_or(Groups::ALL, |&groups| groups.into())
}

/// Where on a shape an answer lies. Each is -1 where the shape has none.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tp_sub_shape {
    /// The part of a compound, or the point of a cloud.
    pub part: i32,
    pub triangle: i32,
}

impl From<SubShape> for tp_sub_shape {
    #[inline]
    fn from(sub_shape: SubShape) -> Self {
        let [part, triangle] = sub_shape_indices(sub_shape);
        Self { part: part as i32, triangle: triangle as i32 }
    }
}

/// How two shapes stand to each other.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tp_separation {
    /// The gap, or minus the depth. It is above zero exactly when they do not touch. The depth of concave shapes is a
    /// lower bound. Where a query has no pair to measure, it is infinite.
    pub distance: f64,
    /// The unit direction from the first shape towards the second.
    pub normal: [f64; 3],
    /// A world point of each: point_b = point_a + distance * normal.
    pub point_a: [f64; 3],
    pub point_b: [f64; 3],
    pub sub_shapes: [tp_sub_shape; 2],
    pub reserved: [u64; 2],
}

impl From<Separation> for tp_separation {
    #[inline]
    fn from(found: Separation) -> Self {
        let Separation { distance, normal, point_a, point_b, sub_shapes: [a, b] } = found;
        Self { distance, normal, point_a, point_b, sub_shapes: [a.into(), b.into()], reserved: [0; 2] }
    }
}

impl From<Option<Separation>> for tp_separation {
    fn from(found: Option<Separation>) -> Self {
        found.unwrap_or(Separation { distance: f64::INFINITY, ..Separation::default() }).into()
    }
}

/// A box along the world's axes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tp_bounds {
    pub min: [f64; 3],
    pub max: [f64; 3],
}

impl From<Bounds> for tp_bounds {
    fn from(bounds: Bounds) -> Self {
        Self { min: bounds.min, max: bounds.max }
    }
}

/// What two shapes share.
#[repr(C)]
pub struct tp_shared_region {
    /// In 2D, the area. It is zero where they do not overlap.
    pub volume: f64,
    pub bounds: tp_bounds,
    pub reserved: [u64; 4],
}

impl From<Option<SharedRegion>> for tp_shared_region {
    fn from(found: Option<SharedRegion>) -> Self {
        let found = found.unwrap_or_default();
        Self { volume: found.volume, bounds: found.bounds.into(), reserved: [0; 4] }
    }
}

/// The point of a surface that is nearest to a given one.
#[repr(C)]
pub struct tp_nearest_point {
    /// How far outside the given point is, or minus how far inside.
    pub distance: f64,
    pub point: [f64; 3],
    /// The unit direction out of the shape.
    pub normal: [f64; 3],
    pub sub_shape: tp_sub_shape,
    pub reserved: [u64; 2],
}

impl From<NearestPoint> for tp_nearest_point {
    fn from(found: NearestPoint) -> Self {
        let NearestPoint { distance, point, normal, sub_shape } = found;
        Self { distance, point, normal, sub_shape: sub_shape.into(), reserved: [0; 2] }
    }
}

/// The points origin + time * direction, for times from 0 to max_time, which may be INFINITY.
#[repr(C)]
pub struct tp_ray {
    pub origin: [f64; 3],
    pub direction: [f64; 3],
    pub max_time: f64,
}

impl tp_ray {
    /// In 2D, a z that is not zero stays in its slice, and is refused as a third number.
    #[inline]
    pub(crate) fn of_dimension(&self, dimension: usize) -> Ray<'_> {
        let [origin, direction] =
            [&self.origin, &self.direction].map(|v| if v[2] == 0.0 { &v[..dimension] } else { v });
        Ray { origin, direction, max_time: self.max_time }
    }
}

/// A steady motion of a shape's origin, and a spin about it.
#[repr(C)]
pub struct tp_motion {
    pub velocity: [f64; 3],
    pub spin: [f64; 3],
}

/// The terms of a cast. Start from zeros.
#[repr(C)]
pub struct tp_cast {
    /// That of the first shape, or of the probe.
    pub motion: tp_motion,
    /// That of the second shape. A cast into a scene or a world needs zeros here.
    pub other_motion: tp_motion,
    /// The latest time of a hit.
    pub duration: f64,
    /// The gap at which it stops.
    pub margin: f64,
    /// Whether a shape that starts in contact may slide or leave.
    pub sliding: bool,
    pub reserved: [u64; 2],
}

impl tp_cast {
    pub(crate) fn of_pair(&self, dimension: usize) -> Result<([Motion<'_>; 2], Cast)> {
        fn motion(given: &tp_motion, dimension: usize) -> Result<Motion<'_>> {
            let velocity = vector_field("a velocity", &given.velocity, dimension)?;
            Ok(Motion { velocity, spin: spin_field("a spin", &given.spin, dimension)? })
        }
        unused("cast.reserved", &self.reserved)?;
        let cast = Cast { duration: self.duration, margin: self.margin, sliding: self.sliding };
        Ok(([motion(&self.motion, dimension)?, motion(&self.other_motion, dimension)?], cast))
    }

    pub(crate) fn of_probe(&self, dimension: usize) -> Result<(Motion<'_>, Cast)> {
        if [self.other_motion.velocity, self.other_motion.spin] != [[0.0; 3]; 2] {
            return Err(touchproof_dynamic::Error::argument("cast.other_motion applies only to a pair"));
        }
        self.of_pair(dimension).map(|([motion, _], cast)| (motion, cast))
    }
}

/// Where a ray or a cast first meets something.
#[repr(C)]
pub struct tp_hit {
    pub found: bool,
    /// No later than the true time. It is zero for a start in contact, and infinite for a miss.
    pub time: f64,
    pub point: [f64; 3],
    /// For a ray, out of the shape. For a cast, from the first shape towards the second.
    pub normal: [f64; 3],
    /// What was hit, in a scene or a world.
    pub id: tp_id,
    /// The second is that of what was hit.
    pub sub_shapes: [tp_sub_shape; 2],
    pub reserved: [u64; 2],
}

impl From<Option<Hit>> for tp_hit {
    #[inline]
    fn from(hit: Option<Hit>) -> Self {
        let Hit { time, point, normal, sub_shapes } = hit.unwrap_or(Hit { time: f64::INFINITY, ..Hit::default() });
        let sub_shapes = sub_shapes.map(Into::into);
        Self { found: hit.is_some(), time, point, normal, id: 0, sub_shapes, reserved: [0; 2] }
    }
}

impl From<Option<(Id, Hit)>> for tp_hit {
    #[inline]
    fn from(found: Option<(Id, Hit)>) -> Self {
        let (id, hit) = found.unzip();
        Self { id: id.map_or(0, Id::to_bits), ..hit.into() }
    }
}
