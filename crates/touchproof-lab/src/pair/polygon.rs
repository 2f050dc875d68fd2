//! One of the pair's shapes, which the user may have made concave.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use touchproof::d2::{Body, Pose, Rot2, Shape};
use touchproof::{Mobility, Rotation};
use touchproof_io::{Error, Result};

use crate::protocol::{bounds, point, points};

/// The oracle's work grows with the product of the two counts, and it runs on every frame.
const MOST_VERTICES: usize = 32;

/// A body as the page sets it up.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Piece {
    vertices: Vec<[f64; 2]>,
    position: [f64; 2],
    angle: f64,
    velocity: [f64; 2],
    spin: f64,
    mass: f64,
    pinned: bool,
}

pub struct Polygon {
    piece: Piece,
    pub shape: Shape,
    /// It casts the same shadows as the shape, so it is all that the plain axis test can see.
    pub hull: Shape,
    pub convex_pieces: Vec<Shape>,
}

impl Polygon {
    pub fn new(piece: Piece) -> Result<Self> {
        if piece.vertices.len() > MOST_VERTICES {
            return Err(Error::new(format_args!("it can have at most {MOST_VERTICES} vertices")));
        }
        let (region, hull) = (Shape::polygon(&piece.vertices)?, Shape::convex(&piece.vertices)?);
        if region.mass_properties().volume <= 0.0 {
            return Err(Error::new("its vertices must enclose some area"));
        }
        let convex_pieces = region.convex_pieces().expect("it is a polygon");
        let shape = if convex_pieces.len() > 1 { region } else { hull.clone() };
        Ok(Self { piece, shape, hull, convex_pieces })
    }

    pub fn vertices(&self) -> &[[f64; 2]] {
        &self.piece.vertices
    }

    pub fn is_concave(&self) -> bool {
        self.convex_pieces.len() > 1
    }

    pub fn body(&self, name: &str) -> Result<Body> {
        let Piece { position, angle, velocity, spin, mass, pinned, .. } = self.piece;
        let body =
            Body::builder(self.shape.clone()).name(name).pose(Pose::from_parts(position, Rot2::from_angle(angle)?)?);
        let body = if pinned { body.mobility(Mobility::Fixed) } else { body.velocity(velocity).spin(spin) };
        Ok(body.mass(mass).build()?)
    }

    /// The set-up that would start where the body is now.
    pub fn piece_of(&self, body: &Body) -> Piece {
        let [cos, sin] = body.pose().rotation().to_array();
        let (position, velocity) = (body.pose().position().into(), body.velocity().into());
        Piece { position, angle: sin.atan2(cos), velocity, spin: body.spin(), ..self.piece.clone() }
    }

    /// Everything that the page draws of the body, in the world's axes.
    pub fn figure(&self, body: &Body) -> Value {
        let (pose, circle) = (body.pose(), body.placed().bounding_sphere());
        json!({
            "outline": points(self.vertices().iter().map(|&vertex| pose.apply(vertex))),
            "hull": outline(&self.hull, pose),
            "pieces": Value::from_iter(self.convex_pieces.iter().map(|piece| outline(piece, pose))),
            "box": bounds(body.placed().bounding_box()),
            "circle": {"center": point(circle.center()), "radius": circle.radius()},
            "center": point(pose.apply(self.shape.mass_properties().center)),
            "momentum": point(body.momentum()),
            "energy": body.kinetic_energy(),
        })
    }
}

/// The corners of a convex shape, in order.
pub fn outline(shape: &Shape, pose: Pose) -> Value {
    let drawing = shape.drawing();
    points(drawing.outlines.iter().flatten().map(|&corner| pose.apply(drawing.vertices[corner as usize])))
}
