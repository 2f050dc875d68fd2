//! How far a part may be from what was drawn, through the rounding of its numbers and the facets of its curves.

use std::collections::HashMap;

use touchproof::{Aabb, Placed, Shape, Vec3, Vector};

/// Facets that meet at a sharper bend than those of a circle with 12 sides are taken for a corner.
const SHARPEST_BEND: f64 = 31f64.to_radians();

/// What a file says of a part.
#[derive(Clone, Copy, Default)]
pub struct Precision {
    /// Of each coordinate.
    pub rounding: f64,
    /// `None` for a mesh or polygon that may stand for curves, although its file does not say so.
    pub faceting: Option<f64>,
}

impl Precision {
    /// How far rounding may have moved a point: that in the file, and that of the pose.
    pub fn drift<V: Vector>(self, shape: &Shape<V>, placed: &Placed<'_, V>) -> f64 {
        let of_pose = 4.0 * f64::EPSILON * (placed.pose().position().length() + shape.reach());
        (self.rounding + of_pose) * (V::DIM as f64).sqrt()
    }
}

/// The gentle bends of a mesh or polygon: the box around each in the world, and how far an arc through it would bulge.
pub struct Bends<V>(Vec<(Aabb<V>, f64)>);

impl<V: Vector> Bends<V> {
    pub fn of(shape: &Shape<V>, placed: &Placed<'_, V>) -> Self {
        let (drawing, mut bends) = (shape.drawing(), Vec::new());
        let point = |corner: u32| placed.pose().apply(drawing.vertices[corner as usize]);
        let mut add = |hinge: [V; 2], wings: [V; 2]| {
            let edge = (hinge[1] - hinge[0]).to_3d();
            let across = |wing: V| {
                let arm = (wing - hinge[0]).to_3d();
                if edge == Vec3::ZERO { arm } else { arm - edge * (arm.dot(edge) / edge.dot(edge)) }
            };
            let [first, second] = wings.map(across);
            let bend = first.cross(second).length().atan2(-first.dot(second));
            // Beside a curve there is often a wide flat face, so the narrower facet is the chord.
            let sagitta = first.length().min(second.length()) * (bend / 4.0).tan() / 2.0;
            if bend <= SHARPEST_BEND && sagitta > 0.0 {
                let [a, b, c, d] = [hinge[0], hinge[1], wings[0], wings[1]].map(|at| Aabb { min: at, max: at });
                bends.push((a.union(&b).union(&c).union(&d), sagitta));
            }
        };
        for ring in &drawing.outlines {
            let corner = |index: usize| point(ring[index % ring.len()]);
            (0..ring.len()).for_each(|index| add([corner(index + 1); 2], [corner(index), corner(index + 2)]));
        }
        let mut wings = HashMap::new();
        for [from, to, wing] in drawing.triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]]) {
            if let Some(other) = wings.insert([from.min(to), from.max(to)], wing) {
                add([from, to].map(point), [wing, other].map(point));
            }
        }
        Self(bends)
    }

    /// An estimate of how far the facets in a region are from the curve that they stand for.
    pub fn faceting(&self, region: &Aabb<V>) -> f64 {
        self.0.iter().filter(|bend| bend.0.overlaps(region)).map(|bend| bend.1).fold(0.0, f64::max)
    }
}
