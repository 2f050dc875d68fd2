//! The fields of point clouds, height fields and voxel grids. In a list of readings, `null` is one that is missing.

use serde_json::Value;

use super::context::Context;
use crate::error::refuse;
use crate::json::fields::{self, Fields, mismatch};
use crate::{Geometry, Result, limits};

pub(super) fn point_cloud(fields: Fields, context: &mut Context) -> Result<Geometry> {
    let mut point = |value: &Value| if value.is_null() { Ok([f64::NAN; 3]) } else { context.vector(value) };
    let points = fields.required("points", |list| fields::list(list, limits::VERTICES, &mut point))?;
    Ok(Geometry::PointCloud { points, radius: radius(fields)? })
}

pub(super) fn radius(fields: Fields) -> Result<f64> {
    Ok(fields.optional("radius", fields::non_negative)?.unwrap_or(0.0))
}

pub(super) fn height_field(fields: Fields) -> Result<Geometry> {
    let height = |value: &Value| if value.is_null() { Ok(f64::NAN) } else { fields::number(value) };
    let mut columns = None;
    let row = |value: &Value| {
        let row = fields::list(value, limits::VERTICES, height)?;
        match *columns.get_or_insert(row.len()) {
            first if first == row.len() => Ok(row),
            first => refuse!("this row has {} heights, but the first has {first}", row.len()),
        }
    };
    let heights = fields.required("heights", |rows| fields::list(rows, limits::VERTICES, row))?.concat();
    let spacing = fields.required("spacing", |value| match value.is_array() {
        true => fields::array(value, "a number, or a list of 2", fields::positive),
        false => Ok([fields::positive(value)?; 2]),
    })?;
    let base = fields.optional("base", fields::number)?;
    Ok(Geometry::HeightField { heights, columns: columns.unwrap_or(0), spacing, base })
}

pub(super) fn voxels(fields: Fields) -> Result<Geometry> {
    let index = |value: &Value| match value.as_f64() {
        Some(number) if f64::from(number as i32) == number => Ok(number as i32),
        _ => Err(mismatch("a whole number of 32 bits", value)),
    };
    let cell = |value: &Value| fields::array(value, "a list of 3 whole numbers", index);
    let cells = fields.required("cells", |cells| fields::list(cells, limits::VERTICES, cell))?;
    Ok(Geometry::Voxels { cells, size: fields.required("size", fields::positive)? })
}
