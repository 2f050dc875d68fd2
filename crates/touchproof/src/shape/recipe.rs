//! A shape as the arguments of a constructor that builds the very same shape again: its form for `serde`.
//!
//! The names are part of the saved form, and so is the order of the variants, which binary formats go by. Only append.

use std::any::Any;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::composite::Compound;
use super::{PartShape, Shape};
use crate::error::Error;
use crate::math::{Pose, Vec2, Vec3, Vector};

type Built<V> = Result<Shape<V>, Box<dyn std::error::Error>>;

pub(crate) type ShapeRecipe<V> = Recipe<V, CompoundRecipe<V, Pose<V>>>;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Shape", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Recipe<V, C> {
    Ball {
        radius: f64,
    },
    Capsule {
        a: V,
        b: V,
        radius: f64,
    },
    Cuboid {
        half_extents: V,
        radius: f64,
    },
    Convex {
        points: Vec<V>,
        radius: f64,
    },
    Cylinder {
        half_height: f64,
        radius: f64,
    },
    Cone {
        half_height: f64,
        radius: f64,
    },
    Ellipsoid {
        radii: V,
    },
    HalfSpace {
        normal: V,
    },
    Polygon {
        outline: Vec<Vec2>,
        holes: Vec<Vec<Vec2>>,
    },
    Mesh {
        vertices: Vec<Vec3>,
        triangles: Vec<[u32; 3]>,
    },
    Compound(C),
    /// `numbers` are what answers call the points. Any that are left out are their own indices.
    PointCloud {
        points: Vec<V>,
        radius: f64,
        #[serde(default)]
        numbers: Vec<u32>,
    },
}

/// A shape that several parts share is listed once.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Compound", deny_unknown_fields)]
pub(crate) struct CompoundRecipe<V, P> {
    shapes: Vec<Recipe<V, NoCompound>>,
    parts: Vec<PartRecipe<P>>,
}

/// Nesting is written as chains of poses, so reading never recurses, and no input can overflow the stack.
#[derive(Serialize, Deserialize)]
enum NoCompound {}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Part", deny_unknown_fields)]
struct PartRecipe<P> {
    /// What answers call it, by default its own index. The members of a nested compound share one number.
    number: Option<u32>,
    shape: usize,
    /// Outermost first.
    poses: Vec<P>,
}

impl<V: Vector> Shape<V> {
    #[inline(never)]
    pub(crate) fn recipe(&self) -> ShapeRecipe<V> {
        let of_compound = |compound: &Compound<V>| match compound.as_cloud() {
            Some(cloud) => Recipe::PointCloud {
                points: cloud.points.to_vec(),
                radius: cloud.radius,
                numbers: cloud.numbers.clone(),
            },
            None => Recipe::Compound(CompoundRecipe::of(compound)),
        };
        self.0.as_part().map_or_else(of_compound, PartShape::recipe)
    }

    #[inline(never)]
    pub(crate) fn from_recipe(recipe: ShapeRecipe<V>) -> Built<V> {
        recipe.build(CompoundRecipe::build)
    }
}

impl<V: Vector, C> Recipe<V, C> {
    fn build(self, compound: fn(C) -> Built<V>) -> Built<V> {
        let shape = match self {
            Self::Ball { radius } => Shape::ball(radius),
            Self::Capsule { a, b, radius } => Shape::capsule(a, b, radius),
            Self::Cuboid { half_extents, radius } => Shape::cuboid(half_extents)?.rounded(radius),
            Self::Convex { points, radius } => Shape::convex(&points)?.rounded(radius),
            Self::Cylinder { half_height, radius } => in_dimension("a cylinder", Shape::cylinder(half_height, radius)?),
            Self::Cone { half_height, radius } => in_dimension("a cone", Shape::cone(half_height, radius)?),
            Self::Ellipsoid { radii } => Shape::ellipsoid(radii),
            Self::HalfSpace { normal } => Shape::half_space(normal),
            Self::Polygon { outline, holes } => in_dimension("a polygon", Shape::polygon_with_holes(&outline, &holes)?),
            Self::Mesh { vertices, triangles } => in_dimension("a mesh", Shape::mesh(&vertices, &triangles)?),
            Self::Compound(parts) => return compound(parts),
            Self::PointCloud { points, radius, numbers } => Shape::numbered_cloud(points, numbers, radius),
        };
        Ok(shape?)
    }
}

fn in_dimension<V: Vector>(what: &'static str, shape: impl Any) -> Result<Shape<V>, Error> {
    (&shape as &dyn Any).downcast_ref().cloned().ok_or(Error::WrongDimension { what, dimension: V::DIM })
}

impl<V: Vector> CompoundRecipe<V, Pose<V>> {
    fn of(compound: &Compound<V>) -> Self {
        let (mut shapes, mut parts, mut numbers) = (Vec::new(), Vec::new(), FxHashMap::default());
        for member in compound.members() {
            let shape = *numbers.entry(Arc::as_ptr(&member.shape.0)).or_insert_with(|| {
                shapes.push(member.as_part().recipe());
                shapes.len() - 1
            });
            parts.push(PartRecipe { number: Some(member.part), shape, poses: member.poses.to_vec() });
        }
        Self { shapes, parts }
    }

    fn build(self) -> Built<V> {
        let shapes = self.shapes.into_iter().map(|shape| shape.build(|never| match never {}));
        let shapes = shapes.collect::<Result<Vec<_>, _>>()?;
        let mut parts = Vec::new();
        for (part, PartRecipe { shape, poses, .. }) in self.parts.iter().enumerate() {
            let no_shape =
                || format!("part {part} names shape {shape}, but there are {}, counted from 0", shapes.len());
            let shape = shapes.get(*shape).ok_or_else(no_shape)?.clone();
            let (&outer, inner) = poses.split_first().ok_or_else(|| format!("part {part} has no pose"))?;
            parts.push((inner.iter().try_rfold(shape, |shape, &pose| Shape::compound(&[(shape, pose)]))?, outer));
        }
        Ok(Shape::numbered_compound(&parts, &|index| self.parts[index].number.unwrap_or(index as u32))?)
    }
}
