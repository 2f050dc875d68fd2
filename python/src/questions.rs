//! Arrays of questions about one shape or two. Each shape's poses are an operand, and they come first.

use pyo3::prelude::*;
use touchproof_dynamic::{self as dynamic, Hit, Motion, Ray, Result, Row as _, batch};

use crate::numbers::{cast_terms, refused};
use crate::rows::{Answers, Request, Row};
use crate::shape::Shape;

/// Rays are cast this many at a time, with a look for signals in between.
const RAYS_AT_ONCE: usize = 32;

#[pyfunction]
pub fn ask_pair<'py>(py: Python<'py>, question: &str, a: &Shape, b: &Shape, request: Request<'py>) -> Answers<'py> {
    let (is_quick, a, b) = (a.is_quick && b.is_quick, &a.inner, &b.inner);
    let dimension = batch::dimension_of(a, b).map_err(refused)?;
    macro_rules! ask {
        ($is_quick:expr, |$a:ident, $b:ident, $row:ident| $answer:expr) => {
            request.ask(py, dimension, $is_quick, |$row| {
                let ($a, $b) = (a.at_row($row.get(0))?, b.at_row($row.get(1))?);
                $answer
            })
        };
    }
    match question {
        "touches" if !is_quick => ask!(false, |a, b, row| a.touches(&b)),
        "touches" => request.answer_blocks(py, 1, &|first, out| {
            let pair = |row| Ok([(a, first.at(row).get(0)), (b, first.at(row).get(1))]);
            let rows = first.run_of(out.len());
            batch::touches(dimension, rows, pair, |row, verdict| out[row - first.number()] = verdict.into())
                .map_err(|error| first.batch_fault(&error))
        }),
        "within" => ask!(is_quick, |a, b, row| a.within(&b, row.get(2)[0])),
        // Even between convex shapes, a tie or a volume can take long.
        "overlaps" => ask!(false, |a, b, row| a.overlaps(&b)),
        "covers" => ask!(false, |a, b, row| a.covers(&b)),
        "shared_region" => ask!(false, |a, b, row| a.shared_region(&b)),
        "distance" => ask!(is_quick, |a, b, row| Ok(a.separation(&b)?.distance)),
        "separation" => ask!(is_quick, |a, b, row| a.separation(&b)),
        // So can a cast with spin, which may take many steps.
        "time_of_impact" => ask!(false, |a, b, row| {
            let motions = [2, 3].map(|operand| Motion::from_row(dimension, row.get(operand)));
            a.time_of_impact(&b, motions, cast_terms(row.get(4)))
        }),
        _ => Err(refused(question)),
    }
}

#[pyfunction]
pub fn ask_shape<'py>(py: Python<'py>, question: &str, shape: &Shape, request: Request<'py>) -> Answers<'py> {
    let (is_quick, dimension, shape) = (shape.is_quick, shape.inner.dimension(), &shape.inner);
    match question {
        "contains" => request.ask(py, dimension, is_quick, |row| shape.at_row(row.get(0))?.contains(row.get(1))),
        "nearest_point" => {
            request.ask(py, dimension, is_quick, |row| shape.at_row(row.get(0))?.nearest_point(row.get(1)))
        }
        "cast_ray" => {
            let width = Option::<Hit>::width(dimension);
            request.answer_blocks(py, width, &|first, out| {
                let runs = out.chunks_mut(RAYS_AT_ONCE * width).enumerate();
                let runs = runs.map(|(at, out)| (first.after(at * RAYS_AT_ONCE), out));
                runs.take_while(|(row, _)| is_quick || !row.is_interrupted())
                    .try_for_each(|(row, out)| cast_rays(shape, row, out).map_err(|error| row.batch_fault(&error)))
            })
        }
        "bounding_box" => request.ask(py, dimension, is_quick, |row| Ok(shape.at_row(row.get(0))?.bounding_box())),
        _ => Err(refused(question)),
    }
}

/// Consecutive rows that one pose was broadcast to are a batch.
fn cast_rays(shape: &dynamic::Shape, first: Row, out: &mut [f64]) -> Result<()> {
    let (dimension, width) = (shape.dimension(), Option::<Hit>::width(shape.dimension()));
    let mut left = first.run_of(out.len() / width);
    while !left.is_empty() {
        let pose = first.at(left.start).get(0);
        let end = left.clone().find(|&row| !std::ptr::eq(first.at(row).get(0), pose)).unwrap_or(left.end);
        let placed = shape.at_row(pose).map_err(|error| error.in_row(left.start))?;
        let put = |row, hit: Option<Hit>| hit.put(dimension, &mut out[(row - first.number()) * width..]);
        batch::cast_rays(&placed, left.start..end, |row| ray(first.at(row), 1), put)?;
        left.start = end;
    }
    Ok(())
}

/// From three operands: the origin, the direction and the latest time.
#[inline]
pub fn ray(row: Row<'_>, first: usize) -> Ray<'_> {
    Ray { origin: row.get(first), direction: row.get(first + 1), max_time: row.get(first + 2)[0] }
}
