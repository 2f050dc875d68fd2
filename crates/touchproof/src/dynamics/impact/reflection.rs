//! Simultaneous impact by generalised reflections (Smith et al., "Reflections on Simultaneous Impact", 2012): reflect
//! the points that are closing, together, and repeat until none is.
//!
//! We depart from it in three ways. The impulses are scaled from the energy, so an elastic bounce conserves even if
//! its solve has not converged. Friction and mixed restitution use an energetic coefficient, since Newton's can gain
//! energy. Reflections that do not end are finished by a solve over all the points at once.

use super::compression::Magnitudes;
use super::impulse::{ActiveSet, ImpactBody, ImpactPoint, ImpactRow, Losses};
use crate::dynamics::constraint::{MAX_LEVERAGE, Problem};
use crate::math::{Vector, larger};

/// The reflections are taken not to end once a point with losses has had this many, and an elastic one this many. A light
/// body between a heavy one and a wall needs π times the root of their masses' ratio.
const MAX_LOSSY_REFLECTIONS: u32 = 12;
const MAX_ELASTIC_REFLECTIONS: u32 = 1 << 17;
/// With no more points than this, looking at all of them is quicker than following the wave.
const FEW_POINTS: usize = 16;

/// The bodies, points and joints of one impact.
#[derive(Default)]
pub(super) struct Reflections<V: Vector> {
    pub bodies: Vec<ImpactBody<V>>,
    pub points: Vec<ImpactPoint<V>>,
    pub rows: Vec<ImpactRow<V>>,
    pub losses: Losses,
    /// The points of the latest round.
    pub active: Vec<usize>,
    /// Whether that round acted on the joints.
    pub is_jointed: bool,
    /// How many of the points have been looked at.
    seen: usize,
    candidates: Vec<usize>,
    pub problem: Problem<V>,
}

impl<V: Vector> Reflections<V> {
    pub fn clear(&mut self) {
        self.bodies.clear();
        self.points.clear();
        self.rows.clear();
        self.active.clear();
        (self.losses, self.seen, self.is_jointed) = (Losses::default(), 0, false);
    }

    #[inline]
    pub fn add_point(&mut self, mut point: ImpactPoint<V>) {
        point.previous = point.bodies.map(|body| self.bodies[body].last_point.replace(self.points.len() as u32));
        self.points.push(point);
    }

    /// Makes the points that close the active ones. Returns whether there are any.
    ///
    /// Only new points, and those of the bodies that the last round moved, can have begun to close. So a wave costs no
    /// more than the points that it crosses.
    #[inline]
    pub fn find_closing(&mut self) -> bool {
        let Self { bodies, points, active, candidates, .. } = self;
        candidates.clear();
        if points.len() <= FEW_POINTS || self.is_jointed || 4 * active.len() > points.len() {
            candidates.extend(0..points.len());
        } else {
            candidates.extend(active.iter().flat_map(|&index| points[index].bodies));
            candidates.sort_unstable();
            candidates.dedup();
            std::mem::swap(active, candidates);
            candidates.clear();
            for &body in active.iter().filter(|&&body| bodies[body].inverse_inertia.mass > 0.0) {
                let earlier =
                    |&at: &u32| points[at as usize].previous[usize::from(points[at as usize].bodies[1] == body)];
                candidates.extend(std::iter::successors(bodies[body].last_point, earlier).map(|at| at as usize));
            }
            candidates.extend(self.seen..points.len());
            candidates.sort_unstable();
            candidates.dedup();
        }
        self.seen = points.len();
        active.clear();
        active.extend(candidates.iter().filter(|&&index| points[index].is_closing(bodies)));
        !active.is_empty()
    }

    /// Whether one of the active points has been reflected so often that it will not end.
    #[inline]
    pub fn is_endless(&self) -> bool {
        let limit =
            |point: &ImpactPoint<V>| if point.is_elastic() { MAX_ELASTIC_REFLECTIONS } else { MAX_LOSSY_REFLECTIONS };
        self.active.iter().any(|&index| self.points[index].reflections >= limit(&self.points[index]))
    }

    /// Ends reflections that do not end by themselves, with one solve over all the points.
    pub fn solve_jointly(&mut self) {
        self.active.clear();
        self.active.extend(0..self.points.len());
        self.reflect();
        if self.points.iter().any(|point| point.is_closing(&self.bodies))
            && !self.points.iter().all(ImpactPoint::is_elastic)
        {
            let losses = self.round().apply_compression(1.0);
            self.losses += losses.unwrap_or_default();
        }
    }

