//! Which pairs are checked: the allowed-collision matrix. It is worked out on the first query after a change.

use std::collections::{BTreeMap, BTreeSet};

use crate::collision::obstacles::Obstacles;
use crate::collision::part::Part;
use crate::kinematics::Kinematics;

/// What the SRDF and the user have said about pairs. The user has the last word.
#[derive(Clone, Debug, Default)]
pub(crate) struct PairRules {
    /// For each of the robots that were joined into this one.
    pub skips_adjacent: Vec<bool>,
    /// Links that are checked against no other link of their robot, but for the pairs that are named.
    pub disabled_by_default: BTreeSet<String>,
    /// Whether a pair is ignored, under both of its names.
    pairs: BTreeMap<String, BTreeMap<String, bool>>,
}

impl PairRules {
    pub fn set(&mut self, a: &str, b: &str, ignored: bool) {
        for (one, other) in [(a, b), (b, a)] {
            self.pairs.entry(one.to_owned()).or_default().insert(other.to_owned(), ignored);
        }
    }

    pub fn forget(&mut self, name: &str) {
        for other in self.pairs.remove(name).unwrap_or_default().keys() {
            self.pairs.get_mut(other).map(|others| others.remove(name));
        }
    }

    /// Takes on the rules of a robot that is joined to this one.
    pub fn extend(&mut self, other: &Self, renamed: impl Fn(&str) -> String) {
        self.skips_adjacent.extend(&other.skips_adjacent);
        self.disabled_by_default.extend(other.disabled_by_default.iter().map(|name| renamed(name)));
        for (a, others) in &other.pairs {
            others.iter().for_each(|(b, &ignored)| self.set(&renamed(a), &renamed(b), ignored));
        }
    }

    pub fn ignores(&self, a: &str, b: &str) -> Option<bool> {
        self.pairs.get(a)?.get(b).copied()
    }
}

/// What a part is checked against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Collider {
    Part(usize),
    Obstacle(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct PairTable {
    pub self_pairs: Vec<[usize; 2]>,
    /// For each part, in order, the obstacles that it ignores.
    ignored: Vec<Vec<usize>>,
}

/// Whether two parts are a joint apart. Frames that carry nothing, as between the axes of a wrist, do not count.
pub(crate) fn adjacency<'a>(kinematics: &Kinematics, parts: &'a [Part]) -> impl Fn([usize; 2]) -> bool + use<'a> {
    let solid: BTreeSet<_> = parts.iter().filter(|part| !part.is_held).map(|part| part.mount.frame).collect();
    let parent = |part: &Part| {
        let mut above = kinematics.chain(&part.mount).map(|frame| kinematics.frames[frame].mount.frame);
        above.find(|frame| solid.contains(frame))
    };
    let parents: Vec<_> = parts.iter().map(parent).collect();
    move |[i, j]| parents[i] == Some(parts[j].mount.frame) || parents[j] == Some(parts[i].mount.frame)
}

impl PairTable {
    pub fn new(kinematics: &Kinematics, parts: &[Part], obstacles: &Obstacles, rules: &PairRules) -> Self {
        let is_adjacent = adjacency(kinematics, parts);
        let is_checked = |&[i, j]: &[usize; 2]| {
            let (a, b) = (&parts[i], &parts[j]);
            let is_disabled =
                rules.disabled_by_default.contains(&a.name) || rules.disabled_by_default.contains(&b.name);
            let are_links = !a.is_held && !b.is_held && a.member == b.member;
            let by_default = are_links && (is_disabled || rules.skips_adjacent[a.member] && is_adjacent([i, j]));
            a.mount.frame != b.mount.frame && !rules.ignores(&a.name, &b.name).unwrap_or(by_default)
        };
        let pairs = (0..parts.len()).flat_map(|i| (i + 1..parts.len()).map(move |j| [i, j]));
        let ignored = |part: &Part| {
            let others = rules.pairs.get(&part.name).into_iter().flatten().filter(|(_, ignored)| **ignored);
            let mut ignored: Vec<_> = others.filter_map(|(name, _)| obstacles.find(name)).collect();
            ignored.sort_unstable();
            ignored
        };
        Self { self_pairs: pairs.filter(is_checked).collect(), ignored: parts.iter().map(ignored).collect() }
    }

    #[inline]
    pub fn ignores_some(&self, part: usize) -> bool {
        !self.ignored[part].is_empty()
    }

    #[inline]
    pub fn meets(&self, part: usize, obstacle: usize) -> bool {
        self.ignored[part].binary_search(&obstacle).is_err()
    }
}
