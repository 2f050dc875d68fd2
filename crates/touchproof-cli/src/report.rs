//! Numbers and tables for people to read.

use std::io::{self, Write};

use touchproof::{Angular, Vector};
pub use touchproof_check::report::{count, number, text, tuple, vector};

pub fn spin<V: Vector>(spin: V::Spin) -> String {
    if V::DIM == 2 { number(spin.to_axis().z) } else { vector(spin.to_axis()) }
}

/// Writes rows, indented, with their columns lined up.
pub fn table(out: &mut dyn Write, rows: &[Vec<String>]) -> io::Result<()> {
    // The last cell of a row pushes nothing aside, so it may run on.
    let width = |column: usize| {
        rows.iter().filter(|row| column + 1 < row.len()).map(|row| row[column].chars().count()).max().unwrap_or(0)
    };
    let widths: Vec<_> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    for row in rows {
        let line: String = row.iter().zip(&widths).map(|(cell, &width)| format!("  {cell:width$} ")).collect();
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

/// One row of a [`table`], from anything that prints.
macro_rules! row {
    ($($cell:expr),*) => { vec![$($cell.to_string()),*] };
}
pub(crate) use row;
