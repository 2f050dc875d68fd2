//! A sheet or envelope that the other parts must lie inside.
//!
//! All that is outside it becomes a solid, so that sticking out is an overlap, and the margin a clearance.

use std::any::Any;

use anyhow::{Context, Result, ensure};
use touchproof::{Drawing, Groups, Placed, Pose, Shape, ShapeId, Vec2, Vec3, Vector};

use super::parts::{Assembly, Remark};

pub struct Envelope<V: Vector> {
    pub id: ShapeId,
    pub margin: f64,
    outside: Shape<V>,
    pose: Pose<V>,
}

impl<V: Vector> Envelope<V> {
    /// The part then makes no pairs in the scene.
    pub fn of(assembly: &mut Assembly<V>, id: ShapeId, margin: f64) -> Result<Self> {
        let (shape, pose) = (assembly.scene.shape(id)?.clone(), assembly.scene.get(id)?.pose());
        let (drawing, volume) = (shape.drawing(), shape.mass_properties().volume);
        ensure!(drawing.half_spaces.is_empty(), "it has no bound");
        ensure!(volume > 0.0, "it encloses nothing");
        let far_end = |part| {
            Ok((assembly.scene.get(part)?.pose().position() - pose.position()).length()
                + assembly.scene.shape(part)?.reach())
        };
        let half = 2.0
            * (assembly
                .scene
                .ids()
                .map(far_end)
                .try_fold(0.0, |most, end: Result<f64>| end.map(|end| end.max(most)))?
                + margin);
        let outside: Box<dyn Any> = if V::DIM == 2 {
            Box::new(around_outlines(&drawing, half)?)
        } else {
            Box::new(around_triangles(&drawing, half)?)
        };
        let outside = outside.downcast_ref::<Shape<V>>().context("a shape has two dimensions or three")?.clone();

        let lost = outside.mass_properties().volume + volume - (2.0 * half).powi(V::DIM as i32);
        if lost > 1e-12 * half.powi(V::DIM as i32) {
            let remark = "margins and amounts outside it are measured to facets within its round sides".to_owned();
            assembly.notes.push(Remark { part: assembly.name(id).to_owned(), remark });
        }
        assembly.scene.set_groups(id, Groups { member_of: 0, meets: 0 })?;
        Ok(Self { id, margin, outside, pose })
    }

    pub fn outside(&self) -> Placed<'_, V> {
        self.outside.at(self.pose)
    }
}

/// A square with the outlines as its holes, and their holes as islands.
fn around_outlines<V: Vector>(drawing: &Drawing<V>, half: f64) -> Result<Shape<Vec2>> {
    let point = |&corner: &u32| Vec2::from_3d(drawing.vertices[corner as usize].to_3d());
    let area = |ring: &[Vec2]| ring.windows(2).map(|edge| (edge[0] - ring[0]).cross(edge[1] - ring[0])).sum::<f64>();
    let rings = drawing.outlines.iter().map(|ring| ring.iter().map(point).collect::<Vec<_>>());
    let (outlines, holes): (Vec<_>, Vec<_>) = rings.partition(|ring| area(ring) > 0.0);
    let square = [[-half, -half], [half, -half], [half, half], [-half, half]].map(Vec2::from);
    let mut parts = vec![Shape::polygon_with_holes(&square, &outlines).context("its outlines must not overlap")?];
    for hole in holes {
        parts.push(Shape::polygon(&hole)?);
    }
    Ok(Shape::compound(&parts.into_iter().map(|part| (part, Pose::IDENTITY)).collect::<Vec<_>>())?)
}

/// A cube with the triangles turned inwards, as a cavity.
fn around_triangles<V: Vector>(drawing: &Drawing<V>, half: f64) -> Result<Shape<Vec3>> {
    let Drawing { mut vertices, mut triangles, .. } = Shape::cuboid([half; 3])?.drawing();
    let first = vertices.len() as u32;
    vertices.extend(drawing.vertices.iter().map(|vertex| vertex.to_3d()));
    triangles.extend(drawing.triangles.iter().map(|&[a, b, c]| [a, c, b].map(|corner| first + corner)));
    Ok(Shape::mesh(&vertices, &triangles)?)
}
