//! Worlds: their laws, and running them.

use touchproof_dynamic::{Event, EventKind, Id, Laws, Result, Totals, World};

use crate::answers::tp_id;
use crate::edge::{axes, free_handle, unused, vector_field};
use crate::status::{call, tp_status};

/// Rigid bodies in motion. It goes from impact to impact, so nothing tunnels.
#[derive(Clone)]
pub struct tp_world {
    inner: World,
    threads: usize,
}

impl tp_world {
    pub(crate) fn of(mut inner: World, threads: usize) -> Self {
        inner.set_threads(threads);
        Self { inner, threads }
    }
}

pub(crate) unsafe fn ask(world: *const tp_world, ask: impl FnOnce(&World) -> Result<()>) -> tp_status {
    call(|| ask(&take!(input(world)).inner))
}

pub(crate) unsafe fn edit(world: *mut tp_world, edit: impl FnOnce(&mut World) -> Result<()>) -> tp_status {
    call(|| edit(&mut take!(edited(world)).inner))
}

/// A world's laws. Start from tp_world_default_settings.
#[repr(C)]
pub struct tp_world_settings {
    pub gravity: [f64; 3],
    /// Those of a contact in which neither body has its own.
    pub restitution: f64,
    pub friction: f64,
    pub rolling_friction: f64,
    pub spinning_friction: f64,
    /// About the share of its energy by which a mechanism may stray. It sets the steps.
    pub accuracy: f64,
    /// For separate islands. Any but 1 starts a pool that stays, and that a forked process does not have.
    pub threads: usize,
    pub reserved: [u64; 8],
}

impl tp_world_settings {
    fn of(gravity: [f64; 3], laws: Laws, threads: usize) -> Self {
        let Laws { restitution, friction, rolling_friction, spinning_friction, accuracy } = laws;
        Self {
            gravity,
            restitution,
            friction,
            rolling_friction,
            spinning_friction,
            accuracy,
            threads,
            reserved: [0; 8],
        }
    }

    fn world(&self, dimension: usize) -> Result<World> {
        unused("settings.reserved", &self.reserved)?;
        let Self { restitution, friction, rolling_friction, spinning_friction, accuracy, .. } = *self;
        let laws = Laws { restitution, friction, rolling_friction, spinning_friction, accuracy };
        World::new(vector_field("gravity", &self.gravity, dimension)?, &laws, 0.0)
    }
}

/// Elastic, without gravity or friction, on one thread.
#[no_mangle]
pub extern "C" fn tp_world_default_settings() -> tp_world_settings {
    tp_world_settings::of([0.0; 3], Laws::default(), 1)
}

#[no_mangle]
pub unsafe extern "C" fn tp_world_new(
    dimension: u32,
    settings: *const tp_world_settings,
    world: *mut *mut tp_world,
) -> tp_status {
    call(|| {
        let settings = take!(input(settings));
        take!(output(world)).set_handle(tp_world::of(settings.world(axes(dimension)?)?, settings.threads))
    })
}

/// The copy has the same ids, and goes on to the same bits. So it is also a saved state to roll back to.
#[no_mangle]
pub unsafe extern "C" fn tp_world_clone(world: *const tp_world, copy: *mut *mut tp_world) -> tp_status {
    call(|| take!(output(copy)).set_handle(take!(input(world)).clone()))
}

#[no_mangle]
pub unsafe extern "C" fn tp_world_free(world: *mut tp_world) {
    free_handle(world);
}

#[no_mangle]
pub unsafe extern "C" fn tp_world_get_settings(world: *const tp_world, settings: *mut tp_world_settings) -> tp_status {
    call(|| {
        let tp_world { inner, threads } = take!(input(world));
        take!(output(settings)).set(tp_world_settings::of(inner.gravity(), inner.laws(), *threads))
    })
}

#[no_mangle]
pub unsafe extern "C" fn tp_world_set_settings(world: *mut tp_world, settings: *const tp_world_settings) -> tp_status {
    call(|| {
        let (tp_world { inner, threads }, settings) = (take!(edited(world)), take!(input(settings)));
        // An empty world checks them all before any is set.
        let checked = settings.world(inner.dimension())?;
        if checked.gravity() != inner.gravity() {
            inner.set_gravity(&settings.gravity[..checked.dimension()])?;
        }
        *threads = settings.threads;
        inner.set_threads(settings.threads);
        inner.set_laws(&checked.laws())
    })
}

/// 2 or 3.
#[no_mangle]
pub unsafe extern "C" fn tp_world_get_dimension(world: *const tp_world, dimension: *mut u32) -> tp_status {
    ask(world, |world| take!(output(dimension)).set(world.dimension() as u32))
}

/// What its clock shows.
#[no_mangle]
pub unsafe extern "C" fn tp_world_get_time(world: *const tp_world, time: *mut f64) -> tp_status {
    ask(world, |world| take!(output(time)).set(world.time()))
}

