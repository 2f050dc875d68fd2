//! Long work without the interpreter's lock: on every core, and open to Ctrl-C.
//!
//! Its threads end with the call, so a process that forks afterwards inherits no broken pool.

use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use pyo3::prelude::*;

/// Work that ends sooner is not worth starting a thread for.
const ALONE_FOR: Duration = Duration::from_micros(200);
/// Blocks grow until one takes this long.
const BLOCK_TIME: Duration = Duration::from_micros(250);
const MOST_ROWS_IN_BLOCK: usize = 512;
/// Taking the lock to look for signals can mean waiting for another thread, so it is done seldom.
pub const SIGNALS_EVERY: Duration = Duration::from_millis(50);

/// A row, and what is wrong with it.
pub type Fault = (usize, String);
/// Fills in the answers of a block of rows, given the first one's number.
pub type Work<'a> = dyn Fn(usize, &mut [f64]) -> Result<(), Fault> + Sync + 'a;

struct Left<'a> {
    first_row: usize,
    answers: &'a mut [f64],
    fault: Option<Fault>,
}

struct Job<'a> {
    left: Mutex<Left<'a>>,
    width: usize,
    work: &'a Work<'a>,
}

impl<'a> Job<'a> {
    fn left(&self) -> std::sync::MutexGuard<'_, Left<'a>> {
        self.left.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    /// Works for about this long, and returns whether any rows may be left.
    fn run_for(&self, duration: Duration) -> bool {
        let (start, mut rows) = (Instant::now(), 1);
        let mut spent = Duration::ZERO;
        while spent < duration {
            let (first_row, block) = {
                let mut left = self.left();
                let all = std::mem::take(&mut left.answers);
                let (block, rest) = all.split_at_mut(all.len().min(rows * self.width));
                (left.answers, left.first_row) = (rest, left.first_row + rows);
                (left.first_row - rows, block)
            };
            if block.is_empty() {
                return false;
            }
            if let Err(fault) = (self.work)(first_row, block) {
                // Blocks are taken in order and always finished, so the lowest bad row is among those found.
                let mut left = self.left();
                (left.answers, left.fault) = (&mut [], left.fault.take().into_iter().chain([fault]).min());
            }
            let before = std::mem::replace(&mut spent, start.elapsed());
            rows = if spent - before < BLOCK_TIME { rows * 2 } else { rows / 2 }.clamp(1, MOST_ROWS_IN_BLOCK);
        }
        !self.left().answers.is_empty()
    }
}

/// Zero threads stands for all. Returns the first bad row, if there is one.
pub fn spread(py: Python, answers: &mut [f64], width: usize, threads: usize, work: &Work) -> PyResult<Option<Fault>> {
    let job = Job { left: Mutex::new(Left { first_row: 0, answers, fault: None }), width, work };
    py.detach(|| {
        if !job.run_for(ALONE_FOR) {
            return Ok(());
        }
        let cores = thread::available_parallelism().map_or(1, usize::from);
        thread::scope(|scope| {
            for _ in 1..if threads == 0 { cores } else { threads.min(cores) } {
                // Where no more threads can start, those that did share the rows.
                drop(thread::Builder::new().spawn_scoped(scope, || job.run_for(Duration::MAX)));
            }
            while job.run_for(SIGNALS_EVERY) {
                Python::attach(|py| py.check_signals()).inspect_err(|_| job.left().answers = &mut [])?;
            }
            PyResult::Ok(())
        })
    })?;
    Ok(job.left().fault.take())
}
