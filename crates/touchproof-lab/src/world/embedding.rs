//! Spells out the shapes that came from files, so that a saved state opens anywhere.

use std::collections::HashMap;

use serde_json::{Map, Value, json};
use touchproof::Vector;
use touchproof_io::{Geometry, Loader, ShapeSpec, Simulation};

/// Each body gets a copy of its shape. Past this many points in all, the state names the files instead.
const MOST_POINTS: usize = 2_000_000;
/// The fields that decide which shape a file gives.
const OF_THE_FILE: &[&str] =
    &["type", "file", "part", "weld", "unit", "up", "layers", "join", "faceting", "scale", "offset", "radius"];

#[derive(Debug, Default)]
pub struct FileShapes {
    /// Each body that names a file, by its place in the scene.
    bodies: HashMap<usize, Value>,
    /// What was loaded, by the fields that asked for it.
    loaded: HashMap<String, ShapeSpec>,
}

impl FileShapes {
    /// The loader has read the scene, so it still has the shapes.
    pub fn of(scene: &Value, loader: &mut Loader) -> Self {
        let (mut shapes, mut points) = (Self::default(), 0);
        for (index, body) in scene["bodies"].as_array().into_iter().flatten().enumerate() {
            visit_files(&mut body.clone(), &mut |shape| {
                let request = take_request(shape);
                if let Ok((spec, _)) = ShapeSpec::from_json(&request, loader) {
                    points += count(spec.geometry());
                    shapes.loaded.insert(request.to_string(), spec);
                    shapes.bodies.entry(index).or_insert_with(|| body.clone());
                }
            });
        }
        if points <= MOST_POINTS { shapes } else { Self::default() }
    }

    pub fn embed_in<V: Vector>(&self, run: &mut Simulation<V>) {
        let ids: Vec<_> = run.world().bodies().map(|(id, _)| id).collect();
        for (&index, body) in &self.bodies {
            let (mut body, mut is_whole) = (body.clone(), true);
            visit_files(&mut body, &mut |shape| match self
                .loaded
                .get(&take_request(shape).to_string())
                .and_then(spelt_out::<V>)
            {
                Some(Value::Object(fields)) => shape.extend(fields),
                _ => is_whole = false,
            });
            if is_whole {
                run.describe(ids[index], &body);
            }
        }
    }
}

fn visit_files(shape: &mut Value, visit: &mut dyn FnMut(&mut Map<String, Value>)) {
    let Some(fields) = shape.as_object_mut() else { return };
    if fields.get("file").is_some_and(Value::is_string) {
        visit(fields);
    } else if let Some(Value::Array(parts)) = fields.get_mut("parts") {
        parts.iter_mut().for_each(|part| visit_files(part, visit));
    }
}

fn take_request(shape: &mut Map<String, Value>) -> Value {
    OF_THE_FILE.iter().filter_map(|&name| Some((name, shape.shift_remove(name)?))).collect()
}

fn count(geometry: &Geometry) -> usize {
    match geometry {
        Geometry::Mesh(mesh) => mesh.vertices.len() + mesh.triangles.len(),
        Geometry::Convex { vertices: points } | Geometry::PointCloud { points, .. } => points.len(),
        Geometry::Polygon(polygon) => polygon.holes.iter().chain([&polygon.outer]).map(Vec::len).sum(),
        Geometry::Compound { parts } => parts.iter().map(|part| count(part.geometry())).sum(),
        _ => 0,
    }
}

/// A file's shapes stand at the origin, so they have no pose to write.
fn spelt_out<V: Vector>(spec: &ShapeSpec) -> Option<Value> {
    let mut fields = match spec.geometry() {
        Geometry::Mesh(mesh) => json!({"vertices": mesh.vertices, "triangles": mesh.triangles}),
        Geometry::Convex { vertices } => {
            json!({"vertices": Value::from_iter(vertices.iter().map(|at| &at[..V::DIM])), "radius": spec.radius})
        }
        Geometry::PointCloud { points, radius } => {
            json!({"points": Value::from_iter(points.iter().map(|at| &at[..V::DIM])), "radius": radius})
        }
        Geometry::Polygon(polygon) => json!({"outer": polygon.outer, "holes": polygon.holes}),
        Geometry::Compound { parts } => json!({"parts": parts.iter().map(spelt_out::<V>).collect::<Option<Value>>()?}),
        _ => return None,
    };
    fields["type"] = spec.geometry().type_name().into();
    Some(fields)
}
