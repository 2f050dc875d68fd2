//! A world's bodies.

use std::ffi::c_char;

use touchproof_dynamic::{spin_width, Body, BodySettings, Error, ErrorKind, Groups, Id, Mobility, Pose, Result, World};

use crate::answers::{tp_groups, tp_id};
use crate::edge::{optional_array, optional_output, optional_text, spin_field, unused, vector_field};
use crate::pose::tp_pose;
use crate::shape::{tp_placed, tp_shape};
use crate::status::tp_status;
use crate::world::{ask, edit, tp_world};

/// A setting that is left at -1 is not given.
pub(crate) fn given(setting: f64) -> Option<f64> {
    (setting != NOT_GIVEN).then_some(setting)
}

const NOT_GIVEN: f64 = -1.0;

/// What moves a body.
#[repr(C)]
pub enum tp_mobility {
    /// Gravity, forces and contacts: a dynamic body.
    TP_MOBILITY_FREE = 0,
    /// Nothing: a static one.
    TP_MOBILITY_FIXED = 1,
    /// It keeps its velocity and spin, whatever it meets: a kinematic one.
    TP_MOBILITY_DRIVEN = 2,
}

/// The library's, by the values of a tp_mobility.
const MOBILITIES: [(u32, Mobility); 3] = [
    (tp_mobility::TP_MOBILITY_FREE as u32, Mobility::Free),
    (tp_mobility::TP_MOBILITY_FIXED as u32, Mobility::Fixed),
    (tp_mobility::TP_MOBILITY_DRIVEN as u32, Mobility::Driven),
];

/// What a body has beside its shape and pose. Start from tp_body_default_settings.
#[repr(C)]
pub struct tp_body_settings {
    /// Optional. Messages call it so.
    pub name: *const c_char,
    /// A tp_mobility.
    pub mobility: u32,
    /// Whether it only reports what enters and leaves it.
    pub sensor: bool,
    pub rotation_locked: bool,
    /// Whether `inertia` and `center_of_mass` take the place of a uniform body's.
    pub has_inertia: bool,
    pub has_center_of_mass: bool,
    pub groups: tp_groups,
    /// That of its centre of mass.
    pub velocity: [f64; 3],
    pub spin: [f64; 3],
    /// Both are constant, in the world's axes.
    pub force: [f64; 3],
    pub torque: [f64; 3],
    /// At -1, it follows from the density.
    pub mass: f64,
    pub density: f64,
    /// Both are in the shape's frame.
    pub inertia: [[f64; 3]; 3],
    pub center_of_mass: [f64; 3],
    /// At -1, each of these four is left to the other body or the world.
    pub restitution: f64,
    pub friction: f64,
    pub rolling_friction: f64,
    pub spinning_friction: f64,
    /// The rates at which its velocity and its spin decay.
    pub linear_damping: f64,
    pub angular_damping: f64,
    /// Makes it a conveyor, in the shape's axes.
    pub surface_velocity: [f64; 3],
    /// Unless it is zero, a fixed or driven body stops only what comes from this side, in the shape's axes.
    pub one_way: [f64; 3],
    pub reserved: [u64; 16],
}

