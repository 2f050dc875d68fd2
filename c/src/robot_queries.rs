//! What a robot answers.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr::null;

use touchproof_dynamic::{Error, Pose, Result, Separation};

use crate::answers::tp_separation;
use crate::batch::each_block;
use crate::pose::tp_pose;
use crate::robot::{ask, tp_name_pair, tp_robot};
use crate::status::tp_status;

const NO_PAIR: tp_name_pair = tp_name_pair { a: null(), b: null() };

/// Whether any pair touches, or is within its padding. Here and below, a configuration `q` has `joint_count` values.
#[no_mangle]
pub unsafe extern "C" fn tp_robot_collides(
    robot: *const tp_robot,
    q: *const f64,
    joint_count: usize,
    verdict: *mut bool,
) -> tp_status {
    ask(robot, |robot| {
        take!(output(verdict)).set(robot.inner.collides(take!(array(q, joint_count))).map_err(Error::argument)?)
    })
}

/// The same for `count` configurations, one after another, as a batch on SIMD lanes.
#[no_mangle]
pub unsafe extern "C" fn tp_robot_collides_each(
    robot: *const tp_robot,
    q: *const f64,
    joint_count: usize,
    count: usize,
    threads: usize,
    verdicts: *mut bool,
) -> tp_status {
    ask(robot, |tp_robot { inner: robot, .. }| {
        let q = take!(rows(q, count, joint_count));
        let of_row = |row: usize| &q[row * joint_count..][..joint_count];
        each_block(take!(outputs(verdicts, count)), threads, |rows, block| {
            // Its error counts from the start of the block, so the bad row is found again.
            let singly = |row| robot.collides(of_row(row)).map_err(|error| Error::argument(error).in_row(row));
            let verdicts = robot.collides_each(&rows.clone().map(of_row).collect::<Vec<_>>());
            let verdicts = verdicts.or_else(|_| rows.map(singly).collect::<Result<_>>())?;
            block.iter_mut().zip(verdicts).for_each(|(out, verdict)| *out = MaybeUninit::new(verdict));
            Ok(())
        })
    })
}

/// Every pair that collides, sorted.
#[no_mangle]
pub unsafe extern "C" fn tp_robot_colliding_pairs(
    robot: *const tp_robot,
    q: *const f64,
    joint_count: usize,
    pairs: *mut *mut tp_name_pair,
    count: *mut usize,
) -> tp_status {
    ask(robot, |robot| {
        let found = robot.inner.colliding_pairs(take!(array(q, joint_count))).map_err(Error::argument)?;
        take!(list(pairs, count)).set(found.into_iter().map(|pair| robot.pair(pair)))
    })
}

/// The pair with the smallest gap or, if any touch, one of those with its depth. Padding plays no part.
/// Where there is no pair to check, both names are NULL.
#[no_mangle]
pub unsafe extern "C" fn tp_robot_clearance(
    robot: *const tp_robot,
    q: *const f64,
    joint_count: usize,
    pair: *mut tp_name_pair,
    separation: *mut tp_separation,
) -> tp_status {
    ask(robot, |robot| {
        let (pair, separation) = (take!(output(pair)), take!(output(separation)));
        let found = robot.inner.clearance(take!(array(q, joint_count))).map_err(Error::argument)?;
        pair.set(found.map_or(NO_PAIR, |found| robot.pair(found.names)))?;
        separation.set(found.map(|found| Separation::from(found.separation)).into())
    })
}

/// A pair within a margin.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tp_near_pair {
    pub names: tp_name_pair,
    /// Whether the second is the robot's own, and no obstacle.
    pub is_self: bool,
    pub separation: tp_separation,
    pub reserved: [u64; 2],
}

