//! Robots.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Mutex, MutexGuard, PoisonError};

use numpy::{IntoPyArray, PyArrayDyn};
use pyo3::prelude::*;
use touchproof::{Vec3, Vector};
use touchproof_robot::{Clearance, IgnorablePair};

use crate::numbers::{
    Array, Measured, measured, pose, pose_row, pose_width, put_no_clearance, put_pose, put_separation, refused,
    separation_width,
};
use crate::placed::Placed;
use crate::rows::{Answers, Request, Row};
use crate::urdf::{Description, treatment};

/// Configurations are checked this many at a time, with a look for signals between.
const ROWS_AT_ONCE: usize = 512;

fn in_q(error: touchproof_robot::Error) -> PyErr {
    refused(error.in_field("q"))
}

/// The names that a table of answers refers to by number.
#[derive(Default)]
struct Names(Mutex<HashMap<String, usize>>);

impl Names {
    fn numbers(&self, names: [&str; 2]) -> [f64; 2] {
        let mut known = locked(&self.0);
        names.map(|name| {
            let count = known.len();
            known.get(name).copied().unwrap_or_else(|| *known.entry(name.to_owned()).or_insert(count)) as f64
        })
    }

    fn listed(self) -> Vec<String> {
        let mut known: Vec<_> = locked(&self.0).drain().collect();
        known.sort_unstable_by_key(|entry| entry.1);
        known.into_iter().map(|entry| entry.0).collect()
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[pyclass(module = "touchproof._core")]
pub struct Robot(touchproof_robot::Robot);

impl Robot {
    /// The robot for a row, whose operand of this number, if it has one, is the base.
    fn based(&self, row: Row, operand: usize) -> Result<Cow<'_, touchproof_robot::Robot>, touchproof_dynamic::Error> {
        let mut robot = Cow::Borrowed(&self.0);
        if operand < row.operands() {
            robot.to_mut().set_base(pose(row.get(operand))?);
        }
        Ok(robot)
    }
}

fn closest<'a>(
    robot: &'a touchproof_robot::Robot,
    q: &[f64],
    deepest: bool,
) -> touchproof_robot::Result<Option<Clearance<'a>>> {
    if deepest { robot.deepest_clearance(q) } else { robot.clearance(q) }
}

/// The samples and the margin.
type Sampling = (usize, f64);
type Table<'py> = Bound<'py, PyArrayDyn<f64>>;

#[pymethods]
impl Robot {
    #[new]
    fn new(py: Python, description: &Description, hulls: bool) -> PyResult<Self> {
        py.detach(|| touchproof_robot::Robot::new(&description.0, treatment(hulls))).map(Self).map_err(refused)
    }

    #[staticmethod]
    fn joined(members: Vec<(String, PyRef<Self>)>) -> PyResult<Self> {
        let members: Vec<_> = members.iter().map(|(name, robot)| (name.as_str(), &robot.0)).collect();
        touchproof_robot::Robot::joined(&members).map(Self).map_err(refused)
    }

    fn groups(&self) -> BTreeMap<String, Vec<String>> {
        self.0.groups().clone()
    }

    fn states(&self) -> BTreeMap<String, BTreeMap<String, f64>> {
        self.0.states().clone()
    }

    fn joint_index(&self, name: &str) -> PyResult<Option<usize>> {
        self.0.joint_index(name).map_err(refused)
    }

    fn ignorable_pairs(&self, py: Python, sampling: Sampling) -> PyResult<Vec<(String, String, String)>> {
        let pairs = py.detach(|| self.0.ignorable_pairs(sampling.0, sampling.1)).map_err(refused)?;
        Ok(pairs.into_iter().map(|IgnorablePair { names: [a, b], reason, .. }| (a, b, reason.to_string())).collect())
    }

    fn to_srdf(&self, py: Python, sampling: Option<Sampling>) -> PyResult<String> {
        let pairs = py.detach(|| sampling.map(|(samples, margin)| self.0.ignorable_pairs(samples, margin)).transpose());
        Ok(self.0.to_srdf(&pairs.map_err(refused)?.unwrap_or_default()))
    }

