//! A world, and looking at it.

use std::collections::BTreeSet;

use super::body::Body;
use super::calendar::Calendar;
use super::event::{BodyId, Event, Overlap};
use super::gather::Cluster;
use super::grid::Grid;
use super::lease::Lease;
use super::ledger::Ledger;
use super::slot::{Path, Regime, Slot};
use super::time::Time;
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
#[derive(Clone, Debug)]
pub struct World<V: Vector> {
    pub(super) gravity: V,
    pub(super) restitution: f64,
    pub(super) friction: f64,
    pub(super) event_limit: Option<u64>,

    pub(super) now: Time,
    /// What rounding has kept back from the sum of the slices of time so far.
    pub(super) time_owed: f64,
    pub(super) has_started: bool,
    pub(super) ledger: Ledger<V>,

    pub(super) slots: Vec<Slot<V>>,
    pub(super) paths: Vec<Path<V>>,
    pub(super) leases: Vec<Lease<V>>,
    pub(super) vacant: Vec<u32>,
    /// Whether any body has been a sensor or in special groups.
    pub(super) has_filters: bool,
    /// Whether any has had a restitution of 1 of its own.
    pub(super) has_springy_body: bool,
    pub(super) grid: Grid<V>,
    pub(super) calendar: Calendar,
    /// The pairs of a sensor and a body that touch.
    pub(super) sensed: BTreeSet<[u32; 2]>,
    /// Every carried body, once.
    pub(super) carried: Vec<u32>,
    pub(super) next_tick: Time,

    /// Not yet reported.
    pub(super) events: Vec<Event<V>>,
    /// The bodies that the latest stall is blamed on.
    pub(super) culprits: Vec<u32>,
    /// Kept only for their memory.
    pub(super) cluster: Option<Box<Cluster<V>>>,
    pub(super) stepper: Option<Box<super::rest::Stepper<V>>>,
    pub(super) found: Vec<u32>,
    pub(super) newcomers: Vec<u32>,
}

/// No gravity, restitution 1 and no friction, at time zero.
impl<V: Vector> Default for World<V> {
    fn default() -> Self {
        Self {
            gravity: V::ZERO,
            restitution: 1.0,
            friction: 0.0,
            event_limit: None,
            now: Time::default(),
            time_owed: 0.0,
            has_started: false,
            ledger: Ledger::default(),
            slots: Vec::new(),
            paths: Vec::new(),
            leases: Vec::new(),
            vacant: Vec::new(),
            has_filters: false,
            has_springy_body: false,
            grid: Grid::default(),
            calendar: Calendar::default(),
            sensed: BTreeSet::new(),
            carried: Vec::new(),
            next_tick: Time::NEVER,
            events: Vec::new(),
            culprits: Vec::new(),
            cluster: None,
            stepper: None,
            found: Vec::new(),
            newcomers: Vec::new(),
        }
    }
}

impl<V: Vector> World<V> {
    /// The time that it has reached.
    pub fn time(&self) -> f64 {
        self.now.0
    }

    /// The number of bodies.
    pub fn len(&self) -> usize {
        self.slots.len() - self.vacant.len()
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
        self.index_of(id).map(|index| self.body_now(index))
    }

    /// Every body as it stands now, in the order of the handles' indices.
    pub fn bodies(&self) -> impl Iterator<Item = (BodyId, Body<V>)> + '_ {
        self.indices().map(|index| (self.id_of(index), self.body_now(index)))
    }

    /// Whether a body has come to rest and costs nothing until it is disturbed. A stale handle's has not.
    pub fn is_asleep(&self, id: BodyId) -> bool {
        self.index_of(id).is_ok_and(|index| self.paths[index as usize].regime == Regime::Asleep)
    }

    /// The pairs of bodies that can collide and are inside each other now, by more than the world lets them come.
    ///
    /// A world runs with such bodies too: they never go deeper, and under load they are eased apart.
    pub fn overlaps(&self) -> Vec<Overlap> {
        let mut found = Vec::new();
        for index in self.indices().filter(|&index| !self.paths[index as usize].is_sensor) {
            let (body, path) = (self.body_now(index), &self.paths[index as usize]);
            for &other in self.leases[index as usize].neighbours.iter().filter(|&&other| other > index) {
                let theirs = &self.paths[other as usize];
                if theirs.is_sensor
                    || (theirs.center_at(self.now) - path.center_at(self.now)).length() > path.bound + theirs.bound
                {
                    continue;
                }
                let depth = -body.placed().separation(&self.body_now(other).placed()).distance;
                if depth > self.tolerance([index, other]).gap {
                    found.push(Overlap { bodies: [self.id_of(index), self.id_of(other)], depth });
                }
            }
        }
        found
    }

    pub(super) fn indices(&self) -> impl Iterator<Item = u32> + '_ {
        (0..self.slots.len() as u32).filter(|&index| self.paths[index as usize].regime != Regime::Vacant)
    }

    #[inline]
    pub(super) fn id_of(&self, index: u32) -> BodyId {
        BodyId { index, generation: self.slots[index as usize].generation }
    }

    pub(super) fn index_of(&self, id: BodyId) -> Result<u32, Error> {
        let is_live = self.slots.get(id.index()).is_some_and(|slot| slot.generation == id.generation);
        if is_live && self.paths[id.index()].regime != Regime::Vacant { Ok(id.index) } else { Err(Error::StaleHandle) }
    }

    pub(super) fn body_now(&self, index: u32) -> Body<V> {
        let (slot, state) = (&self.slots[index as usize], self.state_of(index));
        let mut body = Body { velocity: state.velocity, spin: state.spin, ..slot.body.clone() };
        // A body that has not moved keeps the very numbers that it was given.
        if self.has_started && self.paths[index as usize].regime != Regime::Fixed {
            body.pose = slot.pose_in(&state, V::ZERO);
        }
        body
    }
}
