//! A link or held object, with the bounds that spare most exact questions about it.

use std::sync::{Arc, OnceLock};

use touchproof::Vector;
use touchproof::d3::{Placed, Pose, Shape, Vec3};

use crate::collision::bounds::{Capsule, Sphere, box_corners, polytope_core, upright};
use crate::kinematics::Mount;
use crate::wide::Proxy;
use crate::{Error, Result, SLACK};

/// What a piece is built from.
pub(crate) struct Element {
    pub shape: Shape,
    pub pose: Pose,
    /// Local points whose hull, widened by the radius, holds the shape.
    pub corners: Vec<Vec3>,
    pub radius: f64,
    pub is_mesh: bool,
}

impl Element {
    pub fn around(shape: Shape, pose: Pose) -> Result<Self> {
        let bounds = shape.at(Pose::IDENTITY).bounding_box();
        if !(bounds.max - bounds.min).length().is_finite() {
            return Err(Error::new("a robot cannot carry a half-space"));
        }
        let (corners, radius) = match polytope_core(&shape) {
            Some((core, radius)) if radius > 0.0 => (core.drawing().vertices, radius + SLACK * shape.reach()),
            Some((core, _)) => (core.drawing().vertices, 0.0),
            None => (box_corners(bounds.min, bounds.max).into(), 0.0),
        };
        Ok(Self { shape, pose, corners, radius, is_mesh: false })
    }
}

/// One of the shapes that make up a part.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    shape: Shape,
    pose: Pose,
    /// In the part's frame.
    pub capsule: Capsule,
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub name: String,
    pub mount: Mount,
    pub is_held: bool,
    /// Which of several joined robots it belongs to.
    pub member: usize,
    pub shape: Shape,
    /// Whether it is one ball, capsule, box or hull, so that the hull of its corners is no larger than it.
    pub is_polytope: bool,
    /// A convex hull that holds the shape to within `hull_slack`, where that is quicker to ask than the shape.
    hull: Option<Shape>,
    hull_slack: f64,
    pub ball: Sphere,
    pub pieces: Vec<Piece>,
    /// Balls whose hull holds the shape, to within rounding.
    pub corners: Arc<[Sphere]>,
    pub proxy: OnceLock<Arc<Proxy>>,
}

impl Part {
    /// There is at least one element. Their poses are not rounded into the mount, so verdicts are exact at its pose.
    pub fn new(name: &str, mount: Mount, elements: &[Element]) -> Result<Self> {
        let (mut corners, mut pieces) = (Vec::new(), Vec::new());
        for Element { shape, pose, corners: own, radius, .. } in elements {
            let centers: Vec<_> = own.iter().map(|&corner| pose.apply(corner)).collect();
            corners.extend(centers.iter().map(|&center| Sphere { center, radius: *radius }));
            let capsule = Capsule::around(&centers).widened(*radius);
            pieces.push(Piece { shape: shape.clone(), pose: *pose, capsule });
        }
        let (shape, needs_hull, hull_slack) = match elements {
            [only] if only.pose == Pose::IDENTITY => (only.shape.clone(), only.is_mesh, 0.0),
            _ => {
                let pieces: Vec<_> = elements.iter().map(|element| (element.shape.clone(), element.pose)).collect();
                let size = pieces.iter().map(|(shape, pose)| shape.reach() + pose.position().length());
                (Shape::compound(&pieces)?, true, SLACK * size.fold(0.0, f64::max))
            }
        };
        let boxed = corners.iter().flat_map(|&Sphere { center, radius }| {
            let half = Vec3::new(radius, radius, radius);
            box_corners(center - half, center + half).into_iter().take(if radius > 0.0 { usize::MAX } else { 1 })
        });
        let hull = needs_hull.then(|| Shape::convex(&boxed.collect::<Vec<_>>())).transpose()?;
        let ball = Sphere::holding(&corners);
        Ok(Self {
            name: name.to_owned(),
            mount,
            is_held: false,
            member: 0,
            shape,
            is_polytope: matches!(elements, [only] if only.shape.rounded(0.0).is_ok()),
            hull,
            hull_slack,
            ball: Sphere { radius: ball.radius + hull_slack, ..ball },
            pieces,
            corners: corners.into(),
            proxy: OnceLock::new(),
        })
    }

    /// Its convex hull, or the shape itself where it has none.
    pub fn hull(&self) -> &Shape {
        self.hull.as_ref().unwrap_or(&self.shape)
    }

    #[inline]
    pub fn at(&self, pose: Pose) -> (PosedShape<'_>, Sphere) {
        (self.solid(pose), self.ball.at(&pose))
    }

    #[inline]
    pub fn solid(&self, pose: Pose) -> PosedShape<'_> {
        PosedShape { shape: &self.shape, hull: self.hull.as_ref(), hull_slack: self.hull_slack, pose }
    }

    /// A piece, given how the whole part stands, and a bound on how far rounding has moved it.
    #[inline]
    pub fn piece<'a>(&'a self, index: usize, whole: PosedShape<'a>) -> (PosedShape<'a>, f64) {
        let piece = &self.pieces[index];
        match whole.pose.compose(&piece.pose) {
            Ok(pose) if self.hull_slack > 0.0 => {
                (PosedShape::plain(&piece.shape, pose), self.hull_slack + SLACK * pose.position().length())
            }
            _ => (whole, 0.0),
        }
    }
}

/// A part or an obstacle, standing somewhere.
#[derive(Clone, Copy)]
pub(crate) struct PosedShape<'a> {
    shape: &'a Shape,
    hull: Option<&'a Shape>,
    hull_slack: f64,
    pub pose: Pose,
}

impl<'a> PosedShape<'a> {
    pub fn plain(shape: &'a Shape, pose: Pose) -> Self {
        Self { shape, hull: None, hull_slack: 0.0, pose }
    }

    pub fn placed(&self) -> Placed<'a> {
        self.shape.at(self.pose)
    }

    /// The support function about its own position: the largest product of a vector with any of its points.
    pub fn extent(&self, along: Vec3) -> f64 {
        let turned = Pose::from_parts(Vec3::ZERO, upright(along) * self.pose.rotation());
        turned.map_or(f64::INFINITY, |pose| self.shape.at(pose).bounding_box().max.z * along.length())
    }

    /// False for certain, from the hulls where there are any.
    fn may_be_within(&self, other: &Self, distance: f64) -> bool {
        let [a, b] = [self, other].map(|solid| solid.hull.unwrap_or(solid.shape).at(solid.pose));
        within(&a, &b, distance * (1.0 + SLACK) + self.hull_slack + other.hull_slack)
    }

    /// Exact.
    pub fn within(&self, other: &Self, distance: f64) -> bool {
        let has_hull = self.hull.is_some() || other.hull.is_some();
        (!has_hull || self.may_be_within(other, distance)) && within(&self.placed(), &other.placed(), distance)
    }
}

fn within(a: &Placed, b: &Placed, distance: f64) -> bool {
    if distance > 0.0 { a.within(b, distance) } else { a.touches(b) }
}
