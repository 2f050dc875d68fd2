//! The batches that have kernels of their own. Any other is a loop over the single query.
//!
//! Each takes a range of row numbers, a function that gives a row's operands, and one that takes its answer. So a
//! binding keeps its own layout, strides and broadcasting. They run on the caller's thread, since each binding has its
//! own rules for threads. An error names the first bad [row](crate::Error::row); some before it may have been answered.

use std::ops::Range;

use touchproof::{Batch, Vec2, Vec3, Vector};

use crate::either::{both, each};
use crate::pose::from_row;
use crate::{Error, Hit, Placed, Ray, Result, Shape};

/// The rows that are converted at a time. They stay in the cache.
const ROWS_AT_ONCE: usize = 512;

/// The range in pieces of at most this length.
pub fn blocks(rows: Range<usize>, length: usize) -> impl Iterator<Item = Range<usize>> {
    rows.clone().step_by(length).map(move |start| start..rows.end.min(start.saturating_add(length)))
}

/// Whether pairs touch, on SIMD lanes. A row gives two shapes of this dimension, each with the row of its pose.
pub fn touches<'a>(
    dimension: usize,
    rows: Range<usize>,
    pair: impl Fn(usize) -> Result<[(&'a Shape, &'a [f64]); 2]>,
    answer: impl FnMut(usize, bool),
) -> Result<()> {
    fn typed<'a, V: Vector>((shape, row): (&'a Shape, &[f64])) -> Result<touchproof::Placed<'a, V>> {
        Ok(shape.0.get::<touchproof::Shape<V>>()?.at(from_row(row)?))
    }
    match dimension {
        2 => touches_typed::<Vec2>(rows, |row| pair(row).and_then(|[a, b]| Ok((typed(a)?, typed(b)?))), answer),
        3 => touches_typed::<Vec3>(rows, |row| pair(row).and_then(|[a, b]| Ok((typed(a)?, typed(b)?))), answer),
        _ => Err(Error::no_such_dimension(dimension)),
    }
}

/// The same for shapes that are placed already, in the library's types.
pub fn touches_typed<'a, V: Vector>(
    rows: Range<usize>,
    pair: impl Fn(usize) -> Result<(touchproof::Placed<'a, V>, touchproof::Placed<'a, V>)>,
    mut answer: impl FnMut(usize, bool),
) -> Result<()> {
    let (mut pairs, mut verdicts) = (Vec::with_capacity(rows.len().min(ROWS_AT_ONCE)), [false; ROWS_AT_ONCE]);
    for block in blocks(rows, ROWS_AT_ONCE) {
        pairs.clear();
        for row in block.clone() {
            pairs.push(pair(row).map_err(|error| error.in_row(row))?);
        }
        Batch::new().threads(1).touches(&pairs, &mut verdicts[..pairs.len()])?;
        block.zip(&verdicts).for_each(|(row, &verdict)| answer(row, verdict));
    }
    Ok(())
}

/// Where rays first meet one shape. Neighbours from one origin go through a mesh as a packet.
pub fn cast_rays<'a>(
    placed: &Placed,
    rows: Range<usize>,
    ray: impl Fn(usize) -> Ray<'a>,
    mut answer: impl FnMut(usize, Option<Hit>),
) -> Result<()> {
    const RAYS_AT_ONCE: usize = 32;
    each!(&placed.0, placed => {
        let (mut rays, mut hits) = (Vec::with_capacity(rows.len().min(RAYS_AT_ONCE)), [None; RAYS_AT_ONCE]);
        for block in blocks(rows, RAYS_AT_ONCE) {
            rays.clear();
            for row in block.clone() {
                rays.push(ray(row).typed().map_err(|error| error.in_row(row))?);
            }
            Batch::new().threads(1).cast_rays(placed, &rays, &mut hits[..rays.len()])?;
            block.zip(&hits).for_each(|(row, hit)| answer(row, hit.map(Into::into)));
        }
        Ok(())
    })
}

/// Refuses two shapes that differ in dimension, and gives it. A batch of no rows would not notice.
pub fn dimension_of(a: &Shape, b: &Shape) -> Result<usize> {
    both!(&a.0, &b.0, (_, _) => Ok(a.dimension()))
}
