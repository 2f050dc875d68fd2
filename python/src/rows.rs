//! Arrays of questions, broadcast against each other without being copied.

use numpy::ndarray::ArrayD;
use numpy::{IntoPyArray, PyArrayDyn, PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use touchproof_dynamic as dynamic;

use crate::numbers::refused;
use crate::spread::{Fault, Watch, spread};

pyo3::create_exception!(touchproof._core, RowError, PyValueError, "The flat number of a bad row, and the cause.");

pub type Answers<'py> = PyResult<Bound<'py, PyArrayDyn<f64>>>;
pub type Outcome = Result<(), Box<dyn std::error::Error>>;

/// The shape that the operands broadcast to, the operands with their rows along the last axis, and the threads.
#[derive(FromPyObject)]
pub struct Request<'py>(Vec<usize>, Vec<PyReadonlyArrayDyn<'py, f64>>, usize);

struct Operand<'a> {
    values: &'a [f64],
    width: usize,
    /// For each axis along which it varies: the flat rows in one step, the steps, and the values in one step. `None`
    /// where it has every row.
    axes: Option<Vec<[usize; 3]>>,
}

impl<'a> Operand<'a> {
    fn new(array: &'a PyReadonlyArrayDyn<f64>, shape: &[usize]) -> PyResult<Self> {
        let (&width, lengths) = array.shape().split_last().ok_or_else(|| refused("an operand has no axis"))?;
        let (mut axes, mut rows, mut values) = (Vec::new(), 1, width);
        for (&length, &full) in lengths.iter().rev().zip(shape.iter().rev()) {
            axes.extend((length > 1).then_some([rows, length, values]));
            (rows, values) = (rows * full, values * length);
        }
        Ok(Self { values: array.as_slice()?, width, axes: (lengths != shape).then_some(axes) })
    }

    #[inline]
    fn row(&self, row: usize) -> &'a [f64] {
        let start = match &self.axes {
            Some(axes) => axes.iter().map(|[rows, steps, values]| row / rows % steps * values).sum(),
            None => row * self.width,
        };
        &self.values[start..start + self.width]
    }
}

/// One question.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    operands: &'a [Operand<'a>],
    number: usize,
    watch: &'a Watch<'a>,
}

impl<'a> Row<'a> {
    #[inline]
    pub fn get(self, operand: usize) -> &'a [f64] {
        self.operands[operand].row(self.number)
    }

    pub fn operands(self) -> usize {
        self.operands.len()
    }

    /// Its place among the flat rows.
    pub fn number(self) -> usize {
        self.number
    }

    #[inline]
    pub fn after(self, rows: usize) -> Self {
        Self { number: self.number + rows, ..self }
    }

    /// The row of this number.
    #[inline]
    pub fn at(self, number: usize) -> Self {
        Self { number, ..self }
    }

    /// The numbers of this row and those after it.
    pub fn run_of(self, count: usize) -> std::ops::Range<usize> {
        self.number..self.number + count
    }

    /// See [`Watch::is_interrupted`].
    pub fn is_interrupted(self) -> bool {
        self.watch.is_interrupted()
    }

    pub fn fault(self, error: &dyn std::error::Error) -> Fault {
        (self.number, error.to_string())
    }

    /// The same for a batch that starts here, and may name a row of its own.
    pub fn batch_fault(self, error: &dynamic::Error) -> Fault {
        (error.row().unwrap_or(self.number), error.cause().to_owned())
    }
}

pub type RowWork<'a> = dyn Fn(Row, &mut [f64]) -> Outcome + Sync + 'a;
type BlockWork<'a> = dyn Fn(Row, &mut [f64]) -> Result<(), Fault> + Sync + 'a;

impl<'py> Request<'py> {
    /// An array of the rows that the answers fill.
    pub fn ask<T: dynamic::Row>(
        &self,
        py: Python<'py>,
        dimension: usize,
        are_quick: bool,
        ask: impl Fn(Row) -> dynamic::Result<T> + Sync,
    ) -> Answers<'py> {
        self.answer_rows(py, are_quick, T::width(dimension), &|row, out| {
            ask(row)?.put(dimension, out);
            Ok(())
        })
    }

    /// An array with `width` numbers for each row, which start as zeros.
    pub fn answer(&self, py: Python<'py>, width: usize, ask: &RowWork) -> Answers<'py> {
        self.answer_rows(py, false, width, ask)
    }

    /// The same. Rows that are sure to be quick skip the look for signals between them, which reads the clock.
    pub fn answer_rows(&self, py: Python<'py>, are_quick: bool, width: usize, ask: &RowWork) -> Answers<'py> {
        self.answer_blocks(py, width, &|first, block| {
            let rows = block.chunks_exact_mut(width).enumerate().map(|(at, out)| (first.after(at), out));
            let mut rows = rows.take_while(|(row, _)| are_quick || !row.is_interrupted());
            rows.try_for_each(|(row, out)| ask(row, out).map_err(|error| row.fault(&*error)))
        })
    }

    /// The same, asking for runs of rows. Where a row can be slow, `ask` must look for an interruption before each.
    pub fn answer_blocks(&self, py: Python<'py>, width: usize, ask: &BlockWork) -> Answers<'py> {
        let Self(shape, arrays, threads) = self;
        let mut answers = Vec::new();
        let length = shape.iter().fold(width, |length, &axis| length.saturating_mul(axis));
        let too_many = |_| PyMemoryError::new_err(format!("the answers for the shape {shape:?} do not fit in memory"));
        answers.try_reserve_exact(length).map_err(too_many)?;
        answers.resize(length, 0.0);
        let operands = arrays.iter().map(|array| Operand::new(array, shape)).collect::<PyResult<Vec<_>>>()?;
        let work = |number, block: &mut [f64], watch: &Watch| ask(Row { operands: &operands, number, watch }, block);
        if let Some(fault) = spread(py, &mut answers, width, *threads, &work)? {
            return Err(RowError::new_err(fault));
        }
        Ok(ArrayD::from_shape_vec([shape, &[width][..]].concat(), answers).map_err(refused)?.into_pyarray(py))
    }
}
