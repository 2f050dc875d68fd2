//! Verdicts on one configuration.

use crate::bounds::Ball;
use crate::part::Solid;
use crate::plan::{Other, Plan};
use crate::{Result, Robot};

/// A part, and what it is checked against.
pub(crate) type Pair = (usize, Other);

/// The robot at one configuration.
pub(crate) struct Stance<'a> {
    robot: &'a Robot,
    plan: &'a Plan,
    parts: Vec<(Solid<'a>, Ball)>,
}

impl Robot {
    /// Whether any pair touches, or is within its [padding](Self::padding).
    ///
    /// # Errors
    /// As for [`link_poses`](Self::link_poses).
    pub fn collides(&self, configuration: &[f64]) -> Result<bool> {
        let stance = self.stance(configuration)?;
        Ok(stance.any_candidate(|pair| stance.collides(pair)))
    }

    /// Every pair that [collides](Self::collides), named as in a [`Clearance`](crate::Clearance) and sorted.
    ///
    /// # Errors
    /// As for [`link_poses`](Self::link_poses).
    pub fn colliding_pairs(&self, configuration: &[f64]) -> Result<Vec<[&str; 2]>> {
        let (stance, mut pairs) = (self.stance(configuration)?, Vec::new());
        stance.any_candidate(|pair| {
            pairs.extend(stance.collides(pair).then(|| self.names(pair.0, pair.1)));
            false
        });
        pairs.sort_unstable();
        Ok(pairs)
    }

    pub(crate) fn stance(&self, configuration: &[f64]) -> Result<Stance<'_>> {
        let frames = self.kinematics.place(configuration)?;
        let mut parts = Vec::with_capacity(self.parts.len());
        for part in &self.parts {
            parts.push(part.at(part.mount.pose(&self.kinematics.base, &frames)?));
        }
        Ok(Stance { robot: self, plan: self.plan(), parts })
    }
}

impl<'a> Stance<'a> {
    pub fn padding(&self, (_, other): Pair) -> f64 {
        match other {
            Other::Part(_) => self.robot.self_padding(),
            Other::Obstacle(_) => self.robot.padding(),
        }
    }

    /// From bounds alone: no more than the pair's gap, and not above zero if it has none.
    #[inline]
    pub fn least_gap(&self, (part, other): Pair) -> f64 {
        let ball = &self.parts[part].1;
        match other {
            Other::Part(at) => ball.gap(&self.parts[at].1),
            Other::Obstacle(at) => ball.gap_to_box(&self.robot.obstacles[at].bounds),
        }
    }

    /// Exact.
    pub fn within(&self, pair: Pair, distance: f64) -> bool {
        self.parts[pair.0].0.within(&self.solid(pair.1), distance)
    }

    pub fn collides(&self, pair: Pair) -> bool {
        self.within(pair, self.padding(pair))
    }

    /// Visits the pairs of a part with the obstacles that may be within a distance, until the visitor returns true.
    #[inline]
    pub fn any_obstacle(&self, part: usize, distance: f64, mut visit: impl FnMut(Pair) -> bool) -> bool {
        let visit = |obstacle| self.plan.meets(part, obstacle) && visit((part, Other::Obstacle(obstacle)));
        self.plan.tree.any_near(&self.parts[part].1, distance, visit)
    }

    pub fn own_pairs(&self) -> impl Iterator<Item = Pair> {
        self.plan.own_pairs.iter().map(|&[a, b]| (a, Other::Part(b)))
    }

    pub fn parts(&self) -> usize {
        self.parts.len()
    }

    #[inline]
    pub fn solid(&self, other: Other) -> Solid<'a> {
        match other {
            Other::Part(at) => self.parts[at].0,
            Other::Obstacle(at) => self.robot.obstacles[at].solid(),
        }
    }

    /// The same for every pair that may collide. The far end of an arm comes first, since it collides most often.
    fn any_candidate(&self, mut visit: impl FnMut(Pair) -> bool) -> bool {
        (0..self.parts.len()).rev().any(|part| self.any_obstacle(part, self.robot.padding(), &mut visit))
            || self.own_pairs().any(|pair| self.least_gap(pair) <= self.robot.self_padding() && visit(pair))
    }
}
