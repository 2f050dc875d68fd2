//! Robots: reading one, and what stands around it.

use std::collections::{BTreeMap, HashMap};
use std::ffi::{c_char, CString};
use std::path::{Path, PathBuf};

use touchproof_dynamic::{Error, Result};
use touchproof_robot::{Description, Meshes, Robot};

use crate::edge::{array, c_text, free_handle, optional_text, text, unused};
use crate::files::set_warnings;
use crate::pose::tp_pose;
use crate::shape::{tp_placed, tp_shape};
use crate::status::{call, tp_status};

/// A robot with its obstacles and what it holds. A name that it gives is its own: it lasts until the robot is freed, or
/// the obstacle or held object of that name is removed.
#[derive(Clone)]
pub struct tp_robot {
    pub(crate) inner: Robot,
    /// Each of its names with a NUL at the end.
    names: HashMap<String, CString>,
}

impl tp_robot {
    fn of(inner: Robot) -> Self {
        let names = inner.links().chain(inner.joints().iter().map(|joint| joint.name.as_str()));
        Self { names: names.map(|name| (name.to_owned(), c_text(name))).collect(), inner }
    }

    pub(crate) fn name(&self, name: &str) -> *const c_char {
        self.names[name].as_ptr()
    }

    pub(crate) fn pair(&self, [a, b]: [&str; 2]) -> tp_name_pair {
        tp_name_pair { a: self.name(a), b: self.name(b) }
    }

    fn learn(&mut self, name: &str) -> Result<()> {
        self.names.entry(name.to_owned()).or_insert_with(|| c_text(name));
        Ok(())
    }
}

/// A link or held object, then the link, held object or obstacle that it meets.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tp_name_pair {
    pub a: *const c_char,
    pub b: *const c_char,
}

/// Where a package that `package://` names is.
#[repr(C)]
pub struct tp_package {
    pub name: *const c_char,
    pub folder: *const c_char,
}

/// A joint that stays at a value, and is no part of a configuration.
#[repr(C)]
pub struct tp_locked_joint {
    pub name: *const c_char,
    pub value: f64,
}

/// How a robot is read. Start from zeros; every pointer is optional.
#[repr(C)]
pub struct tp_robot_options {
    /// The SRDF: a path for tp_robot_read, and the text itself for tp_robot_parse.
    pub srdf: *const c_char,
    pub packages: *const tp_package,
    pub package_count: usize,
    pub locked: *const tp_locked_joint,
    pub locked_count: usize,
    /// Whether each mesh stands for its convex hull, which is quicker to check and never smaller.
    pub hulls: bool,
    /// Whether the SRDF's planar or floating virtual joint moves the robot, with the first values of a configuration.
    pub virtual_joint: bool,
    pub reserved: [u64; 8],
}

unsafe fn build(
    options: *const tp_robot_options,
    warnings: *mut *mut c_char,
    read: impl FnOnce(Option<&str>, &BTreeMap<String, PathBuf>) -> touchproof_robot::Result<Description>,
) -> Result<tp_robot> {
    let zeros = std::mem::zeroed();
    let options = options.as_ref().unwrap_or(&zeros);
    unused("options.reserved", &options.reserved)?;
    let mut packages = BTreeMap::new();
    for package in array("options.packages", options.packages, options.package_count)? {
        packages
            .insert(text("a package's name", package.name)?.into(), text("a package's folder", package.folder)?.into());
    }
    let mut description = read(optional_text("options.srdf", options.srdf)?, &packages)?;
    for joint in array("options.locked", options.locked, options.locked_count)? {
        description.locked.insert(text("a locked joint's name", joint.name)?.into(), joint.value);
    }
    description.virtual_joint = options.virtual_joint.then_some(true);
    let robot = Robot::new(&description, if options.hulls { Meshes::Hulls } else { Meshes::Solid })?;
    set_warnings(warnings, robot.warnings().iter().cloned())?;
    Ok(tp_robot::of(robot))
}

