//! The library from outside, held against the witness.

mod bounce;
mod concave;
mod curved;
mod mass;
mod pairs;
mod patches;
mod rays;
mod scene;
mod speed;
mod support;
