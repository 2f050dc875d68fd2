//! A shape with its place.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::context::Context;
use super::geometry::{KINDS, Kind, stretch};
use super::sampled;
use crate::description::build::ShapeCache;
use crate::error::{refuse, shortened, suggestion};
use crate::formats::{Request, ShapeKind};
use crate::json::fields::{self, Fields, in_range};
use crate::{Dimension, Error, FileOptions, Geometry, Loader, Point, Result, Rotation, limits};

pub(super) const COMMON_FIELDS: &[&str] =
    &["type", "name", "position", "rotation", "degrees", "axis", "scale", "dimension"];

/// A shape and where it stands. Cheap to clone.
#[derive(Clone, Debug)]
pub struct ShapeSpec {
    pub(crate) core: Arc<SharedGeometry>,
    /// The radius that widens the core. It is 0 for all but a ball, capsule, box or convex.
    pub radius: f64,
    /// Where its origin stands.
    pub position: Point,
    /// How it is turned about its origin.
    pub rotation: Option<Rotation>,
}

/// What all shapes from one reading of a file share.
#[derive(Debug)]
pub(crate) struct SharedGeometry {
    geometry: Geometry,
    pub built: ShapeCache,
}

impl SharedGeometry {
    pub fn new(geometry: Geometry) -> Arc<Self> {
        Arc::new(Self { geometry, built: ShapeCache::default() })
    }
}

/// What the compounds around a shape pass down to it.
#[derive(Clone, Copy)]
struct Nesting {
    scale: f64,
    depth: usize,
}

impl ShapeSpec {
    /// The geometry at the origin, unturned and unwidened.
    pub fn new(geometry: Geometry) -> Self {
        Self { core: SharedGeometry::new(geometry), radius: 0.0, position: Point::default(), rotation: None }
    }

    /// Reads one shape. Its dimension is `None` if nothing in it tells, as for a ball at the origin.
    pub fn from_json(value: &Value, loader: &mut Loader) -> Result<(Self, Option<Dimension>)> {
        let mut context = Context::new(loader);
        Ok((Self::read(Fields::of(value, "a shape")?, &[], &mut context)?, context.dimension))
    }

    /// The shape in its own frame.
    pub fn geometry(&self) -> &Geometry {
        &self.core.geometry
    }

    /// `other_fields` are those that the caller reads from the same object.
    pub(super) fn read(fields: Fields, other_fields: &[&str], context: &mut Context) -> Result<Self> {
        Self::read_within(fields, other_fields, context, Nesting { scale: 1.0, depth: 0 })
    }

    fn read_within(fields: Fields, other_fields: &[&str], context: &mut Context, outer: Nesting) -> Result<Self> {
        if !fields.has("type") {
            // A misspelt "type" is better named than reported missing.
            let every_kind = KINDS.iter().map(|kind| kind.fields);
            fields.allow(&every_kind.chain([COMMON_FIELDS, other_fields]).collect::<Vec<_>>(), "a shape")?;
        }
        let kind = fields.required("type", kind_named)?;
        fields.allow(&[kind.fields, COMMON_FIELDS, other_fields], &format!("a shape of type {}", kind.name))?;
        context.read_dimension(fields)?;
        if let Some(dimension) = kind.dimension {
            context.settle(dimension).map_err(|error| error.in_field("type"))?;
        }
        let radius = match kind.name {
            "ball" | "capsule" => fields.required("radius", fields::non_negative)?,
            "box" | "convex" => fields.optional("radius", fields::non_negative)?.unwrap_or(0.0),
            _ => 0.0,
        };
        let stretches = radius == 0.0 && matches!(kind.name, "box" | "convex" | "ellipsoid" | "polygon" | "mesh");
        let scale = fields.optional("scale", |value| read_scale(value, stretches, context))?;
        let scale = scale.unwrap_or([1.0; 3]).map(|factor| factor * outer.scale);
        let core = if fields.has("file") {
            load(kind, fields, scale, context)?
        } else if let Some(field) = FileOptions::FIELDS.into_iter().find(|field| fields.has(field)) {
            return Err(Error::new("this applies only to a \"file\"").in_field(field));
        } else if kind.name == "compound" {
            let inner = Nesting { scale: scale[0], depth: outer.depth + 1 };
            SharedGeometry::new(fields.required("parts", |parts| compound(parts, context, inner))?)
        } else {
            SharedGeometry::new(
                Geometry::read(kind.name, fields, context)?.scaled(scale).map_err(|e| e.in_field("scale"))?,
            )
        };
        let core = fields.optional("offset", |by| offset(&core.geometry, fields::number(by)?))?.unwrap_or(core);
        let mut position = fields.optional("position", |value| context.vector(value))?.unwrap_or_default();
        stretch(&mut position, [outer.scale; 3]).map_err(|error| error.in_field("position"))?;
        let radius = in_range(radius * scale[0].abs()).map_err(|error| error.in_field("scale"))?;
        Ok(Self { core, radius, position, rotation: Rotation::read(fields, context)? })
    }
}

