//! A world's parts, and reading it.

use std::fmt;

use super::body::{Body, BodyMode, BodySet};
use super::broad_phase::BroadPhase;
use super::clock::{Clock, Time};
use super::contact::{MeshCaches, Tolerance};
use super::event::{BodyId, Contact, Overlap};
use super::impact::ImpactSolver;
use super::joint::JointSet;
use super::ledger::Ledger;
use super::reports::Reports;
use super::schedule::Schedule;
use super::settings::{Settings, WorldBuilder};
use super::solver::ContactSolver;
use super::view::view;
use crate::error::Error;
use crate::math::Vector;

/// Rigid bodies that move from impact to impact, and rest, slide and roll on each other.
///
/// Flight and frictionless impacts at restitution 1 conserve energy, momentum and angular momentum to round-off, and
/// nothing tunnels. A run gives the same bits however its time is sliced, and on every CPU.
///
/// ```
/// use touchproof::d2::{Body, Pose, Shape, World};
/// use touchproof::Mobility;
///
/// let mut world = World::builder().gravity([0.0, -10.0]).build()?;
/// let floor = Body::builder(Shape::cuboid([5.0, 1.0])?).pose(Pose::from_position([0.0, -1.0])?);
/// world.add(floor.mobility(Mobility::Fixed).build()?);
/// let ball = world.add(Body::builder(Shape::ball(0.25)?).pose(Pose::from_position([0.0, 5.25])?).build()?);
///
/// let impacts = world.advance(100.0)?;
/// assert_eq!(impacts.len(), 50);
/// assert!((world.body(ball)?.center_of_mass().y - 5.25).abs() < 1e-9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "PhysicsWorld", alias = "Space")]
pub struct World<V: Vector> {
    pub(super) settings: Settings<V>,
    pub(super) clock: Clock,
    pub(super) bodies: BodySet<V>,
    pub(super) joints: JointSet<V>,
    pub(super) broad_phase: BroadPhase<V>,
    pub(super) mesh_caches: MeshCaches<V>,
    pub(super) schedule: Schedule,
    pub(super) impacts: ImpactSolver<V>,
    pub(super) contacts: ContactSolver<V>,
    pub(super) reports: Reports<V>,
    pub(super) ledger: Ledger<V>,
}

/// No gravity, restitution 1 and no friction, at time zero.
impl<V: Vector> Default for World<V> {
    fn default() -> Self {
        Self::new(Settings::default(), Time::default())
    }
}

// A derived `clone` is inline, so every crate that used it would compile it again.
impl<V: Vector> Clone for World<V> {
    #[inline(never)]
    fn clone(&self) -> Self {
        Self {
            settings: self.settings.clone(),
            clock: self.clock.clone(),
            bodies: self.bodies.clone(),
            joints: self.joints.clone(),
            broad_phase: self.broad_phase.clone(),
            mesh_caches: MeshCaches::default(),
            schedule: self.schedule.clone(),
            impacts: ImpactSolver::default(),
            contacts: self.contacts.without_scratch(),
            reports: self.reports.clone(),
            ledger: self.ledger,
        }
    }
}

impl<V: Vector> fmt::Debug for World<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("time", &self.time())
            .field("settings", &self.settings)
            .field("bodies", &self.bodies().collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}

impl<V: Vector> World<V> {
    #[inline(never)]
    pub(super) fn new(settings: Settings<V>, now: Time) -> Self {
        Self {
            settings,
            clock: Clock::new(now, 0.0, false),
            bodies: BodySet::default(),
            joints: JointSet::default(),
            broad_phase: BroadPhase::default(),
            mesh_caches: MeshCaches::default(),
            schedule: Schedule::default(),
            impacts: ImpactSolver::default(),
            contacts: ContactSolver::default(),
            reports: Reports::default(),
            ledger: Ledger::default(),
        }
    }

    /// Starts a world with no gravity, restitution 1 and no friction, at time zero.
    pub fn builder() -> WorldBuilder<V> {
        WorldBuilder::new()
    }

    /// The acceleration of a body in free flight.
    pub fn gravity(&self) -> V {
        self.settings.gravity()
    }

    /// The restitution between bodies that have none of their own.
    pub fn restitution(&self) -> f64 {
        self.settings.restitution()
    }

    /// The coefficient of friction between bodies that have none of their own.
    pub fn friction(&self) -> f64 {
        self.settings.friction()
    }

    /// The rolling friction between bodies that have none of their own.
    pub fn rolling_friction(&self) -> f64 {
        self.settings.resistances()[0]
    }

    /// The spinning friction between bodies that have none of their own.
    pub fn spinning_friction(&self) -> f64 {
        self.settings.resistances()[1]
    }

