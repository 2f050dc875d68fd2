//! A convex shape: a core widened by a radius.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Curved, Hull};
use crate::exact::{UNDERFLOW, lowest_bit_of};
use crate::math::{Generic, ROUNDING, Vec3, Vector, VectorExt};

#[derive(Clone, Debug)]
pub(crate) enum Core<V: Vector> {
    Point(V),
    Segment([V; 2]),
    /// A face of a mesh. Its corners are not in line.
    Triangle([V; 3]),
    /// Half extents.
    Cuboid(V),
    /// At least three vertices that are not in line.
    Hull(Arc<Hull<V>>),
    Curved(Curved<V>),
    /// The outward normal, as it was given. Its support point and only vertex is the origin.
    HalfSpace(V),
}

impl<V: Vector> Core<V> {
    /// The hull of the points in its simplest form; `None` where there are none.
    pub fn around(points: Vec<V>) -> Option<Self> {
        let hull = Hull::around(points);
        match hull.vertices[..] {
            [] => None,
            [point] => Some(Self::Point(point)),
            [a, b] => Some(Self::Segment([a, b])),
            _ => Some(Self::Hull(Arc::new(hull))),
        }
    }

    /// A point of the core that is furthest along `direction`, short by at most 8u of its reach.
    #[inline(always)]
    pub fn support(&self, direction: V) -> V {
        match self {
            Self::Point(point) => *point,
            Self::Segment(ends) => ends[usize::from((ends[1] - ends[0]).dot(direction) > 0.0)],
            Self::Triangle([a, b, c]) => {
                let further = |p: V, q: V| if q.dot(direction) > p.dot(direction) { q } else { p };
                further(further(*a, *b), *c)
            }
            Self::Cuboid(half_extents) => half_extents.zip(direction, f64::copysign),
            Self::Hull(hull) => hull.support(direction),
            Self::Curved(curved) => curved.support(direction),
            Self::HalfSpace(_) => V::ZERO,
        }
    }

    /// The ends of a segment, or a point twice.
    #[inline(always)]
    pub fn ends(&self) -> Option<[V; 2]> {
        match *self {
            Self::Point(point) => Some([point; 2]),
            Self::Segment(ends) => Some(ends),
            _ => None,
        }
    }

