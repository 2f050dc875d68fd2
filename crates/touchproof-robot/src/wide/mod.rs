//! A filter in single precision, with a configuration or an interval of a motion on each of sixteen lanes.
//!
//! The idea of configurations on lanes is VAMP's (Thomason, Kingston and Kavraki, 2024). Here the lanes only prove:
//! spheres, capsules and supporting planes outside the shapes prove a pair free, and balls inside them prove a hit,
//! each by more than a derived [margin](frames). Every other pair goes to the exact path, so no answer depends on it.
//!
//! Only arrays fuse products, so in a motion every processor leaves the same pairs and finds the same hit.

mod bounds;
mod configurations;
mod frames;
mod intervals;
mod lanes;
mod outline;
mod portals;
mod proxy;

use fearless_simd::Level;
use touchproof::Vector;

pub(crate) use self::frames::Chain;
pub(crate) use self::outline::{OrientedBox, Outline, outward};
use self::portals::Findings;
pub(crate) use self::proxy::Proxy;
use crate::collision::check::Pair;
use crate::motion::Goal;
use crate::motion::bounds::{Interval, Motion};
use crate::{Result, Robot};

pub(crate) const LANES: usize = 16;
/// A bit for each lane.
pub(crate) type Mask = u16;
/// The filter takes no larger length, so that no square overflows and nothing is ever NaN.
const LARGEST: f64 = 1e7;
/// So many configurations are filtered before the exact path takes what is left of them.
const ROWS_AT_ONCE: usize = 1024;

/// The sixteen parts of an interval, for these pairs or else for all.
pub(crate) struct Question<'a> {
    pub motion: &'a Motion<'a>,
    pub interval: Interval,
    pub pairs: Option<&'a [Undecided]>,
    pub goal: Goal,
}

/// A pair that is not proved free.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Undecided {
    pub pair: Pair,
    /// The nearest frame that carries both sides.
    common: Option<usize>,
    /// A bit for each lane in which it is not.
    pub lanes: Mask,
    /// The lanes in which shorter intervals may be.
    pub may_be_free: Mask,
}

pub(crate) trait Filter {
    /// Whether single precision can hold a configuration. False for one that is not valid.
    fn takes(&self, configuration: &[f64]) -> bool;
    /// Gives a lane and a pair that are proved to collide. Pairs that no longer matter then may not have been tried.
    fn run(&mut self, question: &Question, undecided: &mut Vec<Undecided>) -> Option<(usize, Pair)>;
}

/// Calls a generic function with the best instruction set first.
macro_rules! on_best {
    ($function:path, $($argument:expr),*) => {{
        let level = Level::new();
        #[cfg(target_arch = "x86_64")]
        let found = match (level.as_avx512(), level.as_avx2()) {
            (Some(simd), _) => Some($function(simd, $($argument),*)),
            (_, Some(simd)) => Some($function(simd, $($argument),*)),
            _ => level.as_sse2().map(|simd| $function(simd, $($argument),*)),
        };
        #[cfg(target_arch = "aarch64")]
        let found = level.as_neon().map(|simd| $function(simd, $($argument),*));
        #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
        let found = Some($function((level, fearless_simd::Fallback::new()).1, $($argument),*));
        found
    }};
}

/// `None` where the robot is too large or too far away for single precision.
fn chain_of(robot: &Robot) -> Option<&Chain> {
    robot.chain().filter(|_| robot.base().position().length().max(robot.padding()).max(robot.self_padding()) <= LARGEST)
}

/// The filter for motions, if single precision can hold the robot.
pub(crate) fn filter(robot: &Robot) -> Option<Box<dyn Filter + '_>> {
    let chain = chain_of(robot)?;
    on_best!(intervals::on, robot, chain)
}

impl Robot {
    /// Whether it [collides](Self::collides) at each configuration. The answers are the same, and often come sooner.
    ///
    /// # Errors
    /// As for [`link_poses`](Self::link_poses), with the index of the first bad configuration.
    #[doc(alias = "batch")]
    pub fn collides_each<C: AsRef<[f64]>>(&self, configurations: &[C]) -> Result<Vec<bool>> {
        let (mut verdicts, mut rows) = (Vec::with_capacity(configurations.len()), Vec::new());
        for run in configurations.chunks(ROWS_AT_ONCE) {
            rows.clear();
            rows.extend(run.iter().map(AsRef::as_ref));
            self.add_verdicts(&rows, &mut verdicts)?;
        }
        Ok(verdicts)
    }

    fn add_verdicts(&self, rows: &[&[f64]], verdicts: &mut Vec<bool>) -> Result<()> {
        let is_worth_it = rows.len() >= LANES / 4 && rows.iter().all(|row| row.len() == self.joints().len());
        let chain = if is_worth_it { chain_of(self) } else { None };
        let (first, found) = (verdicts.len(), chain.and_then(|chain| on_best!(configurations::on, self, chain, rows)));
        let (Findings { hits, mut undecided }, are_taken) = found.unwrap_or_default();
        for (group, rows) in rows.chunks(LANES).enumerate() {
            if are_taken.get(group) == Some(&true) {
                verdicts.extend((0..rows.len()).map(|lane| hits[group] >> lane & 1 == 1));
                continue;
            }
            for row in rows {
                verdicts.push(self.collides(row).map_err(|error| error.in_item(verdicts.len()))?);
            }
        }
        undecided.sort_by_key(|&(index, _)| index);
        let mut frames = Vec::new();
        for pairs in undecided.chunk_by(|a, b| a.0 == b.0) {
            frames.clear();
            for &(index, pair) in pairs {
                if !verdicts[first + index] {
                    let solids = self.solids(pair, rows[index], &mut frames);
                    let [a, b] = solids.map_err(|error| error.in_item(first + index))?;
                    verdicts[first + index] = a.within(&b, self.padding_of(pair));
                }
            }
        }
        Ok(())
    }
}
