//! Handling a pair's event: look at the pair, and if it is in contact, solve the impact and apply the result.

use crate::dynamics::body::BodyMode;
use crate::dynamics::contact::{LARGE_ISLAND, Scales, Tolerance, can_wait_for_step};
use crate::dynamics::event::Failure;
use crate::dynamics::impact::{BallImpact, Ending, ImpactMember};
use crate::dynamics::schedule::{Approach, EventKind, Prediction, QueuedEvent};
use crate::dynamics::view::view;
use crate::dynamics::world::World;
use crate::math::Vector;

impl<V: Vector> World<V> {
    pub(super) fn check_pair(&mut self, event: QueuedEvent) -> Result<(), Failure> {
        let (view, pair) = (view!(self), event.bodies);
        let [a, b] = pair.map(|index| self.bodies.trajectory(index));
        if a.is_ball_pair_with(b) {
            let distance = (b.center_at(view.now) - a.center_at(view.now)).length();
            if distance > a.radius + b.radius + Tolerance::of(view, pair).gap {
                self.schedule.check_pair_when_near(view, &self.reports, pair);
            } else if !self.bounce_lone_balls(pair) && !self.wake_pair(pair) {
                self.collide(pair, true)?;
            }
            return Ok(());
        }
        let Prediction { is_touching, approach, delay, next } =
            Prediction::of(view, &self.reports, event, self.schedule.next_step());
        if a.is_sensor || b.is_sensor {
            self.reports.update_sensor(view, pair, is_touching);
        } else if let Some(approach) = approach
            && self.meet(pair, approach, is_touching && event.kind == EventKind::CheckPair)?
        {
            return Ok(());
        }
        self.schedule.push_after(view!(self), delay, next);
        Ok(())
    }

    /// Handles two bodies within the slop. Returns whether either was launched, so that the pair is predicted already.
    fn meet(&mut self, pair: [u32; 2], approach: Approach, may_strike: bool) -> Result<bool, Failure> {
        if !self.bodies.is_resting_pair(pair) {
            if approach.is_slow && view!(self).coefficients(pair) != (1.0, 0.0) {
                return self.settle_pair(pair, approach, may_strike).map(|()| true);
            }
            return Ok(may_strike && self.collide(pair, approach.closing > 0.0)?);
        }
        if may_strike && self.wake_pair(pair) {
            return Ok(true);
        }
        // A step that has just been taken has seen this pair as it is.
        let now = self.clock.now();
        let is_new = |&index: &u32| self.bodies.is_fresh_from_step(index, now);
        if Scales::of_pair(&self.bodies, pair).is_too_deep(approach.gap, self.bodies.known_gap(pair))
            && pair.iter().any(|&index| self.bodies.mode(index) == BodyMode::Stepped)
            && !pair.iter().any(is_new)
        {
            self.hasten_step(Scales::of_pair(&self.bodies, pair).thickness, approach.max_closing.max(approach.speed));
            pair.iter().for_each(|&index| self.disturb(index));
        }
        let threshold = Tolerance::of(view!(self), pair).speed;
        Ok(may_strike && approach.max_closing > threshold && self.collide(pair, approach.closing > threshold)?)
    }

    /// What starts in contact is in contact: a pair with losses that cannot leave the slop needs no train of tiny
    /// impacts. Another of its points may be striking, though, and that impact comes first.
    fn settle_pair(&mut self, pair: [u32; 2], approach: Approach, may_strike: bool) -> Result<(), Failure> {
        if !(may_strike && approach.max_closing > 2.0 * approach.closing.abs() && self.collide(pair, false)?) {
            pair.into_iter().for_each(|index| self.hand_to_solver(index, approach.speed));
        }
        Ok(())
    }

    /// Wakes a sleeping body that a stepped or kinematic one has reached. Returns whether there was one.
    fn wake_pair(&mut self, pair: [u32; 2]) -> bool {
        let modes = pair.map(|index| self.bodies.mode(index));
        let wakes = modes.contains(&BodyMode::Asleep)
            && modes.iter().any(|mode| matches!(mode, BodyMode::Stepped | BodyMode::Kinematic));
        if wakes {
            pair.iter().for_each(|&index| self.wake(index));
        }
        wakes
    }

