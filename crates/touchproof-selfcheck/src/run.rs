//! The whole check: constructed pairs, then seeded pairs and bounces on every core.

use std::num::NonZeroU16;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use rayon::prelude::*;
use touchproof::{Vec2, Vec3, Vector};
use touchproof_witness::audit::Trial;
use touchproof_witness::{Pair, cases};

use crate::examine::{Judge, Violation, examine, word};
use crate::impact::Impact;
use crate::{Built, Drift, Trials, nearby};

/// Pairs of one dimension that a thread takes at a time. They also make one batch call.
const CHUNK: u64 = 512;
/// The oracle decides all of the first pairs of a dimension, and a sample of the rest.
const ALL_BY_ORACLE: u64 = 5_000;
const ORACLE_EVERY: u64 = 32;
/// There is one bounce for this many pairs.
const BOUNCE_EVERY: u64 = 8;
/// One pair in this many is of flat-sided or rounded shapes alone, which have the most special paths.
const FLAT_EVERY: u64 = 3;
const NO_PANIC: &str = "no query panics";

/// How much to check.
#[derive(Clone, Copy, Debug)]
pub struct Selfcheck {
    /// The number of seeded pairs, half in 2D and half in 3D.
    pub pairs: u64,
    /// Picks the pairs. The report does not depend on the number of cores.
    pub seed: u64,
}

/// A promise that was broken.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fault {
    /// What should hold.
    pub promise: String,
    /// How many pairs broke it.
    pub count: u64,
    /// What went wrong with `pair`.
    pub detail: String,
    /// The first such pair, as a line for `touchproof query`. A seeded pair is shrunk first, where that is possible.
    pub pair: String,
}

/// What was checked, and what was found.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The number of constructed pairs.
    pub constructed: u64,
    /// The number of seeded pairs. It is 0 if a constructed pair failed.
    pub seeded: u64,
    /// How many seeded pairs touch.
    pub touching: u64,
    /// How many seeded pairs had their proof checked by the witness.
    #[doc(hidden)]
    pub proved: u64,
    /// How many had a curved solid that was said to touch with no proof, which the witness found within 1e-9 of size.
    #[doc(hidden)]
    pub tangent: u64,
    /// How many seeded pairs the brute-force oracle decided too.
    pub by_oracle: u64,
    /// The number of elastic bounces.
    pub bounces: u64,
    /// The worst change in any of them.
    pub drift: Drift,
    /// One for each promise that was broken.
    pub faults: Vec<Fault>,
}

/// A fault before it is shrunk. Shrinking is slow, so it waits until only the first of each kind is left.
struct PendingFault<'a> {
    fault: Fault,
    shrink: Option<Box<Shrink<'a>>>,
}

type Shrink<'a> = dyn FnOnce() -> Option<(Violation, String)> + Send + 'a;

#[derive(Default)]
struct Tally<'a> {
    report: Report,
    pending: Vec<PendingFault<'a>>,
}

impl<'a> Tally<'a> {
    fn record(
        &mut self,
        Violation { promise, detail }: Violation,
        pair: &impl ToString,
        shrink: Option<Box<Shrink<'a>>>,
    ) {
        self.add(PendingFault { fault: Fault { promise, count: 1, detail, pair: pair.to_string() }, shrink });
    }

    fn add(&mut self, found: PendingFault<'a>) {
        match self.pending.iter_mut().find(|known| known.fault.promise == found.fault.promise) {
            Some(known) => known.fault.count += found.fault.count,
            None => self.pending.push(found),
        }
    }

    fn then(mut self, Self { report, pending }: Self) -> Self {
        self.report.constructed += report.constructed;
        self.report.seeded += report.seeded;
        self.report.touching += report.touching;
        self.report.proved += report.proved;
        self.report.tangent += report.tangent;
        self.report.by_oracle += report.by_oracle;
        self.report.bounces += report.bounces;
        self.report.drift = self.report.drift.worst(report.drift);
        pending.into_iter().for_each(|found| self.add(found));
        self
    }

    fn finish(self) -> Report {
        let shrunk = |PendingFault { fault, shrink }| match shrink.and_then(|shrink| shrink()) {
            Some((violation, pair)) => Fault { detail: violation.detail, pair, ..fault },
            None => fault,
        };
        Report { faults: self.pending.into_iter().map(shrunk).collect(), ..self.report }
    }
}

impl Selfcheck {
    /// Runs the check. `progress` is told, from any thread, how many more seeded pairs are done.
    pub fn run(&self, trials: &Trials, progress: &(dyn Fn(u64) + Sync)) -> Report {
        self.soak(NonZeroU16::MIN, trials, progress)
    }

    /// The same, but only one pair in `witness_every` gets every check. The others are copies of it with one shape
    /// moved. On those the library's paths are held to each other, and the witness checks the proofs of near ties.
    #[doc(hidden)]
    pub fn soak(&self, witness_every: NonZeroU16, trials: &Trials, progress: &(dyn Fn(u64) + Sync)) -> Report {
        let tally = constructed::<Vec2, 2>(&trials.plane).then(constructed::<Vec3, 3>(&trials.space));
        if !tally.pending.is_empty() {
            return tally.finish();
        }
        let (in_plane, in_space) = (self.pairs.div_ceil(2), self.pairs / 2);
        let group = u64::from(witness_every.get());
        let chunks = (0..in_plane.div_ceil(CHUNK * group)).into_par_iter().map(|chunk| {
            let first = chunk * CHUNK * group;
            let below = |count: u64| first..count.min(first.saturating_add(CHUNK * group));
            let plane = self.seeded::<Vec2, 2>(below(in_plane), group, &trials.plane);
            let both = plane.then(self.seeded::<Vec3, 3>(below(in_space), group, &trials.space));
            progress(both.report.seeded);
            both
        });
        tally.then(chunks.reduce(Tally::default, Tally::then)).finish()
    }

