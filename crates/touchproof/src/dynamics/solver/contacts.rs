//! From manifolds to an island's contact constraints, and from their impulses back to the manifolds and the ledger.

use super::body::SolverBody;
use super::corrections::SUNK;
use super::island::Island;
use super::joints::{RowRole, RowSource};
use crate::dynamics::body::{BodyMap, BodyMode};
use crate::dynamics::constraint::{ContactConstraint, PositionConstraint, Row};
use crate::dynamics::contact::{Carrier, MAX_ROTATION, ManifoldPoint, PersistentManifold};
use crate::dynamics::ledger::{Ledger, Totals};
use crate::dynamics::view::View;
use crate::math::{Angular, Vector, VectorExt, larger, smaller};

/// Bodies come to rest this fraction of the slop apart, since the narrow phase is quickest without overlap.
const REST_GAP: f64 = 0.1;
/// A step corrects this fraction of an overlap (the Baumgarte factor), and at most this fraction of thickness.
const BAUMGARTE: f64 = 0.5;
const MAX_CORRECTION: f64 = 0.05;

#[derive(Clone, Copy)]
pub(super) struct ContactSource<V> {
    /// Its manifold among those of its first body, and its point in that.
    manifold: u32,
    point: u32,
    is_lossy: bool,
    /// What conveyors add to the sliding velocity.
    belt: V,
}

/// What the bodies' turning adds to the mean relative velocity at a point, over a step.
///
/// A corner moves on an arc, but the solver sees only its tangent. Aiming at the chord, as SHAKE does, keeps a crate from
/// creeping off a turntable, and a top from leaning further at each step.
#[inline]
fn chord<V: Vector>(point: &ManifoldPoint<V>, sides: [&SolverBody<V>; 2], step: f64) -> V {
    let of = |side: usize| {
        let (body, arm) = (sides[side], point.arms[side]);
        let acceleration = match point.carrier {
            Carrier::Material => {
                arm.spun_by(body.before.spin).spun_by(body.before.spin) + arm.spun_by(body.spin_change)
            }
            Carrier::Own => (sides[0].before.velocity - body.before.velocity).spun_by(body.before.spin),
            Carrier::Other => (sides[1].before.velocity - body.before.velocity).spun_by(body.before.spin),
        };
        (acceleration + acceleration.spun_by(body.before.spin) * (step / 3.0)) * (step / 2.0)
    };
    of(1) - of(0)
}

impl<V: Vector> Island<V> {
    /// Adds a constraint for each point of a body's manifolds with stepped bodies, or of its other manifolds.
    pub fn add_contacts(
        &mut self,
        view: &View<'_, V>,
        (bodies, slots): (&mut [SolverBody<V>], &mut BodyMap),
        place: u32,
        with_stepped: bool,
        step: f64,
    ) {
        let mut manifolds = std::mem::take(&mut bodies[place as usize].resting.manifolds);
        for (number, manifold) in manifolds.iter_mut().enumerate() {
            let other = manifold.solver_body;
            if with_stepped {
                let thickness = bodies[place as usize].scales.with(bodies[other as usize].scales).thickness;
                [place, other]
                    .iter()
                    .for_each(|&body| bodies[body as usize].limit_displacement(thickness, manifold.clearance()));
            }
            if !manifold.points.is_empty() && (bodies[other as usize].mode == BodyMode::Stepped) == with_stepped {
                let (places, start) = ([place, other], self.problem.contacts.len());
                let slots = places.map(|place| self.slot_of(place, bodies, slots));
                let (is_elastic, depth) = self.add_manifold(view, bodies, slots, (number as u32, manifold), step);
                for body in places {
                    bodies[body as usize].has_elastic_contact |= is_elastic;
                    bodies[body as usize].depth = larger(bodies[body as usize].depth, depth);
                }
                self.add_rolling_friction(view.resistances([bodies[place as usize].index, manifold.other]), start);
            }
        }
        bodies[place as usize].resting.manifolds = manifolds;
    }

