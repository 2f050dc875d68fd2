//! Shapes that stand in for a convex one: a smaller one, its box, or facets within or around it.

use std::f64::consts::{PI, TAU};

use super::composite::Surface;
use super::convex::{Convex, Core, Cuboid, HalfSpace, Quadric, QuadricKind};
use crate::exact::{PAIR_ERROR, SMALLEST_SIZE};
use crate::math::{ROUNDING, Vec3, Vector, VectorExt, power_of_two};

/// Small enough that few overlaps are shallower, and large enough that floats decide about the shrunk shape.
pub(crate) const SHRUNK_BY: f64 = power_of_two(-16);
/// Covers the rounding of a point on a curve, and a 2D rotation that scales by 11u, as a share of the reach.
const MARGIN: f64 = 32.0 * ROUNDING;
const CORNERS_OF_CIRCLE: u32 = 1024;
/// A circle in space has fewer, since a cylinder's long facets all cross what it passes through.
const CORNERS_OF_RIM: u32 = 256;
const MERIDIANS: u32 = 64;

/// Where the facets that replace a round surface lie.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fit {
    Within,
    Around,
}

/// An arc of a quadric's rim, or a triangle of an ellipsoid, as unit directions. An arc repeats its end.
#[derive(Clone, Copy)]
pub(crate) struct RoundPatch<V>([V; 3]);

impl<V: Vector> RoundPatch<V> {
    /// Patches that make up all that is round about a quadric.
    pub fn all(quadric: &Quadric<V>) -> Vec<Self> {
        let axis = |axis: usize, signs: usize| V::axis(axis) * if signs >> axis & 1 == 0 { 1.0 } else { -1.0 };
        let last = if quadric.is_doubly_curved() { 2 } else { 1 };
        (0..2 << last).map(|signs| Self([0, 1, last].map(|index| axis(index, signs)))).collect()
    }

    /// How much further out the corners must stand for their facet to clear the patch, less 1.
    pub fn bulge(&self) -> f64 {
        // The cap about this direction that just holds the corners holds their facet, too.
        let [a, b, c] = self.0;
        let middle = (if b == c { a + b } else { a + b + c }).unit().unwrap_or(a);
        self.0.iter().map(|corner| corner.dot(middle)).fold(1.0, f64::min).recip() - 1.0
    }

    /// The patch in two, across its longest edge.
    pub fn halves(&self) -> [Self; 2] {
        let [a, b, c] = self.0;
        let length = |[from, to, _]: &[V; 3]| (*to - *from).length_squared();
        let longest = [[b, c, a], [c, a, b], [a, b, c]].into_iter().max_by(|p, q| length(p).total_cmp(&length(q)));
        let [from, to, apex] = longest.unwrap_or(self.0);
        let middle = (from + to).unit().unwrap_or(from);
        [from, to].map(|end| Self([end, middle, if b == c { middle } else { apex }]))
    }

    /// Points of the quadric, or points whose hull with those of the other patches holds it.
    pub fn points(&self, quadric: &Quadric<V>, fit: Fit) -> impl Iterator<Item = V> {
        let scale = if fit == Fit::Within { 1.0 - MARGIN } else { 1.0 + self.bulge() + MARGIN };
        self.0.into_iter().flat_map(move |direction| quadric.points_towards(direction * scale))
    }
}

impl<V: Vector> Quadric<V> {
    fn is_doubly_curved(&self) -> bool {
        V::DIM == 3 && self.kind == QuadricKind::Ellipsoid
    }

    /// The extreme points that a direction on the unit circle or sphere stands for.
    fn points_towards(&self, direction: V) -> [V; 2] {
        let spoke = direction.zip(self.half, |share, half| share * half);
        match self.kind {
            QuadricKind::Ellipsoid => [spoke; 2],
            QuadricKind::Cylinder => [spoke - self.top(), spoke + self.top()],
            QuadricKind::Cone => [spoke - self.top(), self.top()],
        }
    }
}

impl<V: Vector> Convex<V> {
    /// Whether some of its surface is curved.
    pub fn is_round(&self) -> bool {
        self.radius > 0.0 || self.core.as_quadric().is_some()
    }

    /// Whether it has an interior.
    pub fn is_solid(&self) -> bool {
        let half = self.core.as_cuboid().or(self.core.as_quadric().map(|quadric| quadric.half));
        self.radius > 0.0
            || self.is_unbounded()
            || half.is_some_and(|half| (0..V::DIM).all(|axis| half[axis] > 0.0))
            || self.core.as_hull().is_some_and(|hull| !hull.flat)
    }

    /// A shape in the interior of this one, smaller by a small share. `None` where rounding leaves that in doubt.
    pub fn shrunk(&self, share: f64) -> Option<Self> {
        let scale = 1.0 - share;
        let is_thick = |half: V| (0..V::DIM).all(|axis| half[axis] > SMALLEST_SIZE);
        let core = if self.radius > 0.0 {
            return (self.radius > SMALLEST_SIZE).then(|| Self::new(self.core.clone(), self.radius * scale));
        } else if let Some(half) = self.core.as_cuboid() {
            is_thick(half).then(|| Core::Cuboid(Cuboid(half * scale)))?
        } else if let Some(quadric) = self.core.as_quadric() {
            is_thick(quadric.half).then(|| Core::Quadric(Quadric::new(quadric.kind, quadric.half * scale)))?
        } else {
            // Each point moves in from every facet by this share of the centre's depth, which must outweigh rounding.
            let (hull, error) = (self.core.as_hull().filter(|hull| !hull.flat)?, PAIR_ERROR * self.reach);
            let depth = -self.core.excess(self.center, error) - 2.0 * error;
            let inwards = |&vertex: &V| self.center + (vertex - self.center) * scale;
            (depth * share > error + SMALLEST_SIZE)
                .then(|| Core::around(hull.vertices.iter().map(inwards).collect()))??
        };
        Some(Self::new(core, 0.0))
    }