#[repr(C)]
pub enum tp_event_kind {
    /// Two bodies struck each other.
    TP_EVENT_IMPACT = 0,
    /// They began to rest, slide or roll on each other.
    TP_EVENT_CONTACT_BEGAN = 1,
    TP_EVENT_CONTACT_ENDED = 2,
    /// `a` is the sensor.
    TP_EVENT_SENSOR_ENTERED = 3,
    TP_EVENT_SENSOR_LEFT = 4,
    /// A joint was overloaded, and has been removed.
    TP_EVENT_JOINT_BROKE = 5,
}

/// Something that happened. What does not apply to its kind is zero.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tp_event {
    /// A tp_event_kind. Pass over one that you do not know.
    pub kind: u32,
    pub time: f64,
    /// The bodies, which may have been removed since.
    pub a: tp_id,
    pub b: tp_id,
    pub joint: tp_id,
    /// An impact's centre of pressure, its normal from `a` towards `b`, and the momentum that went from `a` to `b`.
    pub point: [f64; 3],
    pub normal: [f64; 3],
    pub impulse: [f64; 3],
    pub reserved: [u64; 4],
}

impl From<Event> for tp_event {
    fn from(event: Event) -> Self {
        let kind = match event.kind {
            EventKind::Impact => tp_event_kind::TP_EVENT_IMPACT,
            EventKind::ContactBegan => tp_event_kind::TP_EVENT_CONTACT_BEGAN,
            EventKind::ContactEnded => tp_event_kind::TP_EVENT_CONTACT_ENDED,
            EventKind::SensorEntered => tp_event_kind::TP_EVENT_SENSOR_ENTERED,
            EventKind::SensorLeft => tp_event_kind::TP_EVENT_SENSOR_LEFT,
            EventKind::JointBroke => tp_event_kind::TP_EVENT_JOINT_BROKE,
        };
        let ([a, b], joint) =
            (event.bodies.map_or([0; 2], |ids| ids.map(Id::to_bits)), event.joint.map_or(0, Id::to_bits));
        let Event { time, point, normal, impulse, .. } = event;
        Self { kind: kind as u32, time, a, b, joint, point, normal, impulse, reserved: [0; 4] }
    }
}

/// Moves on by a duration. `events` is optional, and with it `count`: they get what happened, in order.
/// After TP_ERROR_STALLED the world stands where it stopped, and the next call that succeeds has the events so far.
#[no_mangle]
pub unsafe extern "C" fn tp_world_advance(
    world: *mut tp_world,
    duration: f64,
    events: *mut *mut tp_event,
    count: *mut usize,
) -> tp_status {
    edit(world, |world| {
        let events = if events.is_null() { None } else { Some(take!(list(events, count))) };
        let happened = world.advance(duration)?;
        events.map_or(Ok(()), |events| events.set(happened.into_iter().map(Into::into)))
    })
}

/// The three conserved quantities.
#[repr(C)]
pub struct tp_totals {
    /// Kinetic energy, and that of height under gravity.
    pub energy: f64,
    pub momentum: [f64; 3],
    /// About the world's origin.
    pub angular_momentum: [f64; 3],
}

impl From<Totals> for tp_totals {
    fn from(totals: Totals) -> Self {
        Self { energy: totals.energy, momentum: totals.momentum, angular_momentum: totals.angular_momentum }
    }
}

/// A world's books. docs/world.md explains each entry.
#[repr(C)]
pub struct tp_ledger {
    /// What the free bodies have, and what they had when the world first advanced.
    pub now: tp_totals,
    pub start: tp_totals,
    /// What each source has given since.
    pub edits: tp_totals,
    pub gravity: tp_totals,
    pub fixed: tp_totals,
    pub drivers: tp_totals,
    pub solver: tp_totals,
    /// What no entry accounts for. It stays at round-off.
    pub imbalance: tp_totals,
    pub kinetic_energy: f64,
    pub restitution_loss: f64,
    pub friction_loss: f64,
    pub rolling_loss: f64,
    pub damping_loss: f64,
    pub joint_loss: f64,
    pub motor_work: f64,
    pub spring_work: f64,
    pub collisions: u64,
    pub reserved: [u64; 16],
}

#[no_mangle]
pub unsafe extern "C" fn tp_world_get_ledger(world: *const tp_world, ledger: *mut tp_ledger) -> tp_status {
    ask(world, |world| {
        let books = world.ledger();
        take!(output(ledger)).set(tp_ledger {
            now: books.now.into(),
            start: books.start.into(),
            edits: books.edits.into(),
            gravity: books.gravity.into(),
            fixed: books.fixed.into(),
            drivers: books.drivers.into(),
            solver: books.solver.into(),
            imbalance: books.imbalance.into(),
            kinetic_energy: books.kinetic_energy,
            restitution_loss: books.restitution_loss,
            friction_loss: books.friction_loss,
            rolling_loss: books.rolling_loss,
            damping_loss: books.damping_loss,
            joint_loss: books.joint_loss,
            motor_work: books.motor_work,
            spring_work: books.spring_work,
            collisions: books.collisions,
            reserved: [0; 16],
        })
    })
}
