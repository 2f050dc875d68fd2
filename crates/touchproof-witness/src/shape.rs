//! Shapes as plain data. Nothing is checked until one is made a [`Solid`].

use crate::{Error, Solid};

/// The largest magnitude that a coordinate, size or rotation may have.
pub const MAX_MAGNITUDE: f64 = 1e30;

/// A placed shape in `D` dimensions, 2 or 3. Every float stands for that exact real number.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape<const D: usize> {
    /// The shape in its own frame.
    pub form: Form<D>,
    /// Where its origin stands.
    pub position: [f64; D],
    /// `[cos, sin]` in 2D, a quaternion `[x, y, z, w]` of any length in 3D, or empty for none.
    pub rotation: Vec<f64>,
}

/// A closed, solid shape in its own frame. On the first four, `radius` widens the placed core by a ball.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Form<const D: usize> {
    /// The origin.
    Ball {
        /// The widening.
        radius: f64,
    },
    /// A segment.
    Capsule {
        /// One end.
        a: [f64; D],
        /// The other end.
        b: [f64; D],
        /// The widening.
        radius: f64,
    },
    /// A box around the origin.
    Box {
        /// Half of each side.
        half_extents: [f64; D],
        /// The widening.
        radius: f64,
    },
    /// The hull of some points.
    Convex {
        /// At least one point, in any order.
        vertices: Vec<[f64; D]>,
        /// The widening.
        radius: f64,
    },
    /// A cylinder along z (3D).
    Cylinder {
        /// Half its length.
        half_height: f64,
        /// The radius of its caps.
        radius: f64,
    },
    /// A cone with its apex at +z and its base at -z (3D).
    Cone {
        /// Half the distance from base to apex.
        half_height: f64,
        /// The radius of its base.
        radius: f64,
    },
    /// An ellipsoid or ellipse.
    Ellipsoid {
        /// The semi-axes.
        radii: [f64; D],
    },
    /// The points `x` with `normal . x <= 0`.
    HalfSpace {
        /// Points out of the solid; any length but zero.
        normal: [f64; D],
    },
    /// A region with holes (2D). Rings run either way and may repeat their first point; they must not cross.
    Polygon {
        /// The outline.
        outer: Vec<[f64; D]>,
        /// The outlines of the holes.
        holes: Vec<Vec<[f64; D]>>,
    },
    /// Triangles, and what they enclose if every edge has an even number of them (3D).
    ///
    /// Equal vertices count as one. Inside means a nonzero winding number. Where neighbouring triangles are wound
    /// against each other there is no such number, and inside means an odd number of crossings.
    Mesh {
        /// The corners.
        vertices: Vec<[f64; D]>,
        /// Indices into `vertices`.
        triangles: Vec<[usize; 3]>,
    },
    /// The union of some shapes. Their poses compose with the compound's without rounding.
    Compound {
        /// At least one shape, placed in the compound's frame.
        parts: Vec<Shape<D>>,
    },
}

impl<const D: usize> Form<D> {
    /// The points whose hull is the core, and the widening, for a ball, capsule, box or convex.
    pub fn points_and_radius(&self) -> Option<(Vec<[f64; D]>, f64)> {
        match self {
            Self::Ball { radius } => Some((vec![[0.0; D]], *radius)),
            Self::Capsule { a, b, radius } => Some((vec![*a, *b], *radius)),
            Self::Box { half_extents, radius } => Some((box_corners(*half_extents), *radius)),
            Self::Convex { vertices, radius } => Some((vertices.clone(), *radius)),
            _ => None,
        }
    }
}

pub(crate) fn box_corners<const D: usize>(half: [f64; D]) -> Vec<[f64; D]> {
    let corner =
        |signs: usize| std::array::from_fn(|axis| if signs >> axis & 1 == 0 { -half[axis] } else { half[axis] });
    (0..1 << D).map(corner).collect()
}

impl<const D: usize> From<Form<D>> for Shape<D> {
    fn from(form: Form<D>) -> Self {
        Self { form, position: [0.0; D], rotation: Vec::new() }
    }
}

impl<const D: usize> Shape<D> {
    /// A ball at the origin.
    pub fn ball(radius: f64) -> Self {
        Form::Ball { radius }.into()
    }

    /// The points within `radius` of a segment.
    pub fn capsule(a: [f64; D], b: [f64; D], radius: f64) -> Self {
        Form::Capsule { a, b, radius }.into()
    }

    /// A sharp box around the origin.
    pub fn cuboid(half_extents: [f64; D]) -> Self {
        Form::Box { half_extents, radius: 0.0 }.into()
    }

    /// The sharp hull of some points.
    pub fn convex(vertices: &[[f64; D]]) -> Self {
        Form::Convex { vertices: vertices.to_vec(), radius: 0.0 }.into()
    }

    /// The same shape with this position.
    #[must_use]
    pub fn at(self, position: [f64; D]) -> Self {
        Self { position, ..self }
    }

    /// The same shape with this rotation.
    #[must_use]
    pub fn turned(self, rotation: impl Into<Vec<f64>>) -> Self {
        Self { rotation: rotation.into(), ..self }
    }

    /// Checks the data and prepares it for questions.
    pub fn solid(&self) -> Result<Solid<D>, Error> {
        Solid::new(self)
    }

    /// Every length in the shape and its position: all its floats but the rotations.
    pub(crate) fn lengths_mut(&mut self) -> Vec<&mut f64> {
        let mut lengths: Vec<&mut f64> = self.position.iter_mut().collect();
        match &mut self.form {
            Form::Ball { radius } => lengths.push(radius),
            Form::Capsule { a, b, radius } => lengths.extend(a.iter_mut().chain(b).chain([radius])),
            Form::Box { half_extents, radius } => lengths.extend(half_extents.iter_mut().chain([radius])),
            Form::Convex { vertices, radius } => lengths.extend(vertices.iter_mut().flatten().chain([radius])),
            Form::Cylinder { half_height, radius } | Form::Cone { half_height, radius } => {
                lengths.extend([half_height, radius]);
            }
            Form::Ellipsoid { radii } => lengths.extend(radii),
            Form::HalfSpace { .. } => {}
            Form::Polygon { outer, holes } => lengths.extend(holes.iter_mut().chain([outer]).flatten().flatten()),
            Form::Mesh { vertices, .. } => lengths.extend(vertices.iter_mut().flatten()),
            Form::Compound { parts } => lengths.extend(parts.iter_mut().flat_map(Self::lengths_mut)),
        }
        lengths
    }
}

/// Two shapes with a name. It displays as one line of JSON that `touchproof query` reads.
#[derive(Clone, Debug, PartialEq)]
pub struct Pair<const D: usize> {
    /// What the pair shows, or how to make it again.
    pub id: String,
    /// The first shape.
    pub a: Shape<D>,
    /// The second shape.
    pub b: Shape<D>,
}

impl<const D: usize> Pair<D> {
    /// Names two shapes.
    pub fn new(id: impl Into<String>, a: Shape<D>, b: Shape<D>) -> Self {
        Self { id: id.into(), a, b }
    }

    /// Both shapes, checked and prepared.
    pub fn solids(&self) -> Result<(Solid<D>, Solid<D>), Error> {
        Ok((self.a.solid()?, self.b.solid()?))
    }

    /// The oracle's verdict.
    pub fn touches(&self) -> Result<bool, Error> {
        let (a, b) = self.solids()?;
        a.touches(&b)
    }
}
