//! Many questions in one call, on threads that end with it. So a process may fork afterwards.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use touchproof_dynamic::{batch, Error, Placed, Result};

use crate::answers::{tp_cast, tp_hit, tp_nearest_point, tp_ray, tp_separation, tp_shared_region};
use crate::edge::{array, unused};
use crate::shape::tp_placed;
use crate::status::{call, tp_status};

/// Work that ends sooner is not worth starting a thread for.
const ALONE_FOR: Duration = Duration::from_micros(200);
const MOST_ROWS_IN_BLOCK: usize = 512;
/// Rows differ in cost, so each thread should come back for more.
const BLOCKS_FOR_THREAD: usize = 8;

/// Fills the answers a block at a time. An error is that of the lowest bad row.
pub(crate) fn each_block<T: Send>(
    answers: &mut [MaybeUninit<T>],
    threads: usize,
    fill: impl Fn(Range<usize>, &mut [MaybeUninit<T>]) -> Result<()> + Sync,
) -> Result<()> {
    if threads == 1 || answers.len() <= 1 {
        return fill(0..answers.len(), answers);
    }
    static CORES: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
    let cores = *CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from));
    let threads = if threads == 0 { cores } else { threads.min(cores) };
    let length = (answers.len() / (threads * BLOCKS_FOR_THREAD)).clamp(1, MOST_ROWS_IN_BLOCK);
    let blocks = Mutex::new(batch::blocks(0..answers.len(), length).zip(answers.chunks_mut(length)));
    let next = || blocks.lock().unwrap_or_else(PoisonError::into_inner).next();

    let start = Instant::now();
    while start.elapsed() < ALONE_FOR {
        let Some((rows, block)) = next() else { return Ok(()) };
        fill(rows, block)?;
    }
    // Blocks are taken in order and always finished, so the lowest bad row is among those found.
    let work = || {
        let error = std::iter::from_fn(next).find_map(|(rows, block)| fill(rows, block).err());
        std::iter::from_fn(next).for_each(drop);
        error
    };
    let error = thread::scope(|scope| {
        // Where no more threads can start, those that did share the rows.
        let others: Vec<_> =
            (1..threads).filter_map(|_| thread::Builder::new().spawn_scoped(scope, work).ok()).collect();
        let own = work();
        let others = others
            .into_iter()
            .filter_map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        others.chain(own).min_by_key(Error::row)
    });
    error.map_or(Ok(()), Err)
}

pub(crate) fn each_row<T: Send>(
    answers: &mut [MaybeUninit<T>],
    threads: usize,
    ask: impl Fn(usize) -> Result<T> + Sync,
) -> Result<()> {
    each_block(answers, threads, |rows, block| {
        for (row, answer) in rows.zip(block) {
            answer.write(ask(row).map_err(|error| error.in_row(row))?);
        }
        Ok(())
    })
}

/// The pairs of a batch. Start from zeros. Each answer is that of the single query, whatever the threads.
/// A message names the first bad row, and leaves the answers unfit for use.
#[repr(C)]
pub struct tp_pairs {
    pub a: *const tp_placed,
    pub a_count: usize,
    /// The two counts are equal, or one of them is 1, and that shape is in every pair.
    pub b: *const tp_placed,
    pub b_count: usize,
    pub threads: usize,
    pub reserved: [u64; 2],
}

struct Pairs<'a> {
    sides: [&'a [tp_placed]; 2],
    count: usize,
    threads: usize,
}

impl<'a> Pairs<'a> {
    unsafe fn of(pairs: *const tp_pairs) -> Result<Self> {
        let pairs = take!(input(pairs));
        unused("pairs.reserved", &pairs.reserved)?;
        let count = match (pairs.a_count, pairs.b_count) {
            (1, count) | (count, 1) => count,
            (a, b) if a == b => a,
            (a, b) => return Err(Error::argument(format_args!("the counts {a} and {b} differ, and neither is 1"))),
        };
        let sides = [array("pairs.a", pairs.a, pairs.a_count)?, array("pairs.b", pairs.b, pairs.b_count)?];
        Ok(Self { sides, count, threads: pairs.threads })
    }

    #[inline(always)]
    fn get(&self, row: usize) -> [&'a tp_placed; 2] {
        let [a, b] = self.sides;
        [&a[row.min(a.len() - 1)], &b[row.min(b.len() - 1)]]
    }
}

unsafe fn on_pairs<T: Send>(
    pairs: *const tp_pairs,
    answers: *mut T,
    ask: impl Fn(&Placed, &Placed) -> Result<T> + Sync,
) -> Result<()> {
    let pairs = Pairs::of(pairs)?;
    each_row(take!(outputs(answers, pairs.count)), pairs.threads, |row| {
        let [a, b] = pairs.get(row);
        a.ask_with(b, &ask)
    })
}

