//! Which pairs are listed, how they stand, and which of them offend.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressFinish};
use touchproof::{Batch, Placed, Separation, ShapeId, Vector};

use super::parts::Assembly;

/// With no more parts than this, every pair is listed.
const FEW_PARTS: usize = 10;
const MOST_PAIRS: usize = 5_000_000;
/// Pairs are measured this many at a time, between which the progress is shown.
const PAIRS_AT_ONCE: usize = 1024;

#[derive(Clone, Copy)]
pub struct Rules {
    pub clearance: f64,
    /// Without one, parts may not even touch.
    pub tolerance: Option<f64>,
}

impl Rules {
    /// The smallest signed distance that is allowed.
    pub fn least(self) -> f64 {
        self.clearance - self.tolerance.unwrap_or(0.0)
    }

    /// Pairs that are further apart than this neither touch nor offend.
    fn range(self) -> f64 {
        self.least().next_down().max(0.0)
    }

    /// Contact and gaps are judged exactly. Only a tolerated depth rests on a measurement.
    fn is_broken_by<V: Vector>(self, (a, b): &(Placed<'_, V>, Placed<'_, V>), distance: f64) -> bool {
        if self.least() > 0.0 {
            distance <= 0.0 || a.within(b, self.range())
        } else {
            distance < self.least() || (distance <= 0.0 && self.tolerance.is_none())
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Overlapping,
    Touching,
    Apart,
}

impl Status {
    pub fn word(self) -> &'static str {
        match self {
            Self::Overlapping => "overlapping",
            Self::Touching => "touching",
            Self::Apart => "apart",
        }
    }
}

pub struct Finding<V> {
    pub parts: [ShapeId; 2],
    pub separation: Separation<V>,
    pub status: Status,
    pub offends: bool,
}

pub struct Findings<'a, V: Vector> {
    pub assembly: &'a Assembly<V>,
    pub rules: Rules,
    /// The offenders, worst first, and then the rest in the order of the parts.
    pub pairs: Vec<Finding<V>>,
    /// Otherwise the pairs that neither touch nor offend are left out, but for the closest where that is all of them.
    pub lists_all: bool,
}

impl<'a, V: Vector> Findings<'a, V> {
    pub fn of(assembly: &'a Assembly<V>, rules: Rules, all: bool) -> Result<Self> {
        let scene = &assembly.scene;
        let lists_all = all || scene.len() <= FEW_PARTS;
        let mut listed = pairs_within(assembly, if lists_all { f64::INFINITY } else { rules.range() })?;
        if listed.is_empty() {
            listed.extend(scene.clearance().map(|closest| closest.shapes));
        }
        let progress = ProgressBar::new(listed.len() as u64).with_finish(ProgressFinish::AndClear);
        let mut pairs = Vec::with_capacity(listed.len());
        for run in listed.chunks(PAIRS_AT_ONCE) {
            let placed = run.iter().map(|&[a, b]| Ok((scene.get(a)?, scene.get(b)?))).collect::<Result<Vec<_>>>()?;
            let mut separations = vec![Separation::default(); run.len()];
            Batch::new().separations(&placed, &mut separations)?;
            for ((&parts, placed), separation) in run.iter().zip(&placed).zip(separations) {
                let status = match separation.distance {
                    gap if gap > 0.0 => Status::Apart,
                    distance if -distance > rules.tolerance.unwrap_or(0.0) => Status::Overlapping,
                    _ => Status::Touching,
                };
                let offends = rules.is_broken_by(placed, separation.distance);
                pairs.push(Finding { parts, separation, status, offends });
            }
            progress.inc(run.len() as u64);
        }
        let rank = |pair: &Finding<V>| if pair.offends { pair.separation.distance } else { f64::INFINITY };
        pairs.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        Ok(Self { assembly, rules, pairs, lists_all })
    }

    pub fn offences(&self) -> impl Iterator<Item = &Finding<V>> {
        self.pairs.iter().take_while(|pair| pair.offends)
    }
}

/// It asks part by part, so that a heap of parts at one spot is refused before its pairs fill the memory.
fn pairs_within<V: Vector>(assembly: &Assembly<V>, range: f64) -> Result<Vec<[ShapeId; 2]>> {
    let scene = &assembly.scene;
    let (ignored, mut pairs): (HashSet<_>, Vec<_>) = (scene.ignored_pairs().collect(), Vec::new());
    for a in scene.ids() {
        let near = scene.shapes_within(&scene.get(a)?, range, scene.groups(a)?);
        pairs.extend(near.into_iter().map(|b| [a, b]).filter(|pair| a < pair[1] && !ignored.contains(pair)));
        ensure!(pairs.len() <= MOST_PAIRS, "there are more than the limit of {MOST_PAIRS} pairs to list");
    }
    Ok(pairs)
}
