//! A world's joints.

use touchproof_dynamic::{Error, Id, Joint, JointKind, Result};

use crate::answers::tp_id;
use crate::edge::{known, optional_array, optional_output, unused};
use crate::status::tp_status;
use crate::world::{ask, edit, tp_world};

/// What a joint leaves free.
#[repr(C)]
pub enum tp_joint_kind {
    /// Turning about the axis. The position is the angle, whole turns included.
    TP_JOINT_HINGE = 0,
    /// Any turning. The position is the angle between the bodies' axes, so limits make a cone.
    TP_JOINT_BALL = 1,
    /// Travel along the axis, which is the position.
    TP_JOINT_SLIDER = 2,
    /// Nothing.
    TP_JOINT_WELD = 3,
    /// Everything. The position is the distance between the anchors, so limits make a rod or a rope.
    TP_JOINT_DISTANCE = 4,
}

const KINDS: [(u32, JointKind); 5] = [
    (tp_joint_kind::TP_JOINT_HINGE as u32, JointKind::Hinge),
    (tp_joint_kind::TP_JOINT_BALL as u32, JointKind::Ball),
    (tp_joint_kind::TP_JOINT_SLIDER as u32, JointKind::Slider),
    (tp_joint_kind::TP_JOINT_WELD as u32, JointKind::Weld),
    (tp_joint_kind::TP_JOINT_DISTANCE as u32, JointKind::Distance),
];

fn kind_of(number: u32) -> Result<JointKind> {
    let found = KINDS.iter().find(|known| known.0 == number);
    found.map(|known| known.1).ok_or_else(|| Error::argument(format_args!("{number} is no tp_joint_kind")))
}

/// A joint. Start from tp_world_init_joint or tp_world_get_joint. Points and axes are in the world, as the bodies stand.
/// Positions, speeds and forces are those of `a` against `b`.
#[repr(C)]
pub struct tp_joint {
    /// A tp_joint_kind.
    pub kind: u32,
    /// Whether its two bodies still collide with each other.
    pub collide: bool,
    pub a: tp_id,
    /// Zero for the world.
    pub b: tp_id,
    /// On `a`, and on `b`.
    pub anchors: [[f64; 3]; 2],
    /// In 2D only a slider has them.
    pub axes: [[f64; 3]; 2],
    /// The angle, travel or distance now.
    pub position: f64,
    /// The least and the greatest position. Either may be infinite.
    pub limits: [f64; 2],
    pub motor_speed: f64,
    /// The motor's greatest force. At zero there is no motor.
    pub motor_force: f64,
    /// The force of dry friction.
    pub friction: f64,
    /// A spring and a damper, and the position at which the spring is slack.
    pub stiffness: f64,
    pub damping: f64,
    pub rest: f64,
    /// It breaks above either.
    pub break_force: f64,
    pub break_torque: f64,
    /// What it put on `a` in the latest step. Setting them does nothing.
    pub force: [f64; 3],
    pub torque: [f64; 3],
    pub reserved: [u64; 16],
}

/// The one struct from the other, given the fields that differ in type.
macro_rules! converted {
    ($from:expr => $to:ident { $($field:ident: $value:expr),+ }) => {
        converted!(@ $from => $to { $($field: $value),+ }
            collide anchors axes position limits motor_speed motor_force friction stiffness damping rest break_force
            break_torque force torque)
    };
    (@ $from:expr => $to:ident { $($field:ident: $value:expr),+ } $($same:ident)+) => {
        $to { $($field: $value,)+ $($same: $from.$same,)+ }
    };
}

impl tp_joint {
    fn of(joint: &Joint) -> Self {
        let kind = KINDS.iter().find(|known| known.1 == joint.kind).map_or(u32::MAX, |known| known.0);
        converted!(joint => Self { kind: kind, a: joint.a.to_bits(), b: joint.b.map_or(0, Id::to_bits), reserved: [0; 16] })
    }

    fn checked(&self) -> Result<Joint> {
        unused("joint.reserved", &self.reserved)?;
        Ok(
            converted!(self => Joint { kind: kind_of(self.kind)?, a: known("joint.a", self.a)?, b: Id::from_bits(self.b) }),
        )
    }
}

/// Fills in a joint, to be adjusted and then added. `b` is zero for the world. `anchor_b` is optional, and otherwise the
/// same point. The axes start along z, or y in 2D. A distance joint starts as a rod of the anchors' distance.
#[no_mangle]
pub unsafe extern "C" fn tp_world_init_joint(
    world: *const tp_world,
    kind: u32,
    a: tp_id,
    b: tp_id,
    anchor_a: *const f64,
    anchor_b: *const f64,
    joint: *mut tp_joint,
) -> tp_status {
    ask(world, |world| {
        let on_a = take!(array(anchor_a, world.dimension()));
        let anchors = [on_a, optional_array(anchor_b, world.dimension()).unwrap_or(on_a)];
        let anchors = anchors.map(|given| [given[0], given[1], given.get(2).copied().unwrap_or(0.0)]);
        if !anchors.as_flattened().iter().all(|coordinate| coordinate.is_finite()) {
            return Err(Error::argument("an anchor is not a finite number"));
        }
        let new = world.new_joint(kind_of(kind)?, take!(known(a)), Id::from_bits(b), anchors)?;
        take!(output(joint)).set(tp_joint::of(&new))
    })
}

/// `id` is optional.
#[no_mangle]
pub unsafe extern "C" fn tp_world_add_joint(world: *mut tp_world, joint: *const tp_joint, id: *mut tp_id) -> tp_status {
    edit(world, |world| {
        let added = world.add_joint(&take!(input(joint)).checked()?)?;
        optional_output(id).map_or(Ok(()), |id| id.set(added.to_bits()))
    })
}

/// A joint as it stands now. One that broke, or lost a body, is not found.
#[no_mangle]
pub unsafe extern "C" fn tp_world_get_joint(world: *const tp_world, id: tp_id, joint: *mut tp_joint) -> tp_status {
    ask(world, |world| take!(output(joint)).set(tp_joint::of(&world.joint(take!(known(id)))?)))
}

/// To change a joint, as when steering a motor, get it, adjust it, and set it.
#[no_mangle]
pub unsafe extern "C" fn tp_world_set_joint(world: *mut tp_world, id: tp_id, joint: *const tp_joint) -> tp_status {
    edit(world, |world| world.replace_joint(take!(known(id)), &take!(input(joint)).checked()?))
}

#[no_mangle]
pub unsafe extern "C" fn tp_world_remove_joint(world: *mut tp_world, id: tp_id) -> tp_status {
    edit(world, |world| world.remove_joint(take!(known(id))))
}

/// Every joint.
#[no_mangle]
pub unsafe extern "C" fn tp_world_joints(world: *const tp_world, ids: *mut *mut tp_id, count: *mut usize) -> tp_status {
    ask(world, |world| take!(list(ids, count)).set(world.joint_ids().into_iter().map(Id::to_bits)))
}
