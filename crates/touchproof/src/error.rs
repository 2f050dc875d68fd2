//! Why a shape, pose, body, world or proof was refused.

/// The largest magnitude of any number that the library accepts.
pub const MAX_MAGNITUDE: f64 = 1e30;

/// A value that cannot be used. Constructors, changes and checks of proofs fail: a query on valid shapes never does.
///
/// A cause keeps its variant and its message in every later release, so a program may match on either. A new cause gets
/// a new variant.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The named value is NaN or infinite.
    #[error("{0} is not a finite number")]
    NotFinite(&'static str),
    /// The named value is beyond [`MAX_MAGNITUDE`].
    #[error("{0} is larger than the limit of 1e30")]
    TooLarge(&'static str),
    /// The named value is below zero.
    #[error("{0} is negative")]
    Negative(&'static str),
    /// A value lies outside what it may be. It covers the causes of the first release that have no variant of their
    /// own, and takes no new ones.
    #[error("{what} must be {allowed}")]
    OutOfRange {
        /// The value's name.
        what: &'static str,
        /// What it may be.
        allowed: &'static str,
    },
    /// Every component of a rotation is zero.
    #[error("rotation is zero")]
    ZeroRotation,
    /// A hull was asked of no points.
    #[error("a convex shape needs at least one vertex")]
    NoPoints,
    /// A ring of a polygon has fewer than three distinct points.
    #[error("{} needs at least three points", ring_name(*.ring))]
    ShortRing {
        /// 0 for the outline, and from 1 for the holes.
        ring: usize,
    },
    /// A ring of a polygon crosses itself or another.
    #[error("{} at ({:?}, {:?})", crossing_name(*.rings), .at[0], .at[1])]
    RingsCross {
        /// 0 for the outline, and from 1 for the holes.
        rings: [usize; 2],
        /// The place, rounded.
        at: [f64; 2],
    },
    /// A hole of a polygon is not in its material.
    #[error("hole {hole} is outside the outline or within another hole, at ({:?}, {:?})", .at[0], .at[1])]
    StrayHole {
        /// Counted from 1.
        hole: usize,
        /// A vertex of the hole.
        at: [f64; 2],
    },
    /// A triangle of a mesh names a vertex that does not exist.
    #[error("triangle {triangle} names vertex {vertex}, but there are {count}, counted from 0")]
    NoSuchVertex {
        /// The triangle's index.
        triangle: usize,
        /// The index that it gives.
        vertex: u32,
        /// How many vertices there are.
        count: usize,
    },
    /// A free body's shape has no volume to take its mass or inertia from.
    #[error("a free body with no volume needs both mass and inertia")]
    NoVolume,
    /// An id names a shape or body that has been removed.
    #[error("the id names something that has been removed")]
    StaleHandle,
    /// A proof, or a saved shape, is of the other dimension.
    #[error("{what} does not belong in {dimension}D")]
    WrongDimension {
        /// What was given.
        what: &'static str,
        /// The dimension that is needed.
        dimension: usize,
    },
    /// On a proof's axis, the second shape does not lie strictly beyond the first.
    #[error("the axis does not part the shapes")]
    AxisDoesNotSeparate,
    /// A proof's simplex is empty, or has more than dimension + 1 pairs of points.
    #[error("the simplex has {found} pairs of points, not 1 to {most}")]
    SimplexSize {
        /// How many pairs it has.
        found: usize,
        /// How many it may have.
        most: usize,
    },
    /// A point of a proof's simplex is not in the core of its shape.
    #[error("pair {pair} of the simplex has a point outside the core of shape {shape}, both counted from 0")]
    PointOutsideCore {
        /// The pair's index.
        pair: usize,
        /// 0 for the first shape, and 1 for the second.
        shape: usize,
    },
    /// A proof's simplex stays further from the origin than the sum of the widening radii.
    #[error("the simplex stays further from the origin than the sum of the radii")]
    SimplexMisses,
    /// A simplex was offered as a proof about a polygon, mesh or compound.
    #[error("a simplex proves nothing about a polygon, mesh or compound")]
    SimplexNeedsConvexShapes,
    /// A proof's point is not in both shapes.
    #[error("the point is outside shape {shape}, counted from 0")]
    PointOutsideShape {
        /// 0 for the first shape, and 1 for the second.
        shape: usize,
    },
    /// A proof's tree has too few steps or too many, or a split that names no shape or no finite level.
    #[error("the steps do not form a tree")]
    MalformedTree,
    /// The pieces of two shapes are apart, but a shell of one lies inside the other.
    #[error("a shell of one shape lies inside the other")]
    ShellInside,
    /// The named direction has no length.
    #[error("{0} is zero, so it gives no direction")]
    ZeroDirection(&'static str),
    /// No angle, travel or distance lies within a joint's limits.
    #[error("the limits from {lower} to {upper} leave the joint no position")]
    EmptyLimits {
        /// The least that was given.
        lower: f64,
        /// The greatest that was given.
        upper: f64,
    },
    /// A world's accuracy is outside its range.
    #[error("accuracy must be from 1e-10 to 0.1")]
    BadAccuracy,
    /// Both bodies of a joint are the same.
    #[error("a joint cannot join a body to itself")]
    JoinedToItself,
    /// A joint or body was given a property that its kind cannot have.
    #[error("{what} does not apply to {owner}")]
    DoesNotApply {
        /// The property.
        what: &'static str,
        /// The kind of joint or body.
        owner: &'static str,
    },
    /// A character's shape or setting lies outside what it may be.
    #[error("a character's {what} must be {allowed}")]
    CharacterSetting {
        /// The setting's name.
        what: &'static str,
        /// What it may be.
        allowed: &'static str,
    },
    /// The named value is zero, but must be above it.
    #[error("{0} must be above zero")]
    Zero(&'static str),
    /// The named shape has no point or cell, or only missing ones.
    #[error("{0} is empty: it has no readings, or too many are missing")]
    Empty(&'static str),
    /// A point cloud, height field or voxel grid is past a limit of size.
    #[error("there are more {what} than the limit of {most}")]
    TooMany {
        /// What was counted.
        what: &'static str,
        /// The limit.
        most: usize,
    },
    /// The heights of a height field do not fill a grid.
    #[error("{count} heights in rows of {columns} make no grid of at least 2 by 2")]
    NoGrid {
        /// How many heights there are.
        count: usize,
        /// How many should be in a row.
        columns: usize,
    },
    /// A height of a height field is below its base.
    #[error("the height {height} is below the base at {base}")]
    BelowBase {
        /// The lowest height.
        height: f64,
        /// The height of the base.
        base: f64,
    },
}

fn ring_name(ring: usize) -> String {
    if ring == 0 { "the outline".into() } else { format!("hole {ring}") }
}

fn crossing_name([first, second]: [usize; 2]) -> String {
    format!("{} crosses {}", ring_name(second), if first == second { "itself".into() } else { ring_name(first) })
}

#[inline]
pub(crate) fn check_number(what: &'static str, value: f64) -> Result<f64, Error> {
    if value.abs() <= MAX_MAGNITUDE {
        Ok(value)
    } else if value.is_finite() {
        Err(Error::TooLarge(what))
    } else {
        Err(Error::NotFinite(what))
    }
}

pub(crate) fn check_size(what: &'static str, value: f64) -> Result<f64, Error> {
    if check_number(what, value)? < 0.0 { Err(Error::Negative(what)) } else { Ok(value.abs()) }
}

pub(crate) fn check_positive(what: &'static str, value: f64) -> Result<f64, Error> {
    if check_size(what, value)? > 0.0 { Ok(value) } else { Err(Error::Zero(what)) }
}

pub(crate) fn check_count(what: &'static str, count: usize, most: usize) -> Result<usize, Error> {
    if count <= most { Ok(count) } else { Err(Error::TooMany { what, most }) }
}

/// For the causes that [`Error::OutOfRange`] already covers. Give a new cause a variant of its own.
pub(crate) fn check_range(holds: bool, what: &'static str, allowed: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::OutOfRange { what, allowed }) }
}
