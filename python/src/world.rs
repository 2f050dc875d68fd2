//! The world. Python knows a body by the index of its id, and events name it by the key that Python gave it.

use std::collections::HashMap;
use std::time::Instant;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use touchproof_dynamic::{self as dynamic, BodySettings, Either, Event, EventKind, Id, Laws, StallCause};

use crate::body::Body;
use crate::joints::{Entry, JointKeys};
use crate::numbers::{Array, Object, array, refused};
use crate::pool;
use crate::spread::SIGNALS_EVERY;

/// A smaller world gains nothing from threads, and is spared the way to them.
const BODIES_FOR_THREADS: usize = 256;

#[derive(Clone, PartialEq, Eq, Hash, FromPyObject, IntoPyObject)]
pub enum Key {
    Number(i64),
    Name(String),
}

impl Key {
    fn name(&self) -> Option<&str> {
        if let Self::Name(name) = self { Some(name) } else { None }
    }
}

/// A joint's JSON, and the keys of its bodies.
type DescribedJoint = (String, Option<Key>, Option<Key>);

#[pyclass(module = "touchproof._core")]
pub struct World {
    pub inner: dynamic::World,
    keys: HashMap<Id, Key>,
    /// Their keys are kept until the events of their leaving have been reported.
    removed: Vec<Id>,
    joints: JointKeys,
}

impl World {
    pub fn of(inner: dynamic::World) -> Self {
        Self { inner, keys: HashMap::new(), removed: Vec::new(), joints: JointKeys::default() }
    }

    pub fn id(&self, index: usize) -> PyResult<Id> {
        self.inner.body_at(index).map_err(refused)
    }

    pub fn key(&self, id: Id) -> Option<Key> {
        self.keys.get(&id).cloned()
    }

    pub fn array<'py>(&self, py: Python<'py>, vector: dynamic::Point) -> Array<'py> {
        array(py, self.inner.dimension(), vector)
    }

    fn event<'py>(&self, py: Python<'py>, event: &Event) -> Option<Object<'py>> {
        let (kind, time) = (event.kind.name(), event.time);
        let Some([a, b]) = event.bodies.map(|bodies| bodies.map(|id| self.key(id))) else {
            let entry = self.joints.entry(event.joint?)?;
            let (a, b) = (self.key(entry.a), entry.b.and_then(|b| self.key(b)));
            return Some((kind, time, a, b, entry.key.clone()).into_bound_py_any(py));
        };
        if event.kind != EventKind::Impact {
            return Some((kind, time, a, b).into_bound_py_any(py));
        }
        let [point, normal, impulse] = [event.point, event.normal, event.impulse].map(|vector| self.array(py, vector));
        Some((kind, time, a, b, point, normal, impulse).into_bound_py_any(py))
    }

    fn joint_entries(&self) -> impl Iterator<Item = &Entry> {
        self.inner.joint_ids().into_iter().filter_map(|id| self.joints.entry(id))
    }

    fn set_laws(&mut self, laws: Laws) -> PyResult<()> {
        self.inner.set_laws(&laws).map_err(refused)
    }
}

#[pymethods]
impl World {
    #[new]
    fn new(gravity: Vec<f64>, restitution: f64, friction: f64, time: f64, fine: (f64, f64, f64)) -> PyResult<Self> {
        let (rolling_friction, spinning_friction, accuracy) = fine;
        let laws = Laws { restitution, friction, rolling_friction, spinning_friction, accuracy };
        dynamic::World::new(&gravity, &laws, time).map(Self::of).map_err(refused)
    }

