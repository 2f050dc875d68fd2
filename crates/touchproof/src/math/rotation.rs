//! Rotations, kept as the numbers they were given in so that they have an exact meaning.

use std::fmt::Debug;
use std::ops::Mul;

use super::matrix::Matrix;
use super::sealed::Sealed;
use super::vector::{Vec2, Vec3, Vector, VectorExt};
use crate::error::{Error, check_number, check_range};

/// A rotation of the vectors `V`: [`Rot2`] or [`Rot3`]. The product `a * b` applies `b` first, and rounds.
pub trait Rotation<V: Vector>:
    Sealed + Copy + Debug + Default + PartialEq + Send + Sync + 'static + Mul<Output = Self>
{
    /// No rotation.
    const IDENTITY: Self;
    /// `[cos, sin]` in 2D; the quaternion `[x, y, z, w]` in 3D.
    type Array: Copy + Debug + Default + PartialEq + AsRef<[f64]> + AsMut<[f64]> + Send + Sync;

    /// The rotation with these components.
    ///
    /// # Errors
    /// If all are zero, or one is not finite or beyond the limit of magnitude.
    fn from_array(components: Self::Array) -> Result<Self, Error>;
    /// Components that give this same rotation again.
    fn to_array(&self) -> Self::Array;
    /// The rotation by an angle in radians; in 3D, about the vector by its length.
    ///
    /// # Errors
    /// If the angle is not finite or beyond the limit of magnitude.
    fn from_angle(angle: V::Spin) -> Result<Self, Error>;
    /// The rotation that undoes this one.
    #[must_use]
    fn inverse(&self) -> Self;
    /// Where the x, y and z axes go, rounded. In 2D the last is zero.
    fn columns(&self) -> [V; 3];

    /// Turns a vector, with rounding.
    #[inline]
    fn apply(&self, vector: V) -> V {
        Matrix { columns: self.columns() }.apply(vector)
    }
}

/// How far a matrix may be from a rotation. It allows for single precision.
const RIGID_WITHIN: f64 = 1e-5;

fn check_rigid(is_rigid: bool) -> Result<(), Error> {
    check_range(is_rigid, "a rotation matrix", "rigid, with no scale, shear or mirror")
}

/// Scales small components up by a power of two, which is exact, so that their squares cannot underflow.
#[inline(always)]
fn lifted<const N: usize>(components: [f64; N]) -> Result<[f64; N], Error> {
    // A length near 1 shows that every component is in range and one is not small, with no search for the largest.
    let square: f64 = components.iter().map(|component| component * component).sum();
    if square > 0.5 && square < 2.0 { Ok(components) } else { lifted_from_any_length(components) }
}

#[inline(never)]
fn lifted_from_any_length<const N: usize>(components: [f64; N]) -> Result<[f64; N], Error> {
    const SMALL: f64 = 0.25;
    let mut largest = 0.0;
    for component in components {
        largest = check_number("rotation", component)?.abs().max(largest);
    }
    if largest >= SMALL {
        Ok(components)
    } else if largest > 0.0 {
        Ok(components.map(|component| libm::scalbn(component, -libm::ilogb(largest))))
    } else {
        Err(Error::ZeroRotation)
    }
}

/// A rotation of the plane: exactly the matrix of its cosine and sine.
///
/// Where `cos² + sin²` is not within 2e-15 of 1, both are first divided by its square root.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rot2 {
    cos: f64,
    sin: f64,
}

impl Rot2 {
    #[inline(always)]
    pub(crate) fn if_unit(cos: f64, sin: f64) -> Option<Self> {
        const KEPT_WITHIN: f64 = 2e-15;
        ((cos * cos + sin * sin - 1.0).abs() <= KEPT_WITHIN).then_some(Self { cos, sin })
    }

    #[inline]
    fn near_unit(cos: f64, sin: f64) -> Self {
        Self::if_unit(cos, sin).unwrap_or_else(|| {
            let length = (cos * cos + sin * sin).sqrt();
            Self { cos: cos / length, sin: sin / length }
        })
    }

    /// The rotation of a matrix, given by rows.
    ///
    /// # Errors
    /// If the matrix scales, shears or mirrors by more than 1e-5, which allows for single precision.
    pub fn from_matrix([[cos, minus_sin], [sin, cos_again]]: [[f64; 2]; 2]) -> Result<Self, Error> {
        let errors = [cos - cos_again, sin + minus_sin, libm::hypot(cos, sin) - 1.0];
        check_rigid(errors.iter().all(|error| error.abs() <= RIGID_WITHIN))?;
        Self::from_array([cos, sin])
    }
}

impl Sealed for Rot2 {}

impl Default for Rot2 {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Rotation<Vec2> for Rot2 {
    const IDENTITY: Self = Self { cos: 1.0, sin: 0.0 };
    type Array = [f64; 2];

    #[inline]
    fn from_array(components: [f64; 2]) -> Result<Self, Error> {
        // Lifting alone could land within the kept band, where the given numbers would have been divided.
        let [cos, sin] = lifted(components)?;
        if [cos, sin] == components {
            return Ok(Self::near_unit(cos, sin));
        }
        let length = (cos * cos + sin * sin).sqrt();
        Ok(Self { cos: cos / length, sin: sin / length })
    }

    #[inline(always)]
    fn to_array(&self) -> [f64; 2] {
        [self.cos, self.sin]
    }

    #[inline]
    fn from_angle(angle: f64) -> Result<Self, Error> {
        let (sin, cos) = libm::sincos(check_number("angle", angle)?);
        Ok(Self { cos, sin })
    }

