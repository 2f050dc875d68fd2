//! What each fuzz target does with its input. A panic is a finding.

pub mod magnitudes;
mod numbers;
pub mod readers;
pub mod shapes;
