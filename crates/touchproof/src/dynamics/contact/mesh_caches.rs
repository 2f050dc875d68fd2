//! The caches of the pairs of meshes that are near each other, which prediction and both solvers share.
//!
//! They change no answer, so a copy or a snapshot of a world starts without them.

use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::dynamics::body::BodySet;
use crate::math::Vector;
use crate::mid_phase::{CachedPair, FacetCache, is_mesh};
use crate::shape::Shape;

/// Once the caches have grown by this many bytes, those that have not been used since the last time are dropped. So there
/// is never much more than twice as much.
const BYTES_IN_A_GENERATION: usize = 64 << 20;

/// A cache, and the shapes that it is for. A body's shape may be replaced.
type Cached<V> = ([Shape<V>; 2], FacetCache<V>);

#[derive(Default)]
struct Generations<V: Vector> {
    recent: FxHashMap<[u32; 2], Cached<V>>,
    older: FxHashMap<[u32; 2], Cached<V>>,
    recent_bytes: usize,
}

#[derive(Default)]
pub(crate) struct MeshCaches<V: Vector>(Mutex<Generations<V>>);

impl<V: Vector> MeshCaches<V> {
    /// Lends a pair's cache. Returns `None` unless both bodies are meshes.
    #[inline]
    pub fn with<T>(&self, bodies: &BodySet<V>, pair: [u32; 2], task: impl FnOnce(CachedPair<'_, V>) -> T) -> Option<T> {
        if V::DIM == 2 || !pair.iter().all(|&index| is_mesh(&bodies.record(index).body.placed())) {
            return None;
        }
        let mut generations = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let cache = generations.cache_of(bodies, [pair[0].min(pair[1]), pair[0].max(pair[1])]);
        let before = cache.bytes();
        let result = task(CachedPair { cache, is_swapped: pair[0] > pair[1] });
        let growth = cache.bytes() - before;
        generations.recent_bytes += growth;
        Some(result)
    }
}

impl<V: Vector> Generations<V> {
    fn cache_of(&mut self, bodies: &BodySet<V>, pair: [u32; 2]) -> &mut FacetCache<V> {
        if self.recent_bytes > BYTES_IN_A_GENERATION {
            (self.older, self.recent_bytes) = (std::mem::take(&mut self.recent), 0);
        }
        let shapes = pair.map(|index| &bodies.record(index).body.shape);
        let fresh = || (shapes.map(Shape::clone), FacetCache::default());
        let cached = match self.recent.entry(pair) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let cached = entry.insert(self.older.remove(&pair).unwrap_or_else(fresh));
                self.recent_bytes += cached.1.bytes();
                cached
            }
        };
        if !cached.0.iter().zip(shapes).all(|(then, now)| Arc::ptr_eq(&then.0, &now.0)) {
            *cached = fresh();
        }
        &mut cached.1
    }
}