/// Every pair with an obstacle within `margin`, and every pair of its own within `self_margin`. A margin of -1 leaves
/// its kind out. `gradients` has a row for each pair: the derivative of its distance by each value of the configuration.
#[no_mangle]
pub unsafe extern "C" fn tp_robot_near_pairs(
    robot: *const tp_robot,
    q: *const f64,
    joint_count: usize,
    margin: f64,
    self_margin: f64,
    pairs: *mut *mut tp_near_pair,
    gradients: *mut *mut f64,
    count: *mut usize,
) -> tp_status {
    ask(robot, |robot| {
        let (gradients, pairs) = (take!(list(gradients, count)), take!(list(pairs, count)));
        let [margin, self_margin] = [margin, self_margin].map(crate::body::given);
        let found =
            robot.inner.near_pairs(take!(array(q, joint_count)), margin, self_margin).map_err(Error::argument)?;
        gradients.set(found.iter().flat_map(|pair| pair.gradient.iter().copied()))?;
        pairs.set(found.iter().map(|pair| tp_near_pair {
            names: robot.pair(pair.names),
            is_self: pair.is_self,
            separation: Separation::from(pair.separation).into(),
            reserved: [0; 2],
        }))
    })
}

/// Whether it collides anywhere on the straight line between two configurations. False is certain: nothing is missed
/// between samples. Angles are not wrapped, so from 3 to -3 passes through zero.
#[no_mangle]
pub unsafe extern "C" fn tp_robot_motion_collides(
    robot: *const tp_robot,
    start: *const f64,
    end: *const f64,
    joint_count: usize,
    verdict: *mut bool,
) -> tp_status {
    ask(robot, |robot| {
        let found = robot.inner.motion_collides(take!(array(start, joint_count)), take!(array(end, joint_count)));
        take!(output(verdict)).set(found.map_err(Error::argument)?)
    })
}

/// Where a path first collides.
#[repr(C)]
pub struct tp_path_hit {
    pub found: bool,
    /// The waypoint that the motion starts from.
    pub segment: usize,
    /// The share of that motion which is certainly free.
    pub fraction: f64,
    pub names: tp_name_pair,
    pub reserved: [u64; 4],
}

/// The first hit on the straight motions through `count` waypoints.
#[no_mangle]
pub unsafe extern "C" fn tp_robot_first_hit(
    robot: *const tp_robot,
    waypoints: *const f64,
    joint_count: usize,
    count: usize,
    hit: *mut tp_path_hit,
) -> tp_status {
    ask(robot, |robot| {
        let waypoints = take!(rows(waypoints, count, joint_count));
        // Without joints, every waypoint is the same.
        let rows = if joint_count == 0 { count.min(1) } else { count };
        let path: Vec<_> = (0..rows).map(|at| &waypoints[at * joint_count..][..joint_count]).collect();
        let found = robot.inner.first_hit(&path).map_err(Error::argument)?;
        let (segment, fraction, names) =
            found.map_or((0, 0.0, NO_PAIR), |at| (at.segment, at.fraction, robot.pair(at.names)));
        take!(output(hit)).set(tp_path_hit { found: found.is_some(), segment, fraction, names, reserved: [0; 4] })
    })
}

/// Sets to NaN each of a sensor's `count` points that is within `margin` of a link or a held object, so that the robot
/// does not meet its own image in a point cloud. The points are in the frame of `sensor`.
#[no_mangle]
pub unsafe extern "C" fn tp_robot_remove_own_points(
    robot: *const tp_robot,
    q: *const f64,
    joint_count: usize,
    sensor: *const tp_pose,
    margin: f64,
    points: *mut f64,
    count: usize,
) -> tp_status {
    ask(robot, |robot| {
        let (q, sensor) = (take!(array(q, joint_count)), take!(input(sensor)).spatial()?);
        let removed = robot.inner.remove_own_points(q, take!(edited_points(points, count)), sensor, margin);
        removed.map(drop).map_err(Error::argument)
    })
}

/// Where a link stands.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tp_link_pose {
    pub name: *const c_char,
    pub pose: tp_pose,
}

/// Every link, the root first.
#[no_mangle]
pub unsafe extern "C" fn tp_robot_link_poses(
    robot: *const tp_robot,
    q: *const f64,
    joint_count: usize,
    links: *mut *mut tp_link_pose,
    count: *mut usize,
) -> tp_status {
    ask(robot, |robot| {
        let poses = robot.inner.link_poses(take!(array(q, joint_count))).map_err(Error::argument)?;
        let link = |(name, pose)| tp_link_pose { name: robot.name(name), pose: Pose::from(pose).into() };
        take!(list(links, count)).set(robot.inner.links().zip(poses).map(link))
    })
}
