//! Questions about one placed shape, or two.

use touchproof_dynamic::{Placed, Result};
use touchproof_io::Loader;

use crate::answer::Answer;
use crate::arguments::Arguments;
use crate::call::export;
use crate::store::Store;

export!(
    pair_query,
    pair_touches,
    pair_within,
    pair_overlaps,
    pair_covers,
    pair_separation,
    pair_clearance,
    pair_time_of_impact,
    placed_contains,
    placed_nearest_point,
    placed_cast_ray,
    placed_bounding_box
);

#[inline(always)]
fn pair<'s>(store: &'s Store, given: &mut Arguments) -> Result<(Placed<'s>, Placed<'s>)> {
    Ok((given.placed(&store.shapes)?, given.placed(&store.shapes)?))
}

fn pair_query(_: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    answer.json(&touchproof_io::answer(&given.json()?, &mut Loader::without_files())?);
    Ok(())
}

fn pair_touches(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let (a, b) = pair(store, given)?;
    a.touches(&b).map(|verdict| answer.push(verdict))
}

fn pair_within(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let (a, b) = pair(store, given)?;
    a.within(&b, given.number()).map(|verdict| answer.push(verdict))
}

fn pair_overlaps(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let (a, b) = pair(store, given)?;
    a.overlaps(&b).map(|verdict| answer.push(verdict))
}

fn pair_covers(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let (a, b) = pair(store, given)?;
    a.covers(&b).map(|verdict| answer.push(verdict))
}

fn pair_separation(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let (a, b) = pair(store, given)?;
    a.separation(&b).map(|found| answer.row(a.dimension(), &found))
}

/// Gives nothing if they touch.
fn pair_clearance(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let (a, b) = pair(store, given)?;
    a.clearance(&b)?.inspect(|found| answer.row(a.dimension(), found));
    Ok(())
}

fn pair_time_of_impact(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let (a, b) = pair(store, given)?;
    a.time_of_impact(&b, [given.motion(), given.motion()], given.cast()).map(|hit| answer.row(a.dimension(), &hit))
}

fn placed_contains(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    given.placed(&store.shapes)?.contains(given.list()).map(|verdict| answer.push(verdict))
}

fn placed_nearest_point(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let placed = given.placed(&store.shapes)?;
    placed.nearest_point(given.list()).map(|found| answer.row(placed.dimension(), &found))
}

fn placed_cast_ray(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let placed = given.placed(&store.shapes)?;
    placed.cast_ray(&given.ray()).map(|hit| answer.row(placed.dimension(), &hit))
}

fn placed_bounding_box(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    given.placed(&store.shapes).map(|placed| answer.row(placed.dimension(), &placed.bounding_box()))
}