    /// Each `group` of these pairs is a seeded one and its displaced copies.
    fn seeded<'a, V: Vector, const D: usize>(
        &self,
        pairs: Range<u64>,
        group: u64,
        trials: &'a [Trial<D>],
    ) -> Tally<'a> {
        let (mut tally, mut passed) = (Tally::default(), Vec::new());
        for first in pairs.clone().step_by(group as usize) {
            let (index, copies) = (first / group, group.min(pairs.end - first) - 1);
            let generate = if index % FLAT_EVERY == 0 { cases::seeded::<D> } else { cases::seeded_any_kind::<D> };
            let pair = generate(self.seed, index);
            let judge = if index < ALL_BY_ORACLE || index % ORACLE_EVERY == 0 { Judge::Oracle } else { Judge::Proof };
            tally.report.seeded += 1;
            tally.report.by_oracle += u64::from(judge == Judge::Oracle);
            match guarded(|| examine::<V, D>(&pair, trials, judge)) {
                Ok(found) => {
                    tally.report.touching += u64::from(found.touching);
                    tally.report.tangent += u64::from(found.is_tangent);
                    tally.report.proved += u64::from(!found.is_tangent);
                    if copies > 0 {
                        let rng = &mut Rng::with_seed(self.seed.rotate_left(32) ^ index).fork();
                        tally.report.seeded += copies;
                        nearby::check::<V, D>(&pair, found, copies, rng, &mut |outcome| match outcome {
                            Ok(copy) => {
                                tally.report.touching += u64::from(copy.touching);
                                tally.report.proved += u64::from(copy.is_proved);
                            }
                            // The witness can often say which of two paths is wrong.
                            Err((violation, copy)) => {
                                let judged = guarded(|| examine::<V, D>(&copy, trials, Judge::Proof));
                                tally.record(judged.err().unwrap_or(violation), &copy, None);
                            }
                        });
                    }
                    passed.push((pair, found.touching));
                }
                // Each try at shrinking a panic would print its message again.
                Err(violation) if violation.promise == NO_PANIC => tally.record(violation, &pair, None),
                Err(violation) => {
                    let (line, promise) = (pair.to_string(), violation.promise.clone());
                    tally.record(
                        violation,
                        &line,
                        Some(Box::new(move || shrink::<V, D>(&pair, trials, judge, &promise))),
                    );
                }
            }
            if index % BOUNCE_EVERY == 0 {
                let bounce = Impact::<D>::seeded::<V>(self.seed, index);
                tally.report.bounces += 1;
                match guarded(|| bounce.check::<V>()) {
                    Ok(drift) => tally.report.drift = tally.report.drift.worst(drift),
                    Err(violation) => tally.record(violation, &bounce, None),
                }
            }
        }
        check_batch::<V, D>(&passed, &mut tally);
        tally
    }
}

pub(crate) fn guarded<T>(check: impl FnOnce() -> Result<T, Violation>) -> Result<T, Violation> {
    catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|_| Err(Violation::new(NO_PANIC, "one did")))
}

fn constructed<V: Vector, const D: usize>(trials: &[Trial<D>]) -> Tally<'static> {
    let mut tally = Tally::default();
    for case in cases::constructed::<D>() {
        tally.report.constructed += 1;
        let violation = match guarded(|| examine::<V, D>(&case.pair, trials, Judge::Oracle)) {
            Ok(found) if found.touching == case.touching => continue,
            Ok(found) => Violation::new("a constructed pair has its known verdict", word(found.touching)),
            Err(violation) => violation,
        };
        tally.record(violation, &case.pair, None);
    }
    tally
}

fn shrink<V: Vector, const D: usize>(
    pair: &Pair<D>,
    trials: &[Trial<D>],
    judge: Judge,
    promise: &str,
) -> Option<(Violation, String)> {
    let violation =
        |pair: &Pair<D>| guarded(|| examine::<V, D>(pair, trials, judge)).err().filter(|new| new.promise == promise);
    let small = cases::shrink(pair, |pair| violation(pair).is_some());
    Some((violation(&small)?, small.to_string()))
}

fn check_batch<V: Vector, const D: usize>(pairs: &[(Pair<D>, bool)], tally: &mut Tally) {
    let built: Vec<Built<V>> = pairs.iter().map(|(pair, _)| Built::new(pair).expect("it was built before")).collect();
    let placed: Vec<_> = built.iter().map(Built::placed).collect();
    let expected: Vec<bool> = pairs.iter().map(|&(_, touching)| touching).collect();
    for (index, violation) in nearby::wrong_in_batch(&placed, &expected) {
        tally.record(violation, &pairs[index].0, None);
    }
}
