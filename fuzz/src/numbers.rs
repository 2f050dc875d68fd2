//! Coordinates from a fuzzer's bytes, weighted to the ties that plain floats would almost never hit.

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use touchproof::MAX_MAGNITUDE;

const UNITS: [f64; 8] = [1.0, 1.0, 0.1, 1e-9, 1e-160, 1e-310, 5e-324, 1e28];

pub struct Numbers<'a> {
    pub bytes: Unstructured<'a>,
    unit: f64,
}

impl<'a> Numbers<'a> {
    pub fn new(data: &'a [u8]) -> Result<Self> {
        let mut bytes = Unstructured::new(data);
        Ok(Self { unit: *bytes.choose(&UNITS)?, bytes })
    }

    /// A point of a small grid, or the float next to one, or now and then any float that is allowed.
    fn coordinate(&mut self) -> Result<f64> {
        let byte: u8 = self.bytes.arbitrary()?;
        let on_grid = (f64::from(byte % 16) - 8.0) * self.unit;
        Ok(match byte / 16 {
            12 => on_grid.next_up(),
            13 => on_grid.next_down(),
            14 => on_grid / 3.0,
            15 => Some(self.bytes.arbitrary::<f64>()?).filter(|any| any.abs() <= MAX_MAGNITUDE).unwrap_or(on_grid),
            _ => on_grid,
        })
    }

    pub fn point<const D: usize>(&mut self) -> Result<[f64; D]> {
        let mut point = [0.0; D];
        for coordinate in &mut point {
            *coordinate = self.coordinate()?;
        }
        Ok(point)
    }

    pub fn points<const D: usize>(&mut self, most: usize) -> Result<Vec<[f64; D]>> {
        (0..self.bytes.int_in_range(1..=most)?).map(|_| self.point()).collect()
    }
}