    /// Returns whether any of its constraints is elastic, and its depth as a share of the thickness.
    fn add_manifold(
        &mut self,
        view: &View<'_, V>,
        bodies: &[SolverBody<V>],
        slots: [u32; 2],
        (number, manifold): (u32, &mut PersistentManifold<V>),
        step: f64,
    ) -> (bool, f64) {
        let [own, theirs] = slots.map(|slot| &bodies[self.places[slot as usize] as usize]);
        let (restitution, friction) = view.coefficients([own.index, manifold.other]);
        let (is_elastic, scales) = ((restitution, friction) == (1.0, 0.0), own.scales.with(theirs.scales));
        let tolerance = scales.tolerance((restitution, friction));
        let absorbs = [own, theirs].iter().all(|body| body.resting.absorbs_impacts || body.mode != BodyMode::Stepped);
        let (slop, belt, start) = (tolerance.gap, view.belt([own.index, manifold.other]), self.problem.contacts.len());
        // The chord is worked out from the last step's spins, so it is only for a contact that goes on as it was.
        let is_turning = own.turned + theirs.turned > 0.0 || theirs.before.spin != V::Spin::default();
        let keeps_pace =
            |body: &SolverBody<V>| body.core_radius == 0.0 || body.before.spin.magnitude() * step <= 2.0 * MAX_ROTATION;
        let is_steady =
            is_turning && [own, theirs].iter().all(|body| !body.resting.manifolds_are_stale && keeps_pace(body));
        let mut depth = 0.0;
        for (place, point) in manifold.points.iter_mut().enumerate() {
            let (normal, theirs_there) = (point.normal, theirs.before.at(point.arms[1]));
            let parting = (theirs_there - own.before.at(point.arms[0])).dot(normal);
            let force = std::mem::take(&mut point.warm_start_force);
            let arrives = point.gap + parting * step <= slop;
            depth = larger(depth, -point.gap);
            let min_displacement = if point.gap < -slop {
                smaller(-BAUMGARTE * (point.gap + slop / 2.0), MAX_CORRECTION * scales.thickness)
            } else {
                -larger(point.gap + slop / 2.0, 0.0)
            };
            let (arms, max_closing) = (point.arms, larger(point.gap + SUNK * scales.thickness, 0.0));
            self.problem.points.push(PositionConstraint { bodies: slots, arms, normal, min_displacement, max_closing });
            // A fast point is left to an impact. So is an elastic one with a gap, since a speculative contact would take
            // its energy.
            let is_fast = arrives && -parting > tolerance.speed && !absorbs;
            if is_fast || (is_elastic && point.gap > slop) {
                manifold.awaits_impact |= arrives;
                continue;
            }
            let mut contact = ContactConstraint::new(slots, point.arms, normal, friction, &self.problem.states);
            // An elastic contact reverses its speed: with a mean speed of zero, its impulse does no work.
            let chord = if is_steady && force != V::ZERO { chord(point, [own, theirs], step) } else { V::ZERO };
            let bend = if point.carrier == Carrier::Material { chord.dot(normal) } else { 0.0 };
            let min_speed = if is_elastic { -parting } else { -larger(point.gap - REST_GAP * slop, 0.0) / step - bend };
            let across = |vector: V| vector - normal * vector.dot(normal);
            contact.target = normal * min_speed;
            if friction > 0.0 {
                contact.target -= across(belt + chord);
            }
            contact.slack = larger(min_speed + larger(point.gap + slop, 0.0) / step, 0.0);
            (contact.is_overlapping, contact.impulse) = (point.gap < -slop, force * own.interval);
            self.problem.contacts.push(contact);
            let (point, is_lossy) = (place as u32, !is_elastic);
            self.contact_sources.push(ContactSource { manifold: number, point, is_lossy, belt: across(belt) });
            if theirs.mode == BodyMode::Kinematic {
                self.driver_speed = larger(self.driver_speed, theirs_there.length());
            }
        }
        self.drive_speed = larger(self.drive_speed, belt.norm_l1());
        let has_contacts = self.problem.contacts.len() > start;
        self.has_elastic_contact |= has_contacts && is_elastic;
        self.has_lossy_contact |= has_contacts && !is_elastic;
        (has_contacts && is_elastic, depth / scales.thickness)
    }