    #[inline(always)]
    fn inverse(&self) -> Self {
        Self { cos: self.cos, sin: -self.sin }
    }

    #[inline(always)]
    fn columns(&self) -> [Vec2; 3] {
        [Vec2::new(self.cos, self.sin), Vec2::new(-self.sin, self.cos), Vec2::ZERO]
    }
}

impl Mul for Rot2 {
    type Output = Self;
    #[inline]
    fn mul(self, first: Self) -> Self {
        Self::near_unit(self.cos * first.cos - self.sin * first.sin, self.sin * first.cos + self.cos * first.sin)
    }
}

/// A rotation of space: exactly `q v q* / |q|²` for its quaternion `q`.
///
/// The quaternion is never rounded to unit length, so `[0, 0, s, s]` is exactly a quarter turn for any `s`.
#[doc(alias = "quaternion")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rot3 {
    /// `[x, y, z, w]`, with a largest magnitude of at least a quarter.
    pub(crate) quaternion: [f64; 4],
    pub(crate) inverse_norm_squared: f64,
}

impl Rot3 {
    /// The quaternion must be near enough to unit length that it needs no checking.
    #[inline(always)]
    pub(crate) fn from_quaternion(quaternion: [f64; 4]) -> Self {
        let [x, y, z, w] = quaternion;
        Self { quaternion, inverse_norm_squared: 1.0 / ((x * x + y * y) + (z * z + w * w)) }
    }

    /// The quaternion `[x, y, z, w]` at unit length, to round-off, as other libraries expect it.
    #[cfg(any(feature = "mint", feature = "glam034", feature = "nalgebra035"))]
    pub(crate) fn unit_quaternion(&self) -> [f64; 4] {
        self.quaternion.map(|component| component * self.inverse_norm_squared.sqrt())
    }

    /// The rotation nearest to a matrix, given by rows.
    ///
    /// # Errors
    /// If the matrix scales, shears or mirrors by more than 1e-5, which allows for single precision.
    pub fn from_matrix(rows: [[f64; 3]; 3]) -> Result<Self, Error> {
        let [[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]] = rows;
        // Each is the quaternion times one of its components; the longest is the best conditioned.
        let multiples = [
            [1.0 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
            [xy + yx, 1.0 - xx + yy - zz, yz + zy, xz - zx],
            [xz + zx, yz + zy, 1.0 - xx - yy + zz, yx - xy],
            [zy - yz, xz - zx, yx - xy, 1.0 + xx + yy + zz],
        ];
        let best = (1..4).fold(0, |best, i| if multiples[i][i] > multiples[best][best] { i } else { best });
        let rotation = Self::from_array(multiples[best].map(|component| component / 4.0))?;
        let found = Matrix::<Vec3>::of(&rotation).transposed();
        let rigid = (0..3).all(|i| (found.columns[i] - rows[i].into()).norm_l1() <= RIGID_WITHIN);
        check_rigid(rigid)?;
        Ok(rotation)
    }
}

impl Sealed for Rot3 {}

impl Default for Rot3 {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Rotation<Vec3> for Rot3 {
    const IDENTITY: Self = Self { quaternion: [0.0, 0.0, 0.0, 1.0], inverse_norm_squared: 1.0 };
    type Array = [f64; 4];

    #[inline]
    fn from_array(components: [f64; 4]) -> Result<Self, Error> {
        lifted(components).map(Self::from_quaternion)
    }

    #[inline(always)]
    fn to_array(&self) -> [f64; 4] {
        self.quaternion
    }

    #[inline]
    fn from_angle(angle: Vec3) -> Result<Self, Error> {
        let length = angle.checked("angle")?.length();
        let (sin, cos) = libm::sincos(length / 2.0);
        let Vec3 { x, y, z } = angle * if length > 0.0 { sin / length } else { 0.5 };
        Ok(Self::from_quaternion([x, y, z, cos]))
    }

    #[inline(always)]
    fn inverse(&self) -> Self {
        let [x, y, z, w] = self.quaternion;
        Self { quaternion: [-x, -y, -z, w], ..*self }
    }

    #[inline(always)]
    fn columns(&self) -> [Vec3; 3] {
        let [x, y, z, w] = self.quaternion;
        let (xx, yy, zz, ww) = (x * x, y * y, z * z, w * w);
        let (once, twice) = (self.inverse_norm_squared, 2.0 * self.inverse_norm_squared);
        [
            Vec3::new(((ww + xx) - (yy + zz)) * once, (x * y + z * w) * twice, (x * z - y * w) * twice),
            Vec3::new((x * y - z * w) * twice, ((ww + yy) - (xx + zz)) * once, (y * z + x * w) * twice),
            Vec3::new((x * z + y * w) * twice, (y * z - x * w) * twice, ((ww + zz) - (xx + yy)) * once),
        ]
    }
}

impl Mul for Rot3 {
    type Output = Self;
    #[inline]
    fn mul(self, first: Self) -> Self {
        let ([x, y, z, w], [a, b, c, d]) = (self.quaternion, first.quaternion);
        let product = [
            (w * a + x * d) + (y * c - z * b),
            (w * b + y * d) + (z * a - x * c),
            (w * c + z * d) + (x * b - y * a),
            (w * d - x * a) - (y * b + z * c),
        ];
        let to_unit = (self.inverse_norm_squared * first.inverse_norm_squared).sqrt();
        Self::from_quaternion(product.map(|component| component * to_unit))
    }
}
