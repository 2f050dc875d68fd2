//! A parallel loop with dynamic scheduling, on rayon's threads.

use std::sync::Mutex;

/// A browser gives WebAssembly no threads, so rayon is kept out of the module.
const HAS_THREADS: bool = !cfg!(all(target_family = "wasm", target_os = "unknown", not(target_feature = "atomics")));
/// Short runs let the threads finish together.
const RUNS_A_THREAD: usize = 32;

/// Shares the questions out in runs of at least `grain`, each with its part of the answers. Zero threads stands for all.
pub(crate) fn parallel_for<Q: Sync, A: Send>(
    threads: usize,
    grain: usize,
    questions: &[Q],
    answers: &mut [A],
    answer: impl Fn(&[Q], &mut [A]) + Sync,
) {
    let most_runs = questions.len() / grain;
    if !HAS_THREADS || threads == 1 || most_runs < 2 {
        return answer(questions, answers);
    }
    let wanted = if threads == 0 { usize::MAX } else { threads };
    let threads = wanted.min(rayon::current_num_threads()).min(most_runs);
    let share = (questions.len() / (threads * RUNS_A_THREAD)).max(grain);
    let runs = Mutex::new(questions.chunks(share).zip(answers.chunks_mut(share)));
    on_threads(threads, &|| std::iter::from_fn(|| runs.lock().ok()?.next()).for_each(|(run, out)| answer(run, out)));
}

/// The caller starts at once, and the others take what is left when they have woken.
fn on_threads(threads: usize, work: &(dyn Fn() + Sync)) {
    rayon::in_place_scope(|scope| {
        (1..threads).for_each(|_| scope.spawn(|_| work()));
        work();
    });
}

/// Works on each item once, on as many threads as there is work for.
pub(crate) fn parallel_for_each<T: Send>(threads: usize, items: &mut [T], work: &(dyn Fn(&mut T) + Sync)) {
    if threads == 1 {
        return items.iter_mut().for_each(work);
    }
    parallel_for(threads, 1, &vec![(); items.len()], items, |_, run| run.iter_mut().for_each(work));
}