impl tp_body_settings {
    unsafe fn checked(&self, pose: Pose) -> Result<BodySettings<'_>> {
        unused("settings.reserved", &self.reserved)?;
        let mobility = MOBILITIES.iter().find(|known| known.0 == self.mobility);
        let mobility = mobility.ok_or_else(|| Error::argument(format_args!("{} is no tp_mobility", self.mobility)))?.1;
        let vector = |name, field| vector_field(name, field, pose.dimension()).map(Some);
        Ok(BodySettings {
            name: optional_text("settings.name", self.name)?,
            pose: Some(pose),
            mobility: Some(mobility),
            velocity: vector("velocity", &self.velocity)?,
            spin: Some(spin_field("spin", &self.spin, pose.dimension())?),
            force: vector("force", &self.force)?,
            torque: Some(spin_field("torque", &self.torque, pose.dimension())?),
            mass: given(self.mass),
            density: given(self.mass).is_none().then_some(self.density),
            inertia: self.has_inertia.then_some(self.inertia),
            local_center_of_mass: vector("center_of_mass", &self.center_of_mass)?.filter(|_| self.has_center_of_mass),
            restitution: given(self.restitution),
            friction: given(self.friction),
            rolling_friction: given(self.rolling_friction),
            spinning_friction: given(self.spinning_friction),
            linear_damping: Some(self.linear_damping),
            angular_damping: Some(self.angular_damping),
            surface_velocity: vector("surface_velocity", &self.surface_velocity)?,
            one_way: vector("one_way", &self.one_way)?.filter(|_| self.one_way != [0.0; 3]),
            groups: Some(self.groups.into()),
            sensor: Some(self.sensor),
            rotation_locked: Some(self.rotation_locked),
        })
    }
}

/// A free body at rest, of density 1.
#[no_mangle]
pub extern "C" fn tp_body_default_settings() -> tp_body_settings {
    tp_body_settings {
        groups: tp_groups { member_of: Groups::ALL.member_of, meets: Groups::ALL.meets },
        mass: NOT_GIVEN,
        density: 1.0,
        restitution: NOT_GIVEN,
        friction: NOT_GIVEN,
        rolling_friction: NOT_GIVEN,
        spinning_friction: NOT_GIVEN,
        // SAFETY: zero is a value of every field.
        ..unsafe { std::mem::zeroed() }
    }
}

/// `id` is optional.
#[no_mangle]
pub unsafe extern "C" fn tp_world_add(
    world: *mut tp_world,
    placed: *const tp_placed,
    settings: *const tp_body_settings,
    id: *mut tp_id,
) -> tp_status {
    edit(world, |world| {
        let (shape, pose) = take!(input(placed)).parts()?;
        let settings = take!(input(settings)).checked(pose)?;
        let body = Body::new(shape, &settings)?;
        refuse_motion_of_fixed(&body, &settings)?;
        let added = world.add(&body)?;
        optional_output(id).map_or(Ok(()), |id| id.set(added.to_bits()))
    })
}

/// Takes a body out, with its joints.
#[no_mangle]
pub unsafe extern "C" fn tp_world_remove(world: *mut tp_world, id: tp_id) -> tp_status {
    edit(world, |world| world.remove(take!(known(id))))
}

/// Every body.
#[no_mangle]
pub unsafe extern "C" fn tp_world_bodies(world: *const tp_world, ids: *mut *mut tp_id, count: *mut usize) -> tp_status {
    ask(world, |world| take!(list(ids, count)).set(world.body_ids().into_iter().map(Id::to_bits)))
}

/// The first body of this name. It looks at each in turn, so keep the id.
#[no_mangle]
pub unsafe extern "C" fn tp_world_find(world: *const tp_world, name: *const c_char, id: *mut tp_id) -> tp_status {
    ask(world, |world| {
        let name = take!(text(name));
        let found = world.body_ids().into_iter().find(|&id| world.body(id).is_ok_and(|body| body.name() == Some(name)));
        let missing = || Error::new(ErrorKind::NotFound, format_args!("no body is named {name:?}"));
        take!(output(id)).set(found.ok_or_else(missing)?.to_bits())
    })
}

/// A body's name, or "".
#[no_mangle]
pub unsafe extern "C" fn tp_world_get_name(world: *const tp_world, id: tp_id, name: *mut *mut c_char) -> tp_status {
    ask(world, |world| take!(output(name)).set_text(world.body(take!(known(id)))?.name().unwrap_or_default()))
}

/// A new handle to a body's shape.
#[no_mangle]
pub unsafe extern "C" fn tp_world_get_shape(world: *const tp_world, id: tp_id, shape: *mut *mut tp_shape) -> tp_status {
    ask(world, |world| take!(output(shape)).set_handle(tp_shape(world.body(take!(known(id)))?.shape())))
}

