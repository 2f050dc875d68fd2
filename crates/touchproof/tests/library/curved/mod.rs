//! Curved solids and half-spaces.

mod cases;
mod pairs;
