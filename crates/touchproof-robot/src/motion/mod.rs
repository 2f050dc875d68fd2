//! Whether a whole motion is free, and where it first is not.
//!
//! The [filter](crate::wide) tries sixteen intervals at a time, and divides those that it may yet prove free. What is
//! left goes to [`bisection`]. Both rest on the same [`bounds`].

mod bisection;
pub(crate) mod bounds;

use self::bisection::Bisection;
pub(crate) use self::bisection::Goal;
use self::bisection::Hit;
use self::bounds::{Interval, Motion};
use crate::collision::check::Pair;
use crate::wide::{self, Filter, LANES, Question, Undecided};
use crate::{Error, Result, Robot};

/// A motion that is longer than this many tolerances is refused, since it could take as many steps.
const MOST_STEPS: f64 = 1e8;
/// The filter divides no interval that is shorter than this to either side.
const SHORTEST_FILTERED: f64 = 1e-3;

/// Where a motion or a path first collides.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MotionHit<'a> {
    /// The index of the waypoint that the motion starts from.
    pub segment: usize,
    /// The share of that motion which is certainly free. There the pair is within the
    /// [tolerance](Robot::motion_tolerance) of colliding, or collides if the share is zero.
    pub fraction: f64,
    /// A link or held object, then the link, held object or obstacle that it meets.
    pub names: [&'a str; 2],
}

impl Robot {
    /// Whether the robot [collides](Self::collides) anywhere on the straight line between two configurations, ends
    /// included.
    ///
    /// False is certain: nothing is missed between samples, however thin. True means that it collides, or comes within
    /// the [tolerance](Self::motion_tolerance) of that. Angles are not wrapped, so from 3 to -3 passes through zero.
    ///
    /// # Errors
    /// As for [`link_poses`](Self::link_poses). Also if a point could travel more than 1e8 tolerances.
    pub fn motion_collides(&self, start: &[f64], end: &[f64]) -> Result<bool> {
        self.kinematics.check(start).map_err(|error| error.in_field("start"))?;
        self.kinematics.check(end).map_err(|error| error.in_field("end"))?;
        if start == end { self.collides(start) } else { Ok(self.hit([start, end], Goal::AnyHit)?.is_some()) }
    }

    /// The first hit on a path of straight [motions](Self::motion_collides) from each waypoint to the next. There is
    /// one exactly when one of them collides. Two waypoints are one motion, and one is a robot at rest.
    ///
    /// # Errors
    /// As for [`motion_collides`](Self::motion_collides), with the index of the waypoint.
    #[doc(alias("time_of_impact", "trajectory"))]
    pub fn first_hit<C: AsRef<[f64]>>(&self, path: &[C]) -> Result<Option<MotionHit<'_>>> {
        self.first_hit_on(&path.iter().map(AsRef::as_ref).collect::<Vec<_>>())
    }

    fn first_hit_on(&self, path: &[&[f64]]) -> Result<Option<MotionHit<'_>>> {
        for (index, waypoint) in path.iter().enumerate() {
            self.kinematics.check(waypoint).map_err(|error| error.in_item(index))?;
        }
        let at_rest = if let [only] = *path { Some([only; 2]) } else { None };
        for (segment, ends) in path.windows(2).map(|ends| [ends[0], ends[1]]).chain(at_rest).enumerate() {
            if let Some((fraction, pair)) = self.hit(ends, Goal::FirstHit).map_err(|error| error.in_item(segment))? {
                return Ok(Some(MotionHit { segment, fraction, names: self.names(pair.0, pair.1) }));
            }
        }
        Ok(None)
    }

    fn hit(&self, ends: [&[f64]; 2], goal: Goal) -> Result<Option<Hit>> {
        let motion = Motion::new(self, ends);
        let mut bisection = Bisection::new(self, &motion, goal);
        let longest = MOST_STEPS * self.motion_tolerance();
        let is_short = (0..self.parts.len()).all(|part| 2.0 * motion.rates(part, None).speed <= longest);
        if let Some(filter) = wide::filter(self).filter(|filter| is_short && ends.iter().all(|end| filter.takes(end))) {
            return Sweep { filter, bisection, motion: &motion, goal }.run();
        }
        let pairs = self.pairs_on_the_way(&motion)?;
        let at_end = bisection.at_end(1, pairs.iter().copied())?;
        if let Some(hit) = bisection.at_end(0, pairs.iter().copied())?.or(at_end.filter(|_| goal == Goal::AnyHit)) {
            return Ok(Some(hit));
        } else if pairs.iter().any(|&pair| bisection.travel(pair) > longest) {
            return Err(Error::new("the motion is longer than 1e8 times motion_tolerance; split it, or raise that"));
        }
        Ok(bisection.run(Interval::WHOLE, pairs.into_iter())?.or(at_end))
    }

    fn pairs_on_the_way(&self, motion: &Motion) -> Result<Vec<Pair>> {
        let posed = self.posed(&motion.configuration(0.5).collect::<Vec<_>>())?;
        let mut pairs: Vec<_> = posed.self_pairs().collect();
        for part in 0..self.parts.len() {
            let distance = self.padding() + motion.rates(part, None).speed / 2.0 + motion.slack(part);
            posed.any_obstacle(part, distance, |pair| {
                pairs.push(pair);
                false
            });
        }
        Ok(pairs)
    }
}