    /// The fast path for two elastic balls that touch nothing else. If it returns false, nothing has changed.
    #[inline]
    fn bounce_lone_balls(&mut self, pair: [u32; 2]) -> bool {
        let mut candidates = Default::default();
        let Some(BallImpact { after, report }) = BallImpact::solve(view!(self), pair, &mut candidates) else {
            return false;
        };
        self.reports.add_impact(report);
        self.ledger.collisions += 1;
        let acceleration = self.bodies.trajectory(pair[0]).acceleration;
        for (index, state) in pair.into_iter().zip(&after) {
            self.bodies.count_bounce(index, false);
            self.launch(index, state, acceleration);
        }
        let view = view!(self);
        for (index, candidates) in pair.into_iter().zip(&candidates) {
            self.schedule.predict_proxy_exit(view, index);
            for &other in candidates.as_slice() {
                self.schedule.predict_pair(view, &self.reports, [index, other], EventKind::CheckPair);
            }
        }
        true
    }

    /// Solves the impact of two bodies that touch. Returns whether either was launched.
    fn collide(&mut self, pair: [u32; 2], is_closing: bool) -> Result<bool, Failure> {
        let absorbs = |index: u32| {
            let resting = self.bodies.record(index).resting.as_ref();
            resting.map_or(!self.bodies.mode(index).is_dynamic(), |resting| resting.absorbs_impacts)
        };
        if pair.into_iter().all(absorbs) || !(is_closing || self.impacts.is_closing(view!(self), pair)) {
            return Ok(false);
        }
        let ending = self.impacts.solve(view!(self), pair)?;
        self.apply_impact(ending);
        Ok(pair.iter().any(|&index| self.impacts.has_struck(index)))
    }

    /// Books and reports the impact that has just been solved, and launches the bodies that it struck.
    fn apply_impact(&mut self, ending: Ending) {
        self.impacts.report(view!(self), &mut self.ledger, &mut self.reports);
        let settled = self.impacts.settled_pairs(&mut self.bodies, self.clock.now());
        for place in 0..self.impacts.members().len() {
            let member = self.impacts.members()[place];
            if member.is_struck {
                self.wake(member.index);
                let after = self.impacts.state_after(&self.bodies, &mut self.ledger, place);
                self.relaunch_after_impulse(member.index, &member.state, &after);
            }
        }
        for pair in settled {
            for index in pair.bodies {
                if self.bodies.mode(index) == BodyMode::Ballistic {
                    self.start_stepping(index, pair.speed, pair.is_elastic);
                }
            }
        }
        if let Ending::LeftToStep { speed } = ending {
            self.leave_impact_to_step(speed);
        }
        for place in 0..self.impacts.members().len() {
            let member = &self.impacts.members()[place];
            if member.is_struck {
                self.update_proxy(member.index);
            }
        }
        let (view, next_step) = (view!(self), self.schedule.next_step());
        for member in self.impacts.members().iter().filter(|member| member.is_struck) {
            // The solve left no contact of a complete member closing, so such a pair needs no impact at this instant.
            let kind = if member.is_complete && ending != Ending::Unfinished {
                EventKind::PredictPair
            } else {
                EventKind::CheckPair
            };
            let is_ballistic = self.bodies.mode(member.index) == BodyMode::Ballistic;
            for &other in self.broad_phase.neighbours(member.index) {
                // A pair of struck bodies is predicted once, from its higher index.
                let is_ours = other < member.index || !self.impacts.has_struck(other);
                if is_ours && (is_ballistic || !can_wait_for_step(view, [member.index, other], next_step)) {
                    self.schedule.predict_pair(view, &self.reports, [member.index, other], kind);
                }
            }
        }
        self.impacts.overloaded_joints(view).into_iter().for_each(|joint| self.break_joint(joint));
    }

    /// Has the next step finish an impact whose reflections do not end. That solves all of its contacts together.
    #[cold]
    fn leave_impact_to_step(&mut self, speed: f64) {
        let mut thickness = f64::INFINITY;
        let is_held = |place: usize, member: &ImpactMember<V>| {
            member.is_complete && self.impacts.is_jointed(place) && self.bodies.mode(member.index) == BodyMode::Stepped
        };
        let members = self.impacts.members().iter().copied().enumerate();
        let members: Vec<_> = members.filter(|(place, member)| member.is_struck || is_held(*place, member)).collect();
        for (_, member) in members {
            thickness = thickness.min(self.bodies.record(member.index).thickness);
            let is_weightless = self.bodies.record(member.index).free_acceleration(self.settings.gravity()) == V::ZERO;
            let speed = if is_weightless { speed } else { 0.0 };
            if self.bodies.mode(member.index) == BodyMode::Ballistic {
                self.start_stepping(member.index, speed, false);
            }
            self.bodies.resting_mut(member.index).expect("a struck body is awake").absorbs_impacts = true;
        }
        if self.contacts.stepped().len() <= 4 * self.impacts.members().len() + LARGE_ISLAND {
            self.hasten_step(thickness, speed);
        }
    }
}