    /// Adds the rows that resist rolling and spinning at the contacts from `start` on, which are one manifold's.
    #[inline]
    fn add_rolling_friction(&mut self, [rolling, spinning]: [f64; 2], start: usize) {
        let Some(first) = self.problem.contacts.get(start).filter(|_| rolling + spinning > 0.0) else { return };
        let (bodies, normal, load) = (first.bodies, first.normal.to_3d(), [start, self.problem.contacts.len()]);
        let [own, theirs] = bodies.map(|slot| self.problem.states[slot as usize].twist.spin.to_axis());
        // The first axis is the one that it rolls about, so the second row adds no torque while it does.
        let across = (theirs - own).cross(normal).unit().unwrap_or_else(|| normal.any_perpendicular());
        let axes = [(normal.cross(across), rolling), (across, rolling), (normal, spinning)];
        let planar = [(crate::Vec3::axis(2), rolling)];
        for &(axis, lever) in if V::DIM == 2 { &planar[..] } else { &axes[..] }.iter().filter(|axis| axis.1 > 0.0) {
            let mut row = Row::about(V::Spin::from_axis(axis)).between(bodies).bounded([-lever, lever]);
            row.load = load.map(|end| end as u32);
            self.problem.rows.push(row);
            self.row_sources.push(RowSource::new(RowRole::Rolling, 0));
        }
    }

    /// Stores the impulses for warm starting, sums their moments on each body, and books them.
    pub fn store_contacts(&self, view: &View<'_, V>, bodies: &mut [SolverBody<V>], ledger: &mut Ledger<V>, step: f64) {
        let (mut normal_loss, mut friction_loss, mut belt_work) = (0.0, 0.0, 0.0);
        for (contact, source) in self.problem.contacts.iter().zip(&self.contact_sources) {
            let ContactConstraint { impulse, normal, arms, .. } = *contact;
            if impulse == V::ZERO {
                continue;
            }
            let [own, theirs] = contact.bodies.map(|slot| self.places[slot as usize] as usize);
            let after = contact.relative_velocity(|slot| self.after[slot]);
            let before = bodies[theirs].before.at(arms[1]) - bodies[own].before.at(arms[0]);
            let (center, duration) = (bodies[own].state.center, bodies[own].force_duration(step));
            let manifold = &mut bodies[own].resting.manifolds[source.manifold as usize];
            manifold.points[source.point as usize].warm_start_force = impulse / duration;
            let other = manifold.other;
            if source.is_lossy {
                let mean = (after + before) / 2.0 + source.belt;
                let normal_work = impulse.dot(normal) * mean.dot(normal);
                normal_loss -= normal_work;
                friction_loss -= impulse.dot(mean) - normal_work;
                belt_work -= impulse.dot(source.belt);
            }
            let velocity = bodies[theirs].before.at(arms[1]);
            let given = ledger.book_external_impulse(view.bodies.mode(other), -impulse, center + arms[0], velocity);
            ledger.solver = ledger.solver - given;
            for (place, arm, impulse) in [(own, arms[0], -impulse), (theirs, arms[1], impulse)] {
                let body = &mut bodies[place];
                body.angular_impulse += arm.cross(impulse);
                (body.has_impulse, body.sliding_speed) = (true, larger(body.sliding_speed, after.length()));
                body.is_driven |= source.belt != V::ZERO;
            }
        }
        // Energy that contacts add is the solver's error, and stays in its account.
        let (normal_loss, friction_loss) = (larger(normal_loss, 0.0), larger(friction_loss, 0.0));
        ledger.restitution_loss += normal_loss;
        ledger.friction_loss += friction_loss;
        ledger.drivers.energy += belt_work;
        ledger.solver += Totals::of_energy(normal_loss + friction_loss - belt_work);
    }
}