    fn remove_own_points(
        &self,
        py: Python,
        q: Vec<f64>,
        mut points: numpy::PyReadwriteArray2<f64>,
        sensor: Vec<f64>,
        margin: f64,
    ) -> PyResult<usize> {
        let (points, sensor) = (points.as_slice_mut()?.as_chunks_mut().0, pose(&sensor).map_err(refused)?);
        py.detach(|| self.0.remove_own_points(&q, points, sensor, margin)).map_err(refused)
    }

    fn name(&self) -> &str {
        self.0.name()
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings().to_vec()
    }

    fn joints(&self) -> Vec<(&str, [f64; 2])> {
        self.0.joints().iter().map(|joint| (joint.name.as_str(), joint.limits)).collect()
    }

    fn links(&self) -> Vec<&str> {
        self.0.links().collect()
    }

    fn self_pairs(&self) -> Vec<(&str, &str)> {
        self.0.self_pairs().map(Into::into).collect()
    }

    fn base(&self) -> Vec<f64> {
        pose_row(&self.0.base())
    }

    fn set_base(&mut self, row: Vec<f64>) -> PyResult<()> {
        pose(&row).map(|pose| self.0.set_base(pose)).map_err(refused)
    }

    /// The padding, the padding against itself, and the tolerance for motions.
    fn margins(&self) -> [f64; 3] {
        [self.0.padding(), self.0.self_padding(), self.0.motion_tolerance()]
    }

    fn set_margins(&mut self, padding: f64, self_padding: f64, motion_tolerance: f64) -> PyResult<()> {
        self.0.set_padding(padding).map_err(refused)?;
        self.0.set_self_padding(self_padding).map_err(refused)?;
        self.0.set_motion_tolerance(motion_tolerance).map_err(refused)
    }

    /// An obstacle or, given a link, a held object, with the names that it ignores. It is refused or added whole.
    fn add(&mut self, name: &str, placed: &Placed, link: Option<&str>, ignored: Vec<String>) -> PyResult<()> {
        let (shape, pose) = placed.owned()?;
        match link {
            Some(link) => self.0.hold(name, shape, link, pose).map_err(refused)?,
            None => self.0.add_obstacle(name, shape, pose).map_err(refused)?,
        }
        let outcome = ignored.iter().try_for_each(|other| self.set_ignored(name, other, true));
        outcome.or_else(|error| self.remove(name).and(Err(error)))
    }

    fn move_obstacle(&mut self, name: &str, row: Vec<f64>) -> PyResult<()> {
        self.0.move_obstacle(name, pose(&row).map_err(refused)?).map_err(refused)
    }

    fn remove(&mut self, name: &str) -> PyResult<()> {
        self.0.remove(name).map_err(refused)
    }

    fn set_ignored(&mut self, a: &str, b: &str, ignored: bool) -> PyResult<()> {
        self.0.set_ignored(a, b, ignored).map_err(refused)
    }

    fn collides(&self, py: Python, q: Vec<f64>) -> PyResult<bool> {
        py.detach(|| self.0.collides(&q)).map_err(in_q)
    }

    fn motion_collides(&self, py: Python, q0: Vec<f64>, q1: Vec<f64>) -> PyResult<bool> {
        py.detach(|| self.0.motion_collides(&q0, &q1)).map_err(refused)
    }

    fn colliding_pairs(&self, py: Python, q: Vec<f64>) -> PyResult<Vec<(&str, &str)>> {
        Ok(py.detach(|| self.0.colliding_pairs(&q)).map_err(refused)?.into_iter().map(Into::into).collect())
    }

