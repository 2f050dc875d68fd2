//! Where a shape stands.

use std::ops::Mul;

use super::rotation::{Rot2, Rot3, Rotation};
use super::sealed::Generic;
use super::vector::{Vec2, Vec3, Vector, VectorExt};
use crate::error::{Error, MAX_MAGNITUDE};

/// A position and a rotation. A local point `v` stands at `R v + position`, which verdicts evaluate without rounding.
///
/// `a * b` is [`a.compose(&b)`](Self::compose). Like every way to a pose, it gives a `Result`, since the product may lie
/// beyond [`MAX_MAGNITUDE`](crate::MAX_MAGNITUDE). A chain of products needs only one `?`.
///
/// ```
/// use touchproof::d2::{Pose, Vec2};
///
/// let table = Pose::new([4.0, 0.0], [0.0, 1.0])?; // a quarter turn
/// let tray_on_table = Pose::from_position([1.0, 0.0])?;
/// let cup_on_tray = Pose::from_position([0.0, 0.5])?;
/// let cup = (table * tray_on_table * cup_on_tray)?;
/// assert_eq!(cup.position(), Vec2::new(3.5, 1.0));
/// assert_eq!((table.inverse()? * cup)?.position(), Vec2::new(1.0, 0.5));
/// # Ok::<(), touchproof::Error>(())
/// ```
#[doc(alias("isometry", "transform"))]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose<V: Vector> {
    pub(crate) position: V,
    pub(crate) rotation: V::Rotation,
}

/// A sum of squares below this has no term that is NaN, or beyond the limit of magnitude.
const ORDINARY_SQUARES: f64 = MAX_MAGNITUDE * MAX_MAGNITUDE / 2.0;

impl Pose<Vec2> {
    /// What [`new`](Self::new) gives, if two comparisons show that it keeps the numbers as they are. A binding takes a
    /// pose with every call, and the full check would cost it more than many a query.
    #[doc(hidden)]
    #[inline(always)]
    pub fn if_ordinary([x, y]: [f64; 2], [cos, sin]: [f64; 2]) -> Option<Self> {
        let rotation = Rot2::if_unit(cos, sin).filter(|_| x * x + y * y <= ORDINARY_SQUARES)?;
        Some(Self { position: Vec2 { x, y }, rotation })
    }
}

impl Pose<Vec3> {
    /// The same in space.
    #[doc(hidden)]
    #[inline(always)]
    pub fn if_ordinary([x, y, z]: [f64; 3], quaternion: [f64; 4]) -> Option<Self> {
        /// Above this, one of four components exceeds a quarter, so none is scaled up.
        const LEAST_SQUARE: f64 = 0.26;
        let [i, j, k, w] = quaternion;
        let square = (i * i + j * j) + (k * k + w * w);
        if square >= LEAST_SQUARE && square + (x * x + y * y + z * z) <= ORDINARY_SQUARES {
            return Some(Self { position: Vec3 { x, y, z }, rotation: Rot3::from_quaternion(quaternion) });
        }
        None
    }
}

impl Generic for Pose<Vec3> {
    type In<V: Vector> = Pose<V>;
}

impl<V: Vector> Pose<V> {
    /// Turns a local vector to the world within 36u. For one vector the quaternion is quicker than its matrix, but
    /// quarter turns do not come out exact, so only verdicts use it.
    #[inline(always)]
    pub(crate) fn rough_turn(&self, vector: V) -> V {
        self.turn_by_quaternion(vector, 1.0)
    }

    /// The reverse of [`rough_turn`](Self::rough_turn).
    #[inline(always)]
    pub(crate) fn rough_unturn(&self, vector: V) -> V {
        self.turn_by_quaternion(vector, -1.0)
    }

    #[inline(always)]
    fn turn_by_quaternion(&self, vector: V, sense: f64) -> V {
        let Some(Pose { rotation, .. }) = V::spatial::<Pose<Vec3>>(self) else {
            return if sense > 0.0 { self.rotation } else { self.rotation.inverse() }.apply(vector);
        };
        let ([x, y, z, w], vector) = (rotation.quaternion, vector.to_3d());
        let across = Vec3::new(x, y, z).cross(vector);
        V::from_3d(
            vector + (across * (w * sense) + Vec3::new(x, y, z).cross(across)) * (2.0 * rotation.inverse_norm_squared),
        )
    }

    /// At the origin, not turned.
    pub const IDENTITY: Self = Self { position: V::ZERO, rotation: V::Rotation::IDENTITY };

    /// The pose with this position and rotation: `[cos, sin]` in 2D, the quaternion `[x, y, z, w]` in 3D.
    ///
    /// # Errors
    /// If the rotation is zero, or a number is not finite or beyond the limit of magnitude.
    #[inline]
    pub fn new(position: impl Into<V>, rotation: <V::Rotation as Rotation<V>>::Array) -> Result<Self, Error> {
        Self::from_parts(position, V::Rotation::from_array(rotation)?)
    }

    /// The pose with this position and a rotation that is already built.
    ///
    /// # Errors
    /// If a coordinate is not finite or beyond the limit of magnitude.
    #[inline]
    pub fn from_parts(position: impl Into<V>, rotation: V::Rotation) -> Result<Self, Error> {
        Ok(Self { position: position.into().checked("position")?, rotation })
    }

    /// The pose at this position, not turned.
    ///
    /// # Errors
    /// If a coordinate is not finite or beyond the limit of magnitude.
    #[inline]
    pub fn from_position(position: impl Into<V>) -> Result<Self, Error> {
        Self::from_parts(position, V::Rotation::IDENTITY)
    }

    /// Where the local origin stands.
    #[doc(alias = "translation")]
    #[inline]
    pub fn position(&self) -> V {
        self.position
    }

    /// How the local axes are turned.
    #[inline]
    pub fn rotation(&self) -> V::Rotation {
        self.rotation
    }

    /// Where a local point stands, rounded.
    #[doc(alias = "transform_point")]
    #[inline]
    pub fn apply(&self, local_point: impl Into<V>) -> V {
        self.rotation.apply(local_point.into()) + self.position
    }

    /// The pose of something that stands at `inner` within this pose's frame, rounded.
    ///
    /// # Errors
    /// If the result lies beyond the limit of magnitude.
    #[inline]
    pub fn compose(&self, inner: &Self) -> Result<Self, Error> {
        Self::from_parts(self.apply(inner.position), self.rotation * inner.rotation)
    }

    /// The pose that undoes this one: it takes world points to local ones. Its position is rounded.
    ///
    /// # Errors
    /// If the result lies beyond the limit of magnitude, which takes a position about as far from the origin.
    #[inline]
    pub fn inverse(&self) -> Result<Self, Error> {
        let rotation = self.rotation.inverse();
        // Subtracting from zero, unlike negating, leaves no -0.
        Self::from_parts(V::ZERO - rotation.apply(self.position), rotation)
    }
}

impl<V: Vector> Mul for Pose<V> {
    type Output = Result<Self, Error>;
    #[inline]
    fn mul(self, inner: Self) -> Self::Output {
        self.compose(&inner)
    }
}

impl<V: Vector> Mul<Pose<V>> for Result<Pose<V>, Error> {
    type Output = Self;
    #[inline]
    fn mul(self, inner: Pose<V>) -> Self {
        self?.compose(&inner)
    }
}