/// tp_pair_touches for each pair, on SIMD lanes. All have one dimension.
#[no_mangle]
pub unsafe extern "C" fn tp_batch_touches(pairs: *const tp_pairs, answers: *mut bool) -> tp_status {
    call(|| {
        let pairs = Pairs::of(pairs)?;
        let is_planar = pairs.sides[0].first().is_some_and(|first| first.pose.dimension == 2);
        each_block(take!(outputs(answers, pairs.count)), pairs.threads, |rows, block| {
            let first = rows.start;
            let answer = |row: usize, verdict| block[row - first] = MaybeUninit::new(verdict);
            if is_planar {
                batch::touches_typed(rows, |row| Ok((pairs.get(row)[0].planar()?, pairs.get(row)[1].planar()?)), answer)
            } else {
                batch::touches_typed(
                    rows,
                    |row| Ok((pairs.get(row)[0].spatial()?, pairs.get(row)[1].spatial()?)),
                    answer,
                )
            }
        })
    })
}

#[no_mangle]
pub unsafe extern "C" fn tp_batch_within(pairs: *const tp_pairs, distance: f64, answers: *mut bool) -> tp_status {
    call(|| on_pairs(pairs, answers, |a, b| a.within(b, distance)))
}

#[no_mangle]
pub unsafe extern "C" fn tp_batch_overlaps(pairs: *const tp_pairs, answers: *mut bool) -> tp_status {
    call(|| on_pairs(pairs, answers, |a, b| a.overlaps(b)))
}

#[no_mangle]
pub unsafe extern "C" fn tp_batch_covers(pairs: *const tp_pairs, answers: *mut bool) -> tp_status {
    call(|| on_pairs(pairs, answers, |a, b| a.covers(b)))
}

#[no_mangle]
pub unsafe extern "C" fn tp_batch_separation(pairs: *const tp_pairs, answers: *mut tp_separation) -> tp_status {
    call(|| on_pairs(pairs, answers, |a, b| Ok(a.separation(b)?.into())))
}

#[no_mangle]
pub unsafe extern "C" fn tp_batch_clearance(pairs: *const tp_pairs, answers: *mut tp_separation) -> tp_status {
    call(|| on_pairs(pairs, answers, |a, b| Ok(a.clearance(b)?.unwrap_or_default().into())))
}

#[no_mangle]
pub unsafe extern "C" fn tp_batch_shared_region(pairs: *const tp_pairs, answers: *mut tp_shared_region) -> tp_status {
    call(|| on_pairs(pairs, answers, |a, b| Ok(a.shared_region(b)?.into())))
}

/// There is a cast for each pair.
#[no_mangle]
pub unsafe extern "C" fn tp_batch_time_of_impact(
    pairs: *const tp_pairs,
    casts: *const tp_cast,
    answers: *mut tp_hit,
) -> tp_status {
    call(|| {
        let pairs = Pairs::of(pairs)?;
        let casts = take!(array(casts, pairs.count));
        each_row(take!(outputs(answers, pairs.count)), pairs.threads, |row| {
            let [a, b] = pairs.get(row);
            a.ask_with(b, |a, b| {
                let (motions, cast) = casts[row].of_pair(a.dimension())?;
                Ok(a.time_of_impact(b, motions, cast)?.into())
            })
        })
    })
}

unsafe fn on_points<T: Send>(
    placed: *const tp_placed,
    (points, count): (*const f64, usize),
    threads: usize,
    answers: *mut T,
    ask: impl Fn(&Placed, &[f64]) -> Result<T> + Sync,
) -> Result<()> {
    let placed = take!(input(placed)).checked()?;
    let (points, width) = (take!(rows(points, count, placed.dimension())), placed.dimension());
    each_row(take!(outputs(answers, count)), threads, |row| ask(&placed, &points[row * width..][..width]))
}

/// tp_placed_contains for `count` points.
#[no_mangle]
pub unsafe extern "C" fn tp_batch_contains(
    placed: *const tp_placed,
    points: *const f64,
    count: usize,
    threads: usize,
    answers: *mut bool,
) -> tp_status {
    call(|| on_points(placed, (points, count), threads, answers, |placed, point| placed.contains(point)))
}

#[no_mangle]
pub unsafe extern "C" fn tp_batch_nearest_point(
    placed: *const tp_placed,
    points: *const f64,
    count: usize,
    threads: usize,
    answers: *mut tp_nearest_point,
) -> tp_status {
    call(|| {
        on_points(placed, (points, count), threads, answers, |placed, point| Ok(placed.nearest_point(point)?.into()))
    })
}

/// Keep rays from one origin together, as a lidar gives them. They then go through a mesh as packets.
#[no_mangle]
pub unsafe extern "C" fn tp_batch_cast_ray(
    placed: *const tp_placed,
    rays: *const tp_ray,
    count: usize,
    threads: usize,
    answers: *mut tp_hit,
) -> tp_status {
    call(|| {
        let (placed, rays) = (take!(input(placed)).checked()?, take!(array(rays, count)));
        each_block(take!(outputs(answers, count)), threads, |rows, block| {
            let (first, ray) = (rows.start, |row: usize| rays[row].of_dimension(placed.dimension()));
            batch::cast_rays(&placed, rows, ray, |row, hit| block[row - first] = MaybeUninit::new(hit.into()))
        })
    })
}