    fn clearance<'py>(
        &self,
        py: Python<'py>,
        q: Vec<f64>,
        deepest: bool,
    ) -> PyResult<Option<(&str, &str, Measured<'py>)>> {
        let found = py.detach(|| closest(&self.0, &q, deepest)).map_err(in_q)?;
        Ok(found.map(|found| (found.names[0], found.names[1], measured(py, &found.separation))))
    }

    fn verdicts<'py>(&self, py: Python<'py>, request: Request<'py>) -> Answers<'py> {
        request.answer_blocks(py, 1, &|first, block| {
            for (chunk, block) in block.chunks_mut(ROWS_AT_ONCE).enumerate().take_while(|_| !first.is_interrupted()) {
                let rows = (0..block.len()).map(|at| first.after(chunk * ROWS_AT_ONCE + at));
                let configurations: Vec<_> = rows.clone().map(|row| row.get(0)).collect();
                if let Some(Ok(verdicts)) = (first.operands() == 1).then(|| self.0.collides_each(&configurations)) {
                    block.iter_mut().zip(verdicts).for_each(|(out, verdict)| *out = verdict.into());
                    continue;
                }
                // Each row has a base of its own, or one of them is bad and must be found.
                for (row, out) in rows.zip(block) {
                    let robot = self.based(row, 1).map_err(|error| row.fault(&error))?;
                    *out = robot.collides(row.get(0)).map_err(|error| row.fault(&error))?.into();
                }
            }
            Ok(())
        })
    }

    fn motions<'py>(&self, py: Python<'py>, request: Request<'py>) -> Answers<'py> {
        request.answer(py, 1, &|row, out| {
            Ok(self.based(row, 2)?.motion_collides(row.get(0), row.get(1)).map(|verdict| out[0] = verdict.into())?)
        })
    }

    /// For paths of this many waypoints. Each row is two indices into the names, the segment and the fraction.
    fn first_hits<'py>(
        &self,
        py: Python<'py>,
        waypoints: usize,
        request: Request<'py>,
    ) -> PyResult<(Table<'py>, Vec<String>)> {
        let (names, width) = (Names::default(), self.0.joints().len());
        let table = request.answer(py, 4, &|row, out| {
            let (robot, waypoint) =
                (self.based(row, 1)?, |at: usize| &row.get(0)[at.min(waypoints - 1) * width..][..width]);
            out.copy_from_slice(&[-1.0, -1.0, -1.0, f64::INFINITY]);
            for segment in (0..waypoints.max(2) - 1).take_while(|_| !row.is_interrupted()) {
                let hit = robot.first_hit(&[waypoint(segment), waypoint(segment + 1)]);
                if let Some(hit) = hit.map_err(|error| format!("segment {segment}: {}", error.cause()))? {
                    let [a, b] = names.numbers(hit.names);
                    out.copy_from_slice(&[a, b, segment as f64, hit.fraction]);
                    break;
                }
            }
            Ok(())
        })?;
        Ok((table, names.listed()))
    }

    /// Each row is two indices into the names, or -1, and their separation.
    fn clearances<'py>(
        &self,
        py: Python<'py>,
        deepest: bool,
        request: Request<'py>,
    ) -> PyResult<(Table<'py>, Vec<String>)> {
        let names = Names::default();
        let table = request.answer(py, 2 + separation_width(Vec3::DIM), &|row, out| {
            put_no_clearance(out);
            if let Some(found) = closest(&*self.based(row, 1)?, row.get(0), deepest)? {
                out[..2].copy_from_slice(&names.numbers(found.names));
                put_separation(&mut out[2..], &found.separation);
            }
            Ok(())
        })?;
        Ok((table, names.listed()))
    }

    /// For each pair, in no order of rows: its row, two indices into the names, 1 if it is the robot's own, the
    /// gradient and the separation.
    fn near_pairs<'py>(
        &self,
        py: Python<'py>,
        margins: [Option<f64>; 2],
        request: Request<'py>,
    ) -> PyResult<(Array<'py>, Vec<String>)> {
        let (names, table) = (Names::default(), Mutex::new(Vec::new()));
        request.answer(py, 1, &|row, _| {
            let robot = self.based(row, 1)?;
            let pairs = robot.near_pairs(row.get(0), margins[0], margins[1])?;
            let mut table = locked(&table);
            for pair in pairs {
                let ([a, b], mut separation) = (names.numbers(pair.names), vec![0.0; separation_width(Vec3::DIM)]);
                put_separation(&mut separation, &pair.separation);
                table.extend([row.number() as f64, a, b, pair.is_self.into()]);
                table.extend(pair.gradient.into_iter().chain(separation));
            }
            Ok(())
        })?;
        Ok((table.into_inner().unwrap_or_else(PoisonError::into_inner).into_pyarray(py), names.listed()))
    }

    fn link_poses<'py>(&self, py: Python<'py>, request: Request<'py>) -> Answers<'py> {
        let width = pose_width(Vec3::DIM);
        request.answer(py, self.0.links().len() * width, &|row, out| {
            out.chunks_exact_mut(width)
                .zip(self.based(row, 1)?.link_poses(row.get(0))?)
                .for_each(|(out, pose)| put_pose(out, &pose));
            Ok(())
        })
    }
}
