//! Which pairs are listed, and in what order.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use touchproof::{Aabb, Batch, Error, Placed, Separation, ShapeId, Vector};

use super::pair::{Finding, Measured};
use super::parts::Assembly;
use super::precision::Bends;
use super::rules::Rules;

/// With no more parts than this, every pair is listed.
const FEW_PARTS: usize = 10;
const MOST_PAIRS: usize = 5_000_000;

pub struct Findings<V: Vector> {
    pub assembly: Assembly<V>,
    pub rules: Rules<V>,
    /// The offenders, those that share the most first, and then the rest in the order of the parts. A part makes a pair
    /// with the envelope, which comes second, only where it offends.
    pub pairs: Vec<Finding<V>>,
    /// Otherwise the pairs that neither touch nor offend are left out, but for the closest where that is all of them.
    pub lists_all: bool,
    listed: Vec<[ShapeId; 2]>,
    measured: usize,
    bends: HashMap<ShapeId, Bends<V>>,
}

impl<V: Vector> Findings<V> {
    /// Lists the pairs. The findings are complete once all have been [measured](Self::measure).
    pub fn list(assembly: Assembly<V>, rules: Rules<V>, all: bool) -> Result<Self> {
        let (lists_all, ignored) = (all || assembly.scene.len() <= FEW_PARTS, assembly.scene.ignored_pairs().collect());
        let range = if lists_all { f64::INFINITY } else { rules.general.range() };
        let (pairs, listed, bends) = Default::default();
        let findings = Self { assembly, rules, pairs, lists_all, listed, measured: 0, bends };
        let mut listed = findings.pairs_within(range, &ignored)?;
        if listed.is_empty() {
            listed.extend(findings.assembly.scene.clearance().map(|closest| closest.shapes));
        }
        listed.extend(findings.strays(&ignored)?);
        Ok(Self { listed, ..findings })
    }

    /// How many pairs have been measured, and how many are listed.
    pub fn progress(&self) -> [usize; 2] {
        [self.measured, self.listed.len()]
    }

    pub fn is_complete(&self) -> bool {
        self.measured == self.listed.len()
    }

    /// Measures up to this many more pairs.
    pub fn measure(&mut self, count: usize) -> Result<()> {
        let (mut bends, mut found) = (std::mem::take(&mut self.bends), Vec::new());
        let (Self { assembly, rules, .. }, scene) = (&*self, &self.assembly.scene);
        let run = &self.listed[self.measured..self.listed.len().min(self.measured + count)];
        let placed = run.iter().map(|&parts| self.placed(parts)).collect::<Result<Vec<_>>>()?;
        let mut separations = vec![Separation::default(); run.len()];
        Batch::new().separations(&placed, &mut separations)?;
        for ((&parts, placed), separation) in run.iter().zip(placed).zip(separations) {
            let [first, second] = parts.map(|id| Ok::<_, Error>((id, scene.shape(id)?, scene.get(id)?)));
            let both = [first?, second?];
            let are_solids = separation.distance > 0.0 || both.iter().all(|part| part.1.mass_properties().volume > 0.0);
            let drift = both.iter().map(|(id, shape, placed)| assembly.precisions[id].drift(shape, placed)).sum();
            let faceting = &mut |region: &Aabb<V>| {
                let of_part = |(id, shape, placed): &(ShapeId, _, _)| {
                    let estimate = || bends.entry(*id).or_insert_with(|| Bends::of(*shape, placed)).faceting(region);
                    assembly.precisions[id].faceting.unwrap_or_else(estimate)
                };
                both.iter().map(of_part).sum()
            };
            let finding =
                Measured { parts, placed, separation, are_solids, drift }.judge(rules.for_pair(parts), faceting);
            found.extend((finding.offends || !rules.is_envelope(parts[1])).then_some(finding));
        }
        (self.measured, self.bends) = (self.measured + run.len(), bends);
        self.pairs.append(&mut found);
        if self.is_complete() {
            self.sort();
        }
        Ok(())
    }

    fn sort(&mut self) {
        let rank = |pair: &Finding<V>| match pair.offends {
            true => [-pair.shared.map_or(0.0, |shared| shared.volume), pair.separation.distance],
            false => [f64::INFINITY; 2],
        };
        self.pairs.sort_by(|a, b| rank(a)[0].total_cmp(&rank(b)[0]).then(rank(a)[1].total_cmp(&rank(b)[1])));
    }

    pub fn offences(&self) -> impl Iterator<Item = &Finding<V>> {
        self.pairs.iter().take_while(|pair| pair.offends)
    }

    /// In place of the envelope, all that is outside it.
    pub fn placed(&self, [a, b]: [ShapeId; 2]) -> Result<(Placed<'_, V>, Placed<'_, V>)> {
        let outside =
            self.rules.envelope.as_ref().filter(|envelope| envelope.id == b).map(|envelope| envelope.outside());
        Ok((self.assembly.scene.get(a)?, outside.map_or_else(|| self.assembly.scene.get(b), Ok)?))
    }

    /// It asks part by part, so that a heap of parts at one spot is refused before its pairs fill the memory.
    fn pairs_within(&self, range: f64, ignored: &HashSet<[ShapeId; 2]>) -> Result<Vec<[ShapeId; 2]>> {
        let (scene, mut pairs) = (&self.assembly.scene, Vec::new());
        for a in scene.ids() {
            let near = scene.shapes_within(&scene.get(a)?, range, scene.groups(a)?);
            pairs.extend(near.into_iter().map(|b| [a, b]).filter(|pair| a < pair[1] && !ignored.contains(pair)));
            ensure!(pairs.len() <= MOST_PAIRS, "there are more than the limit of {MOST_PAIRS} pairs to list");
        }
        Ok(pairs)
    }

    /// The parts that may be outside the envelope or within its margin, each with the envelope.
    fn strays(&self, ignored: &HashSet<[ShapeId; 2]>) -> Result<Vec<[ShapeId; 2]>> {
        let (scene, mut strays) = (&self.assembly.scene, Vec::new());
        let Some(envelope) = &self.rules.envelope else { return Ok(strays) };
        for id in scene
            .ids()
            .filter(|&id| id != envelope.id && !ignored.contains(&[id.min(envelope.id), id.max(envelope.id)]))
        {
            let (part, rule) = (scene.get(id)?, self.rules.for_pair([id, envelope.id]));
            // Only the envelope itself has its round sides.
            let is_covered =
                || rule.least() <= 0.0 && scene.get(envelope.id).is_ok_and(|envelope| envelope.covers(&part));
            strays
                .extend((part.within(&envelope.outside(), rule.range()) && !is_covered()).then_some([id, envelope.id]));
        }
        Ok(strays)
    }
}
