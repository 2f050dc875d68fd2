//! Whether a whole motion is free.
//!
//! No point of a part moves faster than a bound that follows from the joints. So a pair that is further apart at the
//! middle of a stretch than it can close in half of it is free on all of it. Any other pair is tried on both halves.

use touchproof::Vector;
use touchproof::d3::Pose;

use crate::bounds::Ball;
use crate::check::Pair;
use crate::kinematics::Freedom;
use crate::part::Part;
use crate::plan::Other;
use crate::{Error, Result, Robot, SLACK};

/// A motion that is longer than this many tolerances is refused, since it could take as many steps.
const MOST_STEPS: f64 = 1e8;

/// How far a part can travel in a motion.
struct Travel {
    /// For each frame that moves it, the nearest first: the most that this frame alone makes any of its points travel.
    shares: Vec<(usize, f64)>,
    /// More than rounding can misplace it by.
    slack: f64,
}

impl Travel {
    /// Frames that move both parts do not change their gap.
    fn against(&self, other: Option<&Self>) -> f64 {
        let is_shared = |frame| other.is_some_and(|other| other.shares.iter().any(|share| share.0 == frame));
        self.shares.iter().take_while(|share| !is_shared(share.0)).map(|share| share.1).sum()
    }
}

/// A pair that is not yet known to be free.
#[derive(Clone, Copy)]
struct Suspect {
    pair: Pair,
    /// The most that its gap changes by in the whole motion.
    travel: f64,
    slack: f64,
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
        if self.collides(end)? || self.collides(start)? {
            return Ok(true);
        } else if start == end {
            return Ok(false);
        }
        let suspects = self.suspects(start, end)?;
        if suspects.iter().any(|suspect| suspect.travel > MOST_STEPS * self.motion_tolerance()) {
            return Err(Error::new("the motion is longer than 1e8 times motion_tolerance; split it, or raise that"));
        }
        self.stretch_collides([start, end], 0.5, 0.5, &suspects)
    }

    fn suspects(&self, start: &[f64], end: &[f64]) -> Result<Vec<Suspect>> {
        let travels = self.parts.iter().map(|part| self.travel(part, start, end)).collect::<Result<Vec<_>>>()?;
        let stance = self.stance(&between([start, end], 0.5))?;
        let own = |pair: Pair| {
            let Other::Part(other) = pair.1 else { return None };
            let (a, b) = (&travels[pair.0], &travels[other]);
            Some(Suspect { pair, travel: a.against(Some(b)) + b.against(Some(a)), slack: a.slack + b.slack })
        };
        let mut suspects: Vec<_> = stance.own_pairs().filter_map(own).collect();
        for (part, travel) in travels.iter().enumerate() {
            let (travel, slack) = (travel.against(None), travel.slack);
            stance.any_obstacle(part, self.padding() + travel / 2.0 + slack, |pair| {
                suspects.push(Suspect { pair, travel, slack });
                false
            });
        }
        // A pair whose gap cannot change was settled at the ends.
        suspects.retain(|suspect| suspect.travel > 0.0);
        Ok(suspects)
    }

    /// Carries a ball that holds the part throughout the motion from frame to frame, down to the base.
    fn travel(&self, part: &Part, start: &[f64], end: &[f64]) -> Result<Travel> {
        let carried = |ball: Ball, pose: Option<Pose>| Ball {
            center: pose.map_or(ball.center, |pose| pose.apply(ball.center)),
            ..ball
        };
        let mut ball = carried(part.ball, part.mount.offset);
        let (mut shares, mut size) = (Vec::new(), self.base().position().length() + part.shape.reach());
        for index in self.kinematics.chain(&part.mount) {
            let frame = &self.kinematics.frames[index];
            let (from, to) = (frame.drive.value(start), frame.drive.value(end));
            let (change, middle) = ((to - from).abs(), frame.shift((from + to) / 2.0)?);
            let on_axis = frame.axis * ball.center.dot(frame.axis);
            let (center_arm, arm) = match frame.freedom {
                Freedom::Turn => ((ball.center - on_axis).length(), (ball.center - on_axis).length() + ball.radius),
                Freedom::Slide => (1.0, 1.0),
            };
            shares.push((index, change * arm * (1.0 + SLACK)));
            size += (from.abs() + to.abs() + frame.drive.offset.abs()) * arm + ball.center.length() + ball.radius;
            ball = if frame.freedom == Freedom::Turn && change / 2.0 > 1.0 {
                Ball { center: on_axis, radius: arm }
            } else {
                Ball { center: middle.apply(ball.center), radius: ball.radius + center_arm * change / 2.0 }
            };
            ball = carried(ball, frame.mount.offset);
        }
        Ok(Travel { shares, slack: SLACK * (size + ball.center.length() + ball.radius) })
    }

    /// The stretch runs `half` to either side of `middle`, in shares of the motion.
    fn stretch_collides(&self, ends: [&[f64]; 2], middle: f64, half: f64, suspects: &[Suspect]) -> Result<bool> {
        if suspects.is_empty() {
            return Ok(false);
        }
        let (stance, mut left) = (self.stance(&between(ends, middle))?, Vec::new());
        for suspect in suspects {
            let closing = suspect.travel * half;
            let limit = stance.padding(suspect.pair) + closing + suspect.slack;
            if stance.least_gap(suspect.pair) <= limit && stance.within(suspect.pair, limit) {
                if closing <= self.motion_tolerance() / 2.0 || stance.collides(suspect.pair) {
                    return Ok(true);
                }
                left.push(*suspect);
            }
        }
        let half = half / 2.0;
        Ok(self.stretch_collides(ends, middle - half, half, &left)?
            || self.stretch_collides(ends, middle + half, half, &left)?)
    }
}

fn between([start, end]: [&[f64]; 2], share: f64) -> Vec<f64> {
    start.iter().zip(end).map(|(from, to)| from + (to - from) * share).collect()
}