/// A body as it stands now.
#[repr(C)]
pub struct tp_body {
    pub pose: tp_pose,
    /// That of its centre of mass.
    pub velocity: [f64; 3],
    pub spin: [f64; 3],
    /// Its centre of mass, in the world.
    pub center: [f64; 3],
    /// Zero unless it is free.
    pub mass: f64,
    /// A tp_mobility.
    pub mobility: u32,
    pub is_asleep: bool,
    pub reserved: [u64; 8],
}

#[no_mangle]
pub unsafe extern "C" fn tp_world_get_body(world: *const tp_world, id: tp_id, body: *mut tp_body) -> tp_status {
    ask(world, |world| {
        let (id, out) = (take!(known(id)), take!(output(body)));
        let body = world.body(id)?;
        let state = body.state();
        out.set(tp_body {
            pose: body.pose().into(),
            velocity: body.velocity(),
            spin: body.spin(),
            center: state.center_of_mass,
            mass: state.mass,
            mobility: MOBILITIES.iter().find(|known| known.1 == body.mobility()).map_or(u32::MAX, |known| known.0),
            is_asleep: world.is_asleep(id),
            reserved: [0; 8],
        })
    })
}

fn change(world: &mut World, id: Id, settings: &BodySettings) -> Result<()> {
    let body = world.body(id)?.edited(settings)?;
    refuse_motion_of_fixed(&body, settings)?;
    world.replace(id, &body)
}

/// The library would drop it without a word.
fn refuse_motion_of_fixed(body: &Body, settings: &BodySettings) -> Result<()> {
    let moves = [settings.velocity, settings.spin].into_iter().flatten().flatten().any(|&speed| speed != 0.0);
    if moves && body.mobility() == Mobility::Fixed {
        return Err(Error::argument("a fixed body takes no velocity or spin; make it TP_MOBILITY_DRIVEN"));
    }
    Ok(())
}

/// Puts a body somewhere at once, with no sweep.
#[no_mangle]
pub unsafe extern "C" fn tp_world_set_pose(world: *mut tp_world, id: tp_id, pose: *const tp_pose) -> tp_status {
    edit(world, |world| {
        let pose = take!(input(pose));
        pose.require(world.dimension() as u32)?;
        change(world, take!(known(id)), &BodySettings { pose: Some(pose.checked()?), ..BodySettings::default() })
    })
}

/// Each of the two is optional, and otherwise stays as it is.
#[no_mangle]
pub unsafe extern "C" fn tp_world_set_velocity(
    world: *mut tp_world,
    id: tp_id,
    velocity: *const f64,
    spin: *const f64,
) -> tp_status {
    edit(world, |world| {
        let (velocity, spin) =
            (optional_array(velocity, world.dimension()), optional_array(spin, spin_width(world.dimension())));
        change(world, take!(known(id)), &BodySettings { velocity, spin, ..BodySettings::default() })
    })
}

/// The same for its constant force and torque.
#[no_mangle]
pub unsafe extern "C" fn tp_world_set_force(
    world: *mut tp_world,
    id: tp_id,
    force: *const f64,
    torque: *const f64,
) -> tp_status {
    edit(world, |world| {
        let (force, torque) =
            (optional_array(force, world.dimension()), optional_array(torque, spin_width(world.dimension())));
        change(world, take!(known(id)), &BodySettings { force, torque, ..BodySettings::default() })
    })
}

/// Strikes a body at a world point.
#[no_mangle]
pub unsafe extern "C" fn tp_world_apply_impulse(
    world: *mut tp_world,
    id: tp_id,
    impulse: *const f64,
    point: *const f64,
) -> tp_status {
    edit(world, |world| {
        let dimension = world.dimension();
        world.apply_impulse(take!(known(id)), take!(array(impulse, dimension)), take!(array(point, dimension)))
    })
}