    /// Points whose hull is the core; in 2D they run anticlockwise. A curved solid gives a coarse likeness.
    pub fn vertices(&self) -> Cow<'_, [V]> {
        const CORNERS: [[f64; 3]; 8] = [
            [-1.0, -1.0, -1.0],
            [1.0, -1.0, -1.0],
            [1.0, 1.0, -1.0],
            [-1.0, 1.0, -1.0],
            [-1.0, -1.0, 1.0],
            [1.0, -1.0, 1.0],
            [1.0, 1.0, 1.0],
            [-1.0, 1.0, 1.0],
        ];
        match self {
            Self::Point(point) => std::slice::from_ref(point).into(),
            Self::Segment(ends) => ends[..].into(),
            Self::Triangle(corners) => corners[..].into(),
            Self::Cuboid(half) => CORNERS[..1 << V::DIM].iter().map(|sign| V::from_fn(|i| half[i] * sign[i])).collect(),
            Self::Hull(hull) => hull.vertices[..].into(),
            Self::Curved(curved) => curved.outline().into(),
            Self::HalfSpace(_) => vec![V::ZERO].into(),
        }
    }

    /// The points that hold every number of a polytope.
    #[inline]
    fn defining_points(&self) -> &[V] {
        match self {
            Self::Point(point) | Self::Cuboid(point) => std::slice::from_ref(point),
            Self::Segment(ends) => ends,
            Self::Triangle(corners) => corners,
            Self::Hull(hull) => &hull.vertices,
            Self::Curved(_) | Self::HalfSpace(_) => &[],
        }
    }

    /// The exponent of a power of two that divides every coordinate.
    pub fn lowest_bit(&self) -> i32 {
        match self {
            Self::Hull(hull) => hull.lowest_bit,
            Self::Curved(curved) => curved.lowest_bit(),
            _ => lowest_bit_of(self.defining_points()),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Convex<V: Vector> {
    pub core: Core<V>,
    pub radius: f64,
    /// No point of the widened shape is further from the origin.
    pub reach: f64,
    /// A point near the middle of the core, from which searches start.
    pub center: V,
}

impl Generic for Convex<Vec3> {
    type In<V: Vector> = Convex<V>;
}

impl<V: Vector> Convex<V> {
    /// The origin alone.
    pub const DOT: Self = Self { core: Core::Point(V::ZERO), radius: 0.0, reach: 0.0, center: V::ZERO };

    pub fn new(core: Core<V>, radius: f64) -> Self {
        // Covers the rounding of a length and a sum, and a 2D rotation that scales by 11u.
        const ROUNDED_UP: f64 = 1.0 + 16.0 * ROUNDING;
        let points = core.defining_points();
        let curved = if let Core::Curved(curved) = &core { curved.reach() } else { 0.0 };
        let furthest = points.iter().map(|point| point.safe_length()).fold(curved, f64::max);
        let reach = if furthest > 0.0 { ((furthest + radius) * ROUNDED_UP).next_up() } else { radius };
        let center = match core {
            Core::Cuboid(_) | Core::Curved(_) | Core::HalfSpace(_) => V::ZERO,
            _ => points.iter().fold(V::ZERO, |sum, &point| sum + point) / points.len() as f64,
        };
        Self { core, radius, reach, center }
    }

    /// The vertex of a polytope that is furthest along a direction of which `rough` is within 4u. `is_higher` settles
    /// what floats cannot.
    pub fn furthest_by(&self, rough: V, is_higher: impl Fn(V, V) -> bool) -> V {
        /// Floats put a vertex's height within this share of reach times the direction's length: 7u from rounding the
        /// direction and 3u from the product, for each of the two heights compared.
        const RIVALS_WITHIN: f64 = 32.0 * ROUNDING;
        let best = self.core.support(rough);
        let level = best.dot(rough) - RIVALS_WITHIN * self.reach * rough.taxicab() - UNDERFLOW;
        let is_rival = |&vertex: &V| vertex.dot(rough) >= level && vertex != best;
        let higher = |best: V, rival: V| if is_higher(rival, best) { rival } else { best };
        match &self.core {
            Core::Hull(hull) => hull.candidates(rough).filter(is_rival).fold(best, higher),
            core => core.vertices().iter().copied().filter(is_rival).fold(best, higher),
        }
    }

    /// The same shape, if it is one of space.
    #[inline(always)]
    pub fn spatial(&self) -> Option<&Convex<Vec3>> {
        V::spatial::<Convex<Vec3>>(self)
    }

    /// The same shape `2^exponent` times as large, which is exact for an exponent above zero.
    pub fn magnified(&self, exponent: i32) -> Self {
        let magnify = |point: V| point.map(|x| libm::scalbn(x, exponent));
        let core = match &self.core {
            Core::Point(point) => Core::Point(magnify(*point)),
            Core::Segment(ends) => Core::Segment(ends.map(magnify)),
            Core::Triangle(corners) => Core::Triangle(corners.map(magnify)),
            Core::Cuboid(half_extents) => Core::Cuboid(magnify(*half_extents)),
            Core::Curved(curved) => Core::Curved(Curved { half: magnify(curved.half), ..*curved }),
            Core::HalfSpace(normal) => Core::HalfSpace(*normal),
            Core::Hull(hull) => {
                Core::Hull(Arc::new(Hull::around(hull.vertices.iter().copied().map(magnify).collect())))
            }
        };
        Self::new(core, libm::scalbn(self.radius, exponent))
    }
}
