//! Verdicts on a pair that moves a little at a time.

use crate::convex::{Hint, Pair, Piece};
use crate::math::{Pose, Vector, with_simd};
use crate::shape::{Kind, Shape};

/// Two shapes, and what proved the last verdict on them. The next query tries that proof first.
///
/// It pays for hulls that move a little between queries, as a robot's links do along a path. The verdict is always
/// that of [`Placed::touches`](crate::Placed::touches), however far the shapes have moved.
///
/// ```
/// use touchproof::d3::{PairCache, Pose, Shape};
///
/// let wedge = Shape::convex(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]])?;
/// let mut pair = PairCache::new(&wedge, &Shape::cuboid([0.5; 3])?);
/// for step in 0..16 {
///     let x = 1.0 + f64::from(step) / 16.0;
///     assert_eq!(pair.touches(Pose::IDENTITY, Pose::from_position([x, 0.0, 0.0])?), x <= 1.5);
/// }
/// # Ok::<(), touchproof::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PairCache<V: Vector> {
    shapes: [Shape<V>; 2],
    hint: Hint<V>,
}

impl<V: Vector> PairCache<V> {
    /// A cache for these two shapes, of any kind.
    pub fn new(a: &Shape<V>, b: &Shape<V>) -> Self {
        Self { shapes: [a.clone(), b.clone()], hint: Hint::None }
    }

    /// Whether the shapes touch at these poses.
    #[inline]
    pub fn touches(&mut self, pose_a: Pose<V>, pose_b: Pose<V>) -> bool {
        self.hinted(&pose_a, &pose_b).unwrap_or_else(|| self.renewed(&pose_a, &pose_b))
    }

    fn hinted(&self, pose_a: &Pose<V>, pose_b: &Pose<V>) -> Option<bool> {
        let (Kind::Convex(a), Kind::Convex(b)) = (&self.shapes[0].0.kind, &self.shapes[1].0.kind) else { return None };
        with_simd!(_simd => Pair::new(Piece::whole(a, pose_a), Piece::whole(b, pose_b)).hinted(&self.hint))
    }

    #[inline(never)]
    fn renewed(&mut self, pose_a: &Pose<V>, pose_b: &Pose<V>) -> bool {
        let (a, b) = (self.shapes[0].at(*pose_a), self.shapes[1].at(*pose_b));
        match &a.convex_pair(&b) {
            Some(pair) if pair.takes_hints() => pair.renew(&mut self.hint).unwrap_or_else(|| a.touches(&b)),
            _ => a.touches(&b),
        }
    }
}