    /// Gravity, restitution, friction and the time; then rolling friction, spinning friction and the accuracy.
    fn laws<'py>(&self, py: Python<'py>) -> (Array<'py>, f64, f64, f64, (f64, f64, f64)) {
        let laws = self.inner.laws();
        let fine = (laws.rolling_friction, laws.spinning_friction, laws.accuracy);
        (self.array(py, self.inner.gravity()), laws.restitution, laws.friction, self.inner.time(), fine)
    }

    fn set_gravity(&mut self, gravity: Vec<f64>) -> PyResult<()> {
        self.inner.set_gravity(&gravity).map_err(refused)
    }

    fn set_restitution(&mut self, restitution: f64) -> PyResult<()> {
        self.set_laws(Laws { restitution, ..self.inner.laws() })
    }

    fn set_friction(&mut self, friction: f64) -> PyResult<()> {
        self.set_laws(Laws { friction, ..self.inner.laws() })
    }

    fn set_rolling_friction(&mut self, rolling: f64, spinning: f64) -> PyResult<()> {
        self.set_laws(Laws { rolling_friction: rolling, spinning_friction: spinning, ..self.inner.laws() })
    }

    fn set_accuracy(&mut self, accuracy: f64) -> PyResult<()> {
        self.set_laws(Laws { accuracy, ..self.inner.laws() })
    }

    /// In the order of their indices.
    fn joint_keys(&self) -> Vec<Key> {
        self.joint_entries().map(|entry| entry.key.clone()).collect()
    }

    /// For a world that was read from a scene.
    fn set_joint_keys(&mut self, keys: Vec<Key>) -> PyResult<()> {
        for (id, key) in self.inner.joint_ids().into_iter().zip(keys) {
            let joint = self.inner.joint(id).map_err(refused)?;
            self.joints.insert(Entry { id, key, a: joint.a, b: joint.b });
        }
        Ok(())
    }

    fn joint(&self, key: Key) -> PyResult<Option<DescribedJoint>> {
        let Some(entry) = self.joints.find(&self.inner, &key) else { return Ok(None) };
        let text = self.inner.joint_json(entry.id).map_err(refused)?.to_string();
        Ok(Some((text, self.key(entry.a), entry.b.and_then(|b| self.key(b)))))
    }

    fn set_joint(&mut self, key: Key, a: usize, b: Option<usize>, text: &str) -> PyResult<()> {
        let (a, b) = (self.id(a)?, b.map(|b| self.id(b)).transpose()?);
        self.joints.set(&mut self.inner, key, a, b, text)
    }

    /// Whether there was one.
    fn remove_joint(&mut self, key: Key) -> bool {
        self.joints.find(&self.inner, &key).is_some_and(|entry| self.inner.remove_joint(entry.id).is_ok())
    }

    /// For each, the other body's key, the point, the normal and the force.
    fn contacts<'py>(&self, py: Python<'py>, index: usize) -> Object<'py> {
        let row = |at: dynamic::Contact| {
            let [point, normal, force] = [at.point, at.normal, at.force].map(|vector| self.array(py, vector));
            (self.key(at.other), point, normal, force)
        };
        let contacts = self.inner.contacts(self.id(index)?).map_err(refused)?;
        contacts.into_iter().map(row).collect::<Vec<_>>().into_bound_py_any(py)
    }

    fn add(&mut self, key: Key, body: &Body) -> PyResult<usize> {
        let id = self.inner.add(&named(body, Some(&key))?).map_err(refused)?;
        self.keys.insert(id, key);
        Ok(id.index())
    }

    fn set_key(&mut self, index: usize, key: Key) -> PyResult<()> {
        self.keys.insert(self.id(index)?, key);
        Ok(())
    }

    fn remove(&mut self, index: usize) -> PyResult<()> {
        let id = self.id(index)?;
        self.inner.remove(id).map_err(refused)?;
        self.removed.push(id);
        Ok(())
    }

    fn replace(&mut self, index: usize, body: &Body) -> PyResult<()> {
        let id = self.id(index)?;
        self.inner.replace(id, &named(body, self.keys.get(&id))?).map_err(refused)
    }

    fn apply_impulse(&mut self, index: usize, impulse: Vec<f64>, point: Vec<f64>) -> PyResult<()> {
        self.inner.apply_impulse(self.id(index)?, &impulse, &point).map_err(refused)
    }

    fn body(&self, index: usize) -> PyResult<Body> {
        self.inner.body(self.id(index)?).map(Body).map_err(refused)
    }

    fn is_asleep(&self, index: usize) -> PyResult<bool> {
        Ok(self.inner.is_asleep(self.id(index)?))
    }

    /// For each index in turn: the pose, then the velocity and the spin in three numbers each.
    fn states<'py>(&self, py: Python<'py>, indices: Vec<usize>) -> PyResult<Array<'py>> {
        let mut states = Vec::new();
        for index in indices {
            let Body(body) = self.body(index)?;
            states.extend(body.pose().to_row());
            states.extend([body.velocity(), body.spin()].as_flattened());
        }
        Ok(states.into_pyarray(py))
    }

    fn overlaps(&self, py: Python) -> Vec<(Option<Key>, Option<Key>, f64)> {
        let overlaps = py.detach(|| self.inner.overlaps());
        overlaps.into_iter().map(|([a, b], depth)| (self.key(a), self.key(b), depth)).collect()
    }

    /// The books as JSON, and the count of collisions.
    fn ledger(&self) -> (String, u64) {
        match self.inner.typed() {
            Either::Two(world) => books(&world.ledger()),
            Either::Three(world) => books(&world.ledger()),
        }
    }

    /// Runs towards a time for a short while. Gives the events, whether it arrived, and the cause of a stall with the
    /// bodies to blame. On arrival the clock keeps the `remainder` that rounding dropped from `time`. Zero threads
    /// stands for all.
    fn run<'py>(&mut self, py: Python<'py>, end: (f64, f64), keeps_events: bool, threads: usize) -> Object<'py> {
        let (time, remainder) = end;
        let world = &mut self.inner;
        let is_large = threads != 1 && world.body_count() >= BODIES_FOR_THREADS;
        let pool = is_large.then(|| pool::of_this_process(py)).flatten();
        world.set_threads(if pool.is_some() { threads } else { 1 });
        let (events, stall) = py.detach(|| match pool {
            Some(pool) => pool.install(|| run(world, time, keeps_events)),
            None => run(world, time, keeps_events),
        });
        let events = events.iter().filter_map(|event| self.event(py, event)).collect::<PyResult<Vec<_>>>()?;
        let arrived = stall.is_none();
        let stall = stall.filter(|stall| stall.cause != StallCause::Interrupted).map(|stall| {
            (format!("{:?}", stall.cause), stall.bodies.iter().map(|&id| self.key(id)).collect::<Vec<_>>())
        });
        if arrived {
            self.inner.set_clock_remainder(remainder);
            self.removed.drain(..).for_each(|id| drop(self.keys.remove(&id)));
        }
        (events, arrived, stall).into_bound_py_any(py)
    }

    fn clock_remainder(&self) -> f64 {
        self.inner.clock_remainder()
    }

    fn snapshot<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u64>> {
        self.inner.snapshot().into_pyarray(py)
    }

    fn restore(&mut self, snapshot: PyReadonlyArray1<u64>) -> PyResult<()> {
        self.inner.restore(snapshot.as_slice()?).map_err(refused)
    }

    /// The scene as JSON, given each body's index and its shape as JSON.
    fn to_json(&self, bodies: Vec<(usize, String)>) -> PyResult<String> {
        let shape =
            |(index, text): &(usize, String)| Ok((self.id(*index)?, serde_json::from_str(text).map_err(refused)?));
        let shapes = bodies.iter().map(shape).collect::<PyResult<Vec<_>>>()?;
        let names = self.joint_entries().filter_map(|entry| Some((entry.id, entry.key.name()?)));
        Ok(self.inner.to_json(&shapes, &names.collect::<Vec<_>>()).map_err(refused)?.to_string())
    }
}

fn books<V: touchproof::Vector>(ledger: &touchproof::Ledger<V>) -> (String, u64) {
    (touchproof_io::ledger_json(ledger).to_string(), ledger.collisions)
}

fn named(Body(body): &Body, key: Option<&Key>) -> PyResult<dynamic::Body> {
    match key.and_then(Key::name) {
        Some(name) => body.edited(&BodySettings { name: Some(name), ..BodySettings::default() }).map_err(refused),
        None => Ok(body.clone()),
    }
}

fn run(world: &mut dynamic::World, time: f64, keeps_events: bool) -> (Vec<Event>, Option<dynamic::Stall>) {
    let (start, mut events) = (Instant::now(), Vec::new());
    let mut report = |event| events.extend(keeps_events.then_some(event));
    let stall = world.advance_while(time, &mut report, &mut || start.elapsed() < SIGNALS_EVERY).err();
    (events, stall)
}
