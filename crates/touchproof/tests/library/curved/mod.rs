//! Curved solids and half-spaces.

mod cases;
mod contact;
mod gases;
mod half_spaces;
mod overlaps;
pub mod pairs;
mod rays;
mod shapes;