    /// The [accuracy](WorldBuilder::accuracy) of its mechanisms.
    pub fn accuracy(&self) -> f64 {
        self.settings.accuracy()
    }

    /// The time that it has reached.
    pub fn time(&self) -> f64 {
        self.clock.now().0
    }

    /// The number of bodies.
    pub fn len(&self) -> usize {
        self.bodies.len()
    }

    /// Whether it has no body.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A body as it stands now.
    ///
    /// # Errors
    /// If the handle is stale.
    pub fn body(&self, id: BodyId) -> Result<Body<V>, Error> {
        self.bodies.index_of(id).map(|index| self.body_now(index))
    }

    /// Every body as it stands now, in the order of the handles' indices.
    pub fn bodies(&self) -> impl Iterator<Item = (BodyId, Body<V>)> + '_ {
        self.bodies.indices().map(|index| (self.bodies.id(index), self.body_now(index)))
    }

    /// Whether a body has come to rest and costs nothing until it is disturbed. A stale handle's has not.
    #[doc(alias = "is_sleeping")]
    pub fn is_asleep(&self, id: BodyId) -> bool {
        self.bodies.index_of(id).is_ok_and(|index| self.bodies.mode(index) == BodyMode::Asleep)
    }

    /// The points at which a body rests, slides or rolls on others, with the forces of the latest step. A body in free
    /// flight has none.
    ///
    /// # Errors
    /// If the handle is stale.
    #[inline(never)]
    pub fn contacts(&self, id: BodyId) -> Result<Vec<Contact<V>>, Error> {
        let (index, mut found) = (self.bodies.index_of(id)?, Vec::new());
        for &other in self.broad_phase.neighbours(index) {
            let Some((owner, manifold)) = self.bodies.manifold_of([index, other]).filter(|found| found.1.is_touching)
            else {
                continue;
            };
            let (center, sign) = (view!(self).state(owner).center, if owner == index { 1.0 } else { -1.0 });
            let slop = 2.0 * Tolerance::of(view!(self), [index, other]).gap;
            let touching =
                manifold.points.iter().filter(|point| point.gap <= slop || point.warm_start_force != V::ZERO);
            // Adding zero turns -0.0 into 0.0.
            found.extend(touching.map(|point| Contact {
                other: self.bodies.id(other),
                point: center + point.arms[0],
                normal: point.normal * -sign + V::ZERO,
                force: point.warm_start_force * -sign + V::ZERO,
            }));
        }
        Ok(found)
    }

    /// The pairs of bodies that can collide and are inside each other now, by more than the world lets them come.
    ///
    /// A world runs with such bodies too: they never go deeper, and under load they are eased apart.
    #[doc(alias = "penetrations")]
    #[inline(never)]
    pub fn overlaps(&self) -> Vec<Overlap> {
        let (view, mut found) = (view!(self), Vec::new());
        for index in self.bodies.indices().filter(|&index| !self.bodies.trajectory(index).is_sensor) {
            let (body, own) = (self.body_now(index), self.bodies.trajectory(index));
            for &other in self.broad_phase.neighbours(index).iter().filter(|&&other| other > index) {
                let theirs = self.bodies.trajectory(other);
                let distance = (theirs.center_at(view.now) - own.center_at(view.now)).length();
                let is_one_way = [index, other].iter().any(|&body| self.bodies.record(body).body.one_way().is_some());
                if theirs.is_sensor || is_one_way || distance > own.radius + theirs.radius {
                    continue;
                }
                let depth = -body.placed().separation(&self.body_now(other).placed()).distance;
                if depth > Tolerance::of(view, [index, other]).gap {
                    found.push(Overlap { bodies: [self.bodies.id(index), self.bodies.id(other)], depth });
                }
            }
        }
        found
    }

    /// The books as they stand.
    #[doc(alias = "energy", alias = "momentum")]
    #[inline(never)]
    pub fn ledger(&self) -> Ledger<V> {
        let mut ledger = self.ledger.brought_up_to_date(view!(self));
        if !self.clock.has_started() {
            ledger.start = ledger.now;
        }
        ledger
    }

    #[inline(never)]
    pub(super) fn body_now(&self, index: u32) -> Body<V> {
        let (record, state) = (self.bodies.record(index), view!(self).observed_state(index));
        let mut body = Body { velocity: state.velocity, spin: state.spin, ..record.body.clone() };
        // A body that has not moved keeps its pose bit for bit, which a trip through its centre of mass would round.
        if self.clock.has_started() && self.bodies.mode(index) != BodyMode::Static {
            body.pose = record.pose_in(&state, V::ZERO);
        }
        body
    }
}