    fn round(&mut self) -> ActiveSet<'_, V> {
        let Self { bodies, points, active, rows, problem, .. } = self;
        self.is_jointed =
            !rows.is_empty() && active.iter().flat_map(|&i| points[i].bodies).any(|body| bodies[body].is_jointed);
        ActiveSet { bodies, points, active, rows: if self.is_jointed { rows } else { &mut [] }, problem }
    }

    /// The fastest that an active point moves.
    pub fn closing_speed(&self) -> f64 {
        self.active.iter().map(|&i| self.points[i].relative_velocity(&self.bodies).length()).fold(0.0, larger)
    }

    /// Reflects the active points. Returns false if joints or a kinematic body keep that from changing anything.
    #[inline]
    pub fn reflect(&mut self) -> bool {
        let Some(&first) = self.active.first() else { return true };
        let total =
            |this: &Self| this.active.iter().map(|&i| this.points[i].impulse.dot(this.points[i].normal)).sum::<f64>();
        let before = if self.rows.is_empty() { None } else { Some(total(self)) };
        let restitution = self.points[first].restitution;
        let is_uniform =
            self.active.iter().all(|&i| self.points[i].friction == 0.0 && self.points[i].restitution == restitution);
        self.active.iter().for_each(|&i| self.points[i].reflections += 1);
        let mut round = self.round();
        let losses = if is_uniform { round.apply_compression(1.0 + restitution) } else { round.compress_and_restore() };
        let Some(losses) = losses else { return false };
        // What an elastic bounce takes is round-off, and the ledger should show it as imbalance.
        if !is_uniform || restitution < 1.0 {
            self.losses += losses;
        }
        before.is_none_or(|before| total(self) != before)
    }
}

impl<V: Vector> ImpactPoint<V> {
    #[inline]
    pub fn is_elastic(&self) -> bool {
        self.restitution == 1.0 && self.friction == 0.0
    }
}

impl<V: Vector> ActiveSet<'_, V> {
    /// Applies a multiple of the frictionless impulses that just stop the points: one plus the restitution.
    ///
    /// Their scale is worked out afresh from the energy, so twice them conserves it however well the solve converged. If a
    /// kinematic body crushes the others, nothing is applied.
    #[inline]
    fn apply_compression(&mut self, multiple: f64) -> Option<Losses> {
        if !self.rows.is_empty() {
            self.try_jointed_compression(false);
        } else if self.active.len() == 1 {
            self.try_all(|_, point| point.normal);
        } else {
            let magnitudes = self.frictionless_compression();
            self.try_all(|i, point| point.normal * magnitudes[i]);
        }
        let (linear, square) = self.trial_energy();
        let scale = -multiple * linear / square;
        (!self.is_crushing(scale)).then(|| self.commit(if scale.is_finite() { scale.max(0.0) } else { 0.0 }))
    }

    /// Whether the impulses on trial show that the bodies could give way to a kinematic one only at a boundless speed.
    #[inline]
    fn is_crushing(&self, scale: f64) -> bool {
        let bodies = || self.active.iter().flat_map(|&index| self.points[index].bodies).map(|body| &self.bodies[body]);
        self.active.len() > 1
            && bodies().any(|body| body.inverse_inertia.mass == 0.0 && body.twist.speed_within(1.0) > 0.0)
            && bodies().map(|body| body.trial.velocity.length()).fold(0.0, larger) * scale > MAX_LEVERAGE * self.speed()
    }

    /// With friction or mixed restitution: a compression phase that stops the points, then a restitution phase that
    /// gives back no more energy than the energetic coefficients allow.
    fn compress_and_restore(&mut self) -> Option<Losses> {
        let has_friction = self.active.iter().any(|&i| self.points[i].friction > 0.0);
        if self.rows.is_empty() {
            let magnitudes = self.frictionless_compression();
            self.try_all(|i, point| point.normal * magnitudes[i]);
            if has_friction {
                self.add_friction(true);
            }
        } else {
            self.try_jointed_compression(true);
        }
        let (linear, square) = self.trial_energy();
        if !(linear < 0.0 && square > 0.0) || self.is_crushing(1.0) {
            return self.apply_compression(1.0);
        }
        let scale = (-2.0 * linear / square).min(1.0);
        let (mut normal_impulses, mut stored) = (Magnitudes::new(), 0.0);
        for point in self.active.iter().map(|&index| &self.points[index]) {
            let mean_velocity =
                point.relative_velocity(self.bodies) + point.trial_velocity(self.bodies) * (scale / 2.0);
            normal_impulses.push(point.trial.dot(point.normal) * scale);
            stored -=
                point.restitution.powi(2) * point.trial.dot(point.normal) * scale * mean_velocity.dot(point.normal);
        }
        let mut losses = self.commit(scale);
        let allowed = stored.min(losses.restitution + losses.friction).max(0.0);

        self.try_all(|i, point| point.normal * (point.restitution * normal_impulses[i]));
        if !self.rows.is_empty() {
            self.try_joint_reactions();
        } else if has_friction {
            self.add_friction(false);
        }
        let (linear, square) = self.trial_energy();
        let most = ((linear * linear + 2.0 * square * allowed).sqrt() - linear) / square;
        losses += self.commit(if most.is_finite() { most.clamp(0.0, 1.0) } else { 0.0 });
        Some(losses)
    }
}