fn kind_named(value: &Value) -> Result<&'static Kind> {
    let name = fields::text(value)?;
    match KINDS.iter().find(|kind| kind.spellings().any(|spelling| spelling.eq_ignore_ascii_case(name.trim()))) {
        Some(kind) => Ok(kind),
        None => {
            refuse!("unknown type {:?}; {}", shortened(name), suggestion(name, KINDS.iter().flat_map(Kind::spellings)))
        }
    }
}

fn read_scale(value: &Value, stretches: bool, context: &mut Context) -> Result<Point> {
    if !value.is_array() {
        return Ok([fields::positive(value)?; 3]);
    }
    if !stretches {
        refuse!("this shape takes a single factor, since it cannot be stretched along one axis");
    }
    let [x, y, z] = context.vector(value)?;
    let scale = [x, y, if context.dimension == Some(Dimension::Two) { 1.0 } else { z }];
    if scale.contains(&0.0) {
        refuse!("a factor cannot be zero");
    }
    Ok(scale)
}

fn load(kind: &Kind, fields: Fields, scale: Point, context: &mut Context) -> Result<Arc<SharedGeometry>> {
    ["vertices", "triangles", "outer", "holes", "points"]
        .into_iter()
        .try_for_each(|field| fields.either("file", field))?;
    let wanted = match kind.name {
        "mesh" => ShapeKind::Mesh,
        "polygon" => ShapeKind::Polygon,
        "point_cloud" => ShapeKind::Cloud { radius: sampled::radius(fields)?.to_bits() },
        _ => ShapeKind::Hull,
    };
    let (part, weld) = (fields.optional("part", fields::name)?, fields.optional("weld", fields::fraction)?);
    let options = FileOptions::of_shape(fields)?;
    fields.required("file", |file| {
        let request = Request::new(wanted, part, weld, scale, &options);
        let (dimension, core) = context.loader.load(Path::new(fields::text(file)?), &options, request)?;
        context.settle(dimension).map(|()| core)
    })
}

#[cfg(feature = "offset")]
fn offset(geometry: &Geometry, distance: f64) -> Result<Arc<SharedGeometry>> {
    geometry.offset(distance).map(SharedGeometry::new)
}

#[cfg(not(feature = "offset"))]
fn offset(_: &Geometry, _: f64) -> Result<Arc<SharedGeometry>> {
    refuse!("this build has no offsets; turn on the feature \"offset\" of touchproof-io")
}

fn compound(parts: &Value, context: &mut Context, inner: Nesting) -> Result<Geometry> {
    if inner.depth > limits::NESTING {
        refuse!("compounds are nested past the limit of {} levels", limits::NESTING);
    }
    let part = |part: &Value| ShapeSpec::read_within(Fields::of(part, "a shape")?, &[], context, inner);
    match fields::list(parts, limits::BODIES, part)? {
        parts if parts.is_empty() => refuse!("there must be at least one part"),
        parts => Ok(Geometry::Compound { parts }),
    }
}
