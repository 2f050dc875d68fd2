//! Contact points, the manifolds that keep them between steps, and the tolerances that say what counts as contact.

mod finder;
mod ghosts;
mod manifold;
mod mesh_caches;
mod reduction;
mod tolerance;

pub(super) use finder::{Carrier, ContactFinder, Obstacle};
pub(super) use manifold::{ManifoldPoint, PersistentManifold};
pub(super) use mesh_caches::MeshCaches;
pub(super) use tolerance::{
    DEEP, FEW_PIECES, LARGE_ISLAND, LINEAR_SLOP, MAX_DEPTH, MAX_ROTATION, MIN_BOUNCE_HEIGHT, SIMULTANEOUS, Scales,
    Tolerance, can_wait_for_step, max_relative_speed, step_rate,
};

use super::clock::Time;
use crate::math::Vector;

/// What a stepped or sleeping body keeps between steps.
#[derive(Clone, Default)]
pub(super) struct RestingState<V: Vector> {
    /// The instant whose velocity the last step solved for. In leapfrog integration that is the middle of the step.
    pub velocity_time: Time,
    /// How many steps it needs in a unit of time.
    pub step_rate: f64,
    /// The torque that its joints and damping are taken to go on with. Its spin changes only at steps, so this is
    /// needed to read the spin between them.
    pub torque: V::Spin,
    /// Whether the next step is to solve its contacts however fast they close, since an impact could not finish them.
    pub absorbs_impacts: bool,
    /// For how many steps its island goes without Newton's method, which has been costly there.
    pub newton_pause: u32,
    /// For how long it has been slow enough to sleep.
    pub sleep_time: f64,
    /// Whether anything but the solver has moved it since its manifolds were computed.
    pub manifolds_are_stale: bool,
    /// A large island has wider tolerances, since its small bounces are many and none of them shows.
    pub is_in_large_island: bool,
    /// With static and kinematic bodies, and with stepped ones of a higher index; in the order of the other's index.
    pub manifolds: Vec<PersistentManifold<V>>,
}