/// From a URDF file. `options` and `warnings` are optional.
#[no_mangle]
pub unsafe extern "C" fn tp_robot_read(
    path: *const c_char,
    options: *const tp_robot_options,
    robot: *mut *mut tp_robot,
    warnings: *mut *mut c_char,
) -> tp_status {
    call(|| {
        let (path, robot) = (Path::new(take!(text(path))), take!(output(robot)));
        robot.set_handle(build(options, warnings, |srdf, packages| {
            Description::read(path, srdf.map(Path::new), packages)
        })?)
    })
}

/// From the text of a URDF, such as ROS's robot_description. The paths of its meshes start at `folder`.
#[no_mangle]
pub unsafe extern "C" fn tp_robot_parse(
    urdf: *const c_char,
    folder: *const c_char,
    options: *const tp_robot_options,
    robot: *mut *mut tp_robot,
    warnings: *mut *mut c_char,
) -> tp_status {
    call(|| {
        let (urdf, folder, robot) = (take!(text(urdf)), Path::new(take!(text(folder))), take!(output(robot)));
        robot.set_handle(build(options, warnings, |srdf, packages| {
            let mut description = Description::new(urdf);
            description.read_meshes(folder, packages).map_err(|error| error.in_file("the URDF"))?;
            description.srdf = srdf.map(str::to_owned);
            Ok(description)
        })?)
    })
}

pub(crate) unsafe fn ask(robot: *const tp_robot, ask: impl FnOnce(&tp_robot) -> Result<()>) -> tp_status {
    call(|| ask(take!(input(robot))))
}

unsafe fn edit(robot: *mut tp_robot, edit: impl FnOnce(&mut tp_robot) -> Result<()>) -> tp_status {
    call(|| edit(take!(edited(robot))))
}

/// The copy shares the geometry.
#[no_mangle]
pub unsafe extern "C" fn tp_robot_clone(robot: *const tp_robot, copy: *mut *mut tp_robot) -> tp_status {
    ask(robot, |robot| take!(output(copy)).set_handle(robot.clone()))
}

#[no_mangle]
pub unsafe extern "C" fn tp_robot_free(robot: *mut tp_robot) {
    free_handle(robot);
}

/// One value of a configuration.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tp_robot_joint {
    pub name: *const c_char,
    /// Its limits, infinite where the URDF sets none. No query enforces them.
    pub lower: f64,
    pub upper: f64,
    pub reserved: [u64; 4],
}

/// The values of a configuration, in order. Fixed, mimic and locked joints have none.
#[no_mangle]
pub unsafe extern "C" fn tp_robot_joints(
    robot: *const tp_robot,
    joints: *mut *mut tp_robot_joint,
    count: *mut usize,
) -> tp_status {
    ask(robot, |robot| {
        take!(list(joints, count)).set(robot.inner.joints().iter().map(|joint| {
            let [lower, upper] = joint.limits;
            tp_robot_joint { name: robot.name(&joint.name), lower, upper, reserved: [0; 4] }
        }))
    })
}

/// The pairs of links and held objects that are checked against each other.
#[no_mangle]
pub unsafe extern "C" fn tp_robot_self_pairs(
    robot: *const tp_robot,
    pairs: *mut *mut tp_name_pair,
    count: *mut usize,
) -> tp_status {
    ask(robot, |robot| take!(list(pairs, count)).set(robot.inner.self_pairs().map(|pair| robot.pair(pair))))
}

/// A new handle to the geometry of a link in the link's frame, or of a held object or an obstacle in its own.
#[no_mangle]
pub unsafe extern "C" fn tp_robot_get_shape(
    robot: *const tp_robot,
    name: *const c_char,
    shape: *mut *mut tp_shape,
) -> tp_status {
    ask(robot, |robot| {
        let name = take!(text(name));
        let found = robot
            .inner
            .shape(name)
            .ok_or_else(|| Error::argument(format_args!("nothing named {name:?} has a shape")))?;
        take!(output(shape))
            .set_handle(tp_shape(touchproof_dynamic::Shape(touchproof_dynamic::Either::Three(found.clone()))))
    })
}

