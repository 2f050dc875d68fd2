//! Many pairs at once, on lanes and threads.

mod lanes;

use std::sync::Mutex;

use crate::convex::Separation;
use crate::error::{Error, check_range};
use crate::math::Vector;
use crate::shape::Placed;

/// Fewer pairs than this are not worth handing to another thread.
const PAIRS_PER_TASK: usize = 256;
/// Short runs let the threads finish together.
const RUNS_A_THREAD: usize = 32;

type PlacedPair<'a, V> = (Placed<'a, V>, Placed<'a, V>);

/// Answers a slice of pairs at once. Each answer is the one that the single query gives, whatever the thread count.
#[derive(Clone, Copy, Debug, Default)]
pub struct Batch {
    pub(crate) threads: usize,
}

impl Batch {
    /// A batch that uses every core.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses at most this many threads. One is the caller's own, and zero stands for all.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads }
    }

    /// Writes whether each pair [touches](Placed::touches).
    ///
    /// # Errors
    /// If the slices differ in length.
    pub fn touches<V: Vector>(&self, pairs: &[PlacedPair<'_, V>], verdicts: &mut [bool]) -> Result<(), Error> {
        self.run(pairs, verdicts, lanes::touches)
    }

    /// Writes each pair's [separation](Placed::separation).
    ///
    /// # Errors
    /// If the slices differ in length.
    pub fn separations<V: Vector>(
        &self,
        pairs: &[PlacedPair<'_, V>],
        answers: &mut [Separation<V>],
    ) -> Result<(), Error> {
        self.run(pairs, answers, |pairs, answers| {
            pairs.iter().zip(answers).for_each(|((a, b), answer)| *answer = a.separation(b));
        })
    }

    /// Shares the questions out in runs, each with its part of the answers.
    pub(crate) fn run<Q: Sync, A: Send>(
        &self,
        questions: &[Q],
        answers: &mut [A],
        answer: impl Fn(&[Q], &mut [A]) + Sync,
    ) -> Result<(), Error> {
        check_range(questions.len() == answers.len(), "the slice of answers", "as long as that of the questions")?;
        let most_runs = questions.len() / PAIRS_PER_TASK;
        if self.threads == 1 || most_runs < 2 {
            answer(questions, answers);
            return Ok(());
        }
        let wanted = if self.threads == 0 { usize::MAX } else { self.threads };
        let threads = wanted.min(rayon::current_num_threads()).min(most_runs);
        let share = (questions.len() / (threads * RUNS_A_THREAD)).max(PAIRS_PER_TASK);
        let runs = Mutex::new(questions.chunks(share).zip(answers.chunks_mut(share)));
        let work = || std::iter::from_fn(|| runs.lock().ok()?.next()).for_each(|(run, out)| answer(run, out));
        // The caller starts at once, and the others take what is left when they have woken.
        rayon::in_place_scope(|scope| {
            (1..threads).for_each(|_| scope.spawn(|_| work()));
            work();
        });
        Ok(())
    }
}
