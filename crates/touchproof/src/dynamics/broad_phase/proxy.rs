//! One body's entry in the broad phase.

use super::hash_grid::FatSphere;
use crate::dynamics::body::{BodyRecord, BodySet, Capsule};
use crate::dynamics::clock::Time;
use crate::math::{Rotation, Vector};

/// Each move narrows a proxy with more neighbours than this, in 2D and 3D.
pub(super) const MANY_NEIGHBOURS: [usize; 2] = [22, 30];
/// A slender body's proxy has a capsule while its margin is below this fraction of its size. No other body's margin is so narrow.
const MAX_CAPSULE_MARGIN: f64 = 0.25;

#[derive(Clone, Default)]
pub(super) struct Proxy<V> {
    /// Of radius zero at a vacant index.
    pub sphere: FatSphere<V>,
    /// How far the body's centre of mass may move from the sphere's centre.
    pub margin: f64,
    /// For a slender body with a narrow margin: a tighter bound about the same centre. The margin is then for its ends too.
    pub capsule: Option<Box<Capsule<V>>>,
    /// In order.
    pub neighbours: Vec<u32>,
}

impl<V: Vector> Proxy<V> {
    /// How far its body's centre may be from its own, given how the body has turned.
    #[inline]
    pub fn room(&self, bodies: &BodySet<V>, index: u32, time: Time) -> f64 {
        let turned = |capsule: &Capsule<V>| (half_axis_at(bodies, index, time) - capsule.half_axis).length();
        self.margin - self.capsule.as_deref().map_or(0.0, turned)
    }

    /// Whether the capsules of two proxies, or their spheres where they have none, may meet.
    #[inline]
    pub fn may_meet(&self, other: &Self) -> bool {
        let bound = |proxy: &Self| {
            proxy.capsule.as_deref().copied().unwrap_or(Capsule { half_axis: V::ZERO, radius: proxy.sphere.radius })
        };
        (self.capsule.is_none() && other.capsule.is_none())
            || bound(self).may_meet(&bound(other), other.sphere.center - self.sphere.center)
    }

    pub fn add_neighbour(&mut self, index: u32) {
        // The list grows by an eighth, since doubling would waste a tenth of a body's memory.
        if self.neighbours.len() == self.neighbours.capacity() {
            self.neighbours.reserve_exact(self.neighbours.len() / 8 + 2);
        }
        self.neighbours.insert(self.neighbours.partition_point(|&other| other < index), index);
    }

    pub fn remove_neighbour(&mut self, index: u32) {
        if let Ok(place) = self.neighbours.binary_search(&index) {
            self.neighbours.remove(place);
        }
    }

    #[inline]
    pub fn is_crowded(&self) -> bool {
        self.neighbours.len() > 2 * MANY_NEIGHBOURS[V::DIM - 2]
    }
}

/// All that decides a proxy, given its body.
pub(crate) struct Placement<V> {
    pub center: V,
    pub margin: f64,
    /// In the world's axes. It counts only if the proxy has a capsule.
    pub half_axis: V,
}

impl<V: Vector> Placement<V> {
    pub(super) fn of_body(bodies: &BodySet<V>, index: u32, now: Time, margin: f64) -> Self {
        Self { center: bodies.trajectory(index).center_at(now), margin, half_axis: half_axis_at(bodies, index, now) }
    }

    /// The body's own capsule, if the proxy is to have one.
    pub fn capsule_of<'r>(&self, record: &'r BodyRecord<V>) -> Option<&'r Capsule<V>> {
        record.capsule.as_deref().filter(|_| self.margin < MAX_CAPSULE_MARGIN * record.size)
    }
}

/// That of a body's capsule, in the world's axes, or zero.
#[inline]
fn half_axis_at<V: Vector>(bodies: &BodySet<V>, index: u32, time: Time) -> V {
    let capsule = bodies.record(index).capsule.as_ref();
    capsule.map_or(V::ZERO, |capsule| bodies.state_at(index, time).rotation.apply(capsule.half_axis))
}