/// Moves the root link, and all the robot with it.
#[no_mangle]
pub unsafe extern "C" fn tp_robot_set_base(robot: *mut tp_robot, pose: *const tp_pose) -> tp_status {
    edit(robot, |robot| take!(input(pose)).spatial().map(|pose| robot.inner.set_base(pose)))
}

unsafe fn spatial(placed: *const tp_placed) -> Result<(touchproof::d3::Shape, touchproof::d3::Pose)> {
    match take!(input(placed)).parts()? {
        (shape, pose) if shape.dimension() == 3 => shape.typed_at(&pose),
        _ => Err(Error::argument("the shape is 2D, and a robot is 3D")),
    }
}

/// Stands a shape in the world, under a new name.
#[no_mangle]
pub unsafe extern "C" fn tp_robot_add_obstacle(
    robot: *mut tp_robot,
    name: *const c_char,
    placed: *const tp_placed,
) -> tp_status {
    edit(robot, |robot| {
        let (name, (shape, pose)) = (take!(text(name)), spatial(placed)?);
        robot.inner.add_obstacle(name, shape, pose).map_err(Error::argument)?;
        robot.learn(name)
    })
}

#[no_mangle]
pub unsafe extern "C" fn tp_robot_move_obstacle(
    robot: *mut tp_robot,
    name: *const c_char,
    pose: *const tp_pose,
) -> tp_status {
    edit(robot, |robot| {
        robot.inner.move_obstacle(take!(text(name)), take!(input(pose)).spatial()?).map_err(Error::argument)
    })
}

/// Fixes a shape to a link, at a pose in the link's frame. Ignore the fingers that grip it.
#[no_mangle]
pub unsafe extern "C" fn tp_robot_hold(
    robot: *mut tp_robot,
    name: *const c_char,
    placed: *const tp_placed,
    link: *const c_char,
) -> tp_status {
    edit(robot, |robot| {
        let (name, (shape, pose)) = (take!(text(name)), spatial(placed)?);
        robot.inner.hold(name, shape, take!(text(link)), pose).map_err(Error::argument)?;
        robot.learn(name)
    })
}

/// Takes away an obstacle or a held object.
#[no_mangle]
pub unsafe extern "C" fn tp_robot_remove(robot: *mut tp_robot, name: *const c_char) -> tp_status {
    edit(robot, |robot| {
        // The name may be the robot's own, which is about to be freed.
        let name = take!(text(name)).to_owned();
        robot.inner.remove(&name).map_err(Error::argument)?;
        if robot.inner.joints().iter().all(|joint| joint.name != name) {
            robot.names.remove(&name);
        }
        Ok(())
    })
}

/// Sets whether two links, held objects or obstacles take no notice of each other, whatever the SRDF says.
#[no_mangle]
pub unsafe extern "C" fn tp_robot_set_ignored(
    robot: *mut tp_robot,
    a: *const c_char,
    b: *const c_char,
    ignored: bool,
) -> tp_status {
    edit(robot, |robot| robot.inner.set_ignored(take!(text(a)), take!(text(b)), ignored).map_err(Error::argument))
}

/// How near an obstacle counts as a collision. It starts at zero.
#[no_mangle]
pub unsafe extern "C" fn tp_robot_set_padding(robot: *mut tp_robot, padding: f64) -> tp_status {
    edit(robot, |robot| robot.inner.set_padding(padding).map_err(Error::argument))
}

/// The same for its own links and what it holds.
#[no_mangle]
pub unsafe extern "C" fn tp_robot_set_self_padding(robot: *mut tp_robot, padding: f64) -> tp_status {
    edit(robot, |robot| robot.inner.set_self_padding(padding).map_err(Error::argument))
}

/// A motion that comes this near to a collision may be said to collide. It starts at 1e-5.
#[no_mangle]
pub unsafe extern "C" fn tp_robot_set_motion_tolerance(robot: *mut tp_robot, tolerance: f64) -> tp_status {
    edit(robot, |robot| robot.inner.set_motion_tolerance(tolerance).map_err(Error::argument))
}
