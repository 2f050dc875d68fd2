//! The parts of a world that prediction and the solvers only read.

use super::body::{BodySet, BodyState};
use super::broad_phase::BroadPhase;
use super::clock::Time;
use super::contact::MeshCaches;
use super::joint::JointSet;
use super::settings::Settings;
use crate::math::{Rotation, Vector};

/// Shared borrows of the settings, the bodies, the joints, the broad phase and the caches, at one instant.
#[derive(Clone, Copy)]
pub(super) struct View<'a, V: Vector> {
    pub now: Time,
    pub settings: &'a Settings<V>,
    pub bodies: &'a BodySet<V>,
    pub joints: &'a JointSet<V>,
    pub broad_phase: &'a BroadPhase<V>,
    pub mesh_caches: &'a MeshCaches<V>,
}

/// A world's `&View`. A method would borrow the whole world; this leaves its other parts free to change.
macro_rules! view {
    ($world:expr) => {
        &$crate::dynamics::view::View {
            now: $world.clock.now(),
            settings: &$world.settings,
            bodies: &$world.bodies,
            joints: &$world.joints,
            broad_phase: &$world.broad_phase,
            mesh_caches: &$world.mesh_caches,
        }
    };
}
pub(super) use view;

impl<V: Vector> View<'_, V> {
    #[inline]
    pub fn state(&self, index: u32) -> BodyState<V> {
        self.bodies.state_at(index, self.now)
    }

    /// The same with the spin that a jointed or damped body has at this instant, not the one that it turns at all through
    /// its step.
    #[inline]
    pub fn observed_state(&self, index: u32) -> BodyState<V> {
        let (record, state) = (self.bodies.record(index), self.state(index));
        record.unapplied_angular_impulse(self.now).map_or(state, |impulse| record.with_angular_impulse(&state, impulse))
    }

    /// The rolling and the spinning friction of a pair.
    #[inline]
    pub fn resistances(&self, pair: [u32; 2]) -> [f64; 2] {
        let [a, b] = pair.map(|index| &self.bodies.record(index).body);
        a.resistances(b, self.settings.resistances())
    }

    /// What conveyors add to the velocity of the second body's surface against the first's.
    #[inline]
    pub fn belt(&self, pair: [u32; 2]) -> V {
        let [a, b] = pair.map(|index| match self.bodies.record(index).body.surface_velocity() {
            local if local == V::ZERO => local,
            local => self.state(index).rotation.apply(local),
        });
        b - a
    }

    /// The restitution and friction of a pair.
    #[inline]
    pub fn coefficients(&self, pair: [u32; 2]) -> (f64, f64) {
        let [a, b] = pair.map(|index| &self.bodies.record(index).body);
        a.coefficients(b, self.settings.restitution(), self.settings.friction())
    }
}
