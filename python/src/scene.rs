//! Scenes. Python knows a shape by the index of its id.
//!
//! Each edit is one call, which is refused whole or done whole. Between two calls, another thread could start a query.

use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use touchproof_dynamic::{self as dynamic, Id, Motion, Pose, Result};

use crate::numbers::{Measured, cast_terms, groups, measured_in, refused};
use crate::placed::Placed;
use crate::questions::ray;
use crate::rows::{Answers, Request, Row};
use crate::shape::Shape;

#[pyclass(module = "touchproof._core")]
pub struct Scene(dynamic::Scene);

fn pairs(pairs: Vec<[Id; 2]>) -> Vec<(usize, usize)> {
    pairs.into_iter().map(|[a, b]| (a.index(), b.index())).collect()
}

fn indices(found: Result<Vec<Id>>) -> PyResult<Vec<usize>> {
    Ok(found.map_err(refused)?.into_iter().map(Id::index).collect())
}

impl Scene {
    fn id(&self, index: usize) -> PyResult<Id> {
        self.0.id_at(index).map_err(refused)
    }

    fn ids(&self, indices: Vec<usize>) -> PyResult<Vec<Id>> {
        indices.into_iter().map(|index| self.id(index)).collect()
    }

    /// Asks about a block of arrangements at a time.
    fn try_blocks<'py, T: dynamic::Row>(
        &self,
        py: Python<'py>,
        request: &Request<'py>,
        ask: impl Fn(Row, usize) -> Result<Vec<T>> + Sync,
    ) -> Answers<'py> {
        let (dimension, width) = (self.0.dimension(), T::width(self.0.dimension()));
        request.answer_blocks(py, width, &|first, out| {
            let answers = ask(first, out.len() / width).map_err(|error| first.batch_fault(&error))?;
            out.chunks_exact_mut(width).zip(answers).for_each(|(out, answer)| answer.put(dimension, out));
            Ok(())
        })
    }
}

#[pymethods]
impl Scene {
    #[new]
    fn new(dimension: usize) -> PyResult<Self> {
        dynamic::Scene::new(dimension).map(Self).map_err(refused)
    }

    fn add(&mut self, placed: &Placed, bits: Option<(u32, u32)>) -> PyResult<usize> {
        let id = self.0.add(&placed.shape, &placed.pose, None).map_err(refused)?;
        bits.map_or(Ok(()), |bits| self.0.set_groups(id, groups(bits))).map_err(refused)?;
        Ok(id.index())
    }

    /// Keeps the groups and the ignored pairs, and gives the new shape's index.
    fn replace(&mut self, index: usize, placed: &Placed) -> PyResult<usize> {
        self.0.replace(self.id(index)?, &placed.shape, &placed.pose).map(Id::index).map_err(refused)
    }

    fn remove(&mut self, index: usize) -> PyResult<()> {
        self.0.remove(self.id(index)?).map_err(refused)
    }

    fn row(&self, index: usize) -> PyResult<Vec<f64>> {
        Ok(self.0.pose(self.id(index)?).map_err(refused)?.to_row())
    }

    fn set_pose(&mut self, index: usize, row: Vec<f64>) -> PyResult<()> {
        let pose = Pose::from_row(self.0.dimension(), &row).map_err(refused)?;
        self.0.set_pose(self.id(index)?, &pose).map_err(refused)
    }

    /// There is a row for each index.
    fn set_poses(&mut self, py: Python, indices: Vec<usize>, rows: PyReadonlyArray2<f64>) -> PyResult<()> {
        let (ids, rows) = (self.ids(indices)?, rows.as_slice()?);
        py.detach(|| self.0.set_poses(&ids, rows)).map_err(|error| refused(error.cause()))
    }

    fn groups(&self, index: usize) -> PyResult<(u32, u32)> {
        let groups = self.0.groups(self.id(index)?).map_err(refused)?;
        Ok((groups.member_of, groups.meets))
    }

    fn set_groups(&mut self, index: usize, bits: (u32, u32)) -> PyResult<()> {
        self.0.set_groups(self.id(index)?, groups(bits)).map_err(refused)
    }

    fn set_ignored(&mut self, a: usize, b: usize, ignored: bool) -> PyResult<()> {
        self.0.set_ignored(self.id(a)?, self.id(b)?, ignored).map_err(refused)
    }

    fn ignored_pairs(&self) -> Vec<(usize, usize)> {
        pairs(self.0.ignored_pairs())
    }

    fn pairs(&self, py: Python, distance: f64) -> PyResult<Vec<(usize, usize)>> {
        py.detach(|| self.0.pairs_within(distance)).map(pairs).map_err(refused)
    }

    fn overlapping_pairs(&self, py: Python) -> Vec<(usize, usize)> {
        pairs(py.detach(|| self.0.overlapping_pairs()))
    }

    fn any_pair(&self, py: Python, distance: f64) -> PyResult<bool> {
        Ok(py.detach(|| self.0.any_pair_within(distance)).map_err(refused)?.is_some())
    }

    fn clearance<'py>(&self, py: Python<'py>) -> Option<(usize, usize, Measured<'py>)> {
        let found = py.detach(|| self.0.clearance())?;
        let [a, b] = found.shapes.map(Id::index);
        Some((a, b, measured_in(py, self.0.dimension(), &found.separation)))
    }

    fn touched_by(&self, py: Python, index: usize) -> PyResult<Vec<usize>> {
        indices(py.detach(|| self.0.touched_by(self.0.id_at(index)?)))
    }

    fn near(&self, py: Python, probe: &Placed, distance: f64, bits: (u32, u32)) -> PyResult<Vec<usize>> {
        let probe = probe.placed()?;
        indices(py.detach(|| self.0.shapes_within(&probe, distance, groups(bits))))
    }

    /// Each row is the index, or -1, and then the hit.
    fn cast_ray<'py>(&self, py: Python<'py>, bits: (u32, u32), request: Request<'py>) -> Answers<'py> {
        request.ask(py, self.0.dimension(), false, |row| self.0.cast_ray(&ray(row, 0), groups(bits)))
    }

    /// The operands are the shape's pose, its motion and the cast's terms.
    fn cast_shape<'py>(&self, py: Python<'py>, shape: &Shape, bits: (u32, u32), request: Request<'py>) -> Answers<'py> {
        request.ask(py, self.0.dimension(), false, |row| {
            let (probe, motion) = (shape.inner.at_row(row.get(0))?, Motion::from_row(self.0.dimension(), row.get(1)));
            self.0.cast_shape(&probe, motion, cast_terms(row.get(2)), groups(bits))
        })
    }

    /// Each operand has the poses of one moving shape. With a distance, a row is whether any pair is within it.
    /// Without, it is the clearance: two indices, or -1, and their separation.
    fn trials<'py>(
        &self,
        py: Python<'py>,
        moving: Vec<usize>,
        distance: Option<f64>,
        request: Request<'py>,
    ) -> Answers<'py> {
        let moving = self.ids(moving)?;
        match distance {
            Some(distance) => self.try_blocks(py, &request, |first, count| {
                let pose = |row, operand| first.at(row).get(operand);
                self.0.try_any_pair_within(&moving, first.run_of(count), &pose, distance, &|| !first.is_interrupted())
            }),
            None => self.try_blocks(py, &request, |first, count| {
                let pose = |row, operand| first.at(row).get(operand);
                self.0.try_clearance(&moving, first.run_of(count), &pose, &|| !first.is_interrupted())
            }),
        }
    }
}