/// A search through the filter.
struct Sweep<'a> {
    filter: Box<dyn Filter + 'a>,
    bisection: Bisection<'a>,
    motion: &'a Motion<'a>,
    goal: Goal,
}

impl Sweep<'_> {
    fn run(mut self) -> Result<Option<Hit>> {
        let left = match self.divide(Interval::WHOLE, None) {
            Ok(left) => left,
            Err(hit) => return Ok(Some(hit)),
        };
        // A planner's edge most often collides at its end. Pairs that keep their gap are settled here too.
        let at_end = self.bisection.at_end(1, in_lane(&left, LANES - 1).map(|it| it.pair))?;
        if self.goal == Goal::AnyHit && at_end.is_some() {
            return Ok(at_end);
        }
        match self.bisection.at_end(0, in_lane(&left, 0).map(|it| it.pair))? {
            None => Ok(self.settle(Interval::WHOLE, &left)?.or(at_end)),
            hit => Ok(hit),
        }
    }

    /// What the filter leaves of an interval's parts, or a hit that ends the search.
    fn divide(&mut self, interval: Interval, pairs: Option<&[Undecided]>) -> Result<Vec<Undecided>, Hit> {
        let mut left = Vec::new();
        let question = Question { motion: self.motion, interval, pairs, goal: self.goal };
        match self.filter.run(&question, &mut left) {
            Some((lane, pair)) if self.goal == Goal::AnyHit => Err((interval.part(lane, LANES).middle, pair)),
            _ => Ok(left),
        }
    }

    fn settle(&mut self, interval: Interval, left: &[Undecided]) -> Result<Option<Hit>> {
        for lane in 0..LANES {
            let part = interval.part(lane, LANES);
            let is_divided = |it: &&Undecided| it.may_be_free >> lane & 1 == 1 && part.half > SHORTEST_FILTERED;
            let divided: Vec<_> = in_lane(left, lane).filter(is_divided).copied().collect();
            let filtered = match (!divided.is_empty()).then(|| self.divide(part, Some(&divided))) {
                Some(Ok(left)) => self.settle(part, &left)?,
                Some(Err(hit)) => Some(hit),
                None => None,
            };
            if self.goal == Goal::AnyHit && filtered.is_some() {
                return Ok(filtered);
            }
            let bisected =
                self.bisection.run(part, in_lane(left, lane).filter(|it| !is_divided(it)).map(|it| it.pair))?;
            if let Some(first) = filtered.into_iter().chain(bisected).min_by(|a, b| a.0.total_cmp(&b.0)) {
                return Ok(Some(first));
            }
        }
        Ok(None)
    }
}

fn in_lane(left: &[Undecided], lane: usize) -> impl Iterator<Item = &Undecided> {
    left.iter().filter(move |it| it.lanes >> lane & 1 == 1)
}
