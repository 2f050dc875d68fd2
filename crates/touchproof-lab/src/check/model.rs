//! What the page draws of a check: the parts once, their poses with each finding, and shared regions.

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use touchproof::{Placed, Pose, Rotation, Shape, Vector};

use crate::protocol::{Reply, point, points};

const MOST_PARTS: usize = 10_000;
const MOST_TRIANGLES: usize = 3_000_000;

/// Adds the parts to a description. The numbers hold each one's vertices, and then its triangles.
pub fn with_parts<V: Vector>(mut description: Value, parts: &[(&str, &Shape<V>)]) -> Result<Reply> {
    ensure!(parts.len() <= MOST_PARTS, "the lab draws at most {MOST_PARTS} parts; `touchproof check` takes more");
    let (mut numbers, mut drawn, mut triangles) = (Vec::new(), Vec::new(), 0);
    for (name, shape) in parts {
        let drawing = shape.drawing();
        triangles += drawing.triangles.len().max(drawing.vertices.len());
        ensure!(
            triangles <= MOST_TRIANGLES,
            "the lab draws at most {MOST_TRIANGLES} triangles; `touchproof check` takes more"
        );
        numbers.extend(drawing.vertices.iter().flat_map(|vertex| <[f64; 3]>::from(vertex.to_3d())));
        numbers.extend(drawing.triangles.as_flattened().iter().map(|&corner| f64::from(corner)));
        drawn.push(json!({
            "name": name,
            "vertices": drawing.vertices.len(),
            "triangles": drawing.triangles.len(),
            "outlines": drawing.outlines,
            "half_spaces": Value::from_iter(drawing.half_spaces.into_iter().map(points)),
        }));
    }
    (description["dimension"], description["parts"]) = (V::DIM.into(), drawn.into());
    Ok(Reply { value: description, numbers })
}

pub fn poses<V: Vector>(poses: impl Iterator<Item = Pose<V>>) -> Value {
    poses
        .map(|pose| json!({"position": point(pose.position()), "rotation": pose.rotation().to_array().as_ref()}))
        .collect()
}

/// Facets are convex, so a fan cuts each into triangles.
pub fn region<V: Vector>(a: &Placed<'_, V>, b: &Placed<'_, V>) -> Vec<f64> {
    let corners = |facet: Vec<V>| match V::DIM {
        2 => facet,
        _ => (2..facet.len()).flat_map(|last| [facet[0], facet[last - 1], facet[last]]).collect(),
    };
    a.shared_boundary(b).into_iter().flat_map(corners).flat_map(|corner| <[f64; 3]>::from(corner.to_3d())).collect()
}