    /// The box that a quadric just fits.
    pub fn quadric_box(&self) -> Option<Self> {
        Some(Self::new(Core::Cuboid(Cuboid(self.core.as_quadric()?.half)), 0.0))
    }

    /// The corners of the core. A half-space gives a pyramid that is all of it within `span` of its origin.
    pub fn corners(&self, span: f64) -> Vec<V> {
        self.core.as_half_space().map_or_else(|| self.core.vertices().into_owned(), |plane| pyramid(plane, span))
    }

    /// The boundary as facets, which are exact where the shape is flat-sided.
    pub fn faceted(&self, fit: Fit, span: f64) -> Surface<V> {
        if !self.is_round() {
            return Surface::around(self.corners(span));
        }
        let quadric = self.core.as_quadric();
        let (directions, gap) = directions::<V>(quadric.map_or(V::DIM == 3, Quadric::is_doubly_curved));
        let (scale, sense) = if fit == Fit::Within { (1.0, -1.0) } else { (libm::cos(gap).recip(), 1.0) };
        if let Some(quadric) = quadric {
            let points = |&direction: &V| quadric.points_towards(direction * (scale + sense * MARGIN));
            return Surface::around(directions.iter().flat_map(points).collect());
        }
        let (radius, vertices) = ((self.radius * scale + sense * MARGIN * self.reach).max(0.0), self.core.vertices());
        // A corner of the Minkowski sum has a normal within the gap of its direction, along which its vertex is foremost.
        let slack = 2.0 * gap * vertices.iter().map(|&vertex| (vertex - self.center).safe_length()).fold(0.0, f64::max);
        let mut points = Vec::new();
        for direction in directions {
            let level = self.core.support(direction).dot(direction) - slack - MARGIN * self.reach;
            let foremost = vertices.iter().filter(|vertex| vertex.dot(direction) >= level);
            points.extend(foremost.map(|&vertex| vertex + direction * radius));
        }
        Surface::around(points)
    }
}

/// Unit vectors round the xy plane or over the sphere, and an angle within which every direction has one.
fn directions<V: Vector>(over_sphere: bool) -> (Vec<V>, f64) {
    let (around, bands) = match (over_sphere, V::DIM) {
        (true, _) => (MERIDIANS, MERIDIANS / 2),
        (false, 2) => (CORNERS_OF_CIRCLE, 2),
        (false, _) => (CORNERS_OF_RIM, 2),
    };
    let mut all = if over_sphere { vec![Vec3::new(0.0, 0.0, 1.0), Vec3::new(0.0, 0.0, -1.0)] } else { Vec::new() };
    for band in 1..bands {
        let (z, ring) = libm::sincos(PI * (f64::from(band) / f64::from(bands) - 0.5));
        all.extend((0..around).map(|step| {
            let (sin, cos) = libm::sincos(TAU * f64::from(step) / f64::from(around));
            Vec3::new(ring * cos, ring * sin, z)
        }));
    }
    let half_step = PI / f64::from(around);
    (all.into_iter().map(V::from_3d).collect(), if over_sphere { 1.5 * half_step } else { half_step })
}

/// The corners of the base swap two coordinates of the normal, so they lie in the plane exactly.
fn pyramid<V: Vector>(&HalfSpace { normal, .. }: &HalfSpace<V>, span: f64) -> Vec<V> {
    let steep = normal.dominant_axis();
    // The steep coordinate becomes at least four times the span. Scaling down must lose no bit.
    let wanted = libm::ilogb(span.max(f64::MIN_POSITIVE)) + 3 - libm::ilogb(normal[steep]);
    let normal = Some(normal.scalbn(wanted)).filter(|scaled| scaled.scalbn(-wanted) == normal).unwrap_or(normal);
    let base = (0..V::DIM).filter(|&axis| axis != steep).flat_map(|axis| {
        let corner = V::axis(axis) * normal[steep] - V::axis(steep) * normal[axis];
        [corner, -corner]
    });
    base.chain([-normal]).collect()
}

#[cfg(test)]
mod tests {
    use super::{Fit, RoundPatch};
    use crate::math::{Pose, Vec3};
    use crate::shape::Shape;

    #[test]
    fn the_points_within_a_patch_are_exactly_in_its_quadric() {
        let shape = Shape::<Vec3>::ellipsoid([0.3, 0.7, 1.1]).unwrap();
        let quadric = shape.0.as_convex().and_then(|convex| convex.core.as_quadric()).unwrap();
        let mut patches = Vec::from_iter(RoundPatch::all(quadric));
        for _ in 0..5 {
            patches = patches.iter().flat_map(|patch| patch.halves()).collect();
        }
        for point in patches.iter().flat_map(|patch| patch.points(quadric, Fit::Within)) {
            assert!(shape.at(Pose::IDENTITY).contains(point), "{point:?}");
        }
    }
}
